"""Every refusal code, with its reason. The `at` fixture checks that not one frame ran."""

import json

import pytest

import clankie
from builders import HOSTED_ONLY
from clankie import _core
from clankie.contracts.results import RefusalCode

FREE = "the player is free to walk"
MAP_ADDRESS = 0x0300000B

# The code, the place, the call and the reason.
CASES = [
    (
        "semantic_state_unavailable",
        "telescope",
        ["advance_dialog"],
        "this screen is not decoded, so only raw presses and waiting work",
    ),
    (
        "walk_requires_overworld",
        "counter",
        ["walk_to", 4, 5],
        "the player cannot walk now; a menu is open",
    ),
    (
        "walk_requires_overworld",
        "long plate",
        ["walk_to", 8, 11],
        "the player cannot walk now; a script or a fade has the controls",
    ),
    (
        "walk_target_outside_map",
        "bedroom",
        ["walk_to", 9, 4],
        "(9, 4) is outside this map, which runs from (0, 0) to (8, 6)",
    ),
    (
        "walk_target_impassable",
        "bedroom",
        ["walk_to", 5, 1],
        "(5, 1) is solid; the nearest reachable tile is (4, 2)",
    ),
    (
        "walk_target_impassable",
        "town",
        ["walk_to", 16, 9],
        "(16, 9) is water; the nearest reachable tile is (16, 8)",
    ),
    (
        "no_path_to_target",
        "shop",
        ["walk_to", 3, 2],
        "(3, 2) cannot be reached from here; the nearest reachable tile is (3, 4)",
    ),
    (
        "walk_exit_unsupported",
        "hall",
        ["walk_to", 7, 2],
        "walking does not open the exit at (7, 2)",
    ),
    ("no_boulder", "bedroom", ["push", 3, 3, 4, 3], "no boulder is on (3, 3)"),
    ("field_move_unavailable", "town", ["fly_to", "home"], "nobody in the party knows Fly"),
    ("place_unknown", "town", ["heal"], "no Pokémon Center is known yet"),
    ("dialog_not_open", "bedroom", ["advance_dialog"], f"there is no text to read; {FREE}"),
    ("menu_not_open", "introduction", ["select", "yes"], "no menu is open; a text box is open"),
    (
        "menu_entry_not_found",
        "counter",
        ["select", "steal"],
        'this menu has no "steal"; it has buy, sell, leave',
    ),
    (
        "menu_not_navigable",
        "keyboard",
        ["select", "ok"],
        "this is the naming keyboard, which takes enter_text",
    ),
    (
        "naming_screen_not_open",
        "bedroom",
        ["enter_text", "Ada"],
        f"the naming keyboard is not up; {FREE}",
    ),
    (
        "enter_text_too_long",
        "keyboard",
        ["enter_text", "ABCDEFGH"],
        "this name holds 7 characters at most",
    ),
    (
        "place_unknown",
        "bedroom",
        ["travel_to", "shop"],
        'no place visited, or next to one, is called "shop"; '
        "known places are WILLOW HOLLOW Home 2F, WILLOW HOLLOW Home 1F",
    ),
    (
        "place_ambiguous",
        "town",
        ["travel_to", "home"],
        '"home" could be WILLOW HOLLOW Home 2F, WILLOW HOLLOW Home 1F',
    ),
    ("battle_not_active", "town", ["flee"], f"there is no battle to give orders in; {FREE}"),
    (
        "command_not_available",
        "match text",
        ["use_move", "BUMP"],
        "the battle takes no order until advance_dialog has read its text",
    ),
    (
        "command_not_available",
        "fainted",
        ["use_move", "BUMP"],
        "another choice comes first: party-slot-0, party-slot-1, cancel",
    ),
    (
        "move_not_known",
        "match",
        ["use_move", "FLAP"],
        '"FLAP" is not one of its moves; it can use BUMP, CINDER PUFF, STARE, HUM',
    ),
    (
        "move_out_of_pp",
        "hurt",
        ["use_move", "HUM"],
        "HUM has no PP left; it can use BUMP, CINDER PUFF, STARE",
    ),
    ("member_unavailable", "match", ["switch_to", 0], "CINDLE is already in the battle"),
    ("member_unavailable", "fainted", ["switch_to", 0], "CINDLE has fainted"),
    ("member_unavailable", "match", ["switch_to", 2], "nobody is in party slot 2"),
    ("item_not_in_bag", "town", ["use_item", "PLUM TART"], 'the bag holds no "PLUM TART"'),
    ("cannot_flee", "match", ["flee"], "a trainer's battle cannot be fled"),
    ("shop_not_open", "shop", ["buy", "TONIC"], f"no shop's menu is open; {FREE}"),
    (
        "item_not_sold",
        "wares",
        ["buy", "ROPE"],
        'this shop has no "ROPE"; it lists tonic, plum-tart, cancel',
    ),
    (
        "not_enough_money",
        "wares",
        ["buy", "PLUM TART", 2],
        "2 × PLUM TART costs 600, and the player has 500",
    ),
]
# The code, the limits, the call and the reason.
OVER_BUDGET = [
    (
        "input_bound_exceeded",
        {"max_inputs": 2},
        ["press", "a", 1, 3],
        "that takes 3 presses, and the limit is 2",
    ),
    (
        "frame_bound_exceeded",
        {"max_frames": 47},
        ["press", "a", 16],
        "that takes 48 frames, and the limit is 47",
    ),
    (
        "frame_bound_exceeded",
        {"max_frames": 59},
        ["wait", 60],
        "that takes 60 frames, and the limit is 59",
    ),
]
# What the schema stops in Python, and the core must refuse all the same.
MALFORMED = [
    (
        "invalid_emulator_command",
        {"kind": "button_press", "button": "x", "holdFrames": 1, "repeat": 1},
        'there is no "x" button',
    ),
    ("invalid_emulator_command", {"kind": "frame_advance", "frames": 0}, "that asks for no frames"),
    (
        "enter_text_unsupported_character",
        {"kind": "enter_text", "text": "Aé", "submit": True},
        "the keyboard has no key for 'é'",
    ),
]


def assert_refused(result, code, reason):
    assert (result.status, result.stop_reason) == ("rejected", None)
    assert (result.refusal.code, result.refusal.reason) == (code, reason)
    assert (result.inputs_spent, result.frames_spent) == (0, 0)
    assert result.effect == f"rejected, nothing ran — {reason}"


def test_every_refusal_code_has_a_case():
    tabled = {case[0] for case in CASES + OVER_BUDGET + MALFORMED}
    assert tabled | {"map_grid_unavailable"} == set(RefusalCode) - HOSTED_ONLY


@pytest.mark.parametrize(("code", "place", "call", "reason"), CASES, ids=[c[0] for c in CASES])
def test_refusal(at, code, place, call, reason):
    assert_refused(getattr(at(place), call[0])(*call[1:]), code, reason)


@pytest.mark.parametrize(("code", "limits", "call", "reason"), OVER_BUDGET)
def test_a_raw_action_over_budget_is_refused_whole(at, code, limits, call, reason):
    assert_refused(getattr(at("bedroom", **limits), call[0])(*call[1:]), code, reason)


@pytest.mark.parametrize(("code", "action", "reason"), MALFORMED)
def test_the_schema_and_the_core_both_stop_a_malformed_action(at, code, action, reason):
    game = at("keyboard")
    frame = game.emulator.frame
    with pytest.raises(clankie.ClankieError):
        game.act(action)
    session = _core.Session(game.emulator._native, None, None)
    report = json.loads(session.act(json.dumps(action).encode(), 64, 1800))
    assert (report["status"], report["refusal"]) == ("rejected", {"code": code, "reason": reason})
    assert game.emulator.frame == frame


def test_a_map_that_does_not_exist_cannot_be_walked(at):
    game = at("bedroom")
    game.emulator.write(MAP_ADDRESS, b"\xff")
    assert_refused(game.walk_to(1, 4), "map_grid_unavailable", "no map is loaded")
