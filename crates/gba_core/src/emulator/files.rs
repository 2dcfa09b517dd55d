//! The files that users bring: their limits, the archives they come in, and what is mistaken for
//! them. Contents decide, and names only pick a member of a zip archive.

use std::borrow::Cow;
use std::io::Read;

use flate2::bufread::{DeflateDecoder, MultiGzDecoder, ZlibDecoder};
use rawzip::{CompressionMethod, ZipArchive, ZipFileHeaderRecord};

use super::cartridge::MAX_CARTRIDGE_SIZE;
use super::save::MAX_SAVE_SIZE;
use super::{Error, Result, foreign, state};

/// The largest archive, and so the largest file of any kind.
pub const MAX_FILE_SIZE: usize = 64 << 20;
const MAX_STATE_SIZE: usize = 8 << 20;
const MAX_SAVE_FILE_SIZE: usize = 1 << 20;
/// How many of an archive's members an error names.
const NAMED: usize = 3;
/// RetroArch's compression of saves and states.
const RZIP: &[u8] = b"#RZIPv\x01#";
const RZIP_ZSTD: &[u8] = b"#RZIPv\x02#";
const RZIP_HEADER_SIZE: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Cartridge,
    State,
    Save,
}

impl Kind {
    /// What `file` holds, out of its archive if it is one.
    pub fn unpack(self, file: &[u8]) -> Result<Cow<'_, [u8]>> {
        let unpacked = match file {
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => self.open(file, Self::unzip)?,
            [0x1F, 0x8B, 8, ..] => self.open(file, Self::gunzip)?,
            _ if file.starts_with(RZIP) => self.open(file, Self::unrzip)?,
            _ => Cow::Borrowed(file),
        };
        if let Some(other) = self.mistaken_for(&unpacked) {
            return Err(self.error(format!("it is {other}")));
        }
        if unpacked.len() > self.limit() {
            return Err(self.error(format!("it is larger than {} MiB", self.limit() >> 20)));
        }
        Ok(unpacked)
    }

    fn error(self, cause: impl Into<String>) -> Error {
        match self {
            Self::Cartridge => Error::Cartridge(cause.into()),
            Self::State => Error::State(cause.into()),
            Self::Save => Error::Save(cause.into()),
        }
    }

    fn limit(self) -> usize {
        match self {
            Self::Cartridge => MAX_CARTRIDGE_SIZE,
            Self::State => MAX_STATE_SIZE,
            Self::Save => MAX_SAVE_FILE_SIZE,
        }
    }

    fn has_extension(self, extension: &str) -> bool {
        match self {
            Self::Cartridge => matches!(extension, "gba" | "agb" | "bin"),
            Self::State => matches!(extension.trim_end_matches(char::is_numeric), "ss" | "state"),
            Self::Save => matches!(extension, "sav" | "srm" | "gsv"),
        }
    }

    fn mistaken_for(self, file: &[u8]) -> Option<&'static str> {
        let has = |at, mark: &[u8]| file.get(at..).is_some_and(|rest| rest.starts_with(mark));
        let starts_with_a_branch = has(3, &[0xEA]);
        let is_state = has(0, state::MAGIC) || foreign::is_state(file);
        // One good file in 65,536 has a mark of two bytes by chance.
        let looks_right = match self {
            Self::Cartridge => starts_with_a_branch,
            Self::State => is_state,
            Self::Save => file.len() <= MAX_SAVE_SIZE,
        };
        Some(match () {
            () if file.is_empty() => "empty",
            () if has(0x104, &[0xCE, 0xED, 0x66, 0x66]) => "for the original Game Boy",
            () if has(0x15C, &[0x56, 0xCF]) && !looks_right => "for the DS",
            () if has(0, b"7z\xBC\xAF") => "a 7z archive: unpack it first",
            () if has(0, b"Rar!\x1A") => "a RAR archive: unpack it first",
            () if has(0, b"PK\x03\x04") => "a zip archive in another archive: unpack it first",
            () if has(0, b"\x1F\x8B\x08") => "a gzip file in another archive: unpack it first",
            () if has(0, b"\xFD7zXZ\0") => "an xz archive: unpack it first",
            () if has(0, b"BZh") && has(4, b"1AY&SY") => "a bzip2 archive: unpack it first",
            () if has(0, b"\x28\xB5\x2F\xFD") => "a zstd archive: unpack it first",
            () if has(0x101, b"ustar") => "a tar archive: unpack it first",
            () if has(0, RZIP) => "a file of RetroArch's in another archive: unpack it first",
            () if has(0, RZIP_ZSTD) => {
                "in RetroArch's zstd form: switch off its compression of saves and states, under \
                 Settings > Saving, and save again"
            }
            () if has(0, b"NocashGbaBackup") => {
                "a NO$GBA save: set its SAV/SNA File Format to Raw, and save again"
            }
            () if !looks_right && foreign::is_visual_boy_advances(file) => {
                foreign::VISUAL_BOY_ADVANCE
            }
            () if has(0, b"PATCH") || has(0, b"UPS1") || has(0, b"BPS1") => {
                "a patch: apply it to its cartridge first"
            }
            () if has(4, b"SharkPortSave") => "a GameShark save: convert it to a .sav with mGBA",
            () if starts_with_a_branch && has(0xB2, &[0x96]) && !looks_right => "a cartridge",
            () if is_state && self != Self::State => "a state",
            () => return None,
        })
    }

    fn open(
        self,
        archive: &[u8],
        extract: fn(Self, &[u8], &mut Vec<u8>) -> Result<()>,
    ) -> Result<Cow<'static, [u8]>> {
        if archive.len() > MAX_FILE_SIZE {
            let limit = MAX_FILE_SIZE >> 20;
            return Err(self.error(format!("it is an archive larger than {limit} MiB")));
        }
        let mut contents = Vec::new();
        extract(self, archive, &mut contents).map(|()| contents.into())
    }

    fn damaged(self) -> Error {
        self.error("it is an archive that is damaged or cut short")
    }

    /// Stops one byte past the limit, whatever size the archive claims.
    fn append(self, reader: impl Read, contents: &mut Vec<u8>) -> Result<()> {
        let room = self.limit() + 1 - contents.len();
        let read = reader.take(room as u64).read_to_end(contents);
        read.map(drop).map_err(|_| self.damaged())
    }

    fn gunzip(self, archive: &[u8], contents: &mut Vec<u8>) -> Result<()> {
        self.append(MultiGzDecoder::new(archive), contents)
    }

    /// After the header, which ends with the whole size, each chunk is a length and zlib data.
    fn unrzip(self, archive: &[u8], contents: &mut Vec<u8>) -> Result<()> {
        let cut = || self.damaged();
        let (header, mut chunks) = archive.split_at_checked(RZIP_HEADER_SIZE).ok_or_else(cut)?;
        let size = u64::from_le_bytes(*header.last_chunk().ok_or_else(cut)?);
        // Real chunks hold 128 KiB, and each costs a decoder.
        for _ in 0..=self.limit() >> 10 {
            if contents.len() as u64 == size || contents.len() > self.limit() {
                return Ok(());
            }
            let (length, rest) = chunks.split_first_chunk().ok_or_else(cut)?;
            chunks = rest;
            let chunk = chunks.split_off(..u32::from_le_bytes(*length) as usize).ok_or_else(cut)?;
            self.append(ZlibDecoder::new(chunk), contents)?;
        }
        Err(cut())
    }

    fn unzip(self, archive: &[u8], contents: &mut Vec<u8>) -> Result<()> {
        let archive = ZipArchive::from_slice(archive).map_err(|_| self.damaged())?;
        let members: std::result::Result<_, _> = archive.entries().collect();
        let member = self.pick(members.map_err(|_| self.damaged())?)?;
        if member.flags().is_encrypted() {
            return Err(self.error("it is a zip archive with a password: unpack it first"));
        }
        let entry = archive.get_entry(member.wayfinder()).map_err(|_| self.damaged())?;
        match member.compression_method() {
            CompressionMethod::STORE => self.append(entry.verifying_reader(entry.data()), contents),
            CompressionMethod::DEFLATE => {
                self.append(entry.verifying_reader(DeflateDecoder::new(entry.data())), contents)
            }
            method => {
                Err(self
                    .error(format!("it is a zip archive of compression {method}: unpack it first")))
            }
        }
    }

    /// The only member of this kind, or else the only member.
    fn pick(self, mut members: Vec<ZipFileHeaderRecord<'_>>) -> Result<ZipFileHeaderRecord<'_>> {
        // macOS adds a `._name` for each file, and other hidden ones.
        members.retain(|member| !member.is_dir() && !name(member).starts_with('.'));
        let fits = |member: &ZipFileHeaderRecord| {
            let name = name(member).to_lowercase();
            name.rsplit_once('.').is_some_and(|(_, extension)| self.has_extension(extension))
        };
        let any_fits = members.iter().any(fits);
        members.retain(|member| !any_fits || fits(member));
        let names: Vec<_> =
            members.iter().take(NAMED).map(|it| format!("{:?}", name(it))).collect();
        let names = names.join(", ") + if members.len() > NAMED { ", ..." } else { "" };
        match members.len() {
            1 => Ok(members.remove(0)),
            0 => Err(self.error("it is an empty zip archive")),
            count if any_fits => {
                Err(self.error(format!("it is a zip archive of {count} ({names}): unpack one")))
            }
            _ => Err(self.error(format!("it is a zip archive with none in it, only {names}"))),
        }
    }
}

/// A member's name without its folders, and no longer than a file's name can be.
fn name<'a>(member: &ZipFileHeaderRecord<'a>) -> Cow<'a, str> {
    let path = member.file_path().as_bytes();
    let name = path.rsplit(|byte| b"/\\".contains(byte)).next().unwrap_or(path);
    String::from_utf8_lossy(&name[name.len().saturating_sub(255)..])
}
