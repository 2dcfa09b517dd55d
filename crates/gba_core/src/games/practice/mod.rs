//! The practice cartridge. Names in comments are those of `cartridge/src/state.h`, whose offsets
//! `cartridge/src/layout.c` pins.

mod art;
mod hidden;
mod screen;
mod team;
#[cfg(test)]
mod tests;
mod trials;
mod world;

use std::sync::LazyLock;

use sha1::{Digest, Sha1};

use super::fixtures::Occupant;
use super::map::{FieldMoves, Map, MapKey, Place, Player};
use super::menu::{Entry, Keyboard, Menu};
use super::scene::{Dialog, Scene};
use super::team::{Bag, Battle, Party, Storage, Trainer};
use super::{Game, Profile};
use crate::emulator::PRACTICE_IMAGE as IMAGE;
use crate::memory::Memory;

/// `game`
const GAME: u32 = 0x0300_0000;
const FLAGS: u32 = GAME + 4;
const GATHERING_ENTROPY: u32 = GAME + 10;
/// `catalogue`
const CATALOGUE: u32 = 0x0800_0100;

/// In the order of their flags, from `FLAG_LEFT_HOME`.
const MILESTONES: [&str; 6] =
    ["left_home", "starter", "rival_battle", "tower", "warden", "complete"];

pub fn recognise(sha1: &[u8; 20]) -> Option<Profile> {
    static SHA1: LazyLock<[u8; 20]> = LazyLock::new(|| Sha1::digest(IMAGE).into());
    let trials = sha1.map(|byte| format!("{byte:02x}")).concat() == trials::SHA1;
    let title = if trials { "The Proving Ground" } else { "Lantern Vale (the practice cartridge)" };
    (*sha1 == *SHA1 || trials).then(|| Profile {
        game_id: "practice",
        title: title.to_owned(),
        region: "lantern-vale",
        edition: None,
        modified: false,
        game: Box::new(Practice { trials }),
    })
}

/// The members of `Catalogue`.
#[derive(Clone, Copy)]
enum Table {
    Maps,
    Looks,
    Species,
    Moves,
    Items,
    Types,
}

impl Table {
    /// The address of a row, if the table has it.
    fn row(self, m: &Memory, index: impl Into<u32>) -> Option<u32> {
        let (size, rows) = match self {
            Self::Maps => (36, 8),
            Self::Looks => (8, 11),
            Self::Species => (16, 6),
            Self::Moves => (8, 9),
            Self::Items => (8, 2),
            Self::Types => (4, 4),
        };
        let index = index.into();
        let table = m.pointer(CATALOGUE + 4 * self as u32)?;
        (index < rows).then(|| table + index * size)
    }

    /// The text that a row's first member points to.
    fn name(self, m: &Memory, index: impl Into<u32>) -> Option<String> {
        Some(text(m, m.pointer(self.row(m, index)?)?))
    }
}

/// A string in Latin-1. None in the game is longer than a line of the text box.
fn text(m: &Memory, address: u32) -> String {
    let bytes = m.tail(address).iter().take(64).take_while(|&&byte| byte != 0);
    bytes.map(|&byte| char::from(byte)).collect()
}

fn has_flag(m: &Memory, flag: u8) -> bool {
    m.u32(FLAGS).checked_shr(flag.into()).is_some_and(|bits| bits & 1 != 0)
}

struct Practice {
    /// It is the tests' image, which has the same engine.
    trials: bool,
}

impl Game for Practice {
    fn scene(&self, m: &Memory) -> Scene {
        screen::scene(m)
    }

    fn dialog(&self, m: &Memory) -> Option<Dialog> {
        screen::dialog(m)
    }

    fn menu(&self, m: &Memory) -> Option<Menu> {
        screen::menu(m)
    }

    fn keyboard(&self, m: &Memory) -> Option<Keyboard> {
        screen::keyboard(m)
    }

    fn player(&self, m: &Memory) -> Option<Player> {
        world::player(m).map(|player| if self.trials { trials::player(player) } else { player })
    }

    fn map(&self, m: &Memory, key: MapKey) -> Option<Map> {
        world::map(m, key).map(|map| if self.trials { trials::map(m, key, map) } else { map })
    }

    fn field_moves(&self, m: &Memory) -> FieldMoves {
        if self.trials { trials::field_moves(m) } else { FieldMoves::empty() }
    }

    fn landings(&self, m: &Memory) -> Vec<Entry> {
        if self.trials { trials::landings(m) } else { Vec::new() }
    }

    fn storage(&self, m: &Memory) -> Option<Storage> {
        self.trials.then(|| trials::storage(m))
    }

    fn occupants(&self, m: &Memory) -> Vec<Occupant> {
        world::player(m).map(|player| world::occupants(m, player.map)).unwrap_or_default()
    }

    fn place(&self, m: &Memory, key: MapKey) -> Place {
        world::place(m, key)
    }

    fn visited(&self, m: &Memory) -> Vec<MapKey> {
        world::visited(m)
    }

    fn party(&self, m: &Memory) -> Option<Party> {
        team::party(m).map(|party| if self.trials { trials::party(m, party) } else { party })
    }

    fn bag(&self, m: &Memory) -> Option<Bag> {
        team::bag(m)
    }

    fn battle(&self, m: &Memory) -> Option<Battle> {
        team::battle(m)
    }

    fn trainer(&self, m: &Memory) -> Option<Trainer> {
        team::trainer(m)
    }

    fn milestones(&self) -> Vec<&'static str> {
        MILESTONES.into()
    }

    fn reached(&self, m: &Memory) -> Option<Vec<&'static str>> {
        Some(
            (1..)
                .zip(MILESTONES)
                .filter(|&(flag, _)| has_flag(m, flag))
                .map(|(_, id)| id)
                .collect(),
        )
    }

    fn random_state(&self) -> u32 {
        GAME
    }

    fn gathering_entropy(&self, m: &Memory) -> bool {
        m.u8(GATHERING_ENTROPY) != 0
    }
}
