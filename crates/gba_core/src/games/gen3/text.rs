//! The Gen III character map, and the control codes between its letters.

use super::Snapshot;
use crate::editions::Language;

pub const END: u8 = 0xFF;
pub const NEW_BOX: u8 = 0xFB;
pub const SCROLL: u8 = 0xFA;
pub const NEW_LINE: u8 = 0xFE;
const PLACEHOLDER: u8 = 0xFD;
const CONTROL: u8 = 0xFC;
const EXTRA_SYMBOL: u8 = 0xF9;
const KEYPAD_ICON: u8 = 0xF8;
const DYNAMIC: u8 = 0xF7;
/// Stands for what no character map or font explains.
pub const UNREADABLE: &str = "\u{FFFD}";

/// Runs of codes that are one character each. `_` is a code with no Western letter.
const RUNS: [(u8, &str); 6] = [
    (0x00, " ÀÁÂÇÈÉÊËÌ_ÎÏÒÓÔŒÙÚÛÑßàá_çèéêëì_îïòóôœùúûñºª_&+"),
    (0x35, "=;"),
    (0x51, "¿¡_______Í%()__________â______í"),
    (0x79, "↑↓←→_______ᵉ<>"),
    (0xA1, "0123456789!?.-·…“”‘'♂♀₽,×/ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"),
    (0xEF, "▶:ÄÖÜäöü"),
];
const KEYS: [&str; 13] = ["A", "B", "L", "R", "START", "SELECT", "↑", "↓", "←", "→", "↕", "↔", "✥"];
const EXTRAS: [&str; 24] = [
    "↑", "↓", "←", "→", "+", "Lv", "PP", "ID", "No", "_", "①", "②", "③", "④", "⑤", "⑥", "⑦", "⑧",
    "⑨", "(", ")", "◎", "△", "×",
];
/// From 0xD0.
const EMOJI: &str = "_|‾~()⊂>●●@;+-=🌀👅△´`○▲■♥🌙♪◓⚡🍃🔥💧🤛🤜⚙⚙⚫💢😏😀😠😮😁😈😩😐😱😡";

fn nth(run: &'static str, index: usize) -> Option<&'static str> {
    let (start, letter) = run.char_indices().nth(index)?;
    Some(&run[start..start + letter.len_utf8()])
}

/// The glyphs that a language's fonts draw differently: abbreviations, quotation marks, and the
/// pieces of the word for a Pokéblock.
#[rustfmt::skip]
const fn own_glyphs(language: Language) -> &'static [(u16, &'static str)] {
    match language {
        Language::English => &[],
        Language::French => &[
            (0x34, "N."), (0x105, "N."), (0x108, "Nº"), (0xB1, "«"), (0xB2, "»"),
            (0x57, "BL"), (0x58, "O"), (0x59, "C"),
        ],
        Language::German => &[
            (0x34, "Lv."), (0x105, "Lv."), (0x118, ""), (0x106, "AP"), (0x108, "Nr."), (0xB1, "„"),
            (0xB2, "“"), (0x57, "RIE"), (0x58, "GE"), (0x59, "L"),
        ],
        Language::Italian => &[
            (0x34, "L."), (0x105, "L."), (0x108, "Nº"), (0x5E, "PO"), (0x5F, "Ké"), (0x60, "ME"),
            (0x61, "LL"), (0x62, "A"), (0x63, "E"),
        ],
        Language::Spanish => &[
            (0x34, "Nv."), (0x105, "Nv."), (0x118, ""), (0x108, "N.º"), (0x57, "CU"), (0x58, "B"),
            (0x59, "O"),
        ],
    }
}

/// The text of a glyph. Those from 0x100 are written as `F9 xx`.
pub fn letter(glyph: u16, language: Language) -> Option<&'static str> {
    static PLAIN: std::sync::LazyLock<[Option<&str>; 256]> = std::sync::LazyLock::new(|| {
        std::array::from_fn(|code| match code as u8 {
            0x2C => Some("er"),
            0x34 => Some("Lv"),
            code @ 0x53..=0x59 => {
                Some(["PK", "MN", "PO", "Ké", "BL", "OC", "K"][usize::from(code - 0x53)])
            }
            0xA0 => Some("re"),
            code => RUNS
                .iter()
                .find_map(|&(first, run)| nth(run, code.checked_sub(first)?.into()))
                .filter(|&letter| letter != "_"),
        })
    });
    if let Some(&(_, text)) = own_glyphs(language).iter().find(|&&(own, _)| own == glyph) {
        return Some(text);
    }
    match usize::from(glyph) {
        plain @ ..0x100 => PLAIN[plain],
        extra @ ..0x1D0 => EXTRAS.get(extra - 0x100).copied(),
        emoji => nth(EMOJI, emoji - 0x1D0),
    }
}

/// The kana that the first codes stand for between the codes for Japanese and Western text.
fn kana(code: u8) -> Option<&'static str> {
    const HIRAGANA: &str = "あいうえおかきくけこさしすせそたちつてとなにぬねのはひふへほまみむめもやゆよらりるれろわをん\
        ぁぃぅぇぉゃゅょがぎぐげござじずぜぞだぢづでどばびぶべぼぱぴぷぺぽっ";
    const KATAKANA: &str = "アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワヲン\
        ァィゥェォャュョガギグゲゴザジズゼゾダヂヅデドバビブベボパピプペポッ";
    match code {
        0x01..=0x50 => nth(HIRAGANA, usize::from(code - 0x01)),
        0x51..=0xA0 => nth(KATAKANA, usize::from(code - 0x51)),
        0xAE => Some("ー"),
        _ => None,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    Letter(&'static str),
    NewLine,
    /// Waits, then moves the text up a line.
    Scroll,
    /// Clears the box.
    NewBox,
    /// A code that prints nothing.
    Silent,
}

/// The tokens of a string up to its end, each with the offset just past it. The games fill in
/// names before they print, so no placeholder is left in text that is on screen.
pub fn tokens(bytes: &[u8], language: Language) -> impl Iterator<Item = (Token, usize)> {
    let (mut offset, mut japanese) = (0, false);
    std::iter::from_fn(move || {
        let code = *bytes.get(offset).filter(|&&code| code != END)?;
        let argument = bytes.get(offset + 1).copied().unwrap_or(END);
        let printed = |text: Option<&'static str>| Token::Letter(text.unwrap_or(UNREADABLE));
        let (token, length) = match (code, argument) {
            (NEW_LINE, _) => (Token::NewLine, 1),
            (SCROLL, _) => (Token::Scroll, 1),
            (NEW_BOX, _) => (Token::NewBox, 1),
            (PLACEHOLDER | DYNAMIC, _) => (Token::Silent, 2),
            (KEYPAD_ICON, key) => (printed(KEYS.get(usize::from(key)).copied()), 2),
            (EXTRA_SYMBOL, extra) => (printed(letter(0x100 + u16::from(extra), language)), 2),
            (CONTROL, 0x0F) => (Token::NewBox, 2),
            (CONTROL, 0x0D | 0x11..=0x13) => (Token::Letter(" "), 3),
            (CONTROL, 0x04) => (Token::Silent, 5),
            (CONTROL, 0x0B | 0x10) => (Token::Silent, 4),
            (CONTROL, 0x01..=0x03 | 0x05 | 0x06 | 0x08 | 0x0C | 0x0E | 0x14) => (Token::Silent, 3),
            (CONTROL, control) => {
                japanese = control == 0x15 || (japanese && control != 0x16);
                (Token::Silent, 2)
            }
            _ => (printed(kana(code).filter(|_| japanese).or(letter(code.into(), language))), 1),
        };
        offset += length;
        Some((token, offset))
    })
}

/// Single spaces between words, and none at the ends.
pub fn tidy(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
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

/// A string as one line.
pub fn decode(bytes: &[u8], language: Language) -> String {
    let letters = tokens(bytes, language).map(|(token, _)| match token {
        Token::Letter(letter) => letter,
        Token::NewLine | Token::Scroll | Token::NewBox => " ",
        Token::Silent => "",
    });
    letters.collect()
}

impl Snapshot<'_> {
    /// Whether the tables of names have rows of the usual sizes: each row starts a name and ends it.
    pub fn names_line_up(&self) -> bool {
        let at = self.at;
        [(at.species_names, 11), (at.move_names, 13), (at.type_names, 7)].iter().all(
            |&(table, size)| {
                let mut rows = (1..18).map(|row| self.m.bytes(table + row * size, size as usize));
                rows.all(|row| {
                    row.is_some_and(|row| !matches!(row[0], 0 | END) && row.contains(&END))
                })
            },
        )
    }

    /// The string at `address`, which ends by `most` bytes.
    pub fn name(&self, address: u32, most: usize) -> String {
        let bytes = self.m.tail(address);
        decode(&bytes[..most.min(bytes.len())], self.game.language)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decode(bytes: &[u8]) -> String {
        super::decode(bytes, Language::English)
    }

    #[test]
    fn each_language_has_its_own_marks() {
        let text = [0xB1, 0x34, 0xB2, 0, 0x55, 0x56, 0x57, 0x58, 0x59];
        assert_eq!(decode(&text), "“Lv” POKéBLOCK");
        assert_eq!(super::decode(&text, Language::French), "«N.» POKéBLOC");
        assert_eq!(super::decode(&text, Language::German), "„Lv.“ POKéRIEGEL");
    }

    #[test]
    fn letters_accents_and_signs() {
        assert_eq!(decode(&[0xCA, 0xC9, 0xC5, 0x1B, 0xC7, 0xC9, 0xC8, END, 0xBB]), "POKéMON");
        assert_eq!(
            decode(&[0xA1, 0xAA, 0xAB, 0xB4, 0xB5, 0xB7, 0xBA, 0xD4, 0xD5, 0xEE]),
            "09!'♂₽/Zaz"
        );
        assert_eq!(
            decode(&[0x29, 0x2E, 0x36, 0x5A, 0x5D, 0x68, 0x6F, 0x7C, 0x86, 0xF0, 0xF6]),
            "ñ+;Í)âí→>:ü"
        );
        assert_eq!(
            decode(&[0x53, 0x54, 0xF8, 0x04, 0xF9, 0x08, 0xF9, 0xE9, 0xF9, 0xFE]),
            "PKMNSTARTNo♪😡"
        );
        assert_eq!(decode(&[0x0A]), UNREADABLE);
    }

    #[test]
    fn control_codes_swallow_their_arguments() {
        let colours = [0xFC, 0x04, 0xFF, 0xFB, 0xFE];
        let music = [0xFC, 0x0B, 0x01, 0xFF];
        let text = [&colours[..], &[0xBB], &music, &[0xBC, 0xFC, 0x09, 0xFE, 0xBD]].concat();
        assert_eq!(decode(&text), "AB C");
    }

    #[test]
    fn names_split_into_words() {
        assert_eq!(words("ViridianCity_PokemonCenter_1F"), "Viridian City Pokémon Center 1F");
        assert_eq!(words("SSAnne_B1F_Room2"), "SS Anne B1F Room 2");
        assert_eq!(words("Route110"), "Route 110");
    }

    #[test]
    fn japanese_lasts_until_it_is_switched_off() {
        assert_eq!(decode(&[0xFC, 0x15, 0x01, 0x50, 0x51, 0xA0, 0xFC, 0x16, 0x01]), "あっアッÀ");
    }
}
