import json
from contextlib import asynccontextmanager

import numpy as np
import pytest
import trio

from clankie.body.frames import FrameSource, Sound
from clankie.contracts import FrameAdvance
from clankie.contracts.parsing import parse_action
from clankie.run.assembly import assemble, play_out
from clankie.watch import Watch
from clankie.world import broadcast, wire
from worlds import HARNESSES, OPENING, Relay, answering, exchange, hosting


@asynccontextmanager
async def watching(body):
    frames = FrameSource()
    with frames.viewer() as viewer, trio.fail_after(30):
        async with trio.open_nursery() as nursery:
            nursery.start_soon(body.broadcast, frames)
            yield viewer
            nursery.cancel_scope.cancel()


@HARNESSES
async def test_a_viewer_sees_and_hears_a_game_that_nobody_is_playing(tmp_path, harness):
    async with hosting(tmp_path, paced=True, speed="accurate") as host:
        digests, heard = set(), False
        async with watching(await host.body(harness)) as viewer:
            while len(digests) < 2 or not heard:
                if isinstance(news := await anext(viewer), Sound):
                    heard |= np.frombuffer(news.pcm, "<i2").any()
                    assert news.rate == host.seat().console._live.emulator.sample_rate
                else:
                    digests.add(news.digest)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ({"ok": False, "code": "not_supported", "message": ""}, "not_supported"),
        ({"ok": True, "visibility": "off"}, "watch_disabled"),
        ({"ok": True}, "invalid_watch_response"),
        ({"url": "ftp:/#wtk.secret"}, "invalid_watch_response"),
        ({"url": "{origin}/"}, "invalid_watch_token"),
        ({"url": "{origin}/#wtk.secret"}, "watch_http_401"),
    ],
)
async def test_no_failure_of_sound_blocks_play(tmp_path, caplog, reply, cause):
    async def answer(line):
        real = await exchange(host.address, line)
        if json.loads(line)["operation"] != "play.watch":
            return real
        given = reply
        if "url" in reply:
            granted = json.loads(real)
            given = {**granted, "url": reply["url"].format(origin=granted["url"].split("/#")[0])}
        return json.dumps(given).encode() + b"\n"

    async with hosting(tmp_path) as host, answering(tmp_path / "r", answer) as way:
        body = await host.body(wire.PLAIN_HARNESS, address=way)
        async with watching(body):
            while cause not in caplog.text:  # noqa: ASYNC110
                await trio.sleep(0.01)
            deed = await body.act(FrameAdvance(frames=3), await body.observe())
    assert deed.report.frames_spent == 3
    assert "wtk." not in caplog.text


async def test_pictures_are_never_shown_out_of_order(tmp_path, monkeypatch):
    monkeypatch.setattr(broadcast, "FRAME_SECONDS", 0.001)
    async with (
        hosting(tmp_path) as host,
        answering(tmp_path / "r", relay := Relay(host.address)) as way,
    ):
        body = await host.body(address=way)
        console = host.seat().console
        async with watching(body) as viewer:
            while not relay._earlier.get("play.frame"):  # noqa: ASYNC110
                await trio.sleep(0.005)
            for action in OPENING[:3]:
                console._live.perform(parse_action(action))
                digest = console.look().sight.picture.digest
                while (await anext(viewer)).digest != digest:
                    pass
            relay.fault = lambda operation: "oldest reply" if operation == "play.frame" else None
            while len(relay.faults) < 5:  # noqa: ASYNC110
                await trio.sleep(0.005)
            assert viewer._picture is None


async def test_the_watch_page_is_fed_while_the_mind_thinks(tmp_path):
    class Onlooker:
        async def decide(self, view):
            live = host.seat().console._live
            live.perform(parse_action(OPENING[0]))
            with playthrough.lifecycle.frames.viewer() as viewer, trio.fail_after(30):
                while live.emulator.digest() not in digests:
                    digests.add((await anext(viewer)).digest)
            return FrameAdvance(frames=1)

    digests, turns = set(), []
    async with hosting(tmp_path) as host:
        playthrough = assemble(await host.body(), {"mind": Onlooker(), "turns": 1})
        page = Watch(playthrough, "onlooker", turns.append)
        await play_out(playthrough, page.turn, page.serving(0, print))
    assert (len(digests), [turn.past.status for turn in turns]) == (2, ["completed"])
