"""The tasks that make the party fit for the way ahead: training, catching and teaching."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from clankie.contracts import Action, Deposit, Heal, UseItem, WalkTo
from clankie.contracts.observations import Item, Member, Move
from clankie.minds.guide.fighting import BALLS
from clankie.minds.guide.moves import HMS, gain, least_missed
from clankie.minds.guide.player import Player, Script
from clankie.minds.guide.supplies import Shop
from clankie.minds.guide.travel import Go, Route, perform

_PARTY = 6
_STRONG = 80
"""An HM with this much power is worth a place among the fighter's moves for good."""
_PATIENCE = 60
"""Walks after which a hunt takes whatever comes, and a training ends."""
_BARREN = 35
"""Walks that outlast any repel. If they meet nothing, nothing is there, as at high tide."""


@dataclass(frozen=True)
class Wilds:
    """Two tiles with tall grass, a cave's floor or water all the way between them."""

    place: str
    start: tuple[int, int]
    end: tuple[int, int]
    road: tuple[str, ...] = ()
    """The maps that lead there, where it lies off the story's way."""
    balls: Shop | None = None
    """Where a hunt that has run out buys more."""

    def pace(self, player: Player, done: Callable[[], object]) -> Script:
        while not done():
            if player.here != self.place:
                if self.road:
                    yield from Route((*self.road, self.place)).run(player)
                if not (yield from Go(self.place, *self.start).run(player)):
                    return False
                continue
            at = player.world.position
            x, y = max(self.start, self.end, key=lambda to: abs(to[0] - at.x) + abs(to[1] - at.y))
            yield WalkTo(x=x, y=y)
            if player.rejected:
                return False
        return True


@dataclass(frozen=True)
class Train:
    """Fight wild Pokémon until the strongest member has this level, or patience ends."""

    level: int
    wilds: Wilds
    patience: int = _PATIENCE

    def run(self, player: Player) -> Script:
        met: deque[object] = deque(maxlen=_BARREN)

        def done() -> bool:
            player.fights_wild = True
            met.append(player.strongest)
            barren = met.count(met[0]) == _BARREN
            player.walks[self] += self.patience if barren else 1
            return player.level >= min(self.level, 100) or player.walks[self] > self.patience

        return self.wilds.pace(player, done)


@dataclass(frozen=True)
class Teach:
    """See that somebody knows an HM's move. If nobody can learn it, catch one who can."""

    move: str
    wilds: Wilds | None = None
    species: tuple[int, ...] = ()
    """The ids of those in `wilds` that are worth a ball. Default: any."""

    def run(self, player: Player) -> Script:
        tried = {member.species_id for member in player.members}
        while not player.knows(self.move):
            disc = next((i for i in player.items if i.teaches and i.teaches.id == self.move), None)
            if disc is None or disc.teaches is None:
                return False
            wilds = self.wilds if player.first_held(*BALLS) else None
            if pupil := _pupil(player, disc, disc.teaches, or_fighter=not wilds):
                return (yield from perform(player, lesson(disc, disc.teaches, pupil)))
            if not wilds and self.wilds and self.wilds.balls:
                yield from self.wilds.balls.run(player)
                wilds = self.wilds if player.first_held(*BALLS) else None
            if not (wilds and (yield from self._catch(player, wilds, tried))):
                return False
        return True

    def _catch(self, player: Player, wilds: Wilds, tried: set[int]) -> Script:
        """One of a species that has not been tried."""
        full = player.seen.party and len(player.seen.party.members) == _PARTY
        if full and not (yield from _make_room(player)):
            return False
        walks, before = 0, len(player.members)

        def done() -> bool:
            nonlocal walks
            walks += 1
            # A randomised cartridge has other species here, so the list holds only for a while.
            listed = self.species if walks < _PATIENCE / 4 else ()
            player.catches = lambda foe: (
                foe.species_id not in tried and (not listed or foe.species_id in listed)
            )
            return (
                len(player.members) > before or not player.first_held(*BALLS) or walks > _PATIENCE
            )

        yield from wilds.pace(player, done)
        tried.update(member.species_id for member in player.members)
        return len(player.members) > before


def lesson(disc: Item, move: Move, pupil: Member) -> Action:
    gone = least_missed(pupil, move) if len(pupil.moves or ()) == 4 else None
    return UseItem(item=disc.name, slot=pupil.slot, forget=gone.name if gone else None)


def _hms(member: Member) -> int:
    return sum(move.id in HMS for move in member.moves or ())


def _pupil(player: Player, disc: Item, move: Move, or_fighter: bool) -> Member | None:
    able = [m for m in player.members if m.slot in (disc.learners or ()) and _hms(m) < 4]
    fighter = player.strongest
    if fighter in able and move.power >= _STRONG and gain(fighter, move) > 0:
        return fighter
    others = [member for member in able if or_fighter or member != fighter]
    return min(others, key=lambda member: member.level, default=None)


def _make_room(player: Player) -> Script:
    spare = [m for m in player.members if m != player.strongest and not _hms(m)]
    if not spare:
        return False
    yield from perform(player, Heal())
    return (yield from perform(player, Deposit(slot=min(spare, key=lambda m: m.level).slot)))
