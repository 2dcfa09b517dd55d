"""Emerald, and the start of Ruby and Sapphire."""

from functools import cache
from itertools import takewhile

from clankie.minds.guide.player import Tile
from clankie.minds.guide.puzzles import Beams, Ice
from clankie.minds.guide.steps import Inside, Outside, Step, Together, Unless, Walkthrough
from clankie.minds.guide.supplies import Feed, Hurry, Rest, Shop, Use
from clankie.minds.guide.team import Teach, Train, Wilds
from clankie.minds.guide.travel import Fly, Go, Push, Take, Talk

_BOYS, _GIRLS = "littleroot-town/brendans-house", "littleroot-town/mays-house"
_MAGMA, _AQUA, _CAVERN = "magma-hideout", "aqua-hideout", "seafloor-cavern"
_SPACE, _ICE_GYM = "mossdeep-city/space-center", "sootopolis-city/gym-1f"
_ROAD, _LEAGUE, _LOBBY = "victory-road", "ever-grande-city", "ever-grande-city/pokemon-league-1f"

_MAUVILLE, _MOSSDEEP = (
    Shop(f"{town}/mart", 1, 3, town, great_ball=8, ultra_ball=8)
    for town in ("mauville-city", "mossdeep-city")
)
_ROUTE_103 = Wilds("route-103", (4, 4), (7, 11))
_ROUTE_116 = Wilds("route-116", (6, 14), (13, 16))
_GRANITE = Wilds("granite-cave/1f", (28, 7), (36, 10))
_ROUTE_117 = Wilds("route-117", (29, 16), (33, 16), balls=_MAUVILLE)
_ROUTE_112 = Wilds("route-112", (19, 43), (27, 46))
_ROUTE_118 = Wilds("route-118", (49, 9), (54, 10), balls=_MAUVILLE)
_ROUTE_120 = Wilds("route-120", (13, 37), (15, 38))
_ROUTE_124 = Wilds("route-127", (26, 3), (26, 20), balls=_MOSSDEEP)
_SHOAL = Wilds("shoal-cave/low-tide-entrance-room", (14, 28), (25, 24), road=("route-125",))
_CAVE = Wilds(f"{_ROAD}/1f", (31, 4), (31, 13))

_SMASH, _STRENGTH = Teach("rock-smash", _ROUTE_117), Teach("strength", _ROUTE_118)
_SURF, _FLY = (
    Teach("surf", _ROUTE_117, species=(183,)),
    Teach("fly", _ROUTE_118, species=(309, 310)),
)
_DIVE, _WATERFALL = Teach("dive", _ROUTE_124), Teach("waterfall", _ROUTE_124)
_CABLE_CAR = Outside(
    ("mt-chimney", "jagged-pass", "lavaridge-town"),
    "mauville-city",
    "route-111",
    "route-112",
    Talk("route-112/cable-car-station", 6, 6),
    "mt-chimney",
)
_STORE = "lilycove-city/department-store"
_FLOORS = (f"{_STORE}-1f", f"{_STORE}-2f")
_SUPPLIES = Shop(
    f"{_STORE}-3f", 10, 2, *_FLOORS, x_attack=32, x_speed=8, guard_spec=8, x_accuracy=3
)


def _mart(town: str, **wanted: int) -> Shop:
    return Shop(f"{town}/mart", 1, 3, **wanted)


def _pushes(room: str, *pushes: tuple[int, int, int, int]) -> list[Push]:
    return [Push(f"{_CAVERN}/{room}", *push) for push in pushes]


# fmt: off
# Mossdeep's switches, and the tiles to step off to between two treads on the same one.
_TREADS = (
    (23, 24), (15, 34), (16, 34), (15, 34), (23, 24), (23, 21), (8, 10), (8, 11), (8, 10), (8, 11),
    (8, 10), (8, 6), (8, 5), (8, 6), (8, 5), (8, 6), *((6, 7), (6, 6)) * 3, (6, 7), (8, 10),
)


def _moving_in(home: str, clock: int, next_door: str, rival: Tile) -> tuple[Step, ...]:
    """The two houses mirror each other, and the player's is the boy's or the girl's."""
    return (
        Step("littleroot_town", "get off the truck", Go("inside-of-truck", 4, 2)),
        Step("clock_set", "set the clock", f"{home}-1f", Talk(f"{home}-2f", clock, 1)),
        Step("met_rival", "meet the neighbour",
             "littleroot-town", f"{next_door}-1f", Talk(f"{next_door}-2f", *rival)),
    )


def _first_battle(y: int) -> tuple[Step, ...]:
    return (
        Step("starter", "rescue Birch",
             "littleroot-town", Talk("route-101", 7, 14, answers=("mudkip",))),
        Step("rival_battle", "battle the rival",
             "littleroot-town", "route-101", "oldale-town", Train(7, _ROUTE_103), Rest(),
             Talk("route-103", 10, y)),
    )


_STORY = (
    Step("pokedex", "return to the lab", "littleroot-town", "littleroot-town/professor-birchs-lab"),
    Step("met_norman", "visit the gym",
         "oldale-town", "route-102", "petalburg-city", Talk("petalburg-city/gym", 4, 107)),
    Step("rustboro_city", "cross the woods", "petalburg-city", "route-104", "rustboro-city"),
    Step("first_badge", "beat Roxanne",
         "rustboro-city", Train(14, _ROUTE_116), Rest(), Talk("rustboro-city/gym", 5, 2)),
    Step("devon_goods", "chase the thief",
         "rustboro-city", _mart("rustboro-city", super_potion=7), Rest(),
         Go("rustboro-city", 23, 22), Go("rustboro-city", 30, 11), "route-116",
         Go("rusturf-tunnel", 10, 5), Talk("rusturf-tunnel", 14, 5)),
    Step("pokenav", "return the goods", "route-116", Go("rustboro-city", 30, 11)),
    Step("match_call", "learn to make calls",
         Go("rustboro-city", answers=("pokenav", "match-call", "devon-pres-mr-stone", "call"))),
    Step("dewford_town", "sail to Dewford",
         "rustboro-city", "route-104", Talk("route-104/mr-brineys-house", 5, 3, looks="expert m")),
    Step("delivered_letter", "bring Steven his letter",
         "dewford-town", Rest(), "route-106", "granite-cave/1f",
         Talk("granite-cave/stevens-room", 7, 8)),
    Step("second_badge", "beat Brawly",
         Inside("granite-cave", Use("escape-rope")), Train(22, _GRANITE), Go("dewford-town"),
         Rest(),
         Talk("dewford-town/gym", 4, 3)),
    Step("slateport_city", "sail to Slateport",
         Inside("dewford-town", Talk("dewford-town", 12, 9, answers=("slateport",))),
         "route-109", "slateport-city"),
    Step("met_dock", "ask for Captain Stern",
         "slateport-city", Talk("slateport-city/sterns-shipyard-1f", 5, 5)),
    Step("delivered_goods", "deliver the goods",
         _mart("slateport-city", super_potion=8, great_ball=8, repel=6), Rest(),
         "slateport-city/oceanic-museum-1f", Talk("slateport-city/oceanic-museum-2f", 13, 6)),
    Step("mauville_city", "go north", "slateport-city", Rest(),
         Go("route-110", 7, 40), Take("route-110", 6, 38), "mauville-city"),
    Step("hm_rock_smash", "fetch Rock Smash", "mauville-city", Talk("mauville-city/house-1", 4, 4)),
    Step("mauville_wally", "battle Wally", Rest(), Talk("mauville-city", 8, 6)),
    Step("third_badge", "beat Wattson",
         Train(28, _ROUTE_117), Rest(),
         Beams("mauville-city/gym", ((0, 15), (4, 12), (3, 9), (8, 9)), goal=(5, 4)),
         Talk("mauville-city/gym", 5, 2)),
    Step("hm_strength", "open the tunnel",
         _mart("mauville-city", super_potion=8, great_ball=8), _SMASH, "route-117",
         "verdanturf-town",
         Go("rusturf-tunnel", 23, 5)),
    Step("meteor_falls", "follow Team Magma",
         _SMASH, "mauville-city", Take("route-111", 19, 118), "route-112", "fiery-path",
         "route-113",
         "fallarbor-town", Rest(), "route-114", Go("meteor-falls/1f-1r", 14, 18)),
    Step("mt_chimney", "stop Maxie", _CABLE_CAR, Talk("mt-chimney", 13, 6)),
    Step("lavaridge_town", "go down Jagged Pass",
         _CABLE_CAR, "jagged-pass", "route-112", "lavaridge-town"),
    Step("fourth_badge", "beat Flannery",
         _CABLE_CAR, "jagged-pass", "lavaridge-town",
         _mart("lavaridge-town", super_potion=10, revive=2), Rest(),
         Talk("lavaridge-town/gym-1f", 13, 9)),
    Step("fifth_badge", "beat Norman",
         Inside("lavaridge", _mart("lavaridge-town", super_potion=10, great_ball=6)),
         "mauville-city", "verdanturf-town", "rustboro-city", "petalburg-city",
         Train(38, _ROUTE_116), Rest(),
         *(Take("petalburg-city/gym", 4, y) for y in (81, 42, 16)),
         Talk("petalburg-city/gym", 4, 2)),
    Step("hm_surf", "take Surf", Talk("petalburg-city/wallys-house", 3, 4)),
    Step("weather_institute", "free the Weather Institute",
         _SURF, "oldale-town", "route-103", "route-110", "mauville-city", Rest(), "route-118",
         "route-119", "route-119/weather-institute-1f",
         Talk("route-119/weather-institute-2f", 4, 6)),
    Step("fortree_city", "go on to Fortree", Take("route-119", 24, 42), "fortree-city"),
    Step("devon_scope", "meet Steven on the bridge",
         "fortree-city", _mart("fortree-city", hyper_potion=8, ultra_ball=6, revive=3,
         super_repel=10),
         Rest(), Talk("route-120", 13, 15, answers=("yes",))),
    Step("fortree_kecleon", "clear the way to the gym", Talk("fortree-city", 25, 8)),
    Step("sixth_badge", "beat Winona",
         Train(44, _ROUTE_120), Rest(), Talk("fortree-city/gym", 15, 2)),
    Step("lilycove_city", "go east",
         _FLY, _STRENGTH, Fly("fortree-city"), "route-120", "route-121", "lilycove-city"),
    Step("magma_emblem", "climb Mt. Pyre",
         "lilycove-city", Rest(), "route-121", "route-122", "mt-pyre/1f", "mt-pyre/exterior",
         Go("mt-pyre/summit", 23, 7)),
    Step("magma_hideout", "find Team Magma's hideout",
         _STRENGTH,
         Outside(("mt-chimney", "jagged-pass", _MAGMA),
                 _mart("fortree-city", hyper_potion=10, super_repel=10), Fly("lavaridge-town"),
                 *_CABLE_CAR.tasks),
         Outside((_MAGMA,), "mt-chimney", Go("jagged-pass", 14, 15)),
         Push(f"{_MAGMA}/1f", 6, 23, 5, 23), Push(f"{_MAGMA}/1f", 5, 22, 4, 22),
         f"{_MAGMA}/2f-1r", f"{_MAGMA}/3f-1r", Talk(f"{_MAGMA}/4f", 16, 21)),
    Step("submarine_stolen", "visit Slateport's harbour",
         Inside(_MAGMA, Go(f"{_MAGMA}/1f", 5, 21), Push(f"{_MAGMA}/1f", 5, 22, 5, 23),
                Push(f"{_MAGMA}/1f", 7, 22, 8, 22), Go("jagged-pass")),
         Fly("slateport-city"), Talk("slateport-city", 28, 13),
         Go("slateport-city/harbor", 8, 13)),
    Step("aqua_hideout", "chase Team Aqua",
         Fly("lilycove-city"), Rest(), f"{_AQUA}/1f", Go(f"{_AQUA}/b1f", 29, 11),
         Take(f"{_AQUA}/b1f", 29, 12), Talk(f"{_AQUA}/b2f", 23, 19)),
    Step("mossdeep_city", "surf east", "lilycove-city", "route-124", "mossdeep-city"),
    Step("seventh_badge", "beat Tate and Liza",
         _mart("mossdeep-city", hyper_potion=10, full_heal=4, revive=4, max_repel=12),
         Train(54, _SHOAL), Rest(), Go("mossdeep-city"),
         Together(*(Go("mossdeep-city/gym", x, y) for x, y in _TREADS),
                  Talk("mossdeep-city/gym", 23, 7)), resets=True),
    Step("space_center", "defend the Space Center",
         "mossdeep-city", Rest(), Take(f"{_SPACE}-1f", 13, 2), Go(f"{_SPACE}-2f"),
         *[Talk(f"{_SPACE}-2f", 1, 8, answers=("party-slot-0", "enter", "confirm"))] * 2),
    Step("hm_dive", "visit Steven", "mossdeep-city", "mossdeep-city/stevens-house"),
    Step("seafloor_cavern", "follow the submarine",
         _DIVE, _STRENGTH, _SMASH, _mart("mossdeep-city", hyper_potion=10, max_repel=8),
         Fly("mossdeep-city"), Rest(), "route-127", "route-128",
         "underwater/route-128", "underwater/seafloor-cavern", f"{_CAVERN}/entrance",
         Go(f"{_CAVERN}/room-1", 5, 10), *_pushes("room-1", (5, 11, 5, 10), (12, 11, 13, 11)),
         Go(f"{_CAVERN}/room-2", 7, 7), *_pushes("room-2", (4, 5, 4, 2)), f"{_CAVERN}/room-6",
         f"{_CAVERN}/room-3",
         *_pushes("room-8", (5, 7, 5, 6), (6, 7, 7, 7), (5, 6, 4, 6), (5, 5, 5, 4), (6, 5, 7, 5),
                  (6, 4, 6, 3), (4, 5, 3, 5), (4, 4, 4, 3), (5, 4, 6, 4)),
         Go(f"{_CAVERN}/room-9", 17, 42)),
    Step("sootopolis_clash", "dive to Sootopolis",
         "route-127", "route-126", "underwater/route-126", "underwater/sootopolis-city",
         "sootopolis-city"),
    Step("met_wallace", "ask Wallace",
         "sootopolis-city", Rest(), Unless("cave_of_origin", Talk("sootopolis-city", 20, 36)),
         "cave-of-origin/entrance", "cave-of-origin/1f",
         Talk("cave-of-origin/b1f", 9, 13, answers=("sky-pillar",))),
    Step("woke_rayquaza", "climb the Sky Pillar",
         Inside("cave-of-origin", Go("sootopolis-city")), Fly("mossdeep-city"),
         "route-127", "route-128", "route-129", "route-130", "route-131", "sky-pillar/entrance",
         "sky-pillar/outside", *(f"sky-pillar/{floor}f" for floor in range(1, 6)),
         Go("sky-pillar/top", 14, 9)),
    Step("sootopolis_calmed", "return to Sootopolis", Go("sky-pillar/outside"),
         Fly("sootopolis-city")),
    Step("leaders_left", "see the teams off",
         Talk("sootopolis-city", 33, 35), Talk("sootopolis-city", 34, 35)),
    Step("hm_waterfall", "take Waterfall", Talk("sootopolis-city", 31, 33)),
    Step("eighth_badge", "beat Juan",
         _mart("sootopolis-city", hyper_potion=8, revive=3), Rest(), Go("sootopolis-city"),
         Together(Ice(_ICE_GYM, (8, 20), (8, 16)), Ice(_ICE_GYM, (8, 15), (8, 11)),
                  Ice(_ICE_GYM, (8, 10), (8, 5)), Talk(_ICE_GYM, 8, 2)), resets=True),
    Step("ever_grande_city", "climb the waterfall",
         _WATERFALL, Take("sootopolis-city/house-1", 2, 4),
         _mart("sootopolis-city", hyper_potion=10, full_heal=4, max_repel=12),
         Fly("mossdeep-city"), "route-127", "route-128", Go(_LEAGUE, 20, 57)),
    Step("pokemon_league", "cross Victory Road",
         _STRENGTH, _SMASH, _WATERFALL, _SUPPLIES, Fly(_LEAGUE), Rest(),
         f"{_ROAD}/1f", Go(f"{_ROAD}/b1f", 8, 4), Push(f"{_ROAD}/b1f", 4, 7, 3, 7),
         Push(f"{_ROAD}/b1f", 9, 10, 10, 10), Go(f"{_ROAD}/b1f", 20, 25),
         Push(f"{_ROAD}/b1f", 20, 26, 20, 25), Go(_LEAGUE, 18, 7), _LOBBY),
    Step("sidney", "beat Sidney",
         _SUPPLIES, Fly(_LEAGUE), Train(65, _CAVE, patience=100),
         Feed("rare-candy"),
         Shop(_LOBBY, 16, 2, hyper_potion=30, revive=6, full_heal=6, full_restore=12),
         Rest(), Talk(_LOBBY, 9, 2),
         f"{_LEAGUE}/hall-5", Talk(f"{_LEAGUE}/sidneys-room", 6, 5)),
    Step("phoebe", "beat Phoebe",
         f"{_LEAGUE}/hall-1", Talk(f"{_LEAGUE}/phoebes-room", 6, 5), shut_in=True),
    Step("glacia", "beat Glacia",
         f"{_LEAGUE}/hall-2", Talk(f"{_LEAGUE}/glacias-room", 6, 5), shut_in=True),
    Step("drake", "beat Drake",
         f"{_LEAGUE}/hall-3", Talk(f"{_LEAGUE}/drakes-room", 6, 5), shut_in=True),
    Step("champion", "beat the Champion",
         f"{_LEAGUE}/hall-4", Go(f"{_LEAGUE}/champions-room"), shut_in=True),
)
# fmt: on


@cache
def walkthrough(is_emerald: bool, is_girl: bool) -> Walkthrough:
    """Ruby and Sapphire have the same story as far as the first badge."""
    # In Emerald the rival comes in once the ball on the floor is touched.
    if is_girl:
        opening = _moving_in(_GIRLS, 3, _BOYS, (3, 4) if is_emerald else (1, 2))
    else:
        opening = _moving_in(_BOYS, 5, _GIRLS, (5, 4) if is_emerald else (7, 2))
    story = _STORY if is_emerald else takewhile(lambda step: step.goal != "devon_goods", _STORY)
    return Walkthrough(*opening, *_first_battle(3 if is_emerald else 2), *story, always=(Hurry(),))
