//! What instructions cost, by the rules of mGBA's `memory.c`.

use super::plan::{MAX_STEPS, Region};
use super::thumb::{Transfer, Width};
use crate::context::{Context, STALL_COLUMNS, STALL_ROWS};

/// The wait states that code is compiled for.
#[repr(C, align(4))]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Timing {
    rom_first: u8,
    rom_next: u8,
    ewram: u8,
    prefetch: bool,
}

/// The prefetcher holds this many instructions.
pub const PREFETCH_DEPTH: i32 = 8;
/// A longer wait fills the prefetcher whatever it held, and each further cycle just counts.
pub const LONGEST_WAIT: i32 = 1 + 2 * PREFETCH_DEPTH;
/// The column of the stall tables for a prefetcher that is level with the instruction.
pub const LEVEL: i32 = 128;
const _: () = assert!(STALL_COLUMNS == (LEVEL + PREFETCH_DEPTH) as usize);
const _: () = assert!(STALL_ROWS == LONGEST_WAIT as usize + 1);
const _: () = assert!(MAX_STEPS < LEVEL as usize);

impl Timing {
    /// Every instruction costs this, and some cost more.
    pub(crate) fn fetch(self) -> i32 {
        1 + i32::from(self.rom_next)
    }

    /// What a jump adds.
    pub(crate) fn refill(self) -> i32 {
        2 + i32::from(self.rom_first + self.rom_next)
    }

    /// What an access adds that the prefetcher cannot use, beyond its wait.
    pub(crate) fn restart(self) -> i32 {
        i32::from(self.rom_first) - i32::from(self.rom_next)
    }

    /// How long `transfer` keeps the bus.
    pub(crate) fn wait(self, transfer: &Transfer, region: Region) -> i32 {
        let (first, next) = match region {
            Region::Iwram => (1, 1),
            Region::Ewram => (1 + i32::from(self.ewram), 1 + i32::from(self.ewram)),
            Region::Rom => (1 + i32::from(self.rom_first), 1 + i32::from(self.rom_next)),
        };
        let (first_word, next_word) = match region {
            Region::Iwram => (1, 1),
            Region::Ewram | Region::Rom => (first + next, 2 * next),
        };
        i32::from(transfer.load)
            + match transfer.width {
                Width::Byte | Width::Half => first,
                Width::Word => first_word,
                Width::Words => next_word - first_word + transfer.size() as i32 / 4 * next_word,
            }
    }

    /// `GBAMemoryStall`: what a wait away from the cartridge adds when the prefetcher is `ahead`
    /// by so many instructions, and how far ahead it is afterwards.
    pub(crate) fn stall(self, wait: i32, ahead: i32) -> (i32, i32) {
        if !self.prefetch {
            return (wait + self.restart(), ahead);
        }
        let (next, held) = (i32::from(self.rom_next), ahead.max(0));
        let fetched = ((wait - 1 + next - 1) / next).clamp(1, PREFETCH_DEPTH - held);
        ((wait - 1 - fetched * next).max(0), held + fetched - 1)
    }

    /// Whether [`Self::stall`] neither depends on the prefetcher nor moves it.
    pub(crate) fn ignores_prefetcher(self, wait: i32) -> bool {
        !self.prefetch || wait <= self.fetch()
    }

    pub(crate) fn worst_stall(self, wait: i32) -> i32 {
        self.stall(wait, PREFETCH_DEPTH - 1).0
    }
}

impl Context {
    /// Must precede running code that was compiled for `timing`.
    pub fn prepare(&mut self, timing: Timing) {
        for (wait, rows) in (0..).zip(self.stall_cycles.iter_mut().zip(&mut self.stall_advance)) {
            for (ahead, (cycles, advance)) in (-LEVEL..).zip(rows.0.iter_mut().zip(rows.1)) {
                let (stall, after) = timing.stall(wait, ahead);
                (*cycles, *advance) = (stall, after - ahead);
            }
        }
    }
}
