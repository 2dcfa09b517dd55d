import errno
import json
import os
import shutil
import subprocess
import sys

import pytest
import trio

import clankie
from builders import Says, ScriptedBody, free, read_journal
from clankie._support import files
from clankie.contracts import FrameAdvance
from clankie.journal import eventlog
from clankie.journal.listing import list_runs
from clankie.journal.places import events_path
from clankie.journal.reader import Reader
from clankie.run.playthrough import Playthrough
from crashing import kill_repeatedly

WAIT = FrameAdvance(frames=1)


def playthrough(folder, turns=2, mind=None, **options):
    body, mind = ScriptedBody(free()), mind or Says(WAIT)
    return Playthrough(body, mind, mind_name="test", turns=turns, journal_dir=folder, **options)


def transitions(path):
    events = read_journal(path)
    return [event["type"].rpartition(".")[2] for event in events], events[-1]["data"]


async def test_a_run_is_claimed_runs_and_settles_with_its_receipt(tmp_path, monkeypatch):
    monkeypatch.setenv("CLANKIE_EVENT_LOG", str(tmp_path / "all" / "events.jsonl"))
    run = await playthrough(tmp_path).play()
    kinds, receipt = transitions(events_path(run.journal))
    assert kinds == ["claimed", "running", "stopped"]
    assert (receipt["sessionId"], receipt["outcome"]) == (run.run_id, "budget_exhausted")
    assert (receipt["turnsTaken"], receipt["recordsLost"]) == (2, 0)
    assert transitions(tmp_path / "all" / "events.jsonl") == (kinds, receipt)


async def test_a_run_that_fails_says_so_with_or_without_a_summary(tmp_path):
    run = await playthrough(tmp_path, 9, Says(RuntimeError("no"))).play()
    kinds, receipt = transitions(events_path(run.journal))
    assert (kinds[-1], receipt["outcome"]) == ("failed", "mind_unavailable")

    blind = playthrough(tmp_path)
    blind.body.observe = lambda: 1 / 0
    with pytest.raises(ZeroDivisionError):
        await blind.play()
    [listed] = list_runs(blind.journal.path, print)
    assert (listed.outcome, listed.summary_present) == ("failed", False)


@pytest.mark.parametrize(
    ("options", "reason"),
    [({"rom": "none\udcff.gba"}, "environment_unavailable"), ({"until": "never"}, "policy")],
)
def test_a_refused_run_has_an_event_and_no_journal(tmp_path, options, reason):
    with pytest.raises(clankie.ClankieError) as refusal:
        clankie.play(journal_dir=tmp_path, **options)
    [events] = [path for path in tmp_path.rglob("*") if path.is_file()]
    kinds, data = transitions(events)
    assert (kinds[-1], data["reason"], data["message"]) == ("refused", reason, str(refusal.value))


def test_each_transition_is_a_structured_log_line(tmp_path):
    environment = os.environ | {"CLANKIE_LOG": str(tmp_path / "log")}
    program = "import clankie; clankie.play(turns=1)"
    done = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True)
    lines = read_journal(tmp_path / "log")
    assert [line["event"].split(".")[-1] for line in lines] == ["claimed", "running", "stopped"]
    assert (lines[-1]["data"]["turnsTaken"], lines[-1]["level"]) == (1, "info")
    assert done.stderr == b""


async def test_a_live_run_is_left_alone_by_the_next_start(tmp_path):
    first = playthrough(tmp_path, 1)

    async def start_another(turn):
        await playthrough(tmp_path).play()
        assert [run.outcome for run in list_runs(tmp_path, print)].count("running") == 1
        assert transitions(events_path(first.journal.path))[0] == ["claimed", "running"]

    run = await first.play(start_another)
    assert (run.records_lost, eventlog.is_live(run.journal)) == (0, False)


def test_kills_lose_no_settled_turn_and_the_next_start_closes_their_runs(tmp_path):
    assert kill_repeatedly(tmp_path, 3)["checkpoints"] > 0
    assert list((tmp_path / "runs/.sessions/open").glob("*.json")) == []


@pytest.mark.parametrize(
    "contents",
    [
        b'[1,{"status":"running"}]',
        b'{"actions":{"a":1},"rolledActionRecords":0}\n["b",[]]',
        b'["a",{"status":"x","deep":' + b"[" * 300 + b"]" * 300 + b"}]",
        b"\x1f\x8b cut short",
        bytes(100),
    ],
    ids=range(5),
)
async def test_a_dead_runs_damaged_record_does_not_stop_the_next_start(tmp_path, contents):
    (record := tmp_path / ".sessions/open/2026Z-dead.json").parent.mkdir(parents=True)
    record.write_bytes(contents)
    assert (await playthrough(tmp_path).play()).turns == 2
    assert not record.exists()
    assert eventlog.ending(tmp_path / "2026Z-dead.jsonl", "dead").outcome == "lease_lapsed"


async def test_a_pause_is_in_the_record_and_refuses_actions(tmp_path):
    paused = playthrough(tmp_path, 2)
    run = await paused.play(lambda turn: paused.lifecycle.session.pause("tea"))
    assert "session_paused" in read_journal(run.journal)[2]["turn"]["detail"]
    paused.lifecycle.session.resume()
    [record] = tmp_path.glob(".sessions/*/*")
    assert (len(paused.body.actions), json.loads(record.read_bytes())["pausedFor"]) == (1, "tea")


@pytest.mark.skipif(sys.platform == "win32", reason="an open file cannot be removed")
async def test_a_removed_folder_costs_the_records_and_not_the_run(tmp_path, caplog):
    def remove(turn):
        if turn.past.turn == 0:
            shutil.rmtree(tmp_path / "runs")

    run = await playthrough(tmp_path / "runs", 6).play(remove)
    assert (run.outcome, run.turns) == ("budget_exhausted", 6)
    assert run.records_lost >= 6
    assert "the journal was removed" in caplog.messages[0]


async def test_a_full_disk_costs_one_line_and_the_next_is_whole(tmp_path, monkeypatch):
    write_whole = files.write_whole

    def fill_up(file, data):
        if b'"turn":{"turn":1,' not in data:
            return write_whole(file, data)
        write_whole(file, data[:50])
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(files, "write_whole", fill_up)
    run = await playthrough(tmp_path, 3).play()
    reader = Reader(run.journal)
    assert [entry.turn.turn for entry in reader.turns()] == [0, 2]
    assert [fault.line for fault in reader.faults] == [3]
    assert run.records_lost == reader.summary.raw["recordsLost"] == 1


async def test_old_possession_files_are_never_opened(tmp_path):
    old = [tmp_path / name for name in ("possession-events.jsonl", "body.lock")]
    for path in old:
        path.write_text("old")
    opened, listening = [], True
    sys.addaudithook(lambda name, args: listening and name == "open" and opened.append(args[0]))
    try:
        await playthrough(tmp_path).play()
        assert len(list_runs(tmp_path, opened.append)) == 1
    finally:
        listening = False
    assert [name for name in opened if any(path.name in str(name) for path in old)] == []
    assert [path.read_text() for path in old] == ["old", "old"]


async def test_a_mind_may_think_for_longer_than_a_lease(tmp_path, autojump_clock):
    class Slow:
        async def decide(self, view):
            await trio.sleep(1000)
            return WAIT

    slow = playthrough(tmp_path, 2, Slow())
    assert (await slow.play()).turns == len(slow.body.actions) == 2


async def test_the_newest_16_records_are_kept_and_every_journal_and_frozen_record(tmp_path):
    frozen = await playthrough(tmp_path, 130, frozen=True).play()
    runs = []
    for _ in range(18):
        runs.append(await playthrough(tmp_path, 0).play())
        await trio.sleep(0.002)

    def kept(shelf):
        paths = sorted((tmp_path / ".sessions" / shelf).iterdir())
        return [json.loads(path.read_bytes()) for path in paths]

    assert [record["runId"] for record in kept("ended")] == [run.run_id for run in runs[2:]]
    [whole] = kept("frozen")
    assert (whole["runId"], whole["phase"], len(whole["actions"])) == (frozen.run_id, "off", 130)
    assert len(list_runs(tmp_path, print)) == 19
