import json
import os
import sys
from pathlib import Path

import pytest
import trio

import clankie
from builders import Says, read_journal
from clankie.mcp.server import offer
from clankie.mcp.world import DrivenAgent
from clankie.run import world_agent
from clankie.world import tools, wire
from mcp import Client, StdioServerParameters
from worlds import answering, exchange, hosting


class Pondering:
    """Plays a few turns, and then thinks for ever."""

    def __init__(self):
        self.done = False

    async def decide(self, view):
        if view.turn == 2:
            self.done = True
            await trio.sleep_forever()
        action = {"kind": "frame_advance", "frames": 1}
        return clankie.Decision(action=action, objective="rest", notes="private", speak="hm")


async def test_an_agent_joins_asks_recalls_and_stops(tmp_path):
    def agent():
        with clankie.WorldTools(host.address.path, mind=mind) as world:
            assert [tool["name"] for tool in world.tools()] == [*tools.FORMS]
            assert world.world("world.who") == {"outcome": "refused", "reason": "not_playing"}
            assert world.join_mmo("pokemon-emerald")["reason"] == "region_not_hosted"
            told = [joined := world.join_mmo(), world.world(), world.world("world.who")]
            assert (joined["action"], joined["environmentId"]) == ("joined", "practice")
            assert world.join_mmo()["reason"] == "play_session_active"
            assert told[1]["grantedOperations"] == [*wire.SOCIAL]
            assert told[2]["result"]["players"][0]["name"] == "ada"
            assert world.world("play.act")["reason"] == "unknown_operation"
            assert world.world("world.travel")["reason"] == "invalid_input"
            lost = world.call("pokeagent_world", {"operation": "world.travel", "destination": "x"})
            assert (lost["outcome"], lost["result"]["code"]) == ("ok", "game_unavailable")
            while not mind.done:
                assert world.observe()["png"].startswith(b"\x89PNG")
            assert world.stop()["lastRun"]["outcome"] == "stopped"
            assert world.observe()["outcome"] == "not_playing"
            return [*told, world.recall()]

    async with hosting(tmp_path) as host:
        mind, credential = Pondering(), host.invite()
        told = await trio.to_thread.run_sync(agent)
        assert host.world.seats == {}
    story = told[-1]["story"]
    assert (story["turnsTaken"], story["objective"], story["moments"][0]["toward"]) == (
        2,
        "rest",
        "rest",
    )
    assert not any(secret in json.dumps(told) for secret in (credential, "stk.", "private"))


async def test_pending_never_reads_as_playing(tmp_path, monkeypatch):
    async def slowly(line):
        await gate.wait()
        return await exchange(host.address, line)

    monkeypatch.setattr(world_agent, "PENDING_AFTER_SECONDS", 0.05)
    gate = trio.Event()
    async with hosting(tmp_path) as host, answering(tmp_path / "r", slowly) as way:
        host.invite()
        stay = world_agent.WorldAgent({"world": way.path, "mind": Pondering()})
        async with stay.running():
            assert (await stay.call(tools.JoinMmo()))["action"] == "pending"
            for asked in (tools.Observe(), tools.AskWorld(), tools.Recall()):
                assert await stay.call(asked) == {"outcome": "pending"}
            assert (await stay.call(tools.AskWorld(operation="world.who")))[
                "reason"
            ] == "not_playing"
            gate.set()
            monkeypatch.setattr(world_agent, "PENDING_AFTER_SECONDS", 30)
            assert (await stay.call(tools.JoinMmo()))["action"] == "joined"
        assert host.world.seats == {}


async def test_play_takes_a_world_and_a_journey_keeps_its_notes(tmp_path):
    first = Says({"action": {"kind": "frame_advance", "frames": 5}, "notes": "go north"})
    second = Says({"kind": "frame_advance", "frames": 5})
    async with hosting(tmp_path) as host:
        host.invite()
        world = host.address.path
        await trio.to_thread.run_sync(lambda: clankie.play(world=world, mind=first, turns=1))
        await clankie.play_async(world=world, mind=second, turns=1, resume=True)
        with pytest.raises(clankie.ClankieError, match="no milestone 'nope'"):
            await clankie.play_async(world=world, until="nope")
        assert host.world.seats == {}
    assert (second.views[0].notes, second.views[0].observation.frame) == ("go north", 6)
    assert "load_checkpoint" not in second.views[0].actions


@pytest.mark.parametrize(
    "options",
    [{"rom": "a.gba"}, {"state": "a"}, {"resume": "autosave"}, {"world": None, "game": "x"}],
)
def test_what_belongs_to_the_other_body_is_refused(options):
    with pytest.raises(clankie.ClankieError, match="world"):
        clankie.play(**{"world": "s", **options})


async def test_an_mcp_client_takes_a_seat_and_plays_it(tmp_path):
    async def call(name, **arguments):
        return (await client.call_tool(name, arguments)).content[0].text

    async with hosting(tmp_path) as host:
        host.invite()
        words = ["-m", "clankie", "mcp", "--world", str(host.address)]
        async with Client(
            StdioServerParameters(command=sys.executable, args=words, env=dict(os.environ))
        ) as client:
            names = {tool.name for tool in (await client.list_tools()).tools}
            assert names >= {*tools.FORMS, "observe", "walk_to"}
            assert not names & {"save_checkpoint", "gba_emulator_pause"}
            assert await call("advance_dialog") == "not playing: call pokeagent_join_mmo"
            for turn in ("advance_dialog", "flee"):
                joined = json.loads(await call("pokeagent_join_mmo"))
                assert (await call(turn)).startswith("turn 0: ")
                assert (await client.call_tool("pokeagent_observe")).content[1].type == "image"
                assert json.loads(await call("pokeagent_recall"))["story"]["turnsTaken"] == 1
                if turn != "flee":
                    assert json.loads(await call("pokeagent_stop"))["outcome"] == "stopped"
        assert host.world.seats == {}
    assert read_journal(Path(joined["journal"]))[-1]["outcome"] == "stopped"


async def test_a_plain_world_narrows_the_tools_and_the_granted_operations(tmp_path):
    async def plainly(line):
        line = line.replace(wire.FULL_HARNESS.encode(), b"plain")
        return (await exchange(host.address, line)).replace(b',"world.travel"', b"")

    async with hosting(tmp_path) as host, answering(tmp_path / "r", plainly) as way:
        host.invite()
        stay = DrivenAgent({"world": way.path, "game": "practice"})
        async with stay.running(), Client(offer("", stay.tools)) as client:
            await client.call_tool("pokeagent_join_mmo")
            names = {tool.name for tool in (await client.list_tools()).tools}
            asked = await client.call_tool("pokeagent_world", {"operation": "world.regions"})
    assert ("walk_to" in names, "use_move" in names) == (True, False)
    assert asked.structured_content["reason"] == "capability_unavailable"


@pytest.mark.parametrize(
    ("code", "outcome"), [("internal", "refused"), ("session_ended", "not_playing")]
)
async def test_only_a_seat_that_has_ended_reads_as_not_playing(tmp_path, code, outcome):
    async def refusing(line):
        if b"world.session" in line:
            return json.dumps({"ok": False, "code": code, "message": "no"}).encode() + b"\n"
        return await exchange(host.address, line)

    async with hosting(tmp_path) as host, answering(tmp_path / "r", refusing) as way:
        host.invite()
        stay = world_agent.WorldAgent({"world": way.path, "mind": Pondering()})
        async with stay.running():
            await stay.call(tools.JoinMmo())
            assert (await stay.call(tools.AskWorld()))["outcome"] == outcome
