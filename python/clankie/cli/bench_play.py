"""`clankie bench play`"""

import json
import sys
from collections.abc import Mapping, Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from urllib.parse import quote

from typer import Argument, Exit, Option

from clankie._support import defaults
from clankie.cli import batch, options
from clankie.cli.output import print_json, print_table, warn

if TYPE_CHECKING:
    from clankie.batch.jobs import Row
    from clankie.batch.store import Store
    from clankie.bench.play.entries import Course, Entry

_BASELINES = ("guide", "explorer", "random")
_DISPUTES_SHOWN = 10

Roms = Annotated[
    list[str] | None,
    Argument(metavar="ROM", help="Cartridge images, or practice. Left out: practice."),
]
Minds = Annotated[
    list[str] | None,
    Option(
        "--mind",
        metavar="'NAME [KEY=VALUE]...'",
        help="A mind, with options of play. Repeat it. Left out: guide, explorer and random.",
    ),
]
Scenarios = Annotated[
    list[str] | None, Option("--scenario", metavar="ID", help="Repeat it. Left out: all.")
]
Suite = Annotated[str, Option(metavar="N|FILE", help="A bundled suite, or your own in TOML.")]
Seeds = Annotated[int, Option(metavar="N", min=1, help="Runs of each scenario, with seeds from 1.")]
Out = Annotated[
    Path | None,
    Option(metavar="DIR", help="Left out: a new folder in ~/.local/state/clankie/bench-play."),
]
Check = Annotated[bool, Option("--check", help="Replay every run, and judge it again.")]
List = Annotated[bool, Option("--list", help="Only list the scenarios.")]


def play(
    roms: Roms = None,
    minds: Minds = None,
    scenarios: Scenarios = None,
    suite: Suite = "1",
    seeds: Seeds = 5,
    out: Out = None,
    check: Check = False,
    only_list: List = False,
    jobs: batch.Jobs = None,
    per_provider: batch.PerProvider = None,
    max_cost: batch.MaxCost = None,
    retries: batch.Retries = defaults.RETRIES,
    hung_after: batch.HungAfter = defaults.HUNG_SECONDS,
    retry_failed: batch.RetryFailed = False,
    ray: batch.Ray = None,
    as_json: options.Json = False,
) -> None:
    """Score minds on a suite of scenarios."""
    from clankie.batch.runner import Settings
    from clankie.batch.store import open_store
    from clankie.batch.tables import results_of
    from clankie.bench.play.entries import enter, open_courses
    from clankie.bench.play.standings import standings
    from clankie.cli.batch_progress import play_missing

    limits = batch.provider_limits(per_provider)
    settings = Settings(jobs, limits, retries, hung_after, ray, retry_failed)
    courses = open_courses(roms or (), scenarios or (), suite)
    if only_list:
        _list(courses, as_json)
        return
    with redirect_stdout(sys.stderr):
        entries = enter(courses, minds or _BASELINES, seeds, max_cost, _announce)
    planned = [entry.job for entry in entries]
    with open_store(out or _new_folder(), max_cost) as store:
        totals = play_missing(planned, store, settings)
        rows = {job.key: row for job, row in results_of(planned, store)}
        interrupted = totals["stoppedBy"] == "interrupt"
        if not interrupted:
            rows = {key: {**row, "report": _reported(row, store)} for key, row in rows.items()}
        report = {
            **totals,
            **_replay(entries if check and not interrupted else (), rows, store),
            **standings(entries, rows),
        }
        _keep(report, store.folder)
    if as_json:
        print_json(report)
    else:
        _print(report)
    if report["missing"] or report["failed"] or report["disputed"]:
        raise Exit(130 if interrupted else 1)


def _announce(course: "Course") -> None:
    warn(f"making the start states of {course.title}, once")


def _new_folder() -> Path:
    from clankie._support.files import state_home
    from clankie.journal.places import timestamp

    return state_home() / "bench-play" / timestamp().replace(":", "-").replace(".", "-")


def _replay(entries: "Sequence[Entry]", rows: "Mapping[str, Row]", store: "Store") -> "Row":
    from rich.console import Console
    from rich.progress import track

    from clankie.bench.play.referee import dispute

    scored = [entry for entry in entries if rows.get(entry.job.key, {}).get("score")]
    console, disputed = Console(stderr=True), {}
    quiet = not (scored and console.is_terminal)
    for entry in track(scored, "replaying", console=console, transient=True, disable=quiet):
        row = rows[entry.job.key]
        if fault := dispute(entry.job, row, store.journal(row), entry.course.cartridge):
            disputed[entry.job.key] = fault
    return {"checked": len(scored), "disputed": disputed}


def _reported(row: "Row", store: "Store") -> str | None:
    """A link from the folder to the run's own page, which is written if it is missing."""
    from clankie.errors import ClankieError
    from clankie.journal.reader import Reader
    from clankie.journal.report import write_report

    if not row.get("journal"):
        return None
    page = store.journal(row).with_suffix(".html")
    try:
        if not page.exists():
            write_report(Reader(store.journal(row)), page, replays=False)
    except ClankieError:
        return None
    return quote(page.relative_to(store.folder).as_posix())


def _keep(report: "Row", folder: Path) -> None:
    from clankie._support.files import replacing
    from clankie.bench.play.page import write_page

    report["page"] = str(folder / "report.html")
    with replacing(folder / "report.json") as draft:
        draft.write_text(json.dumps(report))
    write_page(report, Path(report["page"]))


def _print(report: "Row") -> None:
    from clankie.bench.play import sheets
    from clankie.cli.batch_progress import print_totals

    tables = (sheets.scenarios, sheets.splits, sheets.spending, sheets.competence)
    for cartridge in report["cartridges"]:
        for table in (sheets.ranking, *tables, sheets.conditions):
            if (sheet := table(cartridge)).rows:
                print_table(*sheet)
        for caveat in sheets.caveats(cartridge):
            warn(caveat)
    for key, fault in list(report["disputed"].items())[:_DISPUTES_SHOWN]:
        warn(f"run {key}: {fault}")
    more = {"suite": f"{report['suiteVersion']}, with timing {report['timingVersion']}"}
    if report["checked"]:
        more["replayed"] = f"{report['checked']:,}, of which {len(report['disputed']):,} differ"
    print_totals(report, **more, page=report["page"])


def _list(courses: "Sequence[Course]", as_json: bool) -> None:
    from clankie.bench.play.standings import describe_course

    cartridges = [describe_course(course) for course in courses]
    if as_json:
        print_json({"suiteVersion": courses[0].scenarios[0].suite, "cartridges": cartridges})
        return
    for cartridge in cartridges:
        rows = ([s["id"], str(s["turnBudget"]), s["task"]] for s in cartridge["scenarios"])
        print_table(["scenario", "turns", "task"], rows, cartridge["title"])
