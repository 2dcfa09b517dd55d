//! Save files: the bytes of the cartridge's save chip, and whatever was put around them.

use std::ffi::c_int;

use super::clock::{self, Time};
use super::slots::SavedGame;
use super::{Cartridge, Error, Result};
use crate::editions::Edition;

/// Emulators append a clock footer of a few bytes.
const MAX_FOOTER_SIZE: usize = 0xFF;
/// mGBA's and FlashGBX's footer starts with the clock's last reading.
const CLOCK_FOOTER_SIZE: usize = 16;
/// The largest chip, with a footer.
pub const MAX_SAVE_SIZE: usize = LARGE_FLASH + MAX_FOOTER_SIZE;
const SMALL_EEPROM: usize = 0x200;
const EEPROM: usize = 0x2000;
const FLASH: usize = 0x10000;
const LARGE_FLASH: usize = 0x20000;
/// Each size of chip, with its `GBASavedataType`.
const CHIPS: [(usize, c_int); 5] =
    [(SMALL_EEPROM, 5), (EEPROM, 4), (0x8000, 1), (FLASH, 2), (LARGE_FLASH, 3)];
/// A GameShark SP's `.gsv`.
const GSV_MAGIC: &[u8] = b"ADVSAVEG";
const GSV_HEADER_SIZE: usize = 0x430;

pub struct Save {
    pub bytes: Vec<u8>,
    /// The type of chip to fit, if the cartridge does not have it yet.
    pub chip: Option<c_int>,
    /// The latest that the cartridge's clock is known to have said.
    pub time: Option<Time>,
}

impl Save {
    /// `chip` is the size of the one that the cartridge has, or 0.
    pub fn read(file: &[u8], cartridge: &Cartridge, chip: usize) -> Result<Self> {
        let is_gsv = file.starts_with(GSV_MAGIC);
        let header = if is_gsv { Some(GSV_HEADER_SIZE) } else { SavedGame::header_size(file) };
        let file = file.get(header.unwrap_or(0)..).unwrap_or_default();
        let (body, footer) = file.split_at(file.len() & !MAX_FOOTER_SIZE);
        let (bytes, chip) = fit(body, chip).ok_or_else(|| misfit(file.len(), chip))?;
        let game = SavedGame::on(bytes);
        if let Some(edition) = Edition::with_crc32(cartridge.crc32()).filter(|_| !is_blank(bytes)) {
            check(game.as_ref(), edition)?;
        }
        let reading = footer.first_chunk().filter(|_| footer.len() == CLOCK_FOOTER_SIZE);
        let stamped = reading.copied().and_then(clock::from_reading);
        let time = stamped.max(game.map(|game| game.last_reading(cartridge)));
        let mut bytes = bytes.to_vec();
        if is_gsv && bytes.len() <= EEPROM {
            // A GameShark reads an EEPROM's words from the other end.
            bytes.chunks_mut(8).for_each(<[u8]>::reverse);
        }
        Ok(Self { bytes, chip, time })
    }
}

fn fit(body: &[u8], chip: usize) -> Option<(&[u8], Option<c_int>)> {
    let kind = CHIPS.iter().find_map(|&(size, kind)| (size == body.len()).then_some(kind));
    match (chip, body.len()) {
        // An EEPROM shows its size only as it is used.
        (0, _) | (SMALL_EEPROM, EEPROM) => kind.map(|_| (body, kind)),
        // Older emulators took every flash chip for the small one.
        (EEPROM, SMALL_EEPROM) | (LARGE_FLASH, FLASH) => Some((body, None)),
        // Some write one size of file for every chip. An odd size means a header, not padding.
        (_, length) if length == chip || length.is_multiple_of(EEPROM) => {
            let (bytes, padding) = body.split_at_checked(chip)?;
            is_blank(padding).then_some((bytes, None))
        }
        _ => None,
    }
}

fn misfit(length: usize, chip: usize) -> Error {
    Error::Save(match chip {
        0 => format!("no save chip holds {length} bytes"),
        _ => format!("it has {length} bytes, and this cartridge's save has {chip}"),
    })
}

fn is_blank(bytes: &[u8]) -> bool {
    bytes.iter().all(|&byte| byte == 0xFF) || bytes.iter().all(|&byte| byte == 0)
}

/// The game would offer a new one in place of either.
fn check(game: Option<&SavedGame>, edition: &Edition) -> Result<()> {
    let name = edition.version.name;
    let cause = match game.map(SavedGame::versions) {
        Some(versions) if versions.contains(&edition.version.id) => return Ok(()),
        Some(versions) => format!("it was saved by {}, not by {name}", versions.join(" or ")),
        None => format!(
            "it holds no whole game of {name}: it is damaged, another game's, or in a form to \
             convert to a .sav"
        ),
    };
    Err(Error::Save(cause))
}
