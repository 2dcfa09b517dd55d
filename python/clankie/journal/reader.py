"""Reading a journal of any version, one line at a time."""

import hashlib
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from pathlib import Path, PurePosixPath

from pydantic import ValidationError

from clankie._support.textfiles import UnreadableError
from clankie.errors import ClankieError
from clankie.journal import jsonl
from clankie.journal.entries import Header, StoredFile, SummaryEntry, TurnEntry
from clankie.journal.jsonl import Fault, Line

NEWEST_VERSION = 3
FAULTS_KEPT = 100
MAX_STORED_BYTES = 4 * 1024 * 1024
_TAIL_BYTES = 64 * 1024
_SUFFIXES = (".jsonl", ".jsonl.gz")
# The original once kept this beside its journals. It is never opened.
_POSSESSION_LOG = "possession-events.jsonl"

_Entry = Header | TurnEntry | SummaryEntry
_KINDS: dict[str, type[_Entry]] = {"header": Header, "turn": TurnEntry, "summary": SummaryEntry}


class Reader:
    """`summary` and the faults are known once `turns` has been run through."""

    def __init__(self, path: Path, on_fault: Callable[[Fault], object] | None = None) -> None:
        self.path = path
        self.summary: SummaryEntry | None = None
        self.faults: list[Fault] = []
        """The first 100."""
        self.fault_count = 0
        self._on_fault = on_fault
        self.header = self._find_header()

    def turns(self, growing: Callable[[], bool] | None = None) -> Iterator[TurnEntry]:
        """With `growing`, waits for more until that is false or the summary comes."""
        self.faults, self.fault_count, self.summary = [], 0, None
        begun = False
        for number, line in jsonl.read(self.path, growing and (lambda: self._open(growing))):
            entry = _entry(number, line)
            if isinstance(entry, Fault):
                self._note(entry)
                continue
            if isinstance(entry, Header):
                if begun and entry.run_id != self.header.run_id:
                    self._note(Fault(number, "another run begins here, and is not read"))
                    return
            elif not begun and not self.fault_count:
                self._note(Fault(number, "there is no header before it"))
            begun = True
            if isinstance(entry, SummaryEntry):
                self.summary = entry
            elif isinstance(entry, TurnEntry):
                yield entry

    @property
    def damage(self) -> Line:
        return {"lines": self.fault_count, "first": self.faults}

    def last_turn(self) -> TurnEntry | None:
        """This sets `summary` too, and reads only the file's end where it can."""
        entries = [_entry(0, line) for line in jsonl.tail(self.path, _TAIL_BYTES)]
        if turns := [entry for entry in entries if isinstance(entry, TurnEntry)]:
            self.summary = entries[-1] if isinstance(entries[-1], SummaryEntry) else None
            return turns[-1]
        return next(iter(deque(self.turns(), maxlen=1)), None)

    def stored(self, file: StoredFile) -> bytes:
        """A screenshot or a state, checked against its digest."""
        relative = PurePosixPath(file.path)
        if relative.is_absolute() or ".." in relative.parts or {"\\", ":"} & set(file.path):
            raise ClankieError(f"{file.path!r} is outside the journal's folder")
        path = self.path.parent / relative
        try:
            with path.open("rb") as opened:
                contents = opened.read(MAX_STORED_BYTES)
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            raise ClankieError(f"cannot read {str(path)!r}: {cause}") from None
        if hashlib.sha256(contents).hexdigest() != file.sha256:
            raise ClankieError(f"{str(path)!r} is not the file that the journal recorded")
        return contents

    def _open(self, growing: Callable[[], bool]) -> bool:
        return self.summary is None and growing()

    def _note(self, fault: Fault) -> None:
        self.fault_count += 1
        if self.fault_count <= FAULTS_KEPT:
            self.faults.append(fault)
        if self._on_fault:
            self._on_fault(fault)

    def _find_header(self) -> Header:
        name, first = repr(str(self.path)), None
        with closing(jsonl.read(self.path)) as lines:
            for _, (number, line) in zip(range(FAULTS_KEPT), lines, strict=False):
                match _entry(number, line):
                    case Header(schema_version=int(version)) if version > NEWEST_VERSION:
                        raise ClankieError(
                            f"{name} is of version {version}: it needs a newer Clankie"
                        )
                    case Header() as header:
                        return header
                    case Fault() as fault:
                        first = first or fault
                    case _:
                        return Header(run_id=None)
        raise ClankieError(f"{name} is not a journal: {first or 'it is empty'}")


def _entry(number: int, line: Line | Fault) -> _Entry | Fault:
    if isinstance(line, Fault):
        return line
    if (model := _KINDS.get(kind := str(line.get("kind")))) is None:
        return Fault(number, "not a header, a turn or a summary")
    try:
        return model.model_validate({**line, "raw": line})
    except ValidationError as error:
        first = error.errors()[0]
        return Fault(
            number, f"a damaged {kind}: {'.'.join(map(str, first['loc']))}: {first['msg']}"
        )


def journals_in(directory: Path) -> list[Path]:
    """Oldest first, as their names begin with the time."""
    try:
        paths = (path for path in directory.iterdir() if path.name != _POSSESSION_LOG)
        return sorted(path for path in paths if path.name.lower().endswith(_SUFFIXES))
    except FileNotFoundError:
        return []
    except OSError as error:
        raise UnreadableError(directory, str(error.strerror)) from None


def last_turn(directory: Path, journey_id: str) -> Line | None:
    """The `turn` of the journey's last journaled turn."""
    for path in reversed(journals_in(directory)):
        with suppress(ClankieError, OSError):
            reader = Reader(path)
            if reader.header.journey_id == journey_id and (entry := reader.last_turn()):
                return dict(entry.raw["turn"])
    return None
