//! Planning the cheapest way to a goal.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use crate::games::atlas::{Atlas, Footing, Stride};
use crate::games::map::{Direction, Ground, MapKey, Point};

// Costs, where a tile is worth `TILE`.
const TILE: u32 = 8;
/// Breaks ties toward straight lines, which take fewer presses.
const TURN: u32 = 1;
const GRASS: u32 = 4 * TILE;
const WARP: u32 = 8 * TILE;
/// For a tile that is occupied, has blocked before or is a hazard: only taken as the last way.
const LAST_RESORT: u32 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Tile(Point),
    /// Through the warp on this tile.
    Warp(Point),
    /// Over the map's edge, onto this tile.
    Edge(Point),
    /// Within talking distance of a tile, or of the occupant with this id, wherever it has gone.
    Beside {
        at: Point,
        occupant: Option<u8>,
        facing: Option<Direction>,
    },
    Map(MapKey),
}

impl Goal {
    /// The way to face from `here` to talk to a [`Self::Beside`] goal.
    pub fn bearing(self, atlas: &Atlas, here: Footing) -> Option<Direction> {
        let Self::Beside { at, occupant, facing } = self else { return None };
        let map = atlas.map(here.map)?;
        let who = occupant.and_then(|id| map.occupants.iter().find(|o| o.local_id == id));
        let at = who.map_or(at, |who| who.at);
        if who.is_some() && map.occupant(at, here.elevation).is_none() {
            return None;
        }
        Direction::ALL.into_iter().filter(|&way| facing.is_none_or(|only| only == way)).find(
            |&way| {
                let ahead = here.at.step(way);
                let counter = || {
                    atlas.tile(here.map, ahead).is_some_and(|tile| tile.ground == Ground::Counter)
                };
                ahead == at || (who.is_some() && ahead.step(way) == at && counter())
            },
        )
    }

    pub fn is_met_at(self, atlas: &Atlas, here: Footing) -> bool {
        match self {
            Self::Tile(at) => here.at == at,
            Self::Beside { .. } => self.bearing(atlas, here).is_some(),
            Self::Map(key) => here.map == key,
            Self::Warp(_) | Self::Edge(_) => false,
        }
    }

    /// Whether `stride`, which leaves its map, is the last of a route to this goal.
    pub fn is_exit(self, stride: &Stride) -> bool {
        match self {
            Self::Warp(at) => stride.warp == Some(at),
            Self::Edge(at) => stride.warp.is_none() && stride.ahead() == at,
            Self::Map(key) => stride.to.map == key,
            Self::Tile(_) | Self::Beside { .. } => false,
        }
    }
}

/// Every footing that a search reached, when it did not reach the goal.
pub struct Unreachable(Vec<Footing>);

impl Unreachable {
    pub fn nearest(&self, target: Point) -> Option<Point> {
        self.0.iter().map(|footing| footing.at).min_by_key(|&at| (at.distance(target), at))
    }
}

/// The strides from `start` to `goal`. Only [`Goal::Map`] routes through other maps.
pub fn plan(
    atlas: &Atlas,
    start: Footing,
    goal: Goal,
    shunned: &[(MapKey, Point)],
) -> Result<Vec<Stride>, Unreachable> {
    if goal.is_met_at(atlas, start) {
        return Ok(Vec::new());
    }
    // `None` stands for the goal, so that an exit can end a route without being a place on it.
    let mut best: FxHashMap<Option<Footing>, (u32, Option<Stride>)> = FxHashMap::default();
    best.insert(Some(start), (0, None));
    let mut frontier = BinaryHeap::from([Reverse((0, Some(start)))]);
    while let Some(Reverse((cost, node))) = frontier.pop() {
        let (cheapest, came) = best[&node];
        let Some(here) = node else {
            let strides = std::iter::successors(came, |stride| best[&Some(stride.from)].1);
            return Ok(strides.collect::<Vec<_>>().into_iter().rev().collect());
        };
        if cost > cheapest {
            continue;
        }
        for stride in Direction::ALL.into_iter().filter_map(|way| atlas.stride(here, way)) {
            let last = if stride.leaves_map() {
                goal.is_exit(&stride)
            } else {
                goal.is_met_at(atlas, stride.to)
            };
            let leads_nowhere = stride.to.map == here.map && stride.warp == Some(stride.to.at);
            let onward = matches!(goal, Goal::Map(_)) && !leads_nowhere;
            if stride.leaves_map() && !last && !onward {
                continue;
            }
            let turn = came.is_some_and(|came| came.direction != stride.direction);
            let total =
                cost.saturating_add(price(atlas, &stride, shunned) + TURN * u32::from(turn));
            let next = (!last).then_some(stride.to);
            if best.get(&next).is_none_or(|&(known, _)| total < known) {
                best.insert(next, (total, Some(stride)));
                frontier.push(Reverse((total, next)));
            }
        }
    }
    Err(Unreachable(best.into_keys().flatten().collect()))
}

fn price(atlas: &Atlas, stride: &Stride, shunned: &[(MapKey, Point)]) -> u32 {
    let (map, ahead) = (stride.from.map, stride.ahead());
    let occupied = stride.tiles > 0
        && atlas.map(map).is_some_and(|map| map.occupant(ahead, stride.from.elevation).is_some());
    let doubtful = occupied || stride.ground == Ground::Hazard || shunned.contains(&(map, ahead));
    TILE * stride.tiles
        + GRASS * u32::from(stride.ground == Ground::Grass)
        + WARP * u32::from(stride.warp.is_some())
        + LAST_RESORT * u32::from(doubtful)
}
