"""FireRed and Emerald. Fields are named after the symbols of pret's decompilations."""

import struct
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from audit.witnesses.base import Critter, Person, Spot, Tile, Witness
from audit.witnesses.printers import Printers, glyphs, passage
from clankie import Emulator


@dataclass(frozen=True, kw_only=True)
class Symbols:
    main: int
    tasks: int
    save_block1_ptr: int
    lock_field_controls: int
    in_help_system: int | None
    vmap: int
    map_header: int
    object_events: int
    player_avatar: int
    text_printers: int
    string_var4: int
    displayed_string_battle: int
    battle_type_flags: int
    battle_mons: int
    battlers_count: int
    battle_outcome: int
    player_party: int
    bag_pockets: int
    action_selection_cursor: int
    move_selection_cursor: int
    menu: int
    party_menu: int
    naming_screen: int
    cb2_overworld_basic: int
    species_names: int
    move_names: int
    items: int
    money: int
    """In `SaveBlock1`."""
    encryption_key: int
    """In `SaveBlock2`."""
    primary_metatiles: int
    attributes: tuple[int, int]
    """The offset of `metatileAttributes` in a `Tileset`, and the size of each."""


_FIRERED = Symbols(
    main=0x030030F0,
    tasks=0x03005090,
    save_block1_ptr=0x03005008,
    lock_field_controls=0x03000F9C,
    in_help_system=0x0203F177,
    vmap=0x03005040,
    map_header=0x02036DFC,
    object_events=0x02036E38,
    player_avatar=0x02037078,
    text_printers=0x02020034,
    string_var4=0x02021D18,
    displayed_string_battle=0x0202298C,
    battle_type_flags=0x02022B4C,
    battle_mons=0x02023BE4,
    battlers_count=0x02023BCC,
    battle_outcome=0x02023E8A,
    player_party=0x02024284,
    bag_pockets=0x0203988C,
    action_selection_cursor=0x02023FF8,
    move_selection_cursor=0x02023FFC,
    menu=0x0203ADE4,
    party_menu=0x0203B0A0,
    naming_screen=0x0203998C,
    cb2_overworld_basic=0x080565A8,
    species_names=0x08245EE0,
    move_names=0x08247094,
    items=0x083DB028,
    money=0x290,
    encryption_key=0xF20,
    primary_metatiles=640,
    attributes=(0x14, 4),
)
_FIRERED_REV1 = replace(
    _FIRERED,
    cb2_overworld_basic=0x080565BC,
    species_names=0x08245F50,
    move_names=0x08247104,
    items=0x083DB098,
)
_EMERALD = Symbols(
    main=0x030022C0,
    tasks=0x03005E00,
    save_block1_ptr=0x03005D8C,
    lock_field_controls=0x03000F2C,
    in_help_system=None,
    vmap=0x03005DC0,
    map_header=0x02037318,
    object_events=0x02037350,
    player_avatar=0x02037590,
    text_printers=0x020201B0,
    string_var4=0x02021FC4,
    displayed_string_battle=0x02022E2C,
    battle_type_flags=0x02022FEC,
    battle_mons=0x02024084,
    battlers_count=0x0202406C,
    battle_outcome=0x0202433A,
    player_party=0x020244EC,
    bag_pockets=0x02039DD8,
    action_selection_cursor=0x020244AC,
    move_selection_cursor=0x020244B0,
    menu=0x0203CD90,
    party_menu=0x0203CEC8,
    naming_screen=0x02039F94,
    cb2_overworld_basic=0x08085E50,
    species_names=0x083185C8,
    move_names=0x0831977C,
    items=0x085839A0,
    money=0x490,
    encryption_key=0xAC,
    primary_metatiles=512,
    attributes=(0x10, 2),
)
CARTRIDGES = {
    "41cb23d8dccc8ebd7c649cd8fbb58eeace6e2fdc": _FIRERED,
    "dd5945db9b930750cb39d00c84da8571feebf417": _FIRERED_REV1,
    "f3ae088181bf583e55daf962a92bb46f4f1d07b7": _EMERALD,
}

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
        self._printers = Printers(self.read, at.text_printers, self._buffers)
        # `CB2_OverworldBasic`, and `CB2_Overworld` just after it, as Thumb pointers.
        self._map_callbacks = (at.cb2_overworld_basic + 1, at.cb2_overworld_basic + 13)

    def _name(self, table: int, size: int, index: int) -> str:
        return passage(self.read(table + size * index, 14))[0]

    def _player(self) -> int:
        return self._at.object_events + 0x24 * self.number(self._at.player_avatar + 5, 1)

    def _shows_map(self) -> bool:
        at = self._at
        helping = at.in_help_system and self.number(at.in_help_system, 1)
        return self.number(at.main + 4) in self._map_callbacks and not helping

    def spot(self) -> Spot | None:
        at = self._at
        if not self._shows_map():
            return None
        # The save block's position follows the camera. The decoders read the player's object.
        x, y, key = struct.unpack("<hhH", self.read(self.number(at.save_block1_ptr), 6))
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
        people_count, warp_count, wire_count, people, warps, wires = struct.unpack("<BBBxIII", events)
        records = [people + 0x18 * n + 4 for n in range(people_count)]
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
        block = self.number(self._at.save_block1_ptr)
        return block and self.number(block + self._at.money) ^ self._key()

    def cursors(self) -> dict[str, int]:
        at = self._at
        standard = ("start-menu", "shop-menu", "party-action-menu")
        cursors = dict.fromkeys(standard, self.number(at.menu + 2, 1))
        first, second, action = self.read(at.party_menu + 9, 3)
        # PARTY_ACTION_SWITCH and PARTY_ACTION_SOFTBOILED ask for a second member.
        if (slot := second if action in (8, 10) else first) < 6:
            cursors["party-menu"] = slot
        if self.number(at.battlers_count, 1) == 2:
            cursors["battle-action-menu"] = self.number(at.action_selection_cursor, 1)
            cursors["battle-move-menu"] = self.number(at.move_selection_cursor, 1)
        return cursors

    def keyboard(self) -> str | None:
        screen = self.number(self._at.naming_screen)
        return passage(self.read(screen + 0x1800, 16))[0] if screen else None

    def hear(self) -> list[str]:
        return self._printers.hear()

    def typing(self) -> str | None:
        return self._printers.typing()

    def holds(self, text: str) -> bool:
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
        is_laid = any(self.read(tiles + 64 * 17, 64))
        return bool(is_laid and paper.mean() > 0.5 and paper.all(axis=1).any())
