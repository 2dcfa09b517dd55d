"""Turns art and maps into C: `convert.py FOLDER MAPS ART...` writes assets.c and assets.h."""

import sys
from collections.abc import Iterable
from pathlib import Path

from pictures import CLEAR, Picture, Studio
from sheets import MARGIN, Atlas, Tile

BLANK = (CLEAR * 64, CLEAR * 64)
MOST_TILES = 512
"""What fits in the half of background memory that the text canvas leaves."""


def braces(values: Iterable[object]) -> str:
    """A C initialiser."""
    return "{" + ", ".join(map(str, values)) + "}"


class Assets:
    """The C source and its header, as they grow."""

    def __init__(self, studio: Studio) -> None:
        self.studio = studio
        self.index = {letter: index for index, letter in enumerate(studio.colours)}
        self.source = ['#include "assets.h"']
        self.header = ["#pragma once", '#include "art.h"']

    def define(self, declaration: str, values: Iterable[object]) -> None:
        """Add one constant."""
        self.header.append(f"extern const {declaration};")
        self.source.append(f"const {declaration} = {braces(values)};")

    def pixels(self, name: str, tiles: Iterable[str]) -> None:
        """Add tiles of 8 bits a pixel."""
        data = bytes(self.index[letter] for tile in tiles for letter in tile)
        words = (int.from_bytes(data[at : at + 4], "little") for at in range(0, len(data), 4))
        self.define(f"u32 {name}[]", list(map(hex, words)) or [0])

    def tileset(self, name: str, used: Iterable[Tile]) -> dict[Tile, int]:
        """Add each distinct tile once: the blank one, the animated ones, then the rest."""
        tiles = sorted({BLANK, *used}, key=lambda tile: (tile != BLANK, tile[0] == tile[1], tile))
        if len(tiles) > MOST_TILES:
            sys.exit(f"{name} needs {len(tiles)} tiles, and {MOST_TILES} fit")
        moving = [second for first, second in tiles if first != second]
        self.pixels(f"{name}_tiles", (first for first, _ in tiles))
        self.pixels(f"{name}_moved", moving)
        self.define(
            f"Tileset {name}_set", [f"{name}_tiles", f"{name}_moved", len(tiles), len(moving)]
        )
        return {tile: number for number, tile in enumerate(tiles)}

    def palette_and_font(self) -> None:
        """Add the colours as BGR555, and the glyphs by their Latin-1 codes."""
        colours = map(bytes.fromhex, self.studio.colours.values())
        self.define(
            "u16 palette[256]", (r >> 3 | g >> 3 << 5 | b >> 3 << 10 for r, g, b in colours)
        )
        glyphs = []
        for letter, rows in self.studio.glyphs.items():
            masks = ("0x" + row[::-1].replace("#", "f").replace(CLEAR, "0") for row in rows)
            glyphs.append(f"[{ord(letter)}] = {braces([len(rows[0]) + 1, braces(masks)])}")
        self.define("Glyph font[256]", glyphs)

    def sprite(self, name: str, picture: Picture) -> None:
        """Add a row of frames: 16x32 for people, 64x64 for critters."""
        width = 16 if picture.height == 32 else 64
        corners = (
            (left + x, y)
            for left in range(0, picture.width, width)
            for y in range(0, picture.height, 8)
            for x in range(0, width, 8)
        )
        self.pixels(f"sprite_{name}", (picture.tile(*corner) for corner in corners))

    def backdrop(self, name: str, picture: Picture) -> None:
        """Add a picture that fills the screen."""
        tiles = [(picture.tile(x, y),) * 2 for y in range(0, 160, 8) for x in range(0, 240, 8)]
        numbers = self.tileset(name, tiles)
        self.define(f"Backdrop backdrop_{name}", [f"&{name}_set", braces(map(numbers.get, tiles))])

    def atlas(self, path: Path) -> None:
        """Add a file's maps, with the metatiles and the tileset that they share."""
        name, atlas = path.stem, Atlas(self.studio, path)
        grids = [atlas.cells(sheet) for sheet in atlas.sheets]
        cells = dict.fromkeys(cell for grid in grids for row in grid for cell in row)
        tiles = self.tileset(name, (tile for cell in cells for tile in cell.tiles))
        metatiles = (
            [braces(map(tiles.get, c.tiles)), f"GROUND_{c.kind.upper()}", int(c.solid), c.elevation]
            for c in cells
        )
        self.define(f"Metatile {name}_metatiles[]", map(braces, metatiles))
        numbers = {cell: number for number, cell in enumerate(cells)}
        for order, (sheet, grid) in enumerate(zip(atlas.sheets, grids, strict=True)):
            array, stride = f"{name}_cells_{order}", len(grid[0])
            self.define(f"u16 {array}[]", (numbers[cell] for row in grid for cell in row))
            for title, rows in sheet.maps.items():
                first = f"{array} + {(MARGIN + rows.start) * stride + MARGIN}"
                shape = [stride, len(sheet.rows[0]), len(rows), rows.start]
                self.define(
                    f"Layout layout_{title}", [first, f"{name}_metatiles", f"&{name}_set", *shape]
                )


def main(folder: Path, maps: Path, *art: Path) -> None:
    """Convert everything."""
    assets = Assets(Studio(*art))
    assets.palette_and_font()
    for name, picture in assets.studio.pictures.items():
        if picture.kind == "sprite":
            assets.sprite(name, picture)
        elif picture.kind == "backdrop":
            assets.backdrop(name, picture)
    for path in sorted(maps.glob("*.txt")):
        assets.atlas(path)
    (folder / "assets.c").write_text("\n".join(assets.source) + "\n")
    (folder / "assets.h").write_text("\n".join(assets.header) + "\n")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
