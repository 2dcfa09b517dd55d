//! The native half of Clankie: an emulator, decoders of its memory, and actions built on both.

pub mod actions;
pub mod buttons;
pub mod editions;
pub mod emulator;
pub mod games;
pub mod libretro;
pub mod memory;
#[cfg(feature = "python")]
mod python;
pub mod vector;
