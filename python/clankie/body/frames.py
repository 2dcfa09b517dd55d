"""The one source of pictures and sound, for every body and every viewer."""

import hashlib
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Self

import numpy as np
import trio
from numpy.typing import NDArray

from clankie import _core
from clankie.contracts.mind import Picture
from clankie.emulator import Emulator

# About half a second. Sound that is any later is worse than a gap.
_SOUNDS_KEPT = 30


@dataclass(frozen=True, slots=True)
class Still:
    """An emulator's picture."""

    digest: str
    _pixels: NDArray[np.uint8]

    @classmethod
    def of(cls, emulator: Emulator) -> Self:
        return cls(emulator.digest(), emulator.screen)

    @property
    def pixels(self) -> NDArray[np.uint8]:
        return self._pixels.copy()

    def png(self) -> bytes:
        return _core.encode_png(self._pixels.tobytes())

    def sha256(self) -> str:
        return hashlib.sha256(self._pixels.data).hexdigest()


@dataclass(frozen=True, slots=True)
class Sound:
    rate: int
    """Samples a second."""
    pcm: bytes
    """Left and right in turn, as little-endian 16-bit numbers."""


class Viewer:
    """What one viewer has yet to take: the newest picture, and a little sound."""

    def __init__(self, picture: Picture | None) -> None:
        self._picture = picture
        self._sounds: deque[Sound] = deque(maxlen=_SOUNDS_KEPT)
        self._news = trio.Event()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Picture | Sound:
        await trio.lowlevel.checkpoint()
        while self._picture is None and not self._sounds:
            self._news = trio.Event()
            await self._news.wait()
        if self._sounds:
            return self._sounds.popleft()
        picture, self._picture = self._picture, None
        assert picture is not None
        return picture


class FrameSource:
    """Publishing never waits: a viewer that is behind loses what it did not take in time.

    It belongs to trio's thread.
    """

    def __init__(self) -> None:
        self.latest: Picture | None = None
        self.published = 0
        self.dropped = 0
        """Pictures replaced before a viewer took them, over all viewers."""
        self.sounds_dropped = 0
        self._viewers: set[Viewer] = set()

    @property
    def watched(self) -> bool:
        return bool(self._viewers)

    def show(self, picture: Picture) -> None:
        """Nothing is sent while the digest stands still."""
        if self.latest and self.latest.digest == picture.digest:
            return
        self.latest = picture
        self.published += 1
        for viewer in self._viewers:
            self.dropped += viewer._picture is not None
            viewer._picture = picture
            viewer._news.set()

    def play(self, sound: Sound) -> None:
        for viewer in self._viewers:
            self.sounds_dropped += len(viewer._sounds) == _SOUNDS_KEPT
            viewer._sounds.append(sound)
            viewer._news.set()

    def hush(self) -> None:
        """Drop the sound that waits, as its game was replaced."""
        for viewer in self._viewers:
            self.sounds_dropped += len(viewer._sounds)
            viewer._sounds.clear()

    @contextmanager
    def viewer(self) -> Iterator[Viewer]:
        """To iterate over with `async for`. It starts with the latest picture."""
        viewer = Viewer(self.latest)
        self._viewers.add(viewer)
        try:
            yield viewer
        finally:
            self._viewers.remove(viewer)
