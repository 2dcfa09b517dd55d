"""Running recorded raw input again."""

from collections.abc import Iterable, Iterator, Mapping

from clankie.emulator import Emulator

Step = Mapping[str, int]
"""`{buttons, frames}` holds buttons, and `{address, value}` is a seed's write of 32 bits."""

_BUTTONS = ("a", "b", "select", "start", "right", "left", "up", "down", "r", "l")


def run(emulator: Emulator, steps: Iterable[Step]) -> None:
    """Run `steps` as fast as can be."""
    for held, frames in _holds(emulator, steps):
        emulator.run(frames, held)


def each_frame(emulator: Emulator, steps: Iterable[Step]) -> Iterator[None]:
    """Run `steps`, and yield with each frame drawn."""
    for held, frames in _holds(emulator, steps):
        for _ in range(frames):
            emulator.run(1, held)
            yield


def _holds(emulator: Emulator, steps: Iterable[Step]) -> Iterator[tuple[list[str], int]]:
    for step in steps:
        if "address" in step:
            emulator.write(step["address"], step["value"].to_bytes(4, "little"))
        else:
            held = [name for bit, name in enumerate(_BUTTONS) if step["buttons"] >> bit & 1]
            yield held, step["frames"]
