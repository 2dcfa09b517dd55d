"""Any Game Boy Advance cartridge, run frame by frame."""

from __future__ import annotations

import copy
import operator
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self, TypeAlias, TypeVar

from clankie import _core
from clankie._support.files import expanded, replacing
from clankie.errors import ClankieError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Speed: TypeAlias = Literal["turbo", "accurate"]
Bytes: TypeAlias = bytes | bytearray | memoryview
Source: TypeAlias = str | os.PathLike[str] | Bytes
"""A file's path, or its contents."""

PRACTICE_CARTRIDGE = Path(__file__).with_name("practice.gba")
WORK_RAM = ((0x0200_0000, 0x4_0000), (0x0300_0000, 0x8000))
"""The address and size of the external and the internal work RAM."""

_T = TypeVar("_T")


class Emulator:
    """One console. Many can run in a process, each on any thread, with the GIL released.

    `rom` is a cartridge's path or bytes; without it, the practice cartridge. `"accurate"` matches
    stock mGBA and has sound. `"turbo"` keeps the game's rules, without sound and with its own
    timing. The files that it is given are never written.
    """

    def __init__(self, rom: Source | _core.Cartridge | None = None, speed: Speed = "turbo") -> None:
        if not isinstance(rom, _core.Cartridge):
            rom = _load(PRACTICE_CARTRIDGE if rom is None else rom, "cartridge", _core.Cartridge)
        self._native = _core.Emulator(rom, str(speed))
        if os.environ.get("CLANKIE_NATIVE") == "0":
            self._native.set_engine("interpreter")

    def run(self, frames: int = 1, buttons: Iterable[str] | str = ()) -> None:
        """Hold `buttons` for `frames` frames, and draw only the last.

        The buttons are a, b, select, start, right, left, up, down, r and l, in any letter case.
        """
        frames = _unsigned(frames, "frames")
        try:
            self._native.run(frames, [buttons] if isinstance(buttons, str) else [*buttons])
        except (TypeError, UnicodeError):
            raise ClankieError(f"buttons must be a list of names, not {buttons!r}") from None

    @property
    def screen(self) -> NDArray[np.uint8]:
        """A copy of the last picture drawn: RGB, of shape (160, 240, 3)."""
        return self._native.screen()

    @property
    def frame(self) -> int:
        """Frames since power-on. States carry it."""
        return self._native.frame

    @property
    def speed(self) -> Speed:
        return self._native.speed

    @property
    def cartridge(self) -> _core.Cartridge:
        """The cartridge's `title`, `code`, `size`, `sha1` and `sha256`."""
        return self._native.cartridge

    @property
    def sample_rate(self) -> int:
        """Samples a second in `audio()`. The game chooses it."""
        return self._native.sample_rate

    def digest(self) -> str:
        """A hash of `screen`, the same on every machine and in every release."""
        return self._native.digest()

    def state_digest(self) -> str:
        """A hash of memory, registers and the cycle count."""
        return self._native.state_digest()

    def png(self) -> bytes:
        """`screen` as a PNG file."""
        return self._native.png()

    def audio(self) -> NDArray[np.int16]:
        """The sound made since the last call, of shape (samples, 2). Empty in turbo."""
        return self._native.audio()

    def read(self, address: int, length: int) -> bytes:
        """Bytes of RAM, I/O registers, video memory or ROM. Reading has no side effect."""
        return self._native.read(_unsigned(address, "address"), _unsigned(length, "length"))

    def write(self, address: int, data: Bytes) -> None:
        """Overwrite bytes of RAM or video memory."""
        if not isinstance(data, Bytes):
            raise ClankieError(f"data must be bytes, not {type(data).__name__}")
        self._native.write(_unsigned(address, "address"), bytes(data))

    def save_state(self) -> bytes:
        """The whole console, with the cartridge's save memory and the picture."""
        return self._native.save_state()

    def load_state(self, state: Source) -> None:
        """Go to a state of ours or of mGBA's. After an error the game is as it was."""
        _load(state, "state", self._native.load_state)

    def load_save(self, save: Source) -> None:
        """Fill the cartridge's save memory from a `.sav`. Games read it as they start."""
        _load(save, "save file", self._native.load_save)

    def export_save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Write what the game has saved as a `.sav`, for another emulator or a flash cartridge."""
        if not isinstance(path, str | os.PathLike):
            raise ClankieError(f"a save file must be a path, not {type(path).__name__}")
        save, name = self._native.save_memory(), os.fsdecode(path)
        if not save.strip(b"\xff"):
            raise ClankieError("there is nothing to export: save from the game's own menu first")
        try:
            target = expanded(name)
            if not overwrite and target.is_file():
                raise ClankieError(f"{name!r} exists: pass overwrite=True to replace it")
            with replacing(target) as draft:
                draft.write_bytes(save)
        except (OSError, ValueError) as error:
            raise ClankieError(f"cannot write {name!r}: {_cause(error)}") from None

    def fork(self) -> Self:
        """An independent emulator in the same state."""
        twin = copy.copy(self)
        twin._native = self._native.fork()
        return twin

    def __repr__(self) -> str:
        return f"<Emulator {self.cartridge.title!r}, {self.speed}, frame {self.frame}>"

    def _repr_png_(self) -> bytes:
        return self.png()


def _unsigned(value: int, name: str) -> int:
    try:
        if 0 <= (number := operator.index(value)) < 2**32:
            return number
    except TypeError:
        pass
    raise ClankieError(f"{name} must be a whole number from 0 to {2**32 - 1}, not {value!r}")


def _cause(error: Exception) -> object:
    return getattr(error, "strerror", None) or error


def _load(source: Source, what: str, use: Callable[[bytes], _T]) -> _T:
    """Give `use` the contents of `source`, and name the file in any error."""
    if isinstance(source, Bytes):
        return use(bytes(source))
    if not isinstance(source, str | os.PathLike):
        raise ClankieError(f"a {what} must be a path or bytes, not {type(source).__name__}")
    name = os.fsdecode(source)
    try:
        with expanded(name).open("rb") as file:
            contents = file.read(_core.MAX_FILE_SIZE + 1)
    except (OSError, ValueError) as error:
        raise ClankieError(f"cannot read the {what} {name!r}: {_cause(error)}") from None
    try:
        return use(contents)
    except ClankieError as error:
        raise ClankieError(f"{name!r} is {error}") from None
