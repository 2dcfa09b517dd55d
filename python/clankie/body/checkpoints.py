"""Saved games. A checkpoint is a folder that appears whole, and is never changed or pruned."""

import hashlib
import os
import re
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from clankie._support import files
from clankie._support.textfiles import UnreadableError, read_text
from clankie.body.local import LocalBody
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


def default_directory() -> Path:
    if chosen := os.environ.get("CLANKIE_GBA_CHECKPOINT_DIR"):
        return Path(chosen)
    return files.state_home() / "gba-checkpoints"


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
                (draft / name).write_bytes(contents)
            draft.rename(self.root / checkpoint.checkpoint_id)
        except OSError as error:
            shutil.rmtree(draft, ignore_errors=True)
            raise self._unwritten(error) from None

    def newest_first(self) -> Iterator[Checkpoint]:
        """Those whose receipt can be read."""
        try:
            names = sorted((entry.name for entry in self.root.iterdir()), reverse=True)
        except OSError:
            return
        for name in names:
            try:
                yield self.receipt(name)
            except CheckpointError:
                continue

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


class Journey:
    """One body's line of checkpoints, across runs."""

    def __init__(self, body: LocalBody, shelf: CheckpointStore) -> None:
        self.boot = body.emulator.save_state()
        """Where a restart leads."""
        self._body = body
        self._shelf = shelf
        self._rom = body.emulator.cartridge.sha256

    def save(
        self, label: str | None, continuity: Continuity, memory: bytes | None = None
    ) -> Checkpoint:
        now, identity = datetime.now(UTC), self._body.identity
        packed = files.gzipped(self._body.emulator.save_state())
        memory = memory and files.gzipped(memory)
        world = self._body.look().observation.overworld
        # Microseconds keep the ids of one millisecond in the order of their making.
        stamp = f"{now:%Y-%m-%dT%H-%M-%S-%fZ}"
        checkpoint = Checkpoint(
            checkpoint_id="-".join(filter(None, (stamp, label, secrets.token_hex(6)))),
            label=label,
            captured_at=now.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
            rom_sha256=self._rom,
            savestate_sha256=hashlib.sha256(packed).hexdigest(),
            memory_sha256=hashlib.sha256(memory).hexdigest() if memory else None,
            position=world.position if world else None,
            place=world.place if world else None,
            continuity=continuity,
            journey_id=identity.journey_id,
            environment_id=identity.environment_id,
        )
        self._shelf.write(checkpoint, packed, memory)
        return checkpoint

    def newest_first(self) -> Iterator[Checkpoint]:
        ours = (self._body.identity.journey_id, self._rom)
        return (c for c in self._shelf.newest_first() if (c.journey_id, c.rom_sha256) == ours)

    def fetch(self, name: str) -> tuple[Checkpoint, bytes]:
        """The checkpoint with this id, or the journey's newest with this label. It will load."""
        try:
            checkpoint, state = self._shelf.read(name)
        except CheckpointError:
            if (
                labelled := next((c for c in self.newest_first() if c.label == name), None)
            ) is None:
                raise
            checkpoint, state = self._shelf.read(labelled.checkpoint_id)
        if checkpoint.rom_sha256 != self._rom:
            reason = f"{checkpoint.checkpoint_id} was saved from another cartridge"
            raise CheckpointError(HarnessCode.CHECKPOINT_ROM_MISMATCH, reason)
        try:
            self._body.emulator.fork().load_state(state)
        except ClankieError as error:
            reason = f"the state in {checkpoint.checkpoint_id} is {error}"
            raise CheckpointError(HarnessCode.CHECKPOINT_SAVESTATE_CORRUPT, reason) from None
        return checkpoint, state

    def memory(self, checkpoint: Checkpoint) -> bytes | None:
        return self._shelf.memory(checkpoint)

    def restore(self, state: bytes) -> None:
        self._body.emulator.load_state(state)

    def resume(self, name: str | None = None) -> tuple[Checkpoint | None, list[str]]:
        """Begin from `name`, or the newest sound checkpoint. Also says why any were skipped."""
        faults = []
        for candidate in [name] if name else (c.checkpoint_id for c in self.newest_first()):
            try:
                checkpoint, state = self.fetch(candidate)
            except CheckpointError as error:
                if name:
                    raise
                faults.append(str(error))
            else:
                self._body.begin_from(state)
                return checkpoint, faults
        return None, faults
