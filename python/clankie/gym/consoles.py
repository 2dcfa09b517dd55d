"""The emulators behind `clankie/Gba-v0`, stepped together on native threads."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, Self

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pydantic import Field, model_validator

from clankie import _core
from clankie.emulator import WORK_RAM, Emulator
from clankie.gym.episodes import Episode, Settings

Batch = NDArray[np.uint8]
_Address = Annotated[int, Field(ge=0, lt=2**32)]
_Length = Annotated[int, Field(ge=1, le=_core.MAX_CARTRIDGE_SIZE)]
_Size = tuple[Annotated[int, Field(ge=1, le=160)], Annotated[int, Field(ge=1, le=240)]]


class GbaSettings(Settings[Emulator]):
    actions: list[str | list[str]] = Field(
        default=[[], "up", "down", "left", "right", "a", "b", "start", "select", "l", "r"],
        min_length=1,
    )
    """Each is a button, or a list of buttons held together."""
    frame_skip: int = Field(default=4, ge=1, le=3600)
    hold_frames: int | None = Field(default=None, ge=1)
    """`None` holds the buttons for the whole step."""
    observation: Literal["rgb", "grey", "gray", "ram"] = "rgb"
    size: _Size | None = None
    """The picture's height and width."""
    ram: list[tuple[_Address, _Length]] | None = Field(default=None, min_length=1)

    @model_validator(mode="after")
    def _agree(self) -> Self:
        if self.hold_frames and self.hold_frames > self.frame_skip:
            raise ValueError(f"hold_frames is more than the {self.frame_skip} frames of a step")
        if self.ram and self.observation != "ram":
            raise ValueError("ram goes with observation='ram'")
        if self.size and self.observation == "ram":
            raise ValueError("size goes with a picture, not with observation='ram'")
        return self


class Consoles:
    def __init__(self, settings: GbaSettings, count: int, threads: int) -> None:
        self.settings = settings
        first = Emulator(settings.rom, settings.speed)
        self._starts = settings.starts(first)
        self.emulators = [first, *(first.fork() for _ in range(count - 1))]
        self.episodes = [Episode() for _ in range(count)]
        self._threads = threads
        self._connect()
        self.action_space = spaces.Discrete(len(settings.actions))
        self.observation_space = spaces.Box(0, 255, self.observe().shape[1:], np.uint8)

    def _connect(self) -> None:
        settings = self.settings
        pictures = settings.observation != "ram"
        screen = (*(settings.size or (160, 240)), settings.observation != "rgb")
        self._stepper = _core.Stepper(
            [emulator._native for emulator in self.emulators],
            [[action] if isinstance(action, str) else action for action in settings.actions],
            (
                settings.frame_skip,
                settings.hold_frames or settings.frame_skip,
                pictures or settings.render_mode is not None,
            ),
            screen if pictures else settings.ram or [*WORK_RAM],
            self._threads,
        )

    def restart(self, index: int, seed: int | None = None) -> None:
        state, luck = self.episodes[index].begin(self._starts, seed)
        emulator = self.emulators[index]
        emulator.load_state(state)
        if luck is not None:
            _core.Session(emulator._native, luck, None)

    def check(self, index: int, action: object) -> int:
        return self.episodes[index].check(action, len(self.settings.actions))

    def step(self, choices: Sequence[int | None]) -> Batch:
        """Step those that have a choice, and observe them all."""
        return self._stepper.step(choices)

    def observe(self) -> Batch:
        return self.step([None] * len(self.emulators))

    def judge(self, index: int) -> tuple[float, bool, bool]:
        return self.episodes[index].judge(self.settings, self.emulators[index])

    def __getstate__(self) -> dict[str, Any]:
        states = [emulator.save_state() for emulator in self.emulators]
        return {**vars(self), "emulators": states, "_stepper": None}

    def __setstate__(self, fields: dict[str, Any]) -> None:
        vars(self).update(fields)
        first = Emulator(self.settings.rom, self.settings.speed)
        self.emulators = [first.fork() for _ in self.episodes]
        for emulator, state in zip(self.emulators, fields["emulators"], strict=True):
            emulator.load_state(state)
        self._connect()
