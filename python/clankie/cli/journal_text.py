"""Journals in a terminal."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby

import orjson
from rich.console import Console
from rich.style import Style

from clankie.cli.output import print_rows, printable
from clankie.journal import eventlog
from clankie.journal.entries import Play, TurnEntry
from clankie.journal.evaluation import COUNTED, Evaluation
from clankie.journal.jsonl import Line
from clankie.journal.listing import Listed
from clankie.journal.reader import Reader

_STYLES = {"completed": "none", "incomplete": "yellow", "rejected": "red", "failed": "red"}


def stream_json(head: Line, turns: Iterable[Line], tail: Callable[[], Line]) -> None:
    """One object, whose `turns` are never all in memory. `tail` is asked for after them."""
    sys.stdout.flush()
    write = sys.stdout.buffer.write
    write(orjson.dumps(head)[:-1] + b',"turns":[')
    for index, turn in enumerate(turns):
        write((b",\n" if index else b"\n") + orjson.dumps(turn))
    write(b"\n]," + orjson.dumps(tail())[1:] + b"\n")


def print_runs(runs: list[Listed]) -> None:
    if not runs:
        print("no runs")
    for index, (journey, its) in enumerate(groupby(runs, lambda run: run.journey_id)):
        print("\n" * bool(index) + printable(journey or "no journey"))
        rows = [[*map(printable, _cells(run))] for run in its]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            print(" ", "  ".join(map(str.ljust, row, widths)).rstrip())


def print_turns(reader: Reader, turns: Iterable[TurnEntry]) -> None:
    header, console = reader.header, Console()
    coloured = console.color_system is not None and not console.no_color

    def paint(text: str, style: str) -> str:
        return Style.parse(style).render(printable(text)) if coloured else printable(text)

    facts = {
        "run": header.run_id,
        "game": header.game,
        "mind": header.mind,
        "started": header.started_at,
        "journey": header.journey_id,
        "resumed": header.resumed_from_checkpoint_id,
    }
    print_rows({name: value for name, value in facts.items() if value})
    print(flush=True)
    count, objective = 0, None
    for entry in turns:
        play = entry.turn
        lines = [f"{paint(f'{play.turn:>4}', 'dim')} {paint(play.call, 'cyan')}"]
        lines += (f"     {paint(text, style)}" for text, style in _story(play, objective))
        print("\n".join(lines), flush=True)
        count, objective = count + 1, play.objective
    summary = reader.summary
    outcome = eventlog.outcome(reader.path, header.run_id, summary)
    print()
    print_rows({"turns": f"{count:,}", "outcome": _ending(outcome, summary is not None)})
    if summary and summary.error:
        print_rows({"error": summary.error})


def print_evaluation(evaluation: Evaluation) -> None:
    for _ in evaluation.turns():
        pass
    totals = evaluation.totals()
    terminal, aggregate = totals["run"]["terminal"], totals["aggregate"]
    rows = {
        "run": totals["run"]["runId"] or "unknown",
        "outcome": _ending(terminal["outcome"], terminal["summaryPresent"]),
        "turns": f"{aggregate['turns']:,}",
        **{key: _counts(aggregate[key]) for key in ("outcomes", *COUNTED, "stalls")},
    }
    for part, timing in aggregate["timing"].items():
        known = (
            timing["known"] and f"{timing['averageMs']:,.1f} ms a turn, over {timing['known']:,}"
        )
        rows[f"{part} time"] = known or "unknown"
    for name, value in rows.items():
        print(f"{name:<28}{printable(value)}")


def _cells(run: Listed) -> list[str]:
    return [
        (run.started_at or "")[:19].replace("T", " "),
        run.run_id or run.journal,
        run.mind or run.game,
        f"{run.turns:>5} turns",
        _ending(run.outcome, run.summary_present),
    ]


def _story(play: Play, objective: str | None) -> Iterator[tuple[str, str]]:
    before = {
        "heard": play.interjection,
        "thought": play.monologue,
        "objective": play.objective != objective and (play.objective or "none"),
    }
    yield from ((f"{name}: {text}", "dim") for name, text in before.items() if text)
    status = "" if play.result == "completed" else f"[{play.result}] "
    yield f"{status}{play.effect or play.detail or ''}", _STYLES[play.result]
    after = {"replied": play.reply, "said": play.speak, "reached": ", ".join(play.milestones)}
    yield from ((f"{name}: {text}", "green") for name, text in after.items() if text)


def _ending(outcome: str | None, summarised: bool) -> str:
    if outcome and (summarised or outcome == "running"):
        return outcome
    return f"{outcome}, no summary" if outcome else "no summary"


def _counts(counts: Mapping[str, int | None]) -> str:
    known = (f"{name} {count:,}" for name, count in counts.items() if count is not None)
    return ", ".join(known) or "none"
