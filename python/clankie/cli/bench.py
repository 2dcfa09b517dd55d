"""`clankie bench`"""

import typer

from clankie.cli import batch, bench_play, bench_speed

app = typer.Typer(help="Measure things.", no_args_is_help=True, rich_markup_mode=None)
app.command(cls=batch.OptionalAddress)(bench_play.play)
app.command()(bench_speed.speed)
