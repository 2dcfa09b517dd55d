//! The known games' images, so that a trimmed or padded dump becomes the image itself.

use std::borrow::Cow;
use std::sync::LazyLock;

use super::{Error, Result};
use crate::editions::Edition;

pub static PRACTICE_IMAGE: &[u8] = include_bytes!("../../../../python/clankie/practice.gba");
/// The header and the pointers after it, which differ in a hack that was compiled afresh.
const START_SIZE: usize = 0x200;

#[derive(Clone)]
struct Dump {
    name: String,
    crc32: u32,
    start_crc32: u32,
    /// From `used` to `size` there is only `fill`.
    used: usize,
    size: usize,
    fill: u8,
}

impl From<&Edition> for Dump {
    fn from(edition: &Edition) -> Self {
        let &Edition { crc32, start_crc32, used, .. } = edition;
        let (size, fill) = (Edition::SIZE, Edition::PADDING);
        Self { name: edition.name(), crc32, start_crc32, used, size, fill }
    }
}

static PRACTICE: LazyLock<Dump> = LazyLock::new(|| Dump {
    name: "the practice cartridge".to_owned(),
    crc32: crc32fast::hash(PRACTICE_IMAGE),
    start_crc32: crc32fast::hash(&PRACTICE_IMAGE[..START_SIZE]),
    used: without_padding(PRACTICE_IMAGE).len(),
    size: PRACTICE_IMAGE.len(),
    fill: 0,
});

/// The game code and the revision, from the header.
fn id(image: &[u8]) -> Option<([u8; 4], u8)> {
    Some((*image.get(0xAC..)?.first_chunk()?, *image.get(0xBC)?))
}

fn without_padding(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.iter().rposition(|byte| !matches!(byte, 0 | 0xFF)).map_or(0, |last| last + 1)]
}

/// The known game with this checksum.
pub fn name(crc32: u32) -> Option<String> {
    let practice = || (PRACTICE.crc32 == crc32).then(|| PRACTICE.name.clone());
    Edition::with_crc32(crc32).map(Edition::name).or_else(practice)
}

/// The known image that `file` is a dump of, or else `file`.
pub fn restore(file: &[u8]) -> Result<Cow<'_, [u8]>> {
    let practice = || (id(file) == id(PRACTICE_IMAGE)).then(|| PRACTICE.clone());
    let Some(dump) = Edition::claimed_by(file).map(Dump::from).or_else(practice) else {
        return Ok(file.into());
    };
    if file.get(..START_SIZE).is_some_and(|start| crc32fast::hash(start) != dump.start_crc32)
        || file.len() == dump.size && file[dump.used..].iter().all(|&byte| byte == dump.fill)
    {
        return Ok(file.into());
    }
    // What lies past the chip's end is a mirror, or whatever the dumper read from an open bus.
    let content = without_padding(&file[..file.len().min(dump.size)]);
    if content.len() <= dump.used {
        let mut image = content.to_vec();
        // Trimmers take the zeros that end the content too.
        image.resize(dump.used, 0);
        image.resize(dump.size, dump.fill);
        if crc32fast::hash(&image) == dump.crc32 {
            return Ok(image.into());
        }
    }
    if file.len() < dump.used {
        let (name, length, used) = (dump.name, file.len(), dump.used);
        return Err(Error::Cartridge(format!(
            "it is {name} cut short, with {length} bytes of {used}"
        )));
    }
    Ok(file.into())
}
