"""Numbers, pointers and text in memory."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from clankie._support.names import folded
from clankie.emulator import WORK_RAM
from clankie.errors import ClankieError
from clankie.repl.layout import Address, Layout, Place, Where

_SIZES = {"u8": 1, "i8": 1, "u16": 2, "i16": 2, "u32": 4, "i32": 4, "pointer": 4}
_ROM = 0x0800_0000
_LONGEST_TEXT = 1000
_TEXT_SHOWN = 60
_ROWS_SHOWN = 30
_PLAIN_MARKS = str.maketrans("‘’“”", "''\"\"")


@dataclass(frozen=True, repr=False)
class Listing:
    """Addresses, each with a remark."""

    rows: list[tuple[Address, str]]

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[Address]:
        return (address for address, _ in self.rows)

    def __repr__(self) -> str:
        lines = [f"{address!r}  {remark}".rstrip() for address, remark in self.rows[:_ROWS_SHOWN]]
        more = len(self) - len(lines)
        return "\n".join(
            [f"matches: {len(self):,}", *lines, *[f"… and {more:,} more"] * (more > 0)]
        )


def read(layout: Layout, where: Where, kind: str, count: int | None) -> Any:
    place, emulator = layout.locate(where), layout.emulator
    if not (count is None or (isinstance(count, int) and count > 0)):
        raise ClankieError(f"count is a whole number, 1 or more, not {count!r}")
    if kind == "text":
        return _text_at(layout, place.address, count or _LONGEST_TEXT)
    size = _size(kind, "text")
    data = _ciphered(place, size, emulator.read(place.address, size * (count or 1)))
    numbers = [
        int.from_bytes(data[at : at + size], "little", signed=kind[0] == "i")
        for at in range(0, len(data), size)
    ]
    values = [*map(layout.name, numbers)] if kind == "pointer" else numbers
    return values if count else values[0]


def write(layout: Layout, where: Where, value: int, kind: str) -> None:
    place, size = layout.locate(where), _size(kind)
    if place.cipher and place.cipher.sealed:
        raise ClankieError("a checksum covers this, and the game would make a Bad Egg of a change")
    try:
        data = int.to_bytes(value, size, "little", signed=kind[0] == "i")
    except (OverflowError, TypeError):
        raise ClankieError(f"{value!r} is not a number that fits in a {kind}") from None
    layout.emulator.write(place.address, _ciphered(place, size, data))


def search_text(layout: Layout, text: str) -> Listing:
    """Case and accents do not count, and a space stands for a line break too."""
    if not isinstance(text, str) or not text.strip():
        raise ClankieError(f"give the words to look for, not {text!r}")
    glyphs = [_plain(layout.text(bytes([code]))) for code in range(256)]
    pattern = re.compile(_spelling(_plain(text), glyphs))
    emulator, rows = layout.emulator, []
    for start, size in (*WORK_RAM, (_ROM, emulator.cartridge.size)):
        for match in pattern.finditer(emulator.read(start, size)):
            address = start + match.start()
            rows.append((address, repr(_text_at(layout, address, _TEXT_SHOWN))))
    return Listing([(layout.name(address), words) for address, words in rows])


def _spelling(text: str, glyphs: list[str]) -> bytes:
    """The ways to write `text`. Some glyphs, such as `…` and `Lv`, are several letters."""

    def any_glyph(letters: str) -> bytes:
        codes = bytes(code for code, glyph in enumerate(glyphs) if glyph == letters)
        if not codes:
            raise ClankieError(f"the game has no character for {letters!r}")
        return b"[%s]" % re.escape(codes)

    def part(letters: str) -> bytes:
        if len(letters) == 1:
            return any_glyph(letters)
        return b"(?:%s|%s)" % (any_glyph(letters), b"".join(map(any_glyph, letters)))

    long = sorted({re.escape(glyph) for glyph in glyphs if len(glyph) > 1}, key=len, reverse=True)
    return b"".join(map(part, re.findall("|".join([*long, "."]), text, re.DOTALL)))


def _plain(text: str) -> str:
    return re.sub(r"\s+", " ", folded(text.translate(_PLAIN_MARKS)))


def _text_at(layout: Layout, address: int, most: int) -> str:
    """Stops short at the end of a region."""
    ends = (*WORK_RAM, (_ROM, layout.emulator.cartridge.size))
    room = next(
        (start + size - address for start, size in ends if 0 <= address - start < size), most
    )
    return layout.text(layout.emulator.read(address, min(most, room)))


def _size(kind: str, *others: str) -> int:
    if not isinstance(kind, str) or kind not in _SIZES:
        raise ClankieError(f"no type is called {kind!r}: use {', '.join([*_SIZES, *others])}")
    return _SIZES[kind]


def _ciphered(place: Place, size: int, data: bytes) -> bytes:
    """Encrypts or decrypts."""
    if place.cipher is None:
        return data
    mask = place.cipher.mask(size)[place.address - place.cipher.address :]
    if len(mask) < len(data):
        raise ClankieError("that runs past the end of what is encrypted")
    return bytes(a ^ b for a, b in zip(data, mask, strict=False))
