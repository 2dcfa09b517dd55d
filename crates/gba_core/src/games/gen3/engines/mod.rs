//! What sets the engines apart, as data and a few hooks. The decoders read it as `self.engine`.

mod emerald;
mod frlg;
pub mod rs;

use std::ops::Range;

use super::Snapshot;
use super::focus::Task;
use super::progress::Proof;
use super::roles::Role;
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
    /// Beyond those in `roles.rs`.
    pub roles: &'static [(Role, &'static str)],
    /// Whether its text is in windows. If not, `rs/` reads it.
    pub has_windows: bool,
    pub find: fn(&Snapshot, Block) -> Option<u32>,
    /// Whether it has yet to seed itself.
    pub seeding: fn(&Snapshot) -> bool,
    pub save: SaveLayout,
    pub field: FieldLayout,
    pub region_map: RegionMap,
    pub bag: BagLayout,
    pub battle: BattleLayout,
    pub summary: SummaryLayout,
    pub naming: NamingLayout,
    pub storage: StorageLayout,
    /// Where the options screen keeps its values and its cursor.
    pub options: fn(&Snapshot, Task) -> Option<(u32, u32)>,
    /// The offset of the options screen's state, if its task does more than read input.
    pub options_state: Option<u32>,
}

/// A structure that an engine may move about.
#[derive(Clone, Copy)]
pub enum Block {
    Save1,
    Save2,
    Storage,
    Battle,
    Summary,
}

fn by_pointer(game: &Snapshot, block: Block) -> Option<u32> {
    game.m.pointer(match block {
        Block::Save1 => game.at.save_block_1,
        Block::Save2 => game.at.save_block_2,
        Block::Storage => game.at.storage,
        Block::Battle => game.at.battle_struct,
        Block::Summary => game.at.summary,
    })
}

/// `TM1CNT_H`. The game runs timer 1 until it seeds itself from it.
fn runs_timer_1(game: &Snapshot) -> bool {
    game.m.u16(0x0400_0106) & 0x80 != 0
}

/// `drawlvlupboxState`
fn shows_level_up_box(game: &Snapshot) -> bool {
    matches!(game.m.u8(game.at.battle_scripting + 0x1E), 6 | 8)
}

fn moves_at(game: &Snapshot, address: u32) -> [u16; 4] {
    [0, 2, 4, 6].map(|offset| game.m.u16(address + offset))
}

pub struct StorageLayout {
    /// The offset of the screen's state. Unless it is 0, a callback stands before it, for a task.
    pub state: u32,
    /// In `sChooseBoxMenu`.
    pub chosen_box: u32,
}

const STORAGE: StorageLayout = StorageLayout { state: 0, chosen_box: 0x244 };

/// Offsets in `sNamingScreen`.
pub struct NamingLayout {
    pub state: u32,
    pub text: u32,
    pub page: u32,
    /// Which of our pages the game counts from.
    pub first_page: usize,
    pub cursor_sprite: u32,
    pub template: u32,
    pub template_number: u32,
    pub species: u32,
    /// What the last template names.
    pub last_subject: &'static str,
}

const NAMING: NamingLayout = NamingLayout {
    state: 0x1E10,
    text: 0x1800,
    page: 0x1E22,
    first_page: 2,
    cursor_sprite: 0x1E23,
    template: 0x1E28,
    template_number: 0x1E2C,
    species: 0x1E34,
    last_subject: "rival",
};

/// Offsets in `SaveBlock1`, and the numbers of flags.
pub struct SaveLayout {
    pub flags: u32,
    pub vars: u32,
    pub money: u32,
    pub object_templates: u32,
    /// In `SaveBlock2`.
    pub encryption_key: Option<u32>,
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
    /// Whether the current map allows running.
    pub may_run: fn(&Snapshot) -> bool,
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
    /// The offset of `gMain.inBattle`.
    pub in_battle: u32,
    /// The two pages of stats after a level-up each wait for a button.
    pub shows_new_stats: fn(&Snapshot) -> bool,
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
    pub known_moves: fn(&Snapshot, u32) -> [u16; 4],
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
            EngineId::Rs => &rs::RS,
        }
    }
}
