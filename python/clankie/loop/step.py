"""The one step: a decision is acted on, described and remembered."""

from collections.abc import Coroutine
from datetime import UTC, datetime
from typing import NamedTuple, Protocol, TypeVar

from clankie.body import ActionOutcome, Body, Snapshot
from clankie.contracts import Action, Decision, PastTurn
from clankie.contracts.actions import CheckpointAction, SaveCheckpoint
from clankie.contracts.results import Refusal
from clankie.journal.records import Attempt
from clankie.loop.memory import RunMemory
from clankie.loop.saves import Saves

_T = TypeVar("_T")


class Lease(Protocol):
    """A run's hold on its body, through which its actions pass."""

    def refusal(self) -> Refusal | None:
        """What an action gets during a pause."""

    async def act(self, turn: int, action: Action, seen: Snapshot) -> ActionOutcome: ...


class Step(NamedTuple):
    past: PastTurn
    attempt: Attempt
    saved: str | None
    """The checkpoint that a checkpoint action made."""


class TurnTaker:
    """What the play loop, `Game` and the MCP server all act through."""

    def __init__(
        self, body: Body, memory: RunMemory, saves: Saves | None = None, lease: Lease | None = None
    ) -> None:
        self._body = body
        self._memory = memory
        self._saves = saves or Saves()
        self._lease = lease

    async def step(self, decision: Decision, seen: Snapshot, now: Snapshot) -> Step:
        """`seen` is what it was decided on, and `now` the game since the decision was made."""
        action, memory, lease = decision.action, self._memory, self._lease
        started = datetime.now(UTC)
        if decision.notebook:
            memory.write(decision.notebook)
        recalled, effect, saved, restored = None, "", None, None
        if lease and not isinstance(action, SaveCheckpoint) and (pause := lease.refusal()):
            outcome = ActionOutcome.refused(pause, now)
            effect = f"rejected, nothing ran — {pause.reason}"
        elif isinstance(action, CheckpointAction):
            report, effect, saved, restored = self._saves.take(action, memory, decision)
            outcome = ActionOutcome(report, now, await self._body.observe())
        elif recalled := memory.refusals.recall(action, now):
            outcome = ActionOutcome.refused(recalled, now)
        elif lease:
            outcome = await lease.act(memory.turns, action, seen)
        else:
            outcome = await self._body.act(action, seen)
        attempt = Attempt(decision, *outcome, started, datetime.now(UTC), bool(recalled), restored)
        return Step(memory.settle(decision, *outcome, effect), attempt, saved)


def at_once(work: Coroutine[object, None, _T]) -> _T:
    """The result of a step on a local body, which never waits and so needs no event loop."""
    try:
        work.send(None)
    except StopIteration as end:
        result: _T = end.value
        return result
    raise RuntimeError("a local body waited")
