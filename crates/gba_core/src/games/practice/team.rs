//! The party, the bag, the trainer and battles.

use super::{GAME, Table, screen, text};
use crate::games::ids::slug;
use crate::games::team::{
    Bag, Battle, BattleKind, Condition, Item, Member, Move, Opponent, Party, Phase, Trainer,
};
use crate::memory::Memory;

pub const PARTY_SIZE: u32 = GAME + 13;
const MONEY: u32 = GAME + 16;
const BAG: u32 = GAME + 18;
const NAME: u32 = GAME + 20;
pub const PARTY: u32 = GAME + 28;
pub const BATTLE: u32 = GAME + 44;

const MOST_MEMBERS: u8 = 2;
const WILD_BATTLE: u8 = 1;

/// A `Critter`.
pub fn critter(m: &Memory, address: u32, slot: usize) -> Option<Member> {
    let [id, level, hp, max_hp] = m.u32(address).to_le_bytes();
    let species = Table::Species.row(m, id).filter(|_| hp <= max_hp && max_hp > 0)?;
    let name = Table::Species.name(m, id)?;
    let known = (0..4).map(|index| (m.u8(species + 10 + index), m.u8(address + 4 + index)));
    let moves = known.take_while(|&(id, _)| id != 0).map(|(id, pp)| known_move(m, id, pp));
    let kind = Table::Types.name(m, m.u8(species + 8))?;
    Some(Member {
        slot,
        species_id: id.into(),
        species: name.clone(),
        species_slug: slug(&name),
        nickname: name,
        level,
        current_hp: hp.into(),
        max_hp: max_hp.into(),
        status: if hp == 0 { Condition::Fainted } else { Condition::Healthy },
        type_ids: vec![slug(&kind)],
        types: vec![kind],
        moves: moves.collect::<Option<_>>()?,
        held_item: None,
        is_egg: false,
        stats: None,
        experience: None,
        ability: None,
        nature: None,
    })
}

fn known_move(m: &Memory, id: u8, pp: u8) -> Option<Move> {
    let [kind, power, max_pp, _] = m.u32(Table::Moves.row(m, id)? + 4).to_le_bytes();
    let (name, r#type) = (Table::Moves.name(m, id)?, Table::Types.name(m, kind)?);
    let (move_id, id, type_id) = (id.into(), slug(&name), slug(&r#type));
    Some(Move {
        move_id,
        id,
        type_id,
        name,
        r#type,
        power,
        pp,
        max_pp,
        accuracy: None,
        effect: None,
        matchups: None,
    })
}

fn member(m: &Memory, slot: u8) -> Option<Member> {
    critter(m, PARTY + 8 * u32::from(slot), slot.into()).filter(|_| slot < MOST_MEMBERS)
}

/// `None` until the player has a name, as there is no player before that.
pub fn trainer(m: &Memory) -> Option<Trainer> {
    let name = text(m, NAME);
    (!name.is_empty()).then(|| Trainer {
        gender: None,
        name,
        money: m.u16(MONEY).into(),
        badges: 0,
    })
}

pub fn party(m: &Memory) -> Option<Party> {
    trainer(m)?;
    let members = (0..m.u8(PARTY_SIZE)).map(|slot| member(m, slot)).collect::<Option<_>>()?;
    Some(Party { members })
}

pub fn bag(m: &Memory) -> Option<Bag> {
    trainer(m)?;
    let kinds = (0..).map_while(|item_id| {
        let count = m.u8(BAG + u32::from(item_id)).into();
        let name = Table::Items.name(m, item_id)?;
        Some(Item { pocket: "items", item_id, id: slug(&name), name, count, ..Item::default() })
    });
    Some(Bag { items: kinds.filter(|item| item.count > 0).collect() })
}

/// `None` outside battle.
pub fn phase(m: &Memory) -> Option<Phase> {
    (m.u8(BATTLE) != 0).then(|| match (m.u8(BATTLE + 1), screen::menu_id(m)) {
        (1, _) => Phase::Won,
        (2, _) => Phase::Lost,
        (3, _) => Phase::Fled,
        (_, None) => Phase::Resolving,
        (_, Some(_)) => Phase::AwaitingInput,
    })
}

pub fn battle(m: &Memory) -> Option<Battle> {
    let phase = phase(m)?;
    let (active, foe) = (member(m, m.u8(BATTLE + 2))?, critter(m, BATTLE + 4, 0)?);
    Some(Battle {
        kind: if m.u8(BATTLE) == WILD_BATTLE { BattleKind::Wild } else { BattleKind::Trainer },
        phase,
        opponent: Opponent {
            species_id: foe.species_id,
            species: foe.species,
            level: foe.level,
            hp_percent: (foe.current_hp * 100 / foe.max_hp).max(foe.current_hp.min(1)) as u8,
            status: foe.status,
            types: foe.types,
            type_ids: foe.type_ids,
            species_slug: foe.species_slug,
        },
        second_opponent: None,
        partner: None,
        active_party_slot: Some(active.slot),
        moves: active.moves,
    })
}
