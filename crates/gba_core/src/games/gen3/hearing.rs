//! Which buttons the game would heed on its next frame, found by trying them in a dry run.
//!
//! No list of screens is ever whole. This tells a game that is busy from one that waits, on a
//! screen that nobody has named too.

use std::cell::RefCell;
use std::sync::PoisonError;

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

/// An answer, which stands for as long as the words that it was worked out from do.
#[derive(Default)]
pub struct Heard {
    hearing: Option<Hearing>,
    inputs: Vec<(u32, u32)>,
}

impl Snapshot<'_> {
    /// `None` if the screen's code cannot be followed.
    pub fn hearing(&self) -> Option<Hearing> {
        let last = &mut *self.game.heard.lock().unwrap_or_else(PoisonError::into_inner);
        if last.inputs.is_empty() || last.inputs.iter().any(|&(at, word)| self.m.u32(at) != word) {
            let inputs = RefCell::new(vec![(self.at.main + 4, self.m.u32(self.at.main + 4))]);
            *last = Heard { hearing: self.try_buttons(&inputs), inputs: inputs.into_inner() };
        }
        last.hearing
    }

    fn try_buttons(&self, inputs: &RefCell<Vec<(u32, u32)>>) -> Option<Hearing> {
        let frame = |keys: Buttons| {
            let mut run = DryRun::new(self.m, &self.game.roles);
            run.suppose(self.at.main + KEYS, &[keys.bits(); 5]);
            let writes = run.call(self.m.u32(self.at.main + 4), &[]);
            inputs.borrow_mut().append(&mut run.inputs);
            (writes, run)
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
                // In Ruby and Sapphire, only a choice does more on a direction than can be followed.
                let differs = |keys| match frame(keys).0 {
                    None if !self.engine.has_windows => true,
                    did => ![Some(idle), a].contains(&did),
                };
                if directions.into_iter().any(differs) { Hearing::Other } else { Hearing::A }
            }
            None if directions.into_iter().any(heeds) => Hearing::Other,
            None if heeds(Buttons::B) => Hearing::B,
            None if heeds(Buttons::START) => Hearing::Other,
            None => Hearing::Nothing,
        })
    }
}
