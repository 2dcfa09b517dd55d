//! The strides that are made by using something: field moves, doors, lifts and boulders.

use super::goal::Aim;
use super::walking::{Pace, STALL_FRAMES, USE_FRAMES, Walker, blocker, face, is_at};
use crate::actions::driver::Driver;
use crate::actions::pad::Step;
use crate::actions::report::{PassageKind, Stop};
use crate::actions::script::{MenuScript, Pick, Proof, What};
use crate::buttons::Buttons;
use crate::games::fixtures::{Habit, Occupant};
use crate::games::map::{FieldMoves, Player};
use crate::games::menu::MenuId;
use crate::games::movement::{Means, Stride};
use crate::games::scene::Control;

impl Walker<'_> {
    /// Comes to rest. `None` if the player is still free where the stride starts.
    fn halt(&mut self, d: &mut Driver, stride: &Stride) -> Step<Option<Pace>> {
        self.rest(d)?;
        if d.scene.control != Control::Free {
            return self.sit_out(d).map(Some);
        }
        Ok(self.last.is_none_or(|now| !is_at(&now, stride.from)).then_some(Pace::Astray))
    }

    /// Faces something, presses A, and agrees to what it asks.
    pub fn operate(&mut self, d: &mut Driver, stride: &Stride, kind: PassageKind) -> Step<Pace> {
        if let Some(pace) = self.halt(d, stride)? {
            return Ok(pace);
        }
        let in_place = matches!(stride.means, Means::Dive | Means::Surface);
        let before = self.last.ok_or(Stop::Transition)?;
        if !in_place {
            let who = blocker(&d.occupants(), stride);
            let fixed =
                |who: &Occupant| matches!(who.habit, Habit::Tree | Habit::Rock | Habit::Boulder);
            match (who, stride.means) {
                (None, Means::Cut | Means::RockSmash) => return Ok(Pace::Astray),
                (Some(who), _) if !fixed(&who) => return Ok(Pace::Blocked(who)),
                _ => face(d, stride.direction)?,
            }
        }
        let at = if in_place { stride.from.at } else { stride.ahead() };
        let button = if stride.means == Means::Surface { Buttons::B } else { Buttons::A };
        let answered = |d: &Driver| d.scene.control != Control::Free;
        if !answered(d) && !d.press(button, answered)? {
            self.report.blocked_at = Some(at);
            return Err(Stop::StateChanged);
        }
        let answer = match stride.means {
            Means::Lift { entry, .. } => Pick::new(MenuId::Choice, What::Nth(entry.into())),
            _ => Pick::entry(MenuId::YesNo, "yes"),
        };
        let mut script = MenuScript::new([answer.optional()], Proof::Read);
        self.last = None;
        if let Err(stop) = script.play(d) {
            self.unfinished = stop.is_bound().then_some(script);
            return Err(stop);
        }
        let now = d.player().filter(|_| d.scene.control == Control::Free && !d.saw_battle);
        let now = now.ok_or(Stop::Transition)?;
        self.report.steps +=
            stride.tiles * u32::from(is_at(&now, stride.to) && stride.warp.is_none());
        self.arrive(d, before, now, stride.warp);
        if !has_worked(d, stride, &now) {
            self.report.blocked_at = Some(at);
            return Err(Stop::Declined);
        }
        self.distrust(stride, now);
        self.pass(kind, at, None);
        Ok(Pace::Changed)
    }

    pub fn push(&mut self, d: &mut Driver, stride: &Stride) -> Step<Pace> {
        if let Some(pace) = self.halt(d, stride)? {
            return Ok(pace);
        }
        let Some(boulder) = blocker(&d.occupants(), stride) else { return Ok(Pace::Astray) };
        for _ in 0..STALL_FRAMES {
            if d.scene.control == Control::Free {
                d.tick(stride.direction.button())?;
            }
        }
        let speaks = |d: &Driver| d.scene.mode.is_battle() || d.dialog().is_some();
        d.wait(USE_FRAMES, |d| speaks(d) || (d.scene.control == Control::Free && d.steady >= 2))?;
        let now = d.occupants().into_iter().find(|who| who.local_id == boulder.local_id);
        if now.is_some_and(|now| now.at == boulder.at) {
            if speaks(d) {
                return Err(Stop::Transition);
            }
            self.report.blocked_at = Some(boulder.at);
            return Err(Stop::StateChanged);
        }
        let to = Some(boulder.at.step(stride.direction));
        match self.report.passages.last_mut() {
            Some(last) if last.kind == PassageKind::Boulder => last.to = to,
            _ => self.pass(PassageKind::Boulder, boulder.at, to),
        }
        let done = matches!(self.goal.aim, Aim::Boulder { to: goal, .. } if Some(goal) == to);
        if speaks(d) && !done { Err(Stop::Transition) } else { Ok(Pace::Made) }
    }
}

fn has_worked(d: &Driver, stride: &Stride, now: &Player) -> bool {
    let open = || d.atlas().tile(now.map, stride.ahead()).is_some_and(|tile| !tile.solid);
    match stride.means {
        Means::Cut | Means::RockSmash => blocker(&d.occupants(), stride).is_none(),
        Means::Push => d.atlas().world.field_moves().contains(FieldMoves::STRENGTH_IN_USE),
        Means::Lift { .. } => true,
        Means::Door { .. } if stride.warp.is_none() => open(),
        _ => !is_at(now, stride.from),
    }
}
