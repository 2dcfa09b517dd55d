"""Showing a local game at the hardware's pace."""

from collections.abc import Iterable, Sequence

import trio

from clankie.body import tape
from clankie.body.frames import FrameSource, Sound, Still
from clankie.emulator import Emulator

FRAME_RATE = 2**24 / 280_896
"""The console's cycles a second, over its cycles a frame: 59.7275."""
# Further behind than this, as after a mind has thought, the clock starts afresh and does not rush.
_MAX_LAG_SECONDS = 0.1


class Projector:
    """Runs an action's input a second time, frame by frame, on a twin of the game's emulator.

    The game itself is never touched, so being watched cannot change a run, and a showing may be
    cancelled at any frame.
    """

    def __init__(self, emulator: Emulator, frames: FrameSource) -> None:
        self._game = emulator
        self._twin = emulator.fork()
        self._frames = frames
        self._due = -float("inf")
        frames.show(Still.of(emulator))

    async def play(self, steps: Iterable[tape.Step]) -> None:
        """Show input that the game has already taken."""
        for _ in tape.each_frame(self._twin, steps):
            await self._show(1)

    async def hold(self, buttons: Sequence[str], pace: int) -> None:
        """Show a frame of input that the game has yet to take. A faster `pace` is silent."""
        self._twin.run(1, buttons)
        await self._show(pace)

    async def _show(self, pace: int) -> None:
        twin = self._twin
        if twin.frame % pace == 0:
            self._frames.show(Still.of(twin))
        if (samples := twin.audio()).size and pace == 1:
            self._frames.play(Sound(twin.sample_rate, samples.astype("<i2").tobytes()))
        if self._due < (now := trio.current_time()) - _MAX_LAG_SECONDS:
            self._due = now
        self._due += 1 / FRAME_RATE / pace
        await trio.sleep_until(self._due)

    def cut(self) -> None:
        """Jump to where the game is, if something that was not shown took it elsewhere."""
        if self._twin.state_digest() != self._game.state_digest():
            self._twin.load_state(self._game.save_state())
        self._frames.show(Still.of(self._game))
