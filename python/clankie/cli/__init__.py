"""The `clankie` command. Each command imports what it needs as it runs, so that help is quick."""

import errno
import io
import os
import sys
from typing import Annotated

import typer

import clankie
from clankie.cli import batch, bench, checkpoint, credential, journal, mcp, options, play, repl, rom
from clankie.cli.output import printable
from clankie.errors import ClankieError


def program(purpose: str) -> typer.Typer:
    return typer.Typer(
        help=purpose,
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )


def run(command: typer.Typer, name: str) -> None:
    # A pipe on Windows, or an older locale, has no dash for an effect line.
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.errors == "strict":
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        try:
            command(prog_name=name)
        finally:
            sys.stdout.flush()
    except OSError as error:
        if error.errno != errno.ENOSPC:
            raise
        # Else Python would try to write the rest again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        print(f"{name}: cannot write the output: {error.strerror}", file=sys.stderr)
        sys.exit(2)
    except ClankieError as error:
        print(f"{name}: {printable(str(error))}", file=sys.stderr)
        sys.exit(2)


app = program("Play Game Boy Advance games, and be told the truth about every action.")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"clankie {clankie.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass


app.command(cls=options.Grouped)(play.play)
app.command()(repl.repl)
app.command(cls=options.Grouped)(mcp.mcp)
app.command(cls=batch.OptionalAddress)(batch.batch)
app.command()(rom.rom)
app.add_typer(journal.app, name="journal")
app.add_typer(checkpoint.app, name="checkpoint")
app.add_typer(bench.app, name="bench")
app.add_typer(credential.app, name="credential")


def main() -> None:
    run(app, "clankie")
