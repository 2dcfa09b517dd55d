"""Field moves, machinery and errands, on the tests' own image."""

import pytest

from staging import spot


def action(kind, **parameters):
    return {"kind": kind, **parameters}


def team(seen):
    return [member.species for member in seen.party.members]


TO_THE_TOWER = action("travel_to", place="tower/1f")
SWITCHED = TO_THE_TOWER, action("walk_to", x=8, y=1)
UPSTAIRS = *SWITCHED, action("travel_to", place="tower/lift"), action("travel_to", place="tower/2f")
ACROSS = action("walk_to", x=16, y=4)
DEPOSIT = action("deposit", slot=0)
ALONE = DEPOSIT, action("travel_to", place="meadow")

# What comes first, the action, its words, and what must then be so.
CASES = {
    "cut": (
        (),
        action("walk_to", x=9, y=4),
        "cut the tree at (8, 4)",
        lambda seen: spot(seen) == ("meadow", 9, 4),
    ),
    "surf": (
        (),
        action("walk_to", x=13, y=2),
        "began to surf",
        lambda seen: (spot(seen), seen.overworld.gait) == (("meadow", 13, 2), "surf"),
    ),
    "ashore": (
        (),
        ACROSS,
        "entered FAR SHORE",
        lambda seen: (spot(seen), seen.overworld.gait) == (("far-shore", 1, 2), "foot"),
    ),
    "push": (
        (),
        action("push", x=4, y=8, to_x=6, to_y=10),
        "pushed the boulder from (4, 8) to (6, 10)",
        lambda seen: (6, 10) in [(it.x, it.y) for it in seen.overworld.occupants],
    ),
    "pad and switch": (
        (TO_THE_TOWER,),
        SWITCHED[1],
        "(4, 4) sent you to (7, 4); stepped on the switch at (8, 1), which changed 1 thing",
        lambda seen: [(it.x, it.y) for it in seen.overworld.occupants] == [(2, 1)],
    ),
    "lift": (UPSTAIRS[:-1], UPSTAIRS[-1], "worked the lift", lambda it: spot(it)[0] == "tower/2f"),
    "fall": (
        UPSTAIRS,
        action("travel_to", place="tower/1f", x=12, y=4),
        "fell through the floor at (11, 3)",
        lambda seen: spot(seen) == ("tower/1f", 12, 4),
    ),
    "heal": (
        (),
        action("heal"),
        "the party is healed",
        lambda seen: [it.current_hp for it in seen.party.members] == [27, 22],
    ),
    "fly": (
        (ACROSS,),
        action("fly_to", place="meadow"),
        "flew",
        lambda it: spot(it)[0] == "meadow",
    ),
    "fish": ((), action("fish", rod="old-rod"), "Nothing bites", lambda it: spot(it)[1] == 10),
    "swap": (
        (),
        action("swap_members", slot=1),
        "the order is now",
        lambda seen: team(seen) == ["PIPWING", "PUDDLET"],
    ),
    "give": (
        (),
        action("give_item", item="tonic", slot=1),
        "bag -1 TONIC",
        lambda seen: [it.held_item for it in seen.party.members] == [None, "TONIC"],
    ),
    "deposit": ((), DEPOSIT, "the party is now", lambda seen: team(seen) == ["PIPWING"]),
    "withdraw": (
        (DEPOSIT,),
        action("withdraw", name="puddlet"),
        "the party is now",
        lambda seen: team(seen) == ["PIPWING", "PUDDLET"],
    ),
}
cases = pytest.mark.parametrize(("before", "act", "words", "holds"), CASES.values(), ids=CASES)


@cases
def test_it_is_done_in_one_action_and_told(trials, before, act, words, holds):
    result = trials(*before).act(act)
    assert (result.status, result.observation.free) == ("completed", True)
    assert words in result.effect
    assert holds(result.observation)


@cases
@pytest.mark.parametrize("bounds", [{"max_inputs": 2}, {"max_frames": 90}], ids=str)
def test_repeating_it_carries_it_on(trials, before, act, words, holds, bounds):
    game = trials(*before, **bounds)
    for _ in range(40):
        if (result := game.act(act)).status != "incomplete":
            break
        assert result.stop_reason in ("input_bound_reached", "frame_bound_reached"), result
    assert result.status == "completed", result
    assert holds(result.observation)


def test_only_the_options_named_are_changed(trials):
    game = trials(action("set_options", text_speed="fast", battle_style="set"))
    game.press("start")
    menu = game.select("option").observation.menu
    assert [entry.detail for entry in menu.entries] == ["fast", "on", "set"]


@pytest.mark.parametrize(
    ("before", "act", "words"),
    [
        (ALONE, ACROSS, "(8, 4)"),
        (ALONE, action("push", x=4, y=8, to_x=5, to_y=8), "takes Strength"),
        (ALONE, DEPOSIT, "the last who can fight"),
        ((), action("push", x=4, y=8, to_x=10, to_y=2), "no pushes take that boulder"),
        ((), action("fly_to", place="far shore"), "it goes to MEADOW"),
        ((TO_THE_TOWER,), action("fly_to", place="meadow"), "open sky"),
        ((), action("withdraw", name="puddlet"), "the boxes hold no"),
        ((), action("fish", rod="tonic"), "not a rod"),
    ],
)
def test_a_refusal_names_the_obstacle(trials, before, act, words):
    result = trials(*before).act(act)
    assert result.status == "rejected"
    assert words in result.effect


def test_the_box_is_read_with_no_time(trials):
    assert [it.species for it in trials(DEPOSIT).boxes()] == ["PUDDLET"]
