"""The mind's objective, which is taken away when it only leads in circles."""

from collections.abc import Hashable

from clankie.contracts import Decision, Observation
from clankie.loop.progress import STALL_TURNS, Tracker


class Objective:
    def __init__(self, text: str | None) -> None:
        self.text = text
        self.turns = 0
        self.retiring = False
        self.retired: str | None = None
        """Kept until a state outside the circle appears."""
        self.retirements = 0
        self._circle: set[Hashable] = set()

    def chosen(self, decision: Decision) -> str | None:
        if self.retired or "objective" not in decision.model_fields_set:
            return self.text
        return (decision.objective or "").strip() or None

    def turn_ended(self, decision: Decision | None, seen: Observation, tracker: Tracker) -> None:
        """Call after the tracker has taken the turn."""
        if self.retired and tracker.states[-1] not in self._circle:
            self.retired = None
        if decision and (text := self.chosen(decision)) != self.text:
            self.text, self.turns = text, 0
        self.turns = self.turns + 1 if self.text else 0
        circling = bool(self.turns >= STALL_TURNS and seen.overworld and tracker.recurring)
        if circling and self.retiring:
            self.retired, self.text, self.turns = self.text, None, 0
            self.retirements += 1
            self._circle = set(tracker.states)
        self.retiring = circling and not self.retiring
