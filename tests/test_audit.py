"""The truth audit finds nothing false on the practice cartridge, and does find planted lies."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import clankie
from audit.auditor import Auditor
from audit.campaign import Campaign
from audit.witnesses.printers import ENGLISH
from clankie.contracts import actions
from clankie.minds import load_mind

AUDIT = Path(__file__).parents[1] / "benches" / "audit"


def test_no_claim_is_false_on_the_practice_cartridge(tmp_path):
    tally = Campaign(tmp_path).run(["practice"], 1200)
    assert not tally.false, "\n".join(tally.lines())
    assert not tally.unchecked
    assert {"arrived", "nothing ran", "free to move", "no box lost", "chose"} <= set(tally.tested)


@pytest.mark.parametrize(
    ("cartridge", "game"), [("firered_rev1", "firered"), ("emerald", "emerald")]
)
def test_no_claim_is_false_in_a_real_battle(rom, state, cartridge, game):
    start = state(game, "in_tall_grass_before_levelling_up_and_evolving")
    auditor, mind = (
        Auditor(clankie.open(rom(cartridge), state=start, seed=1)),
        load_mind("explorer"),
    )
    turns = [auditor.act(mind.decide(auditor.game.view())) for _ in range(20)]
    assert [lie for turn in turns for lie in turn.false] == []
    assert {"position", "no box lost", "party"} <= {c for turn in turns for c in turn.tested}


@pytest.fixture(scope="module")
def story():
    """The guide's whole game: the state before each turn, its action and its result."""
    game, guide, turns = clankie.open(seed=1), load_mind("guide"), []
    while "complete" not in (game.observe().milestones or ()):
        start, action = game.emulator.save_state(), guide.decide(game.view()).action
        action = action.model_copy(update={"read_on": False})
        turns.append((start, action, game.act(action)))
    return turns


def changed(model, path, change):
    """`model`, with `change` made to what the dotted `path` leads to."""
    if not path:
        return change(model) if callable(change) else change
    name, _, rest = path.partition(".")
    if isinstance(model, list):
        return [changed(model[0], rest, change), *model[1:]]
    return model.model_copy(update={name: changed(getattr(model, name), rest, change)})


def caught(start, action, path, change):
    def claims(tamper):
        turn = Auditor(clankie.open(state=start)).act(action, tamper)
        return {claim for claim, _ in turn.false}

    assert claims(None) == set()
    return claims(lambda result: changed(result, path, change))


def walked(result):
    return result.stop_reason == "arrived" and result.observation.free and result.walk.steps


def read(result):
    return result.stop_reason == "dialog_closed" and len(result.transcript) > 2


def waits(result):
    return (
        result.observation.dialog and result.observation.overworld and not result.observation.menu
    )


def fights(result):
    return result.observation.battle and result.observation.menu


def won(result):
    return result.battle_result == "won" and result.observation.free


def more(number):
    return number + 1


def opposite(truth):
    return not truth


LIES = [
    ("frames spent", walked, "frames_spent", more),
    ("presses spent", walked, "inputs_spent", more),
    ("screen changed", walked, "screen_changed", opposite),
    ("tiles walked", walked, "walk.steps", lambda steps: steps + 5),
    ("tiles walked", walked, "walk.steps", 0),
    ("maps entered", walked, "walk.entered", lambda places: [*places, "the moon"]),
    ("stop: battle", walked, "stop_reason", "battle"),
    ("nothing ran", walked, "status", "rejected"),
    ("position", walked, "observation.overworld.position.x", more),
    ("facing", walked, "observation.overworld.facing", "nowhere"),
    ("waiting for A", walked, "observation.scene.waiting_for_dialog_advance", True),
    ("no choice is open", walked, "observation.scene.input_ready", False),
    ("line: no visible change", walked, "effect", "no visible change"),
    ("line: did not move", walked, "effect", "did not move, and the cause is unknown"),
    ("line: blocked by", walked, "effect", "blocked by a ghost at (0, 0)"),
    ("line: blocked", walked, "effect", "blocked to the north: (0, 0) is solid"),
    ("line: battle started", walked, "effect", "a battle started"),
    ("line: money", walked, "effect", "money +5, now 5"),
    ("no box lost", read, "transcript", lambda boxes: [boxes[0], *boxes[2:]]),
    ("no box doubled", read, "transcript", lambda boxes: [*boxes, boxes[-1]]),
    ("no box invented", read, "transcript", lambda boxes: [*boxes, "Zebras quiz."]),
    ("dialog text", waits, "observation.dialog.lines", ["Zebras quiz."]),
    ("free to move", waits, "observation.scene.input_ready", True),
    ("cursor", fights, "observation.menu.cursor", more),
    ("opponent", fights, "observation.battle.opponent.level", more),
    ("party", fights, "observation.party.members.0.current_hp", more),
    ("no battle", fights, "observation.battle", None),
    ("battle result", won, "battle_result", "lost"),
    ("battle result", won, "battle_result", None),
    ("money", won, "observation.trainer.money", more),
]


@pytest.mark.parametrize(("claim", "fits", "path", "change"), LIES, ids=[lie[0] for lie in LIES])
def test_a_planted_lie_is_caught(story, claim, fits, path, change):
    start, action = next((start, action) for start, action, result in story if fits(result))
    assert claim in caught(start, action, path, change)


def test_the_picture_tells_whether_a_box_is_open(story):
    start, action, talk = next(turn for turn in story if waits(turn[2]))
    hidden = {
        "dialog": None,
        "scene": talk.observation.scene.model_copy(update={"input_ready": True}),
    }
    assert "dialog closed" in caught(
        start, action, "observation", lambda seen: seen.model_copy(update=hidden)
    )
    start, action, _ = next(turn for turn in story if walked(turn[2]))
    assert "dialog open" in caught(start, action, "observation.dialog", talk.observation.dialog)


def test_a_refusal_must_leave_the_game_as_it_was():
    auditor = Auditor(clankie.open())
    assert auditor.act(actions.Flee()).false == []
    auditor.game.emulator.write(0x02000000, b"\1")
    assert [claim for claim, _ in auditor.act(actions.Flee()).false] == ["nothing ran"]


def test_a_clause_that_no_check_knows_is_counted():
    wait = actions.FrameAdvance(frames=1)
    turn = Auditor(clankie.open()).act(wait, lambda result: changed(result, "effect", "it rained"))
    assert turn.unchecked == ["it rained"]


def test_a_passage_ends_at_a_break_and_not_in_a_codes_arguments():
    # A, a tune whose number looks like a break, a new line, B, a scroll, C
    assert ENGLISH.passage(bytes([0xBB, 0xFC, 0x0B, 0xFB, 0x01, 0xFE, 0xBC, 0xFA, 0xBD, 0xFF])) == (
        "AB",
        8,
    )


def test_the_command_reports_and_keeps_contact_sheets(tmp_path):
    command = [sys.executable, AUDIT, "practice", "--turns", "40", "--json", "--out", tmp_path]
    summary = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert (summary["turns"], summary["falseClaims"]) == (40, 0)
    assert (tmp_path / "sheet-01.png").read_bytes().startswith(b"\x89PNG")


def test_the_command_names_a_missing_cartridge(tmp_path):
    command = [sys.executable, AUDIT, "emerald", "--data", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, "emerald.gba" in done.stderr) == (2, True)
