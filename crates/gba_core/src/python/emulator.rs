//! `_core.Cartridge` and `_core.Emulator`.

use std::fmt::Write;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::time::Duration;

use numpy::{PyArray1, PyArray2, PyArray3, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::sync::MutexExt;
use pyo3::types::PyBytes;

use super::ClankieError;
use super::forking::detached;
use crate::buttons::Buttons;
use crate::emulator::{self, Cartridge, Emulator, Engine, HEIGHT, Hit, Speed, WIDTH};

/// A long run looks for Ctrl-C this often.
const FRAMES_BETWEEN_SIGNALS: u32 = 256;
/// Between looks at whether another thread's long run has ended.
const PAUSE: Duration = Duration::from_millis(1);

type HitFields = (usize, u64, Option<u32>, u32, u32, [u32; 15]);

#[pyclass(name = "Cartridge", module = "clankie._core", frozen)]
pub struct PyCartridge(pub(super) Cartridge);

#[pymethods]
impl PyCartridge {
    #[new]
    fn new(py: Python, image: &[u8]) -> PyResult<Self> {
        Ok(Self(detached(py, || Cartridge::new(image))?))
    }

    #[getter]
    fn title(&self) -> String {
        self.0.title()
    }

    #[getter]
    fn code(&self) -> String {
        self.0.code()
    }

    #[getter]
    fn size(&self) -> usize {
        self.0.bytes().len()
    }

    #[getter]
    fn sha1(&self) -> String {
        hex(&self.0.sha1())
    }

    #[getter]
    fn sha256(&self) -> String {
        hex(&self.0.sha256())
    }

    fn __bytes__(&self) -> &[u8] {
        self.0.bytes()
    }

    fn __repr__(&self) -> String {
        format!("<Cartridge {} ({})>", self.title(), self.code())
    }
}

#[pyclass(name = "Emulator", module = "clankie._core", frozen)]
pub struct PyEmulator {
    pub(super) emulator: Mutex<Emulator>,
    /// Whose long run is under way. That lets go of `emulator` now and then, for signal handlers
    /// and `os.fork`, and other threads must not come in between. Locked only inside `emulator`.
    runner: Mutex<Option<Caller>>,
}

/// A process and its thread. A child process waits for none of its parent's.
type Caller = (u32, ThreadId);

fn caller() -> Caller {
    (std::process::id(), thread::current().id())
}

impl From<Emulator> for PyEmulator {
    fn from(emulator: Emulator) -> Self {
        Self { emulator: Mutex::new(emulator), runner: Mutex::new(None) }
    }
}

impl PyEmulator {
    /// Lends the emulator to `work`, with the GIL released.
    pub(super) fn with<T: Send>(
        &self,
        py: Python,
        mut work: impl FnOnce(&mut Emulator) -> T + Send,
    ) -> T {
        loop {
            let tried = detached(py, || {
                let mut emulator = self.emulator.lock().unwrap_or_else(PoisonError::into_inner);
                if self.is_taken() { Err(work) } else { Ok(work(&mut emulator)) }
            });
            match tried {
                Ok(done) => return done,
                Err(undone) => work = undone,
            }
            py.detach(|| thread::sleep(PAUSE));
        }
    }

    /// For work too brief to be worth releasing the GIL.
    pub(super) fn lock(&self, py: Python) -> MutexGuard<'_, Emulator> {
        loop {
            let emulator =
                self.emulator.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner);
            if !self.is_taken() {
                return emulator;
            }
            drop(emulator);
            py.detach(|| thread::sleep(PAUSE));
        }
    }

    fn runner(&self) -> MutexGuard<'_, Option<Caller>> {
        self.runner.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn is_taken(&self) -> bool {
        self.runner().is_some_and(|(process, thread)| {
            let (our_process, our_thread) = caller();
            process == our_process && thread != our_thread
        })
    }

    fn run_long(&self, py: Python, mut frames: u32, buttons: Buttons) -> PyResult<()> {
        let outer = self.with(py, |_| self.runner().replace(caller()));
        let mut calm = Ok(());
        while frames > FRAMES_BETWEEN_SIGNALS && calm.is_ok() {
            self.with(py, |emulator| emulator.run_unseen(FRAMES_BETWEEN_SIGNALS, buttons));
            frames -= FRAMES_BETWEEN_SIGNALS;
            calm = py.check_signals();
        }
        let finish = calm.is_ok();
        self.with(py, |emulator| {
            *self.runner() = outer;
            if finish {
                emulator.run(frames, buttons);
            }
        });
        calm
    }
}

#[pymethods]
impl PyEmulator {
    #[new]
    fn new(py: Python, cartridge: &PyCartridge, speed: &str) -> PyResult<Self> {
        let speed =
            choose("speed", speed, &[("turbo", Speed::Turbo), ("accurate", Speed::Accurate)])?;
        Ok(detached(py, || Emulator::new(cartridge.0.clone(), speed))?.into())
    }

    #[getter]
    fn cartridge(&self, py: Python) -> PyCartridge {
        PyCartridge(self.lock(py).cartridge().clone())
    }

    #[getter]
    fn speed(&self, py: Python) -> &'static str {
        match self.lock(py).speed() {
            Speed::Turbo => "turbo",
            Speed::Accurate => "accurate",
        }
    }

    #[getter]
    fn native_code_size(&self, py: Python) -> usize {
        self.lock(py).native_code_size()
    }

    fn set_engine(&self, py: Python, engine: &str) -> PyResult<()> {
        let engines = [
            ("native", Engine::Native),
            ("interpreter", Engine::Interpreter),
            ("stock", Engine::Stock),
        ];
        self.lock(py).set_engine(choose("engine", engine, &engines)?);
        Ok(())
    }

    #[getter]
    fn frame(&self, py: Python) -> u64 {
        self.lock(py).frame()
    }

    #[getter]
    fn revision(&self, py: Python) -> u64 {
        self.lock(py).revision()
    }

    #[getter]
    fn sample_rate(&self, py: Python) -> u32 {
        self.lock(py).sample_rate()
    }

    /// Runs one frame and draws nothing. `buttons` are bits, as in a result's `input`.
    fn tick(&self, py: Python, buttons: u16) {
        self.lock(py).run_unseen(1, Buttons::from_bits_truncate(buttons));
    }

    fn run(&self, py: Python, frames: u32, buttons: Vec<String>) -> PyResult<()> {
        let buttons = buttons.into_iter().map(|name| button(&name)).collect::<PyResult<_>>()?;
        if frames > FRAMES_BETWEEN_SIGNALS {
            return self.run_long(py, frames, buttons);
        }
        self.with(py, |emulator| emulator.run(frames, buttons));
        Ok(())
    }

    fn set_probes(&self, py: Python, probes: Vec<(u32, u32)>) {
        self.lock(py).probes().set(probes);
    }

    fn take_hits(&self, py: Python) -> (Vec<HitFields>, usize) {
        let (hits, dropped) = self.lock(py).probes().take();
        let fields =
            |it: Hit| (it.probe, it.frame, it.instruction, it.before, it.after, it.registers);
        (hits.into_iter().map(fields).collect(), dropped)
    }

    fn screen<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray3<u8>>> {
        PyArray1::from_slice(py, self.lock(py).screen()).reshape([HEIGHT, WIDTH, 3])
    }

    fn digest(&self, py: Python) -> String {
        format!("{:016x}", self.lock(py).digest())
    }

    fn state_digest(&self, py: Python) -> String {
        format!("{:016x}", self.with(py, Emulator::state_digest))
    }

    fn png(&self, py: Python) -> Vec<u8> {
        self.with(py, |emulator| emulator.png())
    }

    fn audio<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<i16>>> {
        let samples = self.lock(py).audio();
        let count = samples.len();
        PyArray1::from_vec(py, samples.into_flattened()).reshape([count, 2])
    }

    fn read<'py>(
        &self,
        py: Python<'py>,
        address: u32,
        length: usize,
    ) -> PyResult<Bound<'py, PyBytes>> {
        Ok(PyBytes::new(py, self.lock(py).read(address, length)?))
    }

    fn write(&self, py: Python, address: u32, data: &[u8]) -> PyResult<()> {
        Ok(self.lock(py).write(address, data)?)
    }

    fn save_state(&self, py: Python) -> Vec<u8> {
        self.with(py, Emulator::save_state)
    }

    fn save_raw_state(&self, py: Python) -> Vec<u8> {
        self.with(py, Emulator::save_raw_state)
    }

    fn load_state(&self, py: Python, state: &[u8]) -> PyResult<()> {
        Ok(self.with(py, |emulator| emulator.load_state(state))?)
    }

    fn load_save(&self, py: Python, save: &[u8]) -> PyResult<()> {
        Ok(self.lock(py).load_save(save)?)
    }

    fn save_memory(&self, py: Python) -> Vec<u8> {
        self.lock(py).save_memory().to_vec()
    }

    fn fork(&self, py: Python) -> PyResult<Self> {
        Ok(self.with(py, Emulator::fork)?.into())
    }
}

#[pyfunction]
pub fn encode_png(py: Python, rgb: &[u8]) -> PyResult<Vec<u8>> {
    let rgb = rgb.try_into().map_err(|_| ClankieError::new_err("not a picture of the screen"))?;
    Ok(detached(py, || emulator::encode_png(rgb)))
}

fn choose<T: Copy>(what: &str, name: &str, choices: &[(&str, T)]) -> PyResult<T> {
    let choice = choices.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
    choice.map(|&(_, value)| value).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|(known, _)| known.to_lowercase()).collect();
        ClankieError::new_err(format!("unknown {what} {name:?}: use one of {}", names.join(", ")))
    })
}

pub(super) fn button(name: &str) -> PyResult<Buttons> {
    let explain = || choose("button", name, &Buttons::all().iter_names().collect::<Vec<_>>());
    Buttons::named(name).map_or_else(explain, Ok)
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().fold(String::new(), |mut text, byte| {
        write!(text, "{byte:02x}").expect("a string takes every write");
        text
    })
}
