"""Results as a spreadsheet, and summed up by kind of run."""

import csv
import json
import re
import statistics
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from clankie._support.files import replacing
from clankie._support.pages import dollars
from clankie.batch.jobs import Job, Row
from clankie.batch.runner import failed
from clankie.batch.store import Store

# A spreadsheet would run the first as a formula, and round or reformat the second.
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[\d.,/: -]+([eE][+-]?\d+)?%?")
_EXACT_NUMBERS = 10**15


def write_csv(store: Store) -> None:
    columns = dict.fromkeys(name for row in store.results for name, _ in _cells(row))
    with (
        replacing(store.folder / "results.csv") as draft,
        # Excel needs the byte-order mark to read UTF-8.
        draft.open("w", encoding="utf-8-sig", errors="replace", newline="") as file,
    ):
        writer = csv.DictWriter(file, columns)
        writer.writeheader()
        writer.writerows(dict(_cells(row)) for row in store.results)


def _cells(row: Row, prefix: str = "") -> Iterator[tuple[str, object]]:
    for name, value in row.items():
        if isinstance(value, dict):
            yield from _cells(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", _cell(value)


def _cell(value: object) -> object:
    if isinstance(value, list):
        plain = all(isinstance(item, str) for item in value)
        value = " ".join(value) if plain else json.dumps(value)
    if isinstance(value, str) and (_FORMULA.match(value) or _NUMBER.fullmatch(value)):
        return f"'{value}"
    return f"'{value}" if isinstance(value, int) and abs(value) >= _EXACT_NUMBERS else value


def results_of(jobs: Sequence[Job], store: Store) -> Iterator[tuple[Job, Row]]:
    """A folder may also hold the results of other plans."""
    wanted = {job.key: job for job in jobs}
    for row in store.results:
        if job := wanted.pop(row["key"], None):
            yield job, row


@dataclass
class Spending:
    tokens: int = 0
    dollars: float | None = 0.0
    """`None` once a model's price is unknown."""

    def add(self, usage: Row | None) -> None:
        if usage:
            cost = usage["estimatedCostUsd"]
            self.tokens += usage["inputTokens"] + usage["outputTokens"]
            self.dollars = None if self.dollars is None or cost is None else self.dollars + cost


@dataclass
class _Group:
    options: Row
    runs: int = 0
    failed: int = 0
    missed: int = 0
    outcomes: Counter[str] = field(default_factory=Counter)
    turns: list[int] = field(default_factory=list)
    furthest: list[str] = field(default_factory=list)
    spending: Spending = field(default_factory=Spending)

    def add(self, row: Row) -> None:
        reached = row["milestones"] or []
        self.failed += failed(row)
        self.missed += row["until"] not in (None, *reached)
        self.outcomes[row["outcome"]] += 1
        self.turns += [] if row["turns"] is None else [row["turns"]]
        self.furthest = max(self.furthest, reached, key=len)
        self.spending.add(row.get("usage"))

    def summary(self) -> Row:
        return {
            "options": self.options,
            "runs": self.runs,
            "finished": self.outcomes.total(),
            "failed": self.failed,
            "missedUntil": self.missed,
            "outcomes": dict(self.outcomes),
            "medianTurns": median(self.turns),
            "furthestMilestone": self.furthest[-1] if self.furthest else None,
            "tokens": self.spending.tokens,
            "costUsd": self.spending.dollars,
        }


def summarise(jobs: Sequence[Job], store: Store) -> list[Row]:
    """One summary for each set of runs that differ only by seed."""
    groups: dict[str, _Group] = {}

    def group(job: Job) -> _Group:
        options = {name: value for name, value in job.columns().items() if name != "seed"}
        return groups.setdefault(json.dumps(options, sort_keys=True), _Group(options))

    for job in jobs:
        group(job).runs += 1
    for job, row in results_of(jobs, store):
        group(job).add(row)
    return [group.summary() for group in groups.values()]


def median(values: Iterable[float]) -> float | None:
    known = list(values)
    return statistics.median(known) if known else None


def figure(value: float | None) -> str:
    return "-" if value is None else f"{value:,.1f}".removesuffix(".0")


def cost(amount: float | None) -> str:
    return "unknown" if amount is None else dollars(amount) if amount else "-"
