"""The `clankie` command. Each command imports what it needs as it runs, so that help is quick."""

import sys

import typer

from clankie.cli import bench, mcp, play, repl, rom
from clankie.cli.output import printable
from clankie.errors import ClankieError

app = typer.Typer(
    help="Play Game Boy Advance games, and be told the truth about every action.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(play.play)
app.command()(repl.repl)
app.command()(mcp.mcp)
app.command()(rom.rom)
app.add_typer(bench.app, name="bench")


def main() -> None:
    try:
        app(prog_name="clankie")
    except ClankieError as error:
        print(f"clankie: {printable(str(error))}", file=sys.stderr)
        sys.exit(2)
