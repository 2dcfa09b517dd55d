//! Instructions that only compute, and the flags that they set.

use super::{Arm64, Host, IMMEDIATES, OFFSET, RESULT, SCRATCH, TARGET};
use crate::backend::{Compute, When};
use crate::front::arm::{Alu, Shifter};
use crate::front::plan::Live;
use crate::front::thumb::{Logic, Operand, Reg, Shift};

const CARRY: Host = 22;

impl Arm64 {
    fn set_result(&mut self, from: Host, live: Live) {
        if live.result {
            self.read(RESULT, Operand::Reg(from));
        }
    }

    fn shift_into(&mut self, kind: Shift, to: Host, from: Host, by: u8) {
        let by = u32::from(by);
        match kind {
            _ if by == 0 => self.read(to, Operand::Reg(from)),
            Shift::Left => arm64!(self; lsl W(to), W(from), by),
            Shift::Right => arm64!(self; lsr W(to), W(from), by),
            Shift::Arithmetic => arm64!(self; asr W(to), W(from), by),
            Shift::Rotate => arm64!(self; ror W(to), W(from), by),
        }
    }

    /// The last bit that a shift by 1 to 31 moves out.
    fn shifted_out(&mut self, kind: Shift, to: Host, from: Host, by: u8) {
        let bit = u32::from(if matches!(kind, Shift::Left) { 32 - by } else { by - 1 });
        arm64!(self; ubfm W(to), W(from), bit, bit);
    }

    /// Puts in `w15` how many significant bytes `factor` has after the first.
    pub(super) fn count_further_bytes(&mut self, factor: Host) {
        arm64!(self
            ; eor w15, W(factor), W(factor), asr 31
            ; orr w15, w15, 1
            ; clz w15, w15
            ; eor w15, w15, 31
            ; lsr w15, w15, 3
        );
    }

    /// Puts the value in `w15`.
    pub(super) fn shifter(&mut self, shifter: Shifter) {
        match shifter {
            Shifter::Constant(value, _) => self.set(OFFSET, value),
            Shifter::Shifted(value, kind, by) => {
                let value = self.hold(value, OFFSET);
                self.shift_into(kind, OFFSET, value, by);
            }
        }
    }
}

impl Compute for Arm64 {
    fn constant(&mut self, to: Reg, value: u32, live: Live) {
        self.set(to, value);
        self.set_result(to, live);
    }

    fn shift(&mut self, kind: Shift, to: Reg, from: Reg, by: u8, live: Live) {
        if by != 0 && live.carry {
            self.shifted_out(kind, CARRY, from, by);
        }
        self.shift_into(kind, to, from, by);
        self.set_result(to, live);
    }

    fn is_long_shift(&mut self, by: Reg) -> When {
        arm64!(self; tst W(by), 0xE0);
        When::DIFFERENT
    }

    fn shift_by_register(&mut self, kind: Shift, to: Reg, by: Reg, live: Live) {
        if live.carry {
            if let Shift::Left = kind {
                arm64!(self; neg w15, W(by));
            } else {
                arm64!(self; sub w15, WSP(by), 1);
            }
            // A shift by zero keeps the carry.
            arm64!(self
                ; lsr w15, W(to), w15
                ; and w15, w15, 1
                ; tst W(by), 31
                ; csel w22, w22, w15, eq
            );
        }
        match kind {
            Shift::Left => arm64!(self; lsl W(to), W(to), W(by)),
            Shift::Right => arm64!(self; lsr W(to), W(to), W(by)),
            Shift::Arithmetic => arm64!(self; asr W(to), W(to), W(by)),
            Shift::Rotate => arm64!(self; ror W(to), W(to), W(by)),
        }
        self.set_result(to, live);
    }

    fn sum(&mut self, subtract: bool, to: Option<Reg>, left: Operand, right: Operand, live: Live) {
        let (to, left) = (to.unwrap_or(RESULT), self.hold(left, OFFSET));
        match right {
            Operand::Constant(value @ ..IMMEDIATES) if subtract => {
                arm64!(self; subs W(to), WSP(left), value);
            }
            Operand::Constant(value @ ..IMMEDIATES) => arm64!(self; adds W(to), WSP(left), value),
            _ => match (self.hold(right, SCRATCH), subtract) {
                (right, true) => arm64!(self; subs W(to), W(left), W(right)),
                (right, false) => arm64!(self; adds W(to), W(left), W(right)),
            },
        }
        if live.carry {
            arm64!(self; cset w22, cs);
        }
        if live.overflow {
            arm64!(self; cset w23, vs);
        }
        self.set_result(to, live);
    }

    fn logic(&mut self, kind: Logic, to: Reg, with: Reg, live: Live) {
        match kind {
            Logic::And => arm64!(self; and W(to), W(to), W(with)),
            Logic::Or => arm64!(self; orr W(to), W(to), W(with)),
            Logic::Xor => arm64!(self; eor W(to), W(to), W(with)),
            Logic::Clear => arm64!(self; bic W(to), W(to), W(with)),
            Logic::Not => arm64!(self; mvn W(to), W(with)),
            Logic::Test => return arm64!(self; and w21, W(to), W(with)),
        }
        self.set_result(to, live);
    }

    fn multiply(&mut self, to: Reg, by: Reg, live: Live) {
        arm64!(self; mul W(to), W(to), W(by));
        self.set_result(to, live);
    }

    fn move_sum(&mut self, to: Reg, from: Operand, plus: Operand) {
        if plus == Operand::Constant(0) {
            return self.read(to, from);
        }
        match (self.hold(from, OFFSET), plus) {
            (from, Operand::Constant(plus)) => self.add(to, from, plus),
            (from, Operand::Reg(plus)) => arm64!(self; add W(to), W(from), W(plus)),
        }
    }

    fn meets(&mut self, condition: u8) -> When {
        arm64!(self; tst w21, w21);
        let needs_only_result = matches!(condition, 0 | 1 | 4 | 5);
        if !needs_only_result {
            // 0x5A10 is the register NZCV.
            arm64!(self
                ; mrs x17, 0x5A10
                ; orr w17, w17, w22, lsl 29
                ; orr w17, w17, w23, lsl 28
                ; msr 0x5A10, x17
            );
        }
        When(condition)
    }

    fn arm_compute(
        &mut self,
        alu: Alu,
        flags: bool,
        to: Option<Reg>,
        left: Operand,
        right: Shifter,
    ) {
        match right {
            Shifter::Constant(_, Some(carry)) => self.set(SCRATCH, carry.into()),
            Shifter::Constant(_, None) | Shifter::Shifted(_, Shift::Left, 0) => {
                self.read(SCRATCH, Operand::Reg(CARRY));
            }
            Shifter::Shifted(value, kind, by) => {
                let value = self.hold(value, OFFSET);
                self.shifted_out(kind, SCRATCH, value, by);
            }
        }
        arm64!(self; stur x17, [x24, field!(shifter_carry)]);
        self.shifter(right);
        let (to, left) = (to.unwrap_or(OFFSET), self.hold(left, TARGET));
        match alu {
            Alu::And => arm64!(self; and W(to), W(left), w15),
            Alu::Xor => arm64!(self; eor W(to), W(left), w15),
            Alu::Or => arm64!(self; orr W(to), W(left), w15),
            Alu::Add => arm64!(self; adds W(to), W(left), w15),
            Alu::SubtractFrom => arm64!(self; subs W(to), w15, W(left)),
            Alu::Subtract => arm64!(self; subs W(to), W(left), w15),
            Alu::Clear => arm64!(self; bic W(to), W(left), w15),
            Alu::Not => arm64!(self; mvn W(to), w15),
            Alu::Move => arm64!(self; mov W(to), w15),
        }
        if flags {
            match alu {
                Alu::Add | Alu::Subtract | Alu::SubtractFrom => {
                    arm64!(self; cset w22, cs ; cset w23, vs);
                }
                _ => arm64!(self; mov w22, w17),
            }
            arm64!(self; mov w21, W(to));
        }
    }

    fn arm_multiply(&mut self, to: Reg, left: Reg, right: Reg) {
        self.count_further_bytes(right);
        arm64!(self; add w19, w19, w15 ; add w19, w19, 1 ; mul W(to), W(left), W(right));
    }
}
