//! `advance_dialog`: reading boxes into a transcript, up to the next choice.

use super::driver::{Driver, Ending, PATIENCE_FRAMES, STEADY_FRAMES, UNKNOWN_FRAMES};
use super::pad::Step;
use super::report::{Refusal, RefusalCode, Stop};
use crate::buttons::Buttons;
use crate::games::scene::{Control, Dialog, Mode};

/// How long a finished box stands before A is tried on it, and how long that press may take.
const IDLE_FRAMES: u32 = 60;
/// Boxes that close by themselves stay up far longer than this.
const GLANCE_FRAMES: u32 = 4;

pub fn advance_dialog(d: &mut Driver) -> Result<Ending, Refusal> {
    if d.scene.control == Control::Free {
        return Err(d.refuse(RefusalCode::DialogNotOpen, "there is no text to read"));
    }
    let mut reader = Reader::new(d, None);
    let outcome = reader.read(d);
    Ok(reader.close(d, outcome))
}

/// Whether an action that ended like this has left text or a script to go through.
pub fn has_more(d: &Driver, ending: Ending) -> bool {
    let tried = matches!(ending.stop, Stop::ChoiceUnlisted | Stop::ScriptHolding);
    !(tried || d.scene.input_ready() || d.scene.mode == Mode::Unknown)
        && (d.pad.frames == 0 || !ending.stop.is_bound())
}

/// Reads on after an action. Its ending stands, unless the reading is cut short.
pub fn read_on(d: &mut Driver, ended: Ending) -> Ending {
    if d.pad.frames_left() == 0 {
        return Ending { stop: Stop::FrameBoundReached, completed: false };
    }
    let told = |text: &Dialog| {
        d.facts.transcript.last().is_some_and(|last| last.ends_with(&text.lines.join(" ")))
    };
    let mut reader = Reader::new(d, d.dialog().filter(told));
    let outcome = reader.read(d);
    let ending = reader.close(d, outcome);
    if ending.completed { ended } else { ending }
}

#[derive(Default)]
pub struct Reader {
    shown: Option<Dialog>,
    /// The frames since the box or the kind of screen last changed.
    idle: u32,
    /// The presses made on this box while it stood still.
    presses: u32,
    hurried: bool,
    in_battle: bool,
    /// A battle has ended, and its screen is gone.
    after_battle: bool,
}

impl Reader {
    /// `stale` is a box that the mind has read, and that stays out of the transcript.
    pub fn new(d: &Driver, stale: Option<Dialog>) -> Self {
        let in_battle = d.scene.mode.is_battle() || d.battle().is_some();
        let after_battle = !in_battle && d.facts.battle_result.is_some();
        Self { shown: stale, in_battle, after_battle, ..Self::default() }
    }

    /// Reads until the game wants something other than A.
    pub fn read(&mut self, d: &mut Driver) -> Step<Stop> {
        self.presses = 0;
        self.glance(d);
        if d.scene.control == Control::Choice && d.pad.frames == 0 {
            return Ok(Stop::ChoiceOpen);
        }
        loop {
            if let Some(stop) = self.stop(d) {
                return Ok(stop);
            }
            let standing = self.idle >= IDLE_FRAMES && self.shown.is_some();
            let press = match d.scene.control {
                // The picture, and so a page read from it, trails the game by a frame or two.
                Control::Waiting => (self.presses == 0 && d.steady >= GLANCE_FRAMES) || standing,
                Control::Unsure => standing,
                Control::Slow => !std::mem::replace(&mut self.hurried, true),
                Control::Free | Control::Choice | Control::Busy => false,
            };
            if !press {
                // A stays down, which keeps text fast and answers nothing: choices take new presses.
                self.tick(d, d.pad.held & Buttons::A)?;
                continue;
            }
            // A box that is known to wait gets more presses, as pages of stats may turn beside it.
            // One that may be a choice does not.
            let allowed = if d.scene.control == Control::Waiting { 4 } else { 1 };
            if d.scene.control != Control::Slow && self.presses >= allowed {
                return Ok(Stop::ChoiceUnlisted);
            }
            self.press(d)?;
        }
    }

    fn press(&mut self, d: &mut Driver) -> Step {
        let control = d.scene.control;
        if d.pad.held.contains(Buttons::A) || d.pad.frames == 0 {
            self.tick(d, Buttons::NONE)?;
            // The game has moved on by a frame, and may be asking something now.
            let printing =
                control == Control::Slow && self.shown.as_ref().is_some_and(|text| text.printing);
            if d.scene.control != control && !(printing && d.scene.control == Control::Busy) {
                return Ok(());
            }
        }
        if control != Control::Slow {
            self.presses += 1;
            self.idle = 0;
        }
        self.tick(d, Buttons::A)
    }

    fn tick(&mut self, d: &mut Driver, buttons: Buttons) -> Step {
        d.tick(buttons)?;
        self.idle += 1;
        if d.steady == 0 {
            (self.idle, self.presses) = (0, 0);
        }
        let half_drawn = d.steady == 0 && d.scene.control == Control::Waiting;
        if d.steady.is_multiple_of(GLANCE_FRAMES) && !half_drawn {
            self.glance(d);
        }
        Ok(())
    }

    /// Notes a new box, and how a battle ended.
    fn glance(&mut self, d: &mut Driver) {
        self.in_battle |= d.read_on && d.scene.mode.is_battle();
        if self.in_battle && !d.watch_battle() && d.facts.battle_result.is_some() {
            (self.in_battle, self.after_battle) = (false, true);
        }
        let before = std::mem::replace(&mut self.shown, d.dialog());
        let Some(now) = &self.shown else { return };
        if before
            .as_ref()
            .is_some_and(|before| before.lines == now.lines && (before.printing || !now.printing))
        {
            return;
        }
        // A finished box may go unread for a frame, as its question's choices are put up.
        let again = d.facts.transcript.last().is_some_and(|last| *last == now.lines.join(" "));
        if before.is_none() && again && !now.printing && d.scene.control == Control::Choice {
            return;
        }
        (self.idle, self.presses, self.hurried) = (0, 0, false);
        match d.facts.transcript.last_mut() {
            Some(last)
                if now.scrolled
                    && before
                        .as_ref()
                        .is_some_and(|before| before.lines.last() == now.lines.first()) =>
            {
                now.lines[1..].iter().for_each(|line| last.extend([" ", line]));
            }
            Some(last) if now.goes_on_from(last) => {
                *last = now.lines.join(" ");
            }
            _ => d.facts.transcript.push(now.lines.join(" ")),
        }
    }

    /// The stop that the screen shows at this frame, however briefly.
    fn shows(&self, d: &Driver) -> Option<Stop> {
        match (d.scene.mode, d.scene.control) {
            (mode, _) if mode.is_battle() && !self.in_battle && !d.read_on => {
                Some(Stop::BattleStarted)
            }
            (Mode::Unknown, _) => Some(Stop::ScreenUnknown),
            (_, Control::Choice) => Some(Stop::ChoiceOpen),
            (_, Control::Free) if self.in_battle || self.after_battle => Some(Stop::BattleEnded),
            (_, Control::Free) if d.facts.transcript.is_empty() => Some(Stop::ScriptReleased),
            (_, Control::Free) => Some(Stop::DialogClosed),
            _ => None,
        }
    }

    fn stop(&self, d: &mut Driver) -> Option<Stop> {
        match self.shows(d) {
            Some(Stop::BattleStarted) => {
                d.settle(self.shown.as_ref());
                Some(Stop::BattleStarted)
            }
            Some(Stop::ScreenUnknown) => {
                (d.steady >= UNKNOWN_FRAMES).then_some(Stop::ScreenUnknown)
            }
            Some(stop) => (d.steady >= STEADY_FRAMES).then_some(stop),
            None if self.idle < PATIENCE_FRAMES || !d.facts.transcript.is_empty() => None,
            None => (!d.game.shows_film(&d.pad.memory())).then_some(Stop::ScriptHolding),
        }
    }

    /// Runs the closing frame, and gives the stop that is true after it.
    pub fn close(&mut self, d: &mut Driver, outcome: Step<Stop>) -> Ending {
        let stop = d.close(outcome);
        self.glance(d);
        let stop = match (self.shows(d), stop) {
            // A screen that is between two others is no ending.
            (Some(Stop::ScreenUnknown), stop) if stop.is_bound() => stop,
            (Some(shown), _) => shown,
            (None, Stop::InputBoundReached | Stop::FrameBoundReached | Stop::ChoiceUnlisted) => {
                stop
            }
            (None, _) => Stop::ScriptHolding,
        };
        let open = stop.is_bound() || matches!(stop, Stop::ChoiceUnlisted | Stop::ScriptHolding);
        Ending { stop, completed: !open }
    }
}
