//! Compiles Thumb code in ROM, and ARM code in IWRAM, for the host. docs/jit.md has the design.
//!
//! Native code leaves registers, memory and the cycle count exactly as mGBA's interpreter would.
//! This crate only writes code. The emulator's shim calls it, through the `repr(C)` types here.

mod backend;
mod cache;
mod context;
mod front;
mod layout;

pub use cache::{Cache, Code};
pub use context::Context;
pub use front::timing::Timing;

/// Whether this host can run what is compiled here.
pub const SUPPORTED: bool = cfg!(all(any(target_arch = "x86_64", target_arch = "aarch64"), unix));

const EWRAM: u32 = 0x0200_0000;
const IWRAM: u32 = 0x0300_0000;
const ROM: u32 = 0x0800_0000;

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
