//! The map around the player, as a mind is shown it.

use serde::Serialize;

use super::Game;
use super::map::{
    Direction, Gait, Ground, Map, MapKey, Occupant, Player, Point, Seam, Sign, Tile, Trigger,
};
use crate::memory::Memory;

const MINIMAP_RADIUS: i32 = 12;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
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

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Position {
    pub map_id: String,
    #[serde(flatten)]
    pub at: Point,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Size {
    pub width: i32,
    pub height: i32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Surroundings {
    pub north: Neighbour,
    pub south: Neighbour,
    pub west: Neighbour,
    pub east: Neighbour,
    pub ahead: Neighbour,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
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
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Minimap {
    pub top_left: Point,
    pub rows: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Exits {
    pub warps: Vec<WarpExit>,
    pub connections: Vec<Connection>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct WarpExit {
    #[serde(flatten)]
    pub at: Point,
    /// A map id; `None` where the game decides later, as in a lift.
    pub destination: Option<String>,
    pub place: Option<String>,
    /// `supported` or `unsupported`.
    pub walk_to: &'static str,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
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
        let _ = (player, MINIMAP_RADIUS);
        None
    }
}
