"""Emerald."""

from clankie.minds.guide.steps import Step, Walkthrough
from clankie.minds.guide.supplies import Hurry, Rest
from clankie.minds.guide.team import Train, Wilds
from clankie.minds.guide.travel import Go, Talk

_BOYS, _GIRLS = "littleroot-town/brendans-house", "littleroot-town/mays-house"
_ROUTE_103 = Wilds("route-103", (4, 4), (7, 11))
_ROUTE_116 = Wilds("route-116", (6, 14), (13, 16))


# fmt: off
def _moving_in(home: str, clock: int, next_door: str, ball: int) -> tuple[Step, ...]:
    """The two houses mirror each other, and the player's is the boy's or the girl's."""
    return (
        Step("littleroot_town", "get off the truck", Go("inside-of-truck", 4, 2)),
        Step("clock_set", "set the clock", f"{home}-1f", Talk(f"{home}-2f", clock, 1)),
        Step("met_rival", "meet the neighbour",
             "littleroot-town", f"{next_door}-1f", Talk(f"{next_door}-2f", ball, 4)),
    )


_STORY = (
    Step("starter", "rescue Birch",
         "littleroot-town", Talk("route-101", 7, 14, answers=("mudkip",))),
    Step("rival_battle", "battle the rival",
         "littleroot-town", "route-101", "oldale-town", Train(7, _ROUTE_103), Rest(),
         Talk("route-103", 10, 3)),
    Step("pokedex", "return to the lab", "littleroot-town", "littleroot-town/professor-birchs-lab"),
    Step("met_norman", "visit the gym",
         "oldale-town", "route-102", "petalburg-city", Talk("petalburg-city/gym", 4, 107)),
    Step("rustboro_city", "cross the woods", "petalburg-city", "route-104", "rustboro-city"),
    Step("first_badge", "beat Roxanne",
         "rustboro-city", Train(13, _ROUTE_116), Rest(), Talk("rustboro-city/gym", 5, 2)),
)
# fmt: on

AS_BOY = Walkthrough(*_moving_in(_BOYS, 5, _GIRLS, 5), *_STORY, always=(Hurry(),))
AS_GIRL = Walkthrough(*_moving_in(_GIRLS, 3, _BOYS, 3), *_STORY, always=(Hurry(),))
