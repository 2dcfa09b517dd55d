"""Where a run's records go, and what they are called."""

import os
import uuid
from datetime import UTC, datetime
from pathlib import Path

import orjson

from clankie._support.files import expanded, state_home


def timestamp(moment: datetime | None = None) -> str:
    """`moment` is in UTC. A turn takes six of these, and `isoformat` is slow."""
    moment = moment or datetime.now(UTC)
    text = orjson.dumps(moment).decode()
    return f"{text[1:24]}Z" if moment.microsecond else f"{text[1:20]}.000Z"


def default_directory() -> Path:
    if chosen := os.environ.get("CLANKIE_GBA_PLAY_JOURNAL_DIR"):
        return Path(chosen)
    return state_home() / "gba-play"


def directory_for(chosen: Path | None) -> Path:
    return expanded(chosen or default_directory()).absolute()


def new_run(directory: Path) -> tuple[str, datetime, Path]:
    """A run's id, its start, and its journal."""
    run_id, started = f"run-{uuid.uuid4()}", datetime.now(UTC)
    stamp = timestamp(started).replace(":", "-").replace(".", "-")
    return run_id, started, directory / f"{stamp}-{run_id}.jsonl"


def events_path(journal: Path) -> Path:
    stem = journal.name.removesuffix(".gz").removesuffix(".jsonl")
    return journal.parent / ".events" / f"{stem}.ndjson"
