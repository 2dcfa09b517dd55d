//! One picture of the screen.

use std::io::Cursor;

pub const WIDTH: usize = 240;
pub const HEIGHT: usize = 160;
pub const PICTURE_SIZE: usize = WIDTH * HEIGHT * 3;

/// Rows of red, green and blue bytes.
pub type Rgb = [u8; PICTURE_SIZE];

#[derive(Clone)]
pub struct Picture(Box<Rgb>);

impl Picture {
    /// The screen of a console that has drawn nothing yet.
    pub fn white() -> Self {
        Self(vec![0xFF; PICTURE_SIZE].try_into().expect("the size of a picture"))
    }

    /// `None` unless it is a whole picture of the screen's size.
    pub fn from_png(file: &[u8]) -> Option<Self> {
        let mut reader = png::Decoder::new(Cursor::new(file)).read_info().ok()?;
        let fits = reader.info().size() == (WIDTH as u32, HEIGHT as u32)
            && reader.output_color_type() == (png::ColorType::Rgb, png::BitDepth::Eight);
        let mut picture = fits.then(Self::white)?;
        reader.next_frame(picture.rgb_mut()).ok()?;
        Some(picture)
    }

    pub fn rgb(&self) -> &Rgb {
        &self.0
    }

    pub fn rgb_mut(&mut self) -> &mut Rgb {
        &mut self.0
    }

    /// XXH3 of the RGB bytes. Journals record it, so it can never change.
    pub fn digest(&self) -> u64 {
        xxhash_rust::xxh3::xxh3_64(self.rgb())
    }
}

pub fn encode_png(rgb: &Rgb) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, WIDTH as u32, HEIGHT as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    let written = encoder.write_header().and_then(|mut body| body.write_image_data(rgb));
    written.expect("a picture fits its header, and memory takes every write");
    file
}
