"""A benchmark's results summed up: the one value behind its table, its JSON and its page."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from statistics import NormalDist, fmean

from clankie._support.defaults import FRAMES_PER_SECOND
from clankie.batch.attempt import VERSIONS
from clankie.batch.jobs import Row
from clankie.batch.lines import METRICS
from clankie.batch.runner import failed
from clankie.batch.tables import Spending, median
from clankie.bench.play.entries import Course, Entry
from clankie.bench.play.scenario import Scenario

CONFIDENCE = 0.95
_Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)


def wilson(successes: int, runs: int) -> tuple[float, float]:
    """The score interval, which holds up with few runs and at rates of 0 and 1."""
    if not runs:
        return 0, 1
    middle = successes + _Z**2 / 2
    spread = _Z * math.sqrt(successes * (runs - successes) / runs + _Z**2 / 4)
    low, high = ((middle + side * spread) / (runs + _Z**2) for side in (-1, 1))
    return round(max(0, low), 4), round(min(1, high), 4)


def standings(entries: Sequence[Entry], rows: Mapping[str, Row]) -> Row:
    """`rows` has the results by their jobs' keys. A run without one is in no figure."""
    played = defaultdict[Course, dict[str, dict[str, list[Row]]]](dict)
    for entry in entries:
        by_scenario = played[entry.course].setdefault(entry.mind, defaultdict(list))
        if row := rows.get(entry.job.key):
            by_scenario[entry.scenario.id].append({**row, "seed": entry.job.options["seed"]})
    return {
        "suiteVersion": entries[0].scenario.suite,
        **VERSIONS,
        "confidence": CONFIDENCE,
        "seeds": len({entry.job.options["seed"] for entry in entries}),
        "cartridges": [_cartridge(course, minds) for course, minds in played.items()],
    }


def _cartridge(course: Course, played: Mapping[str, Mapping[str, list[Row]]]) -> Row:
    minds = [_mind(name, course, by_scenario) for name, by_scenario in played.items()]
    minds.sort(key=_merit, reverse=True)
    merits = [_merit(mind) for mind in minds]
    return {
        **describe_course(course),
        "minds": [{"rank": merits.index(_merit(mind)) + 1, **mind} for mind in minds],
    }


def _merit(mind: Row) -> tuple[float, ...]:
    runs = mind["runs"]
    return (mind["successRate"], mind["milestones"] / runs, -mind["turns"] / runs) if runs else ()


def describe_course(course: Course) -> Row:
    return {
        "game": course.game,
        "title": course.title,
        "romSha1": course.cartridge.sha1,
        "scenarios": [_describe(scenario) for scenario in course.scenarios],
    }


def _describe(scenario: Scenario) -> Row:
    return {
        "id": scenario.id,
        "task": scenario.task,
        "turnBudget": scenario.turns,
        "milestones": [goal.id for goal in scenario.goals],
    }


def _mind(name: str, course: Course, by_scenario: Mapping[str, list[Row]]) -> Row:
    rows = [row for scenario in course.scenarios for row in by_scenario[scenario.id]]
    return {
        "mind": name,
        "allowed": next((score["allowed"] for score in _scores(rows)), None),
        **_totals(rows),
        "scenarios": [
            _scenario(scenario, by_scenario[scenario.id]) for scenario in course.scenarios
        ],
    }


def _scenario(scenario: Scenario, rows: Sequence[Row]) -> Row:
    splits = defaultdict[str, list[Row]](list)
    for score in _scores(rows):
        for split in score["splits"]:
            splits[split["milestone"]].append(split)
    return {
        "id": scenario.id,
        **_totals(rows),
        "splits": [_split(goal.id, splits[goal.id]) for goal in scenario.goals],
        "results": [_result(row) for row in sorted(rows, key=lambda row: row["seed"])],
    }


def _result(row: Row) -> Row:
    """The rest is in results.jsonl, under the same key."""
    score = row.get("score") or {"verdict": "crashed", "splits": []}
    return {
        "key": row["key"],
        "seed": row["seed"],
        "report": row.get("report"),
        "verdict": score["verdict"],
        "splits": score["splits"],
    }


def _split(milestone: str, splits: Sequence[Row]) -> Row:
    """Medians from the scenario's start, over the runs that got there."""
    frames, costs = median(s["frames"] for s in splits), [s["costUsd"] for s in splits]
    return {
        "milestone": milestone,
        "reached": len(splits),
        "turns": median(split["turns"] for split in splits),
        "gameSeconds": frames and _seconds(frames),
        "tokens": median(split["tokens"] for split in splits),
        "costUsd": None if None in costs else median(costs),
    }


def _totals(rows: Sequence[Row]) -> Row:
    """A run that crashed has no score, and counts as one that did not succeed."""
    scores, spending = _scores(rows), Spending()
    for row in rows:
        spending.add(row.get("usage"))
    verdicts = Counter(score["verdict"] for score in scores)
    distinct = {_course_of(row): (row.get("score") or {}).get("verdict") for row in rows}
    milestones = sum(len(score["splits"]) for score in scores)
    spent = {
        "turns": sum(row["turns"] or 0 for row in rows),
        "gameSeconds": _seconds(sum(row.get("frames") or 0 for row in rows)),
        "tokens": spending.tokens,
        "costUsd": spending.dollars and round(spending.dollars, 9),
    }
    return {
        "runs": len(rows),
        "succeeded": verdicts["succeeded"],
        "successRate": verdicts["succeeded"] / len(rows) if rows else None,
        "distinctRuns": len(distinct),
        "interval": wilson([*distinct.values()].count("succeeded"), len(distinct)),
        "lost": verdicts["lost"],
        "failed": sum(map(failed, rows)),
        "cutShort": sum(row.get("limit") not in (None, "turns") for row in rows),
        "milestones": milestones,
        **spent,
        "perMilestone": {
            name: amount / milestones if milestones and amount is not None else None
            for name, amount in spent.items()
        },
        "metrics": {name: _mean(score["metrics"][name] for score in scores) for name in METRICS},
        "checksPassed": sum(False not in score["checks"].values() for score in scores),
    }


def _course_of(row: Row) -> Hashable:
    """Equal for seeds whose luck made no difference to the run."""
    if not (score := row.get("score")):
        return str(row["key"])
    return str(score.get("scenario")), score["verdict"], row["turns"], row.get("frames")


def _scores(rows: Iterable[Row]) -> list[Row]:
    return [row["score"] for row in rows if row.get("score")]


def _seconds(frames: float) -> float:
    return round(frames / FRAMES_PER_SECOND, 2)


def _mean(values: Iterable[float | None]) -> float | None:
    """A running sum would depend on the order in which runs finished."""
    known = [value for value in values if value is not None]
    return fmean(known) if known else None
