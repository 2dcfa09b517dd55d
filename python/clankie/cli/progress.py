"""A run as it goes: a line for each turn, a status line under them, and a closing summary."""

import time
from typing import Self, assert_never

from rich.console import Console
from rich.live import Live
from rich.text import Text

from clankie._support.defaults import FRAMES_PER_SECOND
from clankie.body import Identity
from clankie.cli.output import print_rows, printable
from clankie.contracts import Run, Status, Usage
from clankie.contracts.runs import RunOutcome
from clankie.contracts.speech import Delivery, Utterance
from clankie.journal.records import Turn
from clankie.loop.budget import Budget

_STYLES = {Status.COMPLETED: "", Status.INCOMPLETE: "yellow", Status.REJECTED: "red", None: "red"}


class Commentary:
    """Progress goes to stderr, and the summary to stdout. `quiet` keeps only the status line."""

    def __init__(
        self, identity: Identity, mind: str, turns: int, budget: Budget, *, quiet: bool
    ) -> None:
        self._budget = budget
        self._identity = identity
        self._mind = mind
        self._turns = turns
        self._quiet = quiet
        self._status = "starting"
        self._spent: Usage | None = None
        self._redraw_at = 0.0
        self._speech: list[Text] = []
        self._console = Console(stderr=True, soft_wrap=True)
        self._live = Live(
            console=self._console,
            get_renderable=lambda: Text(self._status, "bold", no_wrap=True, overflow="ellipsis"),
            transient=True,
            # A redraw between turns would wipe a line that is being typed.
            auto_refresh=False,
            redirect_stdout=Console().is_terminal,
        )

    def __enter__(self) -> Self:
        self._started = time.monotonic()
        if self._console.is_terminal:
            self._live.start(refresh=True)
        return self

    def __exit__(self, *_: object) -> None:
        self._say()
        self._live.stop()

    def invite(self, address: str) -> None:
        self._console.print(Text(f"watch at {address}", "bold"))

    def turn(self, turn: Turn) -> None:
        past, progress = turn.past, turn.progress
        if past.turn == 0:
            self._introduce()
        if turn.usage:
            if not (self._spent or self._quiet) and (calls := self._budget.reach(turn.usage)):
                advice = "a whole game takes thousands: see --max-cost and --max-tokens"
                reach = f"at this rate the budget lasts about {calls:,} calls; {advice}"
                self._console.print(Text(reach, "yellow"))
            self._spent = turn.usage + self._spent
        spent = f"{_spending(self._spent)} · " if self._spent else ""
        self._status = (
            f"turn {past.turn + 1} of at most {self._turns} · {progress.distinct_tiles} tiles · "
            f"{len(set(progress.maps))} maps · {spent}Ctrl-C stops"
        )
        if time.monotonic() >= self._redraw_at:
            self._live.refresh()
            self._redraw_at = time.monotonic() + 0.25
        if not self._quiet:
            if turn.usage and turn.attempt and (thought := turn.attempt.decision.monologue):
                self._console.print(Text(f"     {printable(thought)}", "dim"))
            line = Text.assemble(
                (f"{past.turn:>4} ", "dim"),
                (printable(str(past.action or "no action")), "cyan"),
                " ",
                (printable(past.effect), "green" if turn.milestones else _STYLES[past.status]),
            )
            self._console.print(line)
        self._say()

    def deliver(self, utterance: Utterance) -> Delivery:
        """The words are printed under the turn that they are about."""
        verb = "replies" if utterance.kind == "reply" else "says"
        self._speech.append(Text(f"     {verb}: {printable(utterance.text)}", "magenta"))
        return "played"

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
                **({"spent": _spending(run.usage)} if run.usage else {}),
                **({"checkpoint": run.checkpoint_id} if run.checkpoint_id else {}),
                "journal": str(run.journal),
            }
        )

    def _say(self) -> None:
        while self._speech:
            self._console.print(self._speech.pop(0))

    def _introduce(self) -> None:
        title = printable(self._identity.title)
        if not self._quiet:
            self._console.print(Text(f"{printable(self._mind)} plays {title}", "bold"))
        if self._identity.game is None:
            warning = f"{title} is not decoded: only pictures and raw presses work"
            if self._identity.why_undecoded:
                warning += f", because {self._identity.why_undecoded}"
            self._console.print(Text(warning, "yellow"))


def _spending(usage: Usage) -> str:
    cost = usage.estimated_cost_usd
    unreported = f", calls with no count: {usage.unreported_calls}" * bool(usage.unreported_calls)
    price = "cost unknown" if cost is None else f"about ${cost:.4f}"
    return f"{usage.input_tokens + usage.output_tokens:,} tokens{unreported}, {price}"


def _outcome(run: Run) -> str:
    match run.outcome:
        case RunOutcome.MILESTONE_REACHED:
            return f"reached {run.milestones[-1]}"
        case RunOutcome.GOAL_REACHED:
            return "reached its goal"
        case RunOutcome.BUDGET_EXHAUSTED:
            limit = run.limit or "turns"
            option = "--turns" if limit == "turns" else f"--max-{limit}"
            return f"out of {'money' if limit == 'cost' else limit} ({option} allows more)"
        case RunOutcome.STOPPED:
            return "stopped"
        case RunOutcome.MIND_UNAVAILABLE:
            return f"the mind is unavailable: {run.error}"
        case RunOutcome.WORLD_ENDED:
            return f"the world ended: {run.error}"
        case RunOutcome.FAILED:
            return f"failed: {run.error}"
        case _:
            assert_never(run.outcome)
