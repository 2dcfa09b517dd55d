"""`clankie batch`, and the options that `clankie bench play` shares with it."""

import math
import os
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option
from typer.core import TyperCommand

from clankie._support import defaults
from clankie.cli import options
from clankie.cli.output import print_json, warn
from clankie.errors import ClankieError

_YEAR = 365 * 86_400


def _dollars(value: float | None) -> float | None:
    if value is not None and not 0 < value < math.inf:
        raise ClankieError(f"--max-cost must be a number of dollars above 0, not {value}")
    return value


def _seconds(value: float) -> float:
    if not 0 < value <= _YEAR:
        raise ClankieError(f"--hung-after must be above 0 seconds and at most a year, not {value}")
    return value


Jobs = Annotated[
    int | None,
    Option("--jobs", "-j", metavar="N", min=1, help="Runs at once. Left out: all cores."),
]
PerProvider = Annotated[
    list[str] | None,
    Option(
        metavar="[NAME=]N",
        help=f"Runs at once that wait on a provider's models.  [default: {defaults.PER_PROVIDER}]",
    ),
]
MaxCost = Annotated[
    float | None,
    Option(metavar="USD", callback=_dollars, help="The most that the runs in DIR may cost in all."),
]
Retries = Annotated[int, Option(metavar="N", min=0, help="Further tries after a crash or a hang.")]
HungAfter = Annotated[
    float, Option(metavar="SECONDS", callback=_seconds, help="A longer turn is a hang.")
]
RetryFailed = Annotated[bool, Option("--retry-failed", help="Play the runs that failed again.")]
Ray = Annotated[
    str | None,
    Option(metavar="[ADDRESS]", help="Run on Ray: at this address, at RAY_ADDRESS, or here."),
]


class OptionalAddress(TyperCommand):
    """typer has no option whose value may be left out."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        bare = f"--ray={os.environ.get('RAY_ADDRESS') or defaults.LOCAL_RAY}"
        filled = [
            bare if word == "--ray" and (after.startswith("-") or os.path.isfile(after)) else word  # noqa: PTH113
            for word, after in zip(args, [*args[1:], "-"], strict=False)
        ]
        return super().parse_args(ctx, filled)


def provider_limits(given: list[str] | None) -> dict[str | None, int]:
    limits = {}
    for text in given or ():
        name, _, count = text.rpartition("=")
        if not (count.isdecimal() and len(count) < 6 and int(count)):
            raise ClankieError(f"--per-provider takes N or NAME=N, from 1 to 99999, not {text!r}")
        limits[name.rstrip("/") or None] = int(count)
    return limits


def batch(
    plan: Annotated[Path, Argument(metavar="PLAN.toml", help="[[runs]] tables of play's options.")],
    out: Annotated[Path, Option(metavar="DIR", help="Where results and journals go.")],
    jobs: Jobs = None,
    per_provider: PerProvider = None,
    max_cost: MaxCost = None,
    retries: Retries = defaults.RETRIES,
    hung_after: HungAfter = defaults.HUNG_SECONDS,
    retry_failed: RetryFailed = False,
    ray: Ray = None,
    as_json: options.Json = False,
) -> None:
    """Play every run of a plan that DIR has no result for."""
    from clankie.batch.plan import read_plan
    from clankie.batch.runner import Settings
    from clankie.batch.store import open_store
    from clankie.batch.tables import summarise
    from clankie.cli.batch_progress import play_missing, print_summary

    settings = Settings(jobs, provider_limits(per_provider), retries, hung_after, ray, retry_failed)
    # Whatever a user's mind prints as it loads must stay out of the JSON.
    with redirect_stdout(sys.stderr):
        planned = read_plan(plan, max_cost)
    with open_store(out, max_cost) as store:
        totals = play_missing(planned, store, settings)
        groups = summarise(planned, store)
        torn = sum(bool(row.get("recordsLost")) for row in store.results)
    if torn:
        warn(f"{torn} of the runs lost journal records, and may not replay: see recordsLost")
    if as_json:
        print_json({**totals, "groups": groups})
    else:
        print_summary(totals, groups)
    if totals["missing"] or any(group["failed"] or group["missedUntil"] for group in groups):
        raise Exit(130 if totals["stoppedBy"] == "interrupt" else 1)
