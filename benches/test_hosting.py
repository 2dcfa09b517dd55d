"""Sixteen explorers play on one host, and each seat's frames are counted against the wall clock."""

import time

import psutil
import pytest
import trio

from clankie.run.assembly import assemble, play_out
from clankie.world import credentials
from clankie.world.body import HostedBody
from clankie.world.transport import UnixAddress
from clankie_host.store import Store
from worlds import actions_run, ask, host_process

SEATS = 16
WARM_UP_SECONDS = 5
SECONDS = 60
FRAMES_A_SECOND = 59
STARTS = {"practice": None, "firered": "in_tall_grass_after_receiving_pokeballs"}


@pytest.mark.parametrize("speed", ["accurate", "turbo"])
@pytest.mark.parametrize("game", STARTS)
async def test_every_seat_keeps_the_hardwares_pace(
    game, speed, rom, state, tmp_path, monkeypatch, capsys, figure
):
    monkeypatch.setenv("CLANKIE_CREDENTIALS_FILE", str(tmp_path / "credentials.json"))
    monkeypatch.setenv("WORLD_STATE_DIR", str(tmp_path / "world"))
    store, socket = Store(tmp_path / "world"), UnixAddress(tmp_path / "host.sock")
    operator = UnixAddress(store.operator_socket)
    start = STARTS[game] and str(state(game, STARTS[game]))

    async def seat(number):
        name = f"player {number}"
        credentials.save(credentials.WORLD, store.invite(name)[0])
        body = await HostedBody.join(socket, game)
        assert (await ask(operator, "host.takeover", {"name": name, "state": start}))["ok"]
        return assemble(body, {"seed": number, "journal_dir": tmp_path / "runs"})

    async def count():
        seats = (await ask(operator, "host.seats"))["seats"]
        return {seat["name"]: seat["frame"] for seat in seats}

    with host_process(
        socket.path, rom("firered_rev1") if start else game, "--speed", speed
    ) as process:
        host, playthroughs = psutil.Process(process.pid), [await seat(n) for n in range(SEATS)]
        async with trio.open_nursery() as nursery:
            for playthrough in playthroughs:
                nursery.start_soon(play_out, playthrough)
            await trio.sleep(WARM_UP_SECONDS)
            # Both requests are inside the timed span, so waiting for them can only lower the rate.
            actions, cpu = len(actions_run(tmp_path)), sum(host.cpu_times()[:2])
            began, first = time.monotonic(), await count()
            await trio.sleep(SECONDS)
            last, seconds = await count(), time.monotonic() - began
            cores = (sum(host.cpu_times()[:2]) - cpu) / seconds
            actions, memory = len(actions_run(tmp_path)) - actions, host.memory_info().rss
            nursery.cancel_scope.cancel()
    assert len(last) == SEATS
    assert actions >= SEATS
    slowest = min(last[name] - first[name] for name in last) / seconds
    with capsys.disabled():
        print(
            f"\n{game}, {speed}: the slowest seat {slowest:.2f} frames/s; {actions} actions; "
            f"the host used {cores:.2f} cores and {memory >> 20} MiB"
        )
    name = f"The slowest of {SEATS} hosted seats, {game}, {speed}"
    assert figure(name, slowest, " frames/s", at_least=FRAMES_A_SECOND)
