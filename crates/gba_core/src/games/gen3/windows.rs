//! The games' windows (`gWindows`): which are on screen, and their pixels.

use super::Snapshot;

const WINDOWS: u8 = 32;
const DISPCNT: u32 = 0x0400_0000;
const BG0CNT: u32 = 0x0400_0008;
const BG0VOFS: u32 = 0x0400_0012;
const VRAM: u32 = 0x0600_0000;
const FORCED_BLANK: u16 = 0x80;
const SCREEN_ROWS: u32 = 20;
const TILE_BYTES: usize = 32;

/// A window that is on screen.
#[derive(Clone, Copy)]
pub struct Window<'a> {
    pub id: u8,
    /// In tiles, on the screen.
    pub left: u32,
    pub top: u32,
    pub columns: usize,
    pub rows: usize,
    /// Tiles of 4 bits a pixel, in the order of `map` if there is one, and else row after row.
    pub(super) pixels: &'a [u8],
    /// A background's map, and the row of it at the top of the screen.
    pub(super) map: Option<(&'a [u8], usize)>,
}

impl<'a> Window<'a> {
    pub fn width(&self) -> usize {
        self.columns * 8
    }

    pub fn height(&self) -> usize {
        self.rows * 8
    }

    pub fn contains(&self, x: u32, y: u32) -> bool {
        (x.wrapping_sub(self.left) as usize) < self.columns
            && (y.wrapping_sub(self.top) as usize) < self.rows
    }

    /// The entry of the background's map, for a window that is read through one.
    pub fn cell(&self, column: usize, row: usize) -> u16 {
        self.map.map_or(0, |(map, scrolled)| {
            let at = 32 * (scrolled + self.top as usize + row) + self.left as usize + column;
            let cells = map.as_chunks().0;
            u16::from_le_bytes(cells[at % cells.len()])
        })
    }

    fn tile(&self, column: usize, row: usize) -> &'a [u8; TILE_BYTES] {
        let in_map = self.map.map(|_| usize::from(self.cell(column, row) & 0x3FF));
        let index = in_map.unwrap_or(row * self.columns + column);
        self.pixels.as_chunks().0.get(index).unwrap_or(&[0; TILE_BYTES])
    }

    /// A tile of a frame's inside, which may have another colour than the paper of the text on it.
    pub fn is_unwritten(&self, column: usize, row: usize) -> bool {
        self.map.is_some() && is_plain(self.tile(column, row))
    }

    fn tiles(&self) -> impl Iterator<Item = &'a [u8; TILE_BYTES]> {
        (0..self.rows)
            .flat_map(move |row| (0..self.columns).map(move |column| self.tile(column, row)))
    }

    /// The colours of the eight pixels of one tile's row, a nibble each from the lowest.
    pub fn strip(&self, column: usize, y: usize) -> u32 {
        u32::from_le_bytes(self.tile(column, y / 8).as_chunks().0[y % 8])
    }

    pub fn digest(&self) -> u128 {
        let gathered = self.map.map(|_| self.tiles().copied().collect::<Vec<_>>());
        let pixels = gathered.as_ref().map_or(self.pixels, |tiles| tiles.as_flattened());
        xxhash_rust::xxh3::xxh3_128_with_seed(pixels, self.columns as u64)
    }

    pub fn is_blank(&self) -> bool {
        if self.map.is_some() {
            self.tiles().all(|tile| is_plain(tile))
        } else {
            is_plain(self.pixels)
        }
    }
}

fn is_plain(pixels: &[u8]) -> bool {
    pixels[1..] == pixels[..pixels.len() - 1]
}

impl<'a> Snapshot<'a> {
    /// The window, if the picture shows it. A closed box keeps its pixels and its text, so this
    /// goes by the tile map in video memory.
    pub fn window(&self, id: u8) -> Option<Window<'a>> {
        let (m, entry) = (&self.m, self.at.windows + 12 * u32::from(id));
        let &[layer, left, top, columns, rows] =
            m.tail(entry).first_chunk().filter(|_| id < WINDOWS)?;
        let [layer, left, top, columns, rows] = [layer, left, top, columns, rows].map(u32::from);
        if layer > 3
            || ![columns, rows].iter().all(|side| (1..=32).contains(side))
            || m.u16(DISPCNT) & (0x100 << layer | FORCED_BLANK) != 0x100 << layer
        {
            return None;
        }
        let control = u32::from(m.u16(BG0CNT + 2 * layer));
        let (wide, tall) = (control >> 14 & 1, control >> 15);
        let scrolled = u32::from(m.u16(BG0VOFS + 4 * layer) & 0x1FF) / 8;
        let on_screen = top.wrapping_sub(scrolled) % (32 << tall);
        let first = u32::from(m.u16(entry + 6)) + (m.u32(self.at.backgrounds + 16 * layer) & 0x3FF);
        let shows = |(x, y): (u32, u32)| {
            let (map_x, map_y) = (left + x, top + y);
            let block =
                (control >> 8 & 31) + ((map_x / 32) & wide) + (((map_y / 32) & tall) << wide);
            let cell = m.u16(VRAM + block * 0x800 + 2 * (map_y % 32 * 32 + map_x % 32));
            u32::from(cell & 0x3FF) == (first + y * columns + x) & 0x3FF
        };
        // Another window may cover a corner. The first tile is left out since it may be tile 0.
        let corners = [(columns - 1, 0), (0, rows - 1), (columns - 1, rows - 1)];
        if on_screen >= SCREEN_ROWS || !corners.into_iter().any(shows) {
            return None;
        }
        let (columns, rows) = (columns as usize, rows as usize);
        let pixels = m.bytes(m.pointer(entry + 8)?, columns * rows * TILE_BYTES)?;
        Some(Window { id, left, top: on_screen, columns, rows, pixels, map: None })
    }

    /// A part of the screen as one background shows it, if that is on.
    pub fn window_on_layer(
        &self,
        layer: u32,
        (left, top): (u32, u32),
        (columns, rows): (usize, usize),
    ) -> Option<Window<'a>> {
        let m = &self.m;
        if layer > 3 || m.u16(DISPCNT) & (0x100 << layer | FORCED_BLANK) != 0x100 << layer {
            return None;
        }
        let control = u32::from(m.u16(BG0CNT + 2 * layer));
        let map =
            m.bytes(VRAM + 0x800 * (control >> 8 & 31), 0x800 << usize::from(control >> 14 == 2))?;
        let scrolled = usize::from(m.u16(BG0VOFS + 4 * layer) & 0x1FF) / 8;
        let pixels = m.tail(VRAM + 0x4000 * (control >> 2 & 3));
        Some(Window { id: 0, left, top, columns, rows, pixels, map: Some((map, scrolled)) })
    }

    pub fn windows(&self) -> impl Iterator<Item = Window<'a>> {
        // An unused entry's background is 0xFF.
        let entries = self.m.tail(self.at.windows).as_chunks::<12>().0;
        let used = (0..WINDOWS).zip(entries).filter(|(_, entry)| entry[0] < 4);
        let framed = if self.engine.has_windows { Vec::new() } else { self.framed_windows() };
        used.filter_map(|(id, _)| self.window(id)).chain(framed)
    }

    /// The lines of the windows that `keep` accepts, from the top of the screen.
    pub fn text_on_screen(&self, keep: impl Fn(&Window) -> bool) -> Vec<String> {
        let mut windows: Vec<_> = self.windows().filter(keep).collect();
        windows.sort_by_key(|window| (window.top, window.left));
        windows.iter().flat_map(|window| self.fonts().lines(window)).collect()
    }
}
