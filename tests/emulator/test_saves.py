"""Save files in, and out again."""

import random

import pytest

import clankie
from clankie import ClankieError, Emulator
from clankie.minds.guide import Guide
from forms import as_png, gzipped, rzipped, zipped

SAVE = random.Random(0).randbytes(0x20000)
FILES = {
    "game.sav": SAVE,
    "game.srm": SAVE,
    "clock.SAV": SAVE + bytes(range(16)),
    "long clock.sav": SAVE + bytes(range(48)),
    "padded.srm": SAVE + b"\xff" * 0x2000,
    "compressed.srm": rzipped(SAVE, 0x8000),
    "game.sav.gz": gzipped(SAVE),
    "game.zip": zipped({"game.gba": b"", "saves/game.sav": SAVE}),
}


@pytest.fixture(scope="module")
def flash(counter):
    """A cartridge that mGBA knows, by FireRed's game code, to have a chip of 128 KiB."""
    return counter[:0xAC] + b"BPRJ" + counter[0xB0:]


def exported(emulator, folder):
    emulator.export_save(folder / "out.sav", overwrite=True)
    return (folder / "out.sav").read_bytes()


@pytest.mark.parametrize("name", FILES)
def test_every_form_fills_the_chip_alike(name, flash, tmp_path):
    (tmp_path / name).write_bytes(FILES[name])
    emulator = clankie.open(flash, save=tmp_path / name).emulator
    assert emulator.state_digest() == clankie.open(flash, save=SAVE).emulator.state_digest()
    assert exported(emulator, tmp_path) == SAVE


def test_a_save_that_has_another_files_marks_by_chance(flash, tmp_path):
    for marks in ({0x15C: 0x56, 0x15D: 0xCF}, {3: 0xEA, 0xB2: 0x96}):
        save = bytes(marks.get(at, byte) for at, byte in enumerate(SAVE))
        assert exported(clankie.open(flash, save=save).emulator, tmp_path) == save


@pytest.mark.parametrize("size", [0x200, 0x2000, 0x8000, 0x10000, 0x20000])
def test_an_unknown_cartridge_gets_the_chip_that_fits(size, counter, tmp_path):
    emulator = clankie.open(counter, save=SAVE[:size] + bytes(16)).emulator
    assert exported(emulator.fork(), tmp_path) == SAVE[:size]


@pytest.mark.parametrize("embedded", [None, bytes(0x20000)], ids=["bare", "with its own"])
def test_a_save_given_with_a_state_is_the_one_that_counts(embedded, flash, tmp_path):
    game = clankie.open(flash, state=as_png(Emulator(flash), embedded), save=SAVE)
    assert exported(game.emulator, tmp_path) == SAVE


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"", "it is empty"),
        (lambda: SAVE[:-1], "131071 bytes, and this cartridge's save has 131072"),
        (lambda: SAVE[:0x8000], "32768 bytes, and this cartridge's save has 131072"),
        (lambda: SAVE * 4, "524288 bytes, and"),
        (lambda: SAVE * 9, "larger than 1 MiB"),
        (lambda: rzipped(SAVE)[:-9], "damaged or cut short"),
        (lambda: b"\x0d\0\0\0SharkPortSave" + SAVE, "a GameShark save"),
        (lambda: as_png(Emulator()), "it is a state"),
        (lambda: bytes(Emulator().cartridge), "it is a cartridge"),
    ],
)
def test_a_save_that_cannot_work_leaves_the_game_untouched(make, cause, flash):
    emulator = clankie.open(flash, save=SAVE).emulator
    before = emulator.save_state()
    with pytest.raises(ClankieError, match=f"not a usable save file: .*{cause}"):
        emulator.load_save(make())
    assert emulator.save_state() == before


def test_exporting_replaces_nothing_unasked(flash, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    mine = tmp_path / "my é.sav"
    mine.write_bytes(b"mine")
    with pytest.raises(ClankieError, match="nothing to export"):
        Emulator(flash).export_save(mine, overwrite=True)
    emulator = clankie.open(flash, save=SAVE).emulator
    for path, cause in [
        ("~/my é.sav", "exists: pass overwrite=True"),
        ("~", "not a plain file"),
        (mine / "below.sav", "cannot write"),
        ("a\0", "null"),
        (None, "must be a path"),
    ]:
        with pytest.raises(ClankieError, match=cause):
            emulator.export_save(path)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == {mine: b"mine"}
    emulator.export_save("~/my é.sav", overwrite=True)
    assert mine.read_bytes() == SAVE


def play_until(game, done):
    guide = Guide()
    for _ in range(150):
        if done(seen := game.observe()):
            return seen
        game.act(guide.decide(game.view()).action)
    pytest.fail(f"the guide did not get there:\n{seen}")


@pytest.mark.parametrize(("family", "name"), [("firered", "firered_rev1"), ("emerald", "emerald")])
def test_an_exported_game_continues_where_it_was_saved(family, name, rom, state, tmp_path):
    start = state(family, "in_front_of_player_house_after_getting_starter")
    game = clankie.open(rom(name), state=start)
    before = game.observe()
    game.press("start")
    game.select("save")
    play_until(game, lambda seen: seen.free)
    game.emulator.export_save(tmp_path / "game.sav")
    after = play_until(clankie.open(rom(name), save=tmp_path / "game.sav"), lambda seen: seen.free)
    assert (after.overworld.position, after.party) == (before.overworld.position, before.party)
