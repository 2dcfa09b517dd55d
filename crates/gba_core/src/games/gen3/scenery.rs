//! A map's signs and the tiles that start scripts, known by what their scripts would do.

use std::sync::{Arc, PoisonError};

use super::Snapshot;
use super::engines::Region::{self, Hoenn, Kanto};
use super::field::{Events, Site};
use super::script::{Destination, Did, Forecast, Outcome, Premise, is_temporary};
use crate::games::fixtures::{Device, LiftStop, Sign, Tripped, Tripwire};
use crate::games::map::Direction::{East, North, South, West};
use crate::games::map::{Map, Point, Trigger, Warp};

/// All that a script might do, whatever the state of the game.
#[derive(Default)]
pub struct Outline {
    did: Did,
    speaks: bool,
    /// The tiles that it opens.
    opens: Vec<Point>,
    warp: Option<Destination>,
    lift: Vec<(u8, Destination)>,
    pub hole: Option<crate::games::map::MapKey>,
    pub trainers: Vec<u16>,
}

impl Snapshot<'_> {
    /// It depends on the cartridge alone, and so is worked out once.
    pub fn outline(&self, script: u32) -> Arc<Outline> {
        let work_out = || {
            let mut outline = Outline::default();
            for way in Forecast::new(self, Premise::Whatever).all(script, Outcome::default()) {
                outline.did |= way.did;
                outline.speaks |= way.text.is_some() || way.trainer.is_some();
                outline.opens.extend(way.tiles.iter().filter(|tile| !tile.2).map(|tile| tile.0));
                outline.warp = outline.warp.or(way.warp);
                outline.hole = outline.hole.or(way.hole);
                outline.trainers.extend(way.trainer);
                let stop = way.entry.zip(way.lift);
                outline.lift.extend(stop.filter(|stop| !outline.lift.contains(stop)));
            }
            Arc::new(outline)
        };
        let mut known = self.game.outlines.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry(script).or_insert_with(work_out).clone()
    }

    /// Adds the signs, and the exits that are opened with A.
    pub fn add_signs(&self, site: &Site, map: &mut Map) {
        for event in site.events(Events::Signs) {
            // Kinds past 4 are hidden items and secret bases, which a player cannot see.
            let ways = [None, Some(North), Some(South), Some(East), Some(West)];
            let Some(&facing) = ways.get(usize::from(self.m.u8(event + 5))) else { continue };
            let (at, script) = (self.point(event), self.m.u32(event + 8));
            let (outline, tile) = (self.outline(script), map.tile(at));
            let now = || site.run.all(script, site.entry.clone());
            let mut sign = Sign::plain(at, facing);
            let door = |locked| Some(if locked { "locked door" } else { "door" });
            if !outline.lift.is_empty() {
                let stop = |&(entry, to): &(u8, Destination)| {
                    Some(LiftStop { entry, to: self.destination(to)? })
                };
                let stops = outline.lift.iter().filter_map(stop).collect();
                let locked = now().iter().all(|way| way.lift.is_none());
                (sign.name, sign.device) =
                    (Some("lift panel"), Some(Device::Lift { locked, stops }));
            } else if let Some(to) = outline.warp
                && let Some(warp) = map.warps.iter_mut().find(|warp| warp.at == at)
                && warp.trigger == Trigger::Unsupported
            {
                let locked = now().iter().all(|way| way.warp.is_none());
                warp.trigger = if locked { Trigger::Locked } else { Trigger::Operate };
                (warp.to, sign.name) = (self.destination(to), door(locked));
            } else if outline.opens.contains(&at) && tile.is_some_and(|tile| tile.solid) {
                let opens = |way: &Outcome| way.tiles.iter().any(|tile| tile.0 == at && !tile.2);
                let locked = !now().iter().any(opens);
                (sign.name, sign.device) = (Some("locked door"), Some(Device::Door { locked }));
            } else if outline.opens.contains(&at) {
                sign.name = Some("open door");
            } else if let Some(tile) = tile {
                let behaviour = self.behaviour(site.layout, tile.metatile);
                sign.name = looks(self.engine.region, site.symbol, behaviour, tile.metatile);
            }
            map.signs.push(sign);
        }
    }

    /// Adds the tiles whose scripts are armed. One that only moves the player is an exit.
    pub fn add_tripwires(&self, site: &Site, map: &mut Map) {
        for event in site.events(Events::Scripts) {
            let (at, var, script) =
                (self.point(event), self.m.u16(event + 6), self.m.u32(event + 12));
            let armed =
                |after: &Outcome| site.run.var(after, var) == Some(self.m.u8(event + 8).into());
            if script == 0 || var == 0 {
                continue;
            }
            if !armed(&site.entry) {
                map.tripwires
                    .extend(is_temporary(var).then_some(Tripwire { at, effect: Tripped::Spent }));
                continue;
            }
            let outline = self.outline(script);
            let mut effect = Tripped::Scene;
            if outline.did.contains(Did::MOVE_PLAYER) || outline.warp.is_some() {
                let way = site.run.first(script, site.entry.clone());
                let certain = !way.did.intersects(Did::ASK | Did::GUESS) && way.trainer.is_none();
                match (way.text, way.warp) {
                    (Some(text), None) if certain && armed(&way) => effect = Tripped::Guard(text),
                    (None, Some(to)) if certain && !outline.speaks => {
                        let to = self.destination(to);
                        map.warps.retain(|warp| warp.at != at);
                        map.warps.push(Warp { at, trigger: Trigger::Step, to });
                    }
                    _ => {}
                }
            } else if outline.did.contains(Did::SOUND) && !outline.speaks {
                effect = Tripped::Switch;
            }
            map.tripwires.insert(0, Tripwire { at, effect });
        }
    }
}

/// What a piece of scenery is, by its behaviour or else by its picture in that map's tileset.
fn looks(region: Region, map: &str, behaviour: u16, metatile: u16) -> Option<&'static str> {
    let on = |prefix| map.starts_with(prefix);
    Some(match (region, behaviour, metatile) {
        (Kanto, 0x84, _) | (Hoenn, 0, _) if map.contains("_Gym") && !on("MossdeepCity") => "statue",
        (Kanto, 0x9A, _) | (Hoenn, 0xE4, _) => "bin",
        (Kanto, _, 0x2B8) if on("VermilionCity_Gym") => "bin",
        (Hoenn, _, 0x238 | 0x23B) if on("AbandonedShip") || on("SSTidal") => "bin",
        (Hoenn, _, 0x22F | 0x28F) if on("LittlerootTown_") && map.ends_with("2F") => "clock",
        (Kanto, _, 0x31C | 0x32C) if on("PokemonMansion") => "statue",
        (Kanto, _, 0x32D) if on("CeladonCity_DepartmentStore") => "vending machine",
        (Kanto, 0x81 | 0x82, _) | (Hoenn, 0xE0..=0xE2 | 0xE5, _) => "shelf",
        (_, 0x85, _) => "map",
        (_, 0x86, _) => "television",
        (Kanto, 0x94, _) => "painting",
        (Kanto, 0x97, _) => "computer",
        (Kanto, 0x98, _) => "poster",
        (Kanto, 0x95 | 0xA0, _) => "machine",
        (Kanto, 0x9C | 0x9D, _) => "window",
        (Hoenn, 0x89, _) => "slot machine",
        (Hoenn, 0x8B | 0xEA, _) => "locked door",
        _ => return None,
    })
}
