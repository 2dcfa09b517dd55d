"""The journal's files. Once the header is down, a failed write costs a record and never the run."""

import gzip
import hashlib
import logging
import os
import time
import uuid
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

import orjson

from clankie.body import Identity, Sight
from clankie.errors import ClankieError
from clankie.journal import screenshots
from clankie.journal.lines import Line, Lines, timestamp
from clankie.journal.records import Summary, Turn

MAX_LINE_BYTES = 256 * 1024

_log = logging.getLogger("clankie.journal")


def default_directory() -> Path:
    if chosen := os.environ.get("CLANKIE_GBA_PLAY_JOURNAL_DIR"):
        return Path(chosen)
    return Path(os.environ.get("XDG_STATE_HOME") or "~/.local/state") / "clankie" / "gba-play"


def _create(path: Path, contents: bytes) -> None:
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(contents)


class Journal:
    """One run's journal. Entering it creates the file and writes the header."""

    def __init__(
        self, identity: Identity, directory: Path | None, options: Mapping[str, object]
    ) -> None:
        self.run_id = f"run-{uuid.uuid4()}"
        self._started = datetime.now(UTC)
        stamp = timestamp(self._started).replace(":", "-").replace(".", "-")
        directory = (directory or default_directory()).expanduser().absolute()
        self.path = directory / f"{stamp}-{self.run_id}.jsonl"
        self._start_state = identity.start_state
        self._options = options
        self._lines = Lines(self.run_id, identity)
        self._screenshots_due = 0
        self._records_lost = 0
        self._torn = False

    def __enter__(self) -> Self:
        self._clock = time.monotonic()
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            state = self._start_state and gzip.compress(self._start_state, 1, mtime=0)
            stored = self._store(".states", "start.state.gz", state) if state else None
            header = self._lines.header(self._started, self._options, stored)
            _create(self.path, orjson.dumps(header, option=orjson.OPT_APPEND_NEWLINE))
            self._file = self.path.open("ab", buffering=0)
        except OSError as error:
            folder = str(self.path.parent)
            raise ClankieError(f"cannot write a journal in {folder!r}: {error.strerror}") from None
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def prepare(self, sight: Sight) -> None:
        """Encode what a mind is about to be shown, before it can alter the lists in it."""
        self._lines.stage(sight)

    def turn(self, turn: Turn) -> None:
        line = self._lines.turn(turn)
        if turn.attempt and (state := turn.attempt.restored):
            line["turn"]["input"] = [{"state": self._keep(f"turn-{turn.past.turn:06}", state)}]
        if reasons := screenshots.reasons(turn):
            self._screenshots_due += 1
            if self._screenshots_due <= screenshots.MAX_TURN_SCREENSHOTS:
                sight = turn.attempt.after if turn.attempt else turn.seen
                self._illustrate(line, f"turn-{turn.past.turn:06}", sight, reasons)
        self._append(line)

    def summary(self, summary: Summary) -> None:
        line = self._lines.summary(summary, time.monotonic() - self._clock)
        self._illustrate(line, "terminal", summary.last, ["terminal"])
        skipped = self._screenshots_due - screenshots.MAX_TURN_SCREENSHOTS
        self._append(
            {**line, "screenshotsSkipped": max(skipped, 0), "recordsLost": self._records_lost}
        )

    def exchange(self, line: Line) -> None:
        """Append a request to a model, and its reply, to a file beside the journal."""
        data = orjson.dumps({"at": timestamp(), **line}, option=orjson.OPT_APPEND_NEWLINE)
        path = self.path.parent / ".exchanges" / self.path.name
        try:
            path.parent.mkdir(mode=0o700, exist_ok=True)
            path.touch(mode=0o600)
            with path.open("ab") as file:
                file.write(data)
        except OSError as error:
            self._lose(error)

    def _keep(self, name: str, state: bytes) -> Line | None:
        try:
            return self._store(".states", f"{name}.state.gz", gzip.compress(state, 1, mtime=0))
        except OSError as error:
            self._lose(error)
            return None

    def _illustrate(self, line: Line, name: str, sight: Sight, reasons: list[str]) -> None:
        try:
            name = f"{name}-{'-'.join(reasons)}.png"
            stored = self._store(".screenshots", name, sight.picture.png())
        except OSError as error:
            self._lose(error)
        else:
            line["screenshot"] = {**stored, "width": 240, "height": 160, "reasons": reasons}

    def _store(self, folder: str, name: str, contents: bytes) -> Line:
        """Write a file beside the journal, and give the reference to it."""
        relative = f"{folder}/{self.path.stem}/{name}"
        path = self.path.parent / relative
        try:
            _create(path, contents)
        except FileNotFoundError:
            path.parent.parent.mkdir(mode=0o700, exist_ok=True)
            path.parent.mkdir(mode=0o700)
            _create(path, contents)
        sha256 = hashlib.sha256(contents).hexdigest()
        return {"path": relative, "byteLength": len(contents), "sha256": sha256}

    def _append(self, line: Line) -> None:
        data = orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE)
        if len(data) > MAX_LINE_BYTES:
            self._lose(f"a line of {len(data)} bytes is over the limit")
            return
        if self._torn:
            data = b"\n" + data
        try:
            self._torn = self._file.write(data) < len(data)
        except OSError as error:
            self._lose(error)
        else:
            if self._torn:
                self._lose("a line was written only in part")

    def _lose(self, cause: object) -> None:
        if not self._records_lost:
            _log.warning("a record of %s was lost, and play goes on: %s", self.path, cause)
        self._records_lost += 1
