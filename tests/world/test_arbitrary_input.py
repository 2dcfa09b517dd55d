"""Whatever comes over the wire or lies in a credential file gives a result or a clear error."""

import contextlib
import gzip
import json
import os
from pathlib import Path

import trio
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from clankie import ClankieError
from clankie.contracts.parsing import parse_action
from clankie.loop.effects import effect_line
from clankie.world import client, credentials, wire
from clankie.world.body import HostedBody
from clankie.world.transport import parse_address
from worlds import OPENING, answering, ask, exchange, hosting, joining

WORDS = [*wire.OPERATIONS, *wire.ACTIONS, "kind", "x", "y", "frames", "type", "api", "key", "ran"]
TEXT = st.text(max_size=8) | st.sampled_from([*WORDS, credentials.WORLD])
LEAVES = st.none() | st.booleans() | st.integers() | st.floats() | TEXT
JSON = st.recursive(
    LEAVES, lambda inner: st.lists(inner) | st.dictionaries(TEXT, inner), max_leaves=8
)
BYTES = st.binary() | JSON.map(lambda value: json.dumps(value).encode())
one_folder = settings(
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow]
)


def spoiled(value, path, new):
    """`value`, with `new` at the place that these numbers lead to."""
    if not (path and value and isinstance(value, dict | list)):
        return new
    keys = [*value] if isinstance(value, dict) else range(len(value))
    key, value = keys[path[0] % len(keys)], value.copy()
    value[key] = spoiled(value[key], path[1:], new)
    return value


PATHS = st.lists(st.integers(0, 99), min_size=1, max_size=7)


@one_folder
@given(BYTES, st.sampled_from([bytes, gzip.compress, lambda data: b"\xff\xfe" + data]))
def test_a_credential_file(data, form):
    Path(os.environ["CLANKIE_CREDENTIALS_FILE"]).write_bytes(form(data))
    with contextlib.suppress(ClankieError):
        assert all(entry["type"] for entry in credentials.listing())
        assert 32 <= len(credentials.world_credential() or "-" * 32) <= 512


@given(st.sampled_from(["", "tcp://", "tls://", "~"]), st.text())
def test_an_address(scheme, rest):
    with contextlib.suppress(ClankieError):
        assert str(parse_address(scheme + rest))


REQUESTS = [
    ("world.join", joining()),
    ("world.travel", {"destination": "practice"}),
    ("world.challenge", {"kind": "battle", "opponent": "ada", "message": "hi"}),
    ("world.answer_challenge", {"challengeId": "c", "answer": "accept"}),
    ("play.watch", {"visibility": "unlisted"}),
    *(
        ("play.act", {"action": action, "idempotencyKey": "k"})
        for action in [
            *OPENING,
            {"kind": "walk_to", "x": 9, "y": 9},
            {"kind": "frame_advance", "frames": 2},
            {"kind": "button_press", "button": "a", "holdFrames": 1, "repeat": 1},
        ]
    ),
]


@one_folder
@given(st.lists(st.tuples(st.sampled_from(REQUESTS), PATHS, JSON), min_size=3, max_size=8), BYTES)
def test_a_request_to_the_host(tmp_path, requests, noise):
    async def send():
        with trio.fail_after(20):
            async with hosting(tmp_path) as host:
                credential = host.invite()
                joined = await ask(host.address, "world.join", joining(), credential=credential)
                secrets = {"token": joined["token"], "credential": credential}
                line = noise.replace(b"\n", b"")[:9000] + b"{}\n"
                replies = [json.loads(await exchange(host.address, line))]
                for (operation, asked), path, new in requests:
                    replies.append(
                        await ask(host.address, operation, spoiled(asked, path, new), **secrets)
                    )
        return replies

    assert [reply for reply in trio.run(send) if reply.get("code") == "internal"] == []


@one_folder
@given(st.sampled_from([wire.PLAIN_HARNESS, wire.FULL_HARNESS]), st.integers(0, 9), PATHS, JSON)
def test_a_reply_to_the_client(tmp_path_factory, monkeypatch, harness, which, path, new):
    monkeypatch.setattr(client, "PATIENCE", 0.02)
    folder, replies = tmp_path_factory.mktemp("w"), []

    async def play():
        async def answer(line):
            replies.append(reply := json.loads(await exchange(host.address, line)))
            reply = spoiled(reply, path, new) if len(replies) - 1 == which else reply
            return json.dumps(reply).encode() + b"\n"

        with trio.fail_after(20):
            async with hosting(folder) as host, answering(folder / "r", answer) as way:
                host.invite()
                with contextlib.suppress(ClankieError):
                    body = await HostedBody.join(way, "practice", harness=harness)
                    for action in map(parse_action, OPENING):
                        report, before, after = await body.act(action, await body.observe())
                        assert effect_line(action, report, before.observation, after.observation)
                        assert str(after.observation)

    trio.run(play)
