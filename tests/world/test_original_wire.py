"""The client against replies in the shapes that are established for the original's server."""

import base64
import copy
import itertools
import json
import re
from contextlib import asynccontextmanager

import pytest
import trio

from builders import Says, read_journal
from clankie import _core
from clankie.body import BodyEndedError
from clankie.contracts import StopReason
from clankie.contracts.parsing import parse_action
from clankie.loop.effects import effect_line
from clankie.run.assembly import assemble, play_out
from clankie.world import client, credentials, outcomes, views, wire
from clankie.world.body import HostedBody
from clankie.world.client import JoinRefusedError
from clankie.world.transport import UnixAddress
from worlds import answering

CREDENTIAL, TOKEN, SESSION = "c" * 40, "tok." + "t" * 40, "ses_" + "1" * 32
PNG = base64.b64encode(_core.encode_png(bytes(240 * 160 * 3))).decode()
CAPABILITIES = ["world.observe", "world.act", "world.frames"]


def at(x, y, map_id="pallet-town"):
    return {"mapId": map_id, "x": x, "y": y}


def observed(mode="overworld", game="firered", adapter=2, x=12, **state):
    place = {**at(x, 13), "mapGroup": 3, "mapNum": 0, "facing": "north"}
    member = {"slot": 0, "speciesId": 7, "level": 5, "currentHp": 9, "maxHp": 20, "moveIds": [33]}
    own = {("firered", 2): {"menu": None}, ("emerald", 2): {"dialogLines": [], "mapSize": None}}
    exits = [{"at": at(13, 12), "to": "lab", "walkTo": "unsupported"}]
    return {
        "sessionId": SESSION,
        "bodyGeneration": 1,
        "frame": 1,
        "observedAt": "now",
        "gameId": game,
        "adapterVersion": adapter,
        "scene": {"mode": mode, "inputReady": True, "waitingForAdvance": False, "decoded": True},
        "minimap": {"topLeft": at(11, 12), "rows": [".#D", ".@.", "..."], "exits": exits},
        "state": {
            "overworld": place,
            "party": [member],
            "fieldInputReady": True,
            **own.get((game, adapter), {}),
            **state,
        },
    }


NAMES = {
    "menuId": "intro-rival-name-menu",
    "cursor": 0,
    "entries": [{"id": "new-name", "label": "NEW NAME"}, {"id": "gary", "label": "GARY"}],
}


def decoded(reply):
    return views.observation(wire.Observed.model_validate(reply))


class Original:
    def __init__(self, seen=None, **replies):
        self.seen, self.replies, self.requests = seen or observed(), replies, []

    async def __call__(self, line):
        self.requests.append(request := json.loads(line))
        stamp = {key: self.seen[key] for key in ("sessionId", "bodyGeneration", "frame")}
        usual = {
            "join": self.joined(),
            "observe": self.seen,
            "leave": {"ok": True},
            "frame": {**stamp, "width": 240, "height": 160, "dropped": 0, "encoding": "png"}
            | {"data": PNG, "capturedAt": "now"},
        }
        reply = {**usual, **self.replies}[request["operation"].partition(".")[2]]
        return reply if isinstance(reply, bytes) else json.dumps(reply).encode() + b"\n"

    @staticmethod
    def joined(**changes):
        return {
            "ok": True,
            "protocolVersion": 3,
            "worldId": "kanto",
            "playerId": "plr_1",
            "sessionId": SESSION,
            "gameId": "firered",
            "token": TOKEN,
            "capabilities": CAPABILITIES,
            "limits": {
                "maxInputsPerAction": 64,
                "maxFramesPerAction": 1800,
                "stallTimeoutMs": 5000,
            },
            **changes,
        }

    def sent(self, operation):
        return [request for request in self.requests if request["operation"] == operation]

    def will(self, outcome, frame):
        stamp = {"sessionId": SESSION, "bodyGeneration": 1, "frame": frame}
        self.replies["act"] = {"ok": True, **stamp, "replayed": False, "outcome": outcome}


@asynccontextmanager
async def seated(folder, server):
    credentials.save(credentials.WORLD, CREDENTIAL)
    async with answering(folder / "s", server) as address:
        yield await HostedBody.join(address)


async def told(folder, action, before=None, after=None, detail=None, refusal=None):
    server = Original(before)
    async with seated(folder, server) as body:
        seen, action = await body.observe(), parse_action(action)
        server.seen = {**(after or server.seen), "frame": 101}
        ran = {"kind": "ran", "inputsSpent": 25, "framesSpent": 100, "screenChanged": True}
        ran |= {"observation": server.seen, **({"detail": detail} if detail else {})}
        server.will({"kind": "rejected", "refusal": refusal} if refusal else ran, 101)
        report, before, after = await body.act(action, seen)
    line = effect_line(action, report, before.observation, after.observation)
    return report, line, [request["input"] for request in server.sent("play.act")]


def test_the_border_is_taken_off_and_what_is_not_published_stays_unknown():
    seen = decoded(observed())
    world = seen.overworld
    assert (world.position.x, world.position.y, str(world.minimap.top_left)) == (5, 6, "(4, 5)")
    assert (world.surroundings.north.passable, world.surroundings.east.passable) == (False, True)
    assert (world.exits.warps[0].x, world.exits.warps[0].walk_to) == (6, "unsupported")
    assert (world.occupants, world.exits.connections, seen.battle, seen.milestones) == (None,) * 4
    assert (seen.party.members[0].species, seen.party.members[0].moves) == (
        "firered-species-7",
        None,
    )
    assert decoded(observed(npcs=[], connections=[])).overworld.occupants == []


def test_each_adapter_has_its_own_schema():
    assert decoded(observed("menu", menu=NAMES)).menu.entries[1].label == "GARY"
    assert decoded(observed("menu", adapter=1)).menu is None
    emerald = decoded(observed("dialog", "emerald", dialogLines=["Hi!"]))
    assert (emerald.dialog.lines, emerald.overworld.occupants) == (["Hi!"], None)
    assert decoded(observed("menu", "emerald")).menu is None


@pytest.mark.parametrize(
    "reply",
    [
        observed(adapter=3),
        observed(game="ruby"),
        observed(game="emerald", adapter=1),
        observed(adapter=1, menu=NAMES),
        observed(game="emerald", npcs=[]),
        observed(surprise=1),
        observed("shopping"),
    ],
)
def test_an_unknown_pair_key_or_mode_is_undecoded(reply):
    seen = decoded(reply)
    assert (seen.scene.mode, seen.overworld, seen.party) == ("unknown", None, None)


def test_old_text_and_another_maps_minimap_are_not_shown():
    reply = observed(dialogLines=["stale"])
    reply["minimap"]["topLeft"]["mapId"] = "route-1"
    seen = decoded(reply)
    assert (seen.dialog, seen.overworld.minimap, seen.overworld.exits) == (None, None, None)


async def test_requests_have_the_established_envelope_and_only_six_actions_are_offered(tmp_path):
    server, mind = Original(), Says({"kind": "flee"})
    async with seated(tmp_path, server) as body:
        run = await play_out(assemble(body, {"mind": mind, "turns": 1}))
        await body.leave()
    join, *rest = server.requests
    assert (join.keys(), join["credential"]) == ({"operation", "input", "credential"}, CREDENTIAL)
    assert join["input"].keys() == {"protocolVersion", "gameId", "displayName", "harness"}
    assert all(request == {"operation": request["operation"], "token": TOKEN} for request in rest)
    assert (len(server.sent("world.leave")), server.sent("play.act")) == (1, [])
    assert set(mind.views[0].actions) == set(wire.ACTIONS)
    assert "this world has no flee" in read_journal(run.journal)[1]["turn"]["effect"]


def walked(**changes):
    detail = {"kind": "walk_to", "target": at(30, 13), "plannedSteps": 22, "steps": 22}
    return {**detail, "arrived": True, "blockedAt": None, "warped": False, **changes}


WALK = {"kind": "walk_to", "x": 23, "y": 6}


async def test_presses_are_never_called_steps(tmp_path):
    report, line, (sent,) = await told(tmp_path, WALK, after=observed(x=30), detail=walked())
    assert sent["action"] == {"kind": "walk_to", "x": 30, "y": 13}
    assert re.fullmatch(r"clankie-action-[-0-9a-f]{36}-1", sent["idempotencyKey"])
    assert (report.inputs_spent, line) == (25, "walked 22 tiles and arrived at (23, 6)")


async def test_a_partial_walk_is_neither_arrival_nor_rejection(tmp_path):
    detail = walked(steps=3, arrived=False, blockedAt=at(16, 13), blockedBecause="state_changed")
    report, line, _ = await told(tmp_path, WALK, after=observed(x=15), detail=detail)
    assert report.status == "incomplete"
    assert line == (
        "walked 3 tiles toward (23, 6), now at (8, 6); "
        "could not enter (9, 6), and the cause is unknown: check who is nearby"
    )


@pytest.mark.parametrize(
    "action",
    [WALK, {"kind": "advance_dialog"}, {"kind": "select_menu_entry", "entryId": "gary"}],
)
async def test_a_missing_detail_is_not_success(tmp_path, action):
    report, line, _ = await told(tmp_path, action, observed("menu", menu=NAMES))
    assert (report.status, report.stop_reason) == ("incomplete", "unconfirmed")
    assert line.startswith("it ran, and the game's host did not say how it ended")


@pytest.mark.parametrize(
    ("confirmed", "status", "words"),
    [(True, "completed", "chose GARY"), (False, "incomplete", "did not choose GARY")],
)
async def test_a_choice_is_told_from_the_entry_seen_once_confirmed(
    tmp_path, confirmed, status, words
):
    detail = {"kind": "select_menu_entry", "menuId": "m", "entryId": "gary", "label": "other"}
    detail |= {"confirmed": confirmed, "presses": 2, "endedBecause": "selected"}
    action = {"kind": "select_menu_entry", "entryId": "Gary"}
    report, line, (sent,) = await told(
        tmp_path, action, observed("menu", menu=NAMES), observed(), detail
    )
    assert sent["action"] == {"kind": "select_menu_entry", "entry": "gary"}
    assert (report.status, line.split(";")[0]) == (status, words)


async def test_submit_is_spelled_confirm(tmp_path):
    detail = {"kind": "enter_text", "typed": "RED", "confirmed": False, "presses": 9}
    action = {"kind": "enter_text", "text": "RED", "submit": False}
    report, _, (sent,) = await told(tmp_path, action, detail=detail | {"endedBecause": "typed"})
    assert sent["action"] == {"kind": "enter_text", "text": "RED", "confirm": False}
    assert (report.status, report.stop_reason) == ("completed", "typed")


async def test_an_unsupported_exit_is_refused_without_a_call(tmp_path):
    report, _, sent = await told(tmp_path, {"kind": "walk_to", "x": 6, "y": 5})
    assert (report.refusal.code, report.inputs_spent, sent) == ("walk_exit_unsupported", 0, [])


@pytest.mark.parametrize(
    ("refusal", "words"),
    [
        ({"reason": "budget", "asked": 90, "allowed": 64}, "it asks 90, of 64 allowed"),
        (
            {"reason": "walk_target_outside_map"}
            | {"bounds": {"minX": 7, "minY": 7, "maxX": 27, "maxY": 17}},
            "(23, 6) is outside this map, which runs from (0, 0) to (19, 9)",
        ),
        ({"reason": "walk_target_impassable", "nearestOpen": at(8, 9)}, "open tile is (1, 2)"),
        ({"reason": "no_path_to_target", "nearestReachable": None}, "no way leads to (23, 6)"),
        ({"reason": "walk_exit_unsupported", "at": at(30, 13), "to": "x"}, "exit at (23, 6)"),
        ({"reason": "menu_entry_not_present", "available": ["yes", "no"]}, "it has yes, no"),
        ({"reason": "semantic_state_unavailable"}, "only raw presses and waiting work"),
        ({"reason": "script_holding"}, "the player cannot walk now"),
        ({"reason": "moon_phase"}, "the world said 'moon_phase'"),
    ],
)
async def test_refusals_are_told_in_play_terms(tmp_path, refusal, words):
    _, line, _ = await told(tmp_path, WALK, refusal=refusal)
    assert line.startswith("rejected, nothing ran — ")
    assert line.endswith(words)


def refusing(code, **more):
    return {"ok": False, "code": code, "message": f"no {CREDENTIAL}", **more}


@pytest.mark.parametrize(
    ("replies", "reason", "leaves"),
    [
        ({"join": refusing("world_full")}, "world_full", 0),
        ({"join": refusing("game_unavailable")}, "region_not_hosted", 0),
        ({"join": refusing("unauthenticated")}, "world_refused", 0),
        ({"join": refusing("busy", retryAfterMs=1e12)}, "world_refused", 0),
        ({"join": b"<html>\n"}, "world_refused", 0),
        ({"join": b"[" * (wire.MAX_REPLY_BYTES + 1)}, "world_refused", 0),
        ({"join": b'{"ok":'}, "world_unreachable", 0),
        ({"join": Original.joined(protocolVersion=4)}, "world_refused", 1),
        ({"join": Original.joined(capabilities=CAPABILITIES[:2])}, "world_refused", 1),
        ({"observe": observed(game="emerald")}, "world_refused", 1),
        ({"observe": {**observed(), "sessionId": "ses_2"}}, "world_refused", 1),
    ],
    ids=lambda value: str(value)[:40],
)
async def test_a_refused_join_names_its_reason_and_leaves(tmp_path, replies, reason, leaves):
    server = Original(**copy.deepcopy(replies))
    credentials.save(credentials.WORLD, CREDENTIAL)
    async with answering(tmp_path / "s", server) as address:
        with pytest.raises(JoinRefusedError, match=reason) as refused:
            await HostedBody.join(address, "pokemon-firered")
    assert (refused.value.reason, len(server.sent("world.leave"))) == (reason, leaves)
    assert CREDENTIAL not in str(refused.value)


async def test_with_no_credential_or_no_world_nothing_is_joined(tmp_path, monkeypatch):
    async def reason():
        with pytest.raises(JoinRefusedError) as refused:
            await HostedBody.join(UnixAddress(tmp_path / "nobody"))
        return refused.value.reason

    assert await reason() == "no_credential"
    credentials.save(credentials.WORLD, CREDENTIAL)
    assert await reason() == "world_unreachable"
    monkeypatch.setenv("CLANKIE_WORLD_CREDENTIAL", CREDENTIAL)
    assert await reason() == "no_credential"


async def test_a_refusal_is_retried_exactly_when_it_says_when(tmp_path):
    async def relent():
        await trio.sleep(0.05)
        server.replies.clear()

    async with seated(tmp_path, server := Original()) as body, trio.open_nursery() as nursery:
        server.replies["observe"] = refusing("busy", retryAfterMs=10)
        nursery.start_soon(relent)
        assert (await body.observe()).observation.frame == 1
        server.replies["observe"], server.requests = refusing("internal"), []
        with pytest.raises(BodyEndedError, match="internal"):
            await body.observe()
    assert len(server.requests) == 1


async def test_older_observations_are_discarded_and_frames_may_restart(tmp_path, monkeypatch):
    monkeypatch.setattr(client, "PATIENCE", 0.05)
    async with seated(tmp_path, server := Original({**observed(), "frame": 50})) as body:
        server.seen = {**observed(), "frame": 49}
        with pytest.raises(BodyEndedError, match="older"):
            await body.observe()
        server.seen = {**observed(x=14), "bodyGeneration": 2}
        sight = await body.observe()
    assert (sight.provenance["bodyGeneration"], sight.observation.overworld.position.x) == (2, 7)


def test_any_ending_on_any_screen_has_a_line_that_claims_no_more_than_the_wire():
    elsewhere = observed()
    elsewhere["state"]["overworld"]["mapId"] = "lab"
    replies = [observed(), elsewhere, observed("menu", menu=NAMES), observed("?")]
    screens = [*map(decoded, [*replies, {**observed("battle"), "state": None}])]
    choice = {"kind": "select_menu_entry", "entryId": "gary"}
    endings = []
    for why, done in itertools.product([*StopReason, "?"], (True, False)):
        pressed = {"presses": 1, "endedBecause": why, "confirmed": done}
        endings += [
            (WALK, walked(arrived=done, blockedBecause=why, warped=why == "warped"), done),
            (choice, {**choice, **pressed, "menuId": "m", "label": "L"}, done),
            (
                {"kind": "enter_text", "text": "A"},
                {"kind": "enter_text", "typed": "", **pressed},
                done,
            ),
            (
                {"kind": "advance_dialog"},
                {"kind": "advance_dialog", "transcript": [], **pressed},
                why != "?",
            ),
        ]
    spent = {"kind": "ran", "inputsSpent": 1, "framesSpent": 9, "screenChanged": True}
    for action, detail, may_complete in endings:
        action = parse_action(action)
        ran = wire.Ran.model_validate({**spent, "observation": replies[0], "detail": detail})
        for before, after in itertools.product(screens, repeat=2):
            report = outcomes.report(action, ran, before, after)
            line = effect_line(action, report, before, after)
            assert "None" not in line
            if not may_complete:
                assert report.status == "incomplete"
                assert not re.match(r"chose|.*arrived|.*and confirmed", line)
