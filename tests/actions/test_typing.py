import string

import pytest

KEYS = string.ascii_letters + string.digits + " .,!?/-"


@pytest.mark.parametrize("name", [f"A{KEYS[at : at + 5]}z" for at in range(0, len(KEYS), 5)])
def test_every_key_is_reached(at, name):
    result = at("keyboard").enter_text(name)
    assert (result.stop_reason, result.observation.trainer.name) == ("confirmed", name)


def test_a_matching_prefix_is_kept_and_a_wrong_letter_erased(at, summary):
    game = at("keyboard")
    game.enter_text("AB", submit=False)
    result = game.enter_text("AC", submit=False)
    assert summary(result) == ("completed", "typed", 3, None)
    assert (result.typing.typed, result.typing.confirmed) == ("AC", False)


def test_a_full_name_is_corrected_from_the_ok_button(at):
    game = at("keyboard")
    game.enter_text("ABCDEF1", submit=False)
    assert game.enter_text("ABCDEF2").observation.trainer.name == "ABCDEF2"


def test_typing_out_of_presses_carries_on_when_repeated(at):
    game = at("keyboard", max_inputs=8)
    results = [game.enter_text("GASKET") for _ in range(4)]
    assert [(r.stop_reason, r.inputs_spent, r.typing.typed) for r in results] == [
        ("input_bound_reached", 8, "GA"),
        ("input_bound_reached", 8, "GASKE"),
        ("input_bound_reached", 8, "GASKET"),
        ("confirmed", 2, "GASKET"),
    ]


def test_a_wrongly_typed_letter_is_reported_and_not_confirmed(at, summary):
    result = at("guest book").enter_text("X")
    assert summary(result) == ("incomplete", "input_not_registered", 8, None)
    assert (result.typing.typed, result.typing.confirmed) == ("Y", False)
