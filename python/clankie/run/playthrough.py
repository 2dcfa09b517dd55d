"""The play loop: observe, decide, observe again, act, observe, describe, journal."""

import inspect
import time
from collections.abc import Awaitable, Callable, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Unpack

import trio
from trio.lowlevel import enable_ki_protection

from clankie.body import Body, BodyEndedError
from clankie.contracts import Mind, Run, View
from clankie.contracts.mind import TurnOutcome
from clankie.contracts.runs import ENDING, Limit, RunOutcome
from clankie.errors import ClankieError
from clankie.journal.records import Deliberation, Summary, Turn
from clankie.journal.writer import Journal
from clankie.loop.budget import Budget
from clankie.loop.interjections import Interjections
from clankie.loop.memory import RunMemory
from clankie.loop.narrator import Narrator
from clankie.loop.saves import Saves
from clankie.loop.step import TurnTaker
from clankie.loop.thinking import MAX_REDECISIONS, Failure, Thinker, bounded, describe, outdated
from clankie.run.lifecycle import RunLifecycle
from clankie.run.options import Options, settled
from clankie.run.user_thread import UserThread

MAX_FAILURES_IN_A_ROW = 5
# A local turn with a plain mind never waits, and a pass through the scheduler is a fair part of
# its cost. Other tasks get theirs at this interval.
_YIELD_SECONDS = 0.05
_RELEASE_SECONDS = 2
_STOPS = (KeyboardInterrupt, SystemExit, trio.Cancelled)


class Playthrough:
    """One run. `result` is set once its summary is written, even if `play` then raises.

    A `driven` run passes on the calls of an outside program, which chooses for itself when to look
    and when to stop: no decision is asked for twice, and the game's ending does not end the run.
    `details` go in the journal's header, and `release` closes the mind's connections at the end.
    """

    def __init__(
        self,
        body: Body,
        player: Mind,
        /,
        *,
        mind_name: str,
        saves: Saves | None = None,
        budget: Budget | None = None,
        narrator: Narrator | None = None,
        details: Mapping[str, object] | None = None,
        release: Callable[[], Awaitable[object]] | None = None,
        user_thread: UserThread | None = None,
        driven: bool = False,
        **given: Unpack[Options],
    ) -> None:
        self.options = options = settled(given)
        until, task = options["until"], options["task"]
        identity = body.identity
        if until is not None and until not in identity.milestones:
            known = ", ".join(identity.milestones) or "none, as it is not decoded"
            raise ClankieError(f"{identity.title} has no milestone {until!r}: it has {known}")
        self.body = body
        self.result: Run | None = None
        self.listener: Callable[[Interjections], Awaitable[object]] | None = None
        """Feeds the interjections until the event loop ends, for a program that owns the loop."""
        self.saves = saves or Saves()
        self.budget = budget or Budget()
        self.narrator = narrator or Narrator()
        self.interjections = options["interjections"] or Interjections()
        self.actions = identity.actions + self.saves.offered
        self._thinker = Thinker(player, self.interjections)
        self.user_thread = user_thread or UserThread()
        self._release = release
        self._driven = driven
        self._limit: Limit | None = None
        self._frames = 0
        self._unanswered: str | None = None
        header = {
            "resumedFromCheckpointId": self.saves.resumed,
            "mind": mind_name,
            "maxTurns": options["turns"],
            "until": until,
            **({"task": task} if task else {}),
            "maxTokens": self.budget.tokens,
            "maxCostUsd": self.budget.cost,
            "maxMinutes": self.budget.minutes,
            "actions": self.actions,
            **(details or {}),
        }
        folder = options["journal_dir"]
        self.journal = Journal(identity, None if folder is None else Path(folder), header)
        self.saves.belong_to(self.journal.run_id)
        self._stopped_as = RunOutcome.STOPPED
        self.lifecycle = RunLifecycle(body, self.journal, frozen=options["frozen"])

    def stop(self, outcome: RunOutcome = RunOutcome.STOPPED) -> None:
        """End the run, interrupting its thinking but not its action. Any thread may call this."""
        self._stopped_as = outcome
        self._thinker.stop()

    def hand_to(self, stand_in: Mind | None) -> None:
        """From the next turn on, ask another mind; with `None`, the run's own again."""
        self._thinker.stand_in = stand_in

    async def look(self) -> View:
        """A fresh view. In a driven run, the next action counts as decided on it."""
        self._sight = await self.body.observe()
        return self.view()

    def view(self, heard: str | None = None) -> View:
        """Of the game as it was last seen."""
        return self.memory.view(
            self._sight,
            actions=self.actions,
            task=self.options["task"],
            interjection=heard,
            audience=self.narrator.audience,
            turns_since_spoke=self.narrator.turns_since_spoke(self.memory.turns),
        )

    # Ctrl-C reaches a mind at once, and the loop only between turns: an action that ran is
    # always journaled.
    @enable_ki_protection
    async def play(self, on_turn: Callable[[Turn], object] | None = None) -> Run:
        with self.lifecycle:
            self._sight = await self.body.observe()
            self.memory = RunMemory(self.body, self._sight, self._thinker.mind)
            self.memory.resume(self.saves.continuity, self.saves.learned)
            self._taker = TurnTaker(self.body, self.memory, self.saves, self.lifecycle)
            try:
                outcome, error = await self._take_turns(on_turn)
            except BodyEndedError as ended:
                return self._finish(RunOutcome.WORLD_ENDED, bounded(str(ended)))
            except BaseException as failure:
                if BaseExceptionGroup("", [failure]).subgroup(_STOPS):
                    self._finish(RunOutcome.STOPPED, None)
                else:
                    self._finish(RunOutcome.FAILED, describe(failure))
                raise
            else:
                return self._finish(outcome, error)
            finally:
                self.user_thread.close()
                if self._release:
                    with trio.move_on_after(_RELEASE_SECONDS, shield=True):
                        await self._release()

    @enable_ki_protection
    async def _take_turns(
        self, on_turn: Callable[[Turn], object] | None
    ) -> tuple[RunOutcome, str | None]:
        failures, next_yield = 0, 0.0
        reached = self.memory.tracker.milestones
        goals = {self.options["until"], None if self._driven or ENDING in reached else ENDING}
        self.budget.start()
        if self.listener:
            trio.lowlevel.spawn_system_task(self.listener, self.interjections)
        while True:
            if self.listener:
                # Tasks run in any order, so only a second pass is sure to come after the listener.
                await trio.lowlevel.checkpoint()
            if self.listener or time.monotonic() >= next_yield:
                await trio.lowlevel.checkpoint()
                next_yield = time.monotonic() + _YIELD_SECONDS
            if not goals.isdisjoint(reached):
                return RunOutcome.MILESTONE_REACHED, None
            if self._thinker.stopping:
                return self._stopped_as, None
            out_of_turns = self.memory.turns >= self.options["turns"]
            self._limit = "turns" if out_of_turns else self.budget.exhausted()
            if self._limit:
                return RunOutcome.BUDGET_EXHAUSTED, None
            if (taken := await self._take_turn()) is None:
                continue
            turn, failure = taken
            await self._close(turn)
            if on_turn and inspect.isawaitable(shown := on_turn(turn)):
                await shown
            if failure and failure.outcome is not TurnOutcome.STATE_CHANGED:
                failures += 1
                if failure.final or failures == MAX_FAILURES_IN_A_ROW:
                    return RunOutcome.MIND_UNAVAILABLE, failure.detail
            else:
                failures = 0

    async def _take_turn(self) -> tuple[Turn, Failure | None] | None:
        """`None` if the run came to its end while the mind thought."""
        memory, thinker = self.memory, self._thinker
        thought = Deliberation(heard=self._unanswered)
        started = datetime.now(UTC)
        while True:
            self._sight = seen = await self.body.observe()
            self.journal.prepare(seen)
            thinker.listen(thought)
            view = self.view(thought.heard)
            answer = await thinker.ask(view, self.budget.deadline)
            if answer is None:
                if thinker.stopping or self.budget.out_of_time:
                    return None
                thought.preemptions += 1
                continue
            if self._sight is not seen:
                seen, view = self._sight, self.view(thought.heard)
            before = await self.body.observe()
            if isinstance(answer, Failure) or self._driven or not outdated(answer, seen, before):
                break
            if thought.redecisions == MAX_REDECISIONS:
                answer = Failure(
                    TurnOutcome.STATE_CHANGED, "the game kept moving while you thought"
                )
                break
            thought.redecisions += 1

        decided = datetime.now(UTC)
        # What a person said is not lost with a turn that fails, nor hoarded through several.
        self._unanswered = _last_line(thought.heard) if isinstance(answer, Failure) else None
        reached, retirements = len(memory.tracker.milestones), memory.objective.retirements
        if isinstance(answer, Failure):
            attempt, failure, saved = None, answer, None
            past = memory.forfeit(answer.outcome, answer.detail, seen)
        else:
            (past, attempt, saved), failure = await self._taker.step(answer, seen, before), None
            self._frames += attempt.report.frames_spent
            self._sight = attempt.after
        retired = memory.objective.retired if memory.objective.retirements > retirements else None
        return Turn(
            past=past,
            seen=seen,
            view=view,
            decision_started=started,
            decision_settled=decided,
            attempt=attempt,
            failure=failure.detail if failure else None,
            objective=memory.objective.text,
            notes=memory.notes,
            progress=memory.tracker.progress,
            milestones=memory.tracker.milestones[reached:],
            deliberation=thought,
            objective_retired=retired,
            checkpoint_id=saved,
        ), failure

    async def _close(self, turn: Turn) -> None:
        """An action that ran is journaled, even if the run is cancelled during its narration."""
        try:
            turn.speech = await self.narrator.narrate(turn, self.budget.deadline)
        finally:
            turn.usage = self.budget.collect(self._thinker.mind, self.narrator.voice)
            if self.saves.due(self.memory.turns):
                saved = self.saves.keep("autosave", self.memory)
                turn.checkpoint_id = turn.checkpoint_id or saved
            self.journal.turn(turn)

    def _finish(self, outcome: RunOutcome, error: str | None) -> Run:
        memory, tracker = self.memory, self.memory.tracker
        self.budget.collect(self._thinker.mind, self.narrator.voice)
        worth_saving = (tracker.accepted or memory.written) and outcome is not RunOutcome.FAILED
        saved = self.saves.keep("asked-play", memory) if worth_saving else None
        run = Run(
            run_id=self.journal.run_id,
            journal=self.journal.path,
            outcome=outcome,
            turns=memory.turns,
            frames=self._frames,
            milestones=tracker.milestones,
            frame_digest=self._sight.picture.digest,
            error=error,
            limit=self._limit,
            usage=self.budget.spent,
            coherence=memory.coherence.score,
            checkpoint_id=saved,
            saves_lost=self.saves.lost,
        )
        self.result = self.lifecycle.settle(
            Summary(
                run=run,
                last=self._sight,
                accepted=tracker.accepted,
                progress=tracker.progress,
                longest_unchanged_run=tracker.longest_unchanged_run,
                longest_recurring_run=tracker.longest_recurring_run,
                objectives_retired=memory.objective.retirements,
                volition=self.narrator.volition,
                losses={
                    "savesLost": self.saves.lost,
                    "interjectionsTrimmed": self.interjections.trimmed,
                    "interjectionsDropped": self.interjections._unheard(),
                },
            )
        )
        return self.result


def _last_line(heard: str | None) -> str | None:
    return heard and heard.rpartition("\n")[2]
