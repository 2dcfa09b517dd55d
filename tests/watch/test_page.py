import http.client
import json
import queue
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import pytest
import trio

import clankie
from browsing import HOSTILE, expect, fits_a_phone, tab
from builders import Says, ScriptedBody, free, read_journal
from clankie import ClankieError, Decision
from clankie.body.frames import Still
from clankie.contracts import AdvanceDialog, FrameAdvance, LoadCheckpoint, SaveCheckpoint
from clankie.contracts.usage import Usage
from clankie.run.assembly import assemble, prepare, run_to_end
from clankie.watch import Watch

UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}
JSON = {"Content-Type": "application/json"}
PIXELS = """() => [...document.querySelector("canvas").getContext("2d")
    .getImageData(0, 0, 240, 160).data]"""
LISTEN = """const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function (when) {
    document.body.dataset.loud ||= this.buffer.getChannelData(0).some(Boolean) ? "yes" : "";
    start.call(this, when);
};"""


class Prompted:
    """Takes a turn only when it is spoken to."""

    def __init__(self):
        self.views, self.usage = [], None

    def take_usage(self):
        usage, self.usage = self.usage, None
        return usage

    async def decide(self, view):
        self.views.append(view)
        if not view.interjection:
            await trio.sleep_forever()
        self.usage = Usage(input_tokens=1200, estimated_cost_usd=0.25)
        words = dict.fromkeys(("monologue", "objective", "reply"), view.interjection)
        return Decision(action=AdvanceDialog(), **words)


@contextmanager
def watched(playthrough):
    """Plays on another thread, and gives the page's port."""
    watch, address = Watch(playthrough, HOSTILE, lambda turn: None), queue.Queue()
    with ThreadPoolExecutor(1) as pool:
        run = pool.submit(run_to_end, playthrough, watch.turn, watch.serving(0, address.put))
        try:
            yield int(address.get(timeout=60).rstrip("/").rpartition(":")[2])
        finally:
            playthrough.stop()
        run.result()


def ask(port, method, path, headers, body=None):
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        connection.request(method, path, body, headers)
        return connection.getresponse().status


def test_the_page_shows_the_run_plays_its_sound_and_passes_on_words(tmp_path):
    places = {"checkpoint_dir": tmp_path, "speed": "accurate"}
    clankie.play(seed=1, until="starter", **places)
    playthrough = prepare(None, mind=(mind := Prompted()), resume=True, **places)
    with tab() as page:
        with watched(playthrough) as port:
            page.add_init_script(LISTEN)
            page.goto(f"http://127.0.0.1:{port}/")
            expect(page.locator("#phase")).to_have_text("turn 0, thinking")
            member = mind.views[0].observation.party.members[0]
            expect(page.locator("#party")).to_contain_text(f"{member.nickname}Lv{member.level}")
            expect(page.locator("#milestones .good")).to_have_text(["left_home", "starter"])

            page.click("#sound")
            page.fill("#words", HOSTILE)
            page.press("#words", "Enter")
            expect(page.locator("#phase")).to_have_text("turn 1, thinking")
            expect(page.locator("#monologue, #objective")).to_have_text([HOSTILE] * 2)
            expect(page.locator("#cost")).to_have_text("$0.25")
            expect(page.locator("body")).to_have_attribute("data-loud", "yes")
            assert page.inner_text("#lines").count(HOSTILE) == 2
            assert page.locator("img").count() == page.locator("b:text-is('bold')").count() == 0
            assert fits_a_phone(page)
        expect(page.locator("#phase")).to_have_text("ended: stopped")
        expect(page.locator("#words")).to_be_disabled()
        expect(page.locator("#lines")).to_contain_text(mind.views[-1].history[0].effect)
        drawn = np.array(page.evaluate(PIXELS)).reshape(160, 240, 4)[..., :3]
    assert np.array_equal(drawn, mind.views[-1].screen)
    assert not np.array_equal(drawn, mind.views[0].screen)


def test_only_the_page_itself_may_post_or_listen():
    playthrough = assemble(ScriptedBody(free()), {"mind": Prompted()})
    with watched(playthrough) as port:
        words, own = json.dumps({"text": "hi"}), {"Origin": f"http://127.0.0.1:{port}"}
        rebound = {"Host": f"site.example:{port}", "Origin": f"http://site.example:{port}"}
        origins = ("http://site.example", "null", f"http://127.0.0.1:{port + 1}")
        for stranger in (rebound, *({"Origin": origin} for origin in origins)):
            assert ask(port, "POST", "/say", JSON | stranger, words) == 403
            assert ask(port, "GET", "/stream", UPGRADE | stranger) == 403
            assert ask(port, "GET", "/", stranger) == 403
        assert ask(port, "POST", "/say", {"Content-Type": "text/plain"}, words) == 415
        assert ask(port, "POST", "/say", JSON, " " * 17_000) == 413
        for bad in ("", "[]", "{}", '{"text": 1}'):
            assert ask(port, "POST", "/say", JSON, bad) == 400
        assert playthrough.interjections._sent == 0
        assert ask(port, "GET", "/stream", UPGRADE | own) == 101
        assert ask(port, "POST", "/say", JSON | own, words) == 204
        assert playthrough.interjections._sent == 1


def test_a_viewer_that_reads_nothing_holds_up_neither_pictures_nor_the_end():
    class Flood(ScriptedBody):
        async def broadcast(self, frames):
            noise = np.random.default_rng(0).integers(0, 256, (160, 240, 3), np.uint8)
            while frames.dropped < 50:
                frames.show(Still(str(frames.published + 1), noise))
                await trio.sleep(0.002)
            stuck.put(True)

    stuck, playthrough = queue.Queue(), assemble(Flood(free()), {"mind": Prompted()})
    with socket.socket() as viewer, watched(playthrough) as port:
        viewer.connect(("127.0.0.1", port))
        headers = "".join(f"{name}: {value}\r\n" for name, value in UPGRADE.items())
        viewer.sendall(f"GET /stream HTTP/1.1\r\nHost: localhost\r\n{headers}\r\n".encode())
        assert stuck.get(timeout=60)
    summary = read_journal(playthrough.result.journal)[-1]
    assert summary["framesPublished"] > summary["framesDropped"] >= 50


async def test_watching_keeps_the_consoles_pace_and_changes_nothing(autojump_clock, tmp_path):
    def script():
        back, wait = LoadCheckpoint(checkpoint_id="here"), FrameAdvance(frames=90)
        mind = Says(wait, SaveCheckpoint(label="here"), AdvanceDialog(), back, wait)
        return prepare(None, mind=mind, turns=5, seed=1, checkpoint_dir=tmp_path)

    plain, playthrough = await script().play(), script()
    run = await playthrough.play(Watch(playthrough, "", lambda turn: None).turn)
    assert (run.frames, run.frame_digest) == (plain.frames, plain.frame_digest)
    assert playthrough.lifecycle.frames.latest.digest == run.frame_digest
    assert trio.current_time() == pytest.approx(run.frames / 59.7275, abs=0.02)


def test_a_port_that_is_taken_is_refused_before_play(tmp_path):
    playthrough = prepare(None, journal_dir=tmp_path)
    watch = Watch(playthrough, "", print)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(ClankieError, match=f"cannot serve the page on port {port}"):
            run_to_end(playthrough, watch.turn, watch.serving(port, print))
    assert list(tmp_path.iterdir()) == []


@pytest.mark.skipif(sys.platform == "win32", reason="no SIGINT to send")
def test_the_command_names_the_page_and_ctrl_c_ends_it_with_a_summary():
    command = [sys.executable, "-P", "-m", "clankie", "play", "--watch"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as process:
        try:
            port = int(process.stderr.readline().strip().rstrip("/").rpartition(":")[2])
            assert ask(port, "GET", "/", {}) == 200
            process.stderr.readline()
        finally:
            process.send_signal(signal.SIGINT)
        out, err = process.communicate(timeout=60)
    rows = dict(line.split(maxsplit=1) for line in out.splitlines())
    assert (process.returncode, rows["outcome"], "Traceback" in err) == (0, "stopped", False)
    assert read_journal(Path(rows["journal"]))[0]["start"]["speed"] == "accurate"
