"""Whole playthroughs on two engines at once. They take minutes, so they are not among the tests."""

import pytest

import clankie
from clankie.bench.speed.workloads import held
from clankie.minds.guide import Guide


@pytest.mark.parametrize(("speed", "engine"), [("turbo", "interpreter"), ("accurate", "stock")])
@pytest.mark.parametrize("name", ["firered", "emerald"])
def test_the_run_to_the_first_badge_is_the_same_on_both(name, speed, engine, rom, capsys):
    game, guide = clankie.open(rom(name), speed=speed), Guide()
    ours, theirs = game.emulator.fork(), game.emulator.fork()
    theirs._native.set_engine(engine)
    compared = 0
    for _ in range(1000):
        if ours.frame >= 100_000 and "first_badge" in (game.observe().milestones or ()):
            with capsys.disabled():
                print(
                    f"\n{name}, {speed}: {ours.frame:,} frames, {compared:,} comparisons", end=" "
                )
            # The two that were compared did play the guide's game.
            assert ours.state_digest() == game.emulator.state_digest()
            return
        for step in game.act(guide.decide(game.view())).input or ():
            for emulator in (ours, theirs):
                emulator.run(step["frames"], held(step["buttons"]))
            assert ours.state_digest() == theirs.state_digest(), ours.frame
            assert ours.digest() == theirs.digest(), ours.frame
            compared += 1
    pytest.fail("the guide did not get there")
