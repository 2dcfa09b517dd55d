//! Story flags and variables, and the milestones that they show.

use super::Snapshot;
use super::engines::Block;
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
    All(&'static [Proof]),
    Any(&'static [Proof]),
}

use Proof::{All, Any, Badge, Flag, Playing, Starter, Town, Var};

/// `FLAG_SYS_GAME_CLEAR`. The League forgets its own flags after a win, and after a loss.
const KANTO_CLEAR: Proof = Flag(0x82C);
const HOENN_CLEAR: Proof = Flag(0x864);
const EARLY_HOENN_CLEAR: Proof = Flag(0x804);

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
    ("fossil", Flag(0x232)),
    ("cerulean_city", Town(0x303, 0x893)),
    ("cerulean_rival", Var(0x4052, 1)),
    ("nugget_bridge", Var(0x406B, 1)),
    ("helped_bill", Flag(0x233)),
    ("ss_ticket", Flag(0x234)),
    (BADGES[1], Badge(1)),
    ("cerulean_rocket", Var(0x407D, 1)),
    ("vermilion_city", Town(0x305, 0x895)),
    ("bike_voucher", Flag(0x241)),
    ("hm_cut", Flag(0x237)),
    ("vermilion_switches", Flag(0x264)),
    (BADGES[2], Badge(2)),
    ("bicycle", Flag(0x271)),
    ("hm_flash", Flag(0x23B)),
    ("lavender_town", Town(0x304, 0x894)),
    ("celadon_city", Town(0x306, 0x896)),
    ("tea", Flag(0x2A6)),
    ("hm_fly", Flag(0x238)),
    (BADGES[3], Badge(3)),
    ("rocket_hideout", Flag(0x26D)),
    ("lift_key", Flag(0x2A5)),
    ("hideout_giovanni", Flag(0x38)), // FLAG_HIDE_HIDEOUT_GIOVANNI
    ("silph_scope", All(&[Flag(0x38), Flag(0x37)])), // It is hidden until he has gone, too
    ("tower_rival", Var(0x405D, 1)),
    ("tower_ghost", Var(0x4059, 1)),
    ("rescued_fuji", Flag(0x23C)),
    ("poke_flute", Flag(0x23D)),
    ("route_12_snorlax", Flag(0x54)),
    ("route_16_snorlax", Flag(0x80)),
    ("fuchsia_city", Town(0x307, 0x897)),
    ("gold_teeth", Flag(0x189)),
    ("hm_surf", Flag(0x239)),
    ("hm_strength", Flag(0x23A)),
    (BADGES[4], Badge(4)),
    ("saffron_guards", Var(0x4062, 1)),
    ("saffron_city", Town(0x30A, 0x89A)),
    ("card_key", Flag(0x192)),
    ("silph_rival", Var(0x405C, 1)),
    ("silph_giovanni", Var(0x4060, 1)),
    ("master_ball", Flag(0x250)),
    (BADGES[5], Badge(5)),
    ("cinnabar_island", Town(0x308, 0x898)),
    ("secret_key", Flag(0x1A8)),
    (BADGES[6], Badge(6)),
    ("one_island", Town(0x30C, 0x89B)),
    ("hm_rock_smash", Flag(0x2EF)),
    ("two_island", Town(0x30D, 0x89C)),
    ("three_island", Town(0x30E, 0x89D)),
    ("rescued_lostelle", Flag(0x2A3)),
    (BADGES[7], Badge(7)),
    ("route_22_rival", Var(0x4054, 4)),
    ("indigo_plateau", Town(0x309, 0x899)),
    ("lorelei", Any(&[Flag(0x4B8), KANTO_CLEAR])),
    ("bruno", Any(&[Flag(0x4B9), KANTO_CLEAR])),
    ("agatha", Any(&[Flag(0x4BA), KANTO_CLEAR])),
    ("lance", Any(&[Flag(0x4BB), KANTO_CLEAR])),
    ("champion", KANTO_CLEAR),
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
    ("hm_cut", Flag(0x89)),
    ("devon_goods", Flag(0x8F)),
    ("pokenav", Flag(0xBC)),
    ("match_call", Var(0x405A, 7)), // VAR_RUSTBORO_CITY_STATE
    ("dewford_town", Town(11, 0x871)),
    (BADGES[1], Badge(1)),
    ("hm_flash", Flag(0x6D)),
    ("delivered_letter", Flag(0xBD)),
    ("slateport_city", Town(1, 0x877)),
    ("met_dock", Flag(0x94)),
    ("delivered_goods", Flag(0x95)),
    ("route_110_rival", Var(0x4069, 1)),
    ("mauville_city", Town(2, 0x878)),
    ("hm_rock_smash", Flag(0x6B)),
    ("bicycle", Flag(0x5A)),
    ("mauville_wally", Flag(0xBE)),
    (BADGES[2], Badge(2)),
    ("verdanturf_town", Town(14, 0x874)),
    ("hm_strength", Flag(0x6A)),
    ("fallarbor_town", Town(13, 0x873)),
    ("meteor_falls", Var(0x40BF, 1)),
    ("mt_chimney", Flag(0x8B)),
    ("meteorite", Flag(0x73)),
    ("lavaridge_town", Town(12, 0x872)),
    (BADGES[3], Badge(3)),
    ("go_goggles", Flag(0xDD)),
    (BADGES[4], Badge(4)),
    ("hm_surf", Flag(0x7A)),
    ("weather_institute", Var(0x40B3, 1)),
    ("hm_fly", Flag(0x6E)),
    ("fortree_city", Town(4, 0x87A)),
    ("devon_scope", Flag(0x11D)),
    ("fortree_kecleon", Flag(0x127)),
    (BADGES[5], Badge(5)),
    ("lilycove_city", Town(5, 0x87B)),
    ("magma_emblem", Flag(0xD4)), // FLAG_RECEIVED_RED_OR_BLUE_ORB
    ("magma_hideout", Flag(0x6F)),
    ("submarine_stolen", Var(0x40A0, 2)), // VAR_SLATEPORT_HARBOR_STATE
    ("aqua_hideout", Flag(0x70)),
    ("mossdeep_city", Town(6, 0x87C)),
    (BADGES[6], Badge(6)),
    ("space_center", Var(0x409F, 3)),
    ("hm_dive", Flag(0x7B)),
    ("seafloor_cavern", Flag(0x81)),
    ("sootopolis_city", Town(7, 0x87D)),
    ("sootopolis_clash", Var(0x405E, 2)), // VAR_SOOTOPOLIS_CITY_STATE
    ("cave_of_origin", Flag(0x133)),
    ("met_wallace", Flag(0x137)),
    ("pacifidlog_town", Town(15, 0x875)),
    ("sky_pillar", Var(0x405E, 4)),
    ("woke_rayquaza", Var(0x405E, 5)),
    ("sootopolis_calmed", Var(0x40CA, 2)), // VAR_SKY_PILLAR_STATE
    ("leaders_left", Flag(0x9E)),
    ("hm_waterfall", Flag(0x138)),
    (BADGES[7], Badge(7)),
    ("ever_grande_city", Town(8, 0x87E)),
    ("victory_road_wally", Flag(0x7E)),
    ("pokemon_league", Flag(0x8B4)),
    ("sidney", Any(&[Flag(0x4FB), HOENN_CLEAR])),
    ("phoebe", Any(&[Flag(0x4FC), HOENN_CLEAR])),
    ("glacia", Any(&[Flag(0x4FD), HOENN_CLEAR])),
    ("drake", Any(&[Flag(0x4FE), HOENN_CLEAR])),
    ("champion", HOENN_CLEAR),
];

/// Ruby and Sapphire.
pub const EARLY_HOENN: &[(&str, Proof)] = &[
    ("new_game", Playing),
    ("littleroot_town", Town(9, 0x80F)),
    ("clock_set", Flag(0x51)),
    ("met_rival", Var(0x4050, 1)),
    ("starter", Starter),
    ("oldale_town", Town(10, 0x810)),
    ("rival_battle", Flag(0x82)),
    ("pokedex", Flag(0x801)),
    ("petalburg_city", Town(0, 0x816)),
    ("met_norman", Var(0x4085, 2)),
    ("petalburg_woods", Var(0x4098, 1)),
    ("rustboro_city", Town(3, 0x819)),
    (BADGES[0], Badge(0)),
    ("hm_cut", Flag(0x89)),
    ("devon_goods", Flag(0x8F)),
    ("pokenav", Flag(0xBC)),
    ("dewford_town", Town(11, 0x811)),
    (BADGES[1], Badge(1)),
    ("hm_flash", Flag(0x6D)),
    ("delivered_letter", Flag(0xBD)),
    ("slateport_city", Town(1, 0x817)),
    ("met_dock", Flag(0x94)),
    ("delivered_goods", Flag(0x95)),
    ("route_110_rival", Var(0x4069, 1)),
    ("mauville_city", Town(2, 0x818)),
    ("hm_rock_smash", Flag(0x6B)),
    ("bicycle", Flag(0x5A)),
    ("mauville_wally", Flag(0xBE)),
    (BADGES[2], Badge(2)),
    ("verdanturf_town", Town(14, 0x814)),
    ("hm_strength", Flag(0x6A)),
    ("fallarbor_town", Town(13, 0x813)),
    ("meteor_falls", Var(0x40BF, 1)),
    ("mt_chimney", Flag(0x8B)),
    ("meteorite", Flag(0x73)),
    ("lavaridge_town", Town(12, 0x812)),
    (BADGES[3], Badge(3)),
    ("go_goggles", Flag(0xDD)),
    (BADGES[4], Badge(4)),
    ("hm_surf", Flag(0x7A)),
    ("weather_institute", Var(0x40B3, 1)),
    ("hm_fly", Flag(0x6E)),
    ("fortree_city", Town(4, 0x81A)),
    ("devon_scope", Flag(0x11D)),
    ("fortree_kecleon", Flag(0x127)),
    (BADGES[5], Badge(5)),
    ("lilycove_city", Town(5, 0x81B)),
    ("mt_pyre", Flag(0xD4)),
    ("submarine_stolen", Var(0x40A0, 2)),
    ("team_hideout", Flag(0x70)),
    ("mossdeep_city", Town(6, 0x81C)),
    (BADGES[6], Badge(6)),
    ("hm_dive", Flag(0x7B)),
    ("seafloor_cavern", Flag(0x81)),
    ("sootopolis_city", Town(7, 0x81D)),
    ("cave_of_origin", Flag(0x71)), // FLAG_LEGENDARY_BATTLE_COMPLETED
    ("pacifidlog_town", Town(15, 0x815)),
    (BADGES[7], Badge(7)),
    ("ever_grande_city", Town(8, 0x81E)),
    ("victory_road_wally", Flag(0x7E)),
    ("pokemon_league", Flag(0x854)),
    ("sidney", Any(&[Flag(0x4DD), EARLY_HOENN_CLEAR])),
    ("phoebe", Any(&[Flag(0x4DE), EARLY_HOENN_CLEAR])),
    ("glacia", Any(&[Flag(0x4DF), EARLY_HOENN_CLEAR])),
    ("drake", Any(&[Flag(0x4E0), EARLY_HOENN_CLEAR])),
    ("champion", EARLY_HOENN_CLEAR),
];

impl Snapshot<'_> {
    pub fn save_block(&self) -> u32 {
        self.find(Block::Save1).unwrap_or(0)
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
        let place = self.find(Block::Save2).zip(self.engine.save.encryption_key);
        place.map_or(0, |(block, offset)| self.m.u32(block + offset))
    }

    /// Whether the save blocks hold a game in progress. They are moved and encrypted anew while a
    /// screen loads, and hold an old game at the title.
    pub fn playing(&self) -> bool {
        self.m.u8(self.at.play_clock) != 0 && self.find(Block::Save1).is_some() && !self.loading()
    }

    fn badge(&self, index: u16) -> bool {
        self.flag(self.engine.save.first_badge + index)
    }

    fn holds(&self, proof: Proof) -> bool {
        match proof {
            Playing => true,
            Starter => {
                self.flag(self.engine.save.has_starter)
                    && self.m.u32(self.at.party + 4) | self.m.u32(self.at.party) != 0
            }
            Flag(flag) | Town(_, flag) => self.flag(flag),
            Var(var, least) => self.var(var) >= least,
            Badge(index) => self.badge(index),
            All(proofs) => proofs.iter().all(|&proof| self.holds(proof)),
            Any(proofs) => proofs.iter().any(|&proof| self.holds(proof)),
        }
    }

    pub fn reached(&self) -> Option<Vec<&'static str>> {
        let reached = self.engine.milestones.iter().filter(|&&(_, proof)| self.holds(proof));
        self.playing().then(|| reached.map(|&(id, _)| id).collect())
    }

    pub fn visited_towns(&self) -> Vec<MapKey> {
        let visited = |&(_, proof)| match proof {
            Town(map, flag) if self.flag(flag) => Some(MapKey(map)),
            _ => None,
        };
        self.engine.milestones.iter().filter_map(visited).collect()
    }

    /// 0 for a boy, and 1 for a girl.
    pub fn gender(&self) -> u8 {
        self.find(Block::Save2).map_or(0, |block| self.m.u8(block + 8))
    }

    pub fn trainer(&self) -> Option<Trainer> {
        let block = self.find(Block::Save2).filter(|_| self.playing())?;
        Some(Trainer {
            name: self.name(block, 7),
            gender: ["boy", "girl"].get(usize::from(self.gender())).copied(),
            money: self.m.u32(self.save_block() + self.engine.save.money) ^ self.encryption_key(),
            badges: (0..8).filter(|&index| self.badge(index)).count() as u8,
        })
    }
}
