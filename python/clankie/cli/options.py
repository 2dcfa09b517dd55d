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
JournalDir = Annotated[
    Path | None, Option(metavar="DIR", help="Left out: ~/.local/state/clankie/gba-play.")
]
Resume = Annotated[bool, Option("--resume", help="Go on from the journey's newest checkpoint.")]
Checkpoint = Annotated[
    str | None, Option(metavar="ID", help="Go on from the checkpoint with this id or label.")
]
Profile = Annotated[
    str | None, Option(metavar="NAME", help="Keeps journeys in one game apart. Left out: main.")
]
CheckpointDir = Annotated[
    Path | None, Option(metavar="DIR", help="Left out: ~/.local/state/clankie/gba-checkpoints.")
]
Rewind = Annotated[bool, Option(help="Offer the actions that save, load and restart.")]
World = Annotated[
    str | None,
    Option(metavar="ADDRESS", help="A hosted world's socket, tcp://HOST:PORT or tls://HOST:PORT."),
]
Game = Annotated[
    str | None, Option(metavar="ID", help="The world's game. Left out: firered, else its first.")
]
AllowPlainTcp = Annotated[
    bool, Option("--allow-plain-tcp", help="Let secrets cross tcp:// between machines.")
]
