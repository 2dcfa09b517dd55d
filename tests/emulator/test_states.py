"""States: ours, mGBA's, and damaged ones."""

import gzip
import os
import random
import struct
import subprocess
import sys
from pathlib import Path

import pytest

from clankie import ClankieError, Emulator
from forms import as_png, as_raw, as_retroarch, gzipped, patched, zipped

EWRAM = 0x02000000
SPEEDS = ["turbo", "accurate"]
FORMAT_1 = Path(__file__).with_name("counter-format-1.state.gz")


@pytest.fixture(params=["practice", "firered", "emerald"])
def cartridge(request, rom):
    return None if request.param == "practice" else rom(request.param)


@pytest.mark.parametrize("speed", SPEEDS)
def test_what_follows_a_load_does_not_depend_on_what_came_before(cartridge, speed, mash):
    straight, used = Emulator(cartridge, speed), Emulator(cartridge, speed)
    for seed in range(4):
        mash(straight, 10, seed)
        mash(used, 3, seed + 100)
        used.run(3, ["a", "up"])
        used.load_state(straight.save_state())
        assert (used.frame, used.digest()) == (straight.frame, straight.digest())
        twin = straight.fork()
        assert mash(used, 5) == mash(twin, 5) == mash(straight, 5)


@pytest.mark.parametrize("speed", SPEEDS)
def test_saving_does_not_disturb_the_game(cartridge, speed):
    saving, plain = Emulator(cartridge, speed), Emulator(cartridge, speed)
    for _ in range(300):
        saving.save_state()
        saving.run()
    plain.run(300)
    assert saving.save_state() == plain.save_state()


def test_a_fork_goes_its_own_way(counter):
    emulator = Emulator(counter, "accurate")
    emulator.run(2)
    twin, before = emulator.fork(), emulator.save_state()
    twin.write(EWRAM + 100, b"twin")
    twin.run(5)
    assert (twin.speed, twin.frame, emulator.save_state()) == ("accurate", 7, before)


def test_emerald_runs_alike_in_any_process_and_time_zone(rom, state, tmp_path):
    emulator = Emulator(rom("emerald"))
    emulator.load_state(state("emerald", "on_land_before_water"))
    (tmp_path / "start").write_bytes(emulator.save_state())
    booted = Emulator(rom("emerald"))
    for each in (emulator, booted):
        each.run(5000)
    script = (
        "import sys, clankie; a, b = (clankie.Emulator(sys.argv[1]) for _ in 'ab');"
        "a.load_state(sys.argv[2]); a.run(5000); b.run(5000);"
        "print(a.state_digest(), b.state_digest())"
    )
    for zone in ("AAA+11", "BBB-9"):
        command = [sys.executable, "-c", script, rom("emerald"), tmp_path / "start"]
        printed = subprocess.check_output(command, env=os.environ | {"TZ": zone}, text=True)
        assert printed.split() == [emulator.state_digest(), booted.state_digest()]
    # The clock's last reading, in the raw state: 2000-01-01, a Saturday, 10:00.
    assert booted._native.save_raw_state()[0x2B0:0x2B5] == bytes([0, 1, 1, 6, 0x10])


def test_states_move_between_the_speeds(rom, state):
    turbo, accurate = Emulator(rom("emerald")), Emulator(rom("emerald"), "accurate")
    turbo.load_state(state("emerald", "on_land_before_water"))
    turbo.run(10_000)
    accurate.load_state(turbo.save_state())
    accurate.run(60)
    sound = accurate.audio()
    assert len(sound) == pytest.approx(accurate.sample_rate, rel=0.01)
    assert sound[-10_000:].std() > 100
    turbo.run(60)
    assert turbo.digest() == accurate.digest()


def test_the_first_format_still_opens(counter):
    emulator = Emulator(counter, "accurate")
    emulator.load_state(gzip.decompress(FORMAT_1.read_bytes()))
    assert (emulator.frame, emulator.digest()) == (3, "d689a53db5be8c8e")
    emulator.run(2)
    assert emulator.state_digest() == "78c33f62e5f07438"


def test_sections_from_later_releases_are_skipped(counter):
    emulator = Emulator(counter)
    emulator.run(3)
    state, other = emulator.save_state(), Emulator(counter)
    other.load_state(state[:-8] + b"news" + struct.pack("<I8s", 3, b"abc") + state[-8:])
    assert other.save_state() == state


@pytest.mark.parametrize(
    "form",
    [
        as_png,
        as_raw,
        as_retroarch,
        lambda source, save=None: gzipped(as_raw(source, save)),
        lambda source, save=None: zipped({"a.gba": b"", "a.SS1": as_png(source, save)}),
    ],
)
def test_mgba_states_load_with_their_save_memory(form, counter):
    source, emulator = Emulator(counter), Emulator(counter)
    source.load_save(bytes(0x8000))
    emulator.run(9)
    emulator.load_state(form(source, save=b"\0\x2a".ljust(0x8000, b"\0")))
    assert emulator.frame == 0
    emulator.run()
    assert emulator.read(EWRAM + 8, 1) == b"\x2a"
    emulator.load_state(form(source))
    emulator.run()
    assert emulator.read(EWRAM + 8, 1) == b"\xff"


def test_a_state_that_has_the_mark_of_a_ds_file_by_chance(counter):
    source, emulator = Emulator(counter), Emulator(counter)
    source.run(3)
    emulator.load_state(patched(as_raw(source), 0x15C, 0xCF56))
    assert emulator.frame == 3


def of_version(raw, version):
    """The same moment, with the fields where that version of the format has them."""
    if version < 7:
        raw = raw[:0x1E0] + raw[0x1F4:0x1F8] + bytes(0x14) + raw[0x1F8:]
    if version < 6:
        raw = patched(raw, 0x610, 0)
    return patched(raw, 0, 0x01000000 + version)


@pytest.mark.parametrize("speed", SPEEDS)
@pytest.mark.parametrize("version", range(2, 12))
def test_states_of_other_mgba_versions_run_on_alike(version, speed, counter):
    source, emulator = Emulator(counter, speed), Emulator(counter, speed)
    source.run(3)
    # Three minutes in, where a time that is taken as absolute lies in the future.
    raw = as_raw(source)
    for offset in (0xC, 0x1E0):
        raw = patched(raw, offset, struct.unpack_from("<I", raw, offset)[0] + 0xC0000000)
    source.load_state(raw)
    emulator.load_state(of_version(raw, version))
    for each in (source, emulator):
        each.run(5)
    assert (emulator.state_digest(), emulator.digest()) == (source.state_digest(), source.digest())


@pytest.mark.parametrize("version", [2, 4, 6])
def test_an_old_state_has_sound_at_once(version, rom, state):
    source, emulator = (Emulator(rom("emerald"), "accurate") for _ in range(2))
    source.load_state(state("emerald", "on_land_before_water"))
    emulator.load_state(of_version(patched(as_raw(source), 0xC, 0xC0000000), version))
    emulator.run(30)
    assert emulator.audio()[-4000:].std(axis=0).min() > 100


def test_a_state_that_waits_in_the_bios_needs_mgba_0_9():
    emulator = Emulator()
    emulator.run(30)
    raw = as_raw(emulator)
    with pytest.raises(ClankieError, match="inside the BIOS of an older mGBA"):
        emulator.load_state(of_version(raw, 3))
    with pytest.raises(ClankieError, match="inside a real BIOS"):
        emulator.load_state(patched(raw, 4, 0xBAAE187F))
    emulator.load_state(of_version(raw, 4))


def test_a_state_of_another_revision_names_both(rom, state):
    with pytest.raises(ClankieError, match=r"another revision \(FireRed 1.1, not FireRed 1.0\)"):
        Emulator(rom("firered")).load_state(state("firered", "on_land_before_water"))


def test_a_png_brings_its_picture_and_a_raw_state_gets_one_drawn(counter):
    source, emulator = Emulator(counter), Emulator(counter)
    source.run(3)
    emulator.load_state(as_png(source))
    assert (emulator.digest(), as_raw(emulator)) == (source.digest(), as_raw(source))
    emulator.load_state(as_raw(source))
    assert as_raw(emulator) == as_raw(source)
    source.run()
    assert (emulator.frame, emulator.digest()) == (3, source.digest())


@pytest.mark.parametrize(("game", "name"), [("firered", "firered_rev1"), ("emerald", "emerald")])
def test_states_from_desktop_mgba(game, name, rom, data_file):
    emulator = Emulator(rom(name))
    for path in data_file(f"states/{game}").glob("*.ss1"):
        emulator.load_state(path)
        picture = emulator.screen
        emulator.run()
        assert (picture == emulator.screen).mean() > 0.5, path


@pytest.mark.parametrize("footer", [b"", bytes(16)])
def test_the_users_files_are_never_written(footer, counter, tmp_path):
    emulator = Emulator(counter)
    files = {"c.gba": counter, "c.sav": b"\7" * 0x8000 + footer, "c.state": emulator.save_state()}
    for name, contents in files.items():
        (tmp_path / name).write_bytes(contents)
    emulator = Emulator(tmp_path / "c.gba")
    emulator.load_state(tmp_path / "c.state")
    emulator.load_save(tmp_path / "c.sav")
    emulator.run(100)
    assert emulator.read(EWRAM + 8, 1) == b"\7"
    del emulator
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == files


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda e: b"", "it is empty"),
        (lambda e: b"hello", "neither Clankie's nor mGBA's"),
        (lambda e: e.png(), "a picture with no state in it"),
        (lambda e: e.save_state()[:-1], "cut short"),
        (lambda e: as_png(e)[:-20], "cut short"),
        (lambda e: as_raw(e)[:-1], "cut short"),
        (lambda e: as_raw(e, b"save")[:-1], "cut short"),
        (lambda e: as_png(e, bytes(2**20)), "compressed data is damaged"),
        (lambda e: patched(e.save_state(), 16, 2), "needs a newer Clankie"),
        (lambda e: patched(as_raw(e), 0, 0x010000FF), "newer mGBA"),
        (lambda e: patched(as_raw(e), 0, 0x01000001), "mGBA 0.5 or older"),
        (lambda e: as_retroarch(e)[:-1], "damaged or cut short"),
        (lambda e: gzipped(e.save_state() + bytes(8 << 20)), "larger than 8 MiB"),
        (lambda e: bytes(Emulator().cartridge), "it is a cartridge"),
        (lambda e: patched(patched(as_raw(e), 0x2A4, 1), 0x2A8, 0xA6), "clock is damaged"),
        (lambda e: Emulator().save_state(), r"another cartridge \(.+, not COUNTER\)"),
        (lambda e: Emulator(bytes(e.cartridge)[:-1] + b"1").save_state(), "another revision"),
        (lambda e: as_png(Emulator(bytes(e.cartridge)[:-1] + b"1")), "another revision"),
        (lambda e: patched(patched(as_raw(e), 4, 0xBAAE187F), 0x5C, 0x100), "a real BIOS"),
        (lambda e: patched(as_raw(e), 0x68, 2**31), "processor is damaged"),
        (lambda e: patched(as_raw(e), 0x406, 300), "display is damaged"),
        (lambda e: patched(as_raw(e), 0x294, 99), "clock is damaged"),
        (lambda e: patched(as_raw(e), 0x2E0, 9), "save chip is damaged"),
    ],
)
def test_a_state_that_cannot_work_leaves_the_game_untouched(spoil, cause, counter):
    emulator = Emulator(counter)
    state = spoil(emulator)
    emulator.run(4)
    before = emulator.save_state()
    with pytest.raises(ClankieError, match=cause):
        emulator.load_state(state)
    assert emulator.save_state() == before


@pytest.mark.parametrize("speed", SPEEDS)
def test_no_damage_crashes_hangs_or_lingers(speed):
    emulator, rng, loaded = Emulator(speed=speed), random.Random(0), 0
    emulator.run(30)
    good, raw = emulator.save_state(), as_raw(emulator)
    emulator.run(2)
    expected = emulator.state_digest()
    for _ in range(300):
        state = raw
        for _ in range(rng.randint(1, 6)):
            value = rng.choice([0, 1, 2**31 - 1, 2**31, 2**32 - 1, rng.getrandbits(32)])
            state = patched(state, 4 * rng.randrange(8, 0x620 // 4), value)
        try:
            emulator.load_state(state)
        except ClankieError:
            continue
        loaded += 1
        emulator.run(2)
        emulator.load_state(good)
        emulator.run(2)
        assert emulator.state_digest() == expected
    assert loaded > 200
