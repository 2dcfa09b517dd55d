//! x86-64, with the System V calling convention.
//!
//! | Host | Holds |
//! |---|---|
//! | `r8d` to `r15d`, `ebx` | `r0` to `r7`, `sp`. The other registers stay in the context |
//! | `esi` | the clock |
//! | `edi` | the prefetcher; scratch in ARM code |
//! | `edx` | `Context::result` |
//! | `rbp` | the address of `Context::registers` |
//! | `eax` | the address, the offset, or scratch |
//! | `ecx` | the target, or scratch |

use super::{Backend, Stream};
use crate::Context;
use crate::front::thumb::{Operand, Reg, SP};

macro_rules! x64 {
    ($stream:expr; $($code:tt)*) => {{
        #[allow(unused_imports)]
        use dynasmrt::DynasmApi;
        dynasmrt::dynasm!($stream.0.assembler; .arch x64; $($code)*);
    }};
}

/// A field of the context, as a displacement from `rbp`.
macro_rules! field {
    ($name:ident) => {
        std::mem::offset_of!($crate::Context, $name) as i32 - $crate::backend::x64::ORIGIN
    };
}

mod compute;
mod flow;
mod memory;

type Host = u8;
const EAX: Host = 0;
const ECX: Host = 1;
const EDX: Host = 2;
const EBX: Host = 3;
const RBP: Host = 5;
const ESI: Host = 6;
const EDI: Host = 7;

/// From the start of the context to `rbp`.
const ORIGIN: i32 = Context::REGISTERS as i32;

const CARRY: i8 = field!(carry) as i8;
const OVERFLOW: i8 = field!(overflow) as i8;

/// The host register that holds a guest register, if one does.
fn host(register: Reg) -> Option<Host> {
    match register {
        0..8 => Some(low(register)),
        SP => Some(EBX),
        _ => None,
    }
}

fn low(register: Reg) -> Host {
    8 + register
}

/// A guest register's displacement from `rbp`.
fn slot(register: Reg) -> i8 {
    4 * register as i8
}

pub struct X64(Stream);

wraps_stream!(X64);

impl Backend for X64 {}

impl X64 {
    /// Leaves the host's flags alone.
    fn add(&mut self, to: Host, amount: i32) {
        match (to, i8::try_from(amount)) {
            (_, Ok(0)) => {}
            (ESI, Ok(amount)) => x64!(self; lea esi, [BYTE rsi + amount]),
            (_, Ok(amount)) => x64!(self; lea Rd(to), [BYTE Rq(to) + amount]),
            (_, Err(_)) => x64!(self; lea Rd(to), [Rq(to) + amount]),
        }
    }

    /// Leaves the host's flags alone.
    fn read(&mut self, to: Host, from: Operand) {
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
    fn hold(&mut self, operand: Operand, scratch: Host) -> Host {
        let own = if let Operand::Reg(register) = operand { host(register) } else { None };
        let holder = own.unwrap_or(scratch);
        self.read(holder, operand);
        holder
    }

    fn write(&mut self, register: Reg, from: Host) {
        match host(register) {
            Some(to) if to == from => {}
            Some(to) => x64!(self; mov Rd(to), Rd(from)),
            None => x64!(self; mov [BYTE rbp + slot(register)], Rd(from)),
        }
    }
}
