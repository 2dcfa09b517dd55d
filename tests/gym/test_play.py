import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

import clankie
from clankie.contracts.text import MINIMAP_LEGEND
from clankie.emulator import PRACTICE_CARTRIDGE
from clankie.gym import PlayEnv
from clankie.minds.guide import Guide

OPENING = [
    {"kind": "advance_dialog"},
    {"kind": "select_menu_entry", "entry_id": "start"},
    {"kind": "enter_text", "text": "Ada"},
    {"kind": "walk_to", "x": 8, "y": 2},
    {"kind": "walk_to", "x": 4, "y": 6},
]
TO_THE_BEDROOM = [0, 1, 0, 2]


def test_gymnasium_accepts_it():
    check_env(gymnasium.make("clankie/Play-v0").unwrapped)


def test_gymnasium_accepts_it_on_a_real_game(rom):
    check_env(gymnasium.make("clankie/Play-v0", rom=rom("emerald")).unwrapped)


def test_a_milestone_is_the_reward_and_may_end_the_episode():
    env = PlayEnv(actions=OPENING, until="left_home")
    env.reset(seed=1)
    steps = [env.step(action) for action in [*TO_THE_BEDROOM, 3, 4]]
    assert [step[1:3] for step in steps] == [(0, False)] * 5 + [(1, True)]
    assert all(step[0] in env.observation_space for step in steps)
    arrays, *_, info = steps[-1]
    world = info["observation"].overworld
    at = world.position
    assert arrays["position"][1:3].tolist() == [at.x, at.y]
    assert arrays["milestones"].tolist() == [1, 0, 0, 0, 0, 0]
    assert np.all(arrays["opponent"] == -1)
    symbols = [*MINIMAP_LEGEND, None]
    assert [[symbols[tile] for tile in row] for row in arrays["minimap"]] == [
        [world.minimap.at(at.x + dx, at.y + dy) for dx in range(-12, 13)] for dy in range(-12, 13)
    ]


def test_a_battle_shows_the_party_and_the_opponent():
    game, guide = clankie.open(), Guide()
    while not game.observe().battle:
        game.act(guide.decide(game.view()))
    arrays, info = PlayEnv(state=game.emulator.save_state()).reset()
    lead, foe = info["observation"].party.members[0], info["observation"].battle.opponent
    assert arrays["party"][0, :4].tolist() == [lead.species_id, lead.level, *[lead.max_hp] * 2]
    assert arrays["party"][2].tolist() == [-1] * 5
    assert arrays["opponent"].tolist() == [foe.species_id, foe.level, 100, 0]


def test_a_pickled_environment_goes_on_with_the_users_callables():
    env = PlayEnv(
        actions=OPENING,
        reward=lambda game, memo: game.emulator.read(0x03000000, 1)[0],
        terminated=lambda game, memo: game.observe().free,
    )
    env.reset(seed=3)
    env.step(0)
    twin = pickle.loads(pickle.dumps(env))
    for action in TO_THE_BEDROOM[1:]:
        step = env.step(action)
        assert data_equivalence(step, twin.step(action), exact=True)
    assert step[1:3] == (env.game.emulator.read(0x03000000, 1)[0], True)


def test_bad_settings_name_their_cause():
    for settings, cause in [
        ({"until": "champion"}, "no milestone 'champion'"),
        ({"actions": [{"kind": "fly"}]}, "no action has the kind 'fly'"),
        ({"rom": PRACTICE_CARTRIDGE.read_bytes().replace(b"\0", b"\1", 1)}, "use clankie/Gba-v0"),
    ]:
        with pytest.raises(clankie.ClankieError, match=cause):
            PlayEnv(**settings)
