import pytest


def place(result):
    return result.observation.overworld.position.map_id


def point(at):
    return at.x, at.y


@pytest.mark.parametrize(
    ("start", "target", "presses", "steps", "map_id", "tile"),
    [
        pytest.param("bedroom", (8, 2), 3, 6, "willow-hollow/home-1f", (8, 3), id="stairs"),
        pytest.param("shop", (4, 6), 2, 0, "willow-hollow", (5, 14), id="mat underfoot"),
        pytest.param("home", (4, 6), 3, 7, "willow-hollow", (5, 7), id="mat"),
        pytest.param("town", (5, 6), 2, 1, "willow-hollow/home-1f", (4, 6), id="door"),
        pytest.param("gate", (10, -1), 2, 2, "fern-trail", (10, 21), id="north seam"),
        pytest.param("trail", (10, 22), 2, 1, "willow-hollow", (10, 0), id="south seam"),
    ],
)
def test_an_exit_that_is_the_target_is_taken(
    at, summary, start, target, presses, steps, map_id, tile
):
    result = at(start).walk_to(*target)
    assert summary(result) == ("completed", "warped", presses, tile)
    assert (result.walk.steps, place(result)) == (steps, map_id)
    assert result.walk.entered == [result.observation.overworld.place]


@pytest.mark.parametrize(
    ("target", "there", "back"),
    [
        pytest.param((0, 5), (3, 13), (5, 12), id="belt"),
        pytest.param((14, 5), (3, 13), (4, 12), id="ice"),
        pytest.param((0, 8), (4, 10), (6, 9), id="spinner"),
    ],
)
def test_moving_floors_are_ridden_both_ways(at, summary, target, there, back):
    game = at("hall")
    for tile, (presses, steps) in [(target, there), ((7, 10), back)]:
        result = game.walk_to(*tile)
        assert summary(result) == ("completed", "arrived", presses, tile)
        assert result.walk.steps == result.walk.planned_steps == steps


@pytest.mark.parametrize(
    ("target", "steps"),
    [pytest.param((10, 10), 5, id="under"), pytest.param((14, 12), 13, id="over")],
)
def test_a_bridge_is_passed_at_the_right_height(at, target, steps):
    result = at("crossroads").walk_to(*target)
    assert (result.stop_reason, result.walk.steps) == ("arrived", steps)


def test_a_ledge_is_jumped_down_and_walked_round_on_the_way_up(at):
    game = at("crossroads")
    game.walk_to(15, 15)
    assert game.walk_to(15, 17).walk.steps == 2
    assert game.walk_to(15, 15).walk.planned_steps == 10


def test_whoever_blocks_the_only_way_is_named_until_they_step_aside(at):
    game = at("town")
    result = game.walk_to(16, 16)
    assert (result.stop_reason, result.walk.blocked_by.name) == ("npc", "doorman")
    assert point(result.walk.blocked_at) == (16, 17)

    game.interact(16, 17)
    game.select("no")
    game.advance_dialog()
    assert place(game.walk_to(16, 16)) == "willow-hollow/hall-of-oddities"


def test_glass_blocks_with_no_cause_named(at):
    walk = at("hall").walk_to(14, 8).walk
    assert (point(walk.blocked_at), walk.blocked_by) == ((11, 8), None)
    assert (walk.planned_steps, walk.steps) == (10, 6)


@pytest.mark.parametrize("seed", range(12))
def test_a_wanderer_is_walked_round_and_caught_up_with(at, seed):
    # Coming out of a door starts the wanderer on the seed's luck.
    game = at("shop", seed=seed)
    game.walk_to(4, 6)
    for tile in [(10, 15), (10, 8), (11, 15), (11, 8)]:
        result = game.walk_to(*tile)
        assert (result.stop_reason, point(result.observation.overworld.position)) == (
            "arrived",
            tile,
        )
    girl = next(who for who in result.observation.overworld.occupants if who.name == "girl")
    result = game.interact(girl.x, girl.y)
    assert (result.walk.faced, result.transcript) == (
        "girl",
        ["Hold B to run! I only ever stroll."],
    )


def test_a_walk_that_a_script_stopped_marks_no_tile(at):
    game = at("town")
    result = game.walk_to(10, -1)
    assert (result.stop_reason, result.walk.blocked_at) == ("transition", None)
    assert point(game.advance_dialog().observation.overworld.position) == (10, 2)


def test_a_walk_that_a_battle_stopped_arrives_when_asked_again(at, fight):
    game = at("trail", seed=2)
    result = game.walk_to(10, 15)
    assert (result.stop_reason, result.walk.blocked_at) == ("battle", None)
    assert fight(game).battle_result == "won"
    assert point(game.walk_to(10, 15).observation.overworld.position) == (10, 15)


def test_a_walk_out_of_frames_carries_on_when_repeated(at):
    game = at("town", max_frames=60)
    results = [game.walk_to(16, 7) for _ in range(4)]
    assert [result.stop_reason for result in results] == ["frame_bound_reached"] * 3 + ["arrived"]
    assert sum(result.walk.steps for result in results) == 11


def test_travel_crosses_several_maps(at, summary):
    result = at("workshop").travel_to("home 2f")
    assert summary(result) == ("completed", "arrived", 9, (8, 3))
    assert result.walk.entered == [
        "WILLOW HOLLOW",
        "WILLOW HOLLOW Home 1F",
        "WILLOW HOLLOW Home 2F",
    ]


def test_an_unsupported_exit_opens_to_interact(at):
    assert place(at("hall").interact(7, 2)) == "willow-hollow/home-2f"


def test_a_parcel_is_picked_up_and_gone(at):
    result = at("crossroads").interact(15, 12)
    assert (result.walk.faced, result.transcript) == ("parcel", ["Ada found a PLUM TART!"])
    assert result.observation.overworld.occupants == []
    assert [item.name for item in result.observation.bag.items] == ["TONIC", "PLUM TART"]


@pytest.mark.parametrize(
    ("button", "hold", "tile", "facing"),
    [
        pytest.param("left", 2, (4, 4), "west", id="a tap turns"),
        pytest.param("left", 16, (3, 4), "west", id="a turn and a step"),
        pytest.param("down", 16, (4, 5), "south", id="16 frames are one step"),
        pytest.param("down", 17, (4, 6), "south", id="the 17th starts another"),
    ],
)
def test_raw_presses_steer_as_in_the_real_games(at, summary, button, hold, tile, facing):
    result = at("bedroom").press(button, hold_frames=hold)
    assert summary(result) == ("completed", None, 1, tile)
    assert (result.frames_spent, result.observation.overworld.facing) == (hold + 32, facing)


def test_a_press_that_does_nothing_leaves_the_picture_alone(at):
    result = at("bedroom").press("select", hold_frames=1, repeat=3)
    assert (result.inputs_spent, result.frames_spent, result.screen_changed) == (3, 99, False)


def test_a_town_that_is_not_known_yet_stands_for_none_of_its_houses(at):
    assert at("bedroom").travel_to("Willow Hollow").refusal.code == "place_unknown"
