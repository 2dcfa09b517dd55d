"""What the loop hands to the journal."""

from dataclasses import dataclass, field
from datetime import datetime

from clankie.body import Snapshot
from clankie.contracts import Decision, PastTurn, Run, View
from clankie.contracts.mind import Progress
from clankie.contracts.results import Report
from clankie.contracts.speech import Receipt, Utterance
from clankie.contracts.usage import Usage


@dataclass(frozen=True, slots=True)
class Attempt:
    decision: Decision
    report: Report
    before: Snapshot
    after: Snapshot
    started: datetime
    settled: datetime
    remembered: bool
    """The loop refused from memory, without asking the body."""
    restored: bytes | None = None
    """The state that a rewind or a restart loaded."""


@dataclass(slots=True)
class Deliberation:
    """One turn's thinking, over however many attempts it took."""

    heard: str | None = None
    preemptions: int = 0
    redecisions: int = 0


@dataclass(slots=True)
class Said:
    reply: str | None
    speak: str | None
    wanted: bool
    """There was a remark, whether or not the gap rule let it out."""
    narration: Utterance | None = None
    """The remark, if a sink was listening."""
    receipts: list[Receipt] = field(default_factory=list)

    @property
    def suppressed(self) -> bool:
        return self.wanted and self.speak is None


@dataclass(slots=True)
class Volition:
    offered: int = 0
    taken: int = 0
    suppressed: int = 0
    skipped: int = 0
    failed: int = 0


@dataclass(slots=True)
class Turn:
    past: PastTurn
    seen: Snapshot
    """What the decision was made on."""
    view: View
    decision_started: datetime
    decision_settled: datetime
    attempt: Attempt | None
    failure: str | None
    """Why there was no attempt."""
    objective: str | None
    notes: str | None
    progress: Progress
    milestones: list[str]
    """Those first reached on this turn."""
    deliberation: Deliberation
    objective_retired: str | None = None
    checkpoint_id: str | None = None
    """The save that the turn made, asked for or not."""
    speech: Said | None = None
    usage: Usage | None = None


@dataclass(frozen=True, slots=True)
class Summary:
    run: Run
    last: Snapshot
    accepted: int
    progress: Progress
    longest_unchanged_run: int
    longest_recurring_run: int
    objectives_retired: int
    volition: Volition
    losses: dict[str, int]
    """What was dropped or cut, under the summary's keys."""
