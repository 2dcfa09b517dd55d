//! `_core.Stepper`.

use std::sync::{Mutex, MutexGuard, PoisonError};

use numpy::{PyArray1, PyArray2, PyArrayDyn, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::sync::MutexExt;

use super::ClankieError;
use super::decoder::PyDecoder;
use super::emulator::{PyEmulator, button};
use super::forking::detached;
use crate::buttons::Buttons;
use crate::vector::{Decoding, Discoveries, Lens, Reading, Stepper, Stride, Task};

#[derive(FromPyObject)]
enum LensArgument {
    Screen(usize, usize, bool),
    Memory(Vec<(u32, usize)>),
    Visited(usize),
}

/// A batch for each lens, and the readings if the game is decoded.
type Batches<'py> = (Vec<Bound<'py, PyArrayDyn<u8>>>, Option<Bound<'py, PyArray2<i64>>>);

#[pyclass(name = "Stepper", module = "clankie._core", frozen)]
pub struct PyStepper {
    emulators: Vec<Py<PyEmulator>>,
    actions: Vec<Buttons>,
    stepper: Stepper,
    decoder: Option<Py<PyDecoder>>,
    discoveries: Mutex<Vec<Discoveries>>,
}

impl PyStepper {
    fn discoveries(&self, py: Python) -> MutexGuard<'_, Vec<Discoveries>> {
        self.discoveries.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner)
    }
}

#[pymethods]
impl PyStepper {
    #[new]
    fn new(
        emulators: Vec<Py<PyEmulator>>,
        actions: Vec<Vec<String>>,
        stride: (u32, u32, bool),
        lenses: Vec<LensArgument>,
        decoder: Option<Py<PyDecoder>>,
        threads: usize,
    ) -> PyResult<Self> {
        let chord = |names: Vec<String>| names.iter().map(|name| button(name)).collect();
        let actions = actions.into_iter().map(chord).collect::<PyResult<_>>()?;
        let lenses = lenses.into_iter().map(|lens| match lens {
            LensArgument::Screen(height, width, grey) => Lens::Screen { height, width, grey },
            LensArgument::Memory(stretches) => Lens::Memory(stretches),
            LensArgument::Visited(side) => Lens::Visited(side),
        });
        let (frames, hold, draw) = stride;
        let stepper = Stepper::new(Stride { frames, hold, draw }, lenses.collect(), threads)
            .map_err(|error| ClankieError::new_err(format!("cannot start threads: {error}")))?;
        let discoveries = Mutex::new(emulators.iter().map(|_| Discoveries::default()).collect());
        Ok(Self { emulators, actions, stepper, decoder, discoveries })
    }

    /// Takes an index into the actions for each emulator, or `None` to leave it as it is.
    fn step<'py>(&self, py: Python<'py>, choices: Vec<Option<usize>>) -> PyResult<Batches<'py>> {
        let count = self.emulators.len();
        let game = self.decoder.as_ref().map(|decoder| decoder.get().game());
        let shapes: Vec<_> = (self.stepper.lenses().iter())
            .map(|lens| [vec![count], lens.shape()].concat())
            .collect();
        let mut batches: Vec<Vec<u8>> =
            shapes.iter().map(|shape| vec![0; shape.iter().product()]).collect();
        let mut readings = vec![Reading::default(); count];
        let mut rows: Vec<_> = (batches.iter_mut())
            .map(|batch| (batch.len() / count, batch))
            .map(|(size, batch)| batch.chunks_mut(size))
            .collect();
        let mut discoveries = self.discoveries(py);
        let tasks = (self.emulators.iter().zip(choices))
            .zip(discoveries.iter_mut().zip(&mut readings))
            .map(|((emulator, choice), (discoveries, reading))| Task {
                emulator: &emulator.get().emulator,
                buttons: choice.map(|index| self.actions[index]),
                rows: rows.iter_mut().filter_map(Iterator::next).collect(),
                decoding: game.map(|game| Decoding { game, discoveries, reading }),
            })
            .collect();
        detached(py, || self.stepper.step(tasks))?;
        let batches = (batches.into_iter().zip(shapes))
            .map(|(batch, shape)| PyArray1::from_vec(py, batch).reshape(shape));
        let shape = [count, Reading::default().len()];
        let readings =
            game.map(|_| PyArray1::from_vec(py, readings.into_flattened()).reshape(shape));
        Ok((batches.collect::<PyResult<_>>()?, readings.transpose()?))
    }

    /// Begins a new episode's discoveries.
    fn forget(&self, py: Python, index: usize) {
        self.discoveries(py)[index] = Discoveries::default();
    }

    fn save_discoveries(&self, py: Python) -> Vec<u8> {
        serde_json::to_vec(&*self.discoveries(py)).expect("they are lists of numbers")
    }

    fn load_discoveries(&self, py: Python, saved: &[u8]) -> PyResult<()> {
        *self.discoveries(py) = serde_json::from_slice(saved)
            .map_err(|error| ClankieError::new_err(format!("not saved discoveries: {error}")))?;
        Ok(())
    }
}
