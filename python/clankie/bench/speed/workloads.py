"""Scenes to measure, made from the user's own cartridge."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import cycle, islice

from clankie.body.local import LocalBody
from clankie.contracts import Mode, Observation
from clankie.emulator import Source
from clankie.game import Game
from clankie.minds.guide import Guide

STEP = 16
"""Frames for which a button is held."""
STEPS = 40

BUTTONS = ("a", "b", "select", "start", "right", "left", "up", "down", "r", "l")
"""In the order of the console's bits."""

_GUIDE_TURNS = 150
_WALK = (("left",), ("left",), ("right",), ("right",))
_PRESS = (("a",), ())

Buttons = tuple[str, ...]


@dataclass(frozen=True)
class Workload:
    name: str
    steps: tuple[Buttons, ...]
    state: bytes | None = None
    """A raw mGBA state to start from. Without one the start is power-on."""
    lead_in: tuple[tuple[int, Buttons], ...] = ()
    """Frames and buttons that come first, and are not timed."""


@dataclass(frozen=True)
class _Scene:
    pattern: tuple[Buttons, ...]
    shows: Callable[[Observation], bool]


def _walking(places: str) -> _Scene:
    def shows(seen: Observation) -> bool:
        here = seen.overworld.position.map_id if seen.overworld else ""
        is_free = seen.scene.mode is Mode.OVERWORLD and not seen.dialog
        return is_free and re.fullmatch(places, here) is not None

    return _Scene(_WALK, shows)


_SCENES = {
    "indoors": _walking(".*-1f"),
    "route": _walking(r"route-\d+|.*fern-trail"),
    "battle": _Scene(_PRESS, lambda seen: seen.battle is not None),
    "dialog": _Scene(_PRESS, lambda seen: seen.overworld is not None and seen.dialog is not None),
}


def make_workloads(rom: Source | None) -> list[Workload]:
    """Walking indoors and on a route, a battle and dialog, where the guide first finds them.

    A cartridge that is not decoded gets one workload: pressing A and Start after power-on.
    """
    body, trial = LocalBody(rom), LocalBody(rom, speed="accurate")
    found: dict[str, Workload] = {}
    for lead_in in _guided(body):
        for name, scene in _SCENES.items():
            if name in found or not scene.shows(body.look().observation):
                continue
            trial.emulator.load_state(body.emulator.save_state())
            # Sound takes a moment to start after turbo.
            trial.emulator.run(STEP)
            steps, state = _repeat(scene.pattern), trial.emulator._native.save_raw_state()
            if not _lasts(scene, trial, steps):
                continue
            # The practice cartridge rests inside the BIOS, and each emulator has its own.
            if body.identity.game == "practice":
                found[name] = Workload(name, steps, lead_in=(*lead_in, (STEP, ())))
            else:
                found[name] = Workload(name, steps, state)
        if len(found) == len(_SCENES):
            break
    opening = Workload("opening", _repeat((*_PRESS, ("start",), ())), lead_in=((300, ()),))
    return [found[name] for name in _SCENES if name in found] or [opening]


def _guided(body: LocalBody) -> Iterator[list[tuple[int, Buttons]]]:
    """Let the guide play, and give all its input so far after each turn."""
    game, guide = Game(body), Guide()
    played: list[tuple[int, Buttons]] = []
    for _ in range(_GUIDE_TURNS if body.identity.game else 0):
        for step in game.act(guide.decide(game.view())).input or ():
            played.append((step["frames"], held(step["buttons"])))
        yield played


def held(bits: int) -> Buttons:
    return tuple(name for bit, name in enumerate(BUTTONS) if bits >> bit & 1)


def _repeat(pattern: tuple[Buttons, ...]) -> tuple[Buttons, ...]:
    return tuple(islice(cycle(pattern), STEPS))


def _lasts(scene: _Scene, body: LocalBody, steps: tuple[Buttons, ...]) -> bool:
    misses = 0
    for buttons in steps:
        body.emulator.run(STEP, buttons)
        misses += not scene.shows(body.look().observation)
        if misses > STEPS // 4:
            return False
    return True
