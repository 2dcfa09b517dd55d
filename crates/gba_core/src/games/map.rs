//! Maps as routing needs them. Coordinates are the game's own: the first tile is (0, 0).

use gba_schema::{Model, words};
use serde::{Deserialize, Serialize};

use super::fixtures::{Gate, Occupant, Sign, Tripwire};
use crate::buttons::Buttons;

#[words(Direction)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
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
    /// Water that can be dived in.
    DeepWater,
    /// The sea floor, where the player can surface.
    Shallows,
    /// Jumped over in this direction, and a wall from the others.
    Ledge(Direction),
    /// Talked across.
    Counter,
    Computer,
    /// Moves the player one tile on.
    Belt(Direction),
    /// Carries the player south, and is climbed at speed.
    Slope,
    /// A belt on water.
    Current(Direction),
    /// Carries the player south, and is climbed with a field move.
    Waterfall,
    /// Sends the player on until a wall, another spinner or a [`Self::Stopper`].
    Spinner(Direction),
    Stopper,
    /// Keeps the player sliding.
    Ice,
    /// Bears the player once, and is a [`Self::Hole`] after that.
    ThinIce,
    /// Gives way under anyone who does not cross it at speed.
    Cracked,
    /// Drops the player to [`Map::below`].
    Hole,
    /// A switch that takes the weight of a boulder.
    Plate,
}

impl Ground {
    pub fn is_water(self) -> bool {
        matches!(self, Self::Water | Self::DeepWater | Self::Current(_) | Self::Waterfall)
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
    /// One of the map's lists may have something on this tile. [`Map::mark`] sets it.
    pub marked: bool,
}

bitflags::bitflags! {
    /// The moves that the party knows and has the badges for.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct FieldMoves: u8 {
        const CUT = 1;
        const ROCK_SMASH = 2;
        const STRENGTH = 4;
        const SURF = 8;
        const WATERFALL = 16;
        const DIVE = 32;
        /// Strength has been used since the player came here.
        const STRENGTH_IN_USE = 64;
        const FLY = 128;
    }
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

/// What sets off a warp.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trigger {
    /// Stepping onto the tile.
    Step,
    /// Walking north into the tile, which is solid.
    Door,
    /// Standing on the tile and pushing this way: a mat or side stairs.
    Push(Direction),
    /// Facing the tile from the south, pressing A and agreeing.
    Operate,
    /// As [`Self::Operate`], once the story allows it.
    Locked,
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

/// Where a fall, a dive or surfacing leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Level {
    pub map: MapKey,
    /// `None` for the same tile as the one that was left.
    pub at: Option<Point>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Map {
    pub width: i32,
    pub height: i32,
    /// Row by row.
    pub tiles: Vec<Tile>,
    /// A building or a cave.
    pub indoors: bool,
    pub underwater: bool,
    pub occupants: Vec<Occupant>,
    pub signs: Vec<Sign>,
    pub warps: Vec<Warp>,
    pub seams: Vec<Seam>,
    pub tripwires: Vec<Tripwire>,
    pub gates: Vec<Gate>,
    pub below: Option<Level>,
    /// Where diving leads or, under water, surfacing.
    pub dive: Option<Level>,
    /// In a lift: where its doors would open now.
    pub lift_stop: Option<(MapKey, Point)>,
}

impl Map {
    pub fn contains(&self, at: Point) -> bool {
        (0..self.width).contains(&at.x) && (0..self.height).contains(&at.y)
    }

    pub fn index(&self, at: Point) -> Option<usize> {
        self.contains(at).then(|| (at.y * self.width + at.x) as usize)
    }

    pub fn tile(&self, at: Point) -> Option<Tile> {
        self.tiles.get(self.index(at)?).copied()
    }

    /// Marks the tiles that have something on them, so that a search passes over the rest quickly.
    pub fn mark(mut self) -> Self {
        let occupants = self.occupants.iter().flat_map(|who| [who.at, who.leaving]);
        let warps = self.warps.iter().map(|warp| warp.at);
        let signs = self.signs.iter().map(|sign| sign.at);
        let wires = self.tripwires.iter().map(|wire| wire.at);
        let points = occupants.chain(warps).chain(signs).chain(wires);
        for index in points.filter_map(|at| self.index(at)).collect::<Vec<_>>() {
            if let Some(tile) = self.tiles.get_mut(index) {
                tile.marked = true;
            }
        }
        self
    }

    fn marked(&self, at: Point) -> Option<&Self> {
        self.tile(at)?.marked.then_some(self)
    }

    pub fn warp(&self, at: Point) -> Option<&Warp> {
        self.marked(at)?.warps.iter().find(|warp| warp.at == at)
    }

    pub fn sign(&self, at: Point) -> Option<&Sign> {
        self.marked(at)?.signs.iter().find(|sign| sign.at == at)
    }

    pub fn tripwire(&self, at: Point) -> Option<&Tripwire> {
        self.marked(at)?.tripwires.iter().find(|wire| wire.at == at)
    }

    /// Whoever holds this tile against someone at `elevation`.
    pub fn occupant(&self, at: Point, elevation: u8) -> Option<&Occupant> {
        self.marked(at)?.occupants.iter().find(|who| who.holds(at, elevation))
    }

    pub fn occupant_by_id(&self, local_id: u8) -> Option<&Occupant> {
        self.occupants.iter().find(|who| who.local_id == local_id)
    }
}
