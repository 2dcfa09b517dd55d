//! The player, and what stands on a map and leads off it.

use super::Snapshot;
use super::roles::Screen;
use super::terrain::{BORDER, DOOR, OPEN_DOOR, trigger};
use super::text::words;
use crate::games::map::Direction::{self, East, North, South, West};
use crate::games::map::{Gait, Map, MapKey, Occupant, Player, Point, Seam, Sign, Trigger, Warp};

const OBJECTS: u32 = 16;
const OBJECT_SIZE: u32 = 0x24;
const TEMPLATE_SIZE: u32 = 0x18;
/// `DIR_SOUTH` is 1, and so is `CONNECTION_SOUTH`.
const DIRECTIONS: [Direction; 4] = [South, North, West, East];
/// Flags below this are cleared on entering a map.
const TEMPORARY_FLAGS: u16 = 0x20;
/// Graphics ids from here on are looked up in variables, from `VAR_OBJ_GFX_ID_0`.
const VARIABLE_GRAPHICS: u8 = 240;
const DYNAMIC_MAP: u8 = 0x7F;
/// More than any map has.
const MOST_SEAMS: u32 = 16;

fn direction(number: u8) -> Option<Direction> {
    DIRECTIONS.get(usize::from(number).checked_sub(1)?).copied()
}

impl Snapshot<'_> {
    fn point(&self, address: u32) -> Point {
        Point::new(self.m.i16(address), self.m.i16(address + 2))
    }

    /// Objects count the grid's border in their coordinates.
    fn object_point(&self, address: u32) -> Point {
        let at = self.point(address);
        Point::new(at.x - BORDER, at.y - BORDER)
    }

    fn player_object(&self) -> u32 {
        self.at.objects + OBJECT_SIZE * u32::from(self.m.u8(self.at.avatar + 5))
    }

    pub fn player(&self) -> Option<Player> {
        let object = self.player_object();
        let shown = self.screen == Some(Screen::Field)
            && !self.help_open()
            && !self.replaying()
            && !self.battle_on_screen();
        if !shown || self.m.u8(object) & 1 == 0 {
            return None;
        }
        let gait = match self.m.u8(self.at.avatar) {
            flags if flags & 0x08 != 0 => Gait::Surf,
            flags if flags & 0x10 != 0 => Gait::Dive,
            flags if flags & 0x06 != 0 => Gait::Bike,
            _ => Gait::Foot,
        };
        let has_shoes = self.flag(self.engine.save.has_shoes);
        let (permits, running) = self.engine.field.may_run;
        let may_run = self.m.u8(self.at.map_header + permits) & running != 0;
        Some(Player {
            map: self.current_map(),
            at: self.object_point(object + 0x10),
            facing: direction(self.m.u8(object + 0x18) & 15)?,
            elevation: self.m.u8(object + 0x0B) & 15,
            gait,
            // runningState and tileTransitionState, or a held movement that has not finished.
            moving: self.m.u16(self.at.avatar + 2) != 0 || self.m.u8(object) & 0xC0 == 0x40,
            can_run: gait == Gait::Foot && has_shoes && may_run,
            coasts: self.m.u8(self.at.avatar) & self.engine.field.mach_bike != 0,
        })
    }

    pub fn map(&self, key: MapKey) -> Option<Map> {
        let ((_, width, height), header) = (self.layout(key)?, self.header(key)?);
        let events = self.m.pointer(header + 4)?;
        // `MapEvents` is four counts and then four arrays.
        let each = |kind: u32, size: u32| {
            let (count, first) = (self.m.u8(events + kind), self.m.pointer(events + 4 + 4 * kind));
            first
                .into_iter()
                .flat_map(move |first| (0..u32::from(count)).map(move |index| first + index * size))
        };
        let mut map = Map {
            width,
            height,
            occupants: if key == self.current_map() {
                self.occupants(self.m.u8(events))
            } else {
                each(0, TEMPLATE_SIZE).filter_map(|template| self.obstacle(template)).collect()
            },
            signs: each(3, 12).filter_map(|event| self.sign(event)).collect(),
            warps: without_padding(
                &each(1, 8).filter_map(|event| self.warp(key, event)).collect::<Vec<_>>(),
            ),
            seams: self.seams(header, width, height),
        };
        map.occupants.retain(|o| (0..width).contains(&o.at.x) && (0..height).contains(&o.at.y));
        Some(map)
    }

    fn graphics(&self, graphics_id: u8) -> u32 {
        self.m.u32(self.at.object_graphics + 4 * u32::from(graphics_id))
    }

    fn looks(&self, graphics_id: u8) -> String {
        let symbol = self.game.sprites.get(graphics_id.into(), self.graphics(graphics_id));
        let name =
            symbol.map_or_else(|| "someone".to_owned(), |symbol| words(symbol).to_lowercase());
        // The player names this one.
        if name == "blue" {
            return "rival".to_owned();
        }
        name.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == ' ')
            .trim_end_matches(" normal")
            .to_owned()
    }

    /// Those near the player as they are, and the rest where they will appear.
    fn occupants(&self, templates: u8) -> Vec<Occupant> {
        let others = (0..OBJECTS)
            .map(|index| self.at.objects + index * OBJECT_SIZE)
            .filter(|&object| object != self.player_object());
        let mut occupants: Vec<_> = others
            .filter(|&object| self.m.u8(object) & 1 != 0)
            .map(|object| Occupant {
                local_id: self.m.u8(object + 8),
                graphics_id: self.m.u8(object + 5),
                name: self.looks(self.m.u8(object + 5)),
                at: self.object_point(object + 0x10),
                facing: direction(self.m.u8(object + 0x18) & 15),
                leaving: self.object_point(object + 0x14),
                elevation: self.m.u8(object + 0x0B) & 15,
                in_sight: self.m.u8(object + 1) & 0x20 == 0,
            })
            .collect();
        let (player, first) = (
            self.object_point(self.player_object() + 0x10),
            self.save_block().wrapping_add(self.engine.save.object_templates),
        );
        let spawns = |at: Point| {
            (-8..=9).contains(&(at.x - player.x)) && (-6..=8).contains(&(at.y - player.y))
        };
        for template in
            (0..u32::from(templates)).map(|index| first.wrapping_add(index * TEMPLATE_SIZE))
        {
            let far = self.template(template, |flag| self.flag(flag)).filter(|far| !spawns(far.at));
            occupants.extend(
                far.filter(|far| occupants.iter().all(|near| near.local_id != far.local_id)),
            );
        }
        occupants
    }

    /// A tree, a rock or an item on another map. People are left out, as scripts move them on entry.
    fn obstacle(&self, template: u32) -> Option<Occupant> {
        let inanimate =
            self.m.u8(self.graphics(self.m.u8(template + 1)).wrapping_add(0x0C)) & 0x40 != 0;
        self.template(template, |flag| flag >= TEMPORARY_FLAGS && self.flag(flag))
            .filter(|_| inanimate)
    }

    fn template(&self, template: u32, hidden: impl Fn(u16) -> bool) -> Option<Occupant> {
        self.m.bytes(template, TEMPLATE_SIZE as usize)?;
        let graphics_id = match self.m.u8(template + 1) {
            id @ VARIABLE_GRAPHICS.. => self.var(0x4010 + u16::from(id - VARIABLE_GRAPHICS)) as u8,
            id => id,
        };
        let (at, flag, is_clone) =
            (self.point(template + 4), self.m.u16(template + 0x14), self.m.u8(template + 2) != 0);
        (!is_clone && (flag == 0 || !hidden(flag))).then(|| Occupant {
            local_id: self.m.u8(template),
            graphics_id,
            name: self.looks(graphics_id),
            at,
            facing: None,
            leaving: at,
            elevation: self.m.u8(template + 8),
            in_sight: false,
        })
    }

    /// Kinds past 4 are hidden items and secret bases, which a player cannot see.
    fn sign(&self, event: u32) -> Option<Sign> {
        let facing = *[None, Some(North), Some(South), Some(East), Some(West)]
            .get(usize::from(self.m.u8(event + 5)))?;
        Some(Sign { at: self.point(event), kind: "sign", facing })
    }

    fn warp(&self, key: MapKey, event: u32) -> Option<Warp> {
        let at = self.point(event);
        let (_, behaviour) = self.block(key, at)?;
        let trigger = trigger(self.engine.region, behaviour, self.tile(key, at)?.solid);
        let to = MapKey(self.m.u16(event + 6));
        let arrival =
            self.arrival(to, self.m.u8(event + 5)).filter(|_| self.m.u8(event + 6) != DYNAMIC_MAP);
        Some(Warp { at, trigger, to: arrival.map(|arrival| (to, arrival)) })
    }

    /// Where the player rests after arriving at a map's warp: doors are walked out of.
    fn arrival(&self, key: MapKey, warp: u8) -> Option<Point> {
        let events =
            self.m.pointer(self.header(key)? + 4).filter(|&events| warp < self.m.u8(events + 1))?;
        let at = self.point(self.m.pointer(events + 8)? + 8 * u32::from(warp));
        let (_, behaviour) = self.block(key, at)?;
        Some(if matches!(behaviour, DOOR | OPEN_DOOR) { at.step(South) } else { at })
    }

    fn seams(&self, header: u32, width: i32, height: i32) -> Vec<Seam> {
        let Some(list) = self.m.pointer(header + 12) else { return Vec::new() };
        let seam = |index| {
            let entry = self.m.pointer(list + 4)? + 12 * index;
            let (direction, offset) =
                (direction(self.m.u8(entry))?, i32::from(self.m.i16(entry + 4)));
            let to = MapKey(self.m.u16(entry + 8).swap_bytes());
            let (_, other_width, other_height) = self.layout(to)?;
            let origin = match direction {
                North => Point::new(offset, -other_height),
                South => Point::new(offset, height),
                West => Point::new(-other_width, offset),
                East => Point::new(width, offset),
            };
            Some(Seam { direction, to, origin })
        };
        (0..self.m.u32(list).min(MOST_SEAMS)).filter_map(seam).collect()
    }
}

/// Wide doorways have warps on plain floor beside the one that works. Those are no exits.
fn without_padding(warps: &[Warp]) -> Vec<Warp> {
    let leads_to = |warp: &Warp| warp.to.map(|(map, _)| map);
    let pads = |warp: &Warp, other: &Warp| {
        other.trigger != Trigger::Unsupported
            && other.at.distance(warp.at) == 1
            && leads_to(other) == leads_to(warp)
    };
    let real = |warp: &&Warp| {
        warp.trigger != Trigger::Unsupported || !warps.iter().any(|other| pads(warp, other))
    };
    warps.iter().filter(real).cloned().collect()
}
