//! A cartridge image, held once however many emulators play it.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Write};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use memmap2::{Mmap, MmapMut, MmapOptions};
use sha1::{Digest, Sha1};
use sha2::Sha256;

use super::files::Kind;
use super::shortcuts::Shortcuts;
use super::{Error, Result, dumps};

/// The console's whole cartridge address space, and so the largest image.
pub const MAX_CARTRIDGE_SIZE: usize = 32 << 20;
const MAX_NATIVE_CODE: usize = 64 << 20;
const HEADER_SIZE: usize = 0xC0;
const NO_HEADER: &str = "it has no cartridge header";
/// Images of this size appear four times over.
const MIRRORED_SIZE: usize = 1 << 20;

#[derive(Clone)]
pub struct Cartridge {
    image: Arc<Image>,
    /// Of the file before it was untrimmed or unpadded. States that mGBA saved from it carry this.
    dump_crc32: u32,
}

struct Image {
    /// Nameless, so nothing else can change it. Emulators map it copy-on-write.
    file: File,
    view: Mmap,
    length: usize,
    crc32: u32,
    shortcuts: Shortcuts,
    native_code: gba_jit::Cache,
    sha1: [u8; 20],
    sha256: OnceLock<[u8; 32]>,
}

/// The images in use, so that opening one again shares its memory.
static OPEN: Mutex<Vec<Weak<Image>>> = Mutex::new(Vec::new());

impl Cartridge {
    /// Takes an image as people have it: in an archive, trimmed or padded.
    pub fn new(file: &[u8]) -> Result<Self> {
        let dump = Kind::Cartridge.unpack(file)?;
        let bytes = dumps::restore(&dump)?;
        check(&bytes).map_err(Error::Cartridge)?;
        let image = Image::shared(&bytes)?;
        let restored = matches!(bytes, Cow::Owned(_));
        Ok(Self { dump_crc32: if restored { crc32fast::hash(&dump) } else { image.crc32 }, image })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.image.view[..self.image.length]
    }

    pub fn sha1(&self) -> [u8; 20] {
        self.image.sha1
    }

    pub fn sha256(&self) -> [u8; 32] {
        *self.image.sha256.get_or_init(|| Sha256::digest(self.bytes()).into())
    }

    pub fn title(&self) -> String {
        header_text(&self.bytes()[0xA0..0xAC])
    }

    /// The four-letter game code, such as `BPRE`.
    pub fn code(&self) -> String {
        header_text(&self.bytes()[0xAC..0xB0])
    }

    pub(super) fn crc32(&self) -> u32 {
        self.image.crc32
    }

    /// Whether a state with this checksum of its cartridge was saved from this one.
    pub(super) fn has_crc32(&self, crc32: u32) -> bool {
        [self.image.crc32, self.dump_crc32].contains(&crc32)
    }

    pub(super) fn shortcuts(&self) -> &Shortcuts {
        &self.image.shortcuts
    }

    pub(super) fn native_code(&self) -> &gba_jit::Cache {
        &self.image.native_code
    }

    /// As much of the address space as the image answers for, by mGBA's rules.
    pub(super) fn visible(&self) -> &[u8] {
        &self.image.view[..match self.image.length {
            MIRRORED_SIZE => 4 * MIRRORED_SIZE,
            length if length.is_power_of_two() => length,
            _ => MAX_CARTRIDGE_SIZE,
        }]
    }

    /// The address space for one emulator, whose clock and debug port write to it.
    pub(super) fn map_private(&self) -> io::Result<MmapMut> {
        // SAFETY: the file has no name and is never written after `Image::new`.
        unsafe { MmapOptions::new().map_copy(&self.image.file) }
    }
}

impl Image {
    fn shared(bytes: &[u8]) -> io::Result<Arc<Self>> {
        let mut open = OPEN.lock().unwrap_or_else(PoisonError::into_inner);
        open.retain(|image| image.strong_count() > 0);
        let mut images = open.iter().filter_map(Weak::upgrade);
        if let Some(same) = images.find(|image| image.view[..image.length] == *bytes) {
            return Ok(same);
        }
        let image = Arc::new(Self::new(bytes)?);
        open.push(Arc::downgrade(&image));
        Ok(image)
    }

    fn new(bytes: &[u8]) -> io::Result<Self> {
        let mut file = nameless_file()?;
        for _ in 0..if bytes.len() == MIRRORED_SIZE { 4 } else { 1 } {
            file.write_all(bytes)?;
        }
        file.set_len(MAX_CARTRIDGE_SIZE as u64)?;
        // SAFETY: the file has no name and is not written from here on.
        let view = unsafe { Mmap::map(&file)? };
        let crc32 = crc32fast::hash(bytes);
        Ok(Self {
            file,
            view,
            length: bytes.len(),
            crc32,
            shortcuts: Shortcuts::find(bytes, crc32),
            native_code: gba_jit::Cache::new(MAX_NATIVE_CODE),
            sha1: Sha1::digest(bytes).into(),
            sha256: OnceLock::new(),
        })
    }
}

#[cfg(target_os = "linux")]
fn nameless_file() -> io::Result<File> {
    Ok(rustix::fs::memfd_create("cartridge", rustix::fs::MemfdFlags::CLOEXEC)?.into())
}

#[cfg(not(target_os = "linux"))]
fn nameless_file() -> io::Result<File> {
    tempfile::tempfile()
}

/// A header field as printable text.
pub(super) fn header_text(field: &[u8]) -> String {
    let text = field.iter().take_while(|&&byte| byte != 0);
    text.map(|&byte| if (b' '..=b'~').contains(&byte) { char::from(byte) } else { '?' }).collect()
}

fn check(bytes: &[u8]) -> std::result::Result<(), String> {
    let length = bytes.len();
    let Some(header) = bytes.first_chunk::<HEADER_SIZE>() else {
        return Err(format!("{length} bytes is shorter than a header"));
    };
    // Homebrew whose header was never filled in has neither the logo nor the fixed byte.
    let is_filled_in_or_blank = header[0xB2] == 0x96 || header[4..0xA0].iter().all(|&it| it == 0);
    let [low, middle, high, 0xEA, ..] = *header else { return Err(NO_HEADER.into()) };
    let entry = 8 + 4 * (i32::from_le_bytes([0, low, middle, high]) >> 8);
    if !is_filled_in_or_blank {
        Err(NO_HEADER.into())
    } else if entry >= length as i32 {
        Err(format!("it is cut short, with {length} bytes and code that starts at {entry}"))
    } else {
        Ok(())
    }
}
