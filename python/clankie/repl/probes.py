"""Watchpoints and breakpoints, whose hits name the game's functions."""

from dataclasses import dataclass

from clankie.emulator import WORK_RAM, Emulator
from clankie.errors import ClankieError
from clankie.repl.layout import Layout, Where

_SHOWN = 20
_LINK_REGISTER = 14


@dataclass(frozen=True)
class Hit:
    frame: int
    probe: str
    function: str
    """The one that wrote, or at a breakpoint the one that was reached."""
    instruction: int | None
    """Its address. `None` for a DMA."""
    registers: tuple[int, ...]
    """r0 to lr. At a function's start, the first four hold its arguments."""
    before: int | None = None
    after: int | None = None
    caller: str | None = None
    """At a breakpoint, where lr leads."""

    def __str__(self) -> str:
        if self.caller is None:
            what = f"{self.before} -> {self.after}, by {self.function}"
        else:
            what = f"from {self.caller}, with {', '.join(map(hex, self.registers[:4]))}"
        return f"frame {self.frame}: {self.probe} {what}"


class Hits(list[Hit]):
    dropped = 0
    """Those beyond the 10,000 that are kept."""

    def __repr__(self) -> str:
        more = max(len(self) - _SHOWN, 0) + self.dropped
        lines = [*map(str, self[:_SHOWN]), *[f"and {more} more"] * bool(more)]
        return "\n".join(lines) or "no hits"


class Probes:
    """Those of one game."""

    def __init__(self, emulator: Emulator, layout: Layout) -> None:
        self._native, self._layout = emulator._native, layout
        self._set: list[tuple[int, int]] = []
        self._hits = Hits()

    def watch(self, where: Where, size: int) -> None:
        address = self._layout.locate(where).address
        if size not in (1, 2, 4):
            raise ClankieError(f"a watchpoint has 1, 2 or 4 bytes, not {size!r}")
        if not any(start <= address <= start + length - size for start, length in WORK_RAM):
            raise ClankieError(f"only work RAM can be watched, and {address:#010x} is not in it")
        self._change([*self._set, (address, size)])

    def break_at(self, where: Where) -> None:
        self._change([*self._set, (self._layout.locate(where).address & ~1, 0)])

    def clear(self) -> None:
        self._change([])

    def take(self) -> Hits:
        self._collect()
        hits, self._hits = self._hits, Hits()
        return hits

    def _change(self, probes: list[tuple[int, int]]) -> None:
        self._collect()
        self._set = [*dict.fromkeys(probes)]
        self._native.set_probes(self._set)

    def _collect(self) -> None:
        hits, dropped = self._native.take_hits()
        symbols = self._layout.symbols
        self._hits.dropped += dropped
        for index, frame, instruction, before, after, registers in hits:
            address, size = self._set[index]
            name = symbols.describe(address) or f"{address:#010x}"
            function = "a DMA" if instruction is None else symbols.function(instruction)
            facts = frame, name, function, instruction, tuple(registers)
            caller = symbols.function(registers[_LINK_REGISTER] & ~1)
            self._hits.append(Hit(*facts, before, after) if size else Hit(*facts, caller=caller))
