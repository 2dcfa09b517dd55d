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

    /// The names of maps. A symbol file shows a map `X` by its `X_MapScripts`.
    pub fn maps(&self) -> Names {
        self.named(|name| {
            let owner =
                || self.addresses.contains_key(&*format!("{name}_MapScripts")).then_some(name);
            name.strip_prefix("map:").or_else(owner)
        })
    }

    /// The names of people's and objects' looks.
    pub fn sprites(&self) -> Names {
        self.named(|name| name.strip_prefix("sprite:").or(name.strip_prefix(SPRITE_PREFIX)))
    }

    fn named(&self, short: impl Fn(&'a str) -> Option<&'a str>) -> Names {
        let found = self.addresses.iter().filter_map(|(name, at)| Some((at, short(name)?)));
        let each = found.flat_map(|(at, name)| at.iter().map(move |&at| (at, name)));
        let sorted = each.collect::<BTreeSet<_>>().into_iter();
        Names(sorted.map(|(at, name)| (at, name.to_owned())).collect())
    }
}

impl<'a> FromIterator<(&'a str, u32)> for Symbols<'a> {
    fn from_iter<I: IntoIterator<Item = (&'a str, u32)>>(pairs: I) -> Self {
        let mut addresses = FxHashMap::<_, Vec<u32>>::default();
        for (name, address) in pairs {
            let known = addresses.entry(name).or_default();
            if !known.contains(&address) {
                known.push(address);
            }
        }
        Self { addresses }
    }
}

/// The symbols of maps or sprites. A table knows each by its number, and a symbol file by its
/// address, which no number reaches.
pub struct Names(FxHashMap<u32, String>);

impl Names {
    pub fn get(&self, number: u16, address: u32) -> Option<&str> {
        let by_address = || self.0.get(&address).filter(|_| address > u16::MAX.into());
        self.0.get(&number.into()).or_else(by_address).map(String::as_str)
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
    fn an_address_beyond_the_bus_is_passed_over() {
        let symbols = Symbols::parse("ffffffff gPlayerParty\n02024284 gPlayerParty");
        assert_eq!(symbols.all("gPlayerParty"), [0x0202_4284]);
    }
}
