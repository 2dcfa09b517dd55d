"""What play has shown: where the ways out of a map lead, and what its people say."""

from dataclasses import dataclass, field
from typing import TypeVar

from clankie.contracts import Action, ButtonPress, Interact, Observation, WalkTo
from clankie.contracts.observations import Occupant, Overworld
from clankie.contracts.results import Report
from clankie.contracts.text import quote

KEPT = 32
QUOTED_CHARACTERS = 500

_Line = TypeVar("_Line")


@dataclass(slots=True)
class LearnedFacts:
    ways: dict[str, tuple[str, str]] = field(default_factory=dict)
    """The map that each leads out of, and its line."""
    said: dict[str, str] = field(default_factory=dict)

    def note(self, action: Action, report: Report, before: Observation, after: Observation) -> None:
        if report.refusal or not (before.free and (was := before.overworld)):
            return
        here, now = was.position.map_id, after.overworld
        if now and now.position.map_id != here:
            if isinstance(action, WalkTo):
                way = str(action)
            elif isinstance(action, ButtonPress):
                way = f"{action} at {was.position} facing {was.facing}"
            else:
                return
            _keep(self.ways, f"{here} {way}", (here, f"{way} led to {now.place} {now.position}"))
        elif who := _addressed(action, report, was):
            text = " ".join(report.transcript) or (after.dialog.text if after.dialog else "")
            if text:
                _keep(self.said, _key(here, who), quoted(text))

    def transitions(self, world: Overworld | None) -> tuple[str, ...]:
        here = world and world.position.map_id
        return tuple(line for origin, line in self.ways.values() if origin == here)

    def interactions(self, world: Overworld | None) -> tuple[str, ...]:
        if not (world and self.said):
            return ()
        return tuple(
            f"talking to {who.name} {who} gave {text}"
            for who in world.occupants or ()
            if (text := self.said.get(_key(world.position.map_id, who)))
        )


def quoted(text: str) -> str:
    over = len(text) - QUOTED_CHARACTERS
    return quote(f"{text[:QUOTED_CHARACTERS]}… ({over} more characters)" if over > 0 else text)


def _addressed(action: Action, report: Report, world: Overworld) -> Occupant | None:
    if isinstance(action, Interact):
        who = world.occupant_at(action.x, action.y)
        return who if who and report.walk and report.walk.faced == who.name else None
    if isinstance(action, ButtonPress) and (action.button, action.repeat) == ("a", 1):
        ahead = world.surroundings.ahead if world.surroundings else None
        return world.occupant_at(ahead.x, ahead.y) if ahead else None
    return None


def _key(map_id: str, who: Occupant) -> str:
    return f"{map_id} {who.local_id} {who.graphics_id}"


def _keep(memory: dict[str, _Line], key: str, line: _Line) -> None:
    memory.pop(key, None)
    memory[key] = line
    if len(memory) > KEPT:
        del memory[next(iter(memory))]
