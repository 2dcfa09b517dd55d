"""Looking through memory, to work out where a game keeps something."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from heapq import merge
from itertools import islice
from typing import Self

import numpy as np
from numpy.typing import NDArray

from clankie.emulator import WORK_RAM, Emulator
from clankie.errors import ClankieError
from clankie.repl.layout import ENCRYPTED, Address, Block, Layout

_RAM = [Block(start, size) for start, size in WORK_RAM]
_ROW = 16
_MATCHES_SHOWN = 16


@dataclass(frozen=True, repr=False)
class Dump:
    address: int
    data: bytes

    def __repr__(self) -> str:
        lines = []
        for offset in range(0, len(self.data), _ROW):
            row = self.data[offset : offset + _ROW]
            text = "".join(chr(byte) if 32 <= byte < 127 else "." for byte in row)
            lines.append(f"{self.address + offset:08x}  {row.hex(' '):<47}  {text}")
        return "\n".join(lines)


_Numbers = NDArray[np.uint32]


@dataclass(frozen=True, eq=False)
class _Found:
    """The matches in one block, read plainly or decrypted, and their values when last read."""

    block: Block
    decrypted: bool
    offsets: NDArray[np.intp]
    values: _Numbers


@dataclass(frozen=True, repr=False, eq=False)
class Matches:
    """Addresses in RAM. Each method reads RAM again, and gives those that pass its test."""

    _layout: Layout
    _size: int
    _found: list[_Found]

    def equal(self, value: int) -> Self:
        """Those that hold `value` now."""
        if not isinstance(value, int) or not -(256**self._size) // 2 <= value < 256**self._size:
            advice = ": search_text finds words" if isinstance(value, str) else ""
            raise ClankieError(f"{value!r} is not a number that fits in size={self._size}{advice}")
        return self._narrow(lambda now, _: now == value % 256**self._size)

    def changed(self) -> Self:
        return self._narrow(np.not_equal)

    def unchanged(self) -> Self:
        return self._narrow(np.equal)

    def increased(self) -> Self:
        return self._narrow(np.greater)

    def decreased(self) -> Self:
        return self._narrow(np.less)

    def _narrow(self, test: Callable[[_Numbers, _Numbers], NDArray[np.bool_]]) -> Self:
        kept = []
        for found in self._followed():
            now = _numbers(self._layout.emulator, found.block, found.decrypted, self._size)
            now = now[found.offsets // self._size]
            keep = test(now, found.values)
            kept.append(replace(found, offsets=found.offsets[keep], values=now[keep]))
        return replace(self, _found=kept)

    def _followed(self) -> list[_Found]:
        """With each block where it lies now, and under its present key."""
        now = {(block.base, block.offset): block for block in self._layout.blocks()}
        return [
            replace(found, block=now.get((found.block.base, found.block.offset), found.block))
            for found in self._found
        ]

    def _each(self) -> Iterator[tuple[Address, int]]:
        def named(found: _Found) -> Iterator[tuple[Address, int]]:
            block, mark = found.block, ENCRYPTED if found.decrypted else ""
            for offset, value in zip(found.offsets.tolist(), found.values.tolist(), strict=True):
                address, name = block.address + offset, f"{block.base}+{block.offset + offset:#x}"
                name = name + mark if block.base else self._layout.symbols.describe(address)
                yield Address(address, name), value

        return merge(*map(named, self._followed()))

    def __len__(self) -> int:
        return sum(len(found.offsets) for found in self._found)

    def __iter__(self) -> Iterator[Address]:
        return (address for address, _ in self._each())

    def __repr__(self) -> str:
        shown = islice(self._each(), _MATCHES_SHOWN)
        rows = (f"{at:#010x} = {value}  {at.expression}".rstrip() for at, value in shown)
        lines = [f"matches: {len(self):,}", *rows]
        if len(self) > _MATCHES_SHOWN:
            lines.append("… narrow with equal(n), changed(), unchanged(), increased(), decreased()")
        return "\n".join(lines)


def search(
    emulator: Emulator, value: int | bytes | None, size: int, layout: Layout | None = None
) -> Matches:
    """Without a value, every aligned address matches. Without a layout, RAM is taken as it lies."""
    if isinstance(value, bytes):
        size = 1
    elif size not in (1, 2, 4):
        raise ClankieError(f"size is 1, 2 or 4 bytes, not {size!r}")
    layout = layout or Layout(emulator)
    blocks = layout.blocks()
    moving = [block for block in blocks if block.moves]
    views = [(block, False) for block in (*_RAM, *moving)]
    views += [(block, True) for block in blocks if block.key and not isinstance(value, bytes)]
    found = []
    for block, decrypted in views:
        numbers = _numbers(emulator, block, decrypted, size)
        offsets = np.arange(0, block.size, size)
        if isinstance(value, bytes):
            offsets = offsets[: max(block.size - len(value) + 1, 0)]
            for index, byte in enumerate(value):
                offsets = offsets[numbers[offsets + index] == byte]
        # What lies in a block that moves is found there, and not a second time in RAM.
        for other in () if block.base else moving:
            within = offsets + (block.address - other.address)
            offsets = offsets[(within < 0) | (within >= other.size)]
        found.append(_Found(block, decrypted, offsets, numbers[offsets // size]))
    matches = Matches(layout, size, found)
    return matches if value is None or isinstance(value, bytes) else matches.equal(value)


def _numbers(emulator: Emulator, block: Block, decrypted: bool, size: int) -> _Numbers:
    numbers = np.frombuffer(emulator.read(block.address, block.size), f"<u{size}")
    if decrypted:
        numbers = numbers ^ np.frombuffer(block.mask(size), f"<u{size}")
    return numbers.astype(np.uint32)
