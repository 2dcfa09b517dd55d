"""What a walk did other than step, and what became of the advice and the exits that were shown."""

import re
from collections import Counter

from audit.checks.turn import Turn
from audit.replay import OFFSETS
from clankie.contracts import actions
from clankie.contracts.results import Passage

_IN_PLACE = ("dive", "surface")
_USED = ("cut", "rock_smash", "strength", "surf", "waterfall", "door", "lift")
_LONGEST_FILM = 12
"""In turns of waiting."""


def check_passages(turn: Turn) -> None:
    for passage in turn.result.walk.passages if turn.result.walk else ():
        turn.test(f"passage: {passage.kind}", _happened(turn, passage), passage, turn.trace.trail)
    action, world, now = turn.action, turn.before.overworld, turn.after.overworld
    went = turn.result.stop_reason == "warped" and turn.after.free and not turn.result.transcript
    if isinstance(action, actions.WalkTo) and went and world and world.exits and now:
        ways = [(w.destination, w.x, w.y) for w in world.exits.warps]
        ways += [
            (c.destination, c.crossing.x, c.crossing.y)
            for c in world.exits.connections or ()
            if c.crossing
        ]
        if told := [to for to, *tile in ways if to and tile == [action.x, action.y]]:
            turn.test("exit leads there", now.position.map_id in told, told, now.position)


def _happened(turn: Turn, passage: Passage) -> bool:
    trace, at = turn.trace, (passage.x, passage.y)
    trail = [spot[1:] for spot in (turn.was.spot, *trace.trail) if spot]
    to = passage.to and (passage.to.x, passage.to.y)
    if passage.kind in _USED:
        faced = (
            (spot.x + OFFSETS[way][0], spot.y + OFFSETS[way][1])
            for _, _, spot, way, _ in trace.confirmations
            if spot and way in OFFSETS
        )
        return trace.lost_controls and at in faced
    if passage.kind in _IN_PLACE:
        return at in trail and bool(trace.maps)
    if passage.kind == "boulder":
        # One that drops through a hole is gone.
        people = [who.at for who in turn.now.people]
        return trace.lost_controls and (to in people or at not in people)
    # A door is entered from the tile before it.
    near = [
        n
        for n, (x, y) in enumerate(trail)
        if abs(x - at[0]) + abs(y - at[1]) <= (passage.kind == "pad")
    ]
    return bool(near) and (to is None or to in trail[near[0] :])


class Advice:
    """Follows a game's turns, to see that doing as an effect line says leads somewhere."""

    def __init__(self) -> None:
        self._advised: actions.Action | None = None
        self._endings: Counter[object] = Counter()

    @staticmethod
    def of(action: actions.Action, effect: str) -> actions.Action | None:
        unquoted = re.sub(r'"(?:[^"\\]|\\.)*"', "", effect)
        if "repeat the action" in unquoted:
            return action
        return actions.AdvanceDialog() if "advance_dialog" in unquoted else None

    def check(self, turn: Turn) -> None:
        followed, result = turn.action == self._advised, turn.result
        self._advised = self.of(turn.action, result.effect)
        if not followed:
            self._endings.clear()
            return
        turn.test("advice is taken", result.status != "rejected", result.effect)
        self._endings[ending := (turn.now.spot, *result.transcript)] += 1
        most = 2 if result.transcript or turn.after.free else _LONGEST_FILM
        turn.test("advice leads on", not self._advised or self._endings[ending] <= most, ending)
