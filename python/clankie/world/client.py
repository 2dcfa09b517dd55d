"""One seat's session with a world: joining, and requests that are safe to send again."""

import logging
import secrets
from collections.abc import Callable, Mapping
from typing import Any, Self, TypeVar

import orjson
import trio
from pydantic import ValidationError

from clankie.contracts.base import Model, Word
from clankie.errors import ClankieError
from clankie.world import credentials, wire
from clankie.world.transport import BROKEN, Address, read_line
from clankie.world.wire import Code

T = TypeVar("T")
M = TypeVar("M", bound=Model)
S = TypeVar("S", bound=wire.Stamped)
Reply = dict[str, Any]

PATIENCE = 20.0
"""Seconds for which a seated client keeps trying: long enough for a host to restart."""
JOIN_PATIENCE = 2.0
TIMEOUT = 10.0
_LEAVING_SECONDS = 2
_FIRST_WAIT, _LONGEST_WAIT = 0.05, 1.0
_DETAIL = 300
_SHORTEST_SECRET = 16
_USUAL_GAMES = ("firered", "emerald")
_SEAT_OVER = (Code.UNAUTHENTICATED, Code.SESSION_ENDED, Code.NOT_YOUR_SESSION)

_log = logging.getLogger("clankie.world")


class JoinRefusal(Word):
    NO_CREDENTIAL = "no_credential"
    WORLD_UNREACHABLE = "world_unreachable"
    WORLD_FULL = "world_full"
    REGION_NOT_HOSTED = "region_not_hosted"
    WORLD_REFUSED = "world_refused"


class JoinRefusedError(ClankieError):
    def __init__(self, reason: JoinRefusal, detail: object) -> None:
        super().__init__(f"cannot join the world, {reason}: {detail}")
        self.reason, self.detail = reason, str(detail)


class CallError(ClankieError):
    """A request that got no answer, or whose answer was a refusal."""

    def __init__(
        self, detail: str, refusal: wire.Refused | None, *, doubt: bool, garbled: bool = False
    ) -> None:
        super().__init__(detail)
        self.refusal = refusal
        self.code = refusal.code if refusal else None
        self.doubt = doubt
        """The world may have carried the request out."""
        self.garbled = garbled

    @property
    def seat_over(self) -> bool:
        return self.code in _SEAT_OVER

    @property
    def unreachable(self) -> bool:
        return self.refusal is None and not self.garbled


async def call(
    address: Address,
    request: Mapping[str, object],
    accept: Callable[[Reply], T],
    *,
    patience: float,
    timeout: float = TIMEOUT,
    on_try: Callable[[], object] | None = None,
) -> T:
    """Send a request until `accept` takes a reply, for `patience` seconds from the first failure.

    The wire has no request ids, so `accept` raises `ValueError` for a reply that cannot be this
    request's.
    """
    line = orjson.dumps(request, option=orjson.OPT_APPEND_NEWLINE)
    secret = str(request.get("token") or request.get("credential") or "")
    wait, deadline, doubt = _FIRST_WAIT, None, False
    while True:
        sent, pause = False, wait
        if on_try:
            on_try()
        try:
            with trio.fail_after(timeout):
                async with await address.connect() as stream:
                    sent = True
                    await stream.send_all(line)
                    answer, _ = await read_line(stream, wire.MAX_REPLY_BYTES)
            # A host that quotes the secret back must not get it into a journal or a prompt.
            if len(secret) >= _SHORTEST_SECRET:
                answer = answer.replace(secret.encode(), b"[secret]")
            if not isinstance(reply := orjson.loads(answer), dict):
                raise ValueError("it is not an object")
            if reply.get("ok") is not False:
                return accept(reply)
            refusal = wire.Refused.model_validate(reply)
        except BROKEN as error:
            doubt |= sent
            failure = CallError(f"{address}: {_cause(error)}"[:_DETAIL], None, doubt=doubt)
        except ValueError as error:
            doubt = True
            detail = f"the world's reply does not fit protocol 3: {first_fault(error)}"
            failure = CallError(detail[:_DETAIL], None, doubt=True, garbled=True)
        else:
            doubt |= refusal.code in (Code.INTERNAL, Code.KEY_SPENT)
            detail = " ".join(f"{refusal.message} ({refusal.code})".split())[:_DETAIL]
            failure = CallError(detail, refusal, doubt=doubt)
            if refusal.retry_after_ms is None:
                raise failure
            pause = max(wait, refusal.retry_after_ms / 1000)
        deadline = deadline or trio.current_time() + patience
        if trio.current_time() + pause > deadline:
            raise failure
        await trio.sleep(pause)
        wait = min(2 * wait, _LONGEST_WAIT)


def _cause(error: BaseException) -> str:
    if isinstance(error, trio.TooSlowError):
        return "no answer came in time"
    while cause := error.__cause__:
        error = cause.exceptions[0] if isinstance(cause, ExceptionGroup) else cause
    return str(getattr(error, "strerror", None) or error)


def first_fault(error: ValueError) -> str:
    """Where the data is wrong, without the data, which may hold a secret."""
    if not isinstance(error, ValidationError):
        return str(error)
    fault = error.errors()[0]
    return ": ".join(filter(None, (".".join(map(str, fault["loc"])), fault["msg"])))


class SeatClient:
    """A joined seat. It holds no connection, as each request has its own."""

    def __init__(self, address: Address, joined: wire.Joined) -> None:
        self.address = address
        self.joined = joined
        self.full = wire.FULL in joined.capabilities
        self.unsaved = False
        """The world said, on leaving, that it could not save the game."""
        self._left = False

    @classmethod
    async def join(cls, address: Address, game: str | None, *, harness: str) -> Self:
        """With no `game`: FireRed, else whatever the world has."""
        credential = await trio.to_thread.run_sync(_credential)
        games = [game] if game else [*_USUAL_GAMES]
        while True:
            join = wire.Join(
                protocol_version=wire.PROTOCOL_VERSION,
                game_id=games.pop(0),
                display_name="Clankie",
                harness=harness,
            )
            try:
                joined = await _join_alone(address, join, credential)
                break
            except CallError as error:
                if not game and error.refusal and any(error.refusal.hosted or ()):
                    games = [game := next(filter(None, error.refusal.hosted or ()))[:64]]
                if error.code != Code.GAME_UNAVAILABLE or not games:
                    raise refusal_of(error) from None
        session = cls(address, joined)
        lacking = [name for name in wire.REQUIRED if name not in joined.capabilities]
        if joined.protocol_version != wire.PROTOCOL_VERSION:
            fault = f"the world speaks protocol {joined.protocol_version}, not 3"
        elif joined.game_id != join.game_id:
            fault = f"the world gave another game than {join.game_id}"
        elif lacking:
            fault = f"the seat lacks {', '.join(lacking)}"
        else:
            return session
        await session.leave()
        raise JoinRefusedError(JoinRefusal.WORLD_REFUSED, fault)

    async def call(
        self,
        operation: str,
        given: Model | None,
        accept: Callable[[Reply], T],
        *,
        patience: float | None = None,
        timeout: float = TIMEOUT,
        on_try: Callable[[], object] | None = None,
    ) -> T:
        request: Reply = {"operation": operation, "token": self.joined.token}
        if given is not None:
            request["input"] = given.model_dump(exclude_none=True)
        patience = PATIENCE if patience is None else patience
        return await call(
            self.address, request, accept, patience=patience, timeout=timeout, on_try=on_try
        )

    def ours(self, model: type[M], reply: Reply) -> M:
        if reply.get("sessionId") != self.joined.session_id:
            raise ValueError("it is not for this seat")
        return model.model_validate(reply)

    def since(self, floor: tuple[int, int], model: type[S], reply: Reply) -> S:
        if (stamped := self.ours(model, reply)).moment < floor:
            raise ValueError("it is older than what was already seen")
        return stamped

    async def leave(self) -> None:
        """Sent once, even when cancelled. A seat that does not hear it is left to expire."""
        if not self._left:
            self._left = True
            try:
                with trio.fail_after(_LEAVING_SECONDS, shield=True):
                    await self.call("world.leave", None, dict, patience=0.2)
            except trio.TooSlowError:
                _log.warning("the world did not confirm in time that it saved the game")
            except CallError as error:
                if not error.seat_over:
                    self.unsaved = error.code == Code.INTERNAL
                    _log.warning("the world did not confirm that it saved the game: %s", error)


async def _join_alone(address: Address, join: wire.Join, credential: str) -> wire.Joined:
    """An identical join shares the live seat, so one that finds it occupied is made to differ."""
    sendings: list[None] = []

    async def send(asked: wire.Join) -> wire.Joined:
        request = {"operation": "world.join", "input": asked.model_dump(), "credential": credential}
        return await call(
            address,
            request,
            wire.Joined.model_validate,
            patience=JOIN_PATIENCE,
            on_try=lambda: sendings.append(None),
        )

    joined = await send(join)
    if not joined.occupied:
        return joined
    # After a lost reply, the occupant may be this same run.
    if len(sendings) == 1:
        _log.warning("another run held this credential's seat, and has lost it to this one")
    return await send(join.model_copy(update={"harness": f"{join.harness}+{secrets.token_hex(8)}"}))


def refusal_of(error: CallError) -> JoinRefusedError:
    reasons: dict[str | None, JoinRefusal] = {
        Code.WORLD_FULL: JoinRefusal.WORLD_FULL,
        Code.GAME_UNAVAILABLE: JoinRefusal.REGION_NOT_HOSTED,
    }
    otherwise = JoinRefusal.WORLD_UNREACHABLE if error.unreachable else JoinRefusal.WORLD_REFUSED
    return JoinRefusedError(reasons.get(error.code, otherwise), error)


def _credential() -> str:
    try:
        if credential := credentials.world_credential():
            return credential
    except credentials.CredentialError as error:
        raise JoinRefusedError(JoinRefusal.NO_CREDENTIAL, error) from None
    advice = f"pipe the operator's invitation into `clankie credential set {credentials.WORLD}`"
    raise JoinRefusedError(JoinRefusal.NO_CREDENTIAL, advice)
