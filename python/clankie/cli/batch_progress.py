"""A batch as it goes, and its closing table."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from clankie.batch.jobs import Job, Row
from clankie.batch.runner import Batch, Settings, Tally, failed
from clankie.batch.store import SCHEMA_VERSION, Purse, Store
from clankie.batch.tables import cost, figure, results_of, write_csv
from clankie.cli.output import print_rows, print_table, warn

_SECONDS_BETWEEN_LINES = 10
_STOPS = {
    "interrupt": "stopped; the same command does the rest",
    "cost": "the cost ceiling was reached; a higher --max-cost does the rest",
    "unpriced": "--max-cost cannot be kept, as a mind does not know what it costs",
}


def play_missing(jobs: Sequence[Job], store: Store, settings: Settings) -> Row:
    """Gives the totals that both commands report."""
    batch, purse = Batch(jobs, store, settings), store.ledger.purse
    tally, started, stopped_by = batch.tally, time.monotonic(), None
    for lines in store.results, store.spending:
        if lines.damaged:
            count = f"{len(lines.damaged)} unreadable line(s), first line {min(lines.damaged)}"
            warn(f"{lines.path.name} has {count}; they are not counted")
    try:
        with redirect_stdout(sys.stderr), _display(tally, purse) as show:
            batch.run(show)
    except KeyboardInterrupt:
        stopped_by = "interrupt"
    write_csv(store)
    missing, errors = tally.total, []
    for _, row in results_of(jobs, store):
        missing -= 1
        errors += [row.get("error")] if failed(row) else []
    if missing and not stopped_by:
        stopped_by = "unpriced" if purse.unpriced else "cost"
    return {
        "schemaVersion": SCHEMA_VERSION,
        "results": str(store.results.path),
        "runs": tally.total,
        "earlier": tally.earlier,
        "played": tally.total - tally.earlier - missing,
        "missing": missing,
        "failed": len(errors),
        "firstError": errors[0] if errors else None,
        "retried": tally.retried,
        "stoppedBy": stopped_by,
        "spentUsd": round(purse.spent, 9),
        "seconds": round(time.monotonic() - started, 3),
    }


@contextmanager
def _display(tally: Tally, purse: Purse) -> Iterator[Callable[[], None]]:
    """A bar on a terminal, and now and then a line in a log."""
    console, due = Console(stderr=True), time.monotonic() + _SECONDS_BETWEEN_LINES
    bar = Progress(
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        "{task.description}",
        console=console,
        transient=True,
        refresh_per_second=4,
        disable=not console.is_terminal,
    )
    task = bar.add_task("starting", total=tally.total, completed=tally.earlier)

    def show() -> None:
        nonlocal due
        done = tally.earlier + tally.finished
        status = f"{tally.running} running · {tally.retried} retried · {tally.failed} failed"
        status += f" · {cost(purse.spent)}" if purse.spent else ""
        bar.update(task, completed=done, description=status)
        if bar.disable and time.monotonic() >= due:
            due = time.monotonic() + _SECONDS_BETWEEN_LINES
            print(f"{done}/{tally.total} · {status}", file=sys.stderr)

    with bar:
        yield show


def print_summary(totals: Row, groups: Sequence[Row]) -> None:
    names = dict.fromkeys(name for group in groups for name in group["options"])
    shown = [
        name
        for name in names
        if name == "mind" or len({repr(group["options"].get(name)) for group in groups}) > 1
    ]
    rows = (
        [
            *(_option(name, group["options"].get(name)) for name in shown),
            f"{group['finished']}/{group['runs']}",
            ", ".join(f"{count} {outcome}" for outcome, count in group["outcomes"].items()),
            figure(group["medianTurns"]),
            group["furthestMilestone"] or "-",
            figure(group["tokens"] or None),
            cost(group["costUsd"]),
        ]
        for group in groups
    )
    print_table([*shown, "runs", "outcomes", "median turns", "furthest", "tokens", "cost"], rows)
    print_totals(totals)


def _option(name: str, value: object) -> str:
    if value is None:
        return "practice" if name == "rom" else "-"
    return str(value)


def print_totals(totals: Row, **more: str) -> None:
    rows = {"played": f"{totals['played']:,} of {totals['runs']:,}, in {totals['seconds']:.1f} s"}
    if totals["earlier"]:
        rows["earlier"] = f"{totals['earlier']:,}"
    if totals["missing"]:
        rows["missing"] = f"{totals['missing']:,}: {_STOPS[totals['stoppedBy']]}"
    if totals["retried"]:
        rows["retried"] = f"{totals['retried']:,} (see failures.jsonl)"
    if totals["failed"]:
        rows["failed"] = f"{totals['failed']:,} (see --retry-failed), first: {totals['firstError']}"
    if totals["spentUsd"]:
        rows["spent"] = cost(totals["spentUsd"])
    print_rows({**rows, "results": totals["results"], **more})
