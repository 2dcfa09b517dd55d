//! Reading a window's pixels back into text, by exact match with the cartridge's own fonts.
//!
//! Most menus are drawn once from strings that are then forgotten. Their pixels are all that is
//! left, and they are what the player sees.

use std::ops::{Range, RangeInclusive};
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::text::letter;
use super::windows::Window;
use crate::editions::{Language, Symbols};
use crate::memory::Memory;

/// How far below the top of its line a glyph's ink may begin, as a full stop's does.
const DEEPEST: usize = 12;
/// Runs whose tops are closer than this are one line.
const SAME_LINE: usize = 6;
/// The narrowest gap between glyphs that is a space.
const SPACE: usize = 3;
/// The rows of Ruby and Sapphire's font, whose glyphs are two tiles as the screen takes them.
const TILE_ROWS: usize = 16;
/// How many readings are kept.
const REMEMBERED: usize = 1024;

/// The symbols of each font, the bytes of each of its glyphs, and their rows. The commonest come first.
const FONTS: [(&str, &str, u32, usize); 10] = [
    ("sFontNormalLatinGlyphs", "sFontNormalLatinGlyphWidths", 64, 14),
    ("gFontNormalLatinGlyphs", "gFontNormalLatinGlyphWidths", 64, 15),
    ("sFontMaleLatinGlyphs", "sFontMaleLatinGlyphWidths", 64, 14),
    ("sFontFemaleLatinGlyphs", "sFontFemaleLatinGlyphWidths", 64, 14),
    ("sFontNormalCopy1LatinGlyphs", "sFontNormalCopy1LatinGlyphWidths", 64, 14),
    ("sFontSmallLatinGlyphs", "sFontSmallLatinGlyphWidths", 32, 13),
    ("gFontNarrowLatinGlyphs", "gFontNarrowLatinGlyphWidths", 64, 15),
    ("gFontSmallLatinGlyphs", "gFontSmallLatinGlyphWidths", 64, 13),
    ("gFontShortLatinGlyphs", "gFontShortLatinGlyphWidths", 64, 14),
    ("gFont3LatinGlyphs", "sFont3Widths", 64, TILE_ROWS),
];

#[derive(Clone, Copy)]
pub struct FontSource {
    pub glyphs: u32,
    pub widths: u32,
    pub stride: u32,
    pub rows: usize,
}

impl FontSource {
    pub fn find(symbols: &Symbols) -> Vec<Self> {
        let source = |&(glyphs, widths, stride, rows): &(&str, &str, u32, usize)| {
            let (glyphs, widths) = (symbols.first(&[glyphs])?, symbols.first(&[widths])?);
            Some(Self { glyphs, widths, stride, rows })
        };
        FONTS.iter().filter_map(source).collect()
    }

    /// A bit for each pixel of ink or shadow, by column, with the top row lowest.
    fn columns(self, m: &Memory, glyph: u32) -> Vec<u16> {
        let tiles_across = if self.rows == TILE_ROWS { 1 } else { self.stride / 32 };
        let width = u32::from(m.u8(self.widths + glyph)).min(8 * tiles_across);
        let inked = |x: u32, y: u32| {
            if self.rows == TILE_ROWS {
                return m.u32(self.glyphs + glyph * self.stride + 4 * y) >> (4 * x) & 15 != 0;
            }
            let row = m.u16(
                self.glyphs + glyph * self.stride + (y / 8 * tiles_across + x / 8) * 16 + y % 8 * 2,
            );
            matches!(row >> (14 - x % 8 * 2) & 3, 1 | 2)
        };
        (0..width)
            .map(|x| (0..self.rows as u32).map(|y| u16::from(inked(x, y)) << y).sum())
            .collect()
    }
}

struct Glyph {
    text: &'static str,
    /// From the first column with ink to the last.
    columns: Vec<u16>,
    /// The blank columns before and after those.
    bearings: (usize, usize),
}

struct Font {
    /// By their first column, the widest first.
    glyphs: FxHashMap<u16, Vec<Glyph>>,
    rows: usize,
}

type Pixels = (u128, Range<usize>, Range<usize>);

pub struct Fonts {
    fonts: Vec<Font>,
    /// What has been read lately, by a digest of the pixels and the part. Actions ask on every frame.
    read: Mutex<FxHashMap<Pixels, Vec<String>>>,
}

/// Where a window has ink: a bit for each pixel, 64 rows to a band.
struct Ink {
    bands: Vec<Vec<u64>>,
}

impl Ink {
    fn of(window: &Window, columns: &Range<usize>, rows: &Range<usize>) -> Self {
        let tiles = columns.start / 8..columns.end.div_ceil(8).min(window.columns);
        let strips = || {
            let places = rows.clone().flat_map(|y| tiles.clone().map(move |tile| (tile, y)));
            let written = places.filter(|&(tile, y)| !window.is_unwritten(tile, y / 8));
            written.map(|(tile, y)| (tile, y, window.strip(tile, y)))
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

    fn erase(&mut self, run: &Line) {
        for &(left, glyph) in &run.marks {
            for (x, &column) in (left..).zip(&glyph.columns) {
                let bits = u128::from(column) << (run.top % 64);
                self.bands[run.top / 64][x] &= !(bits as u64);
                self.bands[run.top / 64 + 1][x] &= !((bits >> 64) as u64);
            }
        }
    }

    /// The columns of a line whose glyphs start at row `top`.
    fn line(&self, top: usize) -> Vec<u16> {
        let pairs = self.bands[top / 64].iter().zip(&self.bands[top / 64 + 1]);
        let column = |(&upper, &lower): (&u64, &u64)| {
            (u128::from(lower) << 64 | u128::from(upper)) >> (top % 64)
        };
        pairs.map(|pair| column(pair) as u16).collect()
    }
}

impl Fonts {
    pub fn load(m: &Memory, sources: &[FontSource], language: Language) -> Self {
        let load = |source: &FontSource| {
            let mut font = FxHashMap::<_, Vec<_>>::default();
            // Where two glyphs look alike the first is kept, so letters come before digits and signs.
            for glyph in (0xBB..if source.rows == TILE_ROWS { 0xF7 } else { 0x118 })
                .chain(0xA1..0xBB)
                .chain(1..0xA1)
            {
                let (Some(text), columns) =
                    (letter(glyph, language), source.columns(m, glyph.into()))
                else {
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
            Font { glyphs: font, rows: source.rows }
        };
        Self { fonts: sources.iter().map(load).collect(), read: Mutex::default() }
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
        let key = (window.digest(), columns.clone(), rows.clone());
        let mut read = self.read.lock().unwrap_or_else(PoisonError::into_inner);
        if read.len() > REMEMBERED {
            read.clear();
        }
        read.entry(key).or_insert_with(|| self.recognise(window, columns, rows)).clone()
    }

    fn recognise(&self, window: &Window, columns: Range<usize>, rows: Range<usize>) -> Vec<String> {
        let rows = rows.start..rows.end.min(window.height());
        let mut ink = Ink::of(window, &columns, &rows);
        let (mut lines, mut from) = (Vec::<Line>::new(), rows.start);
        while let Some(first) = (from..rows.end).find(|&y| ink.has_row(y)) {
            from = first + 1;
            let Some(run) = self.best_run(&ink, first.saturating_sub(DEEPEST)..=first) else {
                continue;
            };
            // What is left on these rows may be in another font, or set a little lower.
            ink.erase(&run);
            from = first;
            match lines.last_mut().filter(|line| line.top.abs_diff(run.top) < SAME_LINE) {
                Some(line) => line.marks.extend(run.marks),
                None => lines.push(run),
            }
        }
        lines.into_iter().map(Line::text).collect()
    }

    /// Of these guesses at the row where a line starts, the one that a font explains best.
    fn best_run(&self, ink: &Ink, tops: RangeInclusive<usize>) -> Option<Line<'_>> {
        let mut best: Option<Line> = None;
        for top in tops.rev() {
            let columns = ink.line(top);
            for font in &self.fonts {
                let (line, unexplained) = font.read(&columns, top);
                // Icons and borders are full of shapes that pass for dots and dashes.
                let mut texts = line.marks.iter().map(|(_, glyph)| glyph.text);
                let signs = unexplained == 0 && texts.clone().all(|text| "▶…?!.".contains(text));
                if !signs && !texts.any(|text| text.starts_with(char::is_alphanumeric)) {
                    continue;
                }
                // The tops of tall letters alone can pass for a few small glyphs.
                if unexplained == 0 && line.marks.len() > 3 {
                    return Some(line);
                }
                if line.pixels > (unexplained / 2).max(best.as_ref().map_or(0, |best| best.pixels))
                {
                    best = Some(line);
                }
            }
        }
        best
    }
}

/// Glyphs that were found side by side.
struct Line<'a> {
    top: usize,
    /// Each glyph, after the column where its ink starts.
    marks: Vec<(usize, &'a Glyph)>,
    pixels: u32,
}

impl Line<'_> {
    fn text(mut self) -> String {
        self.marks.sort_by_key(|&(x, _)| x);
        let (mut text, mut pen) = (String::new(), 0);
        for (x, glyph) in self.marks {
            if !text.is_empty() && x >= pen + glyph.bearings.0 + SPACE {
                text.push(' ');
            }
            text.push_str(glyph.text);
            pen = x + glyph.columns.len() + glyph.bearings.1;
        }
        with_zeros(&text)
    }
}

/// FireRed draws O and 0 alike. They are zeros next to a digit, or away from any letter, but for
/// initials as in K.O.
fn with_zeros(text: &str) -> String {
    let letters: Vec<char> = text.chars().collect();
    let is_zero = |index: usize| {
        let before = letters[..index].iter().rfind(|&&letter| letter != 'O');
        let after = letters[index..].iter().find(|&&letter| letter != 'O');
        let mut beside = before.into_iter().chain(after);
        let is_initial = match (&letters[..index], &letters[index + 1..]) {
            (_, ['.', other, '.', ..]) | ([.., other, '.'], ['.', ..]) => other.is_uppercase(),
            _ => false,
        };
        beside.clone().any(char::is_ascii_digit)
            || !(is_initial || beside.any(|letter| letter.is_alphabetic()))
    };
    letters
        .iter()
        .enumerate()
        .map(|(index, &letter)| if letter == 'O' && is_zero(index) { '0' } else { letter })
        .collect()
}

impl Font {
    /// The glyphs in a line's columns, and the number of pixels that are no glyph's.
    fn read(&self, columns: &[u16], top: usize) -> (Line<'_>, u32) {
        let mask = u16::MAX >> (16 - self.rows);
        let (mut line, mut unexplained, mut x) = (Line { top, marks: Vec::new(), pixels: 0 }, 0, 0);
        while let Some(column) = columns.get(x).map(|column| column & mask) {
            let fits = |glyph: &&Glyph| {
                let seen = columns[x..].iter().take(glyph.columns.len());
                seen.map(|column| column & mask).eq(glyph.columns.iter().copied())
            };
            let candidates = if column == 0 { None } else { self.glyphs.get(&column) };
            if let Some(glyph) = candidates.and_then(|glyphs| glyphs.iter().find(fits)) {
                line.marks.push((x, glyph));
                line.pixels += glyph.columns.iter().map(|column| column.count_ones()).sum::<u32>();
                x += glyph.columns.len();
            } else {
                unexplained += column.count_ones();
                x += 1;
            }
        }
        (line, unexplained)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_o_among_digits_is_a_zero() {
        assert_eq!(super::with_zeros("₽3O8O ×O1 TMO5 O/2O"), "₽3080 ×01 TM05 0/20");
        assert_eq!(super::with_zeros("NO, OAK ZOOM"), "NO, OAK ZOOM");
        assert_eq!(super::with_zeros("O.K. K.O. O.5 Lv.O."), "O.K. K.O. 0.5 Lv.0.");
    }
}
