//! The menus that are screens of their own, each run by its own task.

use super::Snapshot;
use super::engines::Block;
use super::focus::Task;
use super::menus::shortcuts;
use super::roles::Role;
use crate::buttons::Buttons;
use crate::games::menu::{Entry, Layout, Menu, MenuId};

/// `TITLESCREENSCENE_RUN`; the scenes before it lead up to the title.
const TITLE_SCENE: u16 = 3;
const SETTINGS: [(&str, &[&str]); 6] = [
    ("Text speed", &["slow", "mid", "fast"]),
    ("Battle scene", &["on", "off"]),
    ("Battle style", &["shift", "set"]),
    ("Sound", &["mono", "stereo"]),
    ("Button mode", &["standard", "LR", "L=A"]),
    ("Frame", &[]),
];

impl Snapshot<'_> {
    /// Whether this task is a menu's, and reads input at this frame.
    pub fn takes_input(&self, task: Task) -> bool {
        let reads = |screen, state: Option<u32>| {
            state.is_none_or(|state| self.state_of(screen, state) == Some(2))
        };
        let storage_state = || self.state_of(self.at.storage_screen, self.engine.storage.state);
        match task.role {
            // The title's opening is waited out, and its first step only sets it up.
            Role::KantoTitle => {
                self.m.u16(task.data) == TITLE_SCENE && self.m.u16(task.data + 2) > 0
            }
            Role::ListInput | Role::BagInput | Role::PouchInput(_) | Role::ShopInput => {
                self.list().is_some()
            }
            Role::TiledBagActions => {
                self.tiled_bag_actions().is_some_and(|it| it.entries.len() > 1)
            }
            Role::TiledShop => self.tiled_shop().is_some(),
            Role::Options => reads(self.at.options, self.engine.options_state),
            Role::ForgetMove => reads(self.at.summary, self.engine.summary.forget_state),
            Role::SummaryInput => reads(self.at.summary, self.engine.summary.input_state),
            Role::StorageInput => storage_state() == Some(0),
            Role::BoxChooser => storage_state() == Some(1),
            Role::FlyMap => self.screen.is_none() && self.fly_cursor().is_some(),
            Role::Pokenav => self.pokenav_page(task.data).is_some(),
            Role::Intro
            | Role::Title
            | Role::MainMenu
            | Role::Quantity(_)
            | Role::PartyInput
            | Role::TiledBag
            | Role::Clock
            | Role::StarterBag
            | Role::Closable
            | Role::Cancellable => true,
            _ => false,
        }
    }

    pub fn task_menu(&self, task: Task) -> Option<Menu> {
        let data = |index: u32| self.m.u16(task.data + 2 * index);
        let page = |id, keys: &[_]| shortcuts(id, keys).with_text(self.text_beside(None));
        Some(match task.role {
            Role::Intro => shortcuts(MenuId::Intro, &[(Buttons::START, "Skip")]),
            Role::KantoTitle | Role::Title => {
                shortcuts(MenuId::Title, &[(Buttons::START, "Start")])
            }
            Role::MainMenu => self.main_menu(data(1).into()),
            Role::ListInput | Role::BagInput | Role::PouchInput(_) | Role::ShopInput => {
                self.list_menu(task)?
            }
            Role::Quantity(index) => Menu::quantity(data(index.into()))
                .with_text(self.text_beside(self.list().map(|list| list.1.id))),
            Role::PartyInput => self.party_menu(task)?,
            Role::TiledBag => self.tiled_bag(),
            Role::TiledBagActions => self.tiled_bag_actions()?,
            Role::TiledShop => self.tiled_shop()?,
            Role::SummaryInput => {
                let shown = self.m.u8(self.find(Block::Summary)? + self.engine.summary.page);
                let next = (shown < self.engine.summary.last_page)
                    .then_some((Buttons::RIGHT, "Next page"));
                let previous = (shown > 0).then_some((Buttons::LEFT, "Previous page"));
                let keys: Vec<_> =
                    [next, previous, Some((Buttons::B, "Close"))].into_iter().flatten().collect();
                page(MenuId::Summary, &keys)
            }
            Role::ForgetMove => self.forget_menu()?,
            Role::Options => self.options_menu(task)?,
            Role::StorageInput => self.storage_menu()?,
            Role::BoxChooser => self.box_chooser()?,
            Role::FlyMap => self.fly_menu()?,
            Role::Pokenav => self.pokenav_menu(task.data)?,
            Role::Clock => {
                let mut menu = page(
                    MenuId::Clock,
                    &[
                        (Buttons::A, "Confirm"),
                        (Buttons::RIGHT, "Later"),
                        (Buttons::LEFT, "Earlier"),
                    ],
                );
                menu.text.insert(0, format!("{:02}:{:02}", data(2), data(3)));
                menu
            }
            Role::StarterBag => {
                // The bag shows only the name under the hand, but the player may look at all three.
                let names =
                    (0..3).map(|ball| self.species_name(self.m.u16(self.at.starters + 2 * ball)));
                Menu::list(MenuId::StarterBag, data(0).into(), names).with_layout(Layout::Grid(3))
            }
            Role::Cancellable => page(MenuId::Page, &[(Buttons::B, "Close")]),
            Role::Closable => page(MenuId::Page, &[(Buttons::A, "Close")]),
            _ => return None,
        })
    }

    /// Each choice is a window, headed by its label.
    fn main_menu(&self, cursor: usize) -> Menu {
        let mut windows: Vec<_> = self.windows().collect();
        windows.sort_by_key(|window| window.top);
        let texts = windows
            .iter()
            .map(|window| self.fonts().lines(window))
            .filter(|lines| !lines.is_empty());
        let entries = texts.enumerate().map(|(cell, lines)| Entry {
            detail: (lines.len() > 1).then(|| lines[1..].join(", ")),
            ..Entry::at(cell, &lines[0])
        });
        Menu::new(MenuId::MainMenu, cursor, entries.collect())
    }

    /// The four moves known and the new one, of which one is given up.
    fn forget_menu(&self) -> Option<Menu> {
        let (screen, layout) = (self.find(Block::Summary)?, &self.engine.summary);
        let (known, new) = ((layout.known_moves)(self, screen), screen + layout.new_move);
        let cursor = self.m.u8(layout.move_cursor.map_or(self.at.summary_cursor, |at| screen + at));
        let moves = known.into_iter().enumerate().filter(|&(_, id)| id != 0);
        let entry = |cell, id| {
            let known = self.move_view(id, 0, 0);
            Entry::at(cell, known.name)
                .with_detail(format!("{}, power {}", known.r#type, known.power))
        };
        let mut entries: Vec<_> = moves.map(|(cell, id)| entry(cell, id)).collect();
        entries.push(match self.m.u16(new) {
            0 => Entry::shortcut(Buttons::B, "Cancel"),
            new => Entry { cell: Some(4), ..entry(4, new) },
        });
        let new_move = Some(self.m.u16(new)).filter(|&id| id != 0).map(|id| self.new_move(id));
        let menu = Menu { new_move, ..Menu::new(MenuId::MoveList, cursor.into(), entries) };
        Some(menu.with_text(vec!["The chosen move is given up.".to_owned()]))
    }

    /// Choosing a setting steps it to its next value.
    fn options_menu(&self, task: Task) -> Option<Menu> {
        let (values, cursor) = (self.engine.options)(self, task)?;
        let setting = |(cell, (label, names)): (usize, (&str, &[&str]))| {
            let value = usize::from(self.m.u16(values + 2 * cell as u32));
            let name =
                names.get(value).map_or_else(|| (value + 1).to_string(), |&name| name.to_owned());
            Entry { button: Buttons::RIGHT, ..Entry::at(cell, label).with_detail(name) }
        };
        let mut entries: Vec<_> = SETTINGS.into_iter().enumerate().map(setting).collect();
        entries.push(Entry::shortcut(Buttons::B, "Close"));
        Some(Menu::new(MenuId::Options, self.m.u16(cursor).into(), entries))
    }
}
