import codecs
import gzip
import shutil
import sys
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clankie import ClankieError, _core
from clankie.batch.jobs import TYPES
from clankie.batch.plan import MAX_PLAN_BYTES, MAX_RUNS, read_option, read_plan
from clankie.emulator import PRACTICE_CARTRIDGE

PLAN = '[[runs]]\nrom = "Pokémon.gba"\nmind = ["explorer", "random"]\nseed = [1, 2]\nturns = 5\n'


@pytest.fixture
def read(desk):
    shutil.copy(PRACTICE_CARTRIDGE, desk.plan.with_name("Pokémon.gba"))

    def read(contents):
        desk.plan.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return read_plan(desk.plan)

    return read


def test_lists_multiply_the_runs_and_a_repeated_run_is_played_again(read):
    jobs = read(PLAN + "[[runs]]\nseed = [7, 7]\nlimits = { max_frames = 60 }\n")
    assert [(job.options["mind"], job.options["seed"]) for job in jobs] == [
        *[("explorer", 1), ("explorer", 2), ("random", 1), ("random", 2)],
        *[("explorer", 7)] * 2,
    ]
    assert jobs[5].key == f"{jobs[4].key}-2"


def test_the_key_of_a_run_is_the_same_in_every_release(read):
    assert read('[[runs]]\nmind = "explorer"\nseed = 1\nturns = 150')[0].key == "d0f620ebf57d0671"


def test_a_key_follows_a_files_contents_and_not_its_name(read, desk):
    before = read(PLAN)[0].key
    desk.plan.with_name("Pokémon.gba").rename(moved := desk.plan.with_name("moved.gba"))
    assert read(PLAN.replace("Pokémon", "moved"))[0].key == before
    moved.write_bytes(moved.read_bytes() + b"\1")
    assert read(PLAN.replace("Pokémon", "moved"))[0].key != before


@pytest.mark.parametrize(
    "form",
    [
        codecs.BOM_UTF8 + PLAN.encode(),
        PLAN.replace("\n", "\r\n"),
        PLAN.replace("\n", "\r\n").encode("utf-16"),
        PLAN.encode("utf-16-be"),
        "\n" + PLAN.replace("\n", "\n\n  \n"),
        gzip.compress(PLAN.encode()),
        PLAN.replace("turns", "Turns").replace("[[runs]]", "[runs]"),
    ],
    ids=["bom", "crlf", "utf-16", "unmarked utf-16", "blank lines", "gzip", "loose spelling"],
)
def test_every_form_of_a_plan_gives_the_same_runs(read, form):
    assert read(form) == read(PLAN)


@pytest.mark.parametrize(
    ("plan", "cause"),
    [
        ("", "no runs"),
        ("[[runs]\n", "not TOML.*line 1"),
        ("[[runs]]\nseed =\xa01\n", "line 2.*NO-BREAK SPACE"),
        ("[[runs]]\nmind = \u201cguide\u201d\n", "LEFT DOUBLE QUOTATION MARK"),
        ('[[runs]]\nrom = "C:\\Users\\a.gba"\n', "single quotes"),
        ('[[runs]]\nrom = "D:\\games\\a.gba"\n', "single quotes"),
        ("[[run]]\n", "did you mean 'runs'"),
        ("seed = 1\n", "under a \\[\\[runs"),
        ("[[runs]]\n[[runs]]\nseeds = [1]\n", "table 2.*did you mean 'seed'"),
        ("[[runs]]\nmax-tokns = 1\n", "did you mean 'max_tokens'"),
        ("[[runs]]\njournal_dir = 'x'\n", "--out"),
        ("[[runs]]\nturns = '5'\n", "turns must be a whole number"),
        ("[[runs]]\nturns = true\n", "turns must be a whole number"),
        ("[[runs]]\nturns = 1\nTurns = 2\n", "twice"),
        ("[[runs]]\nseed = []\n", "empty list"),
        ("[[runs]]\nseed = [1, -1, 2]\n", "a seed is"),
        ("[[runs]]\nseed = 0x" + "f" * 9000, "too large"),
        ("[[runs]]\nspeed = 'fast'\n", "'turbo' or 'accurate'"),
        ("[[runs]]\nlimits = { max_frame = 1 }\n", "max_frame"),
        ("[[runs]]\nrom = 'absent.gba'\n", "cannot read the rom 'absent.gba'"),
        ("[[runs]]\nrom = '.'\n", "not a file"),
        ("[[runs]]\nstate = 'own.py'\n", "own.py"),
        ("[[runs]]\nmind = ['guide', 'own:Absent']\n", "Absent"),
        ("[[runs]]\nuntil = 'champion'\n", "no milestone 'champion'"),
        (f"[[runs]]\nseed = {[*range(500)]}\nturns = {[*range(500)]}\n", "200,000 runs"),
        (b"\n" * (MAX_PLAN_BYTES + 1), "limit of 2 MiB"),
        (gzip.compress(b"\n" * (MAX_PLAN_BYTES + 1)), "limit of 2 MiB"),
        ("a." * 500_000 + "a = 1", "dots"),
        ("a = " + "[" * 100_000, "not TOML"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_plan_names_its_cause(read, plan, cause):
    with pytest.raises(ClankieError, match=cause) as refusal:
        read(plan)
    assert str(refusal.value).isprintable()


def test_a_plan_loads_its_cartridge_once_and_not_at_all_if_it_is_too_long(read, monkeypatch):
    loaded, real = [], _core.Cartridge

    class Counted(type):
        def __instancecheck__(cls, value):
            return isinstance(value, real)

        def __call__(cls, image):
            loaded.append(image)
            return real(image)

    monkeypatch.setattr(_core, "Cartridge", Counted("Cartridge", (), {}))
    table = f'[[runs]]\nrom = "Pokémon.gba"\nturns = {[*range(1, 21)]}\n'
    with pytest.raises(ClankieError, match="table 2"):
        read(f"{table}{table}seed = {[*range(MAX_RUNS // 20)]}\n")
    assert not loaded
    assert (len(read(table)), len(loaded)) == (20, 1)


def test_a_task_may_hold_what_people_paste(read):
    task = "Go\xa0north \U0001f9d1\u200d\U0001f33e\u3000"
    assert read(f"[[runs]]\ntask = '{task}'\n")[0].options["task"] == task


def test_an_option_from_a_command_line_is_typed_as_in_a_plan():
    given = ["max-cost=2", "task=12", "task = a = b", "rewind=false"]
    assert [read_option(text)[1] for text in given] == [2.0, "12", "a = b", False]


# No colon in a text, so that no mind names a module or a provider.
WORDS = st.text(st.characters(exclude_characters=":", codec="utf-8"), max_size=12)
VALUES = st.recursive(
    st.one_of(
        st.integers().map(str),
        st.floats().map(str),
        WORDS.map(repr),
        st.sampled_from(["true", "1979-05-27", "'guide'", "'turbo'", '"\\u0000"', "'~x'", "''"]),
    ),
    lambda inner: st.one_of(
        st.lists(inner, max_size=3).map(lambda items: f"[{', '.join(items)}]"),
        st.tuples(st.sampled_from(["self", "max_frames"]), inner).map("{{{0[0]} = {0[1]}}}".format),
    ),
    max_leaves=4,
)
TABLES = st.dictionaries(st.sampled_from([*TYPES, "sed"]), VALUES, max_size=3).map(
    lambda table: "[[runs]]\n" + "".join(f"{key} = {value}\n" for key, value in table.items())
)


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "path", [*sys.path])
        yield tmp_path_factory.mktemp("plans") / "plan.toml"


@given(st.one_of(TABLES.map(str.encode), st.binary(), TABLES.map(lambda t: t.encode("utf-16"))))
def test_any_file_gives_runs_or_a_clear_error(scratch, contents):
    scratch.write_bytes(contents)
    with suppress(ClankieError):
        keys = [job.key for job in read_plan(scratch)]
        assert 0 < len(keys) == len(set(keys))


def test_an_accent_makes_the_same_run_however_it_is_stored(read):
    plans = (f"[[runs]]\ntask = 'Pok{e}mon'\naudience = 'Zo{e}'\n" for e in ("\xe9", "e\u0301"))
    composed, decomposed = map(read, plans)
    assert composed == decomposed
    assert composed[0].options["task"] == "Pok\xe9mon"
