import gzip
import hashlib
import json
import os
from pathlib import Path

import pytest

import clankie
from builders import Says, ScriptedBody, free, read_journal
from clankie import ClankieError, Decision
from clankie.body.checkpoints import CheckpointStore
from clankie.contracts import (
    AdvanceDialog,
    FrameAdvance,
    LoadCheckpoint,
    RestartGame,
    SaveCheckpoint,
)
from clankie.run.playthrough import Playthrough
from originals import forms

WAIT, READ, SAVE = FrameAdvance(frames=30), AdvanceDialog(), SaveCheckpoint(label="here")
LOAD = LoadCheckpoint(checkpoint_id="here")


@pytest.fixture
def shelf(tmp_path):
    return CheckpointStore(tmp_path / "saves")


@pytest.fixture
def play(shelf, tmp_path):
    def run(*answers, **options):
        mind = Says(*answers)
        defaults = {"mind": mind, "turns": len(answers), "checkpoint_dir": shelf.root}
        result = clankie.play(journal_dir=tmp_path / "runs", **defaults | options)
        return result, [line.get("turn", line) for line in read_journal(result.journal)], mind.views

    return run


def labels(shelf):
    return [checkpoint.label for checkpoint in shelf.newest_first()]


def test_a_rewind_saves_the_present_and_keeps_the_notes(play, shelf):
    noted = Decision(action=READ, notes="learnt later")
    _, lines, views = play(WAIT, SAVE, noted, LOAD, WAIT, autosave=0)
    assert views[4].observation == views[1].observation != views[3].observation
    assert views[4].notes == "learnt later"
    assert labels(shelf) == ["before-rewind", "here"]
    assert f"saved as {lines[4]['checkpointId']}" in lines[4]["effect"]

    back = LoadCheckpoint(checkpoint_id=lines[4]["checkpointId"])
    assert play(back, WAIT)[2][1].observation == views[3].observation


def test_a_rewind_journals_the_state_that_it_loaded(play):
    run, lines, views = play(WAIT, SAVE, READ, LOAD, WAIT)
    [step] = lines[4]["input"]
    emulator = clankie.Emulator()
    emulator.load_state(gzip.decompress((run.journal.parent / step["state"]["path"]).read_bytes()))
    assert (emulator.screen == views[4].screen).all()
    emulator.run(30)
    assert emulator.digest() == run.frame_digest


def test_a_resumed_run_carries_on_as_an_unbroken_one_would(play):
    first, _, _ = play(Decision(action=READ, notes="n", objective="o"), WAIT, seed=3)
    second, lines, views = play(WAIT, resume=True, seed=3)
    unbroken, _, _ = play(READ, WAIT, WAIT, seed=3, profile="other")
    assert lines[0]["resumedFromCheckpointId"] == first.checkpoint_id
    assert lines[0]["start"]["input"] == []
    assert (views[0].notes, views[0].objective) == ("n", "o")
    assert second.frame_digest == unbroken.frame_digest


def test_with_no_checkpoint_a_journey_goes_on_from_its_last_journaled_turn(play):
    play(Decision(action=WAIT, notes="ours", objective="go on"), WAIT, autosave=0)
    play(Decision(action=WAIT, notes="theirs"), autosave=0, profile="other")
    (resumed,), (fresh,) = (play(WAIT, autosave=0, resume=wish)[2] for wish in (True, False))
    assert (resumed.notes, resumed.objective) == ("ours", "go on")
    assert (fresh.notes, fresh.objective) == (None, None)


def test_a_restart_goes_to_power_on_even_in_a_resumed_run(play):
    start = play(READ)[2][0].observation
    _, lines, views = play(RestartGame(), WAIT, resume=True)
    assert views[1].observation == start != views[0].observation
    assert lines[1]["effect"].startswith("restarted the game; the game as it was is saved as")


def test_autosaves_come_at_their_interval_and_at_the_end(play, shelf):
    _, lines, _ = play(*[WAIT] * 5, autosave=2)
    assert ["checkpointId" in line for line in lines[1:-1]] == [False, True, False, True, False]
    assert labels(shelf) == ["asked-play", "autosave", "autosave"]
    modes = {path.stat().st_mode & 0o777 for path in shelf.root.glob("*/*")}
    assert modes == {0o600}


def test_the_listing_is_of_this_journey_and_counts_what_it_leaves_out(play):
    play(SAVE, profile="other")
    _, lines, _ = play(LoadCheckpoint(), *[SAVE] * 8, LoadCheckpoint())
    assert lines[1]["effect"].endswith("no checkpoints yet")
    assert lines[10]["effect"].count("-here-") == 6
    assert lines[10]["effect"].endswith("and 2 older")


def test_a_run_can_switch_checkpoints_off(play, shelf):
    _, lines, views = play(SAVE, LOAD, RestartGame(), rewind=False, autosave=0)
    assert {line["detail"].split(":")[1] for line in lines[1:-1]} == {"checkpoints_unavailable"}
    assert "save_checkpoint" not in views[0].actions
    assert not shelf.root.exists()


async def test_a_body_without_a_journey_has_no_checkpoints():
    mind = Says(SAVE)
    await Playthrough(ScriptedBody(free()), mind, mind_name="test", turns=2).play()
    assert mind.views[1].history[0].effect.endswith("cannot save, load or restart")


def rewrite(folder, **changes):
    receipt = folder / "checkpoint.json"
    receipt.write_text(json.dumps(json.loads(receipt.read_text()) | changes))


def garble(folder, state=b"junk"):
    (folder / "savestate.gz").write_bytes(junk := gzip.compress(state, 1))
    rewrite(folder, savestateSha256=hashlib.sha256(junk).hexdigest())


def relink(folder):
    folder.symlink_to(folder.rename(folder.parent.parent / "elsewhere"))


@pytest.mark.parametrize(
    ("damage", "code"),
    [
        (lambda folder: (folder / "savestate.gz").write_bytes(b"x"), "savestate_corrupt"),
        (lambda folder: (folder / "checkpoint.json").write_text("{"), "receipt_mismatch"),
        (lambda folder: rewrite(folder, schemaVersion=9), "receipt_mismatch"),
        (lambda folder: rewrite(folder, checkpointId="other"), "receipt_mismatch"),
        (lambda folder: rewrite(folder, romSha256="0" * 64), "rom_mismatch"),
        (lambda folder: folder.rename(folder.with_name(".gone")), "not_found"),
        (lambda folder: rewrite(folder, label="x" * 70_000), "receipt_mismatch"),
        (garble, "savestate_corrupt"),
        (lambda folder: garble(folder, bytes(5 << 20)), "savestate_corrupt"),
        (relink, "directory_unsafe"),
    ],
)
def test_a_bad_checkpoint_is_refused_and_resume_passes_over_it(play, shelf, damage, code):
    sound, bad = play(WAIT)[0].checkpoint_id, play(READ)[0].checkpoint_id
    damage(shelf.root / bad)
    _, lines, views = play(LoadCheckpoint(checkpoint_id=bad), WAIT, resume=True, autosave=0)
    assert lines[0]["resumedFromCheckpointId"] == sound
    assert lines[1]["detail"].startswith(f"failed:checkpoint_{code}:")
    assert views[1].observation == views[0].observation
    assert "before-rewind" not in labels(shelf)
    with pytest.raises(ClankieError, match=bad):
        play(WAIT, resume=bad)


def test_a_receipt_is_read_in_every_form(play, shelf):
    saved = play(Decision(action=WAIT, notes="Café 🎮"))[0].checkpoint_id
    receipt, clean = shelf.root / saved / "checkpoint.json", shelf.read(saved)
    assert clean[0].continuity.notes == "Café 🎮"
    for form, contents in forms(receipt.read_text("utf-8")).items():
        receipt.write_bytes(contents)
        assert shelf.read(saved) == clean, form


def test_an_id_is_never_a_path(play):
    _, lines, _ = play(LoadCheckpoint(checkpoint_id="../saves"))
    assert lines[1]["detail"].startswith("failed:checkpoint_id_invalid:")


def test_the_originals_checkpoints_load(play, shelf):
    saved = shelf.root / play(READ)[0].checkpoint_id
    state = gzip.decompress((saved / "savestate.gz").read_bytes())
    (saved / "savestate.gz").unlink()
    (saved / "savestate.ss1").write_bytes(state)
    digest = hashlib.sha256(state).hexdigest()
    rewrite(saved, schemaVersion=1, savestateSha256=digest, coreWasmSha256="0" * 64)
    assert play(WAIT, resume=True)[1][0]["resumedFromCheckpointId"] == saved.name


def test_a_checkpoint_appears_whole_or_not_at_all(play, shelf, monkeypatch):
    visible, write = [], Path.write_bytes

    def watched(path, contents):
        visible.extend(name for name in os.listdir(shelf.root) if name[0] != ".")  # noqa: PTH208
        return write(path, contents)

    monkeypatch.setattr(Path, "write_bytes", watched)
    play(SAVE, autosave=0)
    assert (visible, labels(shelf)) == ([], ["here"])


def test_a_chosen_folder_that_cannot_be_written_is_refused_before_play(play, shelf, tmp_path):
    shelf.root.write_text("in the way")
    with pytest.raises(ClankieError, match=r"cannot write a checkpoint in '.*saves'"):
        play(WAIT)
    assert list(tmp_path.glob("runs/*.jsonl")) == []
    assert play(WAIT, autosave=0)[0].turns == 1


def test_an_unwritable_shelf_costs_saves_and_blocks_rewinds_but_not_the_run(
    play, tmp_path, monkeypatch
):
    (tmp_path / "home").write_text("in the way")
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "home"))
    run, lines, views = play(READ, RestartGame(), WAIT, autosave=1, checkpoint_dir=None)
    assert lines[2]["detail"].startswith("failed:checkpoint_not_written:")
    assert views[2].observation == views[1].observation
    assert (run.outcome, lines[-1]["savesLost"]) == ("budget_exhausted", 4)
