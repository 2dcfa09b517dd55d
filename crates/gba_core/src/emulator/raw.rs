//! mGBA's raw state, checked before its C code sees it.

use super::cartridge::header_text;
use super::{Cartridge, Error, Result};

pub const RAW_SIZE: usize = 0x61000;
const MAGIC: u32 = 0x0100_0000;
const NEWEST_VERSION: u32 = 0xA;

/// A raw state that is safe to load into an emulator of the cartridge it was checked against.
#[derive(Clone, Copy)]
pub struct Raw<'a>(&'a [u8; RAW_SIZE]);

impl<'a> Raw<'a> {
    pub fn has_magic(bytes: &[u8]) -> bool {
        matches!(bytes, [_, 0, 0, 1, ..])
    }

    pub fn check(bytes: &'a [u8], cartridge: &Cartridge) -> Result<Self> {
        let raw = Self(bytes.try_into().map_err(|_| Error::state("it is cut short"))?);
        if !(MAGIC..=MAGIC + NEWEST_VERSION).contains(&raw.u32(0)) {
            return Err(Error::state("it is from a newer mGBA, or another console"));
        }
        if bytes[0x10..0x20] != cartridge.bytes()[0xA0..0xB0] {
            let (theirs, ours) = (header_text(&bytes[0x10..0x1C]), cartridge.title());
            return Err(Error::state(format!(
                "it is from another cartridge ({theirs}, not {ours})"
            )));
        }
        if raw.u32(8) != cartridge.crc32() {
            let title = cartridge.title();
            return Err(Error::state(format!("it is from another revision of {title}")));
        }
        Ok(raw)
    }

    pub fn bytes(self) -> &'a [u8] {
        self.0
    }

    fn u32(self, offset: usize) -> u32 {
        u32::from_le_bytes(*self.0[offset..].first_chunk().expect("an offset within the state"))
    }
}
