//! What the front end asks of a host. A back end writes instructions, and decides nothing.
//!
//! Besides the guest's registers and flags, native code holds:
//!
//! - the **clock**: `Context::overrun`, short of the cycles that the block has yet to add;
//! - the **prefetcher**: the index in the block of the last instruction prefetched;
//! - the **address** that is handed to one of the [`Routines`];
//! - the **offset** in a region that was last tested for, and the **target** of a jump.
//!
//! A method that returns a [`When`] sets the host's flags, for a jump that follows at once.
// The assembler's macro expands to these.
#![allow(clippy::useless_conversion, clippy::used_underscore_binding)]

macro_rules! wraps_stream {
    ($backend:ty) => {
        impl From<Stream> for $backend {
            fn from(stream: Stream) -> Self {
                Self(stream)
            }
        }

        impl std::ops::Deref for $backend {
            type Target = Stream;

            fn deref(&self) -> &Stream {
                &self.0
            }
        }

        impl std::ops::DerefMut for $backend {
            fn deref_mut(&mut self) -> &mut Stream {
                &mut self.0
            }
        }
    };
}

// Both are compiled on every host, so that both are checked.
mod arm64;
mod x64;

use std::ops::DerefMut;

pub use arm64::Arm64;
use dynasmrt::SimpleAssembler;
pub use x64::X64;

use crate::front::arm::{Alu, Indexing, Shifter};
use crate::front::plan::{Live, Region, Rom};
use crate::front::thumb::{Logic, Operand, Reg, Shift, Transfer};

/// How far a conditional jump within a block is sure to reach.
pub const NEAR: usize = 1 << 20;

/// Code on its way to a known offset in the cache.
pub struct Stream {
    assembler: SimpleAssembler,
    pub start: usize,
}

impl Stream {
    pub fn new(start: usize) -> Self {
        Self { assembler: SimpleAssembler::new(), start }
    }

    pub fn here(&self) -> usize {
        self.start + self.bytes().len()
    }

    pub fn bytes(&self) -> &[u8] {
        &self.assembler.ops
    }
}

/// A condition on the host's flags, by the guest's number for it.
#[derive(Clone, Copy)]
pub struct When(pub u8);

impl When {
    const DIFFERENT: Self = Self(1);
    const HIGHER: Self = Self(8);
    const NOT_LESS: Self = Self(10);

    pub fn opposite(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// The offset in the cache of the four bytes that say where a jump leads.
#[derive(Clone, Copy)]
pub struct Site(pub usize);

/// The code that all blocks share, as offsets in the cache. All but `enter` take the address.
#[derive(Clone, Copy)]
pub struct Routines {
    pub enter: usize,
    pub stopped: usize,
    pub jumped: usize,
    /// Called. It returns only if the block may carry on with its next instruction.
    pub interpret: usize,
}

/// A [`Stream`] of one host's instructions.
pub trait Backend: From<Stream> + DerefMut<Target = Stream> + Flow + Compute + Memory {
    /// Aims a jump that is still in this stream at what follows.
    fn land(&mut self, site: Site) {
        let here = self.here();
        self.aim(site, here);
    }

    fn aim(&mut self, site: Site, target: usize) {
        let start = self.start;
        Self::patch(&mut self.assembler.ops[site.0 - start..], site, target);
    }
}

/// Jumps and time.
pub trait Flow {
    /// Comes first in the cache. A [`Self::dispatch`] that finds no block arrives at offset zero.
    fn routines(&mut self) -> Routines;
    /// `code` starts at `site`.
    fn patch(code: &mut [u8], site: Site, target: usize);
    fn jump(&mut self, target: usize) -> Site;
    /// It can be aimed no further than [`NEAR`].
    fn jump_if(&mut self, when: When, target: usize) -> Site;
    fn jump_far_if(&mut self, when: When, target: usize) -> Site;
    fn call(&mut self, target: usize);
    fn set_address(&mut self, address: u32);

    fn set_target(&mut self, from: Reg);
    /// When the target is not Thumb code in ROM. With `exchange`, an even one is ARM code.
    fn target_is_outside(&mut self, rom: Rom, exchange: bool) -> When;
    /// Jumps to the target's block. `table` is the host's address of the entries.
    fn dispatch(&mut self, table: usize, exchange: bool);

    /// Leaves the host's flags alone.
    fn add_cycles(&mut self, cycles: i32);
    /// When a step that starts so many `cycles` on would not start before the next event.
    fn is_late(&mut self, cycles: i32) -> When;
    fn set_prefetcher(&mut self, index: i32);
    fn move_prefetcher(&mut self, by: i32);
    /// Adds what the context's stall tables hold at `cell` plus the prefetcher. With `factor`, that
    /// is a row further on for each significant byte of it after the first.
    fn stall(&mut self, cell: i32, factor: Option<Reg>);

    /// When the context's pipeline holds other words than these two.
    fn pipeline_differs(&mut self, words: u64) -> When;
    fn set_pipeline(&mut self, words: u64);
    /// When IWRAM holds other words at `offset` than these, which are one or two.
    fn code_differs(&mut self, offset: u32, words: &[u32]) -> When;
}

/// Instructions that only compute. A flag that is not `live` may be left with any value.
pub trait Compute {
    fn constant(&mut self, to: Reg, value: u32, live: Live);
    fn shift(&mut self, kind: Shift, to: Reg, from: Reg, by: u8, live: Live);
    /// When the low byte of `by` is more than 31.
    fn is_long_shift(&mut self, by: Reg) -> When;
    /// Not for a long shift.
    fn shift_by_register(&mut self, kind: Shift, to: Reg, by: Reg, live: Live);
    /// After a subtraction the host's flags are the guest's.
    fn sum(&mut self, subtract: bool, to: Option<Reg>, left: Operand, right: Operand, live: Live);
    fn logic(&mut self, kind: Logic, to: Reg, with: Reg, live: Live);
    fn multiply(&mut self, to: Reg, by: Reg, live: Live);
    /// Sets no flag.
    fn move_sum(&mut self, to: Reg, from: Operand, plus: Operand);
    /// When the guest's flags meet `condition`.
    fn meets(&mut self, condition: u8) -> When;

    /// mGBA keeps the shifter's carry even if no flag is set, and a later `muls` shows it.
    fn arm_compute(
        &mut self,
        alu: Alu,
        flags: bool,
        to: Option<Reg>,
        left: Operand,
        right: Shifter,
    );
    /// Also adds a cycle for each significant byte of `right`.
    fn arm_multiply(&mut self, to: Reg, left: Reg, right: Reg);
}

/// Loads and stores.
pub trait Memory {
    /// Sets the offset. When the transfer is not aligned and wholly in `region`.
    fn misses(&mut self, transfer: &Transfer, region: Region, rom: Rom) -> When;
    /// Makes the transfer at the offset, but for the program counter, and moves its base.
    fn access(&mut self, transfer: &Transfer, region: Region);
    /// For one register, in work RAM.
    fn access_fixed(&mut self, transfer: &Transfer, region: Region, offset: u32);
    /// Sets the target to what `transfer`, at the offset in IWRAM, loads into the program counter.
    fn set_popped_target(&mut self, transfer: &Transfer);

    /// Works out an ARM transfer's base with its offset, for the two below.
    fn arm_index(&mut self, transfer: &Transfer, indexing: Indexing);
    fn arm_misses(&mut self, transfer: &Transfer, before: bool, region: Region, rom: Rom) -> When;
    fn arm_access(&mut self, transfer: &Transfer, region: Region, write_back: Option<Reg>);
}
