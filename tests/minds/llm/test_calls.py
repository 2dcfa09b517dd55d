"""Both SDKs, against a server that gives each documented kind of reply."""

import json
import logging
import socket
import threading

import pytest

import clankie
from builders import read_journal
from clankie.minds.llm import prices
from clankie.minds.llm.provider import Tokens
from model_server import DROP, HANG, KEY, Raw, decision


def turns(run):
    return [line["turn"] for line in read_journal(run.journal)[1:-1]]


def test_a_decision_is_played_and_its_spending_journaled(play, server):
    first = decision("advance_dialog", objective="begin", notes="a title screen")
    run = play(first, decision(), decision(objective=""), turns=3, price="3,15,0.5,3")
    one, two, three = turns(run)
    assert one["action"] == {"kind": "advance_dialog", "readOn": True}
    assert one["outcome"] == "accepted"
    assert [turn["objective"] for turn in (one, two, three)] == ["begin", "begin", None]
    assert one["usage"].pop("latencyMs") >= 0
    assert one["usage"] == {
        "calls": 1,
        "inputTokens": 1000,
        "outputTokens": 50,
        "cachedTokens": 600,
        "chargedTokens": 1050,
        "unreportedCalls": 0,
        "trimmedFields": 0,
        "model": "model-2",
        "estimatedCostUsd": pytest.approx((400 * 3 + 600 * 0.5 + 50 * 15) / 1e6),
    }
    assert (run.usage.calls, run.usage.estimated_cost_usd) == (3, pytest.approx(0.00675))
    assert 'your notes: "a title screen"' in server.text(2)
    assert one["effect"] in server.text(1)
    assert any(KEY in value for value in server.headers[0].values())


def test_a_bad_answer_costs_one_turn_and_is_explained_on_the_next(play, server):
    bad = [
        (server.completion("I cannot help with that.", "refused"), "declined to answer"),
        (server.completion('{"monologue": "and then', "truncated"), "cut off"),
        ("Press A!", "not a JSON object"),
        ("", "not a JSON object"),
        ('{"a":' * 5000, "not a JSON object"),
        ({"monologue": "hm"}, 'needs an "action"'),
        (decision("fly"), "no action has the kind 'fly'"),
        (decision("walk_to", {"x": 5000, "y": 1}), "less than or equal to 1023"),
        (decision(notes=["a", "list"]), "notes: Input should be a valid string"),
    ]
    run = play(*(a for answer, _ in bad for a in (answer, decision())), turns=2 * len(bad))
    assert [t["outcome"] for t in turns(run)] == ["invalid_decision", "accepted"] * len(bad)
    for number, (_, cause) in enumerate(bad):
        told = server.text(2 * number + 1).partition(f"turn {2 * number}, no action")[2]
        assert cause in told
    assert run.usage.output_tokens == 50 * 2 * len(bad)


def test_what_lax_servers_let_through_is_understood(play):
    plain = json.dumps(decision())
    answers = [
        f"```json\n{plain}\n```",
        f"<think>{{maybe}}</think>{plain}",
        decision("Button_Press", {"button": "A", "holdFrames": None}),
        decision(monologue="half a pair: \ud83d"),
        {"kind": "advance_dialog"},
    ]
    assert [t["outcome"] for t in turns(play(*answers, turns=5))] == ["accepted"] * 5


def test_long_prose_is_trimmed_and_counted(play):
    run = play(decision(monologue="m" * 601, notes="n" * 9000, intent="i" * 200), price="1,1,1,1")
    (turn,) = turns(run)
    assert (turn["outcome"], turn["usage"]["trimmedFields"]) == ("accepted", 2)
    assert [len(turn[field]) for field in ("monologue", "notes", "intent")] == [600, 800, 200]
    assert (run.usage.calls, run.usage.estimated_cost_usd) == (1, pytest.approx(0.00105))


def test_five_bad_answers_in_a_row_end_the_run(play):
    run = play("no", turns=9)
    assert (run.outcome, run.turns) == ("mind_unavailable", 5)


def test_passing_failures_back_off_and_cost_no_turn(play, server, waits):
    limited = server.error(429, headers={"retry-after": "7"})
    page = Raw(502, "<html>Bad Gateway</html>")
    script = [limited, server.error(529), page, DROP, decision(), server.error(500), decision()]
    run = play(*script, turns=2)
    assert waits == [7, 2, 4, 8, 1]
    assert [(t["outcome"], t["usage"]["calls"]) for t in turns(run)] == [
        ("accepted", 5),
        ("accepted", 2),
    ]
    # The server that dropped the line had read the request, and may have billed it.
    assert (run.usage.unreported_calls, run.usage.charged_tokens) == (1, 16_000 + 2 * 1050)


def test_five_failed_calls_in_a_row_end_the_run(play, server, waits):
    run = play(server.error(529, "Overloaded"), turns=9)
    assert (run.outcome, len(server.requests), waits) == ("mind_unavailable", 5, [1, 2, 4, 8])
    assert run.error.endswith(": Overloaded")


def test_a_hang_times_out_and_is_charged(play, server, waits):
    run = play(*[HANG] * 5, timeout=0.2, price="1,1")
    assert run.error.endswith("gave no answer in 0.2 s")
    assert (run.usage.unreported_calls, run.usage.estimated_cost_usd) == (5, 0.08)
    assert waits == [1, 2, 4, 8]


def test_a_reply_that_is_no_completion_is_tried_again(play, waits):
    run = play(Raw(200, {"error": {"message": "upstream failed"}}))
    assert run.error.endswith("answered with no completion: upstream failed")


def test_a_server_that_is_not_listening_is_named(server, waits):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{held.getsockname()[1]}"
        run = clankie.play(mind=f"{server.provider}:m", base_url=f"http://{host}")
    assert f"cannot reach {host}" in run.error
    assert run.usage.charged_tokens == 0


def test_what_waiting_cannot_cure_ends_the_run_at_once(play, server, waits):
    broke = {"anthropic": "enforced_spend_limit_reached", "openai": "insufficient_quota"}
    for failure, cause in [
        (server.error(401), f"refused the key (401): check {server.provider.upper()}_API_KEY"),
        (server.error(404, "no such model"), "404: no such model"),
        (server.error(400, "bad schema"), "400: bad schema"),
        (server.error(429, "no credit", code=broke[server.provider]), "no credit"),
        (server.error(429, headers={"retry-after": "86400"}), "told to wait 86400 s"),
        (server.error(500, "image input is not supported"), "--sight text"),
    ]:
        run = play(failure, turns=9)
        assert (run.outcome, run.usage.calls, waits) == ("mind_unavailable", 1, [])
        assert cause in run.error


def test_a_bad_request_in_a_working_run_costs_one_turn(play, server):
    run = play(decision(), server.error(400, "prompt is too long"), decision(), turns=3)
    assert [t["outcome"] for t in turns(run)] == ["accepted", "mind_failed", "accepted"]


def test_the_key_reaches_no_file_or_log(play, server, waits, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    echoes = [server.error(500, f"you sent {KEY}"), decision(notes=KEY)]
    play(*echoes, server.error(401, f"Incorrect key: {KEY[:12]}***"), turns=2, record=True)
    written = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert "you sent [key]" in caplog.text
    assert KEY[:12] not in caplog.text + written.decode("latin-1")


def test_the_record_holds_the_exact_requests_and_replies(play, server, waits):
    run = play(server.error(500), decision(), turns=2, record=True, sight="both")
    record = read_journal(run.journal.parent / ".exchanges" / run.journal.name)
    assert [line["request"] for line in record] == server.requests
    assert [(line["turn"], line["status"]) for line in record] == [(0, 500), (0, 200), (1, 200)]
    assert record[1]["reply"] == json.dumps(server.completion(decision()).body)


@pytest.mark.parametrize(
    ("budget", "limit", "taken"),
    [({"max_tokens": 2000}, "tokens", 2), ({"max_cost": 0.003, "price": "1,1"}, "cost", 3)],
)
def test_a_budget_ends_the_run(play, budget, limit, taken):
    run = play(turns=9, **budget)
    assert (run.outcome, run.limit, run.turns) == ("budget_exhausted", limit, taken)


def test_the_clock_ends_a_call(play):
    run = play(HANG, max_minutes=0.01)
    assert (run.limit, run.turns, run.usage.unreported_calls) == ("minutes", 0, 1)


def test_an_unknown_price_stays_unknown_and_cannot_bound_a_run(play, server):
    # A name that has a listed price, at an address that has none.
    mind = f"{server.provider}:gpt-4o"
    with pytest.raises(clankie.ClankieError, match=r"price of gpt-4o at 127.0.0.1:.* is not known"):
        play(mind=mind, max_cost=1)
    assert server.requests == []
    assert play(mind=mind).usage.estimated_cost_usd is None


def test_listed_prices_come_from_the_packaged_list():
    price = prices.listed("claude-haiku-4-5", "https://api.anthropic.com")
    assert price(Tokens(1_000_000, 1_000_000)) == 1 + 5
    assert price(Tokens(1_000_000, 0, 500_000, 500_000)) == pytest.approx((0.1 + 1.25) / 2)
    assert prices.listed("no-such-model", "https://api.anthropic.com") is None


def test_an_interjection_interrupts_the_call_and_the_turn_is_decided_again(play, server):
    talk = clankie.Interjections()
    person = threading.Thread(target=lambda: server.hanging.wait(60) and talk.send("go left"))
    person.start()
    (turn,) = turns(play(HANG, decision(reply="Will do."), interjections=talk))
    person.join()
    assert (turn["turn"], turn["interjection"], turn["reply"]) == (0, "go left", "Will do.")
    assert (turn["usage"]["calls"], turn["usage"]["unreportedCalls"]) == (2, 1)
    assert 'says: "go left"' in server.text(1)


def test_a_voice_speaks_under_the_gap_rule_and_cannot_act(play, server):
    script = [{"reply": None, "speak": "Here we go."}, {"speak": "Hm", "action": {"kind": "flee"}}]
    voice = f"{server.provider}:model"
    run = play(*script, mind="guide", voice=voice, audience="Ada", turns=5, sight="both")
    assert [turn["speak"] for turn in turns(run)] == ["Here we go.", None, None, None, None]
    assert list(server.schema(0)["properties"]) == ["reply", "speak"]
    assert turns(run)[0]["effect"] in server.text(0)
    assert 'you said lately: "Here we go."' in server.text(1)
    assert run.usage.calls == len(server.requests) == 2


def test_a_failing_voice_never_holds_up_play_and_is_given_up(play, server, waits):
    run = play(server.error(529), mind="guide", voice=f"{server.provider}:model", turns=9)
    assert (run.turns, len(server.requests), waits) == (9, 5, [])


def test_params_are_merged_into_the_request(play, server):
    play(params='{"temperature": 0, "output_config": {"effort": "low"}, "max_tokens": null}')
    (request,) = server.requests
    assert (request["temperature"], request["output_config"]["effort"]) == (0, "low")
    assert "max_tokens" not in request
    assert server.schema(0)["type"] == "object"


def test_the_address_may_come_from_the_environment_and_needs_no_key(server, monkeypatch):
    monkeypatch.delenv(f"{server.provider.upper()}_API_KEY")
    monkeypatch.setenv(f"{server.provider.upper()}_BASE_URL", server.url)
    assert clankie.play(mind=f"{server.provider}:llama3:8b", turns=1).error is None
    assert server.requests[0]["model"] == "llama3:8b"
