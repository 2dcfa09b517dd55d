import asyncio
import subprocess
import sys

import numpy as np
import pytest
import trio

import clankie
from builders import Says, read_journal
from clankie.contracts import FrameAdvance
from clankie.emulator import PRACTICE_CARTRIDGE

WAIT = FrameAdvance(frames=30)


def test_the_public_namespace():
    public = {name for name in dir(clankie) if not name.startswith("_")}
    assert public == {
        *(
            "open",
            "play",
            "play_async",
            "Emulator",
            "Game",
            "Interjections",
            "WorldTools",
            "ClankieError",
            "contracts",
        ),
        *("ActionResult", "Decision", "Limits", "Mind", "Observation", "Run", "View"),
    }
    assert all(getattr(clankie, name) for name in public)
    assert not hasattr(clankie, "Playthrough")


@pytest.mark.parametrize(
    "code",
    ["import clankie", "from clankie.cli import app; app(['--help'], standalone_mode=False)"],
)
def test_importing_and_help_load_nothing_heavy(code):
    probe = f"{code}; import sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", probe], text=True).split()
    heavy = "numpy pydantic trio rich IPython PIL keyring structlog jinja2 clankie._core"
    assert set(heavy.split()) & set(loaded) == set()


def test_an_observation_follows_whatever_is_done_to_the_emulator():
    with clankie.open() as game:
        start, first = game.emulator.save_state(), game.observe()
        assert game.observe() is first
        game.emulator.run(90)
        assert game.observe().frame == 90
        ran = game.observe()
        game.emulator.write(0x0203_FFF0, b"\1")
        assert game.observe() is not ran
        game.emulator.load_state(start)
        assert game.observe() == first


def test_every_form_of_an_action_runs():
    with clankie.open() as game:
        results = [
            game.wait(30),
            game.act(WAIT),
            game.act("frame_advance", frames=30),
            game.act({"kind": "frame_advance", "frames": 30}),
            game.act(clankie.Decision(action=WAIT, objective="idle")),
        ]
        assert [result.observation.frame for result in results] == [30, 60, 90, 120, 150]
        view = game.view()
        assert (view.turn, view.game, view.objective) == (5, "practice", "idle")
        assert repr(view).startswith(f"turn 5\n{game.observe()!r}\nyour objective")
        assert [past.effect for past in view.history] == [result.effect for result in results]
    with pytest.raises(clankie.ClankieError, match="closed"):
        game.wait()


def test_a_view_keeps_its_own_picture():
    with clankie.open() as game:
        view, screen = game.view(), game.emulator.screen
        png = view.frame_png
        game.wait(120)
        assert not np.array_equal(game.emulator.screen, screen)
        view.screen[:] = 1
        assert np.array_equal(view.screen, screen)
        assert view.frame_png == png


def test_an_unknown_cartridge_has_only_pictures_and_raw_presses():
    with clankie.open(PRACTICE_CARTRIDGE.read_bytes()[:-1] + b"\x5a") as game:
        assert (game.press("start").status, game.view().game) == ("completed", None)
        assert game.observe().scene.mode == "unknown"
        refusal = game.advance_dialog()
        assert refusal.effect.startswith("rejected, nothing ran — this cartridge is not decoded")
        assert game.emulator.frame == 48


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"seed": -1}, "a seed is"),
        ({"seed": "1"}, "a seed is"),
        ({"symbols": "absent.sym"}, "cannot read the symbol file 'absent.sym'"),
        ({"limits": 64}, "clankie.Limits"),
        ({"turns": -1}, "turns must be"),
        ({"turn": 1}, "no option 'turn'"),
        ({"journal_dir": 1}, "journal_dir"),
    ],
)
def test_bad_options_are_explained(options, cause):
    with pytest.raises(clankie.ClankieError, match=cause):
        clankie.play(**options)


@pytest.mark.parametrize("run_loop", [lambda main: asyncio.run(main()), trio.run])
def test_open_and_play_work_inside_an_event_loop(run_loop):
    class Patient:
        async def decide(self, view):
            await trio.lowlevel.checkpoint()
            return WAIT

    async def main():
        with clankie.open() as game:
            game.wait(60)
            return game.emulator.digest(), clankie.play(mind=Patient, turns=2)

    digest, run = run_loop(main)
    assert (run.turns, run.frame_digest) == (2, digest)


async def test_play_async():
    assert (await clankie.play_async(mind=Says(WAIT), turns=3)).frames == 90


def test_play_async_works_under_asyncio():
    assert asyncio.run(clankie.play_async(mind=Says(WAIT), turns=3)).frames == 90


def test_an_interrupt_leaves_a_summary_and_is_raised(tmp_path):
    with pytest.raises(KeyboardInterrupt) as interrupt:
        clankie.play(mind=Says(WAIT, KeyboardInterrupt()), journal_dir=tmp_path)
    [path] = tmp_path.glob("*.jsonl")
    assert str(path) in interrupt.value.__notes__[0]
    summary = read_journal(path)[-1]
    assert (summary["outcome"], summary["turnsTaken"]) == ("stopped", 1)
