//! Jumps, time, and the ways in from C and out to it.

use super::{Arm64, CLOCK, IMMEDIATES, OFFSET, PREFETCHER, SCRATCH, TARGET};
use crate::backend::{Backend, Flow, Routines, Site, When};
use crate::context::{EWRAM_SIZE, IWRAM_SIZE, STALL_COLUMNS};
use crate::front::plan::Rom;
use crate::front::thumb::{Operand, Reg};
use crate::{Context, Exit, ROM};

const BRANCH: u32 = 0x1400_0000;
const BRANCH_AND_LINK: u32 = 0x9400_0000;
const BRANCH_IF: u32 = 0x5400_0000;
const _: () = assert!(field!(stall_cycles) - field!(iwram) == IWRAM_SIZE as i32);

impl Arm64 {
    // Jumps cross from one stream to another, which the assembler's labels cannot.
    fn relative(&mut self, opcode: u32, target: usize) -> Site {
        let site = Site(self.here());
        self.assembler.ops.extend(opcode.to_le_bytes());
        self.aim(site, target);
        site
    }

    fn exit(&mut self, exit: Exit) {
        self.spill();
        self.leave(exit);
    }

    fn leave(&mut self, exit: Exit) {
        arm64!(self
            ; mov w0, w15
            ; movk x0, exit as u32, lsl 32
            ; ldp x19, x20, [sp, 16] ; ldp x21, x22, [sp, 32] ; ldp x23, x24, [sp, 48]
            ; ldp x25, x26, [sp, 64] ; ldp x27, x28, [sp, 80]
            ; ldp x29, x30, [sp], 112
            ; ret
        );
    }

    fn spill(&mut self) {
        for register in (0..14).step_by(2) {
            arm64!(self; stp W(register), W(register + 1), [x24, 4 * i32::from(register)]);
        }
        arm64!(self
            ; str w14, [x24, 56]
            ; stur w19, [x24, field!(overrun)]
            ; stur w20, [x24, field!(prefetched)]
            ; stur w21, [x24, field!(result)]
            ; sturb w22, [x24, field!(carry)]
            ; sturb w23, [x24, field!(overflow)]
        );
    }

    fn reload(&mut self) {
        for register in (0..14).step_by(2) {
            arm64!(self; ldp W(register), W(register + 1), [x24, 4 * i32::from(register)]);
        }
        arm64!(self
            ; ldr w14, [x24, 56]
            ; ldur w19, [x24, field!(overrun)]
            ; ldur w20, [x24, field!(prefetched)]
            ; ldur w21, [x24, field!(result)]
            ; ldurb w22, [x24, field!(carry)]
            ; ldurb w23, [x24, field!(overflow)]
        );
    }
}

impl Flow for Arm64 {
    fn routines(&mut self) -> Routines {
        // A dispatch that finds no block arrives with an offset in ROM.
        self.add(OFFSET, TARGET, ROM);
        let jumped = self.here();
        self.set_prefetcher(0);
        self.exit(Exit::Jumped);

        let stopped = self.here();
        self.exit(Exit::Stopped);

        let enter = self.here();
        arm64!(self
            ; stp x29, x30, [sp, -112]!
            ; mov x29, sp
            ; stp x19, x20, [sp, 16] ; stp x21, x22, [sp, 32] ; stp x23, x24, [sp, 48]
            ; stp x25, x26, [sp, 64] ; stp x27, x28, [sp, 80]
            ; mov x25, x0
        );
        for (base, offset) in [(26, EWRAM_SIZE), (24, Context::REGISTERS)] {
            self.set(SCRATCH, offset as u32);
            arm64!(self; add X(base), x0, x17);
        }
        arm64!(self
            ; ldur x27, [x24, field!(rom)]
            ; ldur x28, [x24, field!(code)]
            ; add x17, x28, w1, uxtw
        );
        self.reload();
        arm64!(self; br x17);

        let interpret = self.here();
        self.spill();
        arm64!(self
            ; str x30, [sp, 96]
            ; mov x0, x25
            ; mov w1, w15
            ; ldur x17, [x24, field!(interpret)]
            ; blr x17
            ; tst w0, 0xFF
        );
        let refused = self.jump_if(When::DIFFERENT.opposite(), 0);
        self.reload();
        arm64!(self; ldr x30, [sp, 96] ; ret);
        self.land(refused);
        self.set_address(0);
        self.leave(Exit::Interpreted);

        Routines { enter, stopped, jumped, interpret }
    }

    fn patch(code: &mut [u8], site: Site, target: usize) {
        let word = code.first_chunk_mut().expect("an instruction");
        let (old, distance) = (u32::from_le_bytes(*word), (target.wrapping_sub(site.0) / 4) as u32);
        let (field, shift) =
            if old >> 24 == BRANCH_IF >> 24 { (0xFF_FFE0, 5) } else { (0x3FF_FFFF, 0) };
        *word = (old & !field | distance << shift & field).to_le_bytes();
    }

    fn jump(&mut self, target: usize) -> Site {
        self.relative(BRANCH, target)
    }

    fn jump_if(&mut self, when: When, target: usize) -> Site {
        self.relative(BRANCH_IF | u32::from(when.0), target)
    }

    fn jump_far_if(&mut self, when: When, target: usize) -> Site {
        self.jump_if(when.opposite(), self.here() + 8);
        self.jump(target)
    }

    fn call(&mut self, target: usize) {
        self.relative(BRANCH_AND_LINK, target);
    }

    fn set_address(&mut self, address: u32) {
        self.set(OFFSET, address);
    }

    fn set_target(&mut self, from: Reg) {
        self.read(TARGET, Operand::Reg(from));
    }

    fn target_is_outside(&mut self, rom: Rom, exchange: bool) -> When {
        self.add(TARGET, TARGET, (ROM + u32::from(exchange)).wrapping_neg());
        arm64!(self; tst w16, !(rom.0.len() as u32 - 1) | u32::from(exchange));
        When::DIFFERENT
    }

    fn dispatch(&mut self, table: usize, exchange: bool) {
        if !exchange {
            arm64!(self; and w16, w16, !1);
        }
        self.set_wide(SCRATCH, table as u64);
        arm64!(self
            ; add x17, x17, x16, lsl 1
            ; ldr w17, [x17]
            ; add x17, x28, x17
            ; br x17
        );
    }

    fn add_cycles(&mut self, cycles: i32) {
        self.add(CLOCK, CLOCK, cycles as u32);
    }

    fn is_late(&mut self, cycles: i32) -> When {
        match cycles.unsigned_abs() {
            size @ ..IMMEDIATES if cycles > 0 => arm64!(self; cmn w19, size),
            size @ ..IMMEDIATES => arm64!(self; cmp w19, size),
            _ => {
                self.set(SCRATCH, -cycles as u32);
                arm64!(self; cmp w19, w17);
            }
        }
        When::NOT_LESS
    }

    fn set_prefetcher(&mut self, index: i32) {
        self.set(PREFETCHER, index as u32);
    }

    fn move_prefetcher(&mut self, by: i32) {
        self.add(PREFETCHER, PREFETCHER, by as u32);
    }

    fn stall(&mut self, cell: i32, factor: Option<Reg>) {
        let cells = factor.map_or(PREFETCHER, |factor| {
            self.count_further_bytes(factor);
            self.set(SCRATCH, STALL_COLUMNS as u32);
            arm64!(self; madd w15, w15, w17, w20);
            OFFSET
        });
        // The tables follow IWRAM. The target, which a return holds meanwhile, is left alone.
        self.add(OFFSET, cells, (cell + IWRAM_SIZE as i32 / 4) as u32);
        arm64!(self
            ; add x15, x26, x15, lsl 2
            ; ldr w17, [x15]
            ; add w19, w19, w17
            ; ldr w17, [x15, (field!(stall_advance) - field!(stall_cycles)) as u32]
            ; add w20, w20, w17
        );
    }

    fn pipeline_differs(&mut self, words: u64) -> When {
        self.set_wide(SCRATCH, words);
        arm64!(self; ldur x15, [x24, field!(pipeline)] ; cmp x15, x17);
        When::DIFFERENT
    }

    fn set_pipeline(&mut self, words: u64) {
        self.set_wide(SCRATCH, words);
        arm64!(self; stur x17, [x24, field!(pipeline)]);
    }

    fn code_differs(&mut self, offset: u32, words: &[u32]) -> When {
        self.set(OFFSET, offset);
        if let [first, second] = *words {
            self.set_wide(SCRATCH, u64::from(first) | u64::from(second) << 32);
            arm64!(self; ldr x15, [x26, x15] ; cmp x15, x17);
        } else {
            self.set(SCRATCH, words[0]);
            arm64!(self; ldr w15, [x26, x15] ; cmp w15, w17);
        }
        When::DIFFERENT
    }
}
