import pickle

import pytest

import clankie
from clankie import ClankieError, Decision
from clankie.contracts import FrameAdvance, Note
from clankie.loop import chronicle, notebook
from clankie.minds.guide import Guide

WAIT = FrameAdvance(frames=1)


def write(game, name, text, **pin):
    game.act(Decision(action=WAIT, notebook=[Note(name=name, text=text, **pin)]))


def guided(game, milestone):
    guide, views = Guide(), []
    while milestone not in (game.observe().milestones or ()):
        views.append(game.view())
        game.act(guide.decide(views[-1]))
    return views


@pytest.fixture
def game():
    game = clankie.open(seed=1)
    guided(game, "left_home")
    return game


def test_a_pinned_note_comes_up_only_where_it_is_pinned(game):
    at = game.observe().overworld.position
    write(game, "town", "mind the pond", place="here")
    write(game, "near", "a coin", x=at.x, y=at.y)
    write(game, "far", "a well", x=at.x + 8, y=at.y)
    write(game, "loose", "Crème brûlée")
    shown = str(game.view())
    assert [word in shown for word in ("pond", "coin", "well", "brûlée")] == [1, 1, 0, 0]
    assert 'your notebook has "town", "near", "far", "loose"' in shown
    assert game.recall("CREME") == 'your note "loose": "Crème brûlée"'
    write(game, "loose", " ")
    assert game.recall("creme") == 'nothing is remembered of "creme"'
    guided(game, "starter")
    assert "pond" not in str(game.view())


def test_a_notes_place_is_matched_without_case_or_accents(game):
    write(
        game,
        "town",
        "mind the pond",
        place=game.observe().overworld.place.lower().replace("a", "á").replace("e", "é"),
    )
    assert "pond" in str(game.view())


def test_places_talk_and_story_are_remembered_and_what_is_lost_is_counted(game, monkeypatch):
    guided(game, "starter")
    assert game.recall("story").splitlines()[0].startswith("story: reached left_home in ")
    assert "(willow-hollow/workshop), from " in game.recall("place workshop")
    assert game.recall("said workshop").startswith("said")
    monkeypatch.setattr(notebook, "MAX_NOTES", 1)
    monkeypatch.setattr(chronicle, "FOUND", 1)
    write(game, "one", "1"), write(game, "two", "2")
    assert 'has "two"; 1 of the oldest gave way' in str(game.view())
    assert game.recall("story").splitlines()[1:] == [
        "1 older lines match as well: add a word",
        "1 old lines have been forgotten",
    ]


def test_checkpoints_and_forks_keep_both_memories(tmp_path):
    class Writer(Guide):
        def decide(self, view):
            note = Note(name="turn", text=f"was {view.turn}")
            return super().decide(view).model_copy(update={"notebook": (note,)})

    run = clankie.play(mind=Writer(), until="starter", checkpoint_dir=tmp_path)
    assert '"notebook":[{"name":"turn","text":"was 0"' in run.journal.read_text()
    game = clankie.open(checkpoint=run.checkpoint_id, checkpoint_dir=tmp_path)
    write(twin := game.fork(), "turn", "")
    assert f"was {run.turns - 1}" in game.view().recall("note")
    assert twin.view().notebook == ()
    assert "reached starter" in twin.recall("story")


def test_a_view_answers_queries_and_still_pickles(game):
    view = game.view()
    assert view.map() == game.map()
    copy = pickle.loads(pickle.dumps(view))
    assert str(copy) == str(view)
    with pytest.raises(ClankieError, match="no run behind it"):
        copy.recall("story")


def test_a_long_battle_is_no_stall(game):
    guide = Guide()
    while not game.observe().battle:
        game.act(guide.decide(game.view()))
    for _ in range(15):
        game.wait(1)
    assert game.view().progress.turns_since_new_tile >= 15
    assert game.view().signals.stalled_for_turns is None
    assert {view.signals.stalled_for_turns for view in guided(game, "tower")} == {None}
