//! The names of maps. The cartridge names only towns and routes; a map's symbol tells its buildings apart.

use super::Snapshot;
use super::family::Family;
use super::symbols::words;
use super::text::tidy;
use crate::games::map::{MapKey, Place};
use crate::games::menu::slug;

/// FireRed's region map sections: Kanto's, and then the Sevii Islands'.
const KANTO_SECTIONS: std::ops::Range<u8> = 0x58..0x8F;
const SECTIONS_END: (u8, u8) = (0xC5, 0xD5);

impl Snapshot<'_> {
    /// The index of the map's section in the region's tables.
    fn section(&self, key: MapKey) -> Option<u32> {
        let section = self.m.u8(self.header(key)? + 0x14);
        let (first, end) = self.pick((KANTO_SECTIONS.start, SECTIONS_END.0), (0, SECTIONS_END.1));
        (first..end).contains(&section).then(|| u32::from(section - first))
    }

    fn region_name(&self, key: MapKey) -> Option<String> {
        let section = self.section(key)?;
        let name =
            self.m.pointer(self.at.region_names + self.pick(4 * section, 8 * section + 4))?;
        Some(tidy(&self.name(name, 32))).filter(|name| !name.is_empty())
    }

    pub fn on_mainland(&self) -> bool {
        KANTO_SECTIONS.contains(&self.m.u8(self.at.map_header + 0x14))
    }

    /// A town's name, and its cell on the main region map.
    pub fn region_spot(&self, key: MapKey) -> Option<(String, (usize, usize))> {
        let section = self.section(key)?;
        let spot = match self.family {
            Family::Kanto if section as usize >= KANTO_SECTIONS.len() => return None,
            Family::Kanto => {
                [0, 2].map(|axis| self.m.u8(self.at.region_corners + 4 * section + axis))
            }
            Family::Hoenn => {
                [0, 1].map(|axis| self.m.u8(self.at.region_names + 8 * section + axis))
            }
        };
        Some((self.region_name(key)?, spot.map(usize::from).into()))
    }

    pub fn place(&self, key: MapKey) -> Place {
        let region = self.region_name(key);
        let Some(symbol) = self.header(key).and_then(|header| self.game.maps.get(&header)) else {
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
        let shown =
            region.filter(|region| bare(region) == bare(&area)).unwrap_or_else(|| area.clone());
        match part {
            Some(part) => Place {
                id: format!("{}/{}", slug(&area), slug(&part)),
                name: format!("{shown} {part}"),
            },
            None => Place { id: slug(&area), name: shown },
        }
    }
}
