//! Following a route frame by frame, and planning again when the world gets in the way.

use std::rc::Rc;

use super::chart::SCREEN;
use super::goal::{Aim, Goal};
use super::memory::RouteMemory;
use super::search::{Planner, Range, Route};
use crate::actions::driver::{Driver, STEADY_FRAMES};
use crate::actions::pad::Step;
use crate::actions::report::{Passage, PassageKind, Stop, Walk};
use crate::actions::script::MenuScript;
use crate::buttons::Buttons;
use crate::games::fixtures::{Occupant, Tripped};
use crate::games::map::{Direction, FieldMoves, Ground, Map, MapKey, Player, Point};
use crate::games::movement::{Footing, Means, Stride};
use crate::games::scene::Control;

/// Longer than the slowest step and a turn together: a push that long without moving is blocked.
pub const STALL_FRAMES: u32 = 56;
/// How long someone in the only way is given to move, and how often another way is sought.
const COURTESY_FRAMES: u32 = 48;
const COURTESIES: u32 = 4;
/// How long a script that shows no text may hold the player, and the walk go on.
const SILENCE_FRAMES: u32 = 300;
/// How often a route may turn out wrong before the walk gives up.
const DETOURS: u32 = 24;
/// What a step, a warp and a field move may need. What does not fit is left to the next action.
const STEP_FRAMES: u32 = 48;
const WARP_FRAMES: u32 = 260;
pub const USE_FRAMES: u32 = 600;
const USE_INPUTS: u32 = 14;

/// How one stride went, when the walk can go on.
#[derive(PartialEq, Eq)]
pub enum Pace {
    Made,
    /// Made, and the world is no longer as it was planned for.
    Changed,
    /// The player is not where the route expects.
    Astray,
    Blocked(Occupant),
}

pub struct Walker<'a> {
    pub goal: Goal,
    pub report: Walk,
    /// What is left of a field move that the budget cut short.
    pub unfinished: Option<MenuScript>,
    range: Range,
    routes: &'a mut RouteMemory,
    /// Where the player was last seen, for counting tiles.
    pub last: Option<Player>,
    /// That map, as it was on entering or on planning.
    map: Option<(MapKey, Rc<Map>)>,
}

impl<'a> Walker<'a> {
    pub fn new(routes: &'a mut RouteMemory, route: &Route, range: Range) -> Self {
        let planned_steps = route.strides.iter().map(|stride| stride.tiles).sum();
        let report = Walk { target: route.goal.aim.point(), planned_steps, ..Walk::default() };
        Self { goal: route.goal, report, unfinished: None, range, routes, last: None, map: None }
    }

    /// Walks `route`, or whatever replaces it, to the goal, and comes to rest.
    pub fn walk(&mut self, d: &mut Driver, route: Vec<Stride>) -> Step {
        self.last = d.player();
        let outcome = self.follow(d, route);
        while self.last.is_some_and(|player| player.moving)
            && d.scene.control == Control::Free
            && self.tick(d, Buttons::NONE).is_ok()
        {}
        if self.unfinished.is_some() {
            return outcome;
        }
        let outcome = match outcome {
            // The last step may have set something off.
            Ok(()) if d.scene.control != Control::Free && self.last.is_some() => {
                self.sit_out(d).map(drop).or(Ok(()))
            }
            outcome => outcome,
        };
        d.settle(None);
        match outcome {
            Err(Stop::Transition) if d.scene.mode.is_battle() => Err(Stop::Battle),
            outcome => outcome,
        }
    }

    /// Runs an update, and counts what the player covers while free.
    fn tick(&mut self, d: &mut Driver, buttons: Buttons) -> Step {
        let outcome = d.tick(buttons);
        let now = d.player().filter(|_| d.scene.control == Control::Free);
        if let (Some(last), Some(now)) = (self.last, now) {
            self.report.steps += if now.map == last.map {
                now.at.distance(last.at)
            } else {
                self.enter(d, now.map);
                1
            };
        }
        self.last = now.or(self.last);
        outcome
    }

    fn enter(&mut self, d: &Driver, map: MapKey) {
        self.routes.visit(map);
        self.report.entered.push(d.atlas().place(map).name);
    }

    /// A script has decided otherwise than was foreseen, so other ways are tried first.
    pub fn distrust(&mut self, stride: &Stride, now: Player) {
        if let Some(warp) =
            stride.warp.filter(|_| now.map != stride.to.map && !stride.leads_nowhere())
        {
            self.routes.shun(stride.from.map, warp);
        }
    }

    pub fn pass(&mut self, kind: PassageKind, at: Point, to: Option<Point>) {
        self.report.passages.push(Passage { at, kind, to, changed: None });
    }

    fn map(&mut self, d: &Driver, key: MapKey) -> Option<Rc<Map>> {
        if self.map.as_ref().is_none_or(|known| known.0 != key) {
            self.map = d.atlas().map(key).map(|map| (key, map));
        }
        self.map.as_ref().map(|known| known.1.clone())
    }

    fn follow(&mut self, d: &mut Driver, mut route: Vec<Stride>) -> Step {
        let (mut courtesies, mut detours) = (0, 0);
        'planned: loop {
            for (index, stride) in route.iter().enumerate() {
                let pace = self.stride(d, stride)?;
                if matches!(pace, Pace::Made | Pace::Changed) && self.has_ended(stride) {
                    return Ok(());
                }
                let landed = || self.last.is_some_and(|now| is_at(&now, stride.to));
                match pace {
                    Pace::Made if stride.warp.is_none() || landed() => {
                        courtesies = 0;
                        continue;
                    }
                    // This route was planned with them there, so there is no other.
                    Pace::Blocked(who) if index == 0 => {
                        courtesies += 1;
                        if courtesies > COURTESIES {
                            self.report.blocked_at = Some(stride.ahead());
                            self.report.blocked_by = Some(who);
                            self.routes.shun(stride.from.map, stride.ahead());
                            return Err(Stop::Npc);
                        }
                        d.wait(COURTESY_FRAMES, |d| {
                            d.scene.control != Control::Free
                                || blocker(&d.occupants(), stride).is_none()
                        })?;
                    }
                    Pace::Astray if detours == DETOURS => return Err(Stop::StateChanged),
                    pace => detours += u32::from(pace == Pace::Astray),
                }
                route = self.replan(d)?;
                continue 'planned;
            }
            return Ok(());
        }
    }

    /// A script that meets the player at the destination's door does not undo the arrival.
    fn has_ended(&self, stride: &Stride) -> bool {
        let is_led_in = |now: Player| now.map == self.goal.map && !is_at(&now, stride.to);
        let enters = self.goal.aim == Aim::Anywhere && stride.warp.is_some();
        self.goal.is_exit(stride) || (enters && self.last.is_some_and(is_led_in))
    }

    pub fn replan(&mut self, d: &mut Driver) -> Step<Vec<Stride>> {
        let player =
            d.player().filter(|_| d.scene.control == Control::Free).ok_or(Stop::Transition)?;
        let atlas = d.atlas();
        self.map = atlas.map(player.map).map(|map| (player.map, map));
        let range = if player.map == self.goal.map { self.range } else { Range::Anywhere };
        let planner = Planner::new(&atlas, self.routes, player.coasts);
        let route = planner.plan(atlas.footing(&player), &[self.goal], range);
        route.map(|route| route.strides).map_err(|failure| {
            self.report.obstacle = failure.obstacle.map(|it| it.describe(&atlas, player.map));
            Stop::StateChanged
        })
    }

    fn stride(&mut self, d: &mut Driver, stride: &Stride) -> Step<Pace> {
        let used = match stride.means {
            Means::Cut => Some(PassageKind::Cut),
            Means::RockSmash => Some(PassageKind::RockSmash),
            Means::Surf => Some(PassageKind::Surf),
            Means::Waterfall => Some(PassageKind::Waterfall),
            Means::Dive => Some(PassageKind::Dive),
            Means::Surface => Some(PassageKind::Surface),
            Means::Door { .. } => Some(PassageKind::Door),
            Means::Lift { .. } => Some(PassageKind::Lift),
            Means::Push if !d.atlas().world.field_moves().contains(FieldMoves::STRENGTH_IN_USE) => {
                Some(PassageKind::Strength)
            }
            Means::Step | Means::Dash | Means::Coast | Means::Climb | Means::Fall | Means::Push => {
                None
            }
        };
        let (frames, inputs) = match (used, stride.warp, stride.to.momentum) {
            _ if stride.from.momentum.is_some() => (0, 0),
            (Some(_), ..) => (USE_FRAMES, USE_INPUTS),
            (None, None, None) if stride.means != Means::Push => (STEP_FRAMES, 0),
            _ => (WARP_FRAMES, 0),
        };
        // Only an action that has got somewhere leaves a stride to the next.
        let begun = self.report.steps > 0 || !self.report.passages.is_empty();
        if begun && d.pad.frames_left() < frames {
            return Err(Stop::FrameBoundReached);
        }
        if begun && d.pad.inputs_left() < inputs {
            return Err(Stop::InputBoundReached);
        }
        if let Some(map) = self.map(d, stride.from.map) {
            let sketch = self.routes.sketches.entry(stride.from.map).or_default();
            sketch.draw(&map, stride.from.at, SCREEN);
            sketch.note(&d.occupants(), stride.from.at);
        }
        match used {
            Some(kind) => self.operate(d, stride, kind),
            None if stride.means == Means::Push => self.push(d, stride),
            None => self.step(d, stride),
        }
    }

    /// Pushes until the stride is under way. The game moves the player to a tile as the step
    /// begins, so the next push is already held when the step ends.
    fn step(&mut self, d: &mut Driver, stride: &Stride) -> Step<Pace> {
        let (mut pushed, mut rested) = (0, 0);
        let falls = stride.means == Means::Fall;
        loop {
            let player = d.player().filter(|_| d.scene.control == Control::Free);
            let Some(player) = player else { return self.ride_out(d, stride) };
            let coasting = stride.means == Means::Coast;
            if stride.warp.is_none() && is_at(&player, stride.to) && !(coasting && player.moving) {
                self.note_step(stride);
                return Ok(Pace::Made);
            }
            let at_start = is_at(&player, stride.from) && !coasting;
            if at_start
                && stride.tiles > 0
                && let Some(who) = blocker(&d.occupants(), stride)
            {
                return Ok(Pace::Blocked(who));
            }
            // Anywhere else the player is sliding, or has been carried off the route.
            let steering = at_start || (stride.warp == Some(player.at) && !falls);
            pushed += u32::from(steering);
            rested = if steering || player.moving { 0 } else { rested + 1 };
            if pushed > STALL_FRAMES {
                self.report.blocked_at = Some(stride.ahead());
                self.routes.shun(stride.from.map, stride.ahead());
                return Err(Stop::StateChanged);
            }
            if rested > if falls { STALL_FRAMES } else { STEADY_FRAMES } {
                return Ok(Pace::Astray);
            }
            let way = stride.direction.button();
            let brakes = player.coasts && player.moving && stride.means != Means::Dash;
            let braking = brakes && (pushed == 1 || !d.pad.held.contains(way));
            let mut buttons = if steering && !braking { way } else { Buttons::NONE };
            // B is a press like any other, so it never takes the last one.
            let affordable = d.pad.held.contains(Buttons::B) || d.pad.inputs_left() > 1;
            buttons.set(Buttons::B, player.can_run && affordable);
            self.tick(d, buttons)?;
        }
    }

    fn note_step(&mut self, stride: &Stride) {
        if stride.tiles > 2 && stride.means == Means::Step {
            self.pass(PassageKind::Carried, stride.ahead(), Some(stride.to.at));
        } else if stride.to.map == stride.from.map && stride.to.setting != stride.from.setting {
            self.pass(PassageKind::Gate, stride.ahead(), None);
        }
    }

    /// Waits while the game has the controls.
    fn ride_out(&mut self, d: &mut Driver, stride: &Stride) -> Step<Pace> {
        let lands = stride.from.surfing && !stride.to.surfing;
        let before = self.last.ok_or(Stop::Transition)?;
        let reached =
            [Some(stride.from.at), Some(stride.ahead()), stride.warp].contains(&Some(before.at));
        let wired = self
            .map(d, before.map)
            .is_some_and(|map| map.tripwire(before.at).is_some() && stride.warp != Some(before.at));
        if (!lands && (stride.warp.is_none() || wired)) || !reached {
            return self.sit_out(d);
        }
        self.last = None;
        d.settle(None);
        let made = |now: &Player| match stride.warp {
            Some(warp) => {
                now.map != before.map || now.at == stride.to.at || now.at.distance(warp) > 2
            }
            None => now.at == stride.to.at,
        };
        let now = d.player().filter(made).ok_or_else(|| interruption(d))?;
        // The game itself makes the step into a door or onto the shore.
        self.report.steps += before.at.distance(stride.warp.unwrap_or(now.at)).min(1);
        self.arrive(d, before, now, stride.warp);
        self.distrust(stride, now);
        if stride.means == Means::Fall {
            self.pass(PassageKind::Fall, stride.warp.unwrap_or(before.at), Some(now.at));
        } else if let Some(warp) = stride.warp.filter(|_| now.map == before.map) {
            self.pass(PassageKind::Pad, warp, Some(now.at));
        }
        Ok(Pace::Made)
    }

    pub fn arrive(&mut self, d: &Driver, before: Player, now: Player, warp: Option<Point>) {
        if now.map != before.map {
            self.enter(d, now.map);
        }
        if let Some(warp) = warp {
            self.routes.land(before.map, warp, now.at);
        }
        (self.last, self.map) = (Some(now), None);
    }

    /// Lets a script that the last step set off run, for as long as it says nothing.
    pub fn sit_out(&mut self, d: &mut Driver) -> Step<Pace> {
        let before = self.last.take().ok_or(Stop::Transition)?;
        let map = self.map(d, before.map);
        let wire = map.as_ref().and_then(|map| map.tripwire(before.at).copied());
        if let Some(wire) = wire.filter(|wire| wire.effect != Tripped::Switch) {
            self.routes.challenged(before.map, wire, d.atlas().world.stamp());
        }
        let switch = wire.is_some_and(|wire| wire.effect == Tripped::Switch);
        let over = |d: &Driver| {
            d.scene.control == Control::Free || d.scene.mode.is_battle() || d.dialog().is_some()
        };
        d.wait(if switch { USE_FRAMES } else { SILENCE_FRAMES }, over)?;
        let now =
            d.player().filter(|_| d.scene.control == Control::Free).ok_or(Stop::Transition)?;
        if (now.map, now.at) != (before.map, before.at) {
            self.arrive(d, before, now, None);
            let kind = match map.and_then(|map| map.tile(before.at)).map(|tile| tile.ground) {
                Some(Ground::Cracked | Ground::Hole | Ground::ThinIce) => PassageKind::Fall,
                // The floor has gone on carrying the player meanwhile.
                Some(Ground::Current(_) | Ground::Belt(_) | Ground::Ice)
                    if now.map == before.map =>
                {
                    self.report.steps += now.at.distance(before.at);
                    self.rest(d)?;
                    return Ok(Pace::Astray);
                }
                _ => PassageKind::Carried,
            };
            self.pass(kind, before.at, Some(now.at));
            return Err(Stop::Transition);
        }
        if let Some((old, new)) = map.zip(d.atlas().map(now.map)).filter(|_| switch) {
            let changed = Some(changes(&old, &new));
            self.report.passages.push(Passage {
                at: now.at,
                kind: PassageKind::Switch,
                to: None,
                changed,
            });
        }
        self.last = Some(now);
        Ok(Pace::Changed)
    }

    pub fn rest(&mut self, d: &mut Driver) -> Step {
        let mut still = 0;
        while still < 2 && d.scene.control == Control::Free {
            self.tick(d, Buttons::NONE)?;
            still = if self.last.is_some_and(|player| player.moving) { 0 } else { still + 1 };
        }
        Ok(())
    }
}

/// The tiles that opened or shut, and the objects that moved.
fn changes(old: &Map, new: &Map) -> u32 {
    let tiles = old.tiles.iter().zip(&new.tiles).filter(|(old, new)| old.solid != new.solid);
    let moved = |who: &&Occupant| {
        who.in_sight() && old.occupant_by_id(who.local_id).is_some_and(|was| was.at != who.at)
    };
    (tiles.count() + new.occupants.iter().filter(moved).count()) as u32
}

/// Turns on the spot.
pub fn face(d: &mut Driver, way: Direction) -> Step {
    if d.player().is_some_and(|player| player.facing != way) {
        // A push that follows a step too closely is another step.
        d.tick(Buttons::NONE)?;
        d.tick(way.button())?;
        d.wait(4 * STEADY_FRAMES, |d| d.player().is_none_or(|p| p.facing == way && !p.moving))?;
        d.tick(Buttons::NONE)?;
    }
    Ok(())
}

fn interruption(d: &Driver) -> Stop {
    if d.pad.frames_left() == 0 { Stop::FrameBoundReached } else { Stop::Transition }
}

pub fn is_at(player: &Player, footing: Footing) -> bool {
    (player.map, player.at) == (footing.map, footing.at)
}

pub fn blocker(occupants: &[Occupant], stride: &Stride) -> Option<Occupant> {
    occupants.iter().find(|who| who.holds(stride.ahead(), stride.from.elevation)).cloned()
}
