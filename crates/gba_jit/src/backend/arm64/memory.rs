//! Loads and stores.

use super::{Arm64, Host, OFFSET, TARGET};
use crate::backend::{Memory, When};
use crate::front::arm::Indexing;
use crate::front::plan::{Region, Rom};
use crate::front::thumb::{Operand, PC, Reg, Transfer, Width};

fn base(region: Region) -> Host {
    match region {
        Region::Ewram => 25,
        Region::Iwram => 26,
        Region::Rom => 27,
    }
}

impl Arm64 {
    /// Moves `transfer`'s one register to or from the offset.
    fn move_one(&mut self, transfer: &Transfer, region: Region) {
        let (register, base) = (transfer.first(), base(region));
        match (transfer.load, transfer.width, transfer.signed) {
            (true, Width::Byte, false) => arm64!(self; ldrb W(register), [XSP(base), x15]),
            (true, Width::Byte, true) => arm64!(self; ldrsb W(register), [XSP(base), x15]),
            (true, Width::Half, false) => arm64!(self; ldrh W(register), [XSP(base), x15]),
            (true, Width::Half, true) => arm64!(self; ldrsh W(register), [XSP(base), x15]),
            (true, Width::Word | Width::Words, _) => {
                arm64!(self; ldr W(register), [XSP(base), x15]);
            }
            (false, Width::Byte, _) => arm64!(self; strb W(register), [XSP(base), x15]),
            (false, Width::Half, _) => arm64!(self; strh W(register), [XSP(base), x15]),
            (false, Width::Word | Width::Words, _) => {
                arm64!(self; str W(register), [XSP(base), x15]);
            }
        }
    }

    /// For one register, in a region of this `size`.
    fn is_beyond(&mut self, transfer: &Transfer, size: u32) -> When {
        arm64!(self; tst w15, !(size - transfer.size()));
        When::DIFFERENT
    }
}

impl Memory for Arm64 {
    /// A list's offset is in words.
    fn misses(&mut self, transfer: &Transfer, region: Region, rom: Rom) -> When {
        let (start, size) = region.span(rom);
        match (self.hold(transfer.base, OFFSET), transfer.offset) {
            (base, Operand::Constant(offset)) => self.add(OFFSET, base, offset.wrapping_sub(start)),
            (base, Operand::Reg(offset)) => {
                arm64!(self; add w15, W(base), W(offset));
                self.add(OFFSET, OFFSET, start.wrapping_neg());
            }
        }
        if transfer.width != Width::Words {
            return self.is_beyond(transfer, size);
        }
        // Rotating turns a misaligned offset into a huge one.
        self.set(super::SCRATCH, (size - transfer.size()) / 4);
        arm64!(self; ror w15, w15, 2 ; cmp w15, w17);
        When::HIGHER
    }

    fn access(&mut self, transfer: &Transfer, region: Region) {
        if transfer.width != Width::Words {
            return self.move_one(transfer, region);
        }
        arm64!(self; add x17, X(base(region)), x15, lsl 2);
        let registers = transfer.registers().filter(|&register| register != PC);
        for (register, at) in registers.zip((0u32..).step_by(4)) {
            if transfer.load {
                arm64!(self; ldr W(register), [x17, at]);
            } else {
                arm64!(self; str W(register), [x17, at]);
            }
        }
        if let Some((base, step)) = transfer.write_back() {
            self.add(base, base, step);
        }
    }

    fn access_fixed(&mut self, transfer: &Transfer, region: Region, offset: u32) {
        self.set(OFFSET, offset);
        self.move_one(transfer, region);
    }

    fn set_popped_target(&mut self, transfer: &Transfer) {
        arm64!(self; add x17, x26, x15, lsl 2 ; ldr w16, [x17, transfer.size() - 4]);
    }

    fn arm_index(&mut self, transfer: &Transfer, indexing: Indexing) {
        self.shifter(indexing.offset);
        match (self.hold(transfer.base, TARGET), indexing.up) {
            (base, true) => arm64!(self; add w16, W(base), w15),
            (base, false) => arm64!(self; sub w16, W(base), w15),
        }
    }

    fn arm_misses(&mut self, transfer: &Transfer, before: bool, region: Region, rom: Rom) -> When {
        let (start, size) = region.span(rom);
        let address = if before { TARGET } else { self.hold(transfer.base, OFFSET) };
        self.add(OFFSET, address, start.wrapping_neg());
        self.is_beyond(transfer, size)
    }

    /// A load into the base wins over the write-back, and a store takes the base as it was.
    fn arm_access(&mut self, transfer: &Transfer, region: Region, write_back: Option<Reg>) {
        self.move_one(transfer, region);
        if let Some(base) = write_back.filter(|&base| !transfer.load || base != transfer.first()) {
            self.read(base, Operand::Reg(TARGET));
        }
    }
}
