//! Jumps, time, and the ways in from C and out to it.

use super::{EAX, ECX, EDI, EDX, ESI, Host, ORIGIN, X64, host, low, slot};
use crate::backend::{Backend, Flow, Routines, Site, When};
use crate::context::STALL_COLUMNS;
use crate::front::plan::Rom;
use crate::front::thumb::{Operand, Reg};
use crate::{Exit, ROM};

const PIPELINE: i8 = field!(pipeline) as i8;

/// Each host register that holds state, and the place of that state in the context.
fn homes() -> impl Iterator<Item = (Host, i8)> {
    let others = [(ESI, field!(overrun)), (EDI, field!(prefetched)), (EDX, field!(result))];
    let registers = (0..16).filter_map(|register| Some((host(register)?, slot(register))));
    registers.chain(others.map(|(register, home)| (register, home as i8)))
}

impl X64 {
    // Jumps cross from one stream to another, which the assembler's labels cannot.
    fn relative(&mut self, opcode: &[u8], target: usize) -> Site {
        self.assembler.ops.extend(opcode.iter().chain(&[0; 4]));
        let site = Site(self.here() - 4);
        self.aim(site, target);
        site
    }

    fn exit(&mut self, exit: Exit) {
        self.spill();
        self.leave(exit);
    }

    fn leave(&mut self, exit: Exit) {
        x64!(self
            ; mov rcx, QWORD (exit as i64) << 32
            ; or rax, rcx
            ; pop rcx ; pop r15 ; pop r14 ; pop r13 ; pop r12 ; pop rbp ; pop rbx
            ; ret
        );
    }

    fn spill(&mut self) {
        for (register, home) in homes() {
            x64!(self; mov [BYTE rbp + home], Rd(register));
        }
    }

    fn reload(&mut self) {
        for (register, home) in homes() {
            x64!(self; mov Rd(register), [BYTE rbp + home]);
        }
    }
}

impl Flow for X64 {
    fn routines(&mut self) -> Routines {
        // A dispatch that finds no block arrives with an offset in ROM.
        x64!(self; lea eax, [rcx + ROM as i32]);
        let jumped = self.here();
        x64!(self; xor edi, edi);
        self.exit(Exit::Jumped);

        let stopped = self.here();
        self.exit(Exit::Stopped);

        let enter = self.here();
        x64!(self
            ; push rbx ; push rbp ; push r12 ; push r13 ; push r14 ; push r15 ; push rax
            ; lea rbp, [rdi + ORIGIN]
            ; mov eax, esi
            ; add rax, [rbp + field!(code)]
        );
        self.reload();
        x64!(self; jmp rax);

        let interpret = self.here();
        self.spill();
        x64!(self
            ; lea rdi, [rbp - ORIGIN]
            ; mov esi, eax
            ; push rax
            ; call QWORD [rbp + field!(interpret)]
            ; pop rcx
            ; test al, al
        );
        let refused = self.jump_if(When::DIFFERENT.opposite(), 0);
        self.reload();
        x64!(self; ret);
        self.land(refused);
        x64!(self; pop rcx ; xor eax, eax);
        self.leave(Exit::Interpreted);

        Routines { enter, stopped, jumped, interpret }
    }

    fn patch(code: &mut [u8], site: Site, target: usize) {
        code[..4].copy_from_slice(&(target.wrapping_sub(site.0 + 4) as u32).to_le_bytes());
    }

    fn jump(&mut self, target: usize) -> Site {
        self.relative(&[0xE9], target)
    }

    fn jump_if(&mut self, when: When, target: usize) -> Site {
        // eq ne cs cc mi pl vs vc hi ls ge lt gt le
        let condition = [4, 5, 3, 2, 8, 9, 0, 1, 7, 6, 0xD, 0xC, 0xF, 0xE][usize::from(when.0)];
        self.relative(&[0x0F, 0x80 | condition], target)
    }

    fn jump_far_if(&mut self, when: When, target: usize) -> Site {
        self.jump_if(when, target)
    }

    fn call(&mut self, target: usize) {
        self.relative(&[0xE8], target);
    }

    fn set_address(&mut self, address: u32) {
        x64!(self; mov eax, address as i32);
    }

    fn set_target(&mut self, from: Reg) {
        self.read(ECX, Operand::Reg(from));
    }

    fn target_is_outside(&mut self, rom: Rom, exchange: bool) -> When {
        let outside = !(rom.0.len() as i32 - 1) | i32::from(exchange);
        x64!(self; sub ecx, ROM as i32 + i32::from(exchange) ; test ecx, outside);
        When::DIFFERENT
    }

    fn dispatch(&mut self, table: usize, exchange: bool) {
        if !exchange {
            x64!(self; and ecx, -2);
        }
        x64!(self
            ; mov rax, QWORD table as i64
            ; mov eax, [rax + rcx * 2]
            ; add rax, [BYTE rbp + field!(code) as i8]
            ; jmp rax
        );
    }

    fn add_cycles(&mut self, cycles: i32) {
        self.add(ESI, cycles);
    }

    fn is_late(&mut self, cycles: i32) -> When {
        if let Ok(limit) = i8::try_from(-cycles) {
            // The same as below, in the short form that the assembler does not offer.
            x64!(self; .bytes [0x83, 0xFE, limit as u8]);
        } else {
            x64!(self; cmp esi, -cycles);
        }
        When::NOT_LESS
    }

    fn set_prefetcher(&mut self, index: i32) {
        if index == 0 {
            x64!(self; xor edi, edi);
        } else {
            x64!(self; mov edi, index);
        }
    }

    fn move_prefetcher(&mut self, by: i32) {
        self.add(EDI, by);
    }

    fn stall(&mut self, cell: i32, factor: Option<Reg>) {
        let cells = factor.map_or(EDI, |factor| {
            self.count_further_bytes(low(factor));
            x64!(self; imul eax, eax, STALL_COLUMNS as i32 ; add eax, edi);
            EAX
        });
        let (cycles, advance) = (field!(stall_cycles) + 4 * cell, field!(stall_advance) + 4 * cell);
        x64!(self
            ; add esi, [rbp + Rq(cells) * 4 + cycles]
            ; add edi, [rbp + Rq(cells) * 4 + advance]
        );
    }

    fn pipeline_differs(&mut self, words: u64) -> When {
        x64!(self; mov rax, QWORD words as i64 ; cmp rax, [BYTE rbp + PIPELINE]);
        When::DIFFERENT
    }

    fn set_pipeline(&mut self, words: u64) {
        x64!(self; mov rax, QWORD words as i64 ; mov [BYTE rbp + PIPELINE], rax);
    }

    fn code_differs(&mut self, offset: u32, words: &[u32]) -> When {
        let at = field!(iwram) + offset as i32;
        if let [first, second] = *words {
            let both = i64::from(first) | i64::from(second) << 32;
            x64!(self; mov rax, QWORD both ; cmp rax, [rbp + at]);
        } else {
            x64!(self; cmp DWORD [rbp + at], words[0] as i32);
        }
        When::DIFFERENT
    }
}
