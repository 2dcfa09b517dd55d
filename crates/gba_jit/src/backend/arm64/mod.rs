//! `AArch64`, with its standard calling convention. It leaves `x18` to the platform.
//!
//! | Host | Holds |
//! |---|---|
//! | `w0` to `w14` | `r0` to `lr` |
//! | `w15` | the address, the offset, or scratch |
//! | `w16` | the target, or scratch |
//! | `w17` | scratch |
//! | `w19`, `w20` | the clock and the prefetcher |
//! | `w21`, `w22`, `w23` | `Context::result`, `carry` and `overflow` |
//! | `x24` | the address of `Context::registers` |
//! | `x25`, `x26`, `x27`, `x28` | the addresses of EWRAM, IWRAM, ROM and the cache |
// Both are in what `dynasm!` expands to.
#![allow(clippy::unnecessary_semicolon, clippy::cast_lossless)]

use super::{Backend, Stream};
use crate::front::thumb::Operand;

macro_rules! arm64 {
    ($stream:expr; $($code:tt)*) => {{
        #[allow(unused_imports)]
        use dynasmrt::DynasmApi;
        dynasmrt::dynasm!($stream.0.assembler; .arch aarch64; $($code)*);
    }};
}

/// A field of the context, as a displacement from `x24`.
macro_rules! field {
    ($name:ident) => {
        std::mem::offset_of!($crate::Context, $name) as i32 - $crate::Context::REGISTERS as i32
    };
}

mod compute;
mod flow;
mod memory;

/// A guest register has the host's number.
type Host = u8;
const OFFSET: Host = 15;
const TARGET: Host = 16;
const SCRATCH: Host = 17;
const CLOCK: Host = 19;
const PREFETCHER: Host = 20;
const RESULT: Host = 21;

/// What fits in an addition or a comparison.
const IMMEDIATES: u32 = 1 << 12;

pub struct Arm64(Stream);

wraps_stream!(Arm64);

impl Backend for Arm64 {}

/// None of these changes the host's flags.
impl Arm64 {
    fn set(&mut self, to: Host, value: u32) {
        match (value >> 16, value & 0xFFFF) {
            (0, low) => arm64!(self; movz W(to), low),
            (0xFFFF, low) => arm64!(self; movn W(to), low ^ 0xFFFF),
            (high, 0) => arm64!(self; movz W(to), high, lsl 16),
            (high, low) => arm64!(self; movz W(to), low ; movk W(to), high, lsl 16),
        }
    }

    fn set_wide(&mut self, to: Host, value: u64) {
        let part = |index: u32| u32::from((value >> (16 * index)) as u16);
        self.set(to, value as u32);
        arm64!(self; movk X(to), part(2), lsl 32 ; movk X(to), part(3), lsl 48);
    }

    fn read(&mut self, to: Host, from: Operand) {
        match from {
            Operand::Constant(value) => self.set(to, value),
            Operand::Reg(from) if from == to => {}
            Operand::Reg(from) => arm64!(self; mov W(to), W(from)),
        }
    }

    /// The host register that holds `operand`: its own, or else `scratch`.
    fn hold(&mut self, operand: Operand, scratch: Host) -> Host {
        let holder = if let Operand::Reg(register) = operand { register } else { scratch };
        self.read(holder, operand);
        holder
    }

    /// `from` is not [`SCRATCH`].
    fn add(&mut self, to: Host, from: Host, amount: u32) {
        let back = amount.wrapping_neg();
        if amount == 0 {
            self.read(to, Operand::Reg(from));
        } else if amount < IMMEDIATES {
            arm64!(self; add WSP(to), WSP(from), amount);
        } else if back < IMMEDIATES {
            arm64!(self; sub WSP(to), WSP(from), back);
        } else {
            self.set(SCRATCH, amount);
            arm64!(self; add W(to), W(from), w17);
        }
    }
}
