"""Ray on loopback only."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from builders import read_journal
from clankie.batch.cluster import PRIVATE, private_home
from clankie.emulator import PRACTICE_CARTRIDGE

pytest.importorskip("ray")
slow = pytest.mark.skipif(not os.environ.get("CLANKIE_SLOW_TESTS"), reason="CLANKIE_SLOW_TESTS=1")

RUNS = {"rom": "game.gba", "mind": ["explorer", "own:Stateful"], "seed": [1, 2], "turns": 10}


@pytest.fixture(autouse=True)
def _cartridge(desk):
    shutil.copy(PRACTICE_CARTRIDGE, desk.plan.with_name("game.gba"))


def family(pid):
    return [*psutil.Process(pid).children(recursive=True), psutil.Process(pid)]


def kill(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


@pytest.fixture
def cluster(monkeypatch):
    """The address of two nodes with a core each, and the process id of the second."""
    token = {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex(32)}
    for name, value in {**PRIVATE, **token}.items():
        monkeypatch.setenv(name, value)
    with (
        private_home() as home,
        subprocess.Popen(
            [sys.executable, Path(__file__).with_name("two_nodes.py")],
            env={**os.environ, "HOME": home, "RAY_TMPDIR": home},
            cwd=home,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as nodes,
    ):
        try:
            address, second = nodes.stdout.readline().split()
            yield address, int(second)
        finally:
            kill(family(nodes.pid))


def test_a_ray_of_its_own_gives_the_same_runs_and_keeps_the_ceiling(desk):
    desk.write(RUNS, {"mind": "own:Paid", "seed": [1, 2], "turns": 2})
    report = desk.run("--ray", "--jobs", 1, "--max-cost", 0.75, status=1)
    assert (report["played"], report["spentUsd"], report["stoppedBy"]) == (5, 0.75, "cost")
    on_ray, header = desk.digests(), read_journal(Path(desk.lines()[0]["journal"]))[0]
    assert header["start"]["romPath"] == str(desk.plan.with_name("game.gba"))
    desk.out = desk.folder / "here"
    desk.run("--jobs", 1, "--max-cost", 0.75, status=1)
    assert desk.digests() == on_ray


@slow
def test_two_nodes_give_the_same_digests_though_one_is_killed(desk, cluster):
    address, second = cluster
    desk.write(RUNS, {"mind": "own:Gated", "seed": [1, 2], "turns": 2}, {**RUNS, "seed": [3, 4]})
    batch = desk.start("--ray", address)
    desk.until(lambda: len(desk.waiting()) == 2)
    doomed = family(second)
    assert sorted(psutil.Process(worker) in doomed for worker, _ in desk.waiting()) == [False, True]
    kill(doomed)
    (desk.folder / "open").touch()
    report = desk.finish(batch)
    assert (report["played"], report["retried"] > 0) == (10, True)
    on_ray = desk.digests()
    assert all(read_journal(Path(row["journal"]))[-1]["kind"] == "summary" for row in desk.lines())
    for jobs in 1, 2:
        desk.out = desk.folder / f"{jobs} here"
        desk.run("--jobs", jobs)
        assert desk.digests() == on_ray


@slow
def test_a_crash_or_a_hang_on_ray_is_retried(desk):
    desk.write({"mind": ["own:CrashesOnce", "own:HangsOnce", "own:Exits"], "turns": 2})
    report = desk.run("--ray", "--hung-after", 5, "--retries", 1, status=1)
    assert (report["played"], report["retried"], report["failed"]) == (3, 3, 1)


def test_an_address_that_nobody_answers_gets_one_line(desk):
    desk.write(RUNS)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        done = desk.clankie("batch", desk.plan, "--out", desk.out, "--ray", address)
    assert (done.returncode, done.stderr.splitlines()[-1]) == (
        2,
        f"clankie: cannot reach Ray at {address!r}: Connection refused",
    )
