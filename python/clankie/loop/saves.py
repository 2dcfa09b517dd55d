"""The checkpoint actions, and the saves that a run makes by itself."""

import logging
from itertools import islice
from typing import NamedTuple, assert_never

from clankie.body.checkpoints import Checkpoint, CheckpointError, Continuity
from clankie.body.journey import Journey
from clankie.contracts import Decision, LoadCheckpoint, RestartGame, SaveCheckpoint, Status
from clankie.contracts.actions import CHECKPOINT_ACTIONS, CheckpointAction
from clankie.contracts.results import HarnessCode, Refusal, Report
from clankie.errors import ClankieError
from clankie.loop.learned import Learned
from clankie.loop.memory import RunMemory

LISTED = 6

_log = logging.getLogger("clankie.checkpoints")


class Handled(NamedTuple):
    """What a checkpoint action did."""

    report: Report
    effect: str
    saved: str | None = None
    restored: bytes | None = None


class Saves:
    """With no journey there are no checkpoints. `autosave` is in turns, and 0 is never."""

    def __init__(
        self, journey: Journey | None = None, *, rewind: bool = True, autosave: int = 0
    ) -> None:
        self.offered = tuple(CHECKPOINT_ACTIONS) if journey and rewind else ()
        self.resumed: str | None = None
        self.continuity: Continuity | None = None
        """The notes and objective that the run begins with."""
        self.learned: Learned | None = None
        self.lost = 0
        self._journey = journey
        self._autosave = autosave

    def belong_to(self, run_id: str) -> None:
        if self._journey:
            self._journey.run_id = run_id

    def take(self, action: CheckpointAction, memory: RunMemory, decision: Decision) -> Handled:
        try:
            if not (self._journey and self.offered):
                reason = "this run cannot save, load or restart"
                raise CheckpointError(HarnessCode.CHECKPOINTS_UNAVAILABLE, reason)
            return _take(self._journey, action, memory, memory.continuity(decision))
        except CheckpointError as error:
            refusal = Refusal(code=error.code, reason=str(error))
            report = Report(status=Status.REJECTED, refusal=refusal, input=[])
            return Handled(report, f"rejected, nothing ran — {error}")

    def due(self, turns: int) -> bool:
        return bool(self._autosave) and turns % self._autosave == 0

    def keep(self, label: str, memory: RunMemory) -> str | None:
        """An automatic save. Its failure costs the save and never the run."""
        if not (self._journey and self._autosave):
            return None
        try:
            return _save(self._journey, label, memory.continuity(), memory)
        except CheckpointError as error:
            if not self.lost:
                _log.warning("a save was lost, and play goes on: %s", error)
            self.lost += 1
            return None


def learned_in(journey: Journey, checkpoint: Checkpoint) -> Learned | None:
    """A sound game is worth going on with, even if what was learned in it is lost."""
    try:
        return Learned.decode(stored) if (stored := journey.memory(checkpoint)) else None
    except ClankieError as error:
        _log.warning("the memory in %s was passed over: %s", checkpoint.checkpoint_id, error)
        return None


def _save(journey: Journey, label: str | None, now: Continuity, memory: RunMemory) -> str:
    return journey.save(label, now, memory.export(), memory.turns).checkpoint_id


def _take(
    journey: Journey, action: CheckpointAction, memory: RunMemory, now: Continuity
) -> Handled:
    done, learned, loaded = Report(status=Status.COMPLETED, input=[]), None, None
    match action:
        case SaveCheckpoint():
            saved = _save(journey, action.label, now, memory)
            return Handled(done, f"saved checkpoint {saved}", saved)
        case LoadCheckpoint():
            if action.checkpoint_id is None:
                return Handled(done, _listing(journey))
            checkpoint, state = journey.fetch(action.checkpoint_id)
            loaded = checkpoint.checkpoint_id
            effect, learned = f"rewound to {_named(checkpoint)}", learned_in(journey, checkpoint)
        case RestartGame():
            state, effect = journey.boot, "restarted the game"
        case _:
            assert_never(action)
    saved = _save(journey, "before-rewind", now, memory)
    journey.restore(state, loaded)
    if learned:
        memory.rewind(learned)
    return Handled(done, f"{effect}; the game as it was is saved as {saved}", saved, state)


def _listing(journey: Journey) -> str:
    checkpoints = journey.newest_first()
    newest = ", ".join(map(_named, islice(checkpoints, LISTED)))
    if not newest:
        return "nothing was loaded: there are no checkpoints yet"
    older = sum(1 for _ in checkpoints)
    rest = f", and {older} older" if older else ""
    return f"nothing was loaded; the checkpoints, newest first, are {newest}{rest}"


def _named(checkpoint: Checkpoint) -> str:
    return checkpoint.checkpoint_id + (f" in {checkpoint.place}" if checkpoint.place else "")
