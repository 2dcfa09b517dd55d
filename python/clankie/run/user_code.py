"""A user's mind, voice or sink, called where its code can run: plainly, on asyncio or on trio."""

import inspect
from collections.abc import Awaitable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeVar, cast

import trio

from clankie.run.user_thread import UserThread

_T = TypeVar("_T")
_CLEANUP_SECONDS = 2
# What each library raises when it is used under the other.
_MISSED = {
    "trio": ("must be called from async context", "Task got bad yield", "'RunContext' object"),
    "asyncio": ("no running event loop", "no current event loop", "unrecognized yield message"),
}


def hosted(thing: _T, method: str, thread: UserThread, *, thinks: bool = True) -> _T:
    """Clankie's own are left as they are: they never block, and a call through this has a cost."""
    if thing is None or type(thing).__module__.startswith("clankie."):
        return thing
    if not callable(getattr(thing, method, None)):
        return thing
    return cast(_T, UserCode(thing, method, thread, thinks))


class UserCode:
    """Stands in for the object, whose main method becomes one that trio can await."""

    def __init__(self, thing: object, method: str, thread: UserThread, thinks: bool) -> None:
        self.__wrapped__ = thing
        self._method = method
        self._thread = thread
        self._thinks = thinks
        self._switched = False
        is_async = inspect.iscoroutinefunction(getattr(thing, method))
        self._library = _named_by(type(thing), getattr(thing, method)) if is_async else None
        thread.wanted |= thinks and self._library != "trio"
        setattr(self, method, self._call)

    def __getattr__(self, name: str) -> Any:
        """`take_usage` and the like are quick, so the loop waits for them."""
        found = getattr(self.__wrapped__, name)
        if not (self._thread.lent and callable(found)):
            return found
        return lambda *given: self._thread.submit(partial(found, *given)).result()

    async def _call(self, given: object) -> object:
        """If the code turns out to need the other library, it is asked again there, once."""
        try:
            return await self._try(given)
        except (RuntimeError, TypeError, AttributeError) as error:
            missed = next(
                (k for k, signs in _MISSED.items() for s in signs if s in str(error)), None
            )
            if self._switched or missed in (None, self._library):
                raise
            self._library, self._switched = missed, True
        return await self._try(given)

    async def _try(self, given: object) -> object:
        method, thread = getattr(self.__wrapped__, self._method), self._thread
        here = inspect.iscoroutinefunction(method) or self._library == "trio"
        if here or not (self._thinks or thread.lent):
            answer = method(given)
        else:
            async with thread.plain_call:
                answer = await _result(thread.submit(partial(method, given)))
        if not inspect.isawaitable(answer):
            return answer
        if (self._library or thread.library) == "trio":
            return await answer
        return await _on_asyncio(answer, thread)


async def _result(future: Future[_T]) -> _T:
    """If this is cancelled, a call that has begun runs on, and its result is dropped."""
    try:
        await _end_of(future)
    finally:
        future.cancel()
    if (error := future.exception()) is None:
        return future.result()
    if isinstance(error, Exception | KeyboardInterrupt | SystemExit):
        raise error
    # Such as a cancellation that escaped the mind's own loop. It does not stop the run.
    raise RuntimeError(f"it ended with {error!r}") from error


async def _end_of(future: Future[Any]) -> None:
    done, token = trio.Event(), trio.lowlevel.current_trio_token()

    def wake(_: object) -> None:
        with suppress(trio.RunFinishedError):
            token.run_sync_soon(done.set)

    future.add_done_callback(wake)
    await done.wait()


async def _on_asyncio(answer: Awaitable[_T], thread: UserThread) -> _T:
    import asyncio

    abandoned, task = False, Future[asyncio.Task[_T]]()

    async def run() -> _T:
        task.set_result(own := asyncio.ensure_future(answer))
        if abandoned:
            own.cancel()
        try:
            return await own
        except asyncio.CancelledError as error:
            raise RuntimeError("its task was cancelled") from error

    future = thread.submit_to_asyncio(run())
    try:
        await _end_of(future)
    except BaseException:
        abandoned = True
        if task.done():
            with suppress(RuntimeError):
                task.result().get_loop().call_soon_threadsafe(task.result().cancel)
        with trio.move_on_after(_CLEANUP_SECONDS, shield=True):
            await _end_of(future)
        raise
    return await _result(future)


def _named_by(kind: type, method: object) -> str | None:
    """The library that a class refers to, or its module's helpers do, if it is just one."""
    members = (member for base in kind.__mro__ for member in vars(base).values())
    functions = [
        f for f in (getattr(method, "__func__", method), *members) if type(f) is FunctionType
    ]
    homes = set()
    for function in functions:
        for name in _names(function.__code__):
            # A name that is no global may be a module that the function imports.
            found = function.__globals__.get(name, name)
            if type(found) is FunctionType and found.__globals__ is function.__globals__:
                functions += [] if found in functions else [found]
            elif found is name or isinstance(found, ModuleType):
                homes.add(getattr(found, "__name__", name))
            else:
                homes.add(str(getattr(found, "__module__", "")))
    named = {home.partition(".")[0] for home in homes} & _MISSED.keys()
    return named.pop() if len(named) == 1 else None


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names(inner)
