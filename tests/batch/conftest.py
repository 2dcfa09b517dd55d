import json
import subprocess
import sys
import time
from pathlib import Path

import pytest

MINDS = """
import ctypes, os, pathlib, shutil, sys, time

import trio

from clankie.contracts.usage import Usage

HERE = pathlib.Path(os.environ.get("TEST_FOLDER", "."))
WAIT = {"kind": "frame_advance", "frames": 1}
print("loading")


def first_time(name):
    try:
        (HERE / name).touch(exist_ok=False)
    except FileExistsError:
        return False
    return True


class Idle:
    def decide(self, view):
        return WAIT


class Stateful:
    calls = 0

    def decide(self, view):
        Stateful.calls += 1
        return {"kind": "frame_advance", "frames": Stateful.calls}


class Crashes:
    def decide(self, view):
        print("about to crash", flush=True)
        ctypes.string_at(0)


class CrashesOnce:
    def decide(self, view):
        return os._exit(7) if first_time("crashed") else WAIT


class Exits:
    def decide(self, view):
        sys.exit(3)


class HangsOnce:
    def decide(self, view):
        if first_time("hung"):
            ctypes.PyDLL(None).sleep(600)
        return WAIT


class Stumbles:
    def decide(self, view):
        return {"kind": "fly"} if view.turn == 0 else WAIT


class Rude:
    def decide(self, view):
        if (HERE / "mended").exists():
            return WAIT
        raise RuntimeError("\\x1b[2J[red]no")


class Spoils:
    def decide(self, view):
        for pictures in [*HERE.glob("out/**/.screenshots")]:
            shutil.rmtree(pictures)
            pictures.touch()
        return WAIT


class Gated:
    def decide(self, view):
        (HERE / f"waiting-{os.getpid()}-{os.getppid()}").touch()
        while not (HERE / "open").exists():
            time.sleep(0.02)
        return WAIT


class Meets:
    # Notes how many runs wait at once, when at least two do.
    async def decide(self, view):
        (mine := HERE / f"in-{os.getpid()}").touch()
        with trio.move_on_after(30):
            while len([*HERE.glob("in-*")]) < 2 and not (HERE / "met").exists():
                await trio.sleep(0.02)
        with (HERE / "met").open("a") as log:
            print(len([*HERE.glob("in-*")]), file=log)
        await trio.sleep(0.2)
        mine.unlink()
        return WAIT


class Paid:
    price, owed = 0.25, None

    def decide(self, view):
        self.owed = Usage(input_tokens=90, output_tokens=10, estimated_cost_usd=self.price)
        return WAIT

    def take_usage(self):
        owed, self.owed = self.owed, None
        return owed


class Unpriced(Paid):
    price = None
"""


class Desk:
    """A user's folder, with minds and a plan in one part and the commands typed in another."""

    def __init__(self, folder):
        self.folder = folder
        self.out = folder / "out"
        self.plan = folder / "plans" / "plan.toml"
        self.plan.parent.mkdir()
        self.plan.with_name("own.py").write_text(MINDS)
        self.processes = []

    def write(self, *tables):
        lines = (
            "[[runs]]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in table.items())
            for table in tables
        )
        self.plan.write_text("".join(lines))

    def spawn(self, *arguments):
        command = [sys.executable, "-P", "-m", "clankie", *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        self.processes.append(subprocess.Popen(command, text=True, cwd=self.folder, **pipes))
        return self.processes[-1]

    def clankie(self, *arguments):
        process = self.spawn(*arguments)
        output = process.communicate(timeout=240)
        return subprocess.CompletedProcess(arguments, process.returncode, *output)

    def start(self, *options):
        return self.spawn("batch", self.plan, "--out", self.out, "--json", *options)

    def run(self, *options, status=0):
        return self.finish(self.start(*options), status)

    def finish(self, process, status=0):
        stdout, stderr = process.communicate(timeout=240)
        assert process.returncode == status, stderr + stdout
        return json.loads(stdout)

    def lines(self, name="results"):
        path = self.out / f"{name}.jsonl"
        return [*map(json.loads, path.read_text().splitlines())] if path.exists() else []

    def digests(self):
        return sorted((row["key"], row["frameDigest"], row["frames"]) for row in self.lines())

    def waiting(self):
        """Each gated mind's process id, and its parent's."""
        return [[*map(int, path.name.split("-")[1:])] for path in self.folder.glob("waiting-*")]

    @staticmethod
    def until(condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.02)


@pytest.fixture
def desk(tmp_path, monkeypatch):
    monkeypatch.setenv("TEST_FOLDER", str(tmp_path))
    monkeypatch.delenv("RAY_ADDRESS", raising=False)
    monkeypatch.setattr(sys, "path", [*sys.path])
    desk = Desk(Path(tmp_path))
    yield desk
    sys.modules.pop("own", None)
    for process in desk.processes:
        process.kill()
        process.communicate()
