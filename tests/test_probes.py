"""Watchpoints and breakpoints."""

from types import SimpleNamespace

import pytest

import clankie
from clankie.repl import Prompt


def prompt_on(game):
    return Prompt(SimpleNamespace(user_ns={"game": game}))


@pytest.fixture
def game():
    game = clankie.open(seed=1)
    game.advance_dialog()
    game.select("start", read_on=True)
    game.enter_text("Ada", read_on=True)
    return game


@pytest.fixture
def counter(game):
    """The address of a number that the game adds to on every frame."""
    matches = prompt_on(game).search(size=4)
    for _ in range(20):
        game.wait(1)
        matches = matches.increased()
    return next(iter(matches))


def test_a_watchpoint_notes_every_change_and_alters_nothing(game, counter):
    twin, prompt = game.fork(), prompt_on(game)
    first = prompt.read(counter, "u32")
    prompt.watch(counter, 4)
    assert game.walk_to(8, 2).effect == twin.walk_to(8, 2).effect
    assert game.emulator.state_digest() == twin.emulator.state_digest()
    hits = prompt.hits()
    values = [first, *(hit.after for hit in hits)]
    assert [hit.before for hit in hits] == values[:-1]
    assert first != values[-1] == prompt.read(counter, "u32")
    assert not prompt.hits()


def test_a_breakpoint_is_hit_as_often_as_its_instruction_writes(game, counter):
    twin, prompt = game.fork(), prompt_on(game)
    prompt.watch(counter, 4)
    game.wait(30)
    writes, other = prompt.hits(), prompt_on(twin)
    other.break_at(writes[0].instruction)
    twin.wait(30)
    same = [hit.frame for hit in writes if hit.instruction == writes[0].instruction]
    assert [hit.frame for hit in other.hits()] == same
    other.unwatch()
    twin.wait(30)
    assert repr(other.hits()) == "no hits"


@pytest.mark.parametrize(
    ("address", "size", "cause"), [(0x0300_0000, 3, "1, 2 or 4"), (0x0800_0000, 2, "work RAM")]
)
def test_an_impossible_watchpoint_is_explained(game, address, size, cause):
    with pytest.raises(clankie.ClankieError, match=cause):
        prompt_on(game).watch(address, size)


def test_the_function_that_lowers_the_leads_hp_is_named(rom, state, data_file):
    start = state("firered", "in_tall_grass_after_receiving_pokeballs")
    game = clankie.open(rom("firered_rev1"), state=start, seed=1)
    prompt, at = prompt_on(game), game.observe().overworld.position
    prompt.load_symbols(data_file("symbols/pokefirered_rev1.sym"))
    for step in range(200):
        if game.observe().battle:
            break
        game.walk_to(at.x + 1 - step % 2, at.y, read_on=True)
    prompt.watch(prompt.symbol("gBattleMons") + 0x28)
    prompt.watch(prompt.symbol("gPlayerParty") + 0x56)
    whole = game.observe().party.members[0].current_hp
    for _ in range(8):
        if game.use_move("tail-whip", read_on=True).observation.party.members[0].current_hp < whole:
            break
    hits = prompt.hits()
    left = game.observe().party.members[0].current_hp
    assert [(hit.function, hit.before, hit.after) for hit in hits] == [
        ("Cmd_datahpupdate", whole, left),
        ("SetMonData", whole, left),
    ]
