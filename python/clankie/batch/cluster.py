"""Attempts as Ray tasks. Files go out through the object store, and folders come back by it."""

import io
import logging
import os
import secrets
import socket
import sys
import tempfile
import zipfile
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import trio

from clankie._support.defaults import LOCAL_RAY
from clankie.batch.attempt import VERSIONS, Ending, attempt
from clankie.batch.jobs import Job
from clankie.batch.store import Ledger, Purse
from clankie.errors import ClankieError

_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_SECONDS_TO_START = 300
_SECONDS_BETWEEN_BILLS = 0.5
# A run that waits on a model needs a small part of a core.
_WAITING_CPUS = 0.1
# Ray would reserve 30% of the memory. What does not fit here, it spills to disk.
_OBJECT_STORE_BYTES = 256 << 20

PRIVATE = {
    "RAY_USAGE_STATS_ENABLED": "0",
    # A head may still report that its statistics are off. This is no URL, so nothing is sent.
    "RAY_USAGE_STATS_REPORT_URL": "nowhere",
    # Without this, on any system, Ray swaps 127.0.0.1 for the machine's outside address.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
}


@contextmanager
def private_home() -> Iterator[str]:
    """A `HOME` in which to start a head node.

    Even with usage statistics off, a head asks the clouds' metadata addresses where it is, unless
    it finds this file.
    """
    # Ray's sockets go in it too, and their paths must be short.
    short = "/tmp" if os.name == "posix" else None
    with tempfile.TemporaryDirectory(prefix="ray-", dir=short, ignore_cleanup_errors=True) as home:
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        yield home


class _Till:
    """An actor that takes the tasks' charges, and keeps them until the batch collects."""

    def __init__(self, purse: Purse) -> None:
        self._purse = purse
        self._charges: list[tuple[str, float | None]] = []

    def charge(self, key: str, dollars: float | None) -> bool:
        self._charges.append((key, dollars))
        return self._purse.charge(dollars)

    def collect(self) -> list[tuple[str, float | None]]:
        charges, self._charges = self._charges, []
        return charges


class Cluster:
    """Ray places the tasks. Only a few more are handed over than it has cores for."""

    def __init__(
        self, address: str, cpus: int | None, jobs: Sequence[Job], ledger: Ledger, timeout: float
    ) -> None:
        self._address, self._cpus, self._jobs = address, cpus, jobs
        self._ledger, self._timeout = ledger, timeout
        self._till: Any = None
        self._host, self._port = _place(address)
        if address == LOCAL_RAY or self._host in _LOOPBACK:
            os.environ.update(PRIVATE)
        self._ray: Any = import_module("ray")

    @property
    def width(self) -> int:
        return 2 * max(int(self._ray.cluster_resources().get("CPU", 0)), 1)

    @asynccontextmanager
    async def open(self) -> AsyncIterator[None]:
        ray = self._ray
        with self._connection():
            await self._probe()
            self._files = {
                path: ray.put(await trio.Path(path).read_bytes())
                for path in {path for job in self._jobs for path in job.files.values()}
            }
            # The batch counts and records the retries.
            self._task = ray.remote(max_retries=0)(_task)
            if any(job.may_cost for job in self._jobs):
                # On the head, which lives as long as the cluster does.
                head = {"node:__internal_head__": 0.001}
                till = ray.remote(num_cpus=0, resources=head)(_Till)
                self._till = till.remote(self._ledger.purse)
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._keep_collecting)
                yield
                nursery.cancel_scope.cancel()

    async def _probe(self) -> None:
        """A cluster that cannot play must not turn a whole plan into failed runs."""
        try:
            with trio.fail_after(_SECONDS_TO_START):
                theirs = await _get(self._ray.remote(num_cpus=0)(_versions).remote())
        except trio.TooSlowError:
            raise ClankieError(f"Ray started no worker in {_SECONDS_TO_START} s") from None
        except self._ray.exceptions.RayError as error:
            cause = str(error).strip().splitlines()[-1]
            raise ClankieError(f"Ray's nodes must have Clankie installed: {cause}") from None
        if theirs != VERSIONS:
            raise ClankieError(f"Ray's nodes have Clankie {theirs}, and this is {VERSIONS}")

    @contextmanager
    def _connection(self) -> Iterator[None]:
        options: dict[str, Any] = {
            "logging_level": logging.ERROR,
            "log_to_driver": False,
            "runtime_env": {"py_modules": _own_modules()},
        }
        with private_home() as home:
            try:
                if self._address == LOCAL_RAY:
                    self._start(home, options)
                else:
                    if self._port:
                        # Ray itself tries a wrong address for many minutes.
                        socket.create_connection((self._host, self._port), timeout=10).close()
                    self._ray.init(self._address, **options)
            # A node that is slow to start raises a bare Exception.
            except Exception as error:
                cause = getattr(error, "strerror", None) or " ".join(str(error).split())
                own = self._address == LOCAL_RAY
                aim = "start Ray" if own else f"reach Ray at {self._address!r}"
                raise ClankieError(f"cannot {aim}: {cause}") from None
            try:
                yield
            finally:
                self._ray.shutdown()

    def _start(self, home: str, options: dict[str, Any]) -> None:
        real = str(Path.home())
        options["runtime_env"]["env_vars"] = {"HOME": real}
        # Ray would keep its token in the private home, where the workers do not look.
        os.environ.update(HOME=home, RAY_AUTH_MODE="token", RAY_AUTH_TOKEN=secrets.token_hex(32))
        try:
            self._ray.init(
                LOCAL_RAY,
                num_cpus=self._cpus,
                object_store_memory=_OBJECT_STORE_BYTES,
                include_dashboard=False,
                _node_ip_address=_LOOPBACK[0],
                _temp_dir=home,
                **options,
            )
        finally:
            os.environ["HOME"] = real

    async def attempt(self, job: Job, folder: Path) -> Ending:
        files = {name: self._files[path] for name, path in job.files.items()}
        task = self._task.options(num_cpus=_WAITING_CPUS if job.provider else 1)
        try:
            ending: Ending
            ending, archive = await _get(task.remote(job, self._timeout, self._till, **files))
        except self._ray.exceptions.RayError as error:
            cause = f"its Ray worker hung or died, or its node was lost ({type(error).__name__})"
            if isinstance(error, self._ray.exceptions.RayTaskError):
                cause = f"its Ray task failed: {error.cause!r}"
            ending = {"error": cause}
        else:
            zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
        await self._collect()
        return ending

    async def _keep_collecting(self) -> None:
        while self._till:
            await trio.sleep(_SECONDS_BETWEEN_BILLS)
            await self._collect()

    async def _collect(self) -> None:
        if not self._till:
            return
        try:
            charges = await _get(self._till.collect.remote())
        except self._ray.exceptions.RayError as error:
            raise ClankieError(f"Ray's head node was lost: {type(error).__name__}") from None
        for key, dollars in charges:
            self._ledger.charge(key, dollars)


async def _get(reference: Any) -> Any:
    done, token, future = trio.Event(), trio.lowlevel.current_trio_token(), reference.future()

    def wake(_: object) -> None:
        with suppress(trio.RunFinishedError):
            token.run_sync_soon(done.set)

    future.add_done_callback(wake)
    await done.wait()
    return future.result()


def _place(address: str) -> tuple[str | None, int | None]:
    """The host and the port. Only Ray's own words for a cluster have no port."""
    with suppress(ValueError):
        place = urlsplit(address if "://" in address else f"//{address}")
        if address in (LOCAL_RAY, "auto") or (place.hostname and place.port):
            return place.hostname, place.port
    raise ClankieError(f"--ray takes HOST:PORT, auto or nothing, not {address!r}")


def _own_modules() -> list[str]:
    """The loaded modules and packages that are not installed, which the nodes lack: the minds."""
    installed = (sys.prefix, sys.base_prefix)
    places = []
    for name, module in sys.modules.copy().items():
        fields = getattr(module, "__dict__", {})
        if "." in name or name.startswith(("clankie", "__")):
            continue
        place = str(next(iter(fields.get("__path__") or ()), None) or fields.get("__file__") or "")
        if place and "-packages" not in place and not place.startswith(installed):
            places.append(place)
    return [place for place in places if place.endswith(".py") or Path(place).is_dir()]


def _versions() -> object:
    return VERSIONS


def _task(job: Job, timeout: float, till: Any, **files: bytes) -> tuple[Ending, bytes]:
    def charge(dollars: float | None) -> bool:
        return bool(import_module("ray").get(till.charge.remote(job.key, dollars)))

    def fetch(name: str) -> str:
        copy = Path(scratch, f"{name}{Path(job.files[name]).suffix}")
        copy.write_bytes(files[name])
        return str(copy)

    packed = io.BytesIO()
    with tempfile.TemporaryDirectory(prefix="clankie-") as scratch:
        (folder := Path(scratch, "run")).mkdir()
        ending = attempt(job, folder, timeout, charge, fetch)
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for path in folder.rglob("*"):
                archive.write(path, path.relative_to(folder))
    return ending, packed.getvalue()
