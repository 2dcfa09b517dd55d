"""Ruby and Sapphire, whose menus and text have an engine of their own."""

import pytest

import clankie
from staging import ids, spot

# Read off the states' pictures and the decompilation's map data.
STATES = [
    ("new_game_inside_player_house", "littleroot-town/mays-house-1f", 5, 6, "foot", None),
    ("in_front_of_starter_pokemon_bag", "route-101", 8, 14, "foot", None),
    ("in_tall_grass_after_receiving_pokeballs", "route-101", 11, 11, "foot", ("MUDKIP", 6)),
    ("before_acro_bike_rails", "safari-zone/southeast", 14, 10, "foot", ("HO-OH", 70)),
    ("north_of_a_muddy_slope", "safari-zone/northwest", 7, 36, "foot", ("HO-OH", 70)),
    ("north_of_a_waterfall", "route-119", 18, 23, "surf", ("MEW", 100)),
    ("on_land_before_water", "route-119", 25, 42, "foot", ("MEW", 100)),
]


@pytest.fixture
def ruby(rom, state):
    return lambda name: clankie.open(rom("ruby_rev2"), state=state("ruby", name), seed=1)


@pytest.mark.parametrize(("name", "place", "x", "y", "gait", "lead"), STATES)
def test_a_foreign_state_decodes_at_once(ruby, name, place, x, y, gait, lead):
    seen = ruby(name).observe()
    assert (seen.free, spot(seen), seen.overworld.gait) == (True, (place, x, y), gait)
    assert next(((it.species, it.level) for it in seen.party.members), None) == lead


def test_a_route_goes_down_a_waterfall_and_onto_land(ruby):
    game = ruby("north_of_a_waterfall")
    for _ in range(20):
        seen = game.observe()
        result = game.flee(read_on=True) if seen.battle else game.walk_to(25, 42, read_on=True)
        if result.stop_reason == "arrived":
            break
    seen = result.observation
    assert (spot(seen), seen.overworld.gait) == (("route-119", 25, 42), "foot")


def test_the_starter_is_chosen_and_fights(ruby):
    game = ruby("in_front_of_starter_pokemon_bag")
    menu = game.interact(7, 14, read_on=True).observation.menu
    assert ids(menu) == ["treecko", "torchic", "mudkip"]
    game.select("torchic", read_on=True)
    assert game.select("yes", read_on=True).observation.battle.opponent.species == "POOCHYENA"
    assert "TORCHIC used SCRATCH!" in game.use_move("scratch", read_on=True).transcript


def test_the_pcs_item_menus_are_choices_and_reading_on_takes_nothing(ruby):
    game = ruby("in_front_of_player_house_after_getting_starter")
    game.travel_to("littleroot-town/mays-house-1f", read_on=True)
    game.travel_to("littleroot-town/mays-house-2f", read_on=True)
    game.interact(8, 1, read_on=True)
    assert "withdraw-item" in ids(game.select("item-storage", read_on=True).observation.menu)
    seen = game.select("withdraw-item", read_on=True).observation
    assert (seen.menu.entries[0].label, seen.bag.items) == ("POTION × 1", [])


@pytest.mark.parametrize("cartridge", ["ruby", "sapphire_de_rev1"])
def test_the_guide_plays_to_the_pokedex(rom, cartridge, tmp_path):
    run = clankie.play(rom(cartridge), mind="guide", until="pokedex", seed=1, journal_dir=tmp_path)
    assert run.outcome == "milestone_reached"


def test_a_german_item_is_used_though_its_command_reads_ok(rom, guided):
    def medicine(seen):
        return seen.free and [item.id for item in seen.bag.items if item.pocket == "items"]

    game = guided(clankie.open(rom("sapphire_de"), seed=21), medicine, 250)
    item = medicine(game.observe())[0]
    game.press("start")
    game.select("bag", read_on=True)
    assert any(game.select("next-pocket").observation.menu.entry(item) for _ in range(5))
    commands = game.select(item).observation.menu.entries
    assert ("use", "O.K.") in [(entry.id, entry.label) for entry in commands]
