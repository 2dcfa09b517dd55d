"""How often a mind does what it said that it would. Reported, never enforced."""

from clankie.contracts import PastTurn, Status
from clankie.contracts.mind import TurnOutcome
from clankie.journal.intents import matches

# After one of these a change of plan is no incoherence.
_SURPRISES = ("blocked", "turned to face", "no visible change", "screen changed")


class Coherence:
    def __init__(self) -> None:
        self._scored = 0
        self._matched = 0
        self._intent: str | None = None

    def note(self, turn: PastTurn) -> None:
        accepted = turn.outcome is TurnOutcome.ACCEPTED
        if self._intent and turn.action and accepted:
            self._scored += 1
            self._matched += matches(self._intent, turn.action.model_dump())
        # What follows a quotation mark is the game's text.
        account = turn.effect.partition('"')[0]
        as_planned = turn.status is Status.COMPLETED and not any(s in account for s in _SURPRISES)
        self._intent = turn.intent if as_planned else None

    @property
    def score(self) -> float | None:
        return self._matched / self._scored if self._scored else None
