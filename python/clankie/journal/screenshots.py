"""Which turns get a picture."""

from clankie.contracts import Observation
from clankie.contracts.mind import TurnOutcome
from clankie.journal.lines import KINDS
from clankie.journal.records import Turn

INTERVAL = 25
MAX_TURN_SCREENSHOTS = 63
"""After so many, only the turns that are `landmark`s get one."""
_WIDE_INTERVAL = 100
_PER_DOUBLING = 20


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


def landmark(turn: Turn) -> bool:
    """A milestone, or every 100th turn: every 200th from turn 4,000, 400th from 8,000 and so on."""
    doublings = (turn.past.turn // (2 * _PER_DOUBLING * _WIDE_INTERVAL)).bit_length()
    return bool(turn.milestones) or turn.past.turn % (_WIDE_INTERVAL << doublings) == 0


def _kinds(seen: Observation) -> list[bool]:
    return [getattr(seen, part) is None for part in KINDS]
