//! Loads and stores.

use super::{EAX, ECX, EDI, Host, RBP, X64, host, low};
use crate::backend::{Memory, When};
use crate::front::arm::Indexing;
use crate::front::plan::{Region, Rom};
use crate::front::thumb::{Operand, PC, Reg, Transfer, Width};

/// Moves `$transfer`'s one register to or from the memory operand `$at`.
macro_rules! move_one {
    ($code:expr, $transfer:expr, $register:expr, $at:tt) => {
        match ($transfer.load, $transfer.width, $transfer.signed) {
            (true, Width::Byte, false) => x64!($code; movzx Rd($register), BYTE $at),
            (true, Width::Byte, true) => x64!($code; movsx Rd($register), BYTE $at),
            (true, Width::Half, false) => x64!($code; movzx Rd($register), WORD $at),
            (true, Width::Half, true) => x64!($code; movsx Rd($register), WORD $at),
            (true, Width::Word | Width::Words, _) => x64!($code; mov Rd($register), $at),
            (false, Width::Byte, _) => x64!($code; mov $at, Rb($register)),
            (false, Width::Half, _) => x64!($code; mov $at, Rw($register)),
            (false, Width::Word | Width::Words, _) => x64!($code; mov $at, Rd($register)),
        }
    };
}

/// From `rbp` for work RAM, and from the image for ROM.
fn displacement(region: Region) -> i32 {
    match region {
        Region::Ewram => field!(ewram),
        Region::Iwram => field!(iwram),
        Region::Rom => 0,
    }
}

impl X64 {
    /// For one register, whose offset in a region of this `size` is in `eax`.
    fn is_beyond(&mut self, transfer: &Transfer, size: u32) -> When {
        x64!(self; test eax, !(size - transfer.size()) as i32);
        When::DIFFERENT
    }
}

impl Memory for X64 {
    /// A list's offset is in words.
    fn misses(&mut self, transfer: &Transfer, region: Region, rom: Rom) -> When {
        let (start, size) = region.span(rom);
        let base = self.hold(transfer.base, ECX);
        match transfer.offset {
            Operand::Constant(offset) => {
                x64!(self; lea eax, [Rq(base) + offset.wrapping_sub(start) as i32]);
            }
            Operand::Reg(offset) => {
                x64!(self; lea eax, [Rq(base) + Rq(low(offset)) - start as i32]);
            }
        }
        if transfer.width != Width::Words {
            return self.is_beyond(transfer, size);
        }
        // Rotating turns a misaligned offset into a huge one.
        x64!(self; ror eax, 2 ; cmp eax, ((size - transfer.size()) / 4) as i32);
        When::HIGHER
    }

    fn access(&mut self, transfer: &Transfer, region: Region) {
        let base: Host = if region == Region::Rom { ECX } else { RBP };
        if region == Region::Rom {
            x64!(self; mov rcx, [BYTE rbp + field!(rom) as i8]);
        }
        let places = (displacement(region)..).step_by(4);
        for (register, at) in transfer.registers().filter(|&register| register != PC).zip(places) {
            if transfer.width == Width::Words {
                // The only high register that gets here is a pushed link register.
                let register = self.hold(Operand::Reg(register), ECX);
                move_one!(self, transfer, register, [Rq(base) + rax * 4 + at]);
            } else {
                move_one!(self, transfer, low(register), [Rq(base) + rax + at]);
            }
        }
        if let Some((base, step)) = transfer.write_back() {
            self.add(
                host(base).expect("a base is a low register or the stack pointer"),
                step as i32,
            );
        }
    }

    fn access_fixed(&mut self, transfer: &Transfer, region: Region, offset: u32) {
        let at = displacement(region) + offset as i32;
        move_one!(self, transfer, low(transfer.first()), [rbp + at]);
    }

    fn set_popped_target(&mut self, transfer: &Transfer) {
        let at = displacement(Region::Iwram) + transfer.size() as i32 - 4;
        x64!(self; mov ecx, [rbp + rax * 4 + at]);
    }

    fn arm_index(&mut self, transfer: &Transfer, indexing: Indexing) {
        self.shifter(indexing.offset);
        self.read(ECX, transfer.base);
        if indexing.up {
            x64!(self; add ecx, eax);
        } else {
            x64!(self; sub ecx, eax);
        }
    }

    fn arm_misses(&mut self, transfer: &Transfer, before: bool, region: Region, rom: Rom) -> When {
        let (start, size) = region.span(rom);
        let address = if before { ECX } else { self.hold(transfer.base, EAX) };
        x64!(self; lea eax, [Rq(address) - start as i32]);
        self.is_beyond(transfer, size)
    }

    fn arm_access(&mut self, transfer: &Transfer, region: Region, write_back: Option<Reg>) {
        let register = transfer.first();
        let value = if transfer.load { EDI } else { self.hold(Operand::Reg(register), EDI) };
        if region == Region::Rom {
            x64!(self; add rax, [BYTE rbp + field!(rom) as i8]);
            move_one!(self, transfer, value, [rax]);
        } else {
            move_one!(self, transfer, value, [Rq(RBP) + rax + displacement(region)]);
        }
        if let Some(base) = write_back {
            self.write(base, ECX);
        }
        if transfer.load {
            self.write(register, value);
        }
    }
}
