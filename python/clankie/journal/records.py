"""What the loop hands to the journal."""

from dataclasses import dataclass
from datetime import datetime

from clankie.body import Sight
from clankie.contracts import Decision, PastTurn, Run, View
from clankie.contracts.mind import Progress
from clankie.contracts.results import Report


@dataclass(frozen=True, slots=True)
class Attempt:
    decision: Decision
    report: Report
    before: Sight
    after: Sight
    started: datetime
    settled: datetime
    remembered: bool
    """The loop refused from memory, without asking the body."""


@dataclass(frozen=True, slots=True)
class Turn:
    past: PastTurn
    seen: Sight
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


@dataclass(frozen=True, slots=True)
class Summary:
    run: Run
    last: Sight
    accepted: int
    progress: Progress
    longest_unchanged_run: int
    longest_recurring_run: int
