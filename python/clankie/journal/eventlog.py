"""Each change in a run's life, as an event on disk and a line in the log."""

import json
import logging
import os
import uuid
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Literal, NamedTuple

from clankie._support import files, logs
from clankie.errors import ClankieError
from clankie.journal import jsonl
from clankie.journal.entries import SummaryEntry
from clankie.journal.jsonl import Line
from clankie.journal.places import directory_for, events_path, new_run, timestamp

Transition = Literal["claimed", "running", "stopped", "failed", "refused"]

FAILURES = ("failed", "mind_unavailable", "world_ended", "lease_lapsed")

_PREFIX = "embodiment.session."
_TAIL_BYTES = 64 * 1024
_log = logging.getLogger("clankie.lifecycle")


class Events:
    """One run's events. Whoever has the file locked is running it."""

    def __init__(self, journal: Path, run_id: str, on_loss: Callable[[object], object]) -> None:
        logs.start()
        self._run_id = run_id
        self._on_loss = on_loss
        path = events_path(journal)
        path.parent.mkdir(mode=0o700, exist_ok=True)
        self._file = files.open_private(path, "ab")
        self.owned = files.try_lock(self._file)
        # A process that died may have left half a line.
        self._gap = b"\n" if path.stat().st_size else b""

    def record(self, transition: Transition, **details: object) -> None:
        data = {"sessionId": self._run_id, **details}
        event = {
            "id": str(uuid.uuid4()),
            "occurredAt": timestamp(),
            "missionId": f"embodiment:{self._run_id}",
            "correlationId": f"embodiment:{self._run_id}",
            "streamKind": "embodiment",
            "profileHash": "unversioned",
            "type": _PREFIX + transition,
            "data": data,
        }
        _log.info(_PREFIX + transition, extra={"data": data})
        # An error's text may hold a file name that is not Unicode, which orjson refuses.
        line = json.dumps(event, separators=(",", ":")).encode() + b"\n"
        try:
            files.write_whole(self._file, self._gap + line)
            self._gap = b""
            if shared := _shared_log():
                shared.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                with files.open_private(shared, "ab") as file:
                    files.write_whole(file, line)
        except OSError as error:
            self._gap = b"\n"
            self._on_loss(error)

    def close(self) -> None:
        self._file.close()


@contextmanager
def refusing(directory: Path | None, reason: str) -> Iterator[None]:
    """Record a `ClankieError` as a run that never began, and has no journal.

    An error that has a `reason` of its own is recorded with that.
    """
    try:
        yield
    except ClankieError as error:
        run_id, _, journal = new_run(directory_for(directory))
        # The refusal is on its way to the user, and matters more than a failure to note it.
        with suppress(OSError, ValueError):
            journal.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with closing(Events(journal, run_id, _log.info)) as events:
                events.record("claimed")
                events.record(
                    "refused", reason=getattr(error, "reason", reason), message=str(error)
                )
        raise


def is_live(journal: Path) -> bool | None:
    """Whether a process is playing this run now; `None` if it has no events to tell by."""
    try:
        with files.open_private(events_path(journal), "rb") as file:
            return not files.try_lock(file, shared=True)
    except OSError:
        return None


class Ending(NamedTuple):
    type: str
    at: str | None
    outcome: str


def ending(journal: Path, run_id: str | None, log: Path | None = None) -> Ending | None:
    """The run's last `stopped` or `failed` event: in `log`, its own events, or the original's."""
    known = (events_path(journal), _shared_log() or files.expanded("~/.clankie/events.jsonl"))
    log = log or next((path for path in known if os.access(path, os.R_OK)), None)
    found = None
    read = _own_events if log == known[0] else jsonl.objects
    for event in read(log) if log else ():
        match event:
            case {"type": str(kind), "data": {"sessionId": str(session)} as data} if (
                session == run_id and kind in (f"{_PREFIX}stopped", f"{_PREFIX}failed")
            ):
                at, outcome = _text(event.get("occurredAt")), _text(data.get("outcome"))
                found = Ending(kind, at, outcome or kind.removeprefix(_PREFIX))
    return found


def _own_events(path: Path) -> Iterator[Line]:
    """Damage to the first bytes can pass for gzip or UTF-16, and what is appended is neither."""
    with suppress(ClankieError):
        yield from jsonl.objects(path)
    with suppress(OSError):
        yield from jsonl.tail(path, _TAIL_BYTES)


def terminal(summary: SummaryEntry | None, event: Ending | None) -> Line:
    """How a run ended, and on whose word. No summary is ever made up."""
    witness = summary or event
    return {
        "source": "summary" if summary else "lifecycle" if event else "unknown",
        "outcome": witness and witness.outcome,
        "at": witness and witness.at,
        "summaryPresent": summary is not None,
        "lifecycleEventType": event and event.type,
        "lifecycleConsistent": summary and event and summary.outcome == event.outcome,
    }


def outcome(journal: Path, run_id: str | None, summary: SummaryEntry | None) -> str | None:
    """A word for how the run stands, where one is known."""
    if witness := summary or ending(journal, run_id):
        return witness.outcome
    return "running" if is_live(journal) else None


def _text(value: object) -> str | None:
    return value if isinstance(value, str) else None


def _shared_log() -> Path | None:
    if file := os.environ.get("CLANKIE_EVENT_LOG"):
        return files.expanded(file)
    folder = os.environ.get("CLANKIE_STATE")
    return files.expanded(folder) / "events.jsonl" if folder else None
