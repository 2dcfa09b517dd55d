"""The environment that decodes the game in Rust, and starts where it is told."""

import pickle

import gymnasium
import numpy as np
import pytest

import clankie
from clankie.gym import Exploration, GbaEnv, GbaVectorEnv

WAYS = ["left", "right", "down"]


@pytest.fixture(scope="module")
def bedroom():
    game = clankie.open()
    game.advance_dialog()
    game.select("start", read_on=True)
    game.enter_text("Ada", read_on=True)
    return game


def test_the_arrays_are_what_a_game_observes(bedroom):
    envs = gymnasium.make_vec("clankie/Gba-v0", 2, decoded=True, actions=WAYS, frame_skip=24)
    envs.reset(options={"state": bedroom.emulator.save_state()})
    *_, infos = envs.step([0, 1])
    for index, emulator in enumerate(envs.emulators):
        here = clankie.open(state=emulator.save_state()).observe().overworld.position
        told = envs.map_id(infos["map"][index]), infos["x"][index], infos["y"][index]
        assert told == (here.map_id, here.x, here.y)
    assert infos["x"][0] < infos["x"][1]


def test_a_state_goes_to_some_consoles_and_a_bad_one_to_none(bedroom):
    envs, state = GbaVectorEnv(2, decoded=True), bedroom.emulator.save_state()
    _, infos = envs.reset(options={"state": [None, state]})
    assert infos["frame"].tolist() == [0, bedroom.emulator.frame]
    with pytest.raises(clankie.ClankieError):
        envs.reset(options={"state": [state, b"no state"]})
    assert [each.frame for each in envs.emulators] == infos["frame"].tolist()
    with pytest.warns(UserWarning, match="sate"):
        envs.reset(options={"sate": state})


def test_exploring_pays_once_for_each_tile_also_after_pickling(bedroom):
    state = bedroom.emulator.save_state()
    env = GbaEnv(
        state=state, actions=WAYS, frame_skip=40, hold_frames=12, reward=Exploration(tile=1)
    )
    env.reset()
    there = env.step(1)[1]
    env = pickle.loads(pickle.dumps(env))
    assert [there, *(env.step(way)[1] for way in (0, 1))] == [1, 0, 0]


def test_observations_combine(bedroom):
    parts = ["grey", "decoded", "visited"]
    env = GbaEnv(state=bedroom.emulator.save_state(), observation=parts, size=(40, 60), radius=2)
    seen, _ = env.reset()
    assert [seen[part].shape for part in parts] == [(40, 60, 1), (20,), (5, 5)]
    assert seen in env.observation_space
    assert np.argwhere(seen["visited"]).tolist() == [[2, 2]]


def test_minus_one_is_no_limit_on_steps():
    envs = gymnasium.make_vec("clankie/Gba-v0", 1, max_episode_steps=-1)
    envs.reset()
    assert not envs.step([0])[3].any()


def test_badges_and_levels_of_a_real_game(rom, state):
    start = state("emerald", "on_land_before_water")
    _, info = GbaEnv(rom("emerald"), state=start, decoded=True).reset()
    seen = clankie.open(rom("emerald"), state=start).observe()
    assert info["badges"] == seen.trainer.badges == 8
    assert info["levels"].tolist() == [member.level for member in seen.party.members]
