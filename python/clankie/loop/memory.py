"""What the harness remembers on a mind's behalf, and the view that it makes of it."""

import copy
import secrets
from collections import deque
from collections.abc import Sequence
from typing import Any, Self

from clankie.body import Body, Snapshot
from clankie.body.checkpoints import Continuity
from clankie.contracts import Decision, Note, PastTurn, View
from clankie.contracts.actions import CheckpointAction
from clankie.contracts.mind import HISTORY_TURNS, Queries, Signals, TurnOutcome
from clankie.contracts.results import Report
from clankie.errors import ClankieError
from clankie.loop.chronicle import Chronicle, search
from clankie.loop.coherence import Coherence
from clankie.loop.effects import effect_line
from clankie.loop.facts import LearnedFacts
from clankie.loop.learned import Learned
from clankie.loop.objective import Objective
from clankie.loop.progress import STALL_TURNS, Tracker
from clankie.loop.refusals import RefusalMemory

_CAUSES = {
    TurnOutcome.MIND_FAILED: "the mind failed",
    TurnOutcome.INVALID_DECISION: "invalid decision",
    TurnOutcome.STATE_CHANGED: "too late",
}


class RunMemory:
    """`learned` outlasts the run, in its checkpoints. The rest measures this run alone."""

    def __init__(self, body: Body, start: Snapshot, mind: object = None) -> None:
        self.turns = 0
        self.learned = Learned()
        self.tracker = Tracker(start.observation)
        self.refusals = RefusalMemory()
        self.coherence = Coherence()
        self.objective = Objective(None)
        self.notes: str | None = None
        self.written = False
        """This run has written in the notebook."""
        self._body = body
        self._mind = mind
        self._run = secrets.token_hex(4)
        self._game = body.identity.game
        self._generation = start.generation
        self._replaced = False
        self._history: deque[PastTurn] = deque(maxlen=HISTORY_TURNS)

    def resume(self, carried: Continuity | None, learned: Learned | None) -> None:
        """Begin with what an earlier run left."""
        if carried:
            self.notes, self.objective.text = carried.notes, carried.objective
        if learned:
            self._adopt(learned)
            learned.give_to(self._mind)

    def rewind(self, learned: Learned) -> None:
        """A checkpoint was loaded. What was learned since is kept, if this run came through it."""
        self.learned.runs[self._run] = self.turns
        if not self.learned.includes(learned):
            learned.minds = self.learned.minds
            learned.notebook.write(self.learned.notebook.notes.values(), None)
            self._adopt(learned)

    def export(self) -> bytes:
        """`learned`, with the body's and the mind's parts as they are now."""
        learned, routes = self.learned, self._body.routes()
        learned.runs[self._run] = self.turns
        learned.routes = routes.decode() if routes else None
        learned.take_from(self._mind)
        return learned.encode()

    def fork(self, body: Body) -> Self:
        """An independent copy, for a copy of the body. That body is given the routes too."""
        if routes := self._body.routes():
            body.remember(routes)
        twin = copy.deepcopy(self, {id(self._body): body})
        twin._run = secrets.token_hex(4)
        return twin

    def _adopt(self, learned: Learned) -> None:
        self.learned = learned
        if learned.routes:
            self._body.remember(learned.routes.encode())

    def write(self, notes: Sequence[Note]) -> None:
        maps = self.tracker.progress.maps
        self.learned.notebook.write(notes, maps[-1] if maps else None)
        self.written = True

    def recall(self, query: str) -> str:
        if not isinstance(query, str):
            raise ClankieError(f"a query is text, not {query!r:.80}")
        chronicle, notebook = self.learned.chronicle, self.learned.notebook
        lines = [*chronicle.lines.values(), *map(str, notebook.notes.values())]
        return search(query, lines, chronicle.dropped + notebook.dropped)

    def continuity(self, decision: Decision | None = None) -> Continuity:
        """The notes and objective, with those of a decision that is not yet settled."""
        notes, objective = self.notes, self.objective.text
        if decision:
            notes = notes if decision.notes is None else decision.notes
            objective = self.objective.chosen(decision)
        return Continuity(notes=notes, objective=objective)

    def view(self, sight: Snapshot, **circumstances: Any) -> View:
        """`circumstances` are the fields of a view that belong to the run."""
        if sight.generation and sight.generation != self._generation:
            self._generation, self._game = sight.generation, sight.generation.game
            self.refusals, self._replaced = RefusalMemory(), True
            self.learned.facts, self.learned.chronicle = LearnedFacts(), Chronicle()
        tracker, objective, world = self.tracker, self.objective, sight.observation.overworld
        signals = Signals(
            refused_here=self.refusals.refused_here(sight.observation),
            known_hard_failures=self.refusals.hard_failures(sight),
            stalled_for_turns=tracker.stalled,
            repeating_for_turns=tracker.repeating,
            recurring_for_turns=tracker.recurring,
            objective_for_turns=objective.turns if objective.turns >= STALL_TURNS else None,
            locale_for_turns=tracker.on_map,
            objective_retiring=objective.retiring,
            retired_objective=objective.retired,
            objective_recovery=objective.retired is not None,
            learned_transitions=self.learned.facts.transitions(world),
            verified_interactions=self.learned.facts.interactions(world),
        )
        return View(
            turn=self.turns,
            game=self._game,
            observation=sight.observation,
            history=tuple(self._history),
            progress=tracker.progress,
            signals=signals,
            objective=objective.text,
            notes=self.notes,
            _picture=sight.picture,
            replaced=self._replaced,
            notebook=tuple(self.learned.notebook.notes.values()),
            notes_dropped=self.learned.notebook.dropped,
            _queries=Queries(self.recall, self._body.chart),
            **circumstances,
        )

    def settle(
        self,
        decision: Decision,
        report: Report,
        before: Snapshot,
        after: Snapshot,
        effect: str = "",
    ) -> PastTurn:
        """End a turn on which an action was attempted. A checkpoint action brings its `effect`."""
        if decision.notes is not None:
            self.notes = decision.notes
        action, accepted = decision.action, report.refusal is None
        if not isinstance(action, CheckpointAction):
            effect = effect_line(action, report, before.observation, after.observation)
            if not report.cut_short:
                self.refusals.note(action, report, effect, before, after)
                self.learned.facts.note(action, report, before.observation, after.observation)
                self.learned.chronicle.note(action, report, before.observation, after.observation)
        steps = report.walk.steps if report.walk else 0
        self.tracker.turn_ended(after.observation, effect, accepted=accepted, steps=steps)
        self.objective.turn_ended(decision, after.observation, self.tracker)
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

    def forfeit(self, outcome: TurnOutcome, detail: str, sight: Snapshot) -> PastTurn:
        """End a turn on which the mind gave no valid decision."""
        self.tracker.turn_ended(sight.observation, None, accepted=False)
        self.objective.turn_ended(None, sight.observation, self.tracker)
        effect = f"{_CAUSES[outcome]}, nothing ran — {detail}"
        return self._close(PastTurn(self.turns, outcome, effect))

    def _close(self, turn: PastTurn) -> PastTurn:
        self.coherence.note(turn)
        self._history.append(turn)
        self._replaced = False
        self.turns += 1
        return turn
