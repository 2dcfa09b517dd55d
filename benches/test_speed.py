"""The emulator against its peers. Every target is a ratio within one run."""

import os
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import pytest

import clankie
from clankie.bench.speed.measure import mean_ratio, measure, play
from clankie.bench.speed.runners import LIBRETRO, PEERS, open_runners
from clankie.bench.speed.workloads import EARLY, HELD_OUT, LATE, STEP, make_workloads
from clankie.body import tape
from clankie.journal.reader import Reader

GAMES = {"firered": "FireRed", "emerald": "Emerald"}
ROUNDS = 5


@pytest.fixture
def report(capsys):
    def say(line):
        with capsys.disabled():
            print(f"\n{line}", end=" ")

    return say


@pytest.fixture(autouse=True)
def _needs_a_peer():
    pytest.importorskip("stable_retro")


def seconds(work, clock=time.thread_time):
    began = clock()
    work()
    return clock() - began


def children_time():
    return sum(os.times()[2:4])


@cache
def indoors(cartridge):
    return make_workloads(cartridge)[0]


def in_play(cartridge):
    emulator = clankie.Emulator(cartridge)
    emulator.load_state(indoors(cartridge).state)
    emulator.run(600, "left")
    return emulator


@pytest.mark.parametrize("runner", ["turbo", "accurate", *PEERS])
@pytest.mark.parametrize("game", ["practice", *GAMES])
def test_walking_indoors_in_steps_of_16(game, runner, rom, benchmark):
    cartridge = None if game == "practice" else rom(game)
    workload = indoors(cartridge)
    with open_runners(cartridge) as runners:
        if runner not in runners:
            pytest.skip(f"{runner} is not installed")
        runners[runner].begin(workload)
        state = runners[runner].save()
        benchmark.group = game
        picture = benchmark.pedantic(
            lambda: play(runners[runner], workload, STEP),
            setup=lambda: runners[runner].load(state),
            rounds=ROUNDS,
        )
    assert picture.std() > 0


@pytest.mark.parametrize(
    ("scenes", "fewest"), [(EARLY | LATE, 7), (HELD_OUT, 3)], ids=["profiled", "held_out"]
)
def test_frame_rates(scenes, fewest, rom, data_file, report, figure):
    results = []
    for game in GAMES:
        workloads = make_workloads(rom(game), scenes)
        assert len(workloads) >= fewest, "the guide did not find the scenes"
        for result in measure(rom(game), workloads, ROUNDS, data_file("peers/gpsp_libretro.so")):
            results.append(result)
            rates = ", ".join(f"{name} {rate:,.0f}" for name, rate in result.rates.items())
            rates += "".join(f", {name} strayed" for name in result.left_out)
            report(f"{game} {result.workload}, 1 in {result.frames_per_picture} drawn: {rates}")
    ratios = (r.ratio("turbo", PEERS) for r in results if r.frames_per_picture == STEP)
    rows = [
        ("`turbo` against gpSP, one picture in 16", ("turbo", STEP, [LIBRETRO]), 6),
        ("One in 4", ("turbo", 4, [LIBRETRO]), 4.5),
        ("Every frame", ("turbo", 1, [LIBRETRO]), 3.5),
        ("`turbo` against stable-retro, one picture in 16", ("turbo", STEP, PEERS), 10),
        ("Every frame", ("turbo", 1, PEERS), 2),
        ("`accurate` against stable-retro, one picture in 16", ("accurate", STEP, PEERS), 2),
    ]
    passes = [figure(name, mean_ratio(results, *of), "×", at_least=n) for name, of, n in rows]
    worst = min(filter(None, ratios))
    assert figure("`turbo`'s worst scene against stable-retro, one in 16", worst, "×", at_least=6)
    assert all(passes)


@pytest.mark.parametrize("game", GAMES)
def test_the_guides_run_against_its_bare_input(game, rom, figure, tmp_path):
    began = time.process_time()
    run = clankie.play(
        rom(game), mind="guide", until="champion", seed=1, turns=3500, journal_dir=tmp_path
    )
    played = time.process_time() - began
    steps = [vars(it) for entry in Reader(run.journal).turns() for it in entry.turn.input or ()]
    emulator = clankie.Emulator(rom(game))
    bare = seconds(lambda: tape.run(emulator, steps))
    assert (run.outcome, emulator.digest()) == ("milestone_reached", run.frame_digest)
    name = f"The guide's run to Champion, against its input alone: {GAMES[game]}"
    assert figure(name, played / bare, "×", at_most=1.3)


def test_two_threads(rom, figure):
    first = in_play(rom("firered"))

    def walk(emulator):
        for step in range(1000):
            emulator.run(STEP, "left" if step & 2 else "right")
            assert emulator.screen.size

    def wall_time(count):
        with ThreadPoolExecutor(count) as pool:
            emulators = [first.fork() for _ in range(count)]
            return seconds(lambda: list(pool.map(walk, emulators)), time.perf_counter)

    gain = statistics.median(2 * wall_time(1) / wall_time(2) for _ in range(2 * ROUNDS + 1))
    assert figure("Two emulators on two threads, against one", gain, "×", at_least=1.8)


@pytest.mark.parametrize("game", GAMES)
def test_restoring_a_state(game, rom, report, figure):
    emulator, workload = in_play(rom(game)), indoors(rom(game))
    states = [emulator.save_state()]
    emulator.run(100, "right")
    states.append(emulator.save_state())
    restores, frames = [], {}
    with open_runners(rom(game)) as runners:
        for _ in range(ROUNDS):
            restores.append(seconds(lambda: [emulator.load_state(s) for s in states * 500]) / 1000)
            for name in runners.keys() & PEERS:
                runners[name].load(workload.state)
                spent = seconds(lambda name=name: runners[name].step(200, ("left",)))
                frames.setdefault(name, []).append(spent / 200)
    restore, frame = statistics.median(restores), min(map(statistics.median, frames.values()))
    report(f"{game}: restoring takes {restore * 1e6:.0f} µs, a peer frame {frame * 1e6:.0f} µs")
    name = f"Restoring a state, against one peer frame: {GAMES[game]}"
    assert figure(name, restore / frame, "×", at_most=0.1)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("game", GAMES)
def test_memory_of_a_further_emulator(game, rom, figure, tmp_path):
    (tmp_path / "state").write_bytes(in_play(rom(game)).save_state())
    # A new process, whose heap has no room to spare. Pss counts a shared page once.
    script = """if True:
        import re, sys, clankie
        def used():
            pages = re.search(r"Pss: +(\\d+)", open("/proc/self/smaps_rollup").read())
            tables = re.search(r"VmPTE:\\s+(\\d+)", open("/proc/self/status").read())
            return (int(pages[1]) + int(tables[1])) * 1024
        def another():
            emulator = clankie.Emulator(sys.argv[1])
            emulator.load_state(sys.argv[2])
            emulator.run(200, "right")
            return emulator
        kept = [another() for _ in range(20)]
        before = used()
        kept += [another() for _ in range(100)]
        print((used() - before) / 100e6)
    """
    command = [sys.executable, "-c", script, rom(game), tmp_path / "state"]
    megabytes = float(subprocess.check_output(command))
    assert figure(f"Memory for each further emulator: {GAMES[game]}", megabytes, " MB", at_most=3)


def test_native_execution_pays_for_its_compiling(rom, report, figure, tmp_path, monkeypatch):
    command = [sys.executable, "-m", "clankie", "play", rom("firered"), "--json"]
    command += ["--mind=guide", "--until=first_badge", f"--journal-dir={tmp_path}"]
    spent = {}
    for native in "10":
        monkeypatch.setenv("CLANKIE_NATIVE", native)
        spent[native] = seconds(lambda: subprocess.check_output(command), children_time)
    report(f"a cold run to the first badge: {spent['1']:.1f} s, {spent['0']:.1f} s interpreted")
    name = "A cold run to FireRed's first badge, against the same run interpreted"
    assert figure(name, spent["1"] / spent["0"], "×", at_most=1)
