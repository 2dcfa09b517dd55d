"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

Rom = Annotated[
    Path | None,
    Argument(metavar="ROM", help="A cartridge image. Left out: the practice cartridge."),
]
State = Annotated[Path | None, Option(metavar="FILE", help="A savestate to start from.")]
Save = Annotated[Path | None, Option(metavar="FILE", help="A .sav to load. It is never written.")]
Seed = Annotated[int | None, Option(metavar="N", help="Sets the game's luck, and the explorer's.")]
Speed = Annotated[
    Literal["turbo", "accurate"], Option(help="accurate keeps mGBA's own timing, and is slower.")
]
Symbols = Annotated[
    Path | None, Option(metavar="FILE", help="The symbol file of a ROM hack, to decode it.")
]
Json = Annotated[bool, Option("--json", help="Print one JSON value on stdout, and nothing else.")]
