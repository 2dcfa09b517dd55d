"""The action catalogue. Tool schemas, help and docs derive from these classes."""

import inspect
from collections.abc import Iterable
from operator import not_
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


def _is_none(value: object) -> bool:
    return value is None


# Left out of the JSON unless it is given, so that a host that does not know it takes the action.
_UNSAID: Any = Field(default=None, exclude_if=_is_none)


class Limits(Request):
    """What one action may spend."""

    max_inputs: int = Field(default=MAX_INPUTS, ge=1, le=1024)
    """Button presses."""
    max_frames: int = Field(default=MAX_FRAMES, ge=1, le=36_000)
    """Frames run."""


class _Action(Request):
    kind: str

    def __str__(self) -> str:
        fields = type(self).model_fields
        given = [
            repr(value) if fields[name].is_required() else f"{name}={value!r}"
            for name, value in sorted(self, key=lambda field: field[0] == "read_on")
            if value != fields[name].default
        ]
        return f"{self.kind}({', '.join(given)})"


class _Composite(_Action):
    read_on: bool = Field(default=False, exclude_if=not_)
    """Also read any text or battle opening met, up to the next choice or free control."""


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
    holding: Name | None = _UNSAID
    """Buttons held all the while, as in `b+up`. It is how a person plays, and no tool offers it."""


class WalkTo(_Composite):
    """Walk to a tile of this map, and through it if it is a door or stairs.

    A target one tile past an edge crosses into the next map.
    """

    kind: Literal["walk_to"] = "walk_to"
    x: Coordinate
    """Column, from 0 at the west edge."""
    y: Coordinate
    """Row, from 0 at the north edge."""


class AdvanceDialog(_Composite):
    """Read text and wait out scripts, up to the next choice or free control. Never answers."""

    kind: Literal["advance_dialog"] = "advance_dialog"


class SelectMenuEntry(_Composite):
    """Choose an entry of the open menu."""

    kind: Literal["select_menu_entry"] = "select_menu_entry"
    entry_id: Name
    """The entry's id or label."""


class EnterText(_Composite):
    """Type a name on the naming keyboard, erasing whatever does not match."""

    kind: Literal["enter_text"] = "enter_text"
    text: str = Field(min_length=1, max_length=10, pattern=r"^[A-Za-z0-9 .,!?/-]+$")
    """Letters, digits, spaces and `.,!?/-`."""
    submit: bool = True
    """Confirm the name once it is typed."""


class TravelTo(_Composite):
    """Walk across maps to a place that was visited, or that lies next to one."""

    kind: Literal["travel_to"] = "travel_to"
    place: Name
    """A map id or a place's name, or an unambiguous part of one."""
    x: Coordinate | None = _UNSAID
    """With `y`, a tile of that map to end on."""
    y: Coordinate | None = _UNSAID
    """That tile's row."""

    @model_validator(mode="after")
    def _whole_tile(self) -> Self:
        if (self.x is None) != (self.y is None):
            raise ValueError("x and y go together")
        return self


class Interact(_Composite):
    """Walk up to a person, sign or object, press A, and read up to the next choice."""

    kind: Literal["interact"] = "interact"
    x: Coordinate
    """The column that it stands on."""
    y: Coordinate
    """The row that it stands on."""


class UseMove(_Composite):
    """In battle, use a move and read the round up to the next choice."""

    kind: Literal["use_move"] = "use_move"
    move: Name
    """The move's name."""
    target: Name | None = None
    """In a double battle: `opponent-0`, `opponent-1` or `ally`."""


class SwitchTo(_Composite):
    """In battle, send out another party member and read the round up to the next choice."""

    kind: Literal["switch_to"] = "switch_to"
    slot: Slot
    """The member's slot, from 0."""


class UseItem(_Composite):
    """Use an item from the bag, in battle or in the field, and read up to the next choice."""

    kind: Literal["use_item"] = "use_item"
    item: Name
    """The item's name, or the move that a TM or HM teaches."""
    slot: Slot | None = None
    """The party member to use it on, from 0."""
    forget: Name | None = _UNSAID
    """For a TM or HM: the move to give up, if the member knows four."""
    move: Name | None = _UNSAID
    """For an item that works on one move, such as an Ether."""


class Flee(_Composite):
    """Try to run from a wild battle, and read up to the next choice."""

    kind: Literal["flee"] = "flee"


class Buy(_Composite):
    """Buy from the shop whose menu or list of wares is open."""

    kind: Literal["buy"] = "buy"
    item: Name
    """The ware's name."""
    quantity: Quantity = 1
    """How many."""


class Sell(_Composite):
    """Sell to the shop whose menu or list of wares is open."""

    kind: Literal["sell"] = "sell"
    item: Name
    """The item's name."""
    quantity: Quantity = 1
    """How many."""


class Push(_Composite):
    """Push a boulder to a tile with Strength, walking round it as needed."""

    kind: Literal["push"] = "push"
    x: Coordinate
    """The boulder's column."""
    y: Coordinate
    """The boulder's row."""
    to_x: Coordinate
    """The column to leave it on."""
    to_y: Coordinate
    """The row to leave it on."""


class FlyTo(_Composite):
    """Fly to a town that was visited."""

    kind: Literal["fly_to"] = "fly_to"
    place: Name
    """Its map id or name."""


class Heal(_Composite):
    """Walk to the nearest known nurse, and have the party healed."""

    kind: Literal["heal"] = "heal"


class Fish(_Composite):
    """Walk to this map's nearest water, cast once, and reel in whatever bites."""

    kind: Literal["fish"] = "fish"
    rod: Name
    """The rod's name."""


class SwapMembers(_Composite):
    """Outside battle, have two party members change places."""

    kind: Literal["swap_members"] = "swap_members"
    slot: Slot
    """One's slot, from 0."""
    other: Slot = 0
    """The other's. Slot 0 goes into battle first."""


class GiveItem(_Composite):
    """Give a party member an item to hold. What it held goes into the bag."""

    kind: Literal["give_item"] = "give_item"
    item: Name
    """The item's name."""
    slot: Slot
    """The member's slot, from 0."""


class Deposit(_Composite):
    """Walk to the nearest known Pokémon Center's PC, and store a party member."""

    kind: Literal["deposit"] = "deposit"
    slot: Slot
    """The member's slot, from 0."""


class Withdraw(_Composite):
    """Walk to the nearest known Pokémon Center's PC, and take a Pokémon out of its box."""

    kind: Literal["withdraw"] = "withdraw"
    name: Name
    """Its nickname or species. Of several, the first is taken."""


class SetOptions(_Composite):
    """Change the game's own options. Those left out stay as they are."""

    kind: Literal["set_options"] = "set_options"
    text_speed: Literal["slow", "mid", "fast"] | None = None
    """How fast text prints."""
    battle_scene: Literal["on", "off"] | None = None
    """Whether moves are animated."""
    battle_style: Literal["shift", "set"] | None = None
    """`shift` offers a switch before each new opponent."""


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
    | Sell
    | Push
    | FlyTo
    | Heal
    | Fish
    | SwapMembers
    | GiveItem
    | Deposit
    | Withdraw
    | SetOptions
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
    schema["properties"].pop("holding", None)
    if "readOn" in schema["properties"]:
        schema["properties"]["readOn"] = schema["properties"].pop("readOn")
    for parameter in schema["properties"].values():
        del parameter["title"]
    description = " ".join((inspect.getdoc(action) or "").split())
    return {"name": kind, "description": description, "input_schema": schema}
