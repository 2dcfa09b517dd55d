"""Writes to a real game's memory, to set up in a moment what would take hours of play."""

import struct
from functools import cache
from itertools import permutations
from pathlib import Path

TABLES = Path(__file__).parent.parent / "crates/gba_core/src/editions/tables"
ATTACKS = 1
# No game uses the end of its work RAM.
SPARE_RAM = 0x0203FF00


def symbol_file(cartridge):
    """A cartridge's column of the address tables, as the text of a symbol file."""
    for path in TABLES.iterdir():
        keys, *rows = (line.split() for line in path.read_text().splitlines())
        if cartridge in keys:
            cells = ((row[0], row[min(keys.index(cartridge), len(row) - 1)]) for row in rows)
            return "".join(f"{cell.split('/')[0]} {name}\n" for name, cell in cells if cell != "-")
    raise KeyError(cartridge)


@cache
def addresses(cartridge):
    lines = symbol_file(cartridge).splitlines()
    return {name: int(address, 16) for address, name in map(str.split, lines)}


class Stage:
    def __init__(self, game, cartridge):
        self.game, self.emulator = game, game.emulator
        self.at = addresses(cartridge)
        self.hoenn = cartridge == "emerald"

    def read(self, address, form="I"):
        return struct.unpack(f"<{form}", self.emulator.read(address, struct.calcsize(form)))[0]

    def write(self, address, form, *values):
        self.emulator.write(address, struct.pack(f"<{form}", *values))

    @property
    def save(self):
        return self.read(self.at["gSaveBlock1Ptr"])

    def flag(self, flag, on=True):
        address = self.save + (0x1270 if self.hoenn else 0xEE0) + flag // 8
        self.write(address, "B", self.read(address, "B") & ~(1 << flag % 8) | on << flag % 8)

    def var(self, var, value):
        self.write(self.save + (0x139C if self.hoenn else 0x1000) + 2 * (var - 0x4000), "H", value)

    def repel(self, steps):
        self.var(0x4021 if self.hoenn else 0x4020, steps)

    def warp(self, symbol, x, y):
        """Loads the map with this symbol name, with the player at (x, y)."""
        group, number = divmod(self.at[f"map:{symbol}"], 256)
        self.write(self.save, "hhBBbxhh", x, y, group, number, -1, x, y)
        self.write(self.save + (0x1270 if self.hoenn else 0xEE0), "I", 0)  # The temporary flags.
        self.write(self.at["gMain"] + 4, "I", self.at["CB2_LoadMap"] | 1)
        self.game.wait(10)
        self.game.advance_dialog()

    def script(self, *commands):
        """Starts a map script: an address in the cartridge, or commands as bytes."""
        start = commands[0]
        if isinstance(start, bytes):
            start = SPARE_RAM
            self.emulator.write(start, b"".join(commands) + b"\x6b\x02")  # releaseall, end
        self.write(self.at["sGlobalScriptContext"], "BBxxII", 0, 1, 0, start)
        self.write(self.at["sGlobalScriptContextStatus"], "B", 0)
        self.write(self.at["sLockFieldControls"], "B", 1)

    def give(self, item, count=1, pocket=0):
        slot = self.read(self.at["gBagPockets"] + 8 * pocket)
        while self.read(slot, "H") not in (0, item):
            slot += 4
        key = self.read(self.read(self.at["gSaveBlock2Ptr"]) + (0xAC if self.hoenn else 0xF20), "H")
        self.write(slot, "HH", item, count ^ key)

    def member(self, slot):
        return self.at["gPlayerParty"] + 100 * slot

    def health(self, slot, hp):
        self.write(self.member(slot) + 86, "H", hp)

    def moves(self, slot, moves, pp=10):
        """Replaces a member's moves, by their numbers."""
        at = self.member(slot)
        key = self.read(at) ^ self.read(at + 4)
        words = [self.read(at + 32 + 4 * n) ^ key for n in range(12)]
        place = list(permutations(range(4)))[self.read(at) % 24].index(ATTACKS)
        moves = [*moves, 0, 0, 0][:4]
        block = struct.pack("<4H4B", *moves, *(pp if move else 0 for move in moves))
        words[3 * place : 3 * place + 3] = struct.unpack("<3I", block)
        self.write(at + 28, "H", sum(word + (word >> 16) for word in words) & 0xFFFF)
        self.write(at + 32, "12I", *(word ^ key for word in words))

    def forget_moves(self):
        for member in self.game.observe().party.members:
            self.moves(member.slot, [1])

    def beat_all_trainers(self):
        flags = self.save + (0x1270 if self.hoenn else 0xEE0) + 0x500 // 8
        self.emulator.write(flags, b"\xff" * ((0x360 if self.hoenn else 0x300) // 8))

    def wild_battle(self):
        """Paces in the grass until a battle waits for its first order."""
        for lap in range(200):
            seen = self.game.observe()
            if seen.battle:
                return self.game.advance_dialog().observation
            here = seen.overworld.position
            self.game.walk_to(here.x + (-1) ** lap, here.y)
        raise AssertionError("no wild battle came")

    def finish(self, action):
        """Repeats an action for as long as it only runs out of budget."""
        for _ in range(200):
            result = action()
            if result.stop_reason not in ("frame_bound_reached", "input_bound_reached"):
                return result
        raise AssertionError(f"repeating it leads nowhere: {result}")


def special(number, wait=True):
    """The script commands `special` and `waitstate`."""
    return struct.pack("<BH", 0x25, number) + b"\x27" * wait


def setvar(var, value):
    return struct.pack("<BHH", 0x16, var, value)


def givemon(species, level):
    return struct.pack("<BHB11x", 0x79, species, level)


def wild(species, level):
    """The script commands `setwildbattle` and `dowildbattle`."""
    return struct.pack("<BHBxxB", 0xB6, species, level, 0xB7)


def ids(menu):
    return [entry.id for entry in menu.entries]


def spot(seen):
    position = seen.overworld.position
    return position.map_id, position.x, position.y


def passages(result):
    return [(passage.kind, passage.x, passage.y) for passage in result.walk.passages]
