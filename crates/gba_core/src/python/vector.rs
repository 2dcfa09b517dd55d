//! `_core.Stepper`.

use numpy::{PyArray1, PyArrayDyn, PyArrayMethods};
use pyo3::prelude::*;

use super::ClankieError;
use super::emulator::{PyEmulator, button};
use crate::buttons::Buttons;
use crate::vector::{Lens, Stepper, Stride};

#[derive(FromPyObject)]
enum LensArgument {
    Screen(usize, usize, bool),
    Memory(Vec<(u32, usize)>),
}

#[pyclass(name = "Stepper", module = "clankie._core", frozen)]
pub struct PyStepper {
    emulators: Vec<Py<PyEmulator>>,
    actions: Vec<Buttons>,
    stepper: Stepper,
}

#[pymethods]
impl PyStepper {
    #[new]
    fn new(
        emulators: Vec<Py<PyEmulator>>,
        actions: Vec<Vec<String>>,
        stride: (u32, u32, bool),
        lens: LensArgument,
        threads: usize,
    ) -> PyResult<Self> {
        let chord = |names: Vec<String>| names.iter().map(|name| button(name)).collect();
        let actions = actions.into_iter().map(chord).collect::<PyResult<_>>()?;
        let lens = match lens {
            LensArgument::Screen(height, width, grey) => Lens::Screen { height, width, grey },
            LensArgument::Memory(stretches) => Lens::Memory(stretches),
        };
        let (frames, hold, draw) = stride;
        let stepper = Stepper::new(Stride { frames, hold, draw }, lens, threads)
            .map_err(|error| ClankieError::new_err(format!("cannot start threads: {error}")))?;
        Ok(Self { emulators, actions, stepper })
    }

    /// Takes an index into the actions for each emulator, or `None` to leave it as it is.
    fn step<'py>(
        &self,
        py: Python<'py>,
        choices: Vec<Option<usize>>,
    ) -> PyResult<Bound<'py, PyArrayDyn<u8>>> {
        let orders: Vec<_> = (self.emulators.iter().zip(choices))
            .map(|(emulator, choice)| (&emulator.get().0, choice.map(|index| self.actions[index])))
            .collect();
        let mut shape = self.stepper.lens().shape();
        shape.insert(0, orders.len());
        let mut batch = vec![0; shape.iter().product()];
        py.detach(|| self.stepper.step(&orders, &mut batch))?;
        PyArray1::from_vec(py, batch).reshape(shape)
    }
}
