//! One game being played: its decoders, its seed, and what actions remember between turns.

use super::catalogue::{Action, Limits, SETTLE_FRAMES};
use super::driver::{Driver, Ending};
use super::pad::{Pad, Seeder, Step};
use super::report::{Facts, Input, Refusal, RefusalCode, Report, Status};
use super::script::{MenuScript, Proof};
use super::walking::RouteMemory;
use super::{choosing, orders, reading, trips, typing};
use crate::buttons::Buttons;
use crate::emulator::Emulator;
use crate::games::map::Point;
use crate::games::scene::Mode;
use crate::games::{Observation, Profile};

/// An action that ran out of budget after it had begun to change the game.
struct Unfinished {
    action: Action,
    frame: u64,
    script: MenuScript,
}

#[derive(Default)]
struct Recall {
    routes: RouteMemory,
    unfinished: Option<Unfinished>,
}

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
        if let Some(left) = &mut self.recall.unfinished {
            left.frame = left.frame.saturating_add(frames);
        }
    }

    pub fn observe(&self, emulator: &Emulator) -> Observation {
        let frame = emulator.frame();
        match &self.profile {
            Some(profile) => Observation::of(&*profile.game, &emulator.memory(), frame),
            None => Observation { frame, ..Observation::default() },
        }
    }

    pub fn act(&mut self, emulator: &mut Emulator, action: &Action, limits: Limits) -> Report {
        let (digest, frame) = (emulator.digest(), emulator.frame());
        let game = self.profile.as_ref().map(|profile| &*profile.game);
        if let Some(player) = game.and_then(|game| game.player(&emulator.memory())) {
            self.recall.routes.visit(player.map);
        }
        let mut pad = Pad::new(emulator, seeder(self.profile.as_ref(), self.seed), limits);
        let mut facts = Facts::default();
        let outcome = match (action, game) {
            _ if limits.max_frames == 0 => {
                Err(RefusalCode::FrameBoundExceeded.because("the limit is 0 frames"))
            }
            (Action::ButtonPress { button, hold_frames, repeat }, _) => {
                button_press(&mut pad, button, *hold_frames, *repeat).map(|()| None)
            }
            (Action::FrameAdvance { frames }, _) => {
                raw(&mut pad, &[(Buttons::NONE, *frames)], 1).map(|()| None)
            }
            (_, None) => Err(undecoded("cartridge")),
            (_, Some(game)) => {
                let mut driver = Driver::new(pad, game);
                let outcome = self.recall.compose(&mut driver, action, frame);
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

impl Recall {
    fn compose(&mut self, d: &mut Driver, action: &Action, frame: u64) -> Result<Ending, Refusal> {
        let resumed = self.unfinished.take_if(|left| left.action == *action && left.frame == frame);
        let mut script = match (resumed, action) {
            (Some(left), _) => left.script,
            _ if d.scene.mode == Mode::Unknown => return Err(undecoded("screen")),
            (_, Action::WalkTo { x, y }) => {
                return trips::walk_to(d, &mut self.routes, Point::new(*x, *y));
            }
            (_, Action::TravelTo { place }) => return trips::travel_to(d, &mut self.routes, place),
            (_, Action::AdvanceDialog) => return reading::advance_dialog(d),
            (_, Action::SelectMenuEntry { entry_id }) => {
                return choosing::select_menu_entry(d, entry_id);
            }
            (_, Action::EnterText { text, submit }) => return typing::enter_text(d, text, *submit),
            (_, Action::Interact { x, y }) => {
                let (ending, reading) = trips::interact(d, &mut self.routes, Point::new(*x, *y))?;
                if reading {
                    self.keep(d, action, frame, ending, MenuScript::new([], Proof::Read));
                }
                return Ok(ending);
            }
            (_, Action::UseMove { r#move, target }) => {
                orders::use_move(d, r#move, target.as_deref())?
            }
            (_, Action::SwitchTo { slot }) => orders::switch_to(d, *slot)?,
            (_, Action::UseItem { item, slot }) => orders::use_item(d, item, *slot)?,
            (_, Action::Flee) => orders::flee(d)?,
            (_, Action::Buy { item, quantity }) => orders::buy(d, item, *quantity)?,
            (_, Action::ButtonPress { .. } | Action::FrameAdvance { .. }) => {
                unreachable!("raw actions need no driver")
            }
        };
        let ending = script.run(d);
        self.keep(d, action, frame, ending, script);
        Ok(ending)
    }

    fn keep(
        &mut self,
        d: &Driver,
        action: &Action,
        began: u64,
        ending: Ending,
        script: MenuScript,
    ) {
        let frame = began + u64::from(d.pad.frames);
        self.unfinished =
            ending.stop.is_bound().then(|| Unfinished { action: action.clone(), frame, script });
    }
}

fn seeder(profile: Option<&Profile>, seed: Option<u64>) -> Option<Seeder<'_>> {
    Some(Seeder { game: &*profile?.game, seed: seed? })
}

fn undecoded(what: &str) -> Refusal {
    let reason = format!("this {what} is not decoded, so only raw presses and waiting work");
    RefusalCode::SemanticStateUnavailable.because(reason)
}

fn button_press(pad: &mut Pad, name: &str, hold: u32, repeat: u32) -> Result<(), Refusal> {
    let button = Buttons::named(name).ok_or_else(|| {
        RefusalCode::InvalidEmulatorCommand.because(format!("there is no {name:?} button"))
    })?;
    if repeat > pad.inputs_left() {
        let reason = format!("that takes {repeat} presses, and the limit is {}", pad.inputs_left());
        return Err(RefusalCode::InputBoundExceeded.because(reason));
    }
    raw(pad, &[(button, hold), (Buttons::NONE, SETTLE_FRAMES)], repeat)
}

/// Plays `pattern`, which ends with nothing held, `repeat` times. Its last frame is the closing one.
fn raw(pad: &mut Pad, pattern: &[(Buttons, u32)], repeat: u32) -> Result<(), Refusal> {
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
    pad.close();
    Ok(())
}
