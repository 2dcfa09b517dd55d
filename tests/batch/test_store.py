import codecs
import csv

import pytest

from clankie import ClankieError
from clankie.batch.store import open_store
from clankie.batch.tables import write_csv

# As the first release wrote it.
LINE = (
    b'{"schemaVersion": 1, "key": "a", "rom": null, "mind": "guide", "seed": 1, "until": null, '
    b'"maxTurns": 9, "outcome": "stopped", "turns": 0, "milestones": [], "journal": null}\n'
)
OTHER = LINE.replace(b'"a"', b'"b"')


def keys_after_appending(folder, contents):
    (folder / "results.jsonl").write_bytes(contents)
    with open_store(folder) as store:
        store.results.append({**store.results.parse(LINE), "key": "new"})
        return [row["key"] for row in store.results], store.results.damaged


@pytest.mark.parametrize(
    ("contents", "keys", "damaged"),
    [
        (LINE + OTHER[:50], ["a"], set()),
        (LINE[:5], [], set()),
        (LINE + OTHER[:-1], ["a", "b"], set()),
        (codecs.BOM_UTF8 + (LINE + b"\n" + OTHER).replace(b"\n", b"\r\n"), ["a", "b"], set()),
        (LINE + b'[1]\n{"key": "c"}\na note', ["a"], {2, 3, 4}),
        (LINE + OTHER.replace(b'"turns": 0', b'"turns": "0"')[:-1], ["a"], {2}),
    ],
    ids=["torn", "torn first line", "no last newline", "saved on Windows", "edited", "edited last"],
)
def test_results_survive_a_kill_and_an_editor(tmp_path, contents, keys, damaged):
    assert keys_after_appending(tmp_path, contents) == ([*keys, "new"], damaged)


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (b'{"loss": 1}\n{"loss', "not a batch's"),
        (LINE.replace(b": 1,", b": 2,", 1), "later release"),
    ],
)
def test_a_file_that_is_not_ours_to_add_to_is_left_alone(tmp_path, contents, cause):
    (tmp_path / "results.jsonl").write_bytes(contents)
    with pytest.raises(ClankieError, match=cause), open_store(tmp_path) as store:
        list(store.results)
    assert (tmp_path / "results.jsonl").read_bytes() == contents


def test_cells_stay_text_in_a_spreadsheet(tmp_path):
    cells = {
        "error": ("=cmd()", "'=cmd()"),
        "task": (' @x,\n"é"', '\' @x,\n"é"'),
        "frameDigest": ("1234567e89012345", "'1234567e89012345"),
        "seed": (2**64 - 1, f"'{2**64 - 1}"),
        "milestones": (["a", "b"], "a b"),
        "turns": (12, "12"),
    }
    with open_store(tmp_path) as store:
        values = {name: value for name, (value, _) in cells.items()}
        usage = {"calls": 2, "inputTokens": 1, "outputTokens": 1, "estimatedCostUsd": None}
        store.results.append({**store.results.parse(LINE), **values, "usage": usage})
        write_csv(store)
    with (tmp_path / "results.csv").open(encoding="utf-8-sig", newline="") as file:
        (row,) = csv.DictReader(file)
    assert {name: row[name] for name in cells} == {name: cell for name, (_, cell) in cells.items()}
    assert row["usage.calls"] == "2"


def test_a_sum_that_cannot_be_read_is_named_and_the_rest_still_count(desk):
    sums = ("0.25", '"1"', "NaN", "-5", "null", "0.5")
    desk.out.mkdir()
    lines = (f'{{"schemaVersion": 1, "key": "a", "dollars": {amount}}}\n' for amount in sums)
    (desk.out / "spending.jsonl").write_text("".join(lines))
    desk.write({"turns": 0})
    done = desk.clankie("batch", desk.plan, "--out", desk.out)
    assert "spending.jsonl has 4 unreadable line(s), first line 2" in done.stderr
    assert (done.returncode, "$0.75" in done.stdout) == (0, True)
