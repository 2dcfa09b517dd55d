"""The options of a run, each declared once.

`clankie.play`, the command line's flags and the keys of a batch plan all derive from these groups.
The command line reads them to print its help, so this module loads nothing heavy.
"""

import math
import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypedDict, cast, get_args, get_type_hints

from clankie._support import defaults
from clankie.errors import ClankieError

if TYPE_CHECKING:
    from clankie.contracts import Limits, Mind
    from clankie.contracts.speech import SpeechSink, Voice
    from clankie.emulator import Source
    from clankie.loop.interjections import Interjections

StrPath = str | os.PathLike[str]
Sight = Literal["both", "text", "picture"]
Rule = tuple[str, Callable[[Any], object]]
"""What a value must be, in words and as a test."""

# Unlike `str.isprintable`, this lets no-break spaces and joined emoji by.
_NOT_IN_A_LINE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_COUNT: Rule = "a whole number, 0 or more", lambda n: isinstance(n, int) and n >= 0
_AMOUNT: Rule = "a number above 0", lambda n: isinstance(n, int | float) and 0 < n < math.inf
_PATH: Rule = "a path", lambda path: isinstance(path, str | os.PathLike)


def _line(most: int) -> Rule:
    return (
        f"one line of at most {most} characters",
        lambda text: (
            isinstance(text, str) and len(text) <= most and not _NOT_IN_A_LINE.search(text)
        ),
    )


@dataclass(frozen=True, slots=True)
class Option:
    default: object = None
    metavar: str | None = None
    help: str | None = None
    """Without one, the option has no flag."""
    rule: Rule | None = None
    """For an option that the part which takes it does not check better."""
    flag_type: object = None
    """What its flag takes, where the option's own type is quoted or too rich for one."""
    local: bool = False
    """A hosted world refuses it."""
    planned: bool = True
    """A batch plan may set it."""


class RunOptions(TypedDict, total=False):
    """Run"""

    mind: Annotated[
        "Mind | type[Mind] | str",
        Option(
            defaults.MIND,
            "NAME",
            "explorer, guide, random, human, anthropic:MODEL, openai:MODEL or module:object.",
            flag_type=str,
        ),
    ]
    mind_args: Annotated[
        Mapping[str, Any] | None,
        Option(
            rule=(
                "a table of keyword arguments",
                lambda args: isinstance(args, Mapping) and all(isinstance(k, str) for k in args),
            )
        ),
    ]
    label: Annotated[
        str | None, Option(None, "TEXT", "The mind's name in journals and results.", _line(80))
    ]
    task: Annotated[
        str | None, Option(None, "TEXT", "What the run is for. The mind is told.", _line(400))
    ]
    turns: Annotated[int, Option(defaults.TURNS, "N", "The most turns to take.", _COUNT)]
    until: Annotated[
        str | None,
        Option(None, "MILESTONE", "Stop there, or exit with 1. `clankie rom` lists them."),
    ]
    journal_dir: Annotated[
        StrPath | None,
        Option(None, "DIR", "Default: $XDG_STATE_HOME/clankie/gba-play.", _PATH, planned=False),
    ]
    frozen: Annotated[bool, Option(False)]


class GameOptions(TypedDict, total=False):
    """Game"""

    seed: Annotated[int | None, Option(None, "N", "Sets the game's luck, and the explorer's.")]
    state: Annotated[
        "Source | None",
        Option(None, "FILE", "A savestate to start from.", flag_type=StrPath, local=True),
    ]
    save: Annotated[
        "Source | None",
        Option(None, "FILE", "A .sav to load. It is never written.", flag_type=StrPath, local=True),
    ]
    speed: Annotated[
        Literal["turbo", "accurate"],
        Option("turbo", None, "accurate keeps mGBA's own timing, and is slower.", local=True),
    ]
    symbols: Annotated[
        StrPath | None,
        Option(None, "FILE", "The symbol file of a ROM hack, to decode it.", local=True),
    ]
    limits: Annotated[
        "Limits | str | None",
        Option(
            None, "PRESSES,FRAMES", "For one action. Default: 64,1800.", flag_type=str, local=True
        ),
    ]


class CheckpointOptions(TypedDict, total=False):
    """Checkpoints"""

    resume: Annotated[
        bool | str,
        Option(
            False,
            None,
            "Go on with the journey, and all that it has learned.",
            flag_type=bool,
            planned=False,
        ),
    ]
    profile: Annotated[
        str | None,
        Option(None, "NAME", "Keeps journeys in one game apart. Default: main.", local=True),
    ]
    checkpoint_dir: Annotated[
        StrPath | None,
        Option(
            None,
            "DIR",
            "Default: $XDG_STATE_HOME/clankie/gba-checkpoints.",
            _PATH,
            local=True,
            planned=False,
        ),
    ]
    autosave: Annotated[
        int,
        Option(
            defaults.AUTOSAVE_TURNS, "N", "Turns between checkpoints. 0: no automatic ones.", _COUNT
        ),
    ]
    rewind: Annotated[bool, Option(True, None, "Offer the actions that save, load and restart.")]


class WorldOptions(TypedDict, total=False):
    """Hosted world"""

    world: Annotated[
        StrPath | None,
        Option(
            None,
            "ADDRESS",
            "A hosted world's socket, tcp://HOST:PORT or tls://HOST:PORT.",
            flag_type=str,
            planned=False,
        ),
    ]
    game: Annotated[
        str | None,
        Option(None, "ID", "The world's game. Default: firered, else its first.", planned=False),
    ]
    allow_plain_tcp: Annotated[
        bool, Option(False, None, "Let secrets cross tcp:// between machines.", planned=False)
    ]


class ModelOptions(TypedDict, total=False):
    """Language model"""

    base_url: Annotated[
        str | None,
        Option(None, "URL", "The model's server: llama.cpp, Ollama, vLLM, OpenRouter..."),
    ]
    prompt: Annotated[
        StrPath | None, Option(None, "FILE", "Replaces the model's instructions.", _PATH)
    ]
    sight: Annotated[
        Sight,
        Option(
            "both",
            None,
            "What the model is shown.",
            ("both, text or picture", get_args(Sight).__contains__),
        ),
    ]
    params: Annotated[
        Mapping[str, Any] | str | None,
        Option(None, "JSON", 'Added to each request, as in {"temperature": 0}.', flag_type=str),
    ]
    price: Annotated[
        str | None,
        Option(None, "IN,OUT[,CACHED[,WRITTEN]]", "The model's dollars for a million tokens."),
    ]
    timeout: Annotated[
        float,
        Option(defaults.MODEL_SECONDS, "SECONDS", "How long a model may take to answer.", _AMOUNT),
    ]
    record: Annotated[bool, Option(False, None, "Keep each request and reply beside the journal.")]


class BudgetOptions(TypedDict, total=False):
    """Budget"""

    max_tokens: Annotated[
        int | None, Option(None, "N", "Default: 250,000, unless there is a --max-cost.")
    ]
    max_cost: Annotated[float | None, Option(None, "USD", "Stop once this much is spent.")]
    max_minutes: Annotated[float | None, Option(None, "N", "Stop after this long.")]


class AudienceOptions(TypedDict, total=False):
    """Audience"""

    voice: Annotated[
        "Voice | type[Voice] | str | None",
        Option(None, "NAME", "A model or module:object that speaks for the mind.", flag_type=str),
    ]
    audience: Annotated[str | None, Option(None, "TEXT", "Who is watching.")]
    sinks: Annotated["Sequence[SpeechSink]", Option(())]
    interjections: Annotated["Interjections | None", Option()]


class Options(
    RunOptions,
    GameOptions,
    CheckpointOptions,
    WorldOptions,
    ModelOptions,
    BudgetOptions,
    AudienceOptions,
    total=False,
):
    pass


GROUPS = (
    RunOptions,
    GameOptions,
    CheckpointOptions,
    WorldOptions,
    ModelOptions,
    BudgetOptions,
    AudienceOptions,
)
"""A group's docstring is its heading in the command line's help."""
DECLARED: dict[str, Option] = {
    name: get_args(hint)[1] for name, hint in Options.__annotations__.items()
}


def settled(options: Mapping[str, object]) -> Options:
    """Every option, checked, with the defaults of those that were not given."""
    if unknown := options.keys() - DECLARED.keys():
        raise ClankieError(f"play has no option {min(unknown)!r}: it has {', '.join(DECLARED)}")
    for name, value in options.items():
        option = DECLARED[name]
        if option.rule and value is not option.default and not option.rule[1](value):
            raise ClankieError(f"{name} must be {option.rule[0]}, not {value!r:.80}")
    return cast(Options, {name: option.default for name, option in DECLARED.items()} | {**options})


def check_options(rom: object, given: Mapping[str, object]) -> Options:
    """`settled`, and a check that the options suit a local game or a world, whichever it is."""
    options = settled(given)
    if options["world"] is None:
        if options["game"] is not None:
            raise ClankieError("game chooses among a world's games, so it needs a world")
        return options
    if rom is not None:
        raise ClankieError("a world has its own cartridges: leave the ROM out, and name a game")
    if isinstance(options["resume"], str):
        raise ClankieError("a checkpoint is for a local game: a world keeps its own")
    for name, value in given.items():
        if DECLARED[name].local and value not in (None, False, DECLARED[name].default):
            raise ClankieError(f"{name} is for a local game: a world keeps its own")
    return options


def planned_types() -> dict[str, object]:
    """The type of each option that a batch plan may set."""
    from clankie.contracts import Limits, Mind
    from clankie.contracts.speech import SpeechSink, Voice
    from clankie.emulator import Source
    from clankie.loop.interjections import Interjections

    quoted = {kind.__name__: kind for kind in (Limits, Mind, SpeechSink, Voice, Interjections)}
    hints = get_type_hints(Options, localns={**quoted, "Source": Source})
    return {name: hint for name, hint in hints.items() if DECLARED[name].planned}
