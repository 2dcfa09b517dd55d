"""What the harness remembers on a mind's behalf, and the view that it makes of it."""

from collections import deque

from clankie.body import Sight
from clankie.contracts import Decision, PastTurn, View
from clankie.contracts.actions import CATALOGUE
from clankie.contracts.mind import Signals, TurnOutcome
from clankie.contracts.results import Report
from clankie.loop.effects import effect_line
from clankie.loop.progress import STALL_TURNS, Tracker
from clankie.loop.refusals import RefusalMemory

HISTORY_TURNS = 8


class Recollection:
    def __init__(
        self, game: str | None, start: Sight, actions: tuple[str, ...] = tuple(CATALOGUE)
    ) -> None:
        self.turns = 0
        self.tracker = Tracker(start.observation)
        self.refusals = RefusalMemory()
        self.objective: str | None = None
        self.notes: str | None = None
        self._game = game
        self._actions = actions
        self._generation = start.generation
        self._replaced = False
        self._objective_since = 0
        self._history: deque[PastTurn] = deque(maxlen=HISTORY_TURNS)

    def view(self, sight: Sight) -> View:
        if sight.generation and sight.generation != self._generation:
            self._generation, self._game = sight.generation, sight.generation.game
            self.refusals, self._replaced = RefusalMemory(), True
        tracker = self.tracker
        pursued = self.turns - self._objective_since if self.objective else 0
        signals = Signals(
            refused_here=self.refusals.refused_here(sight.observation),
            known_hard_failures=self.refusals.hard_failures(sight),
            stalled_for_turns=tracker.stalled,
            repeating_for_turns=tracker.repeating,
            recurring_for_turns=tracker.recurring,
            objective_for_turns=pursued if pursued >= STALL_TURNS else None,
            locale_for_turns=tracker.on_map,
        )
        return View(
            turn=self.turns,
            game=self._game,
            observation=sight.observation,
            history=tuple(self._history),
            progress=tracker.progress,
            signals=signals,
            objective=self.objective,
            notes=self.notes,
            _picture=sight.picture,
            actions=self._actions,
            replaced=self._replaced,
        )

    def settle(self, decision: Decision, report: Report, before: Sight, after: Sight) -> PastTurn:
        """End a turn on which an action was attempted."""
        if "objective" in decision.model_fields_set:
            objective = (decision.objective or "").strip() or None
            if objective != self.objective:
                self.objective, self._objective_since = objective, self.turns
        if decision.notes is not None:
            self.notes = decision.notes

        action, accepted = decision.action, report.refusal is None
        effect = effect_line(action, report, before.observation, after.observation)
        if not report.cut_short:
            self.refusals.note(action, report, effect, before, after)
        self.tracker.turn_ended(after.observation, effect, accepted=accepted)
        outcome = TurnOutcome.ACCEPTED if accepted else TurnOutcome.REJECTED
        return self._close(
            PastTurn(
                self.turns,
                outcome,
                effect,
                action,
                decision.intent,
                report.status,
                report.stop_reason,
            )
        )

    def forfeit(self, outcome: TurnOutcome, detail: str, sight: Sight) -> PastTurn:
        """End a turn on which the mind gave no valid decision."""
        self.tracker.turn_ended(sight.observation, None, accepted=False)
        cause = "the mind failed" if outcome is TurnOutcome.MIND_FAILED else "invalid decision"
        return self._close(PastTurn(self.turns, outcome, f"{cause}, nothing ran — {detail}"))

    def _close(self, turn: PastTurn) -> PastTurn:
        self._history.append(turn)
        self._replaced = False
        self.turns += 1
        return turn
