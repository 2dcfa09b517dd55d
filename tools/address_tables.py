"""Writes the address tables again, from the symbol files of all the editions.

A table holds every symbol that a string in the decoders names, and the games' maps and sprites.
The symbol files are `symbols/poke<key>.sym` in the test data.
"""

import os
import re
from collections import defaultdict
from itertools import zip_longest
from pathlib import Path

SOURCE = Path(__file__).parents[1] / "crates/gba_core/src"
DATA = Path(os.environ.get("CLANKIE_TEST_DATA") or Path.home() / ".cache/clankie/test-data")
SPRITE = "gObjectEventGraphicsInfo_"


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


def column(key: str, wanted: set[str]) -> dict[str, list[int]]:
    """The addresses of each name. Several source files may have a private symbol of one name."""
    symbols = defaultdict(list)
    for line in (DATA / f"symbols/poke{key}.sym").read_text("utf-8").splitlines():
        address, *_, name = line.split()
        symbols[name].append(int(address, 16))
    kept = {}
    for name, addresses in symbols.items():
        if name in wanted:
            kept[name] = sorted(set(addresses))
        if f"{name}_MapScripts" in symbols:
            kept[f"map:{name}"] = addresses[:1]
        if name.startswith(SPRITE):
            kept[f"sprite:{name.removeprefix(SPRITE)}"] = addresses[:1]
    return kept


def table(keys: list[str], wanted: set[str]) -> str:
    columns = [column(key, wanted) for key in keys]
    lines = [" ".join(["#", *keys])]
    for name in sorted({name for each in columns for name in each}):
        for row in zip_longest(*(each.get(name, []) for each in columns)):
            lines.append(" ".join([name, *(f"{at:x}" if at else "-" for at in row)]))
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
