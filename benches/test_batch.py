"""A thousand practice runs: the gain from a second job, memory, and a kill at halfway."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

RUNS = int(os.environ.get("CLANKIE_BENCH_RUNS", "1000"))
GAIN = 1.7
GROWTH = 1.1


@pytest.fixture
def start(tmp_path):
    plan = tmp_path / "plan.toml"
    plan.write_text(f'[[runs]]\nmind = "guide"\nseed = {[*range(RUNS)]}\n')

    def start(out, jobs):
        command = [sys.executable, "-m", "clankie", "batch", plan, "--out", tmp_path / out]
        return psutil.Popen([*command, f"--jobs={jobs}", "--json"], stdout=subprocess.PIPE)

    yield start
    # The journals take about a megabyte each.
    shutil.rmtree(tmp_path)


def finished(folder):
    return len(os.listdir(folder / "runs")) if (folder / "runs").exists() else 0  # noqa: PTH208


def digests(folder):
    rows = map(json.loads, (folder / "results.jsonl").read_text().splitlines())
    return sorted((row["seed"], row["outcome"], row["frameDigest"]) for row in rows)


def watch(batch, folder):
    """Its seconds, and the memory of all its processes in the first quarter and after it."""
    started, peaks = time.monotonic(), [0, 0]
    while batch.poll() is None:
        with suppress(psutil.Error):
            resident = sum(process.memory_info().rss for process in (batch, *batch.children()))
            late = finished(folder) > RUNS // 4
            peaks[late] = max(peaks[late], resident)
        time.sleep(0.25)
    assert json.loads(batch.communicate()[0])["played"] == RUNS
    return time.monotonic() - started, *peaks


def test_two_jobs_outrun_one_in_flat_memory(start, tmp_path, capsys):
    measured = {jobs: watch(start(f"{jobs}", jobs), tmp_path / f"{jobs}") for jobs in (1, 2)}
    gain = measured[1][0] / measured[2][0]
    with capsys.disabled():
        for jobs, (seconds, early, late) in measured.items():
            print(
                f"\n{jobs} job(s): {RUNS / seconds:.1f} runs/s, {early >> 20} to {late >> 20} MiB"
            )
        print(f"gain {gain:.2f}×")
    assert digests(tmp_path / "1") == digests(tmp_path / "2")
    assert all(late < GROWTH * early for _, early, late in measured.values())
    assert gain >= GAIN


def test_a_kill_at_halfway_loses_and_repeats_nothing(start, tmp_path):
    batch = start("out", 2)
    while finished(tmp_path / "out") < RUNS // 2:
        assert batch.poll() is None
        time.sleep(0.05)
    batch.kill()
    batch.communicate()
    report = json.loads(start("out", 2).communicate()[0])
    assert 0 < report["earlier"] == RUNS - report["played"] < RUNS
    assert [seed for seed, *_ in digests(tmp_path / "out")] == [*range(RUNS)]
