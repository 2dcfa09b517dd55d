import json
import shutil

import av
import numpy as np
import pytest
from PIL import Image

import clankie
from builders import Says, read_journal
from clankie import ClankieError, Decision
from clankie.contracts import (
    AdvanceDialog,
    FrameAdvance,
    LoadCheckpoint,
    RestartGame,
    SaveCheckpoint,
)
from clankie.contracts.parsing import parse_decision
from clankie.journal.export import exporting
from clankie.journal.reader import Reader
from clankie.journal.replay import Replay, verify
from clankie.journal.video import recording
from clankie.minds.explorer import Explorer
from originals import header, turn, write

WAIT, READ = FrameAdvance(frames=30), AdvanceDialog()


class Witness:
    """The explorer, with a refusal, a failure and notes among its turns."""

    def __init__(self):
        self.explorer, self.views = Explorer(1), []

    def decide(self, view):
        self.views.append(view)
        if view.turn in (6, 7):
            return {"kind": "flee"} if view.turn == 6 else "nonsense"
        action = parse_decision(self.explorer.decide(view)).action
        return Decision(action=action, notes=f"note {view.turn}", objective=f"aim {view.turn // 9}")


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    mind, said = Witness(), clankie.Interjections()
    said.send("hello")
    folder = tmp_path_factory.mktemp("replay")
    run = clankie.play(mind=mind, seed=1, turns=40, journal_dir=folder, interjections=said)
    return run, mind.views


def test_a_run_replays_to_its_digest_and_to_any_turn(played):
    run, views = played
    verdict = verify(run.journal)
    assert (verdict.ok, verdict.turns, verdict.frames) == (True, 40, run.frames)
    assert verdict.frame_digest == run.frame_digest
    replay = Replay(Reader(run.journal))
    assert replay.run(12).turns == 12
    assert replay.emulator.frame == views[12].observation.frame
    with pytest.raises(ClankieError, match="there is no turn 41"):
        Replay(Reader(run.journal)).run(41)


def press_nothing(lines):
    for step in lines[4]["turn"]["input"]:
        step["buttons"] = 0


@pytest.mark.parametrize(
    ("tamper", "first", "reason"),
    [
        (press_nothing, 3, "the picture's digest is"),
        (lambda lines: lines[10]["evidence"]["postAction"].update(frameDigest="0"), 9, "has 0"),
        (lambda lines: lines[10]["turn"].update(framebufferSha256="0"), 9, "SHA-256"),
        (lambda lines: lines[10]["turn"].update(input=None), 9, "not recorded"),
        (
            lambda lines: lines[10]["turn"].update(input=[{"buttons": 0, "frames": 2**31}]),
            9,
            "step",
        ),
        (lambda lines: lines.pop(6), 5, "missing or damaged"),
        (lambda lines: lines.pop(-2), 39, "missing or damaged"),
        (lambda lines: lines[-1].update(frameDigest="0"), 40, "the last picture"),
        (
            lambda lines: (press_nothing(lines), lines[0]["start"].update(timingVersion=0)),
            3,
            "timing 0",
        ),
    ],
)
def test_the_first_turn_that_differs_is_named(played, tmp_path, tamper, first, reason):
    tamper(lines := read_journal(played[0].journal))
    verdict = verify(write(tmp_path / "run.jsonl", *lines))
    assert (verdict.ok, verdict.differs_at) == (False, first)
    assert reason in verdict.reason


def test_rewinds_restarts_and_resumed_runs_replay_without_their_checkpoints(tmp_path):
    places = {"journal_dir": tmp_path / "runs", "checkpoint_dir": tmp_path / "saves", "seed": 3}
    back = LoadCheckpoint(checkpoint_id="here")
    first = Says(WAIT, SaveCheckpoint(label="here"), READ, back, WAIT, RestartGame(), READ)
    runs = [
        clankie.play(mind=first, turns=7, **places),
        clankie.play(mind=Says(WAIT, back, READ), turns=3, resume=True, **places),
    ]
    shutil.rmtree(tmp_path / "saves")
    assert Reader(runs[1].journal).header.resumed_from_checkpoint_id == runs[0].checkpoint_id
    for run in runs:
        verdict = verify(run.journal)
        assert (verdict.ok, verdict.frame_digest) == (True, run.frame_digest)
    next((tmp_path / "runs").rglob("start.state.gz")).write_bytes(b"changed")
    with pytest.raises(ClankieError, match="not the file that the journal recorded"):
        verify(runs[1].journal)


def test_a_cartridge_that_moved_is_asked_for_and_checked(tmp_path):
    rom = shutil.copy(clankie.emulator.PRACTICE_CARTRIDGE, tmp_path / "game.gba")
    run = clankie.play(rom, turns=2)
    moved = rom.rename(tmp_path / "moved.gba")
    with pytest.raises(ClankieError, match="give its cartridge with --rom"):
        verify(run.journal)
    assert verify(run.journal, moved).ok
    other = bytearray(moved.read_bytes())
    other[0x1000] ^= 1
    with pytest.raises(ClankieError, match="and this cartridge's is"):
        verify(run.journal, other)


@pytest.mark.parametrize(
    ("scenario", "cause"), [("world:x", "hosted world"), ("bedroom", "does not record raw input")]
)
def test_the_originals_journals_cannot_be_replayed(tmp_path, scenario, cause):
    with pytest.raises(ClankieError, match=cause):
        verify(write(tmp_path / "run.jsonl", header(scenarioId=scenario), turn(0)))


def test_an_export_holds_what_the_mind_saw_and_did(played, tmp_path):
    run, views = played
    with exporting(tmp_path) as on_turn:
        Replay(Reader(run.journal)).run(on_turn=on_turn)
    rows = read_journal(tmp_path / "turns.jsonl")
    for row, view, line in zip(rows, views, read_journal(run.journal)[1:-1], strict=True):
        assert row["view"] == str(view)
        assert row["observation"] == json.loads(view.observation.model_dump_json())
        assert row["action"] == line["turn"]["action"]
        with Image.open(tmp_path / row["frame"]) as frame:
            assert np.array_equal(frame.convert("RGB"), view.screen)
    with pytest.raises(ClankieError, match="holds an export already"), exporting(tmp_path):
        pass
    assert read_journal(tmp_path / "turns.jsonl") == rows


def film(journal, path, to_turn=None, first=0):
    replay, screens = Replay(Reader(journal)), []
    with recording(path, sound=replay.start.speed == "accurate") as add:

        def on_frame(emulator):
            screens.append(emulator.screen)
            add(emulator)

        assert replay.run(to_turn, on_frame=on_frame, frames_from=first).ok
    return screens


def test_a_gif_has_every_third_frame_in_its_own_colours(played, tmp_path):
    run, views = played
    screens = film(run.journal, tmp_path / "run.GIF", 2, 1)
    assert len(screens) == views[2].observation.frame - views[1].observation.frame
    with Image.open(tmp_path / "run.GIF") as gif:
        for index, screen in enumerate(screens[::3]):
            gif.seek(index)
            assert np.array_equal(gif.convert("RGB"), screen)
            assert gif.info["duration"] == 50


def test_an_mp4_has_every_frame_and_the_sound(tmp_path):
    run = clankie.play(turns=2, speed="accurate")
    screens = film(run.journal, tmp_path / "run.mp4")
    with av.open(tmp_path / "run.mp4") as video:
        frames = list(video.decode(video=0))
    with av.open(tmp_path / "run.mp4") as video:
        sound = np.hstack([piece.to_ndarray() for piece in video.decode(audio=0)])
    assert len(frames) == run.frames
    assert frames[-1].time == pytest.approx((run.frames - 1) / 59.7275, abs=0.001)
    last = frames[-1].to_ndarray(format="rgb24")[::2, ::2]
    assert np.abs(last.astype(int) - screens[-1]).mean() < 6
    assert sound.shape[1] / 48_000 == pytest.approx(run.frames / 59.7275, abs=0.05)
    assert np.abs(sound).max() > 0.01
