"""The host, spoken to as any client of protocol 3 would."""

import base64
import gzip
import hashlib
import json
from urllib.parse import urlsplit

import pytest
import trio

from clankie import Emulator
from clankie.world import wire
from clankie.world.broadcast import _get
from clankie.world.transport import TcpAddress
from clankie_host import seat as seats
from clankie_host import server, world
from worlds import RawSeat, actions_run, ask, exchange, hosting, joining

WAIT = {"kind": "frame_advance", "frames": 10}


@pytest.fixture
async def host(tmp_path):
    async with hosting(tmp_path, seats=2, speed="accurate") as host:
        yield host


async def granted(seat):
    url = urlsplit((await seat.ask("play.watch", {"visibility": "unlisted"}))["url"])
    return TcpAddress(url.hostname, url.port, tls=False), url.fragment


async def listen(origin, grant, query=""):
    status, body = await _get(origin, wire.AUDIO_PATH + query, f"Watch {grant}")
    return status, json.loads(body)


async def test_replies_have_exactly_the_established_keys(host):
    seat, stamp = await host.raw(), {"sessionId", "bodyGeneration", "frame"}
    ids = {"ok", "worldId", "playerId", "sessionId", "gameId"}
    assert seat.joined.keys() == ids | {"protocolVersion", "token", "capabilities", "limits"}
    seen = await seat.ask("play.observe")
    assert seen.keys() == stamp | {
        "gameId",
        "adapterVersion",
        "observedAt",
        "scene",
        "minimap",
        "state",
    }
    assert (seen["bodyGeneration"], seen["frame"]) == (1, 1)
    frame = await seat.ask("play.frame", {})
    assert frame.keys() == stamp | {"width", "height", "dropped", "encoding", "data", "capturedAt"}
    acted = await seat.act(kind="button_press", button="a", holdFrames=8)
    assert acted.keys() == stamp | {"ok", "replayed", "outcome"}
    assert acted["outcome"].keys() == {
        "kind",
        "inputsSpent",
        "framesSpent",
        "screenChanged",
        "observation",
    }
    assert (acted["outcome"]["framesSpent"], (await seat.ask("play.frame"))["dropped"]) == (40, 39)
    assert (await seat.ask("world.session")).keys() == ids | stamp | {
        "displayName",
        "state",
        "startedAt",
    }
    assert (await seat.ask("world.leave")).keys() == {"ok", "sessionId", "endedAt"}
    assert (await seat.ask("play.observe"))["code"] == "session_ended"


async def test_joins_are_refused_with_their_cause(host):
    async def code(credential, **changes):
        return (
            await ask(host.address, "world.join", joining(**changes), credential=credential)
        ).get("code")

    ada, bo, cy = map(host.invite, ("ada", "bo", "cy"))
    assert await code(ada[:-2] + "!!") == await code(ada[:37] + bo[37:]) == "unauthenticated"
    assert await code(ada, protocolVersion=2) == "protocol_mismatch"
    assert await code(ada, game="emerald") == "game_unavailable"
    assert [await code(one) for one in (ada, bo, cy)] == [None, None, "world_full"]


async def test_an_identical_join_gives_the_live_seat_and_another_replaces_it(host):
    credential = host.invite()
    first, again, other = [
        await ask(host.address, "world.join", joining(displayName=name), credential=credential)
        for name in "AAB"
    ]
    assert first == again
    assert other["sessionId"] != first["sessionId"]
    assert (await ask(host.address, "play.observe", token=first["token"]))[
        "code"
    ] == "session_ended"


async def test_a_key_runs_once_even_when_its_reply_is_forgotten(host, tmp_path):
    seat, replies = await host.raw(), []

    async def send():
        replies.append(await seat.act("once", **WAIT))

    async with trio.open_nursery() as nursery:
        for _ in range(3):
            nursery.start_soon(send)
    assert sorted((reply["replayed"], reply["frame"]) for reply in replies) == [
        (False, 11),
        (True, 11),
        (True, 11),
    ]
    assert (await seat.act("once", kind="advance_dialog"))["code"] == "invalid_input"
    for _ in range(seats.REPLIES_KEPT):
        await seat.act(kind="frame_advance", frames=1)
    assert (await seat.act("once", **WAIT))["code"] == "idempotency_key_spent"
    assert actions_run(tmp_path).count("once") == 1


async def test_no_secret_acts_for_another_seat(host):
    ada, bo = await host.raw("ada"), await host.raw("bo")
    origin, grant = await granted(bo)
    act = {"action": WAIT, "idempotencyKey": "k"}
    assert (await ada.ask("play.act", act))["sessionId"] == ada.joined["sessionId"]
    aimed = await ada.ask("play.act", {**act, "sessionId": bo.joined["sessionId"]})
    assert aimed["code"] == "invalid_input"
    for operation in wire.OPERATIONS:
        given = joining() if operation == "world.join" else act
        refused = await ask(host.address, operation, given, token=grant, credential=grant)
        assert refused["code"] == "unauthenticated"
    assert (await ask(host.address, "world.join", joining(), credential=bo.token))[
        "code"
    ] == "unauthenticated"
    assert (await ada.ask("host.takeover", {"name": "bo"}))["code"] == "not_supported"
    assert (await listen(origin, bo.token))[0] == 401
    assert (await listen(origin, grant, "?generation=1&after=0"))[1]["packets"] == []
    assert (host.seat("bo").console.frame, host.seat("bo").console.generation) == (1, 1)
    assert (await bo.ask("play.act", act))["replayed"] is False


async def test_the_state_directory_holds_no_secret(host, tmp_path):
    credential = host.invite()
    token = (await ask(host.address, "world.join", joining(), credential=credential))["token"]
    url = (await ask(host.address, "play.watch", {"visibility": "unlisted"}, token=token))["url"]
    stored = b"".join(
        path.read_bytes() for path in (tmp_path / "world").rglob("*") if path.is_file()
    )
    assert b"Sha256" in stored
    assert not any(secret[-40:].encode() in stored for secret in (credential, token, url))
    assert (tmp_path / "world" / "operator").stat().st_mode & 0o777 == 0o700


async def test_sound_comes_in_bounded_packets_after_a_cursor(host):
    seat = await host.raw()
    origin, grant = await granted(seat)
    _, start = await listen(origin, grant)
    await seat.act(kind="frame_advance", frames=120)
    _, batch = await listen(origin, grant, f"?generation=1&after={start['cursor']}")
    packets = wire.Audio.model_validate(batch).packets
    assert all(len(base64.b64decode(p.data)) == p.byte_length == 4 * p.frames for p in packets)
    assert sum(p.frames / p.sample_rate for p in packets) == pytest.approx(2, rel=0.05)
    assert (await listen(origin, grant, f"?generation=1&after={batch['cursor']}"))[1][
        "packets"
    ] == []
    host.seat().take_over()
    assert (await listen(origin, grant, "?generation=1&after=0"))[1]["packets"] == []
    assert (await listen(origin, grant, "?after=-1"))[0] == 400
    assert (await ask(origin, "play.observe", token=seat.token))["code"] == "not_supported"
    await seat.ask("play.watch", {"visibility": "off"})
    assert (await listen(origin, grant))[0] == 401


async def test_challenges_are_delivered_and_answered_by_their_receiver_alone(host):
    ada, bo = await host.raw("ada"), await host.raw("bo")
    assert [player["name"] for player in (await ada.ask("world.who"))["players"]] == ["ada", "bo"]
    asked = {"kind": "trade", "opponent": "Bo", "message": "hi"}
    sent = (await ada.ask("world.challenge", asked))["challenge"]
    assert (await ada.ask("world.challenge", asked))["challenge"] == sent
    assert await bo.ask("world.challenges") == {"ok": True, "incoming": [sent], "outgoing": []}
    answer = {"challengeId": sent["challengeId"], "answer": "accept"}
    assert (await ada.ask("world.answer_challenge", answer))["code"] == "not_found"
    assert (await bo.ask("world.answer_challenge", answer))["challenge"]["linkCable"] is False
    assert (await ada.ask("world.challenges"))["outgoing"][0]["state"] == "accepted"
    assert (await bo.ask("world.answer_challenge", {**answer, "answer": "decline"}))["ok"] is False
    for opponent, code in (("ada", "invalid_input"), ("cy", "not_found"), ("A", "not_found")):
        assert (await ada.ask("world.challenge", {**asked, "opponent": opponent}))["code"] == code


async def test_requests_are_bounded_in_size_and_time(host, monkeypatch):
    async with await host.address.connect() as stream:
        await stream.send_all(b"x" * (wire.MAX_REQUEST_BYTES + 1))
        assert b"at most 16,384 bytes" in await stream.receive_some()
    assert json.loads(await exchange(host.address, b"[" * 9000 + b"\n"))["code"] == "invalid_input"
    monkeypatch.setattr(server, "PATIENCE", 0.01)
    async with await host.address.connect() as stream:
        assert await stream.receive_some() == b""
    monkeypatch.setattr(server, "PATIENCE", 5)
    refusal = (await (await host.raw()).act(kind="frame_advance", frames=9999))["outcome"][
        "refusal"
    ]
    assert refusal == {"reason": "budget", "asked": 9999, "allowed": 1800}


async def test_one_seat_that_asks_too_often_is_slowed_and_no_other(host, monkeypatch):
    monkeypatch.setattr(seats, "REQUESTS_PER_SECOND", 2)
    ada, bo = await host.raw("ada"), await host.raw("bo")
    replies = [await ada.ask("world.session") for _ in range(30)]
    assert all(reply["ok"] for reply in replies[:4])
    slowed = [reply for reply in replies if not reply["ok"]]
    assert {reply["code"] for reply in slowed} == {"rate_limited"}
    assert all(0 < reply["retryAfterMs"] <= 500 for reply in slowed)
    assert (await bo.ask("world.session"))["ok"]


@pytest.mark.parametrize("cause", ["revoked", "invited again", "silent"])
async def test_a_session_is_ended(tmp_path, monkeypatch, cause):
    monkeypatch.setattr(world, "_ROUND_SECONDS", 0.01)
    async with hosting(tmp_path) as host:
        seat = await host.raw()
        await seat.act(**WAIT)
        if cause == "silent":
            host.seat().heard -= world.IDLE_SECONDS
        else:
            (host.world.store.revoke if cause == "revoked" else host.invite)("ada")
        with trio.fail_after(10):
            while host.world.seats:  # noqa: ASYNC110
                await trio.sleep(0.01)
        assert (await seat.ask("play.observe"))["code"] == "session_ended"
        assert (await (await host.raw()).ask("play.observe"))["frame"] == 11


async def test_damaged_progress_refuses_that_player_alone_and_is_left_as_it_is(tmp_path, caplog):
    async with hosting(tmp_path) as host:
        await (await host.raw()).act(**WAIT)
    (saved,) = tmp_path.glob("world/players/*/games/practice/progress.gz")
    saved.write_bytes(damaged := saved.read_bytes()[:100])
    async with hosting(tmp_path) as host:
        refused = await ask(host.address, "world.join", joining(), credential=host.invite())
        assert (refused["code"], (await host.raw("bo")).joined["ok"]) == ("internal", True)
    assert saved.read_bytes() == damaged
    assert "progress.gz" in caplog.text


async def test_state_of_format_1_opens_and_a_later_one_is_left_alone(tmp_path, caplog):
    """Written out here, so that a change to what the host writes cannot change it too."""

    def sha256(text):
        return hashlib.sha256(text.encode()).hexdigest()

    folder = tmp_path / "world" / "players" / sha256("ada")[:32]
    credential, emulator = f"pwc.{folder.name}.{'c' * 43}", Emulator()
    known = {"schemaVersion": 1, "credentialSha256": sha256(credential)}
    player = {**known, "name": "Ada", "playerId": "plr_1"}
    seat = {**known, "sessionId": "ses_1", "tokenSha256": sha256("token"), "join": joining()}
    seat |= {"gameId": "practice", "bodyGeneration": 4, "startedAt": "2026-01-02T03:04:05.678Z"}
    last = {"sessionId": "ses_1", "key": "done", "action": WAIT, "reply": {"ok": True}}
    emulator.run(77)
    heading = json.dumps({"schemaVersion": 1, "last": last}).encode()
    for name, contents in {
        "player.json": json.dumps(player).encode(),
        "seat.json": json.dumps(seat).encode(),
        "games/practice/progress.gz": gzip.compress(heading + b"\n" + emulator.save_state()),
        "games/practice/journal/2026-01-02T03-04-05-678Z-ses_1.jsonl": (
            b'{"kind":"begin","idempotencyKey":"begun"}\n{"kind":"ac'
        ),
    }.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(contents)
    async with hosting(tmp_path) as host:
        ada = RawSeat(host.address, {"token": "token"})
        assert await ada.act("done", **WAIT) == {"ok": True, "replayed": True}
        assert (await ada.act("begun", **WAIT))["code"] == "idempotency_key_spent"
        seen = await ada.ask("play.observe")
        assert (seen["bodyGeneration"], seen["frame"]) == (5, 77)
    (folder / "player.json").write_text(later := json.dumps({**player, "schemaVersion": 2}))
    async with hosting(tmp_path) as host:
        refused = await ask(host.address, "world.join", joining(), credential=credential)
    assert (refused["code"], (folder / "player.json").read_text()) == ("internal", later)
    assert "player.json': schemaVersion" in caplog.text


async def test_a_number_too_large_to_send_back_is_over_budget_and_the_host_goes_on(host):
    seat = await host.raw()
    refusal = (await seat.act(kind="frame_advance", frames=10**30))["outcome"]["refusal"]
    assert refusal == {"reason": "budget", "asked": 2**53, "allowed": 1800}
    assert (await seat.act(**WAIT))["outcome"]["framesSpent"] == 10


async def test_a_reply_that_cannot_be_written_costs_only_its_request(host, monkeypatch):
    seat = await host.raw()
    monkeypatch.setattr(seats.Seat, "observe", lambda _: {"frame": 10**30})
    assert (await seat.ask("play.observe"))["code"] == "internal"
    assert (await seat.ask("world.session"))["ok"]


async def test_a_seat_comes_back_though_a_power_cut_left_zeros_in_its_journal(tmp_path):
    async with hosting(tmp_path) as host:
        seat = await host.raw()
        await seat.act("first", **WAIT)
        await seat.act("second", **WAIT)
    (journal,) = tmp_path.glob("world/players/*/games/*/journal/*.jsonl")
    with journal.open("ab") as file:
        file.write(b'{"kind":"begin","idempotencyKey":"th\0\0\0\0{"kind":"act"}\n')
    async with hosting(tmp_path):
        assert (await seat.act("first", **WAIT))["code"] == "idempotency_key_spent"
