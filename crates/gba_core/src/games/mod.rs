//! Pure decoders: memory in, typed views out.

pub mod art;
pub mod atlas;
pub mod fixtures;
pub mod gen3;
pub mod hidden;
pub mod ids;
pub mod map;
pub mod menu;
pub mod minimap;
pub mod movement;
pub mod overworld;
mod practice;
pub mod scene;
pub mod team;

use gba_schema::Model;
use serde::Serialize;

use crate::editions::Edition;
use crate::emulator::Cartridge;
use crate::memory::Memory;
use fixtures::Occupant;
use map::{FieldMoves, Map, MapKey, Place, Player};
use menu::{Entry, Keyboard, Menu};
use overworld::{Overworld, Safari};
use scene::{Dialog, Scene};
use team::{Bag, Battle, Party, Phase, Storage, Trainer};

/// The decoders of one cartridge. Each gives `None` where its view does not apply or cannot be
/// trusted, and none may panic or hang on any memory.
pub trait Game: hidden::Hidden + art::Art + Send + Sync {
    /// Who owns the screen. Actions call this on every frame.
    fn scene(&self, m: &Memory) -> Scene;
    /// The frame ended while the game was in the middle of an update, as it does when it has much
    /// to draw or load. It reads no input then, and its memory is half old and half new.
    fn lagging(&self, _m: &Memory) -> bool {
        false
    }
    /// The text box on screen. Actions call this on every frame of a conversation.
    fn dialog(&self, m: &Memory) -> Option<Dialog>;
    /// The menu that takes input now. The naming screen is [`Self::keyboard`] instead.
    fn menu(&self, m: &Memory) -> Option<Menu>;
    fn keyboard(&self, m: &Memory) -> Option<Keyboard>;

    /// The player, while the map is on screen (under a text box or a small menu too).
    fn player(&self, m: &Memory) -> Option<Player>;
    /// Any map: the current one as it stands, another as it would on entering it.
    fn map(&self, m: &Memory, key: MapKey) -> Option<Map>;
    /// The current map's occupants alone. Walks call this on every step.
    fn occupants(&self, m: &Memory) -> Vec<Occupant>;
    fn field_moves(&self, _m: &Memory) -> FieldMoves {
        FieldMoves::empty()
    }
    /// The player rolls downhill unless B is held. Actions call this on every frame.
    fn rolling(&self, _m: &Memory) -> bool {
        false
    }
    /// What is on screen ends by itself, however long it is: the credits, say.
    fn shows_film(&self, _m: &Memory) -> bool {
        false
    }
    fn safari(&self, _m: &Memory) -> Option<Safari> {
        None
    }
    /// The entries that the map for Fly would have.
    fn landings(&self, _m: &Memory) -> Vec<Entry> {
        Vec::new()
    }
    fn place(&self, m: &Memory, key: MapKey) -> Place;
    /// The maps that the game itself remembers as visited.
    fn visited(&self, m: &Memory) -> Vec<MapKey>;

    fn party(&self, m: &Memory) -> Option<Party>;
    fn bag(&self, m: &Memory) -> Option<Bag>;
    fn storage(&self, _m: &Memory) -> Option<Storage> {
        None
    }
    /// The item that has to be opened to reach this pocket, if the bag does not show it itself.
    fn container(&self, _m: &Memory, _pocket: &str) -> Option<String> {
        None
    }
    /// The battle, from when both sides are known until the field returns, also while its bag
    /// or party menu is open.
    fn battle(&self, m: &Memory) -> Option<Battle>;
    /// The phase of `battle`, but `Resolving` until it is over. It is asked on every frame.
    fn battle_outcome(&self, m: &Memory) -> Option<Phase> {
        self.battle(m).map(|it| if it.phase.is_over() { it.phase } else { Phase::Resolving })
    }
    fn trainer(&self, m: &Memory) -> Option<Trainer>;

    /// The ids of all this game's milestones, in story order.
    fn milestones(&self) -> Vec<&'static str>;
    /// The milestones that the game's own flags show as reached.
    fn reached(&self, m: &Memory) -> Option<Vec<&'static str>>;

    /// The address of the game's 32-bit random state.
    fn random_state(&self) -> u32;
    /// True while the game gathers entropy. It has reseeded itself when this turns false.
    fn gathering_entropy(&self, m: &Memory) -> bool;
}

/// A cartridge that is decoded.
pub struct Profile {
    /// Such as `firered` or `practice`.
    pub game_id: &'static str,
    pub title: String,
    pub region: &'static str,
    /// The edition that it is, or is a hack of. The practice cartridge has none.
    pub edition: Option<&'static Edition>,
    /// It is not that edition's image, but has its code and variables in place.
    pub modified: bool,
    pub game: Box<dyn Game>,
}

/// The profile of the cartridge with this SHA-1.
pub fn recognise(sha1: &[u8; 20]) -> Option<Profile> {
    practice::recognise(sha1).or_else(|| gen3::recognise(sha1))
}

/// A cartridge's profile, by its symbol file if it brings one.
pub fn identify(cartridge: &Cartridge, symbols: Option<&str>) -> Result<Option<Profile>, String> {
    match symbols {
        Some(symbols) => gen3::with_symbols(cartridge.bytes(), symbols).map(Some),
        None => {
            Ok(recognise(&cartridge.sha1()).or_else(|| gen3::modified(cartridge.bytes()).ok()?))
        }
    }
}

/// Everything decoded at one frame.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Model)]
pub struct Observation {
    pub frame: u64,
    pub scene: Scene,
    pub overworld: Option<Overworld>,
    pub dialog: Option<Dialog>,
    pub menu: Option<Menu>,
    pub party: Option<Party>,
    pub bag: Option<Bag>,
    pub battle: Option<Battle>,
    pub trainer: Option<Trainer>,
    pub milestones: Option<Vec<&'static str>>,
}

impl Observation {
    pub fn of(game: &dyn Game, m: &Memory, frame: u64) -> Self {
        Self {
            frame,
            scene: game.scene(m),
            overworld: Overworld::of(game, m),
            dialog: game.dialog(m),
            menu: game.keyboard(m).map(Menu::from).or_else(|| game.menu(m)),
            party: game.party(m),
            bag: game.bag(m),
            battle: game.battle(m),
            trainer: game.trainer(m),
            milestones: game.reached(m),
        }
    }
}
