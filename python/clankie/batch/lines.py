"""What is read back from the lines of a batch's files. Other keys are kept as they are."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

# Small enough that no sum of them overflows.
_Amount = Annotated[float, Field(ge=0, le=1e100)]


class _Part(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, strict=True, defer_build=True)


class _Usage(_Part):
    input_tokens: _Amount
    output_tokens: _Amount
    estimated_cost_usd: _Amount | None


class _Allowed(_Part):
    sees: list[str]
    actions: list[str]
    rewind: bool
    max_inputs: int
    max_frames: int
    max_tokens: float | None
    max_cost_usd: float | None
    max_minutes: float | None


class _Split(_Part):
    milestone: str
    turns: _Amount
    frames: _Amount
    tokens: _Amount
    cost_usd: _Amount | None


class _Metrics(_Part):
    accepted_action_rate: _Amount | None
    distinct_accepted_action_keys: _Amount | None
    longest_repeated_input_run: _Amount | None
    actions_per_milestone: _Amount | None
    distinct_tiles: _Amount | None
    turns_since_new_tile: _Amount | None
    actions_per_new_tile: _Amount | None
    longest_stall_turns: _Amount | None
    resolved_stall_windows: _Amount | None
    unresolved_stall_turns: _Amount | None
    coherence: _Amount | None


METRICS = tuple(map(to_camel, _Metrics.model_fields))
"""Those that are averaged over runs."""


class _Score(_Part):
    verdict: str
    allowed: _Allowed
    splits: list[_Split]
    metrics: _Metrics
    checks: dict[str, bool | None]


class Line(_Part):
    key: str


class Charge(Line):
    dollars: _Amount


class Result(Line):
    journal: str | None
    outcome: str
    turns: _Amount | None
    milestones: list[str] | None
    until: str | None
    frames: _Amount | None = None
    error: str | None = None
    usage: _Usage | None = None
    score: _Score | None = None
