//! A map as `put_metatile` draws it. Tiles have a byte a pixel, and share one palette.

use super::world::{layout, size, tile};
use super::{Practice, Table};
use crate::games::art::{Art, Canvas, tiles};
use crate::games::map::MapKey;
use crate::memory::Memory;

const PALETTE: u32 = 0x0500_0000;

impl Art for Practice {
    fn all_maps(&self, m: &Memory) -> Vec<MapKey> {
        (0..=u16::MAX)
            .take_while(|&number| Table::Maps.row(m, number).is_some())
            .map(MapKey)
            .collect()
    }

    fn paint(&self, m: &Memory, key: MapKey) -> Option<Vec<u8>> {
        let layout = layout(m, key)?;
        let (metatiles, art) = (m.pointer(layout + 4)?, m.pointer(m.pointer(layout + 8)?)?);
        let (columns, rows) = size(m, layout);
        let mut canvas = Canvas::new(columns, rows);
        for at in tiles(columns, rows) {
            let metatile = metatiles + 20 * u32::from(tile(m, key, at)?.metatile);
            for part in 0..8 {
                let entry = m.u16(metatile + 2 * part);
                let pixels = m.bytes(art + 64 * u32::from(entry & 0x3FF), 64)?;
                canvas.draw(at, part, entry, |index| {
                    (pixels[index] != 0).then(|| m.u16(PALETTE + 2 * u32::from(pixels[index])))
                });
            }
        }
        Some(canvas.rgb)
    }
}
