import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clankie import ClankieError, Decision, Limits
from clankie.contracts import ButtonPress, Mode, Status, StopReason, WalkTo
from clankie.contracts.actions import CATALOGUE, tools
from clankie.contracts.parsing import parse_action, parse_decision


def test_words_are_plain_strings():
    assert [Status.COMPLETED, Mode.BATTLE_WON] == ["completed", "battle_won"]
    assert repr([StopReason.NPC]) == "['npc']"


@pytest.mark.parametrize("key", ["hold_frames", "holdFrames"])
def test_either_spelling_and_any_case_of_a_button(key):
    action = parse_action({"kind": "button_press", "button": "A", key: 4})
    assert action == ButtonPress(button="a", hold_frames=4)
    assert str(action) == "button_press('a', hold_frames=4)"


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (None, "not None"),
        ({"kind": ["walk_to"]}, "no action has the kind"),
        ({"kind": "fly"}, "use button_press, frame_advance"),
        ({"kind": "walk_to", "x": 1}, "y: Field required"),
        ({"kind": "walk_to", "x": -2, "y": 0}, "greater than or equal to -1"),
        ({"kind": "flee", 1: 2}, "1: Extra inputs"),
        ({"kind": "flee", "fast": True}, "fast: Extra inputs"),
        ({"kind": "frame_advance", "frames": 1801}, "1800"),
        ({"kind": "enter_text", "text": "ABC\n"}, "text:"),
        ({"kind": "button_press", "button": "a", "holdFrames": 81, "repeat": 16}, "1808 frames"),
        ({"action": {"kind": "flee"}, "intent": "x" * 201}, "intent:"),
    ],
)
def test_a_bad_answer_names_its_fault(action, cause):
    with pytest.raises(ClankieError, match=cause):
        parse_decision(action)


@pytest.mark.parametrize(
    ("model", "fields", "cause"),
    [
        (WalkTo, {"x": 5000, "y": 0}, "bad walk_to: x:"),
        (Limits, {"max_inputs": 1025}, "bad Limits: max_inputs:"),
        (Decision, {"action": {"kind": "walk_to", "x": 1}}, "bad walk_to: y:"),
    ],
)
def test_a_bad_model_raises_our_own_error(model, fields, cause):
    with pytest.raises(ClankieError, match=cause):
        model(**fields)


@settings(derandomize=True, database=None, deadline=None)
@given(hold=st.integers(1, 240), repeat=st.integers(1, 16))
def test_the_schema_allows_exactly_the_presses_that_fit(hold, repeat):
    press = {"kind": "button_press", "button": "b", "hold_frames": hold, "repeat": repeat}
    if (hold + 32) * repeat <= Limits().max_frames:
        assert parse_action(press).repeat == repeat
    else:
        with pytest.raises(ClankieError):
            parse_action(press)


def test_every_form_of_an_answer_is_one_decision():
    action = {"kind": "walk_to", "x": 1, "y": 2}
    forms = [action, WalkTo(x=1, y=2), {"action": action}, Decision(action=action)]
    assert [parse_decision(form) for form in forms] == [Decision(action=WalkTo(x=1, y=2))] * 4


def test_tools_describe_the_whole_catalogue():
    by_name = {tool["name"]: tool for tool in tools()}
    assert list(by_name) == list(CATALOGUE)
    assert all(tool["description"] for tool in by_name.values())
    schema = by_name["walk_to"]["input_schema"]
    assert (schema["type"], schema["required"]) == ("object", ["x", "y"])
    assert list(schema["properties"]) == ["x", "y", "readOn"]
    assert schema["properties"]["x"]["minimum"] == -1
