//! Emerald.

use super::super::roles::Role;
use super::super::{Snapshot, progress};
use super::{
    BagLayout, BattleLayout, Engine, FieldLayout, Region, RegionMap, SaveLayout, SummaryLayout,
};

pub const EMERALD: Engine = Engine {
    region: Region::Hoenn,
    milestones: progress::HOENN,
    save: SaveLayout {
        flags: 0x1270,
        vars: 0x139C,
        money: 0x490,
        object_templates: 0xC70,
        encryption_key: 0xAC,
        first_badge: 0x867,
        has_starter: 0x860,
        has_shoes: 0x8C0,
    },
    field: FieldLayout {
        may_run: (0x1A, 4),
        mach_bike: 0x02,
        primary_metatiles: 512,
        attributes: 0x10,
        attribute_size: 2,
        behaviour_mask: 0xFF,
    },
    region_map: RegionMap {
        sections: 0..0xD5,
        mainland: 0..0xD5,
        name_size: 8,
        name: 4,
        corner_size: 8,
        corner: [0, 1],
        fly_callback: true,
        fly_cursor,
    },
    bag: BagLayout {
        pockets: ["items", "poke-balls", "tm-hm", "berries", "key-items"],
        containers: &[],
        open_pocket: 5,
        // The five pockets go round.
        turns: |_, _| (true, true),
    },
    // Wally's lesson.
    battle: BattleLayout { tutorial: 1 << 9, ghost: 0, yes_no_window: 12 },
    summary: SummaryLayout {
        page: 0x40C0,
        last_page: 3,
        known_moves: 0x84,
        new_move: 0x40C4,
        move_cursor: Some(0x40C6),
        input_state: None,
        forget_state: None,
    },
    last_naming_subject: "phrase",
    options: |_, task| Some((task.data + 2, task.data)),
    options_state: None,
};

fn fly_cursor(game: &Snapshot) -> Option<(u16, u16)> {
    let map = game.m.pointer(game.at.fly_map)? + 8;
    let resting = game.roles(map + 0x18).contains(&Role::MapCursorRests);
    resting
        .then(|| (game.m.u16(map + 0x54).wrapping_sub(1), game.m.u16(map + 0x56).wrapping_sub(2)))
}
