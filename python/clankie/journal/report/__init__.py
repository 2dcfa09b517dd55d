"""A run as one HTML file."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from markupsafe import Markup

from clankie._support import files, pages
from clankie._support.pages.plots import Point, compact, line_plot
from clankie.body.projector import FRAME_RATE
from clankie.emulator import Source
from clankie.errors import ClankieError
from clankie.journal import eventlog
from clankie.journal.reader import Reader
from clankie.journal.report.overview import Overview
from clankie.journal.report.timeline import Timeline


def write_report(reader: Reader, output: Path, rom: Source | None = None) -> Overview:
    with suppress(OSError):
        if files.expanded(output).samefile(reader.path):
            raise ClankieError(f"{str(output)!r} is the journal itself: give another name")
    with files.replacing(output) as draft, draft.open("w", 1 << 16, "utf-8", "replace") as file:
        overview = Overview()
        for entry in reader.turns():
            overview.add(entry)
        if reader.summary and reader.summary.usage:
            overview.close(reader.summary.usage)
        file.writelines(
            pages.render(
                "journal/report/page.html",
                script="journal/report/page.js",
                reader=reader,
                outcome=eventlog.outcome(reader.path, reader.header.run_id, reader.summary),
                run=overview,
                plots=_plots(overview),
                timeline=Timeline(reader, overview, rom),
                # A run that is still being played may have grown since.
                turns=islice(Reader(reader.path).turns(), overview.turns),
                frame_rate=FRAME_RATE,
                failures=eventlog.FAILURES,
            )
        )
    return overview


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
