//! mGBA's raw state, checked before its C code sees it.

use std::ops::RangeInclusive;

use super::cartridge::header_text;
use super::{Cartridge, Error, Result, dumps};

pub const RAW_SIZE: usize = 0x61000;
const MAGIC: u32 = 0x0100_0000;
/// mGBA 0.6. Before it, time was kept in another way.
const OLDEST_VERSION: u32 = 2;
/// mGBA 0.9, whose BIOS waits for interrupts where ours does, but copies with other registers.
const SAME_WAITS_VERSION: u32 = 4;
const END_OF_BIOS_WAITS: u32 = 0x218;
/// mGBA 0.10, which older states are brought up to.
const SAME_LAYOUT_VERSION: u32 = 7;
const OUR_VERSION: u32 = 0xA;
/// It only adds a copy of each DMA's count, in space that ours ignores.
const NEWEST_VERSION: u32 = 0xB;
const REAL_BIOS_CHECKSUM: u32 = 0xBAAE_187F;
const IN_REAL_BIOS: &str = "it was saved inside a real BIOS: save one without a BIOS file";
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
const LINK: usize = REGISTERS + 14 * 4;
const STATUS: usize = 0x60;
const CYCLES: usize = 0x68;
const BANKED_REGISTERS: usize = 0x70;
const AUDIO: usize = 0x130;
const NEXT_AUDIO_FRAME: usize = 0x134;
const NEXT_SAMPLE: usize = 0x1D4;
/// Before version 7 this held the next video event.
const LAST_SAMPLE: usize = 0x1E0;
const NEXT_VIDEO: usize = 0x1F4;
const TIMERS: usize = 0x200;
const CLOCK_BYTES_LEFT: usize = 0x294;
const CLOCK_BITS_READ: usize = 0x29C;
const CLOCK_IS_ACTIVE: usize = 0x2A4;
const CLOCK_COMMAND: usize = 0x2A8;
const CLOCK_READING: usize = 0x2B0;
const SAVE_TYPE: usize = 0x2E0;
const SAVE_FLAGS: usize = 0x2E2;
const NEXT_SAVE_SETTLED: usize = 0x2E4;
const MISC_FLAGS: usize = 0x31C;
const NEXT_IRQ: usize = 0x320;
const VCOUNT: usize = 0x406;
const EWRAM_CONTROL: usize = 0x612;
const PALETTE: usize = 0x800;

/// A raw state that is safe to load into an emulator of the cartridge it was checked against.
#[derive(Clone, Copy)]
pub struct Raw<'a>(&'a [u8; RAW_SIZE]);

impl<'a> Raw<'a> {
    pub fn has_magic(bytes: &[u8]) -> bool {
        matches!(bytes, [_, 0, 0, 1, ..])
    }

    /// Rewrites a state from another release of mGBA as far as ours would misread it.
    pub fn upgrade(bytes: &mut [u8]) -> Result<()> {
        let raw = Raw::whole(bytes)?;
        let version = raw.u32(VERSION).wrapping_sub(MAGIC);
        if version < OLDEST_VERSION {
            return Err(Error::state("it is from mGBA 0.5 or older: save it again in a newer one"));
        }
        // An interrupt is often just starting, and then goes back to the link register.
        let entering_interrupt = raw.u32(PC) < 0x20 && raw.u32(STATUS) & 0x1F == 0x12;
        let position = raw.u32(if entering_interrupt { LINK } else { PC });
        let in_another_bios = |from| (from..0x4000).contains(&position);
        if version < SAME_WAITS_VERSION && in_another_bios(0x20)
            || version < SAME_LAYOUT_VERSION && in_another_bios(END_OF_BIOS_WAITS + 1)
        {
            return Err(Error::state("it was saved inside the BIOS of an older mGBA"));
        }
        if raw.u32(BIOS_CHECKSUM) == REAL_BIOS_CHECKSUM && in_another_bios(0x20) {
            return Err(Error::state(IN_REAL_BIOS));
        }
        let times = [MASTER_CYCLES, CYCLES, NEXT_SAMPLE].map(|offset| raw.u32(offset));
        let last_sample = times.into_iter().fold(0, u32::wrapping_add).wrapping_sub(0x400);
        if version < 6 {
            bytes[EWRAM_CONTROL..][..2].copy_from_slice(&0x0D00_u16.to_le_bytes());
        }
        if version < SAME_LAYOUT_VERSION {
            bytes.copy_within(LAST_SAMPLE..LAST_SAMPLE + 4, NEXT_VIDEO);
            // mGBA's own guess at this leaves out the time so far, and can mute the game for minutes.
            bytes[LAST_SAMPLE..][..4].copy_from_slice(&last_sample.to_le_bytes());
        }
        if version <= NEWEST_VERSION {
            bytes[VERSION] = version.clamp(SAME_LAYOUT_VERSION, OUR_VERSION) as u8;
        }
        Ok(())
    }

    fn whole(bytes: &'a [u8]) -> Result<Self> {
        bytes.try_into().map(Self).map_err(|_| Error::state("it is cut short"))
    }

    pub fn check(bytes: &'a [u8], cartridge: &Cartridge) -> Result<Self> {
        let raw = Self::whole(bytes)?;
        if !(SAME_LAYOUT_VERSION..=OUR_VERSION).contains(&raw.u32(VERSION).wrapping_sub(MAGIC)) {
            return Err(Error::state("it is from a newer mGBA, or another console"));
        }
        if bytes[TITLE..REGISTERS] != cartridge.bytes()[0xA0..0xB0] {
            let (theirs, ours) = (header_text(&bytes[TITLE..TITLE + 12]), cartridge.title());
            return Err(Error::state(format!(
                "it is from another cartridge ({theirs}, not {ours})"
            )));
        }
        if !cartridge.has_crc32(raw.u32(ROM_CRC32)) {
            let names = match [raw.u32(ROM_CRC32), cartridge.crc32()].map(dumps::name) {
                [Some(theirs), Some(ours)] => format!(" ({theirs}, not {ours})"),
                _ => format!(" or dump of {}", cartridge.title()),
            };
            return Err(Error::state(format!("it is from another revision{names}")));
        }
        if raw.u32(BIOS_CHECKSUM) == REAL_BIOS_CHECKSUM && (0x20..0x4000).contains(&raw.u32(PC)) {
            return Err(Error::state(IN_REAL_BIOS));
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
        // The date and time commands index seven bytes by how many are left.
        let tells_time = self.u32(CLOCK_IS_ACTIVE) != 0 && self.0[CLOCK_COMMAND] & 0x30 == 0x20;
        let bytes_left = if tells_time { 1..=7 } else { -8..=7 };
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
            ("display", self.u32(VCOUNT) & 0xFFFF < 228 && within(NEXT_VIDEO, -SECOND..=1232)),
            ("sound", is_soon(NEXT_AUDIO_FRAME) && is_soon(NEXT_SAMPLE)),
            ("timer", (0..4).all(|index| is_timer_intact(TIMERS + 0x14 * index))),
            ("clock", within(CLOCK_BYTES_LEFT, bytes_left) && within(CLOCK_BITS_READ, 0..=7)),
            ("save chip", matches!(self.0[SAVE_TYPE], 0..=6 | 0xFF)),
            ("save chip", self.0[SAVE_FLAGS] & 0x20 == 0 || is_soon(NEXT_SAVE_SETTLED)),
        ];
        parts.into_iter().find_map(|(part, intact)| (!intact).then_some(part))
    }

    /// The cycle count, registers and memory: what is the same in a straight run and a restored one.
    pub fn essence(bytes: &[u8]) -> [&[u8]; 3] {
        [&bytes[MASTER_CYCLES..CYCLES + 4], &bytes[BANKED_REGISTERS..AUDIO], &bytes[PALETTE..]]
    }

    /// What the cartridge's clock last said. Zeros if it has none.
    pub fn clock_reading(self) -> [u8; 7] {
        std::array::from_fn(|index| self.0[CLOCK_READING + index])
    }

    pub fn bytes(self) -> &'a [u8] {
        self.0
    }

    fn u32(self, offset: usize) -> u32 {
        u32::from_le_bytes(*self.0[offset..].first_chunk().expect("an offset within the state"))
    }
}
