"""Whole games on two engines at once. They take many minutes, so they are not among the tests."""

import os

import pytest

import clankie
from clankie.bench.speed.workloads import held
from clankie.minds.guide import Guide

STRIDE = int(os.environ.get("FIDELITY_STRIDE", "1"))
"""One turn in so many is compared."""


@pytest.mark.parametrize("name", ["firered", "emerald"])
def test_every_turn_to_champion_is_the_same_on_the_stock_engine(name, rom, capsys):
    game, guide = clankie.open(rom(name), seed=1), Guide()
    pairs = {}
    for speed in ("turbo", "accurate"):
        pairs[speed] = [clankie.Emulator(rom(name), speed) for _ in range(2)]
        pairs[speed][1]._native.set_engine("stock")
    frames = compared = 0
    for turn in range(3500):
        if "champion" in (game.observe().milestones or ()):
            with capsys.disabled():
                print(f"\n{name}: {frames:,} frames, {compared:,} comparisons", end=" ")
            return
        state = game.emulator.save_state()
        steps = game.act(guide.decide(game.view())).input or ()
        for speed, (ours, theirs) in pairs.items() if turn % STRIDE == 0 else ():
            ours.load_state(state)
            theirs.load_state(state)
            for step in (step for step in steps if "frames" in step):
                for emulator in (ours, theirs):
                    emulator.run(step["frames"], held(step["buttons"]))
                assert ours.state_digest() == theirs.state_digest(), (speed, ours.frame)
                assert ours.digest() == theirs.digest(), (speed, ours.frame)
                frames, compared = frames + step["frames"], compared + 1
    pytest.fail("the guide did not get there")
