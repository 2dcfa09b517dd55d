"""Who may act on a body, and what has been asked of it lately."""

import hashlib
import secrets
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

import trio

from clankie.body import ActionOutcome, Body, Snapshot
from clankie.contracts import Action
from clankie.contracts.results import HarnessCode, Refusal, Report
from clankie.contracts.text import quote
from clankie.errors import ClankieError
from clankie.run.session_record import SessionRecord

LEASE_SECONDS = 300.0


class LeaseLapsedError(ClankieError):
    """Nothing ran. Renewing the lease lets the same call succeed."""


@dataclass(slots=True)
class _Lease:
    holder: str
    token: str
    seconds: float
    expires: float


class RunSession:
    """One writer at a time, whose every call extends its lease.

    An action id is good for one action, for as long as the record keeps it.
    """

    def __init__(self, body: Body, record: SessionRecord) -> None:
        self._body = body
        # A local action never yields, so no deadline could end it, and setting one has a cost.
        self._waits = body.emulator is None
        self._record = record
        self._lease: _Lease | None = None
        self.paused: str | None = None
        """The reason that was given."""
        self._lapsed = False
        self._reports: dict[str, Report] = {}

    def claim(self, holder: str, seconds: float = LEASE_SECONDS) -> str:
        """Become the writer, and get the token that says so."""
        if self._lease and trio.current_time() < self._lease.expires:
            raise ClankieError(f"the body is held by {self._lease.holder}")
        token = secrets.token_hex(16)
        self._lease = _Lease(holder, token, min(seconds, LEASE_SECONDS), 0)
        self._record.head.update(
            lease={"holderId": holder},
            leaseDurationMs=round(self._lease.seconds * 1000),
            tokenHash=hashlib.sha256(token.encode()).hexdigest(),
        )
        self.renew(token)
        return token

    def renew(self, token: str) -> None:
        """This lifts the pause of a lapse, and no other."""
        lease = self._held(token)
        lease.expires, self._lapsed = trio.current_time() + lease.seconds, False
        self._changed()

    def pause(self, reason: str) -> None:
        self.paused = reason
        self._changed()

    def resume(self) -> None:
        self.paused = None
        self._changed()

    def refusal(self) -> Refusal | None:
        """What an action gets during a pause."""
        if self.paused is None:
            return None
        reason = f"the game is paused: {quote(self.paused)}"
        return Refusal(code=HarnessCode.SESSION_PAUSED, reason=reason)

    async def act(
        self, token: str, action_id: str, action: Action, seen: Snapshot
    ) -> ActionOutcome:
        lease, now = self._held(token), trio.current_time()
        if now >= lease.expires:
            self._lapse()
            raise LeaseLapsedError("the lease has lapsed, and the body is paused")
        lease.expires = now + lease.seconds
        if known := self._record.actions.get(action_id):
            if action_id not in self._reports:
                raise ClankieError(f"the action {action_id!r} is {known['status']}")
            return ActionOutcome(self._reports[action_id], seen, seen)
        if refusal := self.refusal():
            return ActionOutcome.refused(refusal, seen)

        self._note(action_id, {"kind": action.kind, "status": "running"})
        ending: dict[str, Any] = {"status": "cancelled"}
        try:
            with trio.move_on_after(lease.seconds) if self._waits else nullcontext():
                deed = await self._body.act(action, seen)
                self._reports[action_id], ending = deed.report, _result(deed.report)
                return deed
        except Exception:
            ending = {"status": "failed"}
            raise
        finally:
            self._note(action_id, {"kind": action.kind, **ending})
        self._lapse()
        raise ClankieError(f"the action {action_id!r} was cancelled, as its lease ran out")

    def _note(self, action_id: str, entry: dict[str, Any]) -> None:
        for rolled in self._record.note(action_id, entry):
            self._reports.pop(rolled, None)

    def _held(self, token: str) -> _Lease:
        if self._lease is None or self._lease.token != token:
            raise ClankieError("that is not the token of the body's lease")
        return self._lease

    def _lapse(self) -> None:
        self._lapsed = True
        self._changed()

    def _changed(self) -> None:
        phase = "paused" if self._lapsed or self.paused is not None else "active"
        self._record.head.update(phase=phase, pausedFor=self.paused, leaseLapsed=self._lapsed)
        if self._lease:
            self._record.rewrite()


def _result(report: Report) -> dict[str, Any]:
    return {
        "status": report.status,
        "reason": report.refusal.code if report.refusal else report.stop_reason,
        "inputsSpent": report.inputs_spent,
        "framesSpent": report.frames_spent,
    }
