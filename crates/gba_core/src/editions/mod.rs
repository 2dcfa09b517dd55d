//! One record for each commercial cartridge that is known. Whatever depends on which cartridge is
//! in the slot asks here.

mod records;
mod symbols;
mod table;

pub use records::EDITIONS;
pub use symbols::{Names, Symbols};
use table::Column;
pub use table::Mismatch;

/// A program that several games share. `games/gen3/engines/` has what sets each apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EngineId {
    Frlg,
    Emerald,
    Rs,
}

impl EngineId {
    /// The addresses of the engine's symbols, with a column for each of its editions.
    fn table(self) -> &'static str {
        match self {
            Self::Frlg => include_str!("tables/frlg.txt"),
            Self::Emerald => include_str!("tables/emerald.txt"),
            Self::Rs => include_str!("tables/rs.txt"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    English,
    French,
    German,
    Italian,
    Spanish,
}

impl Language {
    /// The last letter of the game code.
    const fn letter(self) -> u8 {
        match self {
            Self::English => b'E',
            Self::French => b'F',
            Self::German => b'D',
            Self::Italian => b'I',
            Self::Spanish => b'S',
        }
    }
}

/// What all the languages and revisions of a game share.
pub struct Version {
    /// As journals and the wire name the game.
    pub id: &'static str,
    pub name: &'static str,
    pub region: &'static str,
    /// The game code, without its letter for the language.
    pub code: [u8; 3],
    pub engine: EngineId,
}

/// One cartridge, as it was sold.
pub struct Edition {
    /// Names its column of addresses, and its files among the test data.
    pub key: &'static str,
    pub version: &'static Version,
    pub language: Language,
    pub revision: u8,
    pub sha1: &'static str,
    pub crc32: u32,
    /// Of the header and the pointers after it, which differ in a hack that was compiled afresh.
    pub start_crc32: u32,
    /// From here to the end of the chip there is only padding.
    pub used: usize,
    /// `gMain.hblankCallback`, for turbo's shortcut, or 0 to take none.
    pub hblank_callback: u32,
}

impl Edition {
    pub const SIZE: usize = 16 << 20;
    pub const PADDING: u8 = 0xFF;

    pub fn with_sha1(sha1: &[u8; 20]) -> Option<&'static Self> {
        let hex = sha1.map(|byte| format!("{byte:02x}")).concat();
        EDITIONS.iter().find(|edition| edition.sha1 == hex)
    }

    pub fn with_crc32(crc32: u32) -> Option<&'static Self> {
        EDITIONS.iter().find(|edition| edition.crc32 == crc32)
    }

    pub fn with_key(key: &str) -> Option<&'static Self> {
        EDITIONS.iter().find(|edition| edition.key == key)
    }

    /// The edition that an image's header claims to be, which a hack's does too.
    pub fn claimed_by(image: &[u8]) -> Option<&'static Self> {
        let (code, &revision) = (image.get(0xAC..0xB0)?, image.get(0xBC)?);
        EDITIONS.iter().find(|edition| {
            edition.version.code == code[..3]
                && edition.language.letter() == code[3]
                && edition.revision == revision
        })
    }

    /// The berry glitch: its count of days leaves the clock's first year out.
    pub fn skips_the_year_2000(&self) -> bool {
        let mended = if self.language == Language::English { 2 } else { 1 };
        matches!(self.version.id, "ruby" | "sapphire") && self.revision < mended
    }

    /// Such as `FireRed 1.1` or `FireRed (French)`. A release that was never revised has no number.
    pub fn name(&self) -> String {
        let release = |edition: &Self| (edition.version.id, edition.language);
        let revised = |other: &Self| release(other) == release(self) && other.revision > 0;
        let number = EDITIONS.iter().any(revised).then(|| format!(" 1.{}", self.revision));
        let name = format!("{}{}", self.version.name, number.unwrap_or_default());
        match self.language {
            Language::English => name,
            language => format!("{name} ({language:?})"),
        }
    }

    /// Such as `Pokémon FireRed 1.1 (US)`.
    pub fn title(&self) -> String {
        let market = if self.language == Language::English { " (US)" } else { "" };
        format!("Pokémon {}{market}", self.name())
    }

    pub fn symbols(&self) -> Symbols<'static> {
        self.column().symbols()
    }

    /// The symbols of an image that was made from this one, if they can still be trusted.
    pub fn symbols_in(&self, image: &[u8]) -> Result<Symbols<'static>, Mismatch<'static>> {
        self.column().symbols_in(image)
    }

    fn column(&self) -> Column<'static> {
        Column { table: self.version.engine.table(), key: self.key }
    }
}
