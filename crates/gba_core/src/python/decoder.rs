//! `_core.Decoder`: what research reads of a game, apart from any session of play.

use pyo3::prelude::*;

use super::ClankieError;
use super::emulator::{PyCartridge, PyEmulator};
use super::session::json;
use crate::actions::Seeder;
use crate::editions::Symbols;
use crate::games::map::MapKey;
use crate::games::{self, Game, Profile};

/// A map's number, id, width and height, its neighbours' corners, and its doors.
type Outline = (u16, String, i32, i32, Vec<Link>, Vec<Link>);
/// Another map's number, and a tile in this one's coordinates.
type Link = (u16, i32, i32);

#[pyclass(name = "Decoder", module = "clankie._core", frozen)]
pub struct PyDecoder(Profile);

impl PyDecoder {
    pub(super) fn game(&self) -> &dyn Game {
        &*self.0.game
    }
}

#[pymethods]
impl PyDecoder {
    /// `None` for a cartridge that is not decoded.
    #[staticmethod]
    fn of(cartridge: &PyCartridge, symbols: Option<&str>) -> PyResult<Option<Self>> {
        Ok(games::identify(&cartridge.0, symbols).map_err(ClankieError::new_err)?.map(Self))
    }

    fn plant(&self, py: Python, emulator: &PyEmulator, seed: u64) {
        Seeder { game: self.game(), seed }.plant(&mut emulator.lock(py));
    }

    fn map_id(&self, py: Python, emulator: &PyEmulator, number: u16) -> String {
        self.game().place(&emulator.lock(py).memory(), MapKey(number)).id
    }

    /// The number of the player's map, and their tile.
    fn position(&self, py: Python, emulator: &PyEmulator) -> Option<(u16, i32, i32)> {
        let (game, emulator) = (self.game(), emulator.lock(py));
        let player =
            game.player(&emulator.memory()).filter(|_| !game.lagging(&emulator.memory()))?;
        Some((player.map.0, player.at.x, player.at.y))
    }

    fn maps(&self, py: Python, emulator: &PyEmulator) -> Vec<Outline> {
        let emulator = emulator.lock(py);
        let (game, m) = (self.game(), &emulator.memory());
        let outline = |key: MapKey| {
            let map = game.map(m, key)?;
            let seams = map.seams.iter().map(|seam| (seam.to.0, seam.origin.x, seam.origin.y));
            let doors = map.warps.iter().filter_map(|w| Some((w.to?.0.0, w.at.x, w.at.y)));
            let id = game.place(m, key).id;
            Some((key.0, id, map.width, map.height, seams.collect(), doors.collect()))
        };
        game.all_maps(m).into_iter().filter_map(outline).collect()
    }

    fn paint(&self, py: Python, emulator: &PyEmulator, number: u16) -> Option<Vec<u8>> {
        emulator.with(py, |emulator| self.game().paint(&emulator.memory(), MapKey(number)))
    }

    fn inspect(&self, py: Python, emulator: &PyEmulator) -> Vec<u8> {
        json(&self.game().inspect(&emulator.lock(py).memory()))
    }

    fn blocks(&self, py: Python, emulator: &PyEmulator) -> Vec<u8> {
        json(&self.game().blocks(&emulator.lock(py).memory()))
    }

    /// The few symbols that the decoders use, by address.
    fn symbols(&self) -> Vec<(u32, &'static str)> {
        self.0.edition.iter().flat_map(|edition| edition.symbols().sorted()).collect()
    }

    fn text(&self, encoded: &[u8]) -> String {
        self.game().text(encoded)
    }
}

/// The symbols in the text of a symbol file, by address.
#[pyfunction]
pub fn parse_symbols(text: &str) -> Vec<(u32, &str)> {
    Symbols::parse(text).sorted().into_iter().collect()
}
