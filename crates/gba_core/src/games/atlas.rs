//! The rules of movement: where one push of the direction pad leads, on any map.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Game;
use super::map::{Direction, Ground, Map, MapKey, Place, Player, Point, Tile, Trigger};
use crate::memory::Memory;

const ANY_HEIGHT: u8 = 0;
const SHORE: u8 = 3;
const BRIDGE: u8 = 15;
/// More tiles than any real slide; a longer one is a loop.
const LONGEST_SLIDE: u32 = 255;

/// Where the player is, with all that decides where a step can go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Footing {
    pub map: MapKey,
    pub at: Point,
    pub elevation: u8,
    pub surfing: bool,
}

/// One push of the direction pad, up to where the player next has a say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stride {
    pub from: Footing,
    pub direction: Direction,
    /// For a warp with no known destination, the warp's own tile.
    pub to: Footing,
    pub tiles: u32,
    pub ground: Ground,
    /// The tile of the warp that this sets off.
    pub warp: Option<Point>,
}

impl Stride {
    pub fn ahead(&self) -> Point {
        self.from.at.step(self.direction)
    }

    pub fn leaves_map(&self) -> bool {
        self.warp.is_some() || self.to.map != self.from.map
    }
}

/// A game's maps at one instant, each decoded once.
pub struct Atlas<'a> {
    game: &'a dyn Game,
    memory: Memory<'a>,
    maps: RefCell<FxHashMap<MapKey, Option<Rc<Map>>>>,
}

impl<'a> Atlas<'a> {
    pub fn new(game: &'a dyn Game, memory: Memory<'a>) -> Self {
        Self { game, memory, maps: RefCell::default() }
    }

    pub fn map(&self, key: MapKey) -> Option<Rc<Map>> {
        let decode = || self.game.map(&self.memory, key).map(Rc::new);
        self.maps.borrow_mut().entry(key).or_insert_with(decode).clone()
    }

    pub fn tile(&self, key: MapKey, at: Point) -> Option<Tile> {
        self.game.tile(&self.memory, key, at)
    }

    pub fn place(&self, key: MapKey) -> Place {
        self.game.place(&self.memory, key)
    }

    /// The map, point and tile that `at` stands for, which may lie across a seam.
    pub fn locate(&self, key: MapKey, at: Point) -> Option<(MapKey, Point, Tile)> {
        if let Some(tile) = self.tile(key, at) {
            return Some((key, at, tile));
        }
        self.map(key)?.seams.iter().find_map(|seam| {
            let there = seam.across(at);
            Some((seam.to, there, self.tile(seam.to, there)?))
        })
    }

    /// The player's footing once the current step has ended.
    pub fn footing(&self, player: &Player) -> Footing {
        let surfing = player.gait.is_afloat();
        self.standing(Footing {
            map: player.map,
            at: player.at,
            elevation: player.elevation,
            surfing,
        })
    }

    fn standing(&self, footing: Footing) -> Footing {
        match self.tile(footing.map, footing.at) {
            Some(tile) if tile.elevation != BRIDGE => {
                Footing { elevation: tile.elevation, ..footing }
            }
            _ => footing,
        }
    }

    /// Where pushing `direction` leads, if the terrain allows it. Occupants end slides, and
    /// are otherwise the caller's concern.
    pub fn stride(&self, from: Footing, direction: Direction) -> Option<Stride> {
        let map = self.map(from.map)?;
        let mut stride =
            Stride { from, direction, to: from, tiles: 0, ground: Ground::Floor, warp: None };
        if map.warp(from.at).is_some_and(|warp| warp.trigger == Trigger::Push(direction)) {
            return Some(self.through(stride, &map, from.at));
        }
        let ahead = stride.ahead();
        if direction == Direction::North
            && map.warp(ahead).is_some_and(|warp| warp.trigger == Trigger::Door)
        {
            return Some(self.through(Stride { tiles: 1, ..stride }, &map, ahead));
        }
        let (mut heading, mut spinning) = (direction, false);
        (stride.to, stride.ground, stride.tiles) = self.step(from, heading)?;
        while stride.tiles < LONGEST_SLIDE {
            let map = self.map(stride.to.map)?;
            if map.warp(stride.to.at).is_some_and(|warp| warp.trigger == Trigger::Step) {
                return Some(self.through(stride, &map, stride.to.at));
            }
            match stride.ground {
                Ground::Spinner(way) => (heading, spinning) = (way, true),
                Ground::Belt(way) | Ground::Current(way) => heading = way,
                Ground::Waterfall => heading = Direction::South,
                Ground::Ice => {}
                ground if spinning && ground != Ground::Stopper => {}
                _ => return (stride.to != from).then_some(stride),
            }
            let free = map.occupant(stride.to.at.step(heading), stride.to.elevation).is_none();
            let Some((to, ground, tiles)) = self.step(stride.to, heading).filter(|_| free) else {
                return Some(stride);
            };
            stride = Stride { to, ground, tiles: stride.tiles + tiles, ..stride };
        }
        None
    }

    fn through(&self, stride: Stride, map: &Map, warp: Point) -> Stride {
        let (key, at) = map.warp(warp).and_then(|warp| warp.to).unwrap_or((stride.to.map, warp));
        let surfing = self.tile(key, at).is_some_and(|tile| tile.ground.is_water());
        let to = self.standing(Footing { map: key, at, elevation: ANY_HEIGHT, surfing });
        Stride { to, warp: Some(warp), ..stride }
    }

    /// One step or jump: the footing after it, the ground there and the tiles covered.
    fn step(&self, from: Footing, direction: Direction) -> Option<(Footing, Ground, u32)> {
        let (map, at, tile) = self.locate(from.map, from.at.step(direction))?;
        if tile.ground == Ground::Ledge(direction) {
            let (map, at, landing) = self.locate(map, at.step(direction))?;
            return Some((self.standing(Footing { map, at, ..from }), landing.ground, 2));
        }
        let fenced = tile.fences & direction.opposite().side() != 0
            || self.tile(from.map, from.at)?.fences & direction.side() != 0;
        let closed = tile.solid || matches!(tile.ground, Ground::Ledge(_));
        if closed || fenced || (tile.ground.is_water() && !from.surfing && tile.elevation != BRIDGE)
        {
            return None;
        }
        let level = from.elevation == ANY_HEIGHT
            || [ANY_HEIGHT, BRIDGE, from.elevation].contains(&tile.elevation);
        let lands = !level && from.surfing && tile.elevation == SHORE;
        let elevation = if tile.elevation == BRIDGE { from.elevation } else { tile.elevation };
        let to = Footing { map, at, elevation, surfing: from.surfing && !lands };
        (level || lands).then_some((to, tile.ground, 1))
    }
}
