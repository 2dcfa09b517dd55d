"""Frames, buttons, pictures, memory and threads."""

import hashlib
import signal
import struct
import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from clankie import ClankieError, Emulator
from clankie.emulator import PRACTICE_CARTRIDGE

EWRAM = 0x02000000
NAMES = ["a", "b", "select", "start", "right", "left", "up", "down", "r", "l"]


def held(emulator):
    return ~int.from_bytes(emulator.read(EWRAM + 4, 2), "little") & 0x3FF


@pytest.mark.parametrize("speed", ["turbo", "accurate"])
def test_frames_are_counted_and_the_last_is_drawn(speed):
    skipping, drawing = Emulator(speed=speed), Emulator(speed=speed)
    skipping.run(90)
    for _ in range(90):
        drawing.run()
    assert skipping.frame == drawing.frame == 90
    assert skipping.state_digest() == drawing.state_digest()
    assert np.array_equal(skipping.screen, drawing.screen)
    assert len(np.unique(skipping.screen.reshape(-1, 3), axis=0)) > 8


def test_no_frames_is_no_change():
    emulator = Emulator()
    before = emulator.save_state()
    emulator.run(0, ["a"])
    assert emulator.save_state() == before


def test_the_screen_is_safe_to_keep(counter):
    emulator = Emulator(counter)
    emulator.run(2)
    kept, digest = emulator.screen, emulator.digest()
    copy = kept.copy()
    assert (kept.shape, kept.dtype) == ((160, 240, 3), np.uint8)
    emulator.screen[:] = 0
    assert emulator.digest() == digest
    emulator.run()
    assert emulator.digest() != digest
    assert np.array_equal(kept, copy)


def test_colours_are_red_green_blue(counter):
    # With the program reduced to "display on, then wait", the backdrop fills the screen.
    emulator = Emulator(counter[:0xD4] + struct.pack("<I", 0xEAFFFFFE) + counter[0xD8:])
    emulator.write(0x05000000, struct.pack("<H", 31 | 16 << 5))
    emulator.run(2)
    assert (emulator.screen == (255, 132, 0)).all()
    # Journals hold digests, so this one may never change.
    assert emulator.digest() == "f196fd9dce5ab77b"


def test_the_png_is_of_the_screen():
    emulator = Emulator()
    emulator.run(60)
    png = emulator.png()
    assert png == emulator._repr_png_()
    assert struct.unpack(">II", png[16:24]) == (240, 160)
    rows = zlib.decompressobj().decompress(png[png.index(b"IDAT") + 4 :])
    # Every filter leaves the first pixel as it is.
    assert rows[1:4] == emulator.screen[0, 0].tobytes()


def test_each_button_reaches_the_game_and_is_let_go(counter):
    emulator = Emulator(counter)
    for bit, name in enumerate(NAMES):
        emulator.run(1, [name.upper()])
        assert held(emulator) == 1 << bit
    for buttons, bits in [("start", 8), ({"a", "Left"}, 33), (iter("ab"), 3), ((), 0)]:
        emulator.run(1, buttons)
        assert held(emulator) == bits


def test_memory_is_read_and_written_in_every_region():
    emulator = Emulator()
    for address in (0x0203FFFD, 0x03000001, 0x05000001, 0x06010001, 0x07000001):
        emulator.write(address, bytearray(b"abc"))
        assert emulator.read(address - 1, 4) == b"\0abc"
    assert emulator.read(np.uint32(0x08000000), 300) == PRACTICE_CARTRIDGE.read_bytes()[:300]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda e: e.run(-1), "frames must be a whole number"),
        (lambda e: e.run(1.5), "frames must be a whole number"),
        (lambda e: e.run(2**32), "frames must be a whole number"),
        (lambda e: e.run(["a"]), "frames must be a whole number"),
        (lambda e: e.run(1, ["a", "x"]), 'unknown button "x": use one of a, b, select'),
        (lambda e: e.run(1, ["\ud800"]), "buttons must be a list of names"),
        (lambda e: e.run(1, [1]), "buttons must be a list of names"),
        (lambda e: e.run(1, None), "buttons must be a list of names"),
        (lambda e: e.read(0x01000000, 0), "0x01000000 do not lie within one readable"),
        (lambda e: e.read(0x0203FFFF, 2), "2 bytes at 0x0203ffff"),
        (lambda e: e.read(-1, 1), "address must be"),
        (lambda e: e.read(EWRAM, "4"), "length must be"),
        (lambda e: e.write(0x08000000, b"x"), "one writable memory region"),
        (lambda e: e.write(0x04000000, b"x"), "one writable memory region"),
        (lambda e: e.write(0x03007FFF, b"xy"), "one writable memory region"),
        (lambda e: e.write(EWRAM, 5), "data must be bytes, not int"),
        (lambda e: e.load_state(None), "a state must be a path or bytes"),
        (lambda e: e.load_save(b"x" * 1000), "no save chip holds 1000 bytes"),
        (lambda e: Emulator(speed="fast"), 'unknown speed "fast": use one of turbo, accurate'),
    ],
)
def test_bad_arguments_name_their_cause_and_change_nothing(call, cause):
    emulator = Emulator()
    before = emulator.save_state()
    with pytest.raises(ClankieError, match=cause):
        call(emulator)
    assert emulator.save_state() == before


@pytest.mark.parametrize(
    ("image", "cause"),
    [
        (b"", "it is empty"),
        (b"\0\0\0\xea" * 4, "16 bytes is shorter than a header"),
        (bytes(0x104) + b"\xce\xed\x66\x66" + bytes(0x7EF8), "original Game Boy"),
        (b"POKEMON D".ljust(0x15C, b"\0") + b"\x56\xcf" + bytes(0x4000), "for the DS"),
        (b"PK\x03\x04" + bytes(400), "archive that is damaged"),
        (b"<html>" * 100, "no cartridge header"),
        (b"\0\0\0\xea".ljust(2**25 + 1, b"\0"), "larger than 32 MiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_files_that_are_no_cartridge(image, cause, tmp_path):
    path = tmp_path / "game.gba"
    path.write_bytes(image)
    with pytest.raises(ClankieError, match=f"game.gba' is not a Game Boy Advance .*{cause}"):
        Emulator(path)


def test_paths(counter, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "Pokémon (USA).GBA").write_bytes(counter)
    cartridge = Emulator("~/Pokémon (USA).GBA").cartridge
    assert (cartridge.title, cartridge.code, cartridge.size) == ("COUNTER", "CNTR", 512)
    assert cartridge.sha1 == hashlib.sha1(counter).hexdigest()
    assert cartridge.sha256 == hashlib.sha256(counter).hexdigest()
    for path, cause in [("~", "directory"), ("~/gone.gba", "No such file"), ("a\0", "null byte")]:
        with pytest.raises(ClankieError, match=f"cannot read the cartridge .*{cause}"):
            Emulator(path)


def test_images_of_odd_sizes_run_alike(counter):
    emulators = [Emulator(counter.ljust(size, b"\0")) for size in (512, 1000, 2**20)]
    for emulator in emulators:
        emulator.run(3)
    assert len({(e.read(EWRAM, 4), e.digest()) for e in emulators}) == 1


def test_only_accurate_has_sound(rom):
    accurate, turbo = Emulator(rom("firered"), "accurate"), Emulator(rom("firered"))
    for emulator in (accurate, turbo):
        emulator.run(400)
        emulator.audio()
        emulator.run(120)
    sound = accurate.audio()
    assert (sound.dtype, sound.shape[1]) == (np.int16, 2)
    assert len(sound) / accurate.sample_rate == pytest.approx(120 / 59.7275, rel=0.001)
    assert sound.std() > 100
    assert accurate.audio().shape == turbo.audio().shape == (0, 2)


def test_sound_that_nobody_takes_is_bounded():
    emulator = Emulator(speed="accurate")
    emulator.run(3000)
    assert 10 <= len(emulator.audio()) / emulator.sample_rate <= 20


def test_emulators_on_threads_do_not_disturb_each_other(mash):
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda seed: mash(Emulator(), 60, seed), range(4)))
    assert together == [mash(Emulator(), 60, seed) for seed in range(4)]


def test_threads_may_share_one_emulator():
    shared, alone = Emulator(), Emulator()
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda _: (shared.run(5), shared.screen, shared.fork()), range(40)))
    alone.run(200)
    assert shared.save_state() == alone.save_state()


def test_no_other_thread_comes_into_a_long_run():
    shared, seen = Emulator(), set()
    with ThreadPoolExecutor(2) as pool:
        runs = [pool.submit(shared.run, 20_000) for _ in range(2)]
        while not all(run.done() for run in runs):
            seen |= {shared.frame, shared.fork().frame}
    assert seen | {0, 20_000, shared.frame} == {0, 20_000, 40_000}


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs an interval timer")
def test_a_long_run_can_be_interrupted():
    emulator = Emulator()

    def look_and_stop(*_):
        raise KeyboardInterrupt(emulator.frame)

    before = signal.signal(signal.SIGALRM, look_and_stop)
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.05)
        with pytest.raises(KeyboardInterrupt):
            emulator.run(2**31)
    finally:
        signal.signal(signal.SIGALRM, before)
    with ThreadPoolExecutor(1) as pool:
        assert 0 < pool.submit(lambda: emulator.frame).result() < 2**31
