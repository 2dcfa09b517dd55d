//! Where a walk is meant to end.

use crate::games::fixtures::Occupant;
use crate::games::map::{Direction, Ground, Map, MapKey, Point};
use crate::games::movement::{Footing, Stride};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Goal {
    pub map: MapKey,
    pub aim: Aim,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    Anywhere,
    Tile(Point),
    /// Through the warp or the hole on this tile.
    Warp(Point),
    /// Over the map's edge, onto this tile.
    Edge(Point),
    /// Within talking distance of a tile, or of the occupant with this id, wherever it has gone.
    Beside {
        at: Point,
        occupant: Option<u8>,
        facing: Option<Direction>,
    },
    /// Next to water that a line can be cast in.
    Shore,
    /// The boulder with this id lies on this tile.
    Boulder {
        id: u8,
        to: Point,
    },
}

impl Aim {
    pub fn meeting(who: &Occupant) -> Self {
        Self::Beside { at: who.at, occupant: Some(who.local_id), facing: None }
    }

    /// The tile that was asked for.
    pub fn point(self) -> Option<Point> {
        match self {
            Self::Tile(at) | Self::Warp(at) | Self::Edge(at) | Self::Beside { at, .. } => Some(at),
            Self::Boulder { to, .. } => Some(to),
            Self::Anywhere | Self::Shore => None,
        }
    }
}

impl Goal {
    /// The way to face from `here`, which is on `map`, to talk or to fish.
    pub fn bearing(self, map: &Map, here: Footing) -> Option<Direction> {
        let mut ways = Direction::ALL.into_iter().filter(|_| here.map == self.map);
        let Aim::Beside { at, occupant, facing } = self.aim else {
            let open = |way: &Direction| {
                let at = here.at.step(*way);
                map.occupant(at, 0).is_none()
                    && map.tile(at).is_some_and(|tile| here.can_fish(tile))
            };
            return ways.find(open).filter(|_| self.aim == Aim::Shore);
        };
        let who = occupant.and_then(|id| map.occupant_by_id(id));
        let at = who.map_or(at, |who| who.at);
        if here.at.distance(at) > 2 || who.is_some_and(|who| !who.holds(at, here.elevation)) {
            return None;
        }
        ways.filter(|&way| facing.is_none_or(|only| only == way)).find(|&way| {
            let ahead = here.at.step(way);
            let counter = map.tile(ahead).is_some_and(|tile| tile.ground == Ground::Counter);
            ahead == at || (who.is_some() && ahead.step(way) == at && counter)
        })
    }

    /// `map` is the one that `here` is on.
    pub fn is_met_at(self, map: &Map, here: Footing) -> bool {
        here.map == self.map
            && here.momentum.is_none()
            && match self.aim {
                Aim::Anywhere => true,
                Aim::Tile(at) => here.at == at,
                Aim::Beside { .. } | Aim::Shore => self.bearing(map, here).is_some(),
                // One that has dropped through a hole is gone.
                Aim::Boulder { id, to } => map.occupant_by_id(id).is_none_or(|it| it.at == to),
                Aim::Warp(_) | Aim::Edge(_) => false,
            }
    }

    /// Whether `stride` goes through the exit that is the goal.
    pub fn is_exit(self, stride: &Stride) -> bool {
        stride.from.map == self.map
            && match self.aim {
                Aim::Warp(at) => stride.warp == Some(at),
                Aim::Edge(at) => {
                    stride.leaves_map() && stride.warp.is_none() && stride.ahead() == at
                }
                _ => false,
            }
    }
}
