"""Looking through memory, to work out where a game keeps something."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from clankie.emulator import WORK_RAM, Emulator
from clankie.errors import ClankieError

_ADDRESSES = np.concatenate([np.arange(start, start + size) for start, size in WORK_RAM])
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


@dataclass(frozen=True, repr=False, eq=False)
class Matches:
    """Addresses in RAM. Each method reads RAM again, and gives those that pass its test."""

    _emulator: Emulator
    _size: int
    _offsets: NDArray[np.intp]
    _values: NDArray[np.uint32]

    def equal(self, value: int) -> Self:
        """Those that hold `value` now."""
        if not isinstance(value, int) or not -(256**self._size) // 2 <= value < 256**self._size:
            raise ClankieError(f"{value!r} is not a number that fits in size={self._size}")
        return self._narrow(np.equal, value % 256**self._size)

    def changed(self) -> Self:
        return self._narrow(np.not_equal, self._values)

    def unchanged(self) -> Self:
        return self._narrow(np.equal, self._values)

    def increased(self) -> Self:
        return self._narrow(np.greater, self._values)

    def decreased(self) -> Self:
        return self._narrow(np.less, self._values)

    def _narrow(self, test: np.ufunc, other: int | NDArray[np.uint32]) -> Self:
        now = _numbers(_ram(self._emulator), self._offsets, self._size)
        keep = test(now, other)
        return replace(self, _offsets=self._offsets[keep], _values=now[keep])

    def __len__(self) -> int:
        return len(self._offsets)

    def __iter__(self) -> Iterator[int]:
        return map(int, _ADDRESSES[self._offsets])

    def __repr__(self) -> str:
        shown = zip(self, self._values[:_MATCHES_SHOWN], strict=False)
        lines = [f"matches: {len(self):,}", *(f"{at:#010x} = {value}" for at, value in shown)]
        if len(self) > _MATCHES_SHOWN:
            lines.append("… narrow with equal(n), changed(), unchanged(), increased(), decreased()")
        return "\n".join(lines)


def search(emulator: Emulator, value: int | bytes | None, size: int) -> Matches:
    """Without a value, every aligned address matches."""
    ram = _ram(emulator)
    if isinstance(value, bytes):
        size, span = 1, max(len(value) - 1, 0)
        offsets = np.arange(len(ram) - span)
        for index, byte in enumerate(value):
            offsets = offsets[ram[offsets + index] == byte]
        # The two regions are not neighbours in the address space.
        offsets = offsets[_ADDRESSES[offsets + span] - _ADDRESSES[offsets] == span]
    elif size in (1, 2, 4):
        offsets = np.arange(0, len(ram), size)
    else:
        raise ClankieError(f"size is 1, 2 or 4 bytes, not {size!r}")
    found = Matches(emulator, size, offsets, _numbers(ram, offsets, size))
    return found if value is None or isinstance(value, bytes) else found.equal(value)


def _ram(emulator: Emulator) -> NDArray[np.uint8]:
    return np.frombuffer(b"".join(emulator.read(start, size) for start, size in WORK_RAM), np.uint8)


def _numbers(ram: NDArray[np.uint8], offsets: NDArray[np.intp], size: int) -> NDArray[np.uint32]:
    return ram.view(f"<u{size}")[offsets // size].astype(np.uint32)
