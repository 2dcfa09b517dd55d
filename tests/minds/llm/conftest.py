import pytest
import trio

import clankie
from model_server import KEY, ModelServer


@pytest.fixture(params=["anthropic", "openai"])
def server(request, monkeypatch):
    monkeypatch.setenv(f"{request.param.upper()}_API_KEY", KEY)
    with ModelServer(request.param) as running:
        yield running


@pytest.fixture
def waits(monkeypatch):
    """The seconds of each back-off, which then takes none."""
    asked = []

    async def sleep(seconds):
        asked.append(seconds)
        await trio.lowlevel.checkpoint()

    monkeypatch.setattr(trio, "sleep", sleep)
    return asked


@pytest.fixture
def play(server, tmp_path):
    def play(*script, **options):
        server.script = list(script) or server.script
        usual = {"mind": f"{server.provider}:model", "turns": 1, "sight": "text", "autosave": 0}
        return clankie.play(base_url=server.url, journal_dir=tmp_path, **usual | options)

    return play
