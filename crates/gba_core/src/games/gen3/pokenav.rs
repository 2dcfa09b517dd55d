//! Emerald's PokéNav: its menus and its calls, which the story has the player go through.

use super::Snapshot;
use super::dry_run::DryRun;
use super::menus::shortcuts;
use super::roles::Role;
use super::text::{decode, tidy};
use crate::buttons::Buttons;
use crate::games::menu::{Menu, MenuId};

/// The state of `Task_Pokenav` in which it runs the open page's callback.
const TAKES_INPUT: u16 = 3;
// `gPokenavResources->substructPtrs`
const MENU: u32 = 1;
const MATCH_CALL: u32 = 5;
const LIST: u32 = 17;
/// By `menuType`. The labels are sprites.
const MENUS: [&[&str]; 5] = [
    &["Hoenn map", "Condition", "Switch off"],
    &["Hoenn map", "Condition", "Match call", "Switch off"],
    &["Hoenn map", "Condition", "Match call", "Ribbons", "Switch off"],
    &["Party", "Search", "Cancel"],
    &["Cool", "Beauty", "Cute", "Smart", "Tough", "Cancel"],
];
const CALL_OPTIONS: [&str; 3] = ["Call", "Check", "Cancel"];
const MOST_CONTACTS: u16 = 99;
/// Where a dry run is to leave a contact's name. The console has nothing there.
const NAME_BUFFER: u32 = 0x0E10_0000;

impl Snapshot<'_> {
    fn pokenav_part(&self, index: u32) -> Option<u32> {
        self.m.pointer(self.m.pointer(self.at.pokenav)? + 16 + 4 * index)
    }

    /// The role of the page that takes input, and its state.
    pub fn pokenav_page(&self, task: u32) -> Option<(Role, u32)> {
        let page = |(part, callback): (u32, u32)| {
            let state = self.pokenav_part(part)?;
            Some((*self.roles(state + callback).first()?, state))
        };
        let pages = [(MENU, 0x0C), (MATCH_CALL, 0x18)];
        pages.into_iter().find_map(page).filter(|_| self.m.u16(task) == TAKES_INPUT)
    }

    pub fn pokenav_menu(&self, task: u32) -> Option<Menu> {
        let (role, state) = self.pokenav_page(task)?;
        let field = |offset| usize::from(self.m.u16(state + offset));
        Some(match role {
            Role::PokenavMenu => {
                Menu::list(MenuId::Pokenav, field(2), MENUS.get(field(0))?.iter().copied())
                    .with_text(self.text_on_screen(|window| window.top == 17))
            }
            Role::PokenavContacts => self.contacts(state)?,
            Role::PokenavCallOptions => {
                let options = self.m.bytes(self.m.pointer(state + 4)?, field(2).min(2) + 1)?;
                let labels = options.iter().filter_map(|&id| CALL_OPTIONS.get(usize::from(id)));
                Menu::list(MenuId::Pokenav, field(0), labels.copied())
            }
            _ => {
                shortcuts(MenuId::Page, &[(Buttons::B, "Close")]).with_text(self.text_beside(None))
            }
        })
    }

    /// The list draws only the names that are in view, so the game is asked for each.
    fn contacts(&self, state: u32) -> Option<Menu> {
        let name = |index: u32| {
            let mut run = DryRun::new(self.m, &self.game.roles);
            run.call(self.at.contact_name | 1, &[state + 0x1C + 4 * index, NAME_BUFFER])?;
            Some(tidy(&decode(&run.bytes(NAME_BUFFER, 64), self.game.language)))
        };
        let count = self.m.u16(state + 0x0A).min(MOST_CONTACTS);
        let names = (0..count.into()).map(name).collect::<Option<Vec<_>>>()?;
        let list = self.pokenav_part(LIST)? + 0x888;
        let cursor = usize::from(self.m.u16(list)) + usize::from(self.m.u16(list + 6));
        Some(Menu::list(MenuId::Pokenav, cursor, names).with_shortcut(Buttons::B, "Cancel"))
    }
}
