"""The vector environment as Stable-Baselines3 takes one."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clankie._support.extras import require
from clankie.errors import ClankieError
from clankie.gym.consoles import Batch, row
from clankie.gym.gba import GbaVectorEnv

require("sb3", "stable_baselines3")

from stable_baselines3.common.vec_env import VecEnv  # noqa: E402


class SB3VecEnv(VecEnv):  # type: ignore[misc]
    """Wraps what `gymnasium.make_vec("clankie/Gba-v0", ...)` gives, in any autoreset mode."""

    def __init__(self, envs: GbaVectorEnv) -> None:
        if not isinstance(envs, GbaVectorEnv):
            raise ClankieError(f"SB3VecEnv wraps a GbaVectorEnv, not {type(envs).__name__}")
        self.envs = envs
        super().__init__(envs.num_envs, envs.single_observation_space, envs.single_action_space)

    def reset(self) -> Batch:
        options = None
        if any(self._options):
            options = {**self._options[0], "state": [each.get("state") for each in self._options]}
        batch, _ = self.envs.reset(seed=self._seeds, options=options)
        self.reset_infos = self._infos()
        self._reset_seeds()
        self._reset_options()
        return batch

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Batch, NDArray[Any], NDArray[Any], list[dict[str, Any]]]:
        batch, rewards, terminations, truncations, together = self.envs.step(self._actions)
        infos, ended = self._infos(), terminations | truncations
        has_reset = "final_obs" in together
        for index in np.flatnonzero(ended).tolist():
            if has_reset:
                infos[index] = {key: together["final_info"][key][index] for key in infos[index]}
            last = together["final_obs"][index] if has_reset else row(batch, index)
            infos[index]["terminal_observation"] = last
            infos[index]["TimeLimit.truncated"] = not terminations[index]
        if ended.any() and not has_reset:
            batch, _ = self.envs.reset(options={"reset_mask": ended})
        return batch, rewards.astype(np.float32), ended, infos

    def _infos(self) -> list[dict[str, Any]]:
        return [*map(self.envs._consoles.info, range(self.num_envs))]

    def close(self) -> None:
        self.envs.close()

    def get_images(self) -> Sequence[NDArray[np.uint8]]:
        return [emulator.screen for emulator in self.envs.emulators]

    # There is one environment object for all the consoles.
    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self.envs, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        setattr(self.envs, attr_name, value)

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any) -> Any:
        result = getattr(self.envs, method_name)(*args, **kwargs)
        return [result for _ in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
