import itertools

import pytest


def until_done(action):
    results = [action()]
    while results[-1].status == "incomplete" and len(results) < 20:
        results.append(action())
    assert results[-1].status == "completed"
    return results


def test_scrolled_lines_join_their_box_and_accents_survive(at, summary):
    result = at("introduction").advance_dialog()
    assert summary(result) == ("completed", "choice_open", 5, None)
    assert result.transcript == [
        "Every night, the lantern on the hill guides the boats home.",
        "Tonight it has gone out. Amélie, who keeps the critters of the vale, is looking for "
        "someone brave.",
    ]


def test_a_held_fanfare_takes_one_action(at, summary):
    result = at("fanfare").advance_dialog()
    assert summary(result) == ("completed", "dialog_closed", 4, (4, 4))
    assert result.transcript[:2] == ["Ada received CINDLE!", "PIPWING hops along too!"]


@pytest.mark.parametrize(
    ("place", "boxes"),
    [
        ("counting sheep", [*map(str, range(1, 81)), "That is all my sheep."]),
        ("dawdling", [f"Thought {number}..." for number in range(1, 13)]),
    ],
)
def test_a_speech_over_budget_loses_no_box_when_repeated(at, place, boxes):
    read = [box for result in until_done(at(place).advance_dialog) for box in result.transcript]
    assert [box for box, _ in itertools.groupby(read)] == boxes


def test_a_holding_script_is_waited_out_by_asking_again(at):
    results = until_done(at("long plate").advance_dialog)
    assert [result.stop_reason for result in results] == ["script_holding", "script_released"]


def test_an_unlisted_choice_is_answered_with_raw_presses(at):
    game = at("riddle")
    assert game.advance_dialog().observation.menu is None
    game.press("left")
    game.press("a")
    assert game.advance_dialog().transcript == ["A button! Keep it."]


def test_an_open_choice_is_left_alone(at, summary):
    assert summary(at("starters").advance_dialog()) == ("completed", "choice_open", 0, (4, 4))


@pytest.mark.parametrize("frames", range(9, 40, 3))
def test_no_budget_makes_reading_answer_a_choice(at, frames):
    game = at("workshop", max_frames=frames)
    game.emulator.run(40, buttons=["up"])
    game.emulator.run(1, buttons=["a"])
    seen = until_done(game.advance_dialog)[-1].observation
    assert (seen.menu.menu_id, seen.menu.cursor) == ("yes-no", 0)
    assert seen.dialog.lines[-1].endswith("for us?")


@pytest.mark.parametrize("button", ["a", "b"])
def test_the_unknown_screen_is_left_with_a_raw_press(at, button):
    assert at("telescope").press(button).observation.scene.mode == "overworld"


@pytest.mark.parametrize("entry", ["burrly", "BURRLY"])
def test_an_entry_is_selected_by_id_or_label(at, summary, entry):
    result = at("starters").select(entry)
    assert summary(result) == ("completed", "selected", 3, None)
    assert (result.selection.entry_id, result.selection.confirmed) == ("burrly", True)
    assert result.observation.dialog.lines == ["BURRLY, the LEAF critter?"]


@pytest.mark.parametrize("place", ["sticky menu", "shy menu"])
def test_an_entry_out_of_reach_is_not_confirmed(at, place):
    result = at(place).select("cider")
    assert not result.selection.confirmed
    assert result.observation.dialog.lines != ["Enjoy!"]
