"""Raw presses and waits, told from the observations before and after."""

from collections.abc import Iterator

from clankie.contracts.actions import Action, ButtonPress
from clankie.contracts.observations import (
    Direction,
    Menu,
    Mode,
    Neighbour,
    Observation,
    Overworld,
)
from clankie.contracts.results import Report
from clankie.contracts.text import MINIMAP_LEGEND
from clankie.loop.effects.state import battle_began, battle_ending

_DIRECTIONS: dict[str, Direction] = {
    "up": "north",
    "down": "south",
    "left": "west",
    "right": "east",
}
_OBSTACLES = "#~^v<>="


def changes(action: Action, before: Observation, after: Observation) -> Iterator[str]:
    yield from _movement(action, before, after)
    yield from _battle(before, after)
    if before.menu != after.menu:
        yield _menu(before.menu, after)
    if before.dialog != after.dialog:
        if not after.dialog:
            yield _gone("the dialog", after)
        else:
            yield "the text changed" if before.dialog else "a dialog opened"
    if after.free and not before.free:
        yield "you are free to move"
    elif before.free and after.scene.mode is Mode.CUTSCENE:
        yield "a script or a fade took the controls"


def unexplained(report: Report, after: Observation) -> str:
    if not report.screen_changed:
        return "no visible change"
    if after.scene.mode is Mode.UNKNOWN:
        return "the screen changed"
    return "the screen changed, and no decoder says how: trust the frame"


def failed_direction(action: Action, before: Observation, after: Observation) -> Direction | None:
    """The way in which a free player pressed, and ends up facing on the same tile."""
    was, now = before.overworld, after.overworld
    if not (isinstance(action, ButtonPress) and before.free and after.free and was and now):
        return None
    if was.position == now.position and now.facing == _DIRECTIONS.get(action.button):
        return now.facing
    return None


def obstacle(world: Overworld, direction: Direction) -> str | None:
    """What is known to stop a step this way."""
    if world.surroundings is None:
        return None
    tile: Neighbour = getattr(world.surroundings, direction)
    if occupant := world.occupant_at(tile.x, tile.y):
        return f"{occupant.name} is on {tile}"
    if tile.passable:
        return None
    ground = world.minimap and world.minimap.at(tile.x, tile.y)
    if ground and ground in _OBSTACLES:
        return f"{tile} is {MINIMAP_LEGEND[ground]}"
    return f"{tile} cannot be entered from here"


def _on_map(seen: Observation) -> Overworld | None:
    """The map, unless a menu or an undecoded screen makes it no evidence of movement."""
    return None if seen.menu or seen.scene.mode is Mode.UNKNOWN else seen.overworld


def _movement(action: Action, before: Observation, after: Observation) -> Iterator[str]:
    was, now = _on_map(before), _on_map(after)
    if now is None:
        return
    if was is None:
        if before.overworld is None:
            yield f"the map shows {now.place}, with you at {now.position}"
    elif was.position.map_id != now.position.map_id:
        yield f"entered {now.place} at {now.position}"
    elif was.position != now.position:
        yield f"moved from {was.position} to {now.position}, facing {now.facing}"
    else:
        turned = was.facing != now.facing
        if turned:
            yield f"turned to face {now.facing}"
        if pushed := _pushed(was, now):
            yield pushed
        elif direction := failed_direction(action, before, after):
            # Someone who was there on only one side of the press may not have been the cause.
            cause = obstacle(now, direction)
            if cause and cause == obstacle(was, direction):
                yield f"blocked to the {direction}: {cause}"
            elif not turned:
                yield "did not move, and the cause is unknown: check who is nearby"
        elif before.free and after.free and _is_one_a(action):
            yield "A opened nothing"


def _pushed(was: Overworld, now: Overworld) -> str | None:
    ahead = now.surroundings and now.surroundings.ahead
    boulder = ahead and was.occupant_at(ahead.x, ahead.y)
    if not (boulder and boulder.name.endswith("boulder")):
        return None
    same = (it for it in now.occupants or () if it.local_id == boulder.local_id)
    moved = next((it for it in same if (it.x, it.y) != (boulder.x, boulder.y)), None)
    return f"pushed the boulder from {boulder} to {moved}" if moved else None


def _is_one_a(action: Action) -> bool:
    # Several presses may have opened a box and closed it again.
    return isinstance(action, ButtonPress) and action.button == "a" and action.repeat == 1


def _battle(before: Observation, after: Observation) -> Iterator[str]:
    was, now = before.battle, after.battle
    if battle_began(before, after):
        yield "a battle started"
    elif was and now:
        if was.phase is not now.phase and (ending := battle_ending(now.phase, before)):
            yield ending
        elif was.opponent != now.opponent or before.fighter != after.fighter:
            yield "the battle moved on"
    elif was and after.overworld:
        yield "the battle ended"


def _menu(was: Menu | None, after: Observation) -> str:
    now = after.menu
    if now is None:
        return _gone("the menu", after)
    if was is None or was.menu_id != now.menu_id:
        return "another menu opened" if was else "a menu opened"
    if was.entries == now.entries and was.cursor != now.cursor and now.cursor is not None:
        return f"the cursor moved to {now.entries[now.cursor].label}"
    return "the menu changed"


def _gone(what: str, after: Observation) -> str:
    """On a screen that is not decoded, it may well be there still."""
    if after.scene.mode is Mode.UNKNOWN:
        return f"{what} no longer decodes"
    return f"{what} closed"
