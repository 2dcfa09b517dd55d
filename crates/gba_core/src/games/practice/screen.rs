//! Who owns the screen: the scene, the text box, menus and the keyboard.

use super::{GAME, team, text};
use crate::buttons::Buttons;
use crate::games::menu::{Entry, KEY_PAGES, Keyboard, Layout, Menu, MenuId};
use crate::games::scene::{Control, Dialog, Mode, Scene};
use crate::games::team::Phase;
use crate::memory::Memory;

const SCREEN: u32 = GAME + 8;
const LISTENER: u32 = GAME + 9;
const KEYBOARD: u32 = GAME + 56;
const DIALOG: u32 = GAME + 164;
const MENU: u32 = GAME + 296;

const SCREEN_DARK: u8 = 0;
const SCREEN_FIELD: u8 = 2;
const SCREEN_KEYBOARD: u8 = 3;
const SCREEN_LIST: u8 = 5;
const NAME_LENGTH: usize = 7;
const MOST_ENTRIES: u8 = 6;

/// `MenuKind`, after `MENU_NONE`.
const MENUS: [MenuId; 17] = [
    MenuId::Title,
    MenuId::YesNo,
    MenuId::Choice,
    MenuId::StartMenu,
    MenuId::PartyMenu,
    MenuId::PartyActionMenu,
    MenuId::Bag,
    MenuId::ItemActionMenu,
    MenuId::ShopMenu,
    MenuId::ShopList,
    MenuId::Quantity,
    MenuId::BattleActionMenu,
    MenuId::BattleMoveMenu,
    MenuId::Options,
    MenuId::FlyMap,
    MenuId::Storage,
    MenuId::Storage,
];
const MENU_PARTY_BY_BOX: u8 = 17;

pub fn shows_map(m: &Memory) -> bool {
    m.u8(SCREEN) == SCREEN_FIELD && team::phase(m).is_none()
}

pub fn menu_id(m: &Memory) -> Option<MenuId> {
    MENUS
        .get(usize::from(m.u8(MENU)).checked_sub(1)?)
        .copied()
        .filter(|_| control(m) == Control::Choice)
}

fn control(m: &Memory) -> Control {
    // `Listener`. ODDITY is left out on purpose: it stands for code that no decoder knows.
    let known = [Control::Busy, Control::Free, Control::Choice, Control::Waiting, Control::Slow];
    known.get(usize::from(m.u8(LISTENER))).copied().unwrap_or_default()
}

pub fn scene(m: &Memory) -> Scene {
    let (screen, control) = (m.u8(SCREEN), control(m));
    // The telescope is left out on purpose too.
    if screen > SCREEN_LIST {
        return Scene::default();
    }
    // A battle's bag and party, and the dark frames between them, are not its own screen.
    let phase = team::phase(m).filter(|_| !matches!(screen, SCREEN_DARK | SCREEN_LIST));
    let mode = match (menu_id(m), phase) {
        (Some(MenuId::BattleActionMenu | MenuId::BattleMoveMenu), _) => Mode::Battle,
        (Some(_), _) => Mode::Menu,
        (_, Some(Phase::Won)) => Mode::BattleWon,
        (_, Some(Phase::Lost)) => Mode::BattleLost,
        (_, Some(_)) => Mode::Battle,
        _ if screen == SCREEN_KEYBOARD => Mode::Naming,
        _ if m.u8(DIALOG) != 0 => Mode::Dialog,
        _ if control == Control::Free => Mode::Overworld,
        _ => Mode::Cutscene,
    };
    Scene::new(mode, control)
}

pub fn dialog(m: &Memory) -> Option<Dialog> {
    if m.u8(DIALOG) == 0 {
        return None;
    }
    let lines = [DIALOG + 4, DIALOG + 68].map(|line| text(m, line));
    let lines: Vec<_> = lines.into_iter().filter(|line| !line.is_empty()).collect();
    let (printing, scrolled) = (m.u8(DIALOG + 1) != 0, m.u8(DIALOG + 2) != 0);
    (!lines.is_empty()).then_some(Dialog { lines, printing, scrolled })
}

pub fn menu(m: &Memory) -> Option<Menu> {
    let id = menu_id(m)?;
    let count = m.u8(MENU + 1).min(MOST_ENTRIES);
    let entries = (0..count).map(|cell| entry(m, id, cell)).collect();
    let list = Menu::new(id, m.u8(MENU + 2).into(), entries);
    let menu = match id {
        MenuId::Title => Menu::new(id, 0, vec![Entry::shortcut(Buttons::START, "START")]),
        MenuId::Quantity => Menu::quantity(m.u8(MENU + 3).into()),
        MenuId::BattleActionMenu | MenuId::BattleMoveMenu => list.with_layout(Layout::Grid(2)),
        MenuId::Storage => Menu { shown_box: Some(0), ..list },
        _ => list,
    };
    let prompt = text(m, MENU + 4);
    Some(if prompt.is_empty() { menu } else { menu.with_text(vec![prompt]) })
}

fn entry(m: &Memory, menu: MenuId, cell: u8) -> Entry {
    let address = MENU + 52 + 32 * u32::from(cell);
    let entry = Entry::at(cell.into(), text(m, address));
    let detail = text(m, address + 16);
    let lists_party = menu == MenuId::PartyMenu || m.u8(MENU) == MENU_PARTY_BY_BOX;
    let id = match entry.id.as_str() {
        "team" => "pokemon".to_owned(),
        id if lists_party && id != "cancel" => format!("party-slot-{cell}"),
        id => id.to_owned(),
    };
    Entry { id, detail: (!detail.is_empty()).then_some(detail), ..entry }
}

pub fn keyboard(m: &Memory) -> Option<Keyboard> {
    let [page, column, row, guest_book] = m.u32(KEYBOARD).to_le_bytes().map(usize::from);
    (m.u8(SCREEN) == SCREEN_KEYBOARD && page < KEY_PAGES.len()).then(|| Keyboard {
        pages: &KEY_PAGES,
        typed: text(m, KEYBOARD + 4),
        capacity: NAME_LENGTH,
        page,
        column,
        row,
        subject: if guest_book == 0 { "player" } else { "guest" }.to_owned(),
    })
}
