"""A decoded observation as arrays. Whatever is unknown or does not apply is -1."""

import zlib
from collections.abc import Sequence
from typing import Any, get_args

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from clankie.contracts import Mode, Observation
from clankie.contracts.observations import Condition, Direction, Overworld
from clankie.contracts.text import MINIMAP_LEGEND

_RADIUS = 12
_SIDE = 2 * _RADIUS + 1
_MODES = list(Mode)
_DIRECTIONS = get_args(Direction)
_CONDITIONS = get_args(Condition)
_TILES = np.full(256, -1, np.int8)
_TILES[[*map(ord, MINIMAP_LEGEND)]] = range(len(MINIMAP_LEGEND))
_SHAPES = {
    "scene": (3,),
    "position": (4,),
    "menu": (3,),
    "party": (6, 5),
    "opponent": (4,),
    "trainer": (2,),
}


def main_milestones(milestones: Sequence[str]) -> tuple[str, ...]:
    """The opening, the towns, the badges and the ending: a trained policy needs a fixed array."""
    opening = milestones.index("first_badge") if "first_badge" in milestones else len(milestones)
    kinds = ("_badge", "_city", "_town", "_island", "_plateau", "champion")
    return (*milestones[:opening], *(m for m in milestones[opening:] if m.endswith(kinds)))


def space(milestones: Sequence[str]) -> spaces.Space[Any]:
    boxes: dict[str, spaces.Space[Any]] = {
        name: spaces.Box(-1, 2**31 - 1, shape, np.int32) for name, shape in _SHAPES.items()
    }
    boxes["minimap"] = spaces.Box(-1, len(MINIMAP_LEGEND) - 1, (_SIDE, _SIDE), np.int8)
    boxes["milestones"] = spaces.Box(-1, 1, (len(milestones),), np.int8)
    return spaces.Dict(boxes)


def encode(seen: Observation, milestones: Sequence[str]) -> dict[str, NDArray[Any]]:
    arrays: dict[str, NDArray[Any]] = {
        name: np.full(shape, -1, np.int32) for name, shape in _SHAPES.items()
    }
    arrays["minimap"] = np.full((_SIDE, _SIDE), -1, np.int8)
    arrays["milestones"] = np.full(len(milestones), -1, np.int8)
    scene = seen.scene
    mode = _MODES.index(scene.mode)
    arrays["scene"][:] = mode, scene.input_ready, scene.waiting_for_dialog_advance
    if world := seen.overworld:
        at = world.position
        arrays["position"][:] = _number(at.map_id), at.x, at.y, _DIRECTIONS.index(world.facing)
        _draw(world, arrays["minimap"])
    if menu := seen.menu:
        cursor = -1 if menu.cursor is None else menu.cursor
        arrays["menu"][:] = _number(menu.menu_id), cursor, len(menu.entries)
    for row, m in zip(arrays["party"], seen.party.members if seen.party else (), strict=False):
        row[:] = m.species_id, m.level, m.current_hp, m.max_hp, _CONDITIONS.index(m.status)
    if seen.battle:
        foe = seen.battle.opponent
        condition = _CONDITIONS.index(foe.status)
        arrays["opponent"][:] = foe.species_id, foe.level, foe.hp_percent, condition
    if seen.trainer:
        arrays["trainer"][:] = min(seen.trainer.money, 2**31 - 1), seen.trainer.badges
    if seen.milestones is not None:
        arrays["milestones"][:] = [milestone in seen.milestones for milestone in milestones]
    return arrays


def _number(name: str) -> int:
    return zlib.crc32(name.encode()) >> 1


def _draw(world: Overworld, window: NDArray[np.int8]) -> None:
    """The minimap with the player at its centre."""
    if minimap := world.minimap:
        left = minimap.top_left.x - world.position.x + _RADIUS
        top = minimap.top_left.y - world.position.y + _RADIUS
        for y, row in enumerate(minimap.rows, top):
            window[y, left : left + len(row)] = _TILES[np.frombuffer(row.encode(), np.uint8)]
