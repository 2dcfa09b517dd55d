import gzip
import hashlib
import json
import re
import shutil
import stat

import pytest

import clankie
from builders import Says, ScriptedBody, free, read_journal, refused, report, seen, world
from clankie.contracts import AdvanceDialog, FrameAdvance
from clankie.journal.places import default_directory
from clankie.run.playthrough import Playthrough

WAIT = FrameAdvance(frames=1)


async def journal(body, turns, mind=None, on_turn=None, **options):
    playthrough = Playthrough(body, mind or Says(WAIT), mind_name="test", turns=turns, **options)
    return (await playthrough.play(on_turn)).journal


def stored(path, reference):
    contents = (path.parent / reference["path"]).read_bytes()
    assert len(contents) == reference["byteLength"]
    assert hashlib.sha256(contents).hexdigest() == reference["sha256"]
    return contents


async def test_a_turn_has_three_causal_stages_and_a_checkable_digest():
    after = seen("dialog", text="Café", overworld=world(2))
    path = await journal(ScriptedBody(free(), (report("choice_open"), after)), 1)
    header, line, summary = read_journal(path)
    assert re.fullmatch(rf"\d{{4}}(-\d\d){{2}}T(\d\d-){{3}}\d{{3}}Z-{header['runId']}", path.stem)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert [part["schemaVersion"] for part in (header, line, summary)] == [3, 2, 2]
    assert header["producer"]["name"] == "clankie"

    turn, evidence = line["turn"], line["evidence"]
    assert (turn["outcome"], turn["status"]) == ("accepted", "completed")
    assert turn["stopReason"] == "choice_open"
    stages = [evidence[name] for name in ("decision", "immediatePreAction", "postAction")]
    assert [s["observations"][1]["data"]["position"]["x"] for s in stages] == [1, 1, 2]
    assert [o["kind"] for o in stages[2]["observations"]] == ["scene", "overworld", "dialog"]
    canonical = json.dumps(
        stages[0]["observations"], sort_keys=True, ensure_ascii=False, separators=(",", ":")
    )
    assert turn["observationSha256"] == hashlib.sha256(canonical.encode()).hexdigest()
    assert turn["framebufferSha256"] == hashlib.sha256(bytes(240 * 160 * 3)).hexdigest()


async def test_a_refusal_keeps_its_raw_code():
    path = await journal(ScriptedBody(free(), (refused("dialog_not_open"), free())), 1)
    line = read_journal(path)[1]
    assert line["turn"]["outcome"] == "rejected_by_adapter"
    assert line["turn"]["detail"] == "failed:dialog_not_open:it cannot be"
    assert line["evidence"]["actionResult"]["result"]["errorCode"] == "dialog_not_open"


async def test_a_mind_cannot_alter_the_record_of_what_it_saw():
    class Vandal:
        def decide(self, view):
            view.observation.overworld.occupants.clear()
            return WAIT

    path = await journal(ScriptedBody(free(people=[(2, 2)])), 1, Vandal())
    assert read_journal(path)[1]["evidence"]["decision"]["observations"][1]["data"]["occupants"]


async def test_screenshots_have_reasons():
    yard = seen(overworld=world(map_id="yard"), milestones=["key"])
    script = [free(), free(), seen("dialog", text="Hi"), yard, yard]
    body = ScriptedBody(free(), *((report(), step) for step in script))
    aims = [{"action": WAIT, "objective": objective} for objective in "aaaab"]
    path = await journal(body, 26, Says(*aims, None, WAIT))
    pictures = {
        index: line["screenshot"]
        for index, line in enumerate(read_journal(path)[1:])
        if "screenshot" in line
    }
    assert {index: picture["reasons"] for index, picture in pictures.items()} == {
        0: ["initial"],
        2: ["scene_change"],
        3: ["scene_change", "map_change", "noteworthy"],
        4: ["objective_change"],
        5: ["failure"],
        16: ["objective_change"],  # It is retired.
        25: ["interval"],
        26: ["terminal"],
    }
    assert pictures[0]["path"] == f".screenshots/{path.stem}/turn-000000-initial.png"
    assert all(stored(path, picture).startswith(b"\x89PNG") for picture in pictures.values())


async def test_screenshots_stop_at_63_and_the_rest_are_counted():
    path = await journal(ScriptedBody(free(), (refused("dialog_not_open"), free())), 70)
    assert len(list((path.parent / ".screenshots" / path.stem).iterdir())) == 64
    assert read_journal(path)[-1]["screenshotsSkipped"] == 7


async def test_an_overlong_line_is_dropped_whole_and_counted(caplog):
    speech = report("dialog_closed", transcript=["x" * 300_000])
    body = ScriptedBody(free(), (speech, free()), (speech, free()), (report(), free()))
    _, line, summary = read_journal(await journal(body, 3, Says(AdvanceDialog())))
    assert (line["turn"]["turn"], summary["recordsLost"]) == (2, 2)
    first, total = caplog.messages
    assert "over the limit" in first
    assert total.startswith("2 records")


async def test_a_lost_screenshot_costs_neither_the_line_nor_the_run(tmp_path):
    def spoil(turn):
        shutil.rmtree(tmp_path / ".screenshots")
        (tmp_path / ".screenshots").touch()

    path = await journal(ScriptedBody(free()), 1, on_turn=spoil, journal_dir=tmp_path)
    summary = read_journal(path)[-1]
    assert "screenshot" not in summary
    assert summary["recordsLost"] == 1


async def test_an_unwritable_folder_is_refused_before_play(tmp_path):
    (tmp_path / "file").touch()
    body = ScriptedBody(free())
    with pytest.raises(clankie.ClankieError, match="cannot write a journal in"):
        await journal(body, 1, journal_dir=tmp_path / "file")
    assert body.actions == []


def test_the_folder_follows_the_environment(monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", "")
    assert str(default_directory()) == "~/.local/state/clankie/gba-play"
    monkeypatch.setenv("XDG_STATE_HOME", "/state")
    assert str(default_directory()) == "/state/clankie/gba-play"
    monkeypatch.setenv("CLANKIE_GBA_PLAY_JOURNAL_DIR", "/runs")
    assert str(default_directory()) == "/runs"


@pytest.mark.parametrize("frames_before", [0, 200])
def test_the_start_and_the_raw_input_replay_a_run(frames_before):
    earlier = clankie.Emulator()
    if frames_before:
        earlier.run(frames_before)
    run = clankie.play(seed=7, turns=40, state=earlier.save_state() if frames_before else None)
    header, *lines, _ = read_journal(run.journal)

    start = header["start"]
    emulator = clankie.Emulator(speed=start["speed"])
    if start["state"]:
        emulator.load_state(gzip.decompress(stored(run.journal, start["state"])))
    names = ["a", "b", "select", "start", "right", "left", "up", "down", "r", "l"]

    def feed(steps):
        for step in steps:
            if "address" in step:
                emulator.write(step["address"], step["value"].to_bytes(4, "little"))
            else:
                held = [name for bit, name in enumerate(names) if step["buttons"] >> bit & 1]
                emulator.run(step["frames"], held)

    assert start["input"]
    feed(start["input"])
    for line in lines:
        feed(line["turn"]["input"])
        assert emulator.digest() == line["evidence"]["postAction"]["frameDigest"]
    assert (emulator.digest(), emulator.frame) == (run.frame_digest, frames_before + run.frames)
