import json
import subprocess
import sys

import pytest

import clankie
from clankie.bench.play.entries import open_courses

GOALS = {
    "place": "place = 'Willow Hollow'",
    "milestone": "milestone = 'starter'",
    "check": "check = 'own_checks:named'",
    "item": "item = 'no such thing'",
}


def table(name="out", goal=GOALS["place"], more=""):
    return f"[[scenarios]]\nid = '{name}'\ntask = 'Go.'\nturns = 20\ngoal = {{ {goal} }}\n{more}\n"


def test_a_users_suite_is_scored_and_checked_by_replay(tmp_path):
    game = clankie.open()
    game.advance_dialog()
    (tmp_path / "menu.state").write_bytes(game.emulator.save_state())
    (tmp_path / "own_checks.py").write_text("def named(seen): return seen.free")
    text = "".join(table(name, goal, "state = 'menu.state'") for name, goal in GOALS.items())
    (path := tmp_path / "suite.toml").write_text(text, "utf-16", newline="\r\n")
    words = ["--suite", path, "--mind", "guide", "--seeds", "1", "--jobs", "1", "--check", "--json"]
    command = [sys.executable, "-m", "clankie", "bench", "play", *words, "--out", tmp_path / "out"]
    report = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    assert (report["suiteVersion"], report["checked"], report["disputed"]) == ("own", 4, {})
    played = report["cartridges"][0]["minds"][0]["scenarios"]
    assert [scenario["succeeded"] for scenario in played] == [1, 1, 1, 0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "it has no scenarios"),
        ("[[scenario]]", "'scenario' is no key"),
        ("[[", "it is not TOML"),
        (table() * 2, "scenario 2: the id 'out' is taken"),
        (table(more="turn = 1"), "scenario 1: turn: "),
        (table(goal=""), "a goal is one of"),
        (table(goal="milestone = 'moon'"), "has no milestone 'moon'"),
        (table(goal="check = 'absent:f'"), "cannot load the check"),
        (table(goal="check = 'builtins:bool'"), "already holds"),
        (table(more="state = 'absent.state'"), "absent.state"),
    ],
)
def test_a_faulty_suite_is_refused_with_the_cause(tmp_path, text, cause):
    (path := tmp_path / "suite.toml").write_text(text)
    with pytest.raises(clankie.ClankieError, match=cause):
        open_courses([], [], str(path))
