"""A journaled run that takes its turns when a client calls."""

import os
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Protocol

import trio

from clankie.body import Body
from clankie.contracts import Decision, View
from clankie.errors import ClankieError
from clankie.journal.records import Turn
from clankie.loop.saves import Saves
from clankie.run.assembly import assemble
from clankie.run.options import Options
from clankie.run.playthrough import Playthrough


class Driver(Protocol):
    """What the game's tools need of a session."""

    @property
    def playthrough(self) -> Playthrough: ...
    async def look(self) -> View: ...
    async def act(self, decision: Decision) -> tuple[Turn, View]: ...


class DrivenRun:
    """Use it inside `running()`, one call at a time.

    The run begins with the first call: clients start their servers whether or not anyone plays,
    and that should leave no journal.
    """

    def __init__(
        self,
        body: Body,
        options: Options,
        saves: Saves | None = None,
        reopen: Callable[[], tuple[Body, Saves]] | None = None,
    ) -> None:
        """`reopen` gives the game as it is by the first call, as others may have played on."""
        self._options: Options = {**options, "mind": self, "turns": sys.maxsize}
        self._reopen = reopen
        self.playthrough = assemble(body, self._options, saves, driven_by="mcp")
        self._send, self._receive = trio.open_memory_channel[Decision](1)
        self._idle: trio.Event | None = None
        self._turn: Turn | None = None
        self._ended: str | None = None

        journal = self.playthrough.journal.path
        nearest = next(folder for folder in journal.parents if os.path.lexists(folder))
        if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
            raise ClankieError(f"cannot write a journal in {str(journal.parent)!r}")

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Leaving it finishes the action under way, and writes the summary."""
        async with trio.open_nursery() as self._nursery:
            try:
                yield
            finally:
                self.playthrough.stop()

    async def play_on(self) -> None:
        """Instead of `running()`: begin the run now, and return once it has ended."""
        self._idle = trio.Event()
        await self._play()

    async def look(self) -> View:
        await self._ready()
        return await self.playthrough.look()

    async def act(self, decision: Decision) -> tuple[Turn, View]:
        """The turn, once it is journaled, and the view that follows it."""
        await self._ready()
        self._turn, self._idle = None, trio.Event()
        self._send.send_nowait(decision)
        await self._idle.wait()
        if self._turn is None:
            raise ClankieError(self._ended)
        return self._turn, self.playthrough.view()

    async def decide(self, _: View) -> Decision:
        self._settle()
        return await self._receive.receive()

    async def _ready(self) -> None:
        if self._idle is None:
            if self._reopen:
                body, saves = self._reopen()
                paused = self.playthrough.lifecycle.session.paused
                if saves.resumed != self.playthrough.saves.resumed and not paused:
                    self.playthrough = assemble(body, self._options, saves, driven_by="mcp")
            if resumed := self.playthrough.saves.resumed:
                print(f"going on from {resumed!r}", file=sys.stderr)
            self._idle = trio.Event()
            self._nursery.start_soon(self._play)
        # A call that was cancelled may have left its action running.
        await self._idle.wait()
        if self._ended:
            raise ClankieError(self._ended)

    async def _play(self) -> None:
        try:
            run = await self.playthrough.play(self._keep)
            self._ended = f"the run has ended: {run.error or run.outcome}"
        except ClankieError as error:
            self._ended = str(error)
        self._settle()

    def _keep(self, turn: Turn) -> None:
        self._turn = turn

    def _settle(self) -> None:
        if self._idle is not None:
            self._idle.set()
