//! The state files that mGBA itself writes: a PNG with private chunks, or a raw state and a table.
//! Under RetroArch the second comes in a wrapper.

use std::io::Read;

use flate2::read::ZlibDecoder;

use super::picture::Picture;
use super::raw::{RAW_SIZE, Raw};
use super::save::MAX_SAVE_SIZE;
use super::state::next_section;
use super::{Error, Result};

const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
const STATE_CHUNK: &[u8] = b"gbAs";
const RETROARCH_MAGIC: &[u8] = b"RASTATE\x01";
/// `EXTDATA_SAVEDATA`
const SAVE_TAG: u32 = 2;
const REMEDY: &str = "in its own emulator, save from the game's menu, and bring that save file";
pub const VISUAL_BOY_ADVANCE: &str = "a state of VisualBoyAdvance: load it there, save from the \
                                      game's menu, and bring that .sav as the save";

pub struct Foreign {
    pub raw: Vec<u8>,
    pub save: Vec<u8>,
    pub picture: Option<Picture>,
}

/// For telling a state from other kinds of file, some of which can start with any bytes.
pub fn is_state(file: &[u8]) -> bool {
    file.starts_with(RETROARCH_MAGIC)
        || file.starts_with(PNG_SIGNATURE) && memchr::memmem::find(file, STATE_CHUNK).is_some()
        || Raw::has_magic(file) && file.len() >= RAW_SIZE
}

/// It starts with a small version number, and then the cartridge's title and code.
pub fn is_visual_boy_advances(file: &[u8]) -> bool {
    let Some([1..=31, 0, 0, 0, name @ ..]) = file.first_chunk::<20>() else { return false };
    name[0].is_ascii_alphanumeric() && name.iter().all(|byte| matches!(byte, 0 | b' '..=b'~'))
}

impl Foreign {
    pub fn read(file: &[u8]) -> Result<Self> {
        if let Some(chunks) = file.strip_prefix(PNG_SIGNATURE) {
            return Ok(Self { picture: Picture::from_png(file), ..Self::from_chunks(chunks)? });
        }
        let wrapped = file.strip_prefix(RETROARCH_MAGIC);
        let file = wrapped.map_or(Ok(file), core_section)?;
        if Raw::has_magic(file) {
            return Self::from_raw(file);
        }
        Err(Error::state(match wrapped {
            _ if is_visual_boy_advances(file) => format!("it is {VISUAL_BOY_ADVANCE}"),
            Some(_) => format!("it is from another RetroArch core than mGBA: {REMEDY}"),
            None => format!("it is neither Clankie's nor mGBA's: {REMEDY}"),
        }))
    }

    fn from_chunks(mut chunks: &[u8]) -> Result<Self> {
        let (mut raw, mut save) = (None, None);
        loop {
            match next_chunk(&mut chunks).ok_or_else(cut_short)? {
                (STATE_CHUNK, body) => raw = Some(body),
                (b"gbAx", body) if body.starts_with(&SAVE_TAG.to_le_bytes()) => {
                    save = Some(body.get(8..).ok_or_else(cut_short)?);
                }
                (b"IEND", _) => break,
                _ => {}
            }
        }
        let raw = raw.ok_or_else(|| Error::state("it is a picture with no state in it"))?;
        let save = save.map(|save| inflate(save, MAX_SAVE_SIZE)).transpose()?;
        Ok(Self { raw: inflate(raw, RAW_SIZE)?, save: save.unwrap_or_default(), picture: None })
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

/// RetroArch's sections have the form of ours.
fn core_section(mut sections: &[u8]) -> Result<&[u8]> {
    let mut sections = std::iter::from_fn(|| next_section(&mut sections));
    sections.find_map(|(tag, body)| (tag == b"MEM ").then_some(body)).ok_or_else(cut_short)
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
