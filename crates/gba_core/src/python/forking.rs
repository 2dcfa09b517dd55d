//! A child process inherits the locks of threads that it does not inherit. So `os.fork` waits
//! until no other thread is at work in this library.

use std::cell::Cell;
use std::sync::{PoisonError, RwLock, RwLockWriteGuard};

use pyo3::marker::Ungil;
use pyo3::prelude::*;
use pyo3::types::IntoPyDict;

static AT_WORK: RwLock<()> = RwLock::new(());

thread_local! {
    static FORKING: Cell<Option<RwLockWriteGuard<'static, ()>>> = const { Cell::new(None) };
}

/// Runs `work` without the GIL.
pub fn detached<T: Ungil>(py: Python, work: impl FnOnce() -> T + Send) -> T {
    py.detach(|| {
        let _working = AT_WORK.read().unwrap_or_else(PoisonError::into_inner);
        work()
    })
}

#[pyfunction]
fn before() {
    FORKING.set(Some(AT_WORK.write().unwrap_or_else(PoisonError::into_inner)));
}

#[pyfunction]
fn after() {
    FORKING.set(None);
}

/// Windows has no `fork`.
pub fn register(py: Python) -> PyResult<()> {
    if cfg!(unix) {
        let (before, after) = (wrap_pyfunction!(before, py)?, wrap_pyfunction!(after, py)?);
        let hooks = [("before", &before), ("after_in_parent", &after), ("after_in_child", &after)];
        py.import("os")?.call_method("register_at_fork", (), Some(&hooks.into_py_dict(py)?))?;
    }
    Ok(())
}
