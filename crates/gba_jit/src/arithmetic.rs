//! Code for the instructions that only compute, and for the flags that they set.

use crate::asm::{CARRY, EAX, ECX, EDX, Host, OVERFLOW, Stream, When, host, low, x64};
use crate::plan::Live;
use crate::thumb::{Logic, Operand, Reg, Shift};

impl Stream {
    fn set_result(&mut self, from: Host, live: Live) {
        if live.result && from != EDX {
            x64!(self; mov edx, Rd(from));
        }
    }

    pub fn constant(&mut self, to: Reg, value: u32, live: Live) {
        self.read(low(to), Operand::Constant(value));
        self.set_result(low(to), live);
    }

    pub fn shift(&mut self, kind: Shift, to: Reg, from: Reg, by: u8, live: Live) {
        self.read(low(to), Operand::Reg(from));
        self.shift_in_place(kind, low(to), by);
        if by != 0 && live.carry {
            x64!(self; setc [BYTE rbp + CARRY]);
        }
        self.set_result(low(to), live);
    }

    pub fn shift_in_place(&mut self, kind: Shift, value: Host, by: u8) {
        match kind {
            _ if by == 0 => {}
            Shift::Left => x64!(self; shl Rd(value), by as i8),
            Shift::Right => x64!(self; shr Rd(value), by as i8),
            Shift::Arithmetic => x64!(self; sar Rd(value), by as i8),
            Shift::Rotate => x64!(self; ror Rd(value), by as i8),
        }
    }

    /// The low byte of `by` must be less than 32.
    pub fn shift_by_register(&mut self, kind: Shift, to: Reg, by: Reg, live: Live) {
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

    /// After a subtraction the host's flags are the guest's, with the carry inverted.
    pub fn sum(
        &mut self,
        subtract: bool,
        to: Option<Reg>,
        left: Operand,
        right: Operand,
        live: Live,
    ) {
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

    pub fn logic(&mut self, kind: Logic, to: Reg, with: Reg, live: Live) {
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

    pub fn multiply(&mut self, to: Reg, by: Reg, live: Live) {
        x64!(self; imul Rd(low(to)), Rd(low(by)));
        self.set_result(low(to), live);
    }

    /// A multiplication waits a cycle for each significant byte of `factor`. Puts one less in `eax`.
    pub fn count_further_bytes(&mut self, factor: Host) {
        x64!(self
            ; mov eax, Rd(factor)
            ; sar eax, 31
            ; xor eax, Rd(factor)
            ; or eax, BYTE 1
            ; bsr eax, eax
            ; shr eax, 3
        );
    }

    pub fn move_sum(&mut self, to: Reg, from: Operand, plus: Operand) {
        let work = host(to).unwrap_or(EAX);
        if plus == Operand::Constant(0) {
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

    /// The host's form of a guest's condition. Unless `after_subtraction`, it sets the host's flags.
    pub fn test_condition(&mut self, condition: u8, after_subtraction: bool) -> When {
        if !after_subtraction {
            x64!(self; test edx, edx);
            let needs_only_result = matches!(condition, 0 | 1 | 4 | 5);
            if !needs_only_result {
                x64!(self
                    ; lahf
                    ; xor ah, [BYTE rbp + CARRY]
                    ; xor ah, 1
                    ; mov al, [BYTE rbp + OVERFLOW]
                    ; add al, 0x7F
                    ; sahf
                );
            }
        }
        // eq ne cs cc mi pl vs vc hi ls ge lt gt le
        When([4, 5, 3, 2, 8, 9, 0, 1, 7, 6, 0xD, 0xC, 0xF, 0xE][usize::from(condition)])
    }
}
