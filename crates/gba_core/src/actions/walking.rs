//! Following a route frame by frame, and planning again when the world gets in the way.

use serde::{Deserialize, Serialize};

use super::driver::{Driver, STEADY_FRAMES};
use super::pad::Step;
use super::report::{Stop, Walk};
use super::route::{Goal, plan};
use crate::buttons::Buttons;
use crate::games::atlas::{Footing, Stride};
use crate::games::map::{MapKey, Occupant, Player, Point};
use crate::games::scene::Control;

/// Longer than the slowest step and a turn together: a push that long without moving is blocked.
const STALL_FRAMES: u32 = 56;
/// How long someone in the only way is given to move, and how often another way is sought.
const COURTESY_FRAMES: u32 = 48;
const COURTESIES: u32 = 4;
/// What a step and a warp may need. One that does not fit the budget is left to the next action.
const STEP_FRAMES: u32 = 48;
const WARP_FRAMES: u32 = 260;
const SHUNNED_PER_MAP: usize = 16;

/// What a session has learnt of the world by walking it.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RouteMemory {
    pub visited: Vec<MapKey>,
    /// Tiles that blocked for no known reason. Later routes avoid them if they can.
    pub shunned: Vec<(MapKey, Point)>,
}

impl RouteMemory {
    pub fn visit(&mut self, map: MapKey) {
        if !self.visited.contains(&map) {
            self.visited.push(map);
        }
    }

    fn shun(&mut self, map: MapKey, at: Point) {
        self.shunned.retain(|&tile| tile != (map, at));
        if self.shunned.iter().filter(|tile| tile.0 == map).count() == SHUNNED_PER_MAP {
            let oldest = self.shunned.iter().position(|tile| tile.0 == map);
            self.shunned.remove(oldest.unwrap_or_default());
        }
        self.shunned.push((map, at));
    }
}

/// How one stride went, when the walk can go on.
#[derive(PartialEq, Eq)]
enum Pace {
    Made,
    /// The player is not where the route expects.
    Astray,
    Blocked(Occupant),
}

pub struct Walker<'a> {
    pub goal: Goal,
    pub report: Walk,
    routes: &'a mut RouteMemory,
    /// Where the player was last seen, for counting tiles.
    last: Option<Player>,
}

impl<'a> Walker<'a> {
    pub fn new(
        goal: Goal,
        routes: &'a mut RouteMemory,
        route: &[Stride],
        target: Option<Point>,
    ) -> Self {
        let planned_steps = route.iter().map(|stride| stride.tiles).sum();
        Self { goal, routes, report: Walk { target, planned_steps, ..Walk::default() }, last: None }
    }

    /// Walks `route`, or whatever replaces it, to the goal, and comes to rest.
    pub fn walk(&mut self, d: &mut Driver, route: Vec<Stride>) -> Step {
        self.last = d.player();
        let outcome = self.follow(d, route);
        while self.last.is_some_and(|player| player.moving)
            && d.scene.control == Control::Free
            && self.tick(d, Buttons::NONE).is_ok()
        {}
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

    fn follow(&mut self, d: &mut Driver, mut route: Vec<Stride>) -> Step {
        let mut courtesies = 0;
        'planned: loop {
            for (index, stride) in route.iter().enumerate() {
                let pace = self.stride(d, stride)?;
                let left = stride.leaves_map() && self.goal.is_exit(stride);
                if pace == Pace::Made
                    && (left || stride.warp.is_none() || here(d) == Some(stride.to))
                {
                    courtesies = 0;
                    continue;
                }
                if let (Pace::Blocked(who), 0) = (pace, index) {
                    // This route was planned with them there, so there is no other.
                    courtesies += 1;
                    if courtesies > COURTESIES {
                        (self.report.blocked_at, self.report.blocked_by) =
                            (Some(stride.ahead()), Some(who));
                        return Err(Stop::Npc);
                    }
                    d.wait(COURTESY_FRAMES, |d| {
                        d.scene.control != Control::Free || blocker(d, stride).is_none()
                    })?;
                }
                route = self.replan(d)?;
                continue 'planned;
            }

            return Ok(());
        }
    }

    pub fn replan(&self, d: &Driver) -> Step<Vec<Stride>> {
        let start = here(d).filter(|_| d.scene.control == Control::Free).ok_or(Stop::Transition)?;
        plan(&d.atlas(), start, self.goal, &self.routes.shunned).map_err(|_| Stop::StateChanged)
    }

    /// Pushes until the stride is under way. The game moves the player to a tile as the step
    /// begins, so the next push is already held when the step ends.
    fn stride(&mut self, d: &mut Driver, stride: &Stride) -> Step<Pace> {
        let needed = if stride.warp.is_some() { WARP_FRAMES } else { STEP_FRAMES };
        if d.pad.frames > 0 && d.pad.frames_left() < needed {
            return Err(Stop::FrameBoundReached);
        }
        let is_at = |player: &Player, footing: Footing| {
            (player.map, player.at) == (footing.map, footing.at)
        };
        let (mut pushed, mut rested) = (0, 0);
        loop {
            let player = d.player().filter(|_| d.scene.control == Control::Free);
            let Some(player) = player else { return self.ride_out(d, stride) };
            if stride.warp.is_none() && is_at(&player, stride.to) {
                return Ok(Pace::Made);
            }
            let at_start = is_at(&player, stride.from);
            if at_start
                && stride.tiles > 0
                && let Some(who) = blocker(d, stride)
            {
                return Ok(Pace::Blocked(who));
            }
            // Anywhere else the player is sliding, or has been carried off the route.
            let steering = at_start || stride.warp == Some(player.at);
            pushed += u32::from(steering);
            rested = if steering || player.moving { 0 } else { rested + 1 };
            if pushed > STALL_FRAMES {
                self.report.blocked_at = Some(stride.ahead());
                self.routes.shun(stride.from.map, stride.ahead());
                return Err(Stop::StateChanged);
            }
            if rested > STEADY_FRAMES {
                return Ok(Pace::Astray);
            }
            let way = stride.direction.button();
            let braking =
                player.coasts && player.moving && (pushed == 1 || !d.pad.held.contains(way));
            let mut buttons = if steering && !braking { way } else { Buttons::NONE };
            // B is a press like any other, so it never takes the last one.
            let affordable = d.pad.held.contains(Buttons::B) || d.pad.inputs_left() > 1;
            buttons.set(Buttons::B, player.can_run && affordable);
            self.tick(d, buttons)?;
        }
    }

    /// Waits while the game has the controls, if this stride is one that takes them.
    fn ride_out(&mut self, d: &mut Driver, stride: &Stride) -> Step<Pace> {
        let lands = stride.from.surfing && !stride.to.surfing;
        let before = self.last.take().ok_or(Stop::Transition)?;
        if stride.warp.is_none() && !lands {
            // Some tiles run a script that only sets a flag.
            let brief = d.wait(STEADY_FRAMES, |d| d.scene.control == Control::Free)?;
            self.last = d.player().filter(|now| brief && now.at == before.at);
            return self.last.map(|_| Pace::Astray).ok_or(Stop::Transition);
        }
        d.settle(None);
        let made = |now: &Player| match stride.warp {
            Some(warp) => now.map != before.map || now.at.distance(warp) > 2,
            None => now.at == stride.to.at,
        };
        let stop =
            if d.pad.frames_left() == 0 { Stop::FrameBoundReached } else { Stop::Transition };
        let now = d.player().filter(made).ok_or(stop)?;
        // The game itself makes the step into a door or onto the shore.
        self.report.steps += before.at.distance(stride.warp.unwrap_or(now.at)).min(1);
        if stride.leaves_map() {
            self.enter(d, now.map);
        }
        self.last = Some(now);
        Ok(Pace::Made)
    }
}

pub fn here(d: &Driver) -> Option<Footing> {
    Some(d.atlas().footing(&d.player()?))
}

fn blocker(d: &Driver, stride: &Stride) -> Option<Occupant> {
    d.atlas().map(stride.from.map)?.occupant(stride.ahead(), stride.from.elevation).cloned()
}
