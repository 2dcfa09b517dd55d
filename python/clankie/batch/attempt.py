"""One attempt at a job, in a process that may be lost to it."""

import faulthandler
import os
import pkgutil
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import BinaryIO, NotRequired, Protocol, TypedDict

from clankie import _core
from clankie.batch.jobs import Job, Row
from clankie.contracts.runs import RunOutcome
from clankie.emulator import Emulator
from clankie.journal.records import Turn
from clankie.run.assembly import run_to_end
from clankie.run.playthrough import Playthrough

OUTPUT = "output.txt"
"""What the mind printed, and the traceback of a crash or a hang."""
_SLACK = 0.1
_CARTRIDGES_KEPT = 4
VERSIONS = {"version": version("clankie"), "timingVersion": _core.TIMING_VERSION}

Charge = Callable[[float | None], bool]
"""Reports dollars just spent, or an unknown sum, and says whether the batch can afford more."""
Fetch = Callable[[str], str]
"""Gives a path on this machine for an option that names a file."""

# A cartridge's compiled code lives as long as the cartridge, and the next run wants it.
_cartridges: dict[str | None, _core.Cartridge] = {}


class Judge(Protocol):
    """Scores a run. It is made from the job's scenario and the run's emulator."""

    def turn_ended(self, turn: int) -> RunOutcome | None:
        """How the run ends, if it is over."""

    def score(self, journal: Path) -> Row: ...


class Ending(TypedDict):
    row: NotRequired[Row]
    """If the run finished."""
    error: NotRequired[str]
    """If it did not. With neither, it was cut short by the batch's ceiling."""


def attempt(job: Job, folder: Path, timeout: float, charge: Charge, fetch: Fetch) -> Ending:
    """After `timeout` seconds without a finished turn, this process exits."""
    with _capture(folder / OUTPUT) as output, _watchdog(timeout, output) as feed:
        try:
            files = {name: fetch(name) for name in job.files if name != "rom"}
            playthrough = job.prepare(folder, rom=_cartridge(job, fetch), **files)
            return _play(job, playthrough, feed, charge)
        except Exception as error:
            traceback.print_exc()
            return {"error": f"{type(error).__name__}: {error}"}
        finally:
            _forget(job.options["mind"])


def _cartridge(job: Job, fetch: Fetch) -> _core.Cartridge:
    path = job.files.get("rom")
    if path not in _cartridges:
        if len(_cartridges) == _CARTRIDGES_KEPT:
            del _cartridges[next(iter(_cartridges))]
        _cartridges[path] = Emulator(path and fetch("rom")).cartridge
    return _cartridges[path]


def _play(job: Job, playthrough: Playthrough, feed: Callable[[], None], charge: Charge) -> Ending:
    cut_short, charged = False, 0.0
    referee: Judge | None = None
    if job.referee:
        referee = pkgutil.resolve_name(job.referee)(job.scenario, playthrough.body.emulator)

    def on_turn(turn: Turn) -> None:
        nonlocal cut_short, charged
        feed()
        if referee and (outcome := referee.turn_ended(turn.past.turn)):
            playthrough.stop(outcome)
        if turn.usage and (dollars := turn.usage.estimated_cost_usd) != 0:
            charged += dollars or 0
            if not charge(dollars):
                cut_short = True
                playthrough.stop()

    started = time.monotonic()
    try:
        run = run_to_end(playthrough, on_turn)
    finally:
        # A call that the run's end interrupted belongs to no turn.
        spent = playthrough.budget.spent
        if (rest := round(((spent and spent.estimated_cost_usd) or 0) - charged, 9)) > 0:
            charge(rest)
    if cut_short and run.outcome == "stopped":
        return {}
    row = run.model_dump(mode="json", exclude={"journal"}) | VERSIONS
    row |= {"journal": run.journal.name, "seconds": round(time.monotonic() - started, 3)}
    if referee:
        row["score"] = referee.score(run.journal)
    return {"row": row}


def _forget(mind: str) -> None:
    """What a mind keeps in its module must not reach whichever run comes next in this process."""
    name = mind.partition(":")[0]
    module = sys.modules.get(name)
    installed = "-packages" in (getattr(module, "__file__", None) or "-packages")
    if ":" in mind and not installed and not name.startswith("clankie."):
        del sys.modules[name]


@contextmanager
def _capture(path: Path) -> Iterator[BinaryIO]:
    with path.open("wb", buffering=0) as file:
        saved = {descriptor: os.dup(descriptor) for descriptor in (1, 2)}
        for descriptor in saved:
            os.dup2(file.fileno(), descriptor)
        try:
            yield file
        finally:
            sys.stdout.flush()
            sys.stderr.flush()
            for descriptor, copy in saved.items():
                os.dup2(copy, descriptor)
                os.close(copy)
    if not path.stat().st_size:
        path.unlink()


@contextmanager
def _watchdog(timeout: float, output: BinaryIO) -> Iterator[Callable[[], None]]:
    """faulthandler's thread needs no GIL, so it also ends a hang inside native code."""
    due = 0.0

    def feed() -> None:
        nonlocal due
        # Setting it starts a thread, which costs too much for every turn.
        if time.monotonic() >= due:
            due = time.monotonic() + timeout * _SLACK
            faulthandler.dump_traceback_later(timeout * (1 + _SLACK), file=output, exit=True)

    feed()
    try:
        yield feed
    finally:
        faulthandler.cancel_dump_traceback_later()
