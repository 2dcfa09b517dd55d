"""The help against going in circles."""

from builders import Says, ScriptedBody, free, read_journal, refused, report, seen, sight, world
from clankie import Decision
from clankie.contracts import AdvanceDialog, ButtonPress, FrameAdvance, WalkTo
from clankie.run.playthrough import Playthrough

WAIT = FrameAdvance(frames=1)


async def play(body, turns, *answers):
    mind = Says(*answers)
    return await Playthrough(body, mind, mind_name="test", turns=turns).play(), mind.views


async def test_an_objective_that_leads_in_circles_is_retired_after_one_warning():
    body = ScriptedBody(free(), *[(report(), free())] * 15, (report(), free(2)))
    run, views = await play(body, 17, Decision(action=WAIT, objective="find the door"))
    assert [view.turn for view in views if view.signals.objective_retiring] == [12]
    assert [view.turn for view in views[1:] if view.objective is None] == [13, 14, 15]
    assert [view.turn for view in views if view.signals.objective_recovery] == [13, 14, 15]
    assert 'objective "find the door" was cleared' in str(views[13])
    _, *turns, summary = read_journal(run.journal)
    assert [t["turn"]["turn"] for t in turns if t["turn"]["objectiveRetired"]] == [12]
    assert summary["objectivesRetired"] == 1


async def test_no_objective_is_retired_where_the_position_is_unknown():
    _, views = await play(ScriptedBody(seen("unknown")), 16, Decision(action=WAIT, objective="on"))
    assert views[-1].objective == "on"


async def test_ways_out_are_shown_on_the_map_that_they_leave():
    body = ScriptedBody(free(), (report(), free(2, map_id="yard")), (report(), free()))
    _, views = await play(body, 3, ButtonPress(button="down"))
    assert [view.signals.learned_transitions for view in views[:2]] == [(), ()]
    assert views[2].signals.learned_transitions == (
        "button_press('down') at (1, 1) facing south led to YARD (2, 1)",
    )


async def test_what_someone_said_is_shown_while_they_are_here():
    talking = seen("dialog", text="Bread! " * 100, overworld=world(people=[(1, 2)]))
    script = [talking, free(people=[(2, 2)]), free()]
    body = ScriptedBody(free(people=[(1, 2)]), *((report(), step) for step in script))
    _, views = await play(body, 4, ButtonPress(button="a"), WAIT)
    [line] = views[2].signals.verified_interactions
    assert line.startswith('talking to baker (2, 2) gave "Bread! ')
    assert line.endswith('(200 more characters)"')
    assert views[3].signals.verified_interactions == ()


async def test_coherence_is_the_share_of_intents_that_were_followed():
    script = [(report(), free(2)), (report("dialog_closed"), free(2)), (report(), free())]
    run, _ = await play(
        ScriptedBody(free(), *script),
        5,
        Decision(action=ButtonPress(button="right"), intent="Advance the dialog"),
        Decision(action=AdvanceDialog(), intent="north"),
        Decision(action=ButtonPress(button="left"), intent="west"),
        Decision(action=ButtonPress(button="left"), intent="unscored, after no visible change"),
        WAIT,
    )
    assert run.coherence == 2 / 3
    assert (await play(ScriptedBody(free()), 2, WAIT))[0].coherence is None


async def test_a_decision_that_the_game_overtook_is_made_again_twice_at_most():
    body = ScriptedBody(free())

    class Overtaken(Says):
        def decide(self, view):
            if len(self.views) < 4:
                body.sight = sight(free(2 - len(self.views) % 2))
            return super().decide(view)

    mind = Overtaken(WalkTo(x=1, y=2))
    body.script = [(refused("no_path_to_target"), free())]
    run = await Playthrough(body, mind, mind_name="test", turns=2).play()
    first, second = read_journal(run.journal)[1:3]
    assert [view.turn for view in mind.views] == [0, 0, 0, 1, 1]
    assert first["turn"]["outcome"] == "state_changed"
    assert second["evidence"]["signals"]["stateRedecisions"] == 1
    assert len(body.actions) == 1
