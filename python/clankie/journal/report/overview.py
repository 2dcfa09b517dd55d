"""What a report says of a whole run, gathered in one pass and in bounded memory."""

from collections import Counter
from dataclasses import dataclass

from clankie._support.pages.plots import Series
from clankie.journal.entries import Play, StoredFile, TurnEntry, Usage

LISTED = 50


@dataclass(slots=True)
class Stall:
    first: int
    last: int
    place: str | None
    cause: str


@dataclass(slots=True)
class Refusals:
    first: Play
    count: int = 0


@dataclass(frozen=True, slots=True)
class Milestone:
    name: str
    turn: int
    frames: int


class Overview:
    def __init__(self) -> None:
        self.turns = self.frames = self.tiles = 0
        self.results: Counter[str] = Counter()
        self.thinking = self.acting = 0.0
        self.tokens_in = self.tokens_out = self.unpriced = self.priced = 0
        self.cost = 0.0
        self.series = {
            name: Series()
            for name in ("tiles", "thinking", "acting", "tokens_in", "tokens_out", "cost")
        }
        self.milestones: list[Milestone] = []
        self.stalls: list[Stall] = []
        """The longest."""
        self.stall_count = 0
        self.refusals: dict[str, Refusals] = {}
        self.screenshots: dict[int, tuple[TurnEntry, StoredFile]] = {}
        self._stall: Stall | None = None

    def add(self, entry: TurnEntry) -> None:
        play = entry.turn
        self.turns += 1
        self.frames += play.frames
        self.results[play.result] += 1
        if evidence := entry.evidence:
            self.tiles = (evidence.progress_after or evidence.progress_before).distinct_tiles
            self.thinking += (evidence.timing.decision_ms or 0) / 1000
            self.acting += (evidence.timing.action_ms or 0) / 1000
        if usage := play.usage:
            self.tokens_in += usage.input_tokens
            self.tokens_out += usage.output_tokens
            self.cost += usage.estimated_cost_usd or 0
            self.unpriced += usage.estimated_cost_usd is None
            self.priced += usage.estimated_cost_usd is not None
        for name, series in self.series.items():
            series.add(play.turn, getattr(self, name))
        self.milestones += (Milestone(name, play.turn, self.frames) for name in play.milestones)
        if play.result == "rejected":
            code = play.refusal_code
            if code not in self.refusals and len(self.refusals) >= LISTED:
                code = "others"
            self.refusals.setdefault(code, Refusals(play)).count += 1
        # Writers stop at 63.
        if entry.screenshot and len(self.screenshots) < 2 * LISTED:
            self.screenshots[play.turn] = entry, entry.screenshot
        self._note_stall(entry)

    def close(self, spent: Usage) -> None:
        """A summary also counts the calls of a turn that was interrupted, or whose line is lost."""
        self.tokens_in, self.tokens_out = spent.input_tokens, spent.output_tokens
        self.cost = spent.estimated_cost_usd or self.cost

    def _note_stall(self, entry: TurnEntry) -> None:
        if not (cause := entry.stall):
            self._stall = None
        elif self._stall:
            self._stall.last, self._stall.cause = entry.turn.turn, cause
        else:
            if len(self.stalls) == LISTED:
                self.stalls.remove(min(self.stalls, key=lambda stall: stall.last - stall.first))
            self._stall = Stall(entry.turn.turn, entry.turn.turn, entry.place, cause)
            self.stalls.append(self._stall)
            self.stall_count += 1
