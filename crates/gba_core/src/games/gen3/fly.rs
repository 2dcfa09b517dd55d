//! The map on which Fly is given its goal.

use super::Snapshot;
use crate::buttons::Buttons;
use crate::games::menu::{Entry, Layout, Menu, MenuId};

/// Wider than any region's map.
const COLUMNS: usize = 32;
const ROWS: usize = 15;

impl Snapshot<'_> {
    /// The cursor's cell, while it is at rest.
    pub fn fly_cursor(&self) -> Option<usize> {
        let (x, y) = (self.engine.region_map.fly_cursor)(self)?;
        Some(usize::from(y) * COLUMNS + usize::from(x))
    }

    /// The places on the map that is shown, with the ids of their own maps.
    pub fn fly_menu(&self) -> Option<Menu> {
        let map = &self.engine.region_map;
        let grid = self.m.bytes((map.grid)(self)?, map.columns * ROWS)?;
        let entry = |section: u8, nth: usize, id: &str| {
            let at = (0..grid.len()).filter(|&at| grid[at] == section).nth(nth)?;
            let cell = at / map.columns * COLUMNS + at % map.columns;
            Some(Entry::at(cell, self.section_name(section)?).with_id(id))
        };
        let town = |town| {
            let id = self.place(town).id;
            entry(self.section(town)?, 0, id.split('/').next()?)
        };
        let mut entries: Vec<_> = self.visited_towns().into_iter().filter_map(town).collect();
        let open = map.other_landings.iter().filter(|landing| self.flag(landing.flag));
        entries.extend(open.filter_map(|landing| entry(landing.section, landing.nth, landing.id)));
        let menu = Menu::new(MenuId::FlyMap, self.fly_cursor()?, entries);
        Some(menu.with_shortcut(Buttons::B, "Cancel").with_layout(Layout::Grid(COLUMNS)))
    }
}
