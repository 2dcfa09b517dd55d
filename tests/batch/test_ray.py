"""Ray on loopback only. Each node is a process group that the test starts and ends."""

import os
import secrets
import shutil
import signal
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


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def kill(node):
    """As a power cut would: the node's every process at once."""
    with suppress(psutil.NoSuchProcess):
        for process in [*psutil.Process(node.pid).children(recursive=True), node]:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(signal.SIGKILL)
    node.wait()


@pytest.fixture
def cluster(desk, monkeypatch):
    """The address of two nodes with a core each, and the second node."""
    token = {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex(32)}
    for name, value in {**PRIVATE, **token}.items():
        monkeypatch.setenv(name, value)
    nodes, port = [], free_port()

    def start(*options):
        command = [sys.executable, "-m", "ray.scripts.scripts", "start", "--block", *options]
        command += ["--node-ip-address=127.0.0.1", "--num-cpus=1", "--disable-usage-stats"]
        command += [f"--object-store-memory={100 << 20}", "--min-worker-port=0"]
        command += ["--max-worker-port=0", "--dashboard-agent-listen-port=0"]
        log = Path(home, f"node-{len(nodes)}.log")
        with log.open("w") as file:
            environment = {**os.environ, "HOME": home, "PYTHONUNBUFFERED": "1"}
            nodes.append(subprocess.Popen(command, env=environment, cwd=home, stdout=file))
        desk.until(lambda: "runtime started" in log.read_text() or nodes[-1].poll() is not None)
        assert nodes[-1].poll() is None, log.read_text()

    with private_home() as home:
        try:
            start("--head", f"--port={port}", "--include-dashboard=false", f"--temp-dir={home}")
            start(f"--address=127.0.0.1:{port}")
            yield f"127.0.0.1:{port}", nodes[1]
        finally:
            for node in nodes:
                kill(node)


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
    family = {process.pid for process in psutil.Process(second.pid).children(recursive=True)}
    assert sorted(worker in family for worker, _ in desk.waiting()) == [False, True]
    kill(second)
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
    report = desk.run("--ray", "--timeout", 5, "--retries", 1, status=1)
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
