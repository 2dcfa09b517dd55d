"""`clankie mcp`"""

from contextlib import ExitStack
from tempfile import TemporaryDirectory

from clankie._support import defaults
from clankie._support.extras import require
from clankie.cli import options


def mcp(
    rom: options.Rom = None,
    seed: options.Seed = None,
    state: options.State = None,
    save: options.Save = None,
    speed: options.Speed = "turbo",
    symbols: options.Symbols = None,
    journal_dir: options.JournalDir = None,
    resume: options.Resume = False,
    checkpoint: options.Checkpoint = None,
    profile: options.Profile = None,
    checkpoint_dir: options.CheckpointDir = None,
    rewind: options.Rewind = True,
    world: options.World = None,
    game: options.Game = None,
    allow_plain_tcp: options.AllowPlainTcp = False,
) -> None:
    """Serve a private game, or a seat in a hosted world, to an MCP client, on stdio.

    Checkpoints outlive the server only with --resume, --checkpoint, --profile or --checkpoint-dir.
    """
    require("mcp", "mcp", "PIL")
    import trio

    from clankie.mcp.driven import DrivenRun
    from clankie.mcp.server import serve
    from clankie.run.assembly import Options, check_options, open_body, open_journey

    with ExitStack() as stack:
        lasting = resume or checkpoint or profile or checkpoint_dir or world is not None
        scratch = None if lasting else stack.enter_context(TemporaryDirectory(prefix="clankie-"))
        chosen = Options(
            seed=seed,
            state=state,
            save=save,
            speed=speed,
            symbols=symbols,
            journal_dir=journal_dir,
            resume=checkpoint or resume,
            profile=profile,
            checkpoint_dir=scratch or checkpoint_dir,
            autosave=defaults.AUTOSAVE_TURNS if lasting else 0,
            rewind=rewind,
            world=world,
            game=game,
            allow_plain_tcp=allow_plain_tcp,
        )
        check_options(rom, chosen)
        if world is not None:
            from clankie.mcp.world import serve_world

            trio.run(serve_world, chosen)
            return
        body = open_body(rom, chosen)
        trio.run(serve, DrivenRun(body, chosen, open_journey(body, chosen)))
