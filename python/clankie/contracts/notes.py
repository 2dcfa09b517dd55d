"""A page of the notebook, and how a notebook comes up in a view."""

from collections.abc import Iterator, Sequence
from typing import Self

from pydantic import Field, model_validator

from clankie._support.names import folded
from clankie.contracts.actions import Coordinate, Name
from clankie.contracts.base import Request
from clankie.contracts.observations import Overworld
from clankie.contracts.text import quote

HERE = "here"
_IN_SIGHT = 7
_NAMES_SHOWN = 30


class Note(Request):
    """Write a named note, kept for the whole game. It replaces any of that name. No time passes."""

    name: str = Field(min_length=1, max_length=40)
    text: str = Field(max_length=800)
    """Blank removes the note."""
    place: Name | None = None
    """Where it comes up: a map id, a place's name, or `here`."""
    x: Coordinate | None = None
    """With `y`: it comes up only in sight of this tile."""
    y: Coordinate | None = None

    @model_validator(mode="after")
    def _whole_tile(self) -> Self:
        if (self.x is None) != (self.y is None):
            raise ValueError("a tile takes both x and y")
        return self

    def comes_up(self, world: Overworld) -> bool:
        at = world.position
        if not self.place or folded(self.place) not in (at.map_id, folded(world.place)):
            return False
        if self.x is None or self.y is None:
            return True
        return max(abs(self.x - at.x), abs(self.y - at.y)) <= _IN_SIGHT

    def __str__(self) -> str:
        pin = f" for {quote(self.place)}" if self.place else ""
        tile = "" if self.x is None else f" at ({self.x},{self.y})"
        return f"your note {quote(self.name)}{pin}{tile}: {quote(self.text)}"


def notebook_lines(notes: Sequence[Note], dropped: int, world: Overworld | None) -> Iterator[str]:
    """The notes that come up here, and the names of the newest."""
    if notes:
        names = ", ".join(quote(note.name) for note in notes[-_NAMES_SHOWN:])
        older = f", and {len(notes) - _NAMES_SHOWN} older" * (len(notes) > _NAMES_SHOWN)
        lost = f"; {dropped} of the oldest gave way" * bool(dropped)
        yield f"your notebook has {names}{older}{lost}"
    yield from (str(note) for note in notes if world and note.comes_up(world))
