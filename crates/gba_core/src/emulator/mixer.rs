//! Turbo's stand-in for the PCM mixer of the m4a sound driver.
//!
//! Games wait for cries and fanfares to end, and it is the mixer that ends them. So each frame
//! this moves every channel's envelope and position as the mixer would, and makes no samples.

use std::slice;

use crate::memory::Memory;

const IWRAM: u32 = 0x0300_0000;
const IWRAM_SIZE: usize = 0x8000;

/// `ID_NUMBER`: the driver's mark, one higher while `SoundMain` runs.
const IDENT: u32 = 0x6873_6D53;
/// The size and CRC-32 of `SoundMainRAM` and its helper, in the one build whose rules these are.
const MIXER_SIZE: usize = 0x678;
const MIXER_CRC32: u32 = 0x5BD9_341E;

// SoundInfo
const MAX_CHANNELS: usize = 6;
const MASTER_VOLUME: usize = 7;
const SAMPLES_PER_FRAME: usize = 0x10;
const DIV_FREQ: usize = 0x18;
const CHANNELS: usize = 0x50;
const CHANNEL_SIZE: usize = 0x40;
const INFO_SIZE: usize = CHANNELS + 12 * CHANNEL_SIZE;

// SoundChannel
const STATUS: usize = 0;
const TYPE: usize = 1;
const VOLUMES: usize = 2;
const ATTACK: usize = 4;
const DECAY: usize = 5;
const SUSTAIN: usize = 6;
const RELEASE: usize = 7;
const LEVEL: usize = 9;
const SIDE_LEVELS: usize = 10;
const ECHO_LEVEL: usize = 12;
const ECHO_LENGTH: usize = 13;
const REMAINING: usize = 0x18;
const FRACTION: usize = 0x1C;
const FREQUENCY: usize = 0x20;
const WAVE: usize = 0x24;
const POSITION: usize = 0x28;

// Its status
const STARTING: u8 = 0x80;
const STOPPING: u8 = 0x40;
const PREPARED: u8 = 0x20;
const LOOPING: u8 = 0x10;
const ECHOING: u8 = 0x04;
const PHASE: u8 = 0x03;
const ATTACKING: u8 = 3;
const DECAYING: u8 = 2;

// Its type
const FIXED_RATE: u8 = 0x08;
const REVERSED: u8 = 0x10;
const COMPRESSED: u8 = 0x20;

const FRACTION_BITS: u32 = 23;

/// Where the mixer runs in work RAM, if the cartridge has the build that we know.
pub fn find(rom: &[u8]) -> Option<u32> {
    // SoundMain's literals end with the mark, the mixer's address and three more words.
    memchr::memmem::find_iter(rom, &IDENT.to_le_bytes()).find_map(|mark| {
        let mixer = rom.get(mark + 20..mark + 20 + MIXER_SIZE)?;
        (crc32fast::hash(mixer) == MIXER_CRC32).then(|| word(rom, mark + 4) & !1)
    })
}

/// Returns false, with nothing changed, when the game's own mixer has to run.
///
/// # Safety
/// `iwram` is the whole region, `rom` has `rom_size` bytes, and nothing else uses them meanwhile.
#[unsafe(no_mangle)]
unsafe extern "C" fn clankie_advance_channels(
    iwram: *mut u8,
    sound_info: u32,
    rom: *const u8,
    rom_size: usize,
) -> bool {
    // SAFETY: the caller's promise.
    let (iwram, rom) = unsafe {
        (slice::from_raw_parts_mut(iwram, IWRAM_SIZE), slice::from_raw_parts(rom, rom_size))
    };
    let info = iwram.get_mut(sound_info.wrapping_sub(IWRAM) as usize..);
    let rom = Memory { rom, ..Memory::default() };
    info.and_then(<[u8]>::first_chunk_mut).is_some_and(|info| advance_channels(info, &rom))
}

fn advance_channels(info: &mut [u8; INFO_SIZE], rom: &Memory) -> bool {
    let (info, channels) = info.split_at_mut(CHANNELS);
    let channels = channels.as_chunks_mut().0;
    let Some(channels) = channels.get_mut(..info[MAX_CHANNELS].max(1).into()) else { return false };
    let is_on = |bytes: &[u8; CHANNEL_SIZE]| bytes[STATUS] & !(PREPARED | LOOPING | 8) != 0;
    let in_rom = |bytes: &[u8; CHANNEL_SIZE]| rom.bytes(word(bytes, WAVE), 16).is_some();
    if word(info, 0) != IDENT + 1 || channels.iter().any(|bytes| is_on(bytes) && !in_rom(bytes)) {
        return false;
    }
    for bytes in channels.iter_mut().filter(|bytes| is_on(bytes)) {
        let mut channel = Channel { wave: Wave::read(rom, word(bytes, WAVE)), bytes };
        let sounding = channel.step_envelope().and_then(|level| {
            channel.set_level(level, info[MASTER_VOLUME]);
            channel.step_position(word(info, SAMPLES_PER_FRAME), word(info, DIV_FREQ))
        });
        if sounding.is_none() {
            bytes[STATUS] = 0;
        }
    }
    true
}

fn word(bytes: &[u8], offset: usize) -> u32 {
    u32::from_le_bytes(*bytes[offset..].first_chunk().expect("a field within its struct"))
}

/// `WaveData`
struct Wave {
    packed: bool,
    loops: bool,
    loop_start: u32,
    size: u32,
    samples: u32,
}

impl Wave {
    fn read(rom: &Memory, address: u32) -> Self {
        Self {
            packed: rom.u16(address) != 0,
            loops: rom.u8(address + 3) & 0xC0 != 0,
            loop_start: rom.u32(address + 8),
            size: rom.u32(address + 12),
            samples: address + 16,
        }
    }
}

struct Channel<'a> {
    bytes: &'a mut [u8; CHANNEL_SIZE],
    wave: Wave,
}

impl Channel<'_> {
    fn set(&mut self, offset: usize, value: u32) {
        self.bytes[offset..offset + 4].copy_from_slice(&value.to_le_bytes());
    }

    /// This frame's level, or `None` when the note is over.
    fn step_envelope(&mut self) -> Option<u8> {
        let status = self.bytes[STATUS];
        let level = self.bytes[LEVEL];
        let scaled = |rate: u8| ((u16::from(level) * u16::from(rate)) >> 8) as u8;
        if status & STARTING != 0 {
            (status & STOPPING == 0).then(|| self.start())
        } else if status & ECHOING != 0 {
            let length = self.bytes[ECHO_LENGTH];
            self.bytes[ECHO_LENGTH] = length.wrapping_sub(1);
            (length > 1).then_some(level)
        } else if status & STOPPING != 0 {
            let level = scaled(self.bytes[RELEASE]);
            if level > self.bytes[ECHO_LEVEL] { Some(level) } else { self.echo() }
        } else if status & PHASE == DECAYING {
            match (scaled(self.bytes[DECAY]), self.bytes[SUSTAIN]) {
                (level, sustain) if level > sustain => Some(level),
                (_, 0) => self.echo(),
                (_, sustain) => {
                    self.bytes[STATUS] -= 1;
                    Some(sustain)
                }
            }
        } else {
            Some(if status & PHASE == ATTACKING { self.attack(level) } else { level })
        }
    }

    fn start(&mut self) -> u8 {
        let skipped = word(self.bytes, REMAINING);
        self.bytes[STATUS] = ATTACKING | if self.wave.loops { LOOPING } else { 0 };
        self.set(POSITION, self.wave.samples.wrapping_add(skipped));
        self.set(REMAINING, self.wave.size.wrapping_sub(skipped));
        self.set(FRACTION, 0);
        self.attack(0)
    }

    fn attack(&mut self, level: u8) -> u8 {
        let level = level.saturating_add(self.bytes[ATTACK]);
        self.bytes[STATUS] -= u8::from(level == u8::MAX);
        level
    }

    fn echo(&mut self) -> Option<u8> {
        self.bytes[STATUS] |= ECHOING;
        Some(self.bytes[ECHO_LEVEL]).filter(|&level| level != 0)
    }

    fn set_level(&mut self, level: u8, master: u8) {
        self.bytes[LEVEL] = level;
        let level = ((u32::from(master) + 1) * u32::from(level)) >> 4;
        for side in 0..2 {
            let volume = u32::from(self.bytes[VOLUMES + side]);
            self.bytes[SIDE_LEVELS + side] = ((volume * level) >> 8) as u8;
        }
    }

    /// `None` when the wave has run out.
    fn step_position(&mut self, samples: u32, div_freq: u32) -> Option<()> {
        let kind = self.bytes[TYPE];
        let reversed = kind & REVERSED != 0;
        let special = kind & (REVERSED | COMPRESSED) != 0;
        // The position in a packed wave is an index, and in any other an address.
        let origin = if special && self.wave.packed { 0 } else { self.wave.samples };
        if special {
            self.prepare(reversed, origin);
            if !reversed && !self.wave.packed {
                return Some(());
            }
        }
        let rate = match kind & FIXED_RATE {
            0 => div_freq.wrapping_mul(word(self.bytes, FREQUENCY)),
            _ => 1 << FRACTION_BITS,
        };
        let total = u64::from(word(self.bytes, FRACTION)) + u64::from(samples) * u64::from(rate);
        let played = (total >> FRACTION_BITS) as u32;
        let mut remaining = i64::from(word(self.bytes, REMAINING) as i32) - i64::from(played);
        let moved = if reversed { played.wrapping_neg() } else { played };
        let mut position = word(self.bytes, POSITION).wrapping_add(moved);
        if remaining <= 0 && played > 0 {
            let length = i64::from(self.wave.size.wrapping_sub(self.wave.loop_start));
            if reversed || self.bytes[STATUS] & LOOPING == 0 || length == 0 {
                return None;
            }
            remaining = length - -remaining % length;
            position = origin.wrapping_add(self.wave.size).wrapping_sub(remaining as u32);
        }
        self.set(FRACTION, total as u32 & ((1 << FRACTION_BITS) - 1));
        self.set(REMAINING, remaining as u32);
        self.set(POSITION, position);
        Some(())
    }

    fn prepare(&mut self, reversed: bool, origin: u32) {
        if self.bytes[STATUS] & PREPARED == 0 {
            self.bytes[STATUS] |= PREPARED;
            let index = word(self.bytes, POSITION).wrapping_sub(self.wave.samples);
            let index = if reversed { self.wave.size.wrapping_sub(index) } else { index };
            self.set(POSITION, origin.wrapping_add(index));
        }
    }
}
