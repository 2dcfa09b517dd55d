"""What the play loop may count on, whichever body it has."""

import ast
from contextlib import asynccontextmanager
from pathlib import Path

import pytest

import clankie.loop
from builders import Says, read_journal
from clankie.body.local import LocalBody
from clankie.contracts.actions import CATALOGUE
from clankie.contracts.parsing import parse_action
from clankie.loop.effects import effect_line
from clankie.run.assembly import assemble, play_out
from clankie.world import wire
from worlds import OPENING, hosting

KINDS = {"local": None, "hosted": wire.FULL_HARNESS, "plain wire": wire.PLAIN_HARNESS}


@asynccontextmanager
async def opened(kind, folder):
    if kind == "local":
        body = LocalBody()
        body.emulator.run(1)
        yield body
    else:
        async with hosting(folder) as host:
            yield await host.body(KINDS[kind])


@pytest.fixture(params=KINDS)
async def body(request, tmp_path):
    async with opened(request.param, tmp_path) as body:
        yield body


@pytest.fixture
async def at_home(body):
    for action in OPENING:
        assert (await do(body, **action))[0].report.status == "completed"
    await do(body, kind="advance_dialog")
    return body


async def do(body, **action):
    action = parse_action(action)
    deed = await body.act(action, await body.observe())
    return deed, effect_line(action, deed.report, deed.before.observation, deed.after.observation)


async def test_it_says_what_it_is_and_takes(body):
    identity = body.identity
    assert (identity.game, identity.environment_id) == ("practice", "practice")
    assert set(wire.ACTIONS) <= set(identity.actions) <= set(CATALOGUE)
    assert (await body.observe()).provenance["body"] == identity.venue


async def test_observing_costs_no_time_and_gives_the_same_sight(body):
    first = await body.observe()
    assert await body.observe() is first
    assert first.picture.pixels.shape == (160, 240, 3)
    assert first.picture.png().startswith(b"\x89PNG")


async def test_a_deed_spans_exactly_the_frames_that_it_reports(at_home):
    (report, before, after), effect = await do(
        at_home, kind="button_press", button="left", repeat=2
    )
    assert (report.status, report.inputs_spent, report.frames_spent) == ("completed", 2, 96)
    assert after.observation.frame - before.observation.frame == 96
    assert report.screen_changed == (before.picture.digest != after.picture.digest)
    assert effect.startswith("moved from")
    assert await at_home.observe() is after


async def test_a_walk_counts_tiles_and_presses_apart(at_home):
    start = (await at_home.observe()).observation.overworld.position
    (report, _, after), effect = await do(at_home, kind="walk_to", x=start.x + 2, y=start.y)
    assert (report.stop_reason, report.walk.steps, report.inputs_spent < 3) == ("arrived", 2, True)
    assert after.observation.overworld.position.x == start.x + 2
    assert effect.startswith(f"walked 2 tiles and arrived at ({start.x + 2}, {start.y})")


async def test_stairs_lead_to_another_map(at_home):
    (report, _, after), effect = await do(at_home, kind="walk_to", x=8, y=2)
    assert (report.status, report.stop_reason) == ("completed", "warped")
    assert after.observation.overworld.position.map_id == "willow-hollow/home-1f"
    assert "and entered" in effect


@pytest.mark.parametrize(
    ("action", "code"),
    [
        ({"kind": "walk_to", "x": 0, "y": 0}, "walk_target_impassable"),
        ({"kind": "walk_to", "x": 90, "y": 3}, "walk_target_outside_map"),
        ({"kind": "select_menu_entry", "entryId": "yes"}, "menu_not_open"),
        ({"kind": "enter_text", "text": "Bo"}, "naming_screen_not_open"),
        ({"kind": "advance_dialog"}, "dialog_not_open"),
    ],
)
async def test_a_rejection_runs_not_one_frame(at_home, action, code):
    frame = (await at_home.observe()).observation.frame
    (report, _, _), effect = await do(at_home, **action)
    assert (report.status, report.refusal.code, report.frames_spent) == ("rejected", code, 0)
    assert effect.startswith("rejected, nothing ran — ")
    assert (await at_home.observe()).observation.frame == frame


async def test_a_choice_is_told_by_its_label_and_a_missing_one_is_refused(body):
    await do(body, kind="advance_dialog")
    entry = (await body.observe()).observation.menu.entry("start")
    missing, _ = await do(body, kind="select_menu_entry", entryId="fly")
    assert missing.report.refusal.code == "menu_entry_not_found"
    deed, effect = await do(body, kind="select_menu_entry", entryId=entry.label.lower())
    assert deed.report.selection.confirmed
    assert effect.startswith(f"chose {entry.label}")


async def test_a_run_is_journaled_with_every_stage(body):
    mind = Says(*OPENING)
    run = await play_out(assemble(body, {"mind": mind, "turns": 4}))
    header, *turns, summary = read_journal(run.journal)
    assert (header["venue"], summary["turnsTaken"]) == (body.identity.venue, 4)
    assert mind.views[0].actions == body.identity.actions
    for turn in turns:
        for stage in ("decision", "immediatePreAction", "postAction"):
            provenance = turn["evidence"][stage]["provenance"]
            assert provenance.get("bodyGeneration") == (1 if header["venue"] == "world" else None)
    assert turns[3]["turn"]["effect"].startswith('typed "Ada" and confirmed it')


async def test_the_explorer_plays_the_same_game_on_either_body(tmp_path):
    stories = []
    for kind in ("local", "hosted"):
        async with opened(kind, tmp_path) as body:
            run = await play_out(assemble(body, {}))
        effects = [line["turn"]["effect"] for line in read_journal(run.journal)[1:-1]]
        stories.append((effects, run.frames, run.frame_digest, run.milestones[-1]))
    assert stories[0] == stories[1]
    assert stories[0][-1] == "complete"


def test_the_loop_cannot_tell_the_bodies_apart():
    telling = {"venue", "LocalBody", "HostedBody", "Live", "Seated", "clankie.body.local"}
    for path in Path(clankie.loop.__path__[0]).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            names = {getattr(node, field, None) for field in ("id", "attr", "name", "module")}
            assert not names & telling, path
            assert not any(str(name).startswith("clankie.world") for name in names), path
