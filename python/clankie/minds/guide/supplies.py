"""The tasks of towns: shopping and resting. And using what was bought or found."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from clankie.contracts import Action, Buy, Heal, SelectMenuEntry, Sell, SetOptions, UseItem
from clankie.minds.guide.medicine import stamina
from clankie.minds.guide.player import Player, Script, health
from clankie.minds.guide.travel import Fly, Route, Talk, perform

_TREASURES = ("nugget", "star-piece", "big-pearl", "pearl", "stardust", "big-mushroom")
_POOR = 500
_GROWN = 57
"""The level from which no TM that is left will be wanted."""


class Shop:
    """Top the bag up to these counts, in this order, each with up to two thirds of the money."""

    def __init__(self, place: str, x: int, y: int, *road: str, **wanted: int) -> None:
        """`road` leads there from the town, where that is not one step."""
        self.place, self._clerk, self._road = place, Talk(place, x, y), Route((*road, place))
        self._wanted = {item.replace("_", "-"): count for item, count in wanted.items()}

    def run(self, player: Player) -> Script:
        low = any(player.count(item) <= count / 2 for item, count in self._wanted.items())
        if not low or (_money(player) < _POOR and not player.first_held(*_TREASURES)):
            return True
        if player.knows("fly"):
            yield from Fly(self.place.partition("/")[0]).run(player)
        if len(self._road.road) > 1:
            yield from self._road.run(player)
        player.shopping = self._trade(player)
        return (yield from self._clerk.run(player))

    def _trade(self, player: Player) -> Iterator[Action]:
        discs = [it.id for it in player.items if it.id and it.id.startswith("tm") and it.teaches]
        for treasure in filter(player.count, [*_TREASURES, *discs * (player.level >= _GROWN)]):
            yield Sell(item=treasure, quantity=player.count(treasure))
        if player.seen.menu and player.seen.menu.menu_id == "shop-menu":
            yield SelectMenuEntry(entry_id="buy")
        for item, count in self._wanted.items():
            ware = player.seen.menu and player.seen.menu.entry(item)
            if ware and (price := int(re.sub(r"\D", "", ware.detail or "") or 0)):
                quantity = min(count - player.count(item), _money(player) * 2 // 3 // price)
                if quantity > 0:
                    yield Buy(item=item, quantity=quantity)


def _money(player: Player) -> int:
    return player.seen.trainer.money if player.seen.trainer else 0


@dataclass(frozen=True)
class Hurry:
    """Set the game's options to their fastest, with no question before each new opponent."""

    def run(self, player: Player) -> Script:
        if self not in player.finished:
            yield from perform(
                player, SetOptions(text_speed="fast", battle_scene="off", battle_style="set")
            )
            player.finished.add(self)
        return True


@dataclass(frozen=True)
class Rest:
    """Visit the nearest nurse, unless the strongest member is as good as fresh."""

    def run(self, player: Player) -> Script:
        fighter = player.strongest
        if fighter is None:
            return True
        fresh = min(health(fighter), stamina(fighter)) > 0.85 and fighter.status == "healthy"
        return fresh or (yield from perform(player, Heal()))


@dataclass(frozen=True)
class Use:
    """Use an item, if the bag holds one."""

    item: str

    def run(self, player: Player) -> Script:
        return bool(player.count(self.item)) and (
            yield from perform(player, UseItem(item=self.item))
        )


@dataclass(frozen=True)
class Feed:
    """Give the strongest member all that the bag holds of an item."""

    item: str

    def run(self, player: Player) -> Script:
        for _ in range(player.count(self.item)):
            if (fighter := player.strongest) and player.count(self.item):
                yield UseItem(item=self.item, slot=fighter.slot)
        return True
