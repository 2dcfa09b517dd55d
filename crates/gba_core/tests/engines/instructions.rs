//! Native code against the interpreter, for every form of Thumb instruction.

use fastrand::Rng;

use crate::program::{DATA, INTERRUPT_LOG, Program, SPEEDS};

/// A name, the fixed bits and the free bits. `r8` and `r9` belong to the harness.
const FORMS: &[(&str, u16, u16)] = &[
    ("lsl and lsr by immediate", 0x0000, 0x0FFF),
    ("asr by immediate", 0x1000, 0x07FF),
    ("shifts by 0 or 32", 0x0000, 0x183F),
    ("add and sub of three", 0x1800, 0x07FF),
    ("add and sub of zero", 0x1C00, 0x023F),
    ("mov, cmp, add and sub of a byte", 0x2000, 0x1FFF),
    ("cmp with zero", 0x2800, 0x0700),
    ("and, eor, lsl, lsr", 0x4000, 0x00FF),
    ("asr, adc, sbc, ror", 0x4100, 0x00FF),
    ("tst, neg, cmp, cmn", 0x4200, 0x00FF),
    ("orr, mul, bic, mvn", 0x4300, 0x00FF),
    ("add and cmp from any register", 0x4400, 0x017F),
    ("cmp of any two", 0x4500, 0x00FF),
    ("mov from any register", 0x4600, 0x007F),
    ("add and mov to r10 and r11", 0x4482, 0x0279),
    ("add and mov to r12 and lr", 0x4484, 0x027A),
    ("literal", 0x4800, 0x07FF),
    ("transfers with a register offset", 0x5000, 0x0FFF),
    ("words and bytes with an immediate offset", 0x6000, 0x1FFF),
    ("halfwords with an immediate offset", 0x8000, 0x0FFF),
    ("transfers on the stack", 0x9000, 0x0FFF),
    ("addresses from pc and sp", 0xA000, 0x0FFF),
    ("moving sp", 0xB000, 0x00FF),
    ("push", 0xB401, 0x01FF),
    ("pop", 0xBC01, 0x00FF),
    ("ldm and stm", 0xC002, 0x0FFF),
    ("short ldm and stm", 0xC010, 0x0F03),
];

/// WAITCNT: the power-on value, Pokémon's, and the other two mixes of speed and prefetch.
pub const WAIT_STATES: [u32; 4] = [0x0000, 0x4014, 0x400C, 0x0018];

const RETURNS: [&[u16]; 6] = [
    &[0x4770],                         // bx lr
    &[0x46F7],                         // mov pc, lr
    &[0xB510, 0xBD10],                 // push {r4, lr}; pop {r4, pc}
    &[0xB500, 0xBC01, 0x4700],         // push {lr}; pop {r0}; bx r0
    &[0x4778, 0x46C0, 0xFF1E, 0xE12F], // bx pc; nop; and in ARM, bx lr
    &[0x2107, 0xDF06, 0x4770],         // movs r1, #7; swi Div; bx lr
];

pub fn value(rng: &mut Rng) -> u32 {
    const EDGES: [u32; 8] = [0, 1, 31, 32, 0x7FFF_FFFF, 0x8000_0000, 0xFFFF_FFFF, 0xFFFF_FF00];
    // Inside each region, at its end, and in a mirror.
    const PLACES: [u32; 14] = [
        0x0200_1000,
        0x0200_1000,
        0x0203_FFE0,
        0x0204_1000,
        0x0300_1000,
        0x0300_1000,
        0x0300_9000,
        0x0800_0400,
        0x0800_0400,
        0x0800_7FE0,
        0x0400_0010,
        0x0500_0000,
        0x0600_0000,
        0x0E00_0000,
    ];
    let place = PLACES[rng.usize(..PLACES.len())];
    match rng.u8(..8) {
        0 => EDGES[rng.usize(..EDGES.len())],
        1 => rng.u32(..) >> rng.u32(..32),
        2 => rng.u32(..),
        3 => 4 * rng.u32(..10),
        4 => place + rng.u32(..16),
        _ => place + 4 * rng.u32(..8),
    }
}

/// Fills `r0` to `r7` with values that differ every time round, and sets the flags from them.
fn begin_case(program: &mut Program, rng: &mut Rng) {
    program.set(1, if rng.u8(..16) == 0 { 0x0200_8000 } else { 0x0300_5000 });
    program.emit(&[0x468D]); // mov sp, r1
    program.emit(&[0x4640, 0x3024, 0x0580, 0x0D80, 0x4680]); // r0 = r8 = (r8 + 36) % 1024
    program.set(1, DATA);
    program.emit(&[0x1840, 0xC8FF, 0x4288]); // adds r0, r1; ldm r0, {r0-r7}; cmp r0, r1
    if rng.bool() {
        program.emit(&[0xE7FF]); // b to the next instruction, which so starts a block
    }
    if rng.u8(..4) == 0 {
        program.set(rng.u16(..8), value(rng));
    }
}

/// Lets the flags decide the path, and sums the registers into `r9`.
fn end_case(program: &mut Program, rng: &mut Rng) {
    for _ in 0..3 {
        program.emit(&[0xD000 | rng.u16(..14) << 8, 0x44C1]); // b<condition> over: add r9, r8
    }
    for register in (0..8).chain(10..15) {
        program.emit(&[0x4481 | register << 3]); // add r9, register
    }
}

fn check(what: &str, seed: u64, mut body: impl FnMut(&mut Program, &mut Rng, &[usize])) {
    let rng = &mut Rng::with_seed(seed);
    let mut intact = 0;
    for (index, wait_states) in WAIT_STATES.into_iter().enumerate() {
        let data: Vec<_> = (0..300).map(|_| value(rng)).collect();
        let mut program = Program::new(&data);
        program.store(0x0400_0204, wait_states);
        // A timer interrupts at ever different places, and its handler logs what it sees.
        program.store(0x0400_0100, 0x00C0_0000 | (0x1_0000 - rng.u32(300..3000)));
        program.emit(&[0xE01F]); // b over 64 bytes
        let start = program.here() + 64;
        let routines = RETURNS.map(|routine| {
            program.align();
            program.emit(routine);
            program.here() - 2 * routine.len()
        });
        program.emit(&vec![0; (start - program.here()) / 2]);
        for _ in 0..60 {
            begin_case(&mut program, rng);
            body(&mut program, rng, &routines);
            end_case(&mut program, rng);
        }
        program.call(start);

        let native = program.compare_engines(SPEEDS[(index + seed as usize) % 2], 12, what);
        let compiled = native.native_code_size() > 20_000 || !gba_jit::SUPPORTED;
        intact += u32::from(compiled && native.memory().u32(INTERRUPT_LOG + 4) > 500);
    }
    // A random store may wreck a program, and the engines must agree even then.
    assert!(intact >= 2, "{what}: too few programs ran to the end as native code");
}

fn instance(rng: &mut Rng, (_, fixed, free): (&str, u16, u16)) -> u16 {
    fixed | rng.u16(..) & free
}

#[test]
fn each_form_alone() {
    for (seed, &form) in (0..).zip(FORMS) {
        check(form.0, seed, |program, rng, _| {
            for _ in 0..rng.u8(1..4) {
                program.emit(&[instance(rng, form)]);
            }
        });
    }
}

#[test]
fn forms_mixed_with_branches_and_calls() {
    for seed in 0..crate::rounds(16) as u64 {
        check("a mix", seed, |program, rng, routines| {
            // Some run past the longest block.
            for _ in 0..if rng.u8(..20) == 0 { 150 } else { rng.u8(1..16) } {
                match rng.u8(..40) {
                    0 => program.call(routines[rng.usize(..routines.len())]),
                    1..4 => program.emit(&[0xD000 | rng.u16(..14) << 8, 0x3001]),
                    _ => {
                        let form = FORMS[rng.usize(..FORMS.len())];
                        program.emit(&[instance(rng, form)]);
                    }
                }
            }
        });
    }
}

#[test]
fn runs_of_accesses_that_fill_the_prefetcher() {
    for seed in 0..crate::rounds(4) as u64 {
        check("accesses", seed, |program, rng, _| {
            program.set(7, 0x0200_1000);
            // Through r7 to EWRAM, through r6 to anywhere, and the other instructions that wait.
            let forms = [(0x6038, 0x1FC3), (0x8038, 0x0FC3), (0x6830, 0x17C3), (0xC701, 0x081F)];
            let forms = [&forms[..], &[(0x4340, 0x3B), (0xB401, 0xFF), (0x46C0, 0)]].concat();
            for _ in 0..20 {
                let (fixed, free) = forms[rng.usize(..forms.len())];
                program.emit(&[fixed | rng.u16(..) & free]);
            }
        });
    }
}

#[test]
fn wait_states_may_change_within_a_block() {
    check("WAITCNT", 0, |program, rng, _| {
        let often = if rng.u8(..8) == 0 { rng.usize(..4) } else { 1 };
        program.store(0x0400_0204, WAIT_STATES[often]);
    });
}

#[test]
fn forms_that_would_wreck_a_mix() {
    check("add and mov to sp", 0, |program, rng, _| {
        program.emit(&[instance(rng, ("", 0x4485, 0x0278)), instance(rng, ("", 0x9800, 0x07FF))]);
    });
    check("any list of registers", 1, |program, rng, _| {
        let list = if rng.bool() { 1 << rng.u8(..8) } else { rng.u16(1..0x100) };
        let start = [0xB400, 0xB500, 0xBC00, 0xC000 | rng.u16(..16) << 8][rng.usize(..4)];
        program.emit(&[start | list]);
    });
    check("empty lists", 2, |program, rng, _| {
        // Each stores the program counter, or lr alone.
        program.emit(&[[0xB400, 0xB500, 0xC000 | rng.u16(..8) << 8][rng.usize(..3)]]);
    });
    check("add to pc", 3, |program, rng, _| {
        // movs r1, #6; ands r1, r0; add pc, r1; and four times adds r2, #1
        program.emit(&[0x2106, 0x4001 | rng.u16(2..8) << 3, 0x448F]);
        program.emit(&[0x3201; 4]);
    });
    check("branches back", 4, |program, rng, _| {
        // movs r1, #count; adds r2, r1; subs r1, #1; and bne, bcs, bpl, bhi, bge or bgt to the adds
        let condition = [1, 2, 5, 8, 10, 12][rng.usize(..6)];
        program.emit(&[0x2100 | rng.u16(1..9), 0x1852, 0x3901, 0xD0FC | condition << 8]);
    });
}
