//! Hidden values: what a Pokémon was born with, the story's flags, and the other side of a battle.

use super::{Gen3, Snapshot, text};
use crate::games::hidden::{
    Battler, Block, Heritage, Hidden, Inspection, PARTY_SLOTS, Specimen, Tally, percent, set_bits,
};
use crate::memory::Memory;

const MEMBER_SIZE: u32 = 100;
const BATTLER_SIZE: u32 = 0x58;
/// The first flags are cleared on entering a map.
const TEMPORARY_FLAG_BYTES: usize = 4;
const VARIABLES: std::ops::Range<u16> = 0x4000..0x4100;

impl<'a> Snapshot<'a> {
    /// The variables follow the flags.
    fn flag_bytes(&self) -> Option<&'a [u8]> {
        let save = &self.engine.save;
        // The Quest Log's replay puts an earlier day's flags in their place.
        (self.playing() && !self.replaying()).then_some(())?;
        self.m.bytes(self.save_block().wrapping_add(save.flags), (save.vars - save.flags) as usize)
    }

    fn tally(&self) -> Option<Tally<'a>> {
        let first_badge = self.engine.save.first_badge;
        let mut tally = Tally {
            flags: &self.flag_bytes()?[TEMPORARY_FLAG_BYTES..],
            in_battle: self.battle_is_set_up() || self.battle_on_screen(),
            badges: (0..8).filter(|index| self.flag(first_badge + index)).count() as u8,
            ..Tally::default()
        };
        for slot in 0..PARTY_SLOTS {
            let at = self.party_slot(slot);
            // `hasSpecies`, and neither kind of egg. These fields are not encrypted.
            if self.m.u8(at + 19) & 7 == 2 {
                tally.levels[slot] = self.m.u8(at + 84);
                tally.health[slot] = percent(self.m.u16(at + 86), self.m.u16(at + 88));
            }
        }
        Some(tally)
    }

    fn specimens(&self, first: u32) -> Option<Vec<Specimen>> {
        let all = (0..PARTY_SLOTS as u32).map(|slot| self.specimen(first + slot * MEMBER_SIZE));
        let mut all: Vec<_> = all.collect::<Option<_>>()?;
        all.retain(|specimen| specimen.species_id != 0);
        Some(all)
    }

    fn specimen(&self, address: u32) -> Option<Specimen> {
        let stored = self.stored(address)?;
        let [growth, attacks, effort, misc] = stored.blocks;
        let (species_id, item) = (stored.species(), (growth[0] >> 16) as u16);
        let (personality, genes) = (self.m.u32(address), misc[1]);
        let mixed = personality ^ self.m.u32(address + 4);
        let ids = [0, 1, 2, 3].map(|slot: usize| (attacks[slot / 2] >> (slot % 2 * 16)) as u16);
        let moves = self.moves(ids, attacks[2], growth[2] as u8);
        let abilities = self.at.species + 28 * u32::from(species_id) + 22;
        Some(Specimen {
            address,
            hp_address: address + 86,
            species_id,
            species: self.species_name(species_id),
            level: self.m.u8(address + 84),
            hp: self.m.u16(address + 86),
            max_hp: self.m.u16(address + 88),
            moves: moves.into_iter().map(|known| (known.name, known.pp)).collect(),
            heritage: Some(Heritage {
                personality,
                shiny: (mixed ^ (mixed >> 16)) & 0xFFFF < 8,
                nature: super::party::nature(personality),
                ability_id: self.m.u8(abilities + (genes >> 31)),
                is_egg: genes >> 30 & 1 != 0,
                held_item: (item != 0).then(|| self.item_name(item)),
                experience: growth[1],
                friendship: (growth[2] >> 8) as u8,
                status: self.m.u32(address + 80),
                stats: std::array::from_fn(|stat| self.m.u16(address + 88 + 2 * stat as u32)),
                ivs: std::array::from_fn(|stat| (genes >> (5 * stat) & 31) as u16),
                evs: std::array::from_fn(|stat| effort[stat / 4].to_le_bytes()[stat % 4].into()),
            }),
        })
    }

    fn battlers(&self) -> Vec<Battler> {
        let is_double = self.m.u8(self.at.battle_flags) & 1 != 0;
        let battler = |index: u32| {
            let at = self.at.battlers + BATTLER_SIZE * index;
            Battler {
                address: at,
                hp_address: at + 0x28,
                is_opponent: index % 2 == 1,
                species: self.species_name(self.m.u16(at)),
                hp: self.m.u16(at + 0x28),
                stats: [0x2C, 2, 4, 6, 8, 10].map(|offset| self.m.u16(at + offset)),
                stages: std::array::from_fn(|stat| {
                    i16::from(self.m.u8(at + 0x19 + stat as u32)) - 6
                }),
                ability_id: self.m.u8(at + 0x20),
                status: self.m.u32(at + 0x4C),
                volatile_status: self.m.u32(at + 0x50),
            }
        };
        let present = |index: &u32| self.m.u8(self.at.absent_battlers) >> index & 1 == 0;
        (0..if is_double { 4 } else { 2 }).filter(present).map(battler).collect()
    }

    fn inspect(&self) -> Option<Inspection> {
        let flags = set_bits(self.flag_bytes()?);
        let ids = self.find(super::engines::Block::Save2)? + 0x0A;
        let fighting = self.battle_is_set_up();
        let variables = VARIABLES.map(|number| (number, self.var(number)));
        Some(Inspection {
            random_state: self.m.u32(self.at.random),
            trainer_id: Some(self.m.u16(ids)),
            secret_id: Some(self.m.u16(ids + 2)),
            party: self.specimens(self.at.party)?,
            opponents: self.specimens(self.at.opposing_party).filter(|_| fighting),
            battlers: fighting.then(|| self.battlers()),
            flags,
            variables: variables.filter(|&(_, value)| value != 0).collect(),
        })
    }
}

impl Hidden for Gen3 {
    fn tally<'a>(&'a self, m: &Memory<'a>) -> Option<Tally<'a>> {
        self.look(m).tally()
    }

    fn inspect(&self, m: &Memory) -> Option<Inspection> {
        self.look(m).inspect()
    }

    fn blocks(&self, m: &Memory) -> Vec<Block> {
        let (at, key) = (&self.addresses, self.look(m).encryption_key());
        // Emerald's sizes. FireRed's blocks are a little smaller, and have room to move behind them.
        let moving = [
            ("[gSaveBlock1Ptr]", at.save_block_1, 0x3D88, key),
            ("[gSaveBlock2Ptr]", at.save_block_2, 0xF2C, key),
            ("[gPokemonStoragePtr]", at.storage, 0x83D0, 0),
        ];
        let moving =
            moving.into_iter().filter(|block| block.1 != 0).map(|(base, pointer, size, key)| {
                Block { base, offset: 0, address: m.u32(pointer), size, key, sealed: false }
            });
        let teams = [("gPlayerParty", at.party), ("gEnemyParty", at.opposing_party)];
        let members = teams.into_iter().flat_map(|(base, first)| {
            (0..PARTY_SLOTS as u32).map(move |slot| {
                let (member, offset) = (first + slot * MEMBER_SIZE, slot * MEMBER_SIZE + 32);
                let key = m.u32(member) ^ m.u32(member + 4);
                Block { base, offset, address: first + offset, size: 48, key, sealed: true }
            })
        });
        let in_ram = |block: &Block| {
            block.address >> 24 == 2 && m.bytes(block.address, block.size as usize).is_some()
        };
        moving.chain(members).filter(in_ram).collect()
    }

    fn text(&self, bytes: &[u8]) -> String {
        text::decode(bytes, self.language)
    }
}
