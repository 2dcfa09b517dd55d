//! The PC's boxes, and their menus.

use super::Snapshot;
use super::engines::Block;
use super::menus::shortcuts;
use super::roles::Role;
use crate::buttons::Buttons;
use crate::games::ids::Kind;
use crate::games::menu::{Entry, Layout, Menu, MenuId};
use crate::games::team::{Boxed, Storage};

const BOXES: u32 = 14;
const BOX_SLOTS: u32 = 30;
const BOX_COLUMNS: usize = 6;
const BOXED_SIZE: u32 = 80;
const BOX_NAMES: u32 = 0x8344;
const PARTY_SLOTS: usize = 6;
/// `STATE_ERROR_MSG` of `Task_PCMainMenu`.
const OBJECTS: u16 = 3;

// `sCursorArea`
const IN_BOX: u8 = 0;
const IN_PARTY: u8 = 1;
const ON_TITLE: u8 = 2;

impl Snapshot<'_> {
    pub fn storage(&self) -> Option<Storage> {
        let storage = self.find(Block::Storage).filter(|_| self.playing())?;
        let boxed = |index: u32| {
            let stored =
                self.stored(storage + 4 + index * BOXED_SIZE).filter(|it| it.species() != 0)?;
            let (species_id, species) = self.shown_species(&stored);
            Some(Boxed {
                r#box: (index / BOX_SLOTS) as u8,
                slot: (index % BOX_SLOTS) as u8,
                species_id,
                species_slug: self.id(Kind::Species, species_id, &species),
                species,
                nickname: self.nickname(&stored),
                level: self.level_of(&stored),
            })
        };
        let stored = (0..BOXES * BOX_SLOTS).filter_map(boxed).collect();
        Some(Storage {
            open: self.m.u8(storage),
            boxes: BOXES as u8,
            slots: BOX_SLOTS as u8,
            stored,
        })
    }

    /// The PC's first menu has turned a choice down, and A only dismisses its message.
    pub fn storage_objects(&self) -> bool {
        self.tasks().any(|task| task.role == Role::StorageMenu && self.m.u16(task.data) == OBJECTS)
    }

    pub fn storage_menu(&self) -> Option<Menu> {
        let storage = self.find(Block::Storage)?;
        let open_box = u32::from(self.m.u8(storage));
        let cursor = usize::from(self.m.u8(self.at.storage_cursor));
        let leave = Entry::shortcut(Buttons::B, "Close");
        let menu = match self.m.u8(self.at.storage_area) {
            IN_BOX => {
                let first = storage + 4 + open_box * BOX_SLOTS * BOXED_SIZE;
                let mut entries =
                    self.slots("box-slot", (0..BOX_SLOTS).map(|slot| first + slot * BOXED_SIZE))?;
                entries.extend([Entry::shortcut(Buttons::START, "Change box"), leave]);
                Menu::new(MenuId::Storage, cursor, entries).with_layout(Layout::Grid(BOX_COLUMNS))
            }
            IN_PARTY => {
                let mut entries =
                    self.slots("party-slot", (0..PARTY_SLOTS).map(|slot| self.party_slot(slot)))?;
                entries.push(leave);
                Menu::new(MenuId::Storage, cursor, entries)
            }
            ON_TITLE => shortcuts(
                MenuId::Storage,
                &[
                    (Buttons::RIGHT, "Next box"),
                    (Buttons::LEFT, "Previous box"),
                    (Buttons::DOWN, "Into the box"),
                    (Buttons::UP, "To the buttons"),
                    (Buttons::B, "Close"),
                ],
            ),
            _ => {
                let entries = vec![
                    Entry::at(0, "Party"),
                    Entry::at(1, "Close box"),
                    Entry::shortcut(Buttons::DOWN, "Change box"),
                ];
                Menu::new(MenuId::Storage, cursor, entries).with_layout(Layout::Grid(2))
            }
        };
        self.on_box(menu, open_box as u8)
    }

    /// The dial that picks a box to put a Pokémon in, or to jump to.
    pub fn box_chooser(&self) -> Option<Menu> {
        let keys = [
            (Buttons::A, "Confirm"),
            (Buttons::RIGHT, "Next box"),
            (Buttons::LEFT, "Previous box"),
            (Buttons::B, "Cancel"),
        ];
        let chosen = self.state_of(self.at.box_chooser, self.engine.storage.chosen_box)?;
        self.on_box(shortcuts(MenuId::Storage, &keys), chosen)
    }

    fn on_box(&self, menu: Menu, index: u8) -> Option<Menu> {
        let name = self.name(self.find(Block::Storage)? + BOX_NAMES + 9 * u32::from(index), 9);
        Some(Menu { shown_box: Some(index), ..menu.with_text(vec![name]) })
    }

    /// An empty slot is an entry only while the hand holds a Pokémon to put there.
    fn slots(&self, area: &str, addresses: impl Iterator<Item = u32>) -> Option<Vec<Entry>> {
        let mut entries = Vec::new();
        for (cell, address) in addresses.enumerate() {
            let stored = self.stored(address)?;
            let entry = match stored.species() {
                0 if self.m.u8(self.at.storage_holding) == 0 => continue,
                0 => Entry::at(cell, "(empty)"),
                _ => Entry::at(cell, self.nickname(&stored))
                    .with_detail(self.shown_species(&stored).1),
            };
            entries.push(entry.with_id(format!("{area}-{cell}")));
        }
        Some(entries)
    }
}
