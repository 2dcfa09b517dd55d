"""Listening. A connection carries one request: a line of JSON, or an HTTP request for sound."""

import errno
import logging
import resource
import socket
import ssl
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from urllib.parse import parse_qsl

import h11
import orjson
import trio

from clankie._support import files
from clankie.errors import ClankieError
from clankie.world import wire
from clankie.world.transport import BROKEN, FramingError, TcpAddress, UnixAddress, read_line
from clankie.world.wire import Code
from clankie_host import operations
from clankie_host.guards import RefusedError, Reply
from clankie_host.store import Store
from clankie_host.world import Rules, World

MAX_WAITING = 256
"""Connections at one door that are not being answered."""
PATIENCE = 5.0
"""Seconds that a client has to send its request, and again to take the reply."""
_STATUSES: dict[str, int] = {
    Code.INVALID_INPUT: 400,
    Code.UNAUTHENTICATED: 401,
    Code.NOT_FOUND: 404,
    Code.RATE_LIMITED: 429,
}

_log = logging.getLogger("clankie.host")


@dataclass(frozen=True)
class Doors:
    socket: UnixAddress | None
    tcp: TcpAddress | None = None
    """With none, a loopback port is opened for sound alone."""
    tls: ssl.SSLContext | None = None
    watch_origin: str | None = None


@asynccontextmanager
async def serving(rules: Rules, store: Store, doors: Doors) -> AsyncIterator[tuple[World, Doors]]:
    """A running world, and its doors with the port that was chosen. Leaving saves every game."""
    store.make()
    with ExitStack() as stack:
        stack.enter_context(_only_host(store))
        tcp = doors.tcp or TcpAddress("127.0.0.1", 0, tls=False)
        try:
            ports = await trio.open_tcp_listeners(tcp.port, host=tcp.host)
        except OSError as error:
            raise ClankieError(f"cannot listen on {tcp}: {error.strerror}") from None
        for port in ports:
            stack.enter_context(port.socket)
        tcp = replace(tcp, port=ports[0].socket.getsockname()[1])
        operator = stack.enter_context(_bound(UnixAddress(store.operator_socket)))
        local = [stack.enter_context(_bound(doors.socket))] if doors.socket else []
        async with trio.open_nursery() as nursery:
            world = World(rules, store, nursery)
            await world.restore()
            porter = _Porter(world, doors, tcp)
            nursery.start_soon(world.tend)
            nursery.start_soon(trio.serve_listeners, porter.operator, [operator])
            nursery.start_soon(trio.serve_listeners, porter.player, [*local, *ports])
            yield world, replace(doors, tcp=doors.tcp and tcp)
            nursery.cancel_scope.cancel()


@contextmanager
def _only_host(store: Store) -> Iterator[None]:
    where = repr(str(store.root))
    with ExitStack() as stack:
        try:
            stack.enter_context(files.locked(store.operator_socket.parent / "lock"))
        except TimeoutError:
            advice = "give this one its own WORLD_STATE_DIR"
            raise ClankieError(f"another host is serving {where}: {advice}") from None
        except OSError as error:
            raise ClankieError(f"cannot keep a world in {where}: {error.strerror}") from None
        yield


@contextmanager
def _bound(address: UnixAddress) -> Iterator[trio.SocketListener]:
    with socket.socket(socket.AF_UNIX) as listener:
        try:
            address.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with address.short_path() as path, socket.socket(socket.AF_UNIX) as probe:
                # Only a socket that a dead host left behind may be removed.
                if address.path.is_socket() and probe.connect_ex(path) == errno.ECONNREFUSED:
                    address.path.unlink()
                listener.bind(path)
            listener.listen(socket.SOMAXCONN)
        except OSError as error:
            raise ClankieError(f"cannot listen on {address}: {error.strerror or error}") from None
        try:
            yield trio.SocketListener(trio.socket.from_stdlib_socket(listener))
        finally:
            # The next host removes it, if this one cannot.
            with suppress(OSError):
                address.path.unlink()


class _Lobby:
    """When it is full, whoever has waited longest is put out. A player's request comes at once."""

    def __init__(self, room: int) -> None:
        self._room = room
        self._waiting: dict[trio.CancelScope, None] = {}

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """Raises `trio.TooSlowError` if time runs out, or room does."""
        if len(self._waiting) >= self._room:
            longest = next(iter(self._waiting))
            del self._waiting[longest]
            longest.cancel()
        with trio.fail_after(PATIENCE) as scope:
            self._waiting[scope] = None
            try:
                yield
            finally:
                self._waiting.pop(scope, None)


class _Porter:
    def __init__(self, world: World, doors: Doors, tcp: TcpAddress) -> None:
        self._world, self._doors, self._tcp = world, doors, tcp
        # Saves need descriptors too, and macOS allows a process only 256.
        most, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
        room = MAX_WAITING if most == resource.RLIM_INFINITY else min(MAX_WAITING, most // 5)
        self._operators, self._local, self._remote = _Lobby(room), _Lobby(room), _Lobby(room)

    async def operator(self, stream: trio.SocketStream) -> None:
        await self._attend(stream, self._operators, partial(operations.for_operator, self._world))

    async def player(self, plain: trio.SocketStream) -> None:
        doors, tcp = self._doors, self._tcp
        stream: trio.abc.Stream = plain
        remote = plain.socket.family != socket.AF_UNIX
        if remote and doors.tls:
            stream = trio.SSLStream(plain, doors.tls, server_side=True, https_compatible=True)
        if tcp.host in ("0.0.0.0", "::"):
            tcp = replace(tcp, host=plain.socket.getsockname()[0] if remote else "localhost")
        origin = doors.watch_origin or f"{'https' if tcp.tls else 'http'}://{tcp.authority}"

        async def answer(line: bytes) -> Reply:
            if remote and not doors.tcp:
                raise RefusedError(Code.NOT_SUPPORTED, "this port serves only sound")
            return await operations.for_player(self._world, line, origin)

        await self._attend(stream, self._remote if remote else self._local, answer)

    async def _attend(
        self, stream: trio.abc.Stream, lobby: _Lobby, answer: Callable[[bytes], Awaitable[Reply]]
    ) -> None:
        with suppress(*BROKEN):
            try:
                with lobby.waiting():
                    line, rest = await read_line(stream, wire.MAX_REQUEST_BYTES)
                    if line.rstrip().endswith((b" HTTP/1.1", b" HTTP/1.0")):
                        await self._sound(stream, line + rest)
                        return
            except (FramingError, EOFError) as error:
                with lobby.waiting():
                    await _turn_away(stream, RefusedError(Code.INVALID_INPUT, str(error)))
                return
            # No deadline here: an action goes on to its end even if its sender has gone.
            reply = await _answered(answer, line)
            with lobby.waiting():
                await stream.send_all(reply)
                await stream.aclose()

    async def _sound(self, stream: trio.abc.Stream, data: bytes) -> None:
        http = h11.Connection(h11.SERVER, max_incomplete_event_size=wire.MAX_REQUEST_BYTES)
        http.receive_data(data)
        try:
            while (request := http.next_event()) is h11.NEED_DATA:
                http.receive_data(bytes(await stream.receive_some()))
            if not isinstance(request, h11.Request):
                return
            status, reply = 200, self._packets(request)
        except h11.RemoteProtocolError:
            status, reply = 400, RefusedError(Code.INVALID_INPUT, "that is not HTTP").reply
        except RefusedError as refused:
            status, reply = _STATUSES[refused.reply["code"]], refused.reply
        body = orjson.dumps(reply)
        headers = [
            ("content-type", "application/json"),
            ("content-length", str(len(body))),
            ("cache-control", "no-store"),
            ("connection", "close"),
        ]
        await stream.send_all(http.send(h11.Response(status_code=status, headers=headers)) + body)
        await stream.aclose()

    def _packets(self, request: h11.Request) -> Reply:
        path, _, query = request.target.decode().partition("?")
        if (request.method, path) != (b"GET", wire.AUDIO_PATH):
            raise RefusedError(Code.NOT_FOUND, f"only GET {wire.AUDIO_PATH} is served")
        given = dict(request.headers).get(b"authorization", b"").decode("latin-1")
        scheme, _, grant = given.partition(" ")
        seat = self._world.listener(grant if scheme == "Watch" else "")
        asked = dict(parse_qsl(query))
        numbers = [asked.get("generation"), asked.get("after")]
        if any(n and not (n.isascii() and n.isdigit() and len(n) < 16) for n in numbers):
            raise RefusedError(Code.INVALID_INPUT, "generation and after are whole numbers")
        return seat.console.sound(*(int(n) if n else None for n in numbers)).model_dump()


async def _answered(answer: Callable[[bytes], Awaitable[Reply]], line: bytes) -> bytes:
    try:
        return _encoded(await answer(line))
    except RefusedError as refused:
        return _encoded(refused.reply)
    except ClankieError as error:
        _log.error("%s", error)
    except Exception:  # One request must never take the other seats down.
        _log.exception("a request failed")
    return _encoded(RefusedError(Code.INTERNAL, "the host failed, and its log says why").reply)


def _encoded(reply: Reply) -> bytes:
    return orjson.dumps(reply, option=orjson.OPT_APPEND_NEWLINE)


async def _turn_away(stream: trio.abc.Stream, refused: RefusedError) -> None:
    with trio.move_on_after(0.5):
        await stream.send_all(_encoded(refused.reply))
        if isinstance(stream, trio.SocketStream):
            await stream.send_eof()
        # Closing with data unread would reset the connection, and lose the refusal.
        async for _ in stream:
            pass
