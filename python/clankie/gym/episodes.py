"""What every environment shares: where an episode starts, and how a step is judged."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, Self, TypeVar

import cloudpickle
import numpy as np
from gymnasium.utils import seeding
from pydantic import ConfigDict, InstanceOf, field_validator

from clankie._support.defaults import FRAMES_PER_SECOND
from clankie.contracts.base import Request
from clankie.emulator import Emulator, Speed
from clankie.errors import ClankieError

Info = dict[str, Any]
Memo = dict[str, Any]
"""A dict for the user's callables, which is empty at the start of each episode."""

_Subject = TypeVar("_Subject")


class Settings(Request, Generic[_Subject]):
    model_config = ConfigDict(alias_generator=None)

    rom: Any = None
    state: Any = None
    """A savestate, or a list to draw from at each reset. `None` is power-on."""
    save: Any = None
    symbols: Any = None
    speed: Speed = "turbo"
    reward: Callable[[_Subject, Memo], float] | None = None
    terminated: Callable[[_Subject, Memo], bool] | None = None
    render_mode: Literal["rgb_array"] | None = None
    max_episode_steps: InstanceOf[int] | None = None

    @field_validator("max_episode_steps")
    @classmethod
    def _limit(cls, steps: int | None) -> int | None:
        # Gymnasium's `make` takes -1 for no limit, and `make_vec` hands it on.
        if steps is not None and steps < 1 and steps != -1:
            raise ValueError(f"give 1 or more, or -1 for no limit, not {steps}")
        return None if steps == -1 else steps

    def starts(self, emulator: Emulator) -> list[bytes]:
        """The states in our own form, which loads fastest. `emulator` is at power-on."""
        power_on, states = emulator.save_state(), []
        for state in _listed(self.state):
            emulator.load_state(power_on if state is None else state)
            # After the state, which replaces the save memory with its own.
            if self.save is not None:
                emulator.load_save(self.save)
            states.append(emulator.save_state())
        return states

    def __reduce__(self) -> tuple[Any, ...]:
        # Plain pickle cannot take a lambda, or a function from a notebook.
        return type(self)._unpickle, (cloudpickle.dumps(dict(self)),)

    @classmethod
    def _unpickle(cls, fields: bytes) -> Self:
        return cls(**cloudpickle.loads(fields))


@dataclass(frozen=True)
class Detour:
    """States that a `reset` was told to draw from, instead of the usual ones."""

    states: list[bytes]
    keep: bool
    """Later episodes start from them too."""

    @classmethod
    def to(cls, state: Any, options: Info, scratch: Emulator) -> Self | None:
        """A bad state is refused here, before any console has been touched."""
        if state is None:
            return None
        states = []
        for each in _listed(state):
            scratch.load_state(each)
            states.append(scratch.save_state())
        return cls(states, bool(options.get("keep")))


def read_options(options: Info | None, *others: str) -> Info:
    """Wrappers may have options of their own, so an unknown one is no error."""
    known = ("state", "keep", *others)
    if unknown := [name for name in options or () if name not in known]:
        warnings.warn(f"reset ignores the options {unknown}: it takes {list(known)}", stacklevel=3)
    return options or {}


def _listed(state: Any) -> Sequence[Any]:
    states = state if isinstance(state, list | tuple) else [state]
    if not states:
        raise ClankieError("state is an empty list: give None for the default")
    return states


@dataclass
class Episode:
    """One environment's present episode."""

    random: np.random.Generator = field(default_factory=np.random.default_rng)
    seeded: bool = False
    steps: int | None = None
    """`None` until the first reset."""
    memo: Memo = field(default_factory=dict)
    kept: list[bytes] | None = None
    """Takes the place of the settings' states."""

    def begin(
        self, starts: list[bytes], seed: int | None, detour: Detour | None
    ) -> tuple[bytes, int | None]:
        """The state to start from, and the game's luck once there has been a seed."""
        if seed is not None:
            self.random, self.seeded = seeding.np_random(seed)[0], True
        self.steps, self.memo = 0, {}
        if detour and detour.keep:
            self.kept = detour.states
        starts = detour.states if detour else self.kept or starts
        start = starts[self.random.integers(len(starts))]
        return start, int(self.random.integers(2**63)) if self.seeded else None

    def judge(
        self, settings: Settings[_Subject], subject: _Subject, earned: float
    ) -> tuple[float, bool, bool]:
        """A step's reward, and whether it terminates or truncates the episode.

        `earned` is the reward unless the user has a callable for it.
        """
        self.steps = steps = (self.steps or 0) + 1
        reward, terminated, limit = settings.reward, settings.terminated, settings.max_episode_steps
        return (
            float(reward(subject, self.memo)) if callable(reward) else earned,
            bool(terminated and terminated(subject, self.memo)),
            limit is not None and steps >= limit,
        )

    def check(self, action: object, actions: int) -> int:
        """The index that `action` stands for."""
        if self.steps is None:
            raise ClankieError("call reset before the first step")
        index = action
        if isinstance(action, np.generic | np.ndarray) and action.size == 1:
            index = action.item()
        if not isinstance(index, int) or not 0 <= index < actions:
            raise ClankieError(f"an action is a number from 0 to {actions - 1}, not {index!r}")
        return index


def metadata(frames_per_step: int = 1) -> dict[str, Any]:
    return {"render_modes": ["rgb_array"], "render_fps": FRAMES_PER_SECOND / frames_per_step}
