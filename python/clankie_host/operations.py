"""The 13 operations of the wire, a full seat's two queries, and the operator's two."""

import secrets
from typing import Any, TypeVar

import trio
from pydantic import Field, ValidationError

from clankie.contracts.actions import MAX_INPUTS, Button
from clankie.emulator import Emulator
from clankie.errors import ClankieError
from clankie.journal.places import timestamp
from clankie.world import wire
from clankie.world.client import first_fault
from clankie.world.wire import Code
from clankie_host import plain
from clankie_host.guards import RefusedError, Reply
from clankie_host.seat import Seat
from clankie_host.store import digest, folded
from clankie_host.world import World

S = TypeVar("S", bound=wire.Strict)
_CAPABILITIES = [*dict.fromkeys(o.capability for o in wire.OPERATIONS.values() if o.capability)]
_STALL_MS = 5000
_UNSAVED = (
    "the seat is free, but its game could not be written to disk; "
    "the host keeps it and tries again for as long as it runs"
)


class Takeover(wire.Strict):
    name: str
    state: str | None = None
    """The path of a savestate."""
    presses: list[Button] = Field(default_factory=list, max_length=MAX_INPUTS)


async def for_player(world: World, line: bytes, origin: str) -> Reply:
    """`origin` is where this player can fetch sound."""
    request = _request(line)
    if (operation := (wire.OPERATIONS | wire.QUERY_OPERATIONS).get(request.operation)) is None:
        raise RefusedError(Code.NOT_SUPPORTED, "this world has no such operation")
    if operation.input is wire.Join:
        return await _join(world, request)
    seat = world.seat_of(request.token.get_secret_value() if request.token else "")
    if request.operation in wire.QUERY_OPERATIONS and not seat.full:
        raise RefusedError(Code.NOT_SUPPORTED, "this world has no such operation")
    form = wire.FullAct if seat.full and operation.input is wire.Act else operation.input
    match request.operation, _parse(form, request.input):
        case "play.observe", _:
            return seat.observe()
        case "play.frame", _:
            return seat.frame()
        case _, wire.Act() as act:
            return await seat.act(act)
        case _, wire.MapQuery() as query:
            return await seat.chart(query.place)
        case "play.boxes", _:
            return seat.boxes()
        case _, wire.Watch() as watch:
            told = _watch(seat, watch, origin)
        case "world.leave", _:
            if not await world.leave(seat):
                raise RefusedError(Code.INTERNAL, _UNSAVED)
            told = {"sessionId": seat.id, "endedAt": timestamp()}
        case "world.session", _:
            told = {"worldId": world.rules.name, **seat.session()}
        case "world.who", _:
            players = [_presence(other, bordered=not seat.full) for other in world.seats.values()]
            told = {"worldId": world.rules.name, "players": players}
        case "world.regions", _:
            told = {"regions": _regions(world, seat)}
        case _, wire.Travel() as travel:
            await world.travel(seat, _game_at(world, seat, travel.destination))
            told = {"session": {"worldId": world.rules.name, **seat.session()}}
        case _, wire.Challenge() as asked:
            told = {"challenge": world.challenges.send(seat, world.named(asked.opponent), asked)}
        case _, wire.AnswerChallenge() as answer:
            told = {"challenge": world.challenges.answer(seat, answer)}
        case _:
            told = world.challenges.of(seat)
    return {"ok": True, **told}


async def for_operator(world: World, line: bytes) -> Reply:
    request = _request(line)
    if request.operation == "host.seats":
        seats = [
            {
                **_presence(seat, bordered=False),
                **seat.session(),
                "framesLost": seat.console.frames_lost,
            }
            for seat in world.seats.values()
        ]
        return {"ok": True, "seats": seats}
    if request.operation != "host.takeover":
        raise RefusedError(Code.NOT_SUPPORTED, "this socket is the operator's")
    given = _parse(Takeover, request.input)
    state = None
    if given.state is not None:
        trial = Emulator(world.named(given.name).console.game.cartridge, world.rules.speed)
        try:
            await trio.to_thread.run_sync(trial.load_state, given.state)
        except ClankieError as error:
            raise RefusedError(Code.INVALID_INPUT, str(error)) from None
        state = trial.save_state()
    seat = world.named(given.name)
    seat.take_over(state, given.presses)
    if not await seat.save():
        raise RefusedError(Code.INTERNAL, "it was taken over, but its game could not be saved")
    return {"ok": True, **seat.session()}


async def _join(world: World, request: wire.Request) -> Reply:
    version = (request.input or {}).get("protocolVersion", wire.PROTOCOL_VERSION)
    if version != wire.PROTOCOL_VERSION:
        raise RefusedError(Code.PROTOCOL_MISMATCH, "this world speaks protocol 3")
    credential = request.credential.get_secret_value() if request.credential else ""
    seat, token, occupied = await world.join(credential, _parse(wire.Join, request.input))
    games = {
        game.id: wire.FullGame(title=game.title, milestones=[*game.milestones])
        for game in world.rules.games.values()
    }
    limits = seat.limits
    joined = wire.Joined(
        ok=True,
        protocol_version=wire.PROTOCOL_VERSION,
        world_id=world.rules.name,
        player_id=seat.player.player_id,
        session_id=seat.id,
        game_id=seat.console.game.id,
        token=token,
        capabilities=[*_CAPABILITIES, wire.FULL, wire.QUERIES] if seat.full else _CAPABILITIES,
        limits=wire.SeatLimits(
            max_inputs_per_action=limits.max_inputs,
            max_frames_per_action=limits.max_frames,
            stall_timeout_ms=_STALL_MS,
        ),
        games=games if seat.full else None,
        occupied=(occupied and seat.full) or None,
    )
    return joined.model_dump(exclude_none=True)


def _watch(seat: Seat, given: wire.Watch, origin: str) -> Reply:
    """A seat has one grant, and each request ends the one before."""
    if given.visibility == "off":
        seat.grant_sha256 = None
        return {"visibility": "off"}
    grant = f"wtk.{secrets.token_urlsafe(32)}"
    seat.grant_sha256 = digest(grant)
    return {"visibility": "unlisted", "url": f"{origin}/#{grant}"}


def _presence(seat: Seat, *, bordered: bool) -> Reply:
    at = seat.console.look().sight.observation.overworld
    return {
        "playerId": seat.player.player_id,
        "name": seat.player.name,
        "displayName": seat.sitting.join.display_name,
        "gameId": seat.console.game.id,
        "position": at
        and (plain.position(at, at.position) if bordered else at.position.model_dump()),
    }


def _regions(world: World, seat: Seat) -> list[Reply]:
    lock = world.lock_on_travel(seat)
    return [
        {
            "destination": game.id,
            "region": game.region,
            "title": game.title,
            "current": game is seat.console.game,
            "locked": None if game is seat.console.game else lock,
        }
        for game in world.rules.games.values()
    ]


def _game_at(world: World, seat: Seat, destination: str) -> str:
    for game in (seat.console.game, *world.rules.games.values()):
        if folded(destination) in (game.id, game.region):
            return game.id
    raise RefusedError(Code.GAME_UNAVAILABLE, f"this world has {', '.join(world.rules.games)}")


def _request(line: bytes) -> wire.Request:
    try:
        return wire.Request.model_validate_json(line)
    except ValidationError as error:
        raise RefusedError(Code.INVALID_INPUT, first_fault(error)[:300]) from None


def _parse(form: type[S], given: dict[str, Any] | None) -> S:
    try:
        return form.model_validate(given or {})
    except ValidationError as error:
        raise RefusedError(Code.INVALID_INPUT, first_fault(error)[:300]) from None
