"""The native vector environment against stable-retro under `AsyncVectorEnv`, on the same cores."""

import statistics
import time
from functools import partial

import gymnasium
import numpy as np
import psutil
import pytest

from clankie._support.defaults import cores
from clankie.bench.speed.runners import StableRetro
from clankie.bench.speed.workloads import STEP, make_workloads
from clankie.gym import GbaVectorEnv

ENVS = 8
FRAME_SKIP = 4
ROUNDS = 3
TARGET = 8


class PeerEnv(gymnasium.Env):
    """stable-retro's bare emulator. Its own `RetroEnv` adds work to every frame."""

    observation_space = gymnasium.spaces.Box(0, 255, (160, 240, 3), np.uint8)

    def __init__(self, cartridge, state, actions):
        self._runner, self._state, self._actions = StableRetro(cartridge), state, actions
        self.action_space = gymnasium.spaces.Discrete(len(actions))

    def reset(self, *, seed=None, options=None):
        self._runner.load(self._state)
        return np.zeros((160, 240, 3), np.uint8), {}

    def step(self, action):
        return self._runner.step(FRAME_SKIP, self._actions[action]), 0.0, False, False, {}


def cpu_seconds():
    me = psutil.Process()
    return sum(sum(process.cpu_times()[:2]) for process in (me, *me.children(recursive=True)))


def rates(envs, choices):
    """Steps a second by the clock and by CPU time, and the last picture."""
    envs.reset()
    wall, cpu = time.perf_counter(), cpu_seconds()
    for choice in choices:
        batch = envs.step(np.full(ENVS, choice))[0]
    steps = ENVS * len(choices)
    return steps / (time.perf_counter() - wall), steps / (cpu_seconds() - cpu), batch[0]


def ratios(cartridge, workload):
    actions = sorted(set(workload.steps))
    choices = [actions.index(held) for held in workload.steps for _ in range(STEP // FRAME_SKIP)]
    peer = partial(PeerEnv, cartridge, workload.state, actions)
    theirs = gymnasium.vector.AsyncVectorEnv([peer] * ENVS, context="fork")
    ours = GbaVectorEnv(
        ENVS, cartridge, state=workload.state, actions=[*map(list, actions)], frame_skip=FRAME_SKIP
    )
    try:
        rounds = [(rates(ours, choices), rates(theirs, choices)) for _ in range(ROUNDS)]
    finally:
        theirs.close()
    assert all(len(np.unique(side[2])) > 4 for side in rounds[-1]), "a side shows a blank screen"
    wall, cpu = (statistics.median(a[n] / b[n] for a, b in rounds) for n in (0, 1))
    rate = statistics.median(a[0] for a, _ in rounds)
    print(f"{workload.name:8} {rate:7,.0f} steps/s, {wall:.1f}× by the clock, {cpu:.1f}× by CPU")
    return wall, cpu


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("game", ["firered", "emerald"])
def test_the_vector_environment_outruns_the_peer(rom, game, tmp_path, capsys):
    pytest.importorskip("stable_retro")
    # The peer may write a save beside the cartridge.
    cartridge = tmp_path / "cartridge.gba"
    cartridge.write_bytes(rom(game).read_bytes())
    with capsys.disabled():
        print(f"\n{game}: {ENVS} environments, {cores()} cores, {FRAME_SKIP} frames a step")
        measured = [ratios(cartridge, workload) for workload in make_workloads(cartridge)]
        wall, cpu = map(statistics.geometric_mean, zip(*measured, strict=True))
        print(f"mean {wall:.1f}× by the clock, {cpu:.1f}× by CPU")
    assert wall >= TARGET


@pytest.mark.parametrize("game", ["firered", "emerald"])
def test_decoding_costs_little(rom, game, figure):
    def share(workload):
        actions = sorted(set(workload.steps))
        choices = [actions.index(it) for it in workload.steps for _ in range(STEP // FRAME_SKIP)]
        settings = {"state": workload.state, "actions": [*map(list, actions)]}
        sides = [GbaVectorEnv(ENVS, rom(game), decoded=on, **settings) for on in (True, False)]
        rounds = [[rates(envs, choices)[0] for envs in sides] for _ in range(3 * ROUNDS)]
        return statistics.median(decoded / plain for decoded, plain in rounds)

    kept = statistics.geometric_mean(map(share, make_workloads(rom(game))))
    assert figure(f"Steps a second with `decoded`, {game}", 100 * kept, "%", at_least=90)
