"""What the guide does for its party between tasks, whatever the walkthrough says."""

from collections.abc import Iterator

from clankie.contracts import (
    Action,
    GiveItem,
    Heal,
    PastTurn,
    Status,
    StopReason,
    SwapMembers,
    UseItem,
)
from clankie.contracts.observations import Member
from clankie.minds.guide import medicine
from clankie.minds.guide.moves import HMS, gain
from clankie.minds.guide.player import CENTER, Player, health
from clankie.minds.guide.team import lesson

_REPELS = ("max-repel", "super-repel", "repel")
_WORTH_A_TM = 0.08
_FAILURES = 2
_FINAL = (StopReason.DECLINED, StopReason.NPC, StopReason.STATE_CHANGED)


class Care:
    def __init__(self) -> None:
        self._doing: Action | None = None
        self._failed: list[Action] = []
        """In the present town, route or cave."""
        self._area = ""
        self.pestered = False
        """A wild Pokémon was just run from, so no repel is at work."""

    def review(self, last: PastTurn) -> None:
        """Learn how its latest action went."""
        if self._doing is None or last.status is Status.COMPLETED:
            self._failed = [action for action in self._failed if action != self._doing]
            self._doing = None
        elif last.status is Status.REJECTED or last.stop_reason in _FINAL:
            self._failed += [self._doing] * _FAILURES
            self._doing = None
        elif not isinstance(self._doing, Heal):
            self._failed.append(self._doing)

    def next_action(self, player: Player, offered: tuple[str, ...], shut_in: bool) -> Action | None:
        """`shut_in` is where no nurse can be reached."""
        if (area := player.here.partition("/")[0]) != self._area:
            self._area, self._failed = area, []
        if (fighter := player.strongest) is None:
            return None
        options = (a for a in self._options(player, fighter, shut_in) if a and a.kind in offered)
        self._doing = next((a for a in options if self._failed.count(a) < _FAILURES), None)
        return self._doing

    def _options(self, player: Player, fighter: Member, shut_in: bool) -> Iterator[Action | None]:
        nurse = None if shut_in or not any(p.endswith(CENTER) for p in player.known) else Heal()
        stamina, ailing = medicine.stamina(fighter), fighter.status != "healthy"
        on_the_way = isinstance(self._doing, Heal) and (stamina < 1 or health(fighter) < 1)
        # A defeat ends at the last nurse, so each town's is visited.
        area = player.here.partition("/")[0]
        due = min(health(fighter), stamina) < 0.6 or ailing or area != player.last_nurse
        if on_the_way or (due and _center_is_near(player)):
            yield nurse
        if not fighter.current_hp:
            yield from (medicine.revival(player, fighter), nurse)
            return
        if stamina < (0.7 if player.at_champion else 0.45 if shut_in else 0.1):
            yield nurse or medicine.ether(player, fighter)
        if ailing:
            yield medicine.cure(player, fighter)
        if health(fighter) < (0.8 if shut_in else 0.5):
            yield medicine.potion(player, fighter, at_least=fighter.max_hp // 6)
        if health(fighter) < 0.4 or (fighter.status == "poisoned" and health(fighter) < 0.6):
            yield nurse
        if fighter.slot:
            yield SwapMembers(slot=fighter.slot)
        yield from _improvements(player, fighter)
        repel = player.first_held(*_REPELS)
        pestered, self.pestered = self.pestered, False
        if pestered and repel and not (player.catches or player.fights_wild):
            yield UseItem(item=repel)


def _center_is_near(player: Player) -> bool:
    warps = player.world.exits.warps if player.world.exits else ()
    places = (player.here, *(warp.destination or "" for warp in warps))
    return not player.here.startswith("route") and any(p.endswith(CENTER) for p in places)


def _improvements(player: Player, fighter: Member) -> Iterator[Action | None]:
    # In another's hands it would take half of the fighter's experience.
    sharer = next(
        (m for m in player.members if "EXP" in (m.held_item or "") and m != fighter), None
    )
    if sharer and (spare := next((it for it in player.items if it.pocket == "berries"), None)):
        yield GiveItem(item=spare.name, slot=sharer.slot)
    for item in player.items:
        move = item.teaches
        if move and move.id not in HMS and fighter.slot in (item.learners or ()):
            known = any(known.id == move.id for known in fighter.moves or ())
            if not known and gain(fighter, move) > _WORTH_A_TM:
                yield lesson(item, move, fighter)
