"""The standings as one HTML file."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from markupsafe import Markup

from clankie._support import files, pages
from clankie._support.defaults import FRAMES_PER_SECOND
from clankie._support.pages.plots import Point, compact, line_plot
from clankie.batch.jobs import Row
from clankie.bench.play import sheets

_AXES: dict[str, tuple[str, Callable[[Row], float | None]]] = {
    "turns": ("turns from the scenario's start", lambda split: split["turns"]),
    "game time": ("minutes of game time", lambda split: split["frames"] / FRAMES_PER_SECOND / 60),
    "tokens": ("tokens", lambda split: split["tokens"]),
    "cost": ("US cents", lambda split: split["costUsd"] and 100 * split["costUsd"]),
}


def write_page(report: Row, output: Path) -> None:
    # A mind keeps its colour from one cartridge to the next.
    names = [mind["mind"] for mind in report["cartridges"][0]["minds"]]
    page = pages.render(
        "bench/play/page.html",
        report=report,
        sheets=sheets,
        names=names,
        plots=lambda cartridge: _plots(cartridge, names),
    )
    with files.replacing(output) as draft, draft.open("w", 1 << 16, "utf-8", "replace") as file:
        file.writelines(page)


def _plots(cartridge: Row, names: list[str]) -> Iterator[Markup]:
    minds = sorted(cartridge["minds"], key=lambda mind: names.index(mind["mind"]))
    budgets = {scenario["id"]: scenario["turnBudget"] for scenario in cartridge["scenarios"]}
    solved = {
        mind["mind"]: _steps(_shares_used(mind, budgets), 100 / (mind["runs"] or 1), 100)
        for mind in minds
    }
    yield line_plot(
        "Success, by turns used",
        solved,
        x_label="share of the scenario's turns, %",
        y_label="runs that succeeded",
        y_text=lambda y: f"{compact(y)}%",
    )
    for subject, (unit, amount) in _AXES.items():
        spent = {
            mind["mind"]: [
                x
                for scenario in mind["scenarios"]
                for result in scenario["results"]
                for x in map(amount, result["splits"])
                if x
            ]
            for mind in minds
        }
        if end := max((x for amounts in spent.values() for x in amounts), default=0):
            lines = {
                mind["mind"]: _steps(spent[mind["mind"]], 100 / _possible(mind), end)
                for mind in minds
            }
            title = f"Milestones reached, by {subject}"
            yield line_plot(
                title, lines, x_label=unit, y_label="milestones", y_text=lambda y: f"{compact(y)}%"
            )


def _possible(mind: Row) -> int:
    return sum(played["runs"] * len(played["splits"]) for played in mind["scenarios"]) or 1


def _shares_used(mind: Row, budgets: dict[str, int]) -> Iterator[float]:
    for scenario in mind["scenarios"]:
        for result in scenario["results"]:
            for split in result["splits"]:
                if split["milestone"] == scenario["splits"][-1]["milestone"]:
                    yield 100 * split["turns"] / budgets[scenario["id"]]


def _steps(places: Iterable[float], rise: float, end: float) -> list[Point]:
    """A staircase that goes up at each place, and runs on to `end`."""
    points, count = list[Point](), 0
    for x, more in sorted(Counter(places).items()):
        points += [(x, round(count * rise, 6)), (x, round((count + more) * rise, 6))]
        count += more
    return [(0, 0), *points, (end, points[-1][1] if points else 0)]
