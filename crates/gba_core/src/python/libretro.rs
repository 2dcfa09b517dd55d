//! `_core.Libretro`.

use std::ffi::CString;
use std::path::PathBuf;

use pyo3::prelude::*;

use super::ClankieError;
use super::emulator::button;
use crate::libretro::{Core, Error};

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        ClankieError::new_err(format!("cannot use the libretro core: {error}"))
    }
}

#[pyclass(name = "Libretro", module = "clankie._core")]
pub struct PyLibretro(Core);

#[pymethods]
impl PyLibretro {
    #[new]
    #[allow(clippy::needless_pass_by_value)]
    fn new(core: PathBuf, cartridge: PathBuf) -> PyResult<Self> {
        let name = CString::new(cartridge.as_os_str().as_encoded_bytes())?;
        Ok(Self(Core::open(&core, &name, std::fs::read(&cartridge)?)?))
    }

    fn run(&mut self, frames: u32, buttons: Vec<String>) -> PyResult<()> {
        let buttons = buttons.into_iter().map(|name| button(&name)).collect::<PyResult<_>>()?;
        self.0.run(frames, buttons);
        Ok(())
    }

    fn picture(&self) -> Vec<u8> {
        self.0.picture()
    }

    fn restart(&mut self, save: &[u8]) -> PyResult<()> {
        Ok(self.0.restart(save)?)
    }

    fn save_state(&mut self) -> PyResult<Vec<u8>> {
        Ok(self.0.save_state()?)
    }

    fn load_state(&mut self, state: &[u8]) -> PyResult<()> {
        Ok(self.0.load_state(state)?)
    }
}
