"""`clankie mcp`"""

from contextlib import ExitStack
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Unpack

from typer import Option

from clankie._support.extras import require
from clankie.cli import options
from clankie.run.options import CheckpointOptions, GameOptions, Options, WorldOptions, check_options

if TYPE_CHECKING:
    from clankie.body import Body
    from clankie.loop.saves import Saves

ReadOn = Annotated[bool, Option("--read-on", help="Whole actions read on, unless a call says not.")]


@options.with_flags(
    "task", "journal_dir", GameOptions, CheckpointOptions, WorldOptions, without=("autosave",)
)
def mcp(
    rom: options.Rom = None,
    checkpoint: options.Checkpoint = None,
    read_on: ReadOn = False,
    **given: Unpack[Options],
) -> None:
    """Serve a private game, or a seat in a hosted world, to an MCP client, on stdio.

    Checkpoints outlive the server only with --resume, --checkpoint, --profile or --checkpoint-dir.
    """
    require("mcp", "mcp", "PIL")
    import trio

    from clankie.mcp.driven import DrivenRun
    from clankie.mcp.server import serve
    from clankie.run.assembly import open_body, open_journey

    given["resume"] = checkpoint or given["resume"]
    chosen = check_options(rom, given)
    if chosen["world"] is not None:
        from clankie.mcp.world import serve_world

        trio.run(serve_world, chosen, read_on)
        return
    with ExitStack() as stack:
        if not (chosen["resume"] or chosen["profile"] or chosen["checkpoint_dir"]):
            scratch = stack.enter_context(TemporaryDirectory(prefix="clankie-"))
            chosen.update({"checkpoint_dir": scratch, "autosave": 0})

        def opened() -> "tuple[Body, Saves]":
            body = open_body(rom, chosen)
            return body, open_journey(body, chosen)

        body, saves = opened()
        session = DrivenRun(body, chosen, saves, opened if chosen["resume"] is True else None)
        trio.run(serve, session, read_on)
