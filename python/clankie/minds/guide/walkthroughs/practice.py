"""The practice cartridge."""

from clankie.minds.guide.steps import Step, Walkthrough
from clankie.minds.guide.travel import Talk

_TOWN, _TOWER = "willow-hollow", "fern-trail/lantern-tower"

PRACTICE = Walkthrough(
    Step("left_home", "leave the house", f"{_TOWN}/home-1f", _TOWN),
    Step("starter", "visit the workshop", _TOWN, Talk(f"{_TOWN}/workshop", 4, 3)),
    Step("warden", "pass the tower's warden", _TOWN, "fern-trail", Talk(_TOWER, 3, 3)),
    Step("complete", "light the lantern", _TOWN, "fern-trail", Talk(_TOWER, 3, 2)),
)
