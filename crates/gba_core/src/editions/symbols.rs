//! Symbol files: lines of `address [type] [size] name`, as `nm` and the decompilations write them.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

const SPRITE_PREFIX: &str = "gObjectEventGraphicsInfo_";
/// Nothing lies beyond this, and offsets can be added to any address below it.
const END_OF_BUS: u32 = 0x1000_0000;

pub struct Symbols<'a> {
    addresses: FxHashMap<&'a str, Vec<u32>>,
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
        Self { addresses }
    }

    /// One edition's column of a table in `tables/`, whose first line has the editions' keys.
    pub(super) fn from_table(table: &'a str, key: &str) -> Self {
        let mut rows = table.lines().map(str::split_ascii_whitespace);
        let column = rows.next().and_then(|keys| keys.skip(1).position(|other| other == key));
        let mut addresses = FxHashMap::<_, Vec<u32>>::default();
        for mut row in rows {
            if let (Some(name), Some(cell)) = (row.next(), column.and_then(|at| row.nth(at)))
                && let Ok(address) = u32::from_str_radix(cell, 16)
                && !addresses.get(name).is_some_and(|known| known.contains(&address))
            {
                addresses.entry(name).or_default().push(address);
            }
        }
        Self { addresses }
    }

    /// Every symbol, by address.
    pub fn sorted(&self) -> BTreeSet<(u32, &'a str)> {
        let each = self.addresses.iter();
        each.flat_map(|(&name, found)| found.iter().map(move |&at| (at, name))).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.addresses.is_empty()
    }

    /// Every address of a name. Several source files may each have a private symbol of one
    /// name; `name@other` is the one that lies nearest to `other`.
    pub fn all(&self, query: &str) -> Vec<u32> {
        let (name, anchor) = query.split_once('@').map_or((query, None), |(n, a)| (n, Some(a)));
        let Some(found) = self.addresses.get(name) else { return Vec::new() };
        match anchor.map(|anchor| self.all(anchor)).as_deref() {
            None => found.clone(),
            Some([]) => Vec::new(),
            Some(&[anchor, ..]) => {
                found.iter().copied().min_by_key(|at| at.abs_diff(anchor)).into_iter().collect()
            }
        }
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
    fn a_table_has_a_column_for_each_edition() {
        let table = "# one two\nboth 10 20\nmap:Town 30 -\ntwice 40 50\ntwice 60 -\n";
        let [one, two] = ["one", "two"].map(|key| Symbols::from_table(table, key));
        assert_eq!((one.all("both"), two.all("both")), (vec![0x10], vec![0x20]));
        assert_eq!((one.all("twice"), two.all("twice")), (vec![0x40, 0x60], vec![0x50]));
        assert_eq!((&*one.maps()[&0x30], two.maps().len()), ("Town", 0));
    }

    #[test]
    fn an_address_beyond_the_bus_is_passed_over() {
        let symbols = Symbols::parse("ffffffff gPlayerParty\n02024284 gPlayerParty");
        assert_eq!(symbols.all("gPlayerParty"), [0x0202_4284]);
    }
}
