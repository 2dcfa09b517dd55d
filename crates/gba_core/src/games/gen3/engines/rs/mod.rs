//! Ruby and Sapphire. They have no windows or list menus, and write straight onto a background.

mod menus;
mod text;

pub use text::Printer;

use super::super::progress;
use super::super::roles::{Role, Screen};
use super::emerald::EMERALD;
use super::{
    BattleLayout, Block, Engine, FieldLayout, Landing, NamingLayout, RegionMap, SaveLayout,
    StorageLayout, SummaryLayout,
};

/// `MAP_TYPE_INDOOR`
const INDOORS: u8 = 8;

pub const RS: Engine = Engine {
    milestones: progress::EARLY_HOENN,
    roles: ROLES,
    has_windows: false,
    find: |game, block| {
        Some(match block {
            Block::Save1 => game.at.fixed_save_block_1,
            Block::Save2 => game.at.fixed_save_block_2,
            Block::Storage => game.at.fixed_storage,
            Block::Battle => game.at.shared + 0x1600C,
            Block::Summary => game.at.shared + 0x18000,
        })
    },
    // It seeds itself from the cartridge's clock as it starts.
    seeding: |game| {
        game.m.u32(game.at.main + 4) == 0 || game.roles(game.at.main + 4).contains(&Role::Booting)
    },
    save: SaveLayout {
        flags: 0x1220,
        vars: 0x1340,
        money: 0x490,
        object_templates: 0xC20,
        encryption_key: None,
        first_badge: 0x807,
        has_starter: 0x800,
        has_shoes: 0x860,
        using_strength: 0x829,
        on_safari: 0x82C,
    },
    field: FieldLayout {
        may_run: |game| game.m.u8(game.at.map_header + 0x17) != INDOORS,
        ..EMERALD.field
    },
    region_map: RegionMap {
        sections: 0..0x58,
        other_landings: &[Landing {
            id: "ever-grande-city-pokemon-center",
            section: 0x0F,
            nth: 1,
            flag: 0x854,
        }],
        ..EMERALD.region_map
    },
    battle: BattleLayout {
        in_battle: 0x43D,
        shows_new_stats: |game| matches!(game.m.u8(game.at.shared + 0x1609C), 1 | 2),
        ..EMERALD.battle
    },
    summary: SummaryLayout {
        page: 0x0B,
        known_moves: |game, screen| game.stored(screen + 0x10).map_or([0; 4], |it| it.moves()),
        new_move: 0x7C,
        move_cursor: Some(0x79),
        ..EMERALD.summary
    },
    storage: StorageLayout { state: 4, chosen_box: 0x23C },
    naming: NamingLayout {
        state: 0,
        text: 0x11,
        page: 0x0E,
        first_page: 0,
        cursor_sprite: 0x0F,
        template: 0x34,
        template_number: 1,
        species: 0x3E,
        last_subject: "box",
    },
    ..EMERALD
};

/// Those whose names the later games do not share.
const ROLES: &[(Role, &str)] = &[
    (Role::Screen(Screen::BattleLoading), "sub_800F104 CB2_HandleStartMultiBattle sub_802E414"),
    (Role::Screen(Screen::Party), "CB2_PartyMenuMain"),
    (Role::Screen(Screen::Summary), "sub_809D844"),
    (Role::Screen(Screen::Bag), "sub_80A3118"),
    (Role::Screen(Screen::Lists), "MainCB2@Shop_DoCursorAction"),
    (Role::Screen(Screen::Naming), "sub_80B5AA0"),
    (
        Role::Screen(Screen::Film),
        "MainCallback2@Task_StarterChoose2 WallClockMainCallback MainCB@Task_OptionMenuFadeIn
         sub_810CC54 CableCarMainCallback_Run",
    ),
    (
        Role::Screen(Screen::Loading),
        "sub_810CC80 c2_exit_to_overworld_1_sub_8080DEC sub_805465C sub_80546B8 C2_NamingScreen
         sub_809DE44 sub_80A53CC sub_80A61A8 sub_80A62D8 sub_80A68A4 sub_80A6940 sub_80A6A08
         sub_80A6D98 sub_80A7150 sub_80A5B40 sub_80A61D0 sub_8089EBC sub_808A34C sub_808A358
         sub_808A3A4 sub_808A4D4 sub_808AD0C sub_808AD58 sub_808AF80 sub_808B518 Task_809538C
         sub_8096884 sub_8096B5C sub_80961A8",
    ),
    (Role::Booting, "CB2_InitCopyrightScreenAfterBootup"),
    (Role::BattleText, "BattleMainCB2 CB2_EvolutionSceneUpdate CB2_TradeEvolutionSceneUpdate"),
    (Role::Page, "sub_8090A3C"),
    (Role::Draws, "UpdateTilesetAnimations sub_8072EDC Task_80A244C"),
    (Role::ReadsMenu, "Menu_ProcessInputNoWrap_"),
    (Role::BattleTransition, "Task_BattleTransitionMain"),
    (Role::BattleSetUp, "nullsub_41 sub_8010800 bc_8012FAC BattlePrepIntroSlide sub_8011384"),
    (Role::ChooseAction, "sub_802C098 bx_battle_menu_t6_2"),
    (Role::ChooseMove, "HandleAction_ChooseMove"),
    (Role::ChooseTarget, "sub_802C2EC"),
    (Role::MainMenu, "Task_MainMenuProcessKeyInput"),
    (Role::StartMenu, "sub_80712B4"),
    (Role::ShopMenu, "Task_DoBuySellMenu"),
    (Role::RestoreMove, "Task_HandleItemUseMoveMenuInput"),
    (Role::TiledBag, "sub_80A50C8"),
    (Role::TiledBagActions, "sub_80A5414 sub_80A5600"),
    (Role::TiledShop, "Shop_DoCursorAction"),
    (Role::Quantity(1), "Shop_PrintPrice sub_80A5EA0 sub_80A6BE0"),
    (
        Role::PartyInput,
        "HandleDefaultPartyMenu HandleBattlePartyMenu HandleSelectPartyMenu sub_808B0C0
         HandleMoveTutorPartyMenu HandleDaycarePartyMenu HandlePartyMenuSwitchPokemonInput",
    ),
    (Role::PartySwitch, "HandlePartyMenuSwitchPokemonInput"),
    (Role::SummaryInput, "SummaryScreenHandleKeyInput"),
    (Role::ForgetMove, "sub_809E260"),
    (Role::StorageMenu, "Task_PokemonStorageSystem"),
    (Role::Screen(Screen::Storage), "sub_8096B38"),
    (Role::StorageInput, "sub_8096C84"),
    (Role::BoxChooser, "sub_809746C sub_8097A64"),
    (Role::FlyMap, "sub_80FC600"),
    (Role::MapCursorRests, "sub_80FAB78"),
    (Role::Clock, "Task_SetClock2"),
    (Role::StarterBag, "Task_StarterChoose2"),
    (Role::Cancellable, "sub_802CA60 SummaryScreen_MoveSelect_HandleInput sub_809E534"),
    (Role::Closable, "Task_ViewClock2"),
];
