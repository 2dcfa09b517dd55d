"""People's own games: whatever wraps one, it continues or is refused by name, and time goes on."""

import lzma
import struct
from datetime import datetime, timedelta

import pytest

import clankie
from clankie import ClankieError, Emulator
from forms import as_png, as_raw, gzipped, rzipped, zipped

POWER_ON = datetime(2000, 1, 1, 10)
CLOCK_READING = slice(0x2B0, 0x2B7)
REAL_SAVES = {
    "firered": "pksav-test-saves/firered_leafgreen/pokemon_firered.sav",
    "emerald": "pksav-test-saves/emerald/pokemon_emerald.sav",
    "emerald with a footer": "pokemon-saves/emerald/011020251345.sav",
    "ruby": "pksav-test-saves/ruby_sapphire/pokemon_ruby.sav",
}


@pytest.fixture(scope="module")
def clocked():
    """A cartridge that keeps asking its clock the date. mGBA knows its code to have one."""
    code = [
        0xE3A00302,  # mov r0, #0x08000000
        0xE3A01007,  # mov r1, #7
        0xE1C01CB8,  # strh r1, [r0, #0xC8]: the port on
        0xE1C01CB6,  # strh r1, [r0, #0xC6]: its pins are outputs
        0xE28F2010,  # 1: adr r2, pins
        0xE4D21001,  # 2: ldrb r1, [r2], #1
        0xE3510000,  # cmp r1, #0
        0x0AFFFFFB,  # beq 1b
        0xE1C01CB4,  # strh r1, [r0, #0xC4]
        0xEAFFFFFA,  # b 2b
    ]
    command = [4 | int(bit) << 1 | clock for bit in f"{0x65:08b}" for clock in (0, 1)]
    header = struct.pack("<I156x12s4s80x", 0xEA00003E, b"CLOCKED", b"BPEJ")
    return (header + struct.pack("<10I", *code) + bytes([1, 5, *command])).ljust(512, b"\0")


def reading(emulator):
    digits = emulator._native.save_raw_state()[CLOCK_READING].hex()
    return datetime.strptime(digits[:6] + digits[8:], "%y%m%d%H%M%S")


def at_once(emulator):
    emulator.run(2)
    return reading(emulator)


def bcd(moment):
    return bytes.fromhex(f"{moment:%y%m%d00%H%M%S}")


def slot(days=0, counter=1):
    """The game's clock was set on day 9,000, and its berries last grew `days` later at 07:30."""
    first = bytearray(0xFF4)
    first[0x98:0xA5] = struct.pack("<h3b3xh3b", 9000, 1, 0, 0, days, 6, 30, 0)
    contents = [first, *[bytes([1]) * 0xFF4] * 13]
    ends = (struct.pack("<HHII", number, 0, 0x08012025, counter) for number in range(14))
    return b"".join(map(bytes.__add__, map(bytes, contents), ends))


def chip(*slots):
    return b"".join(slots).ljust(0x20000, b"\xff")


def day(number):
    return datetime(1999, 12, 31, 7, 30) + timedelta(9000 + number)


def gsv(contents):
    return b"ADVSAVEG" + bytes(4) + b"CLOCKED".ljust(0x420, b"\0") + b"xV4\x12" + contents


def test_the_clock_goes_on_from_the_newer_slot_of_a_save(clocked):
    assert at_once(Emulator(clocked)) == POWER_ON
    for slots in [slot(3, 7), slot(5, 8)], [slot(5, 9), slot(3, 8)]:
        assert at_once(clankie.open(clocked, save=chip(*slots)).emulator) == day(5)


@pytest.mark.parametrize(("stamped", "expected"), [(day(9), day(9)), (day(1), day(5))])
def test_a_later_time_in_the_footer_counts(clocked, stamped, expected):
    save = chip(slot(5)) + bcd(stamped) + b"\x40" + bytes(8)
    assert at_once(clankie.open(clocked, save=save).emulator) == expected


@pytest.mark.parametrize("form", [Emulator.save_state, as_raw, as_png])
def test_the_clock_goes_on_from_a_state_and_leaves_with_it(clocked, form):
    played, emulator = clankie.open(clocked, save=chip(slot())).emulator, Emulator(clocked)
    fresh = emulator.save_state()
    played.run(2)
    emulator.load_state(form(played))
    assert at_once(emulator.fork()) == day(0)
    emulator.load_state(fresh)
    assert (emulator.save_state(), at_once(emulator)) == (fresh, POWER_ON)


def test_an_imported_clock_follows_the_frames(clocked):
    emulator = clankie.open(clocked, save=chip(slot())).emulator
    emulator.run(150)
    assert reading(emulator) == day(0) + timedelta(seconds=2)


@pytest.mark.parametrize(
    "wrap",
    [
        gsv,
        lambda save: save[:0x10000],
        lambda save: gsv(save[:0x10000]),
        lambda save: bytes(0x200) + save,
        lambda save: b"a header" + save,
        lambda save: zipped({"read me": b"", "game.gsv": gsv(save)}),
    ],
    ids=["gsv", "64 KiB", "64 KiB gsv", "long header", "short header", "zipped gsv"],
)
def test_a_wrapped_save_is_the_same_game(clocked, wrap):
    save = chip(slot())
    states = [clankie.open(clocked, save=it).emulator.save_state() for it in (wrap(save), save)]
    assert states[0] == states[1]


def test_a_gamesharks_eeprom_is_turned_round(counter):
    emulator = clankie.open(counter, save=gsv(bytes(range(8)) * 64)).emulator
    assert emulator._native.save_memory() == bytes(range(7, -1, -1)) * 64


VISUAL_BOY = struct.pack("<I12s4s", 10, b"CLOCKED", b"BPEJ") + bytes(500_000)


def from_retroarch(core):
    return b"RASTATE\x01MEM " + struct.pack("<I", len(core)) + core + bytes(4) + b"END " + bytes(4)


@pytest.mark.parametrize(
    ("kind", "make", "cause"),
    [
        ("save", lambda: b"?" * 0x430 + chip(b"mine"), "it has 132144 bytes"),
        ("save", lambda: b"NocashGbaBackupMediaSavDataFile\x1a" + chip(), r"NO\$GBA.*Raw"),
        ("save", lambda: lzma.compress(chip(), preset=0), "xz archive: unpack"),
        ("save", lambda: b"#RZIPv\x02#" + bytes(0x1F8), "zstd form: switch off"),
        ("save", lambda: gzipped(VISUAL_BOY), "VisualBoyAdvance"),
        ("state", lambda: b"#RZIPv\x02#" + bytes(99), "zstd form: switch off"),
        ("state", lambda: gzipped(VISUAL_BOY), "VisualBoyAdvance: .*save from the game's menu"),
        ("state", lambda: rzipped(from_retroarch(VISUAL_BOY)), "VisualBoyAdvance"),
        ("state", lambda: from_retroarch(bytes(100)), "another RetroArch core.*game's menu"),
        ("state", lambda: zipped({"game.sgm": gzipped(VISUAL_BOY)}), "in another archive"),
    ],
)
def test_what_cannot_be_continued_is_named_with_its_remedy(clocked, kind, make, cause):
    with pytest.raises(ClankieError, match=cause):
        clankie.open(clocked, **{kind: make()})


@pytest.fixture
def real_save(data_file):
    return lambda name: data_file(f"saves/{REAL_SAVES[name]}").read_bytes()


@pytest.mark.parametrize("name", ["firered", "emerald"])
def test_a_known_game_refuses_a_save_that_it_would_not_continue(rom, real_save, name):
    emulator = Emulator(rom(name))
    emulator.load_save(own := real_save(name))
    for other in {"firered", "emerald", "ruby"} - {name}:
        with pytest.raises(ClankieError, match=f"it was saved by {other}"):
            emulator.load_save(real_save(other))
    with pytest.raises(ClankieError, match="holds no whole game"):
        emulator.load_save(own[::-1])


def test_a_real_saves_own_time_agrees_with_its_footer(rom, real_save):
    save, readings = real_save("emerald with a footer"), []
    for form in save, save[:-16]:
        emulator = clankie.open(rom("emerald"), save=form).emulator
        emulator.run(30)
        readings.append(reading(emulator))
    assert readings == [datetime(2025, 9, 28, 19, 56, 58), datetime(2025, 9, 28, 19, 56, 50)]


def test_an_imported_emeralds_berries_go_on_growing(rom, state):
    def last_grown():
        block = int.from_bytes(emulator.read(0x03005D90, 4), "little")  # gSaveBlock2Ptr
        days, hours, minutes = struct.unpack("<h2b", emulator.read(block + 0xA0, 4))
        return timedelta(days, hours=hours, minutes=minutes)

    emulator = clankie.open(rom("emerald"), state=state("emerald", "on_land_before_water")).emulator
    before = last_grown()
    emulator.run(4 * 3600)
    assert timedelta(minutes=2) <= last_grown() - before <= timedelta(minutes=6)
