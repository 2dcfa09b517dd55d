//! The actions as they arrive. `clankie.contracts` defines their bounds and documentation.

use serde::Deserialize;

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum Action {
    /// Each press costs `hold_frames` and [`SETTLE_FRAMES`].
    ButtonPress {
        button: String,
        hold_frames: u32,
        repeat: u32,
    },
    FrameAdvance {
        frames: u32,
    },
    /// A target one tile past an edge (so from -1) crosses into the next map.
    WalkTo {
        x: i32,
        y: i32,
    },
    AdvanceDialog,
    /// An entry's id or label.
    SelectMenuEntry {
        entry_id: String,
    },
    EnterText {
        text: String,
        submit: bool,
    },
    /// A map id or a place's name, or an unambiguous part of one.
    TravelTo {
        place: String,
    },
    /// Walks up to whoever or whatever is on the tile, presses A and reads to the next choice.
    Interact {
        x: i32,
        y: i32,
    },
    /// `target` is an entry of the target menu in a double battle.
    UseMove {
        r#move: String,
        target: Option<String>,
    },
    SwitchTo {
        slot: usize,
    },
    /// In battle or in the field. `slot` is the party member to use it on.
    UseItem {
        item: String,
        slot: Option<usize>,
    },
    Flee,
    /// From a shop's menu or list of wares.
    Buy {
        item: String,
        quantity: u16,
    },
}

/// The frames that follow each raw press, so that its effect shows.
pub const SETTLE_FRAMES: u32 = 32;

/// What one action may spend.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Limits {
    pub max_inputs: u32,
    pub max_frames: u32,
}
