import pytest

import clankie
from builders import read_journal
from clankie import ClankieError
from clankie.minds.guide import Guide
from clankie.minds.llm.plan import read_steps
from model_server import decision


def actions(run):
    return [line["turn"]["action"]["kind"] for line in read_journal(run.journal)[1:-1]]


def test_one_answer_takes_several_journaled_turns(play, server):
    then = "select_menu_entry('start'); enter_text('Ada'); heal(); flee()"
    run = play(decision("advance_dialog", then=then), decision(), turns=5)
    assert actions(run)[:3] == ["advance_dialog", "select_menu_entry", "enter_text"]
    assert len(server.requests) == run.usage.calls == 2
    assert "flee(read_on=True) was not done: the " in server.text(1)


def test_a_move_is_repeated_while_the_fighters_stay(play, server):
    game, guide = clankie.open(seed=1), Guide()
    while not (game.observe().battle and game.observe().menu):
        game.act(guide.decide(game.view()))
    move = {"move": game.observe().battle.moves[0].name}
    script = decision("use_move", move, persist=True), decision()
    run = play(*script, turns=9, state=game.emulator.save_state())
    moves = actions(run).count("use_move")
    assert moves > 1
    assert len(server.requests) == 9 - (moves - 1)


def test_notes_and_queries_come_back_with_the_next_turn(play, server):
    note = {"name": "plan", "text": "go north", "pin": "none"}
    play(decision(note=note, recall="north", map="Atlantis"), decision(), turns=3)
    assert 'you recall:\nyour note "plan": "go north"\nthere is no map: ' in server.text(1)
    assert "you recall" not in server.text(2)


def test_a_bad_plan_or_note_is_told_and_the_action_still_runs(play, server):
    run = play(decision(then="open('x')", note={"name": "n" * 41}), decision(), turns=2)
    assert actions(run) == ["frame_advance"] * 2
    assert "your plan was not followed: open('x') is no call" in server.text(1)
    assert "your note was not written: " in server.text(1)


@pytest.mark.parametrize("text", ["heal(", "walk_to(1)", "walk_to(1, 2, 3)", "fish(f())", "\0"])
def test_a_plan_that_is_no_list_of_actions_is_refused(text):
    with pytest.raises(ClankieError):
        read_steps(text)
