//! Who has the controls: the one decision that the scene, the dialog and the menu all follow.

use super::Snapshot;
use super::dialog::TextBox;
use super::hearing::Hearing;
use super::roles::{Role, Screen};
use super::windows::Window;
use crate::games::scene::{Control, Dialog, Mode, Scene};
use crate::games::team::Phase;

const TASKS: u32 = 16;
const TASK_SIZE: u32 = 0x28;
const SCRIPT_RUNNING: u8 = 0;
const SCRIPT_NATIVE: u8 = 2;
/// The steps of `Task_Fishing` in which the line is out, and A would only spoil it.
const AWAITS_BITE: std::ops::RangeInclusive<u16> = 3..=6;
/// `gQuestLogState` while FireRed replays the last session.
const QUEST_LOG_PLAYBACK: std::ops::RangeInclusive<u8> = 2..=3;

/// A running task: its role, and the address of its data.
#[derive(Clone, Copy)]
pub struct Task {
    pub role: Role,
    pub data: u32,
}

/// A menu that takes input, and where to read it.
#[derive(Clone, Copy)]
pub enum Choice<'a> {
    Task(Task),
    /// A battler's controller.
    Battle(Role, u32),
    BattleYesNo(Window<'a>),
    /// The standard menu, `sMenu`.
    Cursor(Window<'a>),
    Help,
    QuestLog,
}

#[derive(Clone, Copy)]
pub enum Focus<'a> {
    Unknown,
    Free,
    Keyboard {
        ready: bool,
    },
    Choice(Choice<'a>),
    /// A page of text that waits for A.
    Page,
    Text(TextBox<'a>, Control),
    Busy,
}

impl<'a> Snapshot<'a> {
    pub fn tasks(&self) -> impl Iterator<Item = Task> {
        let active = (0..TASKS)
            .map(|index| self.at.tasks + index * TASK_SIZE)
            .filter(|&task| self.m.u8(task + 4) != 0);
        active.flat_map(|task| {
            self.roles(task).iter().map(move |&role| Task { role, data: task + 8 })
        })
    }

    pub fn runs(&self, role: Role) -> bool {
        self.tasks().any(|task| task.role == role)
    }

    fn fading(&self) -> bool {
        self.m.u8(self.at.palette_fade + 7) & 0x80 != 0
    }

    pub fn replaying(&self) -> bool {
        QUEST_LOG_PLAYBACK.contains(&self.m.u8(self.at.quest_log))
    }

    /// Between two screens. No screen is shown without a vertical-blank callback.
    pub fn loading(&self) -> bool {
        matches!(self.screen, Some(Screen::Loading | Screen::BattleLoading))
            || (self.screen.is_none() && self.m.u32(self.at.main + 0x0C) == 0)
    }

    pub fn help_open(&self) -> bool {
        self.m.u8(self.at.help_open) != 0
    }

    pub fn focus(&self) -> Focus<'a> {
        let on_field = self.screen == Some(Screen::Field);
        if self.help_open() {
            return if self.help_menu().is_some() {
                Focus::Choice(Choice::Help)
            } else {
                Focus::Busy
            };
        }
        if on_field && self.replaying() {
            let skippable =
                self.m.u8(self.at.quest_log) == *QUEST_LOG_PLAYBACK.start() && !self.fading();
            return if skippable { Focus::Choice(Choice::QuestLog) } else { Focus::Busy };
        }
        // `preventStep` holds the player while getting on or off the water.
        if on_field && self.m.u8(self.at.controls_locked) == 0 && self.m.u8(self.at.avatar + 6) == 0
        {
            return Focus::Free;
        }
        // A trainer's last box stays up while the screen is wiped for the battle.
        let wordless = |task: Task| match task.role {
            Role::Fishing => AWAITS_BITE.contains(&self.m.u16(task.data)),
            role => role == Role::BattleTransition,
        };
        if self.loading() || (on_field && self.tasks().any(wordless)) {
            return Focus::Busy;
        }
        if let Some(ready) = self.keyboard_ready() {
            return Focus::Keyboard { ready: ready && !self.fading() };
        }
        // FireRed's double battles flash a move's targets by a fade that never ends.
        let held = (self.fading() && !self.aims_in_double_battle()) || self.runs(Role::Busy);
        let text_box = self.text_box();
        let busy = text_box.map_or(Focus::Busy, |text_box| Focus::Text(text_box, Control::Busy));
        match text_box {
            Some(text_box) if text_box.active && self.screen.is_some() => {
                Focus::Text(text_box, self.printer_control(&text_box))
            }
            _ if held => busy,
            _ => {
                let listener = if self.storage_objects() { None } else { self.listener() };
                listener.or_else(|| self.unlisted(text_box)).unwrap_or(busy)
            }
        }
    }

    /// What the game waits for where no known menu or page listens. `None` if it is busy.
    #[expect(clippy::match_same_arms, reason = "their order matters")]
    fn unlisted(&self, text_box: Option<TextBox<'a>>) -> Option<Focus<'a>> {
        let scripted = self.screen == Some(Screen::Field)
            && self.m.u8(self.at.script_status) == SCRIPT_RUNNING;
        let own_steps = [Role::PokedexPage, Role::FlyMap, Role::StartMenu];
        let sits_out = |task: Task| own_steps.contains(&task.role);
        let hearing = match self.screen {
            _ if scripted && self.script_waits() => Some(Hearing::A),
            // Every way in which these listen is known, and they fill most frames.
            Some(Screen::Battle) => return None,
            _ if (scripted && text_box.is_none()) || self.tasks().any(sits_out) => return None,
            _ => self.hearing(),
        };
        match (hearing, self.screen, text_box) {
            // The frame does much, as when it loads. A standard menu listens before it is drawn.
            (Some(Hearing::Nothing), ..) | (None | Some(Hearing::Menu), Some(_), _) => None,
            (Some(Hearing::A), _, Some(text_box)) | (Some(Hearing::B), None, Some(text_box))
                if text_box.active =>
            {
                Some(Focus::Text(text_box, self.printer_control(&text_box)))
            }
            (Some(Hearing::A), _, Some(text_box)) => Some(Focus::Text(text_box, Control::Waiting)),
            (_, None, _) => Some(Focus::Unknown),
            (Some(Hearing::List), ..) => self
                .list()
                .map(|(data, _)| Focus::Choice(Choice::Task(Task { role: Role::ListInput, data }))),
            // A button only cuts a film short.
            (Some(Hearing::B), Some(Screen::Film), _) => None,
            (Some(Hearing::A), Some(Screen::Film), _) if self.windows().all(|w| w.is_blank()) => {
                None
            }
            // Braille, record boards and some messages have boxes of their own shape.
            (Some(Hearing::A), ..) => Some(Focus::Page),
            (Some(Hearing::B | Hearing::Other), ..) => Some(Focus::Unknown),
        }
    }

    /// The menu or page that is listening, if any.
    fn listener(&self) -> Option<Focus<'a>> {
        if self.screen == Some(Screen::Battle)
            && let Some(choice) = self.battle_choice()
        {
            return Some(Focus::Choice(choice));
        }
        if self.screen == Some(Screen::Battle) && (self.engine.battle.shows_new_stats)(self) {
            return Some(Focus::Page);
        }
        let callbacks = [
            self.at.main + 4,
            if self.screen == Some(Screen::Battle) { self.at.controllers } else { 0 },
            self.m
                .pointer(self.at.fly_map)
                .filter(|_| self.engine.region_map.fly_callback)
                .unwrap_or(0),
            self.m
                .pointer(self.at.storage_screen)
                .filter(|_| self.engine.storage.state != 0 && self.screen == Some(Screen::Storage))
                .unwrap_or(0),
        ];
        let direct = callbacks
            .into_iter()
            .flat_map(|at| self.roles(at).iter().map(move |&role| Task { role, data: at }));
        let by_task = self.tasks().chain(direct).find_map(|task| match task.role {
            Role::Page => (!self.any_printer_active()).then_some(Focus::Page),
            Role::PikachuPage => (self.m.u8(self.at.main + 0x438) == 1).then_some(Focus::Page),
            Role::PokedexPage => {
                (self.state_of(self.at.pokedex, 1) == Some(11)).then_some(Focus::Page)
            }
            _ => self.takes_input(task).then_some(Focus::Choice(Choice::Task(task))),
        });
        let standard = || {
            self.battle_yes_no()
                .map(Choice::BattleYesNo)
                .or_else(|| self.cursor_window().map(Choice::Cursor))
        };
        by_task.or_else(|| standard().filter(|_| self.screen.is_some()).map(Focus::Choice))
    }

    /// A byte of the structure that `pointer` leads to.
    pub fn state_of(&self, pointer: u32, offset: u32) -> Option<u8> {
        Some(self.m.u8(self.m.pointer(pointer)? + offset))
    }

    fn script_waits(&self) -> bool {
        self.m.u8(self.at.script + 1) == SCRIPT_NATIVE
            && self.roles(self.at.script + 4).contains(&Role::Waits)
    }

    pub fn scene(&self) -> Scene {
        let (mode, control) = match self.focus() {
            Focus::Unknown => return Scene::default(),
            Focus::Free => return Scene::new(Mode::Overworld, Control::Free),
            Focus::Keyboard { ready } => {
                return Scene::new(
                    Mode::Naming,
                    if ready { Control::Choice } else { Control::Busy },
                );
            }
            Focus::Choice(_) => (Mode::Menu, Control::Choice),
            Focus::Page => (Mode::Dialog, Control::Waiting),
            Focus::Text(_, control) => (Mode::Dialog, control),
            Focus::Busy => (Mode::Cutscene, Control::Busy),
        };
        let mode = match self.battle_on_screen().then(|| self.outcome()) {
            None => mode,
            Some(Some(Phase::Won)) => Mode::BattleWon,
            Some(Some(Phase::Lost)) => Mode::BattleLost,
            Some(_) => Mode::Battle,
        };
        Scene::new(mode, control)
    }

    pub fn dialog(&self) -> Option<Dialog> {
        match self.focus() {
            Focus::Text(text_box, _) => self.box_text(&text_box),
            Focus::Choice(Choice::Help | Choice::QuestLog)
            | Focus::Unknown
            | Focus::Free
            | Focus::Keyboard { .. }
            | Focus::Busy => None,
            Focus::Choice(_) => self.box_text(&self.text_box()?),
            Focus::Page => {
                let lines = self.text_on_screen(|_| true);
                (!lines.is_empty()).then_some(Dialog { lines, ..Dialog::default() })
            }
        }
    }
}
