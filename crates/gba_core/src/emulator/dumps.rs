//! The known games' images, so that a trimmed or padded dump becomes the image itself.

use std::borrow::Cow;
use std::sync::LazyLock;

use super::{Error, Result};

pub static PRACTICE_IMAGE: &[u8] = include_bytes!("../../../../python/clankie/practice.gba");
/// The header and the pointers after it, which differ in a hack that was compiled afresh.
const START_SIZE: usize = 0x200;

#[derive(Clone, Copy)]
struct Dump {
    name: &'static str,
    /// The game code and the revision, from the header.
    id: ([u8; 4], u8),
    crc32: u32,
    start_crc32: u32,
    /// From `used` to `size` there is only `fill`.
    used: usize,
    size: usize,
    fill: u8,
}

impl Dump {
    const fn game(name: &'static str, id: ([u8; 4], u8), crc32: [u32; 2], used: usize) -> Self {
        let [crc32, start_crc32] = crc32;
        Self { name, id, crc32, start_crc32, used, size: 16 << 20, fill: 0xFF }
    }
}

const GAMES: [Dump; 5] = [
    Dump::game("FireRed 1.0", (*b"BPRE", 0), [0xDD88_761C, 0x1599_9AC8], 0x00EB_0B20),
    Dump::game("FireRed 1.1", (*b"BPRE", 1), [0x84EE_4776, 0x741A_81EA], 0x00EB_0B20),
    Dump::game("LeafGreen 1.0", (*b"BPGE", 0), [0xD69C_96CC, 0xE3CF_EE17], 0x00EB_0E14),
    Dump::game("LeafGreen 1.1", (*b"BPGE", 1), [0xDAFF_ECEC, 0x9FCF_9320], 0x00EB_0E14),
    Dump::game("Emerald", (*b"BPEE", 0), [0x1F1C_08FB, 0x02C5_3277], 0x00E3_CF64),
];

static PRACTICE: LazyLock<Dump> = LazyLock::new(|| Dump {
    name: "the practice cartridge",
    id: id(PRACTICE_IMAGE).expect("a header"),
    crc32: crc32fast::hash(PRACTICE_IMAGE),
    start_crc32: crc32fast::hash(&PRACTICE_IMAGE[..START_SIZE]),
    used: without_padding(PRACTICE_IMAGE).len(),
    size: PRACTICE_IMAGE.len(),
    fill: 0,
});

fn find(is_it: impl Fn(&Dump) -> bool) -> Option<Dump> {
    GAMES.into_iter().find(&is_it).or_else(|| Some(*PRACTICE).filter(is_it))
}

fn id(image: &[u8]) -> Option<([u8; 4], u8)> {
    Some((*image.get(0xAC..)?.first_chunk()?, *image.get(0xBC)?))
}

fn without_padding(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.iter().rposition(|byte| !matches!(byte, 0 | 0xFF)).map_or(0, |last| last + 1)]
}

/// The known game with this checksum.
pub fn name(crc32: u32) -> Option<&'static str> {
    find(|dump| dump.crc32 == crc32).map(|dump| dump.name)
}

/// The known image that `file` is a dump of, or else `file`.
pub fn restore(file: &[u8]) -> Result<Cow<'_, [u8]>> {
    let Some(dump) = find(|dump| Some(dump.id) == id(file)) else { return Ok(file.into()) };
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
