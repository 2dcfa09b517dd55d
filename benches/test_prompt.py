"""How much text a model is sent on each of the guide's turns."""

import statistics

import pytest

import clankie
from clankie.contracts.actions import ALL_ACTIONS
from clankie.minds.guide import Guide
from clankie.minds.llm import prompt


class Measured(Guide):
    def __init__(self):
        super().__init__()
        self.sizes = []

    def decide(self, view):
        self.sizes.append(len(prompt.view_text(view, "both")))
        return super().decide(view)


@pytest.mark.parametrize(("game", "until"), [("practice", "complete"), ("firered", "first_badge")])
def test_real_play_stays_well_within_the_bound(rom, tmp_path, capsys, figure, game, until):
    cartridge, mind = None if game == "practice" else rom(game), Measured()
    run = clankie.play(
        cartridge, mind=mind, seed=1, until=until, turns=900, journal_dir=tmp_path, autosave=0
    )
    assert until in run.milestones
    standing = len(prompt.instructions(prompt.WORDING, "both", ALL_ACTIONS))
    with capsys.disabled():
        print(
            f"\n{game}: {standing} standing characters; {run.turns} turns, "
            f"median {statistics.median(mind.sizes):.0f}, longest {max(mind.sizes)}"
        )
    share = max(mind.sizes) / prompt.MAX_VIEW_CHARACTERS
    assert figure(f"The longest turn's text on {game}, against its bound", share, "×", at_most=0.5)
