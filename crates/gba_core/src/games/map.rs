//! Maps as routing needs them. Coordinates are the game's own: the first tile is (0, 0).

use gba_schema::{Model, words};
use serde::{Deserialize, Serialize};

use crate::buttons::Buttons;

#[words(Direction)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
pub enum Direction {}

impl Direction {
    pub const ALL: [Self; 4] = [Self::North, Self::South, Self::West, Self::East];

    pub fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    pub fn button(self) -> Buttons {
        [Buttons::UP, Buttons::DOWN, Buttons::LEFT, Buttons::RIGHT][self as usize]
    }

    /// This side of a tile, as a bit of [`Tile::fences`].
    pub const fn side(self) -> u8 {
        1 << self as u8
    }
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, Model,
)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

impl Point {
    pub fn new(x: impl Into<i32>, y: impl Into<i32>) -> Self {
        Self { x: x.into(), y: y.into() }
    }

    pub fn step(self, direction: Direction) -> Self {
        let (dx, dy) = [(0, -1), (0, 1), (-1, 0), (1, 0)][direction as usize];
        Self::new(self.x + dx, self.y + dy)
    }

    pub fn distance(self, other: Self) -> u32 {
        self.x.abs_diff(other.x) + self.y.abs_diff(other.y)
    }
}

impl std::fmt::Display for Point {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}

/// A game's own number for a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct MapKey(pub u16);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// Stable and unique, such as `viridian-city/pokemon-center-1f`.
    pub id: String,
    /// For reading, such as `VIRIDIAN CITY Pokémon Center 1F`.
    pub name: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ground {
    Floor,
    /// Tall grass, where wild battles start.
    Grass,
    Water,
    /// Jumped over in this direction, and a wall from the others.
    Ledge(Direction),
    /// Talked across.
    Counter,
    Computer,
    /// Moves the player one tile on: a belt or a muddy slope.
    Belt(Direction),
    /// A belt on water.
    Current(Direction),
    /// Carries the player south, and is climbed with a field move.
    Waterfall,
    /// Sends the player on until a wall, another spinner or a [`Self::Stopper`].
    Spinner(Direction),
    Stopper,
    /// Keeps the player sliding.
    Ice,
    /// Open, but does something that routing does not model, such as a floor that gives way.
    Hazard,
}

impl Ground {
    pub fn is_water(self) -> bool {
        matches!(self, Self::Water | Self::Current(_) | Self::Waterfall)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tile {
    pub ground: Ground,
    pub solid: bool,
    /// Tiles connect at equal heights. 0 joins any height, and 15 is a bridge that keeps the player's.
    pub elevation: u8,
    /// The sides that cannot be crossed, as [`Direction::side`] bits.
    pub fences: u8,
    pub metatile: u16,
}

#[words(Gait)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Gait {}

impl Gait {
    pub fn is_afloat(self) -> bool {
        matches!(self, Self::Surf | Self::Dive)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Player {
    pub map: MapKey,
    /// The tile stood on or, from the first frame of a step, the tile being entered.
    pub at: Point,
    pub facing: Direction,
    pub elevation: u8,
    pub gait: Gait,
    /// In the middle of a step, a turn, a jump or a slide.
    pub moving: bool,
    /// Holding B makes the player run.
    pub can_run: bool,
    /// A held direction builds up speed that carries the player on after it is let go.
    pub coasts: bool,
}

/// Someone or something that stands on a tile: a person, an item ball, a boulder.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Model)]
#[serde(rename_all = "camelCase")]
pub struct Occupant {
    pub local_id: u8,
    pub graphics_id: u8,
    /// What it looks like, such as `old man` or `item ball`.
    pub name: String,
    #[serde(flatten)]
    pub at: Point,
    pub facing: Option<Direction>,
    /// The tile being left, which also blocks until the step ends; else `at`.
    #[serde(skip)]
    pub leaving: Point,
    #[serde(skip)]
    pub elevation: u8,
    /// False for one too far away to be seen, whose place is where it will appear.
    #[serde(skip)]
    pub in_sight: bool,
}

/// Something to read or use that is part of the scenery.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Model)]
pub struct Sign {
    #[serde(flatten)]
    pub at: Point,
    /// `sign` or `pc`.
    pub kind: &'static str,
    /// The way that the player must face, if only one works.
    pub facing: Option<Direction>,
}

/// What sets off a warp.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trigger {
    /// Stepping onto the tile.
    Step,
    /// Walking north into the tile, which is solid.
    Door,
    /// Standing on the tile and pushing this way: a mat or side stairs.
    Push(Direction),
    /// Nothing that a walk can do.
    Unsupported,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warp {
    pub at: Point,
    pub trigger: Trigger,
    /// The map and the tile where the player comes to rest; `None` if the game decides later.
    pub to: Option<(MapKey, Point)>,
}

/// Where one side of a map continues into another map.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Seam {
    pub direction: Direction,
    pub to: MapKey,
    /// The other map's first tile, in this map's coordinates.
    pub origin: Point,
}

impl Seam {
    /// A point of this map, in the other map's coordinates.
    pub fn across(&self, at: Point) -> Point {
        Point::new(at.x - self.origin.x, at.y - self.origin.y)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Map {
    pub width: i32,
    pub height: i32,
    pub occupants: Vec<Occupant>,
    pub signs: Vec<Sign>,
    pub warps: Vec<Warp>,
    pub seams: Vec<Seam>,
}

impl Map {
    pub fn contains(&self, at: Point) -> bool {
        (0..self.width).contains(&at.x) && (0..self.height).contains(&at.y)
    }

    pub fn warp(&self, at: Point) -> Option<&Warp> {
        self.warps.iter().find(|warp| warp.at == at)
    }

    /// Whoever holds this tile against someone at `elevation`.
    pub fn occupant(&self, at: Point, elevation: u8) -> Option<&Occupant> {
        self.occupants.iter().find(|o| {
            (o.at == at || o.leaving == at)
                && (o.elevation == elevation || o.elevation == 0 || elevation == 0)
        })
    }
}
