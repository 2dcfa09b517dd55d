//! Pokémon as the games store them, encrypted, and the party.

use super::Snapshot;
use super::engines::Block;
use super::roles::Screen;
use crate::games::ids::Kind;
use crate::games::team::{Condition, Member, Party, Stats};

const MEMBER_SIZE: u32 = 100;
const BAD_EGG: u8 = 1;
const HAS_SPECIES: u8 = 2;
const IS_EGG: u8 = 4;
/// `STEVEN_OTID`
const STEVEN: u32 = 61226;
const NATURES: [&str; 25] = [
    "Hardy", "Lonely", "Brave", "Adamant", "Naughty", "Bold", "Docile", "Relaxed", "Impish", "Lax",
    "Timid", "Hasty", "Serious", "Jolly", "Naive", "Modest", "Mild", "Quiet", "Bashful", "Rash",
    "Calm", "Gentle", "Sassy", "Careful", "Quirky",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Player,
    Partner,
}

/// The first 80 bytes of a Pokémon, with its four blocks decrypted and put in order.
pub struct Stored {
    address: u32,
    flags: u8,
    growth: [u32; 3],
    attacks: [u32; 3],
    pub blocks: [[u32; 3]; 4],
}

impl Stored {
    /// 0 for an empty slot.
    pub fn species(&self) -> u16 {
        self.growth[0] as u16
    }

    pub fn moves(&self) -> [u16; 4] {
        [0, 1, 2, 3].map(|slot: usize| (self.attacks[slot / 2] >> (slot % 2 * 16)) as u16)
    }

    pub fn is_egg(&self) -> bool {
        self.flags & (IS_EGG | BAD_EGG) != 0
    }
}

pub fn nature(personality: u32) -> &'static str {
    NATURES[personality as usize % NATURES.len()]
}

pub fn condition(status: u32, hp: u16) -> Condition {
    match status {
        _ if hp == 0 => Condition::Fainted,
        _ if status & 0x07 != 0 => Condition::Asleep,
        _ if status & 0x88 != 0 => Condition::Poisoned,
        _ if status & 0x10 != 0 => Condition::Burned,
        _ if status & 0x20 != 0 => Condition::Frozen,
        _ if status & 0x40 != 0 => Condition::Paralyzed,
        _ => Condition::Healthy,
    }
}

impl Snapshot<'_> {
    /// `None` if the checksum fails, as it does while the game has the Pokémon decrypted in place.
    pub fn stored(&self, address: u32) -> Option<Stored> {
        self.m.bytes(address, 80)?;
        let (personality, flags) = (self.m.u32(address), self.m.u8(address + 19));
        let key = personality ^ self.m.u32(address + 4);
        let words: [u32; 12] =
            std::array::from_fn(|index| self.m.u32(address + 32 + 4 * index as u32) ^ key);
        let sum = words.iter().fold(0u16, |sum, &word| {
            sum.wrapping_add(word as u16).wrapping_add((word >> 16) as u16)
        });
        // The personality picks one of the 24 orders of the blocks, counted alphabetically.
        let (mut left, mut rank, mut blocks) =
            (vec![0, 1, 2, 3], personality as usize % 24, [[0; 3]; 4]);
        for (place, orders) in [6, 2, 1, 1].into_iter().enumerate() {
            blocks[left.remove(rank / orders)].copy_from_slice(&words[3 * place..3 * place + 3]);
            rank %= orders;
        }
        let stored = Stored { address, flags, growth: blocks[0], attacks: blocks[1], blocks };
        (sum == self.m.u16(address + 28) && (stored.species() != 0) == (flags & HAS_SPECIES != 0))
            .then_some(stored)
    }

    pub fn party_slot(&self, slot: usize) -> u32 {
        self.at.party + MEMBER_SIZE * slot as u32
    }

    pub fn party(&self) -> Option<Party> {
        // FireRed's recap and Wally's lesson put other Pokémon in the party's place.
        if self.replaying() || (self.playing() && (self.engine.battle.party_is_lent)(self)) {
            return None;
        }
        let own = self.members()?.into_iter().filter(|(owner, _)| *owner == Owner::Player);
        Some(Party { members: own.map(|(_, member)| member).collect() })
    }

    /// All who stand in the party menu.
    pub fn members(&self) -> Option<Vec<(Owner, Member)>> {
        let order = self.playing().then(|| self.menu_order())?;
        let mut members = Vec::new();
        for (slot, index) in order.into_iter().enumerate() {
            let stored = self.stored(self.party_slot(index))?;
            if stored.species() != 0 {
                members.push((self.owner(index, &stored), self.member(slot, &stored)?));
            }
        }
        Some(members)
    }

    /// A partner's team fills the second half of `gPlayerParty`, and Steven's is there before and
    /// after the battle too.
    fn owner(&self, index: usize, stored: &Stored) -> Owner {
        let partners = if self.party_is_sorted() { [1, 4, 5] } else { [3, 4, 5] };
        let placed = self.battle_is_set_up() && partners.contains(&index);
        let stevens = self.m.u32(stored.address + 4) == STEVEN;
        if self.has_partner() && (placed || stevens) { Owner::Partner } else { Owner::Player }
    }

    fn party_is_sorted(&self) -> bool {
        matches!(self.screen, Some(Screen::Party | Screen::Summary))
    }

    /// For each slot of the party menu, the index into `gPlayerParty`. A battle's menu leads with
    /// whoever fights, and the game sorts the party that way only while the menu is open.
    pub fn menu_order(&self) -> [usize; 6] {
        let sorted = self.party_is_sorted();
        let battle = self.find(Block::Battle).filter(|_| !sorted && self.battle_is_set_up());
        let order = battle.map(|battle| {
            let nibbles = battle + 0x60 + 3 * self.chooser(); // battlerPartyOrders
            std::array::from_fn(|slot| {
                usize::from(self.m.u8(nibbles + slot as u32 / 2) >> (4 - slot % 2 * 4) & 15)
            })
        });
        order
            .filter(|order: &[usize; 6]| (0..6).all(|index| order.contains(&index)))
            .unwrap_or([0, 1, 2, 3, 4, 5])
    }

    pub fn nickname(&self, stored: &Stored) -> String {
        if stored.is_egg() { "EGG".to_owned() } else { self.name(stored.address + 8, 10) }
    }

    /// The id and name of the species, which an egg keeps to itself.
    pub fn shown_species(&self, stored: &Stored) -> (u16, String) {
        if stored.is_egg() {
            (0, "EGG".to_owned())
        } else {
            (stored.species(), self.species_name(stored.species()))
        }
    }

    /// `None` while its level and health, which no checksum covers, are being worked out.
    fn member(&self, slot: usize, stored: &Stored) -> Option<Member> {
        let (level, current_hp, max_hp) = (
            self.m.u8(stored.address + 84),
            self.m.u16(stored.address + 86),
            self.m.u16(stored.address + 88),
        );
        let (species_id, species) = self.shown_species(stored);
        let ids = stored.moves();
        let (hatched, item) = (!stored.is_egg(), (stored.growth[0] >> 16) as u16);
        let types = self.at.species + 28 * u32::from(species_id) + 6;
        let [attack, defense, speed, special_attack, special_defense] =
            [90, 92, 94, 96, 98].map(|offset| self.m.u16(stored.address + offset));
        ((1..=100).contains(&level) && current_hp <= max_hp && max_hp > 0).then(|| Member {
            slot,
            species_id,
            species_slug: self.id(Kind::Species, species_id, &species),
            species,
            nickname: self.nickname(stored),
            level,
            current_hp,
            max_hp,
            status: condition(self.m.u32(stored.address + 80), current_hp),
            types: if hatched { self.types(types) } else { Vec::new() },
            type_ids: if hatched { self.type_ids(types) } else { Vec::new() },
            moves: self.moves(
                ids.map(|id| id * u16::from(hatched)),
                stored.attacks[2],
                stored.growth[2] as u8,
            ),
            held_item: (item != 0).then(|| self.item_name(item)),
            is_egg: !hatched,
            stats: hatched.then_some(Stats {
                attack,
                defense,
                speed,
                special_attack,
                special_defense,
            }),
            experience: hatched.then_some(stored.growth[1]),
            ability: self.ability(stored).filter(|_| hatched),
            nature: hatched.then(|| nature(self.m.u32(stored.address))),
        })
    }

    fn ability(&self, stored: &Stored) -> Option<String> {
        let second = stored.blocks[3][1] >> 31;
        let ability = self.m.u8(self.at.species + 28 * u32::from(stored.species()) + 22 + second);
        (self.at.ability_names != 0)
            .then(|| self.name(self.at.ability_names + 13 * u32::from(ability), 13))
    }

    /// A Pokémon in a box has only its experience to tell its level by.
    pub fn level_of(&self, stored: &Stored) -> u8 {
        let rate = self.m.u8(self.at.species + 28 * u32::from(stored.species()) + 19);
        let table = self.at.experience_tables + 404 * u32::from(rate);
        (1..=100).take_while(|level| self.m.u32(table + 4 * level) <= stored.growth[1]).count()
            as u8
    }

    pub fn species_name(&self, species: u16) -> String {
        self.name(self.at.species_names + 11 * u32::from(species), 11)
    }

    pub fn type_name(&self, id: u8) -> String {
        self.name(self.at.type_names + 7 * u32::from(id), 7)
    }

    pub fn type_id(&self, number: u8) -> String {
        self.id(Kind::Type, number.into(), &self.type_name(number))
    }

    pub fn type_ids(&self, address: u32) -> Vec<String> {
        let mut ids = Vec::from([0, 1].map(|index| self.type_id(self.m.u8(address + index))));
        ids.dedup();
        ids
    }

    /// The names of the two types at `address`, or of the one that stands there twice.
    pub fn types(&self, address: u32) -> Vec<String> {
        let mut types =
            vec![self.type_name(self.m.u8(address)), self.type_name(self.m.u8(address + 1))];
        types.dedup();
        types
    }
}
