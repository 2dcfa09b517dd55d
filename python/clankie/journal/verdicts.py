"""The rules by which a turn is judged. They are the original's, so that figures compare."""

from clankie.journal import intents
from clankie.journal.entries import Play, TurnEntry
from clankie.journal.jsonl import Line

_WALKS = ("walk_to", "travel_to")
_DIRECTIONS = ("up", "down", "left", "right")
_VOICE = "discord.voice."
# A receipt's type, ours or the original's, and what it proves; the first that is found decides.
_RECEIPTS = {
    "played": "played",
    f"{_VOICE}response": "played",
    "suppressed": "suppressed",
    f"{_VOICE}play_narration_suppressed": "suppressed",
    f"{_VOICE}possessor_narration_suppressed": "suppressed",
    "refused": "refused",
    f"{_VOICE}play_refusal": "refused",
    f"{_VOICE}possessor_refusal": "refused",
    "failed": "failed",
}


def intent_to_action(play: Play) -> str:
    if play.intent is None or play.action is None:
        return "unknown"
    return "aligned" if intents.matches(play.intent, play.action) else "misaligned"


def goal_to_action(play: Play) -> str:
    """An objective is broader than one action, so a miss proves nothing."""
    aligned = play.objective and play.action and intents.matches(play.objective, play.action)
    return "aligned" if aligned else "unknown"


def plan_continuity(previous: Play | None, play: Play) -> str:
    if previous is None or previous.objective is None:
        return "unknown"
    if play.objective is None:
        return "cleared"
    return "continued" if play.objective == previous.objective else "changed"


def movement(entry: TurnEntry) -> Line:
    action, evidence = entry.turn.action or {}, entry.evidence
    kind = action.get("kind")
    attempted = kind in _WALKS or (kind == "button_press" and action.get("button") in _DIRECTIONS)
    start = evidence and evidence.immediate_pre_action and evidence.immediate_pre_action.position
    end = evidence and evidence.post_action and evidence.post_action.position
    if not attempted:
        verdict = "not_applicable"
    elif start is None or end is None:
        verdict = "unknown"
    else:
        moved = entry.turn.outcome == "accepted" and start != end
        verdict = "effective" if moved else "ineffective"
    return {
        "attempted": attempted,
        "start": start,
        "target": {"x": action.get("x"), "y": action.get("y")} if kind == "walk_to" else None,
        "end": end,
        "effectiveness": verdict,
    }


def appropriateness(entry: TurnEntry) -> str:
    scene = entry.evidence.decision.part("scene") if entry.evidence else {}
    mode, ready = scene.get("mode"), scene.get("inputReady")
    if entry.turn.action is None or mode is None:
        return "unknown"
    match kind := entry.turn.action["kind"]:
        case "walk_to" | "travel_to":
            fits = mode == "overworld" and ready is True
        case "enter_text":
            fits = mode == "naming"
        case "select_menu_entry":
            fits = mode == "menu"
        case "advance_dialog":
            waiting = scene.get("waitingForDialogAdvance") is True
            fits = mode in ("dialog", "battle") or waiting or ready is False
        case _ if mode == "unknown":
            fits = kind in ("button_press", "frame_advance")
        case _:
            return "unknown"
    return "appropriate" if fits else "inappropriate"


def rejection_recovery(play: Play, following: Play | None) -> str:
    if play.result != "rejected":
        return "not_applicable"
    if following is None or following.action is None or play.action is None:
        return "unknown"
    if following.action == play.action:
        return "repeated"
    return "recovered" if following.outcome == "accepted" else "changed_without_success"


def narration(entry: TurnEntry, receipts: list[tuple[str, object]]) -> str:
    """`receipts` has the type and the phase of each that belongs to the turn's delivery."""
    play = entry.turn
    if entry.speech_delivery_id is None:
        if play.speak_suppressed:
            return "suppressed"
        return "model_silent" if play.action and not play.speak_wanted else "no_attempt"
    types = {kind for kind, _ in receipts}
    if verdict := next((said for kind, said in _RECEIPTS.items() if kind in types), None):
        return verdict
    for kind, phase in reversed(receipts):
        if kind == f"{_VOICE}model_response" and phase in ("completed", "failed"):
            return "failed" if phase == "failed" else "unspoken"
    return "attempted_no_receipt"
