"""Lines typed in the terminal, on their way to the mind."""

import os
import select
from contextlib import suppress

import trio

from clankie.errors import ClankieError
from clankie.loop.interjections import Interjections

_STDIN = 0
_LONGEST_LINE = 1 << 16


def wanted(asked: bool | None) -> bool:
    """By default, lines are passed on if they come from a terminal."""
    if os.name != "posix":
        if asked:
            raise ClankieError("--listen needs a Unix terminal or pipe: use --watch and its box")
        return False
    return os.isatty(_STDIN) if asked is None else asked


async def listen(minds_turn: trio.Lock, interjections: Interjections) -> None:
    """Pass on each line of standard input, until it ends.

    Nothing is read while `minds_turn` is held, so a mind that calls `input()` gets its own answers.
    """
    pending = b""
    with suppress(OSError):
        while chunk := await _read(minds_turn):
            *lines, pending = (pending + chunk).split(b"\n")
            pending = pending[:_LONGEST_LINE]
            for line in lines:
                interjections.send(line.decode(errors="replace"))
            await trio.lowlevel.checkpoint()
    interjections.send(pending.decode(errors="replace"))


async def _read(minds_turn: trio.Lock) -> bytes:
    while True:
        if _in_background():
            await trio.sleep(0.5)
        elif minds_turn.locked():
            await minds_turn.acquire()
            minds_turn.release()
        elif select.select([_STDIN], [], [], 0)[0]:
            return os.read(_STDIN, _LONGEST_LINE)
        else:
            await trio.lowlevel.wait_readable(_STDIN)


def _in_background() -> bool:
    """A background job that reads its terminal is stopped."""
    try:
        return os.tcgetpgrp(_STDIN) != os.getpgrp()
    except OSError:
        return False
