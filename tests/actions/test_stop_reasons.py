"""One exact case of every stop reason."""

import pytest

from builders import HOSTED_ONLY
from clankie.contracts.results import StopReason

DONE, CUT = "completed", "incomplete"
ROOK = "Rook: So you have a critter too? Show me what it can do!"

# The place, the call, then the status, presses, last tile and transcript that it must give.
CASES = {
    "input_bound_reached": (
        "counting sheep",
        ["advance_dialog"],
        CUT,
        64,
        (1, 3),
        [str(n) for n in range(1, 38)],
    ),
    "frame_bound_reached": (
        "dawdling",
        ["advance_dialog"],
        CUT,
        18,
        (3, 3),
        [f"Thought {n}..." for n in range(1, 11)],
    ),
    "dialog_closed": (
        "town",
        ["interact", 9, 9],
        DONE,
        8,
        (9, 8),
        ["WILLOW HOLLOW", "Small, but well lit. Usually."],
    ),
    "choice_open": (
        "shop",
        ["interact", 4, 2],
        DONE,
        4,
        (4, 4),
        ["Welcome! What can I do for you?"],
    ),
    "choice_unlisted": (
        "riddle",
        ["advance_dialog"],
        CUT,
        2,
        (5, 3),
        ["Which hand? Press left or right, then A."],
    ),
    "battle_started": (
        "challenged",
        ["advance_dialog"],
        DONE,
        1,
        None,
        [ROOK, "Rook calls on PUDDLET!"],
    ),
    "battle_ended": ("wild", ["flee"], DONE, 5, (12, 17), ["You slipped away!"]),
    "script_released": ("brief plate", ["advance_dialog"], DONE, 0, (5, 11), []),
    "script_holding": ("long plate", ["advance_dialog"], CUT, 0, (9, 11), []),
    "screen_unknown": ("bedroom", ["interact", 5, 2], DONE, 4, None, []),
    "confirmed": ("keyboard", ["enter_text", "GASKET"], DONE, 26, (4, 4), []),
    "typed": ("keyboard", ["enter_text", "AB", False], DONE, 3, None, []),
    "screen_closed": ("guest book", ["enter_text", "Z"], CUT, 7, (13, 3), []),
    "input_not_registered": ("guest book", ["enter_text", "AQ"], CUT, 9, None, []),
    "selected": ("sticky menu", ["select", "cocoa"], DONE, 2, (9, 3), []),
    "menu_closed": ("shy menu", ["select", "cider"], CUT, 1, (11, 3), []),
    "cursor_stalled": ("sticky menu", ["select", "cider"], CUT, 3, (9, 3), []),
    "entry_missing": ("counter", ["buy", "ROPE"], CUT, 1, (4, 4), []),
    "too_expensive": ("counter", ["buy", "PLUM TART", 9], CUT, 1, (4, 4), []),
    "arrived": ("bedroom", ["walk_to", 1, 4], DONE, 2, (1, 4), []),
    "warped": ("town", ["walk_to", 16, 6], DONE, 3, (4, 6), []),
    "battle": ("trail", ["walk_to", 10, 15], CUT, 2, None, []),
    "transition": ("town with a team", ["walk_to", 10, -1], CUT, 3, (10, 1), []),
    "npc": ("tower", ["walk_to", 3, 3], CUT, 2, (3, 4), []),
    "state_changed": ("hall", ["walk_to", 14, 8], CUT, 3, (10, 8), []),
    "no_response": ("bedroom", ["interact", 0, 6], CUT, 5, (0, 5), []),
    "declined": (
        "town with a team",
        ["use_item", "TONIC", 0],
        CUT,
        10,
        (16, 7),
        ["That would do no good."],
    ),
}
# A seed under which the first crossing of the grass meets a wild critter.
LUCK = {"battle": {"seed": 2}}


def test_every_stop_reason_has_a_case():
    assert set(CASES) == set(StopReason) - HOSTED_ONLY


@pytest.mark.parametrize("reason", CASES)
def test_stop_reason(at, summary, reason):
    place, (verb, *arguments), status, presses, tile, transcript = CASES[reason]
    result = getattr(at(place, **LUCK.get(reason, {})), verb)(*arguments)
    assert summary(result) == (status, reason, presses, tile)
    assert result.transcript == transcript
