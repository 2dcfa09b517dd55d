"""Who is seated: joining, leaving, travelling, and coming back after a restart."""

import base64
import hmac
import logging
import secrets
from collections import defaultdict, deque
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import trio

from clankie.emulator import Speed
from clankie.errors import ClankieError
from clankie.journal.places import timestamp
from clankie.world import wire
from clankie.world.wire import Code
from clankie_host.challenges import Challenges
from clankie_host.console import Console, HostedGame
from clankie_host.guards import Allowance, RefusedError
from clankie_host.seat import Seat
from clankie_host.store import Answered, Locker, Player, Sitting, Store, digest, folded

IDLE_SECONDS = 1800.0
SAVE_SECONDS = 30
_ROUND_SECONDS = 1.0

_log = logging.getLogger("clankie.host")


@dataclass(frozen=True)
class Rules:
    games: Mapping[str, HostedGame]
    name: str = "clankie"
    seats: int = 16
    paced: bool = True
    speed: Speed = "accurate"
    travel_badges: int = 0


class World:
    def __init__(self, rules: Rules, store: Store, nursery: trio.Nursery) -> None:
        self.rules, self.store = rules, store
        self.challenges = Challenges()
        self.seats: dict[str, Seat] = {}
        """By their token's hash."""
        self._nursery = nursery
        self._door = trio.Lock()
        self._ended: deque[str] = deque(maxlen=1024)
        self._strangers = Allowance(20, 100)
        self._joins: defaultdict[str, Allowance] = defaultdict(lambda: Allowance(2, 20))

    async def restore(self) -> None:
        """The games may have lost their last moments, so each begins a new generation."""
        for locker, player, sitting in self.store.seated():
            if sitting.game_id not in self.rules.games or len(self.seats) == self.rules.seats:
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

    def seat_of(self, token: str) -> Seat:
        if seat := self.seats.get(hashed := digest(token)):
            seat.requests.spend()
            seat.heard = trio.current_time()
            return seat
        if hashed in self._ended:
            raise RefusedError(Code.SESSION_ENDED, "the session has ended")
        raise self._stranger("token")

    def listener(self, grant: str) -> Seat:
        hashed = digest(grant)
        for seat in self.seats.values():
            if seat.grant_sha256 == hashed:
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

    async def join(self, credential: str, asked: wire.Join) -> tuple[Seat, str]:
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
                hosted=hosted if asked.harness == wire.FULL_HARNESS else None,
            )
        async with self._door:
            held = (s for s in self.seats.values() if s.player.player_id == player.player_id)
            if seat := next(held, None):
                was = seat.sitting
                same = (was.join, was.game_id) == (asked, asked.game_id)
                if same and was.credential_sha256 == player.credential_sha256:
                    seat.heard = trio.current_time()
                    return seat, _token(credential, seat.id)
                await self._unseat(seat)
            if len(self.seats) >= self.rules.seats:
                raise RefusedError(Code.WORLD_FULL, f"all {self.rules.seats} seats are taken")
            return await self._sit_down(locker, player, credential, asked)

    async def leave(self, seat: Seat) -> None:
        async with self._door:
            await self._unseat(seat)

    def lock_on_travel(self, seat: Seat) -> str | None:
        trainer = seat.console.look().sight.observation.trainer
        has, needs = trainer.badges if trainer else 0, self.rules.travel_badges
        return f"travel takes {needs} badges, and you have {has}" if has < needs else None

    async def travel(self, seat: Seat, game: str) -> None:
        """Each cartridge keeps its own progress. Nothing is carried from one to another."""
        async with self._door:
            if seat.ended:
                raise RefusedError(Code.SESSION_ENDED, "the session has ended")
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
                    if trio.current_time() - seat.heard > IDLE_SECONDS or _withdrawn(seat):
                        await self.leave(seat)
                    elif (
                        self.rules.paced
                        and not seat.ended
                        and (rounds + number) % SAVE_SECONDS == 0
                    ):
                        await seat.save()
        finally:
            with trio.CancelScope(shield=True):
                for seat in [*self.seats.values()]:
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
        make = partial(Console, rules.games[game], state, rules.speed, paced=rules.paced)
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
                await console.keep_time()

        seat.clock.cancel()
        seat.clock = trio.CancelScope()
        self._nursery.start_soon(run, seat.clock, seat.console)

    async def _unseat(self, seat: Seat) -> None:
        if seat.ended:
            return
        seat.ended = True
        del self.seats[seat.sitting.token_sha256]
        self._ended.append(seat.sitting.token_sha256)
        self.challenges.forget(seat)
        seat.clock.cancel()
        seat.console.take_over()
        with trio.CancelScope(shield=True):
            await seat.save()
        seat.locker.rise()
        seat.note("leave", frame=seat.console.frame)
        _log.info("%r has left", seat.player.name)

    def _stranger(self, what: str) -> RefusedError:
        self._strangers.spend()
        return RefusedError(Code.UNAUTHENTICATED, f"that {what} is not recognised")


def _token(credential: str, session: str) -> str:
    """Derived, so that joining again can give it again although only its hash is kept."""
    mac = hmac.digest(credential.encode(), session.encode(), "sha256")
    return f"stk.{base64.urlsafe_b64encode(mac).decode().rstrip('=')}"


def _withdrawn(seat: Seat) -> bool:
    try:
        player = seat.locker.player()
    except ClankieError:
        return False
    return player is None or player.credential_sha256 != seat.sitting.credential_sha256
