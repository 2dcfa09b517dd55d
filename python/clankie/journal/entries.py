"""A journal's lines as readers see them, whichever version or program wrote them.

Only what some reader uses is declared. Any other key is accepted, and stays in `raw`.
"""

from datetime import datetime
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from clankie.contracts.base import Model
from clankie.journal.jsonl import Line

Count = Annotated[int, Field(ge=0, lt=2**53)]
Word32 = Annotated[int, Field(ge=0, lt=2**32)]


class StoredFile(Model):
    """A file beside the journal."""

    path: str
    sha256: str


class Hold(Model):
    buttons: Annotated[int, Field(ge=0, lt=1024)]
    frames: Annotated[int, Field(ge=0, le=2**16)]


class Seeding(Model):
    address: Word32
    value: Word32


class Rewind(Model):
    state: StoredFile | None
    """`None` if the state could not be stored."""


Input = list[Annotated[Hold | Seeding | Rewind | Line, Field(union_mode="left_to_right")]]


class Start(Model):
    rom_path: str | None = None
    rom_sha1: str | None = None
    symbols_path: str | None = None
    speed: Literal["turbo", "accurate"] = "turbo"
    timing_version: int | None = None
    seed: int | None = None
    state: StoredFile | None = None
    input: Input | None = None


class Entry(Model):
    schema_version: int | None = None
    raw: Any = Field(default=None, exclude=True, repr=False)
    """The line as it was written."""


class Header(Entry):
    """Everything is `None` in the header of a journal whose own was lost."""

    run_id: str | None
    scenario_id: str | None = None
    started_at: str | None = None
    resumed_from_checkpoint_id: str | None = None
    journey_id: str | None = None
    environment_id: str | None = None
    venue: str | None = None
    title: str | None = None
    mind: str | None = None
    start: Start | None = None

    @property
    def game(self) -> str:
        return self.title or self.environment_id or self.scenario_id or "an unknown game"


class Usage(Model):
    input_tokens: Count = 0
    output_tokens: Count = 0
    estimated_cost_usd: Annotated[float, Field(ge=0, lt=1e12)] | None = None


class Play(Model):
    """What was decided on a turn, and what came of it."""

    turn: Count
    outcome: str
    action: Line | None = None
    monologue: str | None = None
    intent: str | None = None
    notes: str | None = None
    objective: str | None = None
    objective_retired: str | None = None
    interjection: str | None = None
    reply: str | None = None
    speak: str | None = None
    speak_suppressed: bool = False
    speak_wanted: bool = False
    detail: str | None = None
    effect: str | None = None
    effect_advice: str | None = None
    status: str | None = None
    stop_reason: str | None = None
    framebuffer_sha256: str | None = None
    input: Input | None = None
    milestones: list[str] = Field(default_factory=list)
    usage: Usage | None = None

    @model_validator(mode="after")
    def _has_a_kind(self) -> Self:
        if self.action is not None and not isinstance(self.action.get("kind"), str):
            raise ValueError("its action has no kind")
        return self

    @property
    def call(self) -> str:
        """The action, written like a call."""
        if self.action is None:
            return "no action"
        given = [f"{name}={value!r}" for name, value in self.action.items() if name != "kind"]
        return f"{self.action['kind']}({', '.join(given)})"

    @property
    def frames(self) -> int:
        return sum(step.frames for step in self.input or () if isinstance(step, Hold))

    @property
    def refusal_code(self) -> str:
        parts = (self.detail or "").replace("known_non_retryable:", "").split(":")
        return parts[1] if parts[0] == "failed" and len(parts) > 1 else "unknown"

    @property
    def result(self) -> Literal["completed", "incomplete", "rejected", "failed"]:
        if self.outcome == "accepted":
            return "incomplete" if self.status == "incomplete" else "completed"
        return "rejected" if self.outcome == "rejected_by_adapter" else "failed"


class Observed(Model):
    kind: str
    frame: int | None = None
    data: Any = None


class Stage(Model):
    observations: list[Observed]
    frame_digest: str | None = None
    trainer: Any = None
    milestones: list[str] | None = None

    def part(self, kind: str) -> Line:
        """The data of the observation of this kind; empty if there is none."""
        data = next((seen.data for seen in self.observations if seen.kind == kind), None)
        return data if isinstance(data, dict) else {}

    @property
    def position(self) -> Line | None:
        at = self.part("overworld").get("position")
        return {key: at.get(key) for key in ("mapId", "x", "y")} if isinstance(at, dict) else None


class Progress(Model):
    distinct_tiles: Count
    turns_since_new_tile: Count


class Signals(Model):
    stalled_for_turns: Count | None = None
    repeating_for_turns: Count | None = None
    recurring_for_turns: Count | None = None
    previous_objective: str | None = None
    previous_notes: str | None = None


class Timing(Model):
    decision_started_at: str | None = None
    decision_settled_at: str | None = None
    action_started_at: str | None = None
    action_settled_at: str | None = None

    @property
    def decision_ms(self) -> int | None:
        return _elapsed(self.decision_started_at, self.decision_settled_at)

    @property
    def action_ms(self) -> int | None:
        return _elapsed(self.action_started_at, self.action_settled_at)


class Evidence(Model):
    decision: Stage
    immediate_pre_action: Stage | None = None
    post_action: Stage | None = None
    progress_before: Progress
    progress_after: Progress | None = None
    signals: Signals = Signals()
    timing: Timing = Timing()


class Receipt(Model):
    delivery_id: str
    status: str


class TurnEntry(Entry):
    at: str | None = None
    turn: Play
    evidence: Evidence | None = None
    """`None` in version 1."""
    screenshot: StoredFile | None = None
    speech_delivery_id: str | None = None
    narration_event: str | None = None
    speech_receipts: list[Receipt] = Field(default_factory=list)

    @property
    def place(self) -> str | None:
        """Where the turn was decided."""
        if self.evidence is None:
            return None
        stage = self.evidence.decision
        name = stage.part("overworld").get("place") or (stage.position or {}).get("mapId")
        return name if isinstance(name, str) else None

    @property
    def stall(self) -> str | None:
        """The sign of being stuck that the mind was shown."""
        signals = self.evidence.signals if self.evidence else Signals()
        if signals.stalled_for_turns:
            return f"no new tile for {signals.stalled_for_turns} turns"
        if signals.repeating_for_turns:
            return f"the same effect {signals.repeating_for_turns} turns in a row"
        return "circling among the same states" if signals.recurring_for_turns else None


class SummaryEntry(Entry):
    at: str | None = None
    outcome: str
    turns_taken: Count
    frame_digest: str | None = None
    error: str | None = None
    usage: Usage | None = None
    screenshot: StoredFile | None = None


def _elapsed(start: str | None, end: str | None) -> int | None:
    try:
        seconds = (
            datetime.fromisoformat(end or "") - datetime.fromisoformat(start or "")
        ).total_seconds()
    except (ValueError, TypeError):
        return None
    return round(seconds * 1000) if seconds >= 0 else None
