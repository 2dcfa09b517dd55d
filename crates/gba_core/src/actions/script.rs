//! Running a planned way through several menus, reading whatever comes between them.

use std::collections::VecDeque;

use super::choosing::{choose, selection};
use super::driver::{Driver, Ending};
use super::pad::Step;
use super::reading::Reader;
use super::report::{Selection, Stop};
use crate::buttons::Buttons;
use crate::games::ids::find;
use crate::games::menu::{Entry, Menu, MenuId};
use crate::games::scene::Control;
use crate::games::team::{Condition, Member, Move, Phase};

/// The most pockets that lie to one side of another.
const POCKETS: u32 = 4;
/// As many as the PC has boxes.
const MOST_VALUES: u32 = 14;

#[derive(Clone, Debug)]
pub enum What {
    /// The first of these entries that the menu has.
    Entry(Vec<String>),
    /// The entry under the cursor.
    Default,
    Nth(usize),
    /// An item, in whichever pocket.
    Item(String),
    /// A ware, if the player can pay for this many.
    Ware(String, u16),
    Amount(u16),
    /// An option, stepped until it has this value.
    Setting(&'static str, String),
    /// Turns the PC's dial or its title to this box, and chooses nothing.
    Box(u8),
    Back,
}

/// One choice on the way.
#[derive(Clone, Debug)]
pub struct Pick {
    pub menu: MenuId,
    pub what: What,
    /// Skipped if another menu comes up in its place.
    pub optional: bool,
    /// The choice that the action is about, and that its report names.
    pub subject: bool,
}

impl Pick {
    pub fn new(menu: MenuId, what: What) -> Self {
        Self { menu, what, optional: false, subject: false }
    }

    pub fn entry(menu: MenuId, name: &str) -> Self {
        Self::new(menu, What::Entry(vec![name.to_owned()]))
    }

    pub fn back(menu: MenuId) -> Self {
        Self::new(menu, What::Back).optional()
    }

    pub fn optional(self) -> Self {
        Self { optional: true, ..self }
    }

    pub fn subject(self) -> Self {
        Self { subject: true, ..self }
    }
}

/// How to tell that the game did as it was asked.
#[derive(Clone, Debug)]
pub enum Proof {
    /// Reading to the end is all there is to do.
    Read,
    /// The list of moves did not come back, and none of these other moves was forced instead.
    Moved(Vec<Move>),
    /// The battle screen came back.
    Switched,
    Fled,
    /// The bag holds fewer than `count` of the item or, for a reusable one, nothing more is asked.
    Used {
        item: String,
        count: Option<u16>,
    },
    /// The bag holds more than `count` of the item.
    Gained {
        item: String,
        count: u16,
    },
    /// The bag holds fewer than `count` of the item.
    Sold {
        item: String,
        count: u16,
    },
    /// The subject was chosen, and the player is free again.
    Chosen,
    /// The line was cast: the bag did not come back.
    Cast,
    Healed,
    /// This member is in this slot.
    Placed(usize, Box<Member>),
    /// The member in this slot holds the item of this name.
    Holds(usize, String),
    /// The member in this slot knows the move with this id.
    Knows(usize, String),
    /// The party has this many members.
    Party(usize),
}

/// What is left of an action. Kept when the budget runs out, so that repeating the action goes
/// on from here and never buys or attacks twice.
#[derive(Clone, Debug)]
pub struct MenuScript {
    picks: VecDeque<Pick>,
    proof: Proof,
    selection: Option<Selection>,
    /// The battle screen has been up since the subject was chosen.
    fought: bool,
    battle_result: Option<Phase>,
    /// A menu has been backed out of since the subject was chosen.
    backed_out: bool,
}

impl MenuScript {
    pub fn new(picks: impl IntoIterator<Item = Pick>, proof: Proof) -> Self {
        Self {
            picks: picks.into_iter().collect(),
            proof,
            selection: None,
            fought: false,
            battle_result: None,
            backed_out: false,
        }
    }

    /// Goes through the script in the middle of another action, which is not closed.
    pub fn play(&mut self, d: &mut Driver) -> Step<Stop> {
        self.pick_all(d, &mut Reader::new(d, None))
    }

    pub fn run(&mut self, d: &mut Driver) -> Ending {
        let stale = d.dialog().filter(|_| d.scene.control == Control::Choice);
        d.facts.battle_result = self.battle_result;
        let mut reader = Reader::new(d, stale);
        let mut outcome = self.pick_all(d, &mut reader);
        if outcome == Err(Stop::EntryMissing) {
            self.picks.retain(|pick| pick.optional && matches!(pick.what, What::Back));
            outcome = self.pick_all(d, &mut reader).and(outcome);
        }
        let ending = match outcome {
            Err(_) => Ending { stop: d.close(outcome), completed: false },
            Ok(_) => reader.close(d, outcome),
        };
        self.note_fighting(d);
        self.battle_result = d.facts.battle_result;
        d.facts.selection.clone_from(&self.selection);
        match &self.proof {
            Proof::Gained { item, count } => {
                d.facts.bought = Some(held(d, item).saturating_sub(*count));
            }
            Proof::Sold { item, count } => d.facts.sold = Some(count.saturating_sub(held(d, item))),
            _ => {}
        }
        if ending.completed { self.judge(d, ending.stop) } else { ending }
    }

    fn note_fighting(&mut self, d: &Driver) {
        self.fought |=
            d.saw_battle && self.selection.as_ref().is_some_and(|chosen| chosen.confirmed);
    }

    fn pick_all(&mut self, d: &mut Driver, reader: &mut Reader) -> Step<Stop> {
        if d.scene.control == Control::Free
            && self.picks.front().is_some_and(|pick| pick.menu == MenuId::StartMenu)
        {
            d.press(Buttons::START, |d| d.scene.control != Control::Free)?;
        }
        loop {
            let stop = reader.read(d)?;
            self.note_fighting(d);
            let Some(menu) = d.menu().filter(|_| stop == Stop::ChoiceOpen) else { return Ok(stop) };
            // Once a round has played, the party menu asks who comes in, which is the mind's to say.
            let asked_anew = self.fought && menu.menu_id == MenuId::PartyMenu;
            while self
                .picks
                .front()
                .is_some_and(|pick| pick.optional && (pick.menu != menu.menu_id || asked_anew))
            {
                self.picks.pop_front();
            }
            let Some(pick) = self.picks.front().filter(|pick| pick.menu == menu.menu_id).cloned()
            else {
                return Ok(stop);
            };
            self.make(d, &pick, menu, reader)?;
            self.picks.pop_front();
        }
    }

    fn make(&mut self, d: &mut Driver, pick: &Pick, mut menu: Menu, reader: &mut Reader) -> Step {
        let entry = match &pick.what {
            What::Entry(names) => names.iter().find_map(|name| menu.entry(name)).cloned(),
            What::Default => menu.cursor.and_then(|cursor| menu.entries.get(cursor)).cloned(),
            What::Nth(index) => menu.entries.get(*index).cloned(),
            What::Back => {
                self.backed_out |= self.selection.is_some();
                Some(Entry::shortcut(Buttons::B, "Back"))
            }
            What::Setting(id, value) => {
                let done = |menu: &Menu| {
                    menu.entry(id).is_some_and(|it| it.detail.as_ref() == Some(value))
                };
                return turn(d, reader, id, done);
            }
            What::Box(index) => {
                return turn(d, reader, "next-box", |menu| menu.shown_box == Some(*index));
            }
            What::Item(name) => {
                for way in ["next-pocket", "previous-pocket"] {
                    for _ in 0..POCKETS {
                        let Some(turn) = menu.entry(way).filter(|_| menu.entry(name).is_none())
                        else {
                            break;
                        };
                        choose(d, &menu, turn)?;
                        reader.read(d)?;
                        menu = d.menu().ok_or(Stop::MenuClosed)?;
                    }
                }
                menu.entry(name).cloned()
            }
            What::Ware(name, quantity) => match menu.entry(name) {
                Some(ware) if shortfall(d, ware, *quantity).is_some() => {
                    return Err(Stop::TooExpensive);
                }
                ware => ware.cloned(),
            },
            What::Amount(amount) => {
                menu = dial(d, *amount)?;
                menu.entry("confirm").cloned()
            }
        };
        let entry = entry.ok_or(Stop::EntryMissing)?;
        let outcome = choose(d, &menu, &entry);
        if pick.subject {
            self.selection = Some(selection(&menu, &entry, outcome.is_ok()));
            d.saw_battle = false;
        }
        outcome.map(drop)
    }

    fn judge(&self, d: &Driver, stop: Stop) -> Ending {
        let menu = d.menu().map(|menu| menu.menu_id);
        let asks_more = matches!(self.proof, Proof::Used { .. } | Proof::Knows(..))
            && matches!(menu, Some(MenuId::PartyMenu | MenuId::MoveList | MenuId::YesNo));
        let members = d.game.party(&d.pad.memory()).map(|party| party.members).unwrap_or_default();
        let proven = match &self.proof {
            Proof::Chosen => self.selection.is_some() && !self.backed_out,
            Proof::Cast => !self.backed_out,
            Proof::Healed => members.iter().all(is_rested),
            Proof::Placed(slot, member) => {
                members.get(*slot) == Some(&Member { slot: *slot, ..*member.clone() })
            }
            Proof::Holds(slot, item) => {
                members.get(*slot).is_some_and(|it| it.held_item.as_ref() == Some(item))
            }
            Proof::Knows(slot, id) => {
                members.get(*slot).is_some_and(|it| it.moves.iter().any(|known| known.id == *id))
            }
            Proof::Party(size) => members.len() == *size,
            Proof::Sold { item, count } => held(d, item) < *count,
            Proof::Read => true,
            Proof::Moved(others) => {
                let now = d.battle().map(|battle| battle.moves).unwrap_or_default();
                let used =
                    |was: &Move| now.iter().any(|it| it.move_id == was.move_id && it.pp < was.pp);
                menu != Some(MenuId::BattleMoveMenu)
                    && (self.selection.is_some() || !others.iter().any(used))
            }
            Proof::Switched => self.fought && !self.backed_out,
            Proof::Fled => d.facts.battle_result == Some(Phase::Fled),
            Proof::Used { item, count } => count.map_or(!asks_more, |count| held(d, item) < count),
            Proof::Gained { item, count } => held(d, item) > *count,
        };
        let finished = self.picks.iter().all(|pick| pick.optional);
        match (finished && proven, d.facts.transcript.is_empty()) {
            (true, _) => Ending { stop, completed: true },
            _ if asks_more || stop != Stop::ChoiceOpen && d.facts.battle_result.is_some() => {
                Ending { stop, completed: false }
            }
            (false, true) if !finished => Ending { stop: Stop::MenuClosed, completed: false },
            (false, _) => Ending { stop: Stop::Declined, completed: false },
        }
    }
}

fn is_rested(member: &Member) -> bool {
    (member.current_hp, member.status) == (member.max_hp, Condition::Healthy)
        && member.moves.iter().all(|known| known.pp == known.max_pp)
}

/// Chooses an entry that steps through values, until the menu is `done`.
fn turn(d: &mut Driver, reader: &mut Reader, id: &str, done: impl Fn(&Menu) -> bool) -> Step {
    for _ in 0..=MOST_VALUES {
        let menu = d.menu().ok_or(Stop::MenuClosed)?;
        if done(&menu) {
            return Ok(());
        }
        choose(d, &menu, menu.entry(id).ok_or(Stop::EntryMissing)?)?;
        reader.read(d)?;
    }
    Err(Stop::CursorStalled)
}

/// How many of an item the bag holds.
pub fn held(d: &Driver, item: &str) -> u16 {
    let items = d.game.bag(&d.pad.memory()).map(|bag| bag.items).unwrap_or_default();
    let id = find(&items, item, |item| [&item.id, &item.name]).map(|item| &item.id);
    let stacks = items.iter().filter(|stack| Some(&stack.id) == id);
    stacks.fold(0, |sum, stack| sum.saturating_add(stack.count))
}

/// What a number of a ware costs and what the player has, if that is too little.
pub fn shortfall(d: &Driver, ware: &Entry, quantity: u16) -> Option<(u32, u32)> {
    let price = ware.detail.as_ref()?.replace(|letter: char| !letter.is_ascii_digit(), "");
    let cost = price.parse::<u32>().ok()?.saturating_mul(quantity.into());
    let money = d.game.trainer(&d.pad.memory())?.money;
    (money < cost).then_some((cost, money))
}

/// Sets a quantity, and gives the menu as it then is.
fn dial(d: &mut Driver, wanted: u16) -> Step<Menu> {
    let amount = |d: &Driver| d.menu().and_then(|menu| menu.amount);
    loop {
        let now = amount(d).ok_or(Stop::MenuClosed)?;
        if now == wanted {
            return d.menu().ok_or(Stop::MenuClosed);
        }
        d.press(if now < wanted { Buttons::UP } else { Buttons::DOWN }, |d| {
            amount(d) != Some(now)
        })?;
        if amount(d).is_some_and(|after| after.abs_diff(wanted) >= now.abs_diff(wanted)) {
            return Err(Stop::CursorStalled);
        }
    }
}
