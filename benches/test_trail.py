"""The trail after 200 kills, to the first badge, and over 100,000 turns (1 GB of disk)."""

import json
import os
import statistics
import subprocess
import sys
import time
from itertools import islice
from types import SimpleNamespace

import psutil
import pytest

import clankie
from clankie.minds.explorer import Explorer
from clankie.run.assembly import prepare, run_to_end
from crashing import kill_repeatedly

KILLS = int(os.environ.get("CLANKIE_BENCH_KILLS", 200))
TURNS = int(os.environ.get("CLANKIE_BENCH_TURNS", 100_000))
EVALUATE = """
import json, sys, time, psutil
from clankie.cli import app
import clankie.cli.journal_text
start = time.process_time()
app(["journal", "eval", sys.argv[1], "--json"], standalone_mode=False)
seconds = time.process_time() - start
print(json.dumps([seconds, psutil.Process().memory_info().rss]), file=sys.stderr)
"""


class Pacer:
    """Gets into the game, and then does the same things for ever, in words that are always new."""

    def __init__(self):
        self.explorer, self.inside = Explorer(0), False

    def decide(self, view):
        self.inside = self.inside or view.observation.free
        if not self.inside:
            return self.explorer.decide(view)
        button = ("left", "right", "b", None)[view.turn % 4]
        action = {"kind": "button_press", "button": button} if button else {"kind": "flee"}
        words = f"this is turn {view.turn}"
        return {"action": action, "monologue": words, "objective": words, "notes": words}


def evaluated(journal):
    """CPU seconds without imports, and resident bytes."""
    command = [sys.executable, "-c", EVALUATE, journal]
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
    return json.loads(done.stderr)


def test_kills_lose_no_settled_turn_and_spoil_no_checkpoint(tmp_path, capsys):
    tally = kill_repeatedly(tmp_path, KILLS)
    with capsys.disabled():
        print(f"\n{KILLS} kills: {dict(tally)}")


@pytest.mark.parametrize("game", ["firered", "emerald"])
def test_the_guides_run_to_the_first_badge_replays_in_another_process(rom, game, tmp_path, capsys):
    run = clankie.play(rom(game), mind="guide", until="first_badge", seed=1, journal_dir=tmp_path)
    assert "first_badge" in run.milestones
    command = [sys.executable, "-P", "-m", "clankie", "journal", "replay", run.journal, "--json"]
    verdict = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    with capsys.disabled():
        print(f"\n{game}: {verdict}")
    replayed = verdict["turns"], verdict["frames"], verdict["frameDigest"]
    assert replayed == (run.turns, run.frames, run.frame_digest)


def test_a_long_run_stays_flat_and_is_evaluated_in_linear_time(tmp_path, capsys, figure):
    tenth, marks = TURNS // 10, []

    def mark(turn):
        if (turn.past.turn + 1) % tenth == 0:
            rss = psutil.Process().memory_info().rss
            marks.append(SimpleNamespace(seconds=time.process_time(), rss=rss))

    playthrough = prepare(
        None, mind=Pacer(), turns=TURNS, journal_dir=tmp_path, checkpoint_dir=tmp_path / "saves"
    )
    run = run_to_end(playthrough, mark)
    short = tmp_path / "tenth.jsonl"
    with run.journal.open("rb") as whole, short.open("wb") as part:
        part.writelines(islice(whole, tenth + 1))
    before, (seconds, rss), *after = map(evaluated, (short, run.journal, short, short))
    short_seconds, short_rss = map(statistics.median, zip(before, *after, strict=True))
    run.journal.unlink()

    early, late = ((marks[i].seconds - marks[i - 1].seconds) / tenth for i in (1, 9))
    with capsys.disabled():
        print(
            f"\na turn: {early * 1e3:.2f} ms in the second tenth, {late * 1e3:.2f} ms in the last"
            f"\nplaying: {marks[0].rss / 1e6:.1f} MB after a tenth, "
            f"{marks[9].rss / 1e6:.1f} MB after all"
            f"\nevaluating: {short_seconds:.1f} s and {short_rss / 1e6:.1f} MB for a tenth, "
            f"{seconds:.1f} s and {rss / 1e6:.1f} MB for all: {seconds / short_seconds:.1f}×"
        )
    assert (run.turns, run.records_lost) == (TURNS, 0)
    ratios = {
        "A turn's time in the last tenth, against the second": (late / early, 1.25),
        "Memory at the end, against after a tenth": (marks[9].rss / marks[0].rss, 1.05),
        "Time to evaluate it, against a tenth of it": (seconds / short_seconds, 12),
        "Memory to evaluate it, against a tenth of it": (rss / short_rss, 1.05),
    }
    passes = [figure(name, ratio, "×", at_most=most) for name, (ratio, most) in ratios.items()]
    assert all(passes)
