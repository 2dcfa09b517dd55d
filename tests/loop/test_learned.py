"""What a journey has learned goes wherever its game goes."""

import gzip
import json

import pytest

import clankie
from builders import Says
from clankie import ClankieError
from clankie.body.local import LocalBody
from clankie.contracts import AdvanceDialog, FrameAdvance, LoadCheckpoint, TravelTo, WalkTo
from clankie.minds.explorer import Explorer
from clankie.run.assembly import prepare, run_to_end

WAIT = FrameAdvance(frames=1)


@pytest.fixture
def play(tmp_path):
    return lambda mind, **options: clankie.play(mind=mind, checkpoint_dir=tmp_path, **options)


@pytest.fixture
def away(play):
    return play("guide", seed=1, until="starter").checkpoint_id


@pytest.fixture
def maps_known(tmp_path):
    def after(action, **options):
        run = prepare(None, mind=Says(action), turns=1, checkpoint_dir=tmp_path, **options)
        run_to_end(run)
        return len(json.loads(run.body.routes())["visited"])

    return after


def test_the_routes_come_with_a_checkpoint_that_is_resumed_or_loaded(away, maps_known):
    assert maps_known(WAIT, resume=away) >= 3
    assert maps_known(LoadCheckpoint(checkpoint_id=away)) >= 3


def test_a_resumed_run_finds_its_bedroom(play, rom):
    """The practice cartridge marks every map that was visited, and FireRed only its towns."""
    play("guide", rom=rom("firered"), seed=1, until="rival_battle")
    mind = Says(AdvanceDialog(), TravelTo(place="players-house-2f"))
    play(mind, rom=rom("firered"), turns=3, resume=True)
    assert mind.views[-1].history[-1].effect.startswith("walked")


def test_a_rewind_keeps_what_was_learned_since(play):
    start = play("guide", seed=1, until="left_home").checkpoint_id
    outside = play(mind := Says(WAIT), turns=1, resume=start) and mind.views[0]
    door = outside.observation.overworld.exits.warps[0]
    rewind = LoadCheckpoint(checkpoint_id=start)
    play(mind := Says(WalkTo(x=door.x, y=door.y), rewind, WAIT), turns=3, resume=start)
    assert [len(view.signals.learned_transitions) for view in mind.views[::2]] == [0, 1]


@pytest.mark.parametrize("damage", [b"", gzip.compress(b"{}"), None], ids=range(3))
def test_a_damaged_memory_costs_only_itself(play, away, maps_known, tmp_path, caplog, damage):
    path = tmp_path / away / "memory.json.gz"
    path.unlink() if damage is None else path.write_bytes(damage)
    assert maps_known(WAIT, resume=away) <= 1
    assert f"the memory in {away} was passed over" in caplog.text
    assert "starter" in play(Says(WAIT), turns=0, resume=away).milestones


class Counting(Says):
    def __init__(self):
        super().__init__(WAIT)
        self.earlier = 0

    def export_memory(self):
        return {"turns": self.earlier + len(self.views)}

    def import_memory(self, state):
        self.earlier = state["turns"]


def test_a_mind_gets_its_own_state_back_even_after_another_has_played(play):
    play(Counting(), turns=3)
    play("explorer", turns=2, resume=True)
    play(Counting(), turns=4, resume=True)
    play(mind := Counting(), turns=0, resume=True)
    assert mind.earlier == 7


def test_a_state_that_is_not_json_costs_no_save(play, caplog):
    mind = Counting()
    mind.export_memory = lambda: {1, 2}
    assert play(mind, turns=1).checkpoint_id
    assert "export_memory failed" in caplog.text


def test_a_state_that_the_mind_cannot_take_is_an_error(play):
    play(Counting(), turns=1)
    mind = Counting()
    mind.import_memory = lambda state: state["other"]
    with pytest.raises(ClankieError, match=r"import_memory failed: KeyError\('other'\)"):
        play(mind, resume=True)


def test_the_explorer_remembers_what_it_has_tried(play):
    play(first := Explorer(1), turns=30, seed=1)
    play(second := Explorer(1), turns=0, resume=True)
    before, after = first.export_memory(), second.export_memory()
    assert before["everTried"]
    assert (after["everTried"], after["story"]) == (before["everTried"], before["story"])
    assert set(after["doneWith"]) == set(before["doneWith"])


def test_a_fork_has_the_routes_and_learns_apart():
    game = clankie.open(seed=1)
    game.advance_dialog(), game.select("start"), game.advance_dialog(), game.enter_text("Ada")
    game.travel_to("Home 1F")
    body = LocalBody(state=game.emulator.save_state())
    twin = game._memory.fork(body)
    assert body.routes() == game._body.routes() != LocalBody().routes()
    game.wait()
    assert (twin.turns, game._memory.turns) == (5, 6)
