from urllib.parse import urlsplit

import pytest

import clankie
from model_server import ModelServer, decision
from worlds import hosting


async def test_a_model_plays_in_a_world_and_resumes_with_its_notes(tmp_path, private_world):
    with ModelServer("anthropic") as server:
        private_world.add(("127.0.0.1", urlsplit(server.url).port))
        server.script = [decision("advance_dialog", notes="a title", objective="begin"), decision()]
        async with hosting(tmp_path) as host:
            host.invite()
            options = {"mind": "anthropic:m", "base_url": server.url, "world": str(host.address)}
            runs = [await clankie.play_async(turns=1, resume=True, **options) for _ in range(2)]
            with pytest.raises(clankie.ClankieError, match="a checkpoint is for a local game"):
                await clankie.play_async(resume="autosave", **options)
    assert [(run.turns, run.error) for run in runs] == [(1, None)] * 2
    assert "your notes" not in server.text(0)
    assert 'your objective: "begin"\nyour notes: "a title"' in server.text(1)
    assert "save_checkpoint" not in server.system(0)
