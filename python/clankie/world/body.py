"""A body that is a seat in a hosted world. Its game runs by itself, and others can replace it."""

import itertools
import uuid
from functools import partial
from typing import Self
from urllib.parse import quote

import trio

from clankie.body import ActionOutcome, Body, BodyEndedError, Generation, Identity, Snapshot
from clankie.body.frames import FrameSource
from clankie.body.projector import FRAME_RATE
from clankie.contracts import Action, Observation, RefusalCode, Status, StopReason
from clankie.contracts.actions import CATALOGUE
from clankie.contracts.results import Report
from clankie.errors import ClankieError
from clankie.world import client, outcomes, views, wire
from clankie.world.broadcast import Broadcast
from clankie.world.client import CallError, JoinRefusal, JoinRefusedError, Reply, SeatClient
from clankie.world.picture import PngPicture
from clankie.world.transport import Address

_TITLES = {
    "firered": "Pokémon FireRed",
    "leafgreen": "Pokémon LeafGreen",
    "emerald": "Pokémon Emerald",
}
# Over the plain wire, what an action changed is told from the last look before it was sent. A
# look that was older than this when the action began is no evidence.
_MAX_FRAMES_UNSEEN = 60
_LOST = Report(status=Status.INCOMPLETE, stop_reason=StopReason.CONTACT_LOST)


class HostedBody(Body):
    """`join` makes one, and `leave` gives its seat up. It belongs to no one event loop."""

    live = True

    def __init__(self, session: SeatClient, first: Snapshot) -> None:
        self.session = session
        self._latest = first
        self._keys = map(f"clankie-action-{uuid.uuid4()}-{{}}".format, itertools.count(1))
        self._last_answer = (0, 0)
        self._unsettled = False
        """An action was lost sight of, and may be running still."""
        self._interrupt: KeyboardInterrupt | None = None
        joined = session.joined
        game, known = joined.game_id, (joined.games or {}).get(joined.game_id)
        environment = game if game == "practice" else f"pokemon-{game}"
        self.identity = Identity(
            venue="world",
            game=first.generation and first.generation.game,
            title=known.title if known else _TITLES.get(game, game),
            milestones=tuple(known.milestones) if known and session.full else (),
            environment_id=environment,
            journey_id=f"world:{quote(joined.world_id)}:player:{quote(joined.player_id)}:{environment}",
            start={"world": str(session.address), "limits": joined.limits.model_dump()},
            actions=tuple(kind for kind in CATALOGUE if session.full or kind in wire.ACTIONS),
        )

    @classmethod
    async def join(
        cls, address: Address, game: str | None = None, *, harness: str = wire.FULL_HARNESS
    ) -> Self:
        """Raises `JoinRefusedError`, having left the world if it was entered."""
        if game is not None and not (
            isinstance(game, str) and game.isprintable() and 0 < len(game) <= 64
        ):
            raise ClankieError(f"a game is an id such as firered, not {game!r:.80}")
        game = game and game.lower().removeprefix("pokemon-")
        session = await SeatClient.join(address, game, harness=harness)
        try:
            first = await _look(session, (0, 0), client.JOIN_PATIENCE)
            if first.provenance["gameId"] != session.joined.game_id:
                raise JoinRefusedError(JoinRefusal.WORLD_REFUSED, "the seat shows another game")
        except BaseException as error:
            await session.leave()
            raise client.refusal_of(error) if isinstance(error, CallError) else error from None
        return cls(session, first)

    async def leave(self) -> None:
        await self.session.leave()
        self._pass_interrupt_on()

    async def observe(self) -> Snapshot:
        self._pass_interrupt_on()
        try:
            return self._note(await _look(self.session, _moment(self._latest)))
        except CallError as error:
            raise _ended(error) from None

    async def act(self, action: Action, seen: Snapshot) -> ActionOutcome:
        self._pass_interrupt_on()
        await trio.lowlevel.checkpoint_if_cancelled()
        before = self._latest
        if seen.generation != before.generation:
            return ActionOutcome(
                outcomes.rejection(RefusalCode.BODY_REPLACED, outcomes.REPLACED), before, before
            )
        if not self.session.full and (foregone := outcomes.foregone(action, before.observation)):
            return ActionOutcome(foregone, before, before)
        try:
            deed = await (self._act_in_full if self.session.full else self._act_plainly)(
                action, before
            )
        except CallError as error:
            if not error.doubt:
                if error.seat_over or error.unreachable:
                    raise _ended(error) from None
                reason = f"the world refused it: {error}"
                return ActionOutcome(
                    outcomes.rejection(RefusalCode.WORLD_REFUSED, reason), before, before
                )
        # The world cannot call an action back, so it must reach the journal. A cancellation is
        # raised again at the caller's next checkpoint, and Ctrl-C at its next call.
        except trio.Cancelled:
            pass
        except KeyboardInterrupt as interrupt:
            self._interrupt = interrupt
        else:
            self._unsettled = False
            return deed._replace(after=self._kept(deed.after))
        self._unsettled = True
        return ActionOutcome(_LOST, before, before)

    async def broadcast(self, frames: FrameSource) -> None:
        frames.show(self._latest.picture)
        await Broadcast(self.session, frames, lambda: _moment(self._latest)).run()

    async def _act_in_full(self, action: Action, before: Snapshot) -> ActionOutcome:
        session, key = self.session, next(self._keys)
        generation = _moment(before)[0]

        def accept(reply: Reply) -> ActionOutcome:
            acted = session.ours(wire.FullActed, reply)
            if acted.idempotency_key != key:
                raise ValueError("it answers another action")
            return ActionOutcome(
                acted.report, _in_full(session, acted.before), _in_full(session, acted.after)
            )

        asked = wire.FullAct(
            action=action.model_dump(), idempotency_key=key, body_generation=generation
        )
        return await session.call("play.act", asked, accept, timeout=self._time_to_act)

    async def _act_plainly(self, action: Action, before: Snapshot) -> ActionOutcome:
        session, floor, doubted = self.session, _moment(before), False
        sent = 0

        def accept(reply: Reply) -> wire.Acted:
            """The wire does not say which action a reply answers, so only its frames can."""
            nonlocal doubted
            acted = session.ours(wire.Acted, reply)
            if isinstance(ran := acted.outcome, wire.Ran):
                if ran.observation.session_id != acted.session_id:
                    raise ValueError("it is not for this seat")
                if (acted.body_generation, acted.frame - ran.frames_spent) < floor:
                    raise ValueError("it answers an earlier action")
            elif acted.moment < floor:
                raise ValueError("it answers an earlier action")
            elif acted.moment == self._last_answer and not doubted:
                doubted = True
                raise ValueError("it may answer an earlier action")
            return acted

        def count() -> None:
            nonlocal sent
            sent += 1

        encoded = outcomes.encode(action, before.observation)
        asked = wire.Act(action=encoded, idempotency_key=next(self._keys))
        acted = await session.call(
            "play.act", asked, accept, timeout=self._time_to_act, on_try=count
        )
        self._last_answer = acted.moment
        if isinstance(ran := acted.outcome, wire.Rejected):
            return ActionOutcome(outcomes.refused(action, ran.refusal), before, before)
        try:
            after = await _pictured(session, ran.observation) or await _look(session, acted.moment)
        except CallError:
            return ActionOutcome(_LOST, before, before)
        report = outcomes.report(action, ran, before.observation, after.observation)
        unseen = acted.frame - ran.frames_spent - floor[1]
        if after.generation != before.generation:
            report = outcomes.cut_short(report, StopReason.BODY_REPLACED)
        elif (sent > 1 or self._unsettled) and unseen > _MAX_FRAMES_UNSEEN:
            report = outcomes.cut_short(report, StopReason.CONTACT_LOST)
        return ActionOutcome(report, before, after)

    @property
    def _time_to_act(self) -> float:
        limits = self.session.joined.limits
        playing = limits.max_frames_per_action / FRAME_RATE
        return playing + limits.stall_timeout_ms / 1000 + client.TIMEOUT

    def _note(self, sight: Snapshot) -> Snapshot:
        if _moment(sight) > _moment(self._latest):
            self._latest = sight
        return self._latest

    def _kept(self, sight: Snapshot) -> Snapshot:
        """`sight` itself, even if something later has been seen since."""
        latest = self._note(sight)
        return latest if _moment(latest) == _moment(sight) else sight

    def _pass_interrupt_on(self) -> None:
        interrupt, self._interrupt = self._interrupt, None
        if interrupt:
            raise interrupt


async def _look(
    session: SeatClient, floor: tuple[int, int], patience: float | None = None
) -> Snapshot:
    """The game now, and never from before `floor`."""
    ask = partial(session.call, "play.observe", None, patience=patience)
    if session.full:
        return await ask(
            lambda reply: _in_full(session, session.since(floor, wire.FullObserved, reply))
        )
    while True:
        seen = await ask(partial(session.since, floor, wire.Observed))
        if sight := await _pictured(session, seen, patience):
            return sight
        floor = (seen.body_generation + 1, 0)


async def _pictured(
    session: SeatClient, seen: wire.Observed, patience: float | None = None
) -> Snapshot | None:
    """`None` if the generation ended before its picture came."""

    def accept(reply: Reply) -> PngPicture | None:
        frame = session.since(seen.moment, wire.Frame, reply)
        return (
            PngPicture.decode(frame.data) if frame.body_generation == seen.body_generation else None
        )

    picture = await session.call("play.frame", None, accept, patience=patience)
    return _sight(session, seen, views.observation(seen), picture) if picture else None


def _in_full(session: SeatClient, seen: wire.FullObserved) -> Snapshot:
    return _sight(session, seen, seen.observation, PngPicture.decode(seen.png, seen.digest))


def _sight(
    session: SeatClient,
    seen: wire.Observed | wire.FullObserved,
    observation: Observation,
    picture: PngPicture,
) -> Snapshot:
    decoded = session.full or (seen.game_id, seen.adapter_version) in wire.ADAPTERS
    provenance = {
        "body": "world",
        "sessionId": seen.session_id,
        "worldId": session.joined.world_id,
        "bodyGeneration": seen.body_generation,
        "adapterVersion": seen.adapter_version,
        "gameId": seen.game_id,
    }
    generation = Generation(
        seen.session_id, seen.body_generation, seen.game_id if decoded else None
    )
    return Snapshot(observation, picture, provenance, generation)


def _moment(sight: Snapshot) -> tuple[int, int]:
    assert sight.generation is not None
    return sight.generation.number, sight.observation.frame


def _ended(error: CallError) -> BodyEndedError:
    if error.seat_over:
        return BodyEndedError(f"the seat has ended: {error}")
    return BodyEndedError(
        f"{'world_unreachable' if error.unreachable else 'world_refused'}: {error}"
    )
