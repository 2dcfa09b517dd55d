"""Scenes to measure, made from the user's own cartridge.

No two emulators share a state's format, but all can continue a saved game. So a scene is a save,
and the presses that lead from power-on into it.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import cycle, islice

from clankie.body.local import LocalBody
from clankie.contracts import Mode, Observation, Status
from clankie.emulator import Emulator, Source
from clankie.game import Game
from clankie.minds.guide import Guide

STEP = 16
"""Frames for which a button is held."""
STEPS = 40
PAUSES = range(0, 160, 4)
"""Frames to wait before a scene, each with its own luck, until no wild Pokémon interrupts it."""

BUTTONS = ("a", "b", "select", "start", "right", "left", "up", "down", "r", "l")
"""In the order of the console's bits."""

Buttons = tuple[str, ...]
Inputs = tuple[tuple[int, Buttons], ...]

_WALK = (("left",), ("left",), ("right",), ("right",))
_PRESS = (("a",), ())
_MOST_PRESSES = 80
_RECAP = ((STEP, ("b",)), (STEP, ())) * 16
"""Long enough to skip FireRed's recap of the saved game."""


@dataclass(frozen=True)
class Workload:
    name: str
    steps: tuple[Buttons, ...]
    lead_in: Inputs
    """From power-on, and not timed."""
    save: bytes = b""
    state: bytes | None = None
    """The end of the lead-in as a raw state of mGBA's, for those that take one."""


@dataclass(frozen=True)
class _Scene:
    pattern: tuple[Buttons, ...]
    shows: Callable[[Observation], bool]


def _walking(places: str, gait: str = "foot") -> _Scene:
    def shows(seen: Observation) -> bool:
        if not seen.overworld or (seen.overworld.gait or "foot") != gait:
            return False
        is_free = seen.scene.mode is Mode.OVERWORLD and not seen.dialog
        return is_free and re.fullmatch(places, seen.overworld.position.map_id) is not None

    return _Scene(_WALK, shows)


EARLY = {
    "indoors": _walking(".*-1f"),
    "route": _walking(r"route-\d+|.*fern-trail"),
    "battle": _Scene(_PRESS, lambda seen: seen.battle is not None),
    "dialog": _Scene(_PRESS, lambda seen: seen.overworld is not None and seen.dialog is not None),
}
LATE = {
    "cave": _walking("(mt-moon|granite-cave)/.*"),
    # Fog in FireRed, and falling ash or rain in Emerald.
    "weather": _walking(".*pokemon-tower.*[3-7]f|route-11[39]"),
    "water": _walking(".*", "surf"),
    "double battle": _Scene(_PRESS, lambda seen: bool(seen.battle and seen.battle.second_opponent)),
}
HELD_OUT = {
    "forest": _walking("viridian-forest|petalburg-woods"),
    "city": _walking("vermilion-city|slateport-city"),
    "gym": _walking("(cerulean|mauville)-city/gym"),
    "tunnel": _walking("rock-tunnel/.*|meteor-falls/.*"),
    "later battle": _Scene(
        _PRESS, lambda seen: bool(seen.battle and seen.battle.opponent.level > 20)
    ),
}
"""For headline figures. No optimisation may be profiled on them."""


def make_workloads(rom: Source | None, scenes: dict[str, _Scene] = EARLY) -> list[Workload]:
    """Each scene where the guide first finds it. Past the `EARLY` ones that takes a minute.

    A cartridge that is not decoded gets one workload: pressing A and Start after power-on.
    """
    body, trial = LocalBody(rom), LocalBody(rom)
    game, guide = Game(body), Guide()
    is_practice = body.identity.game == "practice"
    scenes = EARLY if is_practice else scenes
    found: dict[str, Workload] = {}
    tried: set[tuple[str, int]] = set()
    played: Inputs = ()
    free, since = body.emulator.save_state(), 0
    for _ in range((150 if scenes is EARLY else 2500) if body.identity.game else 0):
        decision = guide.decide(game.view())
        if "dialog" not in found and "read_on" in type(decision.action).model_fields:
            plain = decision.action.model_copy(update={"read_on": False})
            decision = decision.model_copy(update={"action": plain})
        result = game.act(decision)
        played += tuple((step["frames"], held(step["buttons"])) for step in result.input or ())
        if result.observation.free:
            free, since = body.emulator.save_state(), len(played)
        for name, scene in scenes.items():
            if name in found or (name, since) in tried or not scene.shows(result.observation):
                continue
            tried.add((name, len(played) if is_practice else since))
            # The practice cartridge has no saved game, and is soon played from power-on.
            trial.emulator.load_state(body.emulator.save_state() if is_practice else free)
            if is_practice and _lasts(scene, trial):
                found[name] = Workload(name, _repeat(scene.pattern), played)
            elif not is_practice and (made := _by_saving(name, scene, trial, played[since:])):
                found[name] = made
        if len(found) == len(scenes):
            break
    opening = Workload("opening", _repeat((*_PRESS, ("start",), ())), ((300, ()),))
    return [found[name] for name in scenes if name in found] or [opening]


def held(bits: int) -> Buttons:
    return tuple(name for bit, name in enumerate(BUTTONS) if bits >> bit & 1)


def _repeat(pattern: tuple[Buttons, ...]) -> tuple[Buttons, ...]:
    return tuple(islice(cycle(pattern), STEPS))


def _by_saving(name: str, scene: _Scene, trial: LocalBody, approach: Inputs) -> Workload | None:
    """`trial` is free, and `approach` takes it into the scene."""
    opener = _back_up(trial, approach)
    if not (save := _save(Game(trial))):
        return None
    fresh = LocalBody(bytes(trial.emulator.cartridge), save=save)
    booting = _press_until(fresh, lambda seen: seen.overworld is not None)
    start = _run(fresh.emulator, ((STEP, ("a",)), (STEP, ()), *_RECAP))
    if booting is None:
        return None
    continued = fresh.emulator.save_state()
    for pause in PAUSES if scene.pattern is _WALK else (0,):
        fresh.emulator.load_state(continued)
        opening = _run(fresh.emulator, ((pause, ()), *opener))
        if (entering := _press_until(fresh, scene.shows)) is None:
            return None
        sounding = Emulator(fresh.emulator.cartridge, "accurate")
        sounding.load_state(fresh.emulator.save_state())
        # Sound takes a moment to start after turbo.
        lead_in = (*booting, *start, *opening, *entering, *_run(sounding, ((STEP, ()),)))
        state = sounding._native.save_raw_state()
        fresh.emulator.load_state(state)
        if _lasts(scene, fresh):
            return Workload(name, _repeat(scene.pattern), lead_in, save, state)
        if not fresh.look().observation.battle:
            break
    return None


def _back_up(trial: LocalBody, approach: Inputs) -> Inputs:
    """Go to the last moment of the approach at which the player is free. Gives the next press."""
    state, opener = trial.emulator.save_state(), tuple[str, ...]()
    for frames, buttons in approach:
        if buttons and trial.look().observation.free:
            state, opener = trial.emulator.save_state(), buttons
        trial.emulator.run(frames, buttons)
    trial.emulator.load_state(state)
    return ((STEP, opener), (STEP, ())) if opener else ()


def _save(game: Game) -> bytes:
    """Empty if the game cannot be saved here."""
    game.press("start")
    if game.select("save", read_on=True).status is Status.REJECTED:
        return b""
    while (menu := game.observe().menu) and menu.entry("yes"):
        game.select("yes", read_on=True)
    return game.emulator._native.save_memory()


def _run(emulator: Emulator, inputs: Inputs) -> Inputs:
    for frames, buttons in inputs:
        emulator.run(frames, buttons)
    return inputs


def _press_until(body: LocalBody, done: Callable[[Observation], bool]) -> Inputs | None:
    inputs: Inputs = ()
    for _ in range(_MOST_PRESSES):
        if done(body.look().observation):
            return inputs
        inputs += _run(body.emulator, tuple((STEP, buttons) for buttons in _PRESS))
    return None


def _lasts(scene: _Scene, body: LocalBody) -> bool:
    """A walk has to go somewhere, too."""
    shown, places = [], set()
    for buttons in _repeat(scene.pattern):
        body.emulator.run(STEP, buttons)
        seen = body.look().observation
        shown.append(scene.shows(seen))
        if scene.pattern is _WALK and seen.battle:
            return False
        places.add(seen.overworld and seen.overworld.position.x)
    if scene.pattern is _WALK:
        return all(shown) and len(places) > 1
    return sum(shown) >= STEPS * 3 // 4
