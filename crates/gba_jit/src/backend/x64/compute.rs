//! Instructions that only compute, and the flags that they set.

use super::{CARRY, EAX, ECX, EDI, EDX, Host, OVERFLOW, X64, host, low, slot};
use crate::backend::{Compute, When};
use crate::front::arm::{Alu, Shifter};
use crate::front::plan::Live;
use crate::front::thumb::{Logic, Operand, Reg, Shift};

const SHIFTER_CARRY: i8 = field!(shifter_carry) as i8;

impl X64 {
    fn set_result(&mut self, from: Host, live: Live) {
        if live.result && from != EDX {
            x64!(self; mov edx, Rd(from));
        }
    }

    fn shift_in_place(&mut self, kind: Shift, value: Host, by: u8) {
        match kind {
            _ if by == 0 => {}
            Shift::Left => x64!(self; shl Rd(value), by as i8),
            Shift::Right => x64!(self; shr Rd(value), by as i8),
            Shift::Arithmetic => x64!(self; sar Rd(value), by as i8),
            Shift::Rotate => x64!(self; ror Rd(value), by as i8),
        }
    }

    /// Puts in `eax` how many significant bytes `factor` has after the first.
    pub(super) fn count_further_bytes(&mut self, factor: Host) {
        x64!(self
            ; mov eax, Rd(factor)
            ; sar eax, 31
            ; xor eax, Rd(factor)
            ; or eax, BYTE 1
            ; bsr eax, eax
            ; shr eax, 3
        );
    }

    /// Puts the value in `eax`, and leaves a shift's carry in the host's.
    pub(super) fn shifter(&mut self, shifter: Shifter) {
        match shifter {
            Shifter::Constant(value, _) => self.read(EAX, Operand::Constant(value)),
            Shifter::Shifted(value, kind, by) => {
                self.read(EAX, value);
                self.shift_in_place(kind, EAX, by);
            }
        }
    }
}

impl Compute for X64 {
    fn constant(&mut self, to: Reg, value: u32, live: Live) {
        self.read(low(to), Operand::Constant(value));
        self.set_result(low(to), live);
    }

    fn shift(&mut self, kind: Shift, to: Reg, from: Reg, by: u8, live: Live) {
        self.read(low(to), Operand::Reg(from));
        self.shift_in_place(kind, low(to), by);
        if by != 0 && live.carry {
            x64!(self; setc [BYTE rbp + CARRY]);
        }
        self.set_result(low(to), live);
    }

    fn is_long_shift(&mut self, by: Reg) -> When {
        x64!(self; cmp Rb(low(by)), 31);
        When::HIGHER
    }

    fn shift_by_register(&mut self, kind: Shift, to: Reg, by: Reg, live: Live) {
        let to = low(to);
        x64!(self; mov ecx, Rd(low(by)));
        if live.carry {
            // On both machines a shift by zero keeps the carry.
            x64!(self; movzx eax, BYTE [BYTE rbp + CARRY] ; shr eax, 1);
        }
        match kind {
            Shift::Left => x64!(self; shl Rd(to), cl),
            Shift::Right => x64!(self; shr Rd(to), cl),
            Shift::Arithmetic => x64!(self; sar Rd(to), cl),
            Shift::Rotate => x64!(self; ror Rd(to), cl),
        }
        if live.carry {
            x64!(self; setc [BYTE rbp + CARRY]);
        }
        self.set_result(to, live);
    }

    fn sum(&mut self, subtract: bool, to: Option<Reg>, left: Operand, right: Operand, live: Live) {
        let in_place = to.filter(|&to| right != Operand::Reg(to) || left == right);
        let work = in_place.map_or(EDX, low);
        self.read(work, left);
        if right == Operand::Constant(0) {
            if subtract {
                x64!(self; test Rd(work), Rd(work));
            }
            if live.carry || live.overflow {
                x64!(self; mov DWORD [BYTE rbp + CARRY], i32::from(subtract));
            }
        } else {
            let small =
                if let Operand::Constant(value) = right { i8::try_from(value).ok() } else { None };
            match (small, subtract) {
                (Some(value), false) => x64!(self; add Rd(work), BYTE value),
                (Some(value), true) => x64!(self; sub Rd(work), BYTE value),
                (None, false) => {
                    let right = self.hold(right, EAX);
                    x64!(self; add Rd(work), Rd(right));
                }
                (None, true) => {
                    let right = self.hold(right, EAX);
                    x64!(self; sub Rd(work), Rd(right));
                }
            }
            match (live.carry, subtract) {
                (true, false) => x64!(self; setc [BYTE rbp + CARRY]),
                (true, true) => x64!(self; setnc [BYTE rbp + CARRY]),
                (false, _) => {}
            }
            if live.overflow {
                x64!(self; seto [BYTE rbp + OVERFLOW]);
            }
        }
        if let Some(to) = to {
            self.write(to, work);
        }
        self.set_result(work, live);
    }

    fn logic(&mut self, kind: Logic, to: Reg, with: Reg, live: Live) {
        let (to, with) = (low(to), low(with));
        match kind {
            Logic::And => x64!(self; and Rd(to), Rd(with)),
            Logic::Or => x64!(self; or Rd(to), Rd(with)),
            Logic::Xor => x64!(self; xor Rd(to), Rd(with)),
            Logic::Clear => x64!(self; mov eax, Rd(with) ; not eax ; and Rd(to), eax),
            Logic::Not => x64!(self; mov Rd(to), Rd(with) ; not Rd(to)),
            Logic::Test => return x64!(self; mov edx, Rd(to) ; and edx, Rd(with)),
        }
        self.set_result(to, live);
    }

    fn multiply(&mut self, to: Reg, by: Reg, live: Live) {
        x64!(self; imul Rd(low(to)), Rd(low(by)));
        self.set_result(low(to), live);
    }

    fn move_sum(&mut self, to: Reg, from: Operand, plus: Operand) {
        let work = host(to).unwrap_or(EAX);
        if plus == Operand::Constant(0) {
            if let (None, Operand::Constant(value)) = (host(to), from) {
                return x64!(self; mov DWORD [BYTE rbp + slot(to)], value as i32);
            }
            let from = self.hold(from, work);
            return self.write(to, from);
        }
        self.read(work, from);
        if let Operand::Constant(plus) = plus {
            self.add(work, plus as i32);
        } else {
            let plus = self.hold(plus, ECX);
            x64!(self; add Rd(work), Rd(plus));
        }
        self.write(to, work);
    }

    fn meets(&mut self, condition: u8) -> When {
        x64!(self; test edx, edx);
        let needs_only_result = matches!(condition, 0 | 1 | 4 | 5);
        if !needs_only_result {
            // As after a subtraction, the host's carry is the opposite of the guest's.
            x64!(self
                ; lahf
                ; xor ah, [BYTE rbp + CARRY]
                ; xor ah, 1
                ; mov al, [BYTE rbp + OVERFLOW]
                ; add al, 0x7F
                ; sahf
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
        self.shifter(right);
        match right {
            Shifter::Constant(_, Some(carry)) => {
                x64!(self; mov BYTE [BYTE rbp + SHIFTER_CARRY], i8::from(carry));
            }
            Shifter::Constant(_, None) | Shifter::Shifted(_, Shift::Left, 0) => {
                x64!(self; movzx ecx, BYTE [BYTE rbp + CARRY] ; mov [BYTE rbp + SHIFTER_CARRY], cl);
            }
            Shifter::Shifted(..) => x64!(self; setc [BYTE rbp + SHIFTER_CARRY]),
        }
        let left = if matches!(alu, Alu::Move | Alu::Not) { EAX } else { self.hold(left, ECX) };
        match alu {
            Alu::And => x64!(self; and eax, Rd(left)),
            Alu::Xor => x64!(self; xor eax, Rd(left)),
            Alu::Or => x64!(self; or eax, Rd(left)),
            Alu::Add => x64!(self; add eax, Rd(left)),
            Alu::SubtractFrom => x64!(self; sub eax, Rd(left)),
            Alu::Subtract => x64!(self; mov edi, eax ; mov eax, Rd(left) ; sub eax, edi),
            Alu::Clear => x64!(self; not eax ; and eax, Rd(left)),
            Alu::Not => x64!(self; not eax),
            Alu::Move => {}
        }
        if flags {
            match alu {
                Alu::Add => x64!(self; setc [BYTE rbp + CARRY] ; seto [BYTE rbp + OVERFLOW]),
                Alu::Subtract | Alu::SubtractFrom => {
                    x64!(self; setnc [BYTE rbp + CARRY] ; seto [BYTE rbp + OVERFLOW]);
                }
                _ => {
                    x64!(self; movzx ecx, BYTE [BYTE rbp + SHIFTER_CARRY] ; mov [BYTE rbp + CARRY], cl);
                }
            }
            x64!(self; mov edx, eax);
        }
        if let Some(to) = to {
            self.write(to, EAX);
        }
    }

    fn arm_multiply(&mut self, to: Reg, left: Reg, right: Reg) {
        let right = self.hold(Operand::Reg(right), EDI);
        self.count_further_bytes(right);
        self.read(ECX, Operand::Reg(left));
        x64!(self; lea esi, [BYTE rsi + rax + 1] ; imul ecx, Rd(right));
        self.write(to, ECX);
    }
}
