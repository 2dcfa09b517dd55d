//! Story flags and variables, and the milestones that they show.

use super::Snapshot;
use crate::games::map::MapKey;
use crate::games::team::Trainer;

const FIRST_VAR: u32 = 0x4000;
const BADGES: [&str; 8] = [
    "first_badge",
    "second_badge",
    "third_badge",
    "fourth_badge",
    "fifth_badge",
    "sixth_badge",
    "seventh_badge",
    "eighth_badge",
];

#[derive(Clone, Copy)]
pub enum Proof {
    /// A game has been started or continued.
    Playing,
    /// `FLAG_SYS_POKEMON_GET`, and the Pokémon has arrived.
    Starter,
    Flag(u16),
    /// This variable is at least this.
    Var(u16, u16),
    /// A town's map, and the flag that is set on entering it.
    Town(u16, u16),
    Badge(u16),
}

use Proof::{Badge, Flag, Playing, Starter, Town, Var};

pub const KANTO: &[(&str, Proof)] = &[
    ("new_game", Playing),
    ("pallet_town", Town(0x300, 0x890)),
    ("starter", Starter),
    ("rival_battle", Flag(0x258)), // FLAG_BEAT_RIVAL_IN_OAKS_LAB, which a loss sets too
    ("viridian_city", Town(0x301, 0x891)),
    ("oaks_parcel", Var(0x4057, 1)), // VAR_MAP_SCENE_VIRIDIAN_CITY_MART
    ("pokedex", Flag(0x829)),
    ("viridian_forest", Flag(0x8A4)),
    ("pewter_city", Town(0x302, 0x892)),
    (BADGES[0], Badge(0)),
    ("cerulean_city", Town(0x303, 0x893)),
    (BADGES[1], Badge(1)),
    ("vermilion_city", Town(0x305, 0x895)),
    (BADGES[2], Badge(2)),
    ("lavender_town", Town(0x304, 0x894)),
    ("celadon_city", Town(0x306, 0x896)),
    (BADGES[3], Badge(3)),
    ("fuchsia_city", Town(0x307, 0x897)),
    (BADGES[4], Badge(4)),
    ("saffron_city", Town(0x30A, 0x89A)),
    (BADGES[5], Badge(5)),
    ("cinnabar_island", Town(0x308, 0x898)),
    (BADGES[6], Badge(6)),
    ("one_island", Town(0x30C, 0x89B)),
    ("two_island", Town(0x30D, 0x89C)),
    ("three_island", Town(0x30E, 0x89D)),
    (BADGES[7], Badge(7)),
    ("indigo_plateau", Town(0x309, 0x899)),
    ("champion", Flag(0x82C)), // FLAG_SYS_GAME_CLEAR
    ("four_island", Town(0x30F, 0x89E)),
    ("five_island", Town(0x310, 0x89F)),
    ("six_island", Town(0x312, 0x8A1)),
    ("seven_island", Town(0x311, 0x8A0)),
];

pub const HOENN: &[(&str, Proof)] = &[
    ("new_game", Playing),
    ("littleroot_town", Town(9, 0x86F)),
    ("clock_set", Flag(0x51)),
    ("met_rival", Var(0x4050, 1)), // VAR_LITTLEROOT_TOWN_STATE
    ("starter", Starter),
    ("oldale_town", Town(10, 0x870)),
    ("rival_battle", Flag(0x82)), // FLAG_DEFEATED_RIVAL_ROUTE103
    ("pokedex", Flag(0x861)),
    ("petalburg_city", Town(0, 0x876)),
    ("met_norman", Var(0x4085, 2)),      // VAR_PETALBURG_GYM_STATE
    ("petalburg_woods", Var(0x4098, 1)), // VAR_PETALBURG_WOODS_STATE: the grunt is beaten
    ("rustboro_city", Town(3, 0x879)),
    (BADGES[0], Badge(0)),
    ("dewford_town", Town(11, 0x871)),
    (BADGES[1], Badge(1)),
    ("slateport_city", Town(1, 0x877)),
    ("mauville_city", Town(2, 0x878)),
    (BADGES[2], Badge(2)),
    ("verdanturf_town", Town(14, 0x874)),
    ("fallarbor_town", Town(13, 0x873)),
    ("lavaridge_town", Town(12, 0x872)),
    (BADGES[3], Badge(3)),
    (BADGES[4], Badge(4)),
    ("fortree_city", Town(4, 0x87A)),
    (BADGES[5], Badge(5)),
    ("lilycove_city", Town(5, 0x87B)),
    ("mossdeep_city", Town(6, 0x87C)),
    (BADGES[6], Badge(6)),
    ("sootopolis_city", Town(7, 0x87D)),
    ("pacifidlog_town", Town(15, 0x875)),
    (BADGES[7], Badge(7)),
    ("ever_grande_city", Town(8, 0x87E)),
    ("champion", Flag(0x864)), // FLAG_SYS_GAME_CLEAR
];

impl Snapshot<'_> {
    pub fn save_block(&self) -> u32 {
        self.m.u32(self.at.save_block_1)
    }

    pub fn flag(&self, flag: u16) -> bool {
        let flags = self.save_block().wrapping_add(self.engine.save.flags);
        self.m.u8(flags.wrapping_add(u32::from(flag / 8))) >> (flag % 8) & 1 != 0
    }

    pub fn var(&self, var: u16) -> u16 {
        let vars = self.save_block().wrapping_add(self.engine.save.vars);
        self.m.u16(vars.wrapping_add((u32::from(var) - FIRST_VAR) * 2))
    }

    /// The key that money and item counts are stored under.
    pub fn encryption_key(&self) -> u32 {
        self.m
            .pointer(self.at.save_block_2)
            .map_or(0, |block| self.m.u32(block + self.engine.save.encryption_key))
    }

    /// Whether the save blocks hold a game in progress. They are moved and encrypted anew while a
    /// screen loads, and hold an old game at the title.
    pub fn playing(&self) -> bool {
        self.m.u8(self.at.play_clock) != 0
            && self.m.pointer(self.at.save_block_1).is_some()
            && !self.loading()
    }

    fn badge(&self, index: u16) -> bool {
        self.flag(self.engine.save.first_badge + index)
    }

    pub fn reached(&self) -> Option<Vec<&'static str>> {
        let holds = |proof: Proof| match proof {
            Playing => true,
            Starter => {
                self.flag(self.engine.save.has_starter)
                    && self.m.u32(self.at.party + 4) | self.m.u32(self.at.party) != 0
            }
            Flag(flag) | Town(_, flag) => self.flag(flag),
            Var(var, least) => self.var(var) >= least,
            Badge(index) => self.badge(index),
        };
        let reached = self.engine.milestones.iter().filter(|&&(_, proof)| holds(proof));
        self.playing().then(|| reached.map(|&(id, _)| id).collect())
    }

    pub fn visited_towns(&self) -> Vec<MapKey> {
        let visited = |&(_, proof)| match proof {
            Town(map, flag) if self.flag(flag) => Some(MapKey(map)),
            _ => None,
        };
        self.engine.milestones.iter().filter_map(visited).collect()
    }

    pub fn trainer(&self) -> Option<Trainer> {
        let block = self.m.pointer(self.at.save_block_2).filter(|_| self.playing())?;
        Some(Trainer {
            name: self.name(block, 7),
            gender: ["boy", "girl"].get(usize::from(self.m.u8(block + 8))).copied(),
            money: self.m.u32(self.save_block() + self.engine.save.money) ^ self.encryption_key(),
            badges: (0..8).filter(|&index| self.badge(index)).count() as u8,
        })
    }
}
