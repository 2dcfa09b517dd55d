"""The action catalogue. Tool schemas, help and docs derive from these classes."""

import inspect
from collections.abc import Iterable
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BeforeValidator, Field, model_validator

from clankie.contracts.base import Request

MAX_INPUTS = 64
MAX_FRAMES = 1800
DEFAULT_HOLD = 16
SETTLE_FRAMES = 32


def _lower(value: object) -> object:
    return value.lower() if isinstance(value, str) else value


Button = Literal["a", "b", "start", "select", "up", "down", "left", "right", "l", "r"]
Name = Annotated[str, Field(min_length=1, max_length=128)]
Coordinate = Annotated[int, Field(ge=-1, le=1023)]
Slot = Annotated[int, Field(ge=0, le=5)]
Quantity = Annotated[int, Field(ge=1, le=99)]


class Limits(Request):
    """What one action may spend."""

    max_inputs: int = Field(default=MAX_INPUTS, ge=1, le=MAX_INPUTS)
    """Button presses."""
    max_frames: int = Field(default=MAX_FRAMES, ge=1, le=3600)
    """Frames run."""


class _Action(Request):
    kind: str

    def __str__(self) -> str:
        fields = type(self).model_fields
        given = [
            repr(value) if fields[name].is_required() else f"{name}={value!r}"
            for name, value in self
            if value != fields[name].default
        ]
        return f"{self.kind}({', '.join(given)})"


class ButtonPress(_Action):
    """Press one button. For screens that are not decoded; elsewhere prefer the other actions.

    Each press takes its hold and 32 more frames, and all of them must fit in 1,800 frames.
    """

    kind: Literal["button_press"] = "button_press"
    button: Annotated[Button, BeforeValidator(_lower)]
    hold_frames: int = Field(default=DEFAULT_HOLD, ge=1, le=240)
    """Frames to hold it. A short tap of a direction only turns the player."""
    repeat: int = Field(default=1, ge=1, le=16)
    """Times to press it."""

    @model_validator(mode="after")
    def _fits(self) -> Self:
        frames = (self.hold_frames + SETTLE_FRAMES) * self.repeat
        if frames > MAX_FRAMES:
            raise ValueError(
                f"{self.repeat} presses held for {self.hold_frames} frames take {frames} frames, "
                f"and one action may take {MAX_FRAMES}"
            )
        return self


class FrameAdvance(_Action):
    """Let time pass with no button held."""

    kind: Literal["frame_advance"] = "frame_advance"
    frames: int = Field(ge=1, le=MAX_FRAMES)
    """60 frames are about one second."""


class WalkTo(_Action):
    """Walk to a tile of this map, and through it if it is a door or stairs.

    A target one tile past an edge crosses into the next map.
    """

    kind: Literal["walk_to"] = "walk_to"
    x: Coordinate
    """Column, from 0 at the west edge."""
    y: Coordinate
    """Row, from 0 at the north edge."""


class AdvanceDialog(_Action):
    """Read text and wait out scripts, up to the next choice or free control. Never answers."""

    kind: Literal["advance_dialog"] = "advance_dialog"


class SelectMenuEntry(_Action):
    """Choose an entry of the open menu."""

    kind: Literal["select_menu_entry"] = "select_menu_entry"
    entry_id: Name
    """The entry's id or label."""


class EnterText(_Action):
    """Type a name on the naming keyboard, erasing whatever does not match."""

    kind: Literal["enter_text"] = "enter_text"
    text: str = Field(min_length=1, max_length=10, pattern=r"^[A-Za-z0-9 .,!?/-]+$")
    """Letters, digits, spaces and `.,!?/-`."""
    submit: bool = True
    """Confirm the name once it is typed."""


class TravelTo(_Action):
    """Walk across maps to a place that was visited, or that lies next to one."""

    kind: Literal["travel_to"] = "travel_to"
    place: Name
    """A map id or a place's name, or an unambiguous part of one."""


class Interact(_Action):
    """Walk up to a person, sign or object, press A, and read up to the next choice."""

    kind: Literal["interact"] = "interact"
    x: Coordinate
    """The column that it stands on."""
    y: Coordinate
    """The row that it stands on."""


class UseMove(_Action):
    """In battle, use a move and read the round up to the next choice."""

    kind: Literal["use_move"] = "use_move"
    move: Name
    """The move's name."""
    target: Name | None = None
    """In a double battle: `opponent-0`, `opponent-1` or `ally`."""


class SwitchTo(_Action):
    """In battle, send out another party member and read the round up to the next choice."""

    kind: Literal["switch_to"] = "switch_to"
    slot: Slot
    """The member's slot, from 0."""


class UseItem(_Action):
    """Use an item from the bag, in battle or in the field, and read up to the next choice."""

    kind: Literal["use_item"] = "use_item"
    item: Name
    """The item's name."""
    slot: Slot | None = None
    """The party member to use it on, from 0."""


class Flee(_Action):
    """Try to run from a wild battle, and read up to the next choice."""

    kind: Literal["flee"] = "flee"


class Buy(_Action):
    """Buy from the shop whose menu or list of wares is open."""

    kind: Literal["buy"] = "buy"
    item: Name
    """The ware's name."""
    quantity: Quantity = 1
    """How many."""


class SaveCheckpoint(_Action):
    """Save the game as it stands, to come back to."""

    kind: Literal["save_checkpoint"] = "save_checkpoint"
    label: str | None = Field(default=None, pattern=r"^[a-z0-9][a-z0-9-]{0,39}$")
    """Up to 40 lower-case letters, digits and hyphens."""


class LoadCheckpoint(_Action):
    """Rewind the game to a checkpoint, after saving the present. Notes are not rewound."""

    kind: Literal["load_checkpoint"] = "load_checkpoint"
    checkpoint_id: str | None = Field(default=None, min_length=1, max_length=200)
    """An id, or a label for the newest that has it. Left out, the checkpoints are listed."""


class RestartGame(_Action):
    """Go back to where the game was switched on, after saving the present."""

    kind: Literal["restart_game"] = "restart_game"


CheckpointAction = SaveCheckpoint | LoadCheckpoint | RestartGame
"""Taken by the play loop, and not by a body."""

Action = (
    ButtonPress
    | FrameAdvance
    | WalkTo
    | AdvanceDialog
    | SelectMenuEntry
    | EnterText
    | TravelTo
    | Interact
    | UseMove
    | SwitchTo
    | UseItem
    | Flee
    | Buy
)

CATALOGUE: dict[str, type[Action]] = {
    action.model_fields["kind"].default: action for action in get_args(Action)
}

CHECKPOINT_ACTIONS: dict[str, type[CheckpointAction]] = {
    action.model_fields["kind"].default: action for action in get_args(CheckpointAction)
}
ALL_ACTIONS: dict[str, type[Action | CheckpointAction]] = {**CATALOGUE, **CHECKPOINT_ACTIONS}


def tools(kinds: Iterable[str] = CATALOGUE) -> list[dict[str, Any]]:
    """One `{name, description, input_schema}` for each action. The name is the action's `kind`."""
    return [_tool(kind, ALL_ACTIONS[kind]) for kind in kinds]


def _tool(kind: str, action: type[_Action]) -> dict[str, Any]:
    schema = action.model_json_schema()
    del schema["title"], schema["description"], schema["properties"]["kind"]
    for parameter in schema["properties"].values():
        del parameter["title"]
    description = " ".join((inspect.getdoc(action) or "").split())
    return {"name": kind, "description": description, "input_schema": schema}
