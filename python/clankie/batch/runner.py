"""Plays whichever of a batch's jobs have no result yet."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

import trio

from clankie._support import defaults, signals
from clankie._support.extras import require
from clankie.batch.attempt import Ending
from clankie.batch.jobs import Job, Row
from clankie.batch.processes import Processes
from clankie.batch.store import Store
from clankie.contracts.runs import RunOutcome
from clankie.errors import ClankieError

_SECONDS_BEFORE_RETRY = 0.2
_SECONDS_BETWEEN_SHOWS = 0.25


@dataclass(frozen=True)
class Settings:
    jobs: int | None = None
    """Runs at once that need a core."""
    per_provider: Mapping[str | None, int] = field(default_factory=dict)
    """Runs at once that wait on a provider's models. `None` stands for the providers left out."""
    retries: int = defaults.RETRIES
    timeout: float = defaults.HUNG_SECONDS
    ray: str | None = None
    retry_failed: bool = False

    def width(self, provider: str | None) -> int | None:
        if provider is None:
            return self.jobs
        return self.per_provider.get(provider) or self.per_provider.get(None, defaults.PER_PROVIDER)


@dataclass
class Tally:
    total: int
    earlier: int
    """Runs that had a result before this command."""
    finished: int = 0
    running: int = 0
    retried: int = 0
    failed: int = 0
    """Among the finished."""


class Venue(Protocol):
    @property
    def width(self) -> int:
        """How many runs keep its cores busy."""

    def open(self) -> AbstractAsyncContextManager[None]: ...

    async def attempt(self, job: Job, folder: Path) -> Ending: ...


def failed(row: Row) -> bool:
    return row.get("outcome") in (RunOutcome.FAILED, RunOutcome.MIND_UNAVAILABLE)


class Batch:
    def __init__(self, jobs: Sequence[Job], store: Store, settings: Settings) -> None:
        self._store = store
        self._settings = settings
        if settings.ray is not None:
            require("ray", "ray")
        providers = {job.provider for job in jobs}
        for name in settings.per_provider.keys() - providers - {None}:
            known = ", ".join(sorted(filter(None, providers))) or "none"
            raise ClankieError(f"no run waits for the provider {name!r}: there are {known}")
        done = {row["key"]: failed(row) for row in store.results}
        again = {job.key for job in jobs if settings.retry_failed and done.get(job.key)}
        if again:
            store.withdraw(again)
        self._missing = [job for job in jobs if job.key not in done or job.key in again]
        self.tally = Tally(total=len(jobs), earlier=len(jobs) - len(self._missing))

    def run(self, show: Callable[[], object] = lambda: None) -> None:
        """`show` is called a few times a second."""
        self._show = show
        if not self._missing:
            return
        try:
            trio.run(self._run, self._venue())
        except BaseExceptionGroup as group:
            # Every lane meets the same Ctrl-C or full disk, and one of them tells it.
            if plain := group.subgroup((KeyboardInterrupt, OSError, ClankieError)):
                first: BaseException = plain
                while isinstance(first, BaseExceptionGroup):
                    first = first.exceptions[0]
                raise first from None
            raise

    def _venue(self) -> Venue:
        ledger, settings = self._store.ledger, self._settings
        if settings.ray is None:
            return Processes(ledger, settings.timeout)
        from clankie.batch.cluster import Cluster

        return Cluster(settings.ray, settings.jobs, self._missing, ledger, settings.timeout)

    async def _run(self, venue: Venue) -> None:
        lanes: dict[str | None, list[Job]] = {}
        for job in self._missing:
            lanes.setdefault(job.provider, []).append(job)
        async with venue.open(), trio.open_nursery() as helpers:
            helpers.start_soon(self._keep_showing)
            helpers.start_soon(_stop_when_terminated)
            async with trio.open_nursery() as nursery:
                for provider, jobs in lanes.items():
                    queue = iter(jobs)
                    for _ in jobs[: self._settings.width(provider) or venue.width]:
                        nursery.start_soon(self._work, venue, queue)
            helpers.cancel_scope.cancel()

    async def _keep_showing(self) -> None:
        while True:
            await trio.sleep(_SECONDS_BETWEEN_SHOWS)
            self._show()

    async def _work(self, venue: Venue, queue: Iterator[Job]) -> None:
        for job in queue:
            self.tally.running += 1
            await self._settle(venue, job)
            self.tally.running -= 1

    async def _settle(self, venue: Venue, job: Job) -> None:
        store, attempts = self._store, 0
        while store.ledger.purse.open or not job.may_cost:
            attempts += 1
            folder = store.begin(job.key)
            ending = await venue.attempt(job, folder)
            if "error" in ending and attempts <= self._settings.retries:
                store.fail(job.key, folder, ending["error"])
                self.tally.retried += 1
                await trio.sleep(_SECONDS_BEFORE_RETRY * attempts)
                continue
            if ending:
                row = ending.get("row") or _lost(folder, ending["error"])
                store.finish(job, folder, {**row, "attempts": attempts})
                self.tally.finished += 1
                self.tally.failed += failed(row)
            else:
                store.fail(job.key, folder, "it was cut short by the batch's cost ceiling")
            return


async def _stop_when_terminated() -> None:
    """A scheduler's or a container's request to stop, or a hangup, is as good as Ctrl-C."""
    with trio.open_signal_receiver(*signals.stopping()) as received:
        async for _ in received:
            raise KeyboardInterrupt


def _lost(folder: Path, error: str) -> Row:
    """The result of a run whose last attempt failed too. What it had done is unknown."""
    return {
        **dict.fromkeys(("runId", "turns", "frames", "milestones", "frameDigest")),
        "journal": next((journal.name for journal in folder.glob("*-run-*.jsonl")), None),
        "outcome": RunOutcome.FAILED,
        "error": error,
    }
