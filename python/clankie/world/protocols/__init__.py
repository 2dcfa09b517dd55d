"""The two ways to look at a seat and act on it: the original's wire, and Clankie's fuller one."""

import itertools
import uuid
from abc import ABC, abstractmethod

from clankie.body import ActionOutcome, Generation, Snapshot
from clankie.body.projector import FRAME_RATE
from clankie.contracts import Action, Observation, Status, StopReason
from clankie.contracts.results import Report
from clankie.world import client, wire
from clankie.world.client import SeatClient
from clankie.world.picture import PngPicture

Moment = tuple[int, int]
"""A generation, and a frame of it."""
LOST = Report(status=Status.INCOMPLETE, stop_reason=StopReason.CONTACT_LOST)


class SeatProtocol(ABC):
    actions: tuple[str, ...]
    """The kinds that it can carry."""
    milestones: tuple[str, ...] = ()
    """Those that it can tell of."""

    def __init__(self, session: SeatClient) -> None:
        self._session = session
        self._keys = map(f"clankie-action-{uuid.uuid4()}-{{}}".format, itertools.count(1))
        limits = session.joined.limits
        playing = limits.max_frames_per_action / FRAME_RATE
        self._time_to_act = playing + limits.stall_timeout_ms / 1000 + client.TIMEOUT

    @abstractmethod
    async def look(self, floor: Moment, patience: float | None = None) -> Snapshot:
        """The game now, and never from before `floor`. Raises `CallError`."""

    @abstractmethod
    async def act(self, action: Action, before: Snapshot) -> ActionOutcome:
        """`before` is the latest look. Raises `CallError`."""

    def _snapshot(
        self,
        seen: wire.Observed | wire.FullObserved,
        observation: Observation,
        picture: PngPicture,
        *,
        decoded: bool,
    ) -> Snapshot:
        provenance = {
            "body": "world",
            "sessionId": seen.session_id,
            "worldId": self._session.joined.world_id,
            "bodyGeneration": seen.body_generation,
            "adapterVersion": seen.adapter_version,
            "gameId": seen.game_id,
        }
        game = seen.game_id if decoded else None
        generation = Generation(seen.session_id, seen.body_generation, game)
        return Snapshot(observation, picture, provenance, generation)


def moment_of(snapshot: Snapshot) -> Moment:
    assert snapshot.generation is not None
    return snapshot.generation.number, snapshot.observation.frame
