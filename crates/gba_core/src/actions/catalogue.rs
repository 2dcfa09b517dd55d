//! The actions as they arrive. `clankie.contracts.actions` declares them.

use serde::Deserialize;

#[gba_schema::actions]
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub enum Action {}

/// An action, with what every composite takes.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Order {
    #[serde(flatten)]
    pub action: Action,
    #[serde(default)]
    pub read_on: bool,
}

// How the contracts' aliases are stored.
type Button = String;
type Name = String;
type Coordinate = i32;
type Slot = usize;
type Quantity = u16;

/// The frames that follow each raw press, so that its effect shows.
pub const SETTLE_FRAMES: u32 = 32;

/// What one action may spend.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Limits {
    pub max_inputs: u32,
    pub max_frames: u32,
}
