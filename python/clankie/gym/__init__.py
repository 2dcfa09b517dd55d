"""Gymnasium environments. Importing this registers `clankie/Gba-v0` and `clankie/Play-v0`."""

from clankie._support.extras import require as _require

_require("gym", "gymnasium")

import gymnasium as _gymnasium  # noqa: E402

from clankie.gym.gba import GbaEnv, GbaVectorEnv  # noqa: E402
from clankie.gym.play import PlayEnv  # noqa: E402
from clankie.gym.readings import Exploration  # noqa: E402

__all__ = ["Exploration", "GbaEnv", "GbaVectorEnv", "PlayEnv"]

_gymnasium.register(
    "clankie/Gba-v0", "clankie.gym:GbaEnv", vector_entry_point="clankie.gym:GbaVectorEnv"
)
_gymnasium.register("clankie/Play-v0", "clankie.gym:PlayEnv")
