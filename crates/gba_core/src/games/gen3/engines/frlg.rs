//! FireRed and LeafGreen.

use super::super::roles::Role;
use super::super::{Snapshot, progress};
use super::{
    BagLayout, BattleLayout, Engine, FieldLayout, Landing, Region, RegionMap, SaveLayout,
    SummaryLayout,
};

/// `ITEMMENULOCATION_ITEMPC`
const DEPOSITING: u8 = 3;

pub const FRLG: Engine = Engine {
    region: Region::Kanto,
    milestones: progress::KANTO,
    roles: &[],
    has_windows: true,
    find: super::by_pointer,
    seeding: super::runs_timer_1,
    save: SaveLayout {
        flags: 0x0EE0,
        vars: 0x1000,
        money: 0x290,
        object_templates: 0x8E0,
        encryption_key: Some(0xF20),
        first_badge: 0x820,
        has_starter: 0x828,
        has_shoes: 0x82F,
        using_strength: 0x805,
        on_safari: 0x800,
    },
    field: FieldLayout {
        may_run: |game| game.m.u8(game.at.map_header + 0x19) & 2 != 0,
        mach_bike: 0,
        primary_metatiles: 640,
        attributes: 0x14,
        attribute_size: 4,
        behaviour_mask: 0x1FF,
    },
    region_map: RegionMap {
        sections: 0x58..0xC5,
        name_size: 4,
        name: 0,
        // Kanto's table and the three of the Sevii Islands follow each other.
        grid: |game| {
            let shown = game.state_of(game.at.region_map, 0x479B)?;
            Some(game.at.region_grid + 0x294 * u32::from(shown))
        },
        columns: 22,
        other_landings: &[
            Landing { id: "route-4", section: 0x63, nth: 0, flag: 0x8A2 },
            Landing { id: "route-10", section: 0x64, nth: 0, flag: 0x8A3 },
        ],
        fly_callback: false,
        fly_cursor,
    },
    bag: BagLayout {
        pockets: ["items", "key-items", "poke-balls", "tm-hm", "berries"],
        // `ITEM_TM_CASE` and `ITEM_BERRY_POUCH`
        containers: &[("tm-hm", 364), ("berries", 365)],
        open_pocket: 6,
        // The three pockets have ends, and only the first is deposited from.
        turns: |game, pocket| {
            (pocket < 2 && game.m.u8(game.at.bag_menu + 4) != DEPOSITING, pocket > 0)
        },
    },
    // The old man's lesson, and the Poké Dude's.
    battle: BattleLayout {
        in_battle: 0x439,
        shows_new_stats: super::shows_level_up_box,
        tutorial: 1 << 9 | 1 << 16,
        ghost: 1 << 15,
        yes_no_window: 14,
        party_is_lent: |_| false,
    },
    summary: SummaryLayout {
        page: 0x3214,
        last_page: 2,
        known_moves: |game, screen| super::moves_at(game, screen + 0x3258),
        new_move: 0x3260,
        move_cursor: None,
        input_state: Some(0x3270),
        forget_state: Some(0x3288),
    },
    storage: super::STORAGE,
    naming: super::NAMING,
    options: |game, _| game.m.pointer(game.at.options).map(|options| (options, options + 0x0E)),
    options_state: Some(0x10),
};

fn fly_cursor(game: &Snapshot) -> Option<(u16, u16)> {
    let cursor = game.m.pointer(game.at.fly_cursor)?;
    let resting = game.state_of(game.at.fly_map, 0) == Some(4)
        && game.roles(cursor + 0x10).contains(&Role::MapCursorRests);
    resting.then(|| (game.m.u16(cursor), game.m.u16(cursor + 2)))
}
