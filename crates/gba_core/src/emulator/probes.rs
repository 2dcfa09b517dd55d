//! Watchpoints and breakpoints, which note what happened and let the game go on.

use std::cell::{Cell, RefCell};
use std::ffi::c_void;

/// Further hits are counted.
const MOST_HITS: usize = 10_000;

/// `struct Probe` in `shim/trace.c`.
#[repr(C)]
pub struct Probe {
    address: u32,
    size: u32,
    value: Cell<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hit {
    /// Its place in the list.
    pub probe: usize,
    pub frame: u64,
    /// The address of the instruction, or `None` for a DMA.
    pub instruction: Option<u32>,
    pub before: u32,
    pub after: u32,
    /// `r0` to `lr`.
    pub registers: [u32; 15],
}

#[derive(Default)]
pub struct Probes {
    list: Vec<Probe>,
    frame: u64,
    hits: RefCell<Vec<Hit>>,
    dropped: Cell<usize>,
}

/// `struct Trace` in `shim/machine.h`.
#[repr(C)]
pub struct Trace(*const Probe, usize, *const c_void);

impl Probes {
    /// Each is an address and a size of 1, 2 or 4 bytes to watch, or 0 for a breakpoint.
    pub fn set(&mut self, probes: impl IntoIterator<Item = (u32, u32)>) {
        let probe =
            |(address, size): (u32, u32)| Probe { address, size: size.min(4), value: Cell::new(0) };
        self.list = probes.into_iter().map(probe).collect();
    }

    /// The hits since the last call, and how many more there were.
    pub fn take(&mut self) -> (Vec<Hit>, usize) {
        (self.hits.take(), self.dropped.take())
    }

    /// Valid until `self` is next used. `None` if nothing is set.
    pub(super) fn trace(&mut self, frame: u64) -> Option<Trace> {
        self.frame = frame;
        let log = std::ptr::from_ref(self).cast();
        (!self.list.is_empty()).then_some(Trace(self.list.as_ptr(), self.list.len(), log))
    }
}

#[unsafe(no_mangle)]
extern "C" fn clankie_note_hit(
    log: &Probes,
    probe: usize,
    pc: u32,
    before: u32,
    registers: &[u32; 15],
) {
    let mut hits = log.hits.borrow_mut();
    if hits.len() == MOST_HITS {
        return log.dropped.set(log.dropped.get() + 1);
    }
    let (instruction, after) = (Some(pc).filter(|&pc| pc != u32::MAX), log.list[probe].value.get());
    hits.push(Hit { probe, frame: log.frame, instruction, before, after, registers: *registers });
}
