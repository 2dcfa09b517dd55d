//! The part of an action that walks: checked and planned before a frame runs, and then made.

use std::rc::Rc;

use super::chart::Chart;
use super::goal::{Aim, Goal};
use super::memory::RouteMemory;
use super::places;
use super::search::{NoRoute, Planner, Range, Route};
use super::walking::{Walker, face};
use crate::actions::driver::{Driver, STEADY_FRAMES};
use crate::actions::pad::Step;
use crate::actions::report::{Refusal, RefusalCode, Stop};
use crate::actions::script::MenuScript;
use crate::buttons::Buttons;
use crate::games::Game;
use crate::games::atlas::Atlas;
use crate::games::fixtures::{Habit, Occupant};
use crate::games::map::{Direction, FieldMoves, Ground, Map, MapKey, Player, Point, Trigger};
use crate::games::overworld::signs;
use crate::games::scene::Control;
use crate::memory::Memory;

/// How often `interact` catches up with someone who keeps walking off.
const APPROACHES: u32 = 12;
/// How long someone who goes round and round may take to come by.
const ROUND_FRAMES: u32 = 240;

pub struct Trip {
    route: Route,
    range: Range,
    /// The name of the place that it leads to, if that was the aim.
    destination: Option<String>,
    /// Who or what is to be faced at the end.
    subject: Option<String>,
}

/// The player as a trip starts.
struct Outset<'a> {
    atlas: Atlas<'a>,
    routes: &'a RouteMemory,
    player: Player,
    map: Rc<Map>,
    visited: Vec<MapKey>,
}

impl<'a> Outset<'a> {
    fn new(d: &'a Driver, routes: &'a RouteMemory) -> Result<Self, Refusal> {
        if d.scene.control != Control::Free {
            return Err(d.refuse(RefusalCode::WalkRequiresOverworld, "the player cannot walk now"));
        }
        let (atlas, player) = (d.atlas(), d.player().ok_or_else(no_map)?);
        let map = atlas.map(player.map).ok_or_else(no_map)?;
        let visited = visited(d.game, &d.pad.memory(), routes);
        Ok(Self { atlas, routes, player, map, visited })
    }

    fn plan(&self, goals: &[Goal], range: Range) -> Result<Trip, NoRoute> {
        let planner = Planner::new(&self.atlas, self.routes, self.player.coasts);
        let route = planner.plan(self.atlas.footing(&self.player), goals, range)?;
        Ok(Trip { route, range, destination: None, subject: None })
    }

    /// Whoever was on this tile when an action that has not reached its aim was first asked for.
    fn pursued(&self, asked: Point) -> Option<&Occupant> {
        let last = self.routes.quarry.filter(|last| (last.0, last.1) == (self.player.map, asked));
        self.map.occupant_by_id(last?.2)
    }

    fn no_way(&self, to: &str, failure: NoRoute) -> Refusal {
        RefusalCode::NoPathToTarget.because(match failure.obstacle {
            Some(it) => {
                format!("{to} cannot be reached yet: {}", it.describe(&self.atlas, self.player.map))
            }
            None => format!("no way leads from here to {to}"),
        })
    }

    /// The map, if `target` is on it or one step over its edge.
    fn within(&self, key: MapKey, target: Point) -> Result<Rc<Map>, Refusal> {
        let map = self.atlas.map(key).ok_or_else(no_map)?;
        let corner = Point::new(map.width - 1, map.height - 1);
        let inner = Point::new(target.x.min(corner.x).max(0), target.y.min(corner.y).max(0));
        if inner.distance(target) > 1 || self.atlas.locate(key, target).is_none() {
            let reason =
                format!("{target} is outside this map, which runs from (0, 0) to {corner}");
            return Err(RefusalCode::WalkTargetOutsideMap.because(reason));
        }
        Ok(map)
    }

    fn to_tile(&self, key: MapKey, target: Point, range: Range) -> Result<Trip, Refusal> {
        let map = self.within(key, target)?;
        let hole = map
            .tile(target)
            .is_some_and(|tile| matches!(tile.ground, Ground::Hole | Ground::Cracked));
        let aim = match map.warp(target).map(|warp| warp.trigger) {
            Some(Trigger::Unsupported | Trigger::Locked) => {
                let reason = format!("walking does not open the exit at {target}");
                return Err(RefusalCode::WalkExitUnsupported.because(reason));
            }
            Some(_) => Aim::Warp(target),
            None if hole && map.below.is_some() => Aim::Warp(target),
            None if map.contains(target) => Aim::Tile(target),
            None => Aim::Edge(target),
        };
        self.toward(Goal { map: key, aim }, target, range)
    }

    fn toward(&self, goal: Goal, target: Point, range: Range) -> Result<Trip, Refusal> {
        self.plan(&[goal], range).map_err(|failure| {
            let stood_on = matches!(goal.aim, Aim::Tile(_) | Aim::Edge(_));
            let tile =
                self.atlas.locate(goal.map, target).map(|(.., tile)| tile).filter(|_| stood_on);
            let afloat = self.player.gait.is_afloat()
                || self.atlas.world.field_moves().contains(FieldMoves::SURF);
            let (code, cause) = match (tile, &failure.obstacle) {
                (Some(tile), _) if tile.solid => {
                    (RefusalCode::WalkTargetImpassable, "is solid".to_owned())
                }
                (Some(tile), _) if tile.ground.is_water() && !afloat => {
                    (RefusalCode::WalkTargetImpassable, "is water".to_owned())
                }
                (_, Some(obstacle)) => {
                    let cause = obstacle.describe(&self.atlas, self.player.map);
                    (RefusalCode::NoPathToTarget, format!("cannot be reached from here: {cause}"))
                }
                _ if range == Range::Near && self.plan(&[goal], Range::Anywhere).is_ok() => {
                    let cause =
                        "can only be reached through other maps, as travel_to does with x and y";
                    (RefusalCode::NoPathToTarget, cause.to_owned())
                }
                _ => (RefusalCode::NoPathToTarget, "cannot be reached from here".to_owned()),
            };
            let nearest = failure
                .nearest(target)
                .filter(|&at| at != target)
                .map(|at| format!("; the nearest reachable tile is {at}"));
            code.because(format!("{target} {cause}{}", nearest.unwrap_or_default()))
        })
    }

    /// To the nearest of the known Pokémon Centers, and there to what `aim` picks.
    fn to_center(&self, subject: &str, aim: fn(&Map) -> Option<Aim>) -> Result<Trip, Refusal> {
        let goal = |key| {
            // Other nurses are no use after a defeat, and some stand where the story does not lead.
            let id = self.atlas.place(key).id;
            let center = id.contains("pokemon-center") || id.contains("pokemon-league");
            let map = center.then(|| self.atlas.map(key))?.filter(|map| nurse(map).is_some())?;
            Some(Goal { map: key, aim: aim(&map)? })
        };
        let here = Vec::from_iter(goal(self.player.map));
        let known =
            || places::known(&self.atlas, &self.visited).into_iter().filter_map(goal).collect();
        let goals = if here.is_empty() { known() } else { here };
        if goals.is_empty() {
            return Err(RefusalCode::PlaceUnknown.because("no Pokémon Center is known yet"));
        }
        let trip =
            self.plan(&goals, Range::Anywhere).map_err(|it| self.no_way("a Pokémon Center", it))?;
        let destination = Some(self.atlas.place(trip.route.goal.map).name);
        Ok(Trip { destination, subject: Some(subject.to_owned()), ..trip })
    }
}

impl Trip {
    pub fn to_tile(d: &Driver, routes: &RouteMemory, target: Point) -> Result<Self, Refusal> {
        let outset = Outset::new(d, routes)?;
        outset.to_tile(outset.player.map, target, Range::Near)
    }

    pub fn to_place(
        d: &Driver,
        routes: &RouteMemory,
        name: &str,
        tile: Option<Point>,
    ) -> Result<Self, Refusal> {
        let outset = Outset::new(d, routes)?;
        let (key, place) = places::find(&outset.atlas, &outset.visited, name)?;
        let trip = if let Some(tile) = tile {
            outset.to_tile(key, tile, Range::Anywhere)?
        } else {
            let goal = Goal { map: key, aim: Aim::Anywhere };
            outset.plan(&[goal], Range::Anywhere).map_err(|it| outset.no_way(&place.name, it))?
        };
        Ok(Self { destination: Some(place.name), ..trip })
    }

    /// Up to whoever or whatever is on a tile.
    pub fn to_subject(
        d: &Driver,
        routes: &mut RouteMemory,
        target: Point,
    ) -> Result<Self, Refusal> {
        let outset = Outset::new(d, routes)?;
        let map = outset.within(outset.player.map, target)?;
        let who = map.occupants.iter().find(|o| o.at == target).or_else(|| map.occupant(target, 0));
        let who = outset.pursued(target).or(who);
        let sign = map.sign(target).filter(|_| who.is_none());
        let (occupant, facing) = (who.map(|who| who.local_id), sign.and_then(|sign| sign.facing));
        let goal =
            Goal { map: outset.player.map, aim: Aim::Beside { at: target, occupant, facing } };
        let name = who.map(|who| who.name.clone()).or(sign.map(|sign| sign.name().to_owned()));
        let subject = name.or_else(|| Some(target.to_string()));
        let trip = Self { subject, ..outset.toward(goal, target, Range::Near)? };
        drop(outset);
        routes.quarry = occupant.map(|id| (goal.map, target, id));
        Ok(trip)
    }

    pub fn to_nurse(d: &Driver, routes: &RouteMemory) -> Result<Self, Refusal> {
        Outset::new(d, routes)?.to_center("nurse", nurse)
    }

    pub fn to_computer(d: &Driver, routes: &RouteMemory) -> Result<Self, Refusal> {
        Outset::new(d, routes)?.to_center("pc", |map| {
            let pc =
                signs(map, 0..map.width, 0..map.height).into_iter().find(|it| it.kind == "pc")?;
            Some(Aim::Beside { at: pc.at, occupant: None, facing: pc.facing })
        })
    }

    pub fn to_shore(d: &Driver, routes: &RouteMemory) -> Result<Self, Refusal> {
        let outset = Outset::new(d, routes)?;
        let goal = Goal { map: outset.player.map, aim: Aim::Shore };
        let trip = outset
            .plan(&[goal], Range::Near)
            .map_err(|it| outset.no_way("water on this map", it))?;
        Ok(Self { subject: Some("the water".to_owned()), ..trip })
    }

    pub fn with_boulder(
        d: &Driver,
        routes: &mut RouteMemory,
        from: Point,
        to: Point,
    ) -> Result<Self, Refusal> {
        let outset = Outset::new(d, routes)?;
        let key = outset.player.map;
        outset.within(key, to)?;
        let there =
            outset.map.occupants.iter().find(|who| who.at == from && who.habit == Habit::Boulder);
        let boulder =
            there.or_else(|| outset.pursued(from).filter(|who| who.habit == Habit::Boulder));
        let id = boulder
            .ok_or_else(|| RefusalCode::NoBoulder.because(format!("no boulder is on {from}")))?
            .local_id;
        if !outset.atlas.world.field_moves().contains(FieldMoves::STRENGTH) {
            return Err(
                RefusalCode::FieldMoveUnavailable.because("a boulder takes Strength and its badge")
            );
        }
        let trip = outset.plan(&[Goal { map: key, aim: Aim::Boulder { id, to } }], Range::Near);
        drop(outset);
        routes.quarry = Some((key, from, id));
        trip.map_err(|_| {
            let reason =
                format!("no pushes take that boulder to {to} while all else stays where it is");
            RefusalCode::NoPathToTarget.because(reason)
        })
    }

    /// Walks, and faces the subject if there is one. `Ok` is the stop that this would end on.
    /// Also gives what is left of a field move that the budget cut short.
    pub fn make(
        self,
        d: &mut Driver,
        routes: &mut RouteMemory,
    ) -> (Step<Stop>, Option<MenuScript>) {
        let mut walker = Walker::new(routes, &self.route, self.range);
        walker.report.destination = self.destination;
        let outcome = match &self.subject {
            Some(_) => address(d, &mut walker, self.route).map(|()| Stop::Arrived),
            None => walker.walk(d, self.route.strides).and_then(|()| arrival(d, walker.goal)),
        };
        if matches!(outcome, Ok(_) | Err(Stop::NoResponse)) {
            walker.report.faced = self.subject;
        }
        d.facts.walk = Some(walker.report);
        let unfinished = walker.unfinished;
        routes.quarry =
            routes.quarry.filter(|_| outcome.is_err_and(|stop| stop != Stop::NoResponse));
        (outcome, unfinished)
    }
}

/// All that has been seen of a place, or of the player's.
pub fn chart(
    game: &dyn Game,
    m: &Memory,
    routes: &mut RouteMemory,
    name: Option<&str>,
) -> Result<Chart, Refusal> {
    let (atlas, player) = (Atlas::new(game, *m), game.player(m));
    if let Some((player, map)) = player.and_then(|player| Some((player, atlas.map(player.map)?))) {
        routes.survey(&map, &player);
    }
    let key = match name {
        Some(name) => places::find(&atlas, &visited(game, m, routes), name)?.0,
        None => player.ok_or_else(no_map)?.map,
    };
    let planner = Planner::new(&atlas, routes, player.is_some_and(|player| player.coasts));
    routes.chart(&planner, player, key).ok_or_else(|| {
        RefusalCode::PlaceUnknown
            .because(format!("nothing of {} has been seen in this run", atlas.place(key).name))
    })
}

/// The latest first.
fn visited(game: &dyn Game, m: &Memory, routes: &RouteMemory) -> Vec<MapKey> {
    let here = game.player(m).map(|player| player.map);
    here.into_iter().chain(routes.visited.iter().rev().copied()).chain(game.visited(m)).collect()
}

fn no_map() -> Refusal {
    RefusalCode::MapGridUnavailable.because("no map is loaded")
}

fn nurse(map: &Map) -> Option<Aim> {
    map.occupants.iter().find(|who| who.name == "nurse").map(Aim::meeting)
}

fn arrival(d: &Driver, goal: Goal) -> Step<Stop> {
    let atlas = d.atlas();
    let met = |player: Player| {
        atlas.map(player.map).is_some_and(|map| goal.is_met_at(&map, atlas.footing(&player)))
    };
    match goal.aim {
        Aim::Warp(_) | Aim::Edge(_) => Ok(Stop::Warped),
        _ if d.player().is_none_or(met) => Ok(Stop::Arrived),
        // A script or a moving floor has taken the player off the last tile.
        _ if d.scene.control == Control::Free => Err(Stop::StateChanged),
        _ => Err(Stop::Transition),
    }
}

fn bearing(d: &Driver, goal: Goal) -> Option<Direction> {
    let (atlas, player) = (d.atlas(), d.player()?);
    goal.bearing(&*atlas.map(player.map)?, atlas.footing(&player))
}

/// Walks up to the goal, faces it and, unless it is water, presses A. `Ok` means that it answered.
fn address(d: &mut Driver, walker: &mut Walker, route: Route) -> Step {
    let (goal, mut strides) = (route.goal, route.strides);
    let answered = |d: &Driver| d.scene.control != Control::Free;
    let faces = |d: &Driver| {
        bearing(d, goal).is_some_and(|way| d.player().is_some_and(|p| p.facing == way))
    };
    for approach in 0..APPROACHES {
        if approach > 0 && ambush(d, walker, goal)? {
            strides = Vec::new();
        }
        walker.walk(d, strides)?;
        if let Some(way) = bearing(d, goal).filter(|_| !answered(d)) {
            face(d, way)?;
            // On a slope the player faces a way only while pushing it.
            for frame in 0..4 * STEADY_FRAMES {
                if !answered(d) && d.game.rolling(&d.pad.memory()) {
                    let asks = frame >= STEADY_FRAMES && frame % 2 == 0;
                    d.tick(if asks { way.button() | Buttons::A } else { way.button() })?;
                }
            }
        }
        if answered(d) {
            d.settle(None);
            // Signs open, and trainers speak, as soon as the player faces them.
            return match (faces(d) && goal.aim != Aim::Shore, d.scene.mode.is_battle()) {
                (_, true) => Err(Stop::Battle),
                (true, false) => Ok(()),
                (false, false) => Err(Stop::Transition),
            };
        }
        if faces(d) {
            if goal.aim == Aim::Shore
                || (d.press(Buttons::A, |d| answered(d) || !faces(d))? && answered(d))
            {
                return Ok(());
            }
            if faces(d) {
                return Err(Stop::NoResponse);
            }
        }
        strides = walker.replan(d)?;
    }
    Err(Stop::StateChanged)
}

/// If the goal is someone who runs in circles: watches their round, and waits beside it.
fn ambush(d: &mut Driver, walker: &mut Walker, goal: Goal) -> Step<bool> {
    let Aim::Beside { occupant: Some(id), .. } = goal.aim else { return Ok(false) };
    let find = move |d: &Driver| d.occupants().into_iter().find(|who| who.local_id == id);
    if find(d).is_none_or(|who| who.habit != Habit::Circles) {
        return Ok(false);
    }
    let mut round = Vec::new();
    for _ in 0..ROUND_FRAMES / STEADY_FRAMES {
        let runners = d.occupants().into_iter().filter(|who| who.habit == Habit::Circles);
        // Whoever is held up shows where the round goes on.
        let ahead = |who: &Occupant| {
            who.facing.filter(|_| who.at == who.leaving).map(|way| who.at.step(way))
        };
        round.extend(
            runners
                .flat_map(|who| [Some((who.local_id, who.at)), ahead(&who).map(|at| (0, at))])
                .flatten(),
        );
        d.wait(STEADY_FRAMES, |d| d.scene.control != Control::Free)?;
    }
    let player = d.player().ok_or(Stop::Transition)?.at;
    let theirs = round.iter().filter(|seen| seen.0 == id);
    let mut spots: Vec<_> = theirs
        .flat_map(|seen| Direction::ALL.map(|way| (seen.1.step(way), way.opposite())))
        .collect();
    spots.retain(|spot| round.iter().all(|seen| seen.1 != spot.0));
    spots.sort_by_key(|&spot| (spot.0.distance(player), spot));
    spots.dedup();
    let found = spots.into_iter().find_map(|(spot, way)| {
        walker.goal = Goal { aim: Aim::Tile(spot), ..goal };
        Some((spot.step(way), way, walker.replan(d).ok()?))
    });
    let outcome = found.map(|(mark, way, strides)| walker.walk(d, strides).map(|()| (mark, way)));
    walker.goal = goal;
    let Some((mark, way)) = outcome.transpose()? else { return Ok(false) };
    face(d, way)?;
    let comes = |who: Occupant| who.at == mark && who.leaving != mark;
    d.wait(ROUND_FRAMES, |d| d.scene.control != Control::Free || find(d).is_some_and(comes))
}
