"""Batches of language models, against a server on loopback."""

import threading
import time
from pathlib import Path

import pytest

from builders import read_journal
from model_server import KEY, ModelServer, decision

# With the server's 1,000 tokens in, a call costs 25 cents.
MODEL = {"price": "250,0,250,250", "sight": "text"}


@pytest.fixture
def serve(monkeypatch):
    def serve(provider):
        monkeypatch.setenv(f"{provider.upper()}_API_KEY", KEY)
        return ModelServer(provider)

    return serve


def test_calls_overlap_up_to_the_limit_and_a_bad_answer_costs_one_turn(desk, serve):
    calls, crowds, met = [], [], threading.Event()
    with serve("openai") as server:
        complete = server.completion

        def slowly(answer):
            calls.append(answer)
            crowds.append(len(calls))
            if len(calls) > 1:
                met.set()
            met.wait(60)
            time.sleep(0.1)
            calls.pop()
            return complete(answer)

        server.completion, server.script = slowly, ["no JSON", decision()]
        url = f"{server.url}/"
        desk.write({**MODEL, "mind": "openai:m", "base_url": url, "seed": [1, 2, 3], "turns": 2})
        report = desk.run("--jobs", 1, "--per-provider", f"{server.url}=2")
    assert (max(crowds), len(crowds), report["retried"], report["spentUsd"]) == (2, 6, 0, 1.5)
    journals = [read_journal(Path(row["journal"])) for row in desk.lines()]
    outcomes = [line["turn"]["outcome"] for journal in journals for line in journal[1:-1]]
    assert (len(outcomes), outcomes.count("accepted")) == (6, 5)
    files = [path for path in desk.out.rglob("*") if path.is_file()]
    assert not any(KEY.encode() in path.read_bytes() for path in files)


def test_the_ceiling_stops_the_calls_and_refuses_a_model_without_a_price(desk, serve):
    with serve("anthropic") as server:
        runs = {"mind": "anthropic:m", "base_url": server.url, "seed": [1, 2, 3], "turns": 2}
        desk.write(runs)
        done = desk.clankie("batch", desk.plan, "--out", desk.out, "--max-cost", 1)
        assert (done.returncode, "price of m" in done.stderr, server.requests) == (2, True, [])
        desk.write(runs | MODEL)
        report = desk.run("--per-provider", 1, "--max-cost", 0.75, status=1)
    assert (report["played"], report["stoppedBy"], report["spentUsd"]) == (1, "cost", 0.75)
    assert len(server.requests) == 3
