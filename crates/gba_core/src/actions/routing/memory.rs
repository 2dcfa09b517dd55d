//! What a session has learnt of the world by walking it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::chart::Sketch;
use crate::actions::driver::Driver;
use crate::games::fixtures::{Tripped, Tripwire};
use crate::games::map::{MapKey, Point};
use crate::games::scene::Control;

const SHUNNED_PER_MAP: usize = 16;
const LONGEST_QUOTE: usize = 200;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RouteMemory {
    pub visited: Vec<MapKey>,
    /// Tiles that blocked for no known reason. Later routes avoid them if they can.
    shunned: Vec<(MapKey, Point)>,
    bars: Vec<Bar>,
    /// A script that a walk set off, and that has not ended yet.
    challenge: Option<Bar>,
    /// Where each warp that was taken came out.
    landings: Vec<(MapKey, Point, Point)>,
    /// The person or boulder that a walk was after when it stopped: the tile asked for, and its id.
    pub quarry: Option<(MapKey, Point, u8)>,
    pub sketches: BTreeMap<MapKey, Sketch>,
}

/// A tile from which the player was turned back.
#[derive(Clone, Serialize, Deserialize)]
struct Bar {
    map: MapKey,
    at: Point,
    effect: Tripped,
    /// The story and the player's means at the time. With others, it may be worth another try.
    stamp: u64,
    said: String,
}

impl RouteMemory {
    pub fn visit(&mut self, map: MapKey) {
        if !self.visited.contains(&map) {
            self.visited.push(map);
        }
    }

    pub fn shun(&mut self, map: MapKey, at: Point) {
        self.shunned.retain(|&tile| tile != (map, at));
        if self.shunned.iter().filter(|tile| tile.0 == map).count() == SHUNNED_PER_MAP {
            let oldest = self.shunned.iter().position(|tile| tile.0 == map);
            self.shunned.remove(oldest.unwrap_or_default());
        }
        self.shunned.push((map, at));
    }

    pub fn shuns(&self, map: MapKey, at: Point) -> bool {
        self.shunned.contains(&(map, at))
    }

    pub fn land(&mut self, map: MapKey, warp: Point, at: Point) {
        self.landings.retain(|known| (known.0, known.1) != (map, warp));
        self.landings.push((map, warp, at));
    }

    pub fn landing(&self, map: MapKey, warp: Point) -> Option<Point> {
        self.landings.iter().find(|known| (known.0, known.1) == (map, warp)).map(|known| known.2)
    }

    pub fn has_bars(&self) -> bool {
        !self.bars.is_empty()
    }

    /// What was said when this tile, or another with the same guard, turned the player back.
    pub fn bar(&self, map: MapKey, wire: &Tripwire, stamp: u64) -> Option<&str> {
        let same = |bar: &&Bar| {
            (bar.map, bar.effect, bar.stamp) == (map, wire.effect, stamp)
                && (bar.at == wire.at || matches!(wire.effect, Tripped::Guard(_)))
        };
        self.bars.iter().find(same).map(|bar| bar.said.as_str())
    }

    pub fn challenged(&mut self, map: MapKey, wire: Tripwire, stamp: u64) {
        self.challenge =
            Some(Bar { map, at: wire.at, effect: wire.effect, stamp, said: String::new() });
    }

    /// After an action: learns whether a script that a walk set off has turned the player back.
    /// One that asks a question or starts a battle may go otherwise the next time.
    pub fn review(&mut self, d: &mut Driver) {
        let undecided = d.scene.control != Control::Choice && !d.saw_battle;
        let Some(mut bar) = self.challenge.take().filter(|_| undecided) else { return };
        for text in &d.facts.transcript {
            if bar.said.len() < LONGEST_QUOTE && !bar.said.ends_with(text) {
                let gap = if bar.said.is_empty() { "" } else { " " };
                bar.said.extend([gap, text]);
            }
        }
        let Some(player) = d.player().filter(|_| d.scene.control == Control::Free) else {
            self.challenge = Some(bar);
            return;
        };
        let moved = player.map == bar.map && player.at != bar.at;
        let armed = {
            let atlas = d.atlas();
            let effect = atlas.map(bar.map).and_then(|map| Some(map.tripwire(bar.at)?.effect));
            effect == Some(bar.effect) && atlas.world.stamp() == bar.stamp
        };
        if moved && armed && bar.effect != Tripped::Spent {
            d.facts.turned_back = Some(bar.at);
            self.bars.retain(|old| (old.map, old.at) != (bar.map, bar.at));
            self.bars.push(bar);
        }
    }
}
