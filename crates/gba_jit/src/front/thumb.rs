//! Thumb instructions, decoded into the few shapes that the compiler tells apart.

pub type Reg = u8;
pub const SP: Reg = 13;
pub const LR: Reg = 14;
pub const PC: Reg = 15;

/// The program counter is always known, so it is read as a constant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operand {
    Reg(Reg),
    Constant(u32),
}

#[derive(Clone, Copy)]
pub enum Shift {
    Left,
    Right,
    Arithmetic,
    Rotate,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Logic {
    And,
    Or,
    Xor,
    Clear,
    Not,
    Test,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Width {
    Byte,
    Half,
    Word,
    /// A list of registers, after which the base moves past them.
    Words,
}

#[derive(Clone, Copy)]
pub struct Transfer {
    pub load: bool,
    pub signed: bool,
    pub width: Width,
    /// One bit for each register.
    pub list: u16,
    /// The lowest address is their sum.
    pub base: Operand,
    pub offset: Operand,
}

impl Transfer {
    pub fn registers(&self) -> impl Iterator<Item = Reg> + use<> {
        let list = self.list;
        (0..16).filter(move |register| list & 1 << register != 0)
    }

    pub fn first(&self) -> Reg {
        self.list.trailing_zeros() as Reg
    }

    pub fn size(&self) -> u32 {
        match self.width {
            Width::Byte => 1,
            Width::Half => 2,
            Width::Word | Width::Words => 4 * self.list.count_ones(),
        }
    }

    pub fn jumps(&self) -> bool {
        self.list & 1 << PC != 0
    }

    /// The base register, and what is added to it afterwards.
    pub fn write_back(&self) -> Option<(Reg, u32)> {
        match (self.width, self.base, self.offset) {
            (Width::Words, Operand::Reg(base), _) if self.load && self.list & 1 << base != 0 => {
                None
            }
            (Width::Words, Operand::Reg(base), Operand::Constant(0)) => Some((base, self.size())),
            (Width::Words, Operand::Reg(base), Operand::Constant(down)) => Some((base, down)),
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
pub enum Op {
    /// By 0 to 31.
    Shift {
        kind: Shift,
        to: Reg,
        from: Reg,
        by: u8,
    },
    ShiftByRegister {
        kind: Shift,
        to: Reg,
        by: Reg,
    },
    /// Sets all four flags. Without `to` it only compares.
    Sum {
        subtract: bool,
        to: Option<Reg>,
        left: Operand,
        right: Operand,
    },
    Logic {
        kind: Logic,
        to: Reg,
        with: Reg,
    },
    Constant {
        to: Reg,
        value: u32,
    },
    Multiply {
        to: Reg,
        by: Reg,
    },
    /// A sum that sets no flag.
    Move {
        to: Reg,
        from: Operand,
        plus: Operand,
    },
    Transfer(Transfer),
    BranchIf {
        condition: u8,
        target: u32,
    },
    Branch {
        target: u32,
        link: bool,
    },
    /// The second half of `bl`, whose first half is a [`Op::Move`] to the link register.
    FinishCall {
        offset: u32,
    },
    /// With `exchange`, an even address switches to ARM.
    Jump {
        to: Reg,
        exchange: bool,
    },
    /// Left to the interpreter. Unless it `continues`, what follows may not be code.
    Other {
        continues: bool,
    },
}

pub fn decode(opcode: u16, address: u32) -> Op {
    use Operand::{Constant, Reg};
    let bits = |shift: u32, count: u32| u32::from(opcode) >> shift & ((1 << count) - 1);
    let signed = |count: u32| ((bits(0, count) << (32 - count)) as i32 >> (32 - count)) as u32;
    let [low, middle, third, high] = [0, 3, 6, 8].map(|shift| bits(shift, 3) as u8);
    let (pc, byte, load) = (address + 4, bits(0, 8), bits(11, 1) == 1);
    let sum = |subtract, to, left, right| Op::Sum { subtract, to, left: Reg(left), right };
    let single = |load, signed, width, register: u8, base, offset| {
        Op::Transfer(Transfer { load, signed, width, list: 1 << register, base, offset })
    };
    let offset =
        |width, scale| single(load, false, width, low, Reg(middle), Constant(bits(6, 5) * scale));
    match opcode >> 11 {
        1 | 2 if bits(6, 5) == 0 => Op::Other { continues: true },
        kind @ 0..=2 => {
            let kind = [Shift::Left, Shift::Right, Shift::Arithmetic][usize::from(kind)];
            Op::Shift { kind, to: low, from: middle, by: bits(6, 5) as u8 }
        }
        3 => {
            let right = if bits(10, 1) == 1 { Constant(third.into()) } else { Reg(third) };
            sum(bits(9, 1) == 1, Some(low), middle, right)
        }
        4 => Op::Constant { to: high, value: byte },
        5 => sum(true, None, high, Constant(byte)),
        6 | 7 => sum(bits(11, 1) == 1, Some(high), high, Constant(byte)),
        8 if bits(10, 1) == 0 => decode_alu(bits(6, 4), low, middle),
        8 => decode_high(bits(8, 2), low | (bits(7, 1) as u8) << 3, bits(3, 4) as u8, pc),
        9 => single(true, false, Width::Word, high, Constant(pc & !3), Constant(4 * byte)),
        10 | 11 => {
            use Width::{Byte, Half, Word};
            let form = bits(9, 3) as usize;
            let width = [Word, Half, Byte, Byte, Word, Half, Byte, Half][form];
            single(form >= 3, form % 4 == 3, width, low, Reg(middle), Reg(third))
        }
        12 | 13 => offset(Width::Word, 4),
        14 | 15 => offset(Width::Byte, 1),
        16 | 17 => offset(Width::Half, 2),
        18 | 19 => single(load, false, Width::Word, high, Reg(SP), Constant(4 * byte)),
        20 => Op::Move { to: high, from: Constant((pc & !3) + 4 * byte), plus: Constant(0) },
        21 => Op::Move { to: high, from: Reg(SP), plus: Constant(4 * byte) },
        22 if high == 0 => {
            let plus =
                if bits(7, 1) == 1 { (4 * bits(0, 7)).wrapping_neg() } else { 4 * bits(0, 7) };
            Op::Move { to: SP, from: Reg(SP), plus: Constant(plus) }
        }
        22 | 23 if bits(9, 2) == 2 => {
            multiple(load, SP, (byte | bits(8, 1) << if load { PC } else { LR }) as u16, !load)
        }
        24 | 25 => multiple(load, high, byte as u16, false),
        26 | 27 if bits(8, 4) < 14 => {
            Op::BranchIf { condition: bits(8, 4) as u8, target: pc.wrapping_add(signed(8) << 1) }
        }
        // BIOS calls, which return.
        27 if high == 7 => Op::Other { continues: true },
        28 => Op::Branch { target: pc.wrapping_add(signed(11) << 1), link: false },
        30 => Op::Move {
            to: LR,
            from: Constant(pc.wrapping_add(signed(11) << 12)),
            plus: Constant(0),
        },
        31 => Op::FinishCall { offset: bits(0, 11) << 1 },
        _ => Op::Other { continues: false },
    }
}

fn decode_alu(operation: u32, to: Reg, with: Reg) -> Op {
    let logic = |kind| Op::Logic { kind, to, with };
    let shift = |kind| Op::ShiftByRegister { kind, to, by: with };
    let (left, right) = (Operand::Reg(to), Operand::Reg(with));
    match operation {
        0 => logic(Logic::And),
        1 => logic(Logic::Xor),
        2 => shift(Shift::Left),
        3 => shift(Shift::Right),
        4 => shift(Shift::Arithmetic),
        7 => shift(Shift::Rotate),
        8 => logic(Logic::Test),
        9 => Op::Sum { subtract: true, to: Some(to), left: Operand::Constant(0), right },
        10 | 11 => Op::Sum { subtract: operation == 10, to: None, left, right },
        12 => logic(Logic::Or),
        13 => Op::Multiply { to, by: with },
        14 => logic(Logic::Clear),
        15 => logic(Logic::Not),
        // Sums with carry.
        _ => Op::Other { continues: true },
    }
}

fn decode_high(operation: u32, to: Reg, from: Reg, pc: u32) -> Op {
    let read =
        |register| if register == PC { Operand::Constant(pc) } else { Operand::Reg(register) };
    match operation {
        0 if to != PC => Op::Move { to, from: read(to), plus: read(from) },
        1 => Op::Sum { subtract: true, to: None, left: read(to), right: read(from) },
        2 if to != PC => Op::Move { to, from: read(from), plus: Operand::Constant(0) },
        2 if from != PC => Op::Jump { to: from, exchange: false },
        3 if from != PC && to < 8 => Op::Jump { to: from, exchange: true },
        _ => Op::Other { continues: false },
    }
}

fn multiple(load: bool, base: Reg, list: u16, downward: bool) -> Op {
    if list == 0 {
        return Op::Other { continues: false };
    }
    let offset =
        Operand::Constant(if downward { (4 * list.count_ones()).wrapping_neg() } else { 0 });
    let base = Operand::Reg(base);
    Op::Transfer(Transfer { load, signed: false, width: Width::Words, list, base, offset })
}
