"""How a run ended."""

from pathlib import Path

from clankie.contracts.base import Model, Word

ENDING = "complete"
"""The milestone of a game that is over. Reaching it ends any run."""


class RunOutcome(Word):
    MILESTONE_REACHED = "milestone_reached"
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
