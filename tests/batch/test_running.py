import json
import signal
from pathlib import Path

import psutil
import pytest

import clankie
from builders import read_journal
from clankie.journal.listing import list_runs

QUICK = {"mind": "random", "turns": 3}


def test_results_are_those_of_play_whatever_the_jobs(desk):
    desk.write({"mind": ["explorer", "own:Stateful"], "seed": [1, 2], "turns": 12})
    report = desk.run("--jobs", 1)
    assert [(group["finished"], group["medianTurns"]) for group in report["groups"]] == [
        (2, 12)
    ] * 2
    row, one_job = desk.lines()[1], desk.digests()
    alone = clankie.play(mind="explorer", seed=2, turns=12, autosave=0).model_dump(mode="json")
    assert {key for key in alone if row[key] != alone[key]} == {"runId", "journal"}
    assert (row["mind"], row["seed"], row["maxTurns"]) == ("explorer", 2, 12)
    assert read_journal(Path(row["journal"]))[-1]["frameDigest"] == row["frameDigest"]
    assert [row["frames"] for row in desk.lines()[2:]] == [sum(range(13))] * 2

    desk.out = desk.folder / "two"
    desk.run("--jobs", 2)
    assert desk.digests() == one_job


def test_a_killed_batch_gives_each_run_exactly_once(desk):
    desk.write({**QUICK, "seed": [1, 2]}, {"mind": "own:Gated", "turns": 1}, {**QUICK, "seed": 3})
    batch = desk.start("--jobs", 1)
    desk.until(desk.waiting)
    second = desk.clankie("batch", desk.plan, "--out", desk.out)
    assert (second.returncode, "another batch" in second.stderr) == (2, True)
    worker = psutil.Process(desk.waiting()[0][0])
    batch.kill()
    desk.until(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)
    before = desk.lines()
    with (desk.out / "results.jsonl").open("a") as file:
        file.write(json.dumps(before[0])[:40])

    (desk.folder / "open").touch()
    report = desk.run()
    assert (report["earlier"], report["played"], desk.lines()[:2]) == (2, 2, before)
    assert len({row["key"] for row in desk.lines()}) == len(desk.lines()) == 4
    assert len(list_runs(desk.out, pytest.fail)) == 4


def test_a_stopped_batch_reports_what_it_has(desk):
    desk.write(QUICK, {"mind": "own:Gated"})
    for stop in signal.SIGINT, signal.SIGTERM:
        waiting = len(desk.waiting())
        batch = desk.start("--jobs", 1)
        desk.until(lambda waiting=waiting: len(desk.waiting()) > waiting)
        batch.send_signal(stop)
        report = desk.finish(batch, 130)
        assert (report["missing"], report["stoppedBy"], len(desk.lines())) == (1, "interrupt", 1)
    assert not any(psutil.pid_exists(worker) for worker, _ in desk.waiting())


def test_crashes_and_hangs_are_recorded_and_retried(desk):
    minds = ["CrashesOnce", "HangsOnce", "Crashes", "Exits", "Stumbles"]
    desk.write({"mind": [f"own:{name}" for name in minds], "turns": 2})
    report = desk.run("--retries", 1, "--hung-after", 4, status=1)
    assert (report["played"], report["failed"], report["retried"]) == (5, 2, 4)
    rows = {row["mind"].removeprefix("own:"): row for row in desk.lines()}
    errors = {line["key"]: line["error"] for line in desk.lines("failures")}
    assert [
        (rows[m]["outcome"], rows[m]["attempts"], errors.get(rows[m]["key"])) for m in minds
    ] == [
        ("budget_exhausted", 2, "crashed: its process exited with status 7"),
        ("budget_exhausted", 2, "hung: no turn finished in 4 s"),
        ("failed", 2, "crashed: its process got signal 11 (Segmentation fault)"),
        ("failed", 2, "crashed: its process exited with status 3"),
        ("budget_exhausted", 1, None),
    ]
    output = Path(rows["Crashes"]["journal"]).with_name("output.txt").read_text()
    assert "about to crash" in output
    assert "own.py" in output


def test_a_failed_run_stays_until_it_is_asked_for_again(desk):
    desk.write({"mind": "own:Rude", "turns": 9})
    done = desk.clankie("batch", desk.plan, "--out", desk.out)
    assert (done.returncode, "\x1b" in done.stdout) == (1, False)
    assert "1 mind_unavailable" in done.stdout
    assert "\\x1b[2J[red]no" in done.stdout
    (desk.folder / "mended").touch()
    assert desk.run(status=1)["played"] == 0
    assert desk.run("--retry-failed")["played"] == 1
    assert [row["turns"] for row in desk.lines()] == [9]
    (failure,) = desk.lines("failures")
    assert len([*(desk.out / failure["folder"]).glob("*-run-*.jsonl")]) == 1


def test_a_run_that_lost_journal_records_is_told_of(desk):
    desk.write({"mind": "own:Spoils", "turns": 2})
    done = desk.clankie("batch", desk.plan, "--out", desk.out)
    assert "1 of the runs lost journal records" in done.stderr
    assert [row["recordsLost"] for row in desk.lines()] == [1]


def test_runs_that_wait_overlap_up_to_their_providers_limit(desk):
    desk.write({"mind": "own:Meets", "provider": "acme", "seed": [1, 2, 3, 4, 5], "turns": 1})
    desk.run("--jobs", 1, "--per-provider", 5, "--per-provider", "acme=2")
    assert max(map(int, (desk.folder / "met").read_text().split())) == 2


def test_the_cost_ceiling_stops_paid_runs_and_holds_across_commands(desk):
    desk.write({"mind": "own:Paid", "seed": [1, 2, 3, 4], "turns": 2}, QUICK)
    for _ in range(2):
        report = desk.run("--jobs", 1, "--max-cost", 0.75, status=1)
        assert (report["spentUsd"], report["missing"], report["stoppedBy"]) == (0.75, 3, "cost")
    assert [row["mind"] for row in desk.lines()] == ["own:Paid", "random"]
    report = desk.run("--max-cost", 10)
    assert report["spentUsd"] == 2.25
    assert (report["groups"][0]["tokens"], report["groups"][0]["costUsd"]) == (800, 2)


def test_a_ceiling_that_cannot_be_kept_stops_the_spending(desk):
    desk.write({"mind": "own:Unpriced", "seed": [1, 2, 3], "turns": 5})
    report = desk.run("--jobs", 1, "--max-cost", 1, status=1)
    assert (report["stoppedBy"], len(desk.lines("failures"))) == ("unpriced", 1)
    assert desk.run()["groups"][0]["costUsd"] is None


def test_bad_input_gets_one_line_and_nothing_is_played(desk):
    desk.write(QUICK)
    for options, cause in [
        (["--out", desk.plan / "under a file"], "cannot write in"),
        (["--out", desk.out, "--max-cost", "nan"], "--max-cost"),
        (["--out", desk.out, "--per-provider", "0"], "--per-provider"),
        (["--out", desk.out, "--per-provider", "acme=2"], "no run waits"),
        (["--out", desk.out, "--ray", "[head"], "HOST:PORT"),
    ]:
        done = desk.clankie("batch", desk.plan, *options)
        assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
        assert cause in done.stderr
    assert desk.lines() == []
