//! Symbol files: lines of `address [type] [size] name`, as `nm` and the decompilations write them.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fmt::Write;

use rustc_hash::FxHashMap;

const SPRITE_PREFIX: &str = "gObjectEventGraphicsInfo_";
/// Nothing lies beyond this, and offsets can be added to any address below it.
const END_OF_BUS: u32 = 0x1000_0000;

pub struct Symbols<'a> {
    addresses: FxHashMap<&'a str, Vec<u32>>,
    /// Everything looked up so far, which is what an address table has to hold.
    used: RefCell<BTreeSet<(u32, &'a str)>>,
}

impl<'a> Symbols<'a> {
    /// Lines of another form are passed over, as every tool's output has some.
    pub fn parse(text: &'a str) -> Self {
        let mut addresses = FxHashMap::<_, Vec<u32>>::default();
        for line in text.trim_start_matches('\u{feff}').split(['\n', '\r']) {
            let mut words = line.split_whitespace();
            let address = words
                .next()
                .and_then(|word| u32::from_str_radix(word.trim_start_matches("0x"), 16).ok())
                .filter(|&address| address < END_OF_BUS);
            if let (Some(address), Some(name)) = (address, words.next_back()) {
                addresses.entry(name).or_default().push(address);
            }
        }
        Self { addresses, used: RefCell::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.addresses.is_empty()
    }

    /// Every address of a name. Several source files may each have a private symbol of one
    /// name; `name@other` is the one that lies nearest to `other`.
    pub fn all(&self, query: &str) -> Vec<u32> {
        let (name, anchor) = query.split_once('@').map_or((query, None), |(n, a)| (n, Some(a)));
        let Some((&name, found)) = self.addresses.get_key_value(name) else { return Vec::new() };
        let found: Vec<u32> = match anchor.map(|anchor| self.all(anchor)).as_deref() {
            None => found.clone(),
            Some([]) => Vec::new(),
            Some(&[anchor, ..]) => {
                found.iter().copied().min_by_key(|at| at.abs_diff(anchor)).into_iter().collect()
            }
        };
        self.used.borrow_mut().extend(found.iter().map(|&address| (address, name)));
        found
    }

    /// The address of the first of these names that the file has.
    pub fn first(&self, names: &[&str]) -> Option<u32> {
        names.iter().find_map(|name| self.all(name).first().copied())
    }

    /// The names of map headers, by address. A map `X` is known by its `X_MapScripts`; an address
    /// table lists it as `map:X`.
    pub fn maps(&self) -> FxHashMap<u32, String> {
        self.named(|name| {
            let owner =
                || self.addresses.contains_key(&*format!("{name}_MapScripts")).then_some(name);
            name.strip_prefix("map:").or_else(owner)
        })
    }

    /// The names of people's and objects' looks, by the address of their graphics.
    pub fn sprites(&self) -> FxHashMap<u32, String> {
        self.named(|name| name.strip_prefix("sprite:").or(name.strip_prefix(SPRITE_PREFIX)))
    }

    fn named(&self, short: impl Fn(&'a str) -> Option<&'a str>) -> FxHashMap<u32, String> {
        let found = self.addresses.iter().filter_map(|(name, at)| Some((at[0], short(name)?)));
        found.collect::<BTreeSet<_>>().into_iter().map(|(at, name)| (at, name.to_owned())).collect()
    }

    /// An address table: a symbol file with nothing but what has been looked up, maps and sprites.
    pub fn table(&self) -> String {
        let mut lines: BTreeSet<_> =
            self.used.borrow().iter().map(|&(at, name)| (at, name.to_owned())).collect();
        lines.extend(self.maps().into_iter().map(|(at, name)| (at, format!("map:{name}"))));
        lines.extend(self.sprites().into_iter().map(|(at, name)| (at, format!("sprite:{name}"))));
        lines.into_iter().fold(String::new(), |mut text, (address, name)| {
            writeln!(text, "{address:08x} {name}").expect("a string takes every write");
            text
        })
    }
}

/// A symbol's name as words: `PokemonCenter_1F` gives `Pokémon Center 1F`.
pub fn words(symbol: &str) -> String {
    let letters: Vec<char> = symbol.chars().collect();
    let mut text = String::new();
    for (index, &letter) in letters.iter().enumerate() {
        let before =
            index.checked_sub(1).map(|index| letters[index]).filter(|&before| before != '_');
        let starts_word =
            letter.is_uppercase() && letters.get(index + 1).is_some_and(|next| next.is_lowercase());
        if before.is_some_and(|before| {
            starts_word || before.is_lowercase() && (letter.is_uppercase() || letter.is_numeric())
        }) {
            text.push(' ');
        }
        text.push(if letter == '_' { ' ' } else { letter });
    }
    text.replace("Pokemon", "Pokémon")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_forms_that_tools_write() {
        let text = "\u{feff}02000010 g 00000004 sized\r\n0x02000020 T plain\n         U undefined\n\n02000030 bare";
        let symbols = Symbols::parse(text);
        let found = ["sized", "plain", "undefined", "bare"].map(|name| symbols.first(&[name]));
        assert_eq!(found, [Some(0x0200_0010), Some(0x0200_0020), None, Some(0x0200_0030)]);
    }

    #[test]
    fn a_neighbour_picks_among_private_symbols() {
        let symbols = Symbols::parse("100 sMenu\n500 sMenu\n510 near\n900 sMenu");
        assert_eq!(symbols.all("sMenu@near"), [0x500]);
        assert_eq!(symbols.all("sMenu"), [0x100, 0x500, 0x900]);
        assert!(symbols.all("sMenu@absent").is_empty());
    }

    #[test]
    fn a_table_keeps_what_was_used_and_reads_back_the_same() {
        let symbols = Symbols::parse(
            "10 used\n20 unused\n30 Town\n40 Town_MapScripts\n50 gObjectEventGraphicsInfo_Boy",
        );
        symbols.first(&["used"]);
        let table = symbols.table();
        assert_eq!(table, "00000010 used\n00000030 map:Town\n00000050 sprite:Boy\n");
        let again = Symbols::parse(&table);
        assert_eq!((again.maps(), again.sprites()), (symbols.maps(), symbols.sprites()));
    }

    #[test]
    fn names_split_into_words() {
        assert_eq!(words("ViridianCity_PokemonCenter_1F"), "Viridian City Pokémon Center 1F");
        assert_eq!(words("SSAnne_B1F_Room2"), "SS Anne B1F Room 2");
        assert_eq!(words("Route110"), "Route 110");
    }

    #[test]
    fn an_address_beyond_the_bus_is_passed_over() {
        let symbols = Symbols::parse("ffffffff gPlayerParty\n02024284 gPlayerParty");
        assert_eq!(symbols.all("gPlayerParty"), [0x0202_4284]);
    }
}
