"""The states that scenarios start from. They are played to once, on the user's cartridge.

Scores compare only while the starts stay the same, however the guide and the actions change. So
the presses that lead to suite 1's starts are recorded, for the cartridges that it came out with.
On any other cartridge the guide plays.
"""

import gzip
import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any

from clankie import _core
from clankie._support.files import expanded, replacing
from clankie.bench.play.suite import VERSION, Scenario, Start
from clankie.body import tape
from clankie.body.local import LocalBody
from clankie.emulator import Emulator
from clankie.errors import ClankieError
from clankie.game import Game
from clankie.minds.guide import Guide

_SEED = 1
_MOST_TURNS = 900
_RECORDINGS = files(__package__) / "starts.json.gz"


def start_states(
    cartridge: _core.Cartridge, scenarios: Iterable[Scenario], on_making: Callable[[], object]
) -> dict[str, Path]:
    """The file for each scenario that has a start. One that is missing or damaged is made."""
    cache = expanded(os.environ.get("XDG_CACHE_HOME") or "~/.cache").absolute()
    folder = cache / "clankie" / "starts" / cartridge.sha1
    folder /= f"suite-{VERSION}-timing-{_core.TIMING_VERSION}"
    starts = {scenario.id: scenario.start for scenario in scenarios if scenario.start}
    paths = {name: folder / f"{name}.state" for name in starts}
    if missing := {n: starts[n] for n, path in paths.items() if not _loads(cartridge, path)}:
        on_making()
        recordings = json.loads(gzip.decompress(_RECORDINGS.read_bytes()))
        legs = recordings.get(cartridge.sha1)
        for name, state in _replayed(cartridge, legs) if legs else _guided(cartridge, missing):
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


def _replayed(
    cartridge: _core.Cartridge, legs: Iterable[Mapping[str, Any]]
) -> Iterator[tuple[str, bytes]]:
    """Each leg has the `input` up to a `start`, and what is `then` pressed for that start alone."""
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


def _guided(cartridge: _core.Cartridge, starts: Mapping[str, Start]) -> Iterator[tuple[str, bytes]]:
    game, guide, left = Game(LocalBody(cartridge, seed=_SEED)), Guide(), dict(starts)
    for _ in range(_MOST_TURNS):
        for name in [name for name, start in left.items() if start.reached(game.observe())]:
            state = game.emulator.save_state()
            if action := left.pop(name).then:
                # On a copy, so that no start depends on which others were asked for.
                aside = Game(LocalBody(cartridge, state=state))
                aside.act(action)
                state = aside.emulator.save_state()
            yield name, state
        game.act(guide.decide(game.view()))
    names = ", ".join(left)
    raise ClankieError(f"the guide did not reach the start of {names} in {_MOST_TURNS} turns")
