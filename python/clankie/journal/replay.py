"""Running a local journal's recorded input again, and checking every turn against its record."""

import os
from collections.abc import Callable
from pathlib import Path

from clankie import _core
from clankie._support import files
from clankie.body import tape
from clankie.body.frames import Still
from clankie.contracts.base import Model
from clankie.emulator import Emulator, Source
from clankie.errors import ClankieError
from clankie.journal.entries import Hold, Input, Rewind, Seeding, Start, StoredFile, TurnEntry
from clankie.journal.reader import MAX_STORED_BYTES, Reader


class Verdict(Model):
    ok: bool
    turns: int
    """How many matched."""
    frames: int
    frame_digest: str
    """Of the picture at which the replay stopped."""
    differs_at: int | None = None
    """The first turn that did not match."""
    reason: str | None = None


class _DiffersError(Exception):
    pass


class Replay:
    def __init__(self, reader: Reader, rom: Source | _core.Cartridge | None = None) -> None:
        self._reader = reader
        header, name = reader.header, repr(str(reader.path))
        if header.run_id is None:
            raise ClankieError(f"{name} cannot be replayed: its header is lost")
        if header.venue == "world" or (header.scenario_id or "").startswith("world:"):
            raise ClankieError(f"{name} cannot be replayed: it was played in a hosted world")
        if header.start is None or header.start.input is None:
            raise ClankieError(f"{name} cannot be replayed: it does not record raw input")
        self.start = header.start
        self.emulator = switch_on(self.start, header.game, rom)
        self._frames = 0
        self._on_frame: Callable[[Emulator], object] | None = None
        self._on_input: Callable[[Emulator], object] | None = None
        if self.start.state:
            self._load(self.start.state)
        try:
            self._feed(self.start.input)
        except _DiffersError as difference:
            raise ClankieError(f"{name} cannot be replayed: {difference}") from None

    def run(
        self,
        to_turn: int | None = None,
        *,
        on_turn: Callable[[TurnEntry, Still], object] | None = None,
        on_frame: Callable[[Emulator], object] | None = None,
        frames_from: int = 0,
        on_input: Callable[[Emulator], object] | None = None,
    ) -> Verdict:
        """Stops before the action of `to_turn`.

        `on_turn` gets each turn that matched, with the picture that it was decided on.
        `on_frame` gets each frame, from the turn `frames_from`. `on_input` gets the emulator
        after each step of the recorded input.
        """
        turns, self._on_input = 0, on_input
        try:
            for entry in self._reader.turns():
                if turns == to_turn:
                    break
                if entry.turn.turn != turns:
                    raise _DiffersError("its line is missing or damaged")
                if turns == frames_from:
                    self._on_frame = on_frame
                    self.emulator.audio()
                shown = Still.of(self.emulator)
                self._take(entry, shown)
                if on_turn:
                    on_turn(entry, shown)
                turns += 1
            else:
                self._check_the_end(turns, to_turn)
        except _DiffersError as difference:
            return self._verdict(turns, f"{difference}{self._excuse()}")
        return self._verdict(turns, None)

    def _take(self, entry: TurnEntry, shown: Still) -> None:
        play, evidence = entry.turn, entry.evidence
        if evidence is None:
            raise _DiffersError("it has no evidence")
        _compare("the picture's digest before it", shown.digest, evidence.decision.frame_digest)
        _compare("the picture's SHA-256 before it", shown.sha256(), play.framebuffer_sha256)
        self._feed(play.input)
        if after := evidence.post_action:
            _compare("the picture's digest", self.emulator.digest(), after.frame_digest)
            for seen in after.observations[:1]:
                _compare("the frame count", self.emulator.frame, seen.frame)

    def _check_the_end(self, turns: int, to_turn: int | None) -> None:
        summary = self._reader.summary
        if turns == to_turn:
            return
        if summary and summary.turns_taken > turns:
            raise _DiffersError("its line is missing or damaged")
        if to_turn is not None:
            raise ClankieError(f"there is no turn {to_turn}: the journal has {turns} turns")
        if summary:
            _compare("the last picture's digest", self.emulator.digest(), summary.frame_digest)

    def _feed(self, steps: Input | None) -> None:
        if steps is None:
            raise _DiffersError("its input was not recorded")
        for step in steps:
            match step:
                case Rewind(state=StoredFile() as state):
                    self._load(state)
                case Rewind():
                    raise _DiffersError("the state that it loaded could not be stored")
                case Hold() if self._on_frame:
                    for _ in tape.each_frame(self.emulator, [vars(step)]):
                        self._on_frame(self.emulator)
                case Hold() | Seeding():
                    tape.run(self.emulator, [vars(step)])
                case _:
                    raise _DiffersError(f"its input has a step that is not understood: {step}")
            self._frames += step.frames if isinstance(step, Hold) else 0
            if self._on_input:
                self._on_input(self.emulator)

    def _load(self, state: StoredFile) -> None:
        if (contents := files.gunzip(self._reader.stored(state), MAX_STORED_BYTES)) is None:
            raise ClankieError(f"cannot read {state.path!r}: it is not a gzipped state")
        self.emulator.load_state(contents)

    def _excuse(self) -> str:
        then, now = self.start.timing_version, _core.TIMING_VERSION
        if self.start.speed != "turbo" or then == now:
            return ""
        return f"; it was played with turbo's timing {then}, and this release has {now}"

    def _verdict(self, turns: int, reason: str | None) -> Verdict:
        return Verdict(
            ok=reason is None,
            turns=turns,
            frames=self._frames,
            frame_digest=self.emulator.digest(),
            differs_at=None if reason is None else turns,
            reason=reason,
        )


def verify(journal: Path, rom: Source | None = None) -> Verdict:
    """Replay a whole journal. Without `rom`, on the cartridge at the path that it names."""
    return Replay(Reader(journal), rom).run()


def switch_on(start: Start, game: str, rom: Source | _core.Cartridge | None) -> Emulator:
    advice = "" if rom else "; give its cartridge with --rom"
    if not rom and start.rom_path and not os.path.isfile(start.rom_path):  # noqa: PTH113
        raise ClankieError(f"{game} is no longer at {start.rom_path!r}{advice}")
    try:
        emulator = Emulator(rom or start.rom_path, start.speed)
    except ClankieError as error:
        raise ClankieError(f"{error}{advice}") from None
    if (found := emulator.cartridge.sha1) != start.rom_sha1:
        raise ClankieError(
            f"the journal is of {game} with SHA-1 {start.rom_sha1}, "
            f"and this cartridge's is {found}{advice}"
        )
    return emulator


def _compare(what: str, found: object, recorded: object) -> None:
    if found != recorded:
        raise _DiffersError(f"{what} is {found}, and the journal has {recorded}")
