//! The five games: one set of decoders, over an edition's engine and symbols.
//!
//! Comments and names in backticks are the symbols of the pret decompilations.

mod addresses;
mod art;
mod bag;
mod battle;
mod cartridges;
mod dialog;
mod dry_run;
mod engines;
mod field;
mod fly;
mod focus;
mod fonts;
mod hearing;
mod hidden;
mod menus;
mod moves;
mod naming;
mod occupants;
mod party;
mod party_menu;
mod places;
mod pokenav;
mod progress;
mod roles;
mod scenery;
mod screens;
mod script;
mod storage;
mod terrain;
#[cfg(test)]
mod tests;
mod text;
mod vocabulary;
mod windows;

use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::FxHashMap;

pub use cartridges::{modified, recognise, with_symbols};

use super::Game;
use super::fixtures::Occupant;
use super::map::{FieldMoves, Map, MapKey, Place, Player};
use super::menu::{Entry, Keyboard, Menu};
use super::overworld::Safari;
use super::scene::{Dialog, Scene};
use super::team::{Bag, Battle, Party, Phase, Storage, Trainer};
use crate::editions::{Edition, Language, Names, Symbols};
use crate::memory::Memory;
use addresses::Addresses;
use engines::Engine;
use fonts::{FontSource, Fonts};
use roles::{Role, Roles, Screen};
use vocabulary::{Labels, Vocabulary};

struct Gen3 {
    language: Language,
    engine: &'static Engine,
    addresses: Addresses,
    roles: Roles,
    /// The symbols of maps and of sprites' graphics.
    maps: Names,
    sprites: Names,
    outlines: Mutex<FxHashMap<u32, Arc<scenery::Outline>>>,
    heard: Mutex<hearing::Heard>,
    font_sources: Vec<FontSource>,
    fonts: OnceLock<Fonts>,
    /// `None` in English, where a label gives its own id.
    labels: Option<Labels>,
    vocabulary: OnceLock<Vocabulary>,
}

/// A game at one instant. Each module adds the decoders of its part.
struct Snapshot<'a> {
    game: &'a Gen3,
    m: Memory<'a>,
    at: &'a Addresses,
    engine: &'static Engine,
    /// `None` for a screen that is not known.
    screen: Option<Screen>,
}

impl Gen3 {
    fn new(edition: &Edition, symbols: &Symbols) -> Self {
        Self {
            language: edition.language,
            engine: Engine::of(edition.version.engine),
            addresses: Addresses::find(symbols),
            roles: Roles::find(symbols, Engine::of(edition.version.engine).roles),
            maps: symbols.maps(),
            sprites: symbols.sprites(),
            outlines: Mutex::default(),
            heard: Mutex::default(),
            font_sources: FontSource::find(symbols),
            fonts: OnceLock::new(),
            labels: (edition.language != Language::English).then(|| Labels::find(symbols)),
            vocabulary: OnceLock::new(),
        }
    }

    fn look<'a>(&'a self, m: &Memory<'a>) -> Snapshot<'a> {
        let screen =
            self.roles.of(m.u32(self.addresses.main + 4)).iter().find_map(|role| match role {
                Role::Screen(screen) => Some(*screen),
                _ => None,
            });
        Snapshot { game: self, m: *m, at: &self.addresses, engine: self.engine, screen }
    }
}

impl<'a> Snapshot<'a> {
    /// The roles of the function that the pointer at `address` leads to.
    fn roles(&self, address: u32) -> &'a [Role] {
        self.game.roles.of(self.m.u32(address))
    }

    fn find(&self, block: engines::Block) -> Option<u32> {
        (self.engine.find)(self, block)
    }

    fn fonts(&self) -> &'a Fonts {
        self.game
            .fonts
            .get_or_init(|| Fonts::load(&self.m, &self.game.font_sources, self.game.language))
    }
}

impl Game for Gen3 {
    fn scene(&self, m: &Memory) -> Scene {
        self.look(m).scene()
    }

    fn lagging(&self, m: &Memory) -> bool {
        // The main loop clears this bit of `gMain.intrCheck` when it starts to wait for the next frame.
        m.u16(self.addresses.main + 0x1C) & 1 != 0
    }

    fn dialog(&self, m: &Memory) -> Option<Dialog> {
        self.look(m).dialog()
    }

    fn menu(&self, m: &Memory) -> Option<Menu> {
        let game = self.look(m);
        game.menu().map(|menu| game.with_ids(menu))
    }

    fn keyboard(&self, m: &Memory) -> Option<Keyboard> {
        self.look(m).keyboard()
    }

    fn player(&self, m: &Memory) -> Option<Player> {
        self.look(m).player()
    }

    fn map(&self, m: &Memory, key: MapKey) -> Option<Map> {
        self.look(m).map(key)
    }

    fn occupants(&self, m: &Memory) -> Vec<Occupant> {
        self.look(m).occupants()
    }

    fn field_moves(&self, m: &Memory) -> FieldMoves {
        self.look(m).field_moves()
    }

    fn rolling(&self, m: &Memory) -> bool {
        self.look(m).rolling()
    }

    fn shows_film(&self, m: &Memory) -> bool {
        self.look(m).screen == Some(roles::Screen::Film)
    }

    fn safari(&self, m: &Memory) -> Option<Safari> {
        self.look(m).safari()
    }

    fn landings(&self, m: &Memory) -> Vec<Entry> {
        self.look(m).landings().into_iter().map(|(entry, ..)| entry).collect()
    }

    fn storage(&self, m: &Memory) -> Option<Storage> {
        self.look(m).storage()
    }

    fn place(&self, m: &Memory, key: MapKey) -> Place {
        self.look(m).place(key)
    }

    fn visited(&self, m: &Memory) -> Vec<MapKey> {
        self.look(m).visited_towns()
    }

    fn party(&self, m: &Memory) -> Option<Party> {
        self.look(m).party()
    }

    fn bag(&self, m: &Memory) -> Option<Bag> {
        self.look(m).bag()
    }

    fn container(&self, m: &Memory, pocket: &str) -> Option<String> {
        self.look(m).container(pocket)
    }

    fn battle(&self, m: &Memory) -> Option<Battle> {
        self.look(m).battle()
    }

    fn battle_outcome(&self, m: &Memory) -> Option<Phase> {
        let now = self.look(m);
        now.battle_is_set_up().then(|| now.opponent(1))??;
        Some(now.outcome().unwrap_or(Phase::Resolving))
    }

    fn trainer(&self, m: &Memory) -> Option<Trainer> {
        self.look(m).trainer()
    }

    fn milestones(&self) -> Vec<&'static str> {
        self.engine.milestones.iter().map(|&(id, _)| id).collect()
    }

    fn reached(&self, m: &Memory) -> Option<Vec<&'static str>> {
        self.look(m).reached()
    }

    fn random_state(&self) -> u32 {
        self.addresses.random
    }

    fn gathering_entropy(&self, m: &Memory) -> bool {
        (self.engine.seeding)(&self.look(m))
    }
}
