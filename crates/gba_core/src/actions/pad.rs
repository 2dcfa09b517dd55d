//! The only place where actions touch the emulator: it counts, bounds and records their input.

use super::catalogue::Limits;
use super::report::{Input, Stop};
use crate::buttons::Buttons;
use crate::emulator::Emulator;
use crate::games::Game;
use crate::memory::Memory;

/// A part of an action that may be cut short, by the budget or by the game.
pub type Step<T = ()> = Result<T, Stop>;

/// A run's seed, and the game that takes it.
#[derive(Clone, Copy)]
pub struct Seeder<'a> {
    pub game: &'a dyn Game,
    pub seed: u64,
}

impl Seeder<'_> {
    pub fn plant(self, emulator: &mut Emulator) -> Option<Input> {
        // SplitMix64, so that neighbouring seeds share nothing in the games' linear generators.
        let mut mixed = self.seed.wrapping_add(0x9E37_79B9_7F4A_7C15);
        mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        let (address, value) = (self.game.random_state(), (mixed ^ (mixed >> 31)) as u32);
        emulator.write(address, &value.to_le_bytes()).ok()?;
        Some(Input::Seed { address, value })
    }
}

pub struct Pad<'a> {
    emulator: &'a mut Emulator,
    seeder: Option<Seeder<'a>>,
    limits: Limits,
    pub held: Buttons,
    pub inputs: u32,
    pub frames: u32,
    pub tape: Vec<Input>,
}

impl<'a> Pad<'a> {
    pub fn new(emulator: &'a mut Emulator, seeder: Option<Seeder<'a>>, limits: Limits) -> Self {
        Self {
            emulator,
            seeder,
            limits,
            held: Buttons::NONE,
            inputs: 0,
            frames: 0,
            tape: Vec::new(),
        }
    }

    pub fn memory(&self) -> Memory<'_> {
        self.emulator.memory()
    }

    /// The frames left, less the one kept for [`Self::close`].
    pub fn frames_left(&self) -> u32 {
        self.limits.max_frames.saturating_sub(self.frames + 1)
    }

    pub fn inputs_left(&self) -> u32 {
        self.limits.max_inputs.saturating_sub(self.inputs)
    }

    /// Runs one frame unseen, or none if that would pass a limit.
    pub fn tick(&mut self, buttons: Buttons) -> Step {
        let presses = (buttons - self.held).bits().count_ones();
        if self.frames_left() == 0 {
            return Err(Stop::FrameBoundReached);
        }
        if presses > self.inputs_left() {
            return Err(Stop::InputBoundReached);
        }
        self.inputs += presses;
        self.run(buttons, Emulator::run_unseen);
        Ok(())
    }

    /// Runs the drawn frame that ends every action that ran. It presses nothing new.
    pub fn close(&mut self, kept: Buttons) {
        self.run(self.held & kept, Emulator::run);
    }

    fn run(&mut self, held: Buttons, run: fn(&mut Emulator, u32, Buttons)) {
        let gathering = |seeder: &Seeder, emulator: &Emulator| {
            seeder.game.gathering_entropy(&emulator.memory())
        };
        let seeder = self.seeder.filter(|seeder| gathering(seeder, self.emulator));
        run(self.emulator, 1, held);
        self.held = held;
        self.frames += 1;
        match self.tape.last_mut() {
            Some(Input::Hold { buttons, frames }) if *buttons == held.bits() => *frames += 1,
            _ => self.tape.push(Input::Hold { buttons: held.bits(), frames: 1 }),
        }
        if let Some(seeder) = seeder.filter(|seeder| !gathering(seeder, self.emulator)) {
            self.tape.extend(seeder.plant(self.emulator));
        }
    }
}
