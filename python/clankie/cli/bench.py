"""`clankie bench`"""

import typer

from clankie.cli import bench_speed

app = typer.Typer(help="Measure things.", no_args_is_help=True, rich_markup_mode=None)
app.command()(bench_speed.speed)


@app.callback()
def _keep_subcommands() -> None:
    """Without a callback, typer would fold a lone command into its group."""
