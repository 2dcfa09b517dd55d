"""A decoded game as numbers, and the reward for exploring it."""

from dataclasses import astuple, dataclass, fields
from math import isfinite
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clankie.errors import ClankieError

Readings = NDArray[np.int64]
"""A row for each console, laid out as `Reading` in crates/gba_core/src/vector/discoveries.rs."""

_SCALARS = ("map", "x", "y", "facing", "battle", "badges", "events", "tiles")
_LEVELS, _HEALTH = slice(8, 14), slice(14, 20)
STATE, GAINS = slice(0, 20), slice(20, 24)


@dataclass(frozen=True, kw_only=True)
class Exploration:
    """A `reward` that pays this much for each thing that is new to the episode."""

    tile: float = 0.02
    event: float = 1.0
    level: float = 0.5
    badge: float = 10.0

    def __post_init__(self) -> None:
        for field in fields(self):
            if not (isinstance(weight := getattr(self, field.name), Real) and isfinite(weight)):
                raise ClankieError(f"the weight of a {field.name} is a number, not {weight!r}")


def weights(reward: Exploration) -> NDArray[np.float64]:
    """In the order of a reading's gains."""
    return np.array(astuple(reward), np.float64)


def by_name(readings: Readings) -> dict[str, Any]:
    columns = dict(zip(_SCALARS, readings.T, strict=False))
    return {**columns, "levels": readings[:, _LEVELS], "health": readings[:, _HEALTH]}


def one_by_name(reading: Readings) -> dict[str, Any]:
    numbers = dict(zip(_SCALARS, reading.tolist(), strict=False))
    return {**numbers, "levels": reading[_LEVELS], "health": reading[_HEALTH]}
