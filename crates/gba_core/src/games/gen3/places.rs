//! The names of maps. The cartridge names only towns and routes; a map's symbol tells its buildings apart.

use super::Snapshot;
use super::text::{tidy, words};
use crate::editions::Language;
use crate::games::map::{MapKey, Place};
use crate::games::menu::slug;

impl Snapshot<'_> {
    /// The index of the map's section in the region's tables.
    fn section(&self, key: MapKey) -> Option<u32> {
        let section = self.m.u8(self.header(key)? + 0x14);
        let sections = &self.engine.region_map.sections;
        sections.contains(&section).then(|| u32::from(section - sections.start))
    }

    fn region_name(&self, key: MapKey) -> Option<String> {
        let (section, map) = (self.section(key)?, &self.engine.region_map);
        let name = self.m.pointer(self.at.region_names + map.name_size * section + map.name)?;
        Some(tidy(&self.name(name, 32))).filter(|name| !name.is_empty())
    }

    pub fn on_mainland(&self) -> bool {
        self.engine.region_map.mainland.contains(&self.m.u8(self.at.map_header + 0x14))
    }

    /// A town's name, and its cell on the main region map.
    pub fn region_spot(&self, key: MapKey) -> Option<(String, (usize, usize))> {
        let map = &self.engine.region_map;
        let section =
            self.section(key).filter(|&section| (section as usize) < map.mainland.len())?;
        let row = self.at.region_corners + map.corner_size * section;
        let spot = map.corner.map(|axis| self.m.u8(row + axis));
        Some((self.region_name(key)?, spot.map(usize::from).into()))
    }

    pub fn place(&self, key: MapKey) -> Place {
        let region = self.region_name(key);
        let Some(symbol) = self.header(key).and_then(|header| self.game.maps.get(key.0, header))
        else {
            let [group, number] = key.0.to_be_bytes();
            let id = format!("map-{group}-{number}");
            return Place {
                name: region.map_or_else(|| id.clone(), |region| format!("{region} ({id})")),
                id,
            };
        };
        let (area, part) = symbol
            .split_once('_')
            .map_or((words(symbol), None), |(area, part)| (words(area), Some(words(part))));
        let bare = |name: &str| slug(name).replace('-', "");
        // In another language the two cannot be compared, and the id has the English name.
        let foreign = self.game.language != Language::English;
        let shown = region
            .filter(|region| foreign || bare(region) == bare(&area))
            .unwrap_or_else(|| area.clone());
        match part {
            Some(part) => Place {
                id: format!("{}/{}", slug(&area), slug(&part)),
                name: format!("{shown} {part}"),
            },
            None => Place { id: slug(&area), name: shown },
        }
    }
}
