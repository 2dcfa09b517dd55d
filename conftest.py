"""Fixtures for the files that users bring, and isolation from the user's own state."""

import os
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

TEST_DATA = Path(os.environ.get("CLANKIE_TEST_DATA") or "~/.cache/clankie/test-data").expanduser()
NO_FILE = "no test data:"

# Quick and the same on every run, unless `--hypothesis-profile=long` asks for a search.
_UNTIMED = settings(deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.register_profile("quick", _UNTIMED, max_examples=50, derandomize=True, database=None)
settings.register_profile("long", _UNTIMED, max_examples=20_000, derandomize=False)
settings.load_profile("quick")

# A test run that was started in the background ignores SIGINT, and so would its children.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def data_file():
    """`data_file("cpu-tests/arm.gba")` is that path in the test data, or skips the test."""

    def find(name):
        path = TEST_DATA / name
        if not path.exists():
            pytest.skip(f"{NO_FILE} {name}")
        return path

    return find


@pytest.fixture(scope="session")
def rom(data_file):
    """`rom("firered_rev1")` is the path of a real cartridge, or skips the test."""
    return lambda name: data_file(f"roms/{name}.gba")


@pytest.fixture(scope="session")
def state(data_file):
    """`state("emerald", "name")` is the path of states/emerald/name.ss1, or skips the test."""
    return lambda game, name: data_file(f"states/{game}/{name}.ss1")


@pytest.fixture(scope="session", autouse=True)
def _private_state_home(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("config")))
        patch.setenv("WORLD_STATE_DIR", str(tmp_path_factory.mktemp("world")))
        patch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
        for name in (
            "CLANKIE_CREDENTIALS_FILE",
            "CLANKIE_WORLD_CREDENTIAL",
            "WORLD_ADDRESS",
            "WORLD_PACE",
        ):
            patch.delenv(name, raising=False)
        patch.delenv("CLANKIE_GBA_PLAY_JOURNAL_DIR", raising=False)
        patch.delenv("CLANKIE_GBA_CHECKPOINT_DIR", raising=False)
        for name in ("CLANKIE_EVENT_LOG", "CLANKIE_STATE", "CLANKIE_LOG"):
            patch.delenv(name, raising=False)
        # No test may spend the keys of whoever runs it.
        for name in [name for name in os.environ if name.startswith(("ANTHROPIC_", "OPENAI_"))]:
            patch.delenv(name)
        yield


def pytest_terminal_summary(terminalreporter):
    skipped = terminalreporter.stats.get("skipped", [])
    count = sum(NO_FILE in str(report.longrepr) for report in skipped)
    terminalreporter.write_line(
        f"{count} tests skipped for want of a cartridge or state in {TEST_DATA}"
    )
