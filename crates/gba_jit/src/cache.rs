//! The compiled code of one cartridge, which all its emulators share.

use std::io;
use std::sync::{PoisonError, RwLock, RwLockReadGuard};

use dynasmrt::cache_control::prepare_for_execution;
use memmap2::{Mmap, MmapMut};

use crate::backend::{Arm64, Backend, X64};
use crate::front::plan::Rom;
use crate::layout::Layout;
use crate::{Context, Entries, HotSpot, SUPPORTED, Timing};

/// Emulators run code under the read lock. It is writable only under the write lock, and never
/// executable then. When it is full it is emptied, and what is still hot is compiled again.
pub struct Cache {
    capacity: usize,
    state: RwLock<State>,
}

enum State {
    Empty,
    Ready(Mmap, Layout),
    /// The host cannot run our code, or refused executable memory.
    Unavailable,
}

/// Keeps the code in place while it runs.
pub struct Code<'a>(RwLockReadGuard<'a, State>);

impl Cache {
    /// `capacity` is the most bytes of code that it will hold, and at least 4 KiB.
    pub fn new(capacity: usize) -> Self {
        let state = if SUPPORTED { State::Empty } else { State::Unavailable };
        Self { capacity, state: RwLock::new(state) }
    }

    pub fn code(&self) -> Code<'_> {
        Code(self.state.read().unwrap_or_else(PoisonError::into_inner))
    }

    /// Compiles the blocks at `spots`. `rom` is the same on every call, and a power of two long.
    /// `context` is only looked at to guess where pointers lead.
    pub fn compile(&self, rom: &[u8], timing: Timing, context: &Context, spots: &[HotSpot]) {
        if cfg!(target_arch = "aarch64") {
            self.compile_for::<Arm64>(rom, timing, context, spots);
        } else {
            self.compile_for::<X64>(rom, timing, context, spots);
        }
    }

    fn compile_for<B: Backend>(
        &self,
        rom: &[u8],
        timing: Timing,
        context: &Context,
        spots: &[HotSpot],
    ) {
        let mut state = self.state.write().unwrap_or_else(PoisonError::into_inner);
        let opened = match std::mem::replace(&mut *state, State::Unavailable) {
            State::Empty => self.start::<B>(),
            State::Ready(code, layout) => code.make_mut().map(|code| (code, layout)),
            State::Unavailable => return,
        };
        let compiled = opened.and_then(|(mut code, mut layout)| {
            let fitted = layout.add::<B>(&mut code, Rom(rom), timing, context, spots)?;
            Ok(if fitted { State::Ready(code.make_exec()?, layout) } else { State::Empty })
        });
        *state = compiled.unwrap_or(State::Unavailable);
    }

    fn start<B: Backend>(&self) -> io::Result<(MmapMut, Layout)> {
        let mut code = MmapMut::map_anon(self.capacity)?;
        // Fewer pages are quicker both to run from and to protect.
        #[cfg(target_os = "linux")]
        code.advise(memmap2::Advice::HugePage).ok();
        let layout = Layout::new::<B>(&mut code);
        Ok((code, layout))
    }
}

impl Code<'_> {
    /// Valid while `self` lives.
    pub fn entries(&self, timing: Timing) -> Option<Entries> {
        let State::Ready(code, layout) = &*self.0 else { return None };
        prepare_for_execution(code);
        Some(Entries {
            table: layout.entries(timing)?,
            code: code.as_ptr(),
            enter: code[layout.routines.enter..].as_ptr(),
            timing,
        })
    }

    /// Bytes of code in the cache.
    pub fn size(&self) -> usize {
        match &*self.0 {
            State::Ready(_, layout) => layout.size,
            State::Empty | State::Unavailable => 0,
        }
    }
}

#[cfg(all(test, any(target_arch = "x86_64", target_arch = "aarch64"), unix))]
mod tests {
    use super::*;
    use crate::ROM;

    #[test]
    fn a_full_cache_starts_again() {
        const CAPACITY: usize = 64 << 10;
        let (cache, timing) = (Cache::new(CAPACITY), Timing::default());
        // adds r0, #1; bx lr
        let rom = [0x01, 0x30, 0x70, 0x47].repeat(0x4000);
        #[allow(unsafe_code)]
        // SAFETY: a context holds only integers.
        let context: Context = unsafe { std::mem::zeroed() };
        let sizes: Vec<_> = (ROM + 0x100..ROM + 0x4000)
            .step_by(4)
            .map(|address| {
                cache.compile(&rom, timing, &context, &[HotSpot { registers: [0; 15], address }]);
                cache.code().size()
            })
            .collect();
        let emptied = sizes.iter().position(|&size| size == 0).expect("it filled up");
        assert!(sizes[emptied - 1] > CAPACITY / 4 && sizes[emptied + 1] > 0);
        assert!(sizes.iter().all(|&size| size <= CAPACITY));
    }
}
