//! Battles, and the menus on the battle screen.

use super::Snapshot;
use super::focus::{Choice, Focus};
use super::party::condition;
use super::roles::{Role, Screen};
use super::windows::Window;
use crate::games::ids::Kind;
use crate::games::menu::{Entry, Layout, Menu, MenuId};
use crate::games::team::{Battle, BattleKind, Move, Opponent, Phase};

const BATTLER_SIZE: u32 = 0x58;
const HEALTH_BAR_PIXELS: u32 = 48;
const PROMPT_WINDOW: u8 = 1;
const ACTION_WINDOW: u8 = 2;
/// Where the second column of the action menu starts, in pixels.
const ACTION_COLUMN: usize = 54;
const TILED_ACTION_COLUMN: usize = 46;

/// The battle script's commands that ask: `yesnoboxlearnmove`, `yesnoboxstoplearningmove` and
/// `yesnobox`.
const QUESTIONS: [u8; 3] = [0x5A, 0x5B, 0x67];
/// `trygivecaughtmonnick`, whose states 2 and 3 lead to the keyboard.
const NICKNAME: u8 = 0xF3;

// `gBattleTypeFlags`
const DOUBLE: u32 = 1;
const TRAINER: u32 = 1 << 3;
const MULTI: u32 = 1 << 6;
const SAFARI: u32 = 1 << 7;
const UNVEILED: u32 = 1 << 13;
/// In `status2`.
const TRANSFORMED: u32 = 1 << 21;

impl<'a> Snapshot<'a> {
    fn in_battle(&self) -> bool {
        self.m.u8(self.at.main + self.engine.battle.in_battle) & 2 != 0
    }

    fn battle_has(&self, flags: u32) -> bool {
        self.m.u32(self.at.battle_flags) & flags != 0
    }

    /// The last battle to be set up has a partner on the player's side.
    pub fn has_partner(&self) -> bool {
        self.battle_has(MULTI)
    }

    pub fn aims_in_double_battle(&self) -> bool {
        self.screen == Some(Screen::Battle)
            && self.battle_has(DOUBLE)
            && matches!(
                self.battle_choice(),
                Some(Choice::Battle(Role::ChooseMove | Role::ChooseTarget, _))
            )
    }

    /// A lesson's battle is on, with its teacher's bag in place of the player's.
    pub fn in_lesson(&self) -> bool {
        self.in_battle() && self.kind() == BattleKind::Tutorial
    }

    fn kind(&self) -> BattleKind {
        match () {
            () if self.battle_has(self.engine.battle.tutorial) => BattleKind::Tutorial,
            () if self.battle_has(SAFARI) => BattleKind::Safari,
            () if self.battle_has(TRAINER) => BattleKind::Trainer,
            () => BattleKind::Wild,
        }
    }

    /// The battle screen, or the transition into it.
    pub fn battle_on_screen(&self) -> bool {
        match self.screen {
            Some(Screen::Battle | Screen::BattleLoading) => !self.help_open(),
            Some(Screen::Field) => self.runs(Role::BattleTransition),
            _ => false,
        }
    }

    /// Until this, the battle's variables are still the last battle's. `callback1` is cleared
    /// on leaving the field, and the first steps then read both sides' Pokémon.
    pub fn battle_is_set_up(&self) -> bool {
        self.in_battle()
            && self.roles(self.at.main).contains(&Role::BattleEngine)
            && !self.roles(self.at.battle_step).contains(&Role::BattleSetUp)
    }

    pub fn outcome(&self) -> Option<Phase> {
        match self.m.u8(self.at.battle_outcome) & 0x7F {
            _ if !self.battle_is_set_up() => None,
            0 => None,
            1 => Some(Phase::Won),
            2 | 3 | 9 => Some(Phase::Lost),
            4 | 5 => Some(Phase::Fled),
            6 | 10 => Some(Phase::OpponentFled),
            7 => Some(Phase::Caught),
            _ => Some(Phase::Ended),
        }
    }

    pub fn battle_choice(&self) -> Option<Choice<'a>> {
        let chooses = |role: &&Role| {
            matches!(role, Role::ChooseAction | Role::ChooseMove | Role::ChooseTarget)
        };
        let choice = |battler| {
            Some(Choice::Battle(
                *self.roles(self.at.controllers + 4 * battler).iter().find(chooses)?,
                battler,
            ))
        };
        let played = self.battle_is_set_up()
            && self.kind() != BattleKind::Tutorial
            && self.outcome().is_none();
        choice(0).or_else(|| choice(2).filter(|_| self.battle_has(DOUBLE))).filter(|_| played)
    }

    /// The player's battler whose turn it is to choose.
    pub fn chooser(&self) -> u32 {
        match self.battle_choice() {
            Some(Choice::Battle(_, battler)) => battler,
            _ if self.battle_has(DOUBLE) && self.screen != Some(Screen::Battle) => {
                u32::from(self.m.u8(self.at.battler_in_menu) & 2)
            }
            _ => 0,
        }
    }

    fn battler(&self, battler: u32) -> u32 {
        self.at.battlers + BATTLER_SIZE * battler
    }

    fn battler_moves(&self, battler: u32) -> Vec<Move> {
        let at = self.battler(battler);
        let ids = [0, 1, 2, 3].map(|slot| self.m.u16(at + 0x0C + 2 * slot));
        self.moves(ids, self.m.u32(at + 0x24), self.m.u8(at + 0x3B))
    }

    /// The species of a battler that has taken another's shape, and whose name stays its own.
    fn own_species(&self, battler: u32) -> Option<u16> {
        let party = if battler & 1 == 1 { self.at.opposing_party } else { self.at.party };
        let slot = u32::from(self.m.u16(self.at.battler_slots + 2 * battler));
        let transformed = self.m.u32(self.battler(battler) + 0x50) & TRANSFORMED != 0;
        Some(transformed.then(|| self.stored(party + 100 * slot))??.species())
    }

    pub fn opponent(&self, battler: u32) -> Option<Opponent> {
        let at = self.battler(battler);
        let (hp, max_hp) = (self.m.u16(at + 0x28), self.m.u16(at + 0x2C));
        let species_id = self.own_species(battler).unwrap_or(self.m.u16(at));
        let pixels =
            (u32::from(hp) * HEALTH_BAR_PIXELS).checked_div(max_hp.into())?.max((hp > 0).into());
        let opponent = Opponent {
            species_id,
            species: self.species_name(species_id),
            species_slug: self.id(Kind::Species, species_id, &self.species_name(species_id)),
            level: self.m.u8(at + 0x2A),
            hp_percent: (pixels * 100 / HEALTH_BAR_PIXELS) as u8,
            status: condition(self.m.u32(at + 0x4C), hp),
            types: self.types(at + 0x21),
            type_ids: self.type_ids(at + 0x21),
        };
        let veiled = self.battle_has(self.engine.battle.ghost) && !self.battle_has(UNVEILED);
        let ghost = || Opponent {
            species_id: 0,
            species: self.name(at + 0x30, 10),
            species_slug: "ghost".to_owned(),
            types: Vec::new(),
            type_ids: Vec::new(),
            ..opponent.clone()
        };
        (species_id != 0 && hp <= max_hp).then(|| if veiled { ghost() } else { opponent.clone() })
    }

    pub fn battle(&self) -> Option<Battle> {
        let opponent = self.battle_is_set_up().then(|| self.opponent(1))??;
        let (kind, chooser) = (self.kind(), self.chooser());
        let fights = matches!(kind, BattleKind::Wild | BattleKind::Trainer);
        let fighter = self.m.u32(self.battler(chooser) + 0x48);
        let is_fighter = |&index: &usize| self.m.u32(self.party_slot(index)) == fighter;
        let choosing = matches!(self.focus(), Focus::Choice(_));
        let second_opponent = self.battle_has(DOUBLE).then(|| self.opponent(3)).flatten();
        let mut moves = if fights { self.battler_moves(chooser) } else { Vec::new() };
        // A ghost's types are not known.
        for known in moves.iter_mut().filter(|known| known.power > 0 && opponent.species_id != 0) {
            let foes = [1, 3].into_iter().take(1 + usize::from(second_opponent.is_some()));
            known.matchups =
                foes.map(|foe| self.matchup(known.move_id, self.battler(foe) + 0x21)).collect();
        }
        Some(Battle {
            kind,
            phase: self.outcome().unwrap_or(if choosing {
                Phase::AwaitingInput
            } else {
                Phase::Resolving
            }),
            opponent,
            second_opponent,
            partner: self.has_partner().then(|| self.opponent(2)).flatten(),
            active_party_slot: self
                .menu_order()
                .iter()
                .position(is_fighter)
                .filter(|_| fights && !self.loading()),
            moves,
        })
    }

    pub fn battle_menu(&self, role: Role, battler: u32) -> Option<Menu> {
        let cursor = |cursors: u32| usize::from(self.m.u8(cursors + battler));
        let menu = match role {
            Role::ChooseAction => {
                let (window, prompt, split) = if self.engine.has_windows {
                    (self.window(ACTION_WINDOW)?, self.window(PROMPT_WINDOW), ACTION_COLUMN)
                } else {
                    (self.area((18, 15, 11, 4))?, self.area((2, 15, 14, 4)), TILED_ACTION_COLUMN)
                };
                let column = |span| self.fonts().lines_in(&window, span, 0..window.height());
                let (left, right) = (column(0..split), column(split..window.width()));
                let labels = left.into_iter().zip(right).flat_map(<[String; 2]>::from);
                let prompt = prompt.map_or(String::new(), |it| self.fonts().lines(&it).join(" "));
                Menu::list(MenuId::BattleActionMenu, cursor(self.at.action_cursors), labels)
                    .with_text(vec![prompt])
            }
            Role::ChooseMove => {
                let entry = |(cell, known): (usize, Move)| {
                    Entry::at(cell, known.name)
                        .with_detail(format!("{}, PP {}/{}", known.r#type, known.pp, known.max_pp))
                };
                let entries = self.battler_moves(battler).into_iter().enumerate().map(entry);
                Menu::new(MenuId::BattleMoveMenu, cursor(self.at.move_cursors), entries.collect())
            }
            _ => return Some(self.target_menu(battler)),
        };
        Some(menu.with_layout(Layout::Grid(2)))
    }

    fn target_menu(&self, battler: u32) -> Menu {
        let targets = [(1, "opponent-0"), (3, "opponent-1"), (battler ^ 2, "ally")];
        let present = targets
            .into_iter()
            .filter(|(target, _)| self.m.u8(self.at.absent_battlers) >> target & 1 == 0);
        let entry = |(target, id): (u32, &str)| {
            Entry::at(target as usize, self.name(self.battler(target) + 0x30, 10)).with_id(id)
        };
        let cursor = self.m.u8(self.at.target_cursor).into();
        Menu::new(MenuId::BattleTargetMenu, cursor, present.map(entry).collect())
            .with_layout(Layout::Ring)
    }

    /// The battle screen's own yes/no box, which the evolution screen shares.
    pub fn battle_yes_no(&self) -> Option<Window<'a>> {
        // An answered nickname leaves the box drawn, and nobody listening.
        let asks = match self.screen? {
            Screen::Battle => {
                let unanswered = !matches!(self.m.u8(self.at.battle_scratch), 2 | 3);
                let asks = |op| QUESTIONS.contains(&op) || (op == NICKNAME && unanswered);
                self.state_of(self.at.battle_command, 0).is_some_and(asks)
                    || self.roles(self.at.controllers).contains(&Role::ChooseYesNo)
            }
            screen => screen == Screen::Film,
        };
        if !self.engine.has_windows {
            let shared = self.roles(self.at.main + 4).contains(&Role::BattleText);
            return (asks && shared).then(|| self.tiled_battle_yes_no())?;
        }
        let window = self.window(self.engine.battle.yes_no_window).filter(|_| asks)?;
        // Once answered, it is rubbed out of the layer's buffer, and leaves the screen only later.
        let buffer = self.m.pointer(self.at.backgrounds + 4)?;
        let drawn = self.m.u16(buffer + 2 * (32 * window.top + window.left + 1)) & 0x3FF != 0;
        (window.top == 9 && window.rows == 4 && drawn).then_some(window)
    }

    pub fn battle_yes_no_menu(&self, window: &Window) -> Menu {
        Menu::list(
            MenuId::YesNo,
            self.m.u8(self.at.battle_scratch + 1).into(),
            self.fonts().lines(window),
        )
    }
}
