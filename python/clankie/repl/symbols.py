"""A cartridge's symbols: from a name to its address, and back."""

import difflib
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable

from clankie.errors import ClankieError

_SUGGESTED = 5
_BIOS_END = 0x4000


class Symbols:
    """Only a `complete` list can say what an address lies in: a partial one has gaps."""

    def __init__(self, symbols: Iterable[tuple[int, str]], *, complete: bool) -> None:
        self.complete = complete
        # Assemblers add labels such as `.text` and `$t`, and our own tables `map:PalletTown`.
        self._sorted = sorted(s for s in symbols if s[1][0] not in ".$" and ":" not in s[1])
        self._addresses: dict[str, list[int]] = defaultdict(list)
        for address, name in self._sorted:
            self._addresses[name].append(address)

    def address(self, name: str) -> int:
        match self._addresses.get(name, []):
            case [address]:
                return address
            case []:
                raise ClankieError(f"no symbol is called {name!r}{self._advice(name)}")
            case several:
                listed = ", ".join(f"{address:#010x}" for address in several)
                raise ClankieError(f"several symbols are called {name!r}: use one of {listed}")

    def matching(self, part: str) -> list[tuple[int, str]]:
        return [symbol for symbol in self._sorted if part.casefold() in symbol[1].casefold()]

    def around(self, address: int) -> tuple[int, str] | None:
        """The symbol that an address lies in."""
        index = bisect_right(self._sorted, address, key=lambda symbol: symbol[0])
        if not index:
            return None
        start, _ = symbol = self._sorted[index - 1]
        within = self.complete and _region(start) == _region(address)
        return symbol if start == address or within else None

    def describe(self, address: int) -> str:
        """Such as `gPlayerParty+0x56`. Empty if no symbol is known there."""
        start, name = self.around(address) or (address, "")
        return f"{name}+{address - start:#x}" if address > start else name

    def function(self, address: int) -> str:
        """The name of the function with an instruction there, or else the address."""
        if address < _BIOS_END:
            return "the BIOS"
        # Some tools set the lowest bit of a Thumb function's address.
        symbol = self.around(address | 1) or self.around(address)
        return symbol[1] if symbol else f"{address:#010x}"

    def _advice(self, name: str) -> str:
        near = [found for _, found in self.matching(name)] or difflib.get_close_matches(
            name, self._addresses, _SUGGESTED, cutoff=0.8
        )
        if near:
            return f": did you mean {', '.join(sorted(set(near), key=len)[:_SUGGESTED])}?"
        return "" if self.complete else ": load_symbols(path) reads the game's symbol file"


def _region(address: int) -> int:
    """A cartridge may fill two of the bus's regions."""
    return min(address >> 24, 8)
