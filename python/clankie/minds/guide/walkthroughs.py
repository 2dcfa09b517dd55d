"""The walkthroughs: for each milestone, where to go and what to do there."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from clankie.contracts import Action, Interact, WalkTo


@dataclass(frozen=True)
class Errand:
    road: tuple[str, ...]
    """Map ids, each next to the one before. The last is the aim."""
    deeds: Mapping[str, Action] = field(default_factory=dict)
    """What to do on these maps, instead of going on."""


@dataclass(frozen=True)
class Step:
    milestone: str
    objective: str
    errand: Errand
    rest: Errand | None = None
    """Where to heal on the way."""


def go(*road: str) -> Errand:
    return Errand(road)


def talk(*road: str, at: tuple[int, int]) -> Errand:
    return Errand(road, {road[-1]: Interact(x=at[0], y=at[1])})


def nurse(town: str) -> Errand:
    return talk(town, f"{town}/pokemon-center-1f", at=(7, 2))


_OAKS_LAB = "pallet-town/professor-oaks-lab"
_KANTO = (
    Step("pallet_town", "leave the house", go("pallet-town/players-house-1f", "pallet-town")),
    # Oak stops the player on the way north, and leads to the lab.
    Step(
        "starter",
        "choose the water starter",
        Errand(("pallet-town", "route-1"), {_OAKS_LAB: Interact(x=9, y=4)}),
    ),
    Step("rival_battle", "battle the rival on the way out", go("pallet-town")),
    Step("viridian_city", "go north", go("pallet-town", "route-1", "viridian-city")),
    Step(
        "oaks_parcel",
        "fetch the parcel",
        go("viridian-city", "viridian-city/mart"),
        nurse("viridian-city"),
    ),
    Step("pokedex", "bring Oak his parcel", talk("pallet-town", _OAKS_LAB, at=(6, 3))),
    Step(
        "pewter_city",
        "cross the forest",
        go("viridian-city", "route-2", "pewter-city"),
        nurse("viridian-city"),
    ),
    Step(
        "first_badge",
        "beat Brock",
        talk("pewter-city", "pewter-city/gym", at=(6, 5)),
        nurse("pewter-city"),
    ),
)

_BOYS, _GIRLS = "littleroot-town/brendans-house", "littleroot-town/mays-house"


def _moving_in(home: str, clock: int, next_door: str, ball: int) -> tuple[Step, ...]:
    """The two houses mirror each other, and the player's is the boy's or the girl's."""
    return (
        Step(
            "littleroot_town",
            "get off the truck",
            Errand(("littleroot-town",), {"inside-of-truck": WalkTo(x=4, y=2)}),
        ),
        Step("clock_set", "set the clock", talk(f"{home}-1f", f"{home}-2f", at=(clock, 1))),
        Step(
            "met_rival",
            "meet the neighbour",
            talk("littleroot-town", f"{next_door}-1f", f"{next_door}-2f", at=(ball, 4)),
        ),
    )


_HOENN = (
    Step("starter", "rescue Birch", talk("littleroot-town", "route-101", at=(7, 14))),
    Step("oldale_town", "go north", go("littleroot-town", "route-101", "oldale-town")),
    Step(
        "rival_battle",
        "battle the rival",
        talk("oldale-town", "route-103", at=(10, 3)),
        nurse("oldale-town"),
    ),
    Step(
        "pokedex",
        "return to the lab",
        go("littleroot-town", "littleroot-town/professor-birchs-lab"),
    ),
    Step(
        "petalburg_city",
        "go west",
        go("oldale-town", "route-102", "petalburg-city"),
        nurse("oldale-town"),
    ),
    Step(
        "met_norman",
        "visit the gym",
        talk("petalburg-city", "petalburg-city/gym", at=(4, 107)),
        nurse("petalburg-city"),
    ),
    Step(
        "rustboro_city",
        "cross the woods",
        go("petalburg-city", "route-104", "rustboro-city"),
        nurse("petalburg-city"),
    ),
    Step(
        "first_badge",
        "beat Roxanne",
        talk("rustboro-city", "rustboro-city/gym", at=(5, 2)),
        nurse("rustboro-city"),
    ),
)
_AS_BOY = (*_moving_in(_BOYS, 5, _GIRLS, 5), *_HOENN)
_AS_GIRL = (*_moving_in(_GIRLS, 3, _BOYS, 3), *_HOENN)

_TOWN, _TOWER = "willow-hollow", "fern-trail/lantern-tower"
_PRACTICE = (
    Step("left_home", "leave the house", go(f"{_TOWN}/home-1f", _TOWN)),
    Step("starter", "visit the workshop", talk(_TOWN, f"{_TOWN}/workshop", at=(4, 3))),
    Step("warden", "pass the tower's warden", talk(_TOWN, "fern-trail", _TOWER, at=(3, 3))),
    Step("complete", "light the lantern", talk(_TOWN, "fern-trail", _TOWER, at=(3, 2))),
)


def walkthrough(game: str | None, girl: bool) -> tuple[Step, ...]:
    match game:
        case "firered" | "leafgreen":
            return _KANTO
        case "emerald":
            return _AS_GIRL if girl else _AS_BOY
        case "practice":
            return _PRACTICE
        case _:
            return ()
