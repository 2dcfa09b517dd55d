"""Real games, opened at other people's states or at moments that the guide plays to."""

import pytest

import clankie
from clankie.minds.guide import Guide
from staging import Stage

CARTRIDGES = {"firered": "firered_rev1", "emerald": "emerald"}


@pytest.fixture(params=CARTRIDGES)
def family(request):
    return request.param


@pytest.fixture
def stage(rom, state):
    """`stage("emerald", "name")` is a `Stage` on the game at that state."""

    def open_at(family, name, **options):
        cartridge = CARTRIDGES[family]
        game = clankie.open(rom(cartridge), state=state(family, name), **{"seed": 1, **options})
        return Stage(game, cartridge)

    return open_at


@pytest.fixture
def roamer(stage):
    """A strong team that nothing interrupts, put on a map."""

    def put(family, *where, **options):
        scene = stage(family, "on_land_before_water", **options)
        scene.beat_all_trainers()
        scene.repel(10_000)
        if scene.hoenn:
            scene.flag(0x12F, on=False)  # FLAG_HAS_MATCH_CALL
        scene.warp(*where)
        return scene

    return put


@pytest.fixture(scope="session")
def guided():
    """`guided(game, done)` lets the guide play until `done(observation)`."""

    def play(game, done, turns=150):
        guide = Guide()
        for _ in range(turns):
            if done(game.observe()):
                return game
            game.act(guide.decide(game.view()).action)
        pytest.fail(f"the guide did not get there in {turns} turns:\n{game.observe()}")

    return play
