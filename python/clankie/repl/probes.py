"""Watchpoints and breakpoints. A frame is never cut short, so they record and do not stop."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

import orjson

from clankie.errors import ClankieError
from clankie.repl.layout import Layout, Where

Trigger = Literal["change", "read", "run"]
_LARGEST = 4096
_HITS_SHOWN = 10
_CALLERS_SHOWN = 4


@dataclass(frozen=True, repr=False)
class Hit:
    frame: int
    function: str
    """Its name, or the instruction's address if no symbol covers that."""
    callers: tuple[str, ...]
    """The nearest first."""
    instruction: int
    registers: tuple[int, ...]
    """r0 to r14: after a change, and before a read or a breakpoint's instruction."""
    address: int
    """The first byte that changed or was read, or the breakpoint."""
    old: int | None
    new: int | None
    """The watched number before and after a change, or the byte if more than 4 are watched."""
    dma: bool
    """A transfer did it, while `function` ran."""

    def __repr__(self) -> str:
        what = f"{self.address:#010x}"
        if self.old is not None:
            what += f" {self.old} → {self.new}"
        elif self.address == self.instruction:
            what += " " + " ".join(f"r{n}={value:#x}" for n, value in enumerate(self.registers[:4]))
        chain = [self.function, *self.callers[:_CALLERS_SHOWN]]
        chain += ["…"] * (len(self.callers) > _CALLERS_SHOWN)
        return f"frame {self.frame}: {what}{' by DMA' * self.dma} in {' ← '.join(chain)}"


class Probe:
    """A watchpoint or a breakpoint. Iterating gives its hits, the oldest first."""

    def __init__(self, layout: Layout, where: Where, size: int, on: Trigger) -> None:
        if not (isinstance(size, int) and 1 <= size <= _LARGEST):
            raise ClankieError(f"size is from 1 to {_LARGEST} bytes, not {size!r}")
        place, emulator = layout.locate(where), layout.emulator
        emulator.read(place.address, size)
        offset = place.address & ~1 if on == "run" else place.address
        if place.pointer:
            offset -= int.from_bytes(emulator.read(place.pointer, 4), "little")
        self._layout, self._native = layout, emulator._native
        self._id = self._native.add_probe(on, place.pointer, offset % 2**32, size)
        self._title = f"{on} at {layout.name(place.address)!r}"
        if place.cipher:
            self._title += " (values as stored, encrypted)"
        self._told = 0

    @property
    def count(self) -> int:
        """All its hits. Only the last 1,000 are kept."""
        return self._native.probe_hits(self._id, 0)[0]

    def remove(self) -> None:
        """Stop recording. The hits stay."""
        self._native.remove_probe(self._id)

    def news(self) -> str:
        """The hits since the last call, as text."""
        fresh = self.count - self._told
        self._told += fresh
        return self._tell(fresh) if fresh else ""

    def __iter__(self) -> Iterator[Hit]:
        return iter(self._last(self.count))

    def __getitem__(self, index: int) -> Hit:
        return [*self][index]

    def __repr__(self) -> str:
        return self._tell(self.count)

    def _tell(self, count: int) -> str:
        hits = self._last(min(count, _HITS_SHOWN))
        cut = f", of which the last {len(hits)}" if count > len(hits) else ""
        head = f"{self._title}: {count:,} {'hit' if count == 1 else 'hits'}{cut}"
        return "\n".join([head, *(f"  {hit!r}" for hit in hits)])

    def _last(self, count: int) -> list[Hit]:
        hits, name = [], self._layout.symbols.function
        for fields in orjson.loads(self._native.probe_hits(self._id, count)[1]):
            # A compiler makes a long jump within a function with a call.
            sites = [fields["instruction"], *fields.pop("calls")]
            function, *callers = (found for found, _ in groupby(map(name, sites)))
            fields["registers"] = tuple(fields["registers"])
            hits.append(Hit(function=function, callers=tuple(callers), **fields))
        return hits
