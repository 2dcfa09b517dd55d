//! Planning the pushes that take one boulder to a tile. Everything else stays where it is.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::obstacles::{DOUBTFUL, TILE};
use super::search::Planner;
use crate::games::map::{Direction, Ground, Map, Point, Trigger};
use crate::games::movement::{Footing, Means, Stride};

const PUSH: u64 = 4 * TILE;

/// The player, and the boulder.
type State = (Footing, Point);

pub fn plan(
    planner: &Planner,
    map: &Map,
    start: Footing,
    id: u8,
    to: Point,
) -> Option<Vec<Stride>> {
    let first = (start, map.occupant_by_id(id)?.at);
    let mut rest = map.clone();
    rest.occupants.retain(|who| who.local_id != id);
    let mut best: FxHashMap<State, (u64, Option<(Stride, Point)>)> = FxHashMap::default();
    best.insert(first, (0, None));
    let mut frontier = BinaryHeap::from([Reverse((0, first))]);
    while let Some(Reverse((cost, state))) = frontier.pop() {
        let (cheapest, came) = best[&state];
        if state.1 == to {
            let back =
                std::iter::successors(came, |(stride, boulder)| best[&(stride.from, *boulder)].1);
            let mut strides: Vec<_> = back.map(|(stride, _)| stride).collect();
            strides.reverse();
            return Some(strides);
        }
        for way in Direction::ALL.into_iter().filter(|_| cost == cheapest) {
            let Some((stride, boulder, price)) = follow(planner, &rest, state, way, to) else {
                continue;
            };
            let turn = came.is_some_and(|(last, _)| last.direction != way);
            let (next, total) = ((stride.to, boulder), cost + price + u64::from(turn));
            if best.get(&next).is_none_or(|&(known, _)| total < known) {
                best.insert(next, (total, Some((stride, state.1))));
                frontier.push(Reverse((total, next)));
            }
        }
    }
    None
}

/// What pushing the pad this way does: the stride, where the boulder then is, and the cost.
fn follow(
    planner: &Planner,
    map: &Map,
    (here, boulder): State,
    way: Direction,
    goal: Point,
) -> Option<(Stride, Point, u64)> {
    let mut stride = planner.atlas.stride(map, here, way)?;
    if stride.ahead() != boulder {
        let (price, _) = planner.tolls.price(map, &mut stride, None);
        let open = price < DOUBTFUL && !stride.leaves_map();
        return open.then_some((stride, boulder, price));
    }
    let (to, ground, tiles) = planner.atlas.step(map, stride.to, way)?;
    let swallows =
        ground == Ground::Hole || map.warp(to.at).is_some_and(|warp| warp.trigger == Trigger::Step);
    let rolls = tiles == 1 && to.map == here.map && map.occupant(to.at, to.elevation).is_none();
    (rolls && !here.surfing && (to.at == goal || !swallows))
        .then(|| (Stride::in_place(here, way, Means::Push), to.at, PUSH))
}
