"""Who is seated: joining, leaving, travelling, and coming back after a restart."""

import base64
import hmac
import logging
import secrets
from collections import OrderedDict, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import trio

from clankie.contracts import Limits
from clankie.emulator import Speed
from clankie.errors import ClankieError
from clankie.journal.places import timestamp
from clankie.world import wire
from clankie.world.wire import Code
from clankie_host.challenges import Challenges
from clankie_host.console import Console, HostedGame
from clankie_host.guards import Allowance, RefusedError
from clankie_host.seat import WITHDRAWN, Seat, ended
from clankie_host.store import Answered, Locker, Player, Sitting, Store, digest, folded

IDLE_SECONDS = 1800.0
SAVE_SECONDS = 30
_ROUND_SECONDS = 1.0
_ENDINGS_KEPT = 1024
_REPLACED = "another run joined with the same credential"

_log = logging.getLogger("clankie.host")


@dataclass(frozen=True)
class Rules:
    games: Mapping[str, HostedGame]
    name: str = "clankie"
    seats: int = 16
    paced: bool = True
    speed: Speed = "accurate"
    travel_badges: int = 0
    limits: Limits | None = None


class Admission(NamedTuple):
    seat: Seat
    token: str
    occupied: bool
    """The credential had a seat already."""


class World:
    def __init__(self, rules: Rules, store: Store, nursery: trio.Nursery) -> None:
        self.rules, self.store = rules, store
        self.challenges = Challenges()
        self.seats: dict[str, Seat] = {}
        """By their token's hash."""
        self._nursery = nursery
        self._door = trio.Lock()
        self._ended: OrderedDict[str, str] = OrderedDict()
        """Why each of the latest sessions ended, by its token's hash."""
        self._strangers = Allowance(20, 100)
        self._joins: defaultdict[str, Allowance] = defaultdict(lambda: Allowance(2, 20))

    async def restore(self) -> None:
        """The games may have lost their last moments, so each begins a new generation."""
        for locker, player, sitting in self.store.seated():
            if why := self._bar(player, sitting):
                _log.warning("the seat of %r was not restored: %s", player.name, why)
                self._note_ending(sitting, why)
                locker.rise()
                continue
            sitting = sitting.model_copy(update={"body_generation": sitting.body_generation + 1})
            try:
                console, last = await self._switch_on(locker, sitting.game_id)
                seat = Seat(locker, player, sitting, console)
                seat.recall(last)
                self._seat(seat)
            except ClankieError as error:
                _log.warning("the seat of %r was not restored: %s", player.name, error)

    def _bar(self, player: Player, sitting: Sitting) -> str | None:
        if player.credential_sha256 != sitting.credential_sha256:
            return WITHDRAWN
        if sitting.game_id not in self.rules.games:
            return f"this world no longer has {sitting.game_id}"
        return "this world has fewer seats now" if len(self.seats) == self.rules.seats else None

    def seat_of(self, token: str) -> Seat:
        if seat := self.seats.get(hashed := digest(token)):
            seat.requests.spend()
            seat.require_live()
            seat.heard = trio.current_time()
            return seat
        if why := self._ended.get(hashed):
            raise ended(why)
        raise self._stranger("token")

    def listener(self, grant: str) -> Seat:
        hashed = digest(grant)
        for seat in self.seats.values():
            if seat.grant_sha256 == hashed and not _withdrawn(seat):
                seat.listening.spend()
                return seat
        raise self._stranger("watch grant")

    def named(self, name: str) -> Seat:
        for seat in self.seats.values():
            if name == seat.player.player_id or folded(name) == folded(seat.player.name):
                return seat
        alike = [seat for seat in self.seats.values() if seat.sitting.join.display_name == name]
        if len(alike) != 1:
            who = "several players are" if alike else "nobody in the world is"
            raise RefusedError(Code.NOT_FOUND, f"{who} called {name!r}")
        return alike[0]

    async def join(self, credential: str, asked: wire.Join) -> Admission:
        """An identical join gives the live seat and its token. A different one replaces it."""
        if (admitted := self.store.admit(credential)) is None:
            raise self._stranger("credential")
        locker, player = admitted
        self._joins[player.player_id].spend()
        if asked.game_id not in self.rules.games:
            hosted = [*self.rules.games]
            raise RefusedError(
                Code.GAME_UNAVAILABLE,
                f"this world has {', '.join(hosted)}",
                hosted=hosted if asked.full else None,
            )
        async with self._door:
            occupied = False
            held = (s for s in self.seats.values() if s.player.player_id == player.player_id)
            if seat := next(held, None):
                was = seat.sitting
                occupied = was.credential_sha256 == player.credential_sha256
                if occupied and (was.join, was.game_id) == (asked, asked.game_id):
                    _log.info("%r has joined the same seat again", player.name)
                    seat.heard = trio.current_time()
                    return Admission(seat, _token(credential, seat.id), occupied)
                await self._unseat(seat, _REPLACED if occupied else WITHDRAWN)
            if len(self.seats) >= self.rules.seats:
                raise RefusedError(Code.WORLD_FULL, f"all {self.rules.seats} seats are taken")
            return Admission(*await self._sit_down(locker, player, credential, asked), occupied)

    async def leave(self, seat: Seat, why: str = "its player left") -> bool:
        """Says whether the game was saved."""
        async with self._door:
            return await self._unseat(seat, why)

    def lock_on_travel(self, seat: Seat) -> str | None:
        trainer = seat.console.look().sight.observation.trainer
        has, needs = trainer.badges if trainer else 0, self.rules.travel_badges
        return f"travel takes {needs} badges, and you have {has}" if has < needs else None

    async def travel(self, seat: Seat, game: str) -> None:
        """Each cartridge keeps its own progress. Nothing is carried from one to another."""
        async with self._door:
            seat.require_live()
            if (left := seat.console).game.id == game:
                return
            if lock := self.lock_on_travel(seat):
                raise RefusedError(Code.TRAVEL_LOCKED, lock)
            console, _ = await self._switch_on(seat.locker, game)
            seat.move(console)
            left.take_over()
            self._start_clock(seat)
            await seat.save(left)

    async def tend(self) -> None:
        """Save, and end the sessions that fell silent or whose credential was withdrawn."""
        rounds = 0
        try:
            while True:
                await trio.sleep(_ROUND_SECONDS)
                rounds += 1
                for number, seat in enumerate([*self.seats.values()]):
                    with _contained(seat):
                        await self._tend(seat, due=(rounds + number) % SAVE_SECONDS == 0)
                if rounds % SAVE_SECONDS == 0:
                    await trio.to_thread.run_sync(self.store.backlog.retry)
        finally:
            with trio.CancelScope(shield=True):
                for seat in [*self.seats.values()]:
                    with _contained(seat):
                        await seat.save()

    async def _tend(self, seat: Seat, *, due: bool) -> None:
        if _withdrawn(seat):
            await self.leave(seat, WITHDRAWN)
        elif trio.current_time() - seat.heard > IDLE_SECONDS:
            await self.leave(seat, f"it was silent for {IDLE_SECONDS / 60:g} minutes")
        elif due and self.rules.paced and not seat.ended:
            await seat.save()

    async def _sit_down(
        self, locker: Locker, player: Player, credential: str, asked: wire.Join
    ) -> tuple[Seat, str]:
        console, _ = await self._switch_on(locker, asked.game_id)
        session = f"ses_{secrets.token_hex(16)}"
        token = _token(credential, session)
        sitting = Sitting(
            session_id=session,
            token_sha256=digest(token),
            credential_sha256=digest(credential),
            join=asked,
            game_id=asked.game_id,
            body_generation=1,
            started_at=timestamp(),
        )
        header = {
            "kind": "header",
            "schemaVersion": 1,
            "worldId": self.rules.name,
            "playerId": player.player_id,
            "harness": asked.harness,
            **sitting.model_dump(
                include={"session_id", "game_id", "body_generation", "started_at"}
            ),
        }
        locker.record(sitting, header)
        self._seat(seat := Seat(locker, player, sitting, console))
        return seat, token

    async def _switch_on(self, locker: Locker, game: str) -> tuple[Console, Answered | None]:
        rules = self.rules
        state, last = await trio.to_thread.run_sync(locker.progress, game)
        make = partial(
            Console, rules.games[game], state, rules.speed, paced=rules.paced, limits=rules.limits
        )
        try:
            return await trio.to_thread.run_sync(make), last
        except ClankieError as error:
            raise ClankieError(f"a player's saved {game} is {error}") from None

    def _seat(self, seat: Seat) -> None:
        seat.locker.sit(seat.sitting)
        self.seats[seat.sitting.token_sha256] = seat
        self._start_clock(seat)
        _log.info("%r is seated at %s", seat.player.name, seat.console.game.id)

    def _start_clock(self, seat: Seat) -> None:
        async def run(clock: trio.CancelScope, console: Console) -> None:
            with clock:
                with _contained(seat):
                    await console.keep_time()
                    return
                with _contained(seat):
                    await self.leave(seat, "its game failed, and the host's log says why")

        seat.clock.cancel()
        seat.clock = trio.CancelScope()
        self._nursery.start_soon(run, seat.clock, seat.console)

    async def _unseat(self, seat: Seat, why: str) -> bool:
        if seat.ended:
            raise ended(seat.ended)
        seat.ended = why
        del self.seats[seat.sitting.token_sha256]
        self._note_ending(seat.sitting, why)
        self.challenges.forget(seat)
        seat.clock.cancel()
        seat.console.take_over()
        with trio.CancelScope(shield=True):
            saved = await seat.save()
        seat.locker.rise()
        seat.note("leave", frame=seat.console.frame)
        _log.info("the session of %r has ended: %s", seat.player.name, why)
        return saved

    def _note_ending(self, sitting: Sitting, why: str) -> None:
        self._ended[sitting.token_sha256] = why
        if len(self._ended) > _ENDINGS_KEPT:
            self._ended.popitem(last=False)

    def _stranger(self, what: str) -> RefusedError:
        self._strangers.spend()
        return RefusedError(Code.UNAUTHENTICATED, f"that {what} is not recognised")


def _token(credential: str, session: str) -> str:
    """Derived, so that joining again can give it again although only its hash is kept."""
    mac = hmac.digest(credential.encode(), session.encode(), "sha256")
    return f"stk.{base64.urlsafe_b64encode(mac).decode().rstrip('=')}"


def _withdrawn(seat: Seat) -> bool:
    """A file that cannot be read for now ends no session, though it lets no request by."""
    try:
        return not seat.locker.admits(seat.sitting)
    except ClankieError:
        return False


@contextmanager
def _contained(seat: Seat) -> Iterator[None]:
    """One seat must never take the others down."""
    try:
        yield
    except RefusedError:  # Its session ended meanwhile.
        pass
    except Exception:
        _log.exception("the seat of %r failed", seat.player.name)
