"""`clankie credential`"""

import os
import sys
from getpass import getpass
from typing import Annotated

from typer import Argument, Context, Typer

from clankie._support.textfiles import read_text
from clankie.cli import options
from clankie.cli.output import print_json, printable
from clankie.errors import ClankieError
from clankie.world import credentials

app = Typer(
    help="Keep the credential of a seat in a hosted world.",
    no_args_is_help=True,
    rich_markup_mode=None,
)
Name = Annotated[str, Argument(metavar="ID", help=f"A seat's is {credentials.WORLD}.")]


# Left to the parser, a secret given as an argument would be echoed in the error.
@app.command("set", context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def set_(context: Context, name: Name) -> None:
    """Store the secret that comes on standard input."""
    if context.args:
        raise ClankieError("the secret goes on standard input, where other users cannot see it")
    typed = os.isatty(0)
    secret = getpass("Secret: ") if typed else read_text("<stdin>", credentials.MAX_BYTES, 0)
    store = credentials.save(name, secret)
    print(printable(f"stored {credentials.normalise(name)} in {store}"))


@app.command("list")
def list_(as_json: options.Json = False) -> None:
    """Show what is stored, without the secrets."""
    entries = credentials.listing()
    if as_json:
        print_json(entries)
        return
    for entry in entries:
        print(printable("  ".join(filter(None, entry.values()))))
    if not entries:
        print("no credentials are stored", file=sys.stderr)


@app.command()
def delete(name: Name) -> None:
    """Forget a credential."""
    credentials.delete(name)
    print(printable(f"deleted {credentials.normalise(name)}"))
