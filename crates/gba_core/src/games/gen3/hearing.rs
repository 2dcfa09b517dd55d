//! Which buttons the game would heed on its next frame, found by trying them in a dry run.
//!
//! No list of screens is ever whole. This tells a game that is busy from one that waits, on a
//! screen that nobody has named too.

use super::Snapshot;
use super::dry_run::DryRun;
use super::roles::Role;
use crate::buttons::Buttons;

/// The five sets of keys in `gMain`: held and new, as read and as mapped, and repeating.
const KEYS: u32 = 0x28;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hearing {
    Nothing,
    /// A does something, and no direction does.
    A,
    /// B does something, and neither A nor a direction does.
    B,
    /// The standard menu, `sMenu`.
    Menu,
    /// A `ListMenu`.
    List,
    /// Directions, or START alone: a choice that no decoder lists.
    Other,
}

impl Snapshot<'_> {
    /// `None` if the screen's code cannot be followed.
    pub fn hearing(&self) -> Option<Hearing> {
        let frame = |keys: Buttons| {
            let mut run = DryRun::new(self.m, &self.game.roles);
            run.suppose(self.at.main + KEYS, &[keys.bits(); 5]);
            (run.call(self.m.u32(self.at.main + 4), &[]), run)
        };
        let (idle, run) = frame(Buttons::NONE);
        let idle = idle?;
        let heeds = |keys| frame(keys).0 != Some(idle);
        let directions = [Buttons::DOWN, Buttons::UP, Buttons::RIGHT, Buttons::LEFT];
        Some(match run.routine {
            _ if !run.looked => Hearing::Nothing,
            Some(Role::ReadsList) => Hearing::List,
            Some(_) => Hearing::Menu,
            None if heeds(Buttons::A) => {
                // "Press any button" is no choice.
                let a = frame(Buttons::A).0;
                let differs = |keys| ![Some(idle), a].contains(&frame(keys).0);
                if directions.into_iter().any(differs) { Hearing::Other } else { Hearing::A }
            }
            None if directions.into_iter().any(heeds) => Hearing::Other,
            None if heeds(Buttons::B) => Hearing::B,
            None if heeds(Buttons::START) => Hearing::Other,
            None => Hearing::Nothing,
        })
    }
}
