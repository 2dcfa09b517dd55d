"""The guide's place in its walkthrough."""

from collections.abc import Iterator
from dataclasses import replace

from clankie.contracts import Action
from clankie.minds.guide.player import Player, Script
from clankie.minds.guide.steps import Step, Walkthrough
from clankie.minds.guide.team import Train

_WALKS_A_LEVEL = 50
_SETBACK = 3
"""The levels that are gained after a defeat, before the next try."""
_OUTGROWN = 12
"""The levels past a training's own at which its wild Pokémon are no longer worth the time."""


class Itinerary:
    def __init__(self) -> None:
        self._walkthrough = Walkthrough()
        self._index = 0
        self._script: Script | None = None
        self._remedy: Train | None = None
        self._lost_at: int | None = None

    @property
    def _steps(self) -> tuple[Step, ...]:
        return self._walkthrough.steps

    @property
    def step(self) -> Step:
        return self._steps[self._index]

    @property
    def level(self) -> int:
        """The level that the next training aims at."""
        return next((task.level for task in _trainings(self._steps[self._index :])), 0)

    def locate(self, player: Player, walkthrough: Walkthrough) -> Step | None:
        """The first step whose goal is not reached."""
        # While a screen loads, neither the milestones nor the bag can be read.
        readable = player.seen.milestones is not None and player.seen.bag is not None
        if readable or not self._steps:
            steps = walkthrough.steps
            index = next((n for n, s in enumerate(steps) if not player.has(s.goal)), len(steps))
            if (walkthrough, index) != (self._walkthrough, self._index):
                self._walkthrough, self._index, self._script = walkthrough, index, None
        return self._steps[self._index] if self._index < len(self._steps) else None

    def start_over(self, player: Player) -> None:
        """After a defeat: take the step from its start. After a second there, train first."""
        known = [None, *_trainings(self._steps[: self._index + 1])][-1]
        useful = known and (known.level + _OUTGROWN > player.level or self.step.shut_in)
        if known and useful and self._lost_at == self._index:
            self._remedy = replace(
                known, level=player.level + _SETBACK, patience=_SETBACK * _WALKS_A_LEVEL
            )
            del player.walks[self._remedy]
        self._lost_at = self._index
        self._script = None

    def left_the_way(self) -> None:
        if self.step.resets:
            self._script = None

    def next_action(self, player: Player) -> Action | None:
        """`None` if the whole step has nothing to do."""
        if self._script and (action := next(self._script, None)):
            return action
        self._script = self._follow(player)
        return next(self._script, None)

    def _follow(self, player: Player) -> Script:
        player.answers, player.fights_wild, player.catches = [], False, None
        yield from self._walkthrough.always.run(player)
        if remedy := self._remedy:
            yield from remedy.run(player)
            self._remedy, player.fights_wild = None, False
        return (yield from self._steps[self._index].run(player))


def _trainings(steps: tuple[Step, ...]) -> Iterator[Train]:
    return (task for step in steps for task in step.tasks if isinstance(task, Train))
