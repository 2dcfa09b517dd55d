//! Compiles Thumb code in ROM, and ARM code in IWRAM, to x86-64.
//!
//! Native code leaves registers, memory and the cycle count exactly as mGBA's interpreter would.
//! It runs a stretch of instructions only if even their slowest case starts before the next
//! event, and hands the interpreter whatever is not plain work RAM, ROM or arithmetic.
//!
//! This crate only writes code. The emulator's shim calls it, through the `repr(C)` types here.
// The assembler's macro expands to these.
#![allow(clippy::useless_conversion, clippy::used_underscore_binding)]

mod arithmetic;
mod arm;
mod asm;
mod block;
mod cache;
mod plan;
mod routines;
mod thumb;
mod timing;
mod transfers;

pub use cache::{Cache, Code};
pub use timing::Timing;

/// Whether this host can run what is compiled here.
pub const SUPPORTED: bool = cfg!(all(target_arch = "x86_64", unix));

const EWRAM: u32 = 0x0200_0000;
const IWRAM: u32 = 0x0300_0000;
const ROM: u32 = 0x0800_0000;
const EWRAM_SIZE: usize = 0x40000;
const IWRAM_SIZE: usize = 0x8000;

/// All of an emulator that native code touches.
#[repr(C)]
pub struct Context {
    ewram: [u8; EWRAM_SIZE],
    iwram: [u8; IWRAM_SIZE],
    stalls: timing::Stalls,
    rom: usize,
    code: usize,
    /// Runs one instruction in mGBA, and says whether native code may carry on.
    interpret: usize,
    /// For ARM code: the two words fetched, and mGBA's `shifterCarryOut`.
    pipeline: [u32; 2],
    shifter_carry: u64,
    /// Cycles past the next event, so negative while there is time.
    overrun: i32,
    /// How many instructions beyond the next the cartridge's prefetcher holds.
    prefetched: i32,
    /// A value with the sign and zeroness of the N and Z flags.
    result: i32,
    carry: u8,
    overflow: u8,
    padding: [u8; 2],
    registers: [u32; 16],
}

impl Context {
    /// Must precede running code that was compiled for `timing`.
    pub fn prepare(&mut self, timing: Timing) {
        self.stalls.fill(timing);
    }
}

/// The way into the code for one [`Timing`].
#[repr(C)]
pub struct Entries {
    /// For each halfword of ROM and then each word of IWRAM, the `entry` there, or zero.
    table: *const u32,
    code: *const u8,
    /// `extern "C" fn(context, entry: u32) -> u64`, with an [`Exit`] above an address.
    enter: *const u8,
    timing: Timing,
}

/// An address that is often jumped to, and the registers on one such occasion.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct HotSpot {
    registers: [u32; 15],
    address: u32,
}

/// Why native code returned.
#[derive(Clone, Copy)]
enum Exit {
    /// The interpreter ran an instruction, and already holds the state after it.
    Interpreted,
    /// The interpreter is to run the instruction at the address.
    Stopped,
    /// It jumped to an address with no code yet.
    Jumped,
}
