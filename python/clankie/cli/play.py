"""`clankie play`"""

import json
import signal
import sys
from contextlib import redirect_stdout, suppress
from functools import partial
from typing import Annotated, Literal, Unpack

from typer import Context, Exit, Option

from clankie._support import signals
from clankie.cli import options
from clankie.cli.output import print_json, printable, warn
from clankie.errors import ClankieError
from clankie.run.options import GROUPS, Options

_HUMAN_TURNS = 1_000_000

Speed = Annotated[
    Literal["turbo", "accurate"] | None,
    Option(
        "--speed",
        help="Default: turbo, or with --watch accurate, which has sound.",
        rich_help_panel="Game",
    ),
]
MindArgs = Annotated[
    list[str] | None,
    Option(
        "--mind-arg",
        metavar="KEY=VALUE",
        help="For the mind's class. VALUE is JSON, or else text. Repeat it.",
        rich_help_panel="Run",
    ),
]
Watched = Annotated[
    bool,
    Option(
        "--watch",
        help="Play at the console's pace, on a page in your browser.",
        rich_help_panel="Audience",
    ),
]
Takeover = Annotated[
    bool,
    Option(
        "--takeover",
        help="Let a watcher take the controls and hand them back. Implies --watch.",
        rich_help_panel="Audience",
    ),
]
Port = Annotated[
    int, Option(metavar="N", help="The page's port. Default: any.", rich_help_panel="Audience")
]
Listen = Annotated[
    bool | None,
    Option(
        "--listen/--no-listen",
        help="Pass lines of input to the mind. Default: if they come from a terminal.",
        rich_help_panel="Audience",
    ),
]


@options.with_flags(*GROUPS, without=("speed",))
def play(
    rom: options.Rom = None,
    arguments: MindArgs = None,
    chosen_speed: Speed = None,
    checkpoint: options.Checkpoint = None,
    watch: Watched = False,
    takeover: Takeover = False,
    port: Port = 0,
    listen: Listen = None,
    as_json: options.Json = False,
    *,
    context: Context,
    **given: Unpack[Options],
) -> None:
    """Let a mind play one journaled run."""
    from clankie.cli import keyboard
    from clankie.cli.progress import Commentary
    from clankie.minds import provider_of
    from clankie.run.assembly import prepare, run_to_end

    mind, until, person = str(given["mind"]), given["until"], None
    if watch := watch or takeover or mind == "human":
        from clankie.watch import Watch
        from clankie.watch.person import Person
    elif port:
        raise ClankieError("--port is that of the page which --watch serves: add --watch")
    if mind == "human" or takeover:
        if given["world"]:
            raise ClankieError("a person can play only a local game")
        person = Person(guest=mind != "human")
        if not person.guest:
            given["mind"], given["label"] = person, given["label"] or mind
            if (source := context.get_parameter_source("turns")) and source.name == "DEFAULT":
                given["turns"] = _HUMAN_TURNS
    for_models = ("base_url", "prompt", "params", "price", "record")
    if any(map(given.get, for_models)) and not provider_of(mind) and not given["voice"]:
        raise ClankieError(f"{mind} is no model: add --mind anthropic:MODEL or openai:MODEL")
    given["speed"] = chosen_speed or ("accurate" if watch and not given["world"] else "turbo")
    given["resume"] = checkpoint or given["resume"]
    given["mind_args"] = dict(map(_argument, arguments)) if arguments else None
    name = given["label"] or mind
    # Whatever a user's mind prints must stay out of the JSON.
    with redirect_stdout(sys.stderr if as_json else sys.stdout):
        playthrough = prepare(rom, **given)
        commentary = Commentary(
            playthrough.body.identity, name, given["turns"], playthrough.budget, quiet=as_json
        )
        playthrough.narrator.sinks.append(commentary)
        if keyboard.wanted(listen):
            playthrough.listener = partial(keyboard.listen, playthrough.user_thread.plain_call)
        for asks_to_stop in set(signals.stopping()) - {signal.SIGINT}:
            signal.signal(asks_to_stop, lambda *_: playthrough.stop())
        if playthrough.saves.resumed and not as_json:
            print(f"going on from {printable(playthrough.saves.resumed)}", file=sys.stderr)
        with suppress(KeyboardInterrupt), commentary:
            if watch:
                page = Watch(playthrough, name, commentary.turn, person)
                run_to_end(playthrough, page.turn, page.serving(port, commentary.invite))
            else:
                run_to_end(playthrough, commentary.turn)
    if (run := playthrough.result) is None:
        raise Exit(130)

    missed = until if until is not None and until not in run.milestones else None
    if as_json:
        print_json(run.model_dump(mode="json"))
    else:
        commentary.summary(run, missed)
    if unsaved := run.saves_lost and run.checkpoint_id is None:
        warn("the last save was lost, so --resume cannot go on from where this run ended")
    if missed or unsaved or run.error is not None:
        raise Exit(1)


def _argument(text: str) -> tuple[str, object]:
    key, equals, value = text.partition("=")
    if not (equals and key.strip()):
        raise ClankieError(f"--mind-arg takes KEY=VALUE, not {text!r:.80}")
    try:
        return key.strip(), json.loads(value)
    except (ValueError, RecursionError):
        return key.strip(), value
