"""The tools with which an agent joins a hosted world, asks it things, and leaves."""

import threading
from collections.abc import AsyncIterator, Mapping
from concurrent.futures import Future
from contextlib import asynccontextmanager
from typing import Any, Self, Unpack

import trio
from pydantic import ValidationError

from clankie.body import Body, BodyEndedError
from clankie.body.local import StrPath
from clankie.contracts.base import Request, as_tool
from clankie.errors import ClankieError
from clankie.loop.thinking import describe
from clankie.run.assembly import assemble, take_seat
from clankie.run.options import Options, check_options
from clankie.run.playthrough import Playthrough
from clankie.world import tools, wire
from clankie.world.body import HostedBody
from clankie.world.client import CallError, JoinRefusedError, first_fault
from clankie.world.transport import parse_address

PENDING_AFTER_SECONDS = 12.0
Result = dict[str, Any]


class WorldAgent:
    """One seat at a time, played inside `running()`. A subclass may change who plays it."""

    def __init__(self, given: Options) -> None:
        options = check_options(None, given)
        parse_address(options["world"], options["allow_plain_tcp"])
        self.playthrough: Playthrough | None = None
        """The run under way, or else the last."""
        self._options = options
        self._body: HostedBody | None = None
        self._joining: trio.CancelScope | None = None
        self._settled, self._over = trio.Event(), trio.Event()
        self._failure: Exception | None = None
        self._seated = False
        self._over.set()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[trio.Nursery]:
        """Leaving it ends any run at once, with its summary, and gives the seat up."""
        async with trio.open_nursery() as self._nursery:
            yield self._nursery
            self._nursery.cancel_scope.cancel()

    @property
    def playing(self) -> bool:
        return self._body is not None

    def arrange(self, body: Body, options: Options) -> Playthrough:
        return assemble(body, options)

    async def play(self, playthrough: Playthrough) -> None:
        await playthrough.play()

    async def call(self, given: Request) -> Result:
        match given:
            case tools.JoinMmo():
                return await self._join(given.environment_id)
            case tools.AskWorld():
                return await self._ask(given)
            case tools.Stop():
                return await self._stop()
            case tools.Observe():
                return await self._observe()
            case _:
                return await self._recall()

    async def _join(self, game: str | None) -> Result:
        if self.playing:
            return _join_refused("play_session_active", "this harness is already playing")
        if self._joining is None:
            await self._over.wait()
        if self._over.is_set():
            self._settled, self._over, self._failure = trio.Event(), trio.Event(), None
            self._joining = trio.CancelScope()
            self._nursery.start_soon(self._stay, self._joining, game or self._options.get("game"))
        with trio.move_on_after(PENDING_AFTER_SECONDS):
            await self._settled.wait()
        if self._joining:
            return {"action": "pending", "detail": "not playing yet: ask pokeagent_observe"}
        if isinstance(self._failure, JoinRefusedError):
            return _join_refused(self._failure.reason, self._failure.detail)
        if self._failure:
            raise self._failure
        if not (self.playthrough and self._seated):
            return _join_refused("world_refused", "the join was stopped")
        identity = self.playthrough.body.identity
        return {"action": "joined", **self._run(self.playthrough), "actions": [*identity.actions]}

    async def _stay(self, joining: trio.CancelScope, game: str | None) -> None:
        body, self._seated = None, False
        try:
            with joining:
                body, playthrough = await take_seat({**self._options, "game": game}, self.arrange)
            if joining.cancelled_caught:
                return
            self._body = body
            self.playthrough, self._joining, self._seated = playthrough, None, True
            self._settled.set()
            if joining.cancel_called:
                playthrough.stop()
            await self.play(playthrough)
        except Exception as failure:  # It is told to whoever asks next.
            self._failure = failure
        finally:
            self._body = self._joining = None
            self._settled.set()
            if body:
                await body.leave()
            self._over.set()

    async def _stop(self) -> Result:
        if self._joining:
            self._joining.cancel()
        elif self.playing and self.playthrough:
            self.playthrough.stop()
        else:
            await self._over.wait()
            return self._idle()
        await self._over.wait()
        return {**self._idle(), "outcome": "stopped"}

    async def _observe(self) -> Result:
        if not (self._body and self.playthrough):
            return self._idle()
        try:
            sight = await self._body.observe()
        except BodyEndedError as error:
            return {"outcome": "not_playing", "detail": str(error)}
        seen = {"scene": str(sight.observation), "png": sight.picture.png()}
        return {"outcome": "playing", **self._run(self.playthrough), **seen}

    async def _recall(self) -> Result:
        if not (self.playthrough and (journal := self.playthrough.journal.path).exists()):
            return self._idle()
        card = await trio.to_thread.run_sync(tools.story_card, journal)
        return {"outcome": "playing" if self.playing else "not_playing", "story": card}

    async def _ask(self, given: tools.AskWorld) -> Result:
        if self._body is None:
            return self._idle() if given.operation is None else _refused("not_playing")
        session, name = self._body.session, given.operation or "world.session"
        held = (None, *session.joined.capabilities)
        granted = [name for name, needs in wire.SOCIAL.items() if needs.capability in held]
        if name not in wire.SOCIAL:
            return _refused("unknown_operation", f"there are {', '.join(wire.SOCIAL)}")
        if name not in granted:
            return _refused("capability_unavailable", f"granted are {', '.join(granted)}")
        fields = given.model_dump(exclude={"operation"}, exclude_none=True)
        if not given.acknowledge_one_way:
            fields.pop("acknowledgeOneWay", None)
        try:
            asked = wire.SOCIAL[name].input.model_validate(fields)
            # Only our own host is known to carry these out once if they come twice.
            result = await session.call(name, asked, dict, patience=2 if session.full else 0)
        except ValidationError as error:
            return _refused("invalid_input", first_fault(error))
        except CallError as error:
            if error.refusal is None:
                doubt = "; it may have been carried out" if error.doubt else ""
                return _refused("world_unreachable", f"{error}{doubt}")
            if given.operation is None and error.seat_over:
                return {"outcome": "not_playing", "detail": str(error)}
            if given.operation is None:
                return _refused("world_refused", str(error))
            result = error.refusal.model_dump(exclude_none=True)
        if given.operation is None:
            return {"outcome": "playing", "grantedOperations": granted, "session": result}
        return {"outcome": "ok", "result": result}

    def _idle(self) -> Result:
        if self._joining:
            return {"outcome": "pending"}
        told: Result = {"outcome": "not_playing"}
        if self._failure:
            known = isinstance(self._failure, ClankieError)
            told["detail"] = str(self._failure) if known else describe(self._failure)
        if self.playthrough and (run := self.playthrough.result):
            told["lastRun"] = run.model_dump(mode="json")
        return told

    def _run(self, playthrough: Playthrough) -> Result:
        identity, journal = playthrough.body.identity, playthrough.journal
        return {
            "runId": journal.run_id,
            "environmentId": identity.environment_id,
            "journal": str(journal.path),
        }


def _join_refused(reason: str, detail: str) -> Result:
    return {"action": "join_refused", "reason": reason, "detail": detail}


def _refused(reason: str, detail: str | None = None) -> Result:
    return {"outcome": "refused", "reason": reason, **({"detail": detail} if detail else {})}


class WorldTools:
    """The world tools for your own agent. Once it joins, `mind` plays in the background.

    `options` are those of `clankie.play`. Every tool gives a dict. Close it, or use `with`.
    """

    def __init__(self, address: StrPath = "", **options: Unpack[Options]) -> None:
        self._visit = WorldAgent({**options, "world": address or ""})
        ready = Future[tuple[trio.lowlevel.TrioToken, trio.Nursery]]()

        async def keep() -> None:
            async with self._visit.running() as nursery:
                ready.set_result((trio.lowlevel.current_trio_token(), nursery))
                await trio.sleep_forever()

        self._thread = threading.Thread(None, trio.run, "clankie-world", (keep,), daemon=True)
        self._thread.start()
        self._token, self._nursery = ready.result()

    def tools(self) -> list[dict[str, Any]]:
        """Each tool's `name`, `description` and `input_schema`, for `call(name, input)`."""
        return [as_tool(name, form) for name, form in tools.FORMS.items()]

    def call(self, name: str, arguments: Mapping[str, Any] | None = None) -> Result:
        """Use a tool by its name, as a model asked for it."""
        if not isinstance(name, str) or name not in tools.FORMS:
            raise ClankieError(f"there is no tool {name!r:.80}: use {', '.join(tools.FORMS)}")
        if not isinstance(arguments, Mapping | None):
            raise ClankieError(f"a tool's arguments are a dict, not {arguments!r:.80}")
        if not self._thread.is_alive():
            raise ClankieError("the world tools are closed")
        given = tools.FORMS[name](**{str(key): value for key, value in (arguments or {}).items()})
        # trio refuses a blocking call from a thread that runs trio, so it is made from within.
        answer = Future[Result]()

        async def ask() -> None:
            try:
                answer.set_result(await self._visit.call(given))
            except Exception as error:
                answer.set_exception(error)
            finally:
                answer.cancel()

        self._token.run_sync_soon(self._nursery.start_soon, ask)
        return answer.result()

    def join_mmo(self, environment_id: str | None = None) -> Result:
        """`action` is `joined`, `join_refused` with a `reason`, or `pending` after 12 seconds."""
        return self.call("pokeagent_join_mmo", {"environment_id": environment_id})

    def world(self, operation: str | None = None, **inputs: Any) -> Result:
        """Session, presence, travel and challenges. With no operation, what is granted."""
        return self.call("pokeagent_world", {**inputs, "operation": operation})

    def observe(self) -> Result:
        """While playing, the `scene` as text and a still as `png`."""
        return self.call("pokeagent_observe")

    def recall(self) -> Result:
        """The `story` card of this run or the last."""
        return self.call("pokeagent_recall")

    def stop(self) -> Result:
        """End the run once its action has, and give the seat up."""
        return self.call("pokeagent_stop")

    def close(self) -> None:
        """End any run at once, with its summary, and give the seat up."""
        if self._thread.is_alive():
            self._token.run_sync_soon(self._nursery.cancel_scope.cancel)
            self._thread.join()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
