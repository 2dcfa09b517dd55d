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
    Path | None, Option(metavar="DIR", help="Left out: $XDG_STATE_HOME/clankie/gba-play.")
]
Resume = Annotated[
    bool, Option("--resume", help="Go on with the journey, its notes and objective.")
]
Checkpoint = Annotated[
    str | None, Option(metavar="ID", help="Go on from the checkpoint with this id or label.")
]
Profile = Annotated[
    str | None, Option(metavar="NAME", help="Keeps journeys in one game apart. Left out: main.")
]
CheckpointDir = Annotated[
    Path | None, Option(metavar="DIR", help="Left out: $XDG_STATE_HOME/clankie/gba-checkpoints.")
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
BaseUrl = Annotated[
    str | None,
    Option(metavar="URL", help="The model's server: llama.cpp, Ollama, vLLM, OpenRouter..."),
]
Prompt = Annotated[Path | None, Option(metavar="FILE", help="Replaces the model's instructions.")]
Snapshot = Annotated[Literal["both", "text", "picture"], Option(help="What the model is shown.")]
Params = Annotated[
    str | None, Option(metavar="JSON", help='Added to each request, as in {"temperature": 0}.')
]
Price = Annotated[
    str | None, Option(metavar="IN,OUT[,CACHED]", help="The model's dollars for a million tokens.")
]
Timeout = Annotated[float, Option(metavar="SECONDS", help="How long a model may take to answer.")]
Record = Annotated[bool, Option("--record", help="Keep each request and reply beside the journal.")]
MaxTokens = Annotated[
    int | None, Option(metavar="N", help="Left out: 250,000, unless there is a --max-cost.")
]
MaxCost = Annotated[float | None, Option(metavar="USD", help="Stop once this much is spent.")]
MaxMinutes = Annotated[float | None, Option(metavar="N", help="Stop after this long.")]
Voice = Annotated[
    str | None, Option(metavar="NAME", help="A model or module:object that speaks for the mind.")
]
Audience = Annotated[str | None, Option(metavar="TEXT", help="Who is watching.")]
Listen = Annotated[
    bool | None,
    Option(
        "--listen/--no-listen",
        help="Pass lines of input to the mind. Left out: if they come from a terminal.",
    ),
]
