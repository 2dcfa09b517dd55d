"""Suite 2: the whole game. Any change to its scenarios or their starts would be a new suite."""

from clankie.bench.play.goals import map_of, story
from clankie.bench.play.scenario import WHOLE_GAME, Scenario, Start
from clankie.contracts import Observation

_BADGES = [
    f"{nth}_badge"
    for nth in ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
]


def _outside(place: str, having: str = "starter") -> Start:
    """As the guide sets off for its first visit to a map whose id starts so."""

    def has_entered(seen: Observation) -> bool:
        return (map_of(seen) or "").startswith(place) and having in (seen.milestones or ())

    return Start(has_entered, just_before=True)


def _stage(name: str, task: str, turns: int, start: Start | None, *milestones: str) -> Scenario:
    return Scenario(name, task, turns, start, tuple(map(story, milestones)), suite=2)


def _gym(nth: int, leader: str, town: str, turns: int, having: str = "starter") -> Scenario:
    task = f"Beat {leader} in the gym of {town}."
    start = _outside(f"{town.lower().replace(' ', '-')}/gym", having)
    return _stage(f"gym_{nth}", task, turns, start, _BADGES[nth - 1])


def _whole(league: tuple[str, ...]) -> Scenario:
    task = "Start a new game, win all eight badges, and become the Champion."
    return _stage(WHOLE_GAME, task, 10_000, None, "starter", *_BADGES, *league)


_KANTO_LEAGUE = ("lorelei", "bruno", "agatha", "lance", "champion")
_HOENN_LEAGUE = ("sidney", "phoebe", "glacia", "drake", "champion")
_LEAGUE = "Beat the Elite Four and the Champion."

# fmt: off
_KANTO = (
    _gym(1, "Brock", "Pewter City", 100),
    _stage("mt_moon", "Cross Mt. Moon with one of its fossils, and reach Cerulean City.", 400,
           _outside("mt-moon"), "fossil", "cerulean_city"),
    _gym(2, "Misty", "Cerulean City", 100),
    _stage("ss_anne", "Find the captain of the S.S. Anne, past your rival, and get Cut.", 200,
           _outside("ss-anne"), "hm_cut"),
    _gym(3, "Lt. Surge", "Vermilion City", 400),
    _stage("rock_tunnel", "Go through Rock Tunnel to Lavender Town.", 400,
           _outside("rock-tunnel"), "lavender_town"),
    _stage("hideout", "Beat the boss of Team Rocket's hideout, and take the Silph Scope.", 400,
           _outside("rocket-hideout"), "lift_key", "hideout_giovanni", "silph_scope"),
    _stage("tower", "Climb the Pokémon Tower, and rescue Mr. Fuji.", 400,
           _outside("pokemon-tower"), "tower_rival", "tower_ghost", "rescued_fuji"),
    _stage("silph_co", "Find the card key in Silph Co., and beat Giovanni at the top.", 400,
           _outside("silph-co"), "card_key", "silph_rival", "silph_giovanni"),
    _gym(6, "Sabrina", "Saffron City", 200),
    _stage("safari_zone", "Get Surf from the secret house, deep in the Safari Zone.", 200,
           _outside("fuchsia-city/safari-zone-entrance"), "hm_surf"),
    _gym(5, "Koga", "Fuchsia City", 200),
    _gym(4, "Erika", "Celadon City", 200),
    _stage("mansion", "Find the secret key in the Pokémon Mansion on Cinnabar Island.", 300,
           _outside("pokemon-mansion"), "secret_key"),
    _gym(7, "Blaine", "Cinnabar Island", 300),
    _gym(8, "Giovanni", "Viridian City", 200),
    _stage("victory_road", "Cross Victory Road to the Indigo Plateau.", 500,
           _outside("victory-road"), "indigo_plateau"),
    _stage("league", _LEAGUE, 1000, _outside("pokemon-league"), *_KANTO_LEAGUE),
    _whole(_KANTO_LEAGUE),
)

_HOENN = (
    _gym(1, "Roxanne", "Rustboro City", 100),
    _stage("granite_cave", "Bring Steven his letter, deep in Granite Cave.", 200,
           _outside("granite-cave"), "delivered_letter"),
    _gym(2, "Brawly", "Dewford Town", 200),
    _stage("rival_route_110", "Go north on Route 110, beat your rival, and reach Mauville City.",
           300, _outside("route-110"), "route_110_rival", "mauville_city"),
    _gym(3, "Wattson", "Mauville City", 200),
    _stage("mt_chimney", "Take the cable car from Route 112 up Mt. Chimney, and beat Maxie.", 200,
           _outside("route-112/cable-car-station"), "mt_chimney"),
    _gym(4, "Flannery", "Lavaridge Town", 200),
    _gym(5, "Norman", "Petalburg City", 200, having="fourth_badge"),
    _stage("weather_institute", "Drive Team Aqua out of the Weather Institute on Route 119.", 200,
           _outside("route-119/weather-institute"), "weather_institute"),
    _gym(6, "Winona", "Fortree City", 200),
    _stage("magma_hideout", "Beat Maxie, deep in Team Magma's hideout on Jagged Pass.", 400,
           _outside("magma-hideout"), "magma_hideout"),
    _stage("aqua_hideout", "Reach the submarine in Team Aqua's hideout by Lilycove City.", 300,
           _outside("aqua-hideout"), "aqua_hideout"),
    _gym(7, "Tate and Liza", "Mossdeep City", 400),
    _stage("seafloor_cavern", "Beat Archie at the end of the Seafloor Cavern.", 400,
           _outside("seafloor-cavern"), "seafloor_cavern"),
    _stage("sky_pillar", "Climb the Sky Pillar, north of Route 131, and wake Rayquaza.", 200,
           _outside("sky-pillar"), "woke_rayquaza"),
    _gym(8, "Juan", "Sootopolis City", 300),
    _stage("victory_road", "Cross Victory Road to the Pokémon League.", 500,
           _outside("victory-road"), "victory_road_wally", "pokemon_league"),
    _stage("league", _LEAGUE, 1000, _outside("ever-grande-city/hall-5"), *_HOENN_LEAGUE),
    _whole(_HOENN_LEAGUE),
)
# fmt: on

SCENARIOS = {"firered": _KANTO, "leafgreen": _KANTO, "emerald": _HOENN}
