"""The floor that other minds are measured against."""

import random
from typing import get_args

from clankie.contracts import ButtonPress, View
from clankie.contracts.actions import Button


class Masher:
    """Presses any of the ten buttons blindly. The same seed makes the same presses."""

    def __init__(self, seed: int = 0) -> None:
        self._random = random.Random(seed)

    def decide(self, view: View) -> ButtonPress:
        return ButtonPress(button=self._random.choice(get_args(Button)))
