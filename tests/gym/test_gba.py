import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode

import clankie
from clankie.gym import GbaEnv, GbaVectorEnv

LUCK = 0x03000000
RIGHT = 4


@pytest.fixture(scope="module")
def bedroom():
    with clankie.open() as game:
        game.advance_dialog()
        game.select("start")
        game.advance_dialog()
        game.enter_text("Ada")
        return game.emulator.save_state()


@pytest.mark.parametrize(
    "settings",
    [{}, {"observation": "grey", "size": (84, 84)}, {"observation": "ram"}],
    ids=["rgb", "small grey", "ram"],
)
def test_gymnasium_accepts_it(bedroom, settings):
    check_env(gymnasium.make("clankie/Gba-v0", state=[bedroom, None], **settings).unwrapped)


def test_a_step_holds_and_then_releases_its_buttons(bedroom):
    env = GbaEnv(state=bedroom, frame_skip=40, hold_frames=20, actions=[["RIGHT", "b"]])
    env.reset()
    twin = env.emulator.fork()
    twin.run(20, ["right", "b"])
    twin.run(20)
    seen, reward, terminated, truncated, info = env.step(0)
    assert np.array_equal(seen, twin.screen)
    assert env.emulator.state_digest() == twin.state_digest()
    assert (reward, terminated, truncated, info) == (0, False, False, {"frame": twin.frame})


@pytest.mark.parametrize("size", [(160, 240), (80, 120), (84, 84), (1, 1)])
@pytest.mark.parametrize("observation", ["rgb", "grey"])
def test_a_smaller_picture_is_the_mean_of_the_pixels_covered(bedroom, observation, size):
    env = GbaEnv(state=bedroom, observation=observation, size=size)
    seen, _ = env.reset()
    expected = env.emulator.screen.astype(float)
    for axis, parts in enumerate(size):
        edges = np.arange(parts + 1) * expected.shape[axis] // parts
        lengths = np.diff(edges).reshape(-1, *[1] * (2 - axis))
        expected = np.add.reduceat(expected, edges[:-1], axis) / lengths
    if observation == "grey":
        expected = expected @ [0.299, 0.587, 0.114]
    assert seen.shape == expected.shape
    assert np.abs(seen - expected).max() < 1.5


def test_ram_is_the_stretches_asked_for(bedroom):
    env = GbaEnv(state=bedroom, observation="ram", ram=[(LUCK, 8), (0x080000A0, 4)])
    env.reset()
    seen = env.step(RIGHT)[0]
    assert seen.tobytes() == env.emulator.read(LUCK, 8) + env.emulator.read(0x080000A0, 4)


def test_luck_is_written_only_after_a_seed_and_differs_by_episode(bedroom):
    env = GbaEnv(state=bedroom, observation="ram", ram=[(LUCK, 4)])
    luck = [env.reset(seed=seed)[0].tobytes() for seed in (None, None, 1, None, 1, None)]
    assert luck[0] == luck[1] == clankie.open(state=bedroom).emulator.read(LUCK, 4)
    assert luck[2:4] == luck[4:]
    assert len(set(luck)) == 3


def count(emulator, memo):
    memo["steps"] = memo.get("steps", 0) + 1
    return memo["steps"]


def episodic(bedroom):
    return {
        "state": [bedroom, None],
        "size": (40, 60),
        "reward": count,
        "terminated": lambda emulator, memo: emulator.frame == 8,
        "max_episode_steps": 3,
    }


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_the_native_vector_is_gymnasiums_own_but_for_speed(bedroom, mode):
    settings = episodic(bedroom)
    ours = gymnasium.make_vec("clankie/Gba-v0", 5, threads=3, autoreset_mode=mode, **settings)
    theirs = gymnasium.make_vec("clankie/Gba-v0", 5, "sync", {"autoreset_mode": mode}, **settings)
    assert isinstance(ours, GbaVectorEnv)
    assert data_equivalence(ours.reset(seed=7), theirs.reset(seed=7), exact=True)
    ours.action_space.seed(0)
    steps = []
    for _ in range(20):
        actions = ours.action_space.sample()
        steps.append(ours.step(actions))
        assert data_equivalence(steps[-1], theirs.step(actions), exact=True)
    _, rewards, terminations, truncations, _ = zip(*steps, strict=True)
    assert (np.max(rewards), np.any(terminations), np.any(truncations)) == (3, True, True)


def test_without_autoreset_an_ended_episode_waits_for_its_reset():
    envs = GbaVectorEnv(2, autoreset_mode="Disabled", max_episode_steps=1)
    envs.reset()
    envs.step([0, 0])
    assert envs.reset(options={"reset_mask": [True, False]})[1]["frame"].tolist() == [0, 4]
    with pytest.raises(clankie.ClankieError, match="console 1 has ended"):
        envs.step([0, 0])


@pytest.mark.parametrize("count", [None, 3])
def test_a_pickled_environment_goes_on_from_where_it_was(bedroom, count):
    settings = episodic(bedroom)
    env = GbaVectorEnv(count, **settings) if count else GbaEnv(**settings)
    action = [RIGHT] * count if count else RIGHT
    env.reset(seed=2)
    env.step(action)
    twin = pickle.loads(pickle.dumps(env))
    for _ in range(4):
        assert data_equivalence(env.step(action), twin.step(action), exact=True)
    assert data_equivalence(env.reset(), twin.reset(), exact=True)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"frameskip": 2}, "frameskip"),
        ({"frame_skip": 0}, "frame_skip"),
        ({"hold_frames": 5}, "more than the 4 frames"),
        ({"actions": ["x"]}, 'unknown button "x"'),
        ({"actions": []}, "actions"),
        ({"size": (161, 10)}, "size"),
        ({"observation": "ram", "ram": [(0x01000000, 4)]}, "readable"),
        ({"ram": [(LUCK, 4)]}, "observation='ram'"),
        ({"state": []}, "empty list"),
        ({"state": "missing.ss1"}, "cannot read the state"),
        ({"reward": 3}, "reward"),
        ({"num_envs": 0}, "num_envs"),
        ({"autoreset_mode": "later"}, "NextStep"),
    ],
)
def test_bad_settings_name_their_cause(settings, cause):
    with pytest.raises(clankie.ClankieError, match=cause):
        GbaVectorEnv(**settings)


@pytest.mark.parametrize("actions", [[0], [0, 11], [-1, 0], [0.5, 0], 0])
def test_bad_actions_run_nothing(actions):
    envs = GbaVectorEnv(2)
    with pytest.raises(clankie.ClankieError, match="call reset"):
        envs.step([0, 0])
    envs.reset()
    with pytest.raises(clankie.ClankieError, match="action"):
        envs.step(actions)
    assert [emulator.frame for emulator in envs.emulators] == [0, 0]


def test_an_array_of_actions_for_one_console_is_refused():
    env = GbaEnv()
    env.reset()
    with pytest.raises(clankie.ClankieError, match="an action is a number"):
        env.step(np.array([0, 1]))
