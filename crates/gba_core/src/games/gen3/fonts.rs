//! Reading a window's pixels back into text, by exact match with the cartridge's own fonts.
//!
//! Most menus are drawn once from strings that are then forgotten. Their pixels are all that is
//! left, and they are what the player sees.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::symbols::Symbols;
use super::text::letter;
use super::windows::Window;
use crate::memory::Memory;

/// The rows of a glyph that are compared. The next line may be drawn over those below.
const ROWS: usize = 13;
/// The narrowest gap between glyphs that is a space.
const SPACE: usize = 3;

/// The symbol of each font, and the bytes of each of its glyphs. The commonest come first.
const FONTS: [(&str, u32); 9] = [
    ("sFontNormalLatin", 64),
    ("gFontNormalLatin", 64),
    ("sFontMaleLatin", 64),
    ("sFontFemaleLatin", 64),
    ("sFontNormalCopy1Latin", 64),
    ("sFontSmallLatin", 32),
    ("gFontNarrowLatin", 64),
    ("gFontSmallLatin", 64),
    ("gFontShortLatin", 64),
];

#[derive(Clone, Copy)]
pub struct FontSource {
    pub glyphs: u32,
    pub widths: u32,
    pub stride: u32,
}

impl FontSource {
    pub fn find(symbols: &Symbols) -> Vec<Self> {
        let source = |&(name, stride): &(&str, u32)| {
            let glyphs = symbols.first(&[&format!("{name}Glyphs")])?;
            Some(Self { glyphs, widths: symbols.first(&[&format!("{name}GlyphWidths")])?, stride })
        };
        FONTS.iter().filter_map(source).collect()
    }

    /// A bit for each pixel of ink or shadow, by column, with the top row lowest.
    fn columns(self, m: &Memory, glyph: u32) -> Vec<u16> {
        let tiles_across = self.stride / 32;
        let width = u32::from(m.u8(self.widths + glyph)).min(8 * tiles_across);
        let inked = |x: u32, y: u32| {
            let row = m.u16(
                self.glyphs + glyph * self.stride + (y / 8 * tiles_across + x / 8) * 16 + y % 8 * 2,
            );
            matches!(row >> (14 - x % 8 * 2) & 3, 1 | 2)
        };
        (0..width).map(|x| (0..ROWS as u32).map(|y| u16::from(inked(x, y)) << y).sum()).collect()
    }
}

struct Glyph {
    text: &'static str,
    /// From the first column with ink to the last.
    columns: Vec<u16>,
    /// The blank columns before and after those.
    bearings: (usize, usize),
}

/// Glyphs by their first column, the widest first.
type Font = FxHashMap<u16, Vec<Glyph>>;

pub struct Fonts(Vec<Font>);

/// Where a window has ink: a bit for each pixel, 64 rows to a band.
struct Ink {
    bands: Vec<Vec<u64>>,
}

impl Ink {
    fn of(window: &Window, columns: &Range<usize>, rows: &Range<usize>) -> Self {
        let tiles = columns.start / 8..columns.end.div_ceil(8).min(window.columns);
        let strips = || {
            rows.clone()
                .flat_map(|y| tiles.clone().map(move |tile| (tile, y, window.strip(tile, y))))
        };
        let mut counts = [0u32; 16];
        strips().for_each(|(_, _, strip)| {
            counts[strip as usize & 15] += 1;
            counts[strip as usize >> 28] += 1;
        });
        let paper = (0..16u32).max_by_key(|&colour| counts[colour as usize]).unwrap_or(0);
        let mut bands = vec![vec![0; columns.len()]; window.height().max(rows.end) / 64 + 2];
        for (tile, y, strip) in strips().filter(|&(_, _, strip)| strip != paper * 0x1111_1111) {
            for x in (tile * 8..tile * 8 + 8).filter(|x| columns.contains(x)) {
                let colour = strip >> (x % 8 * 4) & 15;
                bands[y / 64][x - columns.start] |=
                    u64::from(colour != paper && colour != 0) << (y % 64);
            }
        }
        Self { bands }
    }

    fn has_row(&self, y: usize) -> bool {
        self.bands[y / 64].iter().any(|column| column >> (y % 64) & 1 != 0)
    }

    /// The columns of a line whose glyphs start at row `top`.
    fn line(&self, top: usize) -> Vec<u16> {
        let pairs = self.bands[top / 64].iter().zip(&self.bands[top / 64 + 1]);
        let column = |(&upper, &lower): (&u64, &u64)| {
            (u128::from(lower) << 64 | u128::from(upper)) >> (top % 64)
        };
        pairs.map(|pair| column(pair) as u16 & ((1 << ROWS) - 1)).collect()
    }
}

impl Fonts {
    pub fn load(m: &Memory, sources: &[FontSource]) -> Self {
        let load = |source: &FontSource| {
            let mut font = Font::default();
            // Where two glyphs look alike the first is kept, so letters come before digits and signs.
            for glyph in (0xBB..0x118).chain(0xA1..0xBB).chain(1..0xA1) {
                let (Some(text), columns) = (letter(glyph), source.columns(m, glyph.into())) else {
                    continue;
                };
                let Some(first) = columns.iter().position(|&column| column != 0) else { continue };
                let end = columns.iter().rposition(|&column| column != 0).unwrap_or(first) + 1;
                let bearings = (first, columns.len() - end);
                font.entry(columns[first]).or_default().push(Glyph {
                    text,
                    columns: columns[first..end].to_vec(),
                    bearings,
                });
            }
            for glyphs in font.values_mut() {
                glyphs.sort_by_key(|glyph| std::cmp::Reverse(glyph.columns.len()));
            }
            font
        };
        Self(sources.iter().map(load).collect())
    }

    pub fn lines(&self, window: &Window) -> Vec<String> {
        if window.is_blank() {
            Vec::new()
        } else {
            self.lines_in(window, 0..window.width(), 0..window.height())
        }
    }

    /// The lines of text in a part of a window. Ink that is no glyph, such as an icon, is passed over.
    pub fn lines_in(
        &self,
        window: &Window,
        columns: Range<usize>,
        rows: Range<usize>,
    ) -> Vec<String> {
        let rows = rows.start..rows.end.min(window.height());
        let ink = Ink::of(window, &columns, &rows);
        let (mut lines, mut from) = (Vec::new(), rows.start);
        while let Some(first) = (from..rows.end).find(|&y| ink.has_row(y)) {
            let tops = (first.saturating_sub(ROWS - 1).max(from.saturating_sub(2))..=first).rev();
            let found = self.best_line(tops.map(|top| (top, ink.line(top))));
            from = found.as_ref().map_or(first + 1, |(top, _)| (top + ROWS).max(first + 1));
            lines.extend(found.map(|(_, text)| text));
        }
        lines
    }

    /// Of these guesses at where a line starts, the one that a font explains best.
    fn best_line(
        &self,
        guesses: impl Iterator<Item = (usize, Vec<u16>)>,
    ) -> Option<(usize, String)> {
        let mut best: Option<(u32, usize, String)> = None;
        for (top, columns) in guesses {
            let inked: u32 = columns.iter().map(|column| column.count_ones()).sum();
            for font in &self.0 {
                let (explained, text) = read(font, &columns);
                if 2 * explained > inked && best.as_ref().is_none_or(|best| explained > best.0) {
                    best = Some((explained, top, text));
                }
                if explained == inked {
                    break;
                }
            }
        }
        best.map(|(_, top, text)| (top, text))
    }
}

/// The text in a line's columns, and how many of its pixels that explains.
fn read(font: &Font, columns: &[u16]) -> (u32, String) {
    let (mut text, mut explained, mut x, mut pen) = (String::new(), 0, 0, 0);
    while x < columns.len() {
        let candidates =
            Some(columns[x]).filter(|&column| column != 0).and_then(|column| font.get(&column));
        let Some(glyph) =
            candidates.into_iter().flatten().find(|glyph| columns[x..].starts_with(&glyph.columns))
        else {
            x += 1;
            continue;
        };
        if !text.is_empty() && x >= pen + glyph.bearings.0 + SPACE {
            text.push(' ');
        }
        text.push_str(glyph.text);
        explained += glyph.columns.iter().map(|column| column.count_ones()).sum::<u32>();
        x += glyph.columns.len();
        pen = x + glyph.bearings.1;
    }
    (explained, text)
}
