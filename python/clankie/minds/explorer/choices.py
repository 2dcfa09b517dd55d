"""What the explorer does with a menu, a keyboard or a battle."""

import random
from collections import Counter
from collections.abc import Hashable, Iterator

from clankie.contracts import (
    ButtonPress,
    Decision,
    EnterText,
    Flee,
    Mode,
    Observation,
    SelectMenuEntry,
    SwitchTo,
    UseMove,
)
from clankie.contracts.observations import Battle, Entry, Menu, Move

_NAMES = ("BOLT", "COG", "GASKET", "RIVET", "SPRING", "TIN", "WIDGET")
# No story moves on in these, and they are easy to get lost in.
_SIDE_MENUS = {
    "bag",
    "fly-map",
    "help-system",
    "item-action-menu",
    "options",
    "party-action-menu",
    "party-menu",
    "quantity",
    "shop-list",
    "shop-menu",
    "start-menu",
    "storage",
    "summary",
}
_WEAK_HEALTH = 0.3


class Chooser:
    def __init__(self, luck: random.Random) -> None:
        self._random = luck
        self._answers: Counter[Hashable] = Counter()
        self._uses: Counter[tuple[Hashable, str]] = Counter()

    def options(self, seen: Observation, menu: Menu) -> Iterator[Decision]:
        """What to do, best first. Each counts as tried once it is yielded."""
        if seen.scene.mode is Mode.NAMING:
            name = self._random.choice(_NAMES)
            yield Decision(action=EnterText(text=name), intent=f"type the name {name}")
            return
        if seen.battle:
            yield from self._fight(seen, seen.battle, menu)
        if menu.menu_id in _SIDE_MENUS:
            yield Decision(action=ButtonPress(button="b"), intent="back out")
        elif menu.menu_id == "main-menu" and menu.entries:
            yield _select(menu.entries[0])
        else:
            yield from self._answer(seen, menu)

    def _answer(self, seen: Observation, menu: Menu) -> Iterator[Decision]:
        """A question that comes back gets another answer."""
        question = (seen.dialog and seen.dialog.text, menu.menu_id)
        entries = list(menu.entries)
        if menu.menu_id != "yes-no":
            self._random.shuffle(entries)
        for entry in sorted(entries, key=lambda entry: self._answers[question, entry.id]):
            self._answers[question, entry.id] += 1
            yield _select(entry)

    def _fight(self, seen: Observation, battle: Battle, menu: Menu) -> Iterator[Decision]:
        if menu.menu_id == "party-menu" and seen.party:
            for member in seen.party.members:
                if member.current_hp and not member.is_egg and member != seen.fighter:
                    intent = f"send out {member.nickname}"
                    yield Decision(action=SwitchTo(slot=member.slot), intent=intent)
        if menu.menu_id not in ("battle-action-menu", "battle-move-menu"):
            return
        fighter = seen.fighter
        usable = [move for move in battle.moves if move.pp]
        weak = fighter and fighter.current_hp < fighter.max_hp * _WEAK_HEALTH
        if battle.kind != "trainer" and (weak or not any(move.power for move in usable)):
            yield Decision(action=Flee(), intent="get away")

        # A move that leaves the health bar where it was gives way to the others.
        standing = (battle.opponent.species_id, battle.opponent.hp_percent)

        def worth(move: Move) -> float:
            own_type = 1.5 if fighter and move.type in (fighter.types or ()) else 1
            return move.power * own_type / (1 + self._uses[standing, move.name])

        if not any(key[0] == standing for key in self._uses):
            self._uses.clear()
        for move in sorted(usable, key=worth, reverse=True) or battle.moves[:1]:
            self._uses[standing, move.name] += 1
            yield Decision(action=UseMove(move=move.name), intent=f"use {move.name}")


def _select(entry: Entry) -> Decision:
    return Decision(action=SelectMenuEntry(entry_id=entry.id), intent=f"choose {entry.label}"[:200])
