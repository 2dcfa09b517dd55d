"""Actions in the wire's terms, and its outcomes as reports. Silence is never read as success."""

from typing import Any

from clankie._support.names import folded
from clankie.contracts import Action, EnterText, Observation, SelectMenuEntry, WalkTo
from clankie.contracts.observations import Entry, Point
from clankie.contracts.results import (
    OUT_OF_BUDGET,
    Refusal,
    RefusalCode,
    Report,
    Selection,
    Status,
    StopReason,
    Typing,
    Walk,
)
from clankie.world import wire
from clankie.world.views import unbordered

_READ_THROUGH = (
    StopReason.DIALOG_CLOSED,
    StopReason.CHOICE_OPEN,
    StopReason.BATTLE_STARTED,
    StopReason.BATTLE_ENDED,
    StopReason.SCRIPT_RELEASED,
)
_READING_STOPPED = (*OUT_OF_BUDGET, StopReason.CHOICE_UNLISTED, StopReason.SCRIPT_HOLDING)
_TYPING_STOPPED = (*OUT_OF_BUDGET, StopReason.SCREEN_CLOSED, StopReason.INPUT_NOT_REGISTERED)
_CHOOSING_STOPPED = (*OUT_OF_BUDGET, StopReason.MENU_CLOSED, StopReason.CURSOR_STALLED)
_WALK_STOPPED = (*OUT_OF_BUDGET, StopReason.BATTLE, StopReason.TRANSITION)
Facts = dict[str, Any]
REPLACED = "the game was replaced or taken over since the view that this was decided on"


def rejection(code: RefusalCode, reason: str) -> Report:
    return Report(status=Status.REJECTED, refusal=Refusal(code=code, reason=reason), input=[])


def cut_short(report: Report, why: StopReason) -> Report:
    """Only what was spent is kept."""
    spent = report.model_dump(include={"inputs_spent", "frames_spent", "screen_changed"})
    return Report(status=Status.INCOMPLETE, stop_reason=why, **spent)


def foregone(action: Action, seen: Observation) -> Report | None:
    """The rejection of an action that need not be sent."""
    if action.kind not in wire.ACTIONS:
        reason = f"this world has no {action.kind}; it has {', '.join(wire.ACTIONS)}"
        return rejection(RefusalCode.ACTION_NOT_OFFERED, reason)
    if isinstance(action, WalkTo) and seen.overworld and seen.overworld.exits:
        for warp in seen.overworld.exits.warps:
            if (warp.x, warp.y, warp.walk_to) == (action.x, action.y, "unsupported"):
                return rejection(RefusalCode.WALK_EXIT_UNSUPPORTED, _unsupported(warp))
    return None


def encode(action: Action, seen: Observation) -> dict[str, Any]:
    fields = action.model_dump()
    if isinstance(action, WalkTo):
        fields.update(x=action.x + wire.BORDER, y=action.y + wire.BORDER)
    elif isinstance(action, SelectMenuEntry) and (entry := _entry(action, seen)):
        fields["entryId"] = entry.id
    return {wire.ACTIONS[action.kind].get(key, key): value for key, value in fields.items()}


def _entry(action: SelectMenuEntry, seen: Observation) -> Entry | None:
    if seen.menu is None:
        return None
    name = folded(action.entry_id.strip())
    alike = (it for it in seen.menu.entries if name in (folded(it.id), folded(it.label.strip())))
    return seen.menu.entry(action.entry_id) or next(alike, None)


def report(action: Action, ran: wire.Ran, before: Observation, after: Observation) -> Report:
    facts: Facts = {}
    match action, ran.detail:
        case _ if action.kind in ("button_press", "frame_advance"):
            done, stop = True, None
        case WalkTo(), wire.Walked() as walked:
            done, stop, facts = _walk(walked, before, after)
        case SelectMenuEntry() as choice, wire.Selected() as selected:
            done, stop, facts = _selection(_entry(choice, before), selected)
        case EnterText() as typing, wire.Typed() as typed:
            done, stop, facts = _typing(typing, typed)
        case _, wire.Read() as read if action.kind == read.kind:
            stop = _among(read.ended_because, (*_READ_THROUGH, *_READING_STOPPED))
            done, facts = stop in _READ_THROUGH, {"transcript": read.transcript}
        case _:
            done, stop = False, StopReason.UNCONFIRMED
    return Report(
        status=Status.COMPLETED if done else Status.INCOMPLETE,
        stop_reason=stop,
        inputs_spent=ran.inputs_spent,
        frames_spent=ran.frames_spent,
        screen_changed=ran.screen_changed,
        **facts,
    )


def _among(
    said: str | None, known: tuple[StopReason, ...], otherwise: StopReason = StopReason.UNCONFIRMED
) -> StopReason:
    return next((reason for reason in known if reason == said), otherwise)


def _walk(
    walked: wire.Walked, before: Observation, after: Observation
) -> tuple[bool, StopReason, Facts]:
    was, now = before.overworld, after.overworld
    entered = [now.place] if was and now and was.position.map_id != now.position.map_id else []
    blocked_at = walked.blocked_at and unbordered(walked.blocked_at)
    blocked_by = None
    if walked.blocked_because == "npc" and blocked_at and now and not entered:
        blocked_by = now.occupant_at(blocked_at.x, blocked_at.y)
    # An exit can be reported while its fade still shows the map that was left.
    if walked.warped and now and not entered:
        stop = StopReason.TRANSITION
    elif walked.warped:
        stop = StopReason.WARPED
    elif walked.arrived:
        stop = StopReason.ARRIVED
    elif blocked_by:
        stop = StopReason.NPC
    else:
        stop = _among(walked.blocked_because, _WALK_STOPPED, StopReason.STATE_CHANGED)
    walk = Walk(
        target=unbordered(walked.target),
        planned_steps=walked.planned_steps,
        steps=walked.steps,
        entered=entered,
        blocked_at=blocked_at,
        blocked_by=blocked_by,
    )
    return walked.arrived and stop is not StopReason.TRANSITION, stop, {"walk": walk}


def _selection(entry: Entry | None, selected: wire.Selected) -> tuple[bool, StopReason, Facts]:
    if entry is None or entry.id != selected.entry_id:
        entry = Entry(id=selected.entry_id, label=selected.label)
    done = selected.confirmed
    stop = StopReason.SELECTED if done else _among(selected.ended_because, _CHOOSING_STOPPED)
    selection = Selection(
        menu_id=selected.menu_id, entry_id=entry.id, label=entry.label, confirmed=done
    )
    return done, stop, {"selection": selection}


def _typing(action: EnterText, typed: wire.Typed) -> tuple[bool, StopReason, Facts]:
    facts = {"typing": Typing(typed=typed.typed, confirmed=typed.confirmed)}
    if typed.confirmed:
        return True, StopReason.CONFIRMED, facts
    if not action.submit and typed.typed == action.text:
        return True, StopReason.TYPED, facts
    return False, _among(typed.ended_because, _TYPING_STOPPED), facts


def refused(action: Action, refusal: wire.ActRefusal) -> Report:
    return rejection(*_words(action, refusal))


def _words(action: Action, refusal: wire.ActRefusal) -> tuple[RefusalCode, str]:
    target = Point(x=action.x, y=action.y) if isinstance(action, WalkTo) else None
    near = refusal.nearest_open or refusal.nearest_reachable
    kind = "open" if refusal.nearest_open else "reachable"
    hint = f"; the nearest {kind} tile is {unbordered(near)}" if near else ""
    match refusal.reason:
        case "budget":
            asked, allowed = f"{refusal.asked!s:.80}", f"{refusal.allowed!s:.80}"
            timed = action.kind == "frame_advance"
            code = RefusalCode.FRAME_BOUND_EXCEEDED if timed else RefusalCode.INPUT_BOUND_EXCEEDED
            return code, f"that is over the world's budget: it asks {asked}, of {allowed} allowed"
        case "walk_target_outside_map":
            if box := refusal.bounds:
                first = unbordered(Point(x=box.min_x, y=box.min_y))
                last = unbordered(Point(x=box.max_x - 1, y=box.max_y - 1))
                hint = f", which runs from {first} to {last}"
            return RefusalCode.WALK_TARGET_OUTSIDE_MAP, f"{target} is outside this map{hint}"
        case "walk_target_impassable":
            return RefusalCode.WALK_TARGET_IMPASSABLE, f"{target} cannot be stood on{hint}"
        case "no_path_to_target":
            return RefusalCode.NO_PATH_TO_TARGET, f"no way leads to {target}{hint}"
        case "walk_exit_unsupported":
            return RefusalCode.WALK_EXIT_UNSUPPORTED, _unsupported(target)
        case "menu_entry_not_present":
            has = f"; it has {', '.join(refusal.available[:64])}" if refusal.available else ""
            return RefusalCode.MENU_ENTRY_NOT_FOUND, f"this menu has no such entry{has}"
        case "dialog_not_open":
            return RefusalCode.DIALOG_NOT_OPEN, "there is no text to read"
        case "menu_not_open" if isinstance(action, EnterText):
            return RefusalCode.NAMING_SCREEN_NOT_OPEN, "the naming keyboard is not open"
        case "menu_not_open":
            return RefusalCode.MENU_NOT_OPEN, "no menu is open"
        case "semantic_state_unavailable":
            reason = "this screen is not decoded, so only raw presses and waiting work"
            return RefusalCode.SEMANTIC_STATE_UNAVAILABLE, reason
        case "script_holding" if target:
            return RefusalCode.WALK_REQUIRES_OVERWORLD, "the player cannot walk now"
        case "script_holding":
            return RefusalCode.COMMAND_NOT_AVAILABLE, "a script holds the controls"
        case _:
            return RefusalCode.WORLD_REFUSED, f"the world said {refusal.reason!r:.80}"


def _unsupported(exit_at: Point | None) -> str:
    return f"walking does not open the exit at {exit_at}"
