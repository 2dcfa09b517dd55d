import pytest
import trio

from builders import Says, ScriptedBody, free, read_journal, refused, report, seen, world
from clankie import ClankieError, Decision
from clankie.contracts import ButtonPress, FrameAdvance, WalkTo
from clankie.run.playthrough import Playthrough

WAIT = FrameAdvance(frames=1)


def prepared(body, mind, turns=20, **options):
    return Playthrough(body, mind, mind_name="test", turns=turns, **options)


async def views(body, *answers, turns):
    mind = Says(*answers)
    await prepared(body, mind, turns).play()
    return mind.views


def reaching(*milestones):
    return report(frames_spent=7), seen(milestones=list(milestones))


@pytest.mark.parametrize(("until", "turns"), [("key", 2), (None, 3)])
async def test_a_run_ends_at_its_milestone_or_the_ending(until, turns):
    body = ScriptedBody(seen(), reaching(), reaching("key"), reaching("key", "complete"))
    run = await prepared(body, Says(WAIT), until=until).play()
    assert (run.outcome, run.turns, run.frames) == ("milestone_reached", turns, 7 * turns)
    assert run.milestones == ["key", "complete"][: turns - 1]


async def test_a_finished_game_can_be_played_on():
    run = await prepared(ScriptedBody(seen(milestones=["complete"])), Says(WAIT), 2).play()
    assert (run.outcome, run.turns) == ("budget_exhausted", 2)


def test_an_unknown_milestone_is_refused_with_the_known_ones():
    with pytest.raises(ClankieError, match="no milestone 'badge': it has key, complete"):
        prepared(ScriptedBody(seen()), Says(WAIT), until="badge")


async def test_a_bad_answer_or_an_exception_costs_one_turn_and_is_explained():
    mind = Says(*[ValueError("no \udc80 idea"), "walk", None, {"kind": "walk_to"}, WAIT] * 2)
    run = await prepared(ScriptedBody(free()), mind, 10).play()
    assert (run.outcome, run.frames) == ("budget_exhausted", 2)
    history = mind.views[5].history
    assert [past.outcome for past in history] == ["mind_failed"] + ["invalid_decision"] * 3 + [
        "accepted"
    ]
    failed = r"the mind failed, nothing ran — ValueError: no \udc80 idea (at builders.py:"
    assert history[0].effect.startswith(failed)
    assert "x: Field required" in history[3].effect
    assert len(read_journal(run.journal)) == 12


async def test_five_failures_in_a_row_end_the_run():
    run = await prepared(ScriptedBody(free()), Says(KeyError("x" * 9000))).play()
    assert (run.outcome, run.turns) == ("mind_unavailable", 5)
    assert run.error.startswith("KeyError")
    assert "(8652 more characters)" in run.error


async def test_cancelling_a_thinking_mind_leaves_a_summary(autojump_clock):
    class Slow:
        async def decide(self, view):
            await trio.sleep(10)
            return WAIT

    playthrough = prepared(ScriptedBody(free()), Slow())
    with trio.move_on_after(25):
        await playthrough.play()
    summary = read_journal(playthrough.journal.path)[-1]
    assert (summary["outcome"], summary["turnsTaken"]) == ("stopped", 2)


async def test_a_broken_body_fails_the_run_aloud():
    class Broken(ScriptedBody):
        async def act(self, action, seen):
            raise OSError("gone")

    playthrough = prepared(Broken(free()), Says(WAIT))
    with pytest.raises(OSError, match="gone"):
        await playthrough.play()
    assert read_journal(playthrough.journal.path)[-1]["outcome"] == "failed"


async def test_objective_and_notes_are_kept_until_changed():
    shown = await views(
        ScriptedBody(free()),
        Decision(action=WAIT, objective="leave", notes="door south"),
        Decision(action=WAIT, notes=None),
        Decision(action=WAIT, objective=None),
        turns=4,
    )
    assert [view.objective for view in shown] == [None, "leave", "leave", None]
    assert [view.notes for view in shown] == [None] + ["door south"] * 3


async def test_signals_appear_at_their_thresholds():
    shown = await views(ScriptedBody(free()), Decision(action=WAIT, objective="rest"), turns=14)

    def first(signal):
        return next((v.turn, n) for v in shown if (n := getattr(v.signals, signal)) is not None)

    assert first("repeating_for_turns") == (3, 3)
    assert first("recurring_for_turns") == (6, 6)
    for signal in ("stalled_for_turns", "locale_for_turns", "objective_for_turns"):
        assert first(signal) == (12, 12)
    assert [past.turn for past in shown[-1].history] == list(range(5, 13))
    assert "warning: no new tile for 13 turns" in str(shown[-1])


async def test_progress_counts_tiles_and_visits_and_only_accepted_actions():
    steps = [free(2), free(map_id="yard"), free()]
    script = [(refused("no_path_to_target"), free())] + [(report(), step) for step in steps]
    progress = (await views(ScriptedBody(free(), *script), WAIT, turns=5))[-1].progress
    assert (progress.distinct_tiles, progress.maps) == (3, ["home", "yard", "home"])
    assert (progress.turns_since_new_tile, progress.actions_per_new_tile) == (1, 1.5)


async def test_a_blocked_direction_is_forgotten_when_its_cause_leaves():
    blocked = free(people=[(1, 2)])
    body = ScriptedBody(blocked, (report(), blocked), (report(), free()))
    shown = await views(body, ButtonPress(button="down"), WAIT, turns=3)
    assert [view.signals.refused_here for view in shown] == [[], ["south"], []]


async def test_a_rejected_press_marks_no_wall():
    wall = free(facing="north")
    body = ScriptedBody(wall, (refused("frame_bound_exceeded"), wall))
    assert (await views(body, ButtonPress(button="up"), turns=2))[1].signals.refused_here == []


async def test_a_lasting_refusal_is_answered_from_memory_for_that_target_alone():
    lift = {"x": 2, "y": 2, "destination": None, "walkTo": "unsupported"}
    here = seen(overworld=world(warps=[lift]))
    body = ScriptedBody(here, (refused("walk_exit_unsupported"), here), (report(), here))
    to_lift, elsewhere = WalkTo(x=2, y=2), WalkTo(x=1, y=2)
    run = await prepared(body, Says(to_lift, elsewhere, to_lift), 3).play()
    assert body.actions == [to_lift, elsewhere]
    last = read_journal(run.journal)[3]
    assert last["turn"]["detail"].startswith("failed:known_non_retryable:walk_exit_unsupported:")
    assert last["turn"]["effect"] == "rejected, nothing ran — it cannot be"
    assert last["evidence"]["actionResult"]["source"] == "body"
    assert len(last["evidence"]["signals"]["knownHardFailures"]) == 1


async def test_an_undecoded_screen_is_asked_again_once_it_has_changed():
    blind, go = seen("unknown"), WalkTo(x=1, y=2)
    body = ScriptedBody(blind, (refused("semantic_state_unavailable"), blind), (report(), free()))
    await views(body, go, go, WAIT, go, turns=4)
    assert body.actions == [go, WAIT, go]


async def test_a_task_is_in_every_view_and_in_the_journal():
    mind = Says(Decision(action=WAIT, objective="something else"))
    run = await prepared(ScriptedBody(seen()), mind, 2, task="Buy 2 TONIC.").play()
    assert ["your task: Buy 2 TONIC." in str(view) for view in mind.views] == [True, True]
    assert read_journal(run.journal)[0]["task"] == "Buy 2 TONIC."
    with pytest.raises(ClankieError, match="one line"):
        prepared(ScriptedBody(seen()), mind, task="two\nlines")
