//! Who owns the screen, and the text box on it.

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    /// No decoder knows this screen.
    #[default]
    Unknown,
    Overworld,
    /// A text box outside battle, with no choice on it.
    Dialog,
    /// A choice, other than the battle screen's own.
    Menu,
    Naming,
    /// A script, a film or a fade, with no text box.
    Cutscene,
    Battle,
    BattleWon,
    BattleLost,
}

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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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

impl Serialize for Scene {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut scene = serializer.serialize_struct("Scene", 3)?;
        scene.serialize_field("mode", &self.mode)?;
        scene.serialize_field("inputReady", &self.input_ready())?;
        scene.serialize_field("waitingForDialogAdvance", &(self.control == Control::Waiting))?;
        scene.end()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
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
