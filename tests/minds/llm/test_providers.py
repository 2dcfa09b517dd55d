"""What particular providers send and want, by their own documentation."""

import time
from email.utils import formatdate

import pytest

from builders import read_journal
from clankie.minds.llm import prices
from clankie.minds.llm.provider import Tokens
from model_server import Raw, decision

openai = pytest.mark.parametrize("server", ["openai"], indirect=True)


def amended(answer, **changes):
    return answer._replace(body=answer.body | changes)


@openai
@pytest.mark.parametrize("visible", [{"completion_tokens": 50}, {}], ids=["answered", "cut off"])
def test_thinking_that_is_only_in_the_total_counts_against_the_limit(play, server, visible):
    usage = {"prompt_tokens": 1000, "total_tokens": 9000, **visible}
    thoughtful = amended(server.completion(decision()), usage=usage)
    run = play(thoughtful, turns=9, price="1,10", max_cost=0.1)
    assert (run.limit, run.turns, run.usage.output_tokens) == ("cost", 2, 16_000)
    assert run.usage.estimated_cost_usd == pytest.approx(0.162)


@pytest.mark.parametrize(("price", "cost"), [("4,9", 5), ("4,9,1", 5), ("4,9,1,8", 8)])
def test_a_stated_price_charges_more_for_a_write_to_the_cache(price, cost):
    assert prices.stated(price)(Tokens(10**6, 0, cache_write=10**6)) == cost


@openai
def test_openrouters_passing_failures_are_tried_again(play, server, waits, caplog):
    error = {"code": 502, "message": "Provider disconnected"}
    choice = {"message": {"content": '{"monolo'}, "finish_reason": "error", "error": error}
    broken = amended(server.completion(""), choices=[choice])
    in_flight = server.error(402, "in-flight budget", {"retry-after": "5"})
    dated = server.error(429, headers={"retry-after": formatdate(time.time() + 200, usegmt=True)})
    run = play(broken, in_flight, dated, decision())
    assert read_journal(run.journal)[1]["turn"]["outcome"] == "accepted"
    assert (waits[:2], waits[2] > 100, run.usage.output_tokens) == ([1, 5], True, 100)
    assert "failed as it answered: Provider disconnected" in caplog.text


@pytest.mark.parametrize(
    ("server", "status", "message", "code"),
    [
        ("anthropic", 400, "You have reached your specified API usage limits.", None),
        ("anthropic", 400, "You have reached your specified workspace API usage limits.", None),
        ("anthropic", 400, "Your credit balance is too low to access the Anthropic API.", None),
        ("openai", 429, "This project is over its limit.", "project_spend_limit_exceeded"),
        ("openai", 429, "No credits remain.", "credit_balance_exhausted"),
        ("openai", 402, "Insufficient credits.", None),
    ],
    indirect=["server"],
)
def test_running_out_of_money_ends_a_working_run_at_once(
    play, server, waits, status, message, code
):
    run = play(decision(), server.error(status, message, code=code), turns=9)
    assert (run.outcome, len(server.requests), waits) == ("mind_unavailable", 2, [])
    assert run.error.endswith(message)


def test_a_refusal_shows_its_reason(play, server):
    details = {"type": "refusal", "category": "cyber", "explanation": "It looks\nlike an exploit."}
    refused = amended(
        server.completion("It looks like an exploit.", "refused"), stop_details=details
    )
    detail = read_journal(play(refused).journal)[1]["turn"]["detail"]
    assert detail.endswith(": It looks like an exploit.")


@openai
@pytest.mark.parametrize(
    ("body", "told"),
    [
        ([{"error": {"code": 400, "message": "API key not valid"}}], "400: API key not valid"),
        ({"error": {"message": "Provider erred", "metadata": {"raw": "bad"}}}, "erred: bad"),
        ({"object": "error", "message": "The maximum context length is 4096"}, "1024}')"),
    ],
    ids=["Gemini", "OpenRouter", "vLLM"],
)
def test_each_servers_error_is_told_in_its_own_words(play, body, told):
    assert play(Raw(400, body)).error.endswith(told)


@openai
@pytest.mark.parametrize(
    ("model", "mark"),
    [
        *((name, "prompt_cache_breakpoint") for name in ("gpt-5.6-sol", "openai/gpt-6.1-sol")),
        *((name, None) for name in ("gpt-5.5", "gpt-4o", "gpt-35-turbo", "gpt-oss:20b")),
        ("anthropic/claude-sonnet-4.6", "cache_control"),
    ],
)
def test_the_standing_part_is_marked_for_the_models_that_need_it(play, server, model, mark):
    play(mind=f"openai:{model}")
    system, options = server.system(0), server.requests[0].get("prompt_cache_options")
    assert (None if isinstance(system, str) else [*system[0]][-1]) == mark
    assert options == ({"mode": "explicit"} if mark == "prompt_cache_breakpoint" else None)


def test_custom_headers_reach_the_server(play, server, monkeypatch):
    monkeypatch.setenv(f"{server.provider.upper()}_CUSTOM_HEADERS", "X-One: 1\nX-Two: 2")
    play()
    assert (server.headers[0]["x-one"], server.headers[0]["x-two"]) == ("1", "2")
