//! Items, and the bag's pockets (`gBagPockets`).

use super::Snapshot;
use crate::games::ids::Kind;
use crate::games::team::{Bag, Item};

const ITEM_SIZE: u32 = 44;
const FLUTES: std::ops::RangeInclusive<u16> = 39..=43;

impl Snapshot<'_> {
    fn item(&self, item: u16) -> u32 {
        self.at.items + ITEM_SIZE * u32::from(item)
    }

    pub fn item_name(&self, item: u16) -> String {
        self.name(self.item(item), 14)
    }

    pub fn price(&self, item: u16) -> u16 {
        self.m.u16(self.item(item) + 16)
    }

    /// Whether the table of items is where the addresses say: each entry holds its own number.
    pub fn items_line_up(&self) -> bool {
        (1..=8).all(|item| self.m.u16(self.item(item) + 14) == item)
    }

    pub fn pocket(&self, index: usize) -> Vec<Item> {
        let entry = self.at.pockets + 8 * index as u32;
        let names = self.engine.bag.pockets;
        let (Some(&pocket), Some(slots)) = (names.get(index), self.m.pointer(entry)) else {
            return Vec::new();
        };
        let key = self.encryption_key() as u16;
        let held = (0..u32::from(self.m.u8(entry + 4)))
            .map(|slot| slots + 4 * slot)
            .filter(|&slot| self.m.u16(slot) != 0);
        let item = |slot| {
            let item_id = self.m.u16(slot);
            let important = self.m.u8(self.item(item_id) + 24) != 0;
            Item {
                pocket,
                item_id,
                id: self.id(Kind::Item, item_id, &self.item_name(item_id)),
                name: self.item_name(item_id),
                count: self.m.u16(slot + 2) ^ key,
                reusable: important || FLUTES.contains(&item_id),
                ..Item::default()
            }
        };
        held.map(item).collect()
    }

    pub fn has_item(&self, item: u16) -> bool {
        (0..5).flat_map(|index| self.pocket(index)).any(|held| held.item_id == item)
    }

    pub fn container(&self, pocket: &str) -> Option<String> {
        let (_, item) = self.engine.bag.containers.iter().find(|&&(name, _)| name == pocket)?;
        Some(self.id(Kind::Item, *item, &self.item_name(*item)))
    }

    pub fn bag(&self) -> Option<Bag> {
        let own = self.playing() && !self.replaying() && !self.in_lesson();
        let mut items: Vec<_> =
            own.then(|| (0..5).flat_map(|index| self.pocket(index)).collect())?;
        let pupil = |(slot, index)| {
            let stored = self.stored(self.party_slot(index))?;
            (stored.species() != 0 && !stored.is_egg()).then_some((slot, stored.species()))
        };
        let party: Vec<_> = self.menu_order().into_iter().enumerate().filter_map(pupil).collect();
        for item in &mut items {
            (item.teaches, item.learners) = self.lesson(item.item_id, &party).unzip();
        }
        Some(Bag { items })
    }
}
