"""FireRed and Emerald."""

import struct
from collections import Counter
from functools import cache
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from audit.witnesses.addresses import CARTRIDGES, Symbols
from audit.witnesses.base import Critter, Person, Spot, Tile, Witness
from audit.witnesses.printers import Printers
from clankie import Emulator

_BORDER = 7
# His team stands in the party while he fights beside the player.
_STEVEN = (61226).to_bytes(4, "little")
# A personality picks one of these orders for the growth, attacks, effort and origin blocks.
_BLOCK_ORDERS = list(permutations("GAEO"))
# `B_OUTCOME_*`. The rest are plain endings.
_OUTCOMES = {
    1: "won",
    2: "lost",
    3: "lost",
    4: "fled",
    5: "fled",
    6: "opponent_fled",
    7: "caught",
    10: "opponent_fled",
}
_ROM_TEXT: dict[Symbols, str] = {}


@cache
def _unpack_member(raw: bytes) -> tuple[int, tuple[int, ...], bytes] | None:
    """The species, moves and PP in the first 80 bytes of a `Pokemon`, if they add up."""
    personality, trainer = struct.unpack_from("<II", raw)
    plain = (np.frombuffer(raw, "<u4", 12, 32) ^ np.uint32(personality ^ trainer)).tobytes()
    if sum(struct.unpack("<24H", plain)) & 0xFFFF != int.from_bytes(raw[28:30], "little"):
        return None
    growth, attacks = (12 * _BLOCK_ORDERS[personality % 24].index(block) for block in "GA")
    (species,) = struct.unpack_from("<H", plain, growth)
    return species, struct.unpack_from("<4H", plain, attacks), plain[attacks + 8 : attacks + 12]


class Gen3(Witness):
    def __init__(self, emulator: Emulator) -> None:
        super().__init__(emulator)
        self._at = at = CARTRIDGES[emulator.cartridge.sha1]
        self._buffers = [at.string_var4, at.displayed_string_battle]
        self._printers = Printers(self.read, at.text_printers, self._buffers, at.alphabet)
        # `CB2_OverworldBasic`, and `CB2_Overworld` just after it, as Thumb pointers.
        self._map_callbacks = (at.cb2_overworld_basic + 1, at.cb2_overworld_basic + 13)

    def _name(self, table: int, size: int, index: int) -> str:
        return self._at.alphabet.passage(self.read(table + size * index, 14))[0]

    def _save_block(self) -> int:
        return self.number(self._at.save_block1_ptr)

    def _player(self) -> int:
        return self._at.object_events + 0x24 * self.number(self._at.player_avatar + 5, 1)

    def _shows_map(self) -> bool:
        at = self._at
        helping = at.in_help_system and self.number(at.in_help_system, 1)
        return self.number(at.main + 4) in self._map_callbacks and not helping

    def spot(self) -> Spot | None:
        if not self._shows_map():
            return None
        # The save block's position follows the camera. The decoders read the player's object.
        x, y, key = struct.unpack("<hhH", self.read(self._save_block(), 6))
        # Crossing a seam takes several frames, during which it lies just off the new map.
        width, height = self.size()
        return Spot(key, x, y) if 0 <= x < width and 0 <= y < height else None

    def filmed_at(self) -> tuple[int, int] | None:
        x, y = struct.unpack("<hh", self.read(self._player() + 0x10, 4))
        return None if self.steering() else (x - _BORDER, y - _BORDER)

    def facing(self) -> str:
        way = self.number(self._player() + 0x18, 1) & 15
        return {1: "south", 2: "north", 3: "west", 4: "east"}.get(way, "nowhere")

    def steering(self) -> bool:
        at = self._at
        held = self.number(at.lock_field_controls, 1) or self.number(at.player_avatar + 6, 1)
        return not held and self._shows_map()

    def size(self) -> tuple[int, int]:
        width, height = struct.unpack("<II", self.read(self.number(self._at.map_header), 8))
        return width, height

    def tile(self, x: int, y: int) -> Tile:
        at = self._at
        width, cells = struct.unpack("<I4xI", self.read(at.vmap, 12))
        cell = self.number(cells + 2 * ((y + _BORDER) * width + x + _BORDER), 2)
        secondary, metatile = divmod(cell & 0x3FF, at.primary_metatiles)
        tileset = self.number(self.number(at.map_header) + 0x10 + 4 * secondary)
        offset, size = at.attributes
        behaviour = self.number(self.number(tileset + offset) + size * metatile, 1)
        # MB_NORMAL and MB_TALL_GRASS
        return Tile(cell & 0xC00 != 0, cell >> 12, behaviour in (0, 2))

    def people(self) -> list[Person]:
        records = struct.iter_unpack("<I4xB7x4h12x", self.read(self._at.object_events, 16 * 0x24))
        return [
            Person(
                local_id,
                (x - _BORDER, y - _BORDER),
                (from_x - _BORDER, from_y - _BORDER),
                not flags & 1 << 13,
            )
            for flags, local_id, x, y, from_x, from_y in records
            if flags & 1 and not flags & 1 << 16
        ]

    def events(self) -> set[tuple[int, int]]:
        events = self.read(self.number(self._at.map_header + 4), 16)
        people_count, warp_count, wire_count, people, warps, wires = struct.unpack(
            "<BBBxIII", events
        )
        records = [people + 0x18 * n + 4 for n in range(people_count)]
        # A map's script may have moved them, in the save block's copy.
        moved = self._save_block() + self._at.templates
        records += [moved + 0x18 * n + 4 for n in range(people_count)]
        records += [warps + 8 * n for n in range(warp_count)]
        records += [wires + 16 * n for n in range(wire_count)]
        return {struct.unpack("<hh", self.read(record, 4)) for record in records}

    def in_battle(self) -> bool:
        return self.read(self._at.main + 0x439, 1)[0] & 2 != 0

    def outcome(self) -> str | None:
        outcome = self.number(self._at.battle_outcome, 1)
        return _OUTCOMES.get(outcome, "ended") if outcome else None

    def against_trainer(self) -> bool:
        return self.number(self._at.battle_type_flags) & 8 != 0

    def _critter(self, species: int, moves: tuple[int, ...], pp: bytes, *vitals: int) -> Critter:
        known = zip(moves, pp, strict=True)
        named = tuple((self._name(self._at.move_names, 13, m), left) for m, left in known if m)
        level, hp, max_hp = vitals
        return Critter(self._name(self._at.species_names, 11, species), level, hp, max_hp, named)

    def _battlers(self, side: int) -> list[Critter]:
        found = []
        for battler in range(side, min(self.number(self._at.battlers_count, 1), 4), 2):
            raw = self.read(self._at.battle_mons + 0x58 * battler, 0x2E)
            species, *moves, pp, hp, level, max_hp = struct.unpack("<H10x4H16x4sHBxH", raw)
            found.append(self._critter(species, tuple(moves), pp, level, hp, max_hp))
        return found

    def fighters(self) -> list[Critter]:
        return self._battlers(0)

    def foes(self) -> list[Critter]:
        return self._battlers(1)

    def party(self) -> list[Critter]:
        records = struct.iter_unpack("<80s4xBxHH10x", self.read(self._at.player_party, 600))
        members = ((_unpack_member(raw), vitals) for raw, *vitals in records if raw[4:8] != _STEVEN)
        return [
            self._critter(*member, *vitals) for member, vitals in members if member and member[0]
        ]

    def _key(self) -> int:
        block = self.number(self._at.save_block1_ptr + 4)
        return block and self.number(block + self._at.encryption_key)

    def bag(self) -> Counter[str]:
        counts: Counter[str] = Counter()
        key = self._key() & 0xFFFF
        for slots, capacity in struct.iter_unpack("<IB3x", self.read(self._at.bag_pockets, 40)):
            pocket = self.read(slots, 4 * capacity) if slots else b""
            for item, count in struct.iter_unpack("<HH", pocket):
                if item:
                    counts[self._name(self._at.items, 44, item)] += count ^ key
        return +counts

    def money(self) -> int:
        block = self._save_block()
        return block and self.number(block + self._at.money) ^ self._key()

    def cursors(self) -> dict[str, int]:
        at = self._at
        standard = ("start-menu", "shop-menu", "party-action-menu")
        cursors = dict.fromkeys(standard, self.number(at.menu + 2, 1))
        if (slot := self._party_cursor()) is not None and slot < 6:
            cursors["party-menu"] = slot
        if self.number(at.battlers_count, 1) == 2:
            cursors["battle-action-menu"] = self.number(at.action_selection_cursor, 1)
            cursors["battle-move-menu"] = self.number(at.move_selection_cursor, 1)
        return cursors

    def _party_cursor(self) -> int | None:
        first, second, action = self.read(self._at.party_menu + 9, 3)
        # PARTY_ACTION_SWITCH and PARTY_ACTION_SOFTBOILED ask for a second member.
        return second if action in (8, 10) else first

    def keyboard(self) -> str | None:
        screen = self.number(self._at.naming_screen)
        return self._at.alphabet.passage(self.read(screen + 0x1800, 16))[0] if screen else None

    def hear(self) -> list[str]:
        return self._printers.hear()

    def typing(self) -> str | None:
        return self._printers.typing()

    def holds(self, text: str) -> bool:
        glyphs = self._at.alphabet.glyphs
        if self._at not in _ROM_TEXT:
            _ROM_TEXT[self._at] = glyphs(bytes(self.emulator.cartridge))
        return text in _ROM_TEXT[self._at] or text in glyphs(self.read(0x02000000, 0x40000))

    def running(self) -> list[int]:
        tasks = struct.iter_unpack("<I?35x", self.read(self._at.tasks, 16 * 0x28))
        pointers = [self.number(self._at.main + 4), *(code for code, active in tasks if active)]
        return [pointer & ~1 for pointer in pointers]

    def box_drawn(self, pixels: NDArray[np.uint8]) -> bool:
        paper = pixels[120:152, 24:216].min(axis=2) > 235
        # A ship's hull and a flash of lightning are white too, but are not on the first background.
        tiles = 0x0600_0000 + (self.number(0x0400_0008, 2) >> 8 & 31) * 0x800
        is_laid = any(
            cell & 0x3FF for cell in struct.unpack("<32H", self.read(tiles + 64 * 17, 64))
        )
        return bool(is_laid and paper.mean() > 0.5 and paper.all(axis=1).any())
