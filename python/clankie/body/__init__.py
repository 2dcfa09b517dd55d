"""The seam between the play loop and whatever runs the game."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Self

from clankie.contracts import Action, Observation
from clankie.contracts.actions import CATALOGUE
from clankie.contracts.mind import Picture
from clankie.contracts.observations import Boxed, Chart
from clankie.contracts.results import Refusal, Report, Status
from clankie.errors import ClankieError

if TYPE_CHECKING:
    from clankie.body.frames import FrameSource
    from clankie.emulator import Emulator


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
    base: str | None = None
    """The title of the game that a modified cartridge was made from."""
    why_undecoded: str | None = None
    """For a cartridge that claims to be a known game: what is wrong, and what to do."""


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


class Body(ABC):
    """What differs between bodies is a member here, with the plainest body's answer as default."""

    identity: Identity
    emulator: "Emulator | None" = None
    """The console, if it is in this process. Then no action waits for anything."""
    live = False
    """The game keeps its own time, and `broadcast` shows it."""

    @abstractmethod
    async def observe(self) -> Snapshot:
        """Never advances time. Gives the same object for as long as nothing has changed."""

    @abstractmethod
    async def act(self, action: Action, seen: Snapshot) -> ActionOutcome:
        """`seen` is what the action was decided on. In another generation it is rejected."""

    def routes(self) -> bytes | None:
        """What its walks have learned of the world, as JSON, if that is kept in this process."""
        return None

    def remember(self, routes: bytes) -> None:
        """Take up what `routes` once gave."""
        return

    def chart(self, place: str | None) -> Chart:
        """All that has been seen of a place, or of the player's."""
        raise ClankieError("this world keeps its maps to itself")

    def boxes(self) -> list[Boxed] | None:
        """The Pokémon in the PC, where they can be read."""
        return None

    async def broadcast(self, frames: "FrameSource") -> None:
        """If it is live, pass pictures and sound on as they come, until cancelled."""
        return

    async def leave(self) -> None:
        """Give up a place that others could use."""
        return
