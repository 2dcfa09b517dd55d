"""The actions that work through the field's menus, on the real games."""

import pytest

from clankie import Limits
from staging import spot

POTION, ETHER, SUPER_ROD, TM17, TM_CASE = 13, 34, 264, 305, 364
POUND, KARATE_CHOP, DOUBLE_SLAP, FLY = 1, 2, 3, 19
TOWNS = {"firered": ("ViridianCity", 25, 28), "emerald": ("PetalburgCity", 20, 18)}
MARTS = {"firered": ("PewterCity_Mart", 4, 3), "emerald": ("OldaleTown_Mart", 3, 3)}


@pytest.fixture(params=[Limits(), Limits(max_inputs=5, max_frames=200)], ids=["whole", "in parts"])
def town(roamer, family, request):
    return roamer(family, *TOWNS[family], limits=request.param)


def done(scene, kind, **parameters):
    result = scene.finish(lambda: scene.game.act(kind, **parameters))
    assert result.status == "completed", result.effect
    return result


def names(game):
    return [member.nickname for member in game.observe().party.members]


def held(game, item):
    return sum(each.count for each in game.observe().bag.items if each.id == item)


def test_heal_walks_to_the_nurse(town):
    town.health(0, 5)
    seen = done(town, "heal").observation
    assert seen.free
    assert seen.party.members[0].current_hp == seen.party.members[0].max_hp


def test_members_change_places_and_hold_items(town):
    first, second, *rest = names(town.game)
    done(town, "swap_members", slot=1)
    assert names(town.game) == [second, first, *rest]
    town.give(POTION, 2)
    assert done(town, "give_item", item="potion", slot=2).observation.free
    assert town.game.observe().party.members[2].held_item == "POTION"
    assert (held(town.game, "potion"), held(town.game, "leftovers")) == (1, 1)


def test_options_are_set(town):
    done(town, "set_options", text_speed="slow", battle_scene="on", battle_style="set")
    options = town.read(town.read(town.at["gSaveBlock2Ptr"]) + 0x14, "H")
    assert (options & 7, options >> 9 & 3) == (0, 1)


def test_a_member_is_stored_and_fetched(town):
    game = town.game
    assert "the boxes hold no" in game.withdraw("Hulk").refusal.reason
    assert done(town, "deposit", slot=2).observation.free
    [stored] = [each for each in game.boxes() if each.nickname == "Hulk"]
    assert (stored.species, stored.level, "Hulk" in names(game)) == ("MEWTWO", 100, False)
    assert done(town, "withdraw", name="mewtwo").observation.free
    assert names(game)[-1] == "Hulk"


def test_a_pokemon_is_fetched_from_another_box(roamer):
    scene = roamer("emerald", *TOWNS["emerald"])
    done(scene, "deposit", slot=2)
    wanted = next(each for each in scene.game.boxes() if each.box == 1)
    done(scene, "withdraw", name=wanted.nickname)
    assert names(scene.game)[-1] == wanted.nickname


def test_a_fish_is_landed(roamer, family):
    scene = roamer(family, *TOWNS[family])
    casts = (done(scene, "fish", rod="Super Rod", read_on=True) for _ in range(12))
    scene.give(SUPER_ROD, pocket=4 if scene.hoenn else 1)
    caught = next(cast for cast in casts if cast.observation.battle)
    assert caught.observation.menu.menu_id == "battle-action-menu"
    assert "\ufffd" not in caught.effect


def test_flying(town, family):
    place = "pallet-town" if family == "firered" else "oldale-town"
    assert "Fly does not go to" in town.game.fly_to("Atlantis").refusal.reason
    assert spot(done(town, "fly_to", place=place).observation)[0] == place


def test_flying_is_refused_indoors_and_backed_out_of_in_another_region(roamer):
    assert "open sky" in roamer("firered", *MARTS["firered"]).game.fly_to("pallet-town").effect
    result = roamer("firered", "OneIsland", 14, 7).game.fly_to("pallet-town")
    assert (result.stop_reason, result.observation.free) == ("entry_missing", True)


def test_a_move_is_taught_in_place_of_another_and_restored(town):
    town.moves(1, [FLY, POUND, KARATE_CHOP, DOUBLE_SLAP], pp=1)
    town.give(TM_CASE, pocket=4 if town.hoenn else 1)
    town.give(TM17, pocket=2 if town.hoenn else 3)
    town.give(ETHER)
    [disc] = [item for item in town.game.observe().bag.items if item.id == "tm17"]
    assert (disc.teaches.id, 1 in disc.learners, 4 in disc.learners) == ("protect", True, False)
    assert "cannot be forgotten" in town.game.use_item("Protect", 1, forget="Fly").effect
    done(town, "use_item", item="Protect", slot=1, forget="Pound")
    seen = done(town, "use_item", item="Ether", slot=1, move="Karate Chop").observation
    assert [(move.id, move.pp) for move in seen.party.members[1].moves[:3]] == [
        ("fly", 1),
        ("protect", 10),
        ("karate-chop", 11),
    ]


def test_selling(roamer, family):
    scene = roamer(family, *MARTS[family])
    game, (_, x, y) = scene.game, MARTS[family]
    scene.give(POTION, 5)
    scene.give(TM_CASE, pocket=4 if scene.hoenn else 1)
    scene.give(TM17, pocket=2 if scene.hoenn else 3)
    money = game.interact(x - 2, y).observation.trainer.money
    assert "holds only 5" in game.sell("Potion", 6).refusal.reason
    sales = (("Potion", 2), ("TM17", 1))
    assert [done(scene, "sell", item=item, quantity=n).sold for item, n in sales] == [2, 1]
    seen = game.observe()
    assert (seen.trainer.money - money, seen.menu.menu_id) == (2 * 150 + 1500, "shop-menu")
