//! The ids of what a cartridge names in its own language.

use rustc_hash::FxHashMap;

use super::Snapshot;
use super::engines::Region;
use super::text::tidy;
use crate::editions::Symbols;
use crate::games::ids::{Kind, slug};
use crate::games::menu::{Menu, MenuId};
use crate::games::team::BattleKind;

/// Each menu's commands as `id=symbol`, with the symbol of each engine's label.
const COMMANDS: &[(MenuId, &str)] = &[
    (MenuId::YesNo, "yes=gText_Yes no=gText_No yes=OtherText_Yes no=OtherText_No"),
    (
        MenuId::MainMenu,
        "continue=gText_Continue continue=gText_MainMenuContinue new-game=gText_NewGame
         new-game=gText_MainMenuNewGame option=gText_MainMenuOption
         mystery-gift=gText_MysteryGift mystery-gift=gText_MainMenuMysteryGift
         continue=gMainMenuString_Continue new-game=gMainMenuString_NewGame
         option=gMainMenuString_Option",
    ),
    (
        MenuId::StartMenu,
        "pokedex=gText_MenuPokedex pokemon=gText_MenuPokemon bag=gText_MenuBag save=gText_MenuSave
         pokenav=gText_MenuPokenav option=gText_MenuOption exit=gText_MenuExit
         retire=gText_MenuRetire rest=gText_MenuRest pokedex=SystemText_Pokedex
         pokemon=SystemText_Pokemon bag=SystemText_BAG pokenav=SystemText_Pokenav save=SystemText_Save
         option=SystemText_Option exit=SystemText_Exit retire=SystemText_Retire",
    ),
    (
        MenuId::PartyActionMenu,
        "summary=gText_Summary5 switch=gText_Switch2 item=gText_Item mail=gText_Mail
         give=gOtherText_Give give=gMenuText_Give take=gText_Take take=gText_Take2 read=gText_Read2
         shift=gText_Shift send-out=gText_SendOut enter=gText_Enter no-entry=gText_NoEntry
         store=gText_Store cancel=gText_Cancel2 cancel=gFameCheckerText_Cancel
         summary=OtherText_Summary switch=OtherText_Switch2 item=OtherText_Item mail=OtherText_Mail
         give=OtherText_Give2 take=OtherText_Take2 read=OtherText_Read2 shift=OtherText_Shift
         send-out=OtherText_SendOut cancel=gOtherText_CancelNoTerminator",
    ),
    (
        MenuId::ItemActionMenu,
        "use=gOtherText_Use use=gMenuText_Use give=gOtherText_Give give=gMenuText_Give
         toss=gOtherText_Toss toss=gMenuText_Toss register=gOtherText_Register
         register=gMenuText_Register deselect=gOtherText_Deselect deselect=gMenuText_Deselect
         check=gOtherText_Check check=gMenuText_Check check-tag=gMenuText_CheckTag
         walk=gOtherText_Walk walk=gMenuText_Walk open=gOtherText_Open confirm=gMenuText_Confirm
         show=gMenuText_Show cancel=gText_Cancel2 cancel=gFameCheckerText_Cancel
         exit=gOtherText_Exit use=OtherText_Use toss=OtherText_Toss register=OtherText_Register
         give=OtherText_Give2 check-tag=OtherText_CheckTag confirm=OtherText_Confirm
         cancel=gOtherText_CancelNoTerminator",
    ),
    (
        MenuId::ShopMenu,
        "buy=gText_ShopBuy sell=gText_ShopSell quit=gText_ShopQuit buy=MartText_Buy
         sell=MartText_Sell quit=MartText_Quit2",
    ),
    (MenuId::ShopList, "cancel=gText_Cancel2 cancel=gFameCheckerText_Cancel"),
    (
        MenuId::Choice,
        "yes=gText_Yes no=gText_No boy=gText_Boy boy=gText_BirchBoy girl=gText_Girl
         girl=gText_BirchGirl new-name=gOtherText_NewName cancel=gText_Cancel2
         cancel=gFameCheckerText_Cancel cancel=gPCText_Cancel exit=gOtherText_Exit exit=gText_Exit
         info=gText_Info someones-pc=gText_SomeoneSPc someones-pc=gText_SomeonesPC
         bills-pc=gText_BillSPc lanettes-pc=gText_LanettesPC prof-oaks-pc=gText_ProfOakSPc
         hall-of-fame=gText_HallOfFame_2 hall-of-fame=gText_HallOfFame log-off=gText_LogOff
         turn-off=gText_TurnOff item-storage=gText_ItemStorage mailbox=gText_Mailbox
         decoration=gText_Decoration withdraw-item=gText_WithdrawItem2
         withdraw-item=gText_WithdrawItem deposit-item=gText_DepositItem2
         deposit-item=gText_DepositItem withdraw-pokemon=gText_WithdrawPokemon
         deposit-pokemon=gText_DepositPokemon move-pokemon=gText_MovePokemon
         move-items=gText_MoveItems see-ya=gText_SeeYa store=gPCText_Store
         withdraw=gPCText_Withdraw summary=gPCText_Summary mark=gPCText_Mark move=gPCText_Move
         release=gPCText_Release place=gPCText_Place shift=gPCText_Shift jump=gPCText_Jump
         wallpaper=gPCText_Wallpaper name=gPCText_Name boy=gBirchText_Boy girl=gBirchText_Girl
         new-name=gBirchText_NewName log-off=gPCText_LogOff turn-off=SecretBaseText_TurnOff
         cancel=gOtherText_CancelNoTerminator",
    ),
];

/// Where the commands' labels are, in a cartridge that is not in English.
pub struct Labels(Vec<(MenuId, &'static str, u32)>);

impl Labels {
    pub fn find(symbols: &Symbols) -> Self {
        let found = COMMANDS.iter().flat_map(|&(menu, commands)| {
            let commands = commands.split_whitespace().filter_map(|pair| pair.split_once('='));
            commands.filter_map(move |(id, symbol)| Some((menu, id, symbols.first(&[symbol])?)))
        });
        Self(found.collect())
    }
}

/// For each menu, the ids of what it may list, by the slugs of their labels.
pub type Vocabulary = FxHashMap<MenuId, FxHashMap<String, &'static str>>;

impl Snapshot<'_> {
    /// An English cartridge's own name decides, as a hack may have changed what a number is.
    pub fn id(&self, kind: Kind, number: u16, name: &str) -> String {
        let listed = kind.id(number).filter(|_| self.game.labels.is_some() || kind == Kind::Type);
        listed.map_or_else(|| slug(name), str::to_owned)
    }

    /// Gives the entries whose ids were made from their labels the ids of an English cartridge.
    pub fn with_ids(&self, mut menu: Menu) -> Menu {
        let Some(labels) = &self.game.labels else { return menu };
        let vocabulary = self.game.vocabulary.get_or_init(|| self.vocabulary(labels));
        let id = |menu, label: &str| vocabulary.get(&menu)?.get(&slug(label)).copied();
        let answers = menu.entries.iter().map(|entry| id(MenuId::YesNo, &entry.label));
        if answers.eq([Some("yes"), Some("no")]) {
            menu.menu_id = MenuId::YesNo;
        }
        let placed = self.commands_by_place(menu.menu_id);
        for (index, entry) in menu.entries.iter_mut().enumerate() {
            let known = placed.get(index).copied().or_else(|| id(menu.menu_id, &entry.label));
            if let Some((id, repeat)) = known.zip(entry.id.strip_prefix(&slug(&entry.label))) {
                entry.id = format!("{id}{repeat}");
            }
        }
        menu
    }

    /// For the menus whose labels have no symbols of their own, or differ between the engines.
    fn commands_by_place(&self, menu: MenuId) -> &'static [&'static str] {
        let safari = self.battle().is_some_and(|battle| battle.kind == BattleKind::Safari);
        match (menu, self.engine.region) {
            (MenuId::YesNo, _) => &["yes", "no"],
            (MenuId::BattleActionMenu, Region::Kanto) if safari => &["ball", "bait", "rock", "run"],
            (MenuId::BattleActionMenu, _) if safari => &["ball", "pokeblock", "go-near", "run"],
            (MenuId::BattleActionMenu, _) => &["fight", "bag", "pokemon", "run"],
            (MenuId::ShopMenu, Region::Kanto) => &["buy", "sell", "see-ya"],
            _ => &[],
        }
    }

    fn vocabulary(&self, labels: &Labels) -> Vocabulary {
        let mut vocabulary = Vocabulary::default();
        let mut add = |menu, label: String, id| {
            vocabulary.entry(menu).or_default().entry(slug(&tidy(&label))).or_insert(id);
        };
        for &(menu, id, address) in &labels.0 {
            add(menu, self.name(address, 32), id);
        }
        for (number, id) in Kind::Item.all() {
            for menu in [MenuId::Bag, MenuId::ShopList, MenuId::Choice] {
                add(menu, self.item_name(number), id);
            }
        }
        for (number, id) in Kind::Species.all() {
            for menu in [MenuId::StarterBag, MenuId::Choice] {
                add(menu, self.species_name(number), id);
            }
        }
        for (number, id) in Kind::Move.all() {
            for menu in [MenuId::BattleMoveMenu, MenuId::MoveList, MenuId::PartyActionMenu] {
                add(menu, self.move_view(number, 0, 0).name, id);
            }
        }
        vocabulary
    }
}
