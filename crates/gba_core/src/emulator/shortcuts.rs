//! What turbo knows of a game's code, so as to leave out work that changes no rule.

use super::mixer;
use crate::editions::Edition;

/// Addresses in IWRAM, each zero when unknown.
#[repr(C)]
pub struct Shortcuts {
    /// Where the sound driver's mixer runs.
    mixer: u32,
    /// `gMain.hblankCallback`. Battles leave the H-blank interrupt on while this is null, and then
    /// take 228 interrupts a frame that do nothing.
    hblank_callback: u32,
}

impl Shortcuts {
    pub fn find(rom: &[u8], crc32: u32) -> Self {
        let hblank_callback = Edition::with_crc32(crc32).map_or(0, |known| known.hblank_callback);
        Self { mixer: mixer::find(rom).unwrap_or(0), hblank_callback }
    }
}
