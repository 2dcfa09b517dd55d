//! The party, the bag, the trainer and battles.

use gba_schema::{Model, words};
use serde::Serialize;

#[words(Condition)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Condition {}

#[derive(Clone, Debug, PartialEq, Serialize, Model)]
#[serde(rename_all = "camelCase")]
pub struct Move {
    pub move_id: u16,
    pub id: String,
    pub name: String,
    pub r#type: String,
    pub type_id: String,
    /// 0 for a move that does no direct damage.
    pub power: u8,
    pub pp: u8,
    pub max_pp: u8,
    pub accuracy: Option<u8>,
    pub effect: Option<&'static str>,
    pub matchups: Option<Vec<f32>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Model)]
#[serde(rename_all = "camelCase")]
pub struct Stats {
    pub attack: u16,
    pub defense: u16,
    pub speed: u16,
    pub special_attack: u16,
    pub special_defense: u16,
}

#[derive(Clone, Debug, PartialEq, Serialize, Model)]
#[serde(rename_all = "camelCase")]
pub struct Member {
    /// The place in the party as its menu shows it, from 0.
    pub slot: usize,
    pub species_id: u16,
    pub species: String,
    pub species_slug: String,
    pub nickname: String,
    pub level: u8,
    pub current_hp: u16,
    pub max_hp: u16,
    pub status: Condition,
    pub types: Vec<String>,
    pub type_ids: Vec<String>,
    pub moves: Vec<Move>,
    pub held_item: Option<String>,
    pub is_egg: bool,
    pub stats: Option<Stats>,
    pub experience: Option<u32>,
    pub ability: Option<String>,
    pub nature: Option<&'static str>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Model)]
#[serde(rename_all = "camelCase")]
pub struct Boxed {
    pub r#box: u8,
    pub slot: u8,
    pub species_id: u16,
    pub species: String,
    pub species_slug: String,
    pub nickname: String,
    pub level: u8,
}

/// The PC's boxes.
pub struct Storage {
    /// The box that the PC opens on.
    pub open: u8,
    pub boxes: u8,
    pub slots: u8,
    pub stored: Vec<Boxed>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Model)]
pub struct Party {
    pub members: Vec<Member>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Model)]
#[serde(rename_all = "camelCase")]
pub struct Item {
    /// `items`, `key-items`, `poke-balls`, `tm-hm` or `berries`.
    pub pocket: &'static str,
    pub item_id: u16,
    pub id: String,
    pub name: String,
    pub count: u16,
    pub teaches: Option<Move>,
    pub learners: Option<Vec<usize>>,
    /// Using it does not use it up.
    #[serde(skip)]
    pub reusable: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Model)]
pub struct Bag {
    pub items: Vec<Item>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Model)]
pub struct Trainer {
    pub name: String,
    /// `boy` or `girl`; `None` in a game that does not ask.
    pub gender: Option<&'static str>,
    pub money: u32,
    pub badges: u8,
}

/// An opponent as a player sees it: a health bar, and no moves.
#[derive(Clone, Debug, PartialEq, Serialize, Model)]
#[serde(rename_all = "camelCase")]
pub struct Opponent {
    pub species_id: u16,
    pub species: String,
    pub species_slug: String,
    pub level: u8,
    /// How full the health bar is. 0 only when fainted, and 100 only when the bar is full.
    pub hp_percent: u8,
    pub status: Condition,
    pub types: Vec<String>,
    pub type_ids: Vec<String>,
}

#[words(BattleKind)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum BattleKind {}

#[words(Phase)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Phase {}

impl Phase {
    pub fn is_over(self) -> bool {
        !matches!(self, Self::AwaitingInput | Self::Resolving)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Model)]
#[serde(rename_all = "camelCase")]
pub struct Battle {
    pub kind: BattleKind,
    pub phase: Phase,
    pub opponent: Opponent,
    /// The other opponent of a double battle.
    pub second_opponent: Option<Opponent>,
    /// What a partner has out on the player's side.
    pub partner: Option<Opponent>,
    /// The party member that fights, or that is choosing in a double battle.
    pub active_party_slot: Option<usize>,
    /// That member's moves.
    pub moves: Vec<Move>,
}
