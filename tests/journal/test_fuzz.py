"""Records with arbitrary values and bytes in them."""

import json
import shutil
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from builders import read_journal
from clankie import ClankieError
from clankie.body.checkpoints import CheckpointStore
from clankie.cli.journal_text import print_evaluation, print_runs, print_turns, stream_json
from clankie.journal import eventlog
from clankie.journal.evaluation import Evaluation
from clankie.journal.export import exporting
from clankie.journal.listing import list_runs
from clankie.journal.places import events_path
from clankie.journal.reader import Reader, journals_in
from clankie.journal.replay import Replay
from clankie.journal.report import write_report
from clankie.run.lifecycle import close_orphans
from originals import RUN, event, header, rejected, summary, text, turn

KEPT = Path(__file__).parents[1] / "kept" / "0.1"
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=9),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=4,
)
USAGE = {"inputTokens": 1, "estimatedCostUsd": 0.5}
RICH = [
    header(3, venue="local", start={"seed": 1, "romPath": "x", "input": []}),
    turn(0, intent="up", milestones=["key"], usage=USAGE, input=[{"buttons": 1, "frames": 1}]),
    rejected(1, signals={"stalledForTurns": 12}) | {"screenshot": {"path": "a", "sha256": ""}},
    summary(2) | {"usage": USAGE},
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return shutil.copytree(KEPT, tmp_path_factory.mktemp("fuzz") / "kept")


def slots(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from slots(value[key])


def spoiled(data, lines, noise=True):
    lines = json.loads(json.dumps(lines))
    for _ in range(data.draw(st.integers(1, 4))):
        places = list(slots(lines))
        holder, key = places[data.draw(st.integers(0, len(places) - 1))]
        holder[key] = data.draw(VALUES)
    encoded = [json.dumps(line).encode() for line in lines]
    if noise:
        encoded.insert(data.draw(st.integers(0, len(lines))), data.draw(st.binary(max_size=40)))
    return b"\n".join(encoded)


def use(path):
    """Every way of reading it. Gives the judged turns."""
    reader = Reader(path)
    evaluation = Evaluation(reader)
    stream_json({"schemaVersion": 1}, judged := [*evaluation.turns()], evaluation.totals)
    print_evaluation(Evaluation(reader))
    print_turns(reader, reader.turns())
    print_runs(list_runs(path, print))
    write_report(reader, path.with_suffix(".html"))
    return judged


@given(st.data())
def test_no_line_crashes_a_reader(folder, data):
    path, damaged = folder / "run.jsonl", spoiled(data, RICH)
    path.write_bytes(text(header(), turn(7, effect="sound")).encode() + damaged)
    assert use(path)[0]["decision"]["effect"] == "sound"
    path.write_bytes(damaged)
    with suppress(ClankieError):
        use(path)


@given(st.data())
def test_no_line_crashes_a_replay_or_its_export(folder, data):
    head, first, *_ = read_journal(journals_in(KEPT / "runs")[1])
    head["start"]["speed"] = "turbo"
    (path := folder / "runs/spoiled.jsonl").write_bytes(spoiled(data, [head, first], noise=False))
    shutil.rmtree(folder / "data", ignore_errors=True)
    with suppress(ClankieError), exporting(folder / "data") as write:
        assert Replay(Reader(path)).run(on_turn=write).turns <= 1


@given(st.data())
def test_a_dead_run_is_closed_whatever_it_left(folder, data):
    shutil.rmtree(runs := folder / "dead", ignore_errors=True)
    journal, record = runs / f"Z-{RUN}.jsonl", runs / f".sessions/open/Z-{RUN}.json"
    action = {"kind": "flee", "status": "running"}
    whole = {"rolledActionRecords": 0, "frozen": False, "actions": {"a": action}}
    left = {
        journal: RICH,
        record: [whole, ["b", action]],
        events_path(journal): [event("running"), event("stopped", outcome="stopped")],
    }
    for path, lines in left.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(spoiled(data, lines))
    close_orphans(runs)
    assert not record.exists()
    assert eventlog.ending(journal, RUN) is not None


@pytest.mark.parametrize("damage", [b"\x1f\x8b", b"\0{", b"\xff\xfe"])
def test_a_dead_run_is_closed_though_its_events_pass_for_another_encoding(tmp_path, damage):
    journal, record = tmp_path / f"Z-{RUN}.jsonl", tmp_path / f".sessions/open/Z-{RUN}.json"
    for path in (record, events_path(journal)):
        path.parent.mkdir(parents=True)
        path.write_bytes(damage + b'"type": "torn"}\n')
    close_orphans(tmp_path)
    assert not record.exists()
    assert eventlog.ending(journal, RUN).outcome == "lease_lapsed"


@given(st.data())
def test_no_receipt_crashes_a_shelf_or_changes_its_state(folder, data):
    [clean] = KEPT.glob("checkpoints/*/checkpoint.json")
    receipt = spoiled(data, [json.loads(clean.read_bytes())], noise=data.draw(st.booleans()))
    (folder / clean.relative_to(KEPT)).write_bytes(receipt)
    shelf, name = CheckpointStore(folder / "checkpoints"), clean.parent.name
    assert [found.checkpoint_id for found in shelf.newest_first()] in ([], [name])
    with suppress(ClankieError):
        assert shelf.read(name)[1] == CheckpointStore(KEPT / "checkpoints").read(name)[1]
