"""No run buries another's progress, and every loss is told."""

import json
import os
import signal
import subprocess
import sys
from functools import partial

import pytest

import clankie
from builders import Says, read_journal
from clankie.body.checkpoints import CheckpointStore
from clankie.contracts import FrameAdvance
from mcp import Client, StdioServerParameters

CLANKIE = [sys.executable, "-P", "-m", "clankie"]


@pytest.fixture
def shelf(tmp_path):
    return CheckpointStore(tmp_path / "saves")


@pytest.fixture
def play(shelf):
    return partial(clankie.play, mind="guide", checkpoint_dir=shelf.root, autosave=4)


def command(*words, **how):
    how = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | how
    return subprocess.run([*CLANKIE, *map(str, words)], check=False, **how)


def began_from(run):
    return read_journal(run.journal)[0]["resumedFromCheckpointId"]


def test_a_trial_does_not_displace_a_journey_and_is_named(play, caplog):
    long, trial = play(turns=9), play(turns=1)
    assert began_from(play(turns=1, resume=True)) == long.checkpoint_id
    assert f"{trial.checkpoint_id} is newer" in caplog.text


def test_nor_one_whose_checkpoints_count_no_turns(play, shelf):
    long = play(turns=9)
    for path in shelf.root.glob("*/checkpoint.json"):
        receipt = json.loads(path.read_text())
        new = ("runId", "parent", "turn", "seed", "milestones")
        path.write_text(json.dumps({key: receipt[key] for key in receipt if key not in new}))
    play(turns=1)
    second = play(turns=1, resume=True)
    assert began_from(second) == long.checkpoint_id
    assert began_from(play(turns=1, resume=True)) == second.checkpoint_id


async def test_an_idle_server_goes_on_from_what_was_played_meanwhile(shelf, tmp_path):
    there = ["--checkpoint-dir", shelf.root, "--mind", "guide", "--resume", "--json"]
    command("play", *there, "--turns", 1)
    words = [*CLANKIE[1:], "mcp", "--resume", "--checkpoint-dir", str(shelf.root)]
    server = StdioServerParameters(command=sys.executable, args=words, env=dict(os.environ))
    async with Client(server) as client:
        tools = (await client.list_tools()).tools
        command("play", *there, "--turns", 6)
        seen = await client.call_tool("observe", {"picture": False})
    assert "WILLOW HOLLOW" in seen.content[0].text.upper()
    assert {tool.annotations.open_world_hint for tool in tools} == {False}


def test_what_cannot_be_read_is_named(play, shelf, caplog):
    run = play(turns=1)
    (shelf.root / run.checkpoint_id / "checkpoint.json").write_text("{")
    play(turns=1, resume=True, autosave=0)
    assert f"the receipt of {run.checkpoint_id} is damaged" in caplog.text
    assert "has no readable checkpoint" in caplog.text

    play(turns=1, resume=True, autosave=0, checkpoint_dir=run.journal)
    assert "cannot list" in caplog.text


def test_the_list_has_each_checkpoints_lineage(play, shelf):
    first = play(turns=5)
    second = play(turns=2, resume=True)
    listed = json.loads(
        command("checkpoint", "list", "--checkpoint-dir", shelf.root, "--json").stdout
    )
    runs = [second.run_id, first.run_id, first.run_id]
    assert [(it["runId"], it["turn"]) for it in listed] == [*zip(runs, (7, 5, 4), strict=True)]
    assert [it["parent"] for it in listed] == [*(it["checkpointId"] for it in listed[1:]), None]
    table = command("checkpoint", "list", "--checkpoint-dir", shelf.root).stdout
    assert listed[0]["milestones"][-1] in table.splitlines()[1]


def test_a_game_opens_at_a_checkpoint_with_what_it_knew(play, shelf):
    run = play(until="left_home")
    game = clankie.open(checkpoint=run.checkpoint_id, checkpoint_dir=shelf.root)
    assert game.travel_to("home-2f").status == "completed"
    with pytest.raises(clankie.ClankieError, match="there is no checkpoint none"):
        clankie.open(checkpoint="none", checkpoint_dir=shelf.root)


def test_a_checkpoint_is_on_the_disk_before_it_has_its_name(play, shelf, monkeypatch):
    named, sync = [], os.fsync
    monkeypatch.setattr(os, "fsync", lambda fd: (sync(fd), named.append([*shelf.root.glob("2*")])))
    play(turns=1)
    assert named.count([]) >= 4
    assert named[-1]


def test_another_seed_gives_a_checkpoint_other_luck_and_its_own_does_not(play, shelf):
    start = play(until="left_home", seed=1).checkpoint_id

    def luck(seed):
        run = play(mind=Says(FrameAdvance(frames=1)), turns=1, resume=start, seed=seed)
        assert command("journal", "replay", run.journal).returncode == 0
        return clankie.open(checkpoint=run.checkpoint_id, checkpoint_dir=shelf.root).inspect()

    assert luck(None) == luck(1) != luck(2) != luck(3)


def test_a_port_needs_the_page():
    done = command("play", "--port", 8123)
    assert (done.returncode, "add --watch" in done.stderr) == (2, True)


def test_a_lost_last_save_is_told_and_fails_the_command(tmp_path):
    (tmp_path / "spoil.py").write_text(
        "import os\n"
        "class Mind:\n"
        "    def decide(self, view):\n"
        "        os.rename('saves', 'gone'); open('saves', 'w').close()\n"
        "        return {'kind': 'frame_advance', 'frames': 1}\n"
    )
    words = ["--mind", "spoil:Mind", "--turns", 1, "--checkpoint-dir", "saves"]
    done = command("play", *words, cwd=tmp_path)
    assert (done.returncode, "the last save was lost" in done.stderr) == (1, True)


def test_a_terminal_that_closes_leaves_a_summary(tmp_path):
    words = ["play", "--mind", "random", "--turns", "1000000", "--journal-dir", tmp_path]
    with subprocess.Popen(
        [*CLANKIE, *words], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as run:
        run.stderr.readline()
        run.send_signal(signal.SIGHUP)
        run.communicate()
    [journal] = (path for path in tmp_path.glob("*.jsonl") if "events" not in path.name)
    assert read_journal(journal)[-1]["outcome"] == "stopped"


def test_a_full_device_gives_one_line():
    with open("/dev/full", "w") as full:  # noqa: PTH123
        done = command("play", "--turns", 1, "--json", stdout=full)
    assert (done.returncode, done.stderr) == (
        2,
        "clankie: cannot write the output: No space left on device\n",
    )


def test_a_child_process_can_emulate_whatever_other_threads_were_doing():
    script = """
import os, signal, threading, warnings, clankie
warnings.simplefilter("ignore")
clankie.Emulator()
def churn():
    while True:
        clankie.Emulator().run(30)
threading.Thread(target=churn, daemon=True).start()
for _ in range(60):
    if not (child := os.fork()):
        signal.alarm(10)
        clankie.Emulator().run(30)
        os._exit(0)
    assert os.waitpid(child, 0)[1] == 0
os._exit(0)
"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
