//! Many emulators stepped at once, each observed into its row of one batch.

mod discoveries;
mod lens;

use std::sync::{Mutex, PoisonError};

pub use discoveries::{Discoveries, Reading};
pub use lens::Lens;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use crate::buttons::Buttons;
use crate::emulator::{Emulator, Error};
use crate::games::Game;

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

/// One emulator's part in a step.
pub struct Task<'a> {
    pub emulator: &'a Mutex<Emulator>,
    /// `None` leaves the emulator as it is, and only observes it.
    pub buttons: Option<Buttons>,
    /// Its row of each lens's batch.
    pub rows: Vec<&'a mut [u8]>,
    pub decoding: Option<Decoding<'a>>,
}

pub struct Decoding<'a> {
    pub game: &'a dyn Game,
    pub discoveries: &'a mut Discoveries,
    pub reading: &'a mut Reading,
}

pub struct Stepper {
    stride: Stride,
    lenses: Vec<Lens>,
    /// Left out for one thread, which is then the caller's.
    pool: Option<ThreadPool>,
}

impl Stepper {
    pub fn new(
        stride: Stride,
        lenses: Vec<Lens>,
        threads: usize,
    ) -> Result<Self, ThreadPoolBuildError> {
        let pool = || {
            let name = |index| format!("clankie-{index}");
            ThreadPoolBuilder::new().num_threads(threads).thread_name(name).build()
        };
        Ok(Self { stride, lenses, pool: (threads > 1).then(pool).transpose()? })
    }

    pub fn lenses(&self) -> &[Lens] {
        &self.lenses
    }

    pub fn step(&self, tasks: Vec<Task>) -> Result<(), Error> {
        let perform = |task| self.perform(task);
        match &self.pool {
            // Frames differ tenfold in cost, so each emulator is a task that any thread may take.
            Some(pool) => {
                pool.install(|| tasks.into_par_iter().with_max_len(1).try_for_each(perform))
            }
            None => tasks.into_iter().try_for_each(perform),
        }
    }

    fn perform(&self, task: Task) -> Result<(), Error> {
        let emulator = &mut *task.emulator.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(buttons) = task.buttons {
            self.stride.take(emulator, buttons);
        }
        let whereabouts = task.decoding.and_then(|Decoding { game, discoveries, reading }| {
            let player = discoveries.note(game, &emulator.memory(), reading)?;
            Some((&*discoveries, player))
        });
        (self.lenses.iter().zip(task.rows))
            .try_for_each(|(lens, row)| lens.observe(emulator, whereabouts, row))
    }
}
