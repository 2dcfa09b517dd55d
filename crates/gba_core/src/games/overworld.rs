//! The map around the player, as a mind is shown it.

use std::ops::Range;

use gba_schema::Model;
use serde::Serialize;

use super::Game;
use super::atlas::Atlas;
use super::fixtures::{Gate, Occupant, Sign};
use super::map::{Direction, Gait, Ground, Map, Point, Seam, Tile, Trigger, Warp};
use super::minimap::{Minimap, RADIUS, span};
use crate::memory::Memory;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Model)]
#[serde(rename_all = "camelCase")]
pub struct Overworld {
    pub position: Position,
    pub place: String,
    pub facing: Direction,
    pub gait: Gait,
    pub map_size: Size,
    pub surroundings: Surroundings,
    pub minimap: Minimap,
    pub occupants: Vec<Occupant>,
    pub signs: Vec<Sign>,
    pub gates: Option<Vec<Gate>>,
    pub exits: Exits,
    pub safari: Option<Safari>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Model)]
pub struct Safari {
    pub steps: u16,
    pub balls: u8,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Model)]
#[serde(rename_all = "camelCase")]
pub struct Position {
    pub map_id: String,
    #[serde(flatten)]
    pub at: Point,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Model)]
pub struct Size {
    pub width: i32,
    pub height: i32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Model)]
pub struct Surroundings {
    pub north: Neighbour,
    pub south: Neighbour,
    pub west: Neighbour,
    pub east: Neighbour,
    pub ahead: Neighbour,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Model)]
#[serde(rename_all = "camelCase")]
pub struct Neighbour {
    #[serde(flatten)]
    pub at: Point,
    /// The terrain lets the player step, jump or warp this way. Occupants are not counted.
    pub passable: bool,
    pub elevation: Option<u8>,
    pub metatile_id: Option<u16>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Model)]
pub struct Exits {
    pub warps: Vec<WarpExit>,
    pub connections: Vec<Connection>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Model)]
#[serde(rename_all = "camelCase")]
#[model(Warp)]
pub struct WarpExit {
    #[serde(flatten)]
    pub at: Point,
    /// A map id; `None` where the game decides later, as in a lift.
    pub destination: Option<String>,
    pub place: Option<String>,
    /// `supported` or `unsupported`.
    pub walk_to: &'static str,
    /// Where the player came out, once it has been taken.
    pub lands_at: Option<Point>,
    /// On a map that was asked for: a route leads through it from where the player is.
    pub reachable: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Model)]
pub struct Connection {
    pub direction: Direction,
    pub destination: String,
    pub place: String,
    /// The nearest open tile just past the edge, a target for `walk_to`; `None` if there is none.
    pub crossing: Option<Point>,
    pub reachable: Option<bool>,
}

impl Overworld {
    pub fn of(game: &dyn Game, m: &Memory) -> Option<Self> {
        let player = game.player(m)?;
        let atlas = Atlas::new(game, *m);
        let map = atlas.map(player.map)?;
        let place = game.place(m, player.map);
        let here = atlas.footing(&player);
        let neighbour = |direction| {
            let at = player.at.step(direction);
            let tile = atlas.locate(player.map, at).map(|(_, _, tile)| tile);
            Neighbour {
                at,
                passable: atlas.stride(&map, here, direction).is_some(),
                elevation: tile.map(|tile| tile.elevation),
                metatile_id: tile.map(|tile| tile.metatile),
            }
        };
        Some(Self {
            position: Position { map_id: place.id, at: player.at },
            place: place.name,
            facing: player.facing,
            gait: player.gait,
            map_size: Size { width: map.width, height: map.height },
            surroundings: Surroundings {
                north: neighbour(Direction::North),
                south: neighbour(Direction::South),
                west: neighbour(Direction::West),
                east: neighbour(Direction::East),
                ahead: neighbour(player.facing),
            },
            minimap: Minimap::around(&map, player.at),
            occupants: map.occupants.iter().filter(|o| o.in_sight()).cloned().collect(),
            signs: signs(
                &map,
                span(player.at.x, RADIUS, map.width),
                span(player.at.y, RADIUS, map.height),
            ),
            gates: (!map.gates.is_empty()).then(|| map.gates.clone()),
            exits: Exits::of(&atlas, &map, player.at, player.gait.is_afloat()),
            safari: game.safari(m),
        })
    }
}

/// The map's signs, and the computers in this part of it.
pub fn signs(map: &Map, columns: Range<i32>, rows: Range<i32>) -> Vec<Sign> {
    let mut signs = map.signs.clone();
    for y in rows {
        for at in columns.clone().map(|x| Point::new(x, y)) {
            if map.tile(at).is_some_and(|tile| tile.ground == Ground::Computer) {
                signs.retain(|sign| sign.at != at);
                signs.push(Sign { kind: "pc", ..Sign::plain(at, Some(Direction::North)) });
            }
        }
    }
    signs
}

impl Exits {
    /// An edge's crossing is the one nearest to `near`.
    pub fn of(atlas: &Atlas, map: &Map, near: Point, surfing: bool) -> Self {
        Self {
            warps: map.warps.iter().map(|warp| WarpExit::of(atlas, warp)).collect(),
            connections: map
                .seams
                .iter()
                .map(|s| Connection::of(atlas, map, s, near, surfing))
                .collect(),
        }
    }
}

impl WarpExit {
    fn of(atlas: &Atlas, warp: &Warp) -> Self {
        let (destination, place) =
            warp.to.map(|(key, _)| atlas.place(key)).map(|place| (place.id, place.name)).unzip();
        let shut = matches!(warp.trigger, Trigger::Unsupported | Trigger::Locked);
        let walk_to = if shut { "unsupported" } else { "supported" };
        Self { at: warp.at, destination, place, walk_to, lands_at: None, reachable: None }
    }
}

impl Connection {
    fn of(atlas: &Atlas, map: &Map, seam: &Seam, near: Point, surfing: bool) -> Self {
        let edge: Vec<Point> = match seam.direction {
            Direction::North => (0..map.width).map(|x| Point::new(x, 0)).collect(),
            Direction::South => (0..map.width).map(|x| Point::new(x, map.height - 1)).collect(),
            Direction::West => (0..map.height).map(|y| Point::new(0, y)).collect(),
            Direction::East => (0..map.height).map(|y| Point::new(map.width - 1, y)).collect(),
        };
        let open = |tile: Option<Tile>| {
            tile.is_some_and(|tile| !tile.solid && (surfing || !tile.ground.is_water()))
        };
        let other = atlas.map(seam.to);
        let crossing = edge
            .into_iter()
            .filter(|&at| open(map.tile(at)))
            .map(|at| at.step(seam.direction))
            .filter(|&at| open(other.as_ref().and_then(|other| other.tile(seam.across(at)))))
            .min_by_key(|at| at.distance(near));
        let place = atlas.place(seam.to);
        let (direction, destination) = (seam.direction, place.id);
        Self { direction, destination, place: place.name, crossing, reachable: None }
    }
}
