"""The cartridge itself, and what its decoder shows."""

import random

import pytest

import clankie

RANDOM_STATE_ADDRESS = 0x03000000


def entries(seen):
    return [(entry.id, entry.label, entry.detail) for entry in seen.menu.entries]


@pytest.mark.parametrize(
    ("place", "mode", "ready", "waiting", "parts"),
    [
        ("title", "menu", True, False, "menu"),
        ("introduction", "dialog", False, True, "dialog"),
        ("keyboard", "naming", True, False, "menu"),
        ("bedroom", "overworld", True, False, "overworld party"),
        ("telescope", "unknown", False, False, "party"),
        ("long plate", "cutscene", False, False, "overworld party"),
        ("fanfare", "dialog", False, False, "dialog party"),
        ("counter", "menu", True, False, "overworld dialog menu party"),
        ("match text", "battle", False, True, "dialog party battle"),
        ("match", "battle", True, False, "menu party battle"),
        ("fainted", "menu", True, False, "menu party battle"),
    ],
)
def test_each_screen_shows_only_the_parts_that_apply(at, place, mode, ready, waiting, parts):
    seen = at(place).observe()
    scene = seen.scene
    assert (scene.mode, scene.input_ready, scene.waiting_for_dialog_advance) == (
        mode,
        ready,
        waiting,
    )
    names = ["overworld", "dialog", "menu", "party", "battle"]
    assert [name for name in names if getattr(seen, name) is not None] == parts.split()


def test_the_minimap_shows_the_trail(at):
    minimap = at("crossroads").observe().overworld.minimap
    rows = {
        y: row[-minimap.top_left.x :][3:21]
        for y, row in enumerate(minimap.rows, minimap.top_left.y)
    }
    assert [rows[y] for y in (5, 9, 12, 14, 15, 16)] == [
        "###....#D##..#####",
        "#~~~~~~..~~~~~~~~#",
        "#...........P..#.#",
        "#.##.##..#####...#",
        "#......@.........#",
        '#"""""""""#vvvvvv#',
    ]


def test_the_town_lists_its_people_signs_and_exits(at):
    town = at("town").observe().overworld
    assert [who.name for who in town.occupants] == ["boy", "girl", "doorman"]
    assert {(sign.x, sign.y) for sign in town.signs} == {(9, 9), (13, 6)}
    assert {(warp.x, warp.y): warp.destination for warp in town.exits.warps} == {
        (5, 6): "willow-hollow/home-1f",
        (16, 6): "willow-hollow/workshop",
        (5, 13): "willow-hollow/shop",
        (16, 16): "willow-hollow/hall-of-oddities",
    }
    (seam,) = town.exits.connections
    assert (seam.direction, seam.destination, seam.crossing.y) == ("north", "fern-trail", -1)


def test_menus_carry_the_shared_ids_and_their_details(at):
    assert [id_ for id_, _, _ in entries(at("match").observe())] == [
        "fight",
        "bag",
        "pokemon",
        "run",
    ]
    assert entries(at("fainted").observe()) == [
        ("party-slot-0", "CINDLE", "Lv5  0/27"),
        ("party-slot-1", "PIPWING", "Lv4  22/22"),
        ("cancel", "CANCEL", None),
    ]
    assert entries(at("wares").observe())[1] == ("plum-tart", "PLUM TART", "$300")


def test_a_battle_shows_both_sides(at):
    battle = at("match").use_move("BUMP").observation.battle
    foe = battle.opponent
    assert (battle.kind, battle.phase) == ("trainer", "awaiting_input")
    assert (foe.species, foe.level, foe.types, foe.hp_percent) == ("PUDDLET", 4, ["TIDE"], 66)
    assert [(m.name, m.type, m.power, m.pp, m.max_pp) for m in battle.moves[:2]] == [
        ("BUMP", "PLAIN", 40, 29, 30),
        ("CINDER PUFF", "FLAME", 60, 10, 10),
    ]


def test_control_never_flickers_during_a_run(at):
    game = at("gate")
    for button in ["up"] * 32 + ["down"] * 96 + ["left"] * 56 + ["right"] * 96:
        game.emulator.run(1, buttons=[button, "b"])
        assert game.observe().scene.input_ready


def test_the_game_reseeds_itself_and_a_seed_overrides_that():
    def luck(pause, seed):
        with clankie.open(seed=seed) as game:
            game.wait(pause)
            game.select("start")
            game.advance_dialog()
            game.enter_text("A")
            return game.emulator.read(RANDOM_STATE_ADDRESS, 4)

    assert luck(60, None) != luck(61, None)
    assert luck(60, 1) == luck(61, 1) != luck(60, 2)


def test_the_tune_plays():
    emulator = clankie.open(speed="accurate").emulator
    emulator.run(60)
    emulator.audio()
    emulator.run(10)
    samples = emulator.audio()
    assert int(samples.max()) - int(samples.min()) > 1000


@pytest.mark.parametrize("seed", range(4))
def test_the_story_ends_with_every_milestone_in_order(at, fight, seed):
    game = at("tower", seed=seed)
    game.interact(3, 3)
    assert fight(game).battle_result == "won"
    game.interact(3, 2)
    game.select("yes")
    result = game.advance_dialog()
    assert result.transcript[-1] == "THE END"
    assert result.observation.milestones == [
        "left_home",
        "starter",
        "rival_battle",
        "tower",
        "warden",
        "complete",
    ]


@pytest.mark.parametrize("place", ["guest book", "counter", "wild", "hall"])
def test_mashing_buttons_never_wedges_the_game(at, place):
    game, luck = at(place), random.Random(place)
    for _ in range(600):
        button = luck.choice(["a", "a", "b", "start", "select", "up", "down", "left", "right"])
        game.emulator.run(luck.randint(1, 20), buttons=[button])
    for _ in range(60):
        seen = game.press("b").observation
        if seen.scene.mode in {"overworld", "battle", "naming", "menu"} and seen.scene.input_ready:
            return
    pytest.fail(f"stuck on {seen}")
