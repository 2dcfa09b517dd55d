"""`clankie checkpoint`"""

from pathlib import Path
from typing import Annotated

import typer

from clankie.cli import options
from clankie.cli.output import print_json, print_table, warn

app = typer.Typer(help="Look at saved games.", no_args_is_help=True)

_HEADERS = ("checkpoint", "journey", "run", "turn", "parent", "place", "last milestone")


@app.command("list")
def list_checkpoints(
    checkpoint_dir: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Default: as for clankie play.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """List the checkpoints, newest first."""
    from clankie.body.checkpoints import CheckpointStore

    found = list(CheckpointStore(checkpoint_dir).newest_first(warn))
    if as_json:
        print_json([checkpoint.model_dump(mode="json") for checkpoint in found])
        return
    rows = (
        (it.checkpoint_id, it.journey_id, it.run_id, it.turn, it.parent, it.place, reached)
        for it in found
        for reached in (it.milestones or [""])[-1:]
    )
    print_table(_HEADERS, (["" if cell is None else str(cell) for cell in row] for row in rows))
