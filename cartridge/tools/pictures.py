"""Reads the palette, the font and the drawings in art/. docs/practice.md gives the format."""

import math
from collections.abc import Iterator
from pathlib import Path

CLEAR = "."
SHADOW = "-"
LIGHT = (-0.45, -0.65, 0.61)
SIDES = ((0, -1), (0, 1), (-1, 0), (1, 0))

Point = tuple[int, int]


def statements(path: Path) -> Iterator[tuple[list[str], list[str]]]:
    """Each command's words, with the rows (lines that start with `|`) that follow it."""
    found: list[tuple[list[str], list[str]]] = []
    for line in map(str.strip, path.read_text(encoding="utf-8").splitlines()):
        if line.startswith("|"):
            found[-1][1].append(line[1:])
        elif line and not line.startswith("//"):
            found.append((line.split(), []))
    return iter(found)


class Picture:
    """Pixels, each a letter of the palette. Clear ones are not stored."""

    def __init__(self, width: int, height: int, kind: str = "art") -> None:
        self.width, self.height, self.kind = width, height, kind
        self.pixels: dict[Point, str] = {}

    def tile(self, left: int, top: int) -> str:
        """The 8x8 pixels from this corner, row by row."""
        get = self.pixels.get
        return "".join(get((left + x, top + y), CLEAR) for y in range(8) for x in range(8))

    def repeated(self, x: int, y: int) -> str:
        """The pixel at this place when the picture covers the plane."""
        return self.pixels.get((x % self.width, y % self.height), CLEAR)


class Studio:
    """All the art, by name."""

    def __init__(self, folder: Path, *more: Path) -> None:
        self.colours = {CLEAR: "101018"}
        self.shades: dict[str, str] = {}
        for (letter, colour, shade, *_), _ in statements(folder / "palette.txt"):
            self.colours[letter], self.shades[letter] = colour, shade
        self.glyphs = {" ": [CLEAR * 3]}
        for letters, rows in statements(folder / "font.txt"):
            columns = zip(*(row.split() for row in rows), strict=True)
            self.glyphs.update(zip(letters, map(list, columns), strict=True))
        self.pictures: dict[str, Picture] = {}
        for each in (folder, *more):
            for path in sorted(each.glob("*.art")):
                self._read(path)

    def put(self, picture: Picture, x: int, y: int, colour: str) -> None:
        """Paint one pixel. A shadow darkens what is there, or waits for something to fall on."""
        if colour == CLEAR or not (0 <= x < picture.width and 0 <= y < picture.height):
            return
        if colour == SHADOW:
            colour = self.shades.get(picture.pixels.get((x, y), CLEAR), SHADOW)
        picture.pixels[x, y] = colour

    def _read(self, path: Path) -> None:
        picture = Picture(0, 0)
        for (command, *words), rows in statements(path):
            if command in {"art", "sprite", "backdrop"}:
                picture = self.pictures[words[0]] = Picture(int(words[1]), int(words[2]), command)
                strokes = list(_grid(rows, 0, 0))
            elif command == "at":
                strokes = list(_grid(rows, *map(int, words)))
            else:
                strokes = list(self._strokes(picture, command, words))
            for (x, y), colour in strokes:
                self.put(picture, x, y, colour)

    def _strokes(self, on: Picture, command: str, words: list[str]) -> Iterator[tuple[Point, str]]:
        first, rest = words[0] if words else "", words[1:]
        pixels = on.pixels
        match command:
            case "rect":
                yield from _rect(first, *map(int, rest))
            case "ball":
                yield from _ball(first, *map(int, rest))
            case "poly":
                yield from _poly(first, list(map(int, rest)))
            case "text":
                yield from self._text(first, " ".join(rest[3:]), *map(int, rest[:3]))
            case "stamp":
                for left, top in _pairs(list(map(int, rest or ["0", "0"]))):
                    source = self.pictures[first].pixels
                    yield from (((left + x, top + y), c) for (x, y), c in source.items())
            case "texture":
                cloth = self.pictures[rest[0]]
                yield from ((at, cloth.repeated(*at)) for at, c in pixels.items() if c == first)
            case "swap":
                table = str.maketrans(first, rest[0])
                yield from ((at, c.translate(table)) for at, c in pixels.items())
            case "mirror":
                yield from (((on.width - 1 - x, y), c) for (x, y), c in pixels.items())
            case "outline":
                body = {at for at, c in pixels.items() if c != SHADOW}
                around = {(x + dx, y + dy) for x, y in body for dx, dy in SIDES}
                yield from ((at, first) for at in around - body)
            case _:
                message = f"unknown drawing command {command!r}"
                raise ValueError(message)

    def _text(self, ramp: str, text: str, *place: int) -> Iterator[tuple[Point, str]]:
        left, top, scale = place
        for letter in text:
            rows = self.glyphs[letter]
            for (x, y), ink in _grid(rows, 0, 0):
                if ink != CLEAR:
                    colour = ramp[min(y * len(ramp) // 7, len(ramp) - 1)]
                    yield from _rect(colour, left + x * scale, top + y * scale, scale + 1, scale)
            left += (len(rows[0]) + 1) * scale + 1


def _pairs(numbers: list[int]) -> list[Point]:
    return list(zip(numbers[::2], numbers[1::2], strict=True))


def _grid(rows: list[str], left: int, top: int) -> Iterator[tuple[Point, str]]:
    for y, row in enumerate(rows):
        for x, colour in enumerate(row):
            yield (left + x, top + y), colour


def _rect(ramp: str, left: int, top: int, width: int, height: int) -> Iterator[tuple[Point, str]]:
    """Bands of colour from top to bottom. Tall bands are dithered into each other."""
    dither = 2 if height >= 8 * len(ramp) else 0
    for y in range(height):
        for x in range(width):
            band = min(y + (x + y) % 2 * dither, height - 1) * len(ramp) // height
            yield (left + x, top + y), ramp[band]


def _ball(ramp: str, cx: int, cy: int, rx: int, ry: int) -> Iterator[tuple[Point, str]]:
    """An ellipse lit from the upper left, shaded from the ramp's first colour to its last."""
    for y in range(cy - ry, cy + ry):
        for x in range(cx - rx, cx + rx):
            u, v = (x + 0.5 - cx) / rx, (y + 0.5 - cy) / ry
            if (depth := 1 - u * u - v * v) >= 0:
                lit = u * LIGHT[0] + v * LIGHT[1] + math.sqrt(depth) * LIGHT[2]
                level = int((lit + 0.2) / 1.4 * len(ramp))
                yield (x, y), ramp[max(0, min(level, len(ramp) - 1))]


def _poly(colour: str, numbers: list[int]) -> Iterator[tuple[Point, str]]:
    corners = _pairs(numbers)
    edges = list(zip(corners, corners[1:] + corners[:1], strict=True))
    for y in range(min(numbers[1::2]), max(numbers[1::2])):
        crossings = sorted(
            round(ax + (y + 0.5 - ay) * (bx - ax) / (by - ay))
            for (ax, ay), (bx, by) in edges
            if (ay <= y) != (by <= y)
        )
        for start, end in _pairs(crossings):
            yield from (((x, y), colour) for x in range(start, end))
