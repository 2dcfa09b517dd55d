import pytest

import clankie
from builders import ScriptedBody, battle, free, member, menu, move, refused, report, seen
from clankie.contracts import ButtonPress, Flee, SelectMenuEntry, SwitchTo, UseMove
from clankie.minds.explorer import Explorer
from clankie.minds.explorer.chart import Chart
from clankie.run.playthrough import Playthrough


@pytest.mark.parametrize("seed", [None, 1, 2, 3, 2**64 - 1])
def test_it_completes_the_practice_cartridge(seed):
    run = clankie.play(seed=seed, turns=400)
    assert (run.outcome, run.milestones[-1]) == ("milestone_reached", "complete")


def test_the_same_seed_gives_the_same_run():
    first, again, other = (clankie.play(seed=seed, turns=40) for seed in (5, 5, 6))
    assert (first.frames, first.frame_digest) == (again.frames, again.frame_digest)
    assert first.frames != other.frames


@pytest.mark.parametrize("game", ["firered", "emerald"])
def test_it_earns_a_starter_on_a_real_cartridge(rom, game):
    assert "starter" in clankie.play(rom(game), seed=1, turns=200, until="starter").milestones


async def actions(observation, turns, answer=None):
    body = ScriptedBody(observation, (answer or report(), observation))
    await Playthrough(body, Explorer(), mind_name="explorer", turns=turns).play()
    return body.actions


def fighting(hp=20, menu_id="battle-action-menu", **options):
    party = {"members": [member(hp=hp), member(1, "TIN")]}
    return seen("battle", battle=battle(**options), party=party, menu=menu(menu_id))


async def test_a_question_that_comes_back_gets_another_answer():
    asked = await actions(seen("menu", text="Sure?", menu=menu()), 2)
    assert asked == [SelectMenuEntry(entry_id="yes"), SelectMenuEntry(entry_id="no")]


async def test_it_uses_its_best_move_with_pp_until_that_does_nothing():
    moves = [move("TAP", 30), move("BONK", 40), move("CRASH", 90, pp=0)]
    assert await actions(fighting(moves=moves), 2) == [UseMove(move="BONK"), UseMove(move="TAP")]


async def test_it_runs_when_weak_and_replaces_the_fainted():
    assert await actions(fighting(hp=2), 1) == [Flee()]
    assert await actions(fighting(hp=2, kind="trainer"), 1) == [UseMove(move="BONK")]
    assert await actions(fighting(hp=0, menu_id="party-menu"), 1) == [SwitchTo(slot=1)]


async def test_it_does_not_repeat_what_was_refused():
    tried = await actions(seen("menu", menu=menu()), 4, refused("menu_entry_not_found"))
    assert [type(action) for action in tried] == [SelectMenuEntry] * 2 + [ButtonPress] * 2


def test_a_tile_where_a_script_turns_it_back_twice_bars_the_way():
    chart = Chart()
    chart.update(free().overworld)
    chart.turned_back[2, 2] += 1
    assert chart.distances((1, 1))[3, 2] == 3
    chart.turned_back[2, 2] += 1
    assert (3, 2) not in chart.distances((1, 1))
