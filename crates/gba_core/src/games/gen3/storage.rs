//! The PC's boxes, as a menu.

use super::Snapshot;
use super::menus::shortcuts;
use super::roles::Role;
use crate::buttons::Buttons;
use crate::games::menu::{Entry, Layout, Menu, MenuId};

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
    /// The PC's first menu has turned a choice down, and A only dismisses its message.
    pub fn storage_objects(&self) -> bool {
        self.tasks().any(|task| task.role == Role::StorageMenu && self.m.u16(task.data) == OBJECTS)
    }

    pub fn storage_menu(&self) -> Option<Menu> {
        let storage = self.m.pointer(self.at.storage)?;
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
        Some(menu.with_text(vec![self.box_name(open_box)?]))
    }

    /// The dial that picks a box to put a Pokémon in, or to jump to.
    pub fn box_chooser(&self) -> Option<Menu> {
        let keys = [
            (Buttons::A, "Confirm"),
            (Buttons::RIGHT, "Next box"),
            (Buttons::LEFT, "Previous box"),
            (Buttons::B, "Cancel"),
        ];
        let chosen = self.state_of(self.at.box_chooser, 0x244)?;
        Some(shortcuts(MenuId::Storage, &keys).with_text(vec![self.box_name(chosen.into())?]))
    }

    fn box_name(&self, index: u32) -> Option<String> {
        Some(self.name(self.m.pointer(self.at.storage)? + BOX_NAMES + 9 * index, 9))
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
