//! Composite actions from their parts: a walk, a way through menus, and reading on.

use super::catalogue::{Action, Order};
use super::driver::{Driver, Ending};
use super::report::{Refusal, RefusalCode, Stop};
use super::routing::{RouteMemory, Trip};
use super::script::{MenuScript, Proof};
use super::{choosing, errands, orders, reading, typing};
use crate::games::map::Point;
use crate::games::scene::{Control, Mode};

/// An action that ran out of budget after it had begun to change the game.
struct Unfinished {
    order: Order,
    frame: u64,
    rest: Rest,
}

enum Rest {
    /// All that is left.
    Script(MenuScript),
    /// A field move or a fade, after which the walk goes on.
    Passage(Option<MenuScript>),
    /// Reading on, after an action that ended like this.
    Reading(Ending),
}

/// What actions remember between turns.
#[derive(Default)]
pub struct Recall {
    pub routes: RouteMemory,
    unfinished: Option<Unfinished>,
}

impl Recall {
    /// The game ran by itself for `frames`, so an unfinished action may still be carried on.
    pub fn idled(&mut self, frames: u64) {
        if let Some(left) = &mut self.unfinished {
            left.frame = left.frame.saturating_add(frames);
        }
    }

    /// `frame` is the one that the action begins on.
    pub fn compose(
        &mut self,
        d: &mut Driver,
        order: &Order,
        frame: u64,
    ) -> Result<Ending, Refusal> {
        let resumed = self.unfinished.take_if(|left| left.order == *order && left.frame == frame);
        d.read_on = order.read_on;
        // Raw presses have seen a script out since, and this action has no part in it.
        if d.scene.control == Control::Free {
            self.routes.review(d);
            d.facts.turned_back = None;
        }
        let (mut ending, mut rest) = match resumed.map(|left| left.rest) {
            Some(Rest::Script(script)) => run(d, script),
            Some(Rest::Passage(script)) => self.pass(d, &order.action, script),
            Some(Rest::Reading(ending)) => (ending, None),
            None if d.scene.mode == Mode::Unknown => return Err(undecoded("screen")),
            None => self.begin(d, &order.action)?,
        };
        if order.read_on && rest.is_none() && reading::has_more(d, ending) {
            let ended = ending;
            ending = reading::read_on(d, ended);
            rest = Some(Rest::Reading(ended));
        } else if d.pad.frames == 0 {
            d.close(Ok(ending.stop));
        }
        self.routes.review(d);
        let frame = frame + u64::from(d.pad.frames);
        let rest = rest.filter(|_| ending.stop.is_bound());
        self.unfinished = rest.map(|rest| Unfinished { order: order.clone(), frame, rest });
        Ok(ending)
    }

    fn pass(
        &mut self,
        d: &mut Driver,
        action: &Action,
        mut script: Option<MenuScript>,
    ) -> (Ending, Option<Rest>) {
        let played = script.as_mut().map_or(Ok(()), |script| script.play(d).map(drop));
        if script.is_none() {
            d.settle(None);
        }
        let stop = match played {
            Err(stop) => return (incomplete(d, stop), Some(Rest::Passage(script))),
            Ok(()) if d.scene.control == Control::Free => match self.begin(d, action) {
                Ok(ended) => return ended,
                Err(_) => Stop::StateChanged,
            },
            Ok(()) if d.scene.mode.is_battle() => Stop::Battle,
            Ok(()) => Stop::Transition,
        };
        (incomplete(d, stop), None)
    }

    fn begin(
        &mut self,
        d: &mut Driver,
        action: &Action,
    ) -> Result<(Ending, Option<Rest>), Refusal> {
        let routes = &mut self.routes;
        let read = || MenuScript::new([], Proof::Read);
        let walk = |trip| (Some(trip), None);
        let menus = |script| (None, Some(script));
        let (trip, script) = match action {
            Action::AdvanceDialog => return Ok((reading::advance_dialog(d)?, None)),
            Action::SelectMenuEntry { entry_id } => {
                return Ok((choosing::select_menu_entry(d, entry_id)?, None));
            }
            Action::EnterText { text, submit } => {
                return Ok((typing::enter_text(d, text, *submit)?, None));
            }
            Action::WalkTo { x, y } => walk(Trip::to_tile(d, routes, Point::new(*x, *y))?),
            Action::TravelTo { place, x, y } => {
                walk(Trip::to_place(d, routes, place, x.zip(*y).map(|(x, y)| Point::new(x, y)))?)
            }
            Action::Push { x, y, to_x, to_y } => {
                walk(Trip::with_boulder(d, routes, Point::new(*x, *y), Point::new(*to_x, *to_y))?)
            }
            Action::Interact { x, y } => {
                (Some(Trip::to_subject(d, routes, Point::new(*x, *y))?), Some(read()))
            }
            Action::Heal => (Some(Trip::to_nurse(d, routes)?), Some(errands::heal())),
            Action::Fish { rod } => {
                let script = errands::fish(d, rod)?;
                (Some(Trip::to_shore(d, routes)?), Some(script))
            }
            Action::Deposit { slot } => {
                (Some(Trip::to_computer(d, routes)?), Some(errands::deposit(d, *slot)?))
            }
            Action::Withdraw { name } => {
                (Some(Trip::to_computer(d, routes)?), Some(errands::withdraw(d, name)?))
            }
            Action::UseMove { r#move, target } => {
                menus(orders::use_move(d, r#move, target.as_deref())?)
            }
            Action::SwitchTo { slot } => menus(orders::switch_to(d, *slot)?),
            Action::UseItem { item, slot, forget, r#move } => {
                menus(orders::use_item(d, item, *slot, forget.as_deref().or(r#move.as_deref()))?)
            }
            Action::Flee => menus(orders::flee(d)?),
            Action::Buy { item, quantity } => menus(orders::buy(d, item, *quantity)?),
            Action::Sell { item, quantity } => menus(errands::sell(d, item, *quantity)?),
            Action::FlyTo { place } => menus(errands::fly_to(d, place)?),
            Action::SwapMembers { slot, other } => menus(errands::swap_members(d, *slot, *other)?),
            Action::GiveItem { item, slot } => menus(errands::give_item(d, item, *slot)?),
            Action::SetOptions { text_speed, battle_scene, battle_style } => {
                menus(errands::set_options(d, [text_speed, battle_scene, battle_style])?)
            }
            Action::ButtonPress { .. } | Action::FrameAdvance { .. } => {
                unreachable!("raw actions need no driver")
            }
        };
        let (walked, passage) = trip.map_or((Ok(Stop::Arrived), None), |trip| trip.make(d, routes));
        Ok(match (walked, script) {
            (Err(stop), _) => {
                let ending = incomplete(d, stop);
                let held = stop.is_bound() && d.scene.control != Control::Free;
                (ending, held.then_some(Rest::Passage(passage)))
            }
            (Ok(stop), None) => (Ending { stop: d.close(Ok(stop)), completed: true }, None),
            (Ok(_), Some(script)) => run(d, script),
        })
    }
}

fn run(d: &mut Driver, mut script: MenuScript) -> (Ending, Option<Rest>) {
    let ending = script.run(d);
    (ending, ending.stop.is_bound().then_some(Rest::Script(script)))
}

fn incomplete(d: &mut Driver, stop: Stop) -> Ending {
    Ending { stop: d.close(Err(stop)), completed: false }
}

pub fn undecoded(what: &str) -> Refusal {
    let reason = format!("this {what} is not decoded, so only raw presses and waiting work");
    RefusalCode::SemanticStateUnavailable.because(reason)
}
