"""The seam between the play loop and whatever runs the game."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, Protocol

from clankie.contracts import Action, Observation
from clankie.contracts.mind import Picture
from clankie.contracts.results import Report


@dataclass(frozen=True, slots=True)
class Identity:
    """What stays true of a body for a whole run."""

    venue: Literal["local", "world"]
    game: str | None
    """`None` if the cartridge is not decoded."""
    title: str
    milestones: tuple[str, ...]
    """All of the game's, in story order."""
    environment_id: str
    journey_id: str
    start: Mapping[str, object]
    """How the game was set up, in the journal's terms. With the raw input it replays a run."""
    start_state: bytes | None = None
    """The state that play began from, unless that was a plain power-on."""


@dataclass(frozen=True, slots=True)
class Sight:
    """The game at one moment."""

    observation: Observation
    picture: Picture
    provenance: Mapping[str, object]


class Body(Protocol):
    @property
    def identity(self) -> Identity: ...

    async def observe(self) -> Sight:
        """Never advances time. Gives the same object for as long as nothing has changed."""

    async def act(self, action: Action) -> Report: ...
