//! Lays a line's backgrounds and sprites over one another, and gives the result its colours.

use super::band::{BACKDROP, Colours, Effect, SPRITES, Scene, Span};
use super::sprites::Sprites;
use super::tiles::Strip;
use super::{PADDED, WIDTH, kind};

#[derive(Clone, Copy)]
#[repr(C, align(32))]
struct Plane {
    colours: [u8; PADDED],
    kinds: [u8; PADDED],
}

pub struct Line {
    top: Plane,
    /// What lies directly beneath. Kept only if `has_effects`.
    under: Plane,
    /// Whether a pixel may be other than its palette's colour.
    has_effects: bool,
    /// Whether a pixel may be other than a plain one of a background.
    has_kinds: bool,
}

impl Line {
    const BLANK: Plane = Plane { colours: [0; PADDED], kinds: [0; PADDED] };
    pub const EMPTY: Self =
        Self { top: Self::BLANK, under: Self::BLANK, has_effects: false, has_kinds: false };

    #[inline(always)]
    pub fn compose(
        &mut self,
        scene: &Scene,
        span: &Span,
        strips: &[Strip; 4],
        sprites: &Sprites,
        y: usize,
    ) {
        let late = if scene.fades(span) { kind::FADES_LATE } else { 0 };
        let shown = |layer: &&super::band::Layer| span.shows(1 << layer.index);
        let mixed = scene.effect == Effect::Mix && scene.uppers & 0xF != 0;
        self.has_effects = sprites.any_kind & (kind::UPPER | late) != 0
            || mixed
                && scene.layers().iter().filter(shown).any(|layer| {
                    scene.kind(1 << layer.index, span) & kind::UPPER != 0
                        && strips[layer.index].line(layer, y).is_some()
                });
        let mut waiting = if span.shows(SPRITES) { sprites.priorities } else { 0 };
        self.has_kinds = waiting != 0 || self.has_effects || scene.fades(span);
        self.top.colours = [0; PADDED];
        if self.has_kinds {
            self.top.kinds = [scene.kind(BACKDROP, span); PADDED];
        }
        for layer in scene.layers().iter().filter(shown) {
            if let Some(colours) = strips[layer.index].line(layer, y) {
                self.add_sprites(sprites, &mut waiting, layer.priority() + 1);
                let kind = scene.kind(1 << layer.index, span);
                self.add(|x| (colours[x] & 0xF != 0, colours[x], kind));
            }
        }
        self.add_sprites(sprites, &mut waiting, 0);
    }

    /// Adds those of the `waiting` priorities that are not in front of `front`.
    #[inline(always)]
    fn add_sprites(&mut self, sprites: &Sprites, waiting: &mut u8, front: u8) {
        if *waiting >> front != 0 {
            let count = (waiting.ilog2() as u8 + 1 - front) << kind::PRIORITY_SHIFT;
            let first = front << kind::PRIORITY_SHIFT;
            let Sprites { colours, kinds, .. } = sprites;
            self.add(|x| (kinds[x].wrapping_sub(first) < count, colours[x], kinds[x]));
            *waiting &= (1 << front) - 1;
        }
    }

    /// `pixel` gives whether there is one, its colour and its kind.
    #[inline(always)]
    fn add(&mut self, pixel: impl Fn(usize) -> (bool, u8, u8)) {
        let Self { top, under, has_effects, has_kinds } = self;
        if !*has_kinds {
            for x in 0..PADDED {
                let (opaque, colour, _) = pixel(x);
                top.colours[x] = pick(opaque, colour, top.colours[x]);
            }
            return;
        }
        if *has_effects {
            for x in 0..PADDED {
                let opaque = pixel(x).0;
                under.colours[x] = pick(opaque, top.colours[x], under.colours[x]);
                under.kinds[x] = pick(opaque, top.kinds[x], under.kinds[x]);
            }
        }
        for x in 0..PADDED {
            let (opaque, colour, kind) = pixel(x);
            top.colours[x] = pick(opaque, colour, top.colours[x]);
            top.kinds[x] = pick(opaque, kind, top.kinds[x]);
        }
    }

    #[inline(always)]
    pub fn paint(&self, colours: &Colours, scene: &Scene, span: &Span, row: &mut [u8; 3 * WIDTH]) {
        if !self.has_kinds {
            return write(row, span, |x| colours[usize::from(self.top.colours[x])]);
        }
        let entries = self.top.entries(|_, kind| kind);
        if !self.has_effects {
            return write(row, span, |x| colours[usize::from(entries[x]) % 1024]);
        }
        // Beneath a sprite only the backdrop fades.
        let beneath =
            self.under.entries(|colour, kind| pick(colour == 0, kind, kind & !kind::FADED));
        let (mut pixels, mut below) = ([[0; 4]; WIDTH], [[0; 4]; WIDTH]);
        let (kinds, [upper, lower, fade]) = (&self.top.kinds, scene.weights);
        for x in 0..WIDTH {
            pixels[x] = colours[usize::from(entries[x]) % 1024].to_le_bytes();
        }
        // All ones where the pixels mix.
        let mut mixes = [0u32; WIDTH];
        for (x, mixes) in mixes.iter_mut().enumerate() {
            let both = (kinds[x] / kind::UPPER) & (self.under.kinds[x] / kind::LOWER) & 1;
            *mixes = u32::from(both).wrapping_neg();
            below[x] = colours[usize::from(beneath[x]) % 1024].to_le_bytes();
        }
        for (below, &above) in below.as_flattened_mut().iter_mut().zip(pixels.as_flattened()) {
            *below = ((u16::from(above) * upper + u16::from(*below) * lower) / 16).min(0xFF) as u8;
        }
        let mut result = [0; WIDTH];
        for (x, result) in result.iter_mut().enumerate() {
            *result =
                u32::from_le_bytes(below[x]) & mixes[x] | u32::from_le_bytes(pixels[x]) & !mixes[x];
        }
        if scene.fades(span) {
            for (x, pixel) in result.iter_mut().enumerate() {
                let is_late = kinds[x] & kind::FADES_LATE != 0 && mixes[x] == 0;
                *pixel = pick(is_late, faded(*pixel, scene.effect, fade.into()), *pixel);
            }
        }
        write(row, span, |x| result[x]);
    }
}

impl Plane {
    /// Each pixel's place in [`Colours`].
    #[inline(always)]
    fn entries(&self, kind: impl Fn(u8, u8) -> u8) -> [u16; WIDTH] {
        let mut entries = [0; WIDTH];
        for (x, entry) in entries.iter_mut().enumerate() {
            let palette = kind(self.colours[x], self.kinds[x]) & (kind::SPRITE | kind::FADED);
            *entry = u16::from_le_bytes([self.colours[x], palette]);
        }
        entries
    }
}

/// Both values are worked out beforehand, so that no branch is left.
#[inline(always)]
fn pick<T>(condition: bool, yes: T, no: T) -> T {
    std::hint::select_unpredictable(condition, yes, no)
}

/// Each channel is worked out in place, which rounds as mGBA does.
#[inline(always)]
fn faded(colour: u32, effect: Effect, weight: u32) -> u32 {
    let channel = |mask: u32| {
        let level = colour & mask;
        let brighter = level + (mask - level) * weight / 16;
        pick(effect == Effect::Brighten, brighter, level - level * weight / 16) & mask
    };
    channel(0xFF) | channel(0xFF00) | channel(0xFF_0000)
}

#[inline(always)]
fn write(row: &mut [u8; 3 * WIDTH], span: &Span, colour: impl Fn(usize) -> u32) {
    // What is written beyond a pixel or a span is overwritten by the next.
    const RUN: usize = 16;
    let mut x = span.pixels.start;
    while x < span.pixels.end.min(WIDTH - RUN) {
        let bytes = &mut row[3 * x..][..=3 * RUN];
        for at in 0..RUN {
            bytes[3 * at..][..4].copy_from_slice(&colour(x + at).to_le_bytes());
        }
        x += RUN;
    }
    if x < span.pixels.end {
        for x in x..WIDTH - 1 {
            row[3 * x..][..4].copy_from_slice(&colour(x).to_le_bytes());
        }
        row[3 * (WIDTH - 1)..].copy_from_slice(&colour(WIDTH - 1).to_le_bytes()[..3]);
    }
}
