"""`clankie journal`"""

from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option, Typer

from clankie.cli import options
from clankie.cli.output import print_json, print_rows, warn
from clankie.errors import ClankieError

if TYPE_CHECKING:
    from clankie.journal.reader import Reader

app = Typer(help="Read, judge and replay runs.", no_args_is_help=True, rich_markup_mode=None)

Journal = Annotated[
    str | None,
    Argument(
        metavar="JOURNAL", help="A journal, or the start of a run's id. Left out: the newest."
    ),
]
Rom = Annotated[
    Path | None, Option(metavar="FILE", help="The run's cartridge, if it is not where it was.")
]


@app.command("list")
def list_(
    place: Annotated[
        Path | None, Argument(metavar="DIR", help="Left out: the journal folder.")
    ] = None,
    journey: Annotated[str | None, Option(metavar="ID", help="Only this journey's runs.")] = None,
    journal_dir: options.JournalDir = None,
    as_json: options.Json = False,
) -> None:
    """List runs by journey."""
    from clankie.cli.journal_text import print_runs
    from clankie.journal.listing import list_runs

    runs = [
        run for run in list_runs(place or journal_dir, warn) if journey in (None, run.journey_id)
    ]
    if as_json:
        print_json([run.model_dump() for run in runs])
    else:
        print_runs(runs)


@app.command()
def show(
    journal: Journal = None,
    follow: Annotated[
        bool, Option("--follow", "-f", help="Print new turns until the run ends.")
    ] = False,
    journal_dir: options.JournalDir = None,
    as_json: options.Json = False,
) -> None:
    """Print a run's turns: what was done, why, and what came of it."""
    from clankie.cli import journal_text
    from clankie.journal import eventlog

    reader = _open(journal, journal_dir)
    # A journal that another program writes has no lock to tell by, and is followed to its summary.
    turns = reader.turns((lambda: eventlog.is_live(reader.path) is not False) if follow else None)
    if as_json:
        journal_text.stream_json(
            {"header": reader.header.raw},
            (entry.raw for entry in turns),
            lambda: {"summary": reader.summary and reader.summary.raw, "damage": reader.damage},
        )
    else:
        with suppress(KeyboardInterrupt):
            journal_text.print_turns(reader, turns)


@app.command("eval")
def eval_(
    journal: Journal = None,
    events: Annotated[
        Path | None, Option(metavar="FILE", help="Lifecycle events, if not the run's own.")
    ] = None,
    receipts: Annotated[
        Path | None, Option(metavar="FILE", help="The original's voice receipts.")
    ] = None,
    journal_dir: options.JournalDir = None,
    as_json: options.Json = False,
) -> None:
    """Judge each turn by fixed rules, and count the verdicts."""
    from clankie.cli import journal_text
    from clankie.journal.evaluation import Evaluation

    evaluation = Evaluation(_open(journal, journal_dir), events, receipts)
    if as_json:
        journal_text.stream_json({"schemaVersion": 1}, evaluation.turns(), evaluation.totals)
    else:
        journal_text.print_evaluation(evaluation)


@app.command()
def replay(
    journal: Journal = None,
    rom: Rom = None,
    to_turn: Annotated[
        int | None, Option(metavar="N", help="Stop where this turn was decided.")
    ] = None,
    repl: Annotated[bool, Option("--repl", help="Then open the prompt there.")] = False,
    video: Annotated[Path | None, Option(metavar="FILE", help="Write an .mp4 or a .gif.")] = None,
    from_turn: Annotated[int, Option(metavar="N", help="The video's first turn.")] = 0,
    export: Annotated[
        Path | None, Option(metavar="DIR", help="Write each turn's frame, view and action.")
    ] = None,
    journal_dir: options.JournalDir = None,
    as_json: options.Json = False,
) -> None:
    """Run a local journal's input again. Exits with 1 at the first turn that differs."""
    from clankie.journal.export import exporting
    from clankie.journal.replay import Replay

    if min(to_turn or 0, from_turn) < 0:
        raise ClankieError("turns are numbered from 0")
    if to_turn is not None and from_turn > to_turn:
        raise ClankieError("--from-turn comes after --to-turn")
    if repl and as_json:
        raise ClankieError("--repl and --json cannot go together")
    again = Replay(_open(journal, journal_dir), rom)
    with ExitStack() as outputs:
        on_frame = None
        if video:
            from clankie.journal.video import recording

            on_frame = outputs.enter_context(recording(video, sound=again.start.speed != "turbo"))
        on_turn = outputs.enter_context(exporting(export)) if export else None
        verdict = again.run(to_turn, on_turn=on_turn, on_frame=on_frame, frames_from=from_turn)
    if as_json:
        print_json(verdict.model_dump())
    else:
        differs = f"turn {verdict.differs_at} differs: {verdict.reason}"
        print_rows(
            {
                "replay": "every turn matches" if verdict.ok else differs,
                "turns": f"{verdict.turns:,} matched",
                "frames": f"{verdict.frames:,}",
                "digest": verdict.frame_digest,
                **({"video": str(video)} if video else {}),
                **({"export": str(export)} if export else {}),
            }
        )
    if not verdict.ok:
        raise Exit(1)
    if repl:
        import clankie
        from clankie.repl import start

        began, state = again.start, again.emulator.save_state()
        cartridge = rom or began.rom_path
        start(clankie.open(cartridge, state=state, speed=began.speed, symbols=began.symbols_path))


@app.command()
def report(
    journal: Journal = None,
    output: Annotated[
        Path, Option("--output", "-o", metavar="FILE", help="The HTML file to write.")
    ] = Path("report.html"),
    rom: Rom = None,
    journal_dir: options.JournalDir = None,
    as_json: options.Json = False,
) -> None:
    """Write a run as one self-contained HTML page."""
    from clankie.journal.report import write_report

    reader = _open(journal, journal_dir)
    turns = write_report(reader, output, rom).turns
    if as_json:
        print_json({"report": str(output), "turns": turns, "summaryPresent": bool(reader.summary)})
    else:
        ending = "" if reader.summary else ", and no summary"
        print_rows({"report": str(output), "turns": f"{turns:,}{ending}"})


def _open(journal: str | None, directory: Path | None) -> "Reader":
    from clankie.journal.listing import find
    from clankie.journal.reader import Reader

    path = find(journal, directory)
    return Reader(path, lambda fault: warn(f"{path.name}: {fault}"))
