"""What a release wrote, every later one must open. Add to tests/kept, and never change it."""

import shutil
from pathlib import Path

import pytest

import clankie
from builders import Says, read_journal
from clankie import _core
from clankie.contracts import WalkTo
from clankie.journal.evaluation import Evaluation
from clankie.journal.export import exporting
from clankie.journal.listing import list_runs
from clankie.journal.reader import Reader, journals_in
from clankie.journal.replay import Replay, verify
from clankie.journal.report import write_report


@pytest.fixture
def kept(tmp_path):
    """A turbo run that saved a checkpoint, and an accurate one that resumed it and rewound."""
    return shutil.copytree(Path(__file__).parents[1] / "kept" / "0.1", tmp_path / "kept")


def test_its_journals_are_listed_judged_and_reported(kept):
    runs = list_runs(kept / "runs", pytest.fail)
    assert [(run.turns, run.outcome) for run in runs] == [(n, "budget_exhausted") for n in (5, 4)]
    reader = Reader(Path(runs[1].journal), pytest.fail)
    evaluation = Evaluation(reader)
    moves = [turn["verdicts"]["movementEffectiveness"] for turn in evaluation.turns()]
    assert moves == ["effective", "not_applicable", "not_applicable", "effective"]
    assert evaluation.totals()["run"]["terminal"]["lifecycleConsistent"] is True
    assert write_report(reader, kept / "report.html").results == {"completed": 3, "rejected": 1}
    assert (kept / "report.html").read_text("utf-8").count("data:image/png") == 4


def test_its_accurate_run_replays_and_exports(kept):
    with exporting(kept / "data") as write:
        verdict = Replay(Reader(journals_in(kept / "runs")[1])).run(on_turn=write)
    assert (verdict.ok, verdict.frames, verdict.frame_digest) == (True, 129, "f322595d85ccc871")
    assert len(read_journal(kept / "data/turns.jsonl")) == 4


def test_its_turbo_run_replays_unless_the_timing_has_a_new_version(kept):
    verdict = verify(journals_in(kept / "runs")[0])
    if verdict.ok or _core.TIMING_VERSION == 1:
        assert (verdict.ok, verdict.frame_digest) == (True, "2937ad3e7b0c56cf")
    else:
        assert "it was played with turbo's timing 1" in verdict.reason


@pytest.mark.parametrize("speed", ["turbo", "accurate"])
def test_its_checkpoint_is_resumed(kept, speed):
    mind = Says(WalkTo(x=8, y=2))
    clankie.play(mind=mind, turns=2, speed=speed, resume=True, checkpoint_dir=kept / "checkpoints")
    first, second = mind.views
    assert (first.observation.trainer.name, first.objective) == ("Ada", "Leave the house")
    assert first.notes == "The stairs are in the corner."
    assert second.observation.overworld.place == "WILLOW HOLLOW Home 1F"
