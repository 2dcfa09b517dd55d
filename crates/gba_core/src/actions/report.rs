//! What an action did, as facts. The Python side puts them into words.

use gba_schema::{Model, words};
use serde::Serialize;

use crate::games::fixtures::Occupant;
use crate::games::map::Point;
use crate::games::menu::MenuId;
use crate::games::team::Phase;

#[words(Status)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Status {}

/// Why a composite action ended. Whether that completes it is in [`Report::status`].
#[words(StopReason)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Stop {}

impl Stop {
    pub fn is_bound(self) -> bool {
        matches!(self, Self::InputBoundReached | Self::FrameBoundReached)
    }
}

#[words(RefusalCode)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum RefusalCode {}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Model)]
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

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Model)]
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
    pub passages: Vec<Passage>,
    /// With [`Stop::StateChanged`]: what bars the way, and where.
    pub obstacle: Option<String>,
}

#[words(PassageKind)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum PassageKind {}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Model)]
pub struct Passage {
    #[serde(flatten)]
    pub at: Point,
    pub kind: PassageKind,
    pub to: Option<Point>,
    pub changed: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Model)]
#[serde(rename_all = "camelCase")]
pub struct Selection {
    pub menu_id: MenuId,
    pub entry_id: String,
    pub label: String,
    pub confirmed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Model)]
pub struct Typing {
    /// What the keyboard last showed.
    pub typed: String,
    pub confirmed: bool,
}

/// The parts of a report that only some actions have.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Model)]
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
    pub sold: Option<u16>,
    pub turned_back: Option<Point>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Model)]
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
