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

    /// Each place to fly to, with the id of its own map, its section and which of that one's cells it is.
    pub fn landings(&self) -> Vec<(Entry, u8, usize)> {
        let landing = |section: u8, nth: usize, id: &str| {
            Some((Entry::at(0, self.section_name(section)?).with_id(id), section, nth))
        };
        let town = |town| landing(self.section(town)?, 0, self.place(town).id.split('/').next()?);
        let others = self.engine.region_map.other_landings.iter().filter(|it| self.flag(it.flag));
        let others = others.filter_map(|it| landing(it.section, it.nth, it.id));
        self.visited_towns().into_iter().filter_map(town).chain(others).collect()
    }

    /// The places on the map that is shown.
    pub fn fly_menu(&self) -> Option<Menu> {
        let map = &self.engine.region_map;
        let grid = self.m.bytes((map.grid)(self)?, map.columns * ROWS)?;
        let placed = |(entry, section, nth): (Entry, u8, usize)| {
            let at = (0..grid.len()).filter(|&at| grid[at] == section).nth(nth)?;
            Some(Entry { cell: Some(at / map.columns * COLUMNS + at % map.columns), ..entry })
        };
        let entries = self.landings().into_iter().filter_map(placed).collect();
        let menu = Menu::new(MenuId::FlyMap, self.fly_cursor()?, entries);
        Some(menu.with_shortcut(Buttons::B, "Cancel").with_layout(Layout::Grid(COLUMNS)))
    }
}
