//! Forecasts of map scripts: what a script would do, worked out without running it.
//!
//! Routing learns from them what other maps will be like on entry, and where doors and lifts lead.

use std::cmp::Ordering;

use super::Snapshot;
use super::engines::Region;
use crate::games::map::{MapKey, Point};

/// The length of each command's operands, by its number.
const OPERANDS: &[u8] = b"\
    0000445511220015255528444442255584444240222240020203202117772777\
    774044442442222682424246440300002226230400000024550444014e242313\
    3333354442300002555323212214232204802012548244044702225044455445\
    22217031400052202732020700041334735";
/// The pointers that follow `trainerbattle`, by its type.
const BATTLE_POINTERS: [u32; 9] = [2, 3, 3, 1, 3, 2, 4, 3, 4];
const TEMPORARY_FLAGS: u16 = 0x20;
const FIRST_VAR: u16 = 0x4000;
const FIRST_SPECIAL_VAR: u16 = 0x8000;
const RESULT: u16 = 0x800D;
pub const FIRST_TRAINER_FLAG: u16 = 0x500;
const PLAYER: u16 = 0xFF;
/// More than any lift has.
const MOST_ENTRIES: u8 = 12;
/// Some scripts loop until the player has had enough.
const MOST_COMMANDS: u32 = 4096;
const MOST_BRANCHES: usize = 96;

pub fn is_temporary(var: u16) -> bool {
    (FIRST_VAR..FIRST_VAR + 0x10).contains(&var)
}

/// What a forecast takes the game's flags and variables to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Premise {
    Now,
    /// As now, with the temporary ones cleared.
    OnEntry,
    /// Not known, so that every branch is taken.
    Whatever,
}

/// A warp's operands: `warp` is an index, or else `at` counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Destination {
    pub map: MapKey,
    pub warp: u8,
    pub at: Point,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Default)]
    pub struct Did: u8 {
        const SOUND = 1;
        const MOVE_PLAYER = 2;
        const ASK = 4;
        /// Went by the answer of native code, which was taken to be 0.
        const GUESS = 8;
    }
}

/// What one way through a script comes to. Questions are answered with yes.
#[derive(Clone, Default)]
pub struct Outcome {
    vars: Vec<(u16, Option<u16>)>,
    flags: Vec<(u16, bool)>,
    /// Metatiles that were set, and whether they are solid.
    pub tiles: Vec<(Point, u16, bool)>,
    pub layout: Option<u16>,
    /// Objects that were put elsewhere, and those given another movement type.
    pub placed: Vec<(u8, Point)>,
    pub movements: Vec<(u8, u8)>,
    pub warp: Option<Destination>,
    pub lift: Option<Destination>,
    pub dive: Option<Destination>,
    pub hole: Option<MapKey>,
    /// The address of the first text.
    pub text: Option<u32>,
    pub trainer: Option<u16>,
    /// The entry that was chosen from a list.
    pub entry: Option<u8>,
    pub did: Did,
}

#[derive(Clone)]
struct Run {
    next: u32,
    callers: Vec<u32>,
    compared: Option<Ordering>,
    outcome: Outcome,
}

pub struct Forecast<'a> {
    game: &'a Snapshot<'a>,
    premise: Premise,
}

impl<'a> Forecast<'a> {
    pub fn new(game: &'a Snapshot<'a>, premise: Premise) -> Self {
        Self { game, premise }
    }

    pub fn flag(&self, after: &Outcome, flag: u16) -> Option<bool> {
        let set = after.flags.iter().rfind(|set| set.0 == flag).map(|set| set.1);
        set.or(match self.premise {
            Premise::Whatever => None,
            Premise::OnEntry if flag < TEMPORARY_FLAGS => Some(false),
            // Special flags are not in the save.
            _ => Some(flag < FIRST_VAR && self.game.flag(flag)),
        })
    }

    /// A variable's value. Smaller numbers stand for themselves.
    pub fn var(&self, after: &Outcome, var: u16) -> Option<u16> {
        let set = after.vars.iter().rfind(|set| set.0 == var).map(|set| set.1);
        set.unwrap_or_else(|| match (self.premise, var) {
            (_, ..FIRST_VAR) => Some(var),
            (Premise::Whatever, _) => None,
            (_, FIRST_SPECIAL_VAR..) => Some(0),
            (Premise::OnEntry, _) if is_temporary(var) => Some(0),
            _ => Some(self.game.var(var)),
        })
    }

    /// The ways through the script at `start`, carrying on from `before`.
    pub fn all(&self, start: u32, before: Outcome) -> Vec<Outcome> {
        let mut waiting =
            vec![Run { next: start, callers: Vec::new(), compared: None, outcome: before }];
        let (mut outcomes, mut commands) = (Vec::new(), 0);
        while let Some(mut run) = waiting.pop().filter(|_| outcomes.len() < MOST_BRANCHES) {
            while commands < MOST_COMMANDS && self.command(&mut run, &mut waiting).is_some() {
                commands += 1;
            }
            outcomes.push(run.outcome);
        }
        outcomes
    }

    pub fn first(&self, start: u32, before: Outcome) -> Outcome {
        self.all(start, before).into_iter().next().unwrap_or_default()
    }

    fn length(&self, at: u32) -> Option<u32> {
        let m = &self.game.m;
        Some(match (self.game.engine.region, m.bytes(at, 1)?[0]) {
            (_, 0x5C) => 5 + 4 * BATTLE_POINTERS.get(usize::from(m.u8(at + 1))).unwrap_or(&2),
            (Region::Kanto, 0xD3) => 4,
            (Region::Kanto, 0xD4) => 5,
            (_, command) => char::from(*OPERANDS.get(usize::from(command))?).to_digit(16)?,
        })
    }

    /// Runs one command. `None` ends the script.
    fn command(&self, run: &mut Run, branches: &mut Vec<Run>) -> Option<()> {
        let (m, at) = (&self.game.m, run.next);
        run.next = at.checked_add(1 + self.length(at)?)?;
        let (command, first, second) = (m.u8(at), m.u16(at + 1), m.u16(at + 3));
        let value = |var| self.var(&run.outcome, var);
        let unknown = Some(0).filter(|_| self.premise != Premise::Whatever);
        let (var, to) = match command {
            0x02..=0x07 | 0x08 | 0x0C | 0x0D | 0x24 | 0x5E | 0x5F | 0xB9 | 0xCF => {
                return self.jump(at, run, branches);
            }
            0x16 => (first, Some(second)),
            0x17 => (first, value(first).map(|old| old.wrapping_add(second))),
            0x18 => (first, value(first).zip(value(second)).map(|(a, b)| a.wrapping_sub(b))),
            0x19 | 0x1A => (first, value(second)),
            0x25 | 0x26 | 0x8F => {
                run.outcome
                    .did
                    .set(Did::GUESS, command != 0x25 || run.outcome.did.contains(Did::GUESS));
                (if command == 0x26 { first } else { RESULT }, unknown)
            }
            // checkitem
            0x47 => (RESULT, unknown.and(value(first)).map(|item| self.game.has_item(item).into())),
            // callstd, and commands that succeed or that ask yes or no
            0x09 | 0x44..=0x46 | 0x6E | 0x92 => {
                if command == 0x6E || (command, m.u8(at + 1)) == (0x09, 5) {
                    run.outcome.did |= Did::ASK;
                }
                (RESULT, Some(1))
            }
            // A list is a `multichoice`, or a `special` that the script waits for and switches on.
            0x27 | 0x6F..=0x71 => {
                let switches = m.u8(run.next) == 0x19 && m.u16(run.next + 3) == RESULT;
                if run.outcome.entry.is_some() || (command == 0x27 && !switches) {
                    return (command == 0x27).then_some(());
                }
                run.outcome.did |= Did::ASK;
                for entry in (0..MOST_ENTRIES).rev() {
                    let mut branch = run.clone();
                    branch.outcome.entry = Some(entry);
                    branch.outcome.vars.push((RESULT, Some(entry.into())));
                    if entry == 0 {
                        *run = branch;
                    } else {
                        branches.push(branch);
                    }
                }
                return Some(());
            }
            0x21 | 0x22 => {
                let other = if command == 0x21 { Some(second) } else { value(second) };
                run.compared = value(first).zip(other).map(|(a, b)| a.cmp(&b));
                return Some(());
            }
            0x2B | 0x60 => {
                let trainer = value(first).map(|id| id.wrapping_add(FIRST_TRAINER_FLAG));
                let flag = if command == 0x2B { Some(first) } else { trainer };
                run.compared =
                    flag.and_then(|f| self.flag(&run.outcome, f)).map(|set| set.cmp(&true));
                return Some(());
            }
            // checkplayergender
            0xA0 => (RESULT, unknown.map(|_| self.game.gender().into())),
            _ => return self.effect(at, &mut run.outcome),
        };
        run.outcome.vars.push((var, to));
        Some(())
    }

    fn jump(&self, at: u32, run: &mut Run, branches: &mut Vec<Run>) -> Option<()> {
        let m = &self.game.m;
        let go = |run: &mut Run, calls: bool, to: u32| {
            run.callers.extend(calls.then_some(run.next));
            run.next = to;
        };
        match m.u8(at) {
            0x03 => run.next = run.callers.pop()?,
            command @ (0x04 | 0x05) => go(run, command == 0x04, m.u32(at + 1)),
            command @ (0x06 | 0x07) => {
                let tests = [
                    Ordering::is_lt,
                    Ordering::is_eq,
                    Ordering::is_gt,
                    Ordering::is_le,
                    Ordering::is_ge,
                    Ordering::is_ne,
                ];
                match run.compared.map(tests.get(usize::from(m.u8(at + 1)))?) {
                    Some(false) => {}
                    Some(true) => go(run, command == 0x07, m.u32(at + 2)),
                    None => {
                        let mut taken = run.clone();
                        go(&mut taken, command == 0x07, m.u32(at + 2));
                        // Every call is made, since one branch for each would multiply.
                        if command == 0x07 {
                            *run = taken;
                        } else {
                            branches.push(taken);
                        }
                    }
                }
            }
            _ => return None,
        }
        Some(())
    }

    /// Notes what a command does to the world.
    fn effect(&self, at: u32, outcome: &mut Outcome) -> Option<()> {
        let m = &self.game.m;
        let value = |offset| self.var(outcome, m.u16(at + offset)).unwrap_or_default();
        let point = |offset| Point::new(value(offset) as i16, value(offset + 2) as i16);
        let map = MapKey(m.u16(at + 1).swap_bytes());
        let destination = || Some(Destination { map, warp: m.u8(at + 3), at: point(4) });
        match m.u8(at) {
            0x0F | 0x67 | 0x9B | 0xDB | 0xDF => {
                outcome.text.get_or_insert(m.u32(at + if m.u8(at) == 0x0F { 2 } else { 1 }));
            }
            command @ (0x29 | 0x2A) => outcome.flags.push((m.u16(at + 1), command == 0x29)),
            0x2F => outcome.did |= Did::SOUND,
            0x39..=0x3B | 0x3D | 0xD1 | 0xD7 => {
                outcome.warp = destination();
                return None;
            }
            // `warphole` with no map goes where `setholewarp` said.
            0x3C | 0x41 if map.0 & 0x7F != 0x7F => outcome.hole = Some(map),
            0x3F => outcome.lift = destination(),
            0x40 => outcome.dive = destination(),
            0x4F | 0x50 if value(1) == PLAYER => outcome.did |= Did::MOVE_PLAYER,
            0x5C => outcome.trainer = outcome.trainer.or(Some(m.u16(at + 2))),
            0x63 => outcome.placed.push((value(1) as u8, point(3))),
            0x65 => outcome.movements.push((value(1) as u8, m.u8(at + 3))),
            0xA2 => outcome.tiles.push((point(1), value(5), value(7) != 0)),
            0xA7 => outcome.layout = Some(value(1)),
            _ => {}
        }
        Some(())
    }
}
