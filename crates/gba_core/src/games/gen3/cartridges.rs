//! The cartridges that have an address table, and ROM hacks that bring their own symbols.

use super::Gen3;
use super::family::Family;
use super::symbols::Symbols;
use crate::games::Profile;
use crate::memory::Memory;

struct Known {
    sha1: &'static str,
    game_id: &'static str,
    title: &'static str,
    table: &'static str,
}

const KNOWN: [Known; 5] = [
    Known {
        sha1: "41cb23d8dccc8ebd7c649cd8fbb58eeace6e2fdc",
        game_id: "firered",
        title: "Pokémon FireRed 1.0 (US)",
        table: include_str!("tables/firered.txt"),
    },
    Known {
        sha1: "dd5945db9b930750cb39d00c84da8571feebf417",
        game_id: "firered",
        title: "Pokémon FireRed 1.1 (US)",
        table: include_str!("tables/firered_rev1.txt"),
    },
    Known {
        sha1: "574fa542ffebb14be69902d1d36f1ec0a4afd71e",
        game_id: "leafgreen",
        title: "Pokémon LeafGreen 1.0 (US)",
        table: include_str!("tables/leafgreen.txt"),
    },
    Known {
        sha1: "7862c67bdecbe21d1d69ce082ce34327e1c6ed5e",
        game_id: "leafgreen",
        title: "Pokémon LeafGreen 1.1 (US)",
        table: include_str!("tables/leafgreen_rev1.txt"),
    },
    Known {
        sha1: "f3ae088181bf583e55daf962a92bb46f4f1d07b7",
        game_id: "emerald",
        title: "Pokémon Emerald (US)",
        table: include_str!("tables/emerald.txt"),
    },
];

const GAME_CODE: u32 = 0x0800_00AC;
/// How many missing symbols an error names before it counts the rest.
const NAMED: usize = 5;

pub fn recognise(sha1: &[u8; 20]) -> Option<Profile> {
    let is_it = |known: &&Known| {
        (0..20)
            .all(|index| u8::from_str_radix(&known.sha1[2 * index..][..2], 16) == Ok(sha1[index]))
    };
    let known = KNOWN.iter().find(is_it)?;
    let game = decoders(&Symbols::parse(known.table)).expect("the bundled tables are whole");
    Some(Profile { game_id: known.game_id, title: known.title.to_owned(), game: Box::new(game) })
}

/// The profile of a ROM hack that keeps the games' structures, from the text of its symbol file.
pub fn with_symbols(rom: &[u8], symbols: &str) -> Result<Profile, String> {
    let (game, memory) = (decoders(&Symbols::parse(symbols))?, Memory { rom, ..Memory::default() });
    if !game.look(&memory).items_line_up() {
        return Err(
            "the symbol file is not this cartridge's: gItems does not lead to its table of items"
                .to_owned(),
        );
    }
    let (game_id, base) = match (game.family, memory.bytes(GAME_CODE, 3)) {
        (Family::Hoenn, _) => ("emerald", "Emerald"),
        (Family::Kanto, Some(b"BPG")) => ("leafgreen", "LeafGreen"),
        (Family::Kanto, _) => ("firered", "FireRed"),
    };
    Ok(Profile {
        game_id,
        title: format!("Pokémon {base}, by its own symbols"),
        game: Box::new(game),
    })
}

/// The address table for a symbol file, as it is kept in `tables/`.
pub fn address_table(symbols: &str) -> Result<String, String> {
    let symbols = Symbols::parse(symbols);
    decoders(&symbols).map(|_| symbols.table())
}

pub(super) fn decoders(symbols: &Symbols) -> Result<Gen3, String> {
    if symbols.is_empty() {
        return Err("the symbol file has no line of the form `address name`".to_owned());
    }
    let family =
        if symbols.first(&["gQuestLogState"]).is_some() { Family::Kanto } else { Family::Hoenn };
    Gen3::new(symbols, family).map_err(|missing| {
        let more =
            missing.len().checked_sub(NAMED + 1).map(|more| format!(" and {} more", more + 1));
        format!(
            "the symbol file lacks {}{}",
            missing[..missing.len().min(NAMED)].join(", "),
            more.unwrap_or_default()
        )
    })
}
