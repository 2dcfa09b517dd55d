//! What research may know of a game and a player may not. None of it reaches a view.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::memory::Memory;

pub const PARTY_SLOTS: usize = 6;

pub trait Hidden {
    /// `None` unless a game is being played. It is read at every step of training, so it is cheap.
    fn tally<'a>(&'a self, m: &Memory<'a>) -> Option<Tally<'a>>;
    fn inspect(&self, m: &Memory) -> Option<Inspection>;
    /// The structures that the game moves about or encrypts.
    fn blocks(&self, m: &Memory) -> Vec<Block>;
    /// The string that `bytes` start with, in the game's own character map.
    fn text(&self, bytes: &[u8]) -> String;
}

/// How far a game has got, in numbers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally<'a> {
    pub in_battle: bool,
    pub badges: u8,
    /// 0 for an empty slot or an egg, as is its health.
    pub levels: [u8; PARTY_SLOTS],
    /// In percent.
    pub health: [u8; PARTY_SLOTS],
    /// The event flags that outlast a map, a bit each.
    pub flags: &'a [u8],
}

/// Never 0 for a member that can still fight.
pub fn percent(hp: u16, max_hp: u16) -> u8 {
    (u32::from(hp) * 100).div_ceil(max_hp.max(1).into()).min(100) as u8
}

/// The numbers of the bits that are set.
pub fn set_bits(bytes: &[u8]) -> Vec<usize> {
    (0..8 * bytes.len()).filter(|bit| bytes[bit / 8] >> (bit % 8) & 1 != 0).collect()
}

#[derive(Clone, Debug, Serialize)]
pub struct Block {
    /// As the prompt writes its place: a symbol, or the symbol of its pointer in brackets.
    pub base: &'static str,
    pub offset: u32,
    pub address: u32,
    pub size: u32,
    /// Some of its numbers are stored XORed with the low bytes of this. 0 if none is.
    pub key: u32,
    /// Instead, every word is XORed with the key, and a checksum covers them.
    pub sealed: bool,
}

#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Inspection {
    pub random_state: u32,
    pub trainer_id: Option<u16>,
    pub secret_id: Option<u16>,
    pub party: Vec<Specimen>,
    pub opponents: Option<Vec<Specimen>>,
    pub battlers: Option<Vec<Battler>>,
    pub flags: Vec<usize>,
    pub variables: BTreeMap<u16, u16>,
}

#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Specimen {
    pub address: u32,
    pub hp_address: u32,
    pub species_id: u16,
    pub species: String,
    pub level: u8,
    pub hp: u16,
    pub max_hp: u16,
    pub moves: Vec<(String, u8)>,
    #[serde(flatten)]
    pub heritage: Option<Heritage>,
}

/// What Pokémon have and the practice cartridge's critters lack.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Heritage {
    pub personality: u32,
    pub shiny: bool,
    pub nature: &'static str,
    pub ability_id: u8,
    pub is_egg: bool,
    pub held_item: Option<String>,
    pub experience: u32,
    pub friendship: u8,
    pub status: u32,
    pub stats: Stats,
    pub ivs: Stats,
    pub evs: Stats,
}

/// HP, Attack, Defense, Speed, Sp. Atk and Sp. Def.
pub type Stats = [u16; 6];

/// A Pokémon in the field, as the battle engine holds it.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Battler {
    pub address: u32,
    pub hp_address: u32,
    pub is_opponent: bool,
    pub species: String,
    pub hp: u16,
    pub stats: Stats,
    /// Attack, Defense, Speed, Sp. Atk, Sp. Def, accuracy and evasion, from -6 to 6.
    pub stages: [i16; 7],
    pub ability_id: u8,
    pub status: u32,
    pub volatile_status: u32,
}
