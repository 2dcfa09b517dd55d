"""Saved games. A checkpoint is a folder that appears whole, and is never changed or pruned."""

import hashlib
import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from clankie._support import files
from clankie._support.textfiles import UnreadableError, read_text
from clankie.contracts.base import Model
from clankie.contracts.observations import Position
from clankie.contracts.results import HarnessCode
from clankie.errors import ClankieError

MAX_RECEIPT_BYTES = 64 * 1024
MAX_STATE_BYTES = 4 * 1024 * 1024
MAX_MEMORY_BYTES = 64 * 1024 * 1024

_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9-]{0,159}")
_RECEIPT = "checkpoint.json"
_MEMORY = "memory.json.gz"
# Version 1 is the original's. A state shrinks to a tenth, which matters when none is ever pruned.
_STATES = {1: "savestate.ss1", 2: "savestate.gz"}


class CheckpointError(ClankieError):
    def __init__(self, code: HarnessCode, reason: str) -> None:
        super().__init__(reason)
        self.code = code


class Continuity(Model):
    notes: str | None = None
    objective: str | None = None


class Checkpoint(Model):
    """The contents of `checkpoint.json`."""

    schema_version: Literal[1, 2] = 2
    checkpoint_id: str
    label: str | None
    captured_at: str
    rom_sha256: str
    savestate_sha256: str
    """Of the file as it is stored."""
    memory_sha256: str | None = None
    """Of the stored run memory, if there is one."""
    position: Position | None = None
    place: str | None = None
    continuity: Continuity | None = None
    journey_id: str | None = None
    environment_id: str | None = None
    run_id: str | None = None
    parent: str | None = None
    """The checkpoint that its run began from, or last saved or loaded."""
    turn: int | None = None
    """The turns played up to it, in its run and in those that this went on from."""
    seed: int | None = None
    milestones: list[str] | None = None


def default_directory() -> Path:
    if chosen := os.environ.get("CLANKIE_GBA_CHECKPOINT_DIR"):
        return Path(chosen)
    return files.state_home() / "gba-checkpoints"


def _ignore(fault: str) -> None:
    pass


def _sync_folder(folder: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


class CheckpointStore:
    """A folder of checkpoints, which any number of processes may share."""

    def __init__(self, root: Path | None = None) -> None:
        self.root = files.expanded(root or default_directory()).absolute()
        self._chosen = bool(root or os.environ.get("CLANKIE_GBA_CHECKPOINT_DIR"))

    def check_writable(self) -> None:
        """A folder that the user chose is refused before play. The default one only costs saves."""
        if self._chosen:
            try:
                self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
                tempfile.TemporaryFile(dir=self.root, prefix=".").close()
            except OSError as error:
                raise self._unwritten(error) from None

    def write(self, checkpoint: Checkpoint, packed: bytes, memory: bytes | None = None) -> None:
        # No id starts with a dot, so what a killed process leaves is never taken for a checkpoint.
        draft = self.root / f".{checkpoint.checkpoint_id}"
        parts = {
            _STATES[checkpoint.schema_version]: packed,
            **({_MEMORY: memory} if memory else {}),
            _RECEIPT: checkpoint.model_dump_json(indent=2).encode(),
        }
        try:
            self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
            draft.mkdir(mode=0o700)
            for name, contents in parts.items():
                (draft / name).touch(mode=0o600)
                with (draft / name).open("wb") as file:
                    file.write(contents)
                    file.flush()
                    os.fsync(file.fileno())
            _sync_folder(draft)
            draft.rename(self.root / checkpoint.checkpoint_id)
            _sync_folder(self.root)
        except OSError as error:
            shutil.rmtree(draft, ignore_errors=True)
            raise self._unwritten(error) from None

    def newest_first(self, fault: Callable[[str], object] = _ignore) -> Iterator[Checkpoint]:
        """Those whose receipt can be read. `fault` is told of the others."""
        try:
            names = sorted((entry.name for entry in self.root.iterdir()), reverse=True)
        except FileNotFoundError:
            return
        except OSError as error:
            fault(f"cannot list {str(self.root)!r}: {error.strerror}")
            return
        for name in filter(_ID.fullmatch, names):
            try:
                yield self.receipt(name)
            except CheckpointError as error:
                fault(str(error))

    def receipt(self, checkpoint_id: str) -> Checkpoint:
        if not _ID.fullmatch(checkpoint_id):
            reason = f"{checkpoint_id!r} is not a checkpoint's id"
            raise CheckpointError(HarnessCode.CHECKPOINT_ID_INVALID, reason)
        if not os.path.lexists(self.root / checkpoint_id):
            reason = f"there is no checkpoint {checkpoint_id}"
            raise CheckpointError(HarnessCode.CHECKPOINT_NOT_FOUND, reason)
        code = HarnessCode.CHECKPOINT_RECEIPT_MISMATCH
        try:
            text = read_text(self._plain(checkpoint_id, _RECEIPT), MAX_RECEIPT_BYTES)
            checkpoint = Checkpoint.model_validate_json(text)
        except UnreadableError as error:
            reason = f"cannot read {_RECEIPT} of {checkpoint_id}: {error.cause}"
            raise CheckpointError(code, reason) from None
        except ValidationError:
            reason = f"the receipt of {checkpoint_id} is damaged, or from a newer Clankie"
            raise CheckpointError(code, reason) from None
        if checkpoint.checkpoint_id != checkpoint_id:
            raise CheckpointError(code, f"the receipt in {checkpoint_id} is another checkpoint's")
        return checkpoint

    def read(self, checkpoint_id: str) -> tuple[Checkpoint, bytes]:
        """A checkpoint and its state, verified."""
        checkpoint, code = self.receipt(checkpoint_id), HarnessCode.CHECKPOINT_SAVESTATE_CORRUPT
        name = _STATES[checkpoint.schema_version]
        try:
            with self._plain(checkpoint_id, name).open("rb") as file:
                stored = file.read(MAX_STATE_BYTES)
        except OSError as error:
            reason = f"cannot read {name} of {checkpoint_id}: {error.strerror}"
            raise CheckpointError(code, reason) from None
        state = files.gunzip(stored, MAX_STATE_BYTES) if name.endswith(".gz") else stored
        if state is None or hashlib.sha256(stored).hexdigest() != checkpoint.savestate_sha256:
            raise CheckpointError(code, f"the state in {checkpoint_id} is damaged")
        return checkpoint, state

    def memory(self, checkpoint: Checkpoint) -> bytes | None:
        """Its run memory, verified. Older checkpoints have none."""
        if checkpoint.memory_sha256 is None:
            return None
        try:
            with self._plain(checkpoint.checkpoint_id, _MEMORY).open("rb") as file:
                stored = file.read(MAX_MEMORY_BYTES)
        except OSError as error:
            raise ClankieError(f"cannot read {_MEMORY}: {error.strerror}") from None
        memory = files.gunzip(stored, MAX_MEMORY_BYTES)
        if memory is None or hashlib.sha256(stored).hexdigest() != checkpoint.memory_sha256:
            raise ClankieError(f"{_MEMORY} is damaged")
        return memory

    def _plain(self, checkpoint_id: str, name: str) -> Path:
        path = self.root / checkpoint_id / name
        # Where the folder cannot be looked into, the read that follows says why.
        with suppress(OSError):
            if path.parent.is_symlink() or path.is_symlink() or path.is_fifo():
                reason = f"{checkpoint_id} is not a plain folder of plain files"
                raise CheckpointError(HarnessCode.CHECKPOINT_DIRECTORY_UNSAFE, reason)
        return path

    def _unwritten(self, error: OSError) -> CheckpointError:
        reason = f"cannot write a checkpoint in {str(self.root)!r}: {error.strerror}"
        return CheckpointError(HarnessCode.CHECKPOINT_NOT_WRITTEN, reason)
