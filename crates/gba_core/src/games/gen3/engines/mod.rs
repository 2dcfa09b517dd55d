//! What sets the engines apart, as data and a few hooks. The decoders read it as `self.engine`.

mod emerald;
mod frlg;

use std::ops::Range;

use super::Snapshot;
use super::focus::Task;
use super::progress::Proof;
use crate::editions::EngineId;

/// The world that an engine's games are set in, which decides what each tile behaviour does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Region {
    Kanto,
    Hoenn,
}

pub struct Engine {
    pub region: Region,
    pub milestones: &'static [(&'static str, Proof)],
    pub save: SaveLayout,
    pub field: FieldLayout,
    pub region_map: RegionMap,
    pub bag: BagLayout,
    pub battle: BattleLayout,
    pub summary: SummaryLayout,
    /// What the keyboard's last template names.
    pub last_naming_subject: &'static str,
    /// Where the options screen keeps its values and its cursor.
    pub options: fn(&Snapshot, Task) -> Option<(u32, u32)>,
    /// The offset of the options screen's state, if its task does more than read input.
    pub options_state: Option<u32>,
}

/// Offsets in `SaveBlock1`, and the numbers of flags.
pub struct SaveLayout {
    pub flags: u32,
    pub vars: u32,
    pub money: u32,
    pub object_templates: u32,
    /// In `SaveBlock2`.
    pub encryption_key: u32,
    /// `FLAG_BADGE01_GET`
    pub first_badge: u16,
    /// `FLAG_SYS_POKEMON_GET`
    pub has_starter: u16,
    /// `FLAG_SYS_B_DASH`
    pub has_shoes: u16,
    /// `FLAG_SYS_USE_STRENGTH`
    pub using_strength: u16,
    /// `FLAG_SYS_SAFARI_MODE`
    pub on_safari: u16,
}

pub struct FieldLayout {
    /// The byte of `MapHeader` that allows running, and its bit.
    pub may_run: (u32, u8),
    /// The bit of `gPlayerAvatar.flags` for the Mach Bike, if there is one.
    pub mach_bike: u8,
    /// `NUM_METATILES_IN_PRIMARY`
    pub primary_metatiles: u32,
    /// The offset of `Tileset.metatileAttributes`, and the size of each.
    pub attributes: u32,
    pub attribute_size: u32,
    pub behaviour_mask: u16,
}

pub struct RegionMap {
    /// The sections that have a name.
    pub sections: Range<u8>,
    /// The size of a row in the table of names, and where its pointer is.
    pub name_size: u32,
    pub name: u32,
    /// The table of the section at each cell of the map that is shown, and the length of its rows.
    pub grid: fn(&Snapshot) -> Option<u32>,
    pub columns: usize,
    pub other_landings: &'static [Landing],
    /// `sFlyMap` starts with a callback, which stands in for a task.
    pub fly_callback: bool,
    /// The fly map's cursor, while it is at rest.
    pub fly_cursor: fn(&Snapshot) -> Option<(u16, u16)>,
}

/// A place to fly to that is not a town's first cell.
pub struct Landing {
    pub id: &'static str,
    pub section: u8,
    /// Which of the section's cells it is.
    pub nth: usize,
    pub flag: u16,
}

pub struct BagLayout {
    pub pockets: [&'static str; 5],
    /// The pockets that are opened by an item, and that item.
    pub containers: &'static [(&'static str, u16)],
    /// The offset of the open pocket in the bag's state.
    pub open_pocket: u32,
    /// Whether right and left lead from this pocket to another.
    pub turns: fn(&Snapshot, u8) -> (bool, bool),
}

pub struct BattleLayout {
    /// The bits of `gBattleTypeFlags` for a battle that the game plays by itself.
    pub tutorial: u32,
    /// The bit for an opponent that is shown as a ghost, if there is one.
    pub ghost: u32,
    pub yes_no_window: u8,
    /// Whether the party has been put aside for a lesson, and another lent.
    pub party_is_lent: fn(&Snapshot) -> bool,
}

/// Offsets in `sMonSummaryScreen`.
pub struct SummaryLayout {
    pub page: u32,
    pub last_page: u8,
    pub known_moves: u32,
    pub new_move: u32,
    /// `None` where the cursor is a variable of its own.
    pub move_cursor: Option<u32>,
    /// The states of the two input tasks, where those do more than read input.
    pub input_state: Option<u32>,
    pub forget_state: Option<u32>,
}

impl Engine {
    pub fn of(id: EngineId) -> &'static Self {
        match id {
            EngineId::Frlg => &frlg::FRLG,
            EngineId::Emerald => &emerald::EMERALD,
        }
    }
}
