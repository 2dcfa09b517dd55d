"""The states that scenarios start from. They are played to once, on the user's cartridge.

Scores compare only while the starts stay the same, however the guide and the actions change. So
the presses that lead to a suite's starts are recorded, for the cartridges that it came out with.
On any other cartridge the guide plays.
"""

import gzip
import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from importlib.resources import files
from itertools import pairwise
from pathlib import Path
from typing import Any

from clankie import _core
from clankie._support.files import expanded, replacing
from clankie.bench.play.scenario import Scenario, Start
from clankie.body import tape
from clankie.body.local import LocalBody
from clankie.emulator import Emulator
from clankie.errors import ClankieError
from clankie.game import Game
from clankie.minds.guide import Guide

_SEED = 1
_MOST_TURNS = 5000

Leg = Mapping[str, Any]
"""It has the `input` up to a `start`, and what is `then` pressed for that start alone."""


def start_states(
    cartridge: _core.Cartridge, scenarios: Sequence[Scenario], on_making: Callable[[], object]
) -> dict[str, Path]:
    """The file for each scenario that has a start. One that is missing or damaged is made."""
    cache = expanded(os.environ.get("XDG_CACHE_HOME") or "~/.cache").absolute()
    folder = cache / "clankie" / "starts" / cartridge.sha1
    suite = scenarios[0].suite
    folder /= f"suite-{suite}-timing-{_core.TIMING_VERSION}"
    starts = {scenario.id: scenario.start for scenario in scenarios if scenario.start}
    paths = {name: folder / f"{name}.state" for name in starts}
    if missing := {n: starts[n] for n, path in paths.items() if not _loads(cartridge, path)}:
        on_making()
        packed = (files(__package__) / f"starts-{suite}.json.gz").read_bytes()
        legs = json.loads(gzip.decompress(packed)).get(cartridge.sha1) or record(cartridge, missing)
        for name, state in _replayed(cartridge, legs):
            if missing.pop(name, None):
                with replacing(paths[name]) as draft:
                    draft.write_bytes(state)
            if not missing:
                break
    return paths


def _loads(cartridge: _core.Cartridge, path: Path) -> bool:
    try:
        Emulator(cartridge).load_state(path)
    except ClankieError:
        return False
    return True


def _replayed(cartridge: _core.Cartridge, legs: Iterable[Leg]) -> Iterator[tuple[str, bytes]]:
    emulator = Emulator(cartridge)
    for leg in legs:
        tape.run(emulator, leg["input"])
        state = emulator.save_state()
        if leg["then"]:
            aside = Emulator(cartridge)
            aside.load_state(state)
            tape.run(aside, leg["then"])
            state = aside.save_state()
        yield leg["start"], state


def record(cartridge: _core.Cartridge, starts: Mapping[str, Start]) -> list[Leg]:
    """Lets the guide play until it has passed every start."""
    game, guide, left = Game(LocalBody(cartridge, seed=_SEED)), Guide(), dict(starts)
    steps: list[tape.Step] = []
    found: list[tuple[int, str, list[dict[str, int]]]] = []
    last_free = 0
    for _ in range(_MOST_TURNS):
        seen = game.observe()
        for name in [name for name, start in left.items() if start.reached(seen)]:
            start, then = left.pop(name), None
            if start.then:
                # On a copy, so that no start depends on which others were asked for.
                aside = Game(LocalBody(cartridge, state=game.emulator.save_state()))
                then = aside.act(start.then).input
            found.append((last_free if start.just_before else len(steps), name, then or []))
        if not left:
            break
        last_free = len(steps) if seen.free else last_free
        steps += game.act(guide.decide(game.view())).input or ()
    else:
        names = ", ".join(left)
        raise ClankieError(f"the guide did not reach the start of {names} in {_MOST_TURNS} turns")
    return [
        {"start": name, "input": steps[begin:end], "then": then}
        for (begin, _, _), (end, name, then) in pairwise([(0, "", []), *sorted(found)])
    ]
