"""The screen, as the wire carries it."""

import base64
import hashlib
import io
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray
from PIL import Image


@dataclass(frozen=True)
class PngPicture:
    _png: bytes
    digest: str

    @classmethod
    def decode(cls, data: str, digest: str | None = None) -> Self:
        """Raises `ValueError` unless this is a whole picture of the screen."""
        png = base64.b64decode(data, validate=True)
        picture = cls(png, digest or hashlib.sha256(png).hexdigest()[:16])
        picture._pixels  # noqa: B018
        return picture

    @cached_property
    def _pixels(self) -> NDArray[np.uint8]:
        try:
            if self._png[16:24] == bytes([0, 0, 0, 240, 0, 0, 0, 160]):
                with Image.open(io.BytesIO(self._png), formats=["PNG"]) as image:
                    return np.asarray(image.convert("RGB"))
        except (OSError, SyntaxError):
            pass
        raise ValueError("its picture is not a PNG of 240 by 160")

    @property
    def pixels(self) -> NDArray[np.uint8]:
        return self._pixels.copy()

    def png(self) -> bytes:
        return self._png

    def sha256(self) -> str:
        return hashlib.sha256(self._pixels.tobytes()).hexdigest()
