//! What a stride costs, and what stands in its way.

use super::memory::RouteMemory;
use crate::games::atlas::Atlas;
use crate::games::fixtures::{Habit, Occupant, Tripped};
use crate::games::map::{FieldMoves, Ground, Map, MapKey, Point};
use crate::games::movement::{Means, Stride};

pub const TILE: u64 = 8;
/// For a trainer's tile: they leave it on seeing the player.
const UNLIKELY: u64 = 1 << 16;
/// For a switch, and for a tile that has blocked before.
const LAST_RESORT: u64 = 1 << 22;
/// For someone whom a scene that is still to come may send away.
pub const DOUBTFUL: u64 = 1 << 27;
/// For whatever bars the way, or probably does. A route has as few of these as can be.
pub const BARRED: u64 = 1 << 32;

/// Something that no walk gets past as things are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Obstacle {
    pub map: MapKey,
    pub at: Point,
    kind: Kind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Kind {
    /// What it is, and the move that would deal with it.
    Takes(&'static str, &'static str),
    Boulder,
    Locked(&'static str),
    Slope,
    /// What was said as the player was turned back.
    Guard(String),
}

impl Obstacle {
    /// As a clause, for a player who is on `here`.
    pub fn describe(&self, atlas: &Atlas, here: MapKey) -> String {
        let mut at = self.at.to_string();
        if self.map != here {
            at = format!("{at} in {}", atlas.place(self.map).name);
        }
        match &self.kind {
            Kind::Takes(what, name) => {
                format!("{what} at {at} is in the way, which takes {name} and its badge")
            }
            Kind::Boulder => format!("a boulder at {at} is in the way, which takes push"),
            Kind::Locked(what) => format!("the {what} at {at} is locked"),
            Kind::Slope => {
                format!("a muddy slope at {at} is in the way, which takes the Mach Bike")
            }
            Kind::Guard(said) if said.is_empty() => format!("you were turned back at {at}"),
            Kind::Guard(said) => format!("you were turned back at {at} with {said:?}"),
        }
    }
}

/// What the player has and knows, as it bears on a route.
pub struct Tolls<'a> {
    pub moves: FieldMoves,
    routes: &'a RouteMemory,
    /// `None` where nobody has ever turned the player back.
    stamp: Option<u64>,
}

impl<'a> Tolls<'a> {
    pub fn new(atlas: &Atlas, routes: &'a RouteMemory) -> Self {
        let stamp = routes.has_bars().then(|| atlas.world.stamp());
        Self { moves: atlas.world.field_moves(), routes, stamp }
    }

    /// The cost of a stride from `map`, and what stops it for sure. It becomes a use of Cut or
    /// Rock Smash where a tree or a rock is ahead. `asked` is a tile that the mind wants stepped on.
    pub fn price(
        &self,
        map: &Map,
        stride: &mut Stride,
        asked: Option<Point>,
    ) -> (u64, Option<Obstacle>) {
        let (key, ahead) = (stride.from.map, stride.ahead());
        let steps = stride.tiles > 0 && stride.means != Means::Coast;
        let who = map.occupant(ahead, stride.from.elevation).filter(|_| steps);
        match (who.map(|who| who.habit), stride.means) {
            (Some(Habit::Tree), Means::Step) => stride.means = Means::Cut,
            (Some(Habit::Rock), Means::Step) => stride.means = Means::RockSmash,
            _ => {}
        }
        let mut cost = TILE * effort(stride) + who.map_or(0, |who| self.jostling(map, key, who));
        let mut kind = self.lacking(stride.means);
        if who.is_some_and(|who| who.habit == Habit::Boulder) {
            kind = Some(Kind::Boulder);
        }
        if stride.warp == Some(stride.from.at) {
            cost += LAST_RESORT * u64::from(self.routes.shuns(key, stride.from.at));
        }
        if steps && asked != Some(ahead) {
            cost += LAST_RESORT * u64::from(self.routes.shuns(key, ahead));
            if let Some(wire) = map.tripwire(ahead) {
                let said = self.stamp.and_then(|stamp| self.routes.bar(key, wire, stamp));
                kind = kind.or(said.map(|said| Kind::Guard(said.to_owned())));
                cost += match wire.effect {
                    Tripped::Guard(_) if said.is_none() => BARRED,
                    Tripped::Switch => LAST_RESORT,
                    _ => 0,
                };
            }
        }
        let at = if stride.tiles > 0 || matches!(stride.means, Means::Lift { .. }) {
            ahead
        } else {
            stride.from.at
        };
        (
            cost + BARRED * u64::from(kind.is_some()),
            kind.map(|kind| Obstacle { map: key, at, kind }),
        )
    }

    /// The cost of counting on someone to get out of the way.
    fn jostling(&self, map: &Map, key: MapKey, who: &Occupant) -> u64 {
        let scene = || map.tripwires.iter().any(|wire| wire.effect == Tripped::Scene);
        match who.habit {
            Habit::Tree | Habit::Rock | Habit::Boulder => 0,
            Habit::Wanders | Habit::Circles => 24 * TILE,
            Habit::Watches => UNLIKELY,
            Habit::Stays if scene() && !self.routes.shuns(key, who.at) => DOUBTFUL,
            Habit::Stays => BARRED,
        }
    }

    fn lacking(&self, means: Means) -> Option<Kind> {
        let (needed, what, name) = match means {
            Means::Cut => (FieldMoves::CUT, "a small tree", "Cut"),
            Means::RockSmash => (FieldMoves::ROCK_SMASH, "a cracked rock", "Rock Smash"),
            Means::Surf => (FieldMoves::SURF, "water", "Surf"),
            Means::Waterfall => (FieldMoves::WATERFALL, "a waterfall", "Waterfall"),
            Means::Dive | Means::Surface => (FieldMoves::DIVE, "deep water", "Dive"),
            Means::Door { locked: true } => return Some(Kind::Locked("door")),
            Means::Lift { locked: true, .. } => return Some(Kind::Locked("lift")),
            Means::Climb => return Some(Kind::Slope),
            _ => return None,
        };
        (!self.moves.contains(needed)).then_some(Kind::Takes(what, name))
    }
}

/// In tiles' worth of time, with the wild battles that it risks.
fn effort(stride: &Stride) -> u64 {
    let ground = match stride.ground {
        Ground::Grass => 4,
        ground => u64::from(ground.is_water()),
    };
    let means = match stride.means {
        Means::Step | Means::Dash | Means::Coast | Means::Climb => 0,
        Means::Cut | Means::RockSmash | Means::Door { .. } | Means::Fall | Means::Push => 12,
        Means::Surf | Means::Waterfall | Means::Dive | Means::Surface => 16,
        Means::Lift { .. } => 24,
    };
    u64::from(stride.tiles) + ground + means + 8 * u64::from(stride.warp.is_some())
}
