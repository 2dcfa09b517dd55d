"""What a witness can tell of a game."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clankie import Emulator

_NOT_COMPARED = re.compile(r"[^0-9A-Za-zé!?.,]")


def letters(text: str) -> str:
    """Text as it is compared: without spaces, and signs that can be spelt in several ways."""
    return _NOT_COMPARED.sub("", text)


class Spot(NamedTuple):
    map: int
    x: int
    y: int


class Tile(NamedTuple):
    solid: bool
    elevation: int
    plain: bool
    """Floor or grass: nothing that fences, slides or warps."""

    @property
    def open(self) -> bool:
        """Surely not solid. Rails, for one, stop a walker and have no collision bit."""
        return self.plain and not self.solid


class Person(NamedTuple):
    local_id: int
    at: tuple[int, int]
    leaving: tuple[int, int]
    visible: bool


class Critter(NamedTuple):
    species: str
    level: int
    hp: int
    max_hp: int
    moves: tuple[tuple[str, int], ...]
    """Each name, with its PP."""


class Witness(ABC):
    """One emulator's game. Names and text come as `letters`."""

    def __init__(self, emulator: Emulator) -> None:
        self.emulator = emulator
        # A replay reads several times a frame, and the public method checks its arguments.
        self.read = emulator._native.read

    def number(self, address: int, size: int = 4) -> int:
        return int.from_bytes(self.read(address, size), "little")

    @abstractmethod
    def spot(self) -> Spot | None:
        """Where the player is, while the map is on screen."""

    @abstractmethod
    def facing(self) -> str: ...

    @abstractmethod
    def steering(self) -> bool:
        """No script has taken the controls."""

    @abstractmethod
    def size(self) -> tuple[int, int]: ...

    @abstractmethod
    def tile(self, x: int, y: int) -> Tile: ...

    @abstractmethod
    def people(self) -> list[Person]:
        """Those on this map whom the game is running, other than the player."""

    @abstractmethod
    def events(self) -> set[tuple[int, int]]:
        """The tiles of this map on which a warp lies or someone may appear."""

    @abstractmethod
    def in_battle(self) -> bool: ...

    @abstractmethod
    def outcome(self) -> str | None:
        """The phase with which the present battle ends, once the game has decided it."""

    @abstractmethod
    def against_trainer(self) -> bool: ...

    @abstractmethod
    def fighters(self) -> list[Critter]: ...

    @abstractmethod
    def foes(self) -> list[Critter]: ...

    @abstractmethod
    def party(self) -> list[Critter]: ...

    @abstractmethod
    def bag(self) -> Counter[str]: ...

    @abstractmethod
    def money(self) -> int: ...

    @abstractmethod
    def cursors(self) -> dict[str, int]:
        """The entry that each kind of menu points at, if it is open."""

    @abstractmethod
    def keyboard(self) -> str | None:
        """What is typed, if the keyboard is up."""

    @abstractmethod
    def hear(self) -> list[str]:
        """The passages that began to be typed on the last frame. Call it on every frame.

        A passage runs up to the next place at which the box is cleared or scrolled.
        """

    @abstractmethod
    def typing(self) -> str | None:
        """The passage that is being typed, or that waits to be turned, as `hear` last found."""

    @abstractmethod
    def holds(self, text: str) -> bool:
        """The game has this text somewhere, and may have drawn it at one go."""

    def filmed_at(self) -> tuple[int, int] | None:
        """Where the player stands while a script may have the camera elsewhere."""
        return None

    def hides_a_choice(self) -> bool:
        """The game asks something in a way that it keeps from the decoders on purpose."""
        return False

    def running(self) -> list[int]:
        """The addresses of the code that owns the screen, to tell one fault from another."""
        return []

    @abstractmethod
    def box_drawn(self, pixels: NDArray[np.uint8]) -> bool:
        """A picture of the map has a text box along its foot."""
