import random
import struct

import pytest

BUTTONS = ["a", "a", "b", "start", "up", "down", "left", "right"]


@pytest.fixture(scope="session")
def counter():
    """A cartridge that counts in EWRAM, save memory and the backdrop, and logs the buttons."""
    code = [
        0xE3A00402,  # mov r0, #0x02000000
        0xE3A01301,  # mov r1, #0x04000000
        0xE3A02405,  # mov r2, #0x05000000
        0xE3A0340E,  # mov r3, #0x0E000000
        0xE5816000,  # str r6, [r1]: the display on
        0xE5D35001,  # ldrb r5, [r3, #1]
        0xE5C05008,  # strb r5, [r0, #8]: what the save held
        0xE2844001,  # 1: add r4, r4, #1
        0xE5804000,  # str r4, [r0]
        0xE5C34000,  # strb r4, [r3]
        0xE1C240B0,  # strh r4, [r2]
        0xE5915130,  # ldr r5, [r1, #0x130]
        0xE5805004,  # str r5, [r0, #4]: KEYINPUT
        0xEAFFFFF8,  # b 1b
    ]
    header = struct.pack("<I156x12s4s16x", 0xEA00002E, b"COUNTER", b"CNTR")
    return (header + struct.pack(f"<{len(code)}I", *code)).ljust(512, b"\0")


@pytest.fixture(scope="session")
def mash():
    """`mash(emulator, steps)` presses seeded buttons, and gives both digests after each step."""

    def play(emulator, steps, seed=0):
        trace = []
        for button in random.Random(seed).choices(BUTTONS, k=steps):
            emulator.run(9, [button])
            emulator.run(7)
            trace.append((emulator.state_digest(), emulator.digest()))
        return trace

    return play
