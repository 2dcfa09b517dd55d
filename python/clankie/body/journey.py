"""One cartridge's and profile's line of checkpoints, across runs."""

import hashlib
import secrets
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime

from clankie._support import files
from clankie.body.checkpoints import Checkpoint, CheckpointError, CheckpointStore, Continuity
from clankie.body.local import LocalBody
from clankie.contracts.results import HarnessCode
from clankie.errors import ClankieError

_FRAMES_A_TURN = 100
"""By which a checkpoint that does not count its turns is judged. Few turns are shorter."""


class Journey:
    def __init__(self, body: LocalBody, shelf: CheckpointStore) -> None:
        self.boot = body.emulator.save_state()
        """Where a restart leads."""
        self.run_id: str | None = None
        self._parent: str | None = None
        self._earlier_turns = 0
        self._body = body
        self._shelf = shelf
        self._rom = body.emulator.cartridge.sha256

    def save(
        self, label: str | None, continuity: Continuity, memory: bytes | None = None, turns: int = 0
    ) -> Checkpoint:
        """`turns` are those of this run."""
        now, identity = datetime.now(UTC), self._body.identity
        packed = files.gzipped(self._body.emulator.save_state())
        memory = memory and files.gzipped(memory)
        seen = self._body.look().observation
        world = seen.overworld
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
            run_id=self.run_id,
            parent=self._parent,
            turn=self._earlier_turns + turns,
            seed=self._body.seed,
            milestones=seen.milestones,
        )
        self._shelf.write(checkpoint, packed, memory)
        self._parent = checkpoint.checkpoint_id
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

    def restore(self, state: bytes, checkpoint_id: str | None) -> None:
        self._body.emulator.load_state(state)
        self._parent = checkpoint_id

    def resume(self, name: str | None = None) -> tuple[Checkpoint | None, list[str]]:
        """Begin from `name`, or the sound checkpoint that was played furthest.

        Also says what was passed over, and why.
        """
        faults: list[str] = []
        ours = (self._body.identity.journey_id, self._rom)
        listed = [] if name else self._shelf.newest_first(faults.append)
        newest = [c for c in listed if (c.journey_id, c.rom_sha256) == ours]
        for candidate in [name] if name else self._furthest_first(newest):
            try:
                checkpoint, state = self.fetch(candidate)
            except CheckpointError as error:
                if name:
                    raise
                faults.append(str(error))
                newest = [c for c in newest if c.checkpoint_id != candidate]
            else:
                # Another seed than the checkpoint's own is a wish for other luck.
                reseed = self._body.seed != checkpoint.seed and bool(name or checkpoint.run_id)
                self._body.begin_from(state, reseed=reseed)
                self._parent, self._earlier_turns = checkpoint.checkpoint_id, self._turn(checkpoint)
                if newest and (later := newest.index(checkpoint)):
                    faults.append(
                        f"{newest[0].checkpoint_id} is newer, as are {later - 1} more, and was not "
                        "played as far: --checkpoint goes on from it"
                    )
                return checkpoint, faults
        return None, faults

    def _furthest_first(self, newest: list[Checkpoint]) -> list[str]:
        """Those that count no turns stand together, in the order of their making."""
        uncounted = next((self._turn(c) for c in newest if c.turn is None), 0)
        ranked = sorted(newest, key=lambda c: -(uncounted if c.turn is None else c.turn))
        return [checkpoint.checkpoint_id for checkpoint in ranked]

    def _turn(self, checkpoint: Checkpoint) -> int:
        if checkpoint.turn is not None:
            return checkpoint.turn
        scratch = self._body.emulator.fork()
        with suppress(ClankieError):
            scratch.load_state(self._shelf.read(checkpoint.checkpoint_id)[1])
        return scratch.frame // _FRAMES_A_TURN
