"""`clankie/Gba-v0`: any cartridge, by its buttons and its pixels or memory."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import Env
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from clankie._support.defaults import cores
from clankie.emulator import Emulator, Source
from clankie.errors import ClankieError
from clankie.gym.consoles import Batch, Consoles, row
from clankie.gym.episodes import Detour, Info, metadata, read_options
from clankie.gym.settings import GbaSettings


class GbaEnv(Env[Batch, Any]):
    """One console. The manual's page on Gymnasium lists the settings."""

    metadata = metadata()

    def __init__(self, rom: Source | None = None, **settings: Any) -> None:
        self._consoles = consoles = Consoles(GbaSettings(rom=rom, **settings), 1, threads=1)
        self.action_space = consoles.action_space
        self.observation_space = consoles.observation_space
        self.render_mode = consoles.settings.render_mode
        self.metadata = metadata(consoles.settings.frame_skip)

    @property
    def emulator(self) -> Emulator:
        return self._consoles.emulators[0]

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Batch, Info]:
        consoles, options = self._consoles, read_options(options)
        detour = Detour.to(options.get("state"), options, consoles.scratch)
        super().reset(seed=seed)
        consoles.restart(0, seed, detour)
        return row(consoles.observe(), 0), consoles.info(0)

    def step(self, action: Any) -> tuple[Batch, float, bool, bool, Info]:
        consoles = self._consoles
        seen = row(consoles.step([consoles.check(0, action)]), 0)
        return seen, *consoles.judge(0), consoles.info(0)

    def map_id(self, number: int) -> str | None:
        """The id of the map that `info["map"]` stands for."""
        return self._consoles.map_id(number)

    def render(self) -> Any:
        return self.emulator.screen if self.render_mode else None


class GbaVectorEnv(VectorEnv[Batch, Any, NDArray[Any]]):
    """`num_envs` consoles in this process, stepped on `threads` threads into one batch."""

    def __init__(
        self,
        num_envs: int = 1,
        rom: Source | None = None,
        *,
        threads: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **settings: Any,
    ) -> None:
        threads = cores() if threads is None else threads
        for name, number in ("num_envs", num_envs), ("threads", threads):
            if not isinstance(number, int) or number < 1:
                raise ClankieError(f"{name} must be a whole number, 1 or more, not {number!r}")
        try:
            self._autoreset = AutoresetMode(autoreset_mode)
        except ValueError:
            modes = ", ".join(mode.value for mode in AutoresetMode)
            raise ClankieError(f"no autoreset mode {autoreset_mode!r}: use {modes}") from None
        checked = GbaSettings(rom=rom, **settings)
        self._consoles = consoles = Consoles(checked, num_envs, min(threads, num_envs))
        self._ended = np.zeros(num_envs, np.bool_)
        self.num_envs = num_envs
        self.single_action_space = consoles.action_space
        self.single_observation_space = consoles.observation_space
        self.action_space = batch_space(consoles.action_space, num_envs)
        self.observation_space = batch_space(consoles.observation_space, num_envs)
        self.render_mode = checked.render_mode
        self.metadata = {**metadata(checked.frame_skip), "autoreset_mode": self._autoreset}

    @property
    def emulators(self) -> Sequence[Emulator]:
        return tuple(self._consoles.emulators)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Batch, Info]:
        """One `seed` gives each console that plus its index.

        The `state` in `options` is one for all, or a list with one or `None` for each. A
        `reset_mask` there leaves the other consoles as they are.
        """
        count, consoles, options = (
            self.num_envs,
            self._consoles,
            read_options(options, "reset_mask"),
        )
        detours = self._detours(options)
        if isinstance(seed, int):
            super().reset(seed=seed)
            seed = range(seed, seed + count)
        seeds = self._each("seed", [None] * count if seed is None else seed)
        mask = self._each("reset_mask", options.get("reset_mask", [True] * count))
        for index in np.flatnonzero(mask).tolist():
            consoles.restart(index, seeds[index], detours[index])
            self._ended[index] = False
        return consoles.observe(), consoles.infos()

    def step(self, actions: Any) -> tuple[Batch, NDArray[Any], NDArray[Any], NDArray[Any], Info]:
        consoles = self._consoles
        choices: list[int | None] = [
            consoles.check(index, action)
            for index, action in enumerate(self._each("actions", actions))
        ]
        for index in np.flatnonzero(self._ended).tolist():
            if self._autoreset is AutoresetMode.DISABLED:
                raise ClankieError(f"the episode of console {index} has ended: reset it")
            consoles.restart(index)
            choices[index] = None
        batch = consoles.step(choices)
        verdicts = [
            (0.0, False, False) if choice is None else consoles.judge(index)
            for index, choice in enumerate(choices)
        ]
        rewards, terminations, truncations = map(np.array, zip(*verdicts, strict=True))
        self._ended = terminations | truncations
        endings: Info = {}
        if self._autoreset is AutoresetMode.SAME_STEP and self._ended.any():
            for index in np.flatnonzero(self._ended).tolist():
                ending = {"final_obs": row(batch, index), "final_info": consoles.info(index)}
                self._add_info(endings, ending, index)
                consoles.restart(index)
            self._ended[:] = False
            batch = consoles.observe()
        return batch, rewards, terminations, truncations, consoles.infos() | endings

    def map_id(self, number: int) -> str | None:
        """The id of the map that a number in `infos["map"]` stands for."""
        return self._consoles.map_id(number)

    def render(self) -> Any:
        return tuple(emulator.screen for emulator in self.emulators) if self.render_mode else None

    def _each(self, name: str, values: Any) -> list[Any]:
        if np.shape(values) != (self.num_envs,):
            raise ClankieError(f"{name} must have one value for each of {self.num_envs} consoles")
        return list(values.tolist() if isinstance(values, np.ndarray) else values)

    def _detours(self, options: Info) -> list[Detour | None]:
        state, scratch = options.get("state"), self._consoles.scratch
        if not isinstance(state, list | tuple):
            return [Detour.to(state, options, scratch)] * self.num_envs
        if len(state) != self.num_envs:
            raise ClankieError(f"state must be one for all, or one for each of {self.num_envs}")
        return [Detour.to(each, options, scratch) for each in state]
