//! The map around the player, as a mind is shown it.

use gba_schema::Model;
use serde::Serialize;

use super::Game;
use super::atlas::Atlas;
use super::map::{
    Direction, Gait, Ground, Map, Occupant, Player, Point, Seam, Sign, Tile, Trigger, Warp,
};
use crate::memory::Memory;

const MINIMAP_RADIUS: i32 = 12;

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
    pub exits: Exits,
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

/// Rows of `@` player, `P` occupant, `D` warp, `.` open, `#` solid, `"` tall grass, `~` water,
/// `^v<>` ledge, `=` counter, `*` moving or slippery floor and `!` hazard.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Model)]
#[serde(rename_all = "camelCase")]
pub struct Minimap {
    pub top_left: Point,
    pub rows: Vec<String>,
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
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Model)]
pub struct Connection {
    pub direction: Direction,
    pub destination: String,
    pub place: String,
    /// The nearest open tile just past the edge, a target for `walk_to`; `None` if there is none.
    pub crossing: Option<Point>,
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
                passable: atlas.stride(here, direction).is_some(),
                elevation: tile.map(|tile| tile.elevation),
                metatile_id: tile.map(|tile| tile.metatile),
            }
        };
        let mut signs = map.signs.clone();
        let minimap = Minimap::of(&atlas, &map, &player, &mut signs);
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
            minimap,
            occupants: map.occupants.iter().filter(|o| o.in_sight).cloned().collect(),
            signs,
            exits: Exits {
                warps: map.warps.iter().map(|warp| WarpExit::of(&atlas, warp)).collect(),
                connections: map
                    .seams
                    .iter()
                    .map(|s| Connection::of(&atlas, &map, &player, s))
                    .collect(),
            },
        })
    }
}

impl Minimap {
    /// Also adds the computers that it comes across to `signs`.
    fn of(atlas: &Atlas, map: &Map, player: &Player, signs: &mut Vec<Sign>) -> Self {
        let span = |centre: i32, size: i32| {
            (centre - MINIMAP_RADIUS).max(0)..(centre + MINIMAP_RADIUS + 1).min(size)
        };
        let (columns, lines) = (span(player.at.x, map.width), span(player.at.y, map.height));
        let top_left = Point::new(columns.start, lines.start);
        let mut rows = Vec::with_capacity(lines.len());
        for y in lines {
            let symbols = columns.clone().map(|x| {
                let at = Point::new(x, y);
                let tile = atlas.tile(player.map, at);
                if tile.is_some_and(|tile| tile.ground == Ground::Computer) {
                    signs.retain(|sign| sign.at != at);
                    signs.push(Sign { at, kind: "pc", facing: Some(Direction::North) });
                }
                tile.map_or(b'#', symbol)
            });
            rows.push(symbols.collect::<Vec<u8>>());
        }
        let warps = map.warps.iter().map(|warp| (warp.at, b'D'));
        let occupants = map.occupants.iter().filter(|o| o.in_sight).map(|o| (o.at, b'P'));
        for (at, mark) in warps.chain(occupants).chain([(player.at, b'@')]) {
            let row = rows.get_mut((at.y - top_left.y) as usize);
            if let Some(cell) = row.and_then(|row| row.get_mut((at.x - top_left.x) as usize)) {
                *cell = mark;
            }
        }
        let text = |row: Vec<u8>| row.into_iter().map(char::from).collect();
        Self { top_left, rows: rows.into_iter().map(text).collect() }
    }
}

fn symbol(tile: Tile) -> u8 {
    match tile.ground {
        Ground::Ledge(direction) => b"^v<>"[direction as usize],
        Ground::Counter => b'=',
        _ if tile.solid => b'#',
        Ground::Floor | Ground::Computer | Ground::Stopper => b'.',
        Ground::Grass => b'"',
        Ground::Water | Ground::Waterfall | Ground::Current(_) => b'~',
        Ground::Belt(_) | Ground::Spinner(_) | Ground::Ice => b'*',
        Ground::Hazard => b'!',
    }
}

impl WarpExit {
    fn of(atlas: &Atlas, warp: &Warp) -> Self {
        let (destination, place) =
            warp.to.map(|(key, _)| atlas.place(key)).map(|place| (place.id, place.name)).unzip();
        let walk_to =
            if warp.trigger == Trigger::Unsupported { "unsupported" } else { "supported" };
        Self { at: warp.at, destination, place, walk_to }
    }
}

impl Connection {
    fn of(atlas: &Atlas, map: &Map, player: &Player, seam: &Seam) -> Self {
        let edge: Vec<Point> = match seam.direction {
            Direction::North => (0..map.width).map(|x| Point::new(x, 0)).collect(),
            Direction::South => (0..map.width).map(|x| Point::new(x, map.height - 1)).collect(),
            Direction::West => (0..map.height).map(|y| Point::new(0, y)).collect(),
            Direction::East => (0..map.height).map(|y| Point::new(map.width - 1, y)).collect(),
        };
        let surfing = player.gait.is_afloat();
        let open = |tile: Option<Tile>| {
            tile.is_some_and(|tile| !tile.solid && (surfing || !tile.ground.is_water()))
        };
        let crossing = edge
            .into_iter()
            .filter(|&at| open(atlas.tile(player.map, at)))
            .map(|at| at.step(seam.direction))
            .filter(|&at| open(atlas.tile(seam.to, seam.across(at))))
            .min_by_key(|at| at.distance(player.at));
        let place = atlas.place(seam.to);
        Self { direction: seam.direction, destination: place.id, place: place.name, crossing }
    }
}
