"""Files of JSON lines, read in constant memory and past any damage."""

import json
import os
import time
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

import orjson

from clankie._support.textfiles import UnreadableError, open_text

Line = dict[str, Any]

# Eight times what is written, which leaves room for a tool that has escaped and spaced it out.
MAX_LINE_CHARACTERS = 2 * 1024 * 1024
_POLL_SECONDS = 0.1
# Reading gives up on a line this long, and after this many in a row that hold nothing.
_MAX_SKIPPED_CHARACTERS = 64 * 1024 * 1024
_MAX_BARREN_LINES = 100_000
# orjson and pydantic write 255 levels of nesting. A line may have 63, which leaves room around it.
_SPARE_LEVELS = 192
# A power cut leaves zeros, joined files have marks in the middle, and DOS ends a file with Ctrl-Z.
_PADDING = " \t\n\0\ufeff\x1a"


@dataclass(frozen=True, slots=True)
class Fault:
    """A line that could not be read."""

    line: int
    problem: str

    def __str__(self) -> str:
        return f"line {self.line}: {self.problem}"


def read(
    path: Path, growing: Callable[[], bool] | None = None
) -> Generator[tuple[int, Line | Fault], None, None]:
    """Each line that is not blank, by number. At the end, waits for as long as it is `growing`."""
    number = barren = 0
    with open_text(path) as file:
        try:
            for number, text in enumerate(_texts(file, growing), 1):
                barren += 1
                if text is None:
                    yield number, Fault(number, f"longer than {MAX_LINE_CHARACTERS:,} characters")
                elif data := text.strip(_PADDING).encode(errors="surrogateescape"):
                    if (line := _parse(data)) is None:
                        problem = "not a JSON object" if text.endswith("\n") else "cut short"
                        yield number, Fault(number, problem)
                    else:
                        barren = 0
                        yield number, line
                if barren > _MAX_BARREN_LINES:
                    raise UnreadableError(
                        path, f"{_MAX_BARREN_LINES:,} lines in a row hold nothing"
                    )
        except UnreadableError as error:
            yield number + 1, Fault(number + 1, f"nothing more is read: {error.cause}")


def objects(path: Path) -> Iterator[Line]:
    """The lines that can be read, for logs that other programs write to as well."""
    return (line for _, line in read(path) if not isinstance(line, Fault))


def tail(path: Path, size: int) -> list[Line]:
    """The readable lines in the last `size` bytes. None are found unless it is plain UTF-8."""
    with path.open("rb") as file:
        file.seek(max(file.seek(0, os.SEEK_END) - size, 0))
        return [line for data in file.read(size).splitlines() if (line := _parse(data))]


def _texts(file: TextIO, growing: Callable[[], bool] | None) -> Iterator[str | None]:
    """Each line, or `None` for one that is too long to keep."""
    text, length = "", 0
    while True:
        if piece := file.readline(MAX_LINE_CHARACTERS):
            fitted, length = length <= MAX_LINE_CHARACTERS, length + len(piece)
            text = text + piece if length <= MAX_LINE_CHARACTERS else ""
            if fitted and not text:
                yield None
            if length > _MAX_SKIPPED_CHARACTERS:
                raise UnreadableError("", "the line before does not end")
            if piece.endswith("\n"):
                if text:
                    yield text
                text, length = "", 0
        elif growing is None:
            break
        elif growing():
            time.sleep(_POLL_SECONDS)
        else:
            # Read once more: the writer may have written its last since the end was seen.
            growing = None
    if text:
        yield text


def _parse(data: bytes) -> Line | None:
    try:
        value = orjson.loads(data)
    except ValueError:
        # JavaScript cuts text by UTF-16 units, and can leave half an emoji, which orjson refuses.
        try:
            text = json.dumps(json.loads(data.decode()), ensure_ascii=False)
            value = orjson.loads(text.encode(errors="replace"))
        except (ValueError, RecursionError):
            return None
    return value if isinstance(value, dict) and _shallow(value) else None


def _shallow(value: object) -> bool:
    for _ in range(_SPARE_LEVELS):
        value = [value]
    try:
        orjson.dumps(value)
    except TypeError:
        return False
    return True
