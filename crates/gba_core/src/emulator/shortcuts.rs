//! What turbo knows of a game's code, so as to leave out work that changes no rule.

use super::mixer;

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
        let hblank_callback = match crc32 {
            // FireRed and LeafGreen, 1.0 and 1.1
            0xDD88_761C | 0x84EE_4776 | 0xD69C_96CC | 0xDAFF_ECEC => 0x0300_3100,
            // Emerald
            0x1F1C_08FB => 0x0300_22D0,
            _ => 0,
        };
        Self { mixer: mixer::find(rom).unwrap_or(0), hblank_callback }
    }
}
