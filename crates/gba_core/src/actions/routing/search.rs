//! Planning the cheapest way to a goal.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::boulders;
use super::goal::{Aim, Goal};
use super::memory::RouteMemory;
use super::obstacles::{DOUBTFUL, Obstacle, TILE, Tolls};
use crate::games::atlas::Atlas;
use crate::games::map::{Ground, Map, MapKey, Point};
use crate::games::movement::{Footing, Means, Stride};

/// Breaks ties toward straight lines, which take fewer presses.
const TURN: u64 = 1;
/// For ending in a part of a map from which only the way back leads on.
const POCKET: u64 = 400 * TILE;

/// The maps that a route may go through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Range {
    /// This one and, from inside a building or a cave, its other floors.
    Near,
    Anywhere,
}

#[derive(Debug)]
pub struct Route {
    pub goal: Goal,
    pub strides: Vec<Stride>,
}

#[derive(Debug, Default)]
pub struct NoRoute {
    /// The first on the way that has fewest. `None` if nothing would open a way.
    pub obstacle: Option<Obstacle>,
    /// The tiles of the first goal's map that can be reached.
    reached: Vec<Point>,
}

impl NoRoute {
    pub fn nearest(&self, target: Point) -> Option<Point> {
        self.reached.iter().copied().min_by_key(|&at| (at.distance(target), at))
    }
}

pub struct Planner<'a> {
    pub atlas: &'a Atlas<'a>,
    pub tolls: Tolls<'a>,
    /// The player is on the Mach Bike.
    dashing: bool,
}

/// How a footing was reached.
#[derive(Clone, Copy)]
struct Way {
    cost: u64,
    last: Option<Stride>,
    obstructed: bool,
}

/// `None` stands for the goal, so that an exit can end a route without being a place on it.
type Ways = FxHashMap<Option<Footing>, Way>;

impl<'a> Planner<'a> {
    pub fn new(atlas: &'a Atlas<'a>, routes: &'a RouteMemory, dashing: bool) -> Self {
        Self { atlas, tolls: Tolls::new(atlas, routes), dashing }
    }

    /// The route to the nearest of `goals`.
    pub fn plan(&self, start: Footing, goals: &[Goal], range: Range) -> Result<Route, NoRoute> {
        let map = self.atlas.map(start.map).ok_or_else(NoRoute::default)?;
        if let Some(&goal) = goals.iter().find(|goal| goal.is_met_at(&map, start)) {
            return Ok(Route { goal, strides: Vec::new() });
        }
        if let [goal @ Goal { aim: Aim::Boulder { id, to }, .. }] = *goals {
            let strides = boulders::plan(self, &map, start, id, to).ok_or_else(NoRoute::default)?;
            return Ok(Route { goal, strides });
        }
        let indoors = |key| self.atlas.map(key).is_some_and(|map| map.indoors);
        let within =
            |key| range == Range::Anywhere || key == start.map || (map.indoors && indoors(key));
        let ways = self.search(start, goals, &within, u64::MAX, &mut |_| {});
        let steps = std::iter::successors(ways.get(&None).and_then(|way| way.last), |stride| {
            ways[&Some(stride.from)].last
        });
        let mut strides: Vec<_> = steps.collect();
        strides.reverse();
        let goal = strides.last().and_then(|last| self.ended_by(goals, last));
        let obstacle = strides.iter().find_map(|&stride| self.price(goals, &mut { stride }).1);
        if let (Some(goal), None) = (goal, &obstacle) {
            return Ok(Route { goal, strides });
        }
        let clear = ways.iter().filter(|(_, way)| !way.obstructed).filter_map(|(node, _)| *node);
        let reached = clear.filter(|here| goals.first().is_some_and(|goal| goal.map == here.map));
        Err(NoRoute { obstacle, reached: reached.map(|here| here.at).collect() })
    }

    /// Every stride off `map` that can be made from where the player is.
    pub fn open_exits(&self, start: Footing, map: MapKey) -> Vec<Stride> {
        let mut exits = Vec::new();
        let mut note = |stride: &Stride| {
            exits.extend((stride.from.map == map && stride.leaves_map()).then_some(*stride));
        };
        self.search(start, &[], &|_| true, DOUBTFUL, &mut note);
        exits
    }

    fn price(&self, goals: &[Goal], stride: &mut Stride) -> (u64, Option<Obstacle>) {
        let map = self.atlas.map(stride.from.map);
        map.map_or((0, None), |map| self.tolls.price(&map, stride, asked(goals, stride.from.map)))
    }

    fn ended_by(&self, goals: &[Goal], stride: &Stride) -> Option<Goal> {
        goals.iter().copied().find(|goal| {
            let met =
                || self.atlas.map(goal.map).is_some_and(|map| goal.is_met_at(&map, stride.to));
            goal.is_exit(stride) || (stride.to.map == goal.map && !stride.leads_nowhere() && met())
        })
    }

    /// Dijkstra's search, over the ways that cost less than `ceiling`. `seen` gets their strides.
    fn search(
        &self,
        start: Footing,
        goals: &[Goal],
        within: &dyn Fn(MapKey) -> bool,
        ceiling: u64,
        seen: &mut dyn FnMut(&Stride),
    ) -> Ways {
        let mut ways = Ways::default();
        ways.insert(Some(start), Way { cost: 0, last: None, obstructed: false });
        let mut frontier = BinaryHeap::from([Reverse((0, Some(start)))]);
        let (mut strides, mut pockets) = (Vec::new(), FxHashMap::default());
        let mut fast = FxHashMap::default();
        while let Some(Reverse((cost, Some(here)))) = frontier.pop() {
            let way = ways[&Some(here)];
            let Some(map) = self.atlas.map(here.map).filter(|_| cost == way.cost) else { continue };
            let dashing =
                self.dashing && *fast.entry(here.map).or_insert_with(|| needs_speed(&map));
            self.atlas.strides(&map, here, dashing, &mut strides);
            for mut stride in strides.drain(..) {
                let (price, obstacle) = self.tolls.price(&map, &mut stride, asked(goals, here.map));
                let turn = way.last.is_some_and(|last| last.direction != stride.direction);
                let mut total = cost + price + TURN * u64::from(turn);
                if total >= ceiling {
                    continue;
                }
                seen(&stride);
                let ends = self.ended_by(goals, &stride);
                let onward =
                    !stride.leads_nowhere() && (stride.to.map == here.map || within(stride.to.map));
                if ends.is_none() && !onward {
                    continue;
                }
                if ends.is_some_and(|goal| goal.aim == Aim::Anywhere)
                    && self.is_pocket(&stride, &mut pockets)
                {
                    total += POCKET;
                }
                let next = ends.is_none().then_some(stride.to);
                if ways.get(&next).is_none_or(|known| total < known.cost) {
                    let obstructed = way.obstructed || obstacle.is_some();
                    ways.insert(next, Way { cost: total, last: Some(stride), obstructed });
                    frontier.push(Reverse((total, next)));
                }
            }
        }
        ways
    }

    /// Whether `entry` leads to a part of its map with no exit but to the map that it came from,
    /// though the map has others. `known` has the maps that each footing looked at leads to.
    fn is_pocket(&self, entry: &Stride, known: &mut FxHashMap<Footing, Rc<Vec<MapKey>>>) -> bool {
        let Some(map) = self.atlas.map(entry.to.map) else { return false };
        let elsewhere = |key: &MapKey| ![entry.from.map, entry.to.map].contains(key);
        let warps = map.warps.iter().filter_map(|warp| Some(warp.to?.0));
        if !warps.chain(map.seams.iter().map(|seam| seam.to)).any(|key| elsewhere(&key)) {
            return false;
        }
        if !known.contains_key(&entry.to) {
            let (mut part, mut waiting) = (FxHashSet::from_iter([entry.to]), vec![entry.to]);
            let (mut exits, mut strides) = (Vec::new(), Vec::new());
            while let Some(here) = waiting.pop() {
                self.atlas.strides(&map, here, false, &mut strides);
                for mut stride in strides.drain(..) {
                    if self.tolls.price(&map, &mut stride, None).1.is_some()
                        || stride.means == Means::Fall
                    {
                        continue;
                    }
                    if stride.to.map != here.map {
                        exits.push(stride.to.map);
                    } else if part.insert(stride.to) {
                        waiting.push(stride.to);
                    }
                }
            }
            let exits = Rc::new(exits);
            known.extend(part.into_iter().map(|footing| (footing, exits.clone())));
        }
        !known[&entry.to].iter().any(elsewhere)
    }
}

fn asked(goals: &[Goal], map: MapKey) -> Option<Point> {
    goals.iter().find_map(|goal| match goal.aim {
        Aim::Tile(at) if goal.map == map => Some(at),
        _ => None,
    })
}

fn needs_speed(map: &Map) -> bool {
    map.tiles.iter().any(|tile| matches!(tile.ground, Ground::Slope | Ground::Cracked))
}
