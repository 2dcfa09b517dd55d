//! Every decoder over a scene's memory, with any of it overwritten.
//!
//! The first byte picks the scene. Each nine after it are a manner, a place and a value.

use std::sync::{LazyLock, Mutex, PoisonError};

use gba_core::emulator::{Emulator, Speed};
use gba_core::games::map::MapKey;
use gba_core::games::{Game, Observation, Profile, recognise};
use gba_core::memory::Memory;

use super::scenes;

const EWRAM: u32 = 0x0200_0000;
const IWRAM: u32 = 0x0300_0000;
const ROM: u32 = 0x0800_0000;

struct Stage {
    emulator: Emulator,
    profile: Profile,
    /// What the decoders know by name: variables, and functions and tables.
    in_ram: Vec<u32>,
    in_rom: Vec<u32>,
}

static STAGES: LazyLock<Mutex<Vec<Stage>>> = LazyLock::new(|| {
    let stage = |scene: &scenes::Scene| {
        let named = scene.table.lines().map(|line| u32::from_str_radix(&line[..8], 16).unwrap());
        let (mut in_ram, mut in_rom): (Vec<_>, Vec<_>) = named.partition(|&at| at < ROM);
        if scene.table.is_empty() {
            (in_ram, in_rom) = ((IWRAM..IWRAM + 560).step_by(16).collect(), vec![ROM + 0x100]);
        }
        let profile = recognise(&scene.cartridge.sha1()).unwrap();
        Stage { emulator: scene.open(Speed::Turbo), profile, in_ram, in_rom }
    };
    Mutex::new(scenes::all().map(stage).collect())
});

pub fn decode(game: &dyn Game, m: &Memory, key: u16) {
    let seen = Observation::of(game, m, 0);
    serde_json::to_vec(&seen).unwrap();
    assert!(seen.dialog.is_none_or(|dialog| !dialog.lines.is_empty()));
    let key = MapKey(key);
    let _ = (game.lagging(m), game.gathering_entropy(m), game.visited(m), game.map(m, key));
    let _ = (game.occupants(m), game.field_moves(m), game.landings(m), game.storage(m));
    assert!(!game.place(m, key).id.is_empty());
}

pub fn run(input: &[u8]) {
    let Some((&choice, pokes)) = input.split_first() else { return };
    let mut stages = STAGES.lock().unwrap_or_else(PoisonError::into_inner);
    let index = usize::from(choice) % stages.len();
    let Stage { emulator, profile, in_ram, in_rom } = &mut stages[index];
    let mut undo = Vec::new();
    for &[manner, a, b, c, d, ref value @ ..] in pokes.as_chunks::<9>().0 {
        let (place, value) = (u32::from_le_bytes([a, b, c, d]), u32::from_le_bytes(*value));
        let variable = in_ram[usize::from(a) % in_ram.len()];
        let offset = u32::from(b) + u32::from(c.saturating_sub(0xC0)) * 0x100;
        let address = match manner % 4 {
            0 => variable,
            1 => variable + offset,
            2 => emulator.memory().u32(variable).wrapping_add(offset),
            _ => [EWRAM + place % 0x4_0000, IWRAM + place % 0x8000][usize::from(d % 2)],
        };
        let named = in_rom[value as usize % in_rom.len()];
        let bytes = match manner / 4 % 8 {
            0..3 => vec![value as u8],
            3 => value.to_le_bytes().into(),
            4 => (named | 1).to_le_bytes().into(),
            5 => named.to_le_bytes().into(),
            6 => (EWRAM + value % 0x4_0000).to_le_bytes().into(),
            _ => vec![value as u8; (value >> 8) as usize % 256],
        };
        let before = emulator.read(address, bytes.len()).map(<[u8]>::to_vec);
        if let (Ok(before), Ok(())) = (before, emulator.write(address, &bytes)) {
            undo.push((address, before));
        }
    }
    decode(
        &*profile.game,
        &emulator.memory(),
        pokes.last_chunk().map_or(0, |&it| u16::from_le_bytes(it)),
    );
    for (address, before) in undo.into_iter().rev() {
        emulator.write(address, &before).unwrap();
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let seed = |choice| [choice as u8].into_iter().chain(choice as u8..choice as u8 + 45).collect();
    (0..scenes::all().count()).map(seed).collect()
}
