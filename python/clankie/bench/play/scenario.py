"""A task, where it starts and how it is judged."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from clankie.bench.play.goals import Goal
from clankie.contracts import Action, Observation

OPENING, WHOLE_GAME = "opening", "whole_game"
"""The scenarios from power-on, whose splits are shown."""


@dataclass(frozen=True, slots=True)
class Start:
    """The first moment of the guide's game at which `reached` holds, and then one action."""

    reached: Callable[[Observation], bool]
    then: Action | None = None
    just_before: bool = False
    """Instead, the last moment before that at which the player was free."""


@dataclass(frozen=True, slots=True)
class Scenario:
    id: str
    task: str
    turns: int
    start: Start | None
    """`None` is power-on."""
    goals: tuple[Goal, ...]
    """The last is the target."""
    over: Goal | None = None
    """Once this holds, the target can no longer be reached."""
    fewest_actions: int = 3
    """Fewer kinds of action than this fail the check `notRepeatOnly`."""
    suite: int | str = 1
    written: str | None = None
    """A user's scenario as JSON, from which a worker makes it again."""
    state: Path | None = None
    """A user's start."""

    @property
    def target(self) -> Goal:
        return self.goals[-1]
