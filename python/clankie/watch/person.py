"""A person at the page's controls, as a mind."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import trio

from clankie.body.projector import Projector
from clankie.contracts import Decision, FrameAdvance, SaveCheckpoint, View
from clankie.contracts.actions import Button
from clankie.contracts.base import Request

# A game may miss a shorter press, and the real one must catch up with a longer one unnoticed.
_FEWEST_FRAMES, _MOST_FRAMES = 2, 60
_FAST = 4
_CHANGES_KEPT = 32


class Input(Request):
    """What the page sends. What is left out stays as it is."""

    held: frozenset[Button] | None = None
    paused: bool | None = None
    fast: bool | None = None
    taken: bool | None = None
    save: bool = False


class Person:
    """Plays on the projector's twin as time passes. A turn lasts while the same buttons are held,
    and the game then takes it like any other decision, so it is journaled and replays.

    A `guest` has the controls only between taking them from the run's mind and handing them back.
    """

    def __init__(self, *, guest: bool = False) -> None:
        self.guest = guest
        self.taken = not guest
        self.paused = False
        self.fast = False
        self.shown: Decision | None = None
        """The last decision that was shown as it was made."""
        self._changes: deque[frozenset[Button]] = deque(maxlen=_CHANGES_KEPT)
        self._held: frozenset[Button] = frozenset()
        self._save = False
        self._viewers = 0
        self._news = trio.Event()

    def sit(self, projector: Projector, on_input: Callable[[], object]) -> None:
        self._projector, self._on_input = projector, on_input

    @contextmanager
    def present(self) -> Iterator[None]:
        """The game waits while no page is open, and one that closes lets go of the buttons."""
        self._viewers += 1
        self._news.set()
        try:
            yield
        finally:
            self._viewers -= 1
            self._changes.append(frozenset())

    def take(self, given: Input) -> None:
        if self.guest and given.taken is not None:
            self.taken, self.paused, self._held = given.taken, False, frozenset()
            self._changes.clear()
        if self.taken:
            self.paused = self.paused if given.paused is None else given.paused
            self.fast = self.fast if given.fast is None else given.fast
            self._save |= given.save
            if self.paused:
                self._changes.clear()
            if given.held is not None:
                self._changes.append(given.held)
        self._news.set()
        self._on_input()

    async def decide(self, _: View) -> Decision:
        # An interjection may have cut the last stretch short, with the twin ahead.
        self._projector.cut()
        while self.taken and not self._save and (self.paused or not self._viewers):
            self._news = trio.Event()
            await self._news.wait()
        by = "A person has the controls." if self.guest else None
        if self._save:
            self._save = False
            return Decision(action=SaveCheckpoint(label="by-hand"), monologue=by)
        if self._changes:
            self._held = self._changes.popleft()
        held, frames = sorted(self._held), 0
        while frames < _FEWEST_FRAMES or (frames < _MOST_FRAMES and self._steady):
            await self._projector.hold(held, _FAST if self.fast else 1)
            frames += 1
        action = FrameAdvance(frames=frames, holding="+".join(held) or None)
        self.shown = Decision(action=action, monologue=by)
        return self.shown

    @property
    def _steady(self) -> bool:
        return self.taken and not (self._changes or self.paused or self._save)
