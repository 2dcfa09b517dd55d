"""Killing `clankie play --resume` at random moments, and checking what it leaves."""

import multiprocessing
import os
import random
import re
import sys
import time
from collections import Counter

from clankie.body.checkpoints import CheckpointStore
from clankie.cli import main
from clankie.journal import eventlog
from clankie.journal.reader import Reader, journals_in
from clankie.journal.replay import verify

# Forking spares each child its imports, which would be most of the time.
if sys.platform == "win32":
    _CHILDREN = multiprocessing.get_context("spawn")
else:
    _CHILDREN = multiprocessing.get_context("forkserver")
    _CHILDREN.set_forkserver_preload(["pytest", "clankie.run.assembly", "clankie.cli.progress"])


def kill_repeatedly(folder, kills):
    """Gives counts of what the kills hit."""
    runs, shelf, luck = folder / "runs", CheckpointStore(folder / "saves"), random.Random(6)
    command = ["play", "--resume", "--mind", "random"]
    command += ["--autosave", "2", "--journal-dir", runs, "--checkpoint-dir", shelf.root]
    tally, checked, newest, terminal = Counter(), set(), None, folder / "terminal"
    for number in range(kills):
        earlier = journals_in(runs)
        told = _kill([*command, "--seed", str(number), "--turns", "1000000"], runs, terminal, luck)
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

    (process := _start([*command, "--turns", "3"], terminal)).join()
    assert process.exitcode == 0, terminal.read_text("utf-8")
    *killed, last = map(Reader, journals_in(runs))
    assert last.header.resumed_from_checkpoint_id == newest
    for reader in killed:
        assert eventlog.ending(reader.path, reader.header.run_id).outcome == "lease_lapsed"
    tally.update({"checkpoints": len(checked), "inside a save": len([*shelf.root.glob(".*")])})
    return tally


def _start(arguments, terminal):
    terminal.write_bytes(b"")
    process = _CHILDREN.Process(target=_clankie, args=([*map(str, arguments)], terminal))
    process.start()
    return process


def _clankie(arguments, terminal):
    sys.argv = ["clankie", *arguments]
    with terminal.open("ab") as file:
        for descriptor in (1, 2):
            os.dup2(file.fileno(), descriptor)
    main()


def _kill(arguments, runs, terminal, luck):
    """Gives the number of turns that the terminal was told of."""

    def told():
        return len(re.findall(rb"^ *\d+ ", terminal.read_bytes(), re.M))

    # One kill in five lands while the run is being set up.
    early, before = luck.random() < 0.2, len([*runs.glob(".events/*")])
    process = _start(arguments, terminal)
    try:
        while len([*runs.glob(".events/*")]) == before if early else told() < 3:
            assert process.is_alive(), terminal.read_text("utf-8")
            time.sleep(0.001 if early else 0.02)
        time.sleep(luck.uniform(0, 0.01 if early else 0.15))
    finally:
        process.kill()
        process.join()
    assert process.exitcode < 0
    return told()
