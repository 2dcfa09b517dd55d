"""Where the explorer goes when it is free to walk.

It tries everything within reach once. Whenever the story moves, people and barred ways are worth
another try; when nothing at all is left, so is everything.
"""

import random
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

from clankie.contracts import (
    Action,
    Decision,
    Interact,
    Observation,
    PastTurn,
    Status,
    StopReason,
    WalkTo,
)
from clankie.contracts.observations import Overworld, Point
from clankie.contracts.results import OUT_OF_BUDGET
from clankie.minds.explorer.chart import Chart, Tile

# A goal is dropped once its strikes reach the limit. Being interrupted is hardly a strike.
_GIVE_UP = 12
_STRIKES = {
    StopReason.BATTLE: 1,
    **dict.fromkeys(OUT_OF_BUDGET, 1),
    StopReason.TRANSITION: 6,
    StopReason.STATE_CHANGED: 6,
    StopReason.NO_RESPONSE: 6,
    StopReason.WARPED: 2,
}
# In steps: how much farther the explorer would go for something else.
_SEEN_BEFORE = 30
_SIGHTSEEING = 15
# In maps crossed.
_VISITED_BEFORE = 2
_PATCH = 6


class Goal(NamedTuple):
    key: Hashable
    action: Action
    intent: str
    cost: float
    once: bool = False
    """Not worth another try merely because the story moved."""


class Exit(NamedTuple):
    at: Point
    destination: str | None
    place: str | None


class Roamer:
    def __init__(self, luck: random.Random) -> None:
        self._random = luck
        self._charts: defaultdict[str, Chart] = defaultdict(Chart)
        self._story: Hashable = None
        self._strikes: Counter[Hashable] = Counter()
        self._ever_tried: Counter[Hashable] = Counter()
        self._done_with: set[Hashable] = set()
        self._exhausted: set[str] = set()
        self._pursued: Goal | None = None

    def export(self) -> dict[str, object]:
        """What was tried, and how maps join. Their ground is soon seen again."""
        return {
            "story": self._story,
            "strikes": list(self._strikes.items()),
            "everTried": list(self._ever_tried.items()),
            "doneWith": list(self._done_with),
            "exhausted": list(self._exhausted),
            "neighbours": {name: list(chart.neighbours) for name, chart in self._charts.items()},
        }

    def restore(self, state: dict[str, Any]) -> None:
        self._story = _frozen(state["story"])
        self._strikes = Counter(dict(_frozen(state["strikes"])))
        self._ever_tried = Counter(dict(_frozen(state["everTried"])))
        self._done_with = set(_frozen(state["doneWith"]))
        self._exhausted = set(state["exhausted"])
        for name, neighbours in state["neighbours"].items():
            self._charts[name].neighbours = set(neighbours)

    def review(self, seen: Observation, last: PastTurn | None) -> None:
        """Take in how the last goal went."""
        goal, self._pursued = self._pursued, None
        if goal and last:
            strikes = _STRIKES.get(last.stop_reason, _GIVE_UP) if last.stop_reason else _GIVE_UP
            if (
                isinstance(goal.action, Interact)
                and seen.dialog
                and last.stop_reason in OUT_OF_BUDGET
            ):
                strikes = _GIVE_UP  # It was the talk that ran long, not the walk.
            self._strikes[goal.key] += strikes
            if last.stop_reason is StopReason.TRANSITION and seen.overworld:
                at = seen.overworld.position
                self._charts[at.map_id].turned_back[at.x, at.y] += 1
            if last.status is not Status.INCOMPLETE or strikes == _GIVE_UP:
                self._ever_tried[goal.key] += 1
                if goal.once:
                    self._done_with.add(goal.key)

    def decide(self, seen: Observation, world: Overworld) -> Decision | None:
        if (story := _story(seen)) != self._story:
            self._story = story
            self._try_again()
        chart = self._charts[world.position.map_id]
        chart.update(world)
        goal = self._choose(world, chart)
        if goal is None:
            self._try_again()
            self._done_with.clear()
            for other in self._charts.values():
                other.looked_at.clear()
            chart.update(world)
            goal = self._choose(world, chart)
        self._pursued = goal
        return goal and Decision(action=goal.action, intent=goal.intent[:200])

    def _try_again(self) -> None:
        self._strikes.clear()
        self._exhausted.clear()
        for chart in self._charts.values():
            chart.turned_back.clear()

    def _choose(self, world: Overworld, chart: Chart) -> Goal | None:
        here = world.position.map_id
        steps = chart.distances((world.position.x, world.position.y))
        exits = [way for way in _exits(world) if (way.at.x, way.at.y) in steps]
        chart.neighbours = {way.destination for way in exits if way.destination}
        if goal := self._best(self._sights(world, chart, steps)):
            return goal
        self._exhausted.add(here)
        return self._best(self._ways_on(here, exits, steps))

    def _best(self, goals: Iterator[Goal]) -> Goal | None:
        open_goals = (
            goal
            for goal in goals
            if self._strikes[goal.key] < _GIVE_UP and goal.key not in self._done_with
        )
        return min(open_goals, key=lambda goal: goal.cost + self._random.random(), default=None)

    def _sights(self, world: Overworld, chart: Chart, steps: dict[Tile, int]) -> Iterator[Goal]:
        here = world.position.map_id
        for who in chart.occupants.values():
            if (distance := steps.get((who.x, who.y))) is not None:
                key = (here, who.local_id)
                cost = distance + _SEEN_BEFORE * self._ever_tried[key]
                yield Goal(key, Interact(x=who.x, y=who.y), f"go up to the {who.name}", cost)
        for sign in world.signs or ():
            if sign.kind == "sign" and (distance := steps.get((sign.x, sign.y))) is not None:
                read = Interact(x=sign.x, y=sign.y)
                yield Goal((here, "sign", sign.x, sign.y), read, "read", distance, once=True)
        # One key serves a patch of ground, so that a patch out of reach costs one refusal.
        patches: dict[Hashable, Tile] = {}
        for x, y in steps:
            if chart.unexplored((x, y)):
                patches[here, "patch", x // _PATCH, y // _PATCH] = (x, y)
        for patch, (x, y) in patches.items():
            cost = steps[x, y] + _SIGHTSEEING
            yield Goal(patch, WalkTo(x=x, y=y), "walk to unseen ground", cost, once=True)

    def _ways_on(self, here: str, exits: list[Exit], steps: dict[Tile, int]) -> Iterator[Goal]:
        for way in exits:
            remoteness = self._remoteness(way.destination, here)
            if remoteness is not None:
                # An edge's crossing moves with the player, so an exit is known by where it leads.
                key = (here, "exit", way.destination)
                cost = 100 * remoteness + 10 * self._ever_tried[key] + steps[way.at.x, way.at.y]
                intent = f"head for {way.place or 'wherever this leads'}"
                yield Goal(key, WalkTo(x=way.at.x, y=way.at.y), intent, cost)

    def _remoteness(self, start: str | None, here: str) -> int | None:
        """How many maps lie between `start` and something to do, without coming back here."""
        if start is None:
            return _VISITED_BEFORE
        crossed, queue, found = {here: 0, start: 0}, deque([start]), []
        while queue:
            place = queue.popleft()
            if place not in self._charts:
                found.append(crossed[place])
                continue
            if place not in self._exhausted:
                found.append(crossed[place] + _VISITED_BEFORE)
            for near in sorted(self._charts[place].neighbours - crossed.keys()):
                if self._strikes[place, "exit", near] < _GIVE_UP:
                    crossed[near] = crossed[place] + 1
                    queue.append(near)
        return min(found, default=None)


def _frozen(value: object) -> Any:
    """JSON has only lists, and a key is a tuple."""
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def _exits(world: Overworld) -> Iterator[Exit]:
    if world.exits:
        for warp in world.exits.warps:
            if warp.walk_to != "unsupported":
                yield Exit(warp, warp.destination, warp.place)
        for edge in world.exits.connections or ():
            if edge.crossing:
                yield Exit(edge.crossing, edge.destination, edge.place)


def _story(seen: Observation) -> Hashable:
    """Changes when the game may have something new to say."""
    items = seen.bag.items if seen.bag else []
    return (
        tuple(seen.milestones or ()),
        len(seen.party.members) if seen.party else 0,
        tuple(item.name for item in items if item.pocket == "key-items"),
    )
