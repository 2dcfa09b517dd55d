//! The names of maps. The cartridge names only towns and routes; a map's symbol tells its buildings apart.

use super::Snapshot;
use super::text::{tidy, words};
use crate::editions::Language;
use crate::games::map::{MapKey, Place};
use crate::games::menu::slug;

impl Snapshot<'_> {
    /// The map's section of the region.
    pub fn section(&self, key: MapKey) -> Option<u8> {
        Some(self.m.u8(self.header(key)? + 0x14))
    }

    pub fn section_name(&self, section: u8) -> Option<String> {
        let map = &self.engine.region_map;
        let row =
            map.sections.contains(&section).then(|| u32::from(section - map.sections.start))?;
        let name = self.m.pointer(self.at.region_names + map.name_size * row + map.name)?;
        Some(tidy(&self.name(name, 32))).filter(|name| !name.is_empty())
    }

    pub fn place(&self, key: MapKey) -> Place {
        let region = self.section(key).and_then(|section| self.section_name(section));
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
