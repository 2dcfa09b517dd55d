"""Names in any letter case, with or without the accent."""

import pytest

import clankie

POKEMON = ["Pokémon", "POKéMON", "POKÉMON", "pokemon", "POKEMON", "Poke\u0301mon", " pokémon "]


def outcomes(game, actions):
    """The distinct ends of `actions`, each taken from the present and seen to complete."""
    start, ends = game.emulator.save_state(), set()
    for action in actions:
        game.emulator.load_state(start)
        result = game.act(action)
        assert result.status == "completed", result.effect
        ends.add(game.emulator.state_digest())
    return ends


@pytest.mark.parametrize(("last", "ends"), [("Start", 1), ("B", 2)])
def test_buttons(last, ends):
    game = clankie.open()
    game.advance_dialog()
    presses = [{"kind": "button_press", "button": name} for name in ("start", "START", last)]
    assert len(outcomes(game, presses)) == ends


def test_the_practice_cartridges_menus_and_places():
    game = clankie.open(seed=1)
    game.advance_dialog()
    choices = [{"kind": "select_menu_entry", "entry_id": name} for name in ("START", "Start")]
    assert len(outcomes(game, choices)) == 1
    game.advance_dialog()
    game.enter_text("Ada")
    trips = [{"kind": "travel_to", "place": name} for name in ("home 1f", "HOME 1F", "Home-1F")]
    assert len(outcomes(game, trips)) == 1


@pytest.fixture
def viridian(rom, state):
    start = state("firered", "in_front_of_viridian_pokemon_center")
    return clankie.open(rom("firered_rev1"), state=start)


def test_a_menu_entry_with_an_accent(viridian):
    viridian.press("START")
    choices = [{"kind": "select_menu_entry", "entry_id": name} for name in POKEMON]
    assert len(outcomes(viridian, choices)) == 1
    assert viridian.observe().menu.menu_id == "party-menu"


def test_a_place_with_an_accent(viridian):
    trips = [{"kind": "travel_to", "place": f"Viridian city {name} Center 1f"} for name in POKEMON]
    assert len(outcomes(viridian, trips)) == 1
    assert viridian.observe().overworld.position.map_id == "viridian-city/pokemon-center-1f"
