"""`python benches/audit`: see docs/audit.md."""

import json
import os
from pathlib import Path
from typing import Annotated

import typer

from audit.campaign import STATES, Campaign
from audit.exhibits import Exhibits
from clankie import ClankieError

_DATA = Path(os.environ.get("CLANKIE_TEST_DATA") or "~/.cache/clankie/test-data")


def main(
    cartridges: Annotated[
        list[str] | None,
        typer.Argument(help=f"Any of {', '.join(STATES)}. Default: the first three."),
    ] = None,
    turns: Annotated[int, typer.Option(min=1, help="Turns in all.")] = 5000,
    seed: Annotated[int, typer.Option(min=0, help="The same seed plays the same games.")] = 0,
    guide: Annotated[bool, typer.Option(help="Also start along the guide's games.")] = True,
    data: Annotated[Path, typer.Option(help="Holds roms/, states/ and symbols/.")] = _DATA,
    out: Annotated[Path | None, typer.Option(help="Keep faults and contact sheets here.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON value.")] = False,
) -> None:
    """Play seeded games and test every claim. The exit status is 1 if any is false."""
    cartridges = cartridges or ["firered", "firered_rev1", "emerald"]
    if strange := [name for name in cartridges if name not in STATES]:
        raise typer.BadParameter(f"no cartridge is called {strange[0]!r}: use {', '.join(STATES)}")
    try:
        exhibits = Exhibits(out) if out else None
        tally = Campaign(data.expanduser(), seed, exhibits).run(cartridges, turns, guided=guide)
        if exhibits:
            exhibits.flush()
    except (ClankieError, OSError) as error:
        typer.echo(f"audit: {error}", err=True)
        raise typer.Exit(2) from None
    typer.echo(json.dumps(tally.summary()) if as_json else "\n".join(tally.lines()))
    raise typer.Exit(1 if tally.false else 0)
