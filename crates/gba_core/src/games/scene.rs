//! Who owns the screen, and the text box on it.

use gba_schema::{Model, words};
use serde::Serialize;

#[words(Mode)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Mode {}

impl Mode {
    pub fn is_battle(self) -> bool {
        matches!(self, Self::Battle | Self::BattleWon | Self::BattleLost)
    }
}

/// What the game does with a button now.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Control {
    /// The decoder cannot tell: an unknown screen, or a finished box with no known listener.
    #[default]
    Unsure,
    /// The player may walk (or is in the middle of a step).
    Free,
    /// A decoded menu or the keyboard takes input.
    Choice,
    /// A text box waits for A.
    Waiting,
    /// Text is printing, and pressing and holding A would hurry it and do nothing else.
    Slow,
    /// The game goes on by itself: printing, a script, a fanfare, an animation or a fade.
    Busy,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Model)]
#[serde(into = "ShownScene")]
pub struct Scene {
    pub mode: Mode,
    pub control: Control,
}

impl Scene {
    pub const fn new(mode: Mode, control: Control) -> Self {
        Self { mode, control }
    }

    pub fn input_ready(self) -> bool {
        matches!(self.control, Control::Free | Control::Choice)
    }
}

impl Default for Scene {
    fn default() -> Self {
        Self::new(Mode::Unknown, Control::Unsure)
    }
}

#[derive(Serialize, Model)]
#[model(Scene)]
#[serde(rename_all = "camelCase")]
struct ShownScene {
    mode: Mode,
    input_ready: bool,
    waiting_for_dialog_advance: bool,
}

impl From<Scene> for ShownScene {
    fn from(scene: Scene) -> Self {
        Self {
            mode: scene.mode,
            input_ready: scene.input_ready(),
            waiting_for_dialog_advance: scene.control == Control::Waiting,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Model)]
pub struct Dialog {
    /// What the box shows once it has finished printing. Never empty.
    pub lines: Vec<String>,
    /// Letters are still appearing.
    #[serde(skip)]
    pub printing: bool,
    /// The first line may have scrolled up from the box before.
    #[serde(skip)]
    pub scrolled: bool,
}

impl Dialog {
    /// A box may be filled by several messages, as in counting "1, 2, and".
    pub fn goes_on_from(&self, earlier: &str) -> bool {
        let rest = self.lines.join(" ").strip_prefix(earlier).map(str::len);
        !earlier.ends_with(['.', '!', '?']) && rest.is_some_and(|rest| rest > 0)
    }
}
