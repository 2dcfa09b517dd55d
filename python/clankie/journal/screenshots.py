"""Which turns get a picture."""

from clankie.contracts import Observation
from clankie.contracts.mind import TurnOutcome
from clankie.journal.lines import KINDS
from clankie.journal.records import Turn

INTERVAL = 25
MAX_TURN_SCREENSHOTS = 63


def reasons(turn: Turn) -> list[str]:
    attempt, previous = turn.attempt, turn.view.objective
    holds = {
        "initial": turn.past.turn == 0,
        "interval": turn.past.turn > 0 and turn.past.turn % INTERVAL == 0,
        "scene_change": attempt
        and _kinds(attempt.before.observation) != _kinds(attempt.after.observation),
        "map_change": turn.view.progress.map_visits != turn.progress.map_visits,
        "objective_change": previous is not None and previous != turn.objective,
        "noteworthy": turn.milestones or (turn.speech and turn.speech.wanted),
        "failure": turn.past.outcome is not TurnOutcome.ACCEPTED,
    }
    return [reason for reason, held in holds.items() if held]


def _kinds(seen: Observation) -> list[bool]:
    return [getattr(seen, part) is None for part in KINDS]
