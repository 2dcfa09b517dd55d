"""Battles in the real games, to each of their endings."""

import pytest

from staging import ids, spot

IN_GRASS = "in_tall_grass_after_receiving_pokeballs"
MASTER_BALL, POTION, ORAN_BERRY = 1, 13, 139
TACKLE, SPLASH, AERIAL_ACE = 33, 150, 332


@pytest.fixture
def grass(stage, family):
    return stage(family, IN_GRASS)


def catch_one(scene):
    scene.give(MASTER_BALL, pocket=1 if scene.hoenn else 2)
    species = scene.wild_battle().battle.opponent.species
    asked = scene.finish(lambda: scene.game.use_item("master ball"))
    assert ids(asked.observation.menu) == ["yes", "no"]
    return species


def test_a_wild_battle_is_shown_as_a_player_sees_it_and_won(grass):
    grass.moves(0, [TACKLE], pp=30)
    seen = grass.wild_battle()
    assert (seen.scene.mode, seen.overworld, seen.battle.kind) == ("battle", None, "wild")
    assert ids(seen.menu) == ["fight", "bag", "pokemon", "run"]
    assert (seen.battle.opponent.hp_percent, seen.battle.opponent.status) == (100, "healthy")
    assert [(move.name, move.type, move.pp) for move in seen.battle.moves] == [
        ("TACKLE", "NORMAL", 30)
    ]
    rounds = 0
    while grass.game.observe().battle:
        result = grass.finish(lambda: grass.game.use_move("Tackle"))
        rounds += 1
    assert (result.stop_reason, result.battle_result) == ("battle_ended", "won")
    assert result.observation.party.members[0].moves[0].pp == 30 - rounds


def test_fleeing(grass):
    grass.wild_battle()
    result = grass.game.flee()
    assert (result.status, result.battle_result, result.observation.free) == (
        "completed",
        "fled",
        True,
    )


def test_catching_and_naming(grass):
    species = catch_one(grass)
    assert grass.game.select("yes").observation.menu.entry("naming").label == species
    result = grass.game.enter_text("Ab 1")
    caught = result.observation.party.members[1]
    assert (result.battle_result, caught.species, caught.nickname) == ("caught", species, "Ab 1")


def test_a_declined_nickname_is_no_longer_a_question(stage, family):
    full = stage(family, "on_land_before_water")
    full.warp("Route101" if full.hoenn else "Route1", *((15, 3) if full.hoenn else (12, 8)))
    catch_one(full)
    transcript = list(full.game.select("no").transcript)
    while full.game.observe().battle:
        assert full.game.observe().menu is None
        result = full.game.advance_dialog()
        transcript += result.transcript
    assert (result.stop_reason, result.battle_result) == ("battle_ended", "caught")
    assert "BOX" in transcript[-1]


def test_an_accepted_nickname_is_no_longer_a_question(grass):
    catch_one(grass)
    grass.game.emulator.run(4, "a")
    for _ in range(60):
        menu = grass.game.wait(1).observation.menu
        assert menu is None or menu.menu_id != "yes-no"


def test_no_pp_is_refused_until_only_struggle_is_left(grass):
    grass.moves(0, [SPLASH, TACKLE], pp=1)
    game = grass.game
    grass.wild_battle()
    game.use_move("splash")
    assert game.use_move("splash").refusal.code == "move_out_of_pp"
    game.use_move("tackle")
    result = game.use_move("struggle")
    assert result.status == "completed"
    assert any("STRUGGLE" in box for box in result.transcript)


def test_a_fainted_lead_asks_for_the_next_and_a_fainted_party_loses(grass):
    game = grass.game
    catch_one(grass)
    game.select("no")
    for slot in (0, 1):
        grass.moves(slot, [SPLASH], pp=40)
        grass.health(slot, 1)
    grass.wild_battle()

    def splash_while_fighting():
        while (menu := game.observe().menu) and menu.menu_id == "battle-action-menu":
            result = grass.finish(lambda: game.use_move("splash"))
        return result

    assert ids(splash_while_fighting().observation.menu) == ["yes", "no"]
    assert game.use_move("splash").refusal.code == "command_not_available"
    game.select("yes")
    assert game.switch_to(0).refusal.code == "member_unavailable"
    sent = game.switch_to(1).observation
    assert [member.status for member in sent.party.members] == ["healthy", "fainted"]
    assert sent.fighter.slot == 0

    lost = splash_while_fighting()
    assert (lost.stop_reason, lost.battle_result) == ("battle_ended", "lost")
    assert "house" in spot(lost.observation)[0]


def test_an_item_is_used_on_a_member_or_turned_down(grass):
    grass.give(POTION, 2)
    grass.give(ORAN_BERRY, pocket=3 if grass.hoenn else 4)
    if not grass.hoenn:
        grass.give(365, pocket=1)  # ITEM_BERRY_POUCH
    grass.wild_battle()
    wasted = grass.game.use_item("potion", 0)
    assert (wasted.stop_reason, wasted.observation.menu.menu_id) == (
        "declined",
        "battle-action-menu",
    )
    grass.game.flee()
    grass.health(0, 1)
    healed = grass.game.use_item("oran berry", 0)
    assert (healed.status, healed.observation.free) == ("completed", True)
    assert healed.observation.party.members[0].current_hp == 11


@pytest.mark.parametrize(
    ("game", "evolved", "learnt"),
    [("firered", "WARTORTLE", "BITE"), ("emerald", "MARSHTOMP", "MUD SHOT")],
)
def test_learning_a_move_after_evolving_is_a_choice(stage, game, evolved, learnt):
    scene = stage(game, "in_tall_grass_before_levelling_up_and_evolving_with_new_move_afterwards")
    known = [move.name for move in scene.wild_battle().battle.moves]
    while scene.game.observe().menu.menu_id == "battle-action-menu":
        result = scene.finish(lambda: scene.game.use_move("tackle"))
    assert (result.stop_reason, ids(result.observation.menu)) == ("choice_open", ["yes", "no"])
    offered = scene.game.select("yes").observation.menu
    assert [entry.label for entry in offered.entries] == [*known, learnt]
    scene.game.select(known[1])
    [member] = scene.game.advance_dialog().observation.party.members
    assert member.species == evolved
    assert [move.name for move in member.moves] == [known[0], learnt, *known[2:]]


def test_a_double_battle_has_two_choosers_and_targets(stage):
    scene = stage("emerald", "on_land_before_water")
    game = scene.game
    scene.flag(0x500 + 481, on=False)  # TRAINER_AMY_AND_LIV_1
    scene.moves(0, [AERIAL_ACE])
    scene.warp("Route103", 65, 14)
    assert game.interact(65, 12).stop_reason == "battle_started"
    battle = game.advance_dialog().observation.battle
    assert (battle.kind, battle.opponent.species, battle.second_opponent.species) == (
        "trainer",
        "PLUSLE",
        "MINUN",
    )
    assert game.flee().refusal.code == "cannot_flee"
    assert game.use_move("aerial ace", "opponent-1").observation.fighter.species == "LINOONE"
    after = scene.finish(lambda: game.use_move("belly drum")).observation.battle
    assert (after.opponent.hp_percent, after.second_opponent.hp_percent) == (100, 0)
