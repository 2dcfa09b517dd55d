import subprocess
import sys

import pytest

import clankie
from browsing import expect, fits_a_phone, tab
from builders import read_journal
from clankie.journal.reader import Reader
from clankie.journal.replay import Replay

COMMAND = [sys.executable, "-m", "clankie", "play"]


@pytest.fixture
def start(tmp_path):
    """Runs `clankie play` from the bedroom, and gives the process and its page's address."""
    game = clankie.open()
    game.advance_dialog(), game.select("start"), game.advance_dialog(), game.enter_text("Ada")
    game.advance_dialog()
    (state := tmp_path / "bedroom.state").write_bytes(game.emulator.save_state())
    started = []

    def start(*arguments):
        words = [*COMMAND, "--state", state, "--journal-dir", tmp_path, "--json", *arguments]
        pipes = {"stderr": subprocess.PIPE, "stdout": subprocess.DEVNULL}
        started.append(run := subprocess.Popen(words, text=True, **pipes))
        return run, run.stderr.readline().split()[-1]

    yield start
    for run in started:
        run.kill()
        run.communicate()


def finished(run, folder):
    run.terminate()
    assert run.wait(60) == 0
    (path,) = folder.glob("*.jsonl")
    assert Replay(Reader(path), clankie.Emulator().cartridge).run().ok
    header, *lines, _ = read_journal(path)
    return header, [line["turn"] for line in lines]


def test_a_person_plays_by_keyboard_and_the_run_replays(start, tmp_path):
    run, address = start("--mind", "human")
    with tab() as page:
        page.goto(address)
        expect(page.locator("#paused")).to_be_enabled()
        page.keyboard.down("z")
        page.keyboard.down("ArrowRight")
        expect(page.locator("#lines")).to_contain_text("holding='b+right'")
        expect(page.locator("#lines")).to_contain_text("moved from")
        page.keyboard.up("ArrowRight")
        page.keyboard.up("z")
        page.keyboard.press("Enter")
        expect(page.locator("#lines")).to_contain_text("holding='start'")
        page.click("#paused")
        expect(page.locator("#paused")).to_have_attribute("aria-pressed", "true")
        for saves in (1, 2):
            page.click("#save")
            expect(page.locator("#lines li", has_text="saved checkpoint")).to_have_count(saves)
        assert fits_a_phone(page)
        header, turns = finished(run, tmp_path)
    assert header["mind"] == "human"
    assert header["maxTurns"] > 100_000
    assert {step["buttons"] for turn in turns for step in turn["input"]} >= {0b10010, 0b1000}
    # No time passed in the pause.
    assert [turn["action"]["kind"] for turn in turns[-2:]] == ["save_checkpoint"] * 2


def test_a_watcher_takes_the_controls_and_hands_them_back(start, tmp_path):
    run, address = start("--mind", "random", "--takeover")
    with tab() as page:
        page.goto(address)
        page.click("#taken")
        expect(page.locator("#taken")).to_have_text("Hand back")
        page.keyboard.press("s")
        expect(page.locator("#lines")).to_contain_text("holding='r'")
        page.click("#taken")
        expect(page.locator("#lines li").first).to_contain_text("button_press")
        _, turns = finished(run, tmp_path)
    taken = [turn["monologue"] == "A person has the controls." for turn in turns]
    assert any(taken)
    assert taken == [turn["action"]["kind"] == "frame_advance" for turn in turns]


def test_buttons_are_held_to_the_last_frame_or_refused():
    game = clankie.open()
    held = game.act("frame_advance", frames=5, holding="b+up")
    assert (held.input, held.inputs_spent) == ([{"buttons": 0b1000010, "frames": 5}], 2)
    assert "2 frames" in game.act("frame_advance", frames=1, holding="a").effect
    assert 'no "x" button' in game.act("frame_advance", frames=2, holding="a+x").effect
    assert "holding" not in str(game.tools())
    with pytest.raises(clankie.ClankieError, match="clankie play --mind human"):
        clankie.play(mind="human")
