"""The capability `clankie.full.1`: whole observations, and replies that name their action."""

from clankie.body import ActionOutcome, Snapshot
from clankie.contracts import Action
from clankie.contracts.actions import CATALOGUE
from clankie.world import wire
from clankie.world.client import Reply, SeatClient
from clankie.world.picture import PngPicture
from clankie.world.protocols import Moment, SeatProtocol, moment_of


class FullProtocol(SeatProtocol):
    actions = tuple(CATALOGUE)

    def __init__(self, session: SeatClient) -> None:
        super().__init__(session)
        if game := (session.joined.games or {}).get(session.joined.game_id):
            self.milestones = tuple(game.milestones)

    async def look(self, floor: Moment, patience: float | None = None) -> Snapshot:
        def accept(reply: Reply) -> Snapshot:
            return self._whole(self._session.since(floor, wire.FullObserved, reply))

        return await self._session.call("play.observe", None, accept, patience=patience)

    async def act(self, action: Action, before: Snapshot) -> ActionOutcome:
        key, (generation, _) = next(self._keys), moment_of(before)

        def accept(reply: Reply) -> ActionOutcome:
            acted = self._session.ours(wire.FullActed, reply)
            if acted.idempotency_key != key:
                raise ValueError("it answers another action")
            return ActionOutcome(acted.report, self._whole(acted.before), self._whole(acted.after))

        asked = wire.FullAct(
            action=action.model_dump(), idempotency_key=key, body_generation=generation
        )
        return await self._session.call("play.act", asked, accept, timeout=self._time_to_act)

    def _whole(self, seen: wire.FullObserved) -> Snapshot:
        picture = PngPicture.decode(seen.png, seen.digest)
        return self._snapshot(seen, seen.observation, picture, decoded=True)
