"""Shortcuts against mGBA's own code, on real programs. benches/ has the long runs."""

import struct

import pytest

from clankie import Emulator

GAMES = ["firered", "firered_rev1", "leafgreen", "leafgreen_rev1", "emerald"]
CPU_TESTS = ["arm", "thumb", "memory", "bios", "nes", "unsafe", "sram", "flash64", "flash128"]
SOUND_INFO_POINTER = 0x03007FF0


def on_engine(emulator, engine):
    twin = emulator.fork()
    twin._native.set_engine(engine)
    return twin


@pytest.mark.parametrize("speed", ["turbo", "accurate"])
@pytest.mark.parametrize("name", ["practice", *GAMES])
def test_native_execution_is_invisible_from_power_on(name, speed, rom, mash):
    native = Emulator(None if name == "practice" else rom(name), speed)
    stock = on_engine(native, "stock")
    assert mash(native, 30) == mash(stock, 30)


@pytest.mark.parametrize("speed", ["turbo", "accurate"])
@pytest.mark.parametrize(("game", "name"), [("firered", "firered_rev1"), ("emerald", "emerald")])
def test_native_execution_is_invisible_in_play(game, name, speed, rom, state, mash):
    native = Emulator(rom(name), speed)
    native.load_state(state(game, "in_tall_grass_after_receiving_pokeballs"))
    stock = on_engine(native, "stock")
    assert mash(native, 50) == mash(stock, 50)


def test_native_execution_can_be_turned_off(monkeypatch):
    # Another image, so that no other emulator shares its code.
    image = bytes(Emulator().cartridge)[:-3] + b"off"
    monkeypatch.setenv("CLANKIE_NATIVE", "0")
    emulator = Emulator(image)
    emulator.run(100)
    emulator.fork().run(100)
    assert emulator._native.native_code_size == 0


@pytest.mark.parametrize("name", [*CPU_TESTS, "none", "hello", "shades", "stripes"])
def test_jsmolkas_tests_end_as_on_stock_mgba(name, data_file):
    accurate = Emulator(data_file(f"cpu-tests/{name}.gba"), "accurate")
    emulators = on_engine(accurate, "stock"), accurate, Emulator(accurate.cartridge)
    for emulator in emulators:
        emulator.run(600 if "flash" in name else 30)
    # The verdict is on the screen.
    assert len({emulator.digest() for emulator in emulators}) == 1
    assert accurate.screen.std() > 0
    assert accurate.state_digest() == emulators[0].state_digest()


def channels(emulator):
    """The sound driver's PCM channels that are on, up to their play positions."""
    (info,) = struct.unpack("<I", emulator.read(SOUND_INFO_POINTER, 4))
    slots = [emulator.read(info + 0x50 + 0x40 * index, 0x2C) for index in range(12)]
    return [slot if slot[0] else None for slot in slots]


@pytest.mark.parametrize("name", ["firered", "emerald"])
def test_turbo_moves_each_sound_channel_as_the_games_mixer_does(name, rom):
    accurate, turbo = Emulator(rom(name), "accurate"), Emulator(rom(name))
    kinds, compared = set(), 0
    for frame in range(2400):
        turbo.load_state(accurate.save_state())
        for emulator in (accurate, turbo):
            emulator.run(1, ["start"] if frame > 900 and frame % 200 == 0 else [])
        # The mixer runs early in a frame. Only then is the driver unlocked on both.
        (info,) = struct.unpack("<I", accurate.read(SOUND_INFO_POINTER, 4))
        if info and accurate.read(info, 4) == turbo.read(info, 4) == b"Smsh":
            assert channels(turbo) == channels(accurate), frame
            kinds.update(slot[1] for slot in channels(turbo) if slot)
            compared += 1
    assert compared > 2000
    # Resampled and fixed-rate instruments; FireRed's title also has a compressed cry.
    assert kinds >= ({0, 8, 0x20} if name == "firered" else {0, 8})
