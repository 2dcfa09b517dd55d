"""What the explorer has seen of one map."""

from collections import Counter, deque
from collections.abc import Iterator

from clankie.contracts.observations import Occupant, Overworld

Tile = tuple[int, int]

# What the screen shows around the player. People beyond it may not be listed.
_SIGHT_X, _SIGHT_Y = 7, 5
_STEPS = {"^": (0, -1), "v": (0, 1), "<": (-1, 0), ">": (1, 0)}
_OPEN = '."*'
_BARRED = 2


class Chart:
    def __init__(self) -> None:
        self.occupants: dict[int, Occupant] = {}
        self.neighbours: set[str] = set()
        """The maps behind the exits that were last within reach."""
        self.looked_at: set[Tile] = set()
        self.turned_back: Counter[Tile] = Counter()
        """How often a script has stopped a walk on each tile."""
        self._ground: dict[Tile, str] = {}
        self._size = (0, 0)

    def update(self, world: Overworld) -> None:
        x, y = world.position.x, world.position.y
        if world.map_size:
            self._size = (world.map_size.width, world.map_size.height)
        if minimap := world.minimap:
            for row, line in enumerate(minimap.rows, minimap.top_left.y):
                for column, ground in enumerate(line, minimap.top_left.x):
                    self._ground[column, row] = "." if ground == "@" else ground
        sight = {
            (x + dx, y + dy)
            for dx in range(-_SIGHT_X, _SIGHT_X + 1)
            for dy in range(-_SIGHT_Y, _SIGHT_Y + 1)
        }
        self.looked_at |= sight
        elsewhere = {key: o for key, o in self.occupants.items() if (o.x, o.y) not in sight}
        self.occupants = elsewhere | {o.local_id: o for o in world.occupants or ()}

    def distances(self, start: Tile) -> dict[Tile, int]:
        """Steps to each tile that can be reached or faced, taking uncharted ground for open."""
        steps, queue, entered = {start: 0}, deque([start]), {start}
        while queue:
            tile = queue.popleft()
            for near, enter in self._around(tile):
                steps.setdefault(near, steps[tile] + 1)
                if enter and near not in entered:
                    entered.add(near)
                    queue.append(near)
        return steps

    def unexplored(self, tile: Tile) -> bool:
        return tile not in self.looked_at and self._ground.get(tile, "#") in _OPEN

    def _around(self, tile: Tile) -> Iterator[tuple[Tile, bool]]:
        width, height = self._size
        for ledge, (dx, dy) in _STEPS.items():
            x, y = tile[0] + dx, tile[1] + dy
            ground = self._ground.get((x, y), "." if 0 <= x < width and 0 <= y < height else "#")
            if ground in (ledge, "="):
                yield (x + dx, y + dy), ground == ledge
            else:
                yield (x, y), ground in _OPEN and self.turned_back.get((x, y), 0) < _BARRED
