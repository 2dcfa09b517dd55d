"""The guide's whole games: `python benches/guide_runs.py ROM... [--seeds 1-10] [--replay]`."""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

import clankie

MOST_TURNS, MOST_HOURS, MOST_REJECTED, MOST_READING = 3500, 10, 0.01, 0.05
_FRAMES_AN_HOUR = 59.7275 * 3600


def replays(run: clankie.Run) -> bool:
    """In another process, from the journal alone."""
    command = [sys.executable, "-P", "-m", "clankie", "journal", "replay", run.journal, "--json"]
    done = subprocess.run(command, capture_output=True, check=False)
    verdict = json.loads(done.stdout) if done.returncode == 0 else {}
    return (verdict.get("turns"), verdict.get("frameDigest")) == (run.turns, run.frame_digest)


def report(label: str, run: clankie.Run, replay: bool) -> bool:
    """Prints a run's figures, and says whether they are within the bounds."""
    with run.journal.open(encoding="utf-8") as lines:
        turns = [record["turn"] for record in map(json.loads, lines) if record["kind"] == "turn"]
    kinds = Counter((turn.get("action") or {}).get("kind") for turn in turns)
    rejected = sum(turn["outcome"] != "accepted" for turn in turns) / run.turns
    reading, hours = kinds["advance_dialog"] / run.turns, run.frames / _FRAMES_AN_HOUR
    same = not replay or replays(run)
    good = (
        run.outcome == "milestone_reached"
        and run.turns <= MOST_TURNS
        and hours <= MOST_HOURS
        and not kinds["button_press"]
        and rejected < MOST_REJECTED
        and reading < MOST_READING
        and same
    )
    print(
        f"{'ok  ' if good else 'FAIL'} {label}: {run.milestones[-1:]} in {run.turns} turns and",
        f"{hours:.2f} hours, {kinds['button_press']} raw presses, {rejected:.2%} rejected,",
        f"{reading:.2%} advance_dialog" + (f", replays: {same}" if replay else ""),
        flush=True,
    )
    return good


def main(
    roms: list[Path],
    seeds: Annotated[str, typer.Option(help="One seed, or a range such as 1-10.")] = "1-10",
    until: str = "champion",
    state: Annotated[Path | None, typer.Option(help="A savestate to take over.")] = None,
    save: Annotated[Path | None, typer.Option(help="A .sav to take over.")] = None,
    turns: Annotated[int, typer.Option(help="Give up after this many.")] = MOST_TURNS,
    keep: Annotated[Path | None, typer.Option(help="Keep the journals here.")] = None,
    replay: Annotated[bool, typer.Option(help="Also replay each run in another process.")] = False,
) -> None:
    first, _, last = seeds.partition("-")
    good = True
    for rom in roms:
        for seed in range(int(first), int(last or first) + 1):
            with tempfile.TemporaryDirectory() as folder:
                run = clankie.play(
                    rom,
                    mind="guide",
                    until=until,
                    seed=seed,
                    state=state,
                    save=save,
                    turns=turns,
                    journal_dir=keep or folder,
                    checkpoint_dir=folder,
                )
                good &= report(f"{rom.stem} seed {seed}", run, replay)
    raise typer.Exit(not good)


if __name__ == "__main__":
    typer.run(main)
