"""What every environment shares: where an episode starts, and how a step is judged."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, Self, TypeVar

import cloudpickle
import numpy as np
from gymnasium.utils import seeding
from pydantic import ConfigDict, InstanceOf

from clankie._support.defaults import FRAMES_PER_SECOND
from clankie.contracts.base import Request
from clankie.emulator import Emulator, Speed
from clankie.errors import ClankieError

Memo = dict[str, Any]
"""A dict for the user's callables, which is empty at the start of each episode."""

_Subject = TypeVar("_Subject")


class Settings(Request, Generic[_Subject]):
    model_config = ConfigDict(alias_generator=None)

    rom: Any = None
    state: Any = None
    """A savestate, or a list to draw from at each reset. `None` is power-on."""
    speed: Speed = "turbo"
    reward: Callable[[_Subject, Memo], float] | None = None
    terminated: Callable[[_Subject, Memo], bool] | None = None
    render_mode: Literal["rgb_array"] | None = None
    max_episode_steps: InstanceOf[int] | None = None

    def starts(self, emulator: Emulator) -> list[bytes]:
        """The states in our own form, which loads fastest. `emulator` is at power-on."""
        given = self.state if isinstance(self.state, list | tuple) else [self.state]
        if not given:
            raise ClankieError("state is an empty list: give None to start at power-on")
        power_on, states = emulator.save_state(), []
        for state in given:
            emulator.load_state(power_on if state is None else state)
            states.append(emulator.save_state())
        return states

    def __reduce__(self) -> tuple[Any, ...]:
        # Plain pickle cannot take a lambda, or a function from a notebook.
        return type(self)._unpickle, (cloudpickle.dumps(dict(self)),)

    @classmethod
    def _unpickle(cls, fields: bytes) -> Self:
        return cls(**cloudpickle.loads(fields))


@dataclass
class Episode:
    """One environment's present episode."""

    random: np.random.Generator = field(default_factory=np.random.default_rng)
    seeded: bool = False
    steps: int | None = None
    """`None` until the first reset."""
    memo: Memo = field(default_factory=dict)

    def begin(self, starts: list[bytes], seed: int | None) -> tuple[bytes, int | None]:
        """The state to start from, and the game's luck once there has been a seed."""
        if seed is not None:
            self.random, self.seeded = seeding.np_random(seed)[0], True
        self.steps, self.memo = 0, {}
        start = starts[self.random.integers(len(starts))]
        return start, int(self.random.integers(2**63)) if self.seeded else None

    def judge(self, settings: Settings[_Subject], subject: _Subject) -> tuple[float, bool, bool]:
        """A step's reward, and whether it terminates or truncates the episode."""
        self.steps = steps = (self.steps or 0) + 1
        reward, terminated, limit = settings.reward, settings.terminated, settings.max_episode_steps
        return (
            float(reward(subject, self.memo)) if reward else 0.0,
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
