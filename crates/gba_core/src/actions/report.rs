//! What an action did, as facts. The Python side puts them into words.

use serde::Serialize;

use crate::games::map::{Occupant, Point};
use crate::games::menu::MenuId;
use crate::games::team::Phase;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Completed,
    /// Time or input was spent, and the aim was not reached.
    Incomplete,
    /// Nothing ran, not one frame.
    Rejected,
}

/// Why a composite action ended. Whether that completes it is in [`Report::status`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Stop {
    InputBoundReached,
    FrameBoundReached,

    /// The text is over and the player is free.
    DialogClosed,
    /// A decoded menu or the keyboard is up.
    ChoiceOpen,
    /// A press left the same box up, and no menu decodes.
    ChoiceUnlisted,
    BattleStarted,
    BattleEnded,
    /// Control came back with no text.
    ScriptReleased,
    /// A script still holds the screen and shows nothing new.
    ScriptHolding,
    /// A screen that no decoder knows came up.
    ScreenUnknown,

    Confirmed,
    /// Typed, and left open on request.
    Typed,
    ScreenClosed,
    /// A press had no effect, or the wrong one.
    InputNotRegistered,

    Selected,
    /// The menu went away before the cursor arrived, or another came up than the one needed.
    MenuClosed,
    CursorStalled,
    /// A menu on the way does not offer what was asked for.
    EntryMissing,

    Arrived,
    /// The walk went through the exit that was its target.
    Warped,
    /// A battle stopped the walk.
    Battle,
    /// A script, a text box or a fade took the controls during the walk.
    Transition,
    /// An occupant, named in [`Walk::blocked_by`], stood in the only way.
    Npc,
    /// The walk could not go on, and the cause is not known.
    StateChanged,

    /// A was pressed at the target, and nothing opened.
    NoResponse,
    /// The game turned the request down; the transcript has its words.
    Declined,
    /// The wares cost more than the player has.
    TooExpensive,
}

impl Stop {
    pub fn is_bound(self) -> bool {
        matches!(self, Self::InputBoundReached | Self::FrameBoundReached)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum RefusalCode {
    InputBoundExceeded,
    FrameBoundExceeded,
    InvalidEmulatorCommand,
    SemanticStateUnavailable,
    MapGridUnavailable,
    WalkRequiresOverworld,
    WalkTargetOutsideMap,
    WalkTargetImpassable,
    NoPathToTarget,
    WalkExitUnsupported,
    DialogNotOpen,
    MenuNotOpen,
    MenuEntryNotFound,
    MenuNotNavigable,
    NamingScreenNotOpen,
    EnterTextUnsupportedCharacter,
    EnterTextTooLong,
    PlaceUnknown,
    PlaceAmbiguous,
    BattleNotActive,
    /// Another choice, or text, must be dealt with first.
    CommandNotAvailable,
    MoveNotKnown,
    MoveOutOfPp,
    MemberUnavailable,
    ItemNotInBag,
    CannotFlee,
    ShopNotOpen,
    ItemNotSold,
    NotEnoughMoney,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Refusal {
    pub code: RefusalCode,
    /// The reason in play terms, as a clause: `(3, 4) is solid; the nearest reachable tile is (3, 5)`.
    pub reason: String,
}

impl RefusalCode {
    pub fn because(self, reason: impl Into<String>) -> Refusal {
        Refusal { code: self, reason: reason.into() }
    }
}

/// The raw input of an action, from which it can be run again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Input {
    /// `buttons` holds [`crate::buttons::Buttons`] bits.
    Hold { buttons: u16, frames: u32 },
    /// The run's seed, written to the game's random state as 32 bits.
    Seed { address: u32, value: u32 },
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Walk {
    /// The tile aimed at, for `walk_to` and `interact`.
    pub target: Option<Point>,
    /// The name of the place aimed at, for `travel_to`.
    pub destination: Option<String>,
    pub planned_steps: u32,
    /// Tiles moved.
    pub steps: u32,
    /// The names of the maps entered, in order.
    pub entered: Vec<String>,
    /// The tile that could not be entered. Only with [`Stop::Npc`] and [`Stop::StateChanged`].
    pub blocked_at: Option<Point>,
    pub blocked_by: Option<Occupant>,
    /// For `interact`, once the target was reached: who or what was faced, or else the tile.
    pub faced: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Selection {
    pub menu_id: MenuId,
    pub entry_id: String,
    pub label: String,
    pub confirmed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Typing {
    /// What the keyboard last showed.
    pub typed: String,
    pub confirmed: bool,
}

/// The parts of a report that only some actions have.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Facts {
    /// One string per box read, its lines joined by spaces.
    pub transcript: Vec<String>,
    pub walk: Option<Walk>,
    /// The entry that the action was about: the menu entry, move, member, item, ware or RUN.
    pub selection: Option<Selection>,
    pub typing: Option<Typing>,
    /// How a battle that ended during the action ended.
    pub battle_result: Option<Phase>,
    /// For `buy`: how many the bag gained.
    pub bought: Option<u16>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub status: Status,
    /// `None` for raw presses, frame advances and refusals.
    pub stop_reason: Option<Stop>,
    pub refusal: Option<Refusal>,
    /// Button presses, never tiles.
    pub inputs_spent: u32,
    pub frames_spent: u32,
    /// The frame digest differs from the one before the action.
    pub screen_changed: bool,
    pub input: Vec<Input>,
    #[serde(flatten)]
    pub facts: Facts,
}
