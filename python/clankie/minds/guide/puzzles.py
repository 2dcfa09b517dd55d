"""The puzzles that are solved by trying and looking."""

from collections import Counter
from dataclasses import dataclass

from clankie.minds.guide.player import Player, Script, Tile, beside
from clankie.minds.guide.travel import Go, Talk, reach


def _is_open(player: Player, gate: Tile) -> bool:
    minimap = player.world.minimap
    return minimap is not None and minimap.at(*gate) not in ("#", None)


@dataclass(frozen=True)
class Switch:
    """Work a switch until the gate at `opens`, which is in sight of it, stands open."""

    place: str
    x: int
    y: int
    opens: Tile

    def run(self, player: Player) -> Script:
        yield from reach(player, self.place)
        for _ in range(2):
            if not _is_open(player, self.opens):
                yield from Talk(self.place, self.x, self.y).run(player)
        return _is_open(player, self.opens)


@dataclass(frozen=True)
class Bins:
    """One bin hides a switch, and a bin beside it the second. A wrong second hides both anew."""

    place: str
    bins: tuple[Tile, ...]
    opens: Tile

    def run(self, player: Player) -> Script:
        yield from reach(player, self.place)
        heard: dict[Tile, str] = {}
        answers: Counter[str] = Counter()
        while not _is_open(player, self.opens):
            if len(heard) == len(self.bins):
                heard.clear()
            at = player.world.position
            left = (spot for spot in self.bins if spot not in heard)
            spot = min(left, key=lambda spot: abs(spot[0] - at.x) + abs(spot[1] - at.y))
            if not (yield from Talk(self.place, *spot).run(player)):
                return False
            heard[spot] = _last_box(player)
            answers[heard[spot]] += 1
            # In any language, an empty bin's answer is the one that is heard again and again.
            usual, times = answers.most_common(1)[0]
            if times > 1 and heard[spot] != usual and not _is_open(player, self.opens):
                yield from Talk(self.place, *self._beside(spot)).run(player)
                heard.clear()
        return True

    def _beside(self, first: Tile) -> Tile:
        others = (spot for spot in self.bins if spot != first)
        return min(others, key=lambda spot: abs(spot[0] - first[0]) + abs(spot[1] - first[1]))


@dataclass(frozen=True)
class Beams:
    """Tread on floor switches, the least tried first, until the way to `goal` is clear."""

    place: str
    switches: tuple[Tile, ...]
    goal: Tile

    def run(self, player: Player) -> Script:
        tried: Counter[Tile] = Counter()
        while (yield from reach(player, self.place)) and not player.nearest({self.goal}):
            at = player.world.position
            near = [it for it in self.switches if it != (at.x, at.y) and player.nearest({it})]
            if not near or tried.total() > 8 * len(self.switches):
                return False
            tried[switch := min(near, key=tried.__getitem__)] += 1
            yield from Go(self.place, *switch).run(player)
        return True


@dataclass(frozen=True)
class Ice:
    """Tread once on every tile of thin ice between the stairs at `start` and those at `end`."""

    place: str
    start: Tile
    end: Tile

    def run(self, player: Player) -> Script:
        if not (yield from Go(self.place, *self.start).run(player)):
            return False
        minimap = player.world.minimap
        assert minimap
        left, top = minimap.top_left.x, minimap.top_left.y
        rows = enumerate(minimap.marked_rows or (), top)
        ice = {(x, y) for y, row in rows for x, mark in enumerate(row, left) if mark == ":"}
        path = _cover(
            [self.start], {at for at in ice if self.end[1] < at[1] < self.start[1]}, self.end
        )
        for before, (x, y), after in zip(path, path[1:], [*path[2:], None], strict=False):
            corner = after is None or (before[0] != after[0] and before[1] != after[1])
            if corner and not (yield from Go(self.place, x, y).run(player)):
                return False
        return True


def _cover(path: list[Tile], left: set[Tile], end: Tile) -> list[Tile]:
    """`path`, carried on over all of `left` to `end`. Empty if that cannot be done."""
    for step in beside(path[-1]):
        if step == end and not left:
            return [*path, end]
        if step in left and (whole := _cover([*path, step], left - {step}, end)):
            return whole
    return []


def _last_box(player: Player) -> str:
    """The last thing that the effect line quotes."""
    return "".join(player.last.effect.split('"')[-2:-1]) if player.last else ""
