//! The party screen, in all its layouts.

use super::Snapshot;
use super::focus::Task;
use super::party::Owner;
use crate::games::menu::{Entry, Menu, MenuId};
use crate::games::team::{Condition, Member};

/// The cursor passes over empty slots, and over CONFIRM where there is none.
const CONFIRM: usize = 6;
const CANCEL: usize = 7;
/// `PARTY_MENU_TYPE_CHOOSE_HALF`
const PICKS_A_TEAM: u8 = 4;
/// `PARTY_ACTION_SWITCH` and `PARTY_ACTION_SOFTBOILED`, which move a second cursor.
const SECOND_CURSOR_ACTIONS: [u8; 2] = [8, 10];

impl Snapshot<'_> {
    pub fn party_menu(&self, task: Task) -> Option<Menu> {
        let field = |offset| self.m.u8(self.at.party_menu + offset);
        let cursor = if self.engine.has_windows {
            field(9 + u32::from(SECOND_CURSOR_ACTIONS.contains(&field(11))))
        } else {
            self.tiled_party_cursor(task.data)
        };
        let mut entries: Vec<_> = self
            .members()?
            .iter()
            .map(|(owner, member)| self.party_entry(*owner, member))
            .collect();
        if field(8) & 15 == PICKS_A_TEAM {
            entries.push(Entry::at(CONFIRM, "CONFIRM"));
        }
        entries.push(Entry::at(CANCEL, "CANCEL"));
        Some(Menu::new(MenuId::PartyMenu, cursor.into(), entries).with_text(self.prompt()))
    }

    fn party_entry(&self, owner: Owner, member: &Member) -> Entry {
        let health = format!("Lv{} {}/{} HP", member.level, member.current_hp, member.max_hp);
        let mut details = vec![if member.is_egg { "egg".to_owned() } else { health }];
        if !member.is_egg && member.status != Condition::Healthy {
            details.push(format!("{:?}", member.status).to_lowercase());
        }
        details.extend(self.verdict(member.slot));
        let kind = match owner {
            Owner::Player => "party",
            Owner::Partner => {
                details.push("your partner's".to_owned());
                "partner"
            }
        };
        Entry::at(member.slot, &member.nickname)
            .with_id(format!("{kind}-slot-{}", member.slot))
            .with_detail(details.join(", "))
    }

    /// What stands in a slot in place of its health: whether it is able, or its place in a team.
    fn verdict(&self, slot: usize) -> Option<String> {
        let window = self.window(slot as u8)?;
        let (left, top) = if window.rows > 3 { (12, 34) } else { (77, 4) };
        let lines = self.fonts().lines_in(&window, left..left + 64, top..top + 16);
        let is_words = |line: &String| line.len() > 2 && !line.contains(|c: char| c.is_numeric());
        lines.into_iter().find(is_words)
    }
}
