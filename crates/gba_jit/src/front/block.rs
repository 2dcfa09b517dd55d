//! Writes one block of Thumb code.
//!
//! What normally runs goes to the hot stream, and every way off that path to the cold one.

use super::account::Account;
use super::plan::{Place, Region, Rom, Step};
use super::thumb::{LR, Op, Operand, Transfer};
use super::timing::Timing;
use crate::backend::{Backend, Routines, Site, When};

const ZERO: Operand = Operand::Constant(0);

pub struct Block<'a, B> {
    pub hot: B,
    pub cold: B,
    /// Jumps that leave native code for now, and the address that each is meant for.
    pub links: Vec<(u32, Site)>,
    rom: Rom<'a>,
    account: Account,
    routines: Routines,
    table: usize,
    steps: &'a [Step],
}

impl<'a, B: Backend> Block<'a, B> {
    /// `table` is the host's address of the entries for `timing`, and `steps` is not empty.
    pub fn write(
        rom: Rom<'a>,
        timing: Timing,
        steps: &'a [Step],
        routines: Routines,
        table: usize,
        [hot, cold]: [B; 2],
    ) -> Self {
        let account = Account::new(timing);
        let mut block = Self { hot, cold, links: Vec::new(), rom, account, routines, table, steps };
        let mut previous = None::<&Step>;
        for step in steps {
            if previous.is_none_or(Step::is_followed_by_check) {
                let late = block.hot.is_late(block.account.cycles + step.reach);
                block.stop_if(late, block.account);
            }
            block.step(step, previous);
            block.account = block.account.next();
            previous = Some(step);
        }
        if previous.is_some_and(|last| matches!(last.op, Op::Other { .. }) || !last.ends_block()) {
            block.hot.jump(block.cold.here());
            block.stop(block.account);
        }
        block
    }

    fn step(&mut self, step: &Step, previous: Option<&Step>) {
        let is_call_next = self.is_call_next();
        let (before, live, hot) = (self.account, step.live, &mut self.hot);
        self.account.cycles += before.timing.fetch();
        match step.op {
            Op::Constant { to, value } => hot.constant(to, value, live),
            Op::Shift { kind, to, from, by } => hot.shift(kind, to, from, by, live),
            Op::Sum { subtract, to, left, right } => hot.sum(subtract, to, left, right, live),
            Op::Logic { kind, to, with } => hot.logic(kind, to, with, live),
            Op::Move { to: LR, .. } if is_call_next => {}
            Op::Move { to, from, plus } => hot.move_sum(to, from, plus),
            Op::Multiply { to, by } => {
                self.account.multiply(hot, to);
                hot.multiply(to, by, live);
            }
            Op::ShiftByRegister { kind, to, by } => {
                let long = hot.is_long_shift(by);
                hot.jump_if(long, self.cold.here());
                hot.shift_by_register(kind, to, by, live);
                self.account.cycles += 1;
                self.account.hold_prefetcher(hot);
                self.interpret_aside(before);
            }
            Op::Transfer(transfer) => self.transfer(&transfer, step.place, before),
            Op::BranchIf { condition, target } => {
                let subtracted =
                    matches!(previous, Some(Step { op: Op::Sum { subtract: true, .. }, .. }));
                let when = if subtracted { When(condition) } else { hot.meets(condition) };
                self.branch(Some(when), target);
            }
            Op::Branch { target, link } => {
                if link {
                    hot.move_sum(LR, Operand::Constant(step.address + 3), ZERO);
                }
                self.branch(None, target);
            }
            Op::Jump { to, exchange } => {
                hot.set_target(to);
                self.require_rom(exchange, before);
                self.dispatch(exchange);
            }
            Op::FinishCall { .. } | Op::Other { .. } => {
                self.account = before;
                self.account.interpret(hot, self.routines.interpret, step.address);
            }
        }
    }

    fn is_call_next(&self) -> bool {
        let next = self.steps.get(self.account.index as usize + 1);
        matches!(next, Some(Step { op: Op::Branch { link: true, .. }, .. }))
    }

    fn address(&self, account: Account) -> u32 {
        self.steps[0].address + 2 * account.index as u32
    }

    /// Writes cold code that leaves the instruction of `account` to the interpreter.
    fn stop(&mut self, account: Account) {
        let address = self.address(account);
        account.hand_over(&mut self.cold, address);
        self.cold.jump(self.routines.stopped);
    }

    fn stop_if(&mut self, when: When, account: Account) {
        self.hot.jump_if(when, self.cold.here());
        self.stop(account);
    }

    /// Writes cold code that has this instruction interpreted, and rejoins the hot path here.
    fn interpret_aside(&mut self, mut before: Account) {
        let address = self.address(before);
        before.interpret(&mut self.cold, self.routines.interpret, address);
        self.cold.add_cycles(-self.account.cycles);
        let next = self.account.next();
        let reach = self.steps.get(next.index as usize).map_or(0, |step| step.reach);
        let late = self.cold.is_late(next.cycles + reach);
        self.cold.jump_if(late.opposite(), self.hot.here());
        self.stop(next);
    }

    fn branch(&mut self, when: Option<When>, target: u32) {
        let refill = self.account.timing.refill();
        self.hot.add_cycles(self.account.cycles + refill);
        self.account.cycles = -refill;
        let site = match when {
            Some(when) => self.hot.jump_far_if(when, self.cold.here()),
            None => self.hot.jump(self.cold.here()),
        };
        self.links.push((target, site));
        self.cold.set_address(target);
        self.cold.jump(self.routines.jumped);
    }

    fn require_rom(&mut self, exchange: bool, before: Account) {
        let outside = self.hot.target_is_outside(self.rom, exchange);
        self.stop_if(outside, before);
    }

    fn dispatch(&mut self, exchange: bool) {
        self.hot.add_cycles(self.account.cycles + self.account.timing.refill());
        self.hot.dispatch(self.table, exchange);
    }

    /// `before` is the account without this instruction's fetch.
    fn transfer(&mut self, transfer: &Transfer, place: Place, before: Account) {
        match place {
            Place::Literal(value) => {
                self.hot.move_sum(transfer.first(), Operand::Constant(value), ZERO);
                count(&mut self.hot, &mut self.account, transfer, Region::Rom);
            }
            Place::Fixed(region, offset) => {
                self.hot.access_fixed(transfer, region, offset);
                count(&mut self.hot, &mut self.account, transfer, region);
            }
            Place::Stack => self.on_stack(transfer, before),
            Place::Likely(region) => self.anywhere(transfer, region, before),
        }
    }

    fn on_stack(&mut self, transfer: &Transfer, before: Account) {
        let miss = self.hot.misses(transfer, Region::Iwram, self.rom);
        self.stop_if(miss, before);
        if transfer.jumps() {
            self.hot.set_popped_target(transfer);
            self.require_rom(false, before);
        }
        self.hot.access(transfer, Region::Iwram);
        count(&mut self.hot, &mut self.account, transfer, Region::Iwram);
        if transfer.jumps() {
            self.dispatch(false);
        }
    }

    /// Tries the likely region in line, then the others aside, and last the interpreter.
    fn anywhere(&mut self, transfer: &Transfer, likely: Region, before: Account) {
        let (rom, start, aside) = (self.rom, self.account, self.cold.here());
        let attempt = |code: &mut B, region| {
            let mut account = start;
            let miss = code.misses(transfer, region, rom);
            let miss = code.jump_if(miss, aside);
            code.access(transfer, region);
            count(code, &mut account, transfer, region);
            account.hold_prefetcher(code);
            (miss, account)
        };
        self.account = attempt(&mut self.hot, likely).1;
        for region in Region::ALL {
            if region != likely && region.serves(transfer) {
                let (miss, account) = attempt(&mut self.cold, region);
                self.cold.add_cycles(account.cycles - self.account.cycles);
                self.cold.jump(self.hot.here());
                self.cold.land(miss);
            }
        }
        self.interpret_aside(before);
    }
}

fn count(code: &mut impl Backend, account: &mut Account, transfer: &Transfer, region: Region) {
    let wait = account.timing.wait(transfer, region);
    if region == Region::Rom {
        account.cycles += wait + account.timing.restart();
    } else {
        account.stall(code, wait);
    }
}
