//! The actions that walk: `walk_to`, `travel_to` and `interact`.

use super::driver::{Driver, Ending, STEADY_FRAMES};
use super::pad::Step;
use super::reading::Reader;
use super::report::{Refusal, RefusalCode, Stop};
use super::route::{Goal, plan};
use super::walking::{RouteMemory, Walker, here};
use crate::buttons::Buttons;
use crate::games::atlas::{Atlas, Footing, Stride};
use crate::games::map::{Map, MapKey, Place, Point, Trigger};
use crate::games::menu::slug;
use crate::games::scene::Control;

/// How often `interact` catches up with someone who keeps walking off.
const APPROACHES: u32 = 12;
/// How many places a refusal names before it counts the rest.
const PLACES_NAMED: usize = 12;

pub fn walk_to(d: &mut Driver, routes: &mut RouteMemory, target: Point) -> Result<Ending, Refusal> {
    let (goal, route) = {
        let (start, atlas) = (start(d)?, d.atlas());
        let map = within(&atlas, start, target)?;
        let goal = match map.warp(target).map(|warp| warp.trigger) {
            Some(Trigger::Unsupported) => {
                let reason = format!("walking does not open the exit at {target}");
                return Err(RefusalCode::WalkExitUnsupported.because(reason));
            }
            Some(_) => Goal::Warp(target),
            None if map.contains(target) => Goal::Tile(target),
            None => Goal::Edge(target),
        };
        (goal, route_to(&atlas, start, goal, target, routes)?)
    };
    Ok(go(d, Walker::new(goal, routes, &route, Some(target)), route))
}

pub fn travel_to(d: &mut Driver, routes: &mut RouteMemory, name: &str) -> Result<Ending, Refusal> {
    let start = start(d)?;
    let (key, place) = find_place(d, routes, start.map, name)?;
    let route = plan(&d.atlas(), start, Goal::Map(key), &routes.shunned).map_err(|_| {
        RefusalCode::NoPathToTarget.because(format!("no way leads from here to {}", place.name))
    })?;
    let mut walker = Walker::new(Goal::Map(key), routes, &route, None);
    walker.report.destination = Some(place.name);
    Ok(go(d, walker, route))
}

/// Also says whether A was pressed, after which there is only reading left to do.
pub fn interact(
    d: &mut Driver,
    routes: &mut RouteMemory,
    target: Point,
) -> Result<(Ending, bool), Refusal> {
    let (goal, route, name) = {
        let (start, atlas) = (start(d)?, d.atlas());
        let map = within(&atlas, start, target)?;
        let who = map.occupants.iter().find(|o| o.at == target).or_else(|| map.occupant(target, 0));
        let sign = map.signs.iter().find(|sign| sign.at == target && who.is_none());
        let (occupant, facing) = (who.map(|who| who.local_id), sign.and_then(|sign| sign.facing));
        let goal = Goal::Beside { at: target, occupant, facing };
        let name = who.map(|who| who.name.clone()).or(sign.map(|sign| sign.kind.to_owned()));
        (goal, route_to(&atlas, start, goal, target, routes)?, name)
    };
    let mut walker = Walker::new(goal, routes, &route, Some(target));
    let outcome = address(d, &mut walker, route);
    d.facts.walk = Some(walker.report);
    if let (Ok(()) | Err(Stop::NoResponse), Some(walk)) = (outcome, &mut d.facts.walk) {
        walk.faced = name.or_else(|| Some(target.to_string()));
    }
    if let Err(stop) = outcome {
        return Ok((Ending { stop: d.close(Err(stop)), completed: false }, false));
    }
    let mut reader = Reader::default();
    let outcome = reader.read(d);
    Ok((reader.close(d, outcome), true))
}

fn start(d: &Driver) -> Result<Footing, Refusal> {
    if d.scene.control != Control::Free {
        return Err(d.refuse(RefusalCode::WalkRequiresOverworld, "the player cannot walk now"));
    }
    here(d).ok_or_else(no_map)
}

fn no_map() -> Refusal {
    RefusalCode::MapGridUnavailable.because("no map is loaded")
}

/// The current map, if `target` is on it or one step over its edge.
fn within(atlas: &Atlas, start: Footing, target: Point) -> Result<std::rc::Rc<Map>, Refusal> {
    let map = atlas.map(start.map).ok_or_else(no_map)?;
    let inner = Point::new(target.x.min(map.width - 1).max(0), target.y.min(map.height - 1).max(0));
    if inner.distance(target) > 1 || atlas.locate(start.map, target).is_none() {
        let corner = Point::new(map.width - 1, map.height - 1);
        let reason = format!("{target} is outside this map, which runs from (0, 0) to {corner}");
        return Err(RefusalCode::WalkTargetOutsideMap.because(reason));
    }
    Ok(map)
}

fn route_to(
    atlas: &Atlas,
    start: Footing,
    goal: Goal,
    target: Point,
    routes: &RouteMemory,
) -> Result<Vec<Stride>, Refusal> {
    plan(atlas, start, goal, &routes.shunned).map_err(|reached| {
        let stood_on = matches!(goal, Goal::Tile(_) | Goal::Edge(_));
        let tile = atlas.locate(start.map, target).map(|(_, _, tile)| tile).filter(|_| stood_on);
        let (code, cause) = match tile {
            Some(tile) if tile.solid => (RefusalCode::WalkTargetImpassable, "is solid"),
            Some(tile) if tile.ground.is_water() && !start.surfing => {
                (RefusalCode::WalkTargetImpassable, "is water")
            }
            _ => (RefusalCode::NoPathToTarget, "cannot be reached from here"),
        };
        let nearest = reached.nearest(target).unwrap_or(start.at);
        code.because(format!("{target} {cause}; the nearest reachable tile is {nearest}"))
    })
}

fn go(d: &mut Driver, mut walker: Walker, route: Vec<Stride>) -> Ending {
    let outcome = walker.walk(d, route);
    let exits = matches!(walker.goal, Goal::Warp(_) | Goal::Edge(_));
    let stop = match d.close(outcome.map(|()| if exits { Stop::Warped } else { Stop::Arrived })) {
        // A script or a moving floor may have taken the player off the last tile.
        Stop::Arrived if here(d).is_some_and(|now| !walker.goal.is_met_at(&d.atlas(), now)) => {
            if d.scene.control == Control::Free { Stop::StateChanged } else { Stop::Transition }
        }
        stop => stop,
    };
    d.facts.walk = Some(walker.report);
    Ending { stop, completed: matches!(stop, Stop::Arrived | Stop::Warped) }
}

/// Walks up to the goal, faces it and presses A. `Ok` means that something answered.
fn address(d: &mut Driver, walker: &mut Walker, mut route: Vec<Stride>) -> Step {
    let answered = |d: &Driver| d.scene.control != Control::Free;
    for _ in 0..APPROACHES {
        walker.walk(d, route)?;
        let bearing = |d: &Driver| walker.goal.bearing(&d.atlas(), here(d)?);
        let faces =
            |d: &Driver| bearing(d).is_some_and(|way| d.player().is_some_and(|p| p.facing == way));
        if let Some(way) = bearing(d).filter(|_| !answered(d) && !faces(d)) {
            // A push that follows a step too closely is another step.
            d.tick(Buttons::NONE)?;
            d.tick(way.button())?;
            d.wait(4 * STEADY_FRAMES, |d| d.player().is_none_or(|p| p.facing == way && !p.moving))?;
            d.tick(Buttons::NONE)?;
        }
        if answered(d) {
            d.settle(None);
            // Signs open, and trainers speak, as soon as the player faces them.
            return match (faces(d), d.scene.mode.is_battle()) {
                (_, true) => Err(Stop::Battle),
                (true, false) => Ok(()),
                (false, false) => Err(Stop::Transition),
            };
        }
        if faces(d) {
            if d.press(Buttons::A, |d| answered(d) || !faces(d))? && answered(d) {
                return Ok(());
            }
            if faces(d) {
                return Err(Stop::NoResponse);
            }
        }
        route = walker.replan(d)?;
    }
    Err(Stop::StateChanged)
}

/// The one known place that `name` means. Known places are those visited, and their neighbours.
fn find_place(
    d: &Driver,
    routes: &RouteMemory,
    current: MapKey,
    name: &str,
) -> Result<(MapKey, Place), Refusal> {
    let atlas = d.atlas();
    let mut keys = vec![current];
    keys.extend(routes.visited.iter().rev().copied().chain(d.game.visited(&d.pad.memory())));
    keys.extend(neighbours(&atlas, &keys));
    let mut known: Vec<(MapKey, Place)> = Vec::new();
    for key in keys {
        if known.iter().all(|(other, _)| *other != key) {
            known.push((key, atlas.place(key)));
        }
    }
    let wanted = slug(name);
    let spellings = |place: &Place| [slug(&place.id), slug(&place.name)];
    if let Some(exact) = known.iter().find(|(_, place)| spellings(place).contains(&wanted)) {
        return Ok(exact.clone());
    }
    let words = format!("-{wanted}-");
    let holds =
        |place: &Place| spellings(place).iter().any(|whole| format!("-{whole}-").contains(&words));
    let mut matches: Vec<_> = known.iter().filter(|(_, place)| holds(place)).cloned().collect();
    // A town's whole name is part of its buildings' names, and stands for none of them.
    let keys: Vec<_> = matches.iter().map(|(key, _)| *key).collect();
    let beyond = neighbours(&atlas, &keys);
    if beyond.into_iter().any(|key| spellings(&atlas.place(key)).contains(&wanted)) {
        matches.clear();
    }
    match matches.as_slice() {
        [only] => Ok(only.clone()),
        [] => Err(RefusalCode::PlaceUnknown.because(format!(
            "no place visited, or next to one, is called {name:?}; known places are {}",
            listed(&known)
        ))),
        several => {
            Err(RefusalCode::PlaceAmbiguous
                .because(format!("{name:?} could be {}", listed(several))))
        }
    }
}

fn neighbours(atlas: &Atlas, keys: &[MapKey]) -> Vec<MapKey> {
    let mut found = Vec::new();
    for map in keys.iter().filter_map(|&key| atlas.map(key)) {
        found.extend(map.seams.iter().map(|seam| seam.to));
        found.extend(map.warps.iter().filter_map(|warp| Some(warp.to?.0)));
    }
    found
}

fn listed(places: &[(MapKey, Place)]) -> String {
    let names: Vec<_> =
        places.iter().take(PLACES_NAMED).map(|(_, place)| place.name.as_str()).collect();
    match places.len() - names.len() {
        0 => names.join(", "),
        more => format!("{} and {more} more", names.join(", ")),
    }
}
