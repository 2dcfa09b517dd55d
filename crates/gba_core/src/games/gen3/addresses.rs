//! The variables and tables that the decoders read, by the games' own symbol names.
//!
//! Run `tools/address_tables.py` after naming a new one.

use crate::editions::Symbols;

/// Declares `Addresses`. A field lists the names that the engines give its symbol. In an engine
/// that has none of them its address is 0, which reads as zeros.
macro_rules! addresses {
    (
        needed { $($needed:ident: $($name:literal)|+,)* }
        optional { $($optional:ident: $($other:literal)|+,)* }
    ) => {
        pub struct Addresses {
            $(pub $needed: u32,)*
            $(pub $optional: u32,)*
        }

        impl Addresses {
            pub fn find(symbols: &Symbols) -> Self {
                Self {
                    $($needed: symbols.first(&[$($name),+]).unwrap_or(0),)*
                    $($optional: symbols.first(&[$($other),+]).unwrap_or(0),)*
                }
            }

            /// The needed symbols that a hack's base game has, and its own file lacks.
            pub fn missing(symbols: &Symbols, base: &Symbols) -> Vec<&'static str> {
                let needed: &[&[&'static str]] = &[$(&[$($name),+]),*];
                let lacking = needed.iter().filter(|names| symbols.first(names).is_none());
                let in_base = |name: &&&str| !base.all(name).is_empty();
                lacking.filter_map(|names| names.iter().find(in_base)?.split('@').next()).collect()
            }
        }
    };
}

addresses! {
    needed {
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
        menu: "sMenu@sYesNoWindowId" | "gMenu",

        script: "sGlobalScriptContext" | "sScriptContext1",
        script_status: "sGlobalScriptContextStatus" | "sScriptContext1Status",
        controls_locked: "sLockFieldControls" | "sScriptContext2Enabled",
        quest_log: "gQuestLogState",
        help_open: "sInHelpSystem",
        help_screen: "sVideoState",
        help_menu: "gHelpSystemListMenu",

        avatar: "gPlayerAvatar",
        objects: "gObjectEvents",
        object_graphics: "gObjectEventGraphicsInfoPointers",
        map_header: "gMapHeader",
        map_grid: "VMap" | "gBackupMapLayout",
        map_groups: "gMapGroups",
        region_names: "sMapNames" | "gRegionMapEntries",

        party: "gPlayerParty",
        pockets: "gBagPockets",
        storage: "gPokemonStoragePtr",
        starters: "sStarterMon" | "sStarterMons",
        species_names: "gSpeciesNames",
        species: "gSpeciesInfo" | "gBaseStats",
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
        target_cursor: "gMultiUsePlayerCursor" | "gUnknown_03004344",

        naming: "sNamingScreen" | "namingScreenDataPtr",
        party_menu: "gPartyMenu",
        bag_menu: "gBagMenuState" | "gBagPosition",
        summary: "sMonSummaryScreen",
        summary_cursor: "sMoveSelectionCursorPos",
        options: "sOptionMenuPtr",
        pokedex: "sPokedexScreenData",
        storage_screen: "gStorage" | "sStorage" | "gPokemonStorageSystemPtr",
        storage_area: "sCursorArea" | "sBoxCursorArea",
        storage_cursor: "sCursorPosition" | "sBoxCursorPosition",
        storage_holding: "sIsMonBeingMoved" | "gUnknown_020384E6",
        box_chooser: "sChooseBoxMenu" | "gUnknown_02038478",
        fly_map: "sFlyMap" | "gRegionMapState",
        fly_cursor: "sMapCursor",
    }
    // A hack's symbol file may lack these. New symbols go here, so that such a file still opens.
    optional {
        region_grid: "sRegionMapSections_Kanto" | "sRegionMap_MapSectionLayout" | "sRegionMapLayout",
        region_map: "sRegionMap@sMapIcons",
        pokenav: "gPokenavResources",
        contact_name: "BufferMatchCallNameAndDesc",
        opposing_party: "gEnemyParty",
        battler_slots: "gBattlerPartyIndexes",
        map_layouts: "gMapLayouts",
        gates: "sRotatingGate_PuzzleConfig" | "gRotatingGate_PuzzleConfig",
        gate_count: "sRotatingGate_PuzzleCount" | "gRotatingGate_PuzzleCount",
        gate_shapes: "sRotatingGate_ArmLayout",
        safari_steps: "gSafariZoneStepCounter" | "sSafariZoneStepCounter",
        safari_balls: "gNumSafariBalls",
        type_chart: "gTypeEffectiveness",
        ability_names: "gAbilityNames",
        experience_tables: "gExperienceTables",
        disc_moves: "sTMHMMoves" | "TMHMMoves",
        disc_learners: "sTMHMLearnsets" | "gTMHMLearnsets",

        // Ruby and Sapphire's own.
        fixed_save_block_1: "gSaveBlock1",
        fixed_save_block_2: "gSaveBlock2",
        fixed_storage: "gPokemonStorage",
        shared: "gSharedMem",
        menu_printer: "gMenuWindowPtr",
        field_printer: "gFieldMessageBoxWindow",
        battle_printer: "gWindowTemplate_Contest_MoveDescription",
        field_box_mode: "sMessageBoxMode",
        wait_type: "sWaitType",
        frame_tile: "sTextWindowBaseTileNum",
        speech_tile: "sDialogueFrameBaseTileNum",
        battle_scroll: "gBattle_BG0_Y",
        cursor_sprites: "gUnknown_0203A3D0",
        open_pocket: "sCurrentBagPocket",
        pocket_scrolls: "gBagPocketScrollStates",
        mart: "gMartInfo",
        close_bag: "gOtherText_CloseBag",
        cancel: "gOtherText_CancelNoTerminator",
    }
}
