//! The code that all blocks share: the ways in from C and out to it.

use crate::Exit;
use crate::asm::{ORIGIN, Stream, When, field, host, slot, x64};

/// Offsets in the cache. All but `enter` take an address in `eax`.
#[derive(Clone, Copy)]
pub struct Routines {
    pub enter: usize,
    pub stopped: usize,
    pub jumped: usize,
    /// Called. It returns only if the block may carry on with its next instruction.
    pub interpret: usize,
}

impl Routines {
    /// `code` must be at the start of the cache, where a table's empty entries lead.
    pub fn write(code: &mut Stream) -> Self {
        // A dispatch that finds no block arrives with an offset in ROM.
        x64!(code; lea eax, [rcx + crate::ROM as i32]);
        let jumped = code.here();
        x64!(code; xor edi, edi);
        exit(code, Exit::Jumped);

        let stopped = code.here();
        exit(code, Exit::Stopped);

        let enter = code.here();
        x64!(code
            ; push rbx ; push rbp ; push r12 ; push r13 ; push r14 ; push r15 ; push rax
            ; lea rbp, [rdi + ORIGIN]
            ; mov eax, esi
            ; add rax, [rbp + field!(code)]
        );
        reload(code);
        x64!(code; jmp rax);

        let interpret = code.here();
        spill(code);
        x64!(code
            ; lea rdi, [rbp - ORIGIN]
            ; mov esi, eax
            ; push rax
            ; call QWORD [rbp + field!(interpret)]
            ; pop rcx
            ; test al, al
        );
        let refused = code.jump_if(When::ZERO, 0);
        reload(code);
        x64!(code; ret);
        code.aim(refused, code.here());
        x64!(code; pop rcx ; xor eax, eax);
        leave(code, Exit::Interpreted);

        Self { enter, stopped, jumped, interpret }
    }
}

fn exit(code: &mut Stream, exit: Exit) {
    spill(code);
    leave(code, exit);
}

fn leave(code: &mut Stream, exit: Exit) {
    x64!(code
        ; mov rcx, QWORD (exit as i64) << 32
        ; or rax, rcx
        ; pop rcx ; pop r15 ; pop r14 ; pop r13 ; pop r12 ; pop rbp ; pop rbx
        ; ret
    );
}

/// Each host register that holds state, and the place of that state in the context.
fn homes() -> impl Iterator<Item = (u8, i8)> {
    use crate::asm::{EDI, EDX, ESI};
    let others = [(ESI, field!(overrun)), (EDI, field!(prefetched)), (EDX, field!(result))];
    let registers = (0..16).filter_map(|register| Some((host(register)?, slot(register))));
    registers.chain(others.map(|(register, home)| (register, home as i8)))
}

fn spill(code: &mut Stream) {
    for (register, home) in homes() {
        x64!(code; mov [BYTE rbp + home], Rd(register));
    }
}

fn reload(code: &mut Stream) {
    for (register, home) in homes() {
        x64!(code; mov Rd(register), [BYTE rbp + home]);
    }
}
