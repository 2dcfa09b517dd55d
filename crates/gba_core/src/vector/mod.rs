//! Many emulators stepped at once, each observed into its row of one batch.

mod lens;

use std::sync::{Mutex, PoisonError};

pub use lens::Lens;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use crate::buttons::Buttons;
use crate::emulator::{Emulator, Error};

/// What one step does.
#[derive(Clone, Copy)]
pub struct Stride {
    pub frames: u32,
    /// The buttons are held for this many of the frames, and then released.
    pub hold: u32,
    /// Whether the last frame is drawn.
    pub draw: bool,
}

impl Stride {
    fn take(self, emulator: &mut Emulator, buttons: Buttons) {
        for frame in 1..=self.frames {
            let held = if frame <= self.hold { buttons } else { Buttons::NONE };
            if self.draw && frame == self.frames {
                emulator.run(1, held);
            } else {
                emulator.run_unseen(1, held);
            }
        }
    }
}

pub struct Stepper {
    stride: Stride,
    lens: Lens,
    /// Left out for one thread, which is then the caller's.
    pool: Option<ThreadPool>,
}

impl Stepper {
    pub fn new(stride: Stride, lens: Lens, threads: usize) -> Result<Self, ThreadPoolBuildError> {
        let pool = || {
            let name = |index| format!("clankie-{index}");
            ThreadPoolBuilder::new().num_threads(threads).thread_name(name).build()
        };
        Ok(Self { stride, lens, pool: (threads > 1).then(pool).transpose()? })
    }

    pub fn lens(&self) -> &Lens {
        &self.lens
    }

    /// Steps each emulator that is given buttons, and observes them all.
    pub fn step(
        &self,
        orders: &[(&Mutex<Emulator>, Option<Buttons>)],
        batch: &mut [u8],
    ) -> Result<(), Error> {
        let step = |(&(emulator, buttons), row): (&(&Mutex<Emulator>, _), &mut [u8])| {
            let emulator = &mut *emulator.lock().unwrap_or_else(PoisonError::into_inner);
            if let Some(buttons) = buttons {
                self.stride.take(emulator, buttons);
            }
            self.lens.observe(emulator, row)
        };
        let size = self.lens.shape().iter().product();
        match &self.pool {
            // Frames differ tenfold in cost, so each emulator is a task that any thread may take.
            Some(pool) => pool.install(|| {
                orders.par_iter().zip(batch.par_chunks_mut(size)).with_max_len(1).try_for_each(step)
            }),
            None => orders.iter().zip(batch.chunks_mut(size)).try_for_each(step),
        }
    }
}
