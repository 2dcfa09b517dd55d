"""One seat's game, which keeps the hardware's time whether or not the player acts."""

import base64
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from typing import NamedTuple

import trio

from clankie import _core
from clankie.body import Snapshot, tape
from clankie.body.local import LocalBody
from clankie.body.projector import FRAME_RATE
from clankie.contracts import Action, Limits, Status, StopReason
from clankie.contracts.actions import DEFAULT_HOLD, SETTLE_FRAMES
from clankie.contracts.observations import Boxed, Chart
from clankie.contracts.results import Report
from clankie.emulator import Emulator, Speed
from clankie.errors import ClankieError
from clankie.journal.places import timestamp
from clankie.world import wire

PACKETS_KEPT = 128
_MAX_LAG_SECONDS = 3.0
_FRAMES_IN_A_BURST = 8
_PACKET_BYTES = 65_536


@dataclass(frozen=True)
class HostedGame:
    """A hosted cartridge."""

    id: str
    title: str
    region: str
    milestones: tuple[str, ...]
    cartridge: _core.Cartridge

    @classmethod
    def load(cls, rom: str | None) -> "HostedGame":
        body = LocalBody(rom)
        identity = body.identity
        region = _core.Session(body.emulator._native, None, None).region
        if identity.game is None or region is None:
            raise ClankieError(f"{rom!r} cannot be hosted, as it is not decoded: see `clankie rom`")
        if identity.base is not None:
            # A world keeps its players' saves under the game's id, which a modified one shares.
            raise ClankieError(f"{rom!r} cannot be hosted, as it is a modified {identity.base}")
        cartridge = body.emulator.cartridge
        return cls(identity.game, identity.title, region, identity.milestones, cartridge)


@dataclass(frozen=True)
class Moment:
    game: str
    generation: int
    sight: Snapshot
    map_numbers: tuple[int, int] | None
    at: str = field(default_factory=timestamp)

    @cached_property
    def png(self) -> str:
        return base64.b64encode(self.sight.picture.png()).decode()


class Played(NamedTuple):
    report: Report
    before: Moment
    after: Moment


class _Sound(NamedTuple):
    frame: int
    rate: int
    pcm: bytes
    at: datetime


@dataclass
class _Act:
    before: Moment
    report: Report | None = None
    """`None` while it is being worked out."""
    frames: Iterator[None] | None = None
    shown: int = 0
    played: Played | None = None
    over: trio.Event = field(default_factory=trio.Event)


class Console:
    """An action is worked out at full speed on a twin, and its input is then played in real time.

    The clock's frames wait while the twin works, and are made up afterwards. Unpaced, the game
    jumps to the action's end, and stands still until the next.
    """

    def __init__(
        self,
        game: HostedGame,
        state: bytes | None,
        speed: Speed,
        *,
        paced: bool,
        limits: Limits | None = None,
    ) -> None:
        self.game, self.limits = game, limits or Limits()
        self.generation = 1
        self.frames_lost = 0
        """Frames that were due and never ran, because the machine fell too far behind."""
        self._paced = paced
        self._live = LocalBody(game.cartridge, speed=speed)
        self._twin = LocalBody(game.cartridge, speed=speed)
        self._decoders = _core.Session(self._live.emulator._native, None, None)
        self._twin_generation: int | None = None
        self._act: _Act | None = None
        self._moment: Moment | None = None
        self._sounds: deque[_Sound] = deque(maxlen=PACKETS_KEPT)
        self._cursor = 0
        if state is None:
            self._live.emulator.run(1)
        else:
            self._live.emulator.load_state(state)

    @property
    def frame(self) -> int:
        return self._live.emulator.frame

    def state(self) -> bytes:
        return self._live.emulator.save_state()

    def look(self) -> Moment:
        sight, known = self._live.look(), self._moment
        if known is None or known.sight is not sight or known.generation != self.generation:
            numbers = self._decoders.map_numbers()
            known = self._moment = Moment(self.game.id, self.generation, sight, numbers)
        return known

    async def keep_time(self) -> None:
        if not self._paced:
            return
        # Every console ticks on the same beat, so the host wakes once a frame.
        due = int(trio.current_time() * FRAME_RATE) + 1
        while True:
            await trio.sleep_until(due / FRAME_RATE)
            now = int(trio.current_time() * FRAME_RATE + 1e-6)
            if now - due > _MAX_LAG_SECONDS * FRAME_RATE:
                self.frames_lost += now - due
                due = now
            if self._act and self._act.frames is None:
                await trio.sleep_until((now + 1) / FRAME_RATE)
                continue
            for _ in range(min(now - due + 1, _FRAMES_IN_A_BURST)):
                self._tick()
                due += 1

    def chart(self, place: str | None) -> Chart:
        """Not during an action. The twin has done the walking, so it is the one that remembers."""
        self._catch_twin_up()
        return self._twin.chart(place)

    def boxes(self) -> list[Boxed] | None:
        return self._live.boxes()

    def _catch_twin_up(self) -> None:
        if self._twin_generation == self.generation:
            self._twin.catch_up(self.state())
        else:
            self._twin.emulator.load_state(self.state())
        self._twin_generation = self.generation

    async def perform(self, action: Action, limits: Limits | None = None) -> Played:
        """One at a time."""
        live, twin = self._live.emulator, self._twin.emulator
        act = self._act = _Act(self.look())
        try:
            self._catch_twin_up()
            self._twin.limits = limits or self.limits
            report = act.report = await trio.to_thread.run_sync(self._twin.perform, action)
            if act.played:
                return act.played
            if report.status is Status.REJECTED:
                return Played(report, act.before, act.before)
            if not self._paced:
                self._listen(twin)
                live.load_state(twin.save_state())
                return Played(report, act.before, self.look())
            twin.audio()
            act.frames = tape.each_frame(live, report.input or ())
            await act.over.wait()
            assert act.played is not None
            return act.played
        finally:
            self._act = None

    def take_over(self, state: bytes | None = None, presses: Sequence[str] = ()) -> None:
        """Begin a new generation, which cuts short whatever the player is doing."""
        live = self._live.emulator
        if state is not None:
            live.load_state(state)
        for button in presses:
            live.run(DEFAULT_HOLD, button)
            live.run(SETTLE_FRAMES)
        live.audio()
        self._sounds.clear()
        self.generation += 1
        if act := self._act:
            cut = Report(
                status=Status.INCOMPLETE,
                stop_reason=StopReason.BODY_REPLACED,
                inputs_spent=_presses(act.report.input or [], act.shown) if act.report else 0,
                frames_spent=act.shown,
                screen_changed=act.before.sight.picture.digest != live.digest(),
            )
            self._end(act, cut)

    def sound(self, generation: int | None, after: int | None) -> wire.Audio:
        """What came after a cursor. With none, or one of another generation, listening starts."""
        if after is None or generation != self.generation:
            after = self._cursor
        new = max(self._cursor - after, 0)
        kept = [*self._sounds][-new:] if new else []
        return wire.Audio(
            ok=True,
            body_generation=self.generation,
            cursor=self._cursor,
            dropped=new - len(kept),
            packets=[self._packet(sound) for sound in kept],
        )

    def _tick(self) -> None:
        live, act = self._live.emulator, self._act
        if act and act.frames and act.report:
            next(act.frames)
            act.shown += 1
            if act.shown == act.report.frames_spent:
                self._end(act, act.report)
        else:
            live.run(1)
        self._listen(live)

    def _end(self, act: _Act, report: Report) -> None:
        act.played, self._act = Played(report, act.before, self.look()), None
        act.over.set()

    def _listen(self, emulator: Emulator) -> None:
        pcm, now = emulator.audio().astype("<i2", copy=False).tobytes(), datetime.now(UTC)
        for start in range(0, len(pcm), _PACKET_BYTES):
            part = pcm[start : start + _PACKET_BYTES]
            self._sounds.append(_Sound(emulator.frame, emulator.sample_rate, part, now))
            self._cursor += 1

    def _packet(self, sound: _Sound) -> wire.Packet:
        return wire.Packet(
            body_generation=self.generation,
            frame=sound.frame,
            encoding="pcm_s16le",
            sample_rate=sound.rate,
            channels=2,
            frames=len(sound.pcm) // 4,
            byte_length=len(sound.pcm),
            data=base64.b64encode(sound.pcm).decode(),
            captured_at=timestamp(sound.at),
        )


def _presses(steps: Sequence[tape.Step], frames: int) -> int:
    """The presses made in the first `frames` frames."""
    count = held = 0
    for step in steps:
        if frames <= 0:
            break
        count += (step["buttons"] & ~held).bit_count()
        held, frames = step["buttons"], frames - step["frames"]
    return count
