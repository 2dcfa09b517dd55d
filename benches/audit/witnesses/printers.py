"""Gen III text, followed through `sTextPrinters` as the game types it."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from string import ascii_lowercase, ascii_uppercase, digits

_LETTERS = {
    **dict(enumerate(digits + "!?.", 0xA1)),
    **dict(enumerate(ascii_uppercase + ascii_lowercase, 0xBB)),
    **dict(enumerate(("PK", "MN", "PO", "Ké", "BL", "OC", "K"), 0x53)),
    0x1B: "é",
    0x34: "Lv",
    0xB8: ",",
}
_ICONS = {
    b"\xf8" + bytes([code]): name
    for code, name in enumerate(("A", "B", "L", "R", "START", "SELECT"))
} | {b"\xf9" + bytes([code]): name for code, name in enumerate(("Lv", "PP", "ID", "No"), 5)}
# A code with its arguments, by `GetExtCtrlCodeLength`, or a run of plain glyphs.
_UNIT = re.compile(
    rb"\xfc(?:\x04...|[\x0b\x10]..|[\x01-\x03\x05\x06\x08\x0c-\x0e\x11-\x14].|.)"
    rb"|[\xf7-\xf9\xfd].|[\xfa\xfb\xff]|[\x00-\xf6\xfe]+",
    re.DOTALL,
)
_BREAKS = (b"\xfa", b"\xfb", b"\xfc\x0f", b"\xff")
SIZE, ACTIVE, STATE = 0x24, 0x1B, 0x1C
_HANDLE_CHAR, _SCROLL = 0, 4


class Alphabet:
    def __init__(self, letters: dict[int, str], icons: dict[bytes, str]) -> None:
        self._letters, self._icons = letters, icons
        self._unlettered = bytes(code for code in range(256) if code not in letters)

    def glyphs(self, raw: bytes) -> str:
        return raw.translate(None, self._unlettered).decode("latin-1").translate(self._letters)

    def passage(self, raw: bytes) -> tuple[str, int]:
        """The letters up to the first break, and the offset just past that."""
        text = ""
        for unit in _UNIT.finditer(raw):
            code = unit[0]
            if code in _BREAKS:
                return text, unit.end()
            is_plain = code[0] < 0xF7 or code[0] == 0xFE
            text += self.glyphs(code) if is_plain else self._icons.get(code, "")
        return text, len(raw)


ENGLISH = Alphabet(_LETTERS, _ICONS)
FRENCH = Alphabet(
    _LETTERS | {0x2C: "er", 0xA0: "re", 0x34: "N.", 0x58: "O", 0x59: "C"},
    _ICONS | {b"\xf9\x05": "N.", b"\xf9\x08": "N"},
)


@dataclass
class _Progress:
    text: str
    end: int
    at: int
    # A frame may end between a printer's reading the end of its string and its stopping.
    more: bool


class Printers:
    def __init__(
        self, read: Callable[[int, int], bytes], table: int, buffers: list[int], alphabet: Alphabet
    ) -> None:
        self._read, self._table, self._buffers, self._alphabet = read, table, buffers, alphabet
        self._last = b""
        self._running: dict[int, _Progress] = {}

    def typing(self) -> str | None:
        return next((progress.text for progress in self._running.values()), None)

    def _table_now(self) -> bytes:
        return self._read(self._table, 32 * SIZE)

    def hear(self) -> list[str]:
        table = self._table_now()
        if table == self._last:
            return []
        self._last, before, self._running = table, self._running, {}
        begun = []
        active, window = table[ACTIVE::SIZE], -1
        while (window := active.find(1, window + 1)) >= 0:
            printer = table[window * SIZE :][:SIZE]
            at, progress = int.from_bytes(printer[:4], "little"), before.get(window)
            if progress is None or not progress.at <= at <= progress.end + 16:
                start = self._start(printer, at)
            elif at > progress.end or (
                at == progress.end and printer[STATE] in (_HANDLE_CHAR, _SCROLL) and progress.more
            ):
                start = progress.end
            else:
                progress.at, self._running[window] = at, progress
                continue
            raw = self._read(start, 256)
            text, length = self._alphabet.passage(raw)
            self._running[window] = _Progress(text, start + length, at, raw[length - 1] != 0xFF)
            begun += [text] if text else []
        return begun

    def _start(self, printer: bytes, at: int) -> int:
        """Where a string begins that is first seen at `at`. A frame types one glyph at most."""
        pen_moved = printer[6] != printer[8]
        return next((start for start in self._buffers if 0 <= at - start <= 16), at - pen_moved)
