"""The seam between the play loop and whatever runs the game."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol, Self, runtime_checkable

from clankie.contracts import Action, Observation
from clankie.contracts.actions import CATALOGUE
from clankie.contracts.mind import Picture
from clankie.contracts.results import Refusal, Report, Status
from clankie.errors import ClankieError


class BodyEndedError(ClankieError):
    """The game is gone for good, and can no longer be observed."""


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
    actions: tuple[str, ...] = tuple(CATALOGUE)
    """The kinds of action that it takes."""


class Generation(NamedTuple):
    """One life of a game that others can replace. Nothing seen in one holds in the next."""

    session: str
    number: int
    game: str | None


@dataclass(frozen=True, slots=True)
class Snapshot:
    """The game at one moment."""

    observation: Observation
    picture: Picture
    provenance: Mapping[str, object]
    generation: Generation | None = None
    plain: Mapping[str, Any] | None = None
    """What `observation.model_dump()` would give, where the body has it at hand."""


class ActionOutcome(NamedTuple):
    """An action, with the game as it began and as it ended. Nothing else is credited to it."""

    report: Report
    before: Snapshot
    after: Snapshot

    @classmethod
    def refused(cls, refusal: Refusal, sight: Snapshot) -> Self:
        return cls(Report(status=Status.REJECTED, refusal=refusal, input=[]), sight, sight)


class Body(Protocol):
    @property
    def identity(self) -> Identity: ...

    async def observe(self) -> Snapshot:
        """Never advances time. Gives the same object for as long as nothing has changed."""

    async def act(self, action: Action, seen: Snapshot) -> ActionOutcome:
        """`seen` is what the action was decided on. In another generation it is rejected."""


@runtime_checkable
class Seated(Protocol):
    """A body that takes up a place which others could use."""

    async def leave(self) -> None: ...
