"""One player's session: their console, and actions that run once however often they are sent."""

import logging
from collections import OrderedDict
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import trio

from clankie.contracts.actions import CheckpointAction, Limits
from clankie.contracts.parsing import parse_action
from clankie.contracts.results import RefusalCode
from clankie.errors import ClankieError
from clankie.journal.places import timestamp
from clankie.world import outcomes, wire
from clankie.world.wire import Code
from clankie_host import plain
from clankie_host.console import Console, Moment, Played
from clankie_host.guards import Allowance, RefusedError, Reply
from clankie_host.store import Answered, Locker, Player, Sitting

T = TypeVar("T")
REQUESTS_PER_SECOND = 500
REPLIES_KEPT = 16
WITHDRAWN = "its credential was withdrawn"
_MOST_WAITING = 8

_log = logging.getLogger("clankie.host")


class Seat:
    def __init__(self, locker: Locker, player: Player, sitting: Sitting, console: Console) -> None:
        self.locker, self.player, self.sitting, self.console = locker, player, sitting, console
        self.id = sitting.session_id
        self.full = sitting.join.full
        self.ended: str | None = None
        """Why it has."""
        self.heard = trio.current_time()
        self.requests = Allowance(REQUESTS_PER_SECOND, 2 * REQUESTS_PER_SECOND)
        self.listening = Allowance(100, 200)
        self.grant_sha256: str | None = None
        self.clock = trio.CancelScope()
        self._acting, self._saving = trio.Lock(), trio.Lock()
        self._spent: set[str] = set()
        self._answered: OrderedDict[str, Answered] = OrderedDict()
        self._last_frame: tuple[int, int] | None = None
        console.generation = sitting.body_generation

    def recall(self, last: Answered | None) -> None:
        """What was asked before the host restarted."""
        self._spent = self.locker.spent_keys(self.sitting)
        if last and last.session_id == self.id:
            self._answered[last.key] = last

    def require_live(self) -> None:
        """The operator withdraws a credential from another process, so only its file can tell."""
        if why := self.ended or (None if self.locker.admits(self.sitting) else WITHDRAWN):
            raise ended(why)

    def session(self) -> Reply:
        return {
            "playerId": self.player.player_id,
            "sessionId": self.id,
            "gameId": self.console.game.id,
            "displayName": self.sitting.join.display_name,
            "state": "playing",
            "bodyGeneration": self.console.generation,
            "frame": self.console.frame,
            "startedAt": self.sitting.started_at,
        }

    def observe(self) -> Reply:
        moment = self.console.look()
        return self._in_full(moment) if self.full else plain.observed(self.id, moment)

    def frame(self) -> Reply:
        moment = self.console.look()
        generation, frame = moment.generation, moment.sight.observation.frame
        last, self._last_frame = self._last_frame, (generation, frame)
        return {
            **plain.stamp(self.id, moment),
            "width": 240,
            "height": 160,
            "dropped": max(frame - last[1] - 1, 0) if last and last[0] == generation else 0,
            "encoding": "png",
            "data": moment.png,
            "capturedAt": moment.at,
            **({"digest": moment.sight.picture.digest} if self.full else {}),
        }

    @property
    def limits(self) -> Limits:
        """The original's wire has fixed ones."""
        return self.console.limits if self.full else Limits()

    async def chart(self, place: str | None) -> Reply:
        async with self._acting:
            chart = _valid(lambda: self.console.chart(place))
        return {"ok": True, "sessionId": self.id, "map": chart.model_dump()}

    def boxes(self) -> Reply:
        stored = self.console.boxes()
        return {
            "ok": True,
            "sessionId": self.id,
            "boxes": stored and [it.model_dump() for it in stored],
        }

    async def act(self, given: wire.Act) -> Reply:
        if self._acting.statistics().tasks_waiting >= _MOST_WAITING:
            raise RefusedError(Code.RATE_LIMITED, "the seat is acting", retry_after_ms=250)
        key = given.idempotency_key
        async with self._acting:
            if known := self._answered.get(key):
                if known.action != given.action:
                    raise RefusedError(Code.INVALID_INPUT, "that key is another action's")
                return {**known.reply, "replayed": True}
            if key in self._spent:
                raise RefusedError(Code.KEY_SPENT, "that action was begun, and its reply is gone")
            self.require_live()
            reply = await self._run(given)
            self._answered[key] = Answered(
                session_id=self.id, key=key, action=given.action, reply=reply
            )
            if len(self._answered) > REPLIES_KEPT:
                self._answered.popitem(last=False)
            if not self.ended:
                await self.save()
            self.heard = trio.current_time()
            return reply

    async def _run(self, given: wire.Act) -> Reply:
        key, now = given.idempotency_key, self.console.look()
        if not self.full and (refusal := plain.over_budget(given.action)):
            return self._acted(now, outcome={"kind": "rejected", "refusal": refusal})
        action = _valid(lambda: (parse_action if self.full else plain.action)(given.action))
        if isinstance(action, CheckpointAction):
            raise RefusedError(Code.NOT_SUPPORTED, "a world has no checkpoints")
        if isinstance(given, wire.FullAct) and given.body_generation != now.generation:
            played = Played(
                outcomes.rejection(RefusalCode.BODY_REPLACED, outcomes.REPLACED), now, now
            )
        else:
            # On disk before the first frame, so that no crash can let it run again.
            self.locker.record(self.sitting, _line("begin", idempotencyKey=key))
            self._spent.add(key)
            played = await self.console.perform(action, self.limits)
        if refused := played.report.refusal:
            ending: Reply = {"outcome": "rejected", "refusal": {"reason": refused.code}}
        else:
            ending = {"outcome": "ran", "replayed": False}
        frame = played.after.sight.observation.frame
        self.note("act", idempotencyKey=key, action=given.action, frame=frame, **ending)
        if self.full:
            return self._acted(
                played.after,
                idempotencyKey=key,
                report=played.report.model_dump(),
                before=self._in_full(played.before),
                after=self._in_full(played.after),
            )
        outcome = _valid(lambda: plain.outcome(self.id, action, played))
        return self._acted(played.after, outcome=outcome)

    def take_over(self, state: bytes | None = None, presses: Sequence[str] = ()) -> None:
        """The generation is on disk before anyone sees it, so a restart never repeats it."""
        self._sit(body_generation=self.console.generation + 1)
        self.console.take_over(state, presses)

    def move(self, console: Console) -> None:
        console.generation = self.console.generation + 1
        self._sit(body_generation=console.generation, game_id=console.game.id)
        self.console = console

    async def save(self, console: Console | None = None) -> bool:
        """Says whether it is on disk. If not it waits in the store's backlog, and play goes on."""
        async with self._saving:
            console = console or self.console
            last = next(reversed(self._answered.values()), None)
            try:
                await trio.to_thread.run_sync(
                    self.locker.keep, console.game.id, console.state(), last
                )
            except ClankieError as error:
                _log.warning("the progress of %r was not saved: %s", self.player.name, error)
                return False
            return True

    def note(self, kind: str, **facts: Any) -> None:
        try:
            self.locker.record(self.sitting, _line(kind, **facts))
        except ClankieError as error:
            _log.warning("a record was lost: %s", error)

    def _sit(self, **changes: object) -> None:
        sitting = self.sitting.model_copy(update=changes)
        self.locker.sit(sitting)
        self.sitting = sitting

    def _acted(self, moment: Moment, **facts: object) -> Reply:
        return {"ok": True, **plain.stamp(self.id, moment), "replayed": False, **facts}

    def _in_full(self, moment: Moment) -> Reply:
        return {
            **plain.heading(self.id, moment),
            "observation": moment.sight.observation.model_dump(),
            "png": moment.png,
            "digest": moment.sight.picture.digest,
        }


def ended(why: str) -> RefusedError:
    return RefusedError(Code.SESSION_ENDED, f"the session has ended: {why}")


def _line(kind: str, **facts: Any) -> dict[str, Any]:
    return {"kind": kind, "at": timestamp(), **facts}


def _valid(make: Callable[[], T]) -> T:
    try:
        return make()
    except ClankieError as error:
        raise RefusedError(Code.INVALID_INPUT, str(error)[:300]) from None
