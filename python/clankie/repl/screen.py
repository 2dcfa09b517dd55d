"""The screen in a terminal: two pixels to a character, in 24-bit colour."""

import os

import numpy as np
from numpy.typing import NDArray

# Rows left for the result above the picture and the prompt below it.
_SPARE_ROWS = 6
_SMALLEST = 0.2


def draw(pixels: NDArray[np.uint8], terminal: os.terminal_size) -> str:
    height, width, _ = pixels.shape
    fit = min(1, terminal.columns / width, 2 * (terminal.lines - _SPARE_ROWS) / height)
    scale = max(fit, _SMALLEST)
    small = _shrink(_shrink(pixels, 2 * int(height * scale / 2), 0), int(width * scale), 1)
    return "\n".join(
        "".join(
            "\x1b[38;2;{};{};{};48;2;{};{};{}m▀".format(*upper, *lower)
            for upper, lower in zip(top, bottom, strict=True)
        )
        + "\x1b[0m"
        for top, bottom in zip(small[::2].tolist(), small[1::2].tolist(), strict=True)
    )


def _shrink(pixels: NDArray[np.uint8], size: int, axis: int) -> NDArray[np.uint8]:
    """Average, so that thin lines fade rather than vanish."""
    edges = np.linspace(0, pixels.shape[axis], size + 1).astype(int)
    sums = np.add.reduceat(pixels, edges[:-1], axis, dtype=np.uint32)
    counts = np.diff(edges).reshape([size if index == axis else 1 for index in range(3)])
    return np.asarray(sums // counts, np.uint8)
