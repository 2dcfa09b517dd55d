//! Emerald.

use super::super::roles::Role;
use super::super::{Snapshot, progress};
use super::{
    BagLayout, BattleLayout, Engine, FieldLayout, Landing, Region, RegionMap, SaveLayout,
    SummaryLayout,
};

pub const EMERALD: Engine = Engine {
    region: Region::Hoenn,
    milestones: progress::HOENN,
    roles: &[],
    has_windows: true,
    find: super::by_pointer,
    seeding: super::runs_timer_1,
    save: SaveLayout {
        flags: 0x1270,
        vars: 0x139C,
        money: 0x490,
        object_templates: 0xC70,
        encryption_key: Some(0xAC),
        first_badge: 0x867,
        has_starter: 0x860,
        has_shoes: 0x8C0,
        using_strength: 0x889,
        on_safari: 0x88C,
    },
    field: FieldLayout {
        may_run: |game| game.m.u8(game.at.map_header + 0x1A) & 4 != 0,
        mach_bike: 0x02,
        primary_metatiles: 512,
        attributes: 0x10,
        attribute_size: 2,
        behaviour_mask: 0xFF,
    },
    region_map: RegionMap {
        sections: 0..0xD5,
        name_size: 8,
        name: 4,
        grid: |game| Some(game.at.region_grid),
        columns: 28,
        other_landings: &[
            // Once the League has been seen, the city's first cell leads there.
            Landing { id: "ever-grande-city-pokemon-center", section: 0x0F, nth: 1, flag: 0x8B4 },
            Landing { id: "battle-frontier", section: 0x3A, nth: 0, flag: 0x8A8 },
        ],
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
    battle: BattleLayout {
        in_battle: 0x439,
        shows_new_stats: super::shows_level_up_box,
        tutorial: 1 << 9,
        ghost: 0,
        yes_no_window: 12,
        // `VAR_PETALBURG_CITY_STATE`
        party_is_lent: |game| game.var(0x4057) == 2,
    },
    summary: SummaryLayout {
        page: 0x40C0,
        last_page: 3,
        known_moves: |game, screen| super::moves_at(game, screen + 0x84),
        new_move: 0x40C4,
        move_cursor: Some(0x40C6),
        input_state: None,
        forget_state: None,
    },
    storage: super::STORAGE,
    naming: super::NamingLayout { last_subject: "phrase", ..super::NAMING },
    options: |_, task| Some((task.data + 2, task.data)),
    options_state: None,
};

fn fly_cursor(game: &Snapshot) -> Option<(u16, u16)> {
    let map = game.m.pointer(game.at.fly_map)? + 8;
    let resting = game.roles(map + 0x18).contains(&Role::MapCursorRests);
    resting
        .then(|| (game.m.u16(map + 0x54).wrapping_sub(1), game.m.u16(map + 0x56).wrapping_sub(2)))
}
