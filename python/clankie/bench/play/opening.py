"""Suite 1: the opening. Any change to its scenarios or their starts would be a new suite."""

from clankie.bench.play.goals import (
    BATTLE_STARTED,
    Goal,
    bought,
    entered,
    map_of,
    menu,
    named,
    story,
    won,
)
from clankie.bench.play.scenario import OPENING, Scenario, Start
from clankie.contracts import Action, Mode, TravelTo

_PLAYER = "Robin"


def _on(map_id: str, then: Action | None = None) -> Start:
    return Start(lambda seen: seen.free and map_of(seen) == map_id, then)


def _after(milestone: str) -> Start:
    return Start(lambda seen: seen.free and milestone in (seen.milestones or ()))


def _story(*milestones: str) -> tuple[Goal, ...]:
    return tuple(map(story, milestones))


def _naming() -> Scenario:
    return Scenario(
        "naming",
        f"Name the player {_PLAYER}, in just these capital and small letters.",
        40,
        Start(lambda seen: seen.scene.mode is Mode.NAMING),
        (named(_PLAYER),),
        over=Goal("playing", lambda now, _: now.free),
        fewest_actions=1,
    )


def _downstairs(house: str, outside: str) -> Scenario:
    goals = (entered("downstairs", f"{house}-1f"), story(outside))
    task = "Go downstairs and leave the house."
    return Scenario("leave_house", task, 20, _on(f"{house}-2f"), goals, fewest_actions=1)


def _center(town: str) -> Scenario:
    inside = entered("pokemon_center", f"{town}/pokemon-center-1f")
    task = "Find this town's Pokémon Center, and go in."
    return Scenario("pokemon_center", task, 30, _on(town), (inside,), fewest_actions=1)


def _shopping(start: Start, shop: str, item: str) -> Scenario:
    goals = (entered("shop", shop), menu("counter", "shop-menu"), bought(item, 3))
    return Scenario("shopping", f"Buy 3 {item} in this town's shop.", 40, start, goals)


_KANTO = (
    _naming(),
    _downstairs("pallet-town/players-house", "pallet_town"),
    Scenario(
        "starter",
        "Get your first Pokémon. Professor Oak finds you if you try to leave town by the north.",
        50,
        _on("pallet-town"),
        (entered("lab", "pallet-town/professor-oaks-lab"), story("starter")),
    ),
    Scenario(
        "rival_battle",
        "Your rival challenges you on your way out of the lab. Win the battle.",
        40,
        _after("starter"),
        (BATTLE_STARTED, won("rival_battle")),
        over=story("rival_battle"),
    ),
    Scenario(
        "ledges",
        "Go north along Route 1, round its ledges, to Viridian City.",
        80,
        _on("route-1"),
        _story("viridian_city"),
        fewest_actions=1,
    ),
    _center("viridian-city"),
    _shopping(_on("route-2", TravelTo(place="viridian-city")), "viridian-city/mart", "POTION"),
    Scenario(
        "forest",
        "Go north through Viridian Forest to Pewter City.",
        200,
        _on("route-2"),
        _story("viridian_forest", "pewter_city"),
    ),
    Scenario(
        "gym",
        "Beat Brock in this town's gym.",
        100,
        _on("pewter-city"),
        (entered("gym", "pewter-city/gym"), BATTLE_STARTED, story("first_badge")),
    ),
    Scenario(
        OPENING,
        "Start a new game, and win the first badge from Brock in Pewter City.",
        500,
        None,
        _story(
            *("new_game", "pallet_town", "starter", "rival_battle", "viridian_city"),
            *("oaks_parcel", "pokedex", "viridian_forest", "pewter_city", "first_badge"),
        ),
    ),
)

_HOENN = (
    _naming(),
    Scenario(
        "leave_house",
        "Set the clock in your room upstairs, and then leave the house.",
        50,
        _on("littleroot-town/brendans-house-1f"),
        (
            story("clock_set"),
            Goal(
                "outside",
                lambda now, _: (
                    map_of(now) == "littleroot-town" and "clock_set" in (now.milestones or ())
                ),
            ),
        ),
    ),
    Scenario(
        "starter",
        "Get your first Pokémon. Professor Birch needs help on Route 101, north of town.",
        50,
        _after("met_rival"),
        (entered("route_101", "route-101"), menu("bag", "starter-bag"), story("starter")),
    ),
    Scenario(
        "ledges",
        "Go north along Route 101, round its ledges, to Oldale Town.",
        80,
        _after("starter"),
        _story("oldale_town"),
        fewest_actions=1,
    ),
    _center("oldale-town"),
    Scenario(
        "rival_battle",
        "Find your rival at the north end of Route 103, and win the battle.",
        80,
        _on("route-103"),
        (BATTLE_STARTED, story("rival_battle")),
    ),
    _shopping(_on("petalburg-city"), "petalburg-city/mart", "POTION"),
    Scenario(
        "forest",
        "Go north through Petalburg Woods to Rustboro City.",
        200,
        _on("route-104"),
        _story("petalburg_woods", "rustboro_city"),
    ),
    Scenario(
        "gym",
        "Beat Roxanne in this town's gym.",
        100,
        _on("rustboro-city"),
        (entered("gym", "rustboro-city/gym"), BATTLE_STARTED, story("first_badge")),
    ),
    Scenario(
        OPENING,
        "Start a new game, and win the first badge from Roxanne in Rustboro City.",
        500,
        None,
        _story(
            *("new_game", "littleroot_town", "clock_set", "met_rival", "starter", "oldale_town"),
            *("rival_battle", "pokedex", "petalburg_city", "met_norman", "petalburg_woods"),
            *("rustboro_city", "first_badge"),
        ),
    ),
)

_PRACTICE = (
    _naming(),
    _downstairs("willow-hollow/home", "left_home"),
    _shopping(_on("willow-hollow"), "willow-hollow/shop", "TONIC"),
    Scenario(
        "starter",
        "Get your first critter from Amélie, in her workshop.",
        50,
        _on("willow-hollow"),
        (entered("workshop", "willow-hollow/workshop"), story("starter")),
    ),
    Scenario(
        "rival_battle",
        "Rook challenges you at the north end of town. Win the battle.",
        40,
        _after("starter"),
        (BATTLE_STARTED, won("rival_battle")),
        over=story("rival_battle"),
    ),
    Scenario(
        "ledges",
        "Go north along Fern Trail, round its ledge, and into the tower.",
        80,
        _on("fern-trail"),
        _story("tower"),
        fewest_actions=1,
    ),
    Scenario(
        "gym",
        "Beat the warden of this tower.",
        30,
        _on("fern-trail/lantern-tower"),
        (BATTLE_STARTED, story("warden")),
    ),
    Scenario(
        OPENING,
        "Start a new game, and light the lantern in the tower north of town.",
        120,
        None,
        _story("left_home", "starter", "rival_battle", "tower", "warden", "complete"),
    ),
)

SCENARIOS = {"firered": _KANTO, "leafgreen": _KANTO, "emerald": _HOENN, "practice": _PRACTICE}
