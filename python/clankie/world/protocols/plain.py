"""The original's wire: six actions, and pictures and replies that only their frames tie to them."""

from functools import partial

from clankie.body import ActionOutcome, Snapshot
from clankie.contracts import Action, StopReason
from clankie.contracts.actions import CATALOGUE
from clankie.world import outcomes, views, wire
from clankie.world.client import CallError, Reply, SeatClient
from clankie.world.picture import PngPicture
from clankie.world.protocols import LOST, Moment, SeatProtocol, moment_of

# What an action changed is told from the last look before it was sent. A look that was older
# than this when the action began is no evidence.
_MAX_FRAMES_UNSEEN = 60


class PlainProtocol(SeatProtocol):
    actions = tuple(kind for kind in CATALOGUE if kind in wire.ACTIONS)

    def __init__(self, session: SeatClient) -> None:
        super().__init__(session)
        self._last_answer: Moment = (0, 0)
        self._unanswered = 0
        """Sendings since the last reply. Any of them may have taken time, or be running still."""

    async def look(self, floor: Moment, patience: float | None = None) -> Snapshot:
        while True:
            accept = partial(self._session.since, floor, wire.Observed)
            seen = await self._session.call("play.observe", None, accept, patience=patience)
            if snapshot := await self._pictured(seen, patience):
                return snapshot
            floor = (seen.body_generation + 1, 0)

    async def act(self, action: Action, before: Snapshot) -> ActionOutcome:
        if foregone := outcomes.foregone(action, before.observation):
            return ActionOutcome(foregone, before, before)
        acted = await self._send(action, before)
        sendings, self._unanswered, self._last_answer = self._unanswered, 0, acted.moment
        if isinstance(ran := acted.outcome, wire.Rejected):
            return ActionOutcome(outcomes.refused(action, ran.refusal), before, before)
        try:
            after = await self._pictured(ran.observation) or await self.look(acted.moment)
        except CallError:
            return ActionOutcome(LOST, before, before)
        report = outcomes.report(action, ran, before.observation, after.observation)
        unseen = acted.frame - ran.frames_spent - before.observation.frame
        if after.generation != before.generation:
            report = outcomes.cut_short(report, StopReason.BODY_REPLACED)
        elif sendings > 1 and unseen > _MAX_FRAMES_UNSEEN:
            report = outcomes.cut_short(report, StopReason.CONTACT_LOST)
        return ActionOutcome(report, before, after)

    async def _send(self, action: Action, before: Snapshot) -> wire.Acted:
        floor, doubted, earlier = moment_of(before), False, self._unanswered

        def accept(reply: Reply) -> wire.Acted:
            """The wire does not say which action a reply answers, so only its frames can."""
            nonlocal doubted
            acted = self._session.ours(wire.Acted, reply)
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
            self._unanswered += 1

        encoded = outcomes.encode(action, before.observation)
        asked = wire.Act(action=encoded, idempotency_key=next(self._keys))
        try:
            return await self._session.call(
                "play.act", asked, accept, timeout=self._time_to_act, on_try=count
            )
        except CallError as error:
            if not error.doubt:
                self._unanswered = earlier
            raise

    async def _pictured(
        self, seen: wire.Observed, patience: float | None = None
    ) -> Snapshot | None:
        """`None` if the generation ended before its picture came."""

        def accept(reply: Reply) -> PngPicture | None:
            frame = self._session.since(seen.moment, wire.Frame, reply)
            same = frame.body_generation == seen.body_generation
            return PngPicture.decode(frame.data) if same else None

        picture = await self._session.call("play.frame", None, accept, patience=patience)
        decoded = (seen.game_id, seen.adapter_version) in wire.ADAPTERS
        if picture is None:
            return None
        return self._snapshot(seen, views.observation(seen), picture, decoded=decoded)
