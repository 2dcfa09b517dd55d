//! Tiles: a map's grid, and what each metatile behaviour does to the player.

use super::Snapshot;
use super::engines::Region::{self, Hoenn, Kanto};
use crate::games::map::Direction::{self, East, North, South, West};
use crate::games::map::{Ground, MapKey, Point, Tile, Trigger};

/// The live grid has this many tiles of the neighbouring maps on each side, and one more on the right.
pub const BORDER: i32 = 7;
/// Far more than the largest map's side.
const LONGEST_SIDE: u32 = 1024;
/// The order of the behaviours that come in fours.
const WAYS: [Direction; 4] = [East, West, North, South];

pub const DOOR: u16 = 0x69;
pub const OPEN_DOOR: u16 = 0x60;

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
        let layout = self.m.pointer(header)?;
        let side =
            |at| Some(self.m.u32(at)).filter(|&side| side <= LONGEST_SIDE).map(|side| side as i32);
        Some((layout, side(layout)?, side(layout + 4)?))
    }

    /// The grid's entry for a tile, and its metatile's behaviour.
    pub fn block(&self, key: MapKey, at: Point) -> Option<(u16, u16)> {
        let (layout, width, height) = self.layout(key)?;
        if !(0..width).contains(&at.x) || !(0..height).contains(&at.y) {
            return None;
        }
        let live_width = width + 2 * BORDER + 1;
        let (grid, index) =
            if key == self.current_map() && self.m.u32(self.at.map_grid) == live_width as u32 {
                (self.at.map_grid + 8, (at.y + BORDER) * live_width + at.x + BORDER)
            } else {
                (layout + 12, at.y * width + at.x)
            };
        let block = self.m.u16(self.m.pointer(grid)? + 2 * index as u32);
        let (metatile, field) = (u32::from(block & 0x3FF), &self.engine.field);
        let (tileset, index) = metatile
            .checked_sub(field.primary_metatiles)
            .map_or((layout + 16, metatile), |index| (layout + 20, index));
        let attributes = self.m.pointer(self.m.pointer(tileset)? + field.attributes)?;
        Some((block, self.m.u16(attributes + index * field.attribute_size) & field.behaviour_mask))
    }

    pub fn tile(&self, key: MapKey, at: Point) -> Option<Tile> {
        let (block, behaviour) = self.block(key, at)?;
        // Emerald's rails and bumpy slopes take tricks on the Acro Bike.
        let rail = self.engine.region == Hoenn && matches!(behaviour, 0xD1 | 0xD3..=0xD6);
        Some(Tile {
            ground: ground(self.engine.region, behaviour),
            solid: block & 0x0C00 != 0 || rail,
            elevation: (block >> 12) as u8,
            fences: fences(self.engine.region, behaviour),
            metatile: block & 0x3FF,
        })
    }
}

fn ground(region: Region, behaviour: u16) -> Ground {
    let way = WAYS[usize::from(behaviour % 4)];
    match (region, behaviour) {
        (_, 0x02) | (Kanto, 0xD1) | (Hoenn, 0x03 | 0x24) => Ground::Grass,
        (_, 0x13) => Ground::Waterfall,
        (_, 0x10..=0x12 | 0x15)
        | (Kanto, 0x1A | 0x1B)
        | (Hoenn, 0x14 | 0x19 | 0x22 | 0x2A | 0x6C | 0x6D | 0x6F) => Ground::Water,
        (_, 0x38..=0x3B) => Ground::Ledge(way),
        (_, 0x40..=0x47) => Ground::Belt(way),
        (Hoenn, 0xD0) => Ground::Belt(South),
        (_, 0x48) | (Kanto, 0x23) | (Hoenn, 0x20) => Ground::Ice,
        (_, 0x50..=0x53) => Ground::Current(way),
        (Kanto, 0x54..=0x57) => Ground::Spinner(way),
        (Kanto, 0x58) => Ground::Stopper,
        (_, 0x27) | (Hoenn, 0x66 | 0xD2) => Ground::Hazard,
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
        (_, OPEN_DOOR | 0x61 | 0x67 | 0x68 | 0x6A | 0x6B)
        | (Kanto, 0x66 | 0x71)
        | (Hoenn, 0x0E | 0x0F | 0x29 | 0x6C | 0x6E | 0x70) => Trigger::Step,
        _ => Trigger::Unsupported,
    }
}
