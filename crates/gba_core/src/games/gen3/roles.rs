//! What it means that one of the games' functions is running, by the games' own symbol names.

use rustc_hash::FxHashMap;

use crate::editions::Symbols;

/// What the main callback (`gMain.callback2`) puts on screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Screen {
    Field,
    Battle,
    /// A battle's screen is being set up, or rebuilt after a menu.
    BattleLoading,
    Party,
    Summary,
    /// The bag, and FireRed's TM Case and Berry Pouch.
    Bag,
    /// Other screens made of standard lists and boxes.
    Lists,
    Storage,
    Naming,
    Pokenav,
    /// Runs by itself, and stops only at text boxes and known menus.
    Film,
    /// Between two screens.
    Loading,
}

/// What a task, a battle controller or a script's native step is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Screen(Screen),
    /// Takes no input, whatever is on screen.
    Busy,
    /// Waits for A or B on a finished box.
    Waits,
    /// Waits for A on a page of text.
    Page,
    TurningPage,
    PikachuPage,
    PokedexPage,
    /// Only draws, and is passed over in a dry run.
    Draws,
    /// The routines that read input for `sMenu` and for a `ListMenu`.
    ReadsMenu,
    ReadsList,
    /// The game has only just been switched on.
    Booting,
    /// A screen on which Ruby and Sapphire use the battle's printer.
    BattleText,
    /// Their bag, what can be done with an item in it, and their shop.
    TiledBag,
    TiledBagActions,
    TiledShop,
    /// Their party screen, while a second member is chosen to change places with.
    PartySwitch,
    Fishing,
    BattleTransition,
    BattleEngine,
    /// The battle has not yet read its Pokémon.
    BattleSetUp,
    ChooseAction,
    ChooseMove,
    ChooseTarget,
    ChooseYesNo,
    Intro,
    KantoTitle,
    Title,
    MainMenu,
    StartMenu,
    ShopMenu,
    GridMenu,
    RestoreMove,
    /// Holds a `ListMenu`.
    List,
    /// Reads input for a `ListMenu`.
    ListInput,
    BagInput,
    /// Reads input for a list of this pocket, which the bag itself does not show.
    PouchInput(u8),
    ShopInput,
    /// The amount is in this element of the task's data.
    Quantity(u8),
    PartyInput,
    SummaryInput,
    ForgetMove,
    Options,
    StorageMenu,
    StorageInput,
    BoxChooser,
    FlyMap,
    MapCursorRests,
    Pokenav,
    PokenavMenu,
    PokenavContacts,
    PokenavCallOptions,
    PokenavProfile,
    Clock,
    StarterBag,
    /// A page that A closes.
    Closable,
    /// A mode for sorting or marking things, or a wait for a link, which is not decoded beyond that B leaves it.
    Cancellable,
}

/// A name that an engine lacks is passed over. Run `tools/address_tables.py` after adding one.
const ROLES: &[(Role, &str)] = &[
    (Role::Screen(Screen::Field), "CB2_Overworld CB2_OverworldBasic"),
    (Role::Screen(Screen::Battle), "BattleMainCB2"),
    (
        Role::Screen(Screen::BattleLoading),
        "CB2_InitBattle CB2_InitBattleInternal CB2_HandleStartBattle CB2_StartFirstBattle
         CB2_HandleStartMultiPartnerBattle CB2_PreInitIngamePlayerPartnerBattle
         CB2_ReshowBattleScreenAfterMenu ReshowBattleScreenAfterMenu CB2_SetUpExitToBattleScreen
         CB2_SetUpReshowBattleScreenAfterMenu CB2_SetUpReshowBattleScreenAfterMenu2",
    ),
    (Role::Screen(Screen::Party), "CB2_UpdatePartyMenu"),
    (Role::Screen(Screen::Summary), "CB2_RunPokemonSummaryScreen MainCB2_SummaryScreen MainCB2@CB2_InitSummaryScreen"),
    (Role::Screen(Screen::Bag), "CB2_BagMenuRun CB2_BerryPouchIdle CB2_Idle@CB2_SetUpTMCaseUI_Blocking"),
    (
        Role::Screen(Screen::Lists),
        "CB2_BuyMenu ItemPc_MainCB CB2_MoveRelearner CB2_MoveRelearnerMain",
    ),
    (Role::Screen(Screen::Storage), "CB2_PokeStorage"),
    (Role::Screen(Screen::Pokenav), "CB2_Pokenav"),
    (Role::Screen(Screen::Naming), "CB2_NamingScreen"),
    (
        Role::Screen(Screen::Film),
        "CB2_Intro MainCB2_Intro CB2_TitleScreenRun MainCB2@CB2_InitTitleScreen CB2_MainMenu
         CB2_NewGameScene CB2_StarterChoose CB2_WallClock CB2_InitOptionMenu MainCB2_OptionMenu
         MainCB2@Task_OptionMenuFadeIn CB2_EvolutionSceneUpdate CB2_TradeEvolutionSceneUpdate
         CB2_BeginEvolutionScene CB2_EggHatch CB2_EggHatch_1 CB2_InGameTrade CB2_ChangeMapMain
         MainCB2_SeaGallop CB2_CableCar CB2_RayquazaScene CB2_Credits CB2_PSA CB2_HofIdle
         CB2_HallOfFame CB2_Diploma MainCB2@Task_DiplomaWaitForKeyPress",
    ),
    (
        Role::Screen(Screen::Loading),
        "CB2_InitCopyrightScreenAfterBootup CB2_InitCopyrightScreenAfterTitleScreen CB2_SetUpIntro
         CB2_WaitFadeBeforeSetUpIntro MainCB2_EndIntro CB2_InitTitleScreen CB2_GoToMainMenu
         CB2_GoToCopyrightScreen CB2_InitMainMenu CB2_NewGame CB2_ContinueSavedGame CB2_WhiteOut
         CB2_LoadMap CB2_LoadMap2 CB2_DoChangeMap CB2_ReturnToField CB2_ReturnToFieldLocal
         CB2_ReturnToFieldWithOpenMenu CB2_ReturnToFieldContinueScript
         CB2_ReturnToFieldContinueScriptPlayMapMusic CB2_LoadMapForQLPlayback
         CB2_SetUpOverworldForQLPlayback CB2_SetUpOverworldForQLPlaybackWithWarpExit
         CB2_EnterFieldFromQuestLog CB2_EndWildBattle CB2_EndScriptedWildBattle
         CB2_EndTrainerBattle CB2_EndRematchBattle CB2_EndFirstBattle CB2_EndSafariBattle
         CB2_LoadNamingScreen CB2_ReturnFromNamingScreen CB2_InitPartyMenu CB2_OpenBagMenu CB2_Bag
         CB2_NewGameBirchSpeech_ReturnFromNamingScreen CB2_InitBuyMenu CB2_SetUpPSS
         CB2_InitSummaryScreen CB2_ChooseStarter CB2_GiveStarter CB2_StartWallClock
         CB2_EvolutionSceneLoadGraphics",
    ),
    (
        Role::Busy,
        "Task_NewGameBirchSpeech_SlideOutOldGenderSprite Task_NewGameBirchSpeech_SlideInNewGenderSprite
         Task_OakSpeech_DoNamingScreen Task_GoToBuyOrSellMenu
         Task_Bag_OldManTutorial Task_WallyTutorialBagMenu Task_SwitchBagPocket Task_AnimateSwitchPockets
         Task_PokeSum_FlipPages Task_FlipPages_FromInfo Task_PokeSum_SwitchDisplayedPokemon
         Task_WaitForFadeShowStartMenu Task_WaitFadeAndCreateStartMenuTask Task_Scene1_Load
         Task_PCScreenEffect_TurnOn Task_PCScreenEffect_TurnOff Task_ComputerScreenOpenEffect
         Task_ComputerScreenCloseEffect",
    ),
    (Role::Waits, "WaitForAorBPress"),
    (Role::Page, "Task_ControlsGuide_HandleInput Task_HandleCaughtMonPageInput"),
    (Role::TurningPage, "Task_ControlsGuide_LoadPage Task_ControlsGuide_ChangePage Task_ControlsGuide_Clear"),
    (Role::PikachuPage, "Task_PikachuIntro_HandleInput"),
    (Role::PokedexPage, "Task_DexScreen_RegisterMonToPokedex"),
    (
        Role::Draws,
        "AnimateSprites BuildOamBuffer UpdatePaletteFade CameraUpdate UpdateCameraPanning
         UpdateTilesetAnimations DoScheduledBgTilemapCopiesToVram Task_WeatherMain
         Task_RunPerStepCallback Task_RunTimeBasedEvents Task_MuddySlope
         ScriptMovement_MoveObjects TaskFunc_UpdateWavePerFrame Task_InitUnionRoom Task_SearchForChildOrParent",
    ),
    (
        Role::ReadsMenu,
        "Menu_ProcessInput Menu_ProcessInputNoWrap Menu_ProcessInputNoWrapAround ProcessMenuInput_other
         Menu_ProcessInput_other Menu_ProcessInputNoWrapAround_other Menu_ProcessGridInput
         Menu_ProcessInputGridLayout",
    ),
    (Role::ReadsList, "ListMenu_ProcessInput"),
    (Role::Fishing, "Task_Fishing"),
    (Role::BattleTransition, "Task_BattleStart Task_BattleTransition"),
    (
        Role::BattleSetUp,
        "BeginBattleIntroDummy BeginBattleIntro BattleIntroGetMonsData
         BattleIntroPrepareBackgroundSlide BattleIntroDrawTrainersOrMonsSprites",
    ),
    (Role::BattleEngine, "BattleMainCB1"),
    (Role::ChooseAction, "HandleInputChooseAction"),
    (Role::ChooseMove, "HandleInputChooseMove OakOldManHandleInputChooseMove"),
    (Role::ChooseTarget, "HandleInputChooseTarget"),
    (Role::ChooseYesNo, "PlayerHandleYesNoInput"),
    (Role::Intro, "Task_CallIntroCallback MainCB2_Intro"),
    (Role::KantoTitle, "Task_TitleScreenMain"),
    (Role::Title, "Task_TitleScreenPhase3"),
    (Role::MainMenu, "Task_HandleMenuInput@Task_UpdateVisualSelection Task_HandleMainMenuInput"),
    (Role::StartMenu, "Task_StartMenuHandleInput Task_ShowStartMenu"),
    (Role::ShopMenu, "Task_ShopMenu"),
    (Role::GridMenu, "Hask_MultichoiceGridMenu_HandleInput Task_HandleMultichoiceGridInput Task_ItemContext_MultipleRows"),
    (Role::RestoreMove, "Task_HandleRestoreWhichMoveInput Task_HandleWhichMoveInput"),
    (Role::List, "ListMenuDummyTask"),
    (
        Role::ListInput,
        "Task_ItemPcMain Task_ListMenuHandleInput
         Task_MailboxPcHandleInput Task_HandleDaycareLevelMenuInput ItemStorage_ProcessInput
         Mailbox_ProcessInput ScrollableMultichoice_ProcessInput",
    ),
    (Role::BagInput, "Task_BagMenu_HandleInput"),
    (Role::PouchInput(3), "Task_HandleListInput"),
    (Role::PouchInput(4), "Task_BerryPouchMain"),
    (Role::ShopInput, "Task_BuyMenu"),
    (Role::Quantity(1), "Task_BuyHowManyDialogueHandleInput"),
    (Role::Quantity(2), "ItemStorage_HandleQuantityRolling"),
    (
        Role::Quantity(8),
        "Task_SelectQuantityToToss Task_SelectQuantityToSell Task_SelectQuantityToDeposit
         Task_ItemPcHandleWithdrawMultiple Task_Toss_SelectMultiple Task_Sell_SelectMultiple
         Task_QuantitySelect_HandleInput Task_ChooseHowManyToToss Task_ChooseHowManyToSell
         Task_ChooseHowManyToDeposit",
    ),
    (Role::PartyInput, "Task_HandleChooseMonInput"),
    (Role::SummaryInput, "Task_InputHandler_Info Task_HandleInput@ChangeSummaryPokemon"),
    (Role::ForgetMove, "Task_InputHandler_SelectOrForgetMove Task_HandleReplaceMoveInput"),
    (Role::Options, "Task_OptionMenu Task_OptionMenuProcessInput"),
    (Role::StorageMenu, "Task_PCMainMenu"),
    (Role::StorageInput, "Task_PokeStorageMain"),
    (Role::BoxChooser, "Task_DepositMenu Task_JumpBox"),
    (Role::FlyMap, "Task_FlyMap CB_HandleFlyMapInput"),
    (Role::MapCursorRests, "HandleRegionMapInput ProcessRegionMapInput_Full"),
    (Role::Pokenav, "Task_Pokenav"),
    (
        Role::PokenavMenu,
        "HandleMainMenuInput@HandleMainMenuInputTutorial HandleMainMenuInputTutorial
         HandleMainMenuInputEndTutorial HandleConditionMenuInput@HandleMainMenuInputTutorial
         HandleConditionSearchMenuInput",
    ),
    (Role::PokenavContacts, "CB2_HandleMatchCallInput"),
    (Role::PokenavCallOptions, "CB2_HandleMatchCallOptionsInput"),
    (Role::PokenavProfile, "CB2_HandleCheckPageInput"),
    (Role::Clock, "Task_SetClock_HandleInput"),
    (Role::StarterBag, "Task_HandleStarterChooseInput"),
    (Role::Cancellable, "Task_HandleSwappingItemsInput Task_MoveItemInPocket_HandleInput Task_ItemPcMoveItemModeRun
         ItemStorage_ProcessItemSwapInput Task_HandleInput_MoveSelect Task_HandleInput_MovePositionSwitch
         Task_HandleInput_SelectMove Task_ShowMarkMenu HandleMoveSwitching Task_LinkupAwaitConnection"),
    (Role::Closable, "Task_ViewClock_HandleInput Task_HandleInputCantForgetHMsMoves"),
];

/// The roles of functions, by their addresses.
pub struct Roles(FxHashMap<u32, Vec<Role>>);

impl Roles {
    pub fn find(symbols: &Symbols, further: &[(Role, &str)]) -> Self {
        let mut roles = FxHashMap::<u32, Vec<Role>>::default();
        for &(role, names) in ROLES.iter().chain(further) {
            for address in names.split_whitespace().flat_map(|name| symbols.all(name)) {
                roles.entry(address & !1).or_default().push(role);
            }
        }
        Self(roles)
    }

    /// Takes a function pointer, which has its Thumb bit set.
    pub fn of(&self, pointer: u32) -> &[Role] {
        self.0.get(&(pointer & !1)).map_or(&[], Vec::as_slice)
    }
}
