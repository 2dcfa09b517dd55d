//! One game being played: its decoders, its seed, and what actions remember between turns.

use super::catalogue::{Action, Limits, Order, SETTLE_FRAMES};
use super::composing::{Recall, undecoded};
use super::driver::{Driver, Ending};
use super::pad::{Pad, Seeder, Step};
use super::report::{Facts, Input, Refusal, RefusalCode, Report, Status};
use super::routing::{self, Chart, RouteMemory};
use crate::buttons::Buttons;
use crate::emulator::Emulator;
use crate::games::scene::Control;
use crate::games::{Observation, Profile};

pub struct Session {
    profile: Option<Profile>,
    seed: Option<u64>,
    opening_input: Vec<Input>,
    recall: Recall,
}

impl Session {
    /// Plants the seed, if there is one and the game is decoded.
    pub fn new(emulator: &mut Emulator, profile: Option<Profile>, seed: Option<u64>) -> Self {
        let planted = seeder(profile.as_ref(), seed).and_then(|seeder| seeder.plant(emulator));
        Self {
            profile,
            seed,
            opening_input: planted.into_iter().collect(),
            recall: Recall::default(),
        }
    }

    pub fn profile(&self) -> Option<&Profile> {
        self.profile.as_ref()
    }

    /// What [`Self::new`] wrote.
    pub fn opening_input(&self) -> &[Input] {
        &self.opening_input
    }

    pub fn routes(&self) -> &RouteMemory {
        &self.recall.routes
    }

    pub fn remember(&mut self, routes: RouteMemory) {
        self.recall.routes = routes;
    }

    /// Plants another seed, now and whenever the game would seed itself.
    pub fn reseed(&mut self, emulator: &mut Emulator, seed: u64) {
        self.seed = Some(seed);
        seeder(self.profile.as_ref(), self.seed).and_then(|seeder| seeder.plant(emulator));
    }

    /// The game ran by itself for `frames`, so an unfinished action may still be carried on.
    pub fn idled(&mut self, frames: u64) {
        self.recall.idled(frames);
    }

    pub fn observe(&self, emulator: &Emulator) -> Observation {
        let (frame, m) = (emulator.frame(), emulator.memory());
        let Some(Profile { game, .. }) = &self.profile else {
            return Observation { frame, ..Observation::default() };
        };
        let mut seen = Observation::of(&**game, &m, frame);
        if let Some((world, player)) = seen.overworld.as_mut().zip(game.player(&m)) {
            self.recall.routes.mark_landings(player.map, &mut world.exits);
        }
        seen
    }

    /// All that has been seen of a place, or of the player's.
    pub fn chart(&mut self, emulator: &Emulator, place: Option<&str>) -> Result<Chart, Refusal> {
        let profile = self.profile.as_ref().ok_or_else(|| undecoded("cartridge"))?;
        routing::chart(&*profile.game, &emulator.memory(), &mut self.recall.routes, place)
    }

    pub fn act(&mut self, emulator: &mut Emulator, order: &Order, limits: Limits) -> Report {
        let (digest, frame) = (emulator.digest(), emulator.frame());
        let game = self.profile.as_ref().map(|profile| &*profile.game);
        let m = emulator.memory();
        if let Some((game, player)) = game.and_then(|game| Some((game, game.player(&m)?))) {
            self.recall.routes.visit(player.map);
            let map = (game.scene(&m).control == Control::Free).then(|| game.map(&m, player.map));
            if let Some(map) = map.flatten() {
                self.recall.routes.survey(&map.mark(), &player);
            }
        }
        let mut pad = Pad::new(emulator, seeder(self.profile.as_ref(), self.seed), limits);
        let mut facts = Facts::default();
        let outcome = match (&order.action, game) {
            _ if limits.max_frames == 0 => {
                Err(RefusalCode::FrameBoundExceeded.because("the limit is 0 frames"))
            }
            (Action::ButtonPress { button, hold_frames, repeat }, _) => {
                button_press(&mut pad, button, *hold_frames, *repeat).map(|()| None)
            }
            (Action::FrameAdvance { frames, holding }, _) => {
                frame_advance(&mut pad, *frames, holding.as_deref()).map(|()| None)
            }
            (_, None) => Err(undecoded("cartridge")),
            (_, Some(game)) => {
                let mut driver = Driver::new(pad, game);
                let outcome = self.recall.compose(&mut driver, order, frame);
                (pad, facts) = (driver.pad, driver.facts);
                outcome.map(Some)
            }
        };
        let Pad { inputs, frames, tape, .. } = pad;
        Report {
            status: match outcome {
                Err(_) => Status::Rejected,
                Ok(Some(Ending { completed: false, .. })) => Status::Incomplete,
                Ok(_) => Status::Completed,
            },
            stop_reason: outcome.as_ref().ok().and_then(|ending| Some(ending.as_ref()?.stop)),
            refusal: outcome.err(),
            inputs_spent: inputs,
            frames_spent: frames,
            screen_changed: emulator.digest() != digest,
            input: tape,
            facts,
        }
    }
}

fn seeder(profile: Option<&Profile>, seed: Option<u64>) -> Option<Seeder<'_>> {
    Some(Seeder { game: &*profile?.game, seed: seed? })
}

fn button(name: &str) -> Result<Buttons, Refusal> {
    Buttons::named(name).ok_or_else(|| {
        RefusalCode::InvalidEmulatorCommand.because(format!("there is no {name:?} button"))
    })
}

fn button_press(pad: &mut Pad, name: &str, hold: u32, repeat: u32) -> Result<(), Refusal> {
    raw(pad, &[(button(name)?, hold), (Buttons::NONE, SETTLE_FRAMES)], repeat)
}

fn frame_advance(pad: &mut Pad, frames: u32, holding: Option<&str>) -> Result<(), Refusal> {
    let names = holding.into_iter().flat_map(|names| names.split('+'));
    let held: Buttons = names.map(button).collect::<Result<_, _>>()?;
    if frames == 1 && !held.is_empty() {
        return Err(RefusalCode::InvalidEmulatorCommand.because("a hold takes 2 frames or more"));
    }
    raw(pad, &[(held, frames)], 1)
}

/// Plays `pattern`, whose first part presses, `repeat` times. Its last frame is the closing one.
fn raw(pad: &mut Pad, pattern: &[(Buttons, u32)], repeat: u32) -> Result<(), Refusal> {
    let (presses, left) = (pattern[0].0.bits().count_ones() * repeat, pad.inputs_left());
    if presses > left {
        let reason = format!("that takes {presses} presses, and the limit is {left}");
        return Err(RefusalCode::InputBoundExceeded.because(reason));
    }
    let once: u64 = pattern.iter().map(|&(_, frames)| u64::from(frames)).sum();
    let (total, limit) = (once.saturating_mul(repeat.into()), u64::from(pad.frames_left()) + 1);
    if repeat == 0 || pattern.iter().any(|&(_, frames)| frames == 0) {
        return Err(RefusalCode::InvalidEmulatorCommand.because("that asks for no frames"));
    }
    if total > limit {
        return Err(RefusalCode::FrameBoundExceeded
            .because(format!("that takes {total} frames, and the limit is {limit}")));
    }
    let frames = pattern
        .iter()
        .cycle()
        .flat_map(|&(held, frames)| std::iter::repeat_n(held, frames as usize));
    let played: Step = frames.take(total as usize - 1).try_for_each(|held| pad.tick(held));
    debug_assert!(played.is_ok(), "the limits were checked");
    pad.close(pattern[pattern.len() - 1].0);
    Ok(())
}
