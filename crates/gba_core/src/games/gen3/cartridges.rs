//! The decoders for a known cartridge, for a modified one, or for a ROM hack that brings its own symbols.

use super::Gen3;
use super::addresses::Addresses;
use crate::editions::{EDITIONS, Edition, Symbols, Version};
use crate::games::Profile;
use crate::memory::Memory;

const GAME_CODE: usize = 0xAC;
/// How many missing symbols an error names before it counts the rest.
const NAMED: usize = 5;

pub fn recognise(sha1: &[u8; 20]) -> Option<Profile> {
    let edition = Edition::with_sha1(sha1)?;
    Some(profile(edition, edition.title(), Gen3::new(edition, &edition.symbols())))
}

/// The profile of a randomised or lightly patched cartridge. The error says why one that claims to
/// be a known game is not decoded.
pub fn modified(rom: &[u8]) -> Result<Option<Profile>, String> {
    let claimed = Edition::claimed_by(rom);
    // A patch may rewrite the header, so that only says which edition to try first.
    let mut tries = claimed.into_iter().chain(EDITIONS).map(|base| made_from(base, rom));
    let first = tries.next().expect("there are editions");
    match (first.or_else(|why| tries.flatten().next().ok_or(why)), claimed) {
        (Ok(profile), _) => Ok(Some(profile)),
        (Err(why), Some(base)) => Err(format!(
            "its header says {}, but {why}. To decode a hack that was built from source, give its \
             symbol file with --symbols",
            base.title()
        )),
        (Err(_), None) => unknown_release(rom).map_or(Ok(None), Err),
    }
}

fn made_from(base: &'static Edition, rom: &[u8]) -> Result<Profile, String> {
    let game = Gen3::new(base, &base.symbols_in(rom).map_err(|why| why.to_string())?);
    let tables = game.look(&Memory { rom, ..Memory::default() });
    if !tables.items_line_up() || !tables.names_line_up() {
        return Err("its tables of items and names have another layout".to_owned());
    }
    let title = format!("{}, modified", base.title());
    Ok(Profile { modified: true, ..profile(base, title, game) })
}

/// Says so if the header names a known game, in a language or revision that has no record.
fn unknown_release(rom: &[u8]) -> Option<String> {
    let code = rom.get(GAME_CODE..)?;
    let releases = EDITIONS.iter().filter(|edition| code.starts_with(&edition.version.code));
    let titles: Vec<_> = releases.map(Edition::title).collect();
    (!titles.is_empty()).then(|| {
        format!("this language or revision is not known. Use one of: {}", titles.join(", "))
    })
}

fn profile(edition: &'static Edition, title: String, game: Gen3) -> Profile {
    let &Version { id, region, .. } = edition.version;
    let (edition, game) = (Some(edition), Box::new(game));
    Profile { game_id: id, title, region, edition, modified: false, game }
}

/// The profile of a ROM hack that keeps the games' structures, from the text of its symbol file.
pub fn with_symbols(rom: &[u8], symbols: &str) -> Result<Profile, String> {
    let symbols = Symbols::parse(symbols);
    let base = base_of(rom, &symbols)?;
    let game = Gen3::new(base, &symbols);
    if !game.look(&Memory { rom, ..Memory::default() }).items_line_up() {
        return Err(
            "the symbol file is not this cartridge's: gItems does not lead to its table of items"
                .to_owned(),
        );
    }
    Ok(profile(base, format!("Pokémon {}, by its own symbols", base.version.name), game))
}

/// The edition whose variables the symbol file has. Hacks may rewrite the header, so that only
/// decides between equals.
fn base_of(rom: &[u8], symbols: &Symbols) -> Result<&'static Edition, String> {
    if symbols.is_empty() {
        return Err("the symbol file has no line of the form `address name`".to_owned());
    }
    let code = rom.get(GAME_CODE..).unwrap_or_default();
    let claimed = Edition::claimed_by(rom);
    let firsts = EDITIONS.iter().filter(|edition| edition.key == edition.version.id);
    let (base, missing) = claimed
        .into_iter()
        .chain(firsts)
        .map(|base| (base, Addresses::missing(symbols, &base.symbols())))
        .min_by_key(|(base, missing)| (missing.len(), !code.starts_with(&base.version.code)))
        .expect("there are editions");
    if missing.is_empty() {
        return Ok(base);
    }
    let more = missing.len().checked_sub(NAMED + 1).map(|more| format!(" and {} more", more + 1));
    let named = missing[..missing.len().min(NAMED)].join(", ");
    Err(format!("the symbol file lacks {named}{}", more.unwrap_or_default()))
}
