"""Paints the maps in maps/ and cuts them into cells. docs/practice.md gives the format."""

import math
from dataclasses import dataclass, field
from pathlib import Path

from pictures import SHADOW, Picture, Point, Studio, statements

CELL = 16
MARGIN = 8
"""Cells of border around a sheet: more than the camera can see."""
CORNER = 7
"""The radius, in pixels, of a rim's corners."""
WOBBLE = "0001111000011100"

Tile = tuple[str, str]
"""8x8 pixels in each of the two phases of animation."""


@dataclass(frozen=True)
class Key:
    """What a letter on a map stands for."""

    is_ground: bool
    art: str
    options: dict[str, str]


@dataclass(frozen=True)
class Cell:
    """Four tiles under the people, four over them, and the rules of the spot."""

    tiles: tuple[Tile, ...]
    kind: str
    solid: bool
    elevation: int


@dataclass
class Sheet:
    """Maps that join from north to south, painted as one so that no seam shows."""

    rows: list[str] = field(default_factory=list)
    maps: dict[str, range] = field(default_factory=dict)


class Atlas:
    """The sheets of one file, which share a legend and a tileset."""

    def __init__(self, studio: Studio, path: Path) -> None:
        self.studio = studio
        self.legend: dict[str, Key] = {}
        self.sheets: list[Sheet] = []
        for (command, name, *words), rows in statements(path):
            if command == "map":
                if words != ["below"]:
                    self.sheets.append(Sheet())
                sheet = self.sheets[-1]
                sheet.maps[name] = range(len(sheet.rows), len(sheet.rows) + len(rows))
                sheet.rows += rows
            else:
                options = dict(word.partition("=")[::2] for word in words[1:])
                self.legend[name] = Key(command == "ground", words[0], options)
        self.border = next(k for k, key in self.legend.items() if "border" in key.options)

    def cells(self, sheet: Sheet) -> list[list[Cell]]:
        """The sheet with its margin, row by row."""
        side = self.border * MARGIN
        rows = [side + row + side for row in sheet.rows]
        cap = [self.border * len(rows[0])] * MARGIN
        rows = cap + rows + cap
        letters = {(x, y): letter for y, row in enumerate(rows) for x, letter in enumerate(row)}
        first, second = (self._paint(letters, phase) for phase in ("", "_b"))

        def cell(x: int, y: int) -> Cell:
            corners = [(x * CELL + dx, y * CELL + dy) for dy in (0, 8) for dx in (0, 8)]
            layers = zip(first, second, strict=True)
            tiles = tuple((a.tile(*at), b.tile(*at)) for a, b in layers for at in corners)
            options = self.legend[letters[x, y]].options
            kind, elevation = options.get("kind", "floor"), int(options.get("height", 3))
            return Cell(tiles, kind, "solid" in options, elevation)

        return [[cell(x, y) for x in range(len(rows[0]))] for y in range(len(rows))]

    def _art(self, key: Key, phase: str) -> Picture:
        return self.studio.pictures.get(key.art + phase) or self.studio.pictures[key.art]

    def _paint(self, letters: dict[Point, str], phase: str) -> tuple[Picture, Picture]:
        width, height = ((n + 1) * CELL for n in max(letters))
        under, over = Picture(width, height), Picture(width, height)
        grounds = {
            at: letter
            if self.legend[letter].is_ground
            else self.legend[letter].options.get("on", ".")
            for at, letter in letters.items()
        }
        for at in letters:
            self._paint_ground(under, grounds, at, phase)
        covered: set[tuple[Point, str]] = set()
        for (x, y), letter in letters.items():
            key = self.legend[letter]
            if key.is_ground or ((x, y), letter) in covered:
                continue
            across, down = map(int, key.options.get("size", "1x1").split("x"))
            covered |= {((x + i, y + j), letter) for i in range(across) for j in range(down)}
            art = self._art(key, phase)
            top = (y + down) * CELL - art.height
            for (dx, dy), colour in art.pixels.items():
                hangs = "over" in key.options or top + dy < y * CELL
                behind = letters.get((x + dx // CELL, (top + dy) // CELL), self.border)
                hides = hangs and "solid" not in self.legend[behind].options and colour != SHADOW
                self.studio.put(over if hides else under, x * CELL + dx, top + dy, colour)
        return under, over

    def _paint_ground(self, on: Picture, grounds: dict[Point, str], at: Point, phase: str) -> None:
        key = self.legend[grounds[at]]
        art, base = self._art(key, phase), self._art(self.legend["."], phase)
        rim, friends = key.options.get("rim", ""), grounds[at] + key.options.get("joins", "")
        edges = {
            (dx, dy)
            for dx in (-1, 0, 1)
            for dy in (-1, 0, 1)
            if rim and grounds.get((at[0] + dx, at[1] + dy), grounds[at]) not in friends
        }
        for y in range(CELL):
            for x in range(CELL):
                depth = _depth(edges, x, y, wild="wild" in key.options) if edges else CELL
                colour = rim[depth] if depth < len(rim) else art.repeated(x, y)
                spot = at[0] * CELL + x, at[1] * CELL + y
                on.pixels[spot] = base.repeated(x, y)
                self.studio.put(on, *spot, colour)


def _depth(edges: set[Point], x: int, y: int, *, wild: bool) -> int:
    """How far a cell's pixel lies from the neighbours that are of another ground."""
    (sx, dx), (sy, dy) = ((-1, n) if n < CELL // 2 else (1, CELL - 1 - n) for n in (x, y))
    beside, above = (sx, 0) in edges, (0, sy) in edges
    if beside and above:
        depth = CORNER - math.sqrt((CORNER - dx) ** 2 + (CORNER - dy) ** 2)
    elif beside or above:
        along, depth = (y, dx) if beside else (x, dy)
        depth -= wild * int(WOBBLE[along])
    else:
        depth = math.sqrt(dx * dx + dy * dy) if (sx, sy) in edges else CELL
    return max(0, round(depth))
