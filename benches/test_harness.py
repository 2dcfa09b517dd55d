"""What the loop, its observations and the journal cost a turn, against one stable-retro frame."""

import statistics
import time
from types import SimpleNamespace

import pytest

from clankie.minds.explorer import Explorer
from clankie.run.assembly import prepare, run_to_end

ROUNDS = 5
TURNS = 300
PEER_FRAMES = 600
LIMIT = 2


class Stopwatch:
    """The CPU time spent inside the functions that it wraps."""

    def __init__(self):
        self.seconds = 0.0

    def timed(self, function):
        def call(*arguments):
            start = time.thread_time()
            try:
                return function(*arguments)
            finally:
                self.seconds += time.thread_time() - start

        return call


def seconds_per_turn(cartridge, seed, folder):
    whole, excluded, mind = Stopwatch(), Stopwatch(), Explorer(seed)
    mind.decide = excluded.timed(mind.decide)
    mind.export_memory = excluded.timed(mind.export_memory)
    playthrough = prepare(cartridge, mind=mind, seed=seed, turns=TURNS, journal_dir=folder)
    session = playthrough.body._session
    playthrough.body._session = SimpleNamespace(
        observe=session.observe, memory=session.memory, act=excluded.timed(session.act)
    )
    run = whole.timed(run_to_end)(playthrough)
    return (whole.seconds - excluded.seconds) / run.turns


def test_a_turn_costs_at_most_two_peer_frames(rom, tmp_path, capsys, figure):
    cartridge = rom("firered")
    peer = pytest.importorskip("stable_retro").RetroEmulator(str(cartridge))
    turns, frames = [], []
    for seed in range(ROUNDS):
        turns.append(seconds_per_turn(cartridge, seed, tmp_path))
        watch = Stopwatch()
        watch.timed(lambda: [peer.step() for _ in range(PEER_FRAMES)])()
        frames.append(watch.seconds / PEER_FRAMES)
    turn, frame = statistics.median(turns), statistics.median(frames)
    with capsys.disabled():
        print(
            f"\na turn {turn * 1e3:.2f} ms, a peer frame {frame * 1e3:.2f} ms: {turn / frame:.2f}×"
        )
    name = "Loop, observations and journal for a turn, against one stable-retro frame"
    assert figure(name, turn / frame, "×", at_most=LIMIT)
