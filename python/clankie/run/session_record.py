"""A session's bounded record on disk: its lease, its phase and its newest actions.

While it is open, the file is the whole record on one line, and then a line for each change to an
action, since rewriting it twice a turn would cost more than the turn. An ended record is one line.
"""

from collections.abc import Callable
from contextlib import suppress
from io import FileIO
from itertools import islice
from pathlib import Path
from typing import Any, Literal, Self

import orjson

from clankie._support import files
from clankie._support.textfiles import UnreadableError, open_text

ACTIONS_KEPT = 128
ENDED_KEPT = 16
# A frozen record of 100,000 actions takes a quarter of this.
_MAX_CHARACTERS = 64 * 1024 * 1024

_Object = dict[str, Any]


def open_records(folder: Path) -> list[Path]:
    return sorted((folder / "open").glob("*.json"))


class SessionRecord:
    """A `frozen` one is for a scenario that must be shown whole: nothing rolls, and it is kept."""

    def __init__(
        self, folder: Path, name: str, head: _Object, on_loss: Callable[[object], object]
    ) -> None:
        self.head: _Object = {"schemaVersion": 1, "rolledActionRecords": 0, **head}
        self.actions: dict[str, _Object] = {}
        self._path = folder / "open" / f"{name}.json"
        self._on_loss = on_loss
        self._file: FileIO | None = None
        self._changes = 0
        self._ended = False

    @classmethod
    def load(cls, path: Path, on_loss: Callable[[object], object]) -> Self:
        """What can be read of the open record at `path`."""
        record = cls(path.parent.parent, path.stem, {}, on_loss)
        with suppress(UnreadableError), open_text(path) as file:
            for line in file.read(_MAX_CHARACTERS).split("\n"):
                with suppress(ValueError, TypeError):
                    record._restore(orjson.loads(line.strip("\0")))
        return record

    def note(self, action_id: str, action: _Object) -> list[str]:
        """Store an action, or its new status. Gives the ids that rolled out."""
        rolled = self._keep(action_id, action)
        self._changes += 1
        if self._changes >= 2 * ACTIONS_KEPT and not self.head.get("frozen"):
            self.rewrite()
        elif self._file:
            line = orjson.dumps((action_id, action), option=orjson.OPT_APPEND_NEWLINE)
            try:
                files.write_whole(self._file, line)
            except OSError as error:
                self._on_loss(error)
        return rolled

    def rewrite(self) -> None:
        if self._ended:
            return
        self._close()
        self._changes = 0
        whole = {**self.head, "actions": self.actions}
        draft = self._path.with_suffix(".tmp")
        try:
            for folder in (draft.parent.parent, draft.parent):
                folder.mkdir(mode=0o700, exist_ok=True)
            with files.open_private(draft, "wb") as file:
                files.write_whole(file, orjson.dumps(whole, option=orjson.OPT_APPEND_NEWLINE))
            draft.replace(self._path)
            self._file = files.open_private(self._path, "ab")
        except OSError as error:
            self._on_loss(error)

    def end(self, phase: Literal["off", "failed"], at: str) -> None:
        self.head.update(phase=phase, endedAt=at)
        self.rewrite()
        self._close()
        self._ended = True
        frozen = self.head.get("frozen")
        shelf = self._path.parent.with_name("frozen" if frozen else "ended")
        try:
            shelf.mkdir(mode=0o700, exist_ok=True)
            # Named by its end, so that a long run's record is not the first to go.
            self._path.replace(shelf / f"{at.replace(':', '-')}_{self._path.name}")
            for old in [] if frozen else sorted(shelf.glob("*.json"))[:-ENDED_KEPT]:
                old.unlink(missing_ok=True)
        except OSError as error:
            self._on_loss(error)

    def _restore(self, change: Any) -> None:
        # Raises for what is nested too deeply to be written again.
        orjson.dumps([change])
        match change:
            case dict({"actions": dict(actions), "rolledActionRecords": int(rolled)}) if (
                0 <= rolled < 2**53
            ):
                self.head |= {key: value for key, value in change.items() if key != "actions"}
                for pair in actions.items():
                    self._restore(pair)
            case [str(action_id), dict(action)] if "status" in action:
                self._keep(action_id, action)
            case _:
                return

    def _keep(self, action_id: str, action: _Object) -> list[str]:
        self.actions[action_id] = action
        if (surplus := len(self.actions) - ACTIONS_KEPT) <= 0 or self.head.get("frozen"):
            return []
        finished = (key for key, kept in self.actions.items() if kept["status"] != "running")
        rolled = list(islice(finished, surplus))
        for key in rolled:
            del self.actions[key]
        self.head["rolledActionRecords"] += len(rolled)
        return rolled

    def _close(self) -> None:
        if self._file:
            self._file.close()
            self._file = None
