"""Routes on the real maps."""

import pytest

from staging import passages, spot

WARPS = {
    "firered door": ("firered", "PalletTown", 8, 9, (6, 7), "pallet-town/players-house-1f", 4, 8),
    "firered mat": ("firered", "PalletTown_PlayersHouse_1F", 8, 6, (4, 8), "pallet-town", 6, 8),
    "firered stairs": (
        "firered",
        "PalletTown_PlayersHouse_1F",
        4,
        7,
        (10, 2),
        "pallet-town/players-house-2f",
        10,
        2,
    ),
    "firered ladder": ("firered", "MtMoon_1F", 6, 8, (5, 6), "mt-moon/b1f", 3, 3),
    "firered seam": ("firered", "PalletTown", 12, 4, (12, -1), "route-1", 12, 39),
    "emerald door": ("emerald", "OldaleTown", 10, 10, (14, 6), "oldale-town/mart", 3, 7),
    "emerald mat": ("emerald", "OldaleTown_Mart", 3, 5, (4, 7), "oldale-town", 14, 7),
    "emerald stairs": (
        "emerald",
        "LittlerootTown_MaysHouse_2F",
        4,
        3,
        (1, 1),
        "littleroot-town/mays-house-1f",
        2,
        3,
    ),
    "emerald cave": ("emerald", "Route116", 47, 10, (47, 8), "rusturf-tunnel", 4, 10),
    "emerald seam": ("emerald", "OldaleTown", 10, 10, (-1, 10), "route-102", 49, 10),
}


@pytest.mark.parametrize("case", WARPS.values(), ids=WARPS)
def test_a_walk_goes_through_the_exit_that_is_its_target(roamer, case):
    family, symbol, x, y, target, *arrival = case
    result = roamer(family, symbol, x, y).game.walk_to(*target)
    assert (result.status, result.stop_reason) == ("completed", "warped")
    assert spot(result.observation) == tuple(arrival)


def test_a_ledge_is_a_short_way_down_and_a_long_way_back(roamer):
    game = roamer("emerald", "Route101", 9, 5).game
    assert game.observe().overworld.minimap.at(9, 6) == "v"
    down, back = game.walk_to(9, 7), game.walk_to(9, 5)
    assert (down.walk.steps, down.stop_reason, back.stop_reason) == (2, "arrived", "arrived")
    assert back.walk.steps > 6


def test_a_bridge_is_crossed_above_and_passed_below(stage):
    # Route 119's bridge spans the river at rows 33 and 34.
    surfer = stage("emerald", "south_of_a_waterfall")
    surfer.repel(1000)
    under = surfer.game.walk_to(18, 37)
    assert (under.walk.steps, under.observation.overworld.gait) == (7, "surf")

    surfer.warp("Route119", 13, 34)
    over = surfer.game.walk_to(22, 34)
    assert (over.walk.steps, over.observation.overworld.gait) == (9, "foot")
    # The water is right below the bridge, and only the long way round leads to it.
    assert surfer.game.walk_to(18, 36).walk.planned_steps > 20


def test_repel_wearing_off_is_named_and_asking_again_arrives(roamer, family):
    scene = roamer(
        family, *{"firered": ("PalletTown", 3, 3), "emerald": ("OldaleTown", 3, 10)}[family]
    )
    target = {"firered": (11, 3), "emerald": (11, 10)}[family]
    scene.repel(3)
    stopped = scene.game.walk_to(*target)
    assert (stopped.status, stopped.stop_reason, stopped.walk.steps) == (
        "incomplete",
        "transition",
        3,
    )
    assert "REPEL" in stopped.effect
    scene.game.advance_dialog()
    assert spot(scene.game.walk_to(*target).observation)[1:] == target


def test_wanderers_never_strand_a_walk(roamer):
    game = roamer("firered", "PalletTown", 3, 17).game
    for lap in range(12):
        game.wait(1 + 17 * lap)
        result = game.walk_to(*[(20, 18), (3, 17)][lap % 2])
        assert result.stop_reason == "arrived", result.effect


def test_a_tree_in_the_only_way_is_cut_or_named(roamer):
    result = roamer("firered", "ViridianCity", 14, 23).game.walk_to(8, 25)
    assert result.stop_reason == "arrived"
    assert passages(result)[0][0] in ("cut", "surf")

    scene = roamer("firered", "CeruleanCity", 40, 18)
    scene.game.travel_to("Route 9")
    cut = scene.game.emulator.save_state()
    assert "cut the tree at (2, 8)" in scene.game.travel_to("Route 10").effect
    scene.game.emulator.load_state(cut)
    scene.forget_moves()
    assert "a small tree at (2, 8) is in the way" in scene.game.travel_to("Route 10").refusal.reason


def test_water_is_surfed_and_left_or_named(roamer):
    scene = roamer("firered", "PalletTown", 8, 15)
    game = scene.game
    result = game.travel_to("route-21-north")
    assert (result.observation.overworld.gait, passages(result)[0][0]) == ("surf", "surf")
    ashore = game.travel_to("pallet-town", 8, 15)
    assert (ashore.stop_reason, ashore.observation.overworld.gait) == ("arrived", "foot")
    scene.forget_moves()
    assert "is water" in game.walk_to(8, 18).refusal.reason
    assert "takes Surf" in game.travel_to("route-21-north").refusal.reason


def test_a_waterfall_is_climbed_and_descended(stage):
    scene = stage("emerald", "south_of_a_waterfall")
    scene.repel(1000)
    up = scene.game.walk_to(18, 23)
    assert (spot(up.observation), passages(up)) == (("route-119", 18, 23), [("waterfall", 18, 28)])
    assert scene.game.walk_to(18, 31).stop_reason == "arrived"


def test_the_sea_floor_is_walked_after_a_dive(stage):
    game = stage("emerald", "diving").game
    game.interact(10, 20)
    game.select("yes")
    below = game.advance_dialog().observation.overworld
    assert (below.gait, below.position.map_id) == ("dive", "underwater/sealed-chamber")
    assert game.walk_to(12, 38).stop_reason == "arrived"


def test_the_mach_bike_stops_on_its_tile(roamer):
    game = roamer("emerald", "OldaleTown", 2, 10).game
    assert game.use_item("mach bike").observation.overworld.gait == "bike"
    result = game.walk_to(14, 9)
    assert (spot(result.observation), result.walk.steps) == (("oldale-town", 14, 9), 13)


def test_a_muddy_slope_only_leads_down(stage):
    up = stage("emerald", "south_of_a_muddy_slope").game.travel_to("safari zone northwest")
    down = stage("emerald", "north_of_a_muddy_slope").game.travel_to("Safari Zone Southwest")
    assert (up.refusal.code, down.stop_reason) == ("no_path_to_target", "arrived")


def test_currents_are_ridden_one_way(stage):
    scene = stage("emerald", "water_currents")
    scene.beat_all_trainers()
    scene.repel(10_000)
    scene.flag(0x12F, on=False)
    assert scene.game.walk_to(-1, 17).stop_reason == "warped"
    result = scene.finish(lambda: scene.game.travel_to("route 133"))
    assert (result.stop_reason, spot(result.observation)[0]) == ("arrived", "route-133")


def test_a_maze_of_spinners_is_solved(roamer):
    scene = roamer("firered", "RocketHideout_B3F", 18, 3)
    result = scene.game.walk_to(15, 18)
    assert (result.stop_reason, spot(result.observation)[0]) == ("warped", "rocket-hideout/b4f")
    assert result.walk.steps == result.walk.planned_steps


def test_ice_is_slid_over(roamer):
    scene = roamer("emerald", "ShoalCave_LowTideIceRoom", 17, 10)
    result = scene.game.walk_to(12, 21)
    assert (result.stop_reason, result.walk.steps) == ("arrived", result.walk.planned_steps)
    assert result.inputs_spent < result.walk.steps / 2


def test_strength_and_rock_smash_work_through_interact(roamer):
    game = roamer("firered", "VictoryRoad_1F", 11, 19).game
    game.interact(7, 18)
    game.select("yes")
    game.advance_dialog()
    pushed = game.press("up").observation.overworld
    assert pushed.occupant_at(7, 17).name == "strength boulder"

    game = roamer("emerald", "Route111", 19, 103).game
    game.interact(19, 100)
    game.select("yes")
    assert game.advance_dialog().observation.overworld.occupant_at(19, 100) is None


def test_fly_goes_to_a_visited_town(stage, family):
    game = stage(family, "on_land_before_water").game
    town = {"firered": "pallet-town", "emerald": "fortree-city"}[family]
    game.press("start")
    for entry in ("pokemon", "party-slot-4", "fly", town):
        result = game.select(entry)
    assert (result.observation.free, spot(result.observation)[0]) == (True, town)


def test_travel_knows_visited_places_and_their_neighbours_only(roamer):
    scene = roamer("firered", "ViridianCity", 26, 28)
    game = scene.game
    assert game.travel_to("Cerulean City").refusal.code == "place_unknown"
    assert game.travel_to("house").refusal.code == "place_ambiguous"
    result = scene.finish(lambda: game.travel_to("oaks lab"))
    assert spot(result.observation)[0] == "pallet-town/professor-oaks-lab"
