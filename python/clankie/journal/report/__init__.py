"""A run as one HTML file."""

import base64
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path

from markupsafe import Markup

from clankie import _core
from clankie._support import files, pages
from clankie._support.pages.plots import Point, compact, line_plot
from clankie.body.local import read_symbols
from clankie.body.projector import FRAME_RATE
from clankie.emulator import Emulator, Source
from clankie.errors import ClankieError
from clankie.journal import eventlog
from clankie.journal.entries import Header, TurnEntry
from clankie.journal.reader import Reader
from clankie.journal.replay import switch_on
from clankie.journal.report import splits
from clankie.journal.report.overview import Overview
from clankie.journal.report.regions import Regions
from clankie.journal.report.route import Route
from clankie.journal.report.timeline import Timeline

MOST_UNPACKED = 1000
"""Later turns are compressed, and the page unpacks them when they are asked for."""
_RANKS = ("highest", "2nd", "3rd", "4th", "5th", "6th")


def write_report(
    reader: Reader, output: Path, rom: Source | None = None, *, replays: bool = True
) -> Overview:
    """With no replay it is quick, and has only the journal's own pictures and no map."""
    with suppress(OSError):
        if files.expanded(output).samefile(reader.path):
            raise ClankieError(f"{str(output)!r} is the journal itself: give another name")
    with files.replacing(output) as draft, draft.open("w", 1 << 16, "utf-8", "replace") as file:
        overview, route = Overview(), _route(reader.header, rom) if replays else None
        for entry in reader.turns():
            overview.add(entry)
            if route:
                route.add(entry)
        if reader.summary and reader.summary.usage:
            overview.close(reader.summary.usage)
        timeline = Timeline(reader, overview, rom, route, replays)
        # A run that is still being played may have grown since.
        turns = islice(Reader(reader.path).turns(), overview.turns)
        file.writelines(
            pages.render(
                "journal/report/page.html",
                scripts=["journal/report/page.js"],
                reader=reader,
                outcome=eventlog.outcome(reader.path, reader.header.run_id, reader.summary),
                run=overview,
                plots=_plots(overview),
                levels=_levels(overview),
                splits=splits.of_the_guide(reader.header.environment_id, overview),
                timeline=timeline,
                sheets=route.sheets(overview.turns) if route else [],
                traced=route and route.traced,
                first_turns=islice(turns, MOST_UNPACKED),
                packed=partial(_packed, turns),
                most_unpacked=MOST_UNPACKED,
                frame_rate=FRAME_RATE,
                failures=eventlog.FAILURES,
            )
        )
    return overview


def _route(header: Header, rom: Source | None) -> Route | None:
    """`None` unless the cartridge is at hand, and decoded."""
    start = header.start
    with suppress(ClankieError):
        if start and start.rom_sha1:
            emulator = switch_on(start, header.game, rom)
        elif rom:
            emulator = Emulator(rom)
        else:
            return None
        symbols = read_symbols(start.symbols_path if start else None)
        if decoder := _core.Decoder.of(emulator.cartridge, symbols):
            return Route(Regions(emulator, decoder))
    return None


def _packed(
    turns: Iterator[TurnEntry], row: Callable[[TurnEntry, TurnEntry | None, bool], str]
) -> Iterator[str]:
    """The turns' rows, deflated and in base 64."""
    packer, previous, waiting = zlib.compressobj(), None, b""
    for entry in turns:
        waiting += packer.compress(row(entry, previous, False).encode(errors="replace"))
        whole = len(waiting) // 3 * 3
        yield base64.b64encode(waiting[:whole]).decode()
        previous, waiting = entry, waiting[whole:]
    yield base64.b64encode(waiting + packer.flush()).decode()


def _levels(run: Overview) -> Markup:
    lines = {rank: series.points for rank, series in zip(_RANKS, run.levels, strict=False)}
    marks = [(milestone.turn, milestone.name) for milestone in run.milestones]
    return line_plot("The team's levels", lines, marks=marks) if lines else Markup()


def _plots(run: Overview) -> Iterator[Markup]:
    def lines(**names: str) -> dict[str, list[Point]]:
        return {label: run.series[name].points for name, label in names.items()}

    marks = [(milestone.turn, milestone.name) for milestone in run.milestones]
    if run.tiles:
        bands = [(stall.first - 0.5, stall.last + 0.5, stall.cause) for stall in run.stalls]
        yield line_plot("Progress", lines(tiles="tiles stood on"), marks=marks, bands=bands)
    if run.thinking or run.acting:
        spent = lines(thinking="thinking", acting="acting")
        yield line_plot("Cost in time", spent, y_text=lambda y: f"{compact(y)} s", marks=marks)
    if run.tokens_in or run.tokens_out:
        spent = lines(tokens_in="input", tokens_out="output")
        yield line_plot("Cost in tokens", spent, marks=marks)
    if run.priced:
        spent = lines(cost="estimated")
        yield line_plot("Cost in dollars", spent, y_text=lambda y: f"${compact(y)}", marks=marks)
