"""Killing `clankie play --resume` at random moments, and checking what it leaves."""

import random
import re
import subprocess
import sys
import time
from collections import Counter

from clankie.body.checkpoints import Shelf
from clankie.journal import lifecycle
from clankie.journal.reader import Reader, journals_in
from clankie.journal.replay import verify


def kill_repeatedly(folder, kills):
    """Gives counts of what the kills hit."""
    runs, shelf, luck = folder / "runs", Shelf(folder / "saves"), random.Random(6)
    command = [sys.executable, "-P", "-m", "clankie", "play", "--resume", "--mind", "random"]
    command += ["--autosave", "2", "--journal-dir", runs, "--checkpoint-dir", shelf.root]
    tally, checked, newest = Counter(), set(), None
    for number in range(kills):
        earlier = journals_in(runs)
        told = _kill([*command, "--seed", str(number), "--turns", "1000000"], runs, luck)
        begun = journals_in(runs)[len(earlier) :]
        tally["before the header"] += not begun
        for journal in begun:
            reader = Reader(journal)
            turns = [entry.turn.turn for entry in reader.turns()]
            assert turns == list(range(len(turns)))
            assert len(turns) >= told
            assert [fault.problem for fault in reader.faults] in ([], ["cut short"])
            assert reader.header.resumed_from_checkpoint_id == newest
            assert verify(journal).ok
            tally.update(turns=len(turns), torn=reader.fault_count)
        saved = {path.name for path in shelf.root.glob("[!.]*")}
        for name in saved - checked:
            shelf.read(name)
        checked, newest = saved, max(saved, default=None)

    subprocess.run([*command, "--turns", "3"], check=True, capture_output=True)
    *killed, last = map(Reader, journals_in(runs))
    assert last.header.resumed_from_checkpoint_id == newest
    for reader in killed:
        assert lifecycle.ending(reader.path, reader.header.run_id).outcome == "lease_lapsed"
    tally.update({"checkpoints": len(checked), "inside a save": len([*shelf.root.glob(".*")])})
    return tally


def _kill(command, runs, luck):
    """Gives the number of turns that the terminal was told of."""
    before = len([*runs.glob(".events/*")])
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        try:
            while len([*runs.glob(".events/*")]) == before:
                assert process.poll() is None, process.stderr.read()
                time.sleep(0.001)
            # One kill in five lands while the run is being set up.
            early = luck.random() < 0.2
            said = b""
            while not early and not re.search(rb"^ +2 ", said, re.M):
                said += process.stderr.readline()
                assert process.poll() is None, said
            time.sleep(luck.uniform(0, 0.01 if early else 0.15))
        finally:
            process.kill()
        return len(re.findall(rb"^ *\d+ ", said + process.stderr.read(), re.M))
