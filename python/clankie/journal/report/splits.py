"""A run's milestones beside the guide's. `benches/guide_splits.py` writes `splits.json`."""

from pathlib import Path
from typing import NamedTuple

import orjson

from clankie.journal.report.overview import Milestone, Overview

RECORD = Path(__file__).with_name("splits.json")


class Splits(NamedTuple):
    guide: dict[str, Milestone]
    since: str | None
    """The last milestone that the run began with, from which the guide's are then counted."""


def of_the_guide(environment_id: str | None, run: Overview) -> Splits:
    known: dict[str, list[int]] = orjson.loads(RECORD.read_bytes()).get(environment_id, {})
    since = max(run.held & known.keys(), key=known.__getitem__, default=None)
    start = known[since] if since else [-1, 0]
    later = {
        name: Milestone(name, turn - start[0] - 1, frames - start[1])
        for name, (turn, frames) in known.items()
        if turn > start[0]
    }
    return Splits(later, since)
