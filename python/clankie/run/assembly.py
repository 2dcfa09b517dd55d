"""A whole journaled run, from Python."""

import logging
import os
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, nullcontext
from pathlib import Path
from typing import Unpack

import trio

from clankie._support import defaults
from clankie.body import Body, Seated
from clankie.body.checkpoints import CheckpointStore, Continuity, Journey
from clankie.body.local import LocalBody, StrPath
from clankie.contracts import Limits, Mind, Run
from clankie.contracts.speech import SpeechSink
from clankie.emulator import Source, Speed
from clankie.errors import ClankieError
from clankie.journal import eventlog
from clankie.journal.places import directory_for
from clankie.journal.records import Turn
from clankie.loop.budget import Budget
from clankie.loop.interjections import Interjections
from clankie.loop.narrator import Narrator
from clankie.loop.saves import Saves
from clankie.minds.setup import MindSetup, ModelOptions
from clankie.run.playthrough import Playthrough

_LOCAL_ONLY = ("state", "save", "speed", "symbols", "limits", "profile", "checkpoint_dir")

_log = logging.getLogger("clankie.checkpoints")


class Options(ModelOptions, total=False):
    mind: Mind | type[Mind] | str
    turns: int
    until: str | None
    task: str | None
    seed: int | None
    state: Source | None
    save: Source | None
    speed: Speed
    symbols: StrPath | None
    limits: Limits | None
    journal_dir: StrPath | None
    resume: bool | str
    profile: str | None
    checkpoint_dir: StrPath | None
    autosave: int
    rewind: bool
    max_tokens: int | None
    max_cost: float | None
    max_minutes: float | None
    interjections: Interjections | None
    sinks: Sequence[SpeechSink]
    audience: str | None
    frozen: bool
    world: StrPath | None
    game: str | None
    allow_plain_tcp: bool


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
    """`play`, for a program that runs on trio. Cancelling it ends the run with a summary."""
    if not trio.lowlevel.in_trio_task():
        raise ClankieError("play_async runs on trio: under asyncio, call clankie.play")
    if options.get("world") is None:
        return await prepare(rom, **options).play()
    return await play_out(await take_seat(rom, options))


def prepare(rom: Source | None, **options: Unpack[Options]) -> Playthrough:
    """Check every option and switch the game on. Only a refusal leaves a record."""
    if options.get("world") is not None:
        with ThreadPoolExecutor(1, "clankie-join") as pool:
            return pool.submit(lambda: trio.run(take_seat, rom, options)).result()
    check_options(rom, options)
    folder = _folder(options, "journal_dir")
    with eventlog.refusing(folder, "environment_unavailable"):
        body = open_body(rom, options)
    with eventlog.refusing(folder, "policy"):
        return assemble(body, options, open_journey(body, options))


def check_options(rom: Source | None, options: Options) -> None:
    if unknown := options.keys() - Options.__optional_keys__:
        known = ", ".join(Options.__annotations__)
        raise ClankieError(f"play has no option {min(unknown)!r}: it has {known}")
    if options.get("world") is None:
        if options.get("game") is not None:
            raise ClankieError("game chooses among a world's games, so it needs a world")
        return
    if rom is not None:
        raise ClankieError("a world has its own cartridges: leave the ROM out, and name a game")
    if isinstance(options.get("resume"), str):
        raise ClankieError("a checkpoint is for a local game: a world keeps its own")
    for name in _LOCAL_ONLY:
        if options.get(name) not in (None, False, "turbo"):
            raise ClankieError(f"{name} is for a local game: a world keeps its own")


async def take_seat(
    rom: Source | None,
    options: Options,
    arrange: Callable[[Body, Options], Playthrough] | None = None,
) -> Playthrough:
    """`prepare`, for a hosted world. `play_out` gives the seat up again."""
    from clankie.world.body import HostedBody
    from clankie.world.transport import parse_address

    check_options(rom, options)
    folder = _folder(options, "journal_dir")
    with eventlog.refusing(folder, "policy"):
        address = parse_address(options.get("world"), options.get("allow_plain_tcp", False))
        body = await HostedBody.join(address, options.get("game"))
        try:
            return (arrange or assemble)(body, options)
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
        if isinstance(playthrough.body, Seated):
            await playthrough.body.leave()


def open_body(rom: Source | None, options: Options) -> LocalBody:
    profile = options.get("profile")
    return LocalBody(
        rom,
        state=options.get("state"),
        save=options.get("save"),
        seed=options.get("seed"),
        speed=options.get("speed", "turbo"),
        symbols=options.get("symbols"),
        limits=options.get("limits"),
        profile="main" if profile is None else profile,
    )


def open_journey(body: LocalBody, options: Options) -> Saves:
    """The body's checkpoints. With `resume`, the body is moved to one."""
    journey = Journey(body, shelf := CheckpointStore(_folder(options, "checkpoint_dir")))
    autosave = options.get("autosave", defaults.AUTOSAVE_TURNS)
    saves = Saves(journey, rewind=options.get("rewind", True), autosave=autosave)
    if autosave:
        shelf.check_writable()
    if resume := options.get("resume"):
        checkpoint, faults = journey.resume(resume if isinstance(resume, str) else None)
        for fault in faults:
            _log.warning("a checkpoint was passed over: %s", fault)
        if checkpoint:
            saves.resumed, saves.continuity = checkpoint.checkpoint_id, checkpoint.continuity
        else:
            _log.warning(
                "%s has no checkpoint of %s, so the game starts afresh",
                body.identity.journey_id,
                body.identity.title,
            )
    return saves


def assemble(
    body: Body, options: Options, saves: Saves | None = None, *, driven_by: str | None = None
) -> Playthrough:
    """A run on any body. `driven_by` names the outside program whose calls the mind passes on."""
    given = options.get("mind", defaults.MIND)
    setup = MindSetup(given, options.get("seed"), options)
    budget = Budget(options.get("max_tokens"), options.get("max_cost"), options.get("max_minutes"))
    if budget.cost:
        setup.require_prices()
    interjections = options.get("interjections")
    if not isinstance(interjections, Interjections | None):
        raise ClankieError(f"interjections must be a clankie.Interjections, not {interjections!r}")
    saves = saves or Saves()
    if options.get("resume") and saves.continuity is None:
        saves.continuity = _last_journaled(body, options)
    playthrough = Playthrough(
        body,
        setup.mind,
        mind_name=driven_by or (given if isinstance(given, str) else _name(setup.mind)),
        turns=options.get("turns", defaults.TURNS),
        until=options.get("until"),
        task=options.get("task"),
        journal_dir=_folder(options, "journal_dir"),
        saves=saves,
        budget=budget,
        details=setup.details,
        release=setup.aclose if setup.models else None,
        narrator=Narrator(setup.voice, options.get("sinks", ()), options.get("audience")),
        interjections=interjections,
        driven=driven_by is not None,
        frozen=options.get("frozen", False),
    )
    if options.get("record"):
        setup.record_to(playthrough.journal.exchange)
    return playthrough


def _last_journaled(body: Body, options: Options) -> Continuity:
    """For a journey with no checkpoint, as in a hosted world."""
    from clankie.journal.reader import last_turn

    folder = directory_for(_folder(options, "journal_dir"))
    turn = last_turn(folder, body.identity.journey_id) or {}
    return Continuity(notes=turn.get("notes"), objective=turn.get("objective"))


def _folder(options: Options, key: str) -> Path | None:
    if not isinstance(given := options.get(key), str | os.PathLike | None):
        raise ClankieError(f"{key} must be a path, not {given!r}")
    return None if given is None else Path(given)


def run_to_end(
    playthrough: Playthrough,
    on_turn: Callable[[Turn], object] | None = None,
    around: AbstractAsyncContextManager[object] | None = None,
) -> Run:
    try:
        if not _in_event_loop():
            return trio.run(play_out, playthrough, on_turn, around)
        # A thread has room for one event loop, and a notebook's main thread is taken.
        with ThreadPoolExecutor(1, "clankie-play") as pool:
            try:
                return pool.submit(trio.run, play_out, playthrough, on_turn, around).result()
            finally:
                playthrough.stop()
    except KeyboardInterrupt as interrupt:
        interrupt.add_note(f"The run's journal is {playthrough.journal.path}")
        raise


def _in_event_loop() -> bool:
    asyncio = sys.modules.get("asyncio")
    return trio.lowlevel.in_trio_run() or bool(asyncio and asyncio._get_running_loop())


def _name(mind: Mind) -> str:
    return f"{type(mind).__module__}:{type(mind).__qualname__}"
