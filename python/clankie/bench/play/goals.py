"""What a scenario asks for, as tests of the decoded game."""

from collections.abc import Callable
from dataclasses import dataclass

from clankie._support.names import folded
from clankie.contracts import Observation

Test = Callable[[Observation, Observation], bool]
"""Takes the game as it is, and as it was at the scenario's start."""


@dataclass(frozen=True, slots=True)
class Goal:
    id: str
    holds: Test
    in_story: bool = False
    """It is one of the game's own milestones, under the same id."""


def story(milestone: str) -> Goal:
    return Goal(milestone, lambda now, _: milestone in (now.milestones or ()), in_story=True)


def entered(name: str, map_id: str) -> Goal:
    return Goal(name, lambda now, _: map_of(now) == map_id)


def reached(place: str) -> Goal:
    """By its map id or its name."""

    def holds(now: Observation, _: Observation) -> bool:
        names = (now.overworld.position.map_id, now.overworld.place) if now.overworld else ()
        return _plain(place) in map(_plain, names)

    return Goal("reached", holds)


def holding(item: str) -> Goal:
    def holds(now: Observation, _: Observation) -> bool:
        return any(_plain(it.name) == _plain(item) for it in (now.bag.items if now.bag else ()))

    return Goal("holding", holds)


def menu(name: str, menu_id: str) -> Goal:
    return Goal(name, lambda now, _: now.menu is not None and now.menu.menu_id == menu_id)


def named(name: str) -> Goal:
    return Goal("named", lambda now, _: now.trainer is not None and now.trainer.name == name)


def bought(item: str, count: int) -> Goal:
    """The money must have gone down too, so that gifts and finds are not enough."""

    def holds(now: Observation, start: Observation) -> bool:
        return _held(now, item) - _held(start, item) >= count and _earned(now, start) < 0

    return Goal("bought", holds)


def won(milestone: str) -> Goal:
    """For a battle whose flag a loss sets too. Only a win is paid."""
    fought = story(milestone).holds
    return Goal("battle_won", lambda now, start: fought(now, start) and _earned(now, start) > 0)


BATTLE_STARTED = Goal(
    "battle_started", lambda now, _: now.battle is not None and now.battle.kind == "trainer"
)


def map_of(seen: Observation) -> str | None:
    return seen.overworld.position.map_id if seen.overworld else None


def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, folded(name)))


def _held(seen: Observation, item: str) -> int:
    return sum(held.count for held in seen.bag.items if held.name == item) if seen.bag else 0


def _earned(now: Observation, start: Observation) -> int:
    return now.trainer.money - start.trainer.money if now.trainer and start.trainer else 0
