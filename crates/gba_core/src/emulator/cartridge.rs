//! A cartridge image, held once however many emulators play it.

use std::fs::File;
use std::io::{self, Write};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use memmap2::{Mmap, MmapMut, MmapOptions};
use sha1::{Digest, Sha1};
use sha2::Sha256;

use super::shortcuts::Shortcuts;
use super::{Error, Result};

/// The console's whole cartridge address space, and so the largest image.
pub const MAX_CARTRIDGE_SIZE: usize = 32 << 20;
const MAX_NATIVE_CODE: usize = 64 << 20;
const HEADER_SIZE: usize = 0xC0;
/// Images of this size appear four times over.
const MIRRORED_SIZE: usize = 1 << 20;

#[derive(Clone)]
pub struct Cartridge(Arc<Image>);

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
    pub fn new(bytes: &[u8]) -> Result<Self> {
        check(bytes).map_err(Error::Cartridge)?;
        let mut open = OPEN.lock().unwrap_or_else(PoisonError::into_inner);
        open.retain(|image| image.strong_count() > 0);
        let mut cartridges = open.iter().filter_map(Weak::upgrade).map(Self);
        if let Some(same) = cartridges.find(|cartridge| cartridge.bytes() == bytes) {
            return Ok(same);
        }
        let image = Arc::new(Image::new(bytes)?);
        open.push(Arc::downgrade(&image));
        Ok(Self(image))
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0.view[..self.0.length]
    }

    pub fn sha1(&self) -> [u8; 20] {
        self.0.sha1
    }

    pub fn sha256(&self) -> [u8; 32] {
        *self.0.sha256.get_or_init(|| Sha256::digest(self.bytes()).into())
    }

    pub fn title(&self) -> String {
        header_text(&self.bytes()[0xA0..0xAC])
    }

    /// The four-letter game code, such as `BPRE`.
    pub fn code(&self) -> String {
        header_text(&self.bytes()[0xAC..0xB0])
    }

    pub(super) fn crc32(&self) -> u32 {
        self.0.crc32
    }

    pub(super) fn shortcuts(&self) -> &Shortcuts {
        &self.0.shortcuts
    }

    pub(super) fn native_code(&self) -> &gba_jit::Cache {
        &self.0.native_code
    }

    /// As much of the address space as the image answers for, by mGBA's rules.
    pub(super) fn visible(&self) -> &[u8] {
        &self.0.view[..match self.0.length {
            MIRRORED_SIZE => 4 * MIRRORED_SIZE,
            length if length.is_power_of_two() => length,
            _ => MAX_CARTRIDGE_SIZE,
        }]
    }

    /// The address space for one emulator, whose clock and debug port write to it.
    pub(super) fn map_private(&self) -> io::Result<MmapMut> {
        // SAFETY: the file has no name and is never written after `Image::new`.
        unsafe { MmapOptions::new().map_copy(&self.0.file) }
    }
}

impl Image {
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
    let has = |offset, mark: &[u8]| bytes.get(offset..).is_some_and(|rest| rest.starts_with(mark));
    let starts_with_a_branch = has(3, &[0xEA]);
    // Homebrew whose header was never filled in has neither the logo nor the fixed byte.
    let blank_logo = bytes.get(4..0xA0).is_some_and(|logo| logo.iter().all(|&byte| byte == 0));
    Err(match bytes.len() {
        0 => "it is empty".into(),
        _ if has(0x104, &[0xCE, 0xED, 0x66, 0x66]) => "it is for the original Game Boy".into(),
        _ if has(0x15C, &[0x56, 0xCF]) && !starts_with_a_branch => "it is for the DS".into(),
        _ if has(0, b"PK\x03\x04") => "it is a zip archive".into(),
        length if length < HEADER_SIZE => format!("{length} bytes is shorter than a header"),
        length if length > MAX_CARTRIDGE_SIZE => "it is larger than 32 MiB".into(),
        _ if starts_with_a_branch && (has(0xB2, &[0x96]) || blank_logo) => return Ok(()),
        _ => "it has no cartridge header".into(),
    })
}
