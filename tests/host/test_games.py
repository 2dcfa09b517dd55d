"""Keeping time, travelling, and the real cartridges."""

from dataclasses import replace

import pytest
import trio

import clankie
from builders import Says, read_journal
from clankie.body.local import LocalBody
from clankie.contracts import Buy, FrameAdvance, Limits
from clankie.contracts.parsing import parse_action
from clankie.errors import ClankieError
from clankie.minds.explorer import Explorer
from clankie.run.assembly import assemble, play_out
from clankie.world import views, wire
from clankie_host import plain
from clankie_host.console import Console
from staging import Stage
from worlds import OPENING, game, hosting


@pytest.fixture
async def console(nursery):
    console = Console(game(None), None, "turbo", paced=True)
    nursery.start_soon(console.keep_time)
    return console


async def test_a_game_keeps_the_hardwares_time_by_itself(console, autojump_clock):
    await trio.sleep(10)
    assert console.frame == pytest.approx(1 + 597, abs=1)


async def test_late_frames_are_made_up_and_those_too_late_are_counted(console, autojump_clock):
    await trio.sleep(0.001)
    autojump_clock.jump(2)
    await trio.sleep(1)
    assert (console.frame, console.frames_lost) == (pytest.approx(180, abs=1), 0)
    autojump_clock.jump(10)
    await trio.sleep(1)
    assert console.frames_lost == pytest.approx(597, abs=1)


async def test_an_action_takes_its_real_time_and_ends_where_it_was_worked_out(console, mock_clock):
    async def turn_the_clock():
        while True:
            mock_clock.jump(0.05 if console._act and console._act.frames else 0)
            await trio.lowlevel.checkpoint()

    async with trio.open_nursery() as nursery:
        nursery.start_soon(turn_the_clock)
        for action in map(parse_action, OPENING):
            began = trio.current_time()
            report, before, after = await console.perform(action)
            frames = after.sight.observation.frame - before.sight.observation.frame
            assert frames == report.frames_spent
            assert trio.current_time() - began == pytest.approx(frames / 59.73, abs=0.2)
            assert after.sight.observation == console._twin.look().observation
            assert after.sight.picture.digest == console._twin.emulator.digest()
        nursery.cancel_scope.cancel()


async def test_an_errand_that_ran_out_of_presses_carries_on_after_time_has_passed():
    shopper = LocalBody()
    errands = [("walk_to", 8, 2), ("walk_to", 4, 6)]
    for action in [*OPENING, *({"kind": k, "x": x, "y": y} for k, x, y in errands)]:
        shopper.perform(parse_action(action))
        shopper.perform(parse_action(OPENING[0]))
    shopper.perform(parse_action({"kind": "travel_to", "place": "willow-hollow/shop"}))
    clerk = shopper.look().observation.overworld.occupants[0]
    shopper.perform(parse_action({"kind": "interact", "x": clerk.x, "y": clerk.y}))
    money = shopper.look().observation.trainer.money
    state, tries = shopper.emulator.save_state(), 0
    console = Console(game(None), state, "turbo", paced=False, limits=Limits(max_inputs=2))
    while (
        played := await console.perform(Buy(item="TONIC", quantity=2))
    ).report.stop_reason == "input_bound_reached":
        console._live.emulator.run(100)
        tries += 1
    assert (played.report.status, played.report.bought, tries > 1) == ("completed", 2, True)
    assert played.after.sight.observation.trainer.money == money - 200


async def test_travel_begins_a_generation_and_each_cartridge_keeps_its_progress(tmp_path):
    async with hosting(tmp_path, travel_badges=1) as host:
        games = {
            "practice": game(None),
            "emerald": replace(game(None), id="emerald", region="hoenn"),
        }
        host.world.rules = replace(host.world.rules, games=games)
        seat = await host.raw()
        await seat.act(kind="frame_advance", frames=10)

        async def go(destination):
            reply = await seat.ask("world.travel", {"destination": destination})
            keys = ("gameId", "bodyGeneration", "frame")
            return reply.get("code") or tuple(reply["session"][key] for key in keys)

        regions = (await seat.ask("world.regions"))["regions"]
        assert [(region["current"], bool(region["locked"])) for region in regions] == [
            (True, False),
            (False, True),
        ]
        assert (await go("hoenn"), await go("johto")) == ("travel_locked", "game_unavailable")
        host.world.rules = replace(host.world.rules, travel_badges=0)
        assert await go("Hoenn") == await go("emerald") == ("emerald", 2, 1)
        assert await go("practice") == ("practice", 3, 11)


async def test_a_mind_is_told_of_the_game_that_it_travelled_to(tmp_path, rom):
    class Traveller(Says):
        async def decide(self, view):
            if not self.views:
                await host.world.travel(host.seat(), "emerald")
            return super().decide(view)

    async with hosting(tmp_path, None, str(rom("emerald"))) as host:
        mind = Traveller(FrameAdvance(frames=1))
        run = await play_out(assemble(await host.body(), {"mind": mind, "turns": 2}))
    assert [(view.game, view.replaced) for view in mind.views] == [
        ("practice", False),
        ("emerald", True),
    ]
    assert read_journal(run.journal)[1]["turn"]["status"] == "rejected"


async def test_the_guide_gets_its_starter_on_a_hosted_firered(tmp_path, rom):
    async with hosting(tmp_path, str(rom("firered"))) as host:
        run = await play_out(assemble(await host.body(), {"mind": "guide", "until": "starter"}))
    assert (run.outcome, run.milestones[-1]) == ("milestone_reached", "starter")


@pytest.mark.parametrize("name", ["practice", "firered", "emerald"])
async def test_the_plain_wire_says_nothing_that_the_whole_observation_does_not(name, rom, state):
    real = name != "practice"
    start = state(name, "in_tall_grass_after_receiving_pokeballs").read_bytes() if real else None
    console = Console(
        game(str(rom(name.replace("firered", "firered_rev1"))) if real else None),
        start,
        "turbo",
        paced=False,
    )
    modes = set()

    class Checking(Explorer):
        def decide(self, view):
            console._live.emulator.load_state(body.emulator.save_state())
            sent = wire.Observed.model_validate(plain.observed("s", console.look()))
            whole, told = view.observation, views.observation(sent)
            modes.add(told.scene.mode)
            assert told.scene.mode == ("battle" if whole.scene.mode.is_battle else whole.scene.mode)
            assert bool(told.overworld) == bool(whole.overworld)
            if told.overworld:
                assert told.overworld.position == whole.overworld.position
                assert (told.overworld.occupants is None) == (name == "emerald")
            if told.menu:
                assert [e.label for e in told.menu.entries] == [e.label for e in whole.menu.entries]
            if told.party and whole.party:
                assert [m.current_hp for m in told.party.members] == [
                    m.current_hp for m in whole.party.members
                ]
            return super().decide(view)

    body = LocalBody(console.game.cartridge, state=start)
    run = await play_out(assemble(body, {"mind": Checking(), "turns": 60}))
    assert {
        line["turn"]["detail"]
        for line in read_journal(run.journal)[1:-1]
        if not line["turn"]["action"]
    } == set()
    assert modes >= {"overworld", "battle"}


async def test_a_seat_has_its_map_and_the_worlds_limits(tmp_path):
    async with hosting(tmp_path, limits=Limits(max_inputs=200, max_frames=5000)) as host:
        body, local = await host.body(), LocalBody(limits=Limits(max_frames=5000))
        local.emulator.load_state(host.seat().console.state())
        for action in map(parse_action, OPENING):
            report = (await body.act(action, await body.observe())).report
            assert report.frames_spent == local.perform(action).frames_spent > 0
        assert body.identity.start["limits"]["maxFramesPerAction"] == 5000
        assert await trio.to_thread.run_sync(body.chart, None) == local.chart(None)
        with pytest.raises(ClankieError, match="Atlantis"):
            await trio.to_thread.run_sync(body.chart, "Atlantis")
        plain_seat = await host.raw("bo")
        assert plain_seat.joined["limits"]["maxFramesPerAction"] == 1800
        assert (await plain_seat.ask("play.map"))["code"] == "not_supported"


async def test_the_errands_work_in_a_seat(tmp_path, rom, state):
    cartridge = str(rom("firered_rev1"))
    staged = Stage(
        clankie.open(cartridge, state=state("firered", "on_land_before_water")), "firered_rev1"
    )
    staged.repel(10_000)
    staged.give(13, 2)
    staged.warp("ViridianCity", 25, 28)
    second = staged.game.observe().party.members[1].nickname
    async with hosting(tmp_path, cartridge, limits=Limits(max_frames=6000)) as host:
        body = await host.body()
        host.seat().take_over(staged.emulator.save_state())

        async def done(kind, **given):
            action = parse_action({"kind": kind, "read_on": True, **given})
            outcome = await body.act(action, await body.observe())
            assert outcome.report.status == "completed", (kind, outcome.report)
            return outcome.after.observation

        await done("set_options", text_speed="fast")
        assert (await done("swap_members", slot=1)).party.members[0].nickname == second
        await done("give_item", item="potion", slot=2)
        await done("heal")
        await done("deposit", slot=0)
        assert second in [it.nickname for it in await trio.to_thread.run_sync(body.boxes)]
        assert (await done("withdraw", name=second)).party.members[-1].nickname == second
