"""Many emulators in one process, and memory that stays flat however often they are reset."""

import psutil

from clankie.gym import GbaVectorEnv


def test_ten_thousand_resets_of_many_emulators_keep_memory_flat():
    envs = GbaVectorEnv(50, observation="ram", ram=[(0x03000000, 4)], frame_skip=1)

    def resident_after(resets):
        for _ in range(resets // envs.num_envs):
            luck, _ = envs.reset()
            envs.step([0] * envs.num_envs)
        assert len({row.tobytes() for row in luck}) == envs.num_envs
        return psutil.Process().memory_info().rss

    envs.reset(seed=0)
    warm = resident_after(500)
    assert resident_after(10_000) - warm < 2 << 20
