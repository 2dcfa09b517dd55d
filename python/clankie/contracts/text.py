"""An observation as compact text, for a model or a person."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

# An observation prints itself with this module, so this module cannot load it.
if TYPE_CHECKING:
    from clankie.contracts.observations import (
        Battle,
        Chart,
        Entry,
        Exits,
        Item,
        Member,
        Menu,
        Move,
        Observation,
        Occupant,
        Opponent,
        Overworld,
        Scene,
        Sign,
    )

_WAYS = ("north", "south", "west", "east")
MINIMAP_LEGEND = {
    "@": "you",
    "P": "person or object",
    "D": "exit",
    ".": "open",
    "#": "solid",
    '"': "tall grass",
    "~": "water",
    "^": "a ledge, jumped northward",
    "v": "a ledge, jumped southward",
    "<": "a ledge, jumped westward",
    ">": "a ledge, jumped eastward",
    "=": "a counter",
    "*": "moving or slippery floor",
    "!": "a hazard",
}
MARKS = {
    "?": "not in sight",
    "o": "a floor switch",
    "b": "a switch for a boulder",
    "O": "a hole",
    "x": "cracked floor",
    ":": "thin ice",
    "+": "floor that stops a spin",
    "/": "a muddy slope",
    "w": "deep water",
    "W": "a waterfall",
    "u": "sea floor with light above",
    **{mark: f"floor that sends you {way}" for mark, way in zip("↑↓←→", _WAYS, strict=True)},
    **{mark: f"a current {way}" for mark, way in zip("⇑⇓⇐⇒", _WAYS, strict=True)},
}
"""`?` may stand in any rows, and the others only in marked ones."""
_KEY = MINIMAP_LEGEND | MARKS
_CLOCKWISE = ("north", "east", "south", "west")
_NO_ROUTE = " (no route from here)"
_MILESTONES_SHOWN = 12
_quote = json.JSONEncoder(ensure_ascii=False).encode


def quote(text: str) -> str:
    """Text of the game's, escaped so that it cannot pass for the harness's own words."""
    return _quote(text)


def opponent_text(opponent: Opponent) -> str:
    health = f"{opponent.hp_percent}%{_condition(opponent.status)}"
    return f"{opponent.species} Lv{opponent.level} at {health}"


def member_text(member: Member) -> str:
    health = f"{member.current_hp}/{member.max_hp} HP{_condition(member.status)}"
    return f"{member.nickname} Lv{member.level} at {health}"


def entry_text(entry: Entry) -> str:
    return f"{entry.label} ({entry.detail})" if entry.detail else entry.label


def describe(seen: Observation) -> str:
    return "\n".join(_lines(seen))


def describe_chart(chart: Chart) -> str:
    lines = [f"place: {chart.place} [{chart.map_id}]", *_grid(0, 0, chart.rows)]
    return "\n".join([*lines, *_contents(chart.occupants, chart.signs, chart.exits)])


def _lines(seen: Observation) -> Iterator[str]:
    yield f"scene: {_scene(seen.scene)}"
    if seen.overworld:
        yield from _overworld(seen.overworld)
    if seen.battle:
        yield from _battle(seen.battle, seen.fighter)
    if seen.dialog:
        yield f"dialog: {quote(seen.dialog.text)}"
    if seen.menu and seen.scene.mode == "naming":
        yield _keyboard(seen.menu)
    elif seen.menu:
        yield from _menu(seen.menu)
    for member in seen.party.members if seen.party else ():
        yield f"party slot {member.slot}: {_member(member)}"
    if seen.bag:
        yield from _listed("bag", (map(_item, seen.bag.items)))
    if trainer := seen.trainer:
        yield f"trainer: {quote(trainer.name)}, money {trainer.money}, badges {trainer.badges}"
    yield from _milestones(seen.milestones or [])


def _item(item: Item) -> str:
    return f"{item.name}{f' {item.teaches.name}' if item.teaches else ''} x{item.count}"


def _milestones(reached: list[str]) -> Iterator[str]:
    earlier = len(reached) - _MILESTONES_SHOWN
    shown = [f"{earlier} earlier", *reached[earlier:]] if earlier > 1 else reached
    yield from _listed("milestones", shown)


def _listed(heading: str, parts: Iterable[str]) -> Iterator[str]:
    if text := "; ".join(parts):
        yield f"{heading}: {text}"


def _condition(status: str | None) -> str:
    return "" if status in ("healthy", None) else f" ({status})"


def _scene(scene: Scene) -> str:
    if scene.mode == "unknown":
        return "unknown (not decoded: trust the frame)"
    if scene.waiting_for_dialog_advance:
        return f"{scene.mode}, text waits to be read"
    return f"{scene.mode}, {'ready for input' if scene.input_ready else 'not ready for input'}"


def _overworld(world: Overworld) -> Iterator[str]:
    size = f", {world.map_size.width}x{world.map_size.height} tiles" if world.map_size else ""
    gait = f", {world.gait}" if world.gait not in (None, "foot") else ""
    yield f"place: {world.place} [{world.position.map_id}]{size}"
    yield f"you: {world.position}, facing {world.facing}{gait}"
    if safari := world.safari:
        yield f"safari game: {safari.steps} steps and {safari.balls} balls left"
    if (minimap := world.minimap) and minimap.rows:
        yield from _grid(
            minimap.top_left.x, minimap.top_left.y, minimap.marked_rows or minimap.rows
        )
    if world.occupants is None:
        yield "people and objects: unknown"
    for gate in world.gates or ():
        arms = (f"{n} {way}" for n, way in zip(gate.arms, _CLOCKWISE, strict=True) if n)
        yield f"gate on the north-west corner of {gate}, arms {', '.join(arms)}"
    yield from _contents(world.occupants or [], world.signs or [], world.exits)


def _contents(occupants: list[Occupant], signs: list[Sign], exits: Exits | None) -> Iterator[str]:
    people = (f"{o.name} {o}{' (beaten)' if o.beaten else ''}" for o in occupants)
    yield from _listed("people and objects", people)
    yield from _listed("to read or use", (f"{sign.name or sign.kind} {sign}" for sign in signs))
    if exits:
        yield from _listed("exits", _exits(exits))


def _grid(left: int, top: int, rows: list[str]) -> Iterator[str]:
    columns = [str(x) for x in range(left, left + len(rows[0]))]
    digits = max(map(len, columns), default=0)
    # A column's number reads downward.
    for digit in range(digits):
        yield "     " + " ".join(column.rjust(digits)[digit] for column in columns)
    for y, row in enumerate(rows, top):
        yield f"{y:>4} {' '.join(row)}"
    shown = set("".join(rows))
    yield from _listed("key", (f"{k} {name}" for k, name in _KEY.items() if k in shown))


def _exits(exits: Exits) -> Iterator[str]:
    places = Counter(warp.destination for warp in exits.warps)
    for warp in exits.warps:
        lands = f" at {warp.lands_at}" if warp.lands_at and places[warp.destination] > 1 else ""
        note = " (walk_to cannot take it)" if warp.walk_to == "unsupported" else ""
        place = warp.place or warp.destination or "a place not yet decided"
        yield f"{warp} to {place}{lands}{note or _NO_ROUTE * (warp.reachable is False)}"
    for edge in exits.connections or ():
        crossing = f" at {edge.crossing}" if edge.crossing else ""
        note = _NO_ROUTE * (edge.reachable is False)
        yield f"{edge.direction} edge{crossing} to {edge.place or edge.destination}{note}"


def _battle(battle: Battle, fighter: Member | None) -> Iterator[str]:
    yield f"battle: {battle.kind}, {battle.phase.replace('_', ' ')}"
    for opponent in filter(None, (battle.opponent, battle.second_opponent)):
        yield f"opponent: {opponent_text(opponent)}, {'/'.join(opponent.types)}"
    if battle.partner:
        yield f"your partner's: {opponent_text(battle.partner)}"
    if fighter:
        yield f"yours: {member_text(fighter)}"
    yield from _listed("moves", map(_move, battle.moves))


def _move(move: Move) -> str:
    facts = [move.type]
    if move.power:
        facts.append(f"power {move.power}")
    if move.accuracy not in (None, 0, 100):
        facts.append(f"{move.accuracy}% to hit")
    if move.effect not in (None, "hit"):
        facts.append(f"{move.effect}")
    if move.matchups and set(move.matchups) != {1}:
        facts.append("/".join(f"×{factor:g}" for factor in move.matchups))
    return f"{move.name} ({', '.join(facts)}, PP {move.pp}/{move.max_pp})"


def _menu(menu: Menu) -> Iterator[str]:
    amount = "" if menu.amount is None else f", amount {menu.amount}"
    yield " ".join([f"menu: {menu.menu_id}{amount}", *map(quote, menu.text or ())])
    for index, entry in enumerate(menu.entries):
        yield f"  {'>' if index == menu.cursor else ' '} [{entry.id}] {entry_text(entry)}"


def _keyboard(menu: Menu) -> str:
    """Its entries are facts, and a list of them would read as choices."""
    facts = (f"{e.id} {quote(e.label)}{f' ({e.detail})' if e.detail else ''}" for e in menu.entries)
    return f"keyboard, for enter_text: {'; '.join(facts)}"


def _member(member: Member) -> str:
    if member.is_egg:
        return "an egg"
    if member.types is None or member.moves is None:
        return member_text(member)
    kind = "/".join(member.types)
    if member.nickname != member.species:
        kind = f"{member.species}, {kind}"
    held = f", holds {member.held_item}" if member.held_item else ""
    moves = ", ".join(f"{move.name} {move.pp}/{move.max_pp}" for move in member.moves)
    return f"{member_text(member)}, {kind}{held}; {moves}"
