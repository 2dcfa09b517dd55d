"""What has failed before and would fail again. Each memory lapses with its cause."""

from collections import deque
from collections.abc import Hashable
from typing import NamedTuple

from clankie.body import Snapshot
from clankie.contracts import Action, Observation, RefusalCode, WalkTo
from clankie.contracts.mind import HardFailure
from clankie.contracts.observations import Direction, Position
from clankie.contracts.results import Refusal, Report
from clankie.loop.effects.raw import failed_direction, obstacle
from clankie.loop.progress import state_key

HARD_FAILURES_KEPT = 32


class _Remembered(NamedTuple):
    failure: HardFailure
    refusal: Refusal
    cause: Hashable


class RefusalMemory:
    def __init__(self) -> None:
        self._walls: dict[Position, list[Direction]] = {}
        self._hard: deque[_Remembered] = deque(maxlen=HARD_FAILURES_KEPT)

    def note(
        self, action: Action, report: Report, effect: str, before: Snapshot, after: Snapshot
    ) -> None:
        if refusal := report.refusal:
            cause = _cause(action, refusal.code, before)
            if cause is not None and not self.recall(action, before):
                failure = HardFailure(action=action, error_code=refusal.code, effect=effect)
                self._hard.append(_Remembered(failure, refusal, cause))
        elif direction := failed_direction(action, before.observation, after.observation):
            world = after.observation.overworld
            if world and obstacle(world, direction):
                walls = self._walls.setdefault(world.position, [])
                if direction not in walls:
                    walls.append(direction)

    def refused_here(self, seen: Observation) -> list[Direction]:
        if not (self._walls and (world := seen.overworld)):
            return []
        return [way for way in self._walls.get(world.position, ()) if obstacle(world, way)]

    def hard_failures(self, sight: Snapshot) -> list[HardFailure]:
        return [known.failure for known in self._holding(sight)]

    def recall(self, action: Action, sight: Snapshot) -> Refusal | None:
        """The refusal that the body would give again."""
        return next((k.refusal for k in self._holding(sight) if k.failure.action == action), None)

    def _holding(self, sight: Snapshot) -> list[_Remembered]:
        return [k for k in self._hard if k.cause == _cause(k.failure.action, k.refusal.code, sight)]


def _cause(action: Action, code: str, sight: Snapshot) -> Hashable | None:
    """What a lasting refusal rests on; `None` for one that may not last."""
    seen = sight.observation
    if code is RefusalCode.SEMANTIC_STATE_UNAVAILABLE:
        # All undecoded screens look alike to the decoders, so the picture tells them apart.
        return (*sight.provenance.values(), state_key(seen), sight.picture.digest)
    world = seen.overworld
    if code is RefusalCode.WALK_EXIT_UNSUPPORTED and isinstance(action, WalkTo) and seen.free:
        for warp in world.exits.warps if world and world.exits else ():
            if (warp.x, warp.y, warp.walk_to) == (action.x, action.y, "unsupported"):
                return (*sight.provenance.values(), world and world.position.map_id)
    return None
