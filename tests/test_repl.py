import os
from types import SimpleNamespace

import numpy as np
import pytest

import clankie
from clankie.repl import Prompt, memory, screen

SPARE, OTHER = 0x0203_FF00, 0x0300_7000


def test_a_search_narrows_to_the_address_that_behaves():
    emulator = clankie.Emulator()
    for address in (SPARE, OTHER):
        emulator.write(address, (54321).to_bytes(2, "little"))
    matches = memory.search(emulator, 54321, 2)
    assert list(matches) == [SPARE, OTHER]
    emulator.write(OTHER, (-1).to_bytes(2, "little", signed=True))
    for narrowed in (matches.changed(), matches.increased(), matches.equal(-1)):
        assert repr(narrowed) == "matches: 1\n0x03007000 = 65535"
    assert (list(matches.unchanged()), list(matches.decreased())) == ([SPARE], [])


def test_bytes_are_found_unaligned_but_not_across_regions():
    emulator = clankie.Emulator()
    emulator.write(SPARE + 1, b"CLANK")
    emulator.write(0x0203_FFFE, b"CL")
    emulator.write(0x0300_0000, b"ANK")
    assert list(memory.search(emulator, b"CLANK", 2)) == [SPARE + 1]


@pytest.mark.parametrize(("value", "size"), [(256, 1), (1, 3), ("a", 2)])
def test_an_impossible_search_is_explained(value, size):
    with pytest.raises(clankie.ClankieError, match="size"):
        memory.search(clankie.Emulator(), value, size)


@pytest.mark.parametrize(
    ("columns", "lines", "shape"),
    [(300, 100, (240, 80)), (120, 100, (120, 40)), (80, 26, (60, 20))],
)
def test_the_screen_fits_the_terminal(columns, lines, shape):
    pixels = np.full((160, 240, 3), (200, 100, 0), np.uint8)
    pixels[80:] = (0, 0, 255)
    rows = screen.draw(pixels, os.terminal_size((columns, lines))).splitlines()
    assert (rows[0].count("▀"), len(rows)) == shape
    assert rows[0].startswith("\x1b[38;2;200;100;0;48;2;200;100;0m▀")
    assert rows[-1].endswith("48;2;0;0;255m▀\x1b[0m")


@pytest.mark.parametrize(("cartridge", "family"), [("firered_rev1", "firered"), ("emerald",) * 2])
def test_money_is_found_and_changed_in_a_real_game(rom, state, cartridge, family):
    game = clankie.open(rom(cartridge), state=state(family, "on_land_before_water"))
    prompt = Prompt(SimpleNamespace(user_ns={"game": game}))
    trainer = game.observe().trainer
    matches = prompt.search(trainer.money, 4)
    # The start menu's screens move the save blocks, and change their key.
    game.swap_members(1)
    game.heal(read_on=True)
    for address in matches.unchanged():
        if prompt.read(address, "u32") == trainer.money and game.observe().trainer == trainer:
            prompt.write(address, 4321, "u32")
    assert game.observe().trainer.money == 4321
    assert prompt.read("gPlayerParty", "u32") == game.inspect().party[0].personality
    assert prompt.search_text(trainer.name)
