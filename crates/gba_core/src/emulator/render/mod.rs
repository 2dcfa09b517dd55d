//! Draws the ordinary lines: mode 0, with tiles of 16 colours and no mosaic. `shim/draw.c` gives
//! every other line to mGBA's renderer, whose pixels these equal.
//!
//! A line is composed as bytes, and its colours are looked up once at the end. The loops run over
//! arrays of a fixed size, which the compiler turns into vector instructions.
// They are compiled twice, and only what is inlined gets the wider instructions.
#![allow(clippy::inline_always)]

mod band;
mod changes;
mod line;
mod sprites;
mod tiles;

use band::{Band, Scene};
use changes::Changes;
use line::Line;
use sprites::{History, Sprites};
use tiles::Strip;

use super::picture::{Rgb, WIDTH};

/// A line's bytes, with room for whole vectors.
const PADDED: usize = 256;

/// What a pixel is, beside its colour's index: these bits, under its priority.
mod kind {
    pub const SPRITE: u8 = 1;
    /// From the palette that is brightened or darkened. With `SPRITE`, it picks one of four.
    pub const FADED: u8 = 2;
    /// Mixes with the pixel beneath, if that is `LOWER`.
    pub const UPPER: u8 = 4;
    pub const LOWER: u8 = 8;
    /// A sprite that is faded only if it is not mixed.
    pub const FADES_LATE: u8 = 16;
    pub const PRIORITY_SHIFT: u8 = 5;
    pub const NO_SPRITE: u8 = 0xFF;
}

/// What is kept from one line to the next.
pub struct Renderer {
    strips: [Strip; 4],
    sprites: Sprites,
    history: History,
    line: Line,
}

impl Renderer {
    pub const EMPTY: Self = Self {
        strips: [Strip::EMPTY; 4],
        sprites: Sprites::EMPTY,
        history: History::EMPTY,
        line: Line::EMPTY,
    };

    /// `stale` marks the lines whose registers changed, and afterwards those left to mGBA.
    #[inline(always)]
    fn draw(
        &mut self,
        band: &Band,
        changes: &mut Changes,
        stale: &mut [u32; 5],
        picture: &mut Rgb,
    ) {
        if std::mem::take(&mut changes.restarted) {
            *self = Self::EMPTY;
        }
        let scene = band.scene();
        self.history.note(band, changes);
        let rows = picture.as_chunks_mut::<{ 3 * WIDTH }>().0;
        for y in band.lines() {
            let (marks, mark) = (&mut stale[y / 32], 1 << (y % 32));
            let drawn = if *marks & mark == 0 { changes.drawn[y] } else { 0 };
            if changes.any <= drawn {
                continue;
            }
            *marks |= mark;
            let Some(scene) = &scene else { continue };
            let mut latest = changes.palette.max(self.history.latest[y]);
            for layer in scene.layers() {
                latest = latest.max(self.strips[layer.index].reach(band.vram, changes, layer, y));
            }
            if latest <= drawn && scene.has_sprites_in_runs()
                || self.draw_line(band, scene, y, &mut rows[y])
            {
                *marks &= !mark;
                changes.drawn[y] = changes.any;
            }
        }
    }

    /// Returns whether it is an ordinary one.
    #[inline(always)]
    fn draw_line(
        &mut self,
        band: &Band,
        scene: &Scene,
        y: usize,
        row: &mut [u8; 3 * WIDTH],
    ) -> bool {
        for layer in scene.layers() {
            if !self.strips[layer.index].unpack(band.vram) {
                return false;
            }
        }
        if !self.sprites.draw(band, scene, y) {
            return false;
        }
        for span in band.spans() {
            self.line.compose(scene, &span, &self.strips, &self.sprites, y);
            self.line.paint(band.colours, scene, &span, row);
        }
        true
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,bmi2")]
    fn draw_with_avx2(
        &mut self,
        band: &Band,
        changes: &mut Changes,
        stale: &mut [u32; 5],
        picture: &mut Rgb,
    ) {
        self.draw(band, changes, stale, picture);
    }
}

#[unsafe(no_mangle)]
extern "C" fn clankie_draw_band(
    renderer: &mut Renderer,
    band: &Band,
    changes: &mut Changes,
    stale: &mut [u32; 5],
    picture: &mut Rgb,
) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2") {
        // SAFETY: the host has these instructions.
        return unsafe { renderer.draw_with_avx2(band, changes, stale, picture) };
    }
    renderer.draw(band, changes, stale, picture);
}
