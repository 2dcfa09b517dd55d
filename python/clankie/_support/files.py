"""Private files, files that appear whole, and a lock that goes with its process."""

import gzip
import os
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import FileIO
from pathlib import Path

from clankie.errors import ClankieError


def expanded(path: str | os.PathLike[str]) -> Path:
    """As in a shell, `~name` stays as it is if nobody has that name. `Path.expanduser` raises."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def state_home() -> Path:
    return Path(os.environ.get("XDG_STATE_HOME") or "~/.local/state") / "clankie"


def open_private(path: Path, mode: str) -> FileIO:
    """Unbuffered, so that whatever was written survives the process."""
    return FileIO(path, mode, opener=lambda name, flags: os.open(name, flags, 0o600))


def write_whole(file: FileIO, data: bytes) -> None:
    """A write that a full disk cuts short returns as if nothing were wrong; the next one raises."""
    while data:
        data = data[file.write(data) :]


def gzipped(data: bytes) -> bytes:
    """Quickly, and with no date, so that the same data always gives the same file."""
    return gzip.compress(data, 1, mtime=0)


def gunzip(packed: bytes, limit: int) -> bytes | None:
    """`None` if it is damaged, cut short, or holds more than `limit` bytes."""
    inflater = zlib.decompressobj(wbits=31)
    try:
        data = inflater.decompress(packed, limit + 1)
    except zlib.error:
        return None
    return data if inflater.eof and len(data) <= limit else None


@contextmanager
def locked(path: Path, seconds: float = 0) -> Iterator[None]:
    """Raises `TimeoutError` if another holds the lock for longer. Dying releases it."""
    import filelock

    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with filelock.FileLock(path, timeout=seconds, mode=0o600):
        yield


def try_lock(file: FileIO, *, shared: bool = False) -> bool:
    """False if another open file holds the lock. Closing the file, or dying, releases it.

    This is for a file that is read while it is locked, which `locked` would forbid on Windows.
    """
    try:
        if sys.platform == "win32":
            import msvcrt

            # Windows keeps readers from locked bytes, so the byte lies far past the end.
            file.seek(2**30)
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
    except OSError:
        return False
    return True


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write, which takes the place of `path` only if all goes well."""
    try:
        path = expanded(path).resolve()
        if path.exists() and not path.is_file():
            raise ClankieError(f"cannot write {str(path)!r}: it is not a plain file")
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f".{os.getpid()}-{path.name[-100:]}")
        draft.touch()
        try:
            yield draft
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise ClankieError(f"cannot write {str(path)!r}: {error.strerror}") from None


def write_privately(path: Path, contents: bytes) -> None:
    """Replace a file whole or not at all, with mode 0600 in a folder that is made with 0700."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(contents)
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
