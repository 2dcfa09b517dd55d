//! `_core.Session`. Views, actions and reports cross as JSON.

use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;
use pyo3::sync::MutexExt;
use serde::Serialize;

use super::ClankieError;
use super::emulator::PyEmulator;
use crate::actions::Session;
use crate::actions::catalogue::{Limits, Order};
use crate::games;

#[pyclass(name = "Session", module = "clankie._core", frozen)]
pub struct PySession {
    emulator: Py<PyEmulator>,
    session: Mutex<Session>,
}

impl PySession {
    fn lock(&self, py: Python) -> MutexGuard<'_, Session> {
        self.session.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner)
    }
}

#[pymethods]
impl PySession {
    #[new]
    fn new(
        py: Python,
        emulator: Py<PyEmulator>,
        seed: Option<u64>,
        symbols: Option<&str>,
    ) -> PyResult<Self> {
        let session = emulator.get().with(py, |emulator| {
            let profile = games::identify(emulator.cartridge(), symbols)?;
            Ok(Session::new(emulator, profile, seed))
        });
        let session = session.map_err(ClankieError::new_err::<String>)?;
        Ok(Self { emulator, session: Mutex::new(session) })
    }

    #[getter]
    fn game_id(&self, py: Python) -> Option<&'static str> {
        self.lock(py).profile().map(|profile| profile.game_id)
    }

    #[getter]
    fn title(&self, py: Python) -> Option<String> {
        self.lock(py).profile().map(|profile| profile.title.clone())
    }

    /// The title of the edition that a modified cartridge was made from.
    #[getter]
    fn base(&self, py: Python) -> Option<String> {
        Some(self.lock(py).profile().filter(|profile| profile.modified)?.edition?.title())
    }

    /// Why a cartridge whose header names a known game is not decoded.
    #[getter]
    fn why_undecoded(&self, py: Python) -> Option<String> {
        let check =
            || games::gen3::modified(self.emulator.get().lock(py).cartridge().bytes()).err();
        self.lock(py).profile().is_none().then(check)?
    }

    #[getter]
    fn region(&self, py: Python) -> Option<&'static str> {
        self.lock(py).profile().map(|profile| profile.region)
    }

    /// The group and number by which a commercial game knows the map on screen.
    fn map_numbers(&self, py: Python) -> Option<(u8, u8)> {
        let session = self.lock(py);
        let profile = session.profile().filter(|profile| profile.edition.is_some())?;
        let player = profile.game.player(&self.emulator.get().lock(py).memory())?;
        Some(player.map.0.to_be_bytes().into())
    }

    #[getter]
    fn milestones(&self, py: Python) -> Vec<&'static str> {
        self.lock(py).profile().map(|profile| profile.game.milestones()).unwrap_or_default()
    }

    fn opening_input(&self, py: Python) -> Vec<u8> {
        json(self.lock(py).opening_input())
    }

    fn memory(&self, py: Python) -> Vec<u8> {
        json(self.lock(py).routes())
    }

    fn remember(&self, py: Python, memory: &[u8]) -> PyResult<()> {
        let routes = serde_json::from_slice(memory)
            .map_err(|error| ClankieError::new_err(format!("not a route memory: {error}")))?;
        self.lock(py).remember(routes);
        Ok(())
    }

    fn reseed(&self, py: Python, seed: u64) {
        self.lock(py).reseed(&mut self.emulator.get().lock(py), seed);
    }

    fn idled(&self, py: Python, frames: u64) {
        self.lock(py).idled(frames);
    }

    fn observe(&self, py: Python) -> Vec<u8> {
        json(&self.lock(py).observe(&self.emulator.get().lock(py)))
    }

    fn chart(&self, py: Python, place: Option<&str>) -> PyResult<Vec<u8>> {
        let chart = self.lock(py).chart(&self.emulator.get().lock(py), place);
        chart.map(|chart| json(&chart)).map_err(|refusal| ClankieError::new_err(refusal.reason))
    }

    /// `null` where the game has no boxes, or none can be read now.
    fn boxes(&self, py: Python) -> Vec<u8> {
        let (session, emulator) = (self.lock(py), self.emulator.get().lock(py));
        let storage =
            session.profile().and_then(|profile| profile.game.storage(&emulator.memory()));
        json(&storage.map(|storage| storage.stored))
    }

    fn act(
        &self,
        py: Python,
        action: &[u8],
        max_inputs: u32,
        max_frames: u32,
    ) -> PyResult<Vec<u8>> {
        let action: Order = serde_json::from_slice(action)
            .map_err(|error| ClankieError::new_err(format!("not an action: {error}")))?;
        let session = &mut *self.lock(py);
        let limits = Limits { max_inputs, max_frames };
        Ok(self.emulator.get().with(py, |emulator| json(&session.act(emulator, &action, limits))))
    }
}

pub(super) fn json(value: &(impl Serialize + ?Sized)) -> Vec<u8> {
    serde_json::to_vec(value).expect("views have string keys and finite numbers")
}
