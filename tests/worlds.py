"""A real host in this process, a raw client for it, and a relay that misbehaves on request."""

import json
import ssl
import subprocess
import sys
from contextlib import asynccontextmanager, contextmanager
from functools import cache

import pytest
import trio

from clankie.world import client, credentials, wire
from clankie.world.body import HostedBody
from clankie.world.transport import BROKEN, UnixAddress, read_line
from clankie_host.console import HostedGame
from clankie_host.server import Doors, serving
from clankie_host.store import Store
from clankie_host.world import Rules

HARNESSES = pytest.mark.parametrize(
    "harness", [wire.FULL_HARNESS, wire.PLAIN_HARNESS], ids=["full", "plain"]
)
OPENING = [
    {"kind": "advance_dialog"},
    {"kind": "select_menu_entry", "entryId": "start"},
    {"kind": "advance_dialog"},
    {"kind": "enter_text", "text": "Ada"},
]
game = cache(HostedGame.load)


@pytest.fixture(autouse=True)
def private_world(tmp_path, monkeypatch):
    """Each test has its own credentials, state, journals and ports, and gives up quickly.

    Gives the addresses that may be reached, for a test that opens another server to add to.
    """
    monkeypatch.setenv("CLANKIE_CREDENTIALS_FILE", str(tmp_path / "credentials.json"))
    monkeypatch.setenv("WORLD_STATE_DIR", str(tmp_path / "world"))
    monkeypatch.setenv("CLANKIE_GBA_PLAY_JOURNAL_DIR", str(tmp_path / "runs"))
    monkeypatch.setattr(client, "JOIN_PATIENCE", 0.1)
    monkeypatch.setattr(client, "PATIENCE", 3.0)
    monkeypatch.setattr(client, "_FIRST_WAIT", 0.005)
    listen, connect, ours = trio.open_tcp_listeners, trio.open_tcp_stream, set()

    async def listening(port, *, host):
        listeners = await listen(port, host=host)
        ours.update(listener.socket.getsockname() for listener in listeners)
        return listeners

    async def connecting(host, port, **options):
        if (host, port) not in ours:
            pytest.fail(f"{host}:{port} is not a port that this test opened")
        return await connect(host, port, **options)

    monkeypatch.setattr(trio, "open_tcp_listeners", listening)
    monkeypatch.setattr(trio, "open_tcp_stream", connecting)
    return ours


async def exchange(address, line):
    async with await address.connect() as stream:
        await stream.send_all(line)
        return (await read_line(stream, wire.MAX_REPLY_BYTES))[0]


async def ask(address, operation, given=None, **secret):
    request = {"operation": operation, **secret, **({} if given is None else {"input": given})}
    return json.loads(await exchange(address, json.dumps(request).encode() + b"\n"))


def joining(game="practice", **changes):
    return {"protocolVersion": 3, "gameId": game, "displayName": "A", "harness": "t", **changes}


class RawSeat:
    def __init__(self, address, joined):
        self.address, self.joined, self.token = address, joined, joined["token"]
        self._acts = 0

    async def ask(self, operation, given=None):
        return await ask(self.address, operation, given, token=self.token)

    async def act(self, key=None, **action):
        self._acts += 1
        asked = {"action": action, "idempotencyKey": key or f"key-{self._acts}"}
        return await self.ask("play.act", asked)


class Hosted:
    def __init__(self, world, doors):
        self.world, self.doors, self.address = world, doors, doors.socket or doors.tcp

    def invite(self, name="ada"):
        credential, _ = self.world.store.invite(name)
        credentials.save(credentials.WORLD, credential)
        return credential

    async def body(self, harness=wire.FULL_HARNESS, name="ada", game=None, address=None):
        self.invite(name)
        game = game or next(iter(self.world.rules.games))
        return await HostedBody.join(address or self.address, game, harness=harness)

    async def raw(self, name="ada", game="practice"):
        joined = await ask(self.address, "world.join", joining(game), credential=self.invite(name))
        return RawSeat(self.address, joined)

    def seat(self, name="ada"):
        return self.world.named(name)

    async def until_shown(self, frames, name="ada"):
        """Waits until an action has run for this many frames."""
        console = self.seat(name).console
        with trio.fail_after(20):
            while not (console._act and console._act.shown >= frames):  # noqa: ASYNC110
                await trio.sleep(0.005)


@asynccontextmanager
async def hosting(folder, *roms, doors=None, **rules):
    games = {game(rom).id: game(rom) for rom in roms or [None]}
    rules = Rules(games, **{"paced": False, "speed": "turbo", **rules})
    doors = doors or Doors(UnixAddress(folder / "host.sock"))
    async with serving(rules, Store(folder / "world"), doors) as (world, opened):
        yield Hosted(world, opened)


@contextmanager
def host_process(socket, *options):
    command = [sys.executable, "-m", "clankie_host", "serve", "--socket", socket, *options]
    with subprocess.Popen([*map(str, command)], stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout.readline().startswith("hosting ")
            yield process
        finally:
            process.terminate()


def actions_run(folder):
    """The keys of the actions that the host began, as its own journals have them."""
    paths = sorted(folder.glob("world/players/*/games/*/journal/*.jsonl"))
    lines = [json.loads(line) for path in paths for line in path.read_text().splitlines()]
    return [line["idempotencyKey"] for line in lines if line["kind"] == "begin"]


@asynccontextmanager
async def answering(path, answer):
    """A server whose replies are `await answer(line)`. With `None` it hangs up."""

    async def attend(stream):
        try:
            line, _ = await read_line(stream, wire.MAX_REQUEST_BYTES)
            if (reply := await answer(line)) is not None:
                await stream.send_all(reply)
        except (*BROKEN, ssl.SSLError):
            pass

    address = UnixAddress(path)
    with trio.socket.socket(trio.socket.AF_UNIX) as socket, address.short_path() as short:
        await socket.bind(short)
        socket.listen()
        async with trio.open_nursery() as nursery:
            nursery.start_soon(trio.serve_listeners, attend, [trio.SocketListener(socket)])
            yield address
            nursery.cancel_scope.cancel()


class Relay:
    """Passes requests on. `fault(operation)` names what to do to each, or gives `None`."""

    def __init__(self, upstream):
        self.upstream = upstream
        self.fault = lambda operation: None
        self.faults = []
        self._earlier = {}

    async def __call__(self, line):
        if line.startswith(b"GET "):
            return None
        operation = json.loads(line)["operation"]
        fault, earlier = self.fault(operation), self._earlier.setdefault(operation, [])
        if fault:
            self.faults.append(fault)
        if fault == "lose request":
            return None
        reply = await exchange(self.upstream, line)
        if fault == "send twice":
            reply = await exchange(self.upstream, line)
        stale = earlier[-1] if earlier else reply
        earlier.append(reply)
        return {
            "lose reply": None,
            "tear reply": reply[: len(reply) // 2],
            "reply twice": reply + reply,
            "earlier reply": stale,
            "earlier reply first": stale + reply,
            "oldest reply": earlier[0],
        }.get(fault, reply)
