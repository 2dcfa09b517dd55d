"""Writes the address tables again, from the images and symbol files of all the editions.

A table holds every symbol that a string in the decoders names, and the games' maps and sprites.
`editions/table.rs` describes its form. The inputs are `roms/<key>.gba` and `symbols/poke<key>.sym`
in the test data.
"""

import os
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

import numpy as np

SOURCE = Path(__file__).parents[1] / "crates/gba_core/src"
DATA = Path(os.environ.get("CLANKIE_TEST_DATA") or Path.home() / ".cache/clankie/test-data")
SPRITE = "gObjectEventGraphicsInfo_"
ROM = 0x0800_0000
# Before this lie the header, and a directory for other programs that the game never reads.
CODE_START = 0x400


def named_in_decoders() -> set[str]:
    names: set[str] = set()
    for path in (SOURCE / "games/gen3").rglob("*.rs"):
        if "tests" not in path.relative_to(SOURCE).parts:
            code = path.read_text("utf-8").partition("#[cfg(test)]\nmod tests {")[0]
            for string in re.findall(r"""//.*|'"'|"((?:[^"\\]|\\[\s\S])*)\"""", code):
                names.update(re.findall(r"[A-Za-z_]\w+", string))
    return names


def editions_by_table() -> dict[str, list[str]]:
    records = (SOURCE / "editions/records.rs").read_text("utf-8")
    engines: dict[str, str] = {}
    for version, fields in re.findall(r"const (\w+): &Version =([^;]*);", records):
        own, like = re.findall(r"EngineId::(\w+)|\.\.\*(\w+)", fields)[0]
        engines[version] = own.lower() or engines[like]
    tables = defaultdict(list)
    for key, version in re.findall(r'key: "(\w+)",\s*version: (\w+)', records):
        tables[engines[version]].append(key)
    return tables


class Cartridge:
    def __init__(self, key: str) -> None:
        self.file = (DATA / f"roms/{key}.gba").read_bytes()
        self.image = np.frombuffer(self.file, "<u4")
        text = (DATA / f"symbols/poke{key}.sym").read_text("utf-8")
        self.lines = [(line[:8], line.rpartition(" ")[2]) for line in text.splitlines()]
        self.by_name = {name: address for address, name in self.lines}
        self.code_end = self.address("gScriptCmdTable")
        self.code = self.image[CODE_START // 4 : (self.code_end - ROM) // 4]
        # The indexes of the words that may be addresses: a small part of the code.
        self.pointers = np.flatnonzero(np.isin(self.code >> 24, (2, 3, 8)))
        self.targets = self.code[self.pointers]

    def address(self, name: str) -> int:
        return int(self.by_name[name], 16)

    def word(self, address: int) -> int:
        return int(self.image[(address - ROM) // 4])

    def mark(self, address: int) -> str:
        return f"{zlib.crc32(self.file[address - ROM : address - ROM + 8]) & 0xFF:x}"

    def cell(self, address: int) -> str:
        is_code = ROM <= address < self.code_end
        holders = self.pointers[self.targets == address | is_code]
        holder = f"{CODE_START + 4 * holders[0]:x}" if holders.size else ""
        if is_code:
            return f"{address:x}/{holder}/{self.mark(address)}"
        if address >= ROM and not holder:
            in_data = self.file.find(address.to_bytes(4, "little"), self.code_end - ROM)
            return f"{address:x}/{max(in_data, 0):x}?"
        return f"{address:x}/{holder}".rstrip("/")

    def maps(self) -> Iterator[tuple[str, str]]:
        names = {
            self.address(name.removesuffix("_MapScripts")): name.removesuffix("_MapScripts")
            for name in self.by_name
            if name.endswith("_MapScripts") and name.removesuffix("_MapScripts") in self.by_name
        }
        # The groups' lists lie one after another, just before the list of the groups.
        groups = self.address("gMapGroups")
        group = 0
        for slot in range(self.word(groups), groups, 4):
            group += slot == self.word(groups + 4 * group + 4)
            number, header = (slot - self.word(groups + 4 * group)) // 4, self.word(slot)
            if header in names:
                yield names[header], f"{group << 8 | number:x}//{self.mark(self.word(header))}"

    def sprites(self) -> Iterator[tuple[str, str]]:
        names = {
            self.address(name): name.removeprefix(SPRITE)
            for name in self.by_name
            if name.startswith(SPRITE)
        }
        table, number = self.address("gObjectEventGraphicsInfoPointers"), 0
        while (graphics := self.word(table + 4 * number)) in names:
            yield names[graphics], f"{number:x}"
            number += 1

    def column(self, wanted: set[str]) -> dict[str, list[str]]:
        """The cells of each name. Several source files may have a private symbol of one name."""
        cells = defaultdict(list)
        for address, name in sorted({line for line in self.lines if line[1] in wanted}):
            if not ROM <= int(address, 16) < ROM + CODE_START:
                cells[name].append(self.cell(int(address, 16)))
        for kind, numbered in (("map", self.maps()), ("sprite", self.sprites())):
            for name, cell in numbered:
                cells[f"{kind}:{name}"].append(cell)
        return cells


def table(keys: list[str], wanted: set[str]) -> str:
    columns = [Cartridge(key).column(wanted) for key in keys]
    lines = [" ".join(["#", *keys])]
    for name in sorted({name for each in columns for name in each}):
        for row in zip_longest(*(each.get(name, []) for each in columns), fillvalue="-"):
            lines.append(" ".join([name, *(row if len(set(row)) > 1 else row[:1])]))
    return "\n".join(lines) + "\n"


def main() -> None:
    wanted = named_in_decoders()
    for engine, keys in editions_by_table().items():
        path, text = SOURCE / f"editions/tables/{engine}.txt", table(keys, wanted)
        # An untouched file costs no rebuild.
        if not path.exists() or path.read_text("utf-8") != text:
            path.write_text(text, "utf-8", newline="\n")
            print(f"wrote {path.name}")


if __name__ == "__main__":
    main()
