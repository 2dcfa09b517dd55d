"""What a mind is shown, and what it answers."""

from collections.abc import Awaitable, Callable, Iterator, Mapping
from dataclasses import dataclass, field
from operator import not_
from typing import Annotated, Any, NoReturn, Protocol

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from clankie.contracts.actions import CATALOGUE, Action, CheckpointAction
from clankie.contracts.base import Model, Readable, Word
from clankie.contracts.notes import Note, notebook_lines
from clankie.contracts.observations import Chart, Direction, Observation
from clankie.contracts.results import HarnessCode, RefusalCode, Status, StopReason
from clankie.contracts.speech import Speech
from clankie.contracts.text import quote
from clankie.errors import ClankieError

HISTORY_TURNS = 8


class Decision(Speech):
    """One action, and the thinking behind it."""

    action: Annotated[Action | CheckpointAction, Field(discriminator="kind")]
    monologue: str | None = Field(default=None, max_length=600)
    """Private reasoning."""
    intent: str | None = Field(default=None, max_length=200)
    """The plan for the next turn."""
    objective: str | None = Field(default=None, max_length=160)
    """Left out, the objective stays; `None` or blank clears it."""
    notes: str | None = Field(default=None, max_length=800)
    """Left out or `None`, the notes stay."""
    notebook: tuple[Note, ...] = Field(default=(), exclude_if=not_)
    """Named notes to write."""


class TurnOutcome(Word):
    ACCEPTED = "accepted"
    REJECTED = "rejected_by_adapter"
    INVALID_DECISION = "invalid_decision"
    MIND_FAILED = "mind_failed"
    STATE_CHANGED = "state_changed"


@dataclass(frozen=True, slots=True)
class PastTurn:
    turn: int
    outcome: TurnOutcome
    effect: str
    action: Action | CheckpointAction | None = None
    """`None` if the mind gave no valid decision."""
    intent: str | None = None
    status: Status | None = None
    stop_reason: StopReason | None = None

    def __str__(self) -> str:
        unfinished = " (incomplete)" if self.status is Status.INCOMPLETE else ""
        return f"{self.action or 'no action'}{unfinished}: {self.effect}"


class Progress(Model):
    distinct_tiles: int
    """Tiles stood on at the start, or at the end of a turn."""
    maps: list[str]
    """The last 256 maps in the order of their visits, with repeats."""
    map_visits: int
    """How many there were in all."""
    turns_since_new_tile: int
    actions_per_new_tile: float | None


class HardFailure(Model):
    """An action that would be refused again as things stand."""

    action: Action
    error_code: RefusalCode | HarnessCode
    effect: str


class Signals(Model):
    """Signs of being stuck. A count is `None` until it is high enough to matter."""

    refused_here: list[Direction]
    """Directions in which a press from this tile went nowhere, and that are still blocked."""
    known_hard_failures: list[HardFailure]
    stalled_for_turns: int | None
    """Turns since a new tile, once 12 outside battle found neither that nor a new long way."""
    repeating_for_turns: int | None
    """Turns in a row with the same effect, from 3."""
    recurring_for_turns: int | None
    """The last 6 to 12 turns, if half of them came back to a state among them."""
    objective_for_turns: int | None
    """Turns on this objective, from 12."""
    locale_for_turns: int | None
    """Turns on this map, from 12."""
    objective_retiring: bool = False
    """The objective is cleared after this turn, unless the circling ends or it is changed."""
    retired_objective: str | None = None
    """The objective that was cleared, for as long as the circling lasts."""
    objective_recovery: bool = False
    """No objective is accepted until a state outside the circle is reached."""
    learned_transitions: tuple[str, ...] = ()
    """The ways out of this map that were taken before."""
    verified_interactions: tuple[str, ...] = ()
    """What the people who are here said before."""

    def warnings(self) -> Iterator[str]:
        if self.refused_here:
            yield f"blocked from this tile: {', '.join(self.refused_here)}"
        for failure in self.known_hard_failures:
            yield f"{failure.action} would be refused again"
        if self.stalled_for_turns:
            yield f"no new tile for {self.stalled_for_turns} turns"
        if self.repeating_for_turns:
            yield f"the same effect {self.repeating_for_turns} turns in a row"
        if self.recurring_for_turns:
            yield f"the last {self.recurring_for_turns} turns keep coming back to the same states"
        if self.objective_for_turns:
            yield f"the same objective for {self.objective_for_turns} turns"
        if self.locale_for_turns:
            yield f"on this map for {self.locale_for_turns} turns"
        if self.objective_retiring:
            yield "your objective leads in circles, and is cleared unless this turn breaks out"
        if self.retired_objective:
            yield (
                f"the objective {quote(self.retired_objective)} was cleared: "
                "get somewhere new before you set another"
            )


class Picture(Protocol):
    """One frame. It stays the same when the game goes on."""

    @property
    def digest(self) -> str: ...
    @property
    def pixels(self) -> NDArray[np.uint8]: ...
    def png(self) -> bytes: ...
    def sha256(self) -> str: ...


def _detached(_: object) -> NoReturn:
    raise ClankieError("this view is a copy, with no run behind it to ask")


@dataclass(frozen=True, slots=True)
class Queries:
    """A view's line to its run. Copying or pickling the view leaves the run behind."""

    recall: Callable[[str], str] = _detached
    chart: Callable[[str | None], Chart] = _detached

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return Queries, ()


@dataclass(frozen=True, slots=True, repr=False)
class View(Readable):
    """What a mind is shown. `str(view)` is all but the picture as text."""

    turn: int
    game: str | None
    """`firered`, `leafgreen`, `emerald` or `practice`; `None` if the cartridge is not decoded."""
    observation: Observation
    history: tuple[PastTurn, ...]
    """The last 8 turns, oldest first."""
    progress: Progress
    signals: Signals
    objective: str | None
    notes: str | None
    _picture: Picture = field(compare=False)
    actions: tuple[str, ...] = tuple(CATALOGUE)
    """The kinds of action that this run offers."""
    replaced: bool = False
    """Since the last view, the game was replaced or taken over."""
    interjection: str | None = None
    """What a person has just said, a line each. It is never an order."""
    audience: str | None = None
    turns_since_spoke: int | None = None
    """Since the last remark; `None` before the first."""
    task: str | None = None
    """What the run is for. Unlike the objective, it never changes."""
    notebook: tuple[Note, ...] = ()
    notes_dropped: int = 0
    """Named notes that gave way to newer ones."""
    _queries: Queries = field(default=Queries(), compare=False)

    def recall(self, query: str) -> str:
        """Search the notebook, and the places, obstacles, words and milestones met so far."""
        return self._queries.recall(query)

    def map(self, place: str | None = None) -> Chart:
        """All that has been seen of a place, by default the player's."""
        return self._queries.chart(place)

    @property
    def screen(self) -> NDArray[np.uint8]:
        """The frame as RGB, of shape (160, 240, 3)."""
        return self._picture.pixels

    @property
    def frame_png(self) -> bytes:
        return self._picture.png()

    def __str__(self) -> str:
        lines = [f"turn {self.turn}", str(self.observation)]
        if self.replaced:
            lines.append("warning: the game was replaced or taken over since your last view")
        if self.task:
            lines.append(f"your task: {self.task}")
        if self.objective:
            lines.append(f"your objective: {quote(self.objective)}")
        if self.notes:
            lines.append(f"your notes: {quote(self.notes)}")
        lines += notebook_lines(self.notebook, self.notes_dropped, self.observation.overworld)
        lines += (f"turn {past.turn}, {past}" for past in self.history)
        lines += (f"earlier: {way}" for way in self.signals.learned_transitions)
        lines += (f"earlier: {said}" for said in self.signals.verified_interactions)
        lines += (f"warning: {warning}" for warning in self.signals.warnings())
        if self.interjection:
            lines.append(f"a person watching says: {quote(self.interjection)}")
        return "\n".join(lines)


Answer = Decision | Action | CheckpointAction | Mapping[str, Any]


class Mind(Protocol):
    def decide(self, view: View, /) -> Answer | Awaitable[Answer]:
        """The next action. It may be `async`, on asyncio or trio."""
