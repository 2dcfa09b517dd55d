import gzip
import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import keyring
import pytest
from keyring.backend import KeyringBackend
from keyring.backends.chainer import ChainerBackend

from clankie import ClankieError
from clankie.world import credentials
from clankie.world.credentials import WORLD

KEY = "pwc." + "k" * 40
CLEAN = json.dumps({WORLD: {"type": "api", "key": KEY}}, indent=2) + "\n"
FORMS = {
    "clean": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be, unmarked": lambda text: text.encode("utf-16-be"),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n\n")).encode(),
    "gzip": lambda text: gzip.compress(text.encode("utf-16")),
}


@pytest.fixture
def file():
    return Path(os.environ["CLANKIE_CREDENTIALS_FILE"])


def command(*words, stdin=b""):
    words = [sys.executable, "-m", "clankie", "credential", *words]
    return subprocess.run(words, input=stdin, capture_output=True)


@pytest.mark.parametrize("form", FORMS)
def test_a_file_reads_the_same_however_it_was_saved(file, form):
    file.write_bytes(FORMS[form](CLEAN))
    assert credentials.world_credential() == KEY


def test_the_file_is_private_and_keeps_what_it_does_not_understand(tmp_path, monkeypatch):
    monkeypatch.delenv("CLANKIE_CREDENTIALS_FILE")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    path = tmp_path / "clankie" / "credentials.json"
    credentials.save(" PokeAgent_MMO_World/", KEY)
    assert path.read_text() == CLEAN
    assert (path.stat().st_mode & 0o777, path.parent.stat().st_mode & 0o777) == (0o600, 0o700)
    path.write_text('{"odd": 7, "x": {"type": "oauth", "access": "a"}}')
    credentials.save(WORLD, KEY)
    assert [(entry["id"], entry["type"], entry["preview"]) for entry in credentials.listing()] == [
        ("odd", "invalid", None),
        (WORLD, "api", "pwc.…"),
        ("x", "oauth", None),
    ]


@pytest.mark.parametrize("contents", [b"{", b"[]", b"\xff\xfe\xfd", b"[" * 99_999, b" " * 2**21])
def test_a_damaged_file_is_named_and_left_alone(file, contents):
    file.write_bytes(contents)
    with pytest.raises(ClankieError, match=r"credentials\.json.*store_unavailable"):
        credentials.save(WORLD, KEY)
    assert file.read_bytes() == contents


@pytest.mark.parametrize(
    "entry",
    [*({"type": "api", "key": key} for key in ("short", "\ud800" * 40)), {"type": "oauth"}, 5],
)
def test_an_entry_of_the_wrong_kind_is_an_error(file, entry):
    file.write_text(json.dumps({WORLD: entry}))
    with pytest.raises(ClankieError, match="invalid_stored_credential"):
        credentials.world_credential()


def test_the_environment_is_refused_even_with_a_stored_entry(monkeypatch):
    credentials.save(WORLD, KEY)
    monkeypatch.setenv("CLANKIE_WORLD_CREDENTIAL", "e" * 40)
    with pytest.raises(ClankieError, match="environment_credential_forbidden") as refused:
        credentials.world_credential()
    assert "eeee" not in str(refused.value)


class Memory(KeyringBackend):
    priority = 5
    locked = False

    def __init__(self):
        self.kept = {}

    def get_password(self, service, name):
        if self.locked:
            raise RuntimeError(KEY)
        return self.kept.get((service, name))

    def set_password(self, service, name, secret):
        self.kept[service, name] = secret

    def delete_password(self, service, name):
        del self.kept[service, name]


def test_a_keyring_is_preferred_to_the_file(tmp_path, monkeypatch):
    monkeypatch.delenv("CLANKIE_CREDENTIALS_FILE")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.setattr(keyring.core, "_keyring_backend", ring := Memory())
    credentials.save(WORLD, KEY)
    assert json.loads(ring.kept["bot.clankie.credentials", WORLD]) == {"type": "api", "key": KEY}
    assert (credentials.world_credential(), [*tmp_path.iterdir()]) == (KEY, [])
    credentials.delete(WORLD)
    assert (credentials.world_credential(), credentials.listing()) == (None, [])
    ring.locked = True
    with pytest.raises(ClankieError, match="store_unavailable") as refused:
        credentials.world_credential()
    assert KEY not in str(refused.value)


@pytest.mark.parametrize("secret", ["", "short", f"{KEY} {KEY}", "k" * 513, KEY + "\0"])
def test_what_cannot_be_a_credential_is_not_stored(file, secret):
    with pytest.raises(ClankieError):
        credentials.save(WORLD, secret)
    assert not file.exists()


def test_the_command_takes_a_secret_only_on_standard_input_and_never_shows_it():
    refused = command("set", WORLD, KEY)
    stored = command("set", WORLD, stdin=FORMS["gzip"](KEY + "\r\n"))
    assert (refused.returncode, stored.returncode, credentials.world_credential()) == (2, 0, KEY)
    listed = command("list", "--json")
    assert json.loads(listed.stdout)[0]["preview"] == "pwc.…"
    assert not any(b"kkkk" in done.stdout + done.stderr for done in (refused, stored, listed))
    assert (command("delete", WORLD).returncode, credentials.listing()) == (0, [])


def test_a_keyring_that_does_not_load_is_named(monkeypatch):
    monkeypatch.delenv("CLANKIE_CREDENTIALS_FILE")
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "absent.Keyring")
    done = command("list")
    assert (done.returncode, b"cannot use the system keyring" in done.stderr) == (2, True)


def test_a_tilde_that_names_nobody_is_a_plain_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CLANKIE_CREDENTIALS_FILE", "~keys.json")
    credentials.save(WORLD, KEY)
    assert (tmp_path / "~keys.json").read_text() == CLEAN


@pytest.fixture
def no_file(tmp_path, monkeypatch):
    """The default file, which is used only if the keyring is not."""
    monkeypatch.delenv("CLANKIE_CREDENTIALS_FILE")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    return tmp_path / "clankie" / "credentials.json"


@pytest.mark.parametrize("kind", [credentials.FileStore, credentials.KeyringStore])
def test_entries_that_are_set_at_once_are_all_kept(no_file, monkeypatch, kind):
    def slowly(store):
        found = entries(store)
        time.sleep(0.01)
        return found

    entries, names = kind.entries, [f"id{n}" for n in range(4)]
    if kind is credentials.KeyringStore:
        monkeypatch.setattr(keyring.core, "_keyring_backend", Memory())
    monkeypatch.setattr(kind, "entries", slowly)
    with ThreadPoolExecutor(len(names)) as pool:
        [*pool.map(credentials.save, names, [KEY] * len(names))]
    assert [entry["id"] for entry in credentials.listing()] == names


class Plaintext(Memory):
    priority = 0.5


class ReadOnly(Memory):
    priority = 9

    def set_password(self, service, name, secret):
        raise NotImplementedError


def chain(monkeypatch, *links):
    monkeypatch.setattr(keyring.backend, "get_all_keyring", lambda: links)
    monkeypatch.setattr(keyring.core, "_keyring_backend", ChainerBackend())


def test_a_chain_of_unfit_keyrings_is_read_but_given_no_secret(no_file, monkeypatch):
    chain(monkeypatch, plain := Plaintext(), Plaintext())
    plain.kept["bot.clankie.credentials", WORLD] = json.dumps({"type": "api", "key": "o" * 40})
    assert credentials.world_credential() == "o" * 40
    credentials.save(WORLD, KEY)
    assert (no_file.read_text(), credentials.world_credential()) == (CLEAN, KEY)
    assert KEY not in str(plain.kept)


def test_a_chain_gives_a_secret_only_to_a_fit_keyring(no_file, monkeypatch):
    chain(monkeypatch, ReadOnly(), plain := Plaintext())
    with pytest.raises(ClankieError, match="CLANKIE_CREDENTIALS_FILE"):
        credentials.save(WORLD, KEY)
    chain(monkeypatch, ReadOnly(), fit := Memory(), plain)
    credentials.save(WORLD, KEY)
    assert (KEY in str(fit.kept), plain.kept, no_file.exists()) == (True, {}, False)
