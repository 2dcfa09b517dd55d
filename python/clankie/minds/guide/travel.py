"""The tasks that go somewhere, and deal with what stands there."""

from collections import Counter
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass

from clankie.contracts import Action, FlyTo, Interact, StopReason, TravelTo, WalkTo
from clankie.contracts import Push as PushAction
from clankie.contracts.observations import Occupant
from clankie.minds.guide.player import Player, Script

_TRIES = 6
"""How often an action is started from one tile before it is given up."""


def persist(player: Player, next_action: Callable[[], Action | None]) -> Script:
    """Acts until there is no next action. Fails on a refusal, and on going round in circles."""
    tried: Counter[object] = Counter()
    while action := next_action():
        tried[place := (player.world.position, player.level)] += 1
        if tried[place] > _TRIES:
            return False
        yield action
        if player.rejected:
            return False
        if (who := _in_the_way(player)) and tried[place] == 1:
            last = player.last
            yield Interact(x=who.x, y=who.y)
            player.last = last
    return True


def _in_the_way(player: Player) -> Occupant | None:
    """An item can be picked up, and a trainer beaten."""
    if player.last is None or player.last.stop_reason is not StopReason.NPC:
        return None
    at, people = player.world.position, player.world.occupants or ()
    return next((who for who in people if abs(who.x - at.x) + abs(who.y - at.y) == 1), None)


def reach(player: Player, place: str) -> Script:
    return persist(player, lambda: None if player.here == place else TravelTo(place=place))


def perform(player: Player, action: Action, place: str | None = None) -> Script:
    """Carries an action out on a map, coming back to it after whatever gets in between."""
    player.last = None

    def next_action() -> Action | None:
        last = player.last
        ended = player.completed or (last and last.stop_reason in _FINAL)
        if ended and last and last.action and last.action.kind == action.kind:
            return None
        return action if place in (None, player.here) else TravelTo(place=place)

    return (yield from persist(player, next_action)) and player.completed


_FINAL = (StopReason.NO_RESPONSE, StopReason.DECLINED, StopReason.TOO_EXPENSIVE)


@dataclass(frozen=True)
class Route:
    """Map ids, each next to the one before, gone along only until the last is known."""

    road: tuple[str, ...]

    def run(self, player: Player) -> Script:
        def next_action() -> Action | None:
            stop = next((stop for stop in self.road[::-1] if stop in player.known), self.road[0])
            if stop == self.road[-1] and stop in player.known:
                return None
            # No exit shows where a dive leads.
            return TravelTo(place=self.road[self.road.index(stop) + (stop == player.here)])

        return persist(player, next_action)


@dataclass(frozen=True)
class Go:
    """Go to a map, or to a tile of it, and through it if it is an exit."""

    place: str
    x: int | None = None
    y: int | None = None
    _: KW_ONLY
    answers: tuple[str, ...] = ()
    """For the questions on the way, by entry id. Any others get a yes, or the first entry."""
    fight: bool = False
    """A wild Pokémon bars the way, so none is run from."""

    def run(self, player: Player) -> Script:
        player.answers, player.fights_wild = [*self.answers], self.fight
        if self.x is None or self.y is None:
            return reach(player, self.place)
        if player.here == self.place and _is_exit(player, self.x, self.y):
            return perform(player, WalkTo(x=self.x, y=self.y), self.place)
        return perform(player, TravelTo(place=self.place, x=self.x, y=self.y))


def _is_exit(player: Player, x: int, y: int) -> bool:
    exits = player.world.exits
    return exits is not None and any((warp.x, warp.y) == (x, y) for warp in exits.warps)


@dataclass(frozen=True)
class Talk:
    """Press A at whoever or whatever is on a tile."""

    place: str
    x: int
    y: int
    _: KW_ONLY
    answers: tuple[str, ...] = ()
    fight: bool = False
    looks: str | None = None
    """For someone who moves about: it is the nearest to the tile of those who look like this."""

    def run(self, player: Player) -> Script:
        player.answers, player.fights_wild = [*self.answers], self.fight
        if not (yield from reach(player, self.place)):
            return False
        people = (who for who in player.world.occupants or () if who.name == self.looks)
        who = min(people, key=lambda it: abs(it.x - self.x) + abs(it.y - self.y), default=self)
        return (yield from perform(player, Interact(x=who.x, y=who.y), self.place))


@dataclass(frozen=True)
class Take(Talk):
    """An item, a gift or a trainer's battle that is there only once."""

    def run(self, player: Player) -> Script:
        if self not in player.finished:
            yield from super().run(player)
            player.finished.add(self)
        return True


@dataclass(frozen=True)
class Push:
    """Push the boulder that starts at (x, y) to (to_x, to_y)."""

    place: str
    x: int
    y: int
    to_x: int
    to_y: int

    def run(self, player: Player) -> Script:
        push = PushAction(x=self.x, y=self.y, to_x=self.to_x, to_y=self.to_y)
        return perform(player, push, self.place)


@dataclass(frozen=True)
class Fly:
    """Go to a town that was visited: by air where that can be done, and otherwise on foot."""

    town: str

    def run(self, player: Player) -> Script:
        if player.here.partition("/")[0] == self.town:
            return True
        visited = self.town in player.known or player.has(self.town.replace("-", "_"))
        if player.knows("fly") and visited:
            if player.open_air:
                yield from reach(player, player.open_air)
            if player.here == player.open_air and not player.here.startswith(self.town):
                yield from perform(player, FlyTo(place=self.town))
        return player.here.startswith(self.town) or (yield from reach(player, self.town))
