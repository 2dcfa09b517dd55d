"""Attempts in worker processes on this machine."""

import dataclasses
import json
import signal
import subprocess
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

import trio

from clankie._support.defaults import cores
from clankie.batch.attempt import OUTPUT, Ending
from clankie.batch.jobs import Job
from clankie.batch.store import Ledger
from clankie.errors import ClankieError

_SECONDS_TO_EXIT = 3


class _Worker:
    def __init__(self, process: trio.Process) -> None:
        assert process.stdin
        assert process.stdout
        self.process, self._requests, self._answers = process, process.stdin, process.stdout

    async def ask(self, request: object) -> Any:
        """The worker's one line in answer, or `None` if it has died."""
        with suppress(trio.BrokenResourceError):
            await self._requests.send_all(json.dumps(request).encode() + b"\n")
        line = b""
        while not line.endswith(b"\n"):
            more = None
            # A mind's own child may hold the pipe open after the worker has died.
            with trio.move_on_after(1):
                more = await self._answers.receive_some()
            if more == b"" or (more is None and self.process.poll() is not None):
                return None
            line += more or b""
        return json.loads(line)

    async def close(self) -> int:
        with trio.CancelScope(shield=True):
            await self._requests.aclose()
            with trio.move_on_after(_SECONDS_TO_EXIT):
                await self.process.wait()
            self.process.kill()
            await self._answers.aclose()
            await self.process.wait()
        return self.process.returncode or 0


class Processes:
    """A worker plays one run at a time, so a crash costs one attempt."""

    def __init__(self, ledger: Ledger, timeout: float) -> None:
        self.width = cores()
        self._ledger = ledger
        self._timeout = timeout
        self._idle: list[_Worker] = []

    @asynccontextmanager
    async def open(self) -> AsyncIterator[None]:
        try:
            yield
        finally:
            with trio.CancelScope(shield=True):
                async with trio.open_nursery() as nursery:
                    for worker in self._idle:
                        nursery.start_soon(worker.close)

    async def attempt(self, job: Job, folder: Path) -> Ending:
        try:
            worker = self._idle.pop() if self._idle else await _start()
        except OSError as error:
            raise ClankieError(f"cannot start a worker: {error.strerror}; lower --jobs") from None
        order = {"job": dataclasses.asdict(job), "folder": str(folder), "timeout": self._timeout}
        try:
            answer = await worker.ask({**order, "path": [*map(str, sys.path)]})
            while answer and "dollars" in answer:
                answer = await worker.ask(self._ledger.charge(job.key, answer["dollars"]))
        except BaseException:
            await worker.close()
            raise
        if answer is None:
            return {"error": self._death(await worker.close(), folder / OUTPUT)}
        self._idle.append(worker)
        ending: Ending = answer
        return ending

    def _death(self, status: int, output: Path) -> str:
        with suppress(OSError), output.open("rb") as file:
            if status == 1 and any(b"Timeout (" in line for line in file):
                return f"hung: no turn finished in {self._timeout:g} s"
        if status < 0:
            return f"crashed: its process got signal {-status} ({signal.strsignal(-status)})"
        return f"crashed: its process exited with status {status}"


async def _start() -> _Worker:
    process = await trio.lowlevel.open_process(
        [sys.executable, "-P", "-m", "clankie.batch.worker"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        # Ctrl-C is for the batch, which then ends its workers.
        start_new_session=True,
    )
    return _Worker(process)
