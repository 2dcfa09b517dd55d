//! Our own state format, which every later release must open.
//!
//! After the magic come sections: a four-letter tag, a little-endian `u32` length, the body, and
//! padding to a multiple of eight. Readers skip tags that they do not know, so a release may add
//! sections; only a change that older readers must refuse raises the format number.

use super::machine::Extras;
use super::picture::Rgb;
use super::{Cartridge, Error, Result, Speed, TIMING_VERSION};

pub const MAGIC: &[u8; 8] = b"CLANKIE\x1a";
const FORMAT: u32 = 1;

pub type Tag = &'static [u8; 4];
/// The format number, the timing version (`u32` each), the cartridge's SHA-1, and 1 for turbo.
const HEAD: Tag = b"head";
pub const RAW: Tag = b"mgba";
pub const EXTRAS: Tag = b"more";
pub const SAVE: Tag = b"save";
/// Seconds (`u32`) by which the cartridge's clock leads the frame count's, if it does.
pub const CLOCK: Tag = b"time";
pub const PICTURE: Tag = b"pict";
const END: Tag = b"end.";

pub struct Writer(Vec<u8>);

impl Writer {
    pub fn new(cartridge: &Cartridge, speed: Speed, capacity: usize) -> Self {
        let mut writer = Self(Vec::with_capacity(capacity));
        writer.0.extend(MAGIC);
        writer.section(HEAD, |out| {
            out.extend(FORMAT.to_le_bytes());
            out.extend(TIMING_VERSION.to_le_bytes());
            out.extend(cartridge.sha1());
            out.push(u8::from(speed == Speed::Turbo));
        });
        writer
    }

    pub fn section<T>(&mut self, tag: Tag, append_body: impl FnOnce(&mut Vec<u8>) -> T) -> T {
        let out = &mut self.0;
        out.extend(tag);
        out.extend([0; 4]);
        let start = out.len();
        let result = append_body(out);
        let length = (out.len() - start) as u32;
        out[start - 4..start].copy_from_slice(&length.to_le_bytes());
        out.resize(out.len().next_multiple_of(8), 0);
        result
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.section(END, |_| {});
        self.0
    }
}

pub struct State<'a> {
    pub sha1: &'a [u8],
    pub raw: &'a [u8],
    pub extras: Option<&'a Extras>,
    pub save: &'a [u8],
    pub clock_lead: u32,
    pub picture: &'a Rgb,
}

impl<'a> State<'a> {
    /// `sections` is what follows the magic.
    pub fn read(mut sections: &'a [u8]) -> Result<Self> {
        let mut found = Vec::new();
        loop {
            match next_section(&mut sections).ok_or_else(|| Error::state("it is cut short"))? {
                (tag, _) if tag == END => break,
                section => found.push(section),
            }
        }
        let damaged = || Error::state("it is damaged");
        let section = |tag: Tag| {
            found.iter().find(|(name, _)| name == tag).map(|&(_, body)| body).ok_or_else(damaged)
        };
        let head = section(HEAD)?;
        if u32::from_le_bytes(*head.first_chunk().ok_or_else(damaged)?) > FORMAT {
            return Err(Error::state("it needs a newer Clankie"));
        }
        Ok(Self {
            sha1: head.get(8..28).ok_or_else(damaged)?,
            raw: section(RAW)?,
            extras: section(EXTRAS).ok().and_then(<[u8]>::first_chunk),
            save: section(SAVE)?,
            clock_lead: section(CLOCK)
                .map_or(Ok(0), |body| body.try_into().map(u32::from_le_bytes))
                .map_err(|_| damaged())?,
            picture: section(PICTURE)?.try_into().map_err(|_| damaged())?,
        })
    }
}

pub fn next_section<'a>(sections: &mut &'a [u8]) -> Option<(&'a [u8], &'a [u8])> {
    let tag = sections.split_off(..4)?;
    let length = u32::from_le_bytes(*sections.split_off(..4)?.first_chunk()?) as usize;
    Some((tag, &sections.split_off(..length.checked_next_multiple_of(8)?)?[..length]))
}
