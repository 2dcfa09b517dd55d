"""Forks, luck, hidden values, and the queries that take no time."""

import pytest

import clankie


@pytest.fixture
def game():
    game = clankie.open(seed=1)
    game.advance_dialog()
    game.select("start", read_on=True)
    assert game.enter_text("Ada", read_on=True).observation.free
    return game


def test_a_fork_is_the_same_game_and_goes_its_own_way(game):
    game.walk_to(8, 2)
    twin, digest = game.fork(), game.emulator.state_digest()
    assert (twin.emulator.state_digest(), twin.map("home-2f")) == (digest, game.map("home-2f"))
    assert twin.travel_to("home-2f").status == "completed"
    assert (game.emulator.state_digest(), twin.view().turn - game.view().turn) == (digest, 1)


def test_reseeding_changes_the_luck_alike_for_the_same_seed(game):
    lucks = []
    for seed in (5, 5, 6):
        twin = game.fork()
        twin.reseed(seed)
        lucks.append(twin.inspect().random_state)
    assert lucks[0] == lucks[1] != lucks[2]
    with pytest.raises(clankie.ClankieError, match="a seed is a whole number"):
        game.reseed(-1)


def test_a_map_shows_the_room_and_takes_no_time(game):
    frame, world = game.emulator.frame, game.observe().overworld
    chart = game.map()
    assert (chart.rows, chart.map_id) == (world.minimap.rows, world.position.map_id)
    assert [warp.reachable for warp in chart.exits.warps] == [True]
    assert (game.boxes(), game.emulator.frame) == (None, frame)
    with pytest.raises(clankie.ClankieError, match="no place visited"):
        game.map("Atlantis")


def test_reading_on_is_off_unless_asked_for():
    game = clankie.open()
    game.advance_dialog()
    twin = game.fork()
    plain, whole = game.select("start"), twin.select("start", read_on=True)
    assert (plain.observation.scene.mode, whole.observation.scene.mode) == ("dialog", "naming")
    assert (whole.stop_reason, whole.transcript) == ("selected", game.advance_dialog().transcript)


def test_reading_on_is_carried_on_by_repeating_the_action():
    game = clankie.open(limits=clankie.Limits(max_inputs=2))
    while not game.advance_dialog().observation.menu:
        pass
    results = [game.select("start", read_on=True)]
    while results[-1].status == "incomplete":
        results.append(game.select("start", read_on=True))
    assert len(results) > 1
    assert (results[-1].status, results[-1].observation.scene.mode) == ("completed", "naming")


def test_hidden_values_agree_with_what_is_shown(rom, state):
    game = clankie.open(rom("emerald"), state=state("emerald", "on_land_before_water"))
    for hidden, shown in zip(game.inspect().party, game.observe().party.members, strict=True):
        assert (hidden.nature, hidden.experience) == (shown.nature, shown.experience)
        assert hidden.stats[1:] == [*shown.stats.model_dump().values()]
        assert max(hidden.ivs) <= 31
