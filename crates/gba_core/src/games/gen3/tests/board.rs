//! A made-up game laid out as the real ones are: their addresses, with our own font, names and maps.

use super::super::Gen3;
use super::super::addresses::Addresses;
use super::super::engines::Region;
use super::super::text::{END, letter};
use crate::editions::{Edition, Language, Symbols};
use crate::games::Observation;
use crate::memory::Memory;

pub const BOARDS: [&str; 2] = ["firered", "emerald"];
const SCREEN_BLOCK: u32 = 0x0600_F800;
const GLYPH_WIDTH: u32 = 6;

pub struct Board {
    pub game: Gen3,
    pub symbols: Symbols<'static>,
    /// By the top byte of their addresses, from 2.
    pub regions: [Vec<u8>; 7],
    heap: u32,
    spare_rom: u32,
    tasks: u32,
}

/// `\n` is a new line, `\t` scrolls and `\r` starts a new box.
pub fn encode(text: &str) -> Vec<u8> {
    let code = |wanted: char| match wanted {
        '\n' => 0xFE,
        '\t' => 0xFA,
        '\r' => 0xFB,
        _ => (0..0xF7)
            .find(|&code| letter(code.into(), Language::English) == Some(&wanted.to_string()))
            .expect("a letter of the games"),
    };
    text.chars().map(code).chain([END]).collect()
}

/// A glyph is a bar code: an upright, and then its own number.
fn inked(glyph: u8, x: u32, y: u32) -> bool {
    glyph != 0
        && (3..11).contains(&y)
        && (x == 0 || (x == 1 || x == 3) && glyph >> (y - 3) & 1 == 1)
}

impl Board {
    /// A game in progress, on a screen that is not known.
    pub fn new(key: &str) -> Self {
        let edition = Edition::with_key(key).unwrap();
        let symbols = edition.symbols();
        let regions =
            [0x4_0000, 0x8000, 0x400, 0x400, 0x1_8000, 0x400, 0x80_0000].map(|size| vec![0; size]);
        let game = Gen3::new(edition, &symbols);
        let mut board =
            Self { game, symbols, regions, heap: 0x0200_0010, spare_rom: 0x0870_0000, tasks: 0 };
        let font = board.game.font_sources[0];
        for glyph in 0..=0xF6 {
            board.put(font.widths + u32::from(glyph), &[GLYPH_WIDTH as u8]);
            for y in 0..16 {
                let row: u16 = (0..8).map(|x| u16::from(inked(glyph, x, y)) << (14 - 2 * x)).sum();
                board.put16(font.glyphs + u32::from(glyph) * 64 + y / 8 * 32 + y % 8 * 2, row);
            }
        }
        board.put16(0x0400_0000, 0x100);
        board.put16(0x0400_0008, 31 << 8);
        board.put32(board.at().main + 0x0C, 0x0800_0001);
        board.put(board.at().play_clock, &[1]);
        for pointer in [board.at().save_block_1, board.at().save_block_2] {
            board.allocate_at(pointer, 0x2000);
        }
        board
    }

    pub fn at(&self) -> &Addresses {
        &self.game.addresses
    }

    pub fn pick<T>(&self, kanto: T, hoenn: T) -> T {
        if self.game.engine.region == Region::Kanto { kanto } else { hoenn }
    }

    pub fn symbol(&self, name: &str) -> u32 {
        self.symbols.first(&[name]).unwrap_or_else(|| panic!("no symbol {name}"))
    }

    pub fn memory(&self) -> Memory<'_> {
        let [ewram, iwram, io, palette, vram, oam, rom] =
            self.regions.each_ref().map(Vec::as_slice);
        Memory { ewram, iwram, io, palette, vram, oam, rom }
    }

    pub fn observe(&self) -> Observation {
        Observation::of(&self.game, &self.memory(), 0)
    }

    pub fn put(&mut self, address: u32, bytes: &[u8]) {
        let start = (address & 0x00FF_FFFF) as usize;
        self.regions[(address >> 24) as usize - 2][start..start + bytes.len()]
            .copy_from_slice(bytes);
    }

    pub fn put16(&mut self, address: u32, value: u16) {
        self.put(address, &value.to_le_bytes());
    }

    pub fn put32(&mut self, address: u32, value: u32) {
        self.put(address, &value.to_le_bytes());
    }

    /// Points `pointer` at new room on the heap.
    pub fn allocate_at(&mut self, pointer: u32, size: u32) -> u32 {
        self.put32(pointer, self.heap);
        self.heap += size.next_multiple_of(4);
        self.memory().u32(pointer)
    }

    /// Points `pointer` at these bytes in the cartridge.
    pub fn burn_at(&mut self, pointer: u32, bytes: &[u8]) -> u32 {
        self.put32(pointer, self.spare_rom);
        self.put(self.spare_rom, bytes);
        self.spare_rom += (bytes.len() as u32).next_multiple_of(4);
        self.memory().u32(pointer)
    }

    /// Points `pointer` at a function.
    pub fn call(&mut self, pointer: u32, function: &str) {
        self.put32(pointer, self.symbol(function) | 1);
    }

    pub fn show(&mut self, callback: &str) {
        self.call(self.at().main + 4, callback);
    }

    /// Starts a task, and gives the address of its data.
    pub fn start(&mut self, function: &str) -> u32 {
        let task = self.at().tasks + 0x28 * self.tasks;
        self.tasks += 1;
        self.call(task, function);
        self.put(task + 4, &[1]);
        task + 8
    }

    /// Puts a window on screen, with a line of `text` every 16 rows.
    pub fn window(&mut self, id: u8, [left, top, columns, rows]: [u8; 4], text: &str) {
        let (entry, first) = (self.at().windows + 12 * u32::from(id), 1 + 120 * u16::from(id % 8));
        self.put(entry, &[0, left, top, columns, rows, 0]);
        self.put16(entry + 6, first);
        let [left, top, columns, rows] = [left, top, columns, rows].map(u32::from);
        let mut pixels = vec![0x11; (columns * rows * 32) as usize];
        for (line, letters) in (0..).zip(text.lines()) {
            for (place, &glyph) in (0..).zip(&encode(letters)[..letters.chars().count()]) {
                for (x, y) in (0..GLYPH_WIDTH * 16)
                    .map(|n| (n % GLYPH_WIDTH, n / GLYPH_WIDTH))
                    .filter(|&(x, y)| inked(glyph, x, y))
                {
                    let (x, y) = (x + place * GLYPH_WIDTH, y + 16 * line + 1);
                    pixels[((y / 8 * columns + x / 8) * 32 + y % 8 * 4 + x % 8 / 2) as usize] ^=
                        3 << (x % 2 * 4);
                }
            }
        }
        let address = self.allocate_at(entry + 8, pixels.len() as u32);
        self.put(address, &pixels);
        for tile in 0..columns * rows {
            self.put16(
                SCREEN_BLOCK + 2 * ((top + tile / columns) * 32 + left + tile % columns),
                first + tile as u16,
            );
        }
    }

    /// Takes every window off the screen, and leaves their pixels and strings in memory.
    pub fn clear_screen(&mut self) {
        self.put(SCREEN_BLOCK, &[0; 0x800]);
    }

    /// The field's text box showing `shown`, with its printer `read` bytes into `text`.
    pub fn speak(&mut self, shown: &str, text: &str, read: u32, state: Option<u8>) {
        self.window(0, [2, 15, 26, 4], shown);
        self.put(self.at().field_text, &encode(text));
        self.put32(self.at().printers, self.at().field_text + read);
        self.put(self.at().printers + 0x1B, &[state.is_some().into(), state.unwrap_or(0)]);
    }

    /// A party member of species 1, which knows move 1.
    pub fn member(&mut self, slot: u32, nickname: &str, hp: u16) {
        self.put(self.at().species_names + 11, &encode("WISP"));
        self.put(self.at().move_names + 13, &encode("GLOW"));
        self.put(self.at().moves + 12, &[0, 40, 0, 100, 20]);
        self.put(self.at().type_names, &encode("PLAIN"));
        // Personality 7 of 24 orders the blocks attacks, growth, the rest.
        let (at, personality, owner) =
            (self.at().party + 100 * slot, 7 + 24 * (slot + 1), 0xBEEF_CAFE);
        let words: [u32; 12] = [1, 0, 9, 1, 0, 2, 0, 0, 0, 0, 0, 0];
        self.put32(at, personality);
        self.put32(at + 4, owner);
        self.put(at + 8, &encode(nickname));
        self.put(at + 19, &[2]);
        self.put16(at + 28, words.iter().sum::<u32>() as u16);
        self.put(at + 32, &words.map(|word| (word ^ personality ^ owner).to_le_bytes()).concat());
        self.put(at + 84, &[12]);
        self.put16(at + 86, hp);
        self.put16(at + 88, 30);
    }

    /// Puts the player at (1, 1) of a town of `#` walls, `"` grass, `~` water, `v` ledges and `D` doors.
    pub fn town(&mut self, rows: &[&str]) {
        let (width, height) = (rows[0].len() as u32, rows.len() as u32);
        let [group, number] = self.pick([3, 0], [0, 9]);
        let list = self.burn_at(self.at().map_groups + 4 * group, &[0; 40]);
        let header = self.burn_at(list + 4 * number, &[0; 0x1C]);
        let save = self.memory().u32(self.at().save_block_1);
        self.put(save + 4, &[group as u8, number as u8]);
        let layout =
            self.burn_at(header, &[width, height, 0, 0, 0, 0].map(u32::to_le_bytes).concat());
        self.put32(self.at().map_header, layout);
        let marks = rows.concat().into_bytes();
        let block = |mark: u8| {
            b".#\"~vD".iter().position(|&known| known == mark).unwrap() as u16
                | u16::from(b"#vD".contains(&mark)) << 10
                | if mark == b'~' { 0x1000 } else { 0x3000 }
        };
        self.burn_at(
            layout + 12,
            &marks.iter().flat_map(|&mark| block(mark).to_le_bytes()).collect::<Vec<_>>(),
        );
        let tileset = self.burn_at(layout + 16, &[0; 24]);
        let attributes = [0u32, 0, 0x02, 0x10, 0x3B, 0x69]
            .map(|behaviour| behaviour.to_le_bytes()[..self.pick(4, 2)].to_vec());
        self.burn_at(tileset + self.pick(0x14, 0x10), &attributes.concat());
        let door = marks.iter().position(|&mark| mark == b'D').unwrap() as u32;
        let events =
            self.burn_at(header + 4, &[[0, 1, 0, 0], [0; 4], [0; 4], [0; 4], [0; 4]].concat());
        self.burn_at(
            events + 8,
            &[(door % width) as u8, 0, (door / width) as u8, 0, 0, 0, number as u8, group as u8],
        );
        self.object(0, 1, 1);
        self.show("CB2_Overworld");
    }

    /// An object that faces south. Number 0 is the player.
    pub fn object(&mut self, number: u32, x: u16, y: u16) {
        let at = self.at().objects + 0x24 * number;
        self.put(at, &[1]);
        self.put(at + 8, &[number as u8, 0, 0, 3]);
        self.put(at + 0x10, &[x + 7, y + 7, x + 7, y + 7, 1].map(u16::to_le_bytes).concat());
    }
}
