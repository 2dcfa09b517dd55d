//! The saved game on a Pokémon cartridge's chip. It has two slots of 14 sectors, written in turn.

use super::Cartridge;
use super::clock::{DAY, Time, YEAR_2000};
use crate::editions::Edition;

const SECTOR_SIZE: usize = 0x1000;
const SECTORS: usize = 14;
// Each sector ends with these.
const ID: usize = 0xFF4;
const SIGNATURE: usize = 0xFF8;
const COUNTER: usize = 0xFFC;
const SIGNED: [u8; 4] = 0x0801_2025_u32.to_le_bytes();
// Offsets in `SaveBlock2`, which is sector 0.
const LOCAL_TIME_OFFSET: usize = 0x98;
const LAST_BERRY_TREE_UPDATE: usize = 0xA0;
/// FireRed and LeafGreen keep a 1 here.
const KANTO_MARK: usize = 0xAC;
/// Where Emerald's block goes on past the end of Ruby's.
const ONLY_EMERALD: std::ops::Range<usize> = 0x890..0xF2C;

type Sector = [u8; SECTOR_SIZE];

pub struct SavedGame<'a>(&'a Sector);

impl<'a> SavedGame<'a> {
    /// The newer of the slots that are whole.
    pub fn on(chip: &'a [u8]) -> Option<Self> {
        let slots = chip.as_chunks().0.as_chunks::<SECTORS>().0.iter().take(2);
        slots.filter_map(first_sector).max_by_key(|first| word(first, COUNTER)).map(Self)
    }

    /// The length of whatever comes before the chip's bytes in `file`, if they hold a game.
    pub fn header_size(file: &[u8]) -> Option<usize> {
        memchr::memmem::find_iter(file, &SIGNED)
            .take(2 * SECTORS)
            .filter_map(|at| Some(at.checked_sub(SIGNATURE)? % SECTOR_SIZE))
            .find(|&size| SavedGame::on(&file[size..]).is_some())
    }

    /// The versions that write this layout, by their ids.
    pub fn versions(&self) -> &'static [&'static str] {
        if word(self.0, KANTO_MARK) == 1 {
            &["firered", "leafgreen"]
        } else if self.0[ONLY_EMERALD].iter().any(|&byte| byte != 0) {
            &["emerald"]
        } else {
            &["ruby", "sapphire"]
        }
    }

    /// What the cartridge's clock said when the game last grew its berries.
    pub fn last_reading(&self, cartridge: &Cartridge) -> Time {
        let span = |at: usize| {
            let [low, high, hours, minutes, seconds] = std::array::from_fn(|i| self.0[at + i]);
            let [hours, minutes, seconds] = [hours, minutes, seconds].map(Time::from);
            Time::from(i16::from_le_bytes([low, high])) * DAY
                + (hours * 60 + minutes) * 60
                + seconds
        };
        let edition = Edition::claimed_by(cartridge.bytes());
        let uncounted = if edition.is_some_and(Edition::skips_the_year_2000) { 366 } else { 0 };
        // The games count 1 January 2000 as day 1.
        YEAR_2000 + (uncounted - 1) * DAY + span(LOCAL_TIME_OFFSET) + span(LAST_BERRY_TREE_UPDATE)
    }
}

/// Sector 0 of a slot in which one save wrote every sector.
fn first_sector(slot: &[Sector; SECTORS]) -> Option<&Sector> {
    let with_id = |id: u32| {
        let signed = slot.iter().filter(|sector| sector[SIGNATURE..].starts_with(&SIGNED));
        signed.into_iter().find(|sector| word(sector, ID) & 0xFFFF == id)
    };
    let first = with_id(0)?;
    let is_of_this_save = |sector: &Sector| word(sector, COUNTER) == word(first, COUNTER);
    (1..SECTORS as u32).all(|id| with_id(id).is_some_and(is_of_this_save)).then_some(first)
}

fn word(sector: &Sector, at: usize) -> u32 {
    u32::from_le_bytes(std::array::from_fn(|i| sector[at + i]))
}
