"""What an action did."""

from typing import Literal

from pydantic import Field

from clankie.contracts.base import Model, Readable, Word
from clankie.contracts.observations import Observation, Occupant, Phase, Point


class Status(Word):
    COMPLETED = "completed"
    INCOMPLETE = "incomplete"
    """Time or input was spent, and the aim was not reached."""
    REJECTED = "rejected"
    """Nothing ran, not one frame."""


class StopReason(Word):
    """Why a composite action ended."""

    INPUT_BOUND_REACHED = "input_bound_reached"
    FRAME_BOUND_REACHED = "frame_bound_reached"
    DIALOG_CLOSED = "dialog_closed"
    """The text is over and the player is free."""
    CHOICE_OPEN = "choice_open"
    """A decoded menu or the keyboard is up."""
    CHOICE_UNLISTED = "choice_unlisted"
    """A press left the same box up, and no menu decodes."""
    BATTLE_STARTED = "battle_started"
    BATTLE_ENDED = "battle_ended"
    SCRIPT_RELEASED = "script_released"
    """Control came back with no text."""
    SCRIPT_HOLDING = "script_holding"
    """A script still holds the screen and shows nothing new."""
    SCREEN_UNKNOWN = "screen_unknown"
    """A screen that no decoder knows came up."""
    CONFIRMED = "confirmed"
    TYPED = "typed"
    """Typed, and left open on request."""
    SCREEN_CLOSED = "screen_closed"
    INPUT_NOT_REGISTERED = "input_not_registered"
    """A press had no effect, or the wrong one."""
    SELECTED = "selected"
    MENU_CLOSED = "menu_closed"
    """The menu went away before the cursor arrived, or another came up than the one needed."""
    CURSOR_STALLED = "cursor_stalled"
    ENTRY_MISSING = "entry_missing"
    """A menu on the way does not offer what was asked for."""
    ARRIVED = "arrived"
    WARPED = "warped"
    """The walk went through the exit that was its target."""
    BATTLE = "battle"
    """A battle stopped the walk."""
    TRANSITION = "transition"
    """A script, a text box or a fade took the controls during the walk."""
    NPC = "npc"
    """An occupant, named in `Walk.blocked_by`, stood in the only way."""
    STATE_CHANGED = "state_changed"
    """The walk could not go on. The cause is in `Walk.obstacle`, or else is not known."""
    NO_RESPONSE = "no_response"
    """A was pressed at the target, and nothing opened."""
    DECLINED = "declined"
    """The game turned the request down; the transcript has its words."""
    TOO_EXPENSIVE = "too_expensive"
    """The wares cost more than the player has."""
    BODY_REPLACED = "body_replaced"
    CONTACT_LOST = "contact_lost"
    UNCONFIRMED = "unconfirmed"


OUT_OF_BUDGET = (StopReason.INPUT_BOUND_REACHED, StopReason.FRAME_BOUND_REACHED)


class RefusalCode(Word):
    INPUT_BOUND_EXCEEDED = "input_bound_exceeded"
    FRAME_BOUND_EXCEEDED = "frame_bound_exceeded"
    INVALID_EMULATOR_COMMAND = "invalid_emulator_command"
    SEMANTIC_STATE_UNAVAILABLE = "semantic_state_unavailable"
    MAP_GRID_UNAVAILABLE = "map_grid_unavailable"
    WALK_REQUIRES_OVERWORLD = "walk_requires_overworld"
    WALK_TARGET_OUTSIDE_MAP = "walk_target_outside_map"
    WALK_TARGET_IMPASSABLE = "walk_target_impassable"
    NO_PATH_TO_TARGET = "no_path_to_target"
    WALK_EXIT_UNSUPPORTED = "walk_exit_unsupported"
    DIALOG_NOT_OPEN = "dialog_not_open"
    MENU_NOT_OPEN = "menu_not_open"
    MENU_ENTRY_NOT_FOUND = "menu_entry_not_found"
    MENU_NOT_NAVIGABLE = "menu_not_navigable"
    NAMING_SCREEN_NOT_OPEN = "naming_screen_not_open"
    ENTER_TEXT_UNSUPPORTED_CHARACTER = "enter_text_unsupported_character"
    ENTER_TEXT_TOO_LONG = "enter_text_too_long"
    PLACE_UNKNOWN = "place_unknown"
    PLACE_AMBIGUOUS = "place_ambiguous"
    BATTLE_NOT_ACTIVE = "battle_not_active"
    COMMAND_NOT_AVAILABLE = "command_not_available"
    """Another choice, or text, must be dealt with first."""
    MOVE_NOT_KNOWN = "move_not_known"
    MOVE_OUT_OF_PP = "move_out_of_pp"
    MEMBER_UNAVAILABLE = "member_unavailable"
    ITEM_NOT_IN_BAG = "item_not_in_bag"
    CANNOT_FLEE = "cannot_flee"
    SHOP_NOT_OPEN = "shop_not_open"
    ITEM_NOT_SOLD = "item_not_sold"
    NOT_ENOUGH_MONEY = "not_enough_money"
    NO_BOULDER = "no_boulder"
    FIELD_MOVE_UNAVAILABLE = "field_move_unavailable"
    """Nobody knows the move, its badge is missing, or it does not work here."""
    ACTION_NOT_OFFERED = "action_not_offered"
    BODY_REPLACED = "body_replaced"
    WORLD_REFUSED = "world_refused"


class HarnessCode(Word):
    """Why an action was refused before it reached the game."""

    SESSION_PAUSED = "session_paused"
    CHECKPOINTS_UNAVAILABLE = "checkpoints_unavailable"
    CHECKPOINT_NOT_FOUND = "checkpoint_not_found"
    CHECKPOINT_ID_INVALID = "checkpoint_id_invalid"
    CHECKPOINT_RECEIPT_MISMATCH = "checkpoint_receipt_mismatch"
    CHECKPOINT_ROM_MISMATCH = "checkpoint_rom_mismatch"
    CHECKPOINT_SAVESTATE_CORRUPT = "checkpoint_savestate_corrupt"
    CHECKPOINT_DIRECTORY_UNSAFE = "checkpoint_directory_unsafe"
    CHECKPOINT_NOT_WRITTEN = "checkpoint_not_written"


class Refusal(Model):
    code: RefusalCode | HarnessCode
    reason: str
    """The reason in play terms."""


PassageKind = Literal[
    "cut",
    "rock_smash",
    "strength",
    "surf",
    "waterfall",
    "dive",
    "surface",
    "door",
    "lift",
    "pad",
    "fall",
    "carried",
    "switch",
    "gate",
    "boulder",
]


class Passage(Point):
    """Something other than a step that a walk did, or that was done to it, on this tile."""

    kind: PassageKind
    to: Point | None = None
    """Where a pad, a fall or the floor left the player, or where a boulder was left."""
    changed: int | None = None
    """For a switch: the tiles that opened or shut, and the objects that moved."""


class Walk(Model):
    target: Point | None = None
    """The tile aimed at, for `walk_to` and `interact`."""
    destination: str | None = None
    """The place aimed at, for `travel_to`."""
    planned_steps: int
    steps: int
    """Tiles moved."""
    entered: list[str]
    """The names of the maps entered, in order."""
    blocked_at: Point | None = None
    blocked_by: Occupant | None = None
    faced: str | None = None
    """For `interact`, once A was pressed: who or what was faced, if known."""
    passages: list[Passage] = Field(default_factory=list)
    obstacle: str | None = None
    """With `state_changed`: what turned out to bar the way, and where."""


class Selection(Model):
    menu_id: str
    entry_id: str
    label: str
    confirmed: bool


class Typing(Model):
    typed: str
    """What the keyboard last showed."""
    confirmed: bool


class _Course(Model):
    """What every action reports."""

    status: Status
    stop_reason: StopReason | None = None
    """`None` for raw presses, frame advances and refusals."""
    refusal: Refusal | None = None
    inputs_spent: int = 0
    """Button presses, never tiles."""
    frames_spent: int = 0
    screen_changed: bool = False
    """The frame digest differs from the one before the action."""
    input: list[dict[str, int]] | None = None
    """The raw input, as steps of `{buttons, frames}` and seed writes of `{address, value}`."""


class Facts(Model):
    """What only some actions report."""

    transcript: list[str] = Field(default_factory=list)
    """One string for each box read."""
    walk: Walk | None = None
    selection: Selection | None = None
    typing: Typing | None = None
    battle_result: Phase | None = None
    """How a battle that ended during the action ended."""
    bought: int | None = None
    sold: int | None = None
    turned_back: Point | None = None
    """The tile from which a script sent the player back. Routes now keep off it."""


class Report(Facts, _Course):
    """The facts of an action, as a body reports them."""

    @property
    def cut_short(self) -> bool:
        """The game that was seen afterwards is no evidence of what the action did."""
        return self.stop_reason in (StopReason.BODY_REPLACED, StopReason.CONTACT_LOST)


class ActionResult(Readable, Report):
    """A report, put into words."""

    effect: str
    """One line: what happened, why it stopped, and what is up now."""
    observation: Observation
    """The game after the action."""

    def __str__(self) -> str:
        if self.status is Status.REJECTED:
            return self.effect
        status = f"{self.status}: {self.stop_reason}" if self.stop_reason else self.status
        return f"{self.effect} [{status}; inputs {self.inputs_spent}, frames {self.frames_spent}]"
