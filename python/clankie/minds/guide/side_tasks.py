"""The three kinds of task that the guide leaves its walkthrough for."""

import re

from clankie.contracts import (
    Action,
    Buy,
    EnterText,
    Interact,
    Mode,
    Observation,
    Status,
    TravelTo,
    View,
)

_NAME = re.compile(r"\bname the player ([A-Za-z]{1,7})\b", re.IGNORECASE | re.ASCII)
_CENTER = re.compile(r"\bpok(?:é|e\u0301?)mon center\b", re.IGNORECASE)
_BUY = re.compile(r"\bbuy ([1-9][0-9]?) (\w{1,20})", re.IGNORECASE)
_CENTERS, _SHOPS = ("/pokemon-center-1f",), ("/mart", "/shop")


class SideTask:
    """It is done once, at the first chance that the walkthrough gives."""

    def __init__(self) -> None:
        self._done = False

    def next_action(self, view: View) -> Action | None:
        """`None` leaves this turn to the walkthrough."""
        seen, task = view.observation, view.task
        if self._done or not task:
            return None
        last = view.history[-1] if view.history else None
        if name := _NAME.search(task):
            self._done = seen.scene.mode is Mode.NAMING
            return EnterText(text=name[1]) if self._done else None
        if order := _BUY.search(task):
            if last and isinstance(last.action, Buy) and last.status is not Status.INCOMPLETE:
                self._done = True
                return None
            if seen.menu and seen.menu.menu_id in ("shop-menu", "shop-list"):
                return Buy(item=order[2], quantity=int(order[1]))
            return _greet_clerk(seen) if _inside(seen, _SHOPS) else _enter(seen, _SHOPS)
        if _CENTER.search(task):
            self._done = _inside(seen, _CENTERS)
            return None if self._done else _enter(seen, _CENTERS)
        return None


def _inside(seen: Observation, kinds: tuple[str, ...]) -> bool:
    return seen.overworld is not None and seen.overworld.position.map_id.endswith(kinds)


def _enter(seen: Observation, kinds: tuple[str, ...]) -> Action | None:
    warps = (
        seen.overworld.exits.warps if seen.free and seen.overworld and seen.overworld.exits else []
    )
    places = (warp.destination or "" for warp in warps)
    return next((TravelTo(place=place) for place in places if place.endswith(kinds)), None)


def _greet_clerk(seen: Observation) -> Action | None:
    people = seen.overworld.occupants if seen.free and seen.overworld else None
    clerks = (p for p in people or () if p.name in ("clerk", "mart employee"))
    return next((Interact(x=clerk.x, y=clerk.y) for clerk in clerks), None)
