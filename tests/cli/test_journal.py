import json
import subprocess
import sys

import pytest

import clankie
from builders import read_journal
from clankie.cli import main
from originals import header, rejected, summary, turn, write

CLANKIE = [sys.executable, "-P", "-m", "clankie"]
HOSTILE = "\x1b[2J[red]\u202e\nforged"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return clankie.play(seed=1, turns=8, journal_dir=tmp_path_factory.mktemp("runs"))


@pytest.fixture
def journal(monkeypatch, capsys, tmp_path):
    """Runs `clankie journal`, and gives its status, stdout and stderr."""
    monkeypatch.chdir(tmp_path)

    def command(*arguments):
        monkeypatch.setattr(sys, "argv", ["clankie", "journal", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, *capsys.readouterr()

    return command


def test_runs_are_listed_by_journey_and_a_bad_file_is_named(journal, tmp_path):
    for name, journey, second in (("a", "y", 1), ("b", "x", 3), ("c", "x", 2)):
        head = header(3, runId=name, journeyId=journey, startedAt=f"2026-01-01T00:00:0{second}Z")
        write(tmp_path / f"{name}.jsonl", head, turn(0), summary(1))
    write(tmp_path / "old.jsonl", header(1), turn(0, version=1), turn(1, version=1))
    write(tmp_path / "bad.jsonl", "rubbish\n")
    status, out, err = journal("list", "--journal-dir", tmp_path)
    assert [line for line in out.splitlines() if line[:1].strip()] == ["x", "y", "no journey"]
    assert out.endswith("2 turns  no summary\n")
    assert (status, "bad.jsonl' is not a journal" in err) == (0, True)
    runs = json.loads(journal("list", tmp_path, "--journey", "x", "--json")[1])
    assert [(run["runId"], run["outcome"]) for run in runs] == [("c", "stopped"), ("b", "stopped")]


def test_a_run_is_found_by_its_path_its_id_its_folder_or_as_the_newest(journal, run):
    folder = ("--journal-dir", run.journal.parent)
    lines = read_journal(run.journal)
    for name in ([run.journal], [run.run_id[:9], *folder], [run.journal.parent], folder):
        shown = json.loads(journal("show", *name, "--json")[1])
        assert [shown["header"], *shown["turns"], shown["summary"]] == lines


def test_a_crashed_run_is_shown_judged_and_reported_with_its_damage(journal, tmp_path):
    path = write(tmp_path / "r.jsonl", header(), turn(0, monologue="why"), "?\n", rejected(2), "{")
    for command in ("show", "eval", "report"):
        status, out, err = journal(command, path)
        assert (status, "no summary" in out) == (0, True)
        assert err.splitlines() == [
            "clankie: r.jsonl: line 3: not a JSON object",
            "clankie: r.jsonl: line 5: cut short",
        ]
    assert "thought: why\n     moved in Café 🎮\n" in journal("show", path)[1]
    judged = json.loads(journal("eval", path, "--json")[1])
    assert (judged["aggregate"]["turns"], len(judged["turns"])) == (2, 2)
    assert (judged["run"]["terminal"]["source"], judged["damage"]["lines"]) == ("unknown", 2)


def test_text_from_a_journal_cannot_steer_the_terminal(journal, tmp_path):
    texts = dict.fromkeys(("monologue", "effect", "reply", "interjection", "outcome"), HOSTILE)
    head = header(3, runId=HOSTILE, journeyId=HOSTILE, mind=HOSTILE)
    ending = summary(1, outcome=HOSTILE)
    path = write(tmp_path / "r.jsonl", head, turn(0, {"kind": HOSTILE}, **texts), ending)
    for command in ("list", "show", "eval"):
        out = journal(command, path)[1]
        assert r"\x1b[2J[red]\u202e\nforged" in out
        assert out.replace("\n", "").isprintable()
        assert "\nforged" not in out


def test_replay_exits_with_1_and_names_the_first_turn_that_differs(journal, run, tmp_path):
    status, out, _ = journal("replay", run.journal, "--json")
    assert (status, json.loads(out)["frameDigest"]) == (0, run.frame_digest)
    lines = read_journal(run.journal)
    lines[5]["turn"]["input"].pop()
    status, out, _ = journal("replay", write(tmp_path / "r.jsonl", *lines))
    assert (status, "turn 4 differs" in out) == (1, True)


def test_replay_writes_a_video_and_an_export(journal, run, tmp_path):
    status, *_ = journal("replay", run.journal, "--to-turn", 1, "--video", "a.gif", "--export", "x")
    assert (status, len(read_journal(tmp_path / "x/turns.jsonl"))) == (0, 1)
    assert (tmp_path / "a.gif").read_bytes().startswith(b"GIF89a")


def test_the_prompt_opens_at_the_turn(run):
    command = [*CLANKIE, "journal", "replay", run.journal, "--to-turn", "5", "--repl"]
    ask = "print('at', emu.digest(), game.observe().frame)\n"
    done = subprocess.run(command, input=ask, capture_output=True, text=True, check=True)
    seen = read_journal(run.journal)[6]["evidence"]["decision"]
    assert f"at {seen['frameDigest']} {seen['observations'][0]['frame']}" in done.stdout


def test_following_prints_turns_as_they_come_and_ends_with_a_killed_run(tmp_path):
    program = (
        "import clankie, sys\n"
        "class Asks:\n"
        "    def decide(self, view):\n"
        "        print(flush=True)\n"
        "        return {'kind': 'frame_advance', 'frames': int(input())}\n"
        "clankie.play(mind=Asks(), journal_dir=sys.argv[1])"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with subprocess.Popen([sys.executable, "-c", program, tmp_path], **pipes) as player:
        player.stdout.readline()
        with subprocess.Popen([*CLANKIE, "journal", "show", "-f", tmp_path], **pipes) as follower:
            try:
                for frames in (7, 9):
                    print(frames, file=player.stdin)
                    assert any(f"frames={frames}" in line for line in follower.stdout)
            finally:
                player.kill()
            assert follower.stdout.read().endswith("2\noutcome     no summary\n")
    assert follower.returncode == 0


@pytest.mark.parametrize("what", ["journal", "checkpoint"])
def test_a_folder_that_cannot_be_written_stops_play_with_one_line(
    what, monkeypatch, capsys, tmp_path
):
    (tmp_path / "file").touch()
    monkeypatch.setattr(sys, "argv", ["clankie", "play", f"--{what}-dir", f"{tmp_path}/file/x"])
    with pytest.raises(SystemExit) as ended:
        main()
    out, err = capsys.readouterr()
    assert (ended.value.code, out, len(err.splitlines())) == (2, "", 1)
    assert f"cannot write a {what} in" in err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("show none.jsonl", "neither a file nor a run"),
        ("show .", "there is no journal in"),
        ("list none", "cannot read"),
        ("eval file", "it is empty"),
        ("eval RUN --json --receipts none", "cannot read 'none'"),
        ("report RUN -o file/page.html", "cannot write"),
        ("report RUN -o .", "not a plain file"),
        ("report RUN -o RUN", "is the journal itself"),
        ("replay RUN --export file/data", "cannot write"),
        ("replay RUN --video file/a.mp4", "cannot write"),
        ("replay RUN --video a.avi", "ends in .mp4 or .gif"),
        ("replay RUN --video a.gif --to-turn 0", "nothing to film"),
        ("replay RUN --to-turn -1", "numbered from 0"),
        ("replay RUN --to-turn 9", "there is no turn 9"),
        ("replay RUN --rom file", "file"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(journal, run, tmp_path, arguments, cause):
    (tmp_path / "file").touch()
    status, out, err = journal(*(run.journal if a == "RUN" else a for a in arguments.split()))
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    assert cause in err
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


def test_a_character_that_the_output_lacks_is_escaped(tmp_path, monkeypatch):
    write(tmp_path / "a.jsonl", header(3, runId="Zo\xeb"), turn(0), summary(1))
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    done = subprocess.run([*CLANKIE, "journal", "show", tmp_path / "a.jsonl"], capture_output=True)
    assert (done.returncode, rb"Zo\xeb" in done.stdout) == (0, True)
