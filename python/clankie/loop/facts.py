"""What play has shown: where the ways out of a map lead, and what its people say."""

from collections.abc import Hashable
from typing import TypeVar

from clankie.contracts import Action, ButtonPress, Interact, Observation, WalkTo
from clankie.contracts.observations import Occupant, Overworld
from clankie.contracts.results import Report
from clankie.contracts.text import quote

KEPT = 32
QUOTED_CHARACTERS = 500

_Key = TypeVar("_Key", bound=Hashable)


class LearnedFacts:
    def __init__(self) -> None:
        self._ways: dict[tuple[str, str], str] = {}
        self._said: dict[tuple[str, int, int], str] = {}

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
            _keep(self._ways, (here, way), f"{way} led to {now.place} {now.position}")
        elif who := _addressed(action, report, was):
            text = " ".join(report.transcript) or (after.dialog.text if after.dialog else "")
            if (over := len(text) - QUOTED_CHARACTERS) > 0:
                text = f"{text[:QUOTED_CHARACTERS]}… ({over} more characters)"
            if text:
                _keep(self._said, (here, who.local_id, who.graphics_id), quote(text))

    def transitions(self, world: Overworld | None) -> tuple[str, ...]:
        here = world and world.position.map_id
        return tuple(line for (origin, _), line in self._ways.items() if origin == here)

    def interactions(self, world: Overworld | None) -> tuple[str, ...]:
        if not (world and self._said):
            return ()
        return tuple(
            f"talking to {who.name} {who} gave {text}"
            for who in world.occupants or ()
            if (text := self._said.get((world.position.map_id, who.local_id, who.graphics_id)))
        )


def _addressed(action: Action, report: Report, world: Overworld) -> Occupant | None:
    if isinstance(action, Interact):
        who = world.occupant_at(action.x, action.y)
        return who if who and report.walk and report.walk.faced == who.name else None
    if isinstance(action, ButtonPress) and (action.button, action.repeat) == ("a", 1):
        ahead = world.surroundings.ahead if world.surroundings else None
        return world.occupant_at(ahead.x, ahead.y) if ahead else None
    return None


def _keep(memory: dict[_Key, str], key: _Key, line: str) -> None:
    memory.pop(key, None)
    memory[key] = line
    if len(memory) > KEPT:
        del memory[next(iter(memory))]
