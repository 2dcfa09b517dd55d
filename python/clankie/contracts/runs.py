"""How a run ended."""

from pathlib import Path
from typing import Literal

from clankie.contracts.base import Model, Word
from clankie.contracts.usage import Usage

ENDING = "complete"
"""The milestone of a game that is over. Reaching it ends any run."""


Limit = Literal["turns", "tokens", "cost", "minutes"]


class RunOutcome(Word):
    MILESTONE_REACHED = "milestone_reached"
    GOAL_REACHED = "goal_reached"
    """A benchmark's scenario has succeeded, whose goal is no milestone."""
    BUDGET_EXHAUSTED = "budget_exhausted"
    STOPPED = "stopped"
    MIND_UNAVAILABLE = "mind_unavailable"
    WORLD_ENDED = "world_ended"
    FAILED = "failed"


class Run(Model):
    run_id: str
    journal: Path
    outcome: RunOutcome
    turns: int
    frames: int
    """The frames that the run's actions spent."""
    milestones: list[str]
    """The ids reached, in order, starting with those that held at the start."""
    frame_digest: str
    """The digest of the last frame."""
    error: str | None = None
    """The last failure, when the outcome is `mind_unavailable`, `world_ended` or `failed`."""
    limit: Limit | None = None
    """The budget that ran out, when the outcome is `budget_exhausted`."""
    usage: Usage | None = None
    """`None` if no model was called."""
    coherence: float | None = None
    """The share of scored turns whose action matched the intent of the turn before."""
    checkpoint_id: str | None = None
    """The save made as the run ended."""
    records_lost: int = 0
    """Journal lines, pictures and events that could not be written."""
    saves_lost: int = 0
    """Automatic saves that could not be written."""
