//! Ids, which are the same in every language: the slugs of the English names.

use std::sync::LazyLock;

/// What the third generation's games number alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Item,
    Move,
    Species,
    Type,
    /// What a move does.
    Effect,
}

const TYPES: &str = "normal fighting flying poison ground rock bug ghost steel ??? fire water
    grass electric psychic ice dragon dark";

impl Kind {
    /// By number. `-` stands for a number that is not used.
    fn table(self) -> &'static [&'static str] {
        static TABLES: LazyLock<[Vec<&str>; 5]> = LazyLock::new(|| {
            let (items, moves) = (include_str!("ids/items.txt"), include_str!("ids/moves.txt"));
            let (species, effects) =
                (include_str!("ids/species.txt"), include_str!("ids/effects.txt"));
            let tables = [items, moves, species, TYPES, effects];
            tables.map(|table| table.split_ascii_whitespace().collect())
        });
        &TABLES[self as usize]
    }

    pub fn id(self, number: u16) -> Option<&'static str> {
        self.table().get(usize::from(number)).copied().filter(|&id| id != "-")
    }

    pub fn all(self) -> impl Iterator<Item = (u16, &'static str)> {
        (0..).zip(self.table().iter().copied()).filter(|&(_, id)| id != "-")
    }
}

/// A name as an id: `POKé BALL` gives `poke-ball`, and `OAK’S PARCEL` gives `oaks-parcel`.
pub fn slug(name: &str) -> String {
    let mut id = String::with_capacity(name.len());
    for letter in name.chars().flat_map(char::to_lowercase) {
        match letter {
            'à' | 'á' | 'â' | 'ä' => id.push('a'),
            'è' | 'é' | 'ê' | 'ë' => id.push('e'),
            'ì' | 'í' | 'î' | 'ï' => id.push('i'),
            'ò' | 'ó' | 'ô' | 'ö' => id.push('o'),
            'ù' | 'ú' | 'û' | 'ü' => id.push('u'),
            'ç' => id.push('c'),
            'ñ' => id.push('n'),
            'œ' => id.push_str("oe"),
            'ß' => id.push_str("ss"),
            '♂' => id.push_str("-m"),
            '♀' => id.push_str("-f"),
            '\'' | '’' | '\u{300}'..='\u{36f}' => {}
            _ if letter.is_alphanumeric() => id.push(letter),
            _ if id.is_empty() || id.ends_with('-') => {}
            _ => id.push('-'),
        }
    }
    match id.trim_matches('-') {
        "" => name.trim().to_owned(),
        id => id.to_owned(),
    }
}

/// The one of `things` that a user means: by its id, else by the name that the cartridge gives it.
pub fn find<'a, T>(things: &'a [T], asked: &str, names: fn(&T) -> [&str; 2]) -> Option<&'a T> {
    let asked = slug(asked);
    let by_id = things.iter().find(|thing| names(thing)[0] == asked);
    by_id.or_else(|| things.iter().find(|thing| slug(names(thing)[1]) == asked))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_line_up_to_their_last_numbers() {
        assert_eq!(Kind::Item.id(4), Some("poke-ball"));
        assert_eq!(Kind::Item.id(376), Some("old-sea-map"));
        assert_eq!(Kind::Move.id(354), Some("psycho-boost"));
        assert_eq!(Kind::Species.id(411), Some("chimecho"));
        assert_eq!(Kind::Type.id(17), Some("dark"));
        assert_eq!((Kind::Move.id(0), Kind::Move.id(355)), (None, None));
    }

    #[test]
    fn a_name_is_found_in_either_language_however_it_is_typed() {
        let moves = [["tackle", "CHARGE"], ["charge", "CHARGEUR"], ["thunder-shock", "ÉCLAIR"]];
        let found = |asked| find(&moves, asked, |&names| names).map(|names| names[0]);
        for asked in ["Thunder Shock", "éclair", "Eclair ", "E\u{301}CLAIR"] {
            assert_eq!(found(asked), Some("thunder-shock"));
        }
        assert_eq!((found("charge"), found("surf")), (Some("charge"), None));
    }
}
