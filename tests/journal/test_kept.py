"""What a release wrote, every later one must open. Add to tests/kept, and never change it."""

import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

import clankie
from builders import Says, read_journal
from clankie.cli import app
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
    # Its four pictures, and the map under its route.
    assert (kept / "report.html").read_text("utf-8").count("data:image/png") == 5


def test_its_accurate_run_replays_and_exports(kept):
    with exporting(kept / "data") as write:
        verdict = Replay(Reader(journals_in(kept / "runs")[1])).run(on_turn=write)
    assert (verdict.ok, verdict.frames, verdict.frame_digest) == (True, 129, "f322595d85ccc871")
    assert len(read_journal(kept / "data/turns.jsonl")) == 4


def test_its_turbo_run_replays(kept):
    verdict = verify(journals_in(kept / "runs")[0])
    assert (verdict.ok, verdict.frame_digest) == (True, "2937ad3e7b0c56cf")


@pytest.mark.parametrize("speed", ["turbo", "accurate"])
def test_its_checkpoint_is_resumed(kept, speed):
    mind = Says(WalkTo(x=8, y=2))
    clankie.play(mind=mind, turns=2, speed=speed, resume=True, checkpoint_dir=kept / "checkpoints")
    first, second = mind.views
    assert (first.observation.trainer.name, first.objective) == ("Ada", "Leave the house")
    assert first.notes == "The stairs are in the corner."
    assert second.observation.overworld.place == "WILLOW HOLLOW Home 1F"


def test_its_batch_is_found_finished_and_its_runs_replay(kept):
    out = kept / "batch" / "out"
    before = (out / "results.jsonl").read_bytes()
    words = ["batch", str(kept / "batch" / "plan.toml"), "--out", str(out), "--json"]
    totals = json.loads(CliRunner().invoke(app, words).stdout)
    assert (totals["missing"], [group["runs"] for group in totals["groups"]]) == (0, [2])
    assert (out / "results.jsonl").read_bytes() == before
    for row in read_journal(out / "results.jsonl"):
        verdict = verify(out / "runs" / row["key"] / Path(row["journal"]).name)
        assert (verdict.ok, verdict.turns, verdict.frame_digest) == (True, 3, row["frameDigest"])


def test_the_open_session_of_its_killed_run_is_closed_whole(kept):
    killed = journals_in(kept / "killed")[1]
    clankie.play(turns=0, journal_dir=kept / "killed", autosave=0)
    (path,) = kept.glob(f"killed/.sessions/ended/*{killed.stem}.json")
    record = json.loads(path.read_bytes())
    assert (record["phase"], record["lease"]) == ("failed", {"holderId": "process 6077"})
    assert [action["reason"] for action in record["actions"].values()] == [
        "choice_open",
        "selected",
    ]
    assert (verify(killed).ok, verify(killed).turns) == (True, 2)
