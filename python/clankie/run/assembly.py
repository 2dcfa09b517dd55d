"""A whole journaled run, from Python."""

import contextvars
import logging
import sys
from collections.abc import Awaitable, Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

import trio

from clankie.body import Body
from clankie.body.checkpoints import CheckpointStore, Continuity
from clankie.body.journey import Journey
from clankie.body.local import LocalBody
from clankie.contracts import Run
from clankie.contracts.parsing import parse_limits
from clankie.emulator import Source
from clankie.errors import ClankieError
from clankie.journal import eventlog
from clankie.journal.places import directory_for
from clankie.journal.records import Turn
from clankie.loop.budget import Budget
from clankie.loop.interjections import Interjections
from clankie.loop.narrator import Narrator
from clankie.loop.saves import Saves, learned_in
from clankie.run.mind_setup import MindSetup
from clankie.run.options import Options, StrPath, check_options, settled
from clankie.run.playthrough import Playthrough
from clankie.run.user_code import hosted
from clankie.run.user_thread import UserThread

if TYPE_CHECKING:
    from clankie.world.body import HostedBody

_log = logging.getLogger("clankie.checkpoints")


def play(rom: Source | None = None, **options: Unpack[Options]) -> Run:
    """Let a mind play, as `clankie play` does; with no `rom`, the practice cartridge.

    `mind` is an object with `decide(view)`, its class, `"explorer"` (the default), `"guide"`,
    `"anthropic:MODEL"`, `"openai:MODEL"` or `"module:object"`.
    The run ends after `turns` turns (2,000), at the milestone `until`, or when
    the game is complete. Its journal goes in `journal_dir`. `seed`, `state`, `save`, `speed`,
    `symbols` and `limits` are those of `clankie.open`. With `world`, an address, the mind takes a
    seat in a hosted world instead, at its `game`.

    On Ctrl-C the journal gets its summary, and then `KeyboardInterrupt` is raised.
    """
    return run_to_end(prepare(rom, **options))


async def play_async(rom: Source | None = None, **options: Unpack[Options]) -> Run:
    """`play`, for a program on asyncio or trio. Cancelling it ends the run with a summary."""
    if not trio.lowlevel.in_trio_task():
        return await _play_for_asyncio(rom, options)
    if options.get("world") is None:
        playthrough = prepare(rom, **options)
    else:
        _, playthrough = await take_seat(check_options(rom, options))
    playthrough.user_thread.library = "trio"
    return await play_out(playthrough)


async def _play_for_asyncio(rom: Source | None, options: Options) -> Run:
    import asyncio

    if options.get("world") is None:
        playthrough = prepare(rom, **options)
    else:
        playthrough = await asyncio.to_thread(prepare, rom, **options)
    playthrough.user_thread.callers_loop = asyncio.get_running_loop()
    # asyncio's own pool is small, and a run would hold one of its threads to the end.
    with ThreadPoolExecutor(1, "clankie-play") as pool:
        context = contextvars.copy_context()
        work = pool.submit(context.run, lambda: trio.run(play_out, playthrough))
        played = asyncio.wrap_future(work)
        try:
            return await asyncio.shield(played)
        finally:
            playthrough.stop()
            # The mind needs this loop in order to end. anyio cancels again at every wait.
            while not played.done():
                with suppress(asyncio.CancelledError):
                    await asyncio.wait([played])


def prepare(rom: Source | None, **given: Unpack[Options]) -> Playthrough:
    """Check every option and switch the game on. Only a refusal leaves a record."""
    options = check_options(rom, given)
    if options["world"] is not None:
        with ThreadPoolExecutor(1, "clankie-join") as pool:
            return pool.submit(lambda: trio.run(take_seat, options)).result()[1]
    with eventlog.refusing(_path(options["journal_dir"]), "environment_unavailable"):
        body = open_body(rom, options)
    with eventlog.refusing(_path(options["journal_dir"]), "policy"):
        return assemble(body, options, open_journey(body, options))


async def take_seat(
    options: Options, arrange: Callable[[Body, Options], Playthrough] | None = None
) -> "tuple[HostedBody, Playthrough]":
    """`prepare`, for a hosted world, once options are checked. `play_out` gives the seat up."""
    from clankie.world.body import HostedBody
    from clankie.world.transport import parse_address

    with eventlog.refusing(_path(options["journal_dir"]), "policy"):
        address = parse_address(options["world"], options["allow_plain_tcp"])
        body = await HostedBody.join(address, options["game"])
        try:
            return body, (arrange or assemble)(body, options)
        except BaseException:
            await body.leave()
            raise


async def play_out(
    playthrough: Playthrough,
    on_turn: Callable[[Turn], object] | None = None,
    around: AbstractAsyncContextManager[object] | None = None,
) -> Run:
    try:
        async with around or nullcontext():
            return await playthrough.play(on_turn)
    finally:
        await playthrough.body.leave()


def open_body(rom: Source | None, options: Options) -> LocalBody:
    return LocalBody(
        rom,
        state=options["state"],
        save=options["save"],
        seed=options["seed"],
        speed=options["speed"],
        symbols=options["symbols"],
        limits=parse_limits(options["limits"]),
        profile="main" if options["profile"] is None else options["profile"],
    )


def open_journey(body: LocalBody, given: Options) -> Saves:
    """The body's checkpoints. With `resume`, the body is moved to one."""
    options = settled(given)
    journey = Journey(body, shelf := CheckpointStore(_path(options["checkpoint_dir"])))
    autosave = options["autosave"]
    saves = Saves(journey, rewind=options["rewind"], autosave=autosave)
    if autosave:
        shelf.check_writable()
    if resume := options["resume"]:
        checkpoint, faults = journey.resume(resume if isinstance(resume, str) else None)
        for fault in faults:
            _log.warning("a checkpoint was passed over: %s", fault)
        if checkpoint:
            saves.resumed, saves.continuity = checkpoint.checkpoint_id, checkpoint.continuity
            saves.learned = learned_in(journey, checkpoint)
        else:
            _log.warning(
                "%s has no %scheckpoint of %s, so the game starts afresh",
                body.identity.journey_id,
                "readable " if faults else "",
                body.identity.title,
            )
    return saves


def assemble(
    body: Body, given: Options, saves: Saves | None = None, *, driven_by: str | None = None
) -> Playthrough:
    """A run on any body. `driven_by` names the outside program whose calls the mind passes on."""
    options = settled(given)
    setup = MindSetup(options["mind"], options["seed"], options)
    budget = Budget(options["max_tokens"], options["max_cost"], options["max_minutes"])
    if budget.cost:
        setup.require_prices()
    if not isinstance(lines := options["interjections"], Interjections | None):
        raise ClankieError(f"interjections must be a clankie.Interjections, not {lines!r}")
    saves = saves or Saves()
    if options["resume"] and saves.continuity is None:
        saves.continuity = _last_journaled(body, options)
    thread, sinks = UserThread(), options["sinks"]
    sinks = sinks if isinstance(sinks, Iterable) else [sinks]
    playthrough = Playthrough(
        body,
        hosted(setup.mind, "decide", thread),
        mind_name=driven_by or setup.name,
        saves=saves,
        budget=budget,
        narrator=Narrator(
            hosted(setup.voice, "comment", thread),
            [hosted(sink, "deliver", thread, thinks=False) for sink in sinks],
            options["audience"],
        ),
        user_thread=thread,
        details=setup.details,
        release=setup.aclose if setup.models else None,
        driven=driven_by is not None,
        **options,
    )
    if options["record"]:
        setup.record_to(playthrough.journal.exchange)
    return playthrough


def _last_journaled(body: Body, options: Options) -> Continuity:
    """For a journey with no checkpoint, as in a hosted world."""
    from clankie.journal.reader import last_turn

    folder = directory_for(_path(options["journal_dir"]))
    turn = last_turn(folder, body.identity.journey_id) or {}
    return Continuity(notes=turn.get("notes"), objective=turn.get("objective"))


def _path(given: StrPath | None) -> Path | None:
    return None if given is None else Path(given)


def run_to_end(
    playthrough: Playthrough,
    on_turn: Callable[[Turn], object] | None = None,
    around: AbstractAsyncContextManager[object] | None = None,
) -> Run:
    try:
        play = partial(play_out, playthrough, on_turn, around)
        if not _in_event_loop():
            return _lending(playthrough, play) if playthrough.user_thread.wanted else trio.run(play)
        # A thread has room for one event loop, and a notebook's main thread is taken.
        with ThreadPoolExecutor(1, "clankie-play") as pool:
            try:
                return pool.submit(contextvars.copy_context().run, trio.run, play).result()
            finally:
                playthrough.stop()
    except KeyboardInterrupt as interrupt:
        interrupt.add_note(f"The run's journal is {playthrough.journal.path}")
        raise


def _lending(playthrough: Playthrough, play: Callable[[], Awaitable[Run]]) -> Run:
    """The mind keeps this thread, so Ctrl-C reaches the run as a cancellation."""
    scope, tokens = trio.CancelScope(), list[trio.lowlevel.TrioToken]()

    async def cancellable() -> Run | None:
        tokens.append(trio.lowlevel.current_trio_token())
        with scope:
            await play()
        return playthrough.result

    def interrupt() -> None:
        playthrough.stop()
        for token in tokens:
            with suppress(trio.RunFinishedError):
                token.run_sync_soon(scope.cancel)

    run = playthrough.user_thread.lend(partial(trio.run, cancellable), interrupt)
    assert run
    return run


def _in_event_loop() -> bool:
    asyncio = sys.modules.get("asyncio")
    return trio.lowlevel.in_trio_run() or bool(asyncio and asyncio._get_running_loop())
