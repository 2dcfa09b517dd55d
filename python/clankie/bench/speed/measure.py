"""Times the runners on the workloads, interleaved, in CPU time."""

import statistics
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from clankie.bench.speed.runners import (
    LIBRETRO,
    PEERS,
    Clankie,
    Libretro,
    Picture,
    Runner,
    open_runners,
)
from clankie.bench.speed.workloads import PAUSES, STEP, Workload
from clankie.emulator import Source

PACES = (STEP, 4, 1)
"""Frames for each picture."""

# Versions of mGBA round colours differently, and drift apart in animations.
_COLOUR_TOLERANCE = 24
_SAME_SCENE = 0.7


@dataclass(frozen=True)
class Result:
    workload: str
    frames_per_picture: int
    rates: dict[str, float]
    """Median frames a second, by runner."""
    left_out: tuple[str, ...]
    """Runners whose last picture showed that they were not playing the same scene."""

    def ratio(self, speed: str, peers: Iterable[str] = (*PEERS, LIBRETRO)) -> float | None:
        """Against the fastest of `peers`."""
        rates = [self.rates[name] for name in peers if name in self.rates]
        return self.rates[speed] / max(rates) if rates and speed in self.rates else None


def measure(
    rom: Source | None,
    workloads: list[Workload],
    rounds: int,
    libretro: Path | None = None,
    on_progress: Callable[[str], object] = lambda _: None,
) -> list[Result]:
    results: list[Result] = []
    with open_runners(rom, libretro) as runners:
        for workload in workloads:
            on_progress(workload.name)
            results += _measure(runners, workload, rounds)
    return results


def play(runner: Runner, workload: Workload, frames_per_picture: int) -> Picture:
    for buttons in workload.steps:
        for _ in range(STEP // frames_per_picture):
            runner.step(frames_per_picture, buttons)
    return runner.picture()


def _outcome(runner: Runner, workload: Workload) -> Picture:
    """Once all stands still, since a core that skips frames may not have drawn the last."""
    play(runner, workload, STEP)
    for _ in range(2):
        runner.step(STEP, ())
    return runner.picture()


def _start(runner: Runner, workload: Workload, expected: Picture) -> bytes | None:
    """A state of the runner's own from which it plays the scene, if it has one."""
    runner.begin(workload)
    begun = runner.save()
    for pause in PAUSES:
        runner.load(begun)
        runner.step(pause, ())
        state = runner.save()
        if _alike(_outcome(runner, workload), expected):
            return state
        if workload.state is None or not isinstance(runner, Libretro | Clankie):
            break
    return None


def _measure(runners: dict[str, Runner], workload: Workload, rounds: int) -> Iterator[Result]:
    runners["turbo"].begin(workload)
    expected = _outcome(runners["turbo"], workload)
    starts = {name: _start(runner, workload, expected) for name, runner in runners.items()}
    strays = tuple(name for name, state in starts.items() if state is None)
    for pace in PACES:
        seconds: dict[str, list[float]] = {name: [] for name in runners if name not in strays}
        for _ in range(rounds):
            for name, timings in seconds.items():
                runners[name].load(starts[name] or b"")
                began = time.thread_time()
                play(runners[name], workload, pace)
                timings.append(time.thread_time() - began)
        frames = STEP * len(workload.steps)
        rates = {name: frames / statistics.median(timings) for name, timings in seconds.items()}
        yield Result(workload.name, pace, rates, strays)


def _alike(one: Picture, other: Picture) -> bool:
    close = np.abs(one.astype(np.int16) - other).max(axis=2) <= _COLOUR_TOLERANCE
    return bool(close.mean() >= _SAME_SCENE)


def mean_ratio(
    results: list[Result],
    speed: str,
    frames_per_picture: int,
    peers: Iterable[str] = (*PEERS, LIBRETRO),
) -> float | None:
    """The geometric mean over the workloads that one of `peers` played."""
    ratios = [r.ratio(speed, peers) for r in results if r.frames_per_picture == frames_per_picture]
    known = [ratio for ratio in ratios if ratio is not None]
    return statistics.geometric_mean(known) if known else None
