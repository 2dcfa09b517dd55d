//! Tiles as characters. `clankie.contracts.text` has the legend.

use std::ops::Range;

use gba_schema::Model;
use serde::Serialize;

use super::fixtures::{Sight, Tripped};
use super::map::{Ground, Map, Point, Tile};

pub const RADIUS: i32 = 12;
pub const UNSEEN: char = '?';

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Model)]
#[serde(rename_all = "camelCase")]
pub struct Minimap {
    pub top_left: Point,
    pub rows: Vec<String>,
    /// The same rows with the floor's marks, if it has any.
    pub marked_rows: Option<Vec<String>>,
}

/// The part of `0..size` that lies within `radius` of `centre`.
pub fn span(centre: i32, radius: i32, size: i32) -> Range<i32> {
    (centre - radius).max(0)..(centre + radius + 1).min(size)
}

impl Minimap {
    pub fn around(map: &Map, player: Point) -> Self {
        let columns = span(player.x, RADIUS, map.width);
        let lines = span(player.y, RADIUS, map.height);
        let top_left = Point::new(columns.start, lines.start);
        let row = |y| {
            let symbols = columns.clone().map(move |x| Point::new(x, y)).map(|at| {
                let who = map.occupant(at, 0).filter(|who| who.at == at);
                match who.map(|who| who.sight) {
                    _ if at == player => '@',
                    Some(Sight::Seen) => 'P',
                    Some(Sight::Far) => UNSEEN,
                    Some(Sight::Hidden) | None => symbol(map, at),
                }
            });
            symbols.collect()
        };
        Self::of(top_left, lines.map(row).collect())
    }

    pub fn of(top_left: Point, marked: Vec<String>) -> Self {
        let rows: Vec<String> = marked.iter().map(|row| row.chars().map(plain).collect()).collect();
        Self { top_left, marked_rows: (rows != marked).then_some(marked), rows }
    }
}

/// A tile with its mark, and without whoever is on it.
pub fn symbol(map: &Map, at: Point) -> char {
    match map.tile(at) {
        Some(_) if map.warp(at).is_some() => 'D',
        Some(_) if map.tripwire(at).is_some_and(|wire| wire.effect == Tripped::Switch) => 'o',
        Some(tile) => ground(tile),
        None => '#',
    }
}

fn ground(tile: Tile) -> char {
    match tile.ground {
        Ground::Ledge(way) => ['^', 'v', '<', '>'][way as usize],
        Ground::Counter => '=',
        _ if tile.solid => '#',
        Ground::Floor | Ground::Computer => '.',
        Ground::Grass => '"',
        Ground::Water => '~',
        Ground::DeepWater => 'w',
        Ground::Shallows => 'u',
        Ground::Waterfall => 'W',
        Ground::Current(way) => ['⇑', '⇓', '⇐', '⇒'][way as usize],
        Ground::Belt(way) | Ground::Spinner(way) => ['↑', '↓', '←', '→'][way as usize],
        Ground::Slope => '/',
        Ground::Stopper => '+',
        Ground::Ice => '*',
        Ground::ThinIce => ':',
        Ground::Cracked => 'x',
        Ground::Hole => 'O',
        Ground::Plate => 'b',
    }
}

/// The kind of tile that a mark is on.
fn plain(mark: char) -> char {
    match mark {
        'o' | 'u' | '+' | ':' | 'b' => '.',
        'w' | 'W' | '⇑' | '⇓' | '⇐' | '⇒' => '~',
        '↑' | '↓' | '←' | '→' | '/' => '*',
        'x' | 'O' => '!',
        other => other,
    }
}
