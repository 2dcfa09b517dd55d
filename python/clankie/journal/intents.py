"""Whether an action is the one that an intent spoke of, judged by keywords."""

from collections.abc import Mapping
from typing import Any

_BUTTONS = {
    "up": ("up", "north", "forward"),
    "down": ("down", "south", "back"),
    "left": ("left", "west"),
    "right": ("right", "east"),
    "a": (" a ", "confirm", "interact", "talk", "select", "advance"),
    "b": (" b ", "cancel", "back out", "exit"),
    "start": ("start", "menu", "pause"),
    "select": ("select",),
    "l": (" l ",),
    "r": (" r ",),
}
_WALK = ("walk", "go", "head", "toward", "cross", "route", "move", "reach", "exit")
_WAIT = ("wait", "pause", "hold")
_KINDS = {
    "walk_to": _WALK,
    "travel_to": (*_WALK, "travel", "return"),
    "enter_text": ("name", "type", "spell", "enter", "call"),
    "select_menu_entry": ("choose", "select", "pick", "use", "menu", "option"),
    "frame_advance": ("wait", "advance", "let", "watch", "frame", "continue"),
    "wait": _WAIT,
    "advance_dialog": ("advance", "dialog", "read", "text", "continue", "listen", *_WAIT),
    "interact": ("interact", "talk", "speak", "ask", "read", "check", "pick", "take", "examine"),
    "use_move": ("attack", "fight", "move", "battle", "hit"),
    "switch_to": ("switch", "swap", "send"),
    "use_item": ("item", "use", "heal", "throw", "catch"),
    "flee": ("flee", "run", "escape"),
    "buy": ("buy", "purchase", "shop"),
    "save_checkpoint": ("save", "checkpoint", "remember this", "bank"),
    "load_checkpoint": ("load", "checkpoint", "restore", "rewind", "go back"),
    "restart_game": ("restart", "start over", "start again", "reset", "begin", "new game"),
}
_NAMING_KEYS = ("text", "entryId", "label", "checkpointId", "place", "move", "item")


def matches(intent: str, action: Mapping[str, Any]) -> bool:
    """`action` is in the journal's form."""
    kind = str(action.get("kind"))
    if kind == "button_press":
        words = _BUTTONS.get(str(action.get("button")), ())
    else:
        words = _KINDS.get(kind) or tuple(word for word in kind.split("_") if word != "to")
    named = (str(action[key]).lower() for key in _NAMING_KEYS if action.get(key))
    padded = f" {intent.lower()} "
    return any(word in padded for word in (*words, *named))
