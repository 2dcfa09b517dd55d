"""Other people's states, and the ways in which decoders have lied elsewhere."""

import pytest

import clankie
from staging import spot, symbol_file

# Read off the states' pictures and the decompilations' map data.
STATES = [
    ("firered", "new_game_inside_player_house", "pallet-town/players-house-1f", 5, 4, "foot", None),
    (
        "firered",
        "in_front_of_viridian_pokemon_center",
        "viridian-city",
        26,
        27,
        "foot",
        ("SQUIRTLE", 6),
    ),
    ("firered", "on_water_before_land", "viridian-city", 14, 27, "surf", ("PIDGEY", 100)),
    ("emerald", "in_front_of_starter_pokemon_bag", "route-101", 8, 14, "foot", None),
    ("emerald", "south_of_a_waterfall", "route-119", 18, 30, "surf", ("BRELOOM", 81)),
    ("emerald", "water_currents", "pacifidlog-town", 2, 17, "surf", ("WAILORD", 100)),
    ("emerald", "before_acro_bike_rails", "safari-zone/south", 14, 10, "foot", ("SALAMENCE", 50)),
]


@pytest.mark.parametrize(("game", "name", "place", "x", "y", "gait", "lead"), STATES)
def test_a_foreign_state_decodes_at_once(stage, game, name, place, x, y, gait, lead):
    seen = stage(game, name).game.observe()
    assert (seen.free, spot(seen), seen.overworld.gait) == (True, (place, x, y), gait)
    assert [(member.species, member.level) for member in seen.party.members[:1]] == (
        [lead] if lead else []
    )
    assert (seen.dialog, seen.menu, seen.battle) == (None, None, None)


def test_exits_tell_a_pokemon_center_from_a_house(stage):
    world = stage("firered", "in_front_of_viridian_pokemon_center").game.observe().overworld
    doors = {(warp.x, warp.y): warp.place for warp in world.exits.warps}
    assert doors[26, 26] == "VIRIDIAN CITY Pokémon Center 1F"
    assert doors[25, 11] == "VIRIDIAN CITY House"
    edges = {edge.direction: edge.place for edge in world.exits.connections}
    assert edges == {"north": "ROUTE 2", "south": "ROUTE 1", "west": "ROUTE 22"}
    assert (world.map_size.width, world.map_size.height) == (48, 40)


def test_money_badges_and_the_bag_are_decrypted(stage):
    seen = stage("firered", "on_land_before_water").game.observe()
    assert (seen.trainer.name, seen.trainer.money, seen.trainer.badges) == ("Spin", 3080, 8)
    items = [(item.pocket, item.name, item.count) for item in seen.bag.items]
    assert items == [("key-items", "SUPER ROD", 1), ("poke-balls", "ULTRA BALL", 99)]


def test_a_closed_box_is_no_dialog_also_after_a_load(stage, family):
    game = stage(family, "in_front_of_player_house_after_getting_starter").game
    sign = game.observe().overworld.signs[0]
    assert game.interact(sign.x, sign.y).transcript
    closed = game.emulator.save_state()
    assert game.observe().dialog is None
    assert game.press("a").observation.dialog
    game.emulator.load_state(closed)
    assert game.observe().dialog is None
    assert game.advance_dialog().refusal.code == "dialog_not_open"


def test_the_party_is_right_or_unknown_on_every_frame_of_a_battle(stage, family):
    scene = stage(family, "in_tall_grass_before_levelling_up_and_learning_move_with_empty_slot")
    game = scene.game
    [before] = game.observe().party.members
    scene.wild_battle()
    levels = set()
    for frame in range(6000):
        game.emulator.run(1, ["a"] if frame % 4 == 0 else [])
        seen = game.observe()
        if seen.party:
            [member] = seen.party.members
            assert member.species == before.species
            assert [move.name for move in member.moves[:2]] == [move.name for move in before.moves]
            levels.add(member.level)
        if seen.free:
            break
    assert levels == {before.level, before.level + 1}


def test_a_bad_checksum_makes_the_party_unknown(stage, family):
    scene = stage(family, "in_tall_grass_after_receiving_pokeballs")
    scene.write(scene.member(0) + 40, "B", scene.read(scene.member(0) + 40, "B") ^ 1)
    assert scene.game.observe().party is None


def test_an_undecoded_screen_is_unknown_and_not_the_map(stage, family):
    game = stage(family, "in_tall_grass_after_receiving_pokeballs").game
    game.press("start")
    seen = game.select("BOT").observation
    assert (seen.scene.mode, seen.overworld, seen.menu) == ("unknown", None, None)
    assert game.walk_to(1, 1).refusal.code == "semantic_state_unavailable"


class TestHacks:
    @pytest.fixture
    def hack(self, rom):
        image = bytearray(rom("firered").read_bytes())
        image[-1] ^= 1
        return bytes(image)

    def test_its_own_symbols_decode_it(self, hack, data_file, guided):
        game = clankie.open(hack, symbols=data_file("symbols/pokefirered.sym"))
        seen = guided(game, lambda seen: seen.free).observe()
        assert spot(seen) == ("pallet-town/players-house-2f", 6, 6)

    def test_another_revisions_symbols_are_refused(self, hack, tmp_path):
        (tmp_path / "other.sym").write_text(symbol_file("firered_rev1"))
        with pytest.raises(clankie.ClankieError, match="not this cartridge's"):
            clankie.open(hack, symbols=tmp_path / "other.sym")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no line of the form"),
        ("03000000 gMain\n", "lacks gTasks, gSprites, .* and \\d+ more"),
        (symbol_file("emerald"), "not this cartridge's"),
    ],
    ids=["empty", "incomplete", "another game's"],
)
def test_a_bad_symbol_file_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "game.sym").write_text(text)
    with pytest.raises(clankie.ClankieError, match=cause):
        clankie.open(symbols=tmp_path / "game.sym")
