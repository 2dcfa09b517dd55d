"""A run at the console's pace, on a page served to this machine alone."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial

import trio

from clankie._support import extras
from clankie.body.projector import Projector
from clankie.contracts.speech import Delivery, Utterance
from clankie.errors import ClankieError
from clankie.journal.records import Turn
from clankie.run.playthrough import Playthrough
from clankie.watch.board import Board
from clankie.watch.person import Person

extras.require("watch", "starlette", "hypercorn")

# How long the pages get to hear that the run is over.
_FAREWELL_SECONDS = 0.3
# Less than a frame, so the projector makes it up.
_DELIVERY_SECONDS = 0.005


class Watch:
    """Play inside `serving`, and give `turn` each turn. `on_turn` gets it once it is shown."""

    def __init__(
        self,
        playthrough: Playthrough,
        mind: str,
        on_turn: Callable[[Turn], object],
        person: Person | None = None,
    ) -> None:
        self._playthrough = playthrough
        self._on_turn = on_turn
        self._frames = playthrough.lifecycle.frames
        body = playthrough.body
        local = body.emulator
        self._projector = local and Projector(local, self._frames)
        self._board = Board(body.identity, mind, silent=bool(local and local.speed == "turbo"))
        playthrough.narrator.sinks.append(self)
        self._person = person
        if person:
            if not self._projector:
                raise ClankieError("a person can play only a local game")
            person.sit(self._projector, partial(self._hand_over, person))
            self._hand_over(person)

    def _hand_over(self, person: Person) -> None:
        self._playthrough.hand_to(person if person.taken else None)
        self._board.set_controls(taken=person.taken, paused=person.paused, fast=person.fast)

    def deliver(self, utterance: Utterance) -> Delivery:
        """The words go to the page with their turn, after its action has been shown."""
        return "played" if self._frames.watched else "suppressed"

    @asynccontextmanager
    async def serving(self, port: int, announce: Callable[[str], object]) -> AsyncIterator[None]:
        """`announce` gets the page's address."""
        from clankie.watch import server

        playthrough, body = self._playthrough, self._playthrough.body
        app = server.application(self._board, self._frames, playthrough.interjections, self._person)
        sight = await body.observe()
        self._frames.show(sight.picture)
        self._board.see(sight.observation)
        try:
            async with trio.open_nursery() as nursery:
                announce(await server.start(nursery, app, port))
                nursery.start_soon(body.broadcast, self._frames)
                yield
                self._board.end(playthrough.result)
                if self._frames.watched:
                    await trio.sleep(_FAREWELL_SECONDS)
                nursery.cancel_scope.cancel()
        except BaseExceptionGroup as group:
            # Callers know Ctrl-C and a ClankieError only as themselves.
            error: BaseException = group
            while isinstance(error, BaseExceptionGroup) and len(error.exceptions) == 1:
                error = error.exceptions[0]
            raise error from error.__cause__

    async def turn(self, turn: Turn) -> None:
        """The thought comes first, then the action is shown, and then its effect."""
        self._board.decide(turn)
        if self._projector:
            attempt, shown = turn.attempt, self._person and self._person.shown
            if attempt and attempt.decision is not shown:
                await self._projector.play(attempt.report.input or ())
            self._projector.cut()
        elif turn.attempt and not self._playthrough.body.live:
            self._frames.show(turn.attempt.after.picture)
        self._board.settle(turn, self._playthrough.budget.spent)
        self._on_turn(turn)
        # A plain mind holds the thread while it thinks, so the pages are told first.
        await trio.sleep(_DELIVERY_SECONDS)
