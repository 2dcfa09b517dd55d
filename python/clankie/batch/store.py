"""A batch's folder. A run counts once its line is in results.jsonl, and not before."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from clankie._support.files import expanded, locked, replacing
from clankie.batch.jobs import Job, Row
from clankie.batch.lines import Charge, Line, Result
from clankie.errors import ClankieError
from clankie.journal.places import timestamp

SCHEMA_VERSION = 1
_OPENING = b'{"schemaVersion": '


class Lines:
    """A file of JSON objects that is only appended to. One that does not fit `shape` is damaged."""

    def __init__(self, path: Path, shape: type[Line] = Line) -> None:
        self.path = path
        self._shape = shape
        self.damaged: set[int] = set()
        """The numbers of the lines that could not be read."""
        if path.exists():
            self._mend()

    def _mend(self) -> None:
        last, ours = b"\n", False
        with self.path.open("r+b") as file:
            for last in file:
                ours = ours or _is_ours(last)
            if not ours and last.strip():
                raise ClankieError(f"{str(self.path)!r} is not a batch's: choose another --out")
            if last.endswith(b"\n"):
                return
            if _is_ours(last) and _object(last) is None:
                # A write that was cut off is the only thing ever removed.
                file.truncate(file.tell() - len(last))
            else:
                file.write(b"\n")

    def __iter__(self) -> Iterator[Row]:
        if not self.path.exists():
            return
        with self.path.open("rb") as file:
            for number, line in enumerate(file, 1):
                if row := self.parse(line):
                    yield row
                elif line.strip():
                    self.damaged.add(number)

    def parse(self, line: bytes) -> Row | None:
        if (row := _object(line)) is None:
            return None
        if isinstance(version := row.get("schemaVersion"), int) and version > SCHEMA_VERSION:
            raise ClankieError(f"{str(self.path)!r} is from a later release of Clankie")
        try:
            self._shape.model_validate(row)
        except ValueError:
            return None
        return row

    def append(self, row: Row) -> None:
        with self.path.open("ab") as file:
            file.write(json.dumps({"schemaVersion": SCHEMA_VERSION, **row}).encode() + b"\n")


def _object(line: bytes) -> Row | None:
    try:
        row = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return row if isinstance(row, dict) else None


def _is_ours(line: bytes) -> bool:
    """Even if it was cut off at its start."""
    return b'"schemaVersion"' in line or _OPENING.startswith(line)


@dataclass
class Purse:
    ceiling: float | None
    spent: float
    unpriced: bool = False
    """A mind did not know what its calls cost, so no ceiling can be kept."""

    @property
    def open(self) -> bool:
        return self.ceiling is None or (round(self.spent, 9) < self.ceiling and not self.unpriced)

    def charge(self, dollars: float | None) -> bool:
        """Says whether there is room for more."""
        self.unpriced |= dollars is None
        self.spent += dollars or 0
        return self.open


class Ledger:
    """Every dollar that the folder's runs have spent, whether they finished or not."""

    def __init__(self, lines: Lines, ceiling: float | None) -> None:
        self._lines = lines
        self.purse = Purse(ceiling, sum(line["dollars"] for line in lines))

    def charge(self, key: str, dollars: float | None) -> bool:
        if dollars is not None:
            self._lines.append({"key": key, "dollars": dollars})
        return self.purse.charge(dollars)


class Store:
    def __init__(self, folder: Path, max_cost: float | None) -> None:
        self.folder = folder
        self.results = Lines(folder / "results.jsonl", Result)
        self.failures = Lines(folder / "failures.jsonl")
        self.spending = Lines(folder / "spending.jsonl", Charge)
        self.ledger = Ledger(self.spending, max_cost)
        for name in "attempts", "runs":
            (folder / name).mkdir(exist_ok=True)

    def begin(self, key: str) -> Path:
        """A folder for one attempt."""
        return Path(tempfile.mkdtemp(prefix=f"{key}-", dir=self.folder / "attempts"))

    def finish(self, job: Job, attempt: Path, row: Row) -> None:
        self._set_aside(job.key)
        home = attempt.rename(self.folder / "runs" / job.key)
        journal = row["journal"] and str(home / row["journal"])
        self.results.append({"key": job.key, **job.columns(), **row, "journal": journal})

    def fail(self, key: str, attempt: Path | None, error: str | None) -> None:
        place = attempt and attempt.relative_to(self.folder).as_posix()
        self.failures.append({"key": key, "at": timestamp(), "error": error, "folder": place})

    def withdraw(self, keys: set[str]) -> None:
        """Move these runs' results to the failures, so that they are missing again."""
        errors = {}
        with (
            replacing(self.results.path) as draft,
            draft.open("wb") as kept,
            self.results.path.open("rb") as lines,
        ):
            for line in lines:
                if (row := self.results.parse(line)) and row["key"] in keys:
                    errors[row["key"]] = row.get("error")
                else:
                    kept.write(line)
        for key, error in errors.items():
            self.fail(key, self._set_aside(key), error)

    def _set_aside(self, key: str) -> Path | None:
        """Keep the files of a run that has no result among the attempts."""
        home = self.folder / "runs" / key
        return home.rename(self.begin(key) / "run") if home.exists() else None

    def journal(self, row: Row) -> Path:
        """A result's journal, even if the folder has moved since."""
        return self.folder / "runs" / str(row["key"]) / Path(row["journal"] or "").name


@contextmanager
def open_store(folder: Path, max_cost: float | None = None) -> Iterator[Store]:
    folder = expanded(folder).absolute()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with ExitStack() as stack:
            try:
                stack.enter_context(locked(folder / ".lock"))
            except TimeoutError:
                raise ClankieError(f"another batch is using {str(folder)!r}") from None
            yield Store(folder, max_cost)
    except OSError as error:
        raise ClankieError(f"cannot write in {str(folder)!r}: {error.strerror or error}") from None
