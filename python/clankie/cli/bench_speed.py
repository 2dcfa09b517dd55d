"""`clankie bench speed`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from clankie.cli import options
from clankie.cli.output import print_json

if TYPE_CHECKING:
    from clankie.bench.speed.measure import Result

_SPEEDS = ("turbo", "accurate")

Rounds = Annotated[int, Option(metavar="N", min=1, help="Timings of each kind, for the median.")]
Core = Annotated[
    Path | None,
    Option(metavar="CORE", exists=True, dir_okay=False, help="A libretro core to time too."),
]
Late = Annotated[
    bool,
    Option("--late", help="Add a cave, weather, water and a double battle. Takes minutes."),
]


def speed(
    rom: options.Rom = None,
    rounds: Rounds = 5,
    libretro: Core = None,
    late: Late = False,
    as_json: options.Json = False,
) -> None:
    """Time the emulator, beside stable-retro and the mgba package if they are installed."""
    from rich.console import Console

    from clankie.bench.speed.measure import measure
    from clankie.bench.speed.workloads import EARLY, LATE, make_workloads

    with Console(stderr=True).status("finding the scenes") as status:
        results = measure(
            rom,
            make_workloads(rom, EARLY | LATE if late else EARLY),
            rounds,
            libretro,
            status.update,
        )
    if as_json:
        print_json({"rounds": rounds, "results": [_as_json(result) for result in results]})
    else:
        _print_tables(results)


def _as_json(result: "Result") -> dict[str, object]:
    return {
        "workload": result.workload,
        "framesPerPicture": result.frames_per_picture,
        "framesPerSecond": result.rates,
        "againstFasterPeer": {speed: result.ratio(speed) for speed in _SPEEDS},
        "leftOut": result.left_out,
    }


def _print_tables(results: "list[Result]") -> None:
    from rich.console import Console
    from rich.table import Column, Table

    from clankie.bench.speed.measure import PACES, mean_ratio
    from clankie.bench.speed.runners import INSTALL_PEERS, LIBRETRO, PEERS

    measured = {name for result in results for name in (*result.rates, *result.left_out)}
    names = (*_SPEEDS, *PEERS, *{LIBRETRO} & measured)
    for pace in PACES:
        headers = (*names, *(f"{speed} ratio" for speed in _SPEEDS))
        title = f"Frames a second, with a picture every {f'{pace} frames' if pace > 1 else 'frame'}"
        columns = (Column(header, justify="right") for header in headers)
        table = Table("", *columns, title=title, box=None)
        for result in results:
            if result.frames_per_picture == pace:
                rates = (_rate(result, name) for name in names)
                table.add_row(result.workload, *rates, *(_times(result.ratio(s)) for s in _SPEEDS))
        means = (_times(mean_ratio(results, speed, pace)) for speed in _SPEEDS)
        table.add_row("mean", *[""] * len(names), *means)
        Console().print(table, "")
    print("Ratios are against the fastest peer, and their mean is geometric.")
    if any(result.left_out for result in results):
        print("A peer that strayed ended on another picture than ours, and is not counted.")
    if not measured.issuperset(PEERS):
        print(f"For the missing peers: {INSTALL_PEERS}")


def _rate(result: "Result", name: str) -> str:
    if name in result.left_out:
        return "strayed"
    return f"{result.rates[name]:,.0f}" if name in result.rates else "-"


def _times(ratio: float | None) -> str:
    return "-" if ratio is None else f"{ratio:.1f}×"
