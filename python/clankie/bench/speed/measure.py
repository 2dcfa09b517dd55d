"""Times the runners on the workloads, interleaved, in CPU time."""

import statistics
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from clankie.bench.speed.runners import PEERS, Picture, Runner, open_runners
from clankie.bench.speed.workloads import STEP, Workload, make_workloads
from clankie.emulator import Source

PACES = (STEP, 1)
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
    """Peers whose last picture showed that they were not playing the same scene."""

    def ratio(self, speed: str) -> float | None:
        """Against the faster peer."""
        peers = [rate for name, rate in self.rates.items() if name in PEERS]
        return self.rates[speed] / max(peers) if peers else None


def measure(
    rom: Source | None, rounds: int, on_progress: Callable[[str], object] = lambda _: None
) -> list[Result]:
    on_progress("finding the scenes")
    workloads = make_workloads(rom)
    results: list[Result] = []
    with open_runners(rom) as runners:
        power_on = {name: runner.save() for name, runner in runners.items()}
        for workload in workloads:
            on_progress(workload.name)
            starts = {name: start(runners[name], power_on[name], workload) for name in runners}
            results += _measure(runners, starts, workload, rounds)
    return results


def start(runner: Runner, power_on: bytes, workload: Workload) -> bytes:
    """The runner's own state at the start of the workload."""
    runner.load(workload.state or power_on)
    spent = runner.head_start
    for frames, buttons in workload.lead_in:
        runner.step(max(frames - spent, 0), buttons)
        spent = max(spent - frames, 0)
    return runner.save()


def play(runner: Runner, workload: Workload, frames_per_picture: int) -> Picture:
    for buttons in workload.steps:
        for _ in range(STEP // frames_per_picture):
            picture = runner.step(frames_per_picture, buttons)
    return picture


def _measure(
    runners: dict[str, Runner], starts: dict[str, bytes], workload: Workload, rounds: int
) -> Iterator[Result]:
    for pace in PACES:
        seconds: dict[str, list[float]] = {name: [] for name in runners}
        pictures = {}
        for _ in range(rounds):
            for name, runner in runners.items():
                runner.load(starts[name])
                began = time.thread_time()
                pictures[name] = play(runner, workload, pace)
                seconds[name].append(time.thread_time() - began)
        expected = pictures["accurate"]
        strays = tuple(n for n in PEERS if n in pictures and not _alike(pictures[n], expected))
        frames = STEP * len(workload.steps)
        rates = {n: frames / statistics.median(s) for n, s in seconds.items() if n not in strays}
        yield Result(workload.name, pace, rates, strays)


def _alike(one: Picture, other: Picture) -> bool:
    close = np.abs(one.astype(np.int16) - other).max(axis=2) <= _COLOUR_TOLERANCE
    return bool(close.mean() >= _SAME_SCENE)


def mean_ratio(results: list[Result], speed: str, frames_per_picture: int) -> float | None:
    """The geometric mean over the workloads that a peer played."""
    ratios = [r.ratio(speed) for r in results if r.frames_per_picture == frames_per_picture]
    known = [ratio for ratio in ratios if ratio is not None]
    return statistics.geometric_mean(known) if known else None
