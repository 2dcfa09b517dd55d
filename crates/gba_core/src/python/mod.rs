//! The module `clankie._core`: glue, and no logic.

mod decoder;
mod emulator;
mod forking;
mod libretro;
mod session;
mod vector;

use pyo3::prelude::*;

pyo3::import_exception!(clankie.errors, ClankieError);

impl From<crate::emulator::Error> for PyErr {
    fn from(error: crate::emulator::Error) -> Self {
        ClankieError::new_err(error.to_string())
    }
}

#[pymodule]
fn _core(module: &Bound<PyModule>) -> PyResult<()> {
    forking::register(module.py())?;
    module.add("TIMING_VERSION", crate::emulator::TIMING_VERSION)?;
    module.add("MAX_CARTRIDGE_SIZE", crate::emulator::MAX_CARTRIDGE_SIZE)?;
    module.add("MAX_FILE_SIZE", crate::emulator::MAX_FILE_SIZE)?;
    module.add_function(wrap_pyfunction!(emulator::encode_png, module)?)?;
    module.add_function(wrap_pyfunction!(decoder::parse_symbols, module)?)?;
    module.add_class::<emulator::PyCartridge>()?;
    module.add_class::<emulator::PyEmulator>()?;
    module.add_class::<decoder::PyDecoder>()?;
    module.add_class::<libretro::PyLibretro>()?;
    module.add_class::<session::PySession>()?;
    module.add_class::<vector::PyStepper>()?;
    Ok(())
}
