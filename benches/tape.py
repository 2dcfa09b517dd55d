"""Prints a run of the guide for the engines' tests: `python benches/tape.py MILESTONE [ROM]`.

A line is a turn: `BUTTONSxFRAMES` and `ADDRESS=VALUE`, and then its state's and picture's digests.
"""

import sys

import clankie
from clankie.minds.guide import Guide

milestone, *rom = sys.argv[1:]
game, guide = clankie.open(*rom, seed=1), Guide()
while milestone not in (game.observe().milestones or ()):
    steps = game.act(guide.decide(game.view())).input or ()
    forms = (("{buttons}x{frames}" if "frames" in it else "{address}={value}", it) for it in steps)
    digests = f"{game.emulator.state_digest()}/{game.emulator.digest()}"
    print(*(form.format(**step) for form, step in forms), digests)
