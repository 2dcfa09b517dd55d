"""The play loop: observe, decide, observe again, act, observe, describe, journal."""

import inspect
import time
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

import trio
from trio.lowlevel import disable_ki_protection, enable_ki_protection

from clankie.body import Body, BodyEndedError, Deed, Sight
from clankie.contracts import Decision, Mind, Run, Status, View
from clankie.contracts.mind import TurnOutcome
from clankie.contracts.parsing import parse_decision
from clankie.contracts.results import Report
from clankie.contracts.runs import ENDING, RunOutcome
from clankie.errors import ClankieError
from clankie.journal.records import Attempt, Summary, Turn
from clankie.journal.writer import Journal
from clankie.loop.recollection import Recollection

MAX_FAILURES_IN_A_ROW = 5
# A local turn with a plain mind never waits, and a pass through the scheduler is a fair part of
# its cost. Other tasks get theirs at this interval.
_YIELD_SECONDS = 0.05


class Playthrough:
    """One run. `result` is set once its summary is written, even if `play` then raises."""

    def __init__(
        self,
        body: Body,
        mind: Mind,
        *,
        mind_name: str,
        turns: int,
        until: str | None = None,
        journal_dir: Path | None = None,
    ) -> None:
        if not isinstance(turns, int) or turns < 0:
            raise ClankieError(f"turns must be a whole number, 0 or more, not {turns!r}")
        identity = body.identity
        if until is not None and until not in identity.milestones:
            known = ", ".join(identity.milestones) or "none, as it is not decoded"
            raise ClankieError(f"{identity.title} has no milestone {until!r}: it has {known}")
        self.body = body
        self.result: Run | None = None
        self._mind = mind
        self._turns = turns
        self._until = until
        self._stopping = False
        self._frames = 0
        self.journal = Journal(
            identity, journal_dir, {"mind": mind_name, "maxTurns": turns, "until": until}
        )

    def stop(self) -> None:
        """End the run after the present turn. Any thread may call this."""
        self._stopping = True

    # Ctrl-C reaches a mind at once, and the loop only between turns: an action that ran is
    # always journaled.
    @enable_ki_protection
    async def play(self, on_turn: Callable[[Turn], object] | None = None) -> Run:
        with self.journal:
            identity, self._sight = self.body.identity, await self.body.observe()
            self._memory = Recollection(identity.game, self._sight, identity.actions)
            try:
                outcome, error = await self._take_turns(on_turn)
            except BodyEndedError as ended:
                outcome, error = RunOutcome.WORLD_ENDED, _bounded(str(ended))
            except Exception as failure:
                self._finish(RunOutcome.FAILED, _describe(failure))
                raise
            except BaseException:
                self._finish(RunOutcome.STOPPED, None)
                raise
            return self._finish(outcome, error)

    @enable_ki_protection
    async def _take_turns(
        self, on_turn: Callable[[Turn], object] | None
    ) -> tuple[RunOutcome, str | None]:
        failures, next_yield = 0, 0.0
        reached = self._memory.tracker.milestones
        goals = {self._until, None if ENDING in reached else ENDING}
        while True:
            if time.monotonic() >= next_yield:
                await trio.lowlevel.checkpoint()
                next_yield = time.monotonic() + _YIELD_SECONDS
            if not goals.isdisjoint(reached):
                return RunOutcome.MILESTONE_REACHED, None
            if self._stopping:
                return RunOutcome.STOPPED, None
            if self._memory.turns >= self._turns:
                return RunOutcome.BUDGET_EXHAUSTED, None
            turn = await self._take_turn()
            self.journal.turn(turn)
            if on_turn:
                on_turn(turn)
            failures = 0 if turn.attempt else failures + 1
            if failures == MAX_FAILURES_IN_A_ROW:
                return RunOutcome.MIND_UNAVAILABLE, turn.failure

    async def _take_turn(self) -> Turn:
        memory = self._memory
        self._sight = seen = await self.body.observe()
        self.journal.prepare(seen)
        view = memory.view(seen)
        reached = len(memory.tracker.milestones)

        started = datetime.now(UTC)
        answer = await self._decide(view)
        decided = datetime.now(UTC)
        if isinstance(answer, Decision):
            attempt, failure = await self._attempt(answer, seen), None
            past = memory.settle(answer, attempt.report, attempt.before, attempt.after)
        else:
            attempt, (outcome, failure) = None, answer
            past = memory.forfeit(outcome, failure, seen)
        return Turn(
            past=past,
            seen=seen,
            view=view,
            decision_started=started,
            decision_settled=decided,
            attempt=attempt,
            failure=failure,
            objective=memory.objective,
            notes=memory.notes,
            progress=memory.tracker.progress,
            milestones=memory.tracker.milestones[reached:],
        )

    @disable_ki_protection
    async def _decide(self, view: View) -> Decision | tuple[TurnOutcome, str]:
        try:
            answer = self._mind.decide(view)
            if inspect.isawaitable(answer):
                answer = await answer
        except Exception as error:
            return TurnOutcome.MIND_FAILED, _describe(error)
        try:
            return parse_decision(answer)
        except ClankieError as error:
            return TurnOutcome.INVALID_DECISION, _bounded(str(error))

    async def _attempt(self, decision: Decision, seen: Sight) -> Attempt:
        before = await self.body.observe()
        started = datetime.now(UTC)
        refusal = self._memory.refusals.recall(decision.action, before)
        if refusal:
            deed = Deed(Report(status=Status.REJECTED, refusal=refusal, input=[]), before, before)
        else:
            deed = await self.body.act(decision.action, seen)
        settled = datetime.now(UTC)
        self._frames += deed.report.frames_spent
        self._sight = deed.after
        return Attempt(decision, *deed, started, settled, bool(refusal))

    def _finish(self, outcome: RunOutcome, error: str | None) -> Run:
        tracker = self._memory.tracker
        self.result = run = Run(
            run_id=self.journal.run_id,
            journal=self.journal.path,
            outcome=outcome,
            turns=self._memory.turns,
            frames=self._frames,
            milestones=tracker.milestones,
            frame_digest=self._sight.picture.digest,
            error=error,
        )
        self.journal.summary(
            Summary(
                run=run,
                last=self._sight,
                accepted=tracker.accepted,
                progress=tracker.progress,
                longest_unchanged_run=tracker.longest_unchanged_run,
                longest_recurring_run=tracker.longest_recurring_run,
            )
        )
        return run


def _describe(error: Exception) -> str:
    return _bounded(f"{type(error).__name__}: {error}")


def _bounded(text: str, limit: int = 360) -> str:
    text = " ".join(text.encode(errors="backslashreplace").decode().split())
    return text if len(text) <= limit else f"{text[:limit]}… ({len(text) - limit} more characters)"
