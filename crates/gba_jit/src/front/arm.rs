//! The ARM instructions that inner loops are made of.

use super::thumb::{LR, Operand, PC, Reg, Shift, Transfer, Width};

/// The second operand of a computation, or the offset of a transfer.
#[derive(Clone, Copy)]
pub enum Shifter {
    /// With the carry that it gives, if it gives one.
    Constant(u32, Option<bool>),
    /// By 0 to 31.
    Shifted(Operand, Shift, u8),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Alu {
    And,
    Xor,
    Subtract,
    SubtractFrom,
    Add,
    Or,
    Move,
    Clear,
    Not,
}

#[derive(Clone, Copy)]
pub struct Indexing {
    pub offset: Shifter,
    pub up: bool,
    pub before: bool,
    pub write_back: Option<Reg>,
}

#[derive(Clone, Copy)]
pub enum Op {
    Compute {
        alu: Alu,
        sets_flags: bool,
        to: Option<Reg>,
        left: Operand,
        right: Shifter,
    },
    Multiply {
        to: Reg,
        left: Reg,
        right: Reg,
    },
    /// Of one register. The transfer's own offset is not used.
    Transfer(Transfer, Indexing),
    Branch {
        target: u32,
        link: Option<Reg>,
    },
}

pub const ALWAYS: u8 = 14;

struct Opcode {
    word: u32,
    address: u32,
}

/// The condition and the operation, or `None` for what is left to the interpreter.
pub fn decode(word: u32, address: u32) -> Option<(u8, Op)> {
    let opcode = Opcode { word, address };
    let op = match opcode.bits(25, 3) {
        0 if word & 0x0FF0_00F0 == 0x90 => Op::Multiply {
            to: opcode.register(16)?,
            left: opcode.register(0)?,
            right: opcode.register(8)?,
        },
        0 if word & 0x90 == 0x90 => opcode.narrow_transfer()?,
        0 => opcode.compute(opcode.shifted()?)?,
        1 => {
            let rotation = 2 * opcode.bits(8, 4);
            let value = opcode.bits(0, 8).rotate_right(rotation);
            opcode.compute(Shifter::Constant(value, (rotation != 0).then_some(value >> 31 == 1)))?
        }
        form @ (2 | 3) => {
            let offset = if form == 2 {
                Shifter::Constant(opcode.bits(0, 12), None)
            } else {
                opcode.shifted()?
            };
            opcode.transfer(
                if opcode.has(22) { Width::Byte } else { Width::Word },
                false,
                offset,
            )?
        }
        5 => {
            let target = (address + 8).wrapping_add_signed((word << 8) as i32 >> 6);
            Op::Branch { target, link: opcode.has(24).then_some(LR) }
        }
        _ => return None,
    };
    Some((opcode.bits(28, 4) as u8, op)).filter(|&(condition, _)| condition <= ALWAYS)
}

impl Opcode {
    fn bits(&self, shift: u32, count: u32) -> u32 {
        self.word >> shift & ((1 << count) - 1)
    }

    fn has(&self, bit: u32) -> bool {
        self.bits(bit, 1) == 1
    }

    /// Any but the program counter.
    fn register(&self, shift: u32) -> Option<Reg> {
        Some(self.bits(shift, 4) as Reg).filter(|&register| register != PC)
    }

    fn operand(&self, shift: u32) -> Operand {
        self.register(shift).map_or(Operand::Constant(self.address + 8), Operand::Reg)
    }

    /// Not by a register, by 32, or through the carry.
    fn shifted(&self) -> Option<Shifter> {
        let (kind, by) = (self.bits(5, 2) as usize, self.bits(7, 5) as u8);
        let shift = [Shift::Left, Shift::Right, Shift::Arithmetic, Shift::Rotate][kind];
        (!self.has(4) && (by != 0 || kind == 0))
            .then(|| Shifter::Shifted(self.operand(0), shift, by))
    }

    fn compute(&self, right: Shifter) -> Option<Op> {
        let (operation, sets_flags) = (self.bits(21, 4), self.has(20));
        let only_tests = (8..12).contains(&operation);
        let alu = match operation {
            // Sums with carry, and the status register's instructions.
            5..8 => return None,
            _ if only_tests && !sets_flags => return None,
            0 | 8 => Alu::And,
            1 | 9 => Alu::Xor,
            2 | 10 => Alu::Subtract,
            3 => Alu::SubtractFrom,
            4 | 11 => Alu::Add,
            12 => Alu::Or,
            13 => Alu::Move,
            14 => Alu::Clear,
            _ => Alu::Not,
        };
        let to = Some(self.register(12)?).filter(|_| !only_tests);
        Some(Op::Compute { alu, sets_flags, to, left: self.operand(16), right })
    }

    fn narrow_transfer(&self) -> Option<Op> {
        let (width, signed) = match (self.bits(5, 2), self.has(20)) {
            (1, _) => (Width::Half, false),
            (2, true) => (Width::Byte, true),
            (3, true) => (Width::Half, true),
            _ => return None,
        };
        let offset = if self.has(22) {
            Shifter::Constant(self.bits(8, 4) << 4 | self.bits(0, 4), None)
        } else {
            Shifter::Shifted(self.operand(0), Shift::Left, 0)
        };
        self.transfer(width, signed, offset)
    }

    fn transfer(&self, width: Width, signed: bool, offset: Shifter) -> Option<Op> {
        let write_back = match (self.has(24), self.has(21)) {
            (true, false) => None,
            // In user mode.
            (false, true) => return None,
            _ => Some(self.register(16)?),
        };
        let (load, list, base) = (self.has(20), 1 << self.register(12)?, self.operand(16));
        let transfer = Transfer { load, signed, width, list, base, offset: Operand::Constant(0) };
        Some(Op::Transfer(
            transfer,
            Indexing { offset, up: self.has(23), before: self.has(24), write_back },
        ))
    }
}
