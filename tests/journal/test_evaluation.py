import pytest

from clankie.journal.evaluation import Evaluation
from clankie.journal.reader import Reader
from originals import (
    PRESS,
    READ,
    WALK,
    at,
    event,
    header,
    rejected,
    stage,
    summary,
    turn,
    write,
)

WAIT = {"kind": "frame_advance", "frames": 1}
TYPE = {"kind": "enter_text", "text": "Ada"}
PICK = {"kind": "select_menu_entry", "entryId": "yes"}
SCENE = "sceneActionAppropriateness"


@pytest.fixture
def evaluate(tmp_path):
    def run(*lines, events=(), receipts=(), version=2):
        evaluation = Evaluation(
            Reader(write(tmp_path / "run.jsonl", header(version), *lines)),
            write(tmp_path / "events", "torn\n", *events),
            write(tmp_path / "receipts", *receipts),
        )
        return list(evaluation.turns()), evaluation.totals()

    return run


@pytest.mark.parametrize(
    ("verdict", "expected", "lines"),
    [
        ("intentToAction", "aligned", [turn(0, intent="Head NORTH")]),
        ("intentToAction", "aligned", [turn(0, READ, intent="advance the dialog")]),
        ("intentToAction", "aligned", [turn(0, TYPE, intent="ada it is")]),
        ("intentToAction", "misaligned", [turn(0, intent="left"), turn(1, intent="up")]),
        ("intentToAction", "unknown", [turn(0)]),
        ("goalToAction", "aligned", [turn(0, WALK, objective="reach the gym")]),
        ("goalToAction", "unknown", [turn(0, WALK, objective="win")]),
        ("movementEffectiveness", "effective", [turn(0, WALK, after=stage(9))]),
        ("movementEffectiveness", "ineffective", [turn(0)]),
        ("movementEffectiveness", "ineffective", [rejected(0, WALK, after=stage(9))]),
        ("movementEffectiveness", "unknown", [turn(0, after=stage(None))]),
        ("movementEffectiveness", "not_applicable", [turn(0, PRESS | {"button": "a"})]),
        (SCENE, "appropriate", [turn(0, WALK)]),
        (SCENE, "inappropriate", [turn(0, WALK, before=stage(ready=False))]),
        (SCENE, "appropriate", [turn(0, TYPE, before=stage(mode="naming"))]),
        (SCENE, "inappropriate", [turn(0, TYPE)]),
        (SCENE, "appropriate", [turn(0, PICK, before=stage(mode="menu"))]),
        (SCENE, "inappropriate", [turn(0, PICK, before=stage(mode="battle"))]),
        (SCENE, "appropriate", [turn(0, READ, before=stage(mode="battle"))]),
        (SCENE, "appropriate", [turn(0, READ, before=stage(waiting=True))]),
        (SCENE, "appropriate", [turn(0, READ, before=stage(ready=False))]),
        (SCENE, "inappropriate", [turn(0, READ)]),
        (SCENE, "appropriate", [turn(0, WAIT, before=stage(mode="unknown"))]),
        (SCENE, "inappropriate", [turn(0, {"kind": "wait"}, before=stage(mode="unknown"))]),
        (SCENE, "unknown", [turn(0, WAIT)]),
        ("rejectionRecovery", "repeated", [rejected(0), turn(1, READ)]),
        ("rejectionRecovery", "recovered", [rejected(0), turn(1)]),
        ("rejectionRecovery", "changed_without_success", [rejected(0), rejected(1, WALK)]),
        ("rejectionRecovery", "unknown", [rejected(0), turn(1, None)]),
        ("rejectionRecovery", "unknown", [rejected(0), "lost\n", turn(2)]),
        ("rejectionRecovery", "not_applicable", [turn(0)]),
        ("narration", "suppressed", [turn(0, speakSuppressed=True)]),
        ("narration", "model_silent", [turn(0)]),
        ("narration", "no_attempt", [turn(0, speakWanted=True)]),
        ("narration", "no_attempt", [turn(0, None)]),
    ],
)
def test_the_verdict_on_a_first_turn(evaluate, verdict, expected, lines):
    assert evaluate(*lines)[0][0]["verdicts"][verdict] == expected


def test_plans_are_followed_from_turn_to_turn(evaluate):
    aims = [None, "a", "a", "b", None]
    turns, _ = evaluate(*(turn(number, objective=aim) for number, aim in enumerate(aims)))
    verdicts = [judged["verdicts"]["planContinuity"] for judged in turns]
    assert verdicts == ["unknown", "unknown", "continued", "changed", "cleared"]


@pytest.mark.parametrize(
    ("expected", "receipts"),
    [
        ("played", ["play_refusal", "response"]),
        ("suppressed", ["possessor_narration_suppressed"]),
        ("refused", ["play_refusal"]),
        ("failed", ["model_response completed", "model_response failed", "model_response started"]),
        ("unspoken", ["model_response completed"]),
        ("attempted_no_receipt", ["model_response started"]),
    ],
)
def test_narration_is_judged_by_the_originals_receipts(evaluate, expected, receipts):
    lines = [
        {"type": f"discord.voice.{kind}", "data": {"deliveryId": "d", "phase": phase}}
        for kind, _, phase in (receipt.partition(" ") for receipt in receipts)
    ]
    other = {"type": "discord.voice.response", "data": {"deliveryId": "e"}}
    [judged], _ = evaluate(turn(0) | {"speechDeliveryId": "d"}, receipts=[other, {}, *lines])
    assert judged["verdicts"]["narration"] == expected
    assert judged["communication"]["matchingReceiptTypes"] == [line["type"] for line in lines]


def test_narration_is_judged_by_our_own_receipts(evaluate):
    receipts = [{"deliveryId": "d", "status": "refused"}, {"deliveryId": "e", "status": "played"}]
    [judged], _ = evaluate(turn(0) | {"speechDeliveryId": "d", "speechReceipts": receipts})
    assert judged["verdicts"]["narration"] == "refused"


def test_the_totals_and_a_turn_have_the_originals_form(evaluate):
    stuck = {"stalledForTurns": 12, "repeatingForTurns": 3}
    lines = turn(0, WALK, after=stage(9)), turn(1, None, outcome="mind_failed", signals=stuck)
    turns, totals = evaluate(*lines, summary(2))
    assert list(turns[0]) == [
        *("turn", "at", "decision", "evidence", "movement", "communication", "verdicts", "timing")
    ]
    assert turns[0]["evidence"] == lines[0]["evidence"]
    assert turns[0]["movement"]["end"] == {"mapId": "town/lab", "x": 9, "y": 9}
    aggregate = totals["aggregate"]
    assert aggregate["outcomes"] == {"accepted": 1, "mind_failed": 1}
    assert aggregate["timing"] == {
        "decision": {"known": 2, "unknown": 0, "totalMs": 3000, "averageMs": 1500},
        "action": {"known": 1, "unknown": 1, "totalMs": 250, "averageMs": 250},
    }
    assert aggregate["stalls"] == {
        "signalledTurns": 1,
        "maxTurnsSinceNewTile": 1,
        "maxRepeatedTurns": 3,
        "maxRecurringTurns": None,
    }
    assert aggregate["summary"] == summary(2)


def test_version_1_has_no_evidence_to_judge_by(evaluate):
    [judged], totals = evaluate(turn(0, WALK, version=1), version=1)
    assert judged["verdicts"]["movementEffectiveness"] == judged["verdicts"][SCENE] == "unknown"
    assert totals["aggregate"]["timing"]["decision"]["totalMs"] is None


def test_an_ending_comes_from_the_summary_or_the_events_and_is_never_made_up(evaluate):
    def terminal(*lines, events=()):
        totals = evaluate(turn(0), *lines, events=events)[1]
        assert (totals["aggregate"]["summary"] is not None) == bool(lines)
        return tuple(totals["run"]["terminal"].values())

    died, kind = event("failed", outcome="lease_lapsed"), "embodiment.session.failed"
    assert terminal(events=[event("stopped", "another")]) == (
        *("unknown", None, None, False, None, None),
    )
    assert terminal(events=[died]) == ("lifecycle", "lease_lapsed", at(30), False, kind, None)
    assert terminal(summary(1), events=[died]) == ("summary", "stopped", at(9), True, kind, False)
    assert terminal(summary(1), events=[event("stopped")])[-1] is True
