"""A mind that knows no particular game: it looks everywhere, talks to everyone and fights."""

import random
from collections.abc import Hashable, Iterator
from typing import Any

from clankie.contracts import (
    Action,
    AdvanceDialog,
    ButtonPress,
    Decision,
    FrameAdvance,
    Mode,
    Status,
    StopReason,
    View,
)
from clankie.contracts.actions import Button
from clankie.minds.explorer.choices import Chooser
from clankie.minds.explorer.roaming import Roamer

# What gets past a screen that cannot be read: going on, backing out, starting, and saying yes to
# a question whose cursor starts on no.
_FUMBLES: tuple[tuple[Button, ...], ...] = (("a",), ("b",), ("start",), ("b", "up", "a"))
_UNRESPONSIVE = (
    StopReason.CHOICE_UNLISTED,
    StopReason.SCRIPT_HOLDING,
    StopReason.CURSOR_STALLED,
    StopReason.INPUT_NOT_REGISTERED,
    StopReason.DECLINED,
)


class Explorer:
    """The same seed makes the same choices."""

    def __init__(self, seed: int = 0) -> None:
        self._random = random.Random(seed)
        self._forget()

    def _forget(self) -> None:
        self._roamer = Roamer(self._random)
        self._chooser = Chooser(self._random)
        self._situation: Hashable = None
        self._futile: list[Action] = []
        self._fumble: list[Button] = []

    def export_memory(self) -> dict[str, object]:
        return self._roamer.export()

    def import_memory(self, state: dict[str, Any]) -> None:
        self._roamer.restore(state)

    def decide(self, view: View) -> Decision:
        seen, last = view.observation, view.history[-1] if view.history else None
        if view.replaced:
            self._forget()
            last = None
        self._roamer.review(seen, last)
        if seen.free and seen.overworld:
            self._futile.clear()
            if decision := self._roamer.decide(seen, seen.overworld):
                return decision
            return self._blind_press()

        situation = (seen.scene.mode, seen.menu and seen.menu.menu_id)
        failed = last and (last.status is Status.REJECTED or last.stop_reason in _UNRESPONSIVE)
        if situation != self._situation or not failed:
            self._futile.clear()
        elif last and isinstance(last.action, Action):
            self._futile.append(last.action)
        self._situation = situation
        fresh = (option for option in self._options(view) if option.action not in self._futile)
        return next(fresh, None) or self._blind_press()

    def _options(self, view: View) -> Iterator[Decision]:
        seen = view.observation
        if seen.scene.mode is Mode.UNKNOWN:
            if not view.history or not isinstance(
                view.history[-1].action, FrameAdvance | ButtonPress
            ):
                yield Decision(action=FrameAdvance(frames=60), intent="wait for the screen")
        elif seen.menu and seen.scene.input_ready:
            yield from self._chooser.options(seen, seen.menu)
        elif not view.history or view.history[-1].stop_reason is not StopReason.CHOICE_UNLISTED:
            yield Decision(action=AdvanceDialog(), intent="read on")

    def _blind_press(self) -> Decision:
        if not self._fumble:
            self._fumble += self._random.choice(_FUMBLES)
        button = self._fumble.pop(0)
        return Decision(action=ButtonPress(button=button), intent=f"try {button} and see")
