"""Getting a decision out of a mind, which people and the clock may interrupt."""

import inspect
import traceback
from collections.abc import Awaitable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import trio
from trio.lowlevel import disable_ki_protection

from clankie.body import Snapshot
from clankie.contracts import AdvanceDialog, Decision, FrameAdvance, Mind, View
from clankie.contracts.mind import TurnOutcome
from clankie.contracts.parsing import parse_decision
from clankie.errors import ClankieError, InvalidAnswerError, MindUnavailableError
from clankie.journal.records import Deliberation
from clankie.loop.interjections import Interjections
from clankie.loop.progress import state_key

MAX_PREEMPTIONS = 2
MAX_REDECISIONS = 2
# The code between the loop and a mind.
_CALLERS = (
    __file__,
    str(Path(__file__).parents[1] / "run"),
    str(Path(traceback.__file__).with_name("asyncio")),
    str(Path(traceback.__file__).with_name("concurrent")),
)


class Failure(NamedTuple):
    outcome: TurnOutcome
    detail: str
    final: bool = False
    """Asking again would not help."""


class Thinker:
    def __init__(self, mind: Mind, interjections: Interjections) -> None:
        self.mind = mind
        self.stand_in: Mind | None = None
        self.stopping = False
        self._interjections = interjections
        self._token: trio.lowlevel.TrioToken | None = None
        self._scope: trio.CancelScope | None = None
        self._sent = 0
        self._preemptible = False
        interjections._on_send = self._wake

    def stop(self) -> None:
        """Any thread may call this."""
        self.stopping = True
        self._wake()

    def listen(self, turn: Deliberation) -> None:
        """Add the next line that waits to what the turn has heard."""
        line, self._sent = self._interjections._take()
        self._preemptible = turn.preemptions < MAX_PREEMPTIONS
        if line:
            turn.heard = f"{turn.heard}\n{line}" if turn.heard else line

    @disable_ki_protection
    async def ask(self, view: View, deadline: float) -> Decision | Failure | None:
        """`None` if the thinking was interrupted."""
        try:
            answer: object = (self.stand_in or self.mind).decide(view)
            if inspect.isawaitable(answer):
                with trio.CancelScope(deadline=deadline) as scope:
                    answer = await self._watch(answer, scope)
                if scope.cancelled_caught:
                    return None
        except MindUnavailableError as error:
            return Failure(TurnOutcome.MIND_FAILED, bounded(str(error)), final=True)
        except InvalidAnswerError as error:
            return Failure(TurnOutcome.INVALID_DECISION, bounded(str(error)))
        except Exception as error:
            return Failure(TurnOutcome.MIND_FAILED, describe(error) + _whereabouts(error))
        if self._preempted:
            return None
        try:
            return parse_decision(answer)
        except ClankieError as error:
            return Failure(TurnOutcome.INVALID_DECISION, bounded(str(error)))

    @property
    def _preempted(self) -> bool:
        return self._preemptible and self._interjections._sent != self._sent

    async def _watch(self, answer: Awaitable[object], scope: trio.CancelScope) -> object:
        self._token, self._scope = trio.lowlevel.current_trio_token(), scope
        self._interrupt()
        try:
            return await answer
        finally:
            self._scope = None

    def _wake(self) -> None:
        if self._token:
            with suppress(trio.RunFinishedError):
                self._token.run_sync_soon(self._interrupt)

    def _interrupt(self) -> None:
        if self._scope and (self.stopping or self._preempted):
            self._scope.cancel()


def outdated(decision: Decision, seen: Snapshot, now: Snapshot) -> bool:
    """The game moved on while the mind thought. Waiting and reading on suit any state."""
    if now is seen or isinstance(decision.action, FrameAdvance | AdvanceDialog):
        return False
    return state_key(now.observation) != state_key(seen.observation)


def describe(error: BaseException) -> str:
    return bounded(f"{type(error).__name__}: {error}")


def _whereabouts(error: Exception) -> str:
    """The last line that ran in the mind's own file."""
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not frame.filename.startswith(_CALLERS)
    ]
    own = [frame for frame in frames if frame.filename == frames[0].filename]
    return f" (at {bounded(Path(own[-1].filename).name, 60)}:{own[-1].lineno})" if own else ""


def bounded(text: str, limit: int = 360) -> str:
    text = " ".join(text.encode(errors="backslashreplace").decode().split())
    return text if len(text) <= limit else f"{text[:limit]}… ({len(text) - limit} more characters)"
