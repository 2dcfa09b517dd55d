"""The journal's files. Once the header is down, a failed write costs a record and never the run."""

import hashlib
import logging
import os
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Self

import orjson

from clankie._support import files
from clankie.body import Identity, Snapshot
from clankie.journal import screenshots
from clankie.journal.jsonl import Line
from clankie.journal.lines import Lines
from clankie.journal.places import directory_for, new_run, timestamp
from clankie.journal.records import Summary, Turn

MAX_LINE_BYTES = 256 * 1024

_log = logging.getLogger("clankie.journal")


def _create(path: Path, contents: bytes) -> None:
    with files.open_private(path, "xb") as file:
        files.write_whole(file, contents)


class Journal:
    """One run's journal. Entering it writes the header, in a folder that must exist."""

    def __init__(
        self, identity: Identity, directory: Path | None, options: Mapping[str, object]
    ) -> None:
        self.run_id, self._started, self.path = new_run(directory_for(directory))
        self.resumed_from = options.get("resumedFromCheckpointId")
        self.records_lost = 0
        self._start_state = identity.start_state
        self._options = options
        self._lines = Lines(self.run_id, identity)
        self._screenshots_due = self._screenshots_skipped = 0
        self._gap = b""

    def __enter__(self) -> Self:
        self._clock = time.monotonic()
        state = self._start_state and files.gzipped(self._start_state)
        stored = self._store(".states", "start.state.gz", state) if state else None
        header = self._lines.header(self._started, self._options, stored)
        # Renamed into place, so that no journal is ever without its header.
        draft = self.path.with_name(f".{self.path.stem}.tmp")
        try:
            _create(draft, orjson.dumps(header, option=orjson.OPT_APPEND_NEWLINE))
            draft.rename(self.path)
        finally:
            draft.unlink(missing_ok=True)
        self._file = files.open_private(self.path, "ab")
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def prepare(self, sight: Snapshot) -> None:
        """Encode what a mind is about to be shown, before it can alter the lists in it."""
        self._lines.stage(sight)

    def turn(self, turn: Turn) -> None:
        line = self._lines.turn(turn)
        if turn.attempt and (state := turn.attempt.restored):
            line["turn"]["input"] = [{"state": self._keep(f"turn-{turn.past.turn:06}", state)}]
        if reasons := screenshots.reasons(turn):
            self._screenshots_due += 1
            early = self._screenshots_due <= screenshots.MAX_TURN_SCREENSHOTS
            if early or screenshots.landmark(turn):
                sight = turn.attempt.after if turn.attempt else turn.seen
                self._illustrate(line, f"turn-{turn.past.turn:06}", sight, reasons)
            else:
                self._screenshots_skipped += 1
        self._append(line)

    def summary(self, summary: Summary, **counts: int) -> Line:
        line = self._lines.summary(summary, time.monotonic() - self._clock)
        self._illustrate(line, "terminal", summary.last, ["terminal"])
        skipped = self._screenshots_skipped
        line.update(counts, screenshotsSkipped=skipped, recordsLost=self.records_lost)
        self._append(line)
        return line

    def exchange(self, line: Line) -> None:
        """Append a request to a model, and its reply, to a file beside the journal."""
        data = orjson.dumps({"at": timestamp(), **line}, option=orjson.OPT_APPEND_NEWLINE)
        path = self.path.parent / ".exchanges" / self.path.name
        try:
            path.parent.mkdir(mode=0o700, exist_ok=True)
            with files.open_private(path, "ab") as file:
                files.write_whole(file, data)
        except OSError as error:
            self.lose(error)

    def _keep(self, name: str, state: bytes) -> Line | None:
        try:
            return self._store(".states", f"{name}.state.gz", files.gzipped(state))
        except OSError as error:
            self.lose(error)
            return None

    def _illustrate(self, line: Line, name: str, sight: Snapshot, reasons: list[str]) -> None:
        try:
            name = f"{name}-{'-'.join(reasons)}.png"
            stored = self._store(".screenshots", name, sight.picture.png())
        except OSError as error:
            self.lose(error)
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
            self.lose(f"a line of {len(data)} bytes is over the limit")
            return
        try:
            files.write_whole(self._file, self._gap + data)
            self._gap = b""
            # Writing to a file that was removed succeeds, and nobody can ever read it.
            if os.fstat(self._file.fileno()).st_nlink == 0:
                self.lose("the journal was removed")
        except OSError as error:
            # Part of the line may be down, and must not run into the next.
            self._gap = b"\n"
            self.lose(error)

    def lose(self, cause: object) -> None:
        if not self.records_lost:
            _log.warning("a record of %s was lost, and play goes on: %s", self.path, cause)
        self.records_lost += 1
