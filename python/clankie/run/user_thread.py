"""The thread on which a user's code runs, so that it may block or run an event loop of its own."""

import contextvars
import queue
import signal
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

import trio

if TYPE_CHECKING:
    import asyncio

_T = TypeVar("_T")


class UserThread:
    """The thread that called `clankie.play`, if it lends itself, and otherwise one of ours.

    Lending it keeps a mind with the objects that belong to the thread that made them, such as an
    SQLite connection, and lets Ctrl-C reach it at once. Calls run one at a time, in order.
    """

    def __init__(self) -> None:
        self.lent = False
        self.wanted = False
        """A mind or a voice will run here."""
        self.library = "asyncio"
        """What an `async` method runs on, unless its code names the other."""
        self.callers_loop: asyncio.AbstractEventLoop | None = None
        """That of the program which awaits the run."""
        self.plain_call = trio.Lock()
        """Held while the run waits for code that may block, as on `input()`."""
        self._calls: queue.SimpleQueue[tuple[Future[Any], Callable[[], Any]] | None]
        self._calls = queue.SimpleQueue()
        self._own: threading.Thread | None = None
        self._runner: asyncio.Runner | None = None
        self._in_call = False

    def submit(self, call: Callable[[], _T]) -> Future[_T]:
        if not (self.lent or self._own):
            self._own = _start(self._serve, "clankie-mind")
        self._calls.put((future := Future[_T](), call))
        return future

    def submit_to_asyncio(self, work: Coroutine[Any, Any, _T]) -> Future[_T]:
        """One loop serves the whole run, so that a client's connections outlive a turn."""
        import asyncio

        if self.callers_loop:
            return asyncio.run_coroutine_threadsafe(work, self.callers_loop)
        self._runner = self._runner or asyncio.Runner()
        return self.submit(partial(self._runner.run, work))

    def lend(self, play: Callable[[], _T], stop: Callable[[], object]) -> _T:
        """Serve calls here while `play` runs on a thread of its own."""
        interrupted, ending = False, Future[_T]()

        def on_interrupt(*_: object) -> None:
            nonlocal interrupted
            interrupted = True
            stop()
            if self._in_call:
                self._in_call = False
                raise KeyboardInterrupt

        def play_and_release() -> None:
            try:
                ending.set_result(play())
            except BaseException as error:
                ending.set_exception(error)
            self._calls.put(None)

        self.lent = True
        ours = (
            threading.current_thread() is threading.main_thread()
            and signal.getsignal(signal.SIGINT) is signal.default_int_handler
        )
        if ours:
            signal.signal(signal.SIGINT, on_interrupt)
        try:
            _start(play_and_release, "clankie-play")
            self._serve()
        finally:
            stop()
            if ours:
                signal.signal(signal.SIGINT, signal.default_int_handler)
        result = ending.result()
        if interrupted:
            raise KeyboardInterrupt
        return result

    def close(self) -> None:
        if self._own:
            self._calls.put(None)

    def _serve(self) -> None:
        try:
            while taken := self._calls.get():
                if taken[0].set_running_or_notify_cancel():
                    self._run(*taken)
        finally:
            if self._runner:
                self._runner.close()

    def _run(self, future: Future[_T], call: Callable[[], _T]) -> None:
        try:
            self._in_call = True
            result = call()
            self._in_call = False
        except BaseException as error:
            self._in_call = False
            future.set_exception(error)
        else:
            future.set_result(result)


def _start(work: Callable[[], object], name: str) -> threading.Thread:
    """With the caller's context, in which tracing and evaluation libraries keep their state."""
    thread = threading.Thread(None, contextvars.copy_context().run, name, (work,), daemon=True)
    thread.start()
    return thread
