//! The state files that mGBA itself writes: a PNG with private chunks, or a raw state and a table.

use std::io::Read;

use flate2::read::ZlibDecoder;

use super::picture::Picture;
use super::raw::{RAW_SIZE, Raw};
use super::{Error, MAX_SAVE_SIZE, Result};

const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
/// `EXTDATA_SAVEDATA`
const SAVE_TAG: u32 = 2;

#[derive(Default)]
pub struct Foreign {
    pub raw: Vec<u8>,
    pub save: Vec<u8>,
    pub picture: Option<Picture>,
}

impl Foreign {
    pub fn read(file: &[u8]) -> Result<Self> {
        if let Some(chunks) = file.strip_prefix(PNG_SIGNATURE) {
            Ok(Self { picture: Picture::from_png(file), ..Self::from_chunks(chunks)? })
        } else if Raw::has_magic(file) {
            Self::from_raw(file)
        } else if file.is_empty() {
            Err(Error::state("it is empty"))
        } else {
            Err(Error::state("it is neither Clankie's nor mGBA's"))
        }
    }

    fn from_chunks(mut chunks: &[u8]) -> Result<Self> {
        let mut state = Self::default();
        loop {
            let (kind, body) = next_chunk(&mut chunks).ok_or_else(cut_short)?;
            match kind {
                b"gbAs" => state.raw = inflate(body, RAW_SIZE)?,
                b"gbAx" if body.starts_with(&SAVE_TAG.to_le_bytes()) => {
                    state.save = inflate(body.get(8..).ok_or_else(cut_short)?, MAX_SAVE_SIZE)?;
                }
                b"IEND" if state.raw.is_empty() => {
                    return Err(Error::state("it is a picture with no state in it"));
                }
                b"IEND" => return Ok(state),
                _ => {}
            }
        }
    }

    fn from_raw(file: &[u8]) -> Result<Self> {
        let (raw, table) = file.split_at_checked(RAW_SIZE).ok_or_else(cut_short)?;
        // Each entry is a tag, a size and an offset in the file; tag 0 ends the table.
        let entries = table.as_chunks::<16>().0.iter().map(|&entry| u128::from_le_bytes(entry));
        let mut entries = entries.take_while(|&entry| entry as u32 != 0);
        let save = match entries.find(|&entry| entry as u32 == SAVE_TAG) {
            Some(entry) => file
                .get((entry >> 64) as usize..)
                .and_then(|rest| rest.get(..(entry >> 32) as u32 as usize))
                .ok_or_else(cut_short)?,
            None => &[],
        };
        Ok(Self { raw: raw.to_vec(), save: save.to_vec(), picture: None })
    }
}

fn cut_short() -> Error {
    Error::state("it is cut short")
}

fn next_chunk<'a>(chunks: &mut &'a [u8]) -> Option<(&'a [u8], &'a [u8])> {
    let length = u32::from_be_bytes(*chunks.split_off(..4)?.first_chunk()?);
    let chunk = (chunks.split_off(..4)?, chunks.split_off(..length as usize)?);
    let _checksum = chunks.split_off(..4)?;
    Some(chunk)
}

fn inflate(packed: &[u8], limit: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(limit + 1);
    match ZlibDecoder::new(packed).take(limit as u64 + 1).read_to_end(&mut bytes) {
        Ok(length) if length <= limit => Ok(bytes),
        _ => Err(Error::state("its compressed data is damaged")),
    }
}
