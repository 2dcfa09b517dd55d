//! Writes one block: its control flow, and its account of cycles.
//!
//! What normally runs goes to the hot stream, and every way off that path to the cold one.

use crate::asm::{EAX, EDI, ESI, Site, Stream, When, field, low, slot, x64};
use crate::plan::{Rom, Step};
use crate::routines::Routines;
use crate::thumb::{LR, Op, Operand, Reg};
use crate::timing::{COLUMNS, LEVEL, LONGEST_WAIT, PREFETCH_DEPTH};
use crate::{ROM, Timing};

/// The index in the block of the last instruction prefetched.
#[derive(Clone, Copy)]
pub enum Prefetched {
    Known(i32),
    /// In `edi`, and of no effect from the instruction at this index on.
    HeldUntil(i32),
}

/// What the code so far has put off.
#[derive(Clone, Copy)]
pub struct Account {
    pub timing: Timing,
    /// Of the instruction being written.
    pub index: i32,
    /// Cycles not yet added to `esi`.
    pub cycles: i32,
    pub prefetched: Prefetched,
}

impl Account {
    /// Counts a wait away from the cartridge.
    pub fn stall(&mut self, code: &mut Stream, wait: i32) {
        match self.prefetched {
            _ if self.timing.ignores_prefetcher(wait) => {
                self.cycles += self.timing.stall(wait, 0).0;
            }
            Prefetched::Known(last) => {
                let (cycles, ahead) = self.timing.stall(wait, last - self.index);
                self.cycles += cycles;
                self.prefetched = Prefetched::Known(self.index + ahead);
            }
            Prefetched::HeldUntil(_) => {
                let row = wait.min(LONGEST_WAIT);
                self.cycles += wait - row;
                self.look_up_stall(code, row, EDI);
            }
        }
    }

    /// The cell is `cells` further on than that of a prefetcher at index zero in row `wait`.
    fn look_up_stall(&mut self, code: &mut Stream, wait: i32, cells: u8) {
        let cell = 4 * (wait * COLUMNS as i32 + LEVEL - self.index);
        let (cycles, advance) = (field!(stalls.cycles) + cell, field!(stalls.advance) + cell);
        x64!(code
            ; add esi, [rbp + Rq(cells) * 4 + cycles]
            ; add edi, [rbp + Rq(cells) * 4 + advance]
        );
        self.prefetched = Prefetched::HeldUntil(self.index + PREFETCH_DEPTH);
    }

    /// Puts the prefetcher's place in `edi`, so that paths which move it differently can meet.
    pub fn hold_prefetcher(&mut self, code: &mut Stream) {
        match self.prefetched {
            Prefetched::Known(last) if last <= self.index => x64!(code; xor edi, edi),
            Prefetched::Known(last) => x64!(code; mov edi, last),
            Prefetched::HeldUntil(_) => {}
        }
        self.prefetched = Prefetched::HeldUntil(self.index + PREFETCH_DEPTH);
    }

    /// Brings the host's registers up to date for a routine, before the instruction at `address`.
    fn hand_over(self, code: &mut Stream, address: u32) {
        code.add(ESI, self.cycles);
        match self.prefetched {
            Prefetched::Known(last) => x64!(code; mov edi, last - self.index),
            Prefetched::HeldUntil(_) => code.add(EDI, -self.index),
        }
        x64!(code; mov eax, address as i32);
    }

    fn next(mut self) -> Self {
        self.index += 1;
        if matches!(self.prefetched, Prefetched::HeldUntil(end) if end <= self.index) {
            self.prefetched = Prefetched::Known(0);
        }
        self
    }
}

pub struct Block<'a> {
    pub rom: Rom<'a>,
    pub hot: Stream,
    pub cold: Stream,
    /// Jumps that leave native code for now, and the address that each is meant for.
    pub links: Vec<(u32, Site)>,
    pub account: Account,
    routines: Routines,
    table: i64,
    start: u32,
    steps: &'a [Step],
}

impl<'a> Block<'a> {
    /// `table` is the host's address of the entries for `timing`, and `steps` is not empty.
    pub fn write(
        rom: Rom<'a>,
        timing: Timing,
        steps: &'a [Step],
        routines: Routines,
        table: usize,
        [hot, cold]: [Stream; 2],
    ) -> Self {
        let account = Account { timing, index: 0, cycles: 0, prefetched: Prefetched::Known(0) };
        let (table, start) = (table as i64, steps[0].address);
        let mut block =
            Self { rom, hot, cold, links: Vec::new(), account, routines, table, start, steps };
        let mut previous = None::<&Step>;
        for step in steps {
            if previous.is_none_or(Step::is_followed_by_check) {
                check_time(&mut block.hot, block.account, step.reach);
                block.stop_if(When::NOT_LESS, block.account);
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
                self.count_multiply(to);
                self.hot.multiply(to, by, live);
            }
            Op::ShiftByRegister { kind, to, by } => {
                x64!(hot; cmp Rb(low(by)), 31);
                hot.jump_if(When::ABOVE, self.cold.here());
                hot.shift_by_register(kind, to, by, live);
                self.account.cycles += 1;
                self.account.hold_prefetcher(hot);
                self.interpret_aside(before);
            }
            Op::Transfer(transfer) => self.transfer(&transfer, step.place, before),
            Op::BranchIf { condition, target } => {
                let subtracted =
                    matches!(previous, Some(Step { op: Op::Sum { subtract: true, .. }, .. }));
                let when = hot.test_condition(condition, subtracted);
                self.branch(Some(when), target);
            }
            Op::Branch { target, link } => {
                if link {
                    x64!(hot; mov DWORD [BYTE rbp + slot(LR)], (step.address + 3) as i32);
                }
                self.branch(None, target);
            }
            Op::Jump { to, exchange } => {
                let target = hot.hold(Operand::Reg(to), EAX);
                self.require_rom(target, exchange, before);
                self.dispatch();
            }
            Op::FinishCall { .. } | Op::Other { .. } => {
                self.account = interpret(hot, self.routines, before, step.address);
            }
        }
    }

    fn is_call_next(&self) -> bool {
        let next = self.steps.get(self.account.index as usize + 1);
        matches!(next, Some(Step { op: Op::Branch { link: true, .. }, .. }))
    }

    fn count_multiply(&mut self, factor: Reg) {
        self.account.hold_prefetcher(&mut self.hot);
        self.hot.count_further_bytes(low(factor));
        x64!(self.hot; imul eax, eax, COLUMNS as i32 ; add eax, edi);
        self.account.look_up_stall(&mut self.hot, 1, EAX);
    }

    fn address(&self, account: Account) -> u32 {
        self.start + 2 * account.index as u32
    }

    /// Writes cold code that leaves the instruction of `account` to the interpreter.
    pub fn stop(&mut self, account: Account) {
        let address = self.address(account);
        account.hand_over(&mut self.cold, address);
        self.cold.jump(self.routines.stopped);
    }

    pub fn stop_if(&mut self, when: When, account: Account) {
        self.hot.jump_if(when, self.cold.here());
        self.stop(account);
    }

    /// Writes cold code that has this instruction interpreted, and rejoins the hot path here.
    pub fn interpret_aside(&mut self, before: Account) {
        let address = self.address(before);
        interpret(&mut self.cold, self.routines, before, address);
        self.cold.add(ESI, -self.account.cycles);
        let next = self.account.next();
        let reach = self.steps.get(next.index as usize).map_or(0, |step| step.reach);
        check_time(&mut self.cold, next, reach);
        self.cold.jump_if(When::LESS, self.hot.here());
        self.stop(next);
    }

    fn branch(&mut self, when: Option<When>, target: u32) {
        let refill = self.account.timing.refill();
        self.hot.add(ESI, self.account.cycles + refill);
        self.account.cycles = -refill;
        let site = match when {
            Some(when) => self.hot.jump_if(when, self.cold.here()),
            None => self.hot.jump(self.cold.here()),
        };
        self.links.push((target, site));
        x64!(self.cold; mov eax, target as i32);
        self.cold.jump(self.routines.jumped);
    }

    /// Puts the offset in ROM of `target` in `ecx`, and stops unless it is Thumb code there.
    pub fn require_rom(&mut self, target: u8, exchange: bool, before: Account) {
        let outside = !(self.rom.0.len() as i32 - 1) | i32::from(exchange);
        x64!(self.hot
            ; lea ecx, [Rq(target) - (ROM as i32 + i32::from(exchange))]
            ; test ecx, outside
        );
        self.stop_if(When::NOT_ZERO, before);
        if !exchange {
            x64!(self.hot; and ecx, -2);
        }
    }

    /// Jumps to the block at the offset in `ecx`.
    pub fn dispatch(&mut self) {
        self.hot.add(ESI, self.account.cycles + self.account.timing.refill());
        x64!(self.hot
            ; mov rax, QWORD self.table
            ; mov eax, [rax + rcx * 2]
            ; add rax, [BYTE rbp + field!(code) as i8]
            ; jmp rax
        );
    }
}

/// Sets the host's flags to "less" if a step `reach` cycles on would start before the event.
fn check_time(code: &mut Stream, account: Account, reach: i32) {
    let limit = -(account.cycles + reach);
    if let Ok(limit) = i8::try_from(limit) {
        // The same as below, in the short form that the assembler does not offer.
        x64!(code; .bytes [0x83, 0xFE, limit as u8]);
    } else {
        x64!(code; cmp esi, limit);
    }
}

/// Returns the account after it, still at the same index.
fn interpret(code: &mut Stream, routines: Routines, before: Account, address: u32) -> Account {
    before.hand_over(code, address);
    code.call(routines.interpret);
    code.add(EDI, before.index + 1);
    Account {
        cycles: 0,
        prefetched: Prefetched::HeldUntil(before.index + PREFETCH_DEPTH),
        ..before
    }
}
