//! What the tests' image, `cartridge/trials`, adds: field moves, a lift, a switch, a hole and a box.

use super::{team, world};
use crate::games::fixtures::{Device, LiftStop, Tripped, Tripwire};
use crate::games::map::{FieldMoves, Gait, Level, Map, MapKey, Player, Point};
use crate::games::menu::Entry;
use crate::games::team::{Boxed, Party, Storage};
use crate::memory::Memory;

pub const SHA1: &str = include_str!("trials.sha1").trim_ascii();

// `extras`
const STRENGTH: u32 = 0x0200_0000;
const LIFT_IS_UP: u32 = STRENGTH + 1;
const HOLDS_TONIC: u32 = STRENGTH + 2;
const BOXED: u32 = STRENGTH + 4;

const OUTDOORS: [MapKey; 2] = [MapKey(0), MapKey(5)];
const FLOORS: [MapKey; 2] = [MapKey(2), MapKey(3)];
const LIFT: MapKey = MapKey(4);
const BY_THE_LIFT: Point = Point { x: 3, y: 1 };
const SWITCH: Point = Point { x: 8, y: 1 };
const WATER: u8 = 1;

pub fn player(player: Player) -> Player {
    Player { gait: if player.elevation == WATER { Gait::Surf } else { Gait::Foot }, ..player }
}

pub fn map(m: &Memory, key: MapKey, mut map: Map) -> Map {
    map.indoors = !OUTDOORS.contains(&key);
    if key == FLOORS[0] {
        map.tripwires.push(Tripwire { at: SWITCH, effect: Tripped::Switch });
    } else if key == FLOORS[1] {
        map.below = Some(Level { map: FLOORS[0], at: None });
    } else if let Some(panel) = map.signs.first_mut().filter(|_| key == LIFT) {
        let stop = |(entry, floor)| LiftStop { entry, to: (floor, BY_THE_LIFT) };
        let stops = (0..2).zip(FLOORS).map(stop).collect();
        (panel.name, panel.device) =
            (Some("lift panel"), Some(Device::Lift { locked: false, stops }));
        map.lift_stop = Some((FLOORS[usize::from(m.u8(LIFT_IS_UP) != 0)], BY_THE_LIFT));
    }
    map
}

pub fn party(m: &Memory, mut party: Party) -> Party {
    for member in &mut party.members {
        let holds = m.u8(HOLDS_TONIC + member.slot as u32) != 0;
        member.held_item = holds.then(|| "TONIC".to_owned());
    }
    party
}

pub fn field_moves(m: &Memory) -> FieldMoves {
    let members = team::party(m).map(|party| party.members).unwrap_or_default();
    let known = members.iter().flat_map(|member| &member.moves);
    let mut moves: FieldMoves = known.filter_map(|it| FieldMoves::from_name(&it.name)).collect();
    moves.set(FieldMoves::STRENGTH_IN_USE, m.u8(STRENGTH) != 0);
    moves
}

pub fn landings(m: &Memory) -> Vec<Entry> {
    let seen = OUTDOORS.into_iter().filter(|key| world::visited(m).contains(key));
    seen.enumerate().map(|(cell, key)| Entry::at(cell, world::place(m, key).name)).collect()
}

pub fn storage(m: &Memory) -> Storage {
    let boxed = team::critter(m, BOXED, 0).filter(|member| member.level > 0).map(|it| Boxed {
        r#box: 0,
        slot: 0,
        species_id: it.species_id,
        species: it.species,
        species_slug: it.species_slug,
        nickname: it.nickname,
        level: it.level,
    });
    Storage { open: 0, boxes: 1, slots: 1, stored: boxed.into_iter().collect() }
}
