//! The player and the maps. Traps, the glass pane among them, are hidden from a player and so
//! are not read.

use super::{GAME, Table, has_flag, screen, text};
use crate::games::fixtures::{Habit, Occupant, Sight, Sign};
use crate::games::map::{
    Direction, Gait, Ground, Map, MapKey, Place, Player, Point, Seam, Tile, Trigger, Warp,
};
use crate::memory::Memory;

const MAP: u32 = GAME + 11;
const MOVING: u32 = GAME + 12;
const VISITED: u32 = GAME + 14;
const ACTORS: u32 = GAME + 68;

/// `Ground`
const GROUNDS: [Ground; 13] = [
    Ground::Floor,
    Ground::Grass,
    Ground::Water,
    Ground::Ledge(Direction::South),
    Ground::Counter,
    Ground::Belt(Direction::West),
    Ground::Belt(Direction::East),
    Ground::Spinner(Direction::West),
    Ground::Spinner(Direction::East),
    Ground::Stopper,
    Ground::Ice,
    Ground::Hole,
    Ground::Computer,
];
/// `Trigger`. The mirror wants A pressed at it, which no walk does.
const TRIGGERS: [Trigger; 5] = [
    Trigger::Step,
    Trigger::Door,
    Trigger::Push(Direction::South),
    Trigger::Unsupported,
    Trigger::Step,
];
/// The trigger of a warp whose other end a script decides.
const BY_SCRIPT: u8 = 4;
/// `LOOK_PARCEL`: from here on, things that face no way.
const FIRST_THING: u8 = 9;

fn spot(m: &Memory, address: u32) -> Point {
    Point::new(m.u8(address) as i8, m.u8(address + 1) as i8)
}

fn direction(m: &Memory, address: u32) -> Option<Direction> {
    Direction::ALL.get(usize::from(m.u8(address))).copied()
}

fn key_at(m: &Memory, address: u32) -> MapKey {
    MapKey(m.u8(address).into())
}

/// The address of a map's `Layout`.
pub fn layout(m: &Memory, key: MapKey) -> Option<u32> {
    m.pointer(Table::Maps.row(m, key.0)? + 8)
}

pub fn size(m: &Memory, layout: u32) -> (i32, i32) {
    (m.u8(layout + 13).into(), m.u8(layout + 14).into())
}

pub fn player(m: &Memory) -> Option<Player> {
    let map = key_at(m, MAP);
    layout(m, map).filter(|_| screen::shows_map(m))?;
    Some(Player {
        map,
        at: spot(m, ACTORS),
        facing: direction(m, ACTORS + 4)?,
        elevation: m.u8(ACTORS + 5),
        gait: Gait::Foot,
        moving: m.u8(MOVING) != 0 || m.u8(ACTORS + 8) != 0,
        coasts: false,
        can_run: true,
    })
}

pub fn tile(m: &Memory, key: MapKey, at: Point) -> Option<Tile> {
    let layout = layout(m, key)?;
    let (width, height) = size(m, layout);
    if !(0..width).contains(&at.x) || !(0..height).contains(&at.y) {
        return None;
    }
    let cell = at.y as u32 * u32::from(m.u8(layout + 12)) + at.x as u32;
    let metatile = m.u16(m.pointer(layout)? + 2 * cell);
    let address = m.pointer(layout + 4)? + 20 * u32::from(metatile);
    let [ground, solid, elevation, _] = m.u32(address + 16).to_le_bytes();
    let ground = *GROUNDS.get(usize::from(ground))?;
    Some(Tile { ground, solid: solid != 0, elevation, fences: 0, metatile, marked: false })
}

pub fn occupants(m: &Memory, key: MapKey) -> Vec<Occupant> {
    let people = list(m, key, 0, 12).zip(1..=u8::MAX);
    people.filter_map(|(person, id)| occupant(m, key, person, id)).collect()
}

/// The rows of one of a map's lists, which are people, signs, traps and warps.
fn list(m: &Memory, key: MapKey, index: u32, size: u32) -> impl Iterator<Item = u32> + use<> {
    let header = Table::Maps.row(m, key.0).unwrap_or_default();
    let first = m.pointer(header + 12 + 4 * index).unwrap_or_default();
    (0..m.u8(header + 28 + index)).map(move |row| first + size * u32::from(row))
}

pub fn map(m: &Memory, key: MapKey) -> Option<Map> {
    let header = Table::Maps.row(m, key.0)?;
    let (width, height) = size(m, layout(m, key)?);
    let seams = [Direction::North, Direction::South].into_iter();
    let points = (0..height).flat_map(|y| (0..width).map(move |x| Point::new(x, y)));
    Some(Map {
        width,
        height,
        tiles: points.map(|at| tile(m, key, at)).collect::<Option<_>>()?,
        occupants: occupants(m, key),
        signs: list(m, key, 1, 8).map(|at| Sign::plain(spot(m, at), None)).collect(),
        warps: list(m, key, 3, 6).filter_map(|address| warp(m, address)).collect(),
        seams: seams.filter_map(|side| seam(m, header, side, height)).collect(),
        ..Map::default()
    })
}

/// A `Person`: where its `Actor` is on the current map, else where it would be put.
fn occupant(m: &Memory, key: MapKey, person: u32, local_id: u8) -> Option<Occupant> {
    let in_sight = key == key_at(m, MAP);
    let (at, leaving, facing, present) = if in_sight {
        let actor = ACTORS + 12 * u32::from(local_id);
        (spot(m, actor), spot(m, actor + 2), actor + 4, m.u8(actor + 7) != 0)
    } else {
        let at = spot(m, if has_flag(m, m.u8(person + 6)) { person + 2 } else { person });
        (at, at, person + 4, at != Point::default())
    };
    let look = m.u8(person + 5);
    let name = Table::Looks.name(m, look)?;
    let habit = match name.as_str() {
        "tree" => Habit::Tree,
        "boulder" => Habit::Boulder,
        _ => Habit::Stays,
    };
    present.then_some(Occupant {
        local_id,
        graphics_id: look,
        name,
        at,
        facing: direction(m, facing).filter(|_| look < FIRST_THING),
        leaving,
        elevation: tile(m, key, at)?.elevation,
        beaten: None,
        sight: if in_sight { Sight::Seen } else { Sight::Far },
        habit,
    })
}

fn warp(m: &Memory, address: u32) -> Option<Warp> {
    Some(Warp {
        at: spot(m, address),
        trigger: *TRIGGERS.get(usize::from(m.u8(address + 2)))?,
        to: (m.u8(address + 2) != BY_SCRIPT)
            .then(|| (key_at(m, address + 3), spot(m, address + 4))),
    })
}

fn seam(m: &Memory, header: u32, direction: Direction, height: i32) -> Option<Seam> {
    let to = Some(key_at(m, header + 32 + direction as u32)).filter(|key| key.0 != 0)?;
    let y = if direction == Direction::North { -size(m, layout(m, to)?).1 } else { height };
    Some(Seam { direction, to, origin: Point::new(0, y) })
}

pub fn place(m: &Memory, key: MapKey) -> Place {
    let [id, name] = [0, 4].map(|member| match Table::Maps.row(m, key.0) {
        Some(header) => text(m, m.u32(header + member)),
        None => format!("map-{}", key.0),
    });
    Place { id, name }
}

pub fn visited(m: &Memory) -> Vec<MapKey> {
    let marked = (0..16).filter(|bit| m.u16(VISITED) >> bit & 1 != 0);
    marked.map(MapKey).filter(|&key| layout(m, key).is_some()).collect()
}
