//! The people and things that stand on a map (`gObjectEvents`, and the templates that they come from).

use super::Snapshot;
use super::field::{Events, Site, direction};
use super::script::{FIRST_TRAINER_FLAG, Forecast, Outcome, Premise};
use super::terrain::BORDER;
use super::text::words;
use crate::games::fixtures::{Habit, Occupant, Sight};
use crate::games::map::Point;

const OBJECTS: u32 = 16;
const OBJECT_SIZE: u32 = 0x24;
const TEMPLATE_SIZE: u32 = 0x18;
/// Graphics ids from here on are looked up in variables, from `VAR_OBJ_GFX_ID_0`.
const VARIABLE_GRAPHICS: u8 = 240;
const TRAINER_BATTLE: u8 = 0x5C;

/// What a sprite's symbol says that it is.
pub fn sprite_name(symbol: &str) -> String {
    let name = words(symbol).to_lowercase();
    // The player names this one.
    if name == "blue" {
        return "rival".to_owned();
    }
    name.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == ' ')
        .trim_end_matches(" normal")
        .to_owned()
}

impl Snapshot<'_> {
    /// Objects count the grid's border in their coordinates.
    pub fn object_point(&self, address: u32) -> Point {
        let at = self.point(address);
        Point::new(at.x - BORDER, at.y - BORDER)
    }

    pub fn player_object(&self) -> u32 {
        self.at.objects + OBJECT_SIZE * u32::from(self.m.u8(self.at.avatar + 5))
    }

    /// The current map's: those near the player as they are, and the rest where they will appear.
    pub fn occupants(&self) -> Vec<Occupant> {
        let first = self.save_block().wrapping_add(self.engine.save.object_templates);
        let count = self.m.u8(self.m.u32(self.at.map_header + 4));
        let templates = || (0..u32::from(count)).map(|n| first.wrapping_add(n * TEMPLATE_SIZE));
        let here = self.current_map();
        let objects = (0..OBJECTS).map(|index| self.at.objects + index * OBJECT_SIZE);
        let present = |&object: &u32| object != self.player_object() && self.m.u8(object) & 1 != 0;
        let near = |object: u32| {
            let local_id = self.m.u8(object + 8);
            // Those of the map next door stay on for a while after the player has crossed.
            let ours = self.m.u16(object + 9) == here.0;
            let template = templates().find(|&template| ours && self.m.u8(template) == local_id);
            let invisible = self.m.u8(object + 1) & 0x20 != 0;
            let who = Occupant {
                local_id,
                graphics_id: self.m.u8(object + 5),
                at: self.object_point(object + 0x10),
                facing: direction(self.m.u8(object + 0x18) & 15),
                leaving: self.object_point(object + 0x14),
                elevation: self.m.u8(object + 0x0B) & 15,
                sight: if invisible { Sight::Hidden } else { Sight::Seen },
                ..Occupant::default()
            };
            (self.dressed(who, template, self.m.u8(object + 6)), ours)
        };
        let near: Vec<_> = objects.filter(present).map(near).collect();
        let player = self.object_point(self.player_object() + 0x10);
        let spawns = |at: Point| {
            (-8..=9).contains(&(at.x - player.x)) && (-6..=8).contains(&(at.y - player.y))
        };
        let is_near = |id| near.iter().any(|(who, ours)| *ours && who.local_id == id);
        let (now, unchanged) = (Forecast::new(self, Premise::Now), Outcome::default());
        let far: Vec<_> = templates()
            .filter(|&template| !is_near(self.m.u8(template)))
            .filter_map(|template| self.template(template, &now, &unchanged))
            .filter(|who| !spawns(who.at))
            .collect();
        near.into_iter().map(|(who, _)| who).chain(far).collect()
    }

    /// Another map's, where its scripts will put them on entry.
    pub fn expected_occupants(&self, site: &Site) -> Vec<Occupant> {
        let expected = |template| self.template(template, &site.run, &site.entry);
        site.events(Events::Objects).filter_map(expected).collect()
    }

    fn template(&self, template: u32, run: &Forecast, entry: &Outcome) -> Option<Occupant> {
        self.m.bytes(template, TEMPLATE_SIZE as usize)?;
        let (flag, is_clone) = (self.m.u16(template + 0x14), self.m.u8(template + 2) != 0);
        if is_clone || (flag != 0 && run.flag(entry, flag)?) {
            return None;
        }
        let local_id = self.m.u8(template);
        let graphics_id = match self.m.u8(template + 1) {
            id @ VARIABLE_GRAPHICS.. => {
                run.var(entry, 0x4010 + u16::from(id - VARIABLE_GRAPHICS))? as u8
            }
            id => id,
        };
        let placed = entry.placed.iter().rfind(|placed| placed.0 == local_id);
        let at = placed.map_or_else(|| self.point(template + 4), |placed| placed.1);
        let changed = entry.movements.iter().rfind(|changed| changed.0 == local_id);
        let movement = changed.map_or_else(|| self.m.u8(template + 9), |changed| changed.1);
        // Buried, and invisible.
        let sight = if matches!(movement, 0x3F | 0x4C) { Sight::Hidden } else { Sight::Far };
        let elevation = self.m.u8(template + 8);
        let who = Occupant {
            local_id,
            graphics_id,
            at,
            leaving: at,
            elevation,
            sight,
            ..Occupant::default()
        };
        Some(self.dressed(who, Some(template), movement))
    }

    /// Fills in what an occupant looks like, and how it behaves.
    fn dressed(&self, mut who: Occupant, template: Option<u32>, movement: u8) -> Occupant {
        let graphics = self.m.u32(self.at.object_graphics + 4 * u32::from(who.graphics_id));
        let name = self.game.sprites.get(who.graphics_id.into(), graphics);
        let name = name.map_or_else(|| "someone".to_owned(), sprite_name);
        let watches = template.is_some_and(|at| self.m.u16(at + 0x0C) != 0);
        who.beaten = template.and_then(|at| self.beaten(self.m.u32(at + 0x10), watches));
        who.habit = match (name.as_str(), movement) {
            ("cut tree" | "cuttable tree", _) => Habit::Tree,
            ("rock smash rock" | "breakable rock", _) => Habit::Rock,
            ("strength boulder" | "pushable boulder", _) => Habit::Boulder,
            (_, 0x02..=0x06 | 0x50) => Habit::Wanders,
            (_, 0x19..=0x34) => Habit::Circles,
            _ if watches && who.beaten == Some(false) => Habit::Watches,
            _ => Habit::Stays,
        };
        let disguise = match (who.sight, movement) {
            (Sight::Hidden, _) => Some("something unseen"),
            (_, 0x39) => Some("small tree"),
            (_, 0x3A) => Some("mound"),
            _ => None,
        };
        if disguise.is_some() {
            (who.graphics_id, who.facing, who.beaten) = (0, None, None);
        }
        who.name = disguise.map_or(name, str::to_owned);
        who
    }

    /// `None` for anyone who has not shown themselves to be a trainer.
    fn beaten(&self, script: u32, watches: bool) -> Option<bool> {
        let trainers = &self.outline(script).trainers;
        let beaten = trainers.iter().any(|id| self.flag(id.wrapping_add(FIRST_TRAINER_FLAG)));
        let challenges = watches || self.m.u8(script) == TRAINER_BATTLE;
        (beaten || (challenges && !trainers.is_empty())).then_some(beaten)
    }
}
