"""What a report says of a whole run, gathered in one pass and in bounded memory."""

from collections import Counter
from dataclasses import dataclass

from clankie._support.pages.plots import Series
from clankie.journal.entries import Play, Stage, StoredFile, TurnEntry, Usage

LISTED = 50
MOST_PLACES = 1000
MOST_SCREENSHOTS = 500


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
        self.places: Counter[str] = Counter()
        """Turns by place. Those in a battle or a menu count where the map was last seen."""
        self.levels: list[Series] = []
        """The highest level in the party, the second highest, and so on."""
        self.held: set[str] = set()
        """The milestones that the run began with."""
        self._place: str | None = None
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
        # No writer makes as many.
        if entry.screenshot and len(self.screenshots) < MOST_SCREENSHOTS:
            self.screenshots[play.turn] = entry, entry.screenshot
        self._note_stall(entry)
        if entry.place and (entry.place in self.places or len(self.places) < MOST_PLACES):
            self._place = entry.place
        if self._place:
            self.places[self._place] += 1
        if stage := evidence and (evidence.post_action or evidence.decision):
            self._note_levels(play.turn, stage)
            if not self.milestones or play.milestones:
                reached = {milestone.name for milestone in self.milestones}
                self.held |= {*(stage.milestones or ())} - reached

    def close(self, spent: Usage) -> None:
        """A summary also counts the calls of a turn that was interrupted, or whose line is lost."""
        self.tokens_in, self.tokens_out = spent.input_tokens, spent.output_tokens
        self.cost = spent.estimated_cost_usd or self.cost

    def _note_levels(self, turn: int, stage: Stage) -> None:
        match stage.part("party"):
            case {"members": list(members)}:
                found = (each.get("level") for each in members[:6] if isinstance(each, dict))
                levels = sorted(n for n in found if isinstance(n, int) and 0 < n <= 100)[::-1]
                self.levels += (Series() for _ in levels[len(self.levels) :])
                for series, level in zip(self.levels, levels, strict=False):
                    series.add(turn, level)
            case _:
                pass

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
