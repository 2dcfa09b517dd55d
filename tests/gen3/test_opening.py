"""From power-on: the title, naming, the starter, seeds and the guide's whole runs."""

import json
import re
from itertools import pairwise

import pytest

import clankie
from staging import addresses, ids, spot

ALL = ["firered", "firered_rev1", "leafgreen", "leafgreen_rev1", "emerald"]


def is_naming(seen):
    return seen.scene.mode == "naming"


@pytest.fixture(scope="module")
def keyboard(rom, guided):
    """A game at the player's naming screen."""
    states = {}

    def open_at(cartridge):
        if cartridge not in states:
            game = guided(clankie.open(rom(cartridge)), is_naming)
            states[cartridge] = game.emulator.save_state()
        return clankie.open(rom(cartridge), state=states[cartridge])

    return open_at


def test_nothing_of_a_game_is_reported_before_it_starts(rom, guided):
    game = guided(
        clankie.open(rom("firered")), lambda seen: seen.menu and seen.menu.menu_id == "title"
    )
    seen = game.observe()
    assert ids(seen.menu) == ["start"]
    assert (seen.overworld, seen.party, seen.bag, seen.trainer, seen.milestones) == (None,) * 5


@pytest.mark.parametrize("cartridge", ["firered", "emerald"])
def test_one_skip_leads_from_the_film_to_the_title(rom, cartridge):
    game = clankie.open(rom(cartridge))
    assert game.advance_dialog().observation.menu.menu_id == "intro"
    assert game.select("skip").observation.menu.menu_id == "title"


@pytest.mark.parametrize("cartridge", ["firered", "emerald"])
def test_gasket_takes_one_action_of_26_presses(keyboard, guided, cartridge):
    game = keyboard(cartridge)
    result = game.enter_text("GASKET")
    assert (result.status, result.stop_reason, result.inputs_spent) == (
        "completed",
        "confirmed",
        26,
    )
    assert guided(game, lambda seen: seen.free).observe().trainer.name == "GASKET"


@pytest.mark.parametrize("cartridge", ["firered", "emerald"])
def test_every_page_is_typed_and_a_wrong_tail_is_erased(keyboard, cartridge):
    game = keyboard(cartridge)
    assert game.enter_text("Az9 ?", submit=False).typing.typed == "Az9 ?"
    assert game.enter_text("Az9-,Tq", submit=False).stop_reason == "typed"
    menu = game.observe().menu
    facts = [menu.entry(fact).label for fact in ("typed-text", "keyboard-page", "naming")]
    assert facts == ["Az9-,Tq", "lower-case", "player"]
    assert game.enter_text("Az9-,Tq").inputs_spent == 1
    assert keyboard(cartridge).enter_text("EIGHTABC").refusal.code == "enter_text_too_long"


def test_the_starter_fanfare_takes_one_advance_dialog(stage):
    game = stage("firered", "in_front_of_starter_pokemon_table").game
    assert ids(game.interact(9, 4).observation.menu) == ["yes", "no"]
    game.select("yes")
    before = game.emulator.save_state()

    result = game.advance_dialog()
    assert (result.status, result.stop_reason, len(result.transcript)) == (
        "completed",
        "choice_open",
        3,
    )
    assert "SQUIRTLE" in result.transcript[1]
    assert result.observation.party.members[0].species == "SQUIRTLE"

    game.emulator.load_state(before)
    game.press("a")
    held = game.wait(100).observation
    assert held.dialog.text == result.transcript[1]
    assert held.scene.mode == "dialog"
    assert (held.scene.input_ready, held.scene.waiting_for_dialog_advance) == (False, False)


def test_seeds_repeat_and_differ_after_naming(rom, guided):
    def luck(seed):
        game = guided(clankie.open(rom("firered"), seed=seed), lambda seen: seen.free)
        return game.emulator.read(addresses("firered")["gRngValue"], 4), game.emulator.digest()

    first, second = luck(1), luck(2)
    assert luck(1) == first
    assert first[0] != second[0]


@pytest.mark.parametrize("cartridge", ALL)
def test_the_guide_wins_the_first_badge(rom, cartridge, tmp_path):
    run = clankie.play(
        rom(cartridge), mind="guide", until="first_badge", seed=1, turns=900, journal_dir=tmp_path
    )
    assert run.outcome == "milestone_reached"
    story = ["starter", "rival_battle", "pokedex", "first_badge"]
    assert [milestone for milestone in run.milestones if milestone in story] == story
    lines = map(json.loads, run.journal.read_text(encoding="utf-8").splitlines())
    turns = [line["turn"] for line in lines if line["kind"] == "turn"]
    assert {turn["outcome"] for turn in turns} == {"accepted"}
    assert "button_press" not in {turn["action"]["kind"] for turn in turns}
    # The first leader's last speech is longer than the game's buffer for it.
    boxes = [box for turn in turns for box in re.findall(r'"(.+?)"', turn["effect"])]
    assert not [box for box, rest in pairwise(boxes) if re.match(rf"{re.escape(box)}\w", rest)]


def test_being_led_in_from_the_door_is_still_an_arrival(rom, guided):
    game = clankie.open(rom("emerald"), seed=1)
    guided(game, lambda seen: seen.free and "rival_battle" in seen.milestones)
    lab = "littleroot-town/professor-birchs-lab"
    for _ in range(20):
        result = game.flee(read_on=True) if game.observe().battle else game.travel_to(lab)
        if result.observation.overworld and spot(result.observation)[0] == lab:
            break
        if not result.observation.menu:
            game.advance_dialog()
    assert (result.status, result.stop_reason) == ("completed", "arrived")


def test_a_trainers_last_box_is_gone_once_the_battle_begins(stage):
    forest = stage("firered", "in_tall_grass_after_receiving_pokeballs")
    forest.warp("ViridianForest", 45, 46)
    game = forest.game
    game.emulator.run(16, ["up"])
    for frame in range(1200):
        if (seen := game.observe()).scene.mode == "battle":
            break
        game.emulator.run(2, ["a"] * (frame % 2))
    assert (seen.scene.mode, seen.dialog) == ("battle", None)
    assert game.advance_dialog().observation.battle.kind == "trainer"


def test_the_guide_takes_over_someone_elses_game(stage, guided, family):
    game = stage(family, "new_game_inside_player_house").game
    seen = guided(game, lambda seen: "starter" in (seen.milestones or ())).observe()
    assert [member.level for member in seen.party.members] == [5]


def test_a_saved_game_is_continued(stage, guided, family):
    game = stage(family, "in_front_of_player_house_after_getting_starter").game
    before = game.observe()
    game.press("start")
    game.select("save")
    guided(game, lambda seen: seen.free)
    game.emulator.run(10, ["a", "b", "start", "select"])
    menu = guided(game, lambda seen: seen.menu and seen.menu.menu_id == "main-menu").observe().menu
    assert ids(menu)[:2] == ["continue", "new-game"]
    after = guided(game, lambda seen: seen.free).observe()
    assert (spot(after), after.party) == (spot(before), before.party)
