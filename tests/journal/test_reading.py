import gzip
import json
import os
import tracemalloc

import pytest

from clankie import ClankieError
from clankie.journal import jsonl
from clankie.journal.entries import StoredFile
from clankie.journal.evaluation import Evaluation
from clankie.journal.listing import list_runs
from clankie.journal.reader import Reader, last_turn
from clankie.journal.report import write_report
from originals import forms, header, rejected, summary, text, turn, write

LINES = [header(), turn(0), rejected(1), summary(2)]
CLEAN = text(*LINES)
FORMS = forms(CLEAN) | {
    "escaped": "".join(json.dumps(line) + "\n" for line in LINES).encode(),
    "zeros after a power cut": CLEAN.encode() + bytes(4096),
}


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("reading") / "my rün.jsonl"


def read(path):
    reader = Reader(path)
    return [entry.turn.turn for entry in reader.turns()], list(map(str, reader.faults))


def everything(path):
    evaluation = Evaluation(Reader(path))
    write_report(Reader(path), page := path.with_suffix(".html"))
    return list(evaluation.turns()), evaluation.totals(), list_runs(path, print), page.read_bytes()


@pytest.mark.parametrize(("head", "body"), [(1, 1), (2, 2), (3, 2)])
def test_every_version_is_read_with_keys_and_actions_that_are_not_known(path, head, body):
    odd = turn(1, {"kind": "dance"}, version=body, outcome="new") | {"later": 1}
    reader = Reader(write(path, header(head), turn(0, version=body), odd, summary(2, body)))
    assert [entry.turn.call for entry in reader.turns()][1:] == ["dance()"]
    assert (reader.header.schema_version, reader.summary.turns_taken) == (head, 2)
    assert reader.faults == []


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_result_of_the_clean_one(path, form):
    expected = everything(write(path, CLEAN))
    path.write_bytes(FORMS[form])
    assert everything(path) == expected


@pytest.mark.parametrize(
    ("damage", "problem"),
    [
        (text(turn(1))[:90] + "\n", "not a JSON object"),
        ("[1]\n", "not a JSON object"),
        ('{"a":' + "[" * 300 + "]" * 300 + "}\n", "not a JSON object"),
        ({"kind": "note"}, "not a header, a turn or a summary"),
        (turn(1, effect=3), "a damaged turn: turn.effect: Input should be a valid string"),
        ("x" * 5_000_000 + "\n", "longer than 2,097,152 characters"),
    ],
    ids=range(6),
)
def test_a_damaged_line_is_named_and_the_rest_is_read(path, damage, problem):
    write(path, header(), "\n", turn(0), damage, turn(2), text(turn(3))[:-9])
    assert read(path) == ([0, 2], [f"line 4: {problem}", "line 6: cut short"])


def test_a_line_just_within_the_limit_is_read(path):
    spare = jsonl.MAX_LINE_CHARACTERS - len(text(turn(0, notes="")))
    write(path, header(), turn(0, notes="é" * spare), turn(1, notes="é" * (spare + 1)))
    assert read(path) == ([0], ["line 3: longer than 2,097,152 characters"])


def test_half_an_emoji_does_not_cost_the_line(path):
    write(path, header(), json.dumps(turn(0, effect="cut \ud83c")))
    assert [entry.turn.effect for entry in Reader(path).turns()] == ["cut ?"]


def test_a_gzip_that_is_cut_short_gives_what_it_has(path):
    path.write_bytes(gzip.compress(CLEAN.encode())[:-8])
    turns, [fault] = read(path)
    assert turns == [0, 1]
    assert "gzip data is damaged or cut short" in fault


def test_turns_outlive_their_header_and_two_runs_are_not_mixed(path):
    assert read(write(path, turn(0))) == ([0], ["line 1: there is no header before it"])
    write(path, header(), turn(0), header(runId="other"), turn(0))
    assert read(path) == ([0], ["line 3: another run begins here, and is not read"])


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (b"", "it is empty"),
        (b"a,b\n1,2\n", "not a journal: line 1"),
        (text(header(4)).encode(), "needs a newer Clankie"),
        (gzip.compress(b"\n" * 10**7), "100,000 lines in a row hold nothing"),
    ],
    ids=range(4),
)
def test_what_is_no_journal_is_refused(path, contents, cause):
    path.write_bytes(contents)
    with pytest.raises(ClankieError, match=cause):
        Reader(path)


@pytest.mark.skipif(not os.path.exists("/dev/zero"), reason="no endless file")  # noqa: PTH110
def test_an_endless_line_is_refused(tmp_path):
    (tmp_path / "endless").symlink_to("/dev/zero")
    with pytest.raises(ClankieError, match="line 1: longer than"):
        Reader(tmp_path / "endless")


@pytest.mark.parametrize("name", ["../secret", "/secret", "..\\secret", "C:secret"])
def test_a_journal_cannot_name_a_file_outside_its_folder(path, name):
    with pytest.raises(ClankieError, match="outside the journal's folder"):
        Reader(write(path, CLEAN)).stored(StoredFile(path=name, sha256=""))


def test_following_waits_for_the_rest_of_a_line(path):
    data = text(turn(0), summary(1)).encode()
    middle = data.index("🎮".encode()) + 2
    pieces = [data[:middle], data[middle:]]

    def growing():
        with path.open("ab") as file:
            return file.write(pieces.pop(0))

    reader = Reader(write(path, header()))
    assert [entry.turn.effect for entry in reader.turns(growing)] == ["moved in Café 🎮"]
    assert (reader.faults, reader.summary.outcome) == ([], "stopped")


def test_a_journeys_last_turn_is_found_past_runs_without_one(tmp_path):
    write(tmp_path / "1.jsonl", header(3, journeyId="a"), turn(0), turn(1, notes="kept"), "{")
    write(tmp_path / "2.jsonl", header(3, journeyId="b"), turn(0))
    write(tmp_path / "3.jsonl", header(3, journeyId="a"))
    assert last_turn(tmp_path, "a")["notes"] == "kept"
    assert last_turn(tmp_path, "c") is None


def test_memory_does_not_grow_with_the_journal(path):
    def peak(turns):
        write(path, header(), *map(turn, range(turns)))
        tracemalloc.start()
        try:
            assert sum(1 for _ in Evaluation(Reader(path)).turns()) == turns
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(100) + 100_000 > peak(600)
