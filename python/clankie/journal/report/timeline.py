"""A report's pictures: the journal's own, and a replay's for the parts of the run that lack one."""

from contextlib import suppress
from typing import NamedTuple

from clankie.emulator import Source
from clankie.errors import ClankieError
from clankie.journal.entries import TurnEntry
from clankie.journal.reader import Reader
from clankie.journal.replay import Replay
from clankie.journal.report.overview import Overview
from clankie.journal.report.route import Route, Way

# About five hours of play. A longer run is replayed only if its cartridge is given.
MAX_REPLAYED_FRAMES = 1_000_000
_SAMPLES = 40
_SHORTEST_STRIDE = 25
# Up to this many turns, every stored picture is shown.
_SHORT_RUN = 500


class Shot(NamedTuple):
    entry: TurnEntry | None
    """`None` for the run's last picture."""
    png: bytes


class Timeline:
    """It has each milestone, and a picture from each stretch. A replay traces `route`."""

    def __init__(
        self,
        reader: Reader,
        overview: Overview,
        rom: Source | None,
        route: Route | None,
        replays: bool,
    ) -> None:
        self.shots: list[Shot] = []
        self.missing = self.replayed = self.passed_over = 0
        self._stride = max(overview.turns // _SAMPLES, _SHORTEST_STRIDE)
        self._stretches: set[int] = set()
        last = reader.summary and reader.summary.screenshot
        for entry, file in [*overview.screenshots.values(), *([(None, last)] if last else [])]:
            if entry and overview.turns > _SHORT_RUN and not self._wants(entry):
                self.passed_over += 1
                continue
            try:
                self._add(entry, reader.stored(file))
            except ClankieError:
                self.missing += 1
        if rom:
            self._replay(reader, overview, rom, route)
        elif replays and overview.frames <= MAX_REPLAYED_FRAMES:
            # Most journals cannot be replayed where they are read, and lose nothing by it.
            with suppress(ClankieError):
                self._replay(reader, overview, None, route)
        self.shots.sort(key=lambda shot: shot.entry.turn.turn if shot.entry else float("inf"))

    def _wants(self, entry: TurnEntry) -> bool:
        return bool(entry.turn.milestones) or entry.turn.turn // self._stride not in self._stretches

    def _add(self, entry: TurnEntry | None, png: bytes) -> None:
        self.shots.append(Shot(entry, png))
        if entry:
            self._stretches.add(entry.turn.turn // self._stride)

    def _replay(
        self, reader: Reader, overview: Overview, rom: Source | None, route: Route | None
    ) -> None:
        shown = {shot.entry.turn.turn for shot in self.shots if shot.entry}
        replay, way = Replay(Reader(reader.path), rom), route and Way(route.regions)

        def take(entry: TurnEntry, _: object) -> None:
            if way:
                way.turn = entry.turn.turn + 1
            if entry.turn.turn not in shown and self._wants(entry):
                self._add(entry, replay.emulator.png())
                self.replayed += 1

        verdict = replay.run(overview.turns, on_turn=take, on_input=way.follow if way else None)
        if route and way and verdict.ok:
            route.way, route.traced = way, True
