"""The host keeps out whom it should, stays up, and tells of what it could not save."""

import signal
import subprocess
from contextlib import AsyncExitStack, contextmanager

import pytest
import trio
import trio.testing

from clankie import ClankieError
from clankie.body import BodyEndedError
from clankie.world import credentials, wire
from clankie.world.body import HostedBody
from clankie.world.broadcast import _get
from clankie.world.transport import TcpAddress, UnixAddress
from clankie_host import cli, server, world
from clankie_host.console import Console
from clankie_host.server import Doors
from clankie_host.store import Store
from worlds import RawSeat, Relay, answering, ask, host_process, hosting, joining

WAIT = {"kind": "frame_advance", "frames": 10}


@contextmanager
def blocked(folder, pattern):
    """A folder takes the file's place, which stops even root from replacing or removing it."""
    (path,) = folder.glob(f"world/players/*/{pattern}")
    path.unlink()
    (path / "in the way").mkdir(parents=True)
    yield
    (path / "in the way").rmdir()
    path.rmdir()


async def until(condition):
    with trio.fail_after(20):
        while not condition():  # noqa: ASYNC110
            await trio.sleep(0.005)


async def sound_door(seat):
    url = (await seat.ask("play.watch", {"visibility": "unlisted"}))["url"]
    origin, _, grant = url.removeprefix("http://").partition("/#")
    return TcpAddress("127.0.0.1", int(origin.rpartition(":")[2]), tls=False), grant


@pytest.mark.parametrize("withdraw", [Store.revoke, Store.invite])
async def test_a_withdrawn_credential_stops_its_token_and_grant_at_once(
    tmp_path, monkeypatch, withdraw
):
    monkeypatch.setattr(world, "_ROUND_SECONDS", 3600)
    async with hosting(tmp_path) as host:
        seat = await host.raw()
        origin, grant = await sound_door(seat)
        withdraw(host.world.store, "ada")
        for reply in await seat.act(**WAIT), await seat.ask("play.observe"):
            assert (reply.get("code"), "withdrawn" in reply["message"]) == ("session_ended", True)
        assert (await _get(origin, wire.AUDIO_PATH, f"Watch {grant}"))[0] == 401
        assert host.seat().console.frame == 1
    async with hosting(tmp_path) as host:
        assert host.world.seats == {}
        assert (await seat.act(**WAIT))["code"] == "session_ended"


async def test_a_seat_whose_folder_cannot_be_written_ends_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(world, "_ROUND_SECONDS", 0.01)
    async with hosting(tmp_path) as host:
        await host.raw("ada")
        with blocked(tmp_path, "seat.json"):
            bo = await host.raw("bo")
            host.seat("ada").heard -= world.IDLE_SECONDS
            await until(lambda: len(host.world.seats) == 1)
            assert (await bo.act(**WAIT))["ok"]
            await host.world.leave(host.seat("bo"))


async def test_a_game_that_fails_ends_its_seat_alone(tmp_path, monkeypatch):
    async with hosting(tmp_path, paced=True) as host:
        ada, bo = await host.raw("ada"), await host.raw("bo")
        broken, tick = host.seat("ada").console, Console._tick
        monkeypatch.setattr(Console, "_tick", lambda it: 1 / 0 if it is broken else tick(it))
        await until(lambda: len(host.world.seats) == 1)
        assert "its game failed" in (await ada.ask("play.observe"))["message"]
        assert (await bo.act(kind="frame_advance", frames=1))["ok"]


async def test_leaving_says_that_the_game_was_not_saved_and_it_is_not_lost(tmp_path, caplog):
    async with hosting(tmp_path) as host:
        await (seat := await host.raw()).act(**WAIT)
        with blocked(tmp_path, "games/practice/progress.gz"):
            await seat.act(**WAIT)
            left = await seat.ask("world.leave")
            assert (left["ok"], "could not be written" in left["message"]) == (False, True)
            body = await host.body()
            assert (await body.observe()).observation.frame == 21
            await body.leave()
            assert "the world did not confirm that it saved the game" in caplog.text
        assert host.world.store.backlog.retry() == []
    async with hosting(tmp_path) as host:
        assert (await (await host.raw()).ask("play.observe"))["frame"] == 21


async def test_a_hangup_ends_the_host_which_fails_if_it_could_not_save(tmp_path, capfd):
    credential, _ = Store(tmp_path / "world").invite("ada")
    address = UnixAddress(tmp_path / "s")
    with host_process(address.path, "--unpaced") as host:
        joined = await ask(address, "world.join", joining(), credential=credential)
        await RawSeat(address, joined).act(**WAIT)
        with blocked(tmp_path, "games/practice/progress.gz"):
            host.send_signal(signal.SIGHUP)
            status = await trio.to_thread.run_sync(subprocess.Popen.wait, host)
    assert (status, "a game was not saved" in capfd.readouterr().err) == (1, True)


@pytest.mark.parametrize("listen", [False, True], ids=["the sound port", "the players' own"])
async def test_silent_connections_cut_no_player_off(tmp_path, monkeypatch, listen):
    monkeypatch.setattr(server, "PATIENCE", 600)
    doors = Doors(None, TcpAddress("127.0.0.1", 0, tls=False)) if listen else None
    async with hosting(tmp_path, doors=doors) as host, AsyncExitStack() as stack:
        seat = await host.raw()
        origin, grant = await sound_door(seat)
        for _ in range(520):
            await stack.enter_async_context(await origin.connect())
        await trio.testing.wait_all_tasks_blocked()
        assert (await seat.act(**WAIT))["ok"]
        assert (await _get(origin, wire.AUDIO_PATH, f"Watch {grant}"))[0] == 200


async def test_a_second_run_takes_the_seat_and_both_are_told(tmp_path, caplog):
    async with hosting(tmp_path) as host:
        runs = [await host.body()]
        for _ in range(2):
            caplog.clear()
            runs.append(await HostedBody.join(host.address, "practice"))
            assert "another run held this credential's seat" in caplog.text
            with pytest.raises(BodyEndedError, match="another run joined with the same credential"):
                await runs[-2].observe()
            await runs[-2].leave()
            assert (await runs[-1].observe()).observation.frame == 1
            assert runs[-1].identity.milestones


async def test_a_join_whose_reply_was_lost_is_no_second_run(tmp_path, caplog):
    async with (
        hosting(tmp_path) as host,
        answering(tmp_path / "r", relay := Relay(host.address)) as way,
    ):
        relay.fault = lambda _: None if relay.faults else "lose reply"
        credentials.save(credentials.WORLD, host.invite())
        await (await HostedBody.join(way, "practice")).observe()
    assert "another run held" not in caplog.text


@pytest.mark.parametrize("option", [{"key": "k.pem"}, {"watch_origin": "example.org"}])
def test_an_option_that_could_do_nothing_is_refused(monkeypatch, option):
    monkeypatch.setattr(trio, "run", lambda *_: pytest.fail("it went on to listen"))
    with pytest.raises(ClankieError, match=f"--{next(iter(option)).replace('_', '-')}"):
        cli.serve(**option)
