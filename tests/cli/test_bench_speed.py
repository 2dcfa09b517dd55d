import json
import sys

import pytest
from typer.testing import CliRunner

import clankie
from clankie.bench.speed.measure import Result, mean_ratio, measure
from clankie.bench.speed.workloads import make_workloads
from clankie.cli import app

SCENES = ["indoors", "route", "battle", "dialog"]


@pytest.fixture
def bench(monkeypatch):
    for peer in ("stable_retro", "mgba", "mgba.log"):
        monkeypatch.setitem(sys.modules, peer, None)
    return lambda *arguments: CliRunner().invoke(app, ["bench", "speed", "--rounds=1", *arguments])


def test_without_peers_it_measures_both_speeds_on_every_scene(bench):
    results = json.loads(bench("--json").stdout)["results"]
    assert [(r["workload"], r["framesPerPicture"]) for r in results] == [
        (scene, pace) for scene in SCENES for pace in (16, 4, 1)
    ]
    assert all(r["framesPerSecond"].keys() == {"turbo", "accurate"} for r in results)
    assert all(r["againstFasterPeer"] == {"turbo": None, "accurate": None} for r in results)


def test_an_unknown_cartridge_is_measured_from_power_on(bench, tmp_path):
    (tmp_path / "idle.gba").write_bytes(b"\xfe\xff\xff\xea".ljust(256, b"\0"))
    printed = bench(str(tmp_path / "idle.gba")).stdout
    assert "opening" in printed
    assert "pip install stable-retro mgba" in printed


@pytest.mark.parametrize("name", ["firered", "emerald"])
def test_the_guide_finds_every_scene(name, rom):
    assert [workload.name for workload in make_workloads(rom(name))] == SCENES


def test_a_libretro_core_plays_the_same_scenes(bench, data_file):
    core = data_file("peers/gpsp_libretro.so")
    results = json.loads(bench("--json", f"--libretro={core}").stdout)["results"]
    assert all(r["framesPerSecond"]["libretro"] > 0 for r in results[:3])


def test_a_file_that_is_no_core_is_named(tmp_path):
    (tmp_path / "core.so").write_text("not a library")
    with pytest.raises(clankie.ClankieError, match=r"core\.so"):
        measure(None, [], 1, tmp_path / "core.so")


def test_ratios_are_against_the_faster_peer():
    results = [
        Result("one", 16, {"turbo": 80, "stable-retro": 5, "mgba": 10}, ()),
        Result("two", 16, {"turbo": 20, "stable-retro": 10}, ("mgba",)),
        Result("two", 1, {"turbo": 1, "mgba": 10}, ()),
    ]
    assert mean_ratio(results, "turbo", 16) == pytest.approx(4)
