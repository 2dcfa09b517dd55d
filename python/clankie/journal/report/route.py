"""Where a run went and where its turns were spent, as marks on the regions' pictures."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from math import sqrt

from clankie.emulator import Emulator
from clankie.journal.entries import Stage, TurnEntry
from clankie.journal.report.regions import Picture, Regions, Spot

PERIODS = 8
"""The way is coloured by the part of the run in which it was first taken."""
_CELL = 8
# Tiles that the player may cover, other than in a straight line, between two changes of buttons.
_STRIDE = 3


class Way:
    """The lines between one known position and the next, each with the turn that first took it."""

    def __init__(self, regions: Regions) -> None:
        self.lines: dict[tuple[Spot, Spot, bool], int] = {}
        """True if the player is known to have walked along it."""
        self.turn = 0
        self._regions = regions
        self._last: Spot | None = None
        self._in_sight = False

    def follow(self, emulator: Emulator) -> None:
        """A replay calls this whenever the buttons change."""
        position = self._regions.decoder.position(emulator._native)
        if position and (spot := self._regions.spot(*position)):
            self.reach(spot, in_sight=self._regions.is_outdoors(position[0]))

    def reach(self, spot: Spot, *, in_sight: bool = False) -> None:
        if (last := self._last) and last != spot and last.region == spot.region:
            across, along = sorted((abs(spot.x - last.x), abs(spot.y - last.y)))
            walked = along <= _STRIDE or (in_sight and self._in_sight and across <= 1)
            self.lines.setdefault((min(last, spot), max(last, spot), walked), self.turn)
        self._last, self._in_sight = spot, in_sight


@dataclass(frozen=True)
class Sheet:
    """One region, for the page."""

    picture: Picture
    paths: list[tuple[int, bool, str]]
    """The period, whether it was walked, and an SVG path."""
    heat: list[tuple[float, float, float, str]]
    """A circle's centre, radius and words."""
    names: list[tuple[Spot, str, bool]]
    """With whether each would cover an earlier one, until the map is zoomed."""
    milestones: list[tuple[Spot, str]]
    turns: int


class Route:
    def __init__(self, regions: Regions) -> None:
        self.regions = regions
        self.way = Way(regions)
        """From the journal's positions, unless a replay puts its own in its place."""
        self.traced = False
        self._spent: Counter[tuple[Spot, str]] = Counter()
        self._names: dict[int, str] = {}
        self._milestones: list[tuple[Spot, str]] = []
        self._here: tuple[Spot, str] | None = None

    def add(self, entry: TurnEntry) -> None:
        """A turn in a battle or a menu was spent wherever the map was last seen."""
        if not (evidence := entry.evidence):
            return
        self.way.turn = entry.turn.turn
        self._see(evidence.decision)
        if self._here:
            self._spent[self._here] += 1
        self._see(evidence.post_action)
        if self._here:
            self._milestones += ((self._here[0], name) for name in entry.turn.milestones)

    def sheets(self, turns: int) -> list[Sheet]:
        """The region with the most turns comes first."""
        by_region: Counter[int] = Counter()
        for (spot, _), count in self._spent.items():
            by_region[spot.region] += count
        middles = [(self.regions.middle(number), name) for number, name in self._names.items()]
        return [
            Sheet(
                picture := self.regions.draw(region),
                [*self._paths(region, turns)],
                self._heat(region, max(picture.width, picture.height) / 30),
                _spaced(
                    [(spot, name) for spot, name in middles if spot and spot.region == region],
                    max(picture.width, picture.height) / 100,
                ),
                [(spot, name) for spot, name in self._milestones if spot.region == region],
                count,
            )
            for region, count in by_region.most_common()
        ]

    def _see(self, stage: Stage | None) -> None:
        match stage and stage.position:
            case {"mapId": str(map_id), "x": int(x), "y": int(y)} if stage:
                number = self.regions.numbers.get(map_id, -1)
                name = str(stage.part("overworld").get("place") or map_id)
                # Only a script leads to some maps, such as a ship's.
                if spot := self.regions.spot(number, x, y) or (self._here and self._here[0]):
                    self._here = spot, name
                    self.way.reach(spot)
                if self.regions.is_outdoors(number):
                    self._names[number] = name

    def _paths(self, region: int, turns: int) -> Iterator[tuple[int, bool, str]]:
        paths = defaultdict(list)
        for (a, b, walked), turn in self.way.lines.items():
            if a.region == region:
                period = min(turn * PERIODS // turns, PERIODS - 1)
                paths[walked, period].append(f"M{a.x} {a.y}L{b.x} {b.y}")
        for (walked, period), lines in sorted(paths.items()):
            yield period, walked, "".join(lines)

    def _heat(self, region: int, largest: float) -> list[tuple[float, float, float, str]]:
        """A circle for each cell of a grid, with an area in proportion to its turns."""
        cells = defaultdict(list)
        for (spot, name), count in self._spent.most_common():
            if spot.region == region:
                cells[spot.x // _CELL, spot.y // _CELL].append((spot, name, count))
        totals = {cell: sum(count for *_, count in found) for cell, found in cells.items()}
        most, circles = max(totals.values()), []
        for cell, found in cells.items():
            total, places = totals[cell], Counter[str]()
            for _, name, count in found:
                places[name] += count
            x = sum(spot.x * count for spot, _, count in found) / total
            y = sum(spot.y * count for spot, _, count in found) / total
            words = "\n".join(f"{name}: {count:,}" for name, count in places.most_common())
            circles.append((x, y, largest * sqrt(total / most), words))
        return sorted(circles, key=lambda circle: -circle[2])


def _spaced(names: list[tuple[Spot, str]], letter: float) -> list[tuple[Spot, str, bool]]:
    """`letter` is the width of one. Towns go before routes, whose names end in a number."""
    placed: list[tuple[Spot, str, bool]] = []
    for spot, name in sorted(names, key=lambda it: it[1][-1:].isdigit()):
        covers = any(
            abs(at.y - spot.y) < 1.5 * letter
            and abs(at.x - spot.x) < letter * (len(name) + len(other)) / 2.2
            for at, other, hidden in placed
            if not hidden
        )
        placed.append((spot, name, covers))
    return placed
