import json
import signal
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

from builders import read_journal

CLANKIE = [sys.executable, "-P", "-m", "clankie"]
MINDS = """
import sys, time

class Chatty:
    def decide(self, view):
        print("thinking")
        return {"kind": "frame_advance", "frames": 2}

class Rude:
    def decide(self, view):
        raise RuntimeError("\\x1b[2J[red]no")

class Busy:
    def decide(self, view):
        if view.turn == 2:
            print("under way", flush=True)
        return {"kind": "frame_advance", "frames": 300}

class Asleep(Busy):
    def decide(self, view):
        action = super().decide(view)
        time.sleep(600 if view.turn == 2 else 0)
        return action
"""


@pytest.fixture(autouse=True)
def _minds(tmp_path, monkeypatch):
    (tmp_path / "own.py").write_text(MINDS)
    monkeypatch.chdir(tmp_path)


def clankie(*arguments, **options):
    return subprocess.run([*CLANKIE, *arguments], capture_output=True, text=True, **options)


def test_plain_play_completes_the_practice_cartridge_and_names_the_journal():
    done = clankie("play")
    rows = dict(line.split(maxsplit=1) for line in done.stdout.splitlines())
    assert (done.returncode, rows["outcome"]) == (0, "reached complete")
    assert read_journal(Path(rows["journal"]))[-1]["milestones"][-1] == "complete"
    assert "advance_dialog() read" in done.stderr


def test_json_is_alone_on_stdout():
    done = clankie("play", "--mind", "own:Chatty", "--turns", "3", "--json", "--journal-dir", "é x")
    run = json.loads(done.stdout)
    assert (done.returncode, run["outcome"], run["frames"]) == (0, "budget_exhausted", 6)
    assert run.keys() >= {"runId", "journal", "turns", "milestones", "frameDigest"}
    assert Path(run["journal"]).parent.samefile("é x")


def test_a_tilde_that_names_nobody_is_a_plain_folder():
    done = clankie("play", "--turns", "1", "--journal-dir", "~runs", "--checkpoint-dir", "~saves")
    assert done.returncode == 0
    assert clankie("journal", "replay", "~runs", "--export", "~data").returncode == 0
    assert {path.name for path in Path().glob("~*")} == {"~runs", "~saves", "~data"}


def test_lines_that_wait_are_heard_at_once_or_counted():
    done = clankie("play", "--listen", "--turns", "2", "--json", input="one\ntwo\nthree\n")
    _, *turns, summary = read_journal(Path(json.loads(done.stdout)["journal"]))
    assert [line["turn"]["interjection"] for line in turns] == ["one", "two"]
    assert summary["interjectionsDropped"] == 1


def test_the_version_is_the_packages():
    assert clankie("--version").stdout == f"clankie {version('clankie')}\n"


def test_a_missed_milestone_is_status_1():
    done = clankie("play", "--turns", "1", "--until", "complete")
    assert done.returncode == 1
    assert "complete was not reached" in done.stdout


def test_a_failing_mind_is_status_1_and_its_words_stay_text():
    done = clankie("play", "--mind", "own:Rude")
    assert done.returncode == 1
    assert r"RuntimeError: \x1b[2J[red]no (at own.py:11)" in done.stdout
    assert "\x1b" not in done.stdout + done.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["play", "absent.gba"], "absent.gba"),
        (["play", "--until", "champion"], "no milestone 'champion'"),
        (["play", "--journal-dir", "own.py"], "cannot write a journal"),
        (["rom", "own.py"], "own.py"),
        (["journal", "list", "absent"], "absent"),
        (["journal", "replay", "--from-turn", "5", "--to-turn", "3"], "comes after"),
        (["repl", "--state", "own.py"], "own.py"),
    ],
)
def test_bad_input_is_one_line_and_status_2(arguments, cause):
    done = clankie(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    [line] = done.stderr.splitlines()
    assert cause in line


@pytest.mark.parametrize(
    ("mind", "stop"),
    [("own:Busy", signal.SIGINT), ("own:Asleep", signal.SIGINT), ("own:Busy", signal.SIGTERM)],
)
def test_a_signal_ends_a_run_with_a_summary(mind, stop):
    with subprocess.Popen(
        [*CLANKIE, "play", "--mind", mind, "--json"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        assert process.stderr.readline() == "under way\n"
        process.send_signal(stop)
        output, errors = process.communicate(timeout=60)
    run = json.loads(output)
    assert (process.returncode, errors, run["outcome"]) == (0, "", "stopped")
    *_, last, summary = read_journal(Path(run["journal"]))
    assert summary["turnsTaken"] == last["turn"]["turn"] + 1 == run["frames"] / 300
    assert last["evidence"]["postAction"]["frameDigest"] == run["frameDigest"]


def test_rom_says_what_is_decoded():
    told = json.loads(clankie("rom", "--json").stdout)
    assert (told["game"], told["milestones"][-1]) == ("practice", "complete")
    assert told["sha1"] in clankie("rom").stdout


def test_the_prompt_plays_undoes_and_explains(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    script = [
        "game.wait(100)",
        "emu.write(0x0203FFF0, b'CLANK')",
        "peek(0x0203FFF0, 5)",
        "undo(); print('now', emu.frame, emu.read(0x0203FFF0, 1))",
        "undo(); print('now', emu.frame)",
        "undo()",
        "game.press('z')",
        "look()",
        "show()",
    ]
    done = clankie("repl", input="\n".join(script))
    assert "game.walk_to(x, y)" in done.stdout
    for expected in (
        "[completed; inputs 0, frames 100]",
        "0203fff0  43 4c 41 4e 4b",
        r"now 100 b'\x00'",
        "now 0",
        "scene: ",
        "▀",
    ):
        assert expected in done.stdout
    assert "ClankieError: cannot undo 1" in done.stderr
    assert "ClankieError: bad button_press" in done.stderr
    assert "Traceback" not in done.stdout + done.stderr


def test_limits_hold_in_a_run_and_at_the_prompt():
    done = clankie("play", "--limits", "3,40", "--turns", "5", "--json")
    header, *turns, _ = read_journal(Path(json.loads(done.stdout)["journal"]))
    assert [*header["start"]["limits"].values()] == [3, 40]
    assert 0 < json.loads(done.stdout)["frames"] <= 40 * len(turns)
    done = clankie("repl", "--limits", "3,40", input="game.wait(41)\ngame.wait(40)")
    assert "limit is 40" in done.stdout
    assert "[completed; inputs 0, frames 40]" in done.stdout
    assert "PRESSES,FRAMES" in clankie("repl", "--limits", "3").stderr
