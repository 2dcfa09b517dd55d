"""Places on the practice cartridge, each reached by play, and an audit of every action taken."""

import functools
import itertools
from pathlib import Path

import pytest

import clankie

SEED = 1
MOST_TURNS = 40


def fight(game, pick=max):
    """Plays the battle out with the strongest moves (or with `min`, the weakest)."""
    result = game.advance_dialog()
    for _ in range(MOST_TURNS):
        seen = result.observation
        if seen.battle is None:
            return result
        if seen.menu.menu_id == "party-menu":
            result = game.switch_to(next(m.slot for m in seen.party.members if m.current_hp))
        else:
            usable = [move for move in seen.battle.moves if move.pp]
            result = game.use_move(pick(usable, key=lambda move: move.power).name)
    pytest.fail("the battle did not end")


def repeat(step, until):
    """A step that is taken until the observation after it satisfies `until`."""

    def steps(game):
        for _ in range(MOST_TURNS):
            step(game)
            if until(game.observe()):
                return
        pytest.fail(f"stuck on {game.observe()}")

    return steps


def cross_grass(game):
    if game.walk_to(10, 15).observation.battle:
        fight(game)


def pace_grass(game):
    game.walk_to(4 if game.observe().overworld.position.x > 4 else 12, 17)


def walk(x, y):
    return lambda game: game.walk_to(x, y)


def talk(x, y):
    return lambda game: game.interact(x, y)


def select(entry):
    return lambda game: game.select(entry)


def read(game):
    return game.advance_dialog()


def press_a(game):
    return game.press("a", hold_frames=2)


# Each place: the one that it is reached from, and the steps that lead on from there.
PLACES = {
    "title": (None, [read]),
    "introduction": ("title", [select("start")]),
    "keyboard": ("introduction", [read]),
    "bedroom": ("keyboard", [lambda game: game.enter_text("Ada")]),
    "telescope": ("bedroom", [talk(5, 2)]),
    "home": ("bedroom", [walk(8, 2)]),
    "town": ("home", [talk(3, 3), walk(4, 6)]),
    "shop": ("town", [walk(5, 13)]),
    "counter": ("shop", [talk(4, 2)]),
    "wares": ("counter", [select("buy")]),
    "workshop": ("town", [walk(16, 6)]),
    "starters": ("workshop", [talk(4, 3), select("yes")]),
    "fanfare": ("starters", [select("cindle"), select("yes")]),
    "town with a team": ("fanfare", [read, walk(4, 6)]),
    "challenged": ("town with a team", [walk(10, 1)]),
    "match text": ("challenged", [read]),
    "match": ("match text", [read]),
    "hurt": ("match", [lambda game: game.use_move("HUM")]),
    "fainted": (
        "match",
        [repeat(lambda game: game.use_move("STARE"), lambda seen: seen.scene.mode == "menu")],
    ),
    "gate": ("match", [fight]),
    "trail": ("gate", [walk(10, -1)]),
    "wild": ("trail", [repeat(pace_grass, lambda seen: seen.battle), read]),
    "crossroads": ("trail", [repeat(cross_grass, lambda seen: seen.overworld.position.y == 15)]),
    "tower": ("crossroads", [walk(11, 5)]),
    "hall": ("town", [talk(16, 17), select("no"), read, walk(16, 16)]),
    "brief plate": ("hall", [walk(6, 11), lambda game: game.press("left", hold_frames=2)]),
    "long plate": ("hall", [walk(8, 11), lambda game: game.press("right", hold_frames=2)]),
    "counting sheep": ("hall", [walk(1, 3), lambda game: game.press("up", 2), press_a]),
    "dawdling": ("hall", [walk(3, 3), lambda game: game.press("up", 2), press_a]),
    "riddle": ("hall", [walk(5, 3), lambda game: game.press("up", 2), press_a]),
    "sticky menu": ("hall", [talk(9, 2)]),
    "shy menu": ("hall", [talk(11, 2)]),
    "guest book": ("hall", [talk(13, 2)]),
}


@functools.cache
def state_at(place):
    start, steps = PLACES[place]
    with clankie.open(state=start and state_at(start), seed=SEED) as game:
        for step in steps:
            step(game)
        return game.emulator.save_state()


def audit(game, limits):
    """Makes `game` check each result's counts against the emulator and the recorded input."""
    act = game.act

    def audited(*action, **parameters):
        emulator = game.emulator
        frame, picture, state = emulator.frame, emulator.digest(), emulator.save_state()
        result = act(*action, **parameters)
        holds = [item for item in result.input if "buttons" in item]
        masks = [0, *(hold["buttons"] for hold in holds)]
        presses = sum((now & ~before).bit_count() for before, now in itertools.pairwise(masks))

        assert result.frames_spent == emulator.frame - frame <= limits.max_frames
        assert result.frames_spent == sum(hold["frames"] for hold in holds)
        assert result.inputs_spent == presses <= limits.max_inputs
        assert result.screen_changed == (emulator.digest() != picture)
        assert masks[-1] == 0, "a button was left held"
        assert (result.status == "rejected") == (emulator.save_state() == state)
        return result

    game.act = audited
    return game


@pytest.fixture
def at():
    """`at("town", max_inputs=3)` is an audited game at that place, under those limits."""

    def resume(place, seed=SEED, **bounds):
        limits = clankie.Limits(**bounds)
        return audit(clankie.open(state=state_at(place), seed=seed, limits=limits), limits)

    return resume


@pytest.fixture
def trials():
    """`trials(step, ..., max_inputs=3)` is an audited game on the tests' image, after the steps."""

    def play(*steps, **bounds):
        image, limits = Path(__file__).parents[1] / "trials.gba", clankie.Limits(**bounds)
        game = clankie.open(image)
        game.advance_dialog()
        for step in steps:
            assert game.act(step).status == "completed"
        state = game.emulator.save_state()
        return audit(clankie.open(image, state=state, limits=limits), limits)

    return play


@pytest.fixture(name="fight")
def fight_fixture():
    return fight


@pytest.fixture
def summary():
    """`summary(result)` is its status, stop reason, presses, and the tile that it ended on."""

    def summarise(result):
        overworld = result.observation.overworld
        tile = overworld and (overworld.position.x, overworld.position.y)
        return result.status, result.stop_reason, result.inputs_spent, tile

    return summarise
