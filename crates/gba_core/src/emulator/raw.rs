//! mGBA's raw state, checked before its C code sees it.

use std::ops::RangeInclusive;

use super::cartridge::header_text;
use super::{Cartridge, Error, Result};

pub const RAW_SIZE: usize = 0x61000;
const MAGIC: u32 = 0x0100_0000;
const NEWEST_VERSION: u32 = 0xA;
const REAL_BIOS_CHECKSUM: u32 = 0xBAAE_187F;
/// In cycles. No true deadline is further off, or further overdue.
const SECOND: i32 = 1 << 24;

// Offsets in `GBASerializedState`.
const VERSION: usize = 0;
const BIOS_CHECKSUM: usize = 4;
const ROM_CRC32: usize = 8;
const MASTER_CYCLES: usize = 0xC;
const TITLE: usize = 0x10;
const REGISTERS: usize = 0x20;
const PC: usize = REGISTERS + 15 * 4;
const CYCLES: usize = 0x68;
const BANKED_REGISTERS: usize = 0x70;
const AUDIO: usize = 0x130;
const NEXT_AUDIO_FRAME: usize = 0x134;
const NEXT_SAMPLE: usize = 0x1D4;
const NEXT_VIDEO_BEFORE_V7: usize = 0x1E0;
const NEXT_VIDEO: usize = 0x1F4;
const TIMERS: usize = 0x200;
const CLOCK_BYTES_LEFT: usize = 0x294;
const CLOCK_BITS_READ: usize = 0x29C;
const SAVE_TYPE: usize = 0x2E0;
const SAVE_FLAGS: usize = 0x2E2;
const NEXT_SAVE_SETTLED: usize = 0x2E4;
const MISC_FLAGS: usize = 0x31C;
const NEXT_IRQ: usize = 0x320;
const VCOUNT: usize = 0x406;
const PALETTE: usize = 0x800;

/// A raw state that is safe to load into an emulator of the cartridge it was checked against.
#[derive(Clone, Copy)]
pub struct Raw<'a>(&'a [u8; RAW_SIZE]);

impl<'a> Raw<'a> {
    pub fn has_magic(bytes: &[u8]) -> bool {
        matches!(bytes, [_, 0, 0, 1, ..])
    }

    pub fn check(bytes: &'a [u8], cartridge: &Cartridge) -> Result<Self> {
        let raw = Self(bytes.try_into().map_err(|_| Error::state("it is cut short"))?);
        if !(MAGIC..=MAGIC + NEWEST_VERSION).contains(&raw.u32(VERSION)) {
            return Err(Error::state("it is from a newer mGBA, or another console"));
        }
        if bytes[TITLE..REGISTERS] != cartridge.bytes()[0xA0..0xB0] {
            let (theirs, ours) = (header_text(&bytes[TITLE..TITLE + 12]), cartridge.title());
            return Err(Error::state(format!(
                "it is from another cartridge ({theirs}, not {ours})"
            )));
        }
        if raw.u32(ROM_CRC32) != cartridge.crc32() {
            let title = cartridge.title();
            return Err(Error::state(format!("it is from another revision of {title}")));
        }
        if raw.u32(BIOS_CHECKSUM) == REAL_BIOS_CHECKSUM && (0x20..0x4000).contains(&raw.u32(PC)) {
            return Err(Error::state("it was saved inside a real BIOS: save it a moment later"));
        }
        raw.damage().map_or(Ok(raw), |part| Err(Error::state(format!("its {part} is damaged"))))
    }

    /// The part with a value that mGBA would refuse, index out of bounds with, or never get past.
    fn damage(self) -> Option<&'static str> {
        let within =
            |offset, range: RangeInclusive<i32>| range.contains(&(self.u32(offset) as i32));
        let is_soon = |offset| within(offset, -SECOND..=SECOND);
        let pc = self.u32(PC);
        let refused_pc = matches!(pc >> 24, 8 | 0xA | 0xC) && (pc - 4) & 0x0200_0000 != 0;
        let next_video = if self.0[VERSION] < 7 { NEXT_VIDEO_BEFORE_V7 } else { NEXT_VIDEO };
        let is_timer_intact = |timer: usize| {
            let flags = self.u32(timer + 0x10);
            let counts_cycles = flags & 0x40 != 0 && (timer == TIMERS || flags & 0x10 == 0);
            let in_time =
                within(timer + 4, -8 * SECOND..=SECOND) && within(timer + 8, -SECOND..=8 * SECOND);
            flags & 0xF <= 10 && (in_time || !counts_cycles)
        };
        let parts = [
            ("processor", !refused_pc && within(CYCLES, 0..=SECOND - 1)),
            ("interrupt", self.0[MISC_FLAGS] & 4 == 0 || is_soon(NEXT_IRQ)),
            ("display", self.u32(VCOUNT) & 0xFFFF < 228 && within(next_video, -SECOND..=1232)),
            ("sound", is_soon(NEXT_AUDIO_FRAME) && is_soon(NEXT_SAMPLE)),
            ("timer", (0..4).all(|index| is_timer_intact(TIMERS + 0x14 * index))),
            ("clock", within(CLOCK_BYTES_LEFT, 0..=7) && within(CLOCK_BITS_READ, 0..=8)),
            ("save chip", matches!(self.0[SAVE_TYPE], 0..=6 | 0xFF)),
            ("save chip", self.0[SAVE_FLAGS] & 0x20 == 0 || is_soon(NEXT_SAVE_SETTLED)),
        ];
        parts.into_iter().find_map(|(part, intact)| (!intact).then_some(part))
    }

    /// The cycle count, registers and memory: what is the same in a straight run and a restored one.
    pub fn essence(bytes: &[u8]) -> [&[u8]; 3] {
        [&bytes[MASTER_CYCLES..CYCLES + 4], &bytes[BANKED_REGISTERS..AUDIO], &bytes[PALETTE..]]
    }

    pub fn bytes(self) -> &'a [u8] {
        self.0
    }

    fn u32(self, offset: usize) -> u32 {
        u32::from_le_bytes(*self.0[offset..].first_chunk().expect("an offset within the state"))
    }
}
