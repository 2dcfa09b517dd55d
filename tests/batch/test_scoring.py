"""`clankie bench play`, on the practice cartridge unless a test names another."""

import json
import os
import shutil
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

import pytest

import clankie
from clankie.batch.store import open_store
from clankie.bench.play.competence import Stalls
from clankie.bench.play.entries import enter, open_courses
from clankie.bench.play.goals import map_of
from clankie.bench.play.opening import SCENARIOS
from clankie.bench.play.page import write_page
from clankie.bench.play.referee import Referee, dispute
from clankie.bench.play.scenario import Start
from clankie.bench.play.standings import standings, wilson
from clankie.bench.play.starts import record, start_states
from clankie.body import tape
from clankie.contracts.actions import CATALOGUE
from clankie.minds.guide import Guide
from clankie.run.assembly import run_to_end
from model_server import KEY, ModelServer, decision

BASELINES = ["guide", "explorer", "random"]
WAIT = {"kind": "frame_advance", "frames": 1}


@pytest.fixture(scope="module", autouse=True)
def _private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


def bench(*arguments, status=0):
    command = [sys.executable, "-P", "-m", "clankie", "bench", "play", *map(str, arguments)]
    done = subprocess.run(command, text=True, capture_output=True, timeout=900, check=False)
    assert done.returncode == status, done.stderr
    return done


def report(*arguments, status=0):
    return json.loads(bench(*arguments, "--json", status=status).stdout)


def results(folder):
    return [*map(json.loads, (folder / "results.jsonl").read_text().splitlines())]


def entry(scenario, rom="practice"):
    return enter(open_courses([str(rom)], [scenario]), ["guide"], 1, None, print)[0]


@pytest.fixture
def judge(tmp_path):
    """Plays a scenario in this process. Gives its job, its result and its journal."""

    def play(scenario, mind, rom="practice", **options):
        job = entry(scenario, rom).job
        playthrough = job.prepare(tmp_path, mind=mind, **options)
        referee = Referee(job.scenario, playthrough.body.emulator)
        run = run_to_end(
            playthrough, lambda t: referee.turn_ended(t.past.turn) and playthrough.stop()
        )
        row = {"turns": run.turns, "frames": run.frames, "score": referee.score(run.journal)}
        return job, row, run.journal

    return play


class Script:
    """Takes its actions, and then waits."""

    def __init__(self, *actions):
        self.actions = list(actions)

    def decide(self, view):
        return self.actions.pop(0) if self.actions else WAIT


@pytest.fixture(scope="module")
def baselines(tmp_path_factory):
    folder = tmp_path_factory.mktemp("baselines")
    return folder, report("--seeds", 1, "--out", folder, "--check")


def test_the_baselines_are_ranked_and_every_run_replays(baselines):
    folder, found = baselines
    (cartridge,) = found["cartridges"]
    assert [(mind["rank"], mind["mind"]) for mind in cartridge["minds"]] == [
        *enumerate(BASELINES, 1)
    ]
    guide, explorer, random = cartridge["minds"]
    assert guide["succeeded"] == guide["runs"] == 8 > explorer["succeeded"] > random["succeeded"]
    assert (found["checked"], found["disputed"]) == (24, {})
    assert found == json.loads((folder / "report.json").read_text())

    splits = guide["scenarios"][-1]["splits"]
    assert [split["milestone"] for split in splits] == cartridge["scenarios"][-1]["milestones"]
    assert splits[-1]["turns"] == guide["scenarios"][-1]["turns"]
    assert splits[-1]["gameSeconds"] == guide["scenarios"][-1]["gameSeconds"]
    for unit in "turns", "gameSeconds":
        assert [s[unit] for s in splits] == sorted({s[unit] for s in splits})


def test_every_result_names_its_conditions(baselines):
    sha1 = clankie.Emulator().cartridge.sha1
    for row in results(baselines[0]):
        score, allowed = row["score"], row["score"]["allowed"]
        assert (score["romSha1"], score["game"], score["suiteVersion"]) == (sha1, "practice", 1)
        assert row["timingVersion"] == clankie._core.TIMING_VERSION
        assert (allowed["sees"], allowed["rewind"]) == (["observation", "picture"], False)
        assert allowed["actions"] == [*CATALOGUE]


def test_the_same_command_plays_nothing_and_prints_the_tables(baselines):
    folder, found = baselines
    lines = [line.split() for line in bench("--seeds", 1, "--out", folder).stdout.splitlines()]
    assert ["1", "guide", "8/8", "100%", "68-100%"] in lines
    assert ["earlier", "24"] in lines
    assert json.loads((folder / "report.json").read_text())["cartridges"] == found["cartridges"]


def test_an_altered_result_fails_its_check_in_a_folder_that_has_moved(baselines, tmp_path):
    folder = shutil.copytree(baselines[0], tmp_path / "copy")
    rows = results(folder)
    row = next(r for r in rows if (r["mind"], r["score"]["scenario"]) == ("random", "shopping"))
    row["score"]["verdict"] = "succeeded"
    (folder / "results.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    found = report("--seeds", 1, "--scenario", "shopping", "--out", folder, "--check", status=1)
    assert found["disputed"] == {row["key"]: "the replay gives another verdict"}
    assert found["checked"] == 3


def edits(value):
    """Each value that differs from this one in one place."""
    yield from (None, "x", -1, float("nan"), 10**400, [1], {"x": 1})
    if isinstance(value, dict):
        for key, part in value.items():
            yield {name: kept for name, kept in value.items() if name != key}
            yield from ({**value, key: edit} for edit in edits(part))
    elif isinstance(value, list) and value:
        yield from ([edit, *value[1:]] for edit in edits(value[0]))


def test_an_edited_result_is_either_passed_over_or_reported(baselines, tmp_path):
    played = entry("leave_house")
    (row,) = (row for row in results(baselines[0]) if row["key"] == played.job.key)
    del row["schemaVersion"]
    row["usage"] = {"inputTokens": 1, "outputTokens": 1, "estimatedCostUsd": 0.5}
    with open_store(tmp_path) as store:
        assert store.results.parse(json.dumps(row).encode()) == row
        kept = [*filter(None, (store.results.parse(json.dumps(e).encode()) for e in edits(row)))]
    assert not any(edited.get("score") == {"x": 1} for edited in kept)
    for edited in kept:
        found = standings([played], {played.job.key: edited})
        assert found["cartridges"][0]["minds"][0]["runs"] == 1
        if any(edited.get(key) != row[key] for key in ("score", "usage", "turns", "frames")):
            write_page({**baselines[1], **found}, tmp_path / "page.html")


def test_a_journal_that_is_not_the_runs_own_is_disputed(judge):
    cartridge = clankie.Emulator().cartridge
    job, row, journal = judge("leave_house", Guide())
    assert dispute(job, row, journal, cartridge) is None
    assert "another usage" in dispute(job, {**row, "usage": {"calls": 1}}, journal, cartridge)
    _, lucky, other = judge("leave_house", Guide(), seed=2)
    assert "did not begin at the scenario's start" in dispute(job, lucky, other, cartridge)
    header, _, *rest = journal.read_text().splitlines(keepends=True)
    journal.write_text("".join([header, *rest]))
    assert "turn 0 does not replay" in dispute(job, row, journal, cartridge)
    journal.unlink()
    assert "cannot read" in dispute(job, row, journal, cartridge)


def test_nothing_that_a_mind_says_or_alters_is_success(judge):
    class Boaster:
        def decide(self, view):
            view.observation.milestones.append("left_home")
            return {"action": {"kind": "flee"}, "monologue": "I have left the house."}

    score = judge("leave_house", Boaster())[1]["score"]
    assert (score["verdict"], score["splits"]) == ("unfinished", [])


def test_rewinding_is_refused(judge):
    metrics = judge("leave_house", Script({"kind": "restart_game"}), turns=2)[1]["score"]["metrics"]
    assert (metrics["turnsTaken"], metrics["acceptedActions"]) == (2, 1)


def test_a_wrong_name_ends_the_run(judge):
    _, row, _ = judge(
        "naming", Script({"kind": "enter_text", "text": "ROBIN"}, *[{"kind": "advance_dialog"}] * 3)
    )
    assert row["score"]["verdict"] == "lost"
    assert row["turns"] < 4


@pytest.mark.parametrize("name", ["practice", "firered"])
def test_a_lost_battle_is_no_success_though_it_sets_the_flag(judge, rom, name):
    class Pacifist(Guide):
        def decide(self, view):
            seen = view.observation
            if seen.battle and seen.menu and seen.menu.menu_id == "battle-action-menu":
                weakest = min(seen.battle.moves, key=lambda move: (not move.pp, move.power))
                return {"kind": "use_move", "move": weakest.name}
            return super().decide(view)

    score = judge("rival_battle", Pacifist(), name if name == "practice" else rom(name))[1]["score"]
    assert score["verdict"] == "lost"
    assert [split["milestone"] for split in score["splits"]] == ["battle_started"]


def test_the_metrics_of_a_known_run(judge):
    stairs, mat = ({"kind": "walk_to", "x": x, "y": y} for x, y in [(8, 2), (4, 6)])
    score = judge("leave_house", Script(*[WAIT] * 5, {"kind": "flee"}, stairs, mat))[1]["score"]
    marks = score["metrics"].pop("milestonesReached")
    assert [(mark["milestoneId"], mark["turn"]) for mark in marks] == [
        ("downstairs", 6),
        ("left_home", 7),
    ]
    assert score["metrics"] == {
        "turnsTaken": 8,
        "turnBudget": 20,
        "acceptedActions": 7,
        "acceptedActionRate": 7 / 8,
        "distinctAcceptedActionKeys": 3,
        "longestRepeatedInputRun": 5,
        "targetReached": True,
        "actionsPerMilestone": 3.5,
        "distinctTiles": 3,
        "maps": ["willow-hollow/home-2f", "willow-hollow/home-1f", "willow-hollow"],
        "turnsSinceNewTile": 0,
        "actionsPerNewTile": 3.5,
        "longestStallTurns": 6,
        "resolvedStallWindows": 1,
        "unresolvedStallTurns": None,
        "coherence": None,
    }
    assert [name for name, passed in score["checks"].items() if passed is False] == [
        "notRepeatOnly"
    ]


@pytest.mark.parametrize(
    ("counts", "milestone_at", "resolved", "open_for"),
    [
        ([1, 2, 3, 0], None, 0, None),
        ([1, 2, 3, 4, 5], None, 0, 5),
        ([1, 2, 3, 4, 5], 5, 1, None),
        ([1, 2, 3, 4, 5, 6], 5, 1, 4),
    ],
)
def test_stall_windows(counts, milestone_at, resolved, open_for):
    stalls = Stalls()
    for count in counts:
        stalls.note(count, milestone=count == milestone_at)
    assert (stalls.longest, stalls.resolved, stalls.open_for) == (max(counts), resolved, open_for)


@pytest.mark.parametrize(("successes", "runs"), [(0, 5), (5, 5), (3, 10), (81, 263)])
def test_an_intervals_ends_are_where_the_score_test_rejects(successes, runs):
    low, high = wilson(successes, runs)
    assert 0 <= low <= successes / runs <= high <= 1
    assert low < high
    for end in {low, high} - {0, 1}:
        deviations = abs(successes / runs - end) / (end * (1 - end) / runs) ** 0.5
        assert deviations == pytest.approx(1.96, abs=0.005)


def test_seeds_that_play_alike_count_once_and_a_success_is_told_and_linked(tmp_path):
    found = report("--scenario=naming", "--mind=guide", "--seeds=4", "--out", tmp_path)
    [mind] = found["cartridges"][0]["minds"]
    assert (mind["succeeded"], mind["distinctRuns"], mind["interval"]) == (4, 1, [*wilson(1, 1)])
    assert {row["outcome"] for row in results(tmp_path)} == {"goal_reached"}
    for result in mind["scenarios"][0]["results"]:
        assert f'href="{result["report"]}"' in (tmp_path / "report.html").read_text()
        assert "goal reached" in (tmp_path / result["report"]).read_text()


def test_a_start_may_lie_just_before_a_place():
    cartridge = clankie.Emulator().cartridge
    start = Start(lambda seen: map_of(seen) == "willow-hollow/workshop", just_before=True)
    [leg] = record(cartridge, {"door": start})
    game = clankie.open()
    tape.run(game.emulator, leg["input"])
    assert (game.observe().free, map_of(game.observe())) == (True, "willow-hollow")


@pytest.mark.parametrize("name", ["firered", "emerald"])
def test_the_first_gym_of_suite_2(rom, name):
    found = report(rom(name), "--suite=2", "--scenario=gym_1", "--seeds=1", "--check")
    scores = {mind["mind"]: mind["succeeded"] for mind in found["cartridges"][0]["minds"]}
    assert (found["suiteVersion"], scores["guide"], scores["random"]) == (2, 1, 0)


def test_a_crash_counts_against_a_mind_and_a_missing_run_does_not():
    entries = enter(open_courses([], ["naming"]), ["guide", "random"], 2, None, print)
    key = entries[0].job.key
    crash = {"key": key, "seed": 1, "outcome": "failed", "turns": None, "frames": None}
    crashed, absent = standings(entries, {key: crash})["cartridges"][0]["minds"]
    assert (crashed["runs"], crashed["failed"], crashed["successRate"]) == (1, 1, 0)
    assert (absent["runs"], absent["successRate"], absent["rank"]) == (0, None, 2)


def test_a_models_tokens_cost_and_sight_are_reported_and_its_name_stays_text(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with ModelServer("openai") as server:
        server.script = [decision("walk_to", {"x": x, "y": y}) for x, y in [(8, 2), (4, 6)]]
        mind = f"openai:<script>x base_url={server.url} sight=text price=3,15,3"
        found = report(
            "--mind", mind, "--scenario", "leave_house", "--seeds", 1, "--out", tmp_path, "--check"
        )
        assert "Go downstairs and leave the house." in server.text(0)
    (model,) = found["cartridges"][0]["minds"]
    assert model["allowed"]["sees"] == ["observation"]
    assert [(split["tokens"], split["costUsd"]) for split in model["scenarios"][0]["splits"]] == [
        (1050, pytest.approx(0.00375)),
        (2100, pytest.approx(0.0075)),
    ]
    assert model["perMilestone"]["costUsd"] == pytest.approx(0.00375)

    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.append(tag), texts.append
    parser.feed(Path(found["page"]).read_text("utf-8"))
    assert (tags.count("script"), tags.count("svg")) == (0, 5)
    assert mind in texts


def test_start_states_are_made_once_and_always_the_same(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    cartridge, made = clankie.Emulator().cartridge, []

    def states():
        paths = start_states(cartridge, SCENARIOS["practice"], lambda: made.append(True))
        return {path: path.read_bytes() for path in paths.values()}

    first = states()
    assert (len(first), states(), len(made)) == (7, first, 1)
    *_, damaged, lost = first
    damaged.write_bytes(first[damaged][:100])
    lost.unlink()
    assert (states(), len(made)) == (first, 2)
    assert damaged.is_relative_to(tmp_path)


def test_the_starts_of_this_suite_version_have_not_moved():
    """With other starts, old scores would no longer compare."""
    found = {}
    for name, path in start_states(
        clankie.Emulator().cartridge, SCENARIOS["practice"], print
    ).items():
        seen = clankie.open(state=path).observe()
        if at := seen.overworld and seen.overworld.position:
            found[name] = (at.map_id, at.x, at.y, [member.level for member in seen.party.members])
    assert found == (
        {
            "leave_house": ("willow-hollow/home-2f", 4, 4, []),
            "shopping": ("willow-hollow", 5, 7, []),
            "starter": ("willow-hollow", 5, 7, []),
            "rival_battle": ("willow-hollow/workshop", 4, 4, [5, 4]),
            "ledges": ("fern-trail", 11, 21, [6, 4]),
            "gym": ("fern-trail/lantern-tower", 3, 6, [7, 4]),
        }
    )


@pytest.mark.parametrize(
    ("rom_name", "scenario", "mind", "complaint"),
    [
        ("practice", "forest", "guide", "no scenario 'forest' here: use naming, "),
        ("nowhere.gba", "gym", "guide", "nowhere.gba"),
        ("practice", "gym", "gide", "no mind is called 'gide'"),
        ("practice", "gym", "", "no mind is called ''"),
        ("practice", "gym", "guide rewind=true", "cannot choose its rewind"),
        ("practice", "gym", "guide turns=9000", "cannot choose its turns"),
        ("practice", "gym", "guide sigth=text", "did you mean 'sight'"),
        ("practice", "gym", "guide 'sight", "no closing quotation"),
    ],
)
def test_bad_input_is_named(rom_name, scenario, mind, complaint):
    with pytest.raises(clankie.ClankieError, match=complaint):
        enter(open_courses([rom_name], [scenario]), [mind], 1, None, print)


def test_a_cartridge_that_is_not_decoded_is_refused(tmp_path):
    image = Path(clankie.__file__).with_name("practice.gba").read_bytes()
    (tmp_path / "hack.gba").write_bytes(image[:0x1000] + b"hack" + image[0x1004:])
    with pytest.raises(clankie.ClankieError, match="no scenarios for"):
        open_courses([str(tmp_path / "hack.gba")], [])


@pytest.mark.parametrize("name", ["firered", "emerald"])
def test_the_ranking_on_a_real_game(rom, name, tmp_path):
    """The whole suite with CLANKIE_SLOW_TESTS, and otherwise its first scenarios."""
    quick = [
        "--scenario=naming",
        "--scenario=leave_house",
        "--scenario=pokemon_center",
        "--seeds=1",
    ]
    chosen = [] if os.environ.get("CLANKIE_SLOW_TESTS") else quick
    found = report(rom(name), *chosen, "--out", tmp_path, "--check")
    guide, explorer, random = minds = found["cartridges"][0]["minds"]
    assert [mind["mind"] for mind in minds] == BASELINES
    assert guide["succeeded"] > explorer["succeeded"] > random["succeeded"]
    assert all(scenario["succeeded"] for scenario in guide["scenarios"])
