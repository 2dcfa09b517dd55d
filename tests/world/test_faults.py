"""Whatever happens between the player and the host, no action runs twice and no line is false."""

import random

import pytest
import trio

from builders import Says, read_journal
from clankie.body import BodyEndedError
from clankie.contracts import FrameAdvance, WalkTo
from clankie.minds.explorer import Explorer
from clankie.minds.guide import Guide
from clankie.run.assembly import assemble, play_out
from clankie.world import client, credentials, wire
from clankie.world.body import HostedBody
from clankie.world.transport import UnixAddress
from clankie_host.store import Store
from worlds import HARNESSES, OPENING, Relay, actions_run, answering, host_process, hosting

FAULTS = [
    *("lose request", "lose reply", "tear reply", "send twice", "reply twice"),
    *("earlier reply", "earlier reply first", "oldest reply"),
]
SCRIPT = [
    *OPENING,
    {"kind": "advance_dialog"},
    {"kind": "advance_dialog"},
    {"kind": "button_press", "button": "left"},
    {"kind": "walk_to", "x": 0, "y": 0},
    {"kind": "button_press", "button": "right"},
    {"kind": "button_press", "button": "right"},
    {"kind": "walk_to", "x": 0, "y": 0},
    {"kind": "select_menu_entry", "entryId": "yes"},
    {"kind": "walk_to", "x": 8, "y": 2},
]
LOST = "contact with the game was lost, and how much of the action ran is unknown"


async def played(body, *script, **options):
    mind = Says(*script)
    run = await play_out(assemble(body, {"mind": mind, "turns": len(script), **options}))
    return run, read_journal(run.journal)[1:-1], mind.views


def generations(line):
    stages = ("decision", "immediatePreAction", "postAction")
    return [line["evidence"][stage]["provenance"]["bodyGeneration"] for stage in stages]


async def story(folder, harness, fault):
    folder.mkdir()
    async with (
        hosting(folder) as host,
        answering(folder / "r", relay := Relay(host.address)) as way,
    ):
        body = await host.body(harness, address=way)
        console, relay.fault = host.seat().console, fault
        run, turns, _ = await played(body, *SCRIPT)
    keys = actions_run(folder)
    assert len(keys) == len(set(keys))
    told = [line["turn"]["effect"] for line in turns], run.frames, console.state(), len(keys)
    return told, relay.faults


@HARNESSES
@pytest.mark.parametrize("fault", [*FAULTS, "any"])
async def test_a_bad_connection_changes_nothing(tmp_path, harness, fault):
    luck, spared = random.Random(7), set()

    def strike(operation):
        if fault == "any":
            return luck.choice(FAULTS) if luck.random() < 0.4 else None
        spared.symmetric_difference_update({operation})
        return fault if operation in spared else None

    clean, _ = await story(tmp_path / "clean", harness, lambda _: None)
    troubled, faults = await story(tmp_path / "troubled", harness, strike)
    assert len(faults) >= len(SCRIPT)
    assert troubled == clean


@HARNESSES
async def test_an_action_whose_reply_never_comes_is_journaled_as_unknown(
    tmp_path, harness, monkeypatch
):
    monkeypatch.setattr(client, "PATIENCE", 0.1)
    async with (
        hosting(tmp_path) as host,
        answering(tmp_path / "r", relay := Relay(host.address)) as way,
    ):
        body = await host.body(harness, address=way)
        relay.fault = lambda operation: (
            "lose reply" if relay.faults or operation == "play.act" else None
        )
        run, (line,), _ = await played(body, OPENING[0], turns=5)
    assert (line["turn"]["effect"], line["turn"]["status"]) == (LOST, "incomplete")
    assert (run.outcome, len(actions_run(tmp_path))) == ("world_ended", 1)
    assert run.error.startswith("world_unreachable")


async def test_an_action_that_was_never_sent_is_no_turn(tmp_path, monkeypatch):
    monkeypatch.setattr(client, "PATIENCE", 0.05)
    async with hosting(tmp_path) as host:
        body = await host.body()
        seen = await body.observe()
    with pytest.raises(BodyEndedError, match="world_unreachable"):
        await body.act(FrameAdvance(frames=1), seen)


@HARNESSES
async def test_a_takeover_in_mid_action_is_not_credited_to_the_action(tmp_path, harness):
    async def operator():
        await host.until_shown(5)
        host.seat().take_over(presses=["start"] * 4)

    async with hosting(tmp_path, paced=True) as host, trio.open_nursery() as nursery:
        body = await host.body(harness)
        nursery.start_soon(operator)
        long, short = ({"kind": "frame_advance", "frames": frames} for frames in (1800, 1))
        _, (cut, following), views = await played(body, long, short)
    spent = cut["evidence"]["actionResult"]["result"]["outcome"]["framesSpent"]
    assert 5 <= spent < 1800
    assert cut["turn"]["effect"] == (
        f"the game was replaced or taken over after {spent} frames, "
        "and what the action did is unknown"
    )
    assert (cut["turn"]["status"], cut["turn"]["stopReason"]) == ("incomplete", "body_replaced")
    assert (generations(cut), generations(following)) == ([1, 1, 2], [2, 2, 2])
    assert [view.replaced for view in views] == [False, True]


@HARNESSES
@pytest.mark.parametrize("looked", [True, False], ids=["noticed", "unnoticed"])
async def test_what_was_decided_before_a_takeover_claims_nothing_after_it(
    tmp_path, harness, looked
):
    async with hosting(tmp_path) as host:
        body = await host.body(harness)
        seen = await body.observe()
        host.seat().take_over()
        if looked:
            await body.observe()
        report = (await body.act(FrameAdvance(frames=9), seen)).report
        ran = host.seat().console.frame - seen.observation.frame
    if looked or harness == wire.FULL_HARNESS:
        assert (report.refusal.code, ran) == ("body_replaced", 0)
    else:
        assert (report.stop_reason, report.frames_spent, ran) == ("body_replaced", 9, 9)


@HARNESSES
async def test_what_changed_while_the_mind_thought_is_journaled_and_not_credited(tmp_path, harness):
    class Slow:
        async def decide(self, view):
            host.seat().console._live.emulator.run(600)
            return {"kind": "frame_advance", "frames": 1}

    async with hosting(tmp_path) as host:
        run = await play_out(assemble(await host.body(harness), {"mind": Slow(), "turns": 1}))
    line = read_journal(run.journal)[1]
    parts = [
        {seen["kind"] for seen in line["evidence"][stage]["observations"]}
        for stage in ("decision", "immediatePreAction")
    ]
    assert ["menu" in kinds for kinds in parts] == [False, True]
    assert "opened" not in line["turn"]["effect"]
    assert run.frames == 1


async def test_a_plain_action_that_began_long_after_the_last_look_claims_nothing(tmp_path):
    def delay(operation):
        if operation == "play.act" and not relay.faults:
            host.seat().console._live.emulator.run(600)
            return "lose request"
        return None

    async with (
        hosting(tmp_path) as host,
        answering(tmp_path / "r", relay := Relay(host.address)) as way,
    ):
        body, relay.fault = await host.body(wire.PLAIN_HARNESS, address=way), delay
        _, (line,), _ = await played(body, {"kind": "frame_advance", "frames": 1})
    assert line["turn"]["effect"] == LOST


@HARNESSES
async def test_a_reply_that_was_lost_in_a_restart_is_given_again(tmp_path, harness):
    async def act():
        deeds.append(await body.act(FrameAdvance(frames=50), await body.observe()))

    deeds, relay = [], Relay(UnixAddress(tmp_path / "host.sock"))
    async with answering(tmp_path / "r", relay) as way, trio.open_nursery() as nursery:
        async with hosting(tmp_path) as host:
            body = await host.body(harness, address=way)
            relay.fault = lambda operation: "lose reply" if operation == "play.act" else None
            nursery.start_soon(act)
            while len(relay.faults) < 2:  # noqa: ASYNC110
                await trio.sleep(0.005)
        async with hosting(tmp_path):
            relay.fault = lambda _: None
            while not deeds:  # noqa: ASYNC110
                await trio.sleep(0.005)
            now = await body.observe()
    assert (deeds[0].report.frames_spent, len(actions_run(tmp_path))) == (50, 1)
    assert (now.generation.number, now.observation.frame) == (2, 51)


@HARNESSES
async def test_a_host_that_is_killed_in_mid_action_comes_back_and_does_not_run_it_again(
    tmp_path, harness, monkeypatch
):
    monkeypatch.setattr(client, "PATIENCE", 60.0)
    socket, results = tmp_path / "host.sock", []
    credentials.save(credentials.WORLD, Store(tmp_path / "world").invite("ada")[0])

    async def play(body):
        waits = ({"kind": "frame_advance", "frames": frames} for frames in (20, 1800, 1))
        results.extend(await played(body, *waits))

    async with trio.open_nursery() as nursery:
        with host_process(socket) as first:
            nursery.start_soon(
                play, await HostedBody.join(UnixAddress(socket), "practice", harness=harness)
            )
            while len(actions_run(tmp_path)) < 2:  # noqa: ASYNC110
                await trio.sleep(0.01)
            first.kill()
        with host_process(socket):
            while not results:  # noqa: ASYNC110
                await trio.sleep(0.01)
    run, (done, lost, following), _ = results
    assert [line["turn"]["status"] for line in (done, lost, following)] == [
        "completed",
        "incomplete",
        "completed",
    ]
    assert (lost["turn"]["effect"], generations(following)) == (LOST, [2, 2, 2])
    kept, resumed = done["evidence"]["postAction"], following["evidence"]["decision"]
    assert resumed["observations"][0]["frame"] >= kept["observations"][0]["frame"]
    assert (run.outcome, len(actions_run(tmp_path))) == ("budget_exhausted", 3)


async def test_a_run_that_is_cancelled_in_mid_action_journals_it_and_leaves(tmp_path):
    async with hosting(tmp_path, paced=True) as host:
        playthrough = assemble(await host.body(), {"mind": Says(FrameAdvance(frames=1800))})
        async with trio.open_nursery() as nursery:
            nursery.start_soon(play_out, playthrough)
            await host.until_shown(2)
            nursery.cancel_scope.cancel()
        assert host.world.seats == {}
    _, line, summary = read_journal(playthrough.journal.path)
    assert (line["turn"]["effect"], summary["outcome"]) == (LOST, "stopped")


async def test_a_seat_that_was_ended_ends_the_run(tmp_path):
    async with hosting(tmp_path) as host:
        body = await host.body()
        seen = await body.observe()
        await host.world.leave(host.seat())
        with pytest.raises(BodyEndedError, match="the seat has ended"):
            await body.act(WalkTo(x=1, y=1), seen)
    assert actions_run(tmp_path) == []


@pytest.mark.parametrize("mind", [Explorer, Guide])
async def test_a_bundled_mind_forgets_its_maps_in_a_new_generation(tmp_path, mind):
    class TakenOver(mind):
        def decide(self, view):
            if view.turn == 11:
                host.seat().take_over(start)
            decision = super().decide(view)
            charted.append(len(self._known if mind is Guide else self._roamer._charts))
            return decision

    charted = []
    async with hosting(tmp_path) as host:
        body = await host.body()
        start = host.seat().console.state()
        await play_out(assemble(body, {"mind": TakenOver(), "turns": 13}))
    assert (max(charted) > 1, charted[-1]) == (True, 0)
