"""Shops, the bag, the party, options and the PC in the real games."""

import pytest

from staging import ids

POTION, TM01 = 13, 289


@pytest.fixture
def team(stage, family):
    return stage(family, "on_land_before_water")


@pytest.fixture
def shopper(stage, family):
    scene = stage(family, "in_tall_grass_after_receiving_pokeballs")
    mart, clerk = {"firered": ("PewterCity_Mart", 2), "emerald": ("PetalburgCity_Mart", 1)}[family]
    scene.warp(mart, 4, 6)
    assert scene.game.interact(clerk, 3).observation.menu.menu_id == "shop-menu"
    return scene.game


def choose(game, *entries):
    for entry in entries:
        result = game.select(entry)
        assert result.status == "completed", result.effect
    return result.observation


def test_buying_and_selling(shopper):
    money = shopper.observe().trainer.money
    result = shopper.buy("potion", 3)
    assert (result.status, result.bought, result.observation.trainer.money) == (
        "completed",
        3,
        money - 900,
    )
    assert result.observation.menu.entry("antidote").detail == "₽100"
    assert shopper.buy("potion", 99).refusal.code == "not_enough_money"
    assert shopper.buy("rare candy").refusal.code == "item_not_sold"

    seen = choose(shopper, "cancel", "sell")
    while not seen.menu.entry("potion"):
        seen = choose(shopper, "previous-pocket")
    assert choose(shopper, "potion", "more").menu.amount == 2
    choose(shopper, "confirm", "yes")
    seen = shopper.advance_dialog().observation
    assert (seen.menu.entry("potion").detail, seen.trainer.money) == ("×1", money - 600)


def test_a_long_pocket_scrolls_to_its_last_item(stage, family):
    scene = stage(family, "in_tall_grass_after_receiving_pokeballs")
    for item in (*range(14, 38), POTION):
        scene.give(item)
    scene.health(0, 1)
    result = scene.finish(lambda: scene.game.use_item("Potion", 0))
    assert (result.status, result.observation.party.members[0].current_hp) == ("completed", 21)


def test_a_machine_teaches_its_move(stage, family):
    scene = stage(family, "in_tall_grass_before_levelling_up_and_learning_move_with_empty_slot")
    scene.give(TM01 + 26, pocket=2 if scene.hoenn else 3)
    if not scene.hoenn:
        scene.give(364, pocket=1)  # ITEM_TM_CASE
    result = scene.finish(lambda: scene.game.use_item("TM27", 0))
    assert (result.status, result.observation.free) == ("completed", True)
    assert result.observation.party.members[0].moves[-1].name == "RETURN"


def test_the_party_menu_its_actions_and_the_summary(team):
    game = team.game
    first, second = (
        member.nickname for member in game.press("start").observation.party.members[:2]
    )
    assert ids(choose(game, "pokemon").menu) == [*(f"party-slot-{n}" for n in range(6)), "cancel"]
    actions = choose(game, "party-slot-1").menu
    assert (actions.menu_id, ids(actions)[0], ids(actions)[-3:]) == (
        "party-action-menu",
        "summary",
        ["switch", "item", "cancel"],
    )
    moves = " ".join(choose(game, "summary", "next-page", "next-page").menu.text)
    assert "SLASH" in moves
    party = choose(game, "close", "switch", "party-slot-0").party
    assert [member.nickname for member in party.members[:2]] == [second, first]


def test_an_option_steps_through_its_values(team):
    team.game.press("start")
    assert choose(team.game, "option").menu.entry("battle-style").detail == "shift"
    assert choose(team.game, "battle-style").menu.entry("battle-style").detail == "set"
    assert choose(team.game, "close").menu.menu_id == "start-menu"


def test_healing_and_the_pc(team):
    game = team.game
    team.health(0, 1)
    team.warp(
        "OldaleTown_PokemonCenter_1F" if team.hoenn else "ViridianCity_PokemonCenter_1F", 7, 6
    )
    assert game.interact(7, 2).walk.faced == "nurse"
    game.select("yes")
    before = game.advance_dialog().observation
    lead, stored = before.party.members[0], before.party.members[2]
    assert lead.current_hp == lead.max_hp

    [pc] = (sign for sign in before.overworld.signs if sign.kind == "pc")
    game.select(game.interact(pc.x, pc.y).observation.menu.entries[0].id)
    game.advance_dialog()
    objection = choose(game, "withdraw-pokemon")  # The party is full.
    assert (objection.menu, objection.scene.waiting_for_dialog_advance) == (None, True)
    assert game.advance_dialog().stop_reason == "choice_open"
    seen = choose(game, "deposit-pokemon", "party-slot-2", "store")
    while game.select("confirm").observation.dialog:  # That box is full.
        game.advance_dialog()
        game.select("next-box")
    seen = game.observe()
    assert ids(seen.menu) == [*(f"party-slot-{n}" for n in range(5)), "close"]
    assert stored.species not in [member.species for member in seen.party.members]


def test_the_item_list_opens_only_once_the_screen_is_switched_on(stage):
    room = stage("firered", "on_land_before_water")
    room.warp("PalletTown_PlayersHouse_2F", 1, 2)
    game = room.game
    game.interact(1, 1)
    choose(game, "item-storage")
    game.emulator.run(2, ["a"])
    for _ in range(120):
        if (menu := game.wait(1).observation.menu) and "potion" in ids(menu):
            break
    assert "potion" in ids(menu)
    assert game.emulator.screen[:40].any()


@pytest.mark.parametrize(("name", "label"), [(b"\xae\xac\xff", "-?"), (b"\x00\xae\xff", "-")])
def test_a_player_named_in_signs_is_still_in_the_start_menu(team, name, label):
    team.game.emulator.write(team.read(team.at["gSaveBlock2Ptr"]), name)
    menu = team.game.press("start").observation.menu
    assert [entry.label for entry in menu.entries].count(label) == 1
    assert team.game.select("exit").observation.free


def test_firereds_help_is_a_menu(stage):
    game = stage("firered", "on_land_before_water").game
    seen = game.press("l").observation
    assert (seen.menu.menu_id, seen.overworld) == ("help-system", None)
    assert ids(choose(game, "next").menu)[-2:] == ["exit", "close"]
    assert choose(game, "close").free
