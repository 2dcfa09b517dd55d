"""The manual's examples that take minutes."""

import re
import time
from pathlib import Path

import pytest


def code(page, languages):
    text = (Path(__file__).parents[1] / "docs" / page).read_text("utf-8")
    return "".join(re.findall(rf"^```(?:{languages})\n(.*?)^```$", text, re.M | re.S))


def test_the_hunt_for_a_shiny_starter(rom, state, figure, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("firered.gba").symlink_to(rom("firered_rev1"))
    Path("table.ss1").symlink_to(state("firered", "in_front_of_starter_pokemon_table"))
    hunt, names = code("python.md", "py"), {"met": set()}
    exec(f"{hunt}    met.add(trial.inspect().party[0].personality)", names)
    assert len(names["met"]) > 1990
    title = f"Lines of the hunt, which found {len(names['shiny'])}"
    assert figure(title, hunt.count("\n"), "", at_most=20)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("seed", [11, 12, 13])
def test_ppo_beats_random_play(seed, figure, tmp_path, monkeypatch):
    pytest.importorskip("stable_baselines3")
    pytest.importorskip("matplotlib")
    monkeypatch.chdir(tmp_path)
    names, began = {}, time.perf_counter()
    exec(code("tutorial-train.md", "py|python").replace("SEED = 1", f"SEED = {seed}"), names)
    minutes = (time.perf_counter() - began) / 60
    scores = f"{names['trained']:.1f} against {names['by_chance']:.1f}"
    ratio = names["trained"] / names["by_chance"]
    assert figure(f"PPO against chance, seed {seed} ({scores})", ratio, "×", at_least=1.5)
    assert figure(f"Training, seed {seed}", minutes, " minutes", at_most=10)
    assert (tmp_path / "curve.png").exists()
