//! The variables and tables that the decoders read, by the games' own symbol names.

use super::family::Family;
use super::symbols::Symbols;

/// Declares `Addresses`. A field lists its symbol's name in FireRed and in Emerald, or one name
/// for both. `""` is a symbol that the family lacks; its address is 0, which reads as zeros.
macro_rules! addresses {
    ($($field:ident: $kanto:literal $(| $hoenn:literal)?,)*) => {
        pub struct Addresses {
            $(pub $field: u32,)*
        }

        impl Addresses {
            /// Fails with the names of the symbols that are missing.
            pub fn find(symbols: &Symbols, family: Family) -> Result<Self, Vec<&'static str>> {
                let mut missing = Vec::new();
                let mut find = |names: &[&'static str]| {
                    let name = family.pick(names[0], names[names.len() - 1]);
                    let found = if name.is_empty() { Some(0) } else { symbols.first(&[name]) };
                    found.unwrap_or_else(|| {
                        missing.extend(name.split('@').next());
                        0
                    })
                };
                let addresses = Self { $($field: find(&[$kanto $(, $hoenn)?]),)* };
                if missing.is_empty() { Ok(addresses) } else { Err(missing) }
            }
        }
    };
}

addresses! {
    main: "gMain",
    tasks: "gTasks",
    sprites: "gSprites",
    palette_fade: "gPaletteFade",
    random: "gRngValue",
    play_clock: "sPlayTimeCounterState",
    save_block_1: "gSaveBlock1Ptr",
    save_block_2: "gSaveBlock2Ptr",

    windows: "gWindows",
    backgrounds: "sGpuBgConfigs2",
    printers: "sTextPrinters",
    text_flags: "gTextFlags",
    field_text: "gStringVar4",
    battle_text: "gDisplayedStringBattle",
    menu: "sMenu@sYesNoWindowId",

    script: "sGlobalScriptContext",
    script_status: "sGlobalScriptContextStatus",
    controls_locked: "sLockFieldControls",
    quest_log: "gQuestLogState" | "",
    help_open: "sInHelpSystem" | "",
    help_screen: "sVideoState" | "",
    help_menu: "gHelpSystemListMenu" | "",

    avatar: "gPlayerAvatar",
    objects: "gObjectEvents",
    object_graphics: "gObjectEventGraphicsInfoPointers",
    map_header: "gMapHeader",
    map_grid: "VMap" | "gBackupMapLayout",
    map_groups: "gMapGroups",
    region_names: "sMapNames" | "gRegionMapEntries",
    region_corners: "sMapSectionTopLeftCorners" | "",

    party: "gPlayerParty",
    pockets: "gBagPockets",
    storage: "gPokemonStoragePtr",
    starters: "" | "sStarterMon",
    species_names: "gSpeciesNames",
    species: "gSpeciesInfo",
    move_names: "gMoveNames",
    moves: "gBattleMoves",
    type_names: "gTypeNames",
    items: "gItems",

    battle_flags: "gBattleTypeFlags",
    battle_outcome: "gBattleOutcome",
    battle_step: "gBattleMainFunc",
    battle_scratch: "gBattleCommunication",
    battle_scripting: "gBattleScripting",
    battle_command: "gBattlescriptCurrInstr",
    battle_struct: "gBattleStruct",
    battlers: "gBattleMons",
    absent_battlers: "gAbsentBattlerFlags",
    battler_in_menu: "gBattlerInMenuId",
    controllers: "gBattlerControllerFuncs",
    action_cursors: "gActionSelectionCursor",
    move_cursors: "gMoveSelectionCursor",
    target_cursor: "gMultiUsePlayerCursor",

    naming: "sNamingScreen",
    party_menu: "gPartyMenu",
    bag_menu: "gBagMenuState" | "gBagPosition",
    summary: "sMonSummaryScreen",
    summary_cursor: "sMoveSelectionCursorPos" | "",
    options: "sOptionMenuPtr" | "",
    pokedex: "sPokedexScreenData" | "",
    storage_screen: "gStorage" | "sStorage",
    storage_area: "sCursorArea",
    storage_cursor: "sCursorPosition",
    storage_holding: "sIsMonBeingMoved",
    box_chooser: "sChooseBoxMenu",
    fly_map: "sFlyMap",
    fly_cursor: "sMapCursor" | "",
}
