"""FireRed and LeafGreen."""

from clankie.minds.guide.puzzles import Bins, Switch
from clankie.minds.guide.steps import Inside, Step, Tasks, Unless, Walkthrough
from clankie.minds.guide.supplies import Feed, Hurry, Rest, Shop, Use
from clankie.minds.guide.team import Teach, Train, Wilds
from clankie.minds.guide.travel import Fly, Go, Push, Take, Talk

_LAB, _COTTAGE = "pallet-town/professor-oaks-lab", "route-25/sea-cottage"
_HIDEOUT, _TOWER, _MANSION = "rocket-hideout", "pokemon-tower", "pokemon-mansion"
_ROAD, _LOBBY, _LEAGUE = "victory-road", "indigo-plateau/pokemon-center-1f", "pokemon-league"

_VERMILION, _FUCHSIA = (
    Shop(f"{town}/mart", 2, 3, town, great_ball=8, poke_ball=8)
    for town in ("vermilion-city", "fuchsia-city")
)
_ROUTE_2 = Wilds("route-2", (2, 2), (8, 8))
_ROUTE_24 = Wilds("route-24", (3, 19), (3, 31))
_ROUTE_6 = Wilds("route-6", (2, 22), (16, 22), balls=_VERMILION)
_ROUTE_16 = Wilds("route-16", (33, 5), (41, 7))
_ROUTE_15 = Wilds("route-15", (20, 10), (37, 11), balls=_FUCHSIA)
_HALL = Wilds(f"{_MANSION}/1f", (2, 28), (15, 17))
_CAVE = Wilds(f"{_ROAD}/2f", (37, 10), (46, 11))

_CUT, _FLY = Teach("cut", _ROUTE_6), Teach("fly", _ROUTE_16, species=(21, 84))
_SURF, _STRENGTH = Teach("surf", _ROUTE_15), Teach("strength", _ROUTE_15)
_BINS = tuple((x, y) for y in (10, 12, 14) for x in (1, 3, 5, 7, 9))
_STORE = "celadon-city/department-store"
_FLOORS = [f"{_STORE}-{floor}f" for floor in range(1, 5)]
_SUPPLIES = Tasks(
    Shop(f"{_STORE}-5f", 1, 7, *_FLOORS, x_special=28, x_speed=7, guard_spec=7, x_accuracy=7),
    Shop("saffron-city/mart", 2, 3, hyper_potion=22, full_heal=8),
)


def _mart(town: str, **wanted: int) -> Shop:
    return Shop(f"{town}/mart", 2, 3, **wanted)


# Most of what is taken on the way is an Elixir: the League outlasts one fighter's PP.
# fmt: off
KANTO = Walkthrough(
    Step("pallet_town", "leave the house", "pallet-town/players-house-1f", "pallet-town"),
    # Oak stops the player on the way north, and leads to the lab.
    Step("starter", "choose the water starter",
         Inside(_LAB, Talk(_LAB, 9, 4, answers=("yes", "no"))), Go("pallet-town", 12, 1),
         Talk(_LAB, 9, 4, answers=("yes", "no"))),
    Step("rival_battle", "battle the rival on the way out", Go("pallet-town")),
    Step("oaks_parcel", "fetch the parcel",
         "pallet-town", "route-1", "viridian-city", "viridian-city/mart"),
    Step("pokedex", "bring Oak his parcel", "pallet-town", Talk(_LAB, 6, 3)),
    Step("pewter_city", "cross the forest",
         "viridian-city", _mart("viridian-city", potion=5, antidote=3), "route-2", "pewter-city"),
    Step("first_badge", "beat Brock",
         "pewter-city", Train(11, _ROUTE_2), Rest(), Talk("pewter-city/gym", 6, 5)),
    Step("fossil", "cross Mt. Moon",
         "pewter-city", _mart("pewter-city", potion=6, repel=4, antidote=2),
         "route-3", "route-4", Rest(), "mt-moon/1f", "mt-moon/b1f", Go("mt-moon/b2f", 14, 12),
         Talk("mt-moon/b2f", 14, 7)),
    Step("cerulean_city", "go on to Cerulean",
         "pewter-city", "route-3", "route-4", "cerulean-city"),
    Step("ss_ticket", "help Bill",
         "cerulean-city", _mart("cerulean-city", super_potion=5, awakening=3), Rest(),
         "route-24", Take("route-25", 14, 2),
         Unless("helped_bill", Talk(_COTTAGE, 10, 6), Talk(_COTTAGE, 4, 5)),
         Talk(_COTTAGE, 7, 5)),
    Step("second_badge", "beat Misty",
         "cerulean-city", Train(24, _ROUTE_24), Rest(), Talk("cerulean-city/gym", 8, 6)),
    Step("vermilion_city", "take the underground path",
         "cerulean-city", "route-5", "underground-path/north-entrance",
         "underground-path/north-south-tunnel", "underground-path/south-entrance", "route-6",
         "vermilion-city"),
    Step("hm_cut", "visit the S.S. Anne's captain",
         "vermilion-city", Rest(), "ss-anne/exterior", "ss-anne/1f-corridor", "ss-anne/2f-corridor",
         Talk("ss-anne/captains-office", 5, 4)),
    Step("third_badge", "beat Lt. Surge",
         "vermilion-city", _mart("vermilion-city", poke_ball=12, super_potion=8, parlyz_heal=3,
         repel=6), _CUT,
         Rest(), Unless("vermilion_switches", Bins("vermilion-city/gym", _BINS, opens=(5, 7))),
         Talk("vermilion-city/gym", 5, 2)),
    Step("lavender_town", "cross Rock Tunnel",
         _CUT, "cerulean-city", "route-9", "route-10", Rest(), "lavender-town"),
    Step("celadon_city", "go west, under Saffron",
         "lavender-town", _mart("lavender-town", super_potion=8, great_ball=8, super_repel=6,
                                escape_rope=2, revive=2),
         "route-8", "underground-path/east-entrance", "underground-path/east-west-tunnel",
         "underground-path/west-entrance", "route-7", "celadon-city"),
    Step("tea", "fetch tea for Saffron's guards",
         Fly("celadon-city"), Go("celadon-city", 30, 11),
         Talk("celadon-city/condominiums-1f", 2, 9)),
    Step("hm_fly", "fetch Fly",
         _CUT, "celadon-city", "route-16", Talk("route-16/house", 4, 2)),
    Step("rocket_hideout", "find Team Rocket's hideout",
         _FLY, Fly("celadon-city"), Rest(), Talk("celadon-city/game-corner", 11, 2),
         Talk("celadon-city/game-corner", 11, 1)),
    Step("lift_key", "take the lift key",
         "celadon-city/game-corner", f"{_HIDEOUT}/b1f", f"{_HIDEOUT}/b2f", f"{_HIDEOUT}/b3f",
         Go(f"{_HIDEOUT}/b4f", 4, 3), Talk(f"{_HIDEOUT}/b4f", 4, 2), Talk(f"{_HIDEOUT}/b4f", 3, 2)),
    Step("silph_scope", "beat Giovanni",
         "celadon-city/game-corner", f"{_HIDEOUT}/b1f", f"{_HIDEOUT}/b2f", f"{_HIDEOUT}/b3f",
         Go(f"{_HIDEOUT}/b4f", 18, 16), Talk(f"{_HIDEOUT}/b4f", 16, 14),
         Talk(f"{_HIDEOUT}/b4f", 19, 14), Talk(f"{_HIDEOUT}/b4f", 19, 4),
         Talk(f"{_HIDEOUT}/b4f", 20, 5)),
    Step("rescued_fuji", "climb the tower",
         Inside(_HIDEOUT, Use("escape-rope"), Go("celadon-city")), Fly("lavender-town"), Rest(),
         *(f"{_TOWER}/{floor}f" for floor in range(1, 4)), Take(f"{_TOWER}/4f", 12, 11),
         f"{_TOWER}/5f", Take(f"{_TOWER}/6f", 5, 15),
         Go(f"{_TOWER}/7f", fight=True), Talk(f"{_TOWER}/7f", 11, 4)),
    Step("poke_flute", "visit Mr. Fuji",
         Fly("lavender-town"), Talk("lavender-town/volunteer-pokemon-house", 3, 3)),
    Step("card_key", "find Silph Co.'s card key",
         Fly("celadon-city"), "route-7", "route-7/east-entrance", "saffron-city",
         _mart("saffron-city", hyper_potion=8, full_heal=4, revive=3, escape_rope=2, max_repel=8),
         Rest(), *(f"silph-co/{floor}f" for floor in range(1, 5)), Go("silph-co/5f", 20, 21),
         Talk("silph-co/5f", 22, 21)),
    Step("silph_giovanni", "free Silph Co.",
         Inside("silph-co/5f", Take("silph-co/5f", 13, 16)),
         "saffron-city", *(f"silph-co/{floor}f" for floor in range(1, 8)),
         Go("silph-co/7f", 3, 7), Go("silph-co/11f", 6, 14)),
    Step("sixth_badge", "beat Sabrina",
         Inside("silph-co", Use("escape-rope"), Go("saffron-city")), Fly("saffron-city"), Rest(),
         Talk("saffron-city/gym", 14, 11)),
    Step("fuchsia_city", "wake Snorlax, and go south",
         Fly("lavender-town"), Rest(),
         "route-12", Unless("route_12_snorlax", Go("route-12", 14, 69), Talk("route-12", 14, 70)),
         "route-13", "route-14", "route-15", "fuchsia-city"),
    Step("hm_surf", "cross the Safari Zone",
         "fuchsia-city", "fuchsia-city/safari-zone-entrance", "safari-zone/center",
         "safari-zone/east", "safari-zone/north", Go("safari-zone/west", 28, 15),
         Unless("gold_teeth", Talk("safari-zone/west", 28, 14)),
         Talk("safari-zone/secret-house", 6, 5)),
    Step("gold_teeth", "find the warden's teeth",
         "fuchsia-city", "fuchsia-city/safari-zone-entrance", "safari-zone/center",
         "safari-zone/east", "safari-zone/north", Go("safari-zone/west", 28, 15),
         Talk("safari-zone/west", 28, 14)),
    Step("hm_strength", "return the warden's teeth",
         _SURF, "fuchsia-city", Talk("fuchsia-city/wardens-house", 3, 5)),
    Step("fifth_badge", "beat Koga",
         Fly("fuchsia-city"), _mart("fuchsia-city", ultra_ball=6, full_heal=4), _SURF, _STRENGTH,
         Rest(), Talk("fuchsia-city/gym", 7, 13)),
    Step("fourth_badge", "beat Erika",
         _CUT, Fly("celadon-city"), Rest(), Talk("celadon-city/gym", 6, 4)),
    Step("cinnabar_island", "surf south",
         _SURF, Fly("pallet-town"), "route-21/north", "route-21/south", "cinnabar-island"),
    # The statues all work one switch, which shuts some gates as it opens others.
    Step("secret_key", "search the mansion",
         "cinnabar-island", Rest(), f"{_MANSION}/1f", f"{_MANSION}/2f", Go(f"{_MANSION}/3f", 12, 6),
         Switch(f"{_MANSION}/3f", 12, 5, opens=(18, 11)), Go(f"{_MANSION}/1f", 20, 29),
         Go(f"{_MANSION}/b1f", 24, 30), Switch(f"{_MANSION}/b1f", 24, 29, opens=(34, 20)),
         Take(f"{_MANSION}/b1f", 35, 5), Talk(f"{_MANSION}/b1f", 27, 5),
         Take(f"{_MANSION}/b1f", 23, 4),
         Talk(f"{_MANSION}/b1f", 5, 7)),
    Step("seventh_badge", "beat Blaine",
         Inside(_MANSION, Use("escape-rope")),
         Inside(_MANSION, Talk(f"{_MANSION}/b1f", 27, 5), Talk(f"{_MANSION}/b1f", 24, 29)),
         Fly("cinnabar-island"), Train(48, _HALL), Rest(),
         *(Take("cinnabar-island/gym", x, y)
           for x, y in ((25, 11), (17, 5), (16, 11), (16, 18), (4, 19), (4, 11))),
         Talk("cinnabar-island/gym", 5, 4)),
    Step("eighth_badge", "beat Giovanni in his gym",
         Inside("cinnabar-island",
         _mart("cinnabar-island", hyper_potion=10, full_heal=4, max_repel=8)),
         Fly("viridian-city"), Rest(), Talk("viridian-city/gym", 2, 2)),
    Step("indigo_plateau", "cross Victory Road",
         _SURF, _STRENGTH, _SUPPLIES, Fly("viridian-city"),
         "viridian-city", "route-22", "route-22/north-entrance", "route-23",
         Push(f"{_ROAD}/1f", 7, 18, 20, 16), Push(f"{_ROAD}/2f", 6, 17, 2, 19),
         Go(f"{_ROAD}/3f", 33, 6), Push(f"{_ROAD}/3f", 32, 5, 7, 7),
         Push(f"{_ROAD}/3f", 33, 18, 34, 18), Go(f"{_ROAD}/3f", 34, 18),
         Push(f"{_ROAD}/2f", 33, 19, 14, 19), Go("route-23", 12, 10), Take("route-23", 9, 8),
         "indigo-plateau/exterior"),
    Step("lorelei", "beat Lorelei",
         _SUPPLIES, Fly("indigo-plateau"), Train(66, _CAVE, patience=100),
         Feed("rare-candy"), "indigo-plateau/exterior",
         Shop(_LOBBY, 0, 7, revive=5, full_restore=12), Rest(),
         Talk(f"{_LEAGUE}/loreleis-room", 6, 5)),
    Step("bruno", "beat Bruno", Talk(f"{_LEAGUE}/brunos-room", 6, 5), shut_in=True),
    Step("agatha", "beat Agatha", Talk(f"{_LEAGUE}/agathas-room", 6, 5), shut_in=True),
    Step("lance", "beat Lance", Talk(f"{_LEAGUE}/lances-room", 6, 8), shut_in=True),
    Step("champion", "beat the Champion", Go(f"{_LEAGUE}/champions-room"), shut_in=True),
    always=(Hurry(),),
)
# fmt: on
