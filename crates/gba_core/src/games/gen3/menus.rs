//! The menus made of the games' standard parts: a cursor in a window, and a scrolling list.

use super::Snapshot;
use super::focus::{Choice, Focus, Task};
use super::roles::{Role, Screen};
use super::text::tidy;
use super::windows::Window;
use crate::buttons::Buttons;
use crate::games::menu::{Entry, Layout, Menu, MenuId};

const CURSOR: &str = "▶";
const CURSOR_WIDTH: usize = 8;
/// More than any of the games' lists holds.
const LONGEST_LIST: u16 = 512;

/// `struct Menu`, in pixels.
pub struct Standard {
    pub left: usize,
    pub top: usize,
    pub cursor: usize,
    pub count: usize,
    pub columns: usize,
    pub width: usize,
    pub height: usize,
}

impl Standard {
    fn corner(&self, cell: usize) -> (usize, usize) {
        (self.left + cell % self.columns * self.width, self.top + cell / self.columns * self.height)
    }
}

impl<'a> Snapshot<'a> {
    pub fn menu(&self) -> Option<Menu> {
        let Focus::Choice(choice) = self.focus() else { return None };
        match choice {
            Choice::Task(task) => self.task_menu(task),
            Choice::Battle(role, battler) => self.battle_menu(role, battler),
            Choice::BattleYesNo(window) => Some(self.battle_yes_no_menu(&window)),
            Choice::Cursor(window) => Some(self.standard_menu(&window)),
            Choice::Help => self.help_menu(),
            Choice::QuestLog => Some(shortcuts(MenuId::Intro, &[(Buttons::B, "Skip")])),
        }
    }

    fn standard(&self, window: &Window) -> Standard {
        if !self.engine.has_windows {
            return self.tiled_standard(window, self.runs(Role::GridMenu));
        }
        let field = |offset| usize::from(self.m.u8(self.at.menu + offset));
        // A plain menu leaves the columns of an earlier grid behind.
        let (columns, width) = if self.runs(Role::GridMenu) {
            (field(9).max(1), field(7))
        } else {
            (1, window.width())
        };
        Standard {
            left: field(0),
            top: field(1),
            cursor: field(2),
            count: field(4) + 1,
            columns,
            width,
            height: field(8),
        }
    }

    /// The window of the standard menu, if its cursor is drawn there. `sMenu` outlives its menu.
    pub fn cursor_window(&self) -> Option<Window<'a>> {
        if !self.engine.has_windows {
            return self.tiled_cursor_window();
        }
        let window =
            self.window(self.m.u8(self.at.menu + 5)).filter(|window| !window.is_blank())?;
        let menu = self.standard(&window);
        let (x, y) = menu.corner(menu.cursor);
        (self.fonts().lines_in(&window, x..x + CURSOR_WIDTH, y..y + menu.height) == [CURSOR])
            .then_some(window)
    }

    fn standard_menu(&self, window: &Window) -> Menu {
        let menu = self.standard(window);
        let entries = (0..menu.count).filter_map(|cell| {
            let (x, y) = menu.corner(cell);
            let lines = self.fonts().lines_in(window, x..x + menu.width, y..y + menu.height);
            let label = lines.first().map_or(String::new(), |line| line.replace(CURSOR, ""));
            // Signs alone are read badly from pixels, and the player's name may have nothing else.
            let nameless = !label.contains(char::is_alphanumeric) && self.runs(Role::StartMenu);
            let label = tidy(&if nameless { self.trainer()?.name } else { label });
            (!label.is_empty()).then(|| Entry::at(cell, label))
        });
        let entries: Vec<_> = entries.collect();
        let id = match self.screen {
            _ if entries.iter().map(|entry| &entry.id).eq(["yes", "no"]) => MenuId::YesNo,
            _ if self.runs(Role::RestoreMove) => MenuId::MoveList,
            Some(Screen::Party) => MenuId::PartyActionMenu,
            Some(Screen::Bag) => MenuId::ItemActionMenu,
            _ if self.runs(Role::ShopMenu) => MenuId::ShopMenu,
            _ if self.runs(Role::StartMenu) => MenuId::StartMenu,
            _ => MenuId::Choice,
        };
        let text = if id == MenuId::PartyActionMenu {
            self.prompt()
        } else {
            self.text_beside(Some(window.id))
        };
        Menu::new(id, menu.cursor, entries).with_layout(Layout::Grid(menu.columns)).with_text(text)
    }

    /// The text on screen other than the text box's and one window's.
    pub fn text_beside(&self, window: Option<u8>) -> Vec<String> {
        let text_box = self.text_box().map(|text_box| text_box.window.id);
        self.text_on_screen(|other| ![window, text_box].contains(&Some(other.id)))
    }

    /// The line at the foot of the party screen.
    pub fn prompt(&self) -> Vec<String> {
        self.text_on_screen(|window| window.top == 17 && window.left < 3)
    }

    /// The `ListMenu` on screen: its address and its window.
    pub fn list(&self) -> Option<(u32, Window<'a>)> {
        let lists = self.tasks().filter(|task| task.role == Role::List);
        lists.filter_map(|task| Some((task.data, self.window(self.m.u8(task.data + 0x10))?))).last()
    }

    /// The labels of an array of `ListMenuItem`.
    fn list_entries(&self, items: u32, count: u16) -> Vec<Entry> {
        let label = |cell| tidy(&self.name(self.m.u32(items + 8 * u32::from(cell)), 64));
        (0..count.min(LONGEST_LIST)).map(|cell| Entry::at(cell.into(), label(cell))).collect()
    }

    /// FireRed's help, while it takes input. It draws no windows, so its pages are not read.
    pub fn help_menu(&self) -> Option<Menu> {
        let (list, close) = (self.at.help_menu, (Buttons::L, "Close"));
        match (self.m.u8(self.at.help_screen + 0x15), self.m.u8(list + 14)) {
            (5, 0 | 3) => {
                let mut entries = self.list_entries(self.m.pointer(list)?, self.m.u16(list + 4));
                entries.push(Entry::shortcut(close.0, close.1));
                let cursor = usize::from(self.m.u8(list + 12)) + usize::from(self.m.u8(list + 13));
                Some(Menu::new(MenuId::HelpSystem, cursor, entries))
            }
            (5, 6) => Some(shortcuts(MenuId::HelpSystem, &[(Buttons::B, "Back"), close])),
            (5, 9) => Some(shortcuts(MenuId::HelpSystem, &[(Buttons::A, "Next")])),
            _ => None,
        }
    }

    pub fn list_menu(&self, task: Task) -> Option<Menu> {
        let (list, window) = self.list()?;
        let (items, count) = (self.m.pointer(list)?, self.m.u16(list + 0x0C));
        let cursor = usize::from(self.m.u16(list + 0x18)) + usize::from(self.m.u16(list + 0x1A));
        let mut entries = self.list_entries(items, count);
        let id = match task.role {
            Role::ShopInput => {
                for (cell, entry) in (0..).zip(&mut entries) {
                    let item = u16::try_from(self.m.u32(items + 8 * cell + 4)).ok();
                    let sold = item.filter(|&item| self.item_name(item) == entry.label);
                    entry.detail = sold.map(|item| format!("₽{}", self.price(item)));
                }
                MenuId::ShopList
            }
            Role::BagInput => {
                let pocket = self.m.u8(self.at.bag_menu + self.engine.bag.open_pocket);
                self.describe_pocket(pocket, &mut entries);
                let (next, previous) = (self.engine.bag.turns)(self, pocket);
                if next {
                    entries.push(Entry::shortcut(Buttons::RIGHT, "Next pocket"));
                }
                if previous {
                    entries.push(Entry::shortcut(Buttons::LEFT, "Previous pocket"));
                }
                MenuId::Bag
            }
            Role::PouchInput(pocket) => {
                self.describe_pocket(pocket, &mut entries);
                MenuId::Bag
            }
            _ => MenuId::Choice,
        };
        Some(Menu::new(id, cursor, entries).with_text(self.text_beside(Some(window.id))))
    }

    /// Names the entries as the bag view does. A TM is listed by its move, which becomes a detail.
    fn describe_pocket(&self, pocket: u8, entries: &mut [Entry]) {
        for (entry, item) in entries.iter_mut().zip(self.pocket(pocket.into())) {
            let taught = entry.label.split_once(' ').filter(|_| item.pocket == "tm-hm");
            let detail = taught.map_or(String::new(), |(_, name)| format!("{name}, "));
            *entry = Entry { cell: entry.cell, ..Entry::at(0, item.name) }
                .with_detail(format!("{detail}×{}", item.count));
        }
        if let Some(last) = entries.last_mut() {
            "cancel".clone_into(&mut last.id);
        }
    }
}

/// A menu with no cursor, whose entries are buttons.
pub fn shortcuts(id: MenuId, keys: &[(Buttons, &str)]) -> Menu {
    Menu::new(id, 0, keys.iter().map(|&(button, label)| Entry::shortcut(button, label)).collect())
}
