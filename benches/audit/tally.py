"""What an audit found."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from audit.checks import Turn

# Endings that cost the mind a turn and bring it no nearer to its aim.
_USELESS = (
    "script_holding",
    "choice_unlisted",
    "state_changed",
    "input_not_registered",
    "cursor_stalled",
    "menu_closed",
)


@dataclass
class Tally:
    turns: Counter[str] = field(default_factory=Counter)
    """By cartridge and player."""
    rejected: Counter[str] = field(default_factory=Counter)
    unknown_starts: Counter[str] = field(default_factory=Counter)
    useless_endings: Counter[str] = field(default_factory=Counter)
    frames: int = 0
    tested: Counter[str] = field(default_factory=Counter)
    false: Counter[str] = field(default_factory=Counter)
    unchecked: Counter[str] = field(default_factory=Counter)
    causes: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """For each kind of false claim and lost turn, what was running."""

    def add(self, turn: Turn, group: str, cause: str) -> list[str]:
        """Counts a turn, and returns the kinds of fault in it."""
        self.turns[group] += 1
        self.rejected[group] += turn.result.status == "rejected"
        self.unknown_starts[group] += turn.before.scene.mode == "unknown"
        self.frames += turn.trace.frames
        self.tested.update(turn.tested)
        self.unchecked.update(turn.unchecked)
        faults = [claim for claim, _ in turn.false]
        self.false.update(faults)
        if turn.result.stop_reason in _USELESS:
            self.useless_endings[group] += 1
            faults.append(f"ended as {turn.result.stop_reason}")
        if turn.after.scene.mode == "unknown" and turn.trace.frames:
            faults.append("unknown screen")
        for fault in faults:
            self.causes[fault][cause] += 1
        return faults

    def summary(self) -> dict[str, Any]:
        return {
            "turns": self.turns.total(),
            "frames": self.frames,
            "claims": self.tested.total(),
            "falseClaims": self.false.total(),
            "groups": {
                group: {
                    "turns": turns,
                    "rejected": self.rejected[group],
                    "unknownStarts": self.unknown_starts[group],
                    "uselessEndings": self.useless_endings[group],
                }
                for group, turns in sorted(self.turns.items())
            },
            "tested": dict(sorted(self.tested.items())),
            "false": dict(self.false),
            "unchecked": dict(self.unchecked),
            "causes": {fault: dict(causes.most_common()) for fault, causes in self.causes.items()},
        }

    def lines(self) -> Iterator[str]:
        yield f"{'':24}{'turns':>8}{'rejected':>10}{'unknown':>9}{'useless':>9}"
        for group, turns in sorted(self.turns.items()):
            lost = f"{self.unknown_starts[group]:9}{self.useless_endings[group]:9}"
            yield f"{group:24}{turns:8}{self.rejected[group]:10}{lost}"
        for fault, causes in sorted(self.causes.items()):
            yield f"{'FALSE ' * (fault in self.false)}{fault}"
            yield from (f"{count:8}  {cause}" for cause, count in causes.most_common())
        for clause, count in self.unchecked.most_common():
            yield f"no check knows {clause!r} ({count})"
        claims = f"{self.tested.total():,} claims tested in {self.turns.total():,} turns"
        yield f"{self.false.total():,} false, of {claims}"
