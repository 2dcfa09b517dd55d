//! Tiles: a map's grid, and what each metatile behaviour does to the player.

use super::Snapshot;
use super::engines::Region::{self, Hoenn, Kanto};
use crate::games::map::Direction::{self, East, North, South, West};
use crate::games::map::{Ground, Map, MapKey, Point, Tile, Trigger};

/// The live grid has this many tiles of the neighbouring maps on each side, and one more on the right.
pub const BORDER: i32 = 7;
/// Far more than the largest map's side.
const LONGEST_SIDE: u32 = 1024;
/// The order of the behaviours that come in fours.
const WAYS: [Direction; 4] = [East, West, North, South];

pub const DOOR: u16 = 0x69;
pub const OPEN_DOOR: u16 = 0x60;
/// `MB_LAVARIDGE_GYM_1F_WARP`
pub const GEYSER: u16 = 0x68;
const METATILES: usize = 0x400;
const SOLID: u16 = 0x0C00;

impl Snapshot<'_> {
    pub fn current_map(&self) -> MapKey {
        MapKey(self.m.u16(self.save_block().wrapping_add(4)).swap_bytes())
    }

    /// A map's `MapHeader` in the cartridge.
    pub fn header(&self, key: MapKey) -> Option<u32> {
        let [group, number] = key.0.to_be_bytes().map(u32::from);
        self.m.pointer(self.m.pointer(self.at.map_groups + 4 * group)? + 4 * number)
    }

    /// A map's `MapLayout`, width and height. Scripts can swap the current map's.
    pub fn layout(&self, key: MapKey) -> Option<(u32, i32, i32)> {
        let entered = key == self.current_map() && self.m.pointer(self.at.map_header).is_some();
        let header = if entered { self.at.map_header } else { self.header(key)? };
        self.measured(self.m.pointer(header)?)
    }

    pub fn layout_by_id(&self, id: u16) -> Option<(u32, i32, i32)> {
        self.measured(self.m.pointer(self.at.map_layouts + 4 * u32::from(id.checked_sub(1)?))?)
    }

    fn measured(&self, layout: u32) -> Option<(u32, i32, i32)> {
        let side =
            |at| Some(self.m.u32(at)).filter(|&side| side <= LONGEST_SIDE).map(|side| side as i32);
        Some((layout, side(layout)?, side(layout + 4)?))
    }

    /// The address of a map's first block, and the blocks from one row to the next.
    fn grid(&self, key: MapKey, layout: u32) -> Option<(u32, u32)> {
        let (width, border) = (self.m.u32(layout), BORDER as u32);
        let live_width = width + 2 * border + 1;
        if key == self.current_map() && self.m.u32(self.at.map_grid) == live_width {
            Some((
                self.m.pointer(self.at.map_grid + 8)? + 2 * border * (live_width + 1),
                live_width,
            ))
        } else {
            Some((self.m.pointer(layout + 12)?, width))
        }
    }

    pub fn behaviour(&self, layout: u32, metatile: u16) -> u16 {
        let (metatile, field) = (u32::from(metatile), &self.engine.field);
        let (tileset, index) = metatile
            .checked_sub(field.primary_metatiles)
            .map_or((layout + 16, metatile), |index| (layout + 20, index));
        let attributes =
            self.m.pointer(tileset).and_then(|at| self.m.pointer(at + field.attributes));
        attributes
            .map_or(0, |at| self.m.u16(at + index * field.attribute_size) & field.behaviour_mask)
    }

    pub fn behaviour_at(&self, key: MapKey, at: Point) -> Option<u16> {
        let (layout, width, height) = self.layout(key)?;
        let inside = (0..width).contains(&at.x) && (0..height).contains(&at.y);
        let (first, pitch) = self.grid(key, layout).filter(|_| inside)?;
        let block = self.m.u16(first + 2 * (at.y as u32 * pitch + at.x as u32));
        Some(self.behaviour(layout, block & 0x3FF))
    }

    /// A map's tiles, row by row, with the metatiles that a script will set.
    pub fn tiles(&self, key: MapKey, layout: u32, set: &[(Point, u16, bool)]) -> Option<Vec<Tile>> {
        let (_, width, height) = self.measured(layout)?;
        let (first, pitch) = self.grid(key, layout)?;
        let (region, mut kinds) = (self.engine.region, [None; METATILES]);
        let mut tile = |block: u16| {
            let metatile = block & 0x3FF;
            let kind: Tile = *kinds[usize::from(metatile)].get_or_insert_with(|| {
                let behaviour = self.behaviour(layout, metatile);
                let (ground, fences) = (ground(region, behaviour), fences(region, behaviour));
                // Emerald's rails and bumpy slopes take tricks on the Acro Bike.
                let solid = region == Hoenn && matches!(behaviour, 0xD1 | 0xD3..=0xD6);
                Tile { ground, solid, elevation: 0, fences, metatile, marked: false }
            });
            Tile { solid: kind.solid || block & SOLID != 0, elevation: (block >> 12) as u8, ..kind }
        };
        let mut tiles = Vec::with_capacity((width * height) as usize);
        for y in 0..height as u32 {
            let (blocks, _) = self.m.bytes(first + 2 * y * pitch, 2 * width as usize)?.as_chunks();
            tiles.extend(blocks.iter().map(|&block| tile(u16::from_le_bytes(block))));
        }
        for &(at, metatile, solid) in set {
            if (0..width).contains(&at.x) && (0..height).contains(&at.y) {
                let old = &mut tiles[(at.y * width + at.x) as usize];
                let new = tile(metatile & 0x3FF | if solid { SOLID } else { 0 });
                *old = Tile { elevation: old.elevation, ..new };
            }
        }
        Some(tiles)
    }

    /// Under water, every open tile but two kinds can be surfaced from.
    pub fn mark_shallows(&self, layout: u32, map: &mut Map) {
        for tile in map.tiles.iter_mut().filter(|tile| !tile.solid) {
            if !matches!(self.behaviour(layout, tile.metatile), 0x19 | 0x2A) {
                tile.ground = Ground::Shallows;
            }
        }
    }
}

fn ground(region: Region, behaviour: u16) -> Ground {
    let way = WAYS[usize::from(behaviour % 4)];
    match (region, behaviour) {
        (_, 0x02) | (Kanto, 0xD1) | (Hoenn, 0x03 | 0x24) => Ground::Grass,
        (_, 0x13) => Ground::Waterfall,
        (Hoenn, 0x11 | 0x12 | 0x14) => Ground::DeepWater,
        (_, 0x10..=0x12 | 0x15)
        | (Kanto, 0x1A | 0x1B)
        | (Hoenn, 0x19 | 0x22 | 0x2A | 0x6C | 0x6D | 0x6F) => Ground::Water,
        (_, 0x38..=0x3B) => Ground::Ledge(way),
        (_, 0x40..=0x47) => Ground::Belt(way),
        (Hoenn, 0xD0) => Ground::Slope,
        (_, 0x48) | (Kanto, 0x23) | (Hoenn, 0x20) => Ground::Ice,
        (_, 0x50..=0x53) => Ground::Current(way),
        (Kanto, 0x54..=0x57) => Ground::Spinner(way),
        (Kanto, 0x58) => Ground::Stopper,
        (Kanto, 0x20) => Ground::Plate,
        (_, 0x26) => Ground::ThinIce,
        (_, 0x27) | (Hoenn, 0x66) => Ground::Hole,
        (Hoenn, 0xD2) => Ground::Cracked,
        (_, 0x80) => Ground::Counter,
        (_, 0x83) => Ground::Computer,
        _ => Ground::Floor,
    }
}

fn fences(region: Region, behaviour: u16) -> u8 {
    match (region, behaviour) {
        (_, 0x30..=0x33) => WAYS[usize::from(behaviour % 4)].side(),
        (_, 0x34) => North.side() | East.side(),
        (_, 0x35) => North.side() | West.side(),
        (_, 0x36) => South.side() | East.side(),
        (_, 0x37) => South.side() | West.side(),
        (Hoenn, 0xC0) => South.side() | North.side(),
        (Hoenn, 0xC1 | 0xBE) => West.side() | East.side(),
        _ => 0,
    }
}

/// What sets off a warp that lies on a tile of this behaviour.
pub fn trigger(region: Region, behaviour: u16, solid: bool) -> Trigger {
    match (region, behaviour) {
        (_, DOOR) => Trigger::Door,
        (_, 0x62..=0x65) => Trigger::Push(WAYS[usize::from(behaviour - 0x62)]),
        (Kanto, 0x6C | 0x6E) => Trigger::Push(East),
        (Kanto, 0x6D | 0x6F) => Trigger::Push(West),
        (Hoenn, 0x1B) => Trigger::Push(North),
        (Hoenn, 0x1C | 0x6D) => Trigger::Push(South),
        _ if solid => Trigger::Unsupported,
        (_, OPEN_DOOR | 0x61 | 0x67 | GEYSER | 0x6A | 0x6B)
        | (Kanto, 0x66 | 0x71)
        | (Hoenn, 0x0E | 0x0F | 0x29 | 0x6C | 0x6E | 0x70) => Trigger::Step,
        _ => Trigger::Unsupported,
    }
}
