"""What the guide knows as it plays, and what its tasks share."""

from collections import Counter
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, field

from clankie.contracts import Action, Observation, PastTurn, Status
from clankie.contracts.observations import Item, Member, Opponent, Overworld

Tile = tuple[int, int]
Script = Generator[Action, None, bool]
"""Gives one action whenever the player is free, and returns whether it reached its aim."""

CENTER = "pokemon-center-1f"
_UNFIT = ("slakoth", "vigoroth", "slaking", "shedinja", "abra", "magikarp")
"""They loaf, or will, or cannot stand a fight."""
_COVERED = ("ss-anne", "fiery-path", "rusturf-tunnel")


@dataclass
class Player:
    seen: Observation
    known: set[str]
    """The maps that `travel_to` is sure to accept."""
    last: PastTurn | None = None
    """How the script's latest action went."""
    answers: list[str] = field(default_factory=list)
    """The entries to choose in the next questions."""
    fights_wild: bool = False
    catches: Callable[[Opponent], bool] | None = None
    shopping: Iterator[Action] = field(default_factory=lambda: iter(()))
    """What to do once a shop's menu is open."""
    last_map: str = ""
    """Where the player last was free."""
    open_air: str = ""
    """The last map that Fly works on."""
    last_nurse: str = ""
    """The town or route in which the party was last healed."""
    walks: Counter[object] = field(default_factory=Counter)
    """Those spent on each training."""
    finished: set[object] = field(default_factory=set)
    """The tasks that are not worth doing twice."""

    @property
    def world(self) -> Overworld:
        assert self.seen.overworld, "scripts run only on a map"
        return self.seen.overworld

    @property
    def here(self) -> str:
        return self.world.position.map_id

    @property
    def in_league(self) -> bool:
        return self.last_map.endswith(("s-room", "hall-1", "hall-2", "hall-3", "hall-4"))

    @property
    def at_champion(self) -> bool:
        return self.has("lance") or self.has("drake")

    @property
    def completed(self) -> bool:
        return self.last is not None and self.last.status is Status.COMPLETED

    @property
    def rejected(self) -> bool:
        return self.last is not None and self.last.status is Status.REJECTED

    @property
    def members(self) -> list[Member]:
        return [m for m in self.seen.party.members if not m.is_egg] if self.seen.party else []

    @property
    def strongest(self) -> Member | None:
        """The member that does the fighting. The others carry HMs."""
        armed = [m for m in self.members if any(move.power for move in m.moves or ())]
        armed = [m for m in armed if m.species_slug not in _UNFIT] or armed
        return max(armed or self.members, key=lambda member: member.level, default=None)

    @property
    def level(self) -> int:
        return self.strongest.level if self.strongest else 0

    @property
    def items(self) -> list[Item]:
        return self.seen.bag.items if self.seen.bag else []

    def count(self, item: str) -> int:
        return sum(held.count for held in self.items if held.id == item)

    def first_held(self, *items: str) -> str | None:
        return next(filter(self.count, items), None)

    def knows(self, move: str) -> bool:
        return any(known.id == move for member in self.members for known in member.moves or ())

    def has(self, goal: str) -> bool:
        """A goal is a milestone, or an item in the bag."""
        return goal in (self.seen.milestones or ()) or self.count(goal) > 0

    def nearest(self, wanted: set[Tile], floor: str = '."', steps: int = 99) -> Tile | None:
        """The first of these tiles that a walk over the minimap's `floor` comes next to."""
        if (minimap := self.world.minimap) is None:
            return None
        marked = minimap.model_copy(update={"rows": minimap.marked_rows or minimap.rows})
        seen = edge = {(self.world.position.x, self.world.position.y)}
        for _ in range(steps):
            around = {at for tile in edge for at in beside(tile)} - seen
            if found := around & wanted:
                return min(found)
            edge = {at for at in around if (marked.at(*at) or "#") in floor}
            seen = seen | edge
        return None

    def note_places(self) -> None:
        self.known.add(self.here)
        area, _, room = self.here.partition("/")
        if room in ("", "exterior") and area not in _COVERED:
            self.open_air = self.here
        if room.endswith((CENTER, "league-1f")) and all(health(it) == 1 for it in self.members):
            self.last_nurse = area
        if exits := self.world.exits:
            ways = (*exits.warps, *(exits.connections or ()))
            self.known.update(way.destination for way in ways if way.destination)
        # A town's milestone is its map id, and the game itself remembers having been there.
        towns = (milestone.replace("_", "-") for milestone in self.seen.milestones or ())
        self.known.update(town for town in towns if town.endswith(("-town", "-city", "-island")))


def beside(tile: Tile) -> tuple[Tile, ...]:
    x, y = tile
    return (x - 1, y), (x + 1, y), (x, y + 1), (x, y - 1)


def health(member: Member) -> float:
    return member.current_hp / member.max_hp
