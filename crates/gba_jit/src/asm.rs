//! The assembler, and where native code keeps the console's state.
//!
//! | Host | Holds |
//! |---|---|
//! | `r8d` to `r15d`, `ebx` | `r0` to `r7`, `sp`. The other registers stay in the context |
//! | `esi` | `Context::overrun`, short of the cycles that the block has yet to add |
//! | `edi` | the index in the block of the last instruction prefetched |
//! | `edx` | `Context::result` |
//! | `rbp` | the address of `Context::registers` |
//! | `eax`, `ecx` | scratch |

use std::mem::offset_of;

use dynasmrt::SimpleAssembler;

use crate::Context;
use crate::thumb::{Operand, Reg, SP};

/// Appends x86-64 instructions to a [`Stream`].
macro_rules! x64 {
    ($stream:expr; $($code:tt)*) => {{
        #[allow(unused_imports)]
        use dynasmrt::DynasmApi;
        dynasmrt::dynasm!($stream.assembler; .arch x64; $($code)*);
    }};
}
pub(crate) use x64;

pub type Host = u8;
pub const EAX: Host = 0;
pub const ECX: Host = 1;
pub const EDX: Host = 2;
const EBX: Host = 3;
pub const RBP: Host = 5;
pub const ESI: Host = 6;
pub const EDI: Host = 7;

/// From the start of the context to `rbp`.
pub const ORIGIN: i32 = offset_of!(Context, registers) as i32;

/// A field of the context, as a displacement from `rbp`.
macro_rules! field {
    ($($name:ident).+) => {
        std::mem::offset_of!($crate::Context, $($name).+) as i32 - $crate::asm::ORIGIN
    };
}
pub(crate) use field;

pub const CARRY: i8 = field!(carry) as i8;
pub const OVERFLOW: i8 = field!(overflow) as i8;

/// The host register that holds a guest register, if one does.
pub fn host(register: Reg) -> Option<Host> {
    match register {
        0..8 => Some(low(register)),
        SP => Some(EBX),
        _ => None,
    }
}

pub fn low(register: Reg) -> Host {
    8 + register
}

/// A guest register's displacement from `rbp`.
pub fn slot(register: Reg) -> i8 {
    4 * register as i8
}

/// The low four bits of x86's conditional opcodes.
#[derive(Clone, Copy)]
pub struct When(pub u8);

impl When {
    pub const ZERO: Self = Self(4);
    pub const NOT_ZERO: Self = Self(5);
    pub const ABOVE: Self = Self(7);
    pub const LESS: Self = Self(0xC);
    pub const NOT_LESS: Self = Self(0xD);

    pub fn opposite(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// The end of a jump, as an offset in the cache, by which it can be aimed elsewhere.
#[derive(Clone, Copy)]
pub struct Site(usize);

impl Site {
    /// `code` starts at offset `start` of the cache.
    pub fn aim(self, code: &mut [u8], start: usize, target: usize) {
        let distance = target.wrapping_sub(self.0) as u32;
        code[self.0 - start - 4..][..4].copy_from_slice(&distance.to_le_bytes());
    }
}

/// Code on its way to a known offset in the cache.
pub struct Stream {
    pub assembler: SimpleAssembler,
    pub start: usize,
}

impl Stream {
    pub fn new(start: usize) -> Self {
        Self { assembler: SimpleAssembler::new(), start }
    }

    pub fn here(&self) -> usize {
        self.start + self.assembler.ops.len()
    }

    // Jumps cross from one stream to another, which the assembler's labels cannot.
    fn relative(&mut self, opcode: &[u8], target: usize) -> Site {
        self.assembler.ops.extend(opcode.iter().chain(&[0; 4]));
        let site = Site(self.here());
        self.aim(site, target);
        site
    }

    pub fn jump(&mut self, target: usize) -> Site {
        self.relative(&[0xE9], target)
    }

    pub fn jump_if(&mut self, when: When, target: usize) -> Site {
        self.relative(&[0x0F, 0x80 | when.0], target)
    }

    pub fn call(&mut self, target: usize) {
        self.relative(&[0xE8], target);
    }

    pub fn aim(&mut self, site: Site, target: usize) {
        site.aim(&mut self.assembler.ops, self.start, target);
    }

    /// Leaves the host's flags alone.
    pub fn add(&mut self, to: Host, amount: i32) {
        match (to, i8::try_from(amount)) {
            (_, Ok(0)) => {}
            (ESI, Ok(amount)) => x64!(self; lea esi, [BYTE rsi + amount]),
            (_, Ok(amount)) => x64!(self; lea Rd(to), [BYTE Rq(to) + amount]),
            (_, Err(_)) => x64!(self; lea Rd(to), [Rq(to) + amount]),
        }
    }

    /// Leaves the host's flags alone.
    pub fn read(&mut self, to: Host, from: Operand) {
        match from {
            Operand::Constant(value) => x64!(self; mov Rd(to), value as i32),
            Operand::Reg(register) => match host(register) {
                Some(from) if from == to => {}
                Some(from) => x64!(self; mov Rd(to), Rd(from)),
                None => x64!(self; mov Rd(to), [BYTE rbp + slot(register)]),
            },
        }
    }

    /// The host register that holds `operand`: its own, or else `scratch`.
    pub fn hold(&mut self, operand: Operand, scratch: Host) -> Host {
        let own = if let Operand::Reg(register) = operand { host(register) } else { None };
        let holder = own.unwrap_or(scratch);
        self.read(holder, operand);
        holder
    }

    pub fn write(&mut self, register: Reg, from: Host) {
        match host(register) {
            Some(to) if to == from => {}
            Some(to) => x64!(self; mov Rd(to), Rd(from)),
            None => x64!(self; mov [BYTE rbp + slot(register)], Rd(from)),
        }
    }
}
