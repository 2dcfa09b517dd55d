"""Agents of other libraries play against a loopback model. `pip install --group agents`."""

import json
from pathlib import Path

import pytest

import clankie
from builders import read_journal
from model_server import KEY, ModelServer

pytestmark = pytest.mark.filterwarnings("default")


@pytest.fixture
def server(monkeypatch):
    with ModelServer("openai") as running:
        running.script = [{"kind": "advance_dialog"}]
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        monkeypatch.setenv("OPENAI_BASE_URL", running.url)
        yield running


def assert_played(journal, server):
    turns = [line["turn"] for line in read_journal(journal)[1:-1]]
    assert [turn["action"]["kind"] for turn in turns] == ["advance_dialog"] * 2
    assert turns[0]["stopReason"] == "choice_open"
    assert "START" in str(server.requests[1]["messages"])


@pytest.mark.parametrize("waits", [False, True])
def test_pydantic_ai(server, waits):
    library = pytest.importorskip("pydantic_ai")
    output = library.NativeOutput(clankie.contracts.AdvanceDialog)
    agent = library.Agent("openai-chat:model", output_type=output)

    class Plain:
        def decide(self, view):
            return agent.run_sync(str(view)).output

    class Waiting:
        async def decide(self, view):
            return (await agent.run(str(view))).output

    assert_played(clankie.play(mind=Waiting if waits else Plain, turns=2).journal, server)


def test_an_inspect_task(server, tmp_path):
    library = pytest.importorskip("inspect_ai")
    from inspect_ai.dataset import Sample
    from inspect_ai.model import get_model
    from inspect_ai.solver import solver

    class Mind:
        async def decide(self, view):
            return json.loads((await get_model().generate(str(view))).completion)

    @solver
    def play():
        async def solve(state, generate):
            run = await clankie.play_async(mind=Mind, task=state.input_text, turns=2)
            state.metadata["journal"] = str(run.journal)
            return state

        return solve

    task = library.Task(dataset=[Sample(input="Start the game.")], solver=play())
    (log,) = library.eval(
        task, model="openai-api/openai/model", log_dir=str(tmp_path), display="none"
    )
    assert log.status == "success", log.error
    (sample,) = log.samples
    assert_played(Path(sample.metadata["journal"]), server)
    assert sum(event.event == "model" for event in sample.events) == 2
