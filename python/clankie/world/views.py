"""What the wire shows, as an observation. Whatever it leaves out stays unknown."""

from pydantic import ValidationError

from clankie.contracts.observations import (
    Connection,
    Dialog,
    Direction,
    Exits,
    Member,
    Menu,
    Minimap,
    Mode,
    Neighbour,
    Observation,
    Occupant,
    Overworld,
    Party,
    Point,
    Position,
    Scene,
    Surroundings,
    Warp,
)
from clankie.world import wire

_MODES = ("overworld", "dialog", "menu", "naming", "cutscene", "battle")
_STEPS: dict[Direction, tuple[int, int]] = {
    "north": (0, -1),
    "south": (0, 1),
    "west": (-1, 0),
    "east": (1, 0),
}


def unbordered(at: Point | wire.Place | wire.Npc) -> Point:
    return Point(x=at.x - wire.BORDER, y=at.y - wire.BORDER)


def observation(seen: wire.Observed) -> Observation:
    schema = wire.ADAPTERS.get((seen.game_id, seen.adapter_version))
    if schema is None or not seen.scene.decoded or seen.scene.mode not in _MODES:
        return _undecoded(seen)
    scene = Scene(
        mode=Mode(seen.scene.mode),
        input_ready=seen.scene.input_ready,
        waiting_for_dialog_advance=seen.scene.waiting_for_advance,
    )
    if seen.state is None:
        return Observation(frame=seen.frame, scene=scene)
    try:
        state = schema.model_validate(seen.state)
    except ValidationError:
        return _undecoded(seen)
    lines = getattr(state, "dialog_lines", None)
    return Observation(
        frame=seen.frame,
        scene=scene,
        overworld=state.overworld and _overworld(state.overworld, state, seen.minimap),
        # The games leave old text in memory, so lines are a dialog only where the scene agrees.
        dialog=Dialog(lines=lines) if lines and scene.mode is Mode.DIALOG else None,
        menu=_menu(getattr(state, "menu", None), scene.mode),
        party=Party(members=[_member(member, seen.game_id) for member in state.party]),
    )


def _undecoded(seen: wire.Observed) -> Observation:
    scene = Scene(mode=Mode.UNKNOWN, input_ready=False, waiting_for_dialog_advance=False)
    return Observation(frame=seen.frame, scene=scene)


def _menu(menu: wire.Menu | None, mode: Mode) -> Menu | None:
    if menu is None or mode not in (Mode.MENU, Mode.NAMING, Mode.BATTLE):
        return None
    cursor = menu.cursor if menu.cursor < len(menu.entries) else None
    return Menu(menu_id=menu.menu_id, cursor=cursor, entries=menu.entries)


def _member(member: wire.Member, game: str) -> Member:
    name = f"{game}-species-{member.species_id}"
    return Member(
        **member.model_dump(exclude={"move_ids"}, by_alias=False),
        species=name,
        nickname=name,
        status=None if member.current_hp else "fainted",
        types=None,
        moves=None,
    )


def _overworld(place: wire.Place, state: wire.State, chart: wire.Minimap | None) -> Overworld:
    here = Position(map_id=place.map_id, **vars(unbordered(place)))
    minimap = exits = None
    if chart and chart.top_left.map_id == place.map_id:
        minimap = Minimap(top_left=unbordered(chart.top_left), rows=chart.rows)
        edges: list[wire.Connection] | None = getattr(state, "connections", None)
        exits = Exits(
            warps=[
                Warp(**vars(unbordered(way.at)), destination=way.to, walk_to=way.walk_to)
                for way in chart.exits
            ],
            connections=None if edges is None else [Connection(**vars(edge)) for edge in edges],
        )
    npcs: list[wire.Npc] | None = getattr(state, "npcs", None)
    return Overworld(
        position=here,
        place=place.map_id,
        facing=place.facing,
        map_size=getattr(state, "map_size", None),
        surroundings=minimap and _surroundings(minimap, here, place.facing),
        minimap=minimap,
        occupants=None if npcs is None else [_occupant(npc) for npc in npcs],
        exits=exits,
    )


def _occupant(npc: wire.Npc) -> Occupant:
    return Occupant(**{**vars(npc), **vars(unbordered(npc))}, name="a person or object")


def _surroundings(minimap: Minimap, here: Point, facing: Direction) -> Surroundings | None:
    tiles: dict[str, Neighbour] = {}
    for direction, (dx, dy) in _STEPS.items():
        x, y = here.x + dx, here.y + dy
        if (ground := minimap.at(x, y)) is None:
            return None
        tiles[direction] = Neighbour(x=x, y=y, passable=ground != "#")
    return Surroundings(**tiles, ahead=tiles[facing])
