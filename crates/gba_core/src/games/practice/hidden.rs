//! The practice cartridge keeps few secrets: its luck, its flags and an opponent's exact health.

use super::team::{BATTLE, PARTY, PARTY_SIZE, critter, trainer};
use super::{FLAGS, GAME, Practice};
use crate::games::hidden::{Block, Hidden, Inspection, Specimen, Tally, percent, set_bits};
use crate::memory::Memory;

const CRITTER_SIZE: u32 = 8;

fn members(m: &Memory) -> impl Iterator<Item = u32> + use<> {
    (0..m.u8(PARTY_SIZE).min(2)).map(|slot| PARTY + CRITTER_SIZE * u32::from(slot))
}

fn specimen(m: &Memory, address: u32) -> Option<Specimen> {
    let member = critter(m, address, 0)?;
    Some(Specimen {
        address,
        hp_address: address + 2,
        species_id: member.species_id,
        species: member.species,
        level: member.level,
        hp: member.current_hp,
        max_hp: member.max_hp,
        moves: member.moves.into_iter().map(|known| (known.name, known.pp)).collect(),
        heritage: None,
    })
}

impl Hidden for Practice {
    fn tally<'a>(&'a self, m: &Memory<'a>) -> Option<Tally<'a>> {
        let mut tally =
            Tally { in_battle: m.u8(BATTLE) != 0, flags: m.bytes(FLAGS, 4)?, ..Tally::default() };
        for (slot, address) in members(m).enumerate() {
            let [_, level, hp, max_hp] = m.u32(address).to_le_bytes();
            (tally.levels[slot], tally.health[slot]) = (level, percent(hp.into(), max_hp.into()));
        }
        Some(tally)
    }

    fn inspect(&self, m: &Memory) -> Option<Inspection> {
        trainer(m)?;
        let foe = specimen(m, BATTLE + 4).filter(|_| m.u8(BATTLE) != 0);
        Some(Inspection {
            random_state: m.u32(GAME),
            party: members(m).map(|address| specimen(m, address)).collect::<Option<_>>()?,
            opponents: foe.map(|foe| vec![foe]),
            flags: set_bits(m.bytes(FLAGS, 4)?),
            ..Inspection::default()
        })
    }

    fn blocks(&self, _: &Memory) -> Vec<Block> {
        Vec::new()
    }

    fn text(&self, bytes: &[u8]) -> String {
        bytes.iter().take_while(|&&byte| byte != 0).map(|&byte| char::from(byte)).collect()
    }
}
