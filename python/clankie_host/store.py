"""The state directory. It holds no secret, only hashes of them."""

import gzip
import hashlib
import hmac
import logging
import re
import secrets
import threading
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, TypeVar

import orjson

from clankie._support.files import gzipped, write_privately
from clankie.contracts.base import Model
from clankie.errors import ClankieError
from clankie.world import wire
from clankie.world.client import first_fault

M = TypeVar("M", bound=Model)
_CREDENTIAL = re.compile(r"pwc\.([0-9a-f]{32})\.[\w-]{43}")
_log = logging.getLogger("clankie.host")


def digest(secret: str) -> str:
    """Secrets are 256 random bits, so a slow hash would add nothing."""
    return hashlib.sha256(secret.encode()).hexdigest()


class Player(Model):
    schema_version: Literal[1] = 1
    name: str
    player_id: str
    credential_sha256: str | None
    """`None` once revoked."""


class Sitting(Model):
    """A session, which outlives the host's process."""

    schema_version: Literal[1] = 1
    session_id: str
    token_sha256: str
    credential_sha256: str
    join: wire.Join
    game_id: str
    body_generation: int
    started_at: str


class Answered(Model):
    session_id: str
    key: str
    action: dict[str, Any]
    reply: dict[str, Any]


class _Heading(Model):
    schema_version: Literal[1] = 1
    last: Answered | None


class Backlog:
    """Saves that could not be written. They stand in for their files until they can be."""

    def __init__(self) -> None:
        self.waiting: dict[Path, bytes] = {}
        self._locks: dict[Path, threading.RLock] = {}

    def read(self, path: Path) -> bytes:
        return self.waiting.get(path) or path.read_bytes()

    def write(self, path: Path, contents: bytes) -> None:
        with self._locks.setdefault(path, threading.RLock()):
            try:
                _write(path, contents)
            except ClankieError:
                self.waiting[path] = contents
                raise
            self.waiting.pop(path, None)

    def retry(self) -> list[ClankieError]:
        """Gives the failures that remain."""
        failures = []
        for path in [*self.waiting]:
            try:
                with self._locks[path]:
                    if contents := self.waiting.get(path):
                        self.write(path, contents)
            except ClankieError as error:
                failures.append(error)
        return failures


class Locker:
    """One player's folder."""

    def __init__(self, path: Path, backlog: Backlog) -> None:
        self._path, self._backlog = path, backlog

    def player(self) -> Player | None:
        return _read(self._path / "player.json", Player)

    def sitting(self) -> Sitting | None:
        return _read(self._path / "seat.json", Sitting)

    def enrol(self, player: Player) -> None:
        _write(self._path / "player.json", player.model_dump_json().encode())

    def sit(self, sitting: Sitting) -> None:
        _write(self._path / "seat.json", sitting.model_dump_json().encode())

    def rise(self) -> None:
        """A seat whose file stays comes back after a restart, and then falls silent."""
        try:
            (path := self._path / "seat.json").unlink(missing_ok=True)
        except OSError as error:
            _log.warning("cannot remove %r: %s", str(path), error.strerror)

    def admits(self, sitting: Sitting) -> bool:
        """Whether the credential that this session began with is still the player's."""
        player = self.player()
        return player is not None and player.credential_sha256 == sitting.credential_sha256

    def progress(self, game: str) -> tuple[bytes | None, Answered | None]:
        path = self._progress(game)
        try:
            heading, _, state = gzip.decompress(self._backlog.read(path)).partition(b"\n")
            return state, _Heading.model_validate_json(heading).last
        except FileNotFoundError:
            return None, None
        except (OSError, EOFError, ValueError, zlib.error) as error:
            raise _unreadable(path, error) from None

    def keep(self, game: str, state: bytes, last: Answered | None) -> None:
        """One file holds both, so a reply survives only with the game that it tells of."""
        heading = _Heading(last=last).model_dump_json().encode()
        self._backlog.write(self._progress(game), gzipped(heading + b"\n" + state))

    def record(self, sitting: Sitting, line: dict[str, Any]) -> None:
        path = self._journal(sitting)
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with path.open("ab") as file:
                file.write(orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE))
        except OSError as error:
            raise ClankieError(f"cannot write {str(path)!r}: {error.strerror}") from None

    def spent_keys(self, sitting: Sitting) -> set[str]:
        """The keys of the actions that were ever begun. A line that a crash tore is ended."""
        path = self._journal(sitting)
        try:
            with path.open("a+b") as file:
                file.seek(0)
                journal = file.read()
                file.write(b"" if journal.endswith(b"\n") else b"\n")
        except OSError as error:
            raise _unreadable(path, error) from None
        keys = re.findall(rb'"idempotencyKey":("(?:[^"\\\n]|\\.)*")', journal)
        spent = set()
        for key in keys:
            # A power cut leaves zeros where a key was being written.
            with suppress(ValueError):
                spent.add(orjson.loads(key))
        return spent

    def _progress(self, game: str) -> Path:
        return self._path / "games" / game / "progress.gz"

    def _journal(self, sitting: Sitting) -> Path:
        name = f"{re.sub('[:.]', '-', sitting.started_at)}-{sitting.session_id}.jsonl"
        return self._path / "games" / sitting.join.game_id / "journal" / name


class Store:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.backlog = Backlog()
        self.operator_socket = root / "operator" / "host.sock"

    def make(self) -> None:
        try:
            for folder in (self.root, self.root / "players", self.operator_socket.parent):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            where = str(self.root)
            raise ClankieError(f"cannot keep a world in {where!r}: {error.strerror}") from None

    def invite(self, name: str) -> tuple[str, bool]:
        """A new credential, and whether it replaces one. The player's progress stays."""
        name = name.strip()
        if not (name.isprintable() and 0 < len(name) <= 64):
            raise ClankieError(f"a name has 1 to 64 printable characters, not {name!r:.80}")
        self.make()
        locker = self._locker(_folder(name))
        known = locker.player()
        credential = f"pwc.{_folder(name)}.{secrets.token_urlsafe(32)}"
        player_id = known.player_id if known else f"plr_{secrets.token_hex(16)}"
        locker.enrol(Player(name=name, player_id=player_id, credential_sha256=digest(credential)))
        return credential, known is not None

    def revoke(self, name: str) -> None:
        locker = self._locker(_folder(name))
        if (player := locker.player()) is None:
            raise ClankieError(f"nobody called {name!r} was invited")
        locker.enrol(player.model_copy(update={"credential_sha256": None}))

    def admit(self, credential: str) -> tuple[Locker, Player] | None:
        if form := _CREDENTIAL.fullmatch(credential):
            locker = self._locker(form[1])
            player = locker.player()
            if player and hmac.compare_digest(player.credential_sha256 or "", digest(credential)):
                return locker, player
        return None

    def seated(self) -> Iterator[tuple[Locker, Player, Sitting]]:
        for path in sorted(self.root.glob("players/*/seat.json")):
            locker = Locker(path.parent, self.backlog)
            try:
                if (player := locker.player()) and (sitting := locker.sitting()):
                    yield locker, player, sitting
            except ClankieError as error:
                _log.warning("a seat was not restored: %s", error)

    def _locker(self, folder: str) -> Locker:
        return Locker(self.root / "players" / folder, self.backlog)


def folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()


def _folder(name: str) -> str:
    return hashlib.sha256(folded(name).encode(errors="replace")).hexdigest()[:32]


def _read(path: Path, model: type[M]) -> M | None:
    try:
        return model.model_validate_json(path.read_bytes())
    except FileNotFoundError:
        return None
    except (OSError, ValueError) as error:
        raise _unreadable(path, error) from None


def _unreadable(path: Path, error: Exception) -> ClankieError:
    cause = first_fault(error) if isinstance(error, ValueError) else error
    return ClankieError(f"cannot read {str(path)!r}: {getattr(error, 'strerror', None) or cause}")


def _write(path: Path, contents: bytes) -> None:
    try:
        write_privately(path, contents)
    except OSError as error:
        raise ClankieError(f"cannot write {str(path)!r}: {error.strerror}") from None
