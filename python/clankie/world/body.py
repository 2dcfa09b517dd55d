"""A body that is a seat in a hosted world. Its game runs by itself, and others can replace it."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Self, TypeVar
from urllib.parse import quote

import trio

from clankie.body import ActionOutcome, Body, BodyEndedError, Identity, Snapshot
from clankie.body.frames import FrameSource
from clankie.contracts import Action, RefusalCode
from clankie.contracts.base import Model
from clankie.contracts.observations import Boxed, Chart
from clankie.errors import ClankieError
from clankie.world import client, outcomes, wire
from clankie.world.broadcast import Broadcast
from clankie.world.client import CallError, JoinRefusal, JoinRefusedError, SeatClient
from clankie.world.protocols import LOST, SeatProtocol, moment_of
from clankie.world.protocols.full import FullProtocol
from clankie.world.protocols.plain import PlainProtocol
from clankie.world.transport import Address

M = TypeVar("M", bound=Model)

_TITLES = {
    "firered": "Pokémon FireRed",
    "leafgreen": "Pokémon LeafGreen",
    "emerald": "Pokémon Emerald",
    "ruby": "Pokémon Ruby",
    "sapphire": "Pokémon Sapphire",
}


class HostedBody(Body):
    """`join` makes one, and `leave` gives its seat up. It belongs to no one event loop."""

    live = True

    def __init__(self, session: SeatClient, protocol: SeatProtocol, first: Snapshot) -> None:
        self.session = session
        self._latest = first
        self._protocol = protocol
        self._interrupt: KeyboardInterrupt | None = None
        joined = session.joined
        game, known = joined.game_id, (joined.games or {}).get(joined.game_id)
        environment = game if game == "practice" else f"pokemon-{game}"
        self.identity = Identity(
            venue="world",
            game=first.generation and first.generation.game,
            title=known.title if known else _TITLES.get(game, game),
            milestones=protocol.milestones,
            environment_id=environment,
            journey_id=f"world:{quote(joined.world_id)}:player:{quote(joined.player_id)}:{environment}",
            start={"world": str(session.address), "limits": joined.limits.model_dump()},
            actions=protocol.actions,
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
        protocol = FullProtocol(session) if session.full else PlainProtocol(session)
        try:
            first = await protocol.look((0, 0), client.JOIN_PATIENCE)
            if first.provenance["gameId"] != session.joined.game_id:
                raise JoinRefusedError(JoinRefusal.WORLD_REFUSED, "the seat shows another game")
        except BaseException as error:
            await session.leave()
            raise client.refusal_of(error) if isinstance(error, CallError) else error from None
        return cls(session, protocol, first)

    async def leave(self) -> None:
        await self.session.leave()
        self._pass_interrupt_on()

    async def observe(self) -> Snapshot:
        self._pass_interrupt_on()
        try:
            return self._note(await self._protocol.look(moment_of(self._latest)))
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
        try:
            outcome = await self._protocol.act(action, before)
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
            return outcome._replace(after=self._kept(outcome.after))
        return ActionOutcome(LOST, before, before)

    def chart(self, place: str | None) -> Chart:
        if wire.QUERIES not in self.session.joined.capabilities:
            return super().chart(place)
        return self._ask("play.map", wire.MapQuery(place=place), wire.Charted).map

    def boxes(self) -> list[Boxed] | None:
        if wire.QUERIES not in self.session.joined.capabilities:
            return None
        return self._ask("play.boxes", None, wire.Stored).boxes

    def _ask(self, operation: str, given: Model | None, form: type[M]) -> M:
        """On a thread of its own, since a query is a plain call and may come from any loop."""
        call = partial(self.session.call, operation, given, partial(self.session.ours, form))
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(trio.run, call).result()

    async def broadcast(self, frames: FrameSource) -> None:
        frames.show(self._latest.picture)
        await Broadcast(self.session, frames, lambda: moment_of(self._latest)).run()

    def _note(self, sight: Snapshot) -> Snapshot:
        if moment_of(sight) > moment_of(self._latest):
            self._latest = sight
        return self._latest

    def _kept(self, sight: Snapshot) -> Snapshot:
        """`sight` itself, even if something later has been seen since."""
        latest = self._note(sight)
        return latest if moment_of(latest) == moment_of(sight) else sight

    def _pass_interrupt_on(self) -> None:
        interrupt, self._interrupt = self._interrupt, None
        if interrupt:
            raise interrupt


def _ended(error: CallError) -> BodyEndedError:
    if error.seat_over:
        return BodyEndedError(f"the seat has ended: {error}")
    return BodyEndedError(
        f"{'world_unreachable' if error.unreachable else 'world_refused'}: {error}"
    )
