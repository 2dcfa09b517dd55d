//! Save files: the bytes of the cartridge's save chip, and whatever an emulator put after them.

use std::ffi::c_int;

use super::{Error, Result};

/// Emulators append a clock footer of a few bytes.
const MAX_FOOTER_SIZE: usize = 0xFF;
/// The largest chip, with a footer.
pub const MAX_SAVE_SIZE: usize = 0x20000 + MAX_FOOTER_SIZE;
const SMALL_EEPROM: usize = 0x200;
const EEPROM: usize = 0x2000;
/// Each size of chip, with its `GBASavedataType`.
const CHIPS: [(usize, c_int); 5] =
    [(SMALL_EEPROM, 5), (EEPROM, 4), (0x8000, 1), (0x10000, 2), (0x20000, 3)];

/// The chip's bytes in `file`, and the type of chip to fit if the cartridge does not have it yet.
/// `chip` is the size of the one that it has, or 0.
pub fn read(file: &[u8], chip: usize) -> Result<(&[u8], Option<c_int>)> {
    let body = &file[..file.len() & !MAX_FOOTER_SIZE];
    let kind = CHIPS.iter().find_map(|&(size, kind)| (size == body.len()).then_some(kind));
    // Some emulators write one size of file for every chip.
    let is_padded = body.get(chip..).is_some_and(|rest| {
        rest.iter().all(|&byte| byte == 0xFF) || rest.iter().all(|&byte| byte == 0)
    });
    match (chip, body.len()) {
        (0, _) if kind.is_none() => {
            Err(Error::Save(format!("no save chip holds {} bytes", file.len())))
        }
        // An EEPROM shows its size only as it is used.
        (0, _) | (SMALL_EEPROM, EEPROM) => Ok((body, kind)),
        (EEPROM, SMALL_EEPROM) => Ok((body, None)),
        _ if is_padded => Ok((&body[..chip], None)),
        _ => Err(Error::Save(format!(
            "it has {} bytes, and this cartridge's save has {chip}",
            file.len()
        ))),
    }
}
