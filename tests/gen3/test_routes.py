"""Routes through what the later games put in the way."""

import pytest

import clankie
from staging import passages, spot

BICYCLE = 360
MOST = clankie.Limits(max_inputs=1024, max_frames=36_000)


def kinds(result):
    return [passage.kind for passage in result.walk.passages]


def test_rocks_on_another_map_are_planned_for(roamer):
    scene = roamer("emerald", "VerdanturfTown", 8, 4)
    for flag in (0xC7, 0x3A3, 0x3A4):  # The tunnel is open, and its rocks are gone.
        scene.flag(flag, on=False)
    scene.forget_moves()
    reason = scene.game.travel_to("rustboro-city").refusal.reason
    assert "a cracked rock at (24, " in reason
    assert "in RUSTURF TUNNEL" in reason


@pytest.mark.parametrize(
    ("start", "target", "words"),
    [
        (("Route111", 13, 66), (13, 50), "sandstorm"),
        (("Route110_SeasideCyclingRoadSouthEntrance", 2, 4), (11, 4), "BIKE"),
    ],
)
def test_being_turned_back_is_remembered_and_quoted(roamer, start, target, words):
    scene = roamer("emerald", *start)
    scene.emulator.write(scene.read(scene.at["gBagPockets"] + 32), bytes(120))
    assert scene.game.walk_to(*target, read_on=True).turned_back
    assert words in scene.game.walk_to(*target).refusal.reason


def test_a_lift_is_worked(roamer):
    game = roamer("firered", "CeladonCity_DepartmentStore_Elevator", 2, 4).game
    result = game.travel_to("celadon-city/department-store-3f")
    assert (result.stop_reason, kinds(result)) == ("arrived", ["lift"])


def test_a_lift_without_its_key_is_named(roamer):
    game = roamer("firered", "RocketHideout_Elevator", 1, 3).game
    assert "the lift at (0, 2) is locked" in game.travel_to("rocket-hideout/b4f").refusal.reason


def test_pads_are_taken_and_then_say_where_they_land(roamer):
    game = roamer("firered", "SaffronCity_Gym", 14, 22).game
    result = game.walk_to(14, 12)
    assert (result.stop_reason, kinds(result)) == ("arrived", ["pad"] * 5)
    landings = {(w.x, w.y): w.lands_at for w in result.observation.overworld.exits.warps}
    assert [landings[pad.x, pad.y] for pad in result.walk.passages] == [
        pad.to for pad in result.walk.passages
    ]
    assert sum(map(bool, landings.values())) == 5


def test_holes_and_geysers_lead_through_the_floor_below(roamer):
    result = roamer("emerald", "LavaridgeTown_Gym_1F", 13, 17, limits=MOST).game.walk_to(13, 10)
    assert result.stop_reason == "arrived"
    assert "by way of LAVARIDGE TOWN Gym B1F" in result.effect


def test_doors_that_open_with_a(roamer):
    scene = roamer("emerald", "PetalburgCity", 15, 9)
    scene.var(0x4085, 6)  # VAR_PETALBURG_GYM_STATE
    scene.warp("PetalburgCity_Gym", 4, 110)
    result = scene.game.walk_to(4, 3)
    assert (result.stop_reason, kinds(result)) == ("arrived", ["door"] * 4)


def test_cycling_road_is_stood_still_on_and_its_signs_are_read_once(roamer):
    scene = roamer("firered", "Route17", 8, 10)
    scene.give(BICYCLE, pocket=1)
    scene.game.use_item("bicycle")
    assert spot(scene.game.walk_to(8, 20).observation) == ("route-17", 8, 20)
    read = scene.game.interact(12, 97)
    assert (read.stop_reason, len(read.transcript)) == ("dialog_closed", len(set(read.transcript)))


def test_a_fall_through_thin_ice_is_told(roamer):
    game = roamer("emerald", "SootopolisCity_Gym_1F", 8, 20).game
    assert ":" in "".join(game.walk_to(8, 18).observation.overworld.minimap.marked_rows)
    fall = game.walk_to(8, 19)
    assert passages(fall) == [("fall", 8, 19)]
    assert "entered SOOTOPOLIS CITY Gym B1F" in fall.effect


def test_a_switch_is_shown_and_told(roamer):
    scene = roamer("emerald", "MauvilleCity", 8, 6)
    for flag in (0x4F2, 0x500 + 267):  # Wattson is beaten.
        scene.flag(flag, on=False)
    scene.var(0x4093, 0)  # No switch is down.
    scene.warp("MauvilleCity_Gym", 1, 15)
    assert "o" in "".join(scene.game.observe().overworld.minimap.marked_rows)
    [switch] = scene.game.walk_to(0, 15).walk.passages
    assert (switch.kind, switch.changed > 0) == ("switch", True)


def test_rotating_gates_are_turned(roamer):
    result = roamer("emerald", "FortreeCity_Gym", 15, 23).game.walk_to(15, 3)
    assert (result.stop_reason, set(kinds(result))) == ("arrived", {"gate"})
    assert len(result.observation.overworld.gates) == 8


def test_someone_who_runs_in_circles_is_waited_for(roamer):
    scene = roamer("emerald", "Route104", 17, 51)
    scene.var(0x4090, 1)  # VAR_MR_BRINEY_HOUSE_STATE
    for flag in (0x2E3, 0x371):  # He and Peeko are out.
        scene.flag(flag, on=False)
    scene.warp("Route104_MrBrineysHouse", 5, 7)
    briney = scene.game.observe().overworld.occupants[0]
    assert "BRINEY" in scene.game.interact(briney.x, briney.y).transcript[0]


def test_a_map_is_entered_where_it_leads_on(roamer):
    scene = roamer("firered", "CeruleanCity", 22, 20)
    scene.var(0x4052, 1)  # The rival has been met.
    assert spot(scene.game.travel_to("Route 24").observation) == ("route-24", 10, 39)


def test_a_boulder_is_pushed_by_an_action_or_a_press(roamer):
    scene = roamer("firered", "VictoryRoad_1F", 7, 17)
    game = scene.game
    assert game.push(7, 18, 0, 0).refusal.code == "no_path_to_target"
    assert kinds(game.push(7, 18, to_x=9, to_y=19)) == ["strength", "boulder"]
    game.walk_to(8, 19)
    assert "pushed the boulder from (9, 19) to (10, 19)" in game.press("right").effect
    result = scene.finish(lambda: game.push(10, 19, 20, 16))
    assert result.observation.overworld.occupant_at(20, 16).name == "strength boulder"


def test_diving_and_surfacing(roamer):
    game = roamer("emerald", "Route128", 38, 27).game
    assert kinds(game.travel_to("underwater/route-128")) == ["dive"]
    assert kinds(game.travel_to("route-128")) == ["surface"]


def test_the_mach_bike_climbs_slopes_and_crosses_cracked_floors(stage, roamer):
    scene = stage("emerald", "south_of_a_muddy_slope")
    scene.repel(1000)
    assert "takes the Mach Bike" in scene.game.travel_to("safari zone northwest").effect
    scene.game.use_item("mach bike")
    up = scene.game.travel_to("safari zone northwest")
    assert (up.stop_reason, up.observation.overworld.safari.balls) == ("arrived", 30)

    scene = roamer("emerald", "SkyPillar_1F", 6, 12)
    scene.var(0x40CA, 2)  # VAR_SKY_PILLAR_STATE
    scene.warp("SkyPillar_2F", 10, 2)
    scene.game.use_item("mach bike")
    assert scene.game.travel_to("sky-pillar/3f").walk.entered == ["SKY PILLAR 3F"]


def test_a_field_move_that_the_budget_cuts_short_is_carried_on(roamer):
    scene = roamer("firered", "CeruleanCity", 40, 18, limits=clankie.Limits(max_frames=90))
    scene.finish(lambda: scene.game.travel_to("Route 9"))
    assert scene.finish(lambda: scene.game.walk_to(5, 8)).stop_reason == "arrived"


def test_only_exits_that_exist_are_listed(roamer):
    exits = roamer("emerald", "Route116", 59, 15).game.observe().overworld.exits
    assert [warp for warp in exits.warps if "terra" in warp.destination] == []


def test_what_is_invisible_is_not_named(roamer):
    scene = roamer("emerald", "FortreeCity", 25, 6)
    scene.flag(0x3C9, on=False)  # Kecleon is gone.
    scene.warp("FortreeCity", 25, 6)
    result = scene.game.walk_to(22, 12)
    assert "blocked by something unseen" in result.effect
    assert "kecleon" not in str(result.observation).partition("milestones")[0].lower()


def test_a_map_keeps_what_was_seen_and_no_more(roamer):
    game = roamer("firered", "CeruleanCity", 40, 18, limits=MOST).game
    game.travel_to("Route 9")
    first = game.map()
    assert (first.rows[8][:3], first.rows[8][-1]) == ("@.P", "?")
    game.travel_to("Route 10")
    chart = game.map("Route 9")
    assert (chart.rows[8][2], "?" in chart.rows[8]) == (".", False)
    assert any(who.beaten for who in chart.occupants)
    assert [edge.reachable for edge in chart.exits.connections] == [True, True]
    with pytest.raises(clankie.ClankieError, match="nothing of ROUTE 24 has been seen"):
        game.map("Route 24")


def test_a_dive_that_leads_elsewhere_than_foreseen_is_not_made_again(roamer):
    scene = roamer("emerald", "Underwater_SealedChamber", 12, 44)
    scene.game._body.remember(b'{"visited": [%d]}' % scene.at["map:Route134"])
    assert scene.finish(lambda: scene.game.travel_to("route-134")).stop_reason == "arrived"
