//! A pad that watches the game: what every composite action is written against.

use super::pad::{Pad, Step};
use super::report::{Facts, Refusal, RefusalCode, Stop};
use crate::buttons::Buttons;
use crate::games::Game;
use crate::games::atlas::Atlas;
use crate::games::fixtures::Occupant;
use crate::games::map::Player;
use crate::games::menu::{Keyboard, Menu};
use crate::games::scene::{Control, Dialog, Mode, Scene};
use crate::games::team::Battle;

/// How a composite action that ran ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ending {
    pub stop: Stop,
    pub completed: bool,
}

/// How long a scene must last to be believed. Control returns for a frame or two between scripts,
/// and some menus ignore their first frames.
pub const STEADY_FRAMES: u32 = 8;
/// How long an undecoded screen may be a mere step between two decoded ones.
pub const UNKNOWN_FRAMES: u32 = 45;
/// How long to wait on a game that is busy and shows no text.
pub const PATIENCE_FRAMES: u32 = 600;
/// How long after a question its choices may appear.
const PROMPT_FRAMES: u32 = 48;
/// How long a press may take to show.
const RESPONSE_FRAMES: u32 = 30;

pub struct Driver<'a> {
    pub pad: Pad<'a>,
    pub game: &'a dyn Game,
    pub facts: Facts,
    pub scene: Scene,
    /// The frames for which `scene` has been the same.
    pub steady: u32,
    /// The battle screen has been up since this was last cleared.
    pub saw_battle: bool,
    /// Reading goes through the opening of a battle.
    pub read_on: bool,
}

impl<'a> Driver<'a> {
    pub fn new(pad: Pad<'a>, game: &'a dyn Game) -> Self {
        let scene = game.scene(&pad.memory());
        Self {
            pad,
            game,
            facts: Facts::default(),
            scene,
            steady: 0,
            saw_battle: false,
            read_on: false,
        }
    }

    pub fn atlas(&self) -> Atlas<'_> {
        Atlas::new(self.game, self.pad.memory())
    }

    pub fn player(&self) -> Option<Player> {
        self.game.player(&self.pad.memory())
    }

    pub fn occupants(&self) -> Vec<Occupant> {
        self.game.occupants(&self.pad.memory())
    }

    pub fn dialog(&self) -> Option<Dialog> {
        self.game.dialog(&self.pad.memory())
    }

    pub fn menu(&self) -> Option<Menu> {
        self.game.menu(&self.pad.memory())
    }

    pub fn keyboard(&self) -> Option<Keyboard> {
        self.game.keyboard(&self.pad.memory())
    }

    pub fn battle(&self) -> Option<Battle> {
        self.game.battle(&self.pad.memory())
    }

    /// Notes how the battle ended, if it has. Says whether a battle is still going on or closing.
    pub fn watch_battle(&mut self) -> bool {
        let phase = self.game.battle_outcome(&self.pad.memory());
        self.facts.battle_result =
            phase.filter(|phase| phase.is_over()).or(self.facts.battle_result);
        phase.is_some() || self.scene.mode.is_battle()
    }

    /// Refuses with `code`, saying what is on screen instead of what is `needed`.
    pub fn refuse(&self, code: RefusalCode, needed: &str) -> Refusal {
        let instead = match (self.scene.mode, self.scene.control) {
            (Mode::Naming, _) => "the naming keyboard is up",
            (Mode::Menu, _) => "a menu is open",
            (Mode::Dialog, _) => "a text box is open",
            (Mode::Overworld, Control::Free) => "the player is free to walk",
            (Mode::Overworld | Mode::Cutscene, _) => "a script or a fade has the controls",
            (Mode::Battle, Control::Choice) => "a battle is waiting for a choice",
            (Mode::Battle | Mode::BattleWon | Mode::BattleLost, _) => "a battle is playing out",
            (Mode::Unknown, _) => "this screen is not decoded",
        };
        code.because(format!("{needed}; {instead}"))
    }

    /// Runs one update of the game, which is a frame unless the game lags.
    pub fn tick(&mut self, buttons: Buttons) -> Step {
        let buttons = buttons | self.brake();
        self.pad.tick(buttons)?;
        while self.game.lagging(&self.pad.memory()) {
            self.pad.tick(buttons)?;
        }
        self.look();
        Ok(())
    }

    /// What keeps the player from rolling downhill.
    fn brake(&self) -> Buttons {
        let rolling = self.scene.control == Control::Free && self.game.rolling(&self.pad.memory());
        if rolling { Buttons::B } else { Buttons::NONE }
    }

    fn look(&mut self) {
        let scene = self.game.scene(&self.pad.memory());
        self.steady = if scene == self.scene { self.steady + 1 } else { 0 };
        self.scene = scene;
        self.saw_battle |= scene.mode.is_battle();
    }

    /// Runs the closing frame. Whatever is reported is decided after this.
    pub fn close(&mut self, outcome: Step<Stop>) -> Stop {
        self.pad.close(self.brake());
        self.look();
        outcome.unwrap_or_else(|stop| stop)
    }

    /// Runs frames with nothing held until `done`, and says whether that came within `frames`.
    pub fn wait(&mut self, frames: u32, done: impl Fn(&Self) -> bool) -> Step<bool> {
        for _ in 0..frames {
            if done(self) {
                return Ok(true);
            }
            self.tick(Buttons::NONE)?;
            if self.scene.mode.is_battle() {
                self.watch_battle();
            }
        }
        Ok(done(self))
    }

    /// Presses `button`, and once more if nothing comes of it. Says whether `taken` came true.
    /// No press is begun without the frames to see it through.
    pub fn press(&mut self, button: Buttons, taken: impl Fn(&Self) -> bool) -> Step<bool> {
        for _ in 0..2 {
            if self.pad.frames_left() < STEADY_FRAMES {
                return Err(Stop::FrameBoundReached);
            }
            for held in [Buttons::NONE, button, button, Buttons::NONE] {
                self.tick(held)?;
            }
            if self.wait(RESPONSE_FRAMES, &taken)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Lets the game run, untouched, until it shows something to act on, so that the next turn
    /// does not start in a fade. `stale` is a box that does not count. A box that comes and goes
    /// meanwhile goes into the transcript. Running out of budget here takes nothing from the action.
    pub fn settle(&mut self, stale: Option<&Dialog>) {
        let (mut shown, mut shown_for) = (None::<Dialog>, 0);
        for _ in 0..PATIENCE_FRAMES {
            self.watch_battle();
            let text = self.dialog().filter(|text| !text.printing && Some(text) != stale);
            let same =
                shown.as_ref().map(|text| &text.lines) == text.as_ref().map(|text| &text.lines);
            shown_for = if same && text.is_some() { shown_for + 1 } else { 0 };
            if let Some(gone) = std::mem::replace(&mut shown, text).filter(|_| !same) {
                let (gone, next) = (gone.lines.join(" "), self.dialog());
                if !next.is_some_and(|next| next.goes_on_from(&gone)) {
                    self.facts.transcript.push(gone);
                }
            }
            let rests = match (self.scene.mode, self.scene.control) {
                (Mode::Unknown, _) => self.steady >= UNKNOWN_FRAMES,
                (_, Control::Free) => {
                    self.steady >= STEADY_FRAMES && self.player().is_none_or(|p| !p.moving)
                }
                (_, Control::Choice) => self.steady >= STEADY_FRAMES,
                (_, Control::Waiting) => true,
                (mode, Control::Slow | Control::Busy | Control::Unsure) => {
                    shown_for > if mode.is_battle() { STEADY_FRAMES } else { PROMPT_FRAMES }
                }
            };
            if rests || self.tick(Buttons::NONE).is_err() {
                return;
            }
        }
    }
}
