//! A background's row of tiles, unpacked once for its eight lines.

use super::PADDED;
use super::band::{Layer, Vram};
use super::changes::{Changes, Era};

const COLUMNS: usize = 32;
/// Sprites' tiles start here, and mGBA has rules of its own for a background that reads them.
const TILES_END: usize = 0x10000;

#[repr(C, align(32))]
pub struct Strip {
    /// Indices of colours. The first of each sixteen is transparent.
    rows: [[u8; PADDED + 32]; 8],
    /// Where the tiles start in video memory, and the map's entries.
    tiles: Tiles,
    /// The layer's control, the column and row of `tiles`, and the era of the last change to any.
    place: Option<(u16, usize, usize, Era)>,
    /// When the entries or their tiles last changed.
    latest: Era,
    /// What `rows` holds, with the era of those tiles' last change.
    unpacked: Option<(Tiles, Era)>,
    is_unpacked: bool,
    is_blank: bool,
    latest_tile: Era,
}

type Tiles = (u32, [u16; COLUMNS]);

impl Strip {
    pub const EMPTY: Self = Self {
        rows: [[0; PADDED + 32]; 8],
        tiles: (0, [0; COLUMNS]),
        place: None,
        latest: 0,
        unpacked: None,
        is_unpacked: false,
        is_blank: true,
        latest_tile: 0,
    };

    /// Moves to the tiles that line `y` crosses. Returns when they last changed.
    #[inline(always)]
    pub fn reach(&mut self, vram: &Vram, changes: &Changes, layer: &Layer, y: usize) -> Era {
        let (control, column, row) = (layer.control, layer.x / 8, (layer.y + y) / 8);
        if self.place.replace((control, column, row, changes.any)) == self.place {
            return self.latest;
        }
        let (wide, tall) = (usize::from(control >> 14 & 1), usize::from(control >> 15));
        let first = usize::from(control >> 8 & 0x1F) + (((row / 32) & tall) << wide);
        let starts =
            [0, 1].map(|next| 0x800 * (first + ((column / 32 + next) & wide)) + 64 * (row % 32));
        let both = starts.map(|start| *vram[start..].first_chunk::<64>().expect("video memory"));
        let entries = both.as_flattened().as_chunks().0[column % 32..].first_chunk::<COLUMNS>();
        let (base, entries) = (
            u32::from(control >> 2 & 3) << 14,
            entries.expect("two screens").map(u16::from_le_bytes),
        );
        let eras: &[Era; 0x400] = changes.vram[base as usize / 32..].first_chunk().expect("tiles");
        self.latest_tile =
            entries.iter().fold(0, |era, &it| era.max(eras[usize::from(it & 0x3FF)]));
        self.tiles = (base, entries);
        self.is_unpacked = self.unpacked == Some((self.tiles, self.latest_tile));
        let latest_entry = |start: usize| changes.latest(start / 32..start / 32 + 2);
        self.latest = self.latest_tile.max(latest_entry(starts[0])).max(latest_entry(starts[1]));
        self.latest
    }

    /// `None` if it is wholly transparent.
    #[inline(always)]
    pub fn line(&self, layer: &Layer, y: usize) -> Option<&[u8; PADDED]> {
        self.rows[(layer.y + y) % 8][layer.x % 8..].first_chunk().filter(|_| !self.is_blank)
    }

    /// Returns whether the tiles are ordinary.
    #[inline(always)]
    pub fn unpack(&mut self, vram: &Vram) -> bool {
        if self.is_unpacked {
            return true;
        }
        let words = vram.first_chunk::<TILES_END>().expect("video memory").as_chunks().0;
        let (base, entries) = self.tiles;
        let (mut packed, mut mirrored, mut palettes) =
            ([[0; COLUMNS]; 8], [0; COLUMNS], [0; COLUMNS]);
        let mut firsts = [0; COLUMNS];
        for column in 0..COLUMNS {
            let entry = u32::from(entries[column]);
            firsts[column] = base / 4 + 8 * (entry & 0x3FF) + 7 * (entry >> 11 & 1);
            mirrored[column] = (entry >> 10 & 1).wrapping_neg();
            palettes[column] = (entry >> 12 << 4) * 0x0101_0101;
        }
        for (y, row) in (0..).zip(&mut packed) {
            for (word, first) in row.iter_mut().zip(&firsts) {
                *word = u32::from_le_bytes(words[(first ^ y) as usize % words.len()]);
            }
        }
        self.is_blank = packed.as_flattened().iter().fold(0, |ink, word| ink | word) == 0;
        if !self.is_blank {
            let palettes = palettes.map(u32::to_le_bytes);
            for (row, packed) in self.rows.iter_mut().zip(&packed) {
                let mut bytes = [[0; 4]; COLUMNS];
                for (column, &word) in packed.iter().enumerate() {
                    bytes[column] = (word ^ (word ^ mirror(word)) & mirrored[column]).to_le_bytes();
                }
                let pairs = bytes.as_flattened().iter().zip(palettes.as_flattened());
                for (pixels, (pair, palette)) in row.as_chunks_mut().0.iter_mut().zip(pairs) {
                    *pixels = [pair & 0xF | palette, pair >> 4 | palette];
                }
            }
        }
        self.is_unpacked = firsts.iter().fold(0, |all, first| all | first) < words.len() as u32;
        self.unpacked = self.is_unpacked.then_some((self.tiles, self.latest_tile));
        self.is_unpacked
    }
}

/// Eight pixels in the opposite order.
#[inline(always)]
pub fn mirror(row: u32) -> u32 {
    (row >> 4 & 0x0F0F_0F0F | (row & 0x0F0F_0F0F) << 4).swap_bytes()
}
