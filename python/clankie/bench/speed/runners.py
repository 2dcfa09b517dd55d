"""Clankie and its peers, behind one face."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from clankie import _core
from clankie.bench.speed.workloads import BUTTONS, Buttons, Workload
from clankie.emulator import Emulator, Source, Speed

INSTALL_PEERS = "pip install stable-retro mgba (the latter needs the system's libmgba 0.10)"

LIBRETRO = "libretro"
SPEEDS: tuple[Speed, ...] = ("turbo", "accurate")

Picture = NDArray[np.uint8]


class Runner(Protocol):
    def step(self, frames: int, buttons: Buttons) -> object:
        """Hold the buttons, and fetch the last picture."""

    def picture(self) -> Picture: ...

    def save(self) -> bytes: ...

    def load(self, state: bytes) -> None: ...

    def begin(self, workload: Workload) -> None:
        """Go to the end of the workload's lead-in."""


class _LikeMgba(Runner):
    """One that takes a raw state of our mGBA."""

    def __init__(self, head_start: int = 0) -> None:
        """`head_start` is the frames that it has run by the time it is made."""
        self._head_start, self._power_on = head_start, self.save()

    def begin(self, workload: Workload) -> None:
        self.load(workload.state or self._power_on)
        spent = self._head_start
        for frames, buttons in () if workload.state else workload.lead_in:
            self.step(max(frames - spent, 0), buttons)
            spent = max(spent - frames, 0)


class Clankie(_LikeMgba):
    def __init__(self, rom: Source | None, speed: Speed) -> None:
        self._emulator = Emulator(rom, speed)
        super().__init__()

    def step(self, frames: int, buttons: Buttons) -> Picture:
        self._emulator.run(frames, buttons)
        return self._emulator.screen

    def picture(self) -> Picture:
        return self._emulator.screen

    def save(self) -> bytes:
        return self._emulator.save_state()

    def load(self, state: bytes) -> None:
        self._emulator.load_state(state)


class StableRetro(_LikeMgba):
    _ORDER = ("b", "", "select", "start", "up", "down", "left", "right", "a", "", "l", "r")

    def __init__(self, path: Path) -> None:
        self._emulator = import_module("stable_retro").RetroEmulator(str(path))
        super().__init__(head_start=1)

    def step(self, frames: int, buttons: Buttons) -> Picture:
        self._emulator.set_button_mask(np.array([b in buttons for b in self._ORDER], np.uint8))
        for _ in range(frames):
            self._emulator.step()
        return self.picture()

    def picture(self) -> Picture:
        return np.asarray(self._emulator.get_screen())

    def save(self) -> bytes:
        return bytes(self._emulator.get_state())

    def load(self, state: bytes) -> None:
        self._emulator.set_state(_as_version(state, 2))


class Mgba(_LikeMgba):
    def __init__(self, path: Path) -> None:
        # The package's own callbacks spin for ever in cffi's start-up lock once anything has
        # looked up an attribute of a capsule, as our imports do. So it is left with none.
        ffi = _silenced_mgba()[0]
        self._core = import_module("mgba.core").load_path(str(path))
        self._core._core.clearCoreCallbacks(self._core._core)
        self._image = import_module("mgba.image").Image(240, 160)
        self._core.set_video_buffer(self._image)
        self._core.reset()
        self._buffer = ffi.buffer
        self._pixels = np.frombuffer(self._buffer(self._image.buffer), np.uint8)
        super().__init__()

    def step(self, frames: int, buttons: Buttons) -> Picture:
        self._core.set_keys(*map(BUTTONS.index, buttons))
        for _ in range(frames):
            self._core.run_frame()
        return self.picture()

    def picture(self) -> Picture:
        return self._pixels.copy().reshape(160, 240, 4)[..., :3]

    def save(self) -> bytes:
        return bytes(self._buffer(self._core.save_raw_state()))

    def load(self, state: bytes) -> None:
        self._core.load_raw_state(_as_version(state, 7))


class Libretro(Runner):
    """Its pictures are copied as the core gives them, and made RGB only outside the timing."""

    def __init__(self, core: Path, cartridge: Path) -> None:
        self._core = _core.Libretro(core.resolve(), cartridge)

    def step(self, frames: int, buttons: Buttons) -> None:
        self._core.run(frames, buttons)

    def picture(self) -> Picture:
        return np.resize(np.frombuffer(self._core.picture(), np.uint8), (160, 240, 3))

    def save(self) -> bytes:
        return self._core.save_state()

    def load(self, state: bytes) -> None:
        self._core.load_state(state)

    def begin(self, workload: Workload) -> None:
        self._core.restart(workload.save)
        for frames, buttons in workload.lead_in:
            self.step(frames, buttons)


@cache
def _silenced_mgba() -> tuple[Any, ...]:
    """Its `ffi`, and the logger's parts, which have to outlive every core."""
    native = import_module("mgba._pylib")
    logger, ignore = native.ffi.new("struct mLogger*"), native.ffi.callback("void()", lambda: None)
    logger.log = native.ffi.cast(native.ffi.typeof(logger.log), ignore)
    native.lib.mLogSetDefaultLogger(logger)
    return native.ffi, logger, ignore


PEERS: dict[str, Callable[[Path], Runner]] = {"stable-retro": StableRetro, "mgba": Mgba}


def _as_version(state: bytes, version: int) -> bytes:
    """A raw state for an older mGBA, which refuses a newer number but shares the layout."""
    if state[0] <= version:
        return state
    older = bytearray(state)
    older[0] = version
    if version < 7:
        # The display's deadline was elsewhere.
        older[0x1E0:0x1E4] = state[0x1F4:0x1F8]
    return bytes(older)


@contextmanager
def open_runners(rom: Source | None, libretro: Path | None = None) -> Iterator[dict[str, Runner]]:
    """Both our speeds, and each peer that is installed, all at power-on."""
    runners: dict[str, Runner] = {speed: Clankie(rom, speed) for speed in SPEEDS}
    with TemporaryDirectory() as folder:
        # Peers go by the file's extension, and may write saves beside it.
        path = Path(folder, "cartridge.gba")
        path.write_bytes(bytes(Emulator(rom).cartridge))
        for name, peer in PEERS.items():
            with suppress(ImportError):
                runners[name] = peer(path)
        if libretro:
            runners[LIBRETRO] = Libretro(libretro, path)
        try:
            yield runners
        finally:
            # stable-retro and libretro each allow one emulator in a process.
            runners.clear()
