//! Lines between which nothing about the display changes, and what its registers say of them.

use std::ops::Range;

use super::kind;
use super::sprites::Sprite;

pub type Vram = [u8; 0x18000];
/// Backgrounds' and sprites' colours, and then the same faded. Red is the lowest byte.
pub type Colours = [u32; 1024];

const DISPCNT: usize = 0;
const BG0CNT: usize = 4;
const BG0HOFS: usize = 8;
const WINOUT: usize = 0x25;
const MOSAIC: usize = 0x26;
const BLDCNT: usize = 0x28;
const BLDALPHA: usize = 0x29;
const BLDY: usize = 0x2A;

/// Bits of a window's control and of the blending targets. The backgrounds' come first.
pub const SPRITES: u8 = 0x10;
pub const BACKDROP: u8 = 0x20;
const EFFECTS: u8 = 0x20;

/// `struct Band` in `shim/draw.c`.
#[repr(C)]
pub struct Band<'a> {
    registers: &'a [u16; 0x30],
    pub colours: &'a Colours,
    pub vram: &'a Vram,
    pub oam: &'a [i16; 0x200],
    sprites: &'a [Sprite; 128],
    /// Where each stretch between the windows' edges ends, its control, and a byte of mGBA's.
    windows: &'a [[u8; 3]; 5],
    sprite_count: u8,
    window_count: u8,
    first: u8,
    end: u8,
}

/// Part of a line that lies in one window.
pub struct Span {
    pub pixels: Range<usize>,
    control: u8,
}

impl Span {
    pub fn shows(&self, layers: u8) -> bool {
        self.control & layers != 0
    }

    pub fn has_effects(&self) -> bool {
        self.shows(EFFECTS)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Layer {
    pub index: usize,
    /// Its `BGxCNT`.
    pub control: u16,
    pub x: usize,
    pub y: usize,
}

impl Layer {
    pub fn priority(&self) -> u8 {
        self.control as u8 & 3
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    None,
    Mix,
    Brighten,
    Darken,
}

pub struct Scene {
    /// From back to front.
    layers: [Layer; 4],
    layer_count: usize,
    pub display: u16,
    pub sprite_mosaic: bool,
    /// Whether effects apply in the sprites' window, if that is on.
    pub sprite_window_effects: Option<bool>,
    pub effect: Effect,
    pub uppers: u8,
    pub lowers: u8,
    /// In sixteenths: of the upper pixel, of the lower, and of white or black.
    pub weights: [u16; 3],
}

impl Band<'_> {
    pub fn lines(&self) -> Range<usize> {
        self.first.into()..self.end.into()
    }

    pub fn sprites(&self) -> &[Sprite] {
        &self.sprites[..self.sprite_count.into()]
    }

    #[inline(always)]
    pub fn spans(&self) -> impl Iterator<Item = Span> {
        self.windows[..self.window_count.into()].iter().scan(0, |start, &[end, control, _]| {
            Some(Span { pixels: std::mem::replace(start, end.into())..end.into(), control })
        })
    }

    /// `None` unless its lines may be ordinary.
    pub fn scene(&self) -> Option<Scene> {
        let registers = self.registers;
        let (display, blending) = (registers[DISPCNT], registers[BLDCNT]);
        let (mut layers, mut layer_count) = ([Layer::default(); 4], 0);
        for index in (0..4).rev().filter(|index| display & 0x100 << index != 0) {
            let control = registers[BG0CNT + index];
            if control & 0x80 != 0 || (control & 0x40 != 0 && registers[MOSAIC] & 0xFF != 0) {
                return None;
            }
            let [x, y] = [0, 1].map(|axis| registers[BG0HOFS + 2 * index + axis].into());
            layers[layer_count] = Layer { index, control, x, y };
            layer_count += 1;
        }
        layers[..layer_count].sort_by_key(|layer| 3 - layer.priority());
        // mGBA has rules of its own for a span that lies within one tile.
        self.spans().all(|span| span.pixels.len() >= 8).then(|| Scene {
            layers,
            layer_count,
            display,
            sprite_mosaic: registers[MOSAIC] >> 8 != 0,
            sprite_window_effects: (display & 0x8000 != 0)
                .then_some((registers[WINOUT] >> 8) as u8 & EFFECTS != 0),
            effect: [Effect::None, Effect::Mix, Effect::Brighten, Effect::Darken]
                [usize::from(blending >> 6 & 3)],
            uppers: blending as u8,
            lowers: (blending >> 8) as u8,
            weights: [registers[BLDALPHA], registers[BLDALPHA] >> 8, registers[BLDY]]
                .map(|weight| (weight & 0x1F).min(16)),
        })
    }
}

impl Scene {
    pub fn layers(&self) -> &[Layer] {
        &self.layers[..self.layer_count]
    }

    /// Whether each sprite's tiles follow one another in memory.
    pub fn has_sprites_in_runs(&self) -> bool {
        self.display & 0x40 != 0
    }

    pub fn fades(&self, span: &Span) -> bool {
        matches!(self.effect, Effect::Brighten | Effect::Darken) && span.has_effects()
    }

    /// The kind of the pixels of a background or the backdrop, by its bit.
    #[inline(always)]
    pub fn kind(&self, bit: u8, span: &Span) -> u8 {
        let (upper, lower) = (self.uppers & bit != 0, self.lowers & bit != 0);
        let mixes = self.effect == Effect::Mix && bit != BACKDROP;
        if mixes && self.weights[..2] == [16, 0] {
            return 0;
        }
        (kind::FADED * u8::from(upper && self.fades(span)))
            | (kind::UPPER * u8::from(upper && mixes && span.has_effects()))
            | (kind::LOWER * u8::from(lower))
    }
}
