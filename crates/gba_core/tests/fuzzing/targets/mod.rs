//! Each target has `seeds`, and a `run` that must return promptly on any bytes.

pub mod decoders;
pub mod files;
mod scenes;
pub mod state;
pub mod text;

use gba_core::emulator::Speed;

fn speed(choice: usize) -> Speed {
    [Speed::Turbo, Speed::Accurate][choice % 2]
}
