//! The player, and a map with all that leads off it.

use super::Snapshot;
use super::engines::Region;
use super::roles::Screen;
use super::script::{Destination, Forecast, Outcome, Premise};
use super::terrain::{DOOR, GEYSER, OPEN_DOOR, trigger};
use crate::games::fixtures::Gate;
use crate::games::map::Direction::{self, East, North, South, West};
use crate::games::map::{
    FieldMoves, Gait, Ground, Level, Map, MapKey, Player, Point, Seam, Trigger, Warp,
};
use crate::games::overworld::Safari;
use crate::memory::Memory;

/// `DIR_SOUTH` is 1, and so is `CONNECTION_SOUTH`.
const DIRECTIONS: [Direction; 4] = [South, North, West, East];
const DYNAMIC_MAP: u8 = 0x7F;
/// More than any map has.
const MOST_SEAMS: u32 = 16;
const MOST_MAP_SCRIPTS: u32 = 32;
/// The kinds of map script that run on entry, in their order, and the one that runs on diving.
const ENTRY_SCRIPTS: [u8; 4] = [3, 1, 5, 6];
const FRAME_SCRIPTS: u8 = 2;
/// Each field move's number, and the badge that it takes in Kanto and in Hoenn.
const FIELD_MOVES: [(FieldMoves, u16, [u16; 2]); 7] = [
    (FieldMoves::FLY, 19, [2, 5]),
    (FieldMoves::CUT, 15, [1, 0]),
    (FieldMoves::ROCK_SMASH, 249, [5, 2]),
    (FieldMoves::STRENGTH, 70, [3, 3]),
    (FieldMoves::SURF, 57, [4, 4]),
    (FieldMoves::WATERFALL, 127, [6, 7]),
    (FieldMoves::DIVE, 291, [6, 6]),
];

pub fn direction(number: u8) -> Option<Direction> {
    DIRECTIONS.get(usize::from(number).checked_sub(1)?).copied()
}

/// The arrays of `MapEvents`.
#[derive(Clone, Copy)]
pub enum Events {
    Objects,
    Warps,
    Scripts,
    Signs,
}

fn events(m: Memory<'_>, header: u32, kind: Events) -> impl Iterator<Item = u32> + use<> {
    let (events, size) = (m.pointer(header + 4), [0x18, 8, 16, 12][kind as usize]);
    let first = events.and_then(|events| m.pointer(events + 4 + 4 * kind as u32));
    let count = events.map_or(0, |events| m.u8(events + kind as u32));
    first.into_iter().flat_map(move |first| (0..u32::from(count)).map(move |n| first + n * size))
}

/// A map that is being decoded.
pub struct Site<'a> {
    m: Memory<'a>,
    header: u32,
    pub symbol: &'a str,
    pub layout: u32,
    pub run: Forecast<'a>,
    /// What its scripts will do on entry. On the current map they have done it.
    pub entry: Outcome,
}

impl Site<'_> {
    pub fn events(&self, kind: Events) -> impl Iterator<Item = u32> + use<> {
        events(self.m, self.header, kind)
    }
}

impl Snapshot<'_> {
    pub fn point(&self, address: u32) -> Point {
        Point::new(self.m.i16(address), self.m.i16(address + 2))
    }

    pub fn player(&self) -> Option<Player> {
        let object = self.player_object();
        let shown = self.screen == Some(Screen::Field)
            && !self.help_open()
            && !self.replaying()
            && !self.battle_on_screen();
        if !shown || self.m.u8(object) & 1 == 0 {
            return None;
        }
        let gait = match self.m.u8(self.at.avatar) {
            flags if flags & 0x08 != 0 => Gait::Surf,
            flags if flags & 0x10 != 0 => Gait::Dive,
            flags if flags & 0x06 != 0 => Gait::Bike,
            _ => Gait::Foot,
        };
        let has_shoes = self.flag(self.engine.save.has_shoes);
        let may_run = (self.engine.field.may_run)(self);
        Some(Player {
            map: self.current_map(),
            at: self.object_point(object + 0x10),
            facing: direction(self.m.u8(object + 0x18) & 15)?,
            elevation: self.m.u8(object + 0x0B) & 15,
            gait,
            // runningState and tileTransitionState, or a held movement that has not finished.
            moving: self.m.u16(self.at.avatar + 2) != 0 || self.m.u8(object) & 0xC0 == 0x40,
            can_run: gait == Gait::Foot && has_shoes && may_run,
            coasts: self.m.u8(self.at.avatar) & self.engine.field.mach_bike != 0,
        })
    }

    /// On FireRed's Cycling Road.
    pub fn rolling(&self) -> bool {
        let behaviour = self.m.u8(self.player_object() + 0x1E);
        self.engine.region == Region::Kanto && matches!(behaviour, 0xD0 | 0xD1)
    }

    pub fn safari(&self) -> Option<Safari> {
        let (steps, balls) = (self.m.u16(self.at.safari_steps), self.m.u8(self.at.safari_balls));
        (self.at.safari_steps != 0 && self.flag(self.engine.save.on_safari))
            .then_some(Safari { steps, balls })
    }

    pub fn field_moves(&self) -> FieldMoves {
        let members = self.party().map(|party| party.members).unwrap_or_default();
        let known = |id| members.iter().flat_map(|m| &m.moves).any(|each| each.move_id == id);
        let allowed = |badges: [u16; 2]| {
            self.flag(self.engine.save.first_badge + badges[self.engine.region as usize])
        };
        let usable = FIELD_MOVES.iter().filter(|&&(_, id, badges)| known(id) && allowed(badges));
        let mut moves: FieldMoves = usable.map(|each| each.0).collect();
        moves.set(FieldMoves::STRENGTH_IN_USE, self.flag(self.engine.save.using_strength));
        moves
    }

    pub fn map(&self, key: MapKey) -> Option<Map> {
        let (header, current) = (self.header(key)?, key == self.current_map());
        let on_entry = Forecast::new(self, Premise::OnEntry);
        let scripts = ENTRY_SCRIPTS.iter().filter_map(|&kind| self.map_script(header, kind));
        let entry = scripts.fold(Outcome::default(), |before, at| on_entry.first(at, before));
        let swapped = entry.layout.filter(|_| !current).and_then(|id| self.layout_by_id(id));
        let (layout, width, height) = swapped.or_else(|| self.layout(key))?;
        let kind = self.m.u8(header + 0x17);
        let mut map = Map {
            width,
            height,
            tiles: self.tiles(key, layout, if current { &[] } else { &entry.tiles })?,
            indoors: matches!(kind, 4 | 8),
            underwater: kind == 5,
            seams: self.seams(header, width, height),
            dive: self.dive(header, entry.dive),
            ..Map::default()
        };
        if map.underwater {
            self.mark_shallows(layout, &mut map);
        }
        if map.tiles.iter().any(|tile| matches!(tile.ground, Ground::Hole | Ground::Cracked)) {
            map.below = entry.hole.or_else(|| self.fall(header)).map(|map| Level { map, at: None });
        }
        let symbol = self.game.maps.get(key.0, header).unwrap_or_default();
        let (run, entry) = if current {
            (Forecast::new(self, Premise::Now), Outcome::default())
        } else {
            (on_entry, entry)
        };
        let site = Site { m: self.m, header, symbol, layout, run, entry };
        map.occupants = if current { self.occupants() } else { self.expected_occupants(&site) };
        map.occupants.retain(|o| (0..width).contains(&o.at.x) && (0..height).contains(&o.at.y));
        map.warps =
            site.events(Events::Warps).filter_map(|at| self.warp(&map, layout, at)).collect();
        self.add_signs(&site, &mut map);
        self.add_tripwires(&site, &mut map);
        // What is left are places to land, the sides of wide doorways, and ways that are not open yet.
        map.warps.retain(|warp| warp.trigger != Trigger::Unsupported);
        if current {
            map.gates = self.gates(symbol);
            let in_lift = map.signs.iter().any(|sign| sign.name == Some("lift panel"));
            map.lift_stop = self.dynamic_warp().filter(|_| in_lift);
        }
        Some(map)
    }

    fn map_script(&self, header: u32, kind: u8) -> Option<u32> {
        let table = self.m.pointer(header + 8)?;
        let rows = (0..MOST_MAP_SCRIPTS).map(|row| table + 5 * row);
        let row =
            rows.take_while(|&row| self.m.u8(row) != 0).find(|&row| self.m.u8(row) == kind)?;
        self.m.pointer(row + 1)
    }

    /// Where the scripts that watch each frame drop the player.
    fn fall(&self, header: u32) -> Option<MapKey> {
        let table = self.map_script(header, FRAME_SCRIPTS)?;
        let rows = (0..MOST_MAP_SCRIPTS).map(|row| table + 8 * row);
        rows.take_while(|&row| self.m.u16(row) != 0)
            .find_map(|row| self.outline(self.m.u32(row + 4)).hole)
    }

    /// `CONNECTION_DIVE` and `CONNECTION_EMERGE` come before what a script has set.
    fn dive(&self, header: u32, scripted: Option<Destination>) -> Option<Level> {
        let joined = self.connections(header).find(|&entry| matches!(self.m.u8(entry), 5 | 6));
        joined
            .map(|entry| Level { map: MapKey(self.m.u16(entry + 8).swap_bytes()), at: None })
            .or_else(|| {
                let (map, at) = self.destination(scripted?)?;
                Some(Level { map, at: Some(at) })
            })
    }

    fn gates(&self, map: &str) -> Vec<Gate> {
        // The variables keep their values on other maps.
        let has_gates = matches!(map, "FortreeCity_Gym" | "Route110_TrickHousePuzzle6");
        let Some(first) = self.m.pointer(self.at.gates).filter(|_| has_gates) else {
            return Vec::new();
        };
        let gate = |index: u16| {
            let row = first + 8 * u32::from(index);
            let shape = self.at.gate_shapes + 8 * u32::from(self.m.u8(row + 4));
            let arms = [0, 2, 4, 6].map(|arm| self.m.u16(shape + arm).count_ones() as u8);
            let turns = self.var(0x4000 + index / 2).to_le_bytes()[usize::from(index % 2)];
            Gate { at: self.point(row), arms }.turned(turns.into())
        };
        (0..self.m.u8(self.at.gate_count).into()).map(gate).collect()
    }

    /// `SaveBlock1.dynamicWarp`
    fn dynamic_warp(&self) -> Option<(MapKey, Point)> {
        let at = self.save_block().checked_add(0x14).filter(|&at| self.m.bytes(at, 8).is_some())?;
        let map = MapKey(self.m.u16(at).swap_bytes());
        self.destination(Destination { map, warp: self.m.u8(at + 2), at: self.point(at + 4) })
    }

    fn warp(&self, map: &Map, layout: u32, event: u32) -> Option<Warp> {
        let at = self.point(event);
        let tile = map.tile(at)?;
        let trigger =
            trigger(self.engine.region, self.behaviour(layout, tile.metatile), tile.solid);
        let to = Destination { map: MapKey(self.m.u16(event + 6)), warp: self.m.u8(event + 5), at };
        let fixed = self.m.u8(event + 6) != DYNAMIC_MAP;
        Some(Warp { at, trigger, to: fixed.then(|| self.destination(to)).flatten() })
    }

    /// Where the player rests after a warp: doors are walked out of, and geysers throw.
    pub fn destination(&self, to: Destination) -> Option<(MapKey, Point)> {
        let listed = events(self.m, self.header(to.map)?, Events::Warps).nth(to.warp.into());
        let at = listed.map_or(to.at, |event| self.point(event));
        let rest = match self.behaviour_at(to.map, at)? {
            DOOR | OPEN_DOOR => at.step(South),
            GEYSER if self.engine.region == Region::Hoenn => at.step(East),
            _ => at,
        };
        Some((to.map, rest))
    }

    fn connections(&self, header: u32) -> impl Iterator<Item = u32> + use<> {
        let list = self.m.pointer(header + 12);
        let first = list.and_then(|list| self.m.pointer(list + 4));
        let count = list.map_or(0, |list| self.m.u32(list).min(MOST_SEAMS));
        first.into_iter().flat_map(move |first| (0..count).map(move |index| first + 12 * index))
    }

    fn seams(&self, header: u32, width: i32, height: i32) -> Vec<Seam> {
        let seam = |entry| {
            let (direction, offset) =
                (direction(self.m.u8(entry))?, i32::from(self.m.i16(entry + 4)));
            let to = MapKey(self.m.u16(entry + 8).swap_bytes());
            let (_, other_width, other_height) = self.layout(to)?;
            let origin = match direction {
                North => Point::new(offset, -other_height),
                South => Point::new(offset, height),
                West => Point::new(-other_width, offset),
                East => Point::new(width, offset),
            };
            Some(Seam { direction, to, origin })
        };
        self.connections(header).filter_map(seam).collect()
    }
}
