"""A cartridge's outdoor maps, joined edge to edge into regions, and drawn from its own art."""

import io
from collections import defaultdict, deque
from typing import NamedTuple

from PIL import Image

from clankie import _core
from clankie.emulator import Emulator

_TILE = 16
# The practice cartridge has loaded its palette by then.
_BOOT_FRAMES = 10
_WIDEST_PICTURE = 2000


class Spot(NamedTuple):
    """A tile of a region."""

    region: int
    x: int
    y: int


class _Map(NamedTuple):
    number: int
    id: str
    width: int
    height: int
    seams: list[tuple[int, int, int]]
    doors: list[tuple[int, int, int]]


class Picture(NamedTuple):
    left: int
    top: int
    width: int
    height: int
    """All four are in tiles."""
    png: bytes


class Regions:
    """`emulator` is at power-on, and is used up."""

    def __init__(self, emulator: Emulator, decoder: _core.Decoder) -> None:
        emulator.run(_BOOT_FRAMES)
        self._emulator = emulator
        self.decoder = decoder
        self._maps = {fields[0]: _Map(*fields) for fields in decoder.maps(emulator._native)}
        self.numbers = {each.id: number for number, each in self._maps.items()}
        self._corners = self._join()
        self._doors = self._enter()

    def is_outdoors(self, number: int) -> bool:
        return number in self._corners

    def spot(self, number: int, x: int, y: int) -> Spot | None:
        """A tile's place in its region. Indoors, that is the door which leads there."""
        if corner := self._corners.get(number):
            return Spot(corner.region, corner.x + x, corner.y + y)
        return self._doors.get(number)

    def middle(self, number: int) -> Spot | None:
        each = self._maps[number]
        return self.spot(number, each.width // 2, each.height // 2)

    def draw(self, region: int) -> Picture:
        placed = [(self._maps[n], at) for n, at in self._corners.items() if at.region == region]
        left, top = min(at.x for _, at in placed), min(at.y for _, at in placed)
        width = max(at.x + each.width for each, at in placed) - left
        height = max(at.y + each.height for each, at in placed) - top
        scale = next((s for s in (16, 8) if s * max(width, height) <= _WIDEST_PICTURE), 4)
        whole = Image.new("RGBA", (width * scale, height * scale))
        # Kanto's routes end at a small stand-in for Saffron City, which the city has to cover.
        for each, at in sorted(placed, key=lambda pair: pair[0].width * pair[0].height):
            if rgb := self.decoder.paint(self._emulator._native, each.number):
                part = Image.frombytes("RGB", (each.width * _TILE, each.height * _TILE), rgb)
                corner = (at.x - left) * scale, (at.y - top) * scale
                whole.paste(part.reduce(_TILE // scale), corner)
        whole.save(file := io.BytesIO(), "PNG")
        return Picture(left, top, width, height, file.getvalue())

    def _join(self) -> dict[int, Spot]:
        """The first tile of each map that has a neighbour. A region has its first map's number."""
        links = defaultdict(list)
        for each in self._maps.values():
            for other, x, y in each.seams:
                if other in self._maps:
                    links[each.number].append((other, x, y))
                    links[other].append((each.number, -x, -y))
        corners: dict[int, Spot] = {}
        for region in sorted(links):
            queue = deque([(region, 0, 0)])
            while queue:
                number, x, y = queue.popleft()
                if number not in corners:
                    corners[number] = Spot(region, x, y)
                    queue += ((other, x + dx, y + dy) for other, dx, dy in links[number])
        return corners

    def _enter(self) -> dict[int, Spot]:
        """For each indoor map, the outdoor tile from which the fewest doors lead to it."""
        doors: dict[int, Spot] = {}
        queue = deque(self._corners)
        while queue:
            number = queue.popleft()
            for other, x, y in self._maps[number].doors:
                if other in self._maps and other not in self._corners and other not in doors:
                    at = self._corners.get(number)
                    doors[other] = Spot(at.region, at.x + x, at.y + y) if at else doors[number]
                    queue.append(other)
        return doors
