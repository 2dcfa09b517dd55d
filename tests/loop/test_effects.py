import pytest

from builders import battle, free, member, menu, person, refused, report, seen, world
from clankie.contracts import (
    AdvanceDialog,
    ButtonPress,
    Buy,
    EnterText,
    FrameAdvance,
    Interact,
    SelectMenuEntry,
    StopReason,
    TravelTo,
    UseMove,
    WalkTo,
)
from clankie.loop.effects import effect_line

UNEXPLAINED = "the screen changed, and no decoder says how: trust the frame"
YES_NO = "the yes-no menu offers YES / NO"


def pressed(button, before, after, changed=True, repeat=1):
    action = ButtonPress(button=button, repeat=repeat)
    return effect_line(action, report(screen_changed=changed), before, after)


def test_a_rejection_makes_no_diff():
    line = effect_line(WalkTo(x=0, y=0), refused("no_path_to_target", "cut off"), free(), free(2))
    assert line == "rejected, nothing ran — cut off"


@pytest.mark.parametrize(
    ("button", "before", "after", "line"),
    [
        ("down", free(), free(1, 2), "moved from (1, 1) to (1, 2), facing south"),
        ("down", free(), free(2, 2, map_id="yard"), "entered YARD at (2, 2)"),
        ("right", free(), free(facing="east"), "turned to face east"),
        (
            "up",
            free(),
            free(facing="north"),
            "turned to face north; blocked to the north: (1, 0) is solid",
        ),
        ("right", free(2, 1, "east"), free(2, 1, "east"), "blocked to the east: (3, 1) is water"),
        (
            "down",
            free(people=[(1, 2)]),
            free(people=[(1, 2)]),
            "blocked to the south: baker is on (1, 2)",
        ),
        ("a", free(), free(), "A opened nothing"),
        ("b", free(), free(), UNEXPLAINED),
        (
            "a",
            free(),
            seen("dialog", text="Hi", overworld=world()),
            'a dialog opened; the box shows "Hi"',
        ),
        (
            "a",
            seen("dialog", text="Hi", overworld=world()),
            free(),
            "the dialog closed; you are free to move",
        ),
    ],
)
def test_a_press_on_the_map(button, before, after, line):
    assert pressed(button, before, after) == line


@pytest.mark.parametrize(
    ("was", "now"), [([], []), ([(2, 2)], [(2, 2)]), ([], [(1, 2)]), ([(1, 2)], [])]
)
def test_nobody_is_blamed_unless_they_held_the_tile(was, now):
    line = pressed("down", free(people=was), free(people=now))
    assert line == "did not move, and the cause is unknown: check who is nearby"


def test_a_fade_or_a_battle_is_no_wall():
    before = free(facing="north")
    fade = seen("cutscene", overworld=world(facing="north"))
    assert pressed("up", before, fade).startswith("a script or a fade took the controls; the game")
    assert pressed("up", before, seen("battle")).startswith("a battle started; the game is busy")


def test_an_open_menu_yields_no_move_turn_or_wall():
    before = seen("menu", menu=menu(), overworld=world())
    after = seen("menu", menu=menu(cursor=1), overworld=world(2, 1, "north"))
    assert pressed("up", before, after) == f"the cursor moved to NO; {YES_NO}"
    assert pressed("up", after, after, changed=False) == f"no visible change; {YES_NO}"


def test_an_undecoded_screen_claims_only_what_the_digest_shows():
    blind, tail = (
        seen("unknown"),
        "; this screen is not decoded: trust the frame and use button_press",
    )
    assert pressed("up", blind, blind, changed=False) == "no visible change" + tail
    assert pressed("up", blind, blind) == "the screen changed" + tail
    assert "closed" not in pressed("a", seen("menu", menu=menu()), blind)


def test_an_unchanged_box_is_not_a_change():
    box = seen("dialog", text="Hi")
    line = effect_line(FrameAdvance(frames=9), report(), box, box.model_copy(update={"frame": 9}))
    assert line == 'no visible change; the box shows "Hi"'


def test_several_presses_may_have_opened_and_closed_a_box():
    assert pressed("a", free(), free(), repeat=4) == UNEXPLAINED


def test_a_press_that_decides_a_battle():
    before, after = seen("battle", battle=battle()), seen("battle_won", battle=battle(0, "won"))
    assert pressed("a", before, after).startswith("won the battle; wild MITE Lv3 at 0%")


def walk(steps, entered=(), **facts):
    aim = {"target": {"x": 3, "y": 2}, "planned_steps": 3}
    return {"walk": {**aim, "steps": steps, "entered": list(entered), **facts}}


def chose(label, confirmed=True):
    return {"menu_id": "choice", "entry_id": label.lower(), "label": label, "confirmed": confirmed}


GO, TALK = WalkTo(x=3, y=2), Interact(x=3, y=2)


@pytest.mark.parametrize(
    ("action", "facts", "after", "line"),
    [
        (GO, report("arrived", **walk(3)), free(3, 2), "walked 3 tiles and arrived at (3, 2)"),
        (
            GO,
            report("arrived", **walk(3)),
            seen("battle", text="Grr"),
            'walked 3 tiles and arrived; a battle started; the box shows "Grr"',
        ),
        (GO, report("arrived", **walk(0)), free(3, 2), "already at (3, 2)"),
        (
            GO,
            report("warped", **walk(1, ["YARD"])),
            free(map_id="yard"),
            "walked 1 tile and entered YARD at (1, 1)",
        ),
        (
            GO,
            report("npc", "incomplete", **walk(1, blocked_by=person(2, 2))),
            free(1, 2),
            "walked 1 tile toward (3, 2), now at (1, 2); blocked by baker at (2, 2)",
        ),
        (
            GO,
            report("state_changed", "incomplete", **walk(0, blocked_at={"x": 1, "y": 2})),
            free(),
            "took no step toward (3, 2), now at (1, 1); "
            "could not enter (1, 2), and the cause is unknown: check who is nearby",
        ),
        (
            TravelTo(place="mill"),
            report("input_bound_reached", "incomplete", inputs_spent=64).model_copy(
                update={"walk": report(**walk(90, ["YARD"], destination="MILL")).walk}
            ),
            free(),
            "walked 90 tiles toward MILL, entered YARD, now at (1, 1) in HOME; "
            "stopped at the input limit after 64 presses: repeat the action to carry on",
        ),
        (
            TALK,
            report("choice_open", transcript=["Hi", "Bun?"], **walk(2, faced="baker")),
            seen("menu", text="Bun?", menu=menu()),
            f'walked 2 tiles and faced baker; read 2 boxes: "Hi" "Bun?"; '
            f"a choice is open; {YES_NO}",
        ),
        (
            TALK,
            report("no_response", "incomplete", **walk(0)),
            free(),
            "faced (3, 2); A opened nothing; you are free at (1, 1) in HOME",
        ),
        (
            SelectMenuEntry(entry_id="no"),
            report("cursor_stalled", "incomplete", selection=chose("NO", confirmed=False)),
            seen("menu", menu=menu()),
            f"did not choose NO; the cursor stalled; {YES_NO}",
        ),
        (
            EnterText(text="COG"),
            report("confirmed", typing={"typed": "COG", "confirmed": True}),
            seen("dialog", text="Hi"),
            'typed "COG" and confirmed it; the box shows "Hi"',
        ),
        (
            UseMove(move="bonk"),
            report("battle_ended", selection=chose("BONK"), battle_result="lost"),
            free(),
            "chose BONK; lost the battle; you are free at (1, 1) in HOME",
        ),
        (
            Buy(item="bun", quantity=3),
            report("declined", "incomplete", bought=0),
            seen("menu", menu=menu("shop-list", "ABCDEFGHIJ")),
            "bought 0 bun of the 3 asked for; the game declined; "
            "the shop-list menu offers A / B / C / D / E / F / G / H and 2 more",
        ),
    ],
)
def test_a_composite_gives_its_own_account(action, facts, after, line):
    assert effect_line(action, facts, free(), after) == line


def test_a_long_transcript_is_whole_and_keeps_its_stop_reason():
    boxes = [f"Box {number} of a long speech." for number in range(60)]
    line = effect_line(AdvanceDialog(), report("battle_started", transcript=boxes), free(), seen())
    assert all(box in line for box in boxes)
    assert line.endswith("a battle started")


def test_stop_reasons_read_differently():
    told = {
        reason: effect_line(AdvanceDialog(), report(reason), free(), seen())
        for reason in StopReason
    }
    silent = {reason for reason, line in told.items() if not line}
    assert silent == {"confirmed", "selected", "arrived", "warped"}
    assert len(set(told.values())) == len(StopReason) - len(silent) + 1


def test_gains_are_told_only_when_both_sides_are_known():
    bun = {"pocket": "items", "itemId": 1, "name": "BUN", "count": 2}
    poor = seen(
        party={"members": []},
        bag={"items": []},
        trainer={"name": "TIN", "money": 50, "badges": 0},
        milestones=[],
    )
    rich = seen(
        party={"members": [member()]},
        bag={"items": [bun]},
        trainer={"name": "TIN", "money": 30, "badges": 0},
        milestones=["starter"],
    )
    assert pressed("b", poor, rich) == (
        "the party is now COG Lv5; bag +2 BUN; money -20, now 30; milestone starter"
    )
    assert pressed("b", seen(), rich) == UNEXPLAINED
