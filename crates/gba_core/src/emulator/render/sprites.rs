//! The sprites of one line.

use std::ops::Range;

use wide::u8x16;

use super::band::{BACKDROP, Band, Effect, SPRITES, Scene, Span};
use super::changes::{Changes, Era};
use super::tiles::mirror;
use super::{PADDED, kind};
use crate::emulator::HEIGHT;

const TILES: usize = 0x10000;
const LANES: usize = 16;
const WIDTHS: [[u8; 4]; 4] = [[8, 16, 32, 64], [16, 32, 32, 64], [8, 8, 16, 32], [0; 4]];
const UNTURNED: [i32; 4] = [256, 0, 0, 256];

/// mGBA's `GBAVideoRendererSprite`: one that is on the screen.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(C)]
pub struct Sprite {
    attributes: [u16; 4],
    top: i16,
    bottom: i16,
    cycles: i16,
    index: i8,
}

#[repr(C, align(32))]
pub struct Sprites {
    pub colours: [u8; PADDED],
    pub kinds: [u8; PADDED],
    /// A bit for each priority that is on the line.
    pub priorities: u8,
    /// The bits that any of `kinds` may have.
    pub any_kind: u8,
}

/// When the sprites on each line last changed.
pub struct History {
    pub latest: [Era; HEIGHT],
    /// With their matrices.
    sprites: Vec<(Sprite, [i32; 4])>,
    noted: Era,
}

impl History {
    pub const EMPTY: Self = Self { latest: [0; HEIGHT], sprites: Vec::new(), noted: 0 };

    #[inline(always)]
    pub fn note(&mut self, band: &Band, changes: &Changes) {
        if changes.any <= self.noted {
            return;
        }
        let mut touch = |sprite: &Sprite| {
            let [top, bottom] =
                [sprite.top, sprite.bottom].map(|y| y.clamp(0, HEIGHT as i16) as usize);
            self.latest[top..bottom].fill(changes.any);
        };
        let sprites = band.sprites().iter().map(|sprite| (sprite.bare(), sprite.matrix(band)));
        for (at, new) in sprites.clone().enumerate() {
            let old = self.sprites.get(at);
            if old != Some(&new) || new.0.latest_picture(changes) > self.noted {
                old.into_iter().chain([&new]).for_each(|(sprite, _)| touch(sprite));
            }
        }
        self.sprites.iter().skip(band.sprites().len()).for_each(|(gone, _)| touch(gone));
        self.sprites.clear();
        self.sprites.extend(sprites);
        self.noted = changes.any;
    }
}

/// A sprite's pixels on the line, as colours within its palette.
struct Row([u8; 128 + LANES]);

impl Sprites {
    pub const EMPTY: Self =
        Self { colours: [0; PADDED], kinds: [kind::NO_SPRITE; PADDED], priorities: 0, any_kind: 0 };

    /// Returns whether they are all ordinary.
    #[inline(always)]
    pub fn draw(&mut self, band: &Band, scene: &Scene, y: usize) -> bool {
        if self.priorities != 0 {
            (self.kinds, self.priorities, self.any_kind) = ([kind::NO_SPRITE; PADDED], 0, 0);
        }
        // The console has only so long to draw a line's sprites.
        let mut cycles = if scene.display & 0x20 == 0 { 1210 } else { 954 };
        for sprite in if scene.display & 0x1000 == 0 { &[] } else { band.sprites() } {
            if !(sprite.top..sprite.bottom).contains(&(y as i16)) {
                continue;
            }
            if cycles <= 2 * i32::from(sprite.index) {
                break;
            }
            cycles -= i32::from(sprite.cycles);
            if !sprite.is_ordinary(scene) {
                return false;
            }
            for span in band.spans().filter(|span| span.shows(SPRITES)) {
                let mut row = Row([0; 128 + LANES]);
                let (pixels, skipped) = sprite.fetch(band, &span, y as i32, &mut row);
                let palette = (sprite.attributes[2] >> 12 << 4) as u8;
                self.lay(&row.0[skipped..], pixels, palette, sprite.kind(scene, &span));
            }
        }
        true
    }

    /// Where a sprite is transparent, it still lends its priority to one that lies behind it.
    #[inline(always)]
    fn lay(&mut self, row: &[u8], pixels: Range<usize>, palette: u8, own: u8) {
        const ORDER: u8 = !0 << kind::PRIORITY_SHIFT;
        self.priorities |= 1 << (own >> kind::PRIORITY_SHIFT);
        self.any_kind |= own;
        let [own, palette, faded, none] =
            [own, palette, kind::FADED, kind::NO_SPRITE].map(u8x16::splat);
        let lanes = u8x16::new(std::array::from_fn(|lane| lane as u8));
        for (x, &ink) in pixels.clone().step_by(LANES).zip(row.as_chunks::<LANES>().0) {
            let colours = self.colours[x..].first_chunk_mut().expect("padded");
            let kinds = self.kinds[x..].first_chunk_mut().expect("padded");
            let (ink, held) = (u8x16::new(ink), u8x16::new(*kinds));
            let exceeds = |a: u8x16, b| !a.min(b).cmp_eq(a);
            let inside = exceeds(u8x16::splat((pixels.end - x) as u8), lanes);
            let wins = inside & exceeds(held & u8x16::splat(ORDER), own);
            let paints = wins & !ink.cmp_eq(u8x16::ZERO);
            let lent = (wins & !held.cmp_eq(none)).blend(own & !faded | held & faded, held);
            *kinds = paints.blend(own, lent).to_array();
            *colours = paints.blend(ink | palette, u8x16::new(*colours)).to_array();
        }
    }
}

impl Sprite {
    fn has(&self, attribute: usize, bit: u32) -> bool {
        self.attributes[attribute] >> bit & 1 == 1
    }

    /// mGBA leaves the fourth attribute unset.
    fn bare(&self) -> Self {
        let [first, second, third, _] = self.attributes;
        Self { attributes: [first, second, third, 0], ..*self }
    }

    fn width(&self) -> i32 {
        WIDTHS[usize::from(self.attributes[0] >> 14)][usize::from(self.attributes[1] >> 14)].into()
    }

    fn matrix(&self, band: &Band) -> [i32; 4] {
        let first = 16 * usize::from(self.attributes[1] >> 9 & 0x1F);
        if self.has(0, 8) { [3, 7, 11, 15].map(|at| band.oam[first + at].into()) } else { UNTURNED }
    }

    /// When its tiles last changed, wherever they lie.
    #[inline(always)]
    fn latest_picture(&self, changes: &Changes) -> Era {
        let first = TILES / 32 + usize::from(self.attributes[2] & 0x3FF);
        let end = first + (self.width() * i32::from(self.bottom - self.top) / 64) as usize;
        let whole = end > changes.vram.len() || self.has(0, 13);
        changes.latest(if whole { TILES / 32..changes.vram.len() } else { first..end })
    }

    /// It has 16 colours in tiles that follow one another, no mosaic, and is no window.
    fn is_ordinary(&self, scene: &Scene) -> bool {
        let mosaic = self.has(0, 12) && scene.sprite_mosaic;
        scene.has_sprites_in_runs() && !self.has(0, 13) && !self.has(0, 11) && !mosaic
    }

    #[inline(always)]
    fn kind(&self, scene: &Scene, span: &Span) -> u8 {
        let (upper, see_through) = (scene.uppers & SPRITES != 0, self.has(0, 10));
        let mixes = upper && scene.effect == Effect::Mix;
        let waits = see_through
            || mixes
            || scene.sprite_window_effects.is_some_and(|has| has || span.has_effects());
        let beneath = (scene.display >> 8) as u8 & 0xF | BACKDROP;
        let effect = if waits && scene.lowers & beneath != 0 {
            kind::FADES_LATE | (kind::UPPER * u8::from(see_through || mixes && span.has_effects()))
        } else {
            kind::FADED * u8::from(upper && scene.fades(span))
        };
        let priority = (self.attributes[2] >> 10 & 3) as u8;
        let lower = kind::LOWER * u8::from(scene.lowers & SPRITES != 0);
        priority << kind::PRIORITY_SHIFT | kind::SPRITE | effect | lower
    }

    /// Returns the pixels of the line that it covers, and where in `row` the first of them is.
    #[inline(always)]
    fn fetch(&self, band: &Band, span: &Span, y: i32, row: &mut Row) -> (Range<usize>, usize) {
        let [_, second, third, _] = self.attributes.map(usize::from);
        let (turned, doubled) = (self.has(0, 8), u32::from(self.has(0, 9)));
        let width = self.width();
        let (left, full_height) = ((second as i32) << 23 >> 23, i32::from(self.bottom - self.top));
        let (start, end) = (span.pixels.start as i32, span.pixels.end as i32);
        let (from, to) = (left.max(start), (left + (width << doubled)).min(end));
        if from >= to {
            return (0..0, 0);
        }
        let tile_row = |x: i32, y: i32| {
            let offset =
                32 * (third & 0x3FF) + ((y & !7) * width / 2 + (y & 7) * 4 + (x & !7) * 4) as usize;
            u32::from_le_bytes(band.vram.as_chunks().0[(TILES + offset % 0x8000) / 4])
        };
        let y = y - i32::from(self.top);
        let matrix = self.matrix(band);
        if !turned || (matrix == UNTURNED && doubled == 0) {
            let y = if !turned && self.has(1, 13) { full_height - 1 - y } else { y };
            let mirrored = !turned && self.has(1, 12);
            for (x, pixels) in (0..width).step_by(8).zip(row.0.as_chunks_mut().0) {
                *pixels = spread(if mirrored {
                    mirror(tile_row(width - 8 - x, y))
                } else {
                    tile_row(x, y)
                });
            }
            return (from as usize..to as usize, (from - left) as usize);
        }

        let size = [width, full_height >> doubled];
        let centred = [from - left - 1 - (width << doubled) / 2, y - full_height / 2];
        let steps = [matrix[0], matrix[2]];
        let mut at = [0, 1].map(|axis| {
            matrix[2 * axis] * centred[0] + matrix[2 * axis + 1] * centred[1] + (size[axis] << 7)
        });
        // mGBA leaps to where the line enters the picture, and stops at the first pixel outside.
        let mut from = from;
        for axis in (0..2).filter(|&axis| steps[axis] != 0) {
            let leap = match at[axis] >> 8 {
                ..0 => (-at[axis] - 1) / steps[axis],
                inside if inside < size[axis] => 0,
                _ => ((size[axis] << 8) - at[axis]) / steps[axis],
            };
            (at, from) = ([0, 1].map(|axis| at[axis] + steps[axis] * leap), from + leap);
        }
        if from < start || from >= to {
            return (0..0, 0);
        }
        let mut count = 0;
        for pixel in row.0.iter_mut().take((to - from) as usize) {
            at = [at[0] + steps[0], at[1] + steps[1]];
            let [x, y] = at.map(|at| at >> 8);
            if x & -size[0] != 0 || y & -size[1] != 0 {
                break;
            }
            *pixel = (tile_row(x, y) >> (x % 8 * 4)) as u8 & 0xF;
            count += 1;
        }
        (from as usize..from as usize + count, 0)
    }
}

/// A byte for each of eight pixels.
#[inline(always)]
fn spread(row: u32) -> [u8; 8] {
    let halves = (u64::from(row) << 16 | u64::from(row)) & 0x0000_FFFF_0000_FFFF;
    let pairs = (halves << 8 | halves) & 0x00FF_00FF_00FF_00FF;
    ((pairs << 4 | pairs) & 0x0F0F_0F0F_0F0F_0F0F).to_le_bytes()
}
