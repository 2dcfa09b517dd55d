//! Whole maps as pictures, drawn from the cartridge's own art, for a run's report.

use super::map::{MapKey, Point};
use crate::memory::Memory;

/// The side of a map's tile, in pixels.
pub const TILE_SIDE: usize = 16;

pub trait Art {
    fn all_maps(&self, m: &Memory) -> Vec<MapKey>;
    /// RGB, row by row, without people. The game must have run for a few frames.
    fn paint(&self, m: &Memory, key: MapKey) -> Option<Vec<u8>>;
}

pub struct Canvas {
    columns: usize,
    pub rgb: Vec<u8>,
}

impl Canvas {
    pub fn new(columns: i32, rows: i32) -> Self {
        let (columns, rows) = (columns as usize, rows as usize);
        Self { columns, rgb: vec![0; columns * rows * TILE_SIDE * TILE_SIDE * 3] }
    }

    /// Draws the `part`th of a tile's 8 × 8 pieces, which come in layers of four. `entry` is the
    /// console's tile map entry, and `colour` gives the piece's pixels by index, if not clear.
    pub fn draw(
        &mut self,
        at: Point,
        part: u32,
        entry: u16,
        colour: impl Fn(usize) -> Option<u16>,
    ) {
        let left = at.x as usize * TILE_SIDE + part as usize % 2 * 8;
        let top = at.y as usize * TILE_SIDE + part as usize / 2 % 2 * 8;
        let flip = usize::from(entry >> 10 & 1) * 0o07 + usize::from(entry >> 11 & 1) * 0o70;
        for index in 0..64 {
            if let Some(colour) = colour(index ^ flip) {
                let start = 3 * ((top + index / 8) * self.columns * TILE_SIDE + left + index % 8);
                let levels = [0, 5, 10].map(|shift| ((colour >> shift & 31) * 255 / 31) as u8);
                self.rgb[start..start + 3].copy_from_slice(&levels);
            }
        }
    }
}

/// Every tile of a map of this size.
pub fn tiles(columns: i32, rows: i32) -> impl Iterator<Item = Point> {
    (0..rows).flat_map(move |y| (0..columns).map(move |x| Point::new(x, y)))
}
