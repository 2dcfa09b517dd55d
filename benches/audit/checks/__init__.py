"""The tests of a turn's claims: in its result, its effect line and the observation after it."""

from audit.checks.line import check_line
from audit.checks.observation import check_observation
from audit.checks.passages import Advice, check_passages
from audit.checks.result import check_refusal, check_result
from audit.checks.turn import Turn

__all__ = ["Advice", "Turn", "check_turn"]


def check_turn(turn: Turn) -> None:
    if turn.result.status == "rejected":
        check_refusal(turn)
        return
    check_observation(turn)
    check_result(turn)
    check_passages(turn)
    check_line(turn)
