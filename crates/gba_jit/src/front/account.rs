//! A block's count of cycles, most of which is done as it is compiled.

use super::thumb::Reg;
use super::timing::{LEVEL, LONGEST_WAIT, PREFETCH_DEPTH, Timing};
use crate::backend::Backend;
use crate::context::STALL_COLUMNS;

/// The index in the block of the last instruction prefetched.
#[derive(Clone, Copy)]
enum Prefetched {
    Known(i32),
    /// By the host, and of no effect from the instruction at this index on.
    HeldUntil(i32),
}

/// What the code so far has put off.
#[derive(Clone, Copy)]
pub struct Account {
    pub timing: Timing,
    /// Of the instruction being written.
    pub index: i32,
    /// Cycles not yet added to the clock.
    pub cycles: i32,
    prefetched: Prefetched,
}

impl Account {
    pub fn new(timing: Timing) -> Self {
        Self { timing, index: 0, cycles: 0, prefetched: Prefetched::Known(0) }
    }

    /// Counts a wait away from the cartridge.
    pub fn stall(&mut self, code: &mut impl Backend, wait: i32) {
        match self.prefetched {
            _ if self.timing.ignores_prefetcher(wait) => {
                self.cycles += self.timing.stall(wait, 0).0;
            }
            Prefetched::Known(last) => {
                let (cycles, ahead) = self.timing.stall(wait, last - self.index);
                self.cycles += cycles;
                self.prefetched = Prefetched::Known(self.index + ahead);
            }
            Prefetched::HeldUntil(_) => {
                let row = wait.min(LONGEST_WAIT);
                self.cycles += wait - row;
                self.look_up_stall(code, row, None);
            }
        }
    }

    /// A multiplication waits a cycle for each significant byte of `factor`.
    pub fn multiply(&mut self, code: &mut impl Backend, factor: Reg) {
        self.hold_prefetcher(code);
        self.look_up_stall(code, 1, Some(factor));
    }

    fn look_up_stall(&mut self, code: &mut impl Backend, wait: i32, factor: Option<Reg>) {
        code.stall(wait * STALL_COLUMNS as i32 + LEVEL - self.index, factor);
        self.prefetched = Prefetched::HeldUntil(self.index + PREFETCH_DEPTH);
    }

    /// Has the host hold the prefetcher's place, so that paths which move it differently can meet.
    pub fn hold_prefetcher(&mut self, code: &mut impl Backend) {
        if let Prefetched::Known(last) = self.prefetched {
            code.set_prefetcher(if last <= self.index { 0 } else { last });
        }
        self.prefetched = Prefetched::HeldUntil(self.index + PREFETCH_DEPTH);
    }

    /// Brings the host's registers up to date for a routine, before the instruction at `address`.
    pub fn hand_over(self, code: &mut impl Backend, address: u32) {
        code.add_cycles(self.cycles);
        match self.prefetched {
            Prefetched::Known(last) => code.set_prefetcher(last - self.index),
            Prefetched::HeldUntil(_) => code.move_prefetcher(-self.index),
        }
        code.set_address(address);
    }

    /// Has the `routine` run the instruction at `address`. The index stays as it is.
    pub fn interpret(&mut self, code: &mut impl Backend, routine: usize, address: u32) {
        self.hand_over(code, address);
        code.call(routine);
        code.move_prefetcher(self.index + 1);
        self.cycles = 0;
        self.prefetched = Prefetched::HeldUntil(self.index + PREFETCH_DEPTH);
    }

    pub fn next(mut self) -> Self {
        self.index += 1;
        if matches!(self.prefetched, Prefetched::HeldUntil(end) if end <= self.index) {
            self.prefetched = Prefetched::Known(0);
        }
        self
    }
}
