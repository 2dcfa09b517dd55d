//! A game's maps at one instant, each decoded once.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Game;
use super::map::{FieldMoves, Map, MapKey, Place, Point, Tile};
use crate::memory::Memory;

/// What routing asks of a game.
pub trait World {
    fn map(&self, key: MapKey) -> Option<Map>;
    fn place(&self, key: MapKey) -> Place;
    fn field_moves(&self) -> FieldMoves;
    /// A number that changes when the story moves on, or the player gains a means to move it.
    fn stamp(&self) -> u64;
}

struct Decoded<'a>(&'a dyn Game, Memory<'a>);

impl World for Decoded<'_> {
    fn map(&self, key: MapKey) -> Option<Map> {
        self.0.map(&self.1, key)
    }

    fn place(&self, key: MapKey) -> Place {
        self.0.place(&self.1, key)
    }

    fn field_moves(&self) -> FieldMoves {
        self.0.field_moves(&self.1)
    }

    fn stamp(&self) -> u64 {
        let Self(game, m) = self;
        let items = game.bag(m).map(|bag| bag.items).unwrap_or_default();
        let keys: Vec<_> =
            items.iter().filter(|item| item.reusable).map(|item| item.item_id).collect();
        let cycling = game.player(m).is_some_and(|p| p.gait == super::map::Gait::Bike);
        xxhash_rust::xxh3::xxh3_64(format!("{:?}{keys:?}{cycling}", game.reached(m)).as_bytes())
    }
}

pub struct Atlas<'a> {
    pub world: Box<dyn World + 'a>,
    maps: RefCell<FxHashMap<MapKey, Option<Rc<Map>>>>,
}

impl<'a> Atlas<'a> {
    pub fn new(game: &'a dyn Game, memory: Memory<'a>) -> Self {
        Self::of(Decoded(game, memory))
    }

    pub fn of(world: impl World + 'a) -> Self {
        Self { world: Box::new(world), maps: RefCell::default() }
    }

    pub fn map(&self, key: MapKey) -> Option<Rc<Map>> {
        let decode = || self.world.map(key).map(|map| Rc::new(map.mark()));
        self.maps.borrow_mut().entry(key).or_insert_with(decode).clone()
    }

    pub fn tile(&self, key: MapKey, at: Point) -> Option<Tile> {
        self.map(key)?.tile(at)
    }

    pub fn place(&self, key: MapKey) -> Place {
        self.world.place(key)
    }

    /// The map, point and tile that `at` stands for, which may lie across a seam.
    pub fn locate(&self, key: MapKey, at: Point) -> Option<(MapKey, Point, Tile)> {
        let map = self.map(key)?;
        if let Some(tile) = map.tile(at) {
            return Some((key, at, tile));
        }
        map.seams.iter().find_map(|seam| {
            let there = seam.across(at);
            Some((seam.to, there, self.tile(seam.to, there)?))
        })
    }
}
