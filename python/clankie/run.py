"""A whole journaled run, from Python."""

import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypedDict, Unpack

import trio

from clankie import defaults
from clankie.body.local import LocalBody, StrPath
from clankie.contracts import Limits, Mind, Run
from clankie.emulator import Source, Speed
from clankie.errors import ClankieError
from clankie.journal.records import Turn
from clankie.loop.playthrough import Playthrough
from clankie.minds import load_mind


class Options(TypedDict, total=False):
    mind: Mind | type[Mind] | str
    turns: int
    until: str | None
    seed: int | None
    state: Source | None
    save: Source | None
    speed: Speed
    symbols: StrPath | None
    limits: Limits | None
    journal_dir: StrPath | None


def play(rom: Source | None = None, **options: Unpack[Options]) -> Run:
    """Let a mind play, as `clankie play` does; with no `rom`, the practice cartridge.

    `mind` is an object with `decide(view)`, its class, `"explorer"` (the default), `"guide"` or
    `"module:object"`. The run ends after `turns` turns (2,000), at the milestone `until`, or when
    the game is complete. Its journal goes in `journal_dir`. `seed`, `state`, `save`, `speed`,
    `symbols` and `limits` are those of `clankie.open`.

    On Ctrl-C the journal gets its summary, and then `KeyboardInterrupt` is raised.
    """
    return run_to_end(prepare(rom, **options))


async def play_async(rom: Source | None = None, **options: Unpack[Options]) -> Run:
    """`play`, for a program that runs on trio. Cancelling it ends the run with a summary."""
    if not trio.lowlevel.in_trio_task():
        raise ClankieError("play_async runs on trio: under asyncio, call clankie.play")
    return await prepare(rom, **options).play()


def prepare(rom: Source | None, **options: Unpack[Options]) -> Playthrough:
    """Check every option and switch the game on. Nothing is written yet."""
    if unknown := options.keys() - Options.__optional_keys__:
        known = ", ".join(Options.__annotations__)
        raise ClankieError(f"play has no option {min(unknown)!r}: it has {known}")
    body = LocalBody(
        rom,
        state=options.get("state"),
        save=options.get("save"),
        seed=options.get("seed"),
        speed=options.get("speed", "turbo"),
        symbols=options.get("symbols"),
        limits=options.get("limits"),
    )
    given = options.get("mind", defaults.MIND)
    mind = load_mind(given, options.get("seed"))
    journal_dir = options.get("journal_dir")
    if not isinstance(journal_dir, str | os.PathLike | None):
        raise ClankieError(f"journal_dir must be a path, not {journal_dir!r}")
    return Playthrough(
        body,
        mind,
        mind_name=given if isinstance(given, str) else _name(mind),
        turns=options.get("turns", defaults.TURNS),
        until=options.get("until"),
        journal_dir=None if journal_dir is None else Path(journal_dir),
    )


def run_to_end(playthrough: Playthrough, on_turn: Callable[[Turn], object] | None = None) -> Run:
    try:
        if not _in_event_loop():
            return trio.run(playthrough.play, on_turn)
        # A thread has room for one event loop, and a notebook's main thread is taken.
        with ThreadPoolExecutor(1, "clankie-play") as pool:
            try:
                return pool.submit(trio.run, playthrough.play, on_turn).result()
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
