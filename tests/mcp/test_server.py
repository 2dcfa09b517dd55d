import base64
import hashlib
import io
import json
import os
import signal
import subprocess
import sys
from contextlib import asynccontextmanager

import jsonschema
import pytest
import trio
from PIL import Image

import clankie
from clankie.body import BodyEndedError
from clankie.body.local import LocalBody
from clankie.contracts.actions import ALL_ACTIONS
from clankie.contracts.base import Request
from clankie.emulator import PRACTICE_CARTRIDGE
from clankie.mcp.driven import DrivenRun
from clankie.mcp.server import make_server
from clankie.mcp.tools import Tool, answer
from clankie.run.assembly import open_journey
from mcp import Client, StdioServerParameters

COMMAND = [sys.executable, "-m", "clankie", "mcp"]
ORIGINALS = ["observe", "start_action", "pause", "resume", "save_state", "load_state"]
OPENING = [
    ("advance_dialog", {}),
    ("select_menu_entry", {"entryId": "start"}),
    ("advance_dialog", {}),
    ("enter_text", {"text": "Ada"}),
]


def launched(*arguments):
    words = [*COMMAND[1:], *map(str, arguments)]
    return Client(StdioServerParameters(command=COMMAND[0], args=words, env=dict(os.environ)))


@asynccontextmanager
async def connected(folder, body=None, extra=()):
    options = {"journal_dir": folder, "checkpoint_dir": folder / "saves"}
    saves = None if body else open_journey(body := LocalBody(), options)
    session = DrivenRun(body, options, saves)
    async with session.running(), Client(make_server(session, extra)) as client:
        yield client


async def text(client, tool, /, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.content[0].text


def journal(folder):
    (path,) = folder.glob("*.jsonl")
    return [json.loads(line) for line in path.read_text().splitlines()]


def picture(result):
    return Image.open(io.BytesIO(base64.b64decode(result.content[1].data)))


async def test_the_official_client_finishes_the_practice_cartridge_over_stdio(tmp_path):
    guided = await clankie.play_async(mind="guide", seed=1, journal_dir=tmp_path / "guide")
    turns = [line["turn"] for line in journal(tmp_path / "guide")[1:-1]]
    async with launched("--seed", 1, "--journal-dir", tmp_path) as client:
        for turn in turns:
            action = dict(turn["action"])
            said = await text(client, action.pop("kind"), **action)
            assert f": {turn['effect']}\n\nscene: " in said
        assert said.endswith("complete")
    header, *lines, summary = journal(tmp_path)
    assert header["mind"] == "mcp"
    assert [line["turn"]["input"] for line in lines] == [turn["input"] for turn in turns]
    assert (summary["milestones"][-1], summary["frameDigest"]) == ("complete", guided.frame_digest)


async def test_two_servers_at_once_share_nothing(tmp_path):
    async with (
        launched("--journal-dir", tmp_path) as one,
        launched("--journal-dir", tmp_path) as two,
    ):
        fresh = await text(two, "gba_emulator_observe")
        for tool, arguments in OPENING:
            await text(one, tool, **arguments)
        saved = (await text(one, "gba_emulator_save_state", label="mine")).split()[4]
        await text(one, "gba_emulator_pause", reason="lunch")
        assert await text(two, "gba_emulator_observe") == fresh
        assert "no checkpoints yet" in await text(two, "gba_emulator_load_state")
        assert "is no checkpoint" in await text(two, "load_checkpoint", checkpointId=saved)
        assert "rejected" not in await text(two, "advance_dialog")
    assert len(list(tmp_path.glob("*.jsonl"))) == 2


async def test_a_server_resumes_where_the_last_one_ended(tmp_path):
    arguments = "--resume", "--checkpoint-dir", tmp_path
    async with launched(*arguments) as client:
        for tool, given in OPENING:
            await text(client, tool, **given)
        left = await text(client, "observe")
    async with launched(*arguments) as client:
        assert await text(client, "observe") == left


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_ends_the_server_with_a_summary(tmp_path, ending):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}}
    messages = [
        {
            "id": 1,
            "method": "initialize",
            "params": {**hello, "clientInfo": {"name": "t", "version": "1"}},
        },
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "advance_dialog"}},
    ]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "--journal-dir", tmp_path], text=True, **pipes) as server:
        for message in messages:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
            if "id" in message:
                assert "result" in json.loads(server.stdout.readline())
        server.send_signal(ending)
        assert (server.wait(30), server.stderr.read()) == (0, "")
    assert [line["kind"] for line in journal(tmp_path)] == ["header", "turn", "summary"]


async def test_the_tools_are_listed_and_listing_them_leaves_no_journal(tmp_path):
    async with connected(tmp_path) as client:
        tools = (await client.list_tools()).tools
    originals = [f"gba_emulator_{name}" for name in ORIGINALS]
    queries = ["observe", "map", "boxes", "recall", "note"]
    assert [tool.name for tool in tools] == [*queries, *ALL_ACTIONS, *originals]
    for tool in tools:
        jsonschema.Draft202012Validator.check_schema(tool.input_schema)
        assert tool.description
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []


async def test_the_picture_comes_on_request_or_when_nothing_is_decoded(tmp_path):
    async with connected(
        tmp_path, LocalBody(PRACTICE_CARTRIDGE.read_bytes()[:-1] + b"1")
    ) as client:
        undecoded = await client.call_tool("flee")
        assert "not decoded" in undecoded.content[0].text
        assert picture(undecoded).size == (720, 480)
        assert len((await client.call_tool("flee", {"picture": False})).content) == 1
    async with connected(tmp_path) as client:
        assert len((await client.call_tool("advance_dialog")).content) == 1
        assert picture(await client.call_tool("flee", {"picture": True})).size == (720, 480)
        assert picture(await client.call_tool("gba_emulator_observe")).size == (240, 160)


async def test_the_originals_tools_speak_json_and_a_refusal_is_no_error(tmp_path):
    async with connected(tmp_path) as client:
        start = "gba_emulator_start_action"
        result = await client.call_tool(start, {"action": {"kind": "advance_dialog"}})
        assert json.loads(result.content[0].text) == result.structured_content
        assert result.structured_content["stopReason"] == "choice_open"
        refused = json.loads(await text(client, start, action={"kind": "flee"}))
        assert (refused["status"], refused["framesSpent"]) == ("rejected", 0)
        (menu,) = json.loads(await text(client, "gba_emulator_observe", kind="menu"))
        assert menu["data"] == result.structured_content["observation"]["menu"]
        assert await text(client, "gba_emulator_observe", kind="battle") == "[]"


async def test_a_pause_refuses_all_but_saving(tmp_path):
    async with connected(tmp_path) as client:
        await text(client, "gba_emulator_pause", reason="lunch")
        for tool in ("advance_dialog", "restart_game"):
            assert 'nothing ran — the game is paused: "lunch"' in await text(client, tool)
        assert "saved checkpoint" in await text(client, "save_checkpoint")
        assert await text(client, "gba_emulator_resume") == "resumed"
        assert "rejected" not in await text(client, "advance_dialog")
    assert journal(tmp_path)[1]["turn"]["detail"].startswith("failed:session_paused")


async def test_bad_calls_are_short_errors_and_cost_no_turn(tmp_path):
    calls = [
        ("fly", {}, "no tool 'fly'"),
        ("walk_to", {"x": 1}, "y: Field required"),
        ("flee", {"picture": "yes"}, "true or false"),
        ("flee", {"x" * 9000: 1}, "bad flee"),
        ("gba_emulator_start_action", {"action": {"kind": "fly"}}, "no action has the kind"),
        ("gba_emulator_pause", {}, "reason"),
    ]
    async with connected(tmp_path) as client:
        for tool, arguments, cause in calls:
            result = await client.call_tool(tool, arguments)
            assert result.is_error
            assert cause in result.content[0].text
            assert len(result.content[0].text) <= 500
        assert (await text(client, "flee")).startswith("turn 0:")


class Slow(LocalBody):
    ended = False

    async def act(self, action, seen):
        await trio.sleep(10)
        if self.ended:
            raise BodyEndedError("the host closed")
        return await super().act(action, seen)


async def test_calls_run_one_at_a_time_and_a_cancelled_one_is_still_journaled(
    tmp_path, autojump_clock
):
    said = {}

    async def wait(frames):
        said[frames] = await text(client, "frame_advance", frames=frames)

    async with connected(tmp_path, Slow()) as client:
        with trio.move_on_after(5):
            await wait(7)
        async with trio.open_nursery() as nursery:
            nursery.start_soon(wait, 8)
            nursery.start_soon(wait, 9)
    cancelled, *turns = (line["turn"] for line in journal(tmp_path)[1:-1])
    assert (cancelled["action"]["frames"], len(turns)) == (7, 2)
    for turn in turns:
        assert said[turn["action"]["frames"]].startswith(f"turn {turn['turn']}: {turn['effect']}")


async def test_any_body_is_served_with_its_own_tools_until_it_ends(tmp_path, autojump_clock):
    class Say(Request):
        """Say something."""

        words: str

    async def say(given):
        return answer(given.words.upper())

    body = Slow()
    async with connected(tmp_path, body, [Tool.of("say", Say, say)]) as client:
        assert await text(client, "say", words="hi") == "HI"
        assert "save_checkpoint" not in [tool.name for tool in (await client.list_tools()).tools]
        body.ended = True
        for tool in ("flee", "observe"):
            result = await client.call_tool(tool)
            assert result.content[0].text == "the run has ended: the host closed"


def test_a_journal_that_cannot_be_written_is_refused_at_the_start(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(clankie.ClankieError, match="cannot write a journal"):
        DrivenRun(LocalBody(), {"journal_dir": tmp_path / "file" / "runs"})


async def test_the_originals_other_kinds_and_result_keys(tmp_path):
    async with connected(tmp_path) as client:

        async def observe(kind):
            result = await client.call_tool("gba_emulator_observe", {"kind": kind})
            return json.loads(result.content[0].text)[0]["data"], result.content[1].data

        async def start(**action):
            result = await client.call_tool("gba_emulator_start_action", {"action": action})
            return result.structured_content

        assert (await start(kind="advance_dialog"))["outcome"]["mode"] == "menu"
        assert (await start(kind="flee"))["errorCode"] == "battle_not_active"
        assert (await observe("danger"))[0]["stateCertain"] is True
        reference, png = await observe("frame_reference")
    assert reference["framebufferSha256"] == hashlib.sha256(base64.b64decode(png)).hexdigest()


async def test_read_on_can_be_the_default_and_notes_outlive_the_server(tmp_path):
    words = "--read-on", "--resume", "--checkpoint-dir", tmp_path, "--task", "Win."
    async with launched(*words) as client:
        await text(client, "advance_dialog")
        assert "scene: naming" in await text(client, "select_menu_entry", entryId="start")
    async with launched(*words) as client:
        await text(client, "note", name="name", text="call her Ada")
    async with launched(*words) as client:
        assert "call her Ada" in await text(client, "recall", query="note ada")
        assert (await text(client, "observe")).endswith('has "name"\nyour task: Win.')
