//! What stands on a map: occupants, things to read or use, tiles that start scripts, and gates.

use gba_schema::Model;
use serde::{Deserialize, Serialize};

use super::map::Direction::{self, East, North, South, West};
use super::map::{Map, MapKey, Point};

/// What an occupant in the way means for a route.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Habit {
    #[default]
    Stays,
    Wanders,
    /// Goes round and round the same tiles.
    Circles,
    /// A trainer, who steps out on seeing the player.
    Watches,
    Tree,
    Rock,
    Boulder,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sight {
    #[default]
    Seen,
    /// Too far away to be seen. Its place is where it will appear.
    Far,
    /// Invisible, however near.
    Hidden,
}

/// Someone or something that stands on a tile: a person, an item ball, a boulder.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Model)]
#[serde(rename_all = "camelCase")]
pub struct Occupant {
    pub local_id: u8,
    pub graphics_id: u8,
    /// What it looks like, such as `old man` or `item ball`.
    pub name: String,
    #[serde(flatten)]
    pub at: Point,
    pub facing: Option<Direction>,
    /// For a trainer.
    pub beaten: Option<bool>,
    /// The tile being left, which also blocks until the step ends; else `at`.
    #[serde(skip)]
    pub leaving: Point,
    #[serde(skip)]
    pub elevation: u8,
    #[serde(skip)]
    pub sight: Sight,
    #[serde(skip)]
    pub habit: Habit,
}

impl Occupant {
    /// Whether it keeps someone at `elevation` off this tile.
    pub fn holds(&self, at: Point, elevation: u8) -> bool {
        (self.at == at || self.leaving == at)
            && (self.elevation == elevation || self.elevation == 0 || elevation == 0)
    }

    pub fn in_sight(&self) -> bool {
        self.sight == Sight::Seen
    }
}

/// Something to read or use that is part of the scenery.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Model)]
pub struct Sign {
    #[serde(flatten)]
    pub at: Point,
    /// `sign` or `pc`.
    pub kind: &'static str,
    /// What it looks like, where that is known: `bin`, `statue`, `lift panel`, `locked door`.
    pub name: Option<&'static str>,
    /// The way that the player must face, if only one works.
    pub facing: Option<Direction>,
    #[serde(skip)]
    pub device: Option<Device>,
}

impl Sign {
    pub fn plain(at: Point, facing: Option<Direction>) -> Self {
        Self { at, kind: "sign", name: None, facing, device: None }
    }

    pub fn name(&self) -> &'static str {
        self.name.unwrap_or(self.kind)
    }
}

/// What pressing A at a sign does for a route.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Device {
    /// Clears its own tile.
    Door {
        locked: bool,
    },
    Lift {
        locked: bool,
        stops: Vec<LiftStop>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LiftStop {
    /// Its place in the lift's menu.
    pub entry: u8,
    pub to: (MapKey, Point),
}

/// A tile that starts a script when the player steps onto it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tripwire {
    pub at: Point,
    pub effect: Tripped,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tripped {
    Scene,
    /// A scene that has played, and may again once the player has left and come back.
    Spent,
    Switch,
    /// Someone turns the player back. Tiles with the same number are guarded with the same words.
    Guard(u32),
}

/// A turnstile, which the player turns by walking into an arm.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Model)]
pub struct Gate {
    /// It turns on the north-west corner of this tile.
    #[serde(flatten)]
    pub at: Point,
    /// The arms' lengths in tiles: north, east, south and west.
    pub arms: [u8; 4],
}

/// The tiles that each arm sweeps, near and far, from the gate's own.
type Sweep = [[(i32, i32); 2]; 4];
const CLOCKWISE: Sweep =
    [[(0, -1), (1, -2)], [(0, 0), (1, 0)], [(-1, 0), (-1, 1)], [(-1, -1), (-2, -1)]];
const ANTICLOCKWISE: Sweep =
    [[(-1, -1), (-1, -2)], [(0, -1), (1, -1)], [(0, 0), (0, 1)], [(-1, 0), (-2, 0)]];

impl Gate {
    pub fn turned(mut self, quarters: u32) -> Self {
        self.arms.rotate_right(quarters as usize % 4);
        self
    }

    /// The clockwise quarter turns that a step onto `to` gives it; `None` if it is stuck in the way.
    pub fn pushed(self, map: &Map, to: Point, heading: Direction) -> Option<u32> {
        let (dx, dy) = (to.x - self.at.x, to.y - self.at.y);
        let (across, along, arms) = match heading {
            North => (dy + 1, dx, [3, 1]),
            South => (dy, dx, [3, 1]),
            West => (dx + 1, dy, [0, 2]),
            East => (dx, dy, [0, 2]),
        };
        let (arm, reach) = if along < 0 { (arms[0], -along) } else { (arms[1], along + 1) };
        if across != 0 || reach > self.arms[arm].into() {
            return Some(0);
        }
        let clockwise = matches!(heading, North | East) == (along < 0);
        let sweep = if clockwise { CLOCKWISE } else { ANTICLOCKWISE };
        let mut swept = sweep.iter().zip(self.arms).flat_map(|(arm, n)| arm.iter().take(n.into()));
        let stuck = swept.any(|(dx, dy)| {
            map.tile(Point::new(self.at.x + dx, self.at.y + dy)).is_none_or(|tile| tile.solid)
        });
        (!stuck).then_some(if clockwise { 1 } else { 3 })
    }
}
