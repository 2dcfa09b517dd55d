//! The generated tables in `tables/`, and the check of a modified cartridge against one.
//!
//! The first line has the editions' keys. Each other line has a name and a cell for each edition,
//! or one cell for all. A cell is `-`, or `value/holder/mark` in hexadecimal:
//!
//! - The value is an address. For `map:Name` and `sprite:Name` it is the game's number.
//! - The holder is an offset in the image at which the game's code keeps that address. A `?`
//!   after it says that only other data does, which may itself have moved.
//! - The mark is a checksum of a function's first bytes, or of a map's size.

use std::fmt;

use super::Symbols;
use crate::memory::Memory;

const ROM: u32 = 0x0800_0000;
const MARKED_BYTES: usize = 8;
/// With more than one map in this many replaced, a cartridge tells a story of its own.
const OTHER_WORLD: usize = 10;

#[derive(Clone, Copy)]
pub struct Column<'a> {
    pub table: &'a str,
    pub key: &'a str,
}

struct Cell<'a> {
    name: &'a str,
    value: u32,
    holder: Option<u32>,
    mark: Option<u32>,
    held_by_data: bool,
}

/// Why a cartridge cannot be read with an edition's addresses.
#[derive(Debug, PartialEq, Eq)]
pub enum Mismatch<'a> {
    Code(&'a str),
    Variable(&'a str),
    Table(&'a str),
    Maps { replaced: usize, of: usize },
}

impl fmt::Display for Mismatch<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Code(name) => write!(f, "its code has moved or been rewritten (at {name})"),
            Self::Variable(name) => write!(f, "its code or variables have moved (at {name})"),
            Self::Table(name) => write!(f, "its code no longer leads to the table {name}"),
            Self::Maps { replaced, of } => write!(f, "{replaced} of its {of} maps are other maps"),
        }
    }
}

impl<'a> Column<'a> {
    fn cells(self) -> impl Iterator<Item = Cell<'a>> {
        let mut rows = self.table.lines().map(str::split_ascii_whitespace);
        let column = rows.next().and_then(|keys| keys.skip(1).position(|key| key == self.key));
        rows.filter_map(move |mut row| {
            let (name, column) = (row.next()?, column?);
            let cell = if row.clone().nth(1).is_none() { row.next() } else { row.nth(column) };
            let held_by_data = cell?.ends_with('?');
            let mut parts = cell?
                .trim_end_matches('?')
                .split('/')
                .map(|part| u32::from_str_radix(part, 16).ok());
            let mut part = || parts.next().flatten();
            Some(Cell { name, value: part()?, holder: part(), mark: part(), held_by_data })
        })
    }

    pub fn symbols(self) -> Symbols<'a> {
        self.cells().map(|cell| (cell.name, cell.value)).collect()
    }

    /// The symbols of a modified image. Its functions and variables must be in place, and its
    /// tables are wherever its code now points. Other data that has moved is left out, and
    /// so is a map of another size.
    pub fn symbols_in(self, rom: &[u8]) -> Result<Symbols<'a>, Mismatch<'a>> {
        let m = Memory { rom, ..Memory::default() };
        let (mut found, mut maps) = (Vec::new(), Vec::new());
        for cell in self.cells() {
            match cell.name.split_once(':') {
                Some(("map", _)) => maps.push(cell),
                Some(_) => found.push((cell.name, cell.value)),
                None if cell.held_by_data => {
                    let stays = cell.holder.is_some_and(|at| m.u32(ROM + at) == cell.value);
                    found.extend(stays.then_some((cell.name, cell.value)));
                }
                None => found.push((cell.name, cell.located(&m)?)),
            }
        }
        let groups = found.iter().find(|&&(name, _)| name == "gMapGroups").map_or(0, |&(_, at)| at);
        let of = maps.len();
        maps.retain(|map| map.layout(&m, groups).is_some_and(|layout| map.marks(&m, layout)));
        let replaced = of - maps.len();
        if replaced * OTHER_WORLD > of {
            return Err(Mismatch::Maps { replaced, of });
        }
        Ok(found.into_iter().chain(maps.iter().map(|map| (map.name, map.value))).collect())
    }
}

impl<'a> Cell<'a> {
    fn marks(&self, m: &Memory, address: u32) -> bool {
        m.bytes(address, MARKED_BYTES).map(|bytes| crc32fast::hash(bytes) & 0xFF) == self.mark
    }

    fn located(&self, m: &Memory) -> Result<u32, Mismatch<'a>> {
        let held = self.holder.map(|holder| ROM + holder);
        let holds = |value| held.is_none_or(|held| m.u32(held) == value);
        match held {
            _ if self.value < ROM => {
                holds(self.value).then_some(self.value).ok_or(Mismatch::Variable(self.name))
            }
            Some(held) if self.mark.is_none() => m.pointer(held).ok_or(Mismatch::Table(self.name)),
            // A pointer to a function has its Thumb bit set.
            _ => (self.marks(m, self.value) && holds(self.value | 1))
                .then_some(self.value)
                .ok_or(Mismatch::Code(self.name)),
        }
    }

    fn layout(&self, m: &Memory, groups: u32) -> Option<u32> {
        let list = m.pointer(groups + 4 * (self.value >> 8))?;
        m.pointer(m.pointer(list + 4 * (self.value & 0xFF))?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_has_a_column_for_each_edition() {
        let table = "# one two\neach 10/4 20/8\nall 70\nfirst 30 -\ntwice 40 50\ntwice 60 -\n";
        let [one, two] = ["one", "two"].map(|key| Column { table, key }.symbols());
        let both = |name| (one.all(name), two.all(name));
        assert_eq!(both("each"), (vec![0x10], vec![0x20]));
        assert_eq!(both("all"), (vec![0x70], vec![0x70]));
        assert_eq!(both("first"), (vec![0x30], vec![]));
        assert_eq!(both("twice"), (vec![0x40, 0x60], vec![0x50]));
    }

    /// An image with a function, a variable, a table and eleven maps, and the table of it.
    fn game() -> (Vec<u32>, String) {
        let mut words = vec![0; 64];
        words[..6].copy_from_slice(&[0xB500, 0x4770, ROM + 1, 0x0200_0040, ROM + 0x40, ROM + 0x50]);
        (words[0x14], words[0x15], words[0x16]) = (ROM + 0x60, ROM + 0x58, 0);
        words[0x18..0x23].fill(ROM + 0x54);
        let mark = |at: usize| crc32fast::hash(&bytes(&words[at..at + 2])) & 0xFF;
        let maps = (0..11).map(|map| format!("map:Town{map} {map:x}//{:x}\n", mark(0x16)));
        let table = format!(
            "# game\nMain 8000000/8/{:x}\ngParty 2000040/c\ngItems 8000040/10\n\
             gMapGroups 8000050/14\nsprite:Boy 3\nsYes 8000048/1c?\nsNo 800004c/20?\n{}",
            mark(0),
            maps.collect::<String>()
        );
        (words, table)
    }

    fn bytes(words: &[u32]) -> Vec<u8> {
        words.iter().flat_map(|word| word.to_le_bytes()).collect()
    }

    #[test]
    fn a_table_is_followed_and_a_replaced_map_loses_its_name() {
        let (mut words, table) = game();
        (words[4], words[7], words[0x19]) = (ROM + 0xC0, ROM + 0x48, ROM + 0x14);
        let symbols = Column { table: &table, key: "game" }.symbols_in(&bytes(&words)).unwrap();
        assert_eq!(symbols.all("gItems"), [ROM + 0xC0]);
        assert_eq!((symbols.all("map:Town0"), symbols.all("map:Town1")), (vec![0], vec![]));
        assert_eq!((symbols.all("sYes"), symbols.all("sNo")), (vec![ROM + 0x48], vec![]));
        assert_eq!(symbols.sprites().get(3, 0), Some("Boy"));
    }

    #[test]
    fn whatever_else_has_moved_is_named() {
        let (words, table) = game();
        let changed = |at: usize, word| {
            let mut words = words.clone();
            words[at] = word;
            Column { table: &table, key: "game" }.symbols_in(&bytes(&words)).err()
        };
        assert_eq!(changed(0, 0x4700), Some(Mismatch::Code("Main")));
        assert_eq!(changed(2, ROM + 0x81), Some(Mismatch::Code("Main")));
        assert_eq!(changed(3, 0x0200_0044), Some(Mismatch::Variable("gParty")));
        assert_eq!(changed(4, ROM + 0x1000), Some(Mismatch::Table("gItems")));
        assert_eq!(changed(0x16, 30), Some(Mismatch::Maps { replaced: 11, of: 11 }));
        assert_eq!(changed(0x30, 1), None);
    }
}
