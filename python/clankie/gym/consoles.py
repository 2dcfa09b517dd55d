"""The emulators behind `clankie/Gba-v0`, stepped together on native threads."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from clankie import _core
from clankie.body.local import LocalBody, read_symbols
from clankie.emulator import Emulator
from clankie.errors import ClankieError
from clankie.game import Game
from clankie.gym import readings
from clankie.gym.episodes import Detour, Episode, Info
from clankie.gym.readings import Exploration, Readings
from clankie.gym.settings import PICTURES, GbaSettings, Part

Batch = Any
"""An array with a row for each console, or a dict of them."""
_NATIVE = ("_stepper", "_decoder", "_subjects", "scratch")


class Consoles:
    def __init__(self, settings: GbaSettings, count: int, threads: int) -> None:
        self.settings = settings
        first = Emulator(settings.rom, settings.speed)
        self._starts = settings.starts(first)
        self.episodes = [Episode() for _ in range(count)]
        self.readings: Readings | None = None
        """Those of the last step, if the game is decoded."""
        self._threads = threads
        self._lensed = [part for part in settings.parts if part != "decoded"]
        self._channels = settings.channels or (isinstance(settings.observation, list) and "last")
        reward = settings.reward
        self._weights = readings.weights(reward) if isinstance(reward, Exploration) else None
        self._earned = [0.0] * count
        self._connect(first.cartridge, [first.save_state()] * count)
        self.action_space = spaces.Discrete(len(settings.actions))
        seen = self.observe()
        self.observation_space: spaces.Space[Any] = (
            spaces.Dict({part: _box(part, batch) for part, batch in seen.items()})
            if isinstance(seen, dict)
            else _box(settings.parts[0], seen)
        )

    def _connect(self, cartridge: _core.Cartridge, states: Sequence[bytes]) -> None:
        settings = self.settings
        self._decoder = _core.Decoder.of(cartridge, read_symbols(settings.symbols))
        if settings.decodes and self._decoder is None:
            raise ClankieError(
                f"{cartridge.title} is not decoded, so it has pixels and RAM only."
                " A ROM hack needs its symbols"
            )
        self._subjects = [self._open(cartridge, state) for state in states]
        self.emulators = [s.emulator if isinstance(s, Game) else s for s in self._subjects]
        self._stepper = _core.Stepper(
            [emulator._native for emulator in self.emulators],
            [[action] if isinstance(action, str) else action for action in settings.actions],
            (
                settings.frame_skip,
                settings.hold_frames or settings.frame_skip,
                settings.has_picture or settings.render_mode is not None,
            ),
            [settings.lens(part) for part in self._lensed],
            self._decoder if settings.decodes else None,
            self._threads,
        )

    def _open(self, cartridge: _core.Cartridge, state: bytes) -> Emulator | Game:
        """A console, as the user's callables are given it."""
        settings = self.settings
        if settings.decodes and (callable(settings.reward) or settings.terminated):
            return Game(
                LocalBody(cartridge, state=state, speed=settings.speed, symbols=settings.symbols)
            )
        emulator = Emulator(cartridge, settings.speed)
        emulator.load_state(state)
        return emulator

    @cached_property
    def scratch(self) -> Emulator:
        return self.emulators[0].fork()

    def restart(self, index: int, seed: int | None = None, detour: Detour | None = None) -> None:
        state, luck = self.episodes[index].begin(self._starts, seed, detour)
        emulator = self.emulators[index]
        emulator.load_state(state)
        self._stepper.forget(index)
        if luck is not None and self._decoder:
            self._decoder.plant(emulator._native, luck)

    def check(self, index: int, action: object) -> int:
        return self.episodes[index].check(action, len(self.settings.actions))

    def step(self, choices: Sequence[int | None]) -> Batch:
        """Step those that have a choice, and observe them all."""
        batches, self.readings = self._stepper.step(choices)
        seen: dict[str, NDArray[Any]] = dict(zip(self._lensed, batches, strict=True))
        if self._channels:
            for part in seen.keys() & PICTURES:
                batch = seen[part] if part == "rgb" else seen[part][..., None]
                seen[part] = batch.transpose(0, 3, 1, 2) if self._channels == "first" else batch
        if self.readings is not None:
            seen["decoded"] = self.readings[:, readings.STATE].copy()
            if self._weights is not None:
                self._earned = (self.readings[:, readings.GAINS] * self._weights).sum(1).tolist()
        asked = self.settings.observation
        return seen[asked] if isinstance(asked, str) else {part: seen[part] for part in asked}

    def observe(self) -> Batch:
        return self.step([None] * len(self.emulators))

    def judge(self, index: int) -> tuple[float, bool, bool]:
        return self.episodes[index].judge(self.settings, self._subjects[index], self._earned[index])

    def info(self, index: int) -> Info:
        decoded = {} if self.readings is None else readings.one_by_name(self.readings[index])
        return {"frame": self.emulators[index].frame, **decoded}

    def infos(self) -> Info:
        """Every console's `info`, joined as Gymnasium joins them."""
        infos = {"frame": np.array([emulator.frame for emulator in self.emulators])}
        if self.readings is not None:
            infos |= readings.by_name(self.readings)
        everyone = np.ones(len(self.emulators), np.bool_)
        return infos | {f"_{name}": everyone for name in infos}

    def map_id(self, number: int) -> str | None:
        if self._decoder is None or not 0 <= number < 2**16:
            return None
        return self._decoder.map_id(self.emulators[0]._native, int(number))

    def __getstate__(self) -> dict[str, Any]:
        plain = {name: value for name, value in vars(self).items() if name not in _NATIVE}
        return {
            **plain,
            "emulators": [emulator.save_state() for emulator in self.emulators],
            "_stepper": self._stepper.save_discoveries(),
        }

    def __setstate__(self, fields: dict[str, Any]) -> None:
        vars(self).update(fields)
        self._connect(Emulator(self.settings.rom).cartridge, fields["emulators"])
        self._stepper.load_discoveries(fields["_stepper"])


def row(batch: Batch, index: int) -> Any:
    return {k: v[index] for k, v in batch.items()} if isinstance(batch, dict) else batch[index]


def _box(part: Part, batch: NDArray[Any]) -> spaces.Box:
    if part == "decoded":
        return spaces.Box(-1, 2**31 - 1, batch.shape[1:], np.int64)
    return spaces.Box(0, 1 if part == "visited" else 255, batch.shape[1:], np.uint8)
