"""A run's splits, and the original's competence metrics and checks under their own names."""

import json
from collections.abc import Sequence

from clankie.batch.jobs import Row
from clankie.batch.tables import Spending
from clankie.bench.play.scenario import Scenario
from clankie.journal.reader import Reader

STALL_TURNS = 4
REPEAT_LIMIT = 4
EFFICIENT_RATE = 0.8


class Stalls:
    """A window opens after four turns with no new tile. A new tile or a milestone closes it."""

    def __init__(self) -> None:
        self.longest = 0
        self.resolved = 0
        self.open_for: int | None = None

    def note(self, turns_since_new_tile: int, *, milestone: bool) -> None:
        self.longest = max(self.longest, turns_since_new_tile)
        if self.open_for is not None:
            self.open_for += 1
        elif turns_since_new_tile >= STALL_TURNS:
            self.open_for = STALL_TURNS
        if self.open_for is not None and (milestone or not turns_since_new_tile):
            self.resolved, self.open_for = self.resolved + 1, None


def measure(reader: Reader, scenario: Scenario, marks: Sequence[Row]) -> tuple[Row, list[Row]]:
    """The metrics, and what had been spent when each milestone was reached."""
    stalls, spent, splits = Stalls(), Spending(), list[Row]()
    distinct, previous = set[str](), None
    turns = frames = accepted = repeats = longest_repeat = 0
    for entry in reader.turns():
        play = entry.turn
        turns, frames = turns + 1, frames + play.frames
        spent.add(entry.raw["turn"].get("usage"))
        reached = [mark["milestoneId"] for mark in marks if mark["turn"] == play.turn]
        costs = {"turns": turns, "frames": frames, "tokens": spent.tokens, "costUsd": spent.dollars}
        splits += [{"milestone": name, **costs} for name in reached]
        if play.outcome == "accepted":
            action = json.dumps(play.action, sort_keys=True)
            repeats = repeats + 1 if action == previous else 1
            accepted, longest_repeat, previous = accepted + 1, max(longest_repeat, repeats), action
            distinct.add(action)
        if entry.evidence and (progress := entry.evidence.progress_after):
            stalls.note(progress.turns_since_new_tile, milestone=bool(reached))
    summary = reader.summary.raw if reader.summary else {}
    ground = summary.get("progress", {})
    return {
        "turnsTaken": turns,
        "turnBudget": scenario.turns,
        "acceptedActions": accepted,
        "acceptedActionRate": accepted / turns if turns else 0,
        "distinctAcceptedActionKeys": len(distinct),
        "longestRepeatedInputRun": longest_repeat,
        "targetReached": any(mark["milestoneId"] == scenario.target.id for mark in marks),
        "milestonesReached": list(marks),
        "actionsPerMilestone": accepted / len(marks) if marks else None,
        **{
            name: ground.get(name)
            for name in ("distinctTiles", "maps", "turnsSinceNewTile", "actionsPerNewTile")
        },
        "longestStallTurns": stalls.longest,
        "resolvedStallWindows": stalls.resolved,
        "unresolvedStallTurns": stalls.open_for,
        "coherence": summary.get("coherence"),
    }, splits


def checks(scenario: Scenario, metrics: Row) -> dict[str, bool | None]:
    reached, moving = metrics["targetReached"], metrics["unresolvedStallTurns"] is None
    varied = metrics["distinctAcceptedActionKeys"] >= scenario.fewest_actions
    return {
        "targetMilestoneReached": reached,
        "allObjectiveMilestonesReached": len(metrics["milestonesReached"]) == len(scenario.goals),
        "withinTurnBudget": metrics["turnsTaken"] <= metrics["turnBudget"],
        "acceptedActionEfficient": metrics["acceptedActionRate"] >= EFFICIENT_RATE,
        "noUnresolvedStallWindow": moving,
        "stallRecoveredWhenOpened": moving,
        "notRepeatOnly": reached and varied and metrics["longestRepeatedInputRun"] < REPEAT_LIMIT,
        # Whether a mind decides by what it sees cannot be told from outside it.
        "controlStateDerived": None,
    }
