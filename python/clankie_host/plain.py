"""Protocol 3 as any client speaks it: bordered coordinates, six actions and adapter payloads."""

import re
from typing import Any

from clankie.contracts import Action, ButtonPress, FrameAdvance, Mode, Observation, WalkTo
from clankie.contracts.actions import CATALOGUE, MAX_FRAMES, SETTLE_FRAMES
from clankie.contracts.observations import Overworld, Point
from clankie.contracts.results import Refusal, RefusalCode, Report, Status, StopReason
from clankie.errors import ClankieError
from clankie.world import wire
from clankie.world.wire import BORDER
from clankie_host.console import Moment, Played
from clankie_host.guards import Reply

ADAPTER_VERSIONS = {
    **dict.fromkeys(("firered", "leafgreen", "emerald", "ruby", "sapphire"), 2),
    "practice": 1,
}
_NEAREST = re.compile(r"nearest[^(]*\((-?\d+), (-?\d+)\)")
_REASONS: dict[str, str] = {
    RefusalCode.DIALOG_NOT_OPEN: "dialog_not_open",
    RefusalCode.MENU_NOT_OPEN: "menu_not_open",
    RefusalCode.NAMING_SCREEN_NOT_OPEN: "menu_not_open",
    RefusalCode.SEMANTIC_STATE_UNAVAILABLE: "semantic_state_unavailable",
    RefusalCode.MAP_GRID_UNAVAILABLE: "semantic_state_unavailable",
    RefusalCode.WALK_REQUIRES_OVERWORLD: "script_holding",
}


def stamp(session: str, moment: Moment) -> Reply:
    frame = moment.sight.observation.frame
    return {"sessionId": session, "bodyGeneration": moment.generation, "frame": frame}


def heading(session: str, moment: Moment) -> Reply:
    return {
        **stamp(session, moment),
        "gameId": moment.game,
        "adapterVersion": ADAPTER_VERSIONS[moment.game],
        "observedAt": moment.at,
    }


def observed(session: str, moment: Moment) -> Reply:
    seen = moment.sight.observation
    mode = seen.scene.mode
    scene = {
        "mode": Mode.BATTLE if mode.is_battle else mode,
        "inputReady": seen.scene.input_ready,
        "waitingForAdvance": seen.scene.waiting_for_dialog_advance,
        "decoded": mode is not Mode.UNKNOWN,
    }
    return {
        **heading(session, moment),
        "scene": scene,
        "minimap": seen.overworld and _minimap(seen.overworld),
        "state": None if mode is Mode.UNKNOWN else _state(moment),
    }


def position(world: Overworld, at: Point) -> Reply:
    return {"mapId": world.position.map_id, "x": at.x + BORDER, "y": at.y + BORDER}


def _minimap(world: Overworld) -> Reply | None:
    if world.minimap is None:
        return None
    # Grass, and the ground under a person, can be walked on. Water, ledges and counters cannot.
    rows = [re.sub(r"[^@.D]", "#", re.sub(r'[P?"*!]', ".", row)) for row in world.minimap.rows]
    exits = [
        {"at": position(world, warp), "to": warp.destination or "unknown", "walkTo": warp.walk_to}
        for warp in (world.exits.warps if world.exits else ())
        if warp.walk_to
    ]
    return {"topLeft": position(world, world.minimap.top_left), "rows": rows, "exits": exits}


def _state(moment: Moment) -> Reply | None:
    """A list that is too long for the schema is left out, and never cut."""
    seen = moment.sight.observation
    world, lines = seen.overworld, seen.dialog and seen.dialog.lines
    lines = lines if lines and len(lines) <= 8 else None
    place = world and {**position(world, world.position), "facing": world.facing}
    if place and moment.map_numbers:
        place["mapGroup"], place["mapNum"] = moment.map_numbers
    party = [
        {
            **member.model_dump(include={"slot", "species_id", "level", "current_hp", "max_hp"}),
            "moveIds": [move.move_id for move in member.moves],
        }
        for member in (seen.party.members if seen.party else ())
        if member.moves
    ]
    state = {
        "overworld": place,
        "party": party,
        "fieldInputReady": seen.free,
        "mapSize": world and world.map_size and world.map_size.model_dump(),
    }
    if moment.game == "emerald":
        return {**state, "dialogLines": lines or []} if place else None
    npcs = edges = None
    if world and world.occupants is not None:
        npcs = [
            npc.model_dump(include={"local_id", "graphics_id", "facing"})
            | {"x": npc.x + BORDER, "y": npc.y + BORDER}
            for npc in world.occupants
        ]
    if world and world.exits and world.exits.connections is not None:
        edges = [
            e.model_dump(include={"direction", "destination"}) for e in world.exits.connections
        ]
    return {**state, "menu": _menu(seen), "dialogLines": lines, "npcs": npcs, "connections": edges}


def _menu(seen: Observation) -> Reply | None:
    menu = seen.menu
    if menu is None or not 1 <= len(menu.entries) <= 16:
        return None
    if menu.cursor is None and len(menu.entries) > 1:
        return None
    entries = [{"id": entry.id, "label": entry.label} for entry in menu.entries]
    return {"menuId": menu.menu_id, "cursor": menu.cursor or 0, "entries": entries}


def over_budget(given: dict[str, Any]) -> Reply | None:
    """The wire has a refusal for what the catalogue's schema would not even let be asked."""
    match given:
        case {"kind": "frame_advance", "frames": int(asked)}:
            pass
        case {"kind": "button_press", "holdFrames": int(hold), "repeat": int(repeat)}:
            asked = (hold + SETTLE_FRAMES) * repeat
        case _:
            return None
    if asked <= MAX_FRAMES:
        return None
    return {"reason": "budget", "asked": min(asked, 2**53), "allowed": MAX_FRAMES}


def action(given: dict[str, Any]) -> Action:
    kind = given.get("kind")
    if not isinstance(kind, str) or kind not in wire.ACTIONS:
        raise ClankieError(f"an action's kind is one of {', '.join(wire.ACTIONS)}")
    ours = {theirs: ours for ours, theirs in wire.ACTIONS[kind].items()}
    fields = {ours.get(key, key): value for key, value in given.items()}
    for axis in ("x", "y"):
        if isinstance(fields.get(axis), int):
            # A target in the border is outside the map, like the tile just past its edge.
            fields[axis] = max(fields[axis] - BORDER, -1)
    return CATALOGUE[kind](**fields)


def outcome(session: str, action: Action, played: Played) -> Reply:
    report, before = played.report, played.before.sight.observation
    if report.refusal:
        return {"kind": "rejected", "refusal": _refusal(action, report.refusal, before)}
    ran = {
        "kind": "ran",
        "inputsSpent": report.inputs_spent,
        "framesSpent": report.frames_spent,
        "screenChanged": report.screen_changed,
        "observation": observed(session, played.after),
    }
    if report.cut_short or isinstance(action, ButtonPress | FrameAdvance):
        return ran
    return {**ran, "detail": {"kind": action.kind, **_detail(report, played)}}


def _detail(report: Report, played: Played) -> Reply:
    stop = report.stop_reason
    was, now = played.before.sight.observation.overworld, played.after.sight.observation.overworld
    if (walk := report.walk) and walk.target and was:
        arrived = report.status is Status.COMPLETED
        return {
            "target": position(was, walk.target),
            "plannedSteps": walk.planned_steps,
            "steps": walk.steps,
            "arrived": arrived,
            "blockedAt": walk.blocked_at and position(now or was, walk.blocked_at),
            **({} if arrived else {"blockedBecause": stop}),
            "warped": stop is StopReason.WARPED,
        }
    facts = report.selection or report.typing
    told = facts.model_dump() if facts else {"transcript": report.transcript}
    return {**told, "presses": report.inputs_spent, "endedBecause": stop}


def _refusal(action: Action, refusal: Refusal, seen: Observation) -> Reply:
    """Raises `ClankieError` for a refusal that the wire has no word for."""
    world, found = seen.overworld, _NEAREST.search(refusal.reason)
    near = world and found and position(world, Point(x=int(found[1]), y=int(found[2])))
    match refusal.code:
        case RefusalCode.WALK_TARGET_OUTSIDE_MAP if world and (size := world.map_size):
            ends = {"maxX": BORDER + size.width, "maxY": BORDER + size.height}
            return {"reason": refusal.code, "bounds": {"minX": BORDER, "minY": BORDER, **ends}}
        case RefusalCode.WALK_TARGET_IMPASSABLE:
            return {"reason": refusal.code, "nearestOpen": near}
        case RefusalCode.NO_PATH_TO_TARGET:
            return {"reason": refusal.code, "nearestReachable": near}
        case RefusalCode.WALK_EXIT_UNSUPPORTED if world and isinstance(action, WalkTo):
            warps = world.exits.warps if world.exits else ()
            to = next((w.destination for w in warps if (w.x, w.y) == (action.x, action.y)), None)
            at = position(world, Point(x=action.x, y=action.y))
            return {"reason": refusal.code, "at": at, "to": to or "unknown"}
        case RefusalCode.MENU_ENTRY_NOT_FOUND if seen.menu:
            available = [entry.id for entry in seen.menu.entries]
            return {"reason": "menu_entry_not_present", "available": available}
        case code if code in _REASONS:
            return {"reason": _REASONS[code]}
        case _:
            raise ClankieError(refusal.reason)
