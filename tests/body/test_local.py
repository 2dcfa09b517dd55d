"""The local body's sights."""

import pytest

from clankie.body.local import LocalBody
from clankie.game import Game
from clankie.minds.guide import Guide


@pytest.mark.parametrize("name", ["practice", "firered"])
def test_the_plain_form_is_the_observation_and_no_mind_can_alter_it(name, rom):
    body, guide, parts = LocalBody(None if name == "practice" else rom(name)), Guide(), set()
    game = Game(body)
    while parts != {*body.look().plain}:
        assert body.emulator.frame < 60_000, parts
        game.act(guide.decide(game.view()))
        sight = body.look()
        assert sight.plain == sight.observation.model_dump()
        parts |= {part for part, data in sight.plain.items() if data is not None}
    sight.observation.milestones.clear()
    assert sight.plain["milestones"]
