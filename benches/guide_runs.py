"""The guide from power-on to the first badge: `python benches/guide_runs.py ROM...`."""

import json
import sys
import tempfile
from pathlib import Path

import clankie

SEEDS = range(1, 6)


def report(rom: Path, seed: int, journals: str) -> bool:
    run = clankie.play(
        rom, mind="guide", until="first_badge", seed=seed, turns=900, journal_dir=journals
    )
    with run.journal.open(encoding="utf-8") as lines:
        records = [record for record in map(json.loads, lines) if record["kind"] == "turn"]
    turns = [record["turn"] for record in records]
    decided = [
        {part["kind"]: part["data"] for part in record["evidence"]["decision"]["observations"]}
        for record in records
    ]
    rival = next((n for n, t in enumerate(turns, 1) if "rival_battle" in t["milestones"]), None)
    print(
        f"{rom.stem} seed {seed}: {run.outcome} in {run.turns} turns (rival_battle in {rival}),",
        f"{sum(turn['outcome'] != 'accepted' for turn in turns)} rejected,",
        f"{sum(turn['action']['kind'] == 'button_press' for turn in turns)} raw presses,",
        f"{sum(seen['scene']['mode'] == 'unknown' for seen in decided)} on an unknown screen",
        flush=True,
    )
    return run.outcome == "milestone_reached"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        reached = [report(Path(rom), seed, folder) for rom in sys.argv[1:] for seed in SEEDS]
    sys.exit(0 if reached and all(reached) else 1)
