"""The practice cartridge, read by the structures of cartridge/src/state.h."""

import struct
from collections import Counter, defaultdict

import numpy as np
from numpy.typing import NDArray

from audit.witnesses.base import Critter, Person, Spot, Tile, Witness, letters
from clankie import Emulator

GAME = 0x03000000
CATALOGUE = 0x08000100
BATTLE, ACTORS, DIALOG, MENU = GAME + 44, GAME + 68, GAME + 164, GAME + 296
FIELD, KEYBOARD = 2, 3
WALKER, ODDITY = 1, 5


def _text(raw: bytes) -> str:
    return letters(raw.partition(b"\0")[0].decode("latin-1"))


class Practice(Witness):
    def __init__(self, emulator: Emulator) -> None:
        super().__init__(emulator)
        tables: tuple[int, ...] = struct.unpack("<5I", self.read(CATALOGUE, 20))
        self._maps, _, self._species, self._moves, self._items = tables
        self._heard: str | None = None

    def _name(self, record: int) -> str:
        return _text(self.read(self.number(record), 16))

    def _map(self) -> int:
        return self._maps + 36 * self.number(GAME + 11, 1)

    def spot(self) -> Spot | None:
        if self.number(GAME + 8, 1) != FIELD or self.in_battle():
            return None
        return Spot(self.number(GAME + 11, 1), *struct.unpack("bb", self.read(ACTORS, 2)))

    def facing(self) -> str:
        return ("north", "south", "west", "east")[self.number(ACTORS + 4, 1)]

    def steering(self) -> bool:
        return self.number(GAME + 9, 1) == WALKER

    def size(self) -> tuple[int, int]:
        width, height = self.read(self.number(self._map() + 8) + 13, 2)
        return width, height

    def tile(self, x: int, y: int) -> Tile:
        cells, kinds, stride = struct.unpack("<II4xB", self.read(self.number(self._map() + 8), 13))
        kind = kinds + 20 * self.number(cells + 2 * (y * stride + x), 2)
        ground, solid, elevation = self.read(kind + 16, 3)
        return Tile(bool(solid), elevation, ground <= 1)

    def people(self) -> list[Person]:
        actors = struct.iter_unpack("4b3x?4x", self.read(ACTORS + 12, 7 * 12))
        return [
            Person(number, (x, y), (from_x, from_y), True)
            for number, (x, y, from_x, from_y, present) in enumerate(actors, 1)
            if present
        ]

    def events(self) -> set[tuple[int, int]]:
        traps, warps, trap_count, warp_count = struct.unpack(
            "<II2xBB", self.read(self._map() + 20, 12)
        )
        records = [traps + 8 * n for n in range(trap_count)]
        records += [warps + 6 * n for n in range(warp_count)]
        return {struct.unpack("bb", self.read(record, 2)) for record in records}

    def in_battle(self) -> bool:
        return self.number(BATTLE, 1) != 0

    def outcome(self) -> str | None:
        return (None, "won", "lost", "fled")[self.number(BATTLE + 1, 1)]

    def against_trainer(self) -> bool:
        return self.number(BATTLE, 1) == 2

    def _critter(self, address: int) -> Critter:
        kind, level, hp, max_hp, *pp = self.read(address, 8)
        species = self._species + 16 * kind
        known = zip(self.read(species + 10, 4), pp, strict=True)
        moves = tuple((self._name(self._moves + 8 * move), left) for move, left in known if move)
        return Critter(self._name(species), level, hp, max_hp, moves)

    def fighters(self) -> list[Critter]:
        return [self._critter(GAME + 28 + 8 * self.number(BATTLE + 2, 1))]

    def foes(self) -> list[Critter]:
        return [self._critter(BATTLE + 4)]

    def party(self) -> list[Critter]:
        return [self._critter(GAME + 28 + 8 * slot) for slot in range(self.number(GAME + 13, 1))]

    def bag(self) -> Counter[str]:
        counts = enumerate(self.read(GAME + 18, 2))
        return +Counter({self._name(self._items + 8 * item): count for item, count in counts})

    def money(self) -> int:
        return self.number(GAME + 16, 2)

    def cursors(self) -> dict[str, int]:
        cursor = self.number(MENU + 2, 1)
        return defaultdict(lambda: cursor)

    def keyboard(self) -> str | None:
        return _text(self.read(GAME + 60, 8)) if self.number(GAME + 8, 1) == KEYBOARD else None

    def hear(self) -> list[str]:
        shown, printing, scrolled, first, second = struct.unpack(
            "???x64s64s", self.read(DIALOG, 132)
        )
        before = self._heard
        self._heard = None
        if shown and printing:
            self._heard = _text(second) if scrolled else _text(first) + _text(second)
        return [self._heard] if self._heard and self._heard != before else []

    def typing(self) -> str | None:
        return self._heard

    def holds(self, text: str) -> bool:
        return text in _text(self.read(DIALOG + 4, 64)) + _text(self.read(DIALOG + 68, 64))

    def hides_a_choice(self) -> bool:
        return self.number(GAME + 9, 1) == ODDITY

    def box_drawn(self, pixels: NDArray[np.uint8]) -> bool:
        # The navy ring of the frame, and the paper inside it.
        ring, paper = pixels[116, 4:236], pixels[121, 8:232]
        return bool((ring == ring[0]).all() and ring.max() < 160 and paper.min() > 230)
