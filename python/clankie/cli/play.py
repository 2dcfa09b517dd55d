"""`clankie play`"""

import os
import signal
import sys
from contextlib import redirect_stdout, suppress
from typing import Annotated, Literal

from typer import Exit, Option

from clankie._support import defaults
from clankie.cli import options
from clankie.cli.output import print_json
from clankie.errors import ClankieError


def play(
    rom: options.Rom = None,
    mind: Annotated[
        str,
        Option(
            metavar="NAME",
            help="explorer, guide, random, anthropic:MODEL, openai:MODEL or module:object.",
        ),
    ] = defaults.MIND,
    turns: Annotated[int, Option(metavar="N", help="The most turns to take.")] = defaults.TURNS,
    until: Annotated[
        str | None,
        Option(metavar="MILESTONE", help="Stop there, or exit with 1. `clankie rom` lists them."),
    ] = None,
    seed: options.Seed = None,
    state: options.State = None,
    save: options.Save = None,
    speed: Annotated[
        Literal["turbo", "accurate"] | None,
        Option(help="Left out: turbo, or with --watch accurate, which has sound."),
    ] = None,
    symbols: options.Symbols = None,
    journal_dir: options.JournalDir = None,
    resume: options.Resume = False,
    checkpoint: options.Checkpoint = None,
    profile: options.Profile = None,
    checkpoint_dir: options.CheckpointDir = None,
    autosave: Annotated[
        int, Option(metavar="N", help="Turns between checkpoints. 0: no automatic ones.")
    ] = defaults.AUTOSAVE_TURNS,
    rewind: options.Rewind = True,
    world: options.World = None,
    game: options.Game = None,
    allow_plain_tcp: options.AllowPlainTcp = False,
    watch: Annotated[
        bool, Option("--watch", help="Play at the console's pace, on a page in your browser.")
    ] = False,
    port: Annotated[int, Option(metavar="N", help="The page's port. Left out: any.")] = 0,
    base_url: options.BaseUrl = None,
    prompt: options.Prompt = None,
    sight: options.Snapshot = "both",
    params: options.Params = None,
    price: options.Price = None,
    timeout: options.Timeout = defaults.MODEL_SECONDS,
    record: options.Record = False,
    max_tokens: options.MaxTokens = None,
    max_cost: options.MaxCost = None,
    max_minutes: options.MaxMinutes = None,
    voice: options.Voice = None,
    audience: options.Audience = None,
    listen: options.Listen = None,
    as_json: options.Json = False,
) -> None:
    """Let a mind play one journaled run."""
    from clankie.cli import keyboard
    from clankie.cli.progress import Commentary
    from clankie.minds import provider_of
    from clankie.run.assembly import prepare, run_to_end

    if watch:
        from clankie.watch import Watch

    if (base_url or prompt or params or price or record) and not provider_of(mind) and not voice:
        raise ClankieError(f"{mind} is no model: add --mind anthropic:MODEL or openai:MODEL")
    # Whatever a user's mind prints must stay out of the JSON.
    with redirect_stdout(sys.stderr if as_json else sys.stdout):
        playthrough = prepare(
            rom,
            mind=mind,
            turns=turns,
            until=until,
            seed=seed,
            state=state,
            save=save,
            speed=speed or ("accurate" if watch and not world else "turbo"),
            symbols=symbols,
            journal_dir=journal_dir,
            resume=checkpoint or resume,
            profile=profile,
            checkpoint_dir=checkpoint_dir,
            autosave=autosave,
            rewind=rewind,
            base_url=base_url,
            prompt=prompt,
            sight=sight,
            params=params,
            price=price,
            timeout=timeout,
            record=record,
            max_tokens=max_tokens,
            max_cost=max_cost,
            max_minutes=max_minutes,
            voice=voice,
            audience=audience,
            world=world,
            game=game,
            allow_plain_tcp=allow_plain_tcp,
        )
        commentary = Commentary(playthrough.body.identity, mind, turns, quiet=as_json)
        playthrough.narrator.sinks.append(commentary)
        if os.isatty(0) if listen is None else listen:
            playthrough.listener = keyboard.listen
        signal.signal(signal.SIGTERM, lambda *_: playthrough.stop())
        with suppress(KeyboardInterrupt), commentary:
            if watch:
                page = Watch(playthrough, mind, commentary.turn)
                run_to_end(playthrough, page.turn, page.serving(port, commentary.invite))
            else:
                run_to_end(playthrough, commentary.turn)
    if (run := playthrough.result) is None:
        raise Exit(130)

    missed = until if until is not None and until not in run.milestones else None
    if as_json:
        print_json(run.model_dump(mode="json"))
    else:
        commentary.summary(run, missed)
    if missed or run.error is not None:
        raise Exit(1)
