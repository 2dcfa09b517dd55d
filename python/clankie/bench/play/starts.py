"""The states that scenarios start from. The guide plays to them once, on the user's cartridge."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from clankie import _core
from clankie._support.files import expanded, replacing
from clankie.bench.play.suite import VERSION, Scenario, Start
from clankie.body.local import LocalBody
from clankie.emulator import Emulator
from clankie.errors import ClankieError
from clankie.game import Game
from clankie.minds.guide import Guide

_SEED = 1
_MOST_TURNS = 900


def start_states(
    cartridge: _core.Cartridge, scenarios: Iterable[Scenario], on_making: Callable[[], object]
) -> dict[str, Path]:
    """The file for each scenario that has a start. One that is missing or damaged is made."""
    cache = expanded(os.environ.get("XDG_CACHE_HOME") or "~/.cache").absolute()
    folder = cache / "clankie" / "starts" / cartridge.sha1
    folder /= f"suite-{VERSION}-timing-{_core.TIMING_VERSION}"
    starts = {scenario.id: scenario.start for scenario in scenarios if scenario.start}
    paths = {name: folder / f"{name}.state" for name in starts}
    if missing := {path: starts[n] for n, path in paths.items() if not _loads(cartridge, path)}:
        on_making()
        _make(cartridge, missing)
    return paths


def _loads(cartridge: _core.Cartridge, path: Path) -> bool:
    try:
        Emulator(cartridge).load_state(path)
    except ClankieError:
        return False
    return True


def _make(cartridge: _core.Cartridge, missing: dict[Path, Start]) -> None:
    game, guide = Game(LocalBody(cartridge, seed=_SEED)), Guide()
    for _ in range(_MOST_TURNS):
        for path in [path for path, start in missing.items() if start.reached(game.observe())]:
            state = game.emulator.save_state()
            if action := missing.pop(path).then:
                # On a copy, so that no start depends on which others were asked for.
                aside = Game(LocalBody(cartridge, state=state))
                aside.act(action)
                state = aside.emulator.save_state()
            with replacing(path) as draft:
                draft.write_bytes(state)
        if not missing:
            return
        game.act(guide.decide(game.view()))
    names = ", ".join(path.stem for path in missing)
    raise ClankieError(f"the guide did not reach the start of {names} in {_MOST_TURNS} turns")
