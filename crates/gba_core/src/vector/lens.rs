//! What an agent is shown of an emulator, as bytes.

use std::ops::Range;

use super::Discoveries;
use crate::emulator::{Emulator, HEIGHT, Result, Rgb, WIDTH};
use crate::games::map::Player;

/// The shares of red, green and blue in grey (ITU-R BT.601), out of 256.
const LUMA: [u32; 3] = [77, 150, 29];

pub enum Lens {
    /// The screen, no larger than it is. Each pixel is the mean of those that it covers.
    Screen { height: usize, width: usize, grey: bool },
    /// Stretches of memory, by address and length, one after another.
    Memory(Vec<(u32, usize)>),
    /// The tiles stood on, in a square of this side around the player. All 0 off the map.
    Visited(usize),
}

impl Lens {
    pub fn shape(&self) -> Vec<usize> {
        match *self {
            Self::Screen { height, width, grey: true } => vec![height, width],
            Self::Screen { height, width, grey: false } => vec![height, width, 3],
            Self::Memory(ref stretches) => vec![stretches.iter().map(|&(_, length)| length).sum()],
            Self::Visited(side) => vec![side, side],
        }
    }

    /// `out` holds zeros.
    pub fn observe(
        &self,
        emulator: &Emulator,
        whereabouts: Option<(&Discoveries, Player)>,
        mut out: &mut [u8],
    ) -> Result<()> {
        let screen = emulator.screen();
        match *self {
            Self::Screen { height: HEIGHT, width: WIDTH, grey: false } => {
                out.copy_from_slice(screen);
            }
            Self::Screen { height: HEIGHT, width: WIDTH, grey: true } => {
                for (out, pixel) in out.iter_mut().zip(screen.as_chunks::<3>().0) {
                    *out = luma(pixel.map(u32::from));
                }
            }
            Self::Screen { height, width, grey: true } => {
                shrink(screen, height, width, out, |mean| [luma(mean)]);
            }
            Self::Screen { height, width, grey: false } => {
                shrink(screen, height, width, out, |mean| mean.map(|level| level as u8));
            }
            Self::Memory(ref stretches) => {
                for &(address, length) in stretches {
                    let (part, rest) = out.split_at_mut(length);
                    part.copy_from_slice(emulator.read(address, length)?);
                    out = rest;
                }
            }
            Self::Visited(side) => {
                if let Some((discoveries, player)) = whereabouts {
                    discoveries.mask(player, side, out);
                }
            }
        }
        Ok(())
    }
}

fn luma([red, green, blue]: [u32; 3]) -> u8 {
    ((red * LUMA[0] + green * LUMA[1] + blue * LUMA[2] + 128) >> 8) as u8
}

/// Cuts `0..whole` into `parts` that differ in length by at most one.
fn cuts(whole: usize, parts: usize) -> impl Iterator<Item = Range<usize>> {
    (0..parts).map(move |part| part * whole / parts..(part + 1) * whole / parts)
}

fn shrink<const CHANNELS: usize>(
    screen: &Rgb,
    height: usize,
    width: usize,
    out: &mut [u8],
    paint: impl Fn([u32; 3]) -> [u8; CHANNELS],
) {
    let lines = screen.as_chunks::<{ WIDTH * 3 }>().0;
    let columns: Vec<_> = cuts(WIDTH, width).collect();
    for (rows, out) in cuts(HEIGHT, height).zip(out.as_chunks_mut().0.chunks_mut(width)) {
        let mut sums = [0u16; WIDTH * 3];
        for line in &lines[rows.clone()] {
            for (sum, &level) in sums.iter_mut().zip(line) {
                *sum += u16::from(level);
            }
        }
        for (columns, out) in columns.iter().zip(out) {
            let area = (rows.len() * columns.len()) as u32;
            let mut total = [area / 2; 3];
            for pixel in &sums.as_chunks::<3>().0[columns.clone()] {
                for (total, &sum) in total.iter_mut().zip(pixel) {
                    *total += u32::from(sum);
                }
            }
            *out = paint(total.map(|total| total / area));
        }
    }
}
