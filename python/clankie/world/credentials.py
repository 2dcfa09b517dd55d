"""The credential broker: the system's keyring, or else a file that only its owner can read."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Protocol

from clankie._support.files import expanded, locked, state_home, write_privately
from clankie._support.textfiles import UnreadableError, read_text
from clankie.errors import ClankieError

WORLD = "pokeagent_mmo_world"
FORBIDDEN_VARIABLE = "CLANKIE_WORLD_CREDENTIAL"
MAX_BYTES = 1024 * 1024
_WORLD_KEY_LENGTHS = range(32, 513)
_SERVICE, _INDEX = "bot.clankie.credentials", "__index__"
_SECONDS_TO_WAIT = 30


class CredentialError(ClankieError):
    def __init__(self, code: str, detail: str) -> None:
        super().__init__(f"{detail} ({code})")
        self.code = code


class Store(Protocol):
    def entries(self) -> dict[str, Any]: ...
    def write(self, name: str, entry: dict[str, str] | None) -> None: ...


class FileStore:
    """One JSON object, keyed by id. Entries that are not understood are kept as they are."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def entries(self) -> dict[str, Any]:
        try:
            if not self._path.exists():
                return {}
            text = read_text(self._path, MAX_BYTES)
            stored = json.loads(text) if text.strip() else {}
        except UnreadableError as error:
            raise self._fault(error.cause) from None
        except json.JSONDecodeError as error:
            raise self._fault(f"line {error.lineno} is not JSON") from None
        except (OSError, ValueError, RecursionError) as error:
            raise self._fault(getattr(error, "strerror", None) or error) from None
        if not isinstance(stored, dict):
            raise self._fault("it is not a JSON object")
        return {normalise(name): entry for name, entry in stored.items()}

    def write(self, name: str, entry: dict[str, str] | None) -> None:
        try:
            path = self._path.resolve()
            with locked(path.with_name(f".{path.name}.lock"), _SECONDS_TO_WAIT):
                entries = self.entries()
                if entry is None:
                    entries.pop(name, None)
                else:
                    entries[name] = entry
                write_privately(path, json.dumps(entries, indent=2).encode() + b"\n")
        except OSError as error:
            raise self._fault(error.strerror or error) from None

    def _fault(self, cause: object) -> CredentialError:
        return CredentialError("store_unavailable", f"cannot use {str(self._path)!r}: {cause}")

    def __str__(self) -> str:
        return str(self._path)


class KeyringStore:
    """A keyring cannot list, so one more account holds the ids."""

    def fit(self) -> list[Any]:
        """The backends that may be given a secret. A chain has priority whatever is in it."""
        with self._keyring() as keyring:
            backend = keyring.get_keyring()
            # A priority of 1 is the library's own mark of a backend that is fit for use.
            return [link for link in getattr(backend, "backends", [backend]) if link.priority >= 1]

    def readable(self) -> bool:
        with self._keyring() as keyring:
            return bool(keyring.get_keyring().priority >= 1)

    def entries(self) -> dict[str, Any]:
        with self._keyring() as keyring:
            names = json.loads(keyring.get_password(_SERVICE, _INDEX) or "[]")
            stored = {name: keyring.get_password(_SERVICE, name) for name in {WORLD, *names}}
            return {name: json.loads(entry) for name, entry in stored.items() if entry}

    def write(self, name: str, entry: dict[str, str] | None) -> None:
        lock = expanded(state_home()) / "keyring.lock"
        with self._keyring() as keyring, locked(lock, _SECONDS_TO_WAIT):
            names = self.entries().keys() - {name}
            if entry is None:
                keyring.delete_password(_SERVICE, name)
            else:
                self._set(name, json.dumps(entry))
                names.add(name)
            keyring.set_password(_SERVICE, _INDEX, json.dumps(sorted(names)))

    def _set(self, name: str, secret: str) -> None:
        for backend in self.fit():
            # Some only hand out one service's tokens.
            with suppress(NotImplementedError):
                backend.set_password(_SERVICE, name, secret)
                return
        raise NotImplementedError

    @contextmanager
    def _keyring(self) -> Iterator[Any]:
        import keyring

        try:
            yield keyring
        except CredentialError:
            raise
        except Exception as error:  # Each backend raises its own, and may quote what it was given.
            detail = f"cannot use {self} ({type(error).__name__}); CLANKIE_CREDENTIALS_FILE names"
            raise CredentialError("store_unavailable", f"{detail} a file to use instead") from None

    def __str__(self) -> str:
        return "the system keyring"


def stores() -> list[Store]:
    """Where to look, in order. New entries go in the first."""
    if chosen := os.environ.get("CLANKIE_CREDENTIALS_FILE", "").strip():
        return [FileStore(expanded(chosen))]
    folder = expanded(os.environ.get("XDG_CONFIG_HOME") or "~/.config")
    file = FileStore(folder / "clankie" / "credentials.json")
    if (keyring := KeyringStore()).fit():
        return [keyring, file]
    # An unfit chain gets no new secret, but may hold one.
    return [file, keyring] if keyring.readable() else [file]


def world_credential() -> str | None:
    if os.environ.get(FORBIDDEN_VARIABLE):
        raise CredentialError(
            "environment_credential_forbidden",
            f"{FORBIDDEN_VARIABLE} is set, and every child process would inherit it: "
            f"unset it, and use `clankie credential set {WORLD}`",
        )
    for store in stores():
        if (entry := store.entries().get(WORLD)) is not None:
            key = _api_key(entry)
            if key is None or len(key) not in _WORLD_KEY_LENGTHS or not key.isprintable():
                needs = 'needs the "type" "api" and a "key" of 32 to 512 characters'
                raise CredentialError("invalid_stored_credential", f"{WORLD} in {store} {needs}")
            return key
    return None


def save(name: str, secret: str) -> Store:
    name, secret = normalise(name), secret.strip()
    if not name or name == _INDEX or not name.isprintable():
        raise ClankieError(f"{name!r} cannot be a credential's id")
    if not secret:
        raise ClankieError("no secret came on standard input")
    if len(secret.split()) > 1 or not secret.isprintable():
        raise ClankieError("a secret is one word, and standard input had more")
    if name == WORLD and len(secret) not in _WORLD_KEY_LENGTHS:
        raise ClankieError(f"a world's credential has 32 to 512 characters, not {len(secret)}")
    store = stores()[0]
    store.write(name, {"type": "api", "key": secret})
    return store


def delete(name: str) -> None:
    name = normalise(name)
    holders = [store for store in stores() if name in store.entries()]
    if not holders:
        raise ClankieError(f"no credential is called {name!r}")
    for store in holders:
        store.write(name, None)


def listing() -> list[dict[str, str | None]]:
    """Each entry, with no more of an API key than its first four characters."""
    return [
        {"id": name, "type": _type(entry), "preview": _preview(entry), "store": str(store)}
        for store in stores()
        for name, entry in sorted(store.entries().items())
    ]


def _type(entry: object) -> str:
    kind = entry.get("type") if isinstance(entry, dict) else None
    return str(kind) if kind in ("oauth", "wellknown") or _api_key(entry) else "invalid"


def _preview(entry: object) -> str | None:
    key = _api_key(entry)
    return f"{key[:4]}…" if key and len(key) >= 16 else None


def _api_key(entry: object) -> str | None:
    match entry:
        case {"type": "api", "key": str(key)}:
            return key.strip()
        case _:
            return None


def normalise(name: str) -> str:
    return name.strip().lower().rstrip("/")
