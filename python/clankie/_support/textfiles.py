"""Text files as people have them: UTF-8, -16 or -32, marked or not, any line ending, or gzipped."""

import gzip
import io
import json
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TextIO

from clankie._support.files import expanded
from clankie.errors import ClankieError

MAX_INFLATED_BYTES = 16 << 30
_GZIP = b"\x1f\x8b"


class UnreadableError(ClankieError):
    """A file that cannot be read, or not to its end. `cause` is the reason without the name."""

    def __init__(self, path: str | os.PathLike[str], cause: str) -> None:
        super().__init__(path, cause)
        self.path, self.cause = os.fspath(path), cause

    def __str__(self) -> str:
        return f"cannot read {self.path!r}: {self.cause}"


def read_text(path: str | os.PathLike[str], limit: int, descriptor: int | None = None) -> str:
    """The whole file, with `\\n` line endings. `limit` is in bytes, counted after inflating.

    With a `descriptor` that is read, and `path` only names it in errors.
    """
    with _opened(path, limit, limit, descriptor) as file:
        data = file.read()
    encoding = json.detect_encoding(data)
    try:
        return io.TextIOWrapper(io.BytesIO(data), encoding).read()
    except UnicodeDecodeError as error:
        line = error.object[: error.start].decode(encoding, "replace").count("\n") + 1
        cause = f"line {line} is neither UTF-8 nor UTF-16; save the file as UTF-8"
        raise UnreadableError(path, cause) from None


@contextmanager
def open_text(
    path: str | os.PathLike[str], max_inflated: int = MAX_INFLATED_BYTES
) -> Iterator[TextIO]:
    """A stream with `\\n` line endings. Opening it or any read may raise `UnreadableError`.

    Bad UTF-8 comes as surrogate escapes, so that a character caught half-written in a growing file
    becomes whole again. Bound a line's length by passing it to `readline`.
    """
    with _opened(path, None, max_inflated) as file:
        encoding = json.detect_encoding(file.peek(4)[:4])
        errors = "surrogateescape" if encoding.startswith("utf-8") else "replace"
        with io.TextIOWrapper(file, encoding, errors) as text:
            yield text


@contextmanager
def _opened(
    path: str | os.PathLike[str],
    max_plain: int | None,
    max_inflated: int,
    descriptor: int | None = None,
) -> Iterator["io.BufferedReader[_Bounded]"]:
    with _explained(path):
        name = expanded(path) if descriptor is None else descriptor
        file = open(name, "rb", closefd=descriptor is None)  # noqa: SIM115
    with file:
        with _explained(path):
            packed = file.peek(2).startswith(_GZIP)
        source = gzip.GzipFile(fileobj=file) if packed else file
        with io.BufferedReader(_Bounded(path, source, max_inflated if packed else max_plain)) as it:
            yield it


@contextmanager
def _explained(path: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise UnreadableError(path, "its gzip data is damaged or cut short") from None
    except (OSError, ValueError) as error:
        raise UnreadableError(path, str(getattr(error, "strerror", None) or error)) from None


class _Bounded(io.RawIOBase):
    def __init__(
        self, path: str | os.PathLike[str], source: io.BufferedIOBase, limit: int | None
    ) -> None:
        self._path, self._source, self._limit, self._count = path, source, limit, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        # One read of the source, so that what precedes damage is delivered before the error.
        with _explained(self._path):
            count = self._source.readinto1(buffer)
        self._count += count
        if self._limit is not None and self._count > self._limit:
            raise UnreadableError(self._path, f"it is over the limit of {_size(self._limit)}")
        return count


def _size(count: int) -> str:
    for unit, shift in (("GiB", 30), ("MiB", 20), ("KiB", 10)):
        if count % (1 << shift) == 0:
            return f"{count >> shift} {unit}"
    return f"{count:,} bytes"
