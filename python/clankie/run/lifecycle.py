"""All that a run leaves: its journal, its lifecycle events and its session record."""

import logging
import os
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any, Self

from clankie.body import ActionOutcome, Body, Snapshot
from clankie.body.frames import FrameSource
from clankie.contracts import Action, Run
from clankie.contracts.results import Refusal
from clankie.contracts.runs import RunOutcome
from clankie.errors import ClankieError
from clankie.journal import eventlog
from clankie.journal.places import timestamp
from clankie.journal.reader import Reader
from clankie.journal.records import Summary
from clankie.journal.writer import Journal
from clankie.run.session import LeaseLapsedError, RunSession
from clankie.run.session_record import SessionRecord, open_records

_RECEIPT = (
    *("outcome", "turnsTaken", "durationMs", "framesPublished", "framesDropped"),
    *("checkpointId", "recordsLost", "error"),
)

_log = logging.getLogger("clankie.journal")


class RunLifecycle:
    """Entering it starts the run; leaving it without `settle` records a failure."""

    def __init__(self, body: Body, journal: Journal, *, frozen: bool = False) -> None:
        self._journal = journal
        self._settled = False
        head = {"runId": journal.run_id, "frozen": frozen}
        folder = journal.path.parent / ".sessions"
        self._record = SessionRecord(folder, journal.path.stem, head, journal.lose)
        self.session = RunSession(body, self._record)
        self.frames = FrameSource()

    def __enter__(self) -> Self:
        journal, folder = self._journal, self._journal.path.parent
        with ExitStack() as stack:
            try:
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                close_orphans(folder)
                self._events = eventlog.Events(journal.path, journal.run_id, journal.lose)
                stack.callback(self._events.close)
                # The events are locked before the record exists, so nobody takes it for an orphan.
                self._token = self.session.claim(f"process {os.getpid()}")
                stack.push(self._abandon)
                self._events.record("claimed")
                stack.enter_context(journal)
            except OSError as error:
                cause = error.strerror
                raise ClankieError(f"cannot write a journal in {str(folder)!r}: {cause}") from None
            self._events.record("running", resumedFromCheckpointId=journal.resumed_from)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *failure: Any) -> None:
        self._stack.__exit__(*failure)

    def refusal(self) -> Refusal | None:
        return self.session.refusal()

    async def act(self, turn: int, action: Action, seen: Snapshot) -> ActionOutcome:
        try:
            return await self.session.act(self._token, f"action-{turn}", action, seen)
        except LeaseLapsedError:
            # A mind may think for longer than a lease lasts.
            self.session.renew(self._token)
            return await self.session.act(self._token, f"action-{turn}", action, seen)

    def settle(self, summary: Summary) -> Run:
        """Gives the run with its count of lost records."""
        journal, frames = self._journal, self.frames
        line = journal.summary(
            summary,
            framesPublished=frames.published,
            framesDropped=frames.dropped,
            soundsDropped=frames.sounds_dropped,
        )
        receipt = {key: line[key] for key in _RECEIPT} | {"recordsLost": journal.records_lost}
        self._end(receipt)
        if journal.records_lost:
            _log.warning("%d records of %s were lost", journal.records_lost, journal.path)
        return summary.run.model_copy(update={"records_lost": journal.records_lost})

    def _abandon(self, kind: object, error: BaseException | None, trace: object) -> None:
        if not self._settled:
            self._end({"outcome": RunOutcome.FAILED, "error": repr(error)})

    def _end(self, receipt: dict[str, object]) -> None:
        self._settled = True
        _end(self._events, self._record, receipt)


def close_orphans(folder: Path) -> None:
    """End the runs in this folder whose processes have died."""
    for path in open_records(folder / ".sessions"):
        journal, run_id = folder / f"{path.stem}.jsonl", path.stem.partition("Z-")[2]
        with (
            suppress(OSError, ClankieError),
            closing(eventlog.Events(journal, run_id, _warn)) as events,
        ):
            # A record that has gone since it was listed was ended by its process, or by another.
            if events.owned and path.exists():
                record = SessionRecord.load(path, _warn)
                if ended := eventlog.ending(journal, run_id):
                    record.end(
                        "failed" if ended.outcome in eventlog.FAILURES else "off", timestamp()
                    )
                else:
                    _end(events, record, _last_word(journal))


def _last_word(journal: Path) -> dict[str, object]:
    """The receipt of a dead process's run."""
    turns = 0
    with suppress(ClankieError, OSError):
        reader = Reader(journal)
        if last := reader.last_turn():
            turns = last.turn.turn + 1
        if reader.summary:
            return {key: reader.summary.raw.get(key) for key in _RECEIPT}
    return {"outcome": "lease_lapsed", "turnsTaken": turns}


def _end(events: eventlog.Events, record: SessionRecord, receipt: dict[str, object]) -> None:
    failed = receipt["outcome"] in eventlog.FAILURES
    events.record("failed" if failed else "stopped", **receipt)
    record.end("failed" if failed else "off", timestamp())


def _warn(cause: object) -> None:
    _log.warning("a dead process's run could not be closed: %s", cause)
