"""Cartridges as people have them."""

import os
import struct
import zipfile
import zlib

import pytest

import clankie
from clankie import ClankieError, Emulator
from clankie.emulator import PRACTICE_CARTRIDGE
from forms import as_raw, gzipped, patched, zipped

PRACTICE = PRACTICE_CARTRIDGE.read_bytes()
GAMES = ["practice", "firered", "firered_rev1", "leafgreen", "leafgreen_rev1", "emerald"]
DUMPS = {
    "trimmed": lambda image: image.rstrip(image[-1:]),
    "trimmed of zeros too": lambda image: image.rstrip(b"\xff\0"),
    "trimmed with a margin": lambda image: image[: len(image.rstrip(image[-1:])) + 16],
    "trimmed and padded again": lambda image: image.rstrip(b"\xff").ljust(len(image), b"\0"),
    "padded": lambda image: image + b"\xff" * len(image),
    "padded with zeros": lambda image: image + bytes(512),
    "mirrored": lambda image: image * 2,
}
FILES = {
    "game.GBA": PRACTICE,
    "game.agb": PRACTICE,
    "Pokémon - Version Émeraude (U) [!].gba": PRACTICE,
    "Poke\u0301mon.gba": PRACTICE,
    "game.gba.gz": gzipped(PRACTICE),
    "game.zip": zipped({"game.gba": PRACTICE}),
    "stored.ZIP": zipped({"game.AGB": PRACTICE, "read me.nfo": b"hi"}, zipfile.ZIP_STORED),
    "unnamed.zip": zipped({"game": PRACTICE, ".DS_Store": b""}),
    "trimmed.zip": zipped({"game.gba": PRACTICE.rstrip(b"\0"), "game.sav": bytes(512)}),
    "mac.zip": zipped({"é/": b"", "é/Pokémon.gba": PRACTICE, "__MACOSX/é/._Pokémon.gba": b"x"}),
}


def outcome(rom):
    game = clankie.open(rom, seed=1)
    game.wait(60)
    emulator = game.emulator
    return repr(game), emulator.cartridge.sha1, emulator.state_digest(), emulator.digest()


@pytest.fixture(params=GAMES)
def image(request, rom):
    return PRACTICE if request.param == "practice" else rom(request.param).read_bytes()


def test_any_dump_of_a_known_game_is_that_game(image):
    held, clean = Emulator(image), outcome(image)
    assert "Pokémon" in clean[0] or "Lantern Vale" in clean[0]
    assert {name: outcome(dump(image)) for name, dump in DUMPS.items()} == dict.fromkeys(
        DUMPS, clean
    )
    assert held.cartridge.size == len(image)


def test_a_known_game_that_is_cut_short_is_refused(image):
    for length in (0x100, 0x1000, len(image) // 2, len(image.rstrip(b"\xff\0")) - 1):
        with pytest.raises(ClankieError, match=f"cut short, with {length} bytes"):
            Emulator(image[:length])


@pytest.mark.parametrize(
    "hack",
    [
        patched(PRACTICE, 0x1000, 1),
        patched(PRACTICE, len(PRACTICE) - 4, 1),
        patched(PRACTICE, 0x1000, 1) + b"more",
        patched(PRACTICE, 0x1F0, 1)[:0x20000],
    ],
    ids=["changed", "in the padding", "extended", "compiled afresh and smaller"],
)
def test_a_hack_is_left_as_it_is(hack):
    assert bytes(Emulator(hack).cartridge) == hack


def test_a_state_that_mgba_saved_from_a_trimmed_dump_loads():
    trimmed, source = PRACTICE.rstrip(b"\0"), Emulator()
    source.run(30)
    emulator = Emulator(trimmed)
    emulator.load_state(patched(as_raw(source), 8, zlib.crc32(trimmed)))
    assert emulator.state_digest() == source.state_digest()
    Emulator().load_state(emulator.save_state())


@pytest.mark.parametrize("name", FILES)
def test_any_name_and_archive_gives_the_same_game(name, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / name).write_bytes(FILES[name])
    assert outcome(f"~/{name}") == outcome(FILES[name]) == outcome(None)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {name: FILES[name]}


def test_a_name_that_is_not_utf_8(tmp_path):
    path = tmp_path / os.fsdecode(b"Pok\xe9mon.gba")
    path.write_bytes(PRACTICE)
    assert clankie.play(path, turns=1).turns == 1


def with_password(archive):
    at = archive.rindex(b"PK\x01\x02") + 8
    return archive[:at] + b"\1" + archive[at + 1 :]


def claiming_to_be_small(archive):
    return patched(archive, archive.rindex(b"PK\x01\x02") + 24, 1000)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: zipped({}), "an empty zip archive"),
        (lambda: zipped({"a.gba": b""}), "it is empty"),
        (lambda: zipped({"a.gba": b"", "b.gba": b""}), r'archive of 2 \("a.gba", "b.gba"\)'),
        (lambda: zipped(dict.fromkeys("abc\n", b"")), r'none in it, only "a", "b", "c", \.\.\.$'),
        (lambda: zipped({"red.gb": bytes(0x104) + b"\xce\xed\x66\x66"}), "original Game Boy"),
        (lambda: zipped({"a.zip": FILES["game.zip"]}), "in another archive"),
        (lambda: zipped({"a.gba": PRACTICE}, zipfile.ZIP_BZIP2), "BZIP2.*unpack it first"),
        (lambda: with_password(FILES["game.zip"]), "with a password"),
        (lambda: FILES["game.zip"][:-30], "damaged or cut short"),
        (lambda: patched(FILES["stored.ZIP"], 0x1000, 12345), "damaged or cut short"),
        (lambda: FILES["game.gba.gz"][:-1], "damaged or cut short"),
        (lambda: zipped({"a.gba": PRACTICE.ljust(33 << 20)}), "larger than 32 MiB"),
        (lambda: claiming_to_be_small(zipped({"a.gba": bytes(33 << 20)})), "damaged|larger"),
        (lambda: gzipped(bytes(1 << 20)) * 4000, "larger than 32 MiB"),
        (lambda: FILES["game.zip"].ljust((64 << 20) + 1), "an archive larger than 64 MiB"),
        (lambda: (bytes(0x15C) + b"\x56\xcf").ljust(65 << 20), "for the DS"),
        (lambda: b"7z\xbc\xaf\x27\x1c" + bytes(400), "a 7z archive"),
        (lambda: b"Rar!\x1a\x07" + bytes(400), "a RAR archive"),
        (lambda: b"UPS1" + bytes(400), "a patch"),
        (lambda: Emulator().save_state(), "it is a state"),
        (lambda: struct.pack("<I508x", 0xEA001000), "cut short, with 512 bytes"),
    ],
)
def test_what_cannot_be_a_cartridge_says_why(make, cause):
    with pytest.raises(ClankieError, match=cause):
        Emulator(make())


@pytest.mark.parametrize("speed", ["turbo", "accurate"])
@pytest.mark.parametrize("call", [0x0E, 0x0F, 0x13, 0x14, 0x18])
def test_a_crashed_game_cannot_keep_a_frame_going(call, speed, counter):
    code = [
        0xE28F0014,  # 1: adr r0, 2f
        0xE3A01402,  # mov r1, #0x02000000
        0xE3E02102,  # mvn r2, #0x80000000
        0xEF000000 | call << 16,
        0xE3A01403,  # mov r1, #0x03000000
        0xE5811000,  # str r1, [r1]
        0xEAFFFFF8,  # b 1b
        0x04000028,  # 2: 256 KiB of output, and then zeros: a tree with no leaves
    ]
    emulator = Emulator((counter[:0xC0] + struct.pack("<8I", *code)).ljust(1 << 21, b"\0"), speed)
    emulator.run()
    assert emulator.read(0x03000000, 4) == b"\0\0\0\3"
