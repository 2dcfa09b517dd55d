//! A map drawn from its two `Tileset`s, whose tiles have four bits a pixel.

use std::collections::BTreeMap;

use super::Gen3;
use super::engines::Region;
use crate::games::art::{Art, Canvas, tiles};
use crate::games::map::MapKey;
use crate::memory::Memory;

const TILE_BYTES: usize = 32;
/// Of all the tiles that a map can name.
const ART_BYTES: usize = 1024 * TILE_BYTES;

struct Tileset {
    art: Vec<u8>,
    palettes: u32,
    metatiles: u32,
}

impl Tileset {
    fn at(m: &Memory, pointer: u32) -> Option<Self> {
        let tileset = m.pointer(pointer)?;
        let stored = m.tail(m.pointer(tileset + 4)?);
        let is_compressed = m.u8(tileset) != 0;
        Some(Self {
            art: if is_compressed { unpack(stored)? } else { stored.get(..ART_BYTES)?.to_vec() },
            palettes: m.pointer(tileset + 8)?,
            metatiles: m.pointer(tileset + 12)?,
        })
    }
}

/// The BIOS's LZ77: a size, then groups of eight bytes or back references, each after their flags.
fn unpack(stored: &[u8]) -> Option<Vec<u8>> {
    let (header, stream) = stored.split_first_chunk()?;
    let size = (u32::from_le_bytes(*header) as usize >> 8).min(ART_BYTES);
    let (mut stream, mut out) = (stream.iter().copied(), Vec::with_capacity(size));
    while out.len() < size {
        let flags = stream.next()?;
        for bit in (0..8).rev() {
            if out.len() >= size {
                break;
            }
            if flags >> bit & 1 == 0 {
                out.push(stream.next()?);
                continue;
            }
            let reference = usize::from(u16::from_be_bytes([stream.next()?, stream.next()?]));
            let from = out.len().checked_sub((reference & 0xFFF) + 1)?;
            for index in from..from + (reference >> 12) + 3 {
                out.push(out[index]);
            }
        }
    }
    Some(out)
}

impl Art for Gen3 {
    fn all_maps(&self, m: &Memory) -> Vec<MapKey> {
        // A group has no length and runs on into the next, so a header's last key is its own.
        let snapshot = self.look(m);
        let keys = (0..64).flat_map(|group| (0..128).map(move |map| MapKey(group << 8 | map)));
        let by_header: BTreeMap<_, _> = keys
            .filter_map(|key| Some((snapshot.header(key)?, key)))
            .filter(|&(header, key)| self.maps.get(key.0, header).is_some())
            .collect();
        by_header.into_values().collect()
    }

    fn paint(&self, m: &Memory, key: MapKey) -> Option<Vec<u8>> {
        let (layout, columns, rows) = self.look(m).layout(key)?;
        let sets = [Tileset::at(m, layout + 16)?, Tileset::at(m, layout + 20)?];
        // The first set has as many tiles as metatiles.
        let split = |number: u16| {
            let second = u32::from(number).checked_sub(self.engine.field.primary_metatiles);
            second.map_or((&sets[0], number.into()), |number| (&sets[1], number))
        };
        // `NUM_PALS_IN_PRIMARY`
        let first_palettes = if self.engine.region == Region::Kanto { 7 } else { 6 };
        let (grid, mut canvas) = (m.pointer(layout + 12)?, Canvas::new(columns, rows));
        for (at, cell) in tiles(columns, rows).zip(0..) {
            let (set, metatile) = split(m.u16(grid + 2 * cell) & 0x3FF);
            for part in 0..8 {
                let entry = m.u16(set.metatiles + 16 * metatile + 2 * part);
                let ((owner, tile), bank) = (split(entry & 0x3FF), u32::from(entry >> 12));
                let palette = sets[usize::from(bank >= first_palettes)].palettes + 32 * bank;
                canvas.draw(at, part, entry, |index| {
                    let pair = owner.art.get(TILE_BYTES * tile as usize + index / 2)?;
                    let colour = u32::from(pair >> (index % 2 * 4) & 15);
                    (colour != 0).then(|| m.u16(palette + 2 * colour))
                });
            }
        }
        Some(canvas.rgb)
    }
}

#[cfg(test)]
mod tests {
    use super::unpack;

    #[test]
    fn a_reference_may_overlap_what_it_writes() {
        let stored = [0x10, 7, 0, 0, 0b0010_0000, b'a', b'b', 0x10, 0x01, b'c'];
        assert_eq!(unpack(&stored).unwrap(), b"abababc");
        assert_eq!(unpack(&stored[..8]), None);
        assert_eq!(unpack(&[0x10, 7, 0, 0, 0x80, 0x10, 0x01]), None);
    }
}
