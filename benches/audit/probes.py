"""Experiments on a scratch console: what would a button do now?"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import clankie
from audit.replay import PAD, A
from audit.witnesses.base import Spot, Witness

# A press shows in the picture within this many frames on any screen that is listening.
GLIMPSE = 4
# The slowest step, a jump, and a turn after it.
_STRIDE_FRAMES = 48
# A turn on the spot, on a map so crowded that the game drops every other frame.
_TURN_FRAMES = 20
_ENCOUNTER_FRAMES = 400


class Push(NamedTuple):
    faced: bool
    moved: bool
    interrupted: bool


class Probes:
    """Each experiment starts from the state of `subject`, which is never changed."""

    def __init__(self, subject: Witness, scratch: Witness) -> None:
        self._subject, self._scratch = subject, scratch
        self._idle: dict[int, str] = {}

    @cached_property
    def _state(self) -> bytes:
        return self._subject.emulator.save_state()

    def _after(self, buttons: int, hold: int, frames: int, delay: int = 0) -> Witness:
        emulator = self._scratch.emulator
        emulator.load_state(self._state)
        for held in [0] * delay + [buttons] * hold:
            emulator._native.tick(held)
        emulator.run(frames - delay - hold)
        return self._scratch

    def answers(self, buttons: int, hold: int = 1, frames: int = GLIMPSE, delay: int = 0) -> bool:
        """The picture after a press differs from the picture after none."""
        if frames not in self._idle:
            self._idle[frames] = self._after(0, 0, frames).emulator.digest()
        return self._after(buttons, hold, frames, delay).emulator.digest() != self._idle[frames]

    def picture_soon(self) -> NDArray[np.uint8]:
        """The picture lags behind memory."""
        return self._after(0, 0, GLIMPSE).emulator.screen

    def spot_soon(self) -> Spot | None:
        """The camera lags behind the player."""
        return self._after(0, 0, 2).spot()

    def menu_comes(self) -> bool:
        """A menu listens just before it is drawn, and Clankie tells of it once it is."""
        emulator = self._after(0, 0, 2 * GLIMPSE).emulator
        seen = clankie.open(bytes(emulator.cartridge), state=emulator.save_state()).observe()
        return seen.menu is not None and emulator.digest() != self._subject.emulator.digest()

    def walks_away(self) -> bool:
        """A direction closes the box, as it does for FireRed's signs."""
        witness = self._after(0, 0, 0)
        return not witness.steering() and self._after(PAD["south"], 1, GLIMPSE).steering()

    def any_key_dismisses(self) -> bool:
        """A direction does what A does to a message, and then perhaps moves a menu's cursor."""

        def picture(*presses: int) -> str:
            emulator = self._after(0, 0, 0).emulator
            for held in presses:
                emulator._native.tick(held)
                emulator.run(2 * GLIMPSE)
            return emulator.digest()

        down = PAD["south"]
        return picture(down, 0) in (picture(A, 0), picture(A, down))

    def battle_comes(self) -> bool:
        """The map is already being wiped away for a battle."""
        witness = self._after(0, 0, 0)
        for _ in range(_ENCOUNTER_FRAMES):
            if witness.in_battle():
                return True
            witness.emulator._native.tick(0)
        return False

    def push(self, way: str, *, settle: bool = False) -> Push:
        """Holds a direction until the player moves that way, or has faced it for a while.

        With `settle`, a step counts only if no slope or current carries the player back.
        """
        witness = self._after(0, 0, 0)
        start, faced = witness.spot(), 0
        for _ in range(_STRIDE_FRAMES):
            witness.emulator._native.tick(PAD[way])
            spot = witness.spot()
            faced += spot is not None and witness.facing() == way
            interrupted = spot is None or not witness.steering()
            if faced and spot != start and settle:
                witness.emulator.run(2 * _STRIDE_FRAMES)
                return Push(True, witness.spot() != start, interrupted)
            if interrupted or (faced and spot != start) or faced > _TURN_FRAMES:
                return Push(faced > 0, spot != start, interrupted)
        return Push(faced > 0, witness.spot() != start, False)
