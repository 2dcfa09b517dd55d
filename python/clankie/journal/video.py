"""A replay as an MP4 or a GIF, at the console's pace."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from clankie._support import extras, files
from clankie.body.projector import FRAME_RATE
from clankie.emulator import Emulator
from clankie.errors import ClankieError

extras.require("video", "av")
import av  # noqa: E402

if TYPE_CHECKING:
    from av.container import OutputContainer

_TICK = 1 / Fraction(FRAME_RATE).limit_denominator(10_000)
# An even scale keeps each pixel's colour through H.264's halving of colour resolution.
_SCALE = 2
_SAMPLE_RATE = 48_000
# A GIF's delays are in hundredths of a second, and every third frame is close to five of them.
_GIF_STRIDE = 3


@contextmanager
def recording(path: Path, *, sound: bool) -> Iterator[Callable[[Emulator], None]]:
    """Gives what a replay calls on each frame."""
    kind = path.suffix.lower().removeprefix(".")
    if kind not in ("mp4", "gif"):
        raise ClankieError(f"a video's name ends in .mp4 or .gif, and {path.name!r} does not")
    with files.replacing(path) as draft, av.open(str(draft), "w", format=kind) as container:
        film = _Mp4(container, sound) if kind == "mp4" else _Gif(container)
        yield film.add
        if not film.frames:
            raise ClankieError("there is nothing to film: these turns ran no frame")
        film.finish()


class _Mp4:
    def __init__(self, container: OutputContainer, sound: bool) -> None:
        self.frames = 0
        self._container = container
        options = {"preset": "veryfast", "tune": "animation", "crf": "18"}
        self._video = container.add_stream("libx264", 1 / _TICK, options)
        assert isinstance(self._video, av.VideoStream)
        self._video.width, self._video.height = 240 * _SCALE, 160 * _SCALE
        self._audio = container.add_stream("aac", _SAMPLE_RATE) if sound else None
        self._samples = 0
        self._shown: tuple[str, av.VideoFrame] | None = None

    def add(self, emulator: Emulator) -> None:
        digest = emulator.digest()
        if self._shown is None or self._shown[0] != digest:
            pixels = emulator.screen.repeat(_SCALE, axis=1).repeat(_SCALE, axis=0)
            self._shown = digest, av.VideoFrame.from_ndarray(pixels).reformat(format="yuv420p")
        picture = self._shown[1]
        picture.pts, picture.time_base = self.frames, _TICK
        self._container.mux(self._video.encode(picture))
        self.frames += 1
        if self._audio:
            self._container.mux(self._audio.encode(self._sound(emulator)))

    def finish(self) -> None:
        self._container.mux(self._video.encode(None))
        if self._audio:
            self._container.mux(self._audio.encode(None))

    def _sound(self, emulator: Emulator) -> av.AudioFrame:
        """One frame's worth. Games change their sample rate, and a track has only one."""
        count = round(self.frames * _TICK * _SAMPLE_RATE) - self._samples
        made = emulator.audio() / 32768
        made = made if len(made) else np.zeros((1, 2))
        moments = np.linspace(0, len(made), count, endpoint=False)
        sides = [np.interp(moments, np.arange(len(made)), side) for side in made.T]
        sound = av.AudioFrame.from_ndarray(np.array(sides, np.float32), "fltp", "stereo")
        sound.sample_rate, sound.pts = _SAMPLE_RATE, self._samples
        self._samples += count
        return sound


class _Gif:
    def __init__(self, container: OutputContainer) -> None:
        self.frames = 0
        self._container = container
        self._video = container.add_stream("gif", 20)
        self._video.width, self._video.height, self._video.pix_fmt = 240, 160, "pal8"
        self._shown: tuple[str, av.VideoFrame] | None = None

    def add(self, emulator: Emulator) -> None:
        index, skipped = divmod(self.frames, _GIF_STRIDE)
        self.frames += 1
        if skipped:
            return
        digest = emulator.digest()
        if self._shown is None or self._shown[0] != digest:
            self._shown = digest, _paletted(emulator)
        picture = self._shown[1]
        picture.pts, picture.time_base = index, Fraction(1, 20)
        self._container.mux(self._video.encode(picture))

    def finish(self) -> None:
        self._container.mux(self._video.encode(None))


def _paletted(emulator: Emulator) -> av.VideoFrame:
    """Exact for up to 256 colours. Beyond that, low bits are dropped until they fit."""
    packed = emulator.screen.astype(np.uint32) @ np.array([1 << 16, 1 << 8, 1], np.uint32)
    for mask in (0xFFFFFF, 0xF0F0F0, 0xE0E0E0, 0xE0E0C0):
        colours, indexes = np.unique(packed & mask, return_inverse=True)
        if len(colours) <= 256:
            break
    palette = np.full(256, 0xFF000000, ">u4")
    palette[: len(colours)] |= colours
    planes = indexes.reshape(160, 240).astype(np.uint8), palette.view(np.uint8).reshape(256, 4)
    return av.VideoFrame.from_ndarray(planes, format="pal8")  # type: ignore[arg-type]
