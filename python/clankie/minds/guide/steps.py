"""A walkthrough is a list of steps, and a step is a list of tasks."""

from collections.abc import Iterator
from typing import Protocol

from clankie.minds.guide.player import Player, Script
from clankie.minds.guide.travel import Go, Push, Route


class Task(Protocol):
    def run(self, player: Player) -> Script: ...


class Tasks:
    """Tasks in order. One that fails is passed over, since it may have been done before.

    Plain map ids are a `Route` to the next task's map, or to the last of them.
    """

    def __init__(self, *tasks: Task | str) -> None:
        self.tasks = tuple(_with_routes(tasks))

    def run(self, player: Player) -> Script:
        for task in self.tasks:
            yield from task.run(player)
            player.answers, player.fights_wild, player.catches = [], False, None
        return True


class Step(Tasks):
    """Its tasks are gone through, again if need be, until the goal is reached.

    The goal is a milestone, or an item that stays in the bag. `shut_in` is where no nurse can be
    reached, so that the bag must do. A step that `resets` starts again after a visit to a nurse,
    as its puzzle does.
    """

    def __init__(
        self,
        goal: str,
        objective: str,
        *tasks: Task | str,
        shut_in: bool = False,
        resets: bool = False,
    ) -> None:
        super().__init__(*tasks)
        self.resets = resets or any(isinstance(task, Push) for task in tasks)
        self.goal, self.objective, self.shut_in = goal, objective, shut_in


class Walkthrough:
    """`always` comes before the tasks of each step."""

    def __init__(self, *steps: Step, always: tuple[Task, ...] = ()) -> None:
        self.steps, self.always = steps, Tasks(*always)


class Unless(Tasks):
    """Tasks for a player who lacks this milestone or item."""

    def __init__(self, goal: str, *tasks: Task | str) -> None:
        super().__init__(*tasks)
        self.goal = goal

    def run(self, player: Player) -> Script:
        return player.has(self.goal) or (yield from super().run(player))


class Inside(Tasks):
    """Tasks for a player who is on a map whose id starts with `place`."""

    def __init__(self, place: str, *tasks: Task | str) -> None:
        super().__init__(*tasks)
        self.prefix = place

    def run(self, player: Player) -> Script:
        return not player.here.startswith(self.prefix) or (yield from super().run(player))


class Together(Tasks):
    """Tasks of which each rests on the one before, so that a failure ends them."""

    def run(self, player: Player) -> Script:
        for task in self.tasks:
            if not (yield from task.run(player)):
                return False
        return True


class Outside(Tasks):
    """Tasks for a player who is on no map whose id starts with one of `places`."""

    def __init__(self, places: tuple[str, ...], *tasks: Task | str) -> None:
        super().__init__(*tasks)
        self.prefixes = places

    def run(self, player: Player) -> Script:
        return player.here.startswith(self.prefixes) or (yield from super().run(player))


def _with_routes(tasks: tuple[Task | str, ...]) -> Iterator[Task]:
    road: list[str] = []
    for task in tasks:
        if isinstance(task, str):
            road.append(task)
            continue
        if road and (place := getattr(task, "place", None)):
            yield Route((*road, place))
        elif road:
            yield from (Route(tuple(road)), Go(road[-1]))
        road = []
        yield task
    if road:
        yield from (Route(tuple(road)), Go(road[-1]))
