"""A mind that follows a walkthrough, and explores once the walkthrough has ended."""

from typing import Any

from clankie.contracts import (
    Action,
    AdvanceDialog,
    Decision,
    FrameAdvance,
    Heal,
    Mode,
    PastTurn,
    Status,
    View,
)
from clankie.contracts.observations import Menu
from clankie.contracts.results import OUT_OF_BUDGET
from clankie.minds.explorer import Explorer
from clankie.minds.guide.answers import answer
from clankie.minds.guide.care import Care
from clankie.minds.guide.detours import detour
from clankie.minds.guide.fighting import Fight
from clankie.minds.guide.itinerary import Itinerary
from clankie.minds.guide.player import Player, health
from clankie.minds.guide.side_tasks import SideTask
from clankie.minds.guide.walkthroughs import walkthrough

_BATTLE_MENUS = ("battle-action-menu", "battle-move-menu")
_SHOP_MENUS = ("shop-menu", "shop-list")


class Guide:
    """Reads its place in the story from the game, so it can take over any game."""

    def __init__(self) -> None:
        self._side_task = SideTask()
        self._forget()

    def _forget(self) -> None:
        self._explorer, self._itinerary, self._care = Explorer(), Itinerary(), Care()
        self._known: set[str] = set()
        self._player: Player | None = None
        self._fight: Fight | None = None
        self._asker: Itinerary | Care | None = None
        """Who waits to hear how the latest action went."""

    def export_memory(self) -> dict[str, Any]:
        return {"known": sorted(self._known), "explorer": self._explorer.export_memory()}

    def import_memory(self, state: dict[str, Any]) -> None:
        self._known.update(state["known"])
        self._explorer.import_memory(state["explorer"])

    def decide(self, view: View) -> Decision:
        if view.replaced:
            self._forget()
        last = view.history[-1] if view.history and self._player else None
        player = self._player = self._player or Player(view.observation, self._known)
        player.seen = view.observation
        if last and self._asker is self._itinerary:
            player.last = last
        elif last and self._asker is self._care:
            self._care.review(last)
            if isinstance(last.action, Heal) and not _refused(last):
                self._itinerary.left_the_way()
        if (action := self._side_task.next_action(view)) and not _refused(last):
            self._asker = None
            return Decision(action=action, objective="do the task")
        step = self._itinerary.locate(player, walkthrough(view.game, view.observation.trainer))
        action = self._next_action(view, player, last) if step else None
        if step is None or action is None:
            self._asker = None
            return self._explorer.decide(view)
        if "read_on" in type(action).model_fields:
            action = action.model_copy(update={"read_on": True})
        return Decision(action=action, objective=step.objective)

    def _next_action(self, view: View, player: Player, last: PastTurn | None) -> Action | None:
        seen = player.seen
        asks = seen.menu is not None and seen.scene.input_ready
        if last and last.stop_reason in OUT_OF_BUDGET and isinstance(last.action, Action):
            walking = last.action.kind in ("walk_to", "travel_to", "interact", "heal")
            if not (walking and seen.free):
                return last.action
        self._asker = None
        if seen.battle:
            self._fight = self._fight or Fight()
        if seen.free and seen.overworld:
            return self._on_foot(view, player)
        if asks and seen.menu:
            return self._choose(player, seen.menu, last)
        if seen.scene.mode is not Mode.UNKNOWN:
            return AdvanceDialog()
        waited = all(isinstance(past.action, FrameAdvance) for past in view.history[-4:])
        return None if waited and view.history else FrameAdvance(frames=120)

    def _on_foot(self, view: View, player: Player) -> Action | None:
        player.note_places()
        if fight := self._fight:
            self._care.pestered = fight.ran
            if fight.hurt and all(health(member) == 1 for member in player.members):
                self._itinerary.start_over(player)
        self._fight, player.last_map = None, player.here
        if action := self._care.next_action(player, view.actions, self._itinerary.step.shut_in):
            self._asker = self._care
            return action
        if action := detour(player, self._itinerary.step, player.level < self._itinerary.level):
            return action
        self._asker = self._itinerary
        return self._itinerary.next_action(player)

    def _choose(self, player: Player, menu: Menu, last: PastTurn | None) -> Action | None:
        if (battle := player.seen.battle) and self._fight:
            if menu.menu_id in _BATTLE_MENUS:
                return self._fight.order(player, battle, self._itinerary.level, last)
            if menu.menu_id == "party-menu" and (order := self._fight.replacement(player, last)):
                return order
        if menu.menu_id in _SHOP_MENUS and (action := next(player.shopping, None)):
            return action
        return answer(player, menu)


def _refused(last: PastTurn | None) -> bool:
    return last is not None and last.status is Status.REJECTED
