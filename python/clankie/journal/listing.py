"""The runs in a folder."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from clankie._support.files import expanded
from clankie.contracts.base import Model
from clankie.errors import ClankieError
from clankie.journal import eventlog
from clankie.journal.places import directory_for
from clankie.journal.reader import Reader, journals_in


class Listed(Model):
    journey_id: str | None
    run_id: str | None
    journal: str
    started_at: str | None
    game: str
    mind: str | None
    resumed_from_checkpoint_id: str | None
    turns: int
    outcome: str | None
    """The summary's, else the lifecycle event's, else `running`; `None` if nothing tells."""
    summary_present: bool


def list_runs(place: Path | None, on_unreadable: Callable[[ClankieError], object]) -> list[Listed]:
    """By journey, and then from the oldest. `place` is a folder, or one journal."""
    path = directory_for(place)
    if place and not path.is_dir():
        return [_listed(path)]
    runs = []
    for journal in _journals(path):
        try:
            runs.append(_listed(journal))
        except ClankieError as error:
            on_unreadable(error)
    return sorted(
        runs, key=lambda run: (run.journey_id or "~", run.started_at or "", run.run_id or "")
    )


def find(name: str | None, directory: Path | None) -> Path:
    """A journal by its path or the start of its run id. A folder, or nothing, means the newest."""
    if name is not None:
        with suppress(OSError):
            if (path := expanded(name)).is_dir():
                return find(None, path)
            if path.exists():
                return path
    folder = directory_for(directory)
    journals = _journals(folder)
    if name is None:
        if not journals:
            raise ClankieError(f"there is no journal in {str(folder)!r}")
        return journals[-1]
    match [path for path in journals if path.name.partition("Z-")[2].startswith(name)]:
        case []:
            raise ClankieError(f"{name!r} is neither a file nor a run in {str(folder)!r}")
        case [path]:
            return path
        case several:
            raise ClankieError(f"{len(several)} runs begin with {name!r}: give more of the id")


def _journals(folder: Path) -> list[Path]:
    """Oldest first. A batch keeps each run in a folder of its own."""
    if not os.path.isfile(folder / "results.jsonl"):  # noqa: PTH113
        return journals_in(folder)
    found = (journal for run in folder.glob("runs/*/") for journal in journals_in(run))
    return sorted(found, key=lambda journal: journal.name)


def _listed(path: Path) -> Listed:
    reader = Reader(path)
    header, last, summary = reader.header, reader.last_turn(), reader.summary
    return Listed(
        journey_id=header.journey_id,
        run_id=header.run_id,
        journal=str(path),
        started_at=header.started_at,
        game=header.game,
        mind=header.mind,
        resumed_from_checkpoint_id=header.resumed_from_checkpoint_id,
        turns=summary.turns_taken if summary else last.turn.turn + 1 if last else 0,
        outcome=eventlog.outcome(path, header.run_id, summary),
        summary_present=summary is not None,
    )
