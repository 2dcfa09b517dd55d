"""A run as it goes: a line for each turn, a status line under them, and a closing summary."""

import time
from typing import Self, assert_never

from rich.console import Console
from rich.live import Live
from rich.text import Text

from clankie.body import Identity
from clankie.cli.output import print_rows, printable
from clankie.contracts import Run, Status
from clankie.contracts.runs import RunOutcome
from clankie.defaults import FRAMES_PER_SECOND
from clankie.journal.records import Turn

_STYLES = {Status.COMPLETED: "", Status.INCOMPLETE: "yellow", Status.REJECTED: "red", None: "red"}


class Commentary:
    """Progress goes to stderr, and the summary to stdout. `quiet` keeps only the status line."""

    def __init__(self, identity: Identity, mind: str, turns: int, *, quiet: bool) -> None:
        self._identity = identity
        self._mind = mind
        self._turns = turns
        self._quiet = quiet
        self._status = "starting"
        self._console = Console(stderr=True, soft_wrap=True)
        self._live = Live(
            console=self._console,
            get_renderable=lambda: Text(self._status, "bold", no_wrap=True, overflow="ellipsis"),
            transient=True,
            redirect_stdout=Console().is_terminal,
        )

    def __enter__(self) -> Self:
        self._started = time.monotonic()
        if self._console.is_terminal:
            self._live.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._live.stop()

    def invite(self, address: str) -> None:
        self._console.print(Text(f"watch at {address}", "bold"))

    def turn(self, turn: Turn) -> None:
        past, progress = turn.past, turn.progress
        if past.turn == 0:
            self._introduce()
        self._status = (
            f"turn {past.turn + 1} of at most {self._turns} · {progress.distinct_tiles} tiles · "
            f"{len(set(progress.maps))} maps · Ctrl-C stops"
        )
        if not self._quiet:
            line = Text.assemble(
                (f"{past.turn:>4} ", "dim"),
                (printable(str(past.action or "no action")), "cyan"),
                " ",
                (printable(past.effect), "green" if turn.milestones else _STYLES[past.status]),
            )
            self._console.print(line)

    def summary(self, run: Run, missed: str | None) -> None:
        seconds = time.monotonic() - self._started
        minutes, rest = divmod(round(run.frames / FRAMES_PER_SECOND), 60)
        self._console.print()
        print_rows(
            {
                "outcome": _outcome(run) + (f"; {missed} was not reached" if missed else ""),
                "turns": f"{run.turns}, in {seconds:.1f} s",
                "frames": f"{run.frames:,} ({minutes}:{rest:02} of game time)",
                "milestones": ", ".join(run.milestones) or "none",
                "journal": str(run.journal),
            }
        )

    def _introduce(self) -> None:
        title = printable(self._identity.title)
        if not self._quiet:
            self._console.print(Text(f"{printable(self._mind)} plays {title}", "bold"))
        if self._identity.game is None:
            warning = f"{title} is not decoded: only pictures and raw presses work"
            self._console.print(Text(warning, "yellow"))


def _outcome(run: Run) -> str:
    match run.outcome:
        case RunOutcome.MILESTONE_REACHED:
            return f"reached {run.milestones[-1]}"
        case RunOutcome.BUDGET_EXHAUSTED:
            return "out of turns (--turns allows more)"
        case RunOutcome.STOPPED:
            return "stopped"
        case RunOutcome.MIND_UNAVAILABLE:
            return f"the mind kept failing: {run.error}"
        case RunOutcome.WORLD_ENDED:
            return f"the world ended: {run.error}"
        case RunOutcome.FAILED:
            return f"failed: {run.error}"
        case _:
            assert_never(run.outcome)
