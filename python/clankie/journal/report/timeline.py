"""A report's pictures: the journal's own, and a replay's for the turns after the last of those."""

from contextlib import suppress
from typing import NamedTuple

from clankie.emulator import Source
from clankie.errors import ClankieError
from clankie.journal.entries import TurnEntry
from clankie.journal.reader import Reader
from clankie.journal.replay import Replay
from clankie.journal.report.overview import Overview

# About five hours of play. A longer run is replayed only if its cartridge is given.
MAX_REPLAYED_FRAMES = 1_000_000
_SAMPLES = 24


class Shot(NamedTuple):
    entry: TurnEntry | None
    """`None` for the run's last picture."""
    png: bytes


class Timeline:
    def __init__(self, reader: Reader, overview: Overview, rom: Source | None) -> None:
        self.shots: list[Shot] = []
        self.missing = 0
        self.replayed = 0
        stored = [*overview.screenshots.values()]
        last = reader.summary and reader.summary.screenshot
        for entry, file in [*stored, *([(None, last)] if last else [])]:
            try:
                self.shots.append(Shot(entry, reader.stored(file)))
            except ClankieError:
                self.missing += 1
        if rom:
            self._replay(reader, overview, rom)
        elif overview.frames <= MAX_REPLAYED_FRAMES:
            # Most journals cannot be replayed where they are read, and lose nothing by it.
            with suppress(ClankieError):
                self._replay(reader, overview, None)
        self.shots.sort(key=lambda shot: shot.entry.turn.turn if shot.entry else float("inf"))

    def _replay(self, reader: Reader, overview: Overview, rom: Source | None) -> None:
        shown = {shot.entry.turn.turn for shot in self.shots if shot.entry}
        stride = max(overview.turns // _SAMPLES, 25)
        wanted = {*range(max(shown, default=-stride) + stride, overview.turns, stride)}
        wanted |= {milestone.turn for milestone in overview.milestones} - shown
        if not wanted:
            return
        replay = Replay(Reader(reader.path), rom)

        def take(entry: TurnEntry, _: object) -> None:
            if entry.turn.turn in wanted:
                self.shots.append(Shot(entry, replay.emulator.png()))
                self.replayed += 1

        replay.run(max(wanted) + 1, on_turn=take)
