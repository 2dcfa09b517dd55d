//! The naming keyboard (`sNamingScreen`).

use super::Snapshot;
use super::roles::Screen;
use crate::editions::Language;
use crate::games::menu::{KEY_PAGES, KeyPage, Keyboard};

const HANDLES_INPUT: u8 = 2;
const PRESSED_OK: u8 = 6;
const SPRITE_SIZE: u32 = 0x44;
const SPRITE_DATA: u32 = 0x2E;

const fn pages(upper: [&'static str; 4], lower: [&'static str; 4], signs: KeyPage) -> [KeyPage; 3] {
    [KeyPage { rows: upper, ..KEY_PAGES[0] }, KeyPage { rows: lower, ..KEY_PAGES[1] }, signs]
}

const FRENCH: [KeyPage; 3] = pages(
    ["ABCDEFGH.", "IJKLMNOP,", "QRSTUVWX ", "YZ__-____"],
    ["abcdefgh.", "ijklmnop,", "qrstuvwx ", "yz__-____"],
    KeyPage { rows: ["01234_", "56789_", "!?__/_", "______"], ..KEY_PAGES[2] },
);
const GERMAN: [KeyPage; 3] = pages(
    ["ABCDEFGH.", "IJKLMNOP,", "QRSTUVWX ", "YZ__ÄÖÜ__"],
    ["abcdefgh.", "ijklmnop,", "qrstuvwx ", "yz__äöü__"],
    KEY_PAGES[2],
);

impl Snapshot<'_> {
    /// Whether the keyboard reads input, if it is up and its name is not yet confirmed.
    pub fn keyboard_ready(&self) -> Option<bool> {
        let state = self
            .state_of(self.at.naming, self.engine.naming.state)
            .filter(|_| self.screen == Some(Screen::Naming) && !self.help_open())?;
        (state < PRESSED_OK).then_some(state == HANDLES_INPUT)
    }

    pub fn keyboard(&self) -> Option<Keyboard> {
        self.keyboard_ready()?;
        let (screen, layout) = (self.m.pointer(self.at.naming)?, &self.engine.naming);
        let capacity = usize::from(self.m.u8(self.m.pointer(screen + layout.template)? + 1));
        let cursor = self.at.sprites
            + SPRITE_SIZE * u32::from(self.m.u8(screen + layout.cursor_sprite))
            + SPRITE_DATA;
        let subject = match self.m.u8(screen + layout.template_number) {
            0 => "player".to_owned(),
            1 => "box".to_owned(),
            2 | 3 => self.species_name(self.m.u16(screen + layout.species)),
            _ => layout.last_subject.to_owned(),
        };
        let pages = match self.game.language {
            Language::French => &FRENCH,
            Language::German => &GERMAN,
            Language::English | Language::Italian | Language::Spanish => &KEY_PAGES,
        };
        let page = (usize::from(self.m.u8(screen + layout.page)) + layout.first_page) % 3;
        Some(Keyboard {
            typed: self.name(screen + layout.text, capacity),
            capacity,
            pages,
            page,
            // Ruby's button strip has one column on every page.
            column: pages[page].columns().min(self.m.u16(cursor).into()),
            row: self.m.u16(cursor + 2).into(),
            subject,
        })
    }
}
