"""Where a run's records go, and what they are called."""

import os
import uuid
from datetime import UTC, datetime
from pathlib import Path


def timestamp(moment: datetime | None = None) -> str:
    return (moment or datetime.now(UTC)).isoformat(timespec="milliseconds")[:-6] + "Z"


def default_directory() -> Path:
    if chosen := os.environ.get("CLANKIE_GBA_PLAY_JOURNAL_DIR"):
        return Path(chosen)
    return Path(os.environ.get("XDG_STATE_HOME") or "~/.local/state") / "clankie" / "gba-play"


def directory_for(chosen: Path | None) -> Path:
    return (chosen or default_directory()).expanduser().absolute()


def new_run(directory: Path) -> tuple[str, datetime, Path]:
    """A run's id, its start, and its journal."""
    run_id, started = f"run-{uuid.uuid4()}", datetime.now(UTC)
    stamp = timestamp(started).replace(":", "-").replace(".", "-")
    return run_id, started, directory / f"{stamp}-{run_id}.jsonl"


def events_path(journal: Path) -> Path:
    stem = journal.name.removesuffix(".gz").removesuffix(".jsonl")
    return journal.parent / ".events" / f"{stem}.ndjson"
