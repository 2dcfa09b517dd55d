//! Native code against the interpreter, for ARM code in IWRAM.

use fastrand::Rng;

use crate::instructions::{WAIT_STATES, value};
use crate::program::{DATA, INTERRUPT_LOG, Program, SPEEDS};

const CODE: u32 = 0x0300_6000;
const VALUES: usize = 280;

/// The fixed bits and the free bits, the condition aside. Results go to `r0` to `r7`.
const FORMS: [(u32, u32); 12] = [
    (0x0000_0000, 0x00FF_7FEF), // and to rsc, with a shifted register
    (0x0180_0000, 0x007F_7FEF), // orr, mov, bic, mvn
    (0x0110_0000, 0x006F_0FEF), // tst, teq, cmp, cmn
    (0x0200_0000, 0x00FF_7FFF), // the same three, with a constant
    (0x0380_0000, 0x007F_7FFF),
    (0x0310_0000, 0x006F_0FFF),
    (0x0000_0090, 0x0037_7707), // mul and mla, with and without flags
    (0x0400_0000, 0x01F7_701C), // words and bytes
    (0x0600_0000, 0x01F7_71E7),
    (0x0000_00B0, 0x01D7_7047), // halfwords and signed bytes
    (0x0130_0090, 0x00C7_7066),
    (0x0A00_0000, 0x0100_0000), // b or bl over one instruction
];

/// The same instruction on `r8` to `r10` in place of `r0` to `r2`, some of the time.
fn raised(opcode: u32, rng: &mut Rng) -> u32 {
    let has_fields = opcode >> 25 & 7 != 5;
    [12, 16].into_iter().fold(opcode, |opcode, field| {
        opcode | u32::from(has_fields && opcode >> field & 0xF < 3 && rng.bool()) << (field + 3)
    })
}

fn case(rng: &mut Rng, code: &mut Vec<u32>) {
    code.extend([
        0xE28B_B024, // add r11, r11, #36
        0xE20B_BFFF, // and r11, r11, #0x3FC
        0xE28B_0302, // add r0, r11, #0x08000000
        0xE280_0B01, // add r0, r0, #0x400
        0xE890_07FF, // ldm r0, {r0-r10}
    ]);
    for _ in 0..rng.u8(4..12) {
        let (fixed, free) = FORMS[rng.usize(..FORMS.len())];
        let condition = if rng.bool() { 14 } else { rng.u32(..16) };
        let opcode = raised(condition << 28 | fixed | rng.u32(..) & free, rng);
        // Neither a swap nor a store of the signed forms, which are not defined.
        let undefined = opcode & 0x0E00_0090 == 0x90
            && fixed != 0x90
            && (opcode & 0x60 == 0 || opcode & 0x10_0040 == 0x40);
        code.push(if undefined { 0xE1A0_0000 } else { opcode });
    }
    code.push(0xE1A0_0000); // nop, for a branch to pass
    code.extend((0..11).chain([14]).map(|register| 0xE080_C3EC | register << 16)); // add r12, register, r12, ror #7
}

/// Copies `code` to IWRAM, and runs it for ever among timer interrupts.
fn running(values: &[u32], mut code: Vec<u32>, wait_states: u32) -> Program {
    code.push(0xEA00_0000 | (code.len() as u32 + 2).wrapping_neg() & 0xFF_FFFF); // b to the start
    let mut program = Program::new(&[values, &code].concat());
    program.store(0x0400_0204, wait_states);
    program.store(0x0400_00D4, DATA + 4 * values.len() as u32);
    program.store(0x0400_00D8, CODE);
    program.store(0x0400_00DC, 0x8400_0000 | code.len() as u32);
    program.store(0x0400_0100, 0x00C0_FC03);
    program.set(0, CODE);
    program.emit(&[0x4700]); // bx r0
    program
}

#[test]
fn random_code() {
    let (mut intact, rounds) = (0, crate::rounds(60));
    for seed in 0..rounds {
        let rng = &mut Rng::with_seed(seed as u64);
        let values: Vec<_> = (0..VALUES).map(|_| value(rng)).collect();
        let mut code = Vec::new();
        (0..8).for_each(|_| case(rng, &mut code));
        let program = running(&values, code, WAIT_STATES[seed / 2 % 4]);
        let native = program.compare_engines(SPEEDS[seed % 2], 5, &format!("seed {seed}"));
        let compiled = native.native_code_size() > 10_000 || !gba_jit::SUPPORTED;
        intact += usize::from(compiled && native.memory().u32(INTERRUPT_LOG + 4) > 1000);
    }
    assert!(intact >= rounds * 2 / 3, "only {intact} programs ran to the end as native code");
}

#[test]
fn code_that_rewrites_itself() {
    // The rewritten word is one that is already fetched, one about to be, or a branch's target.
    for target in [0, 6, 7, 8, 9] {
        let mut code = vec![0xE282_2001; 12]; // add r2, r2, #1
        let offset = |from: i32| {
            (4 * (target - from - 2)).unsigned_abs() | u32::from(target >= from + 2) << 23
        };
        code[2] = 0xE51F_1000 | offset(2); // ldr r1, target
        code[3] = 0xE313_003F; // tst r3, #63
        code[4] = 0x0221_1002; // eoreq r1, r1, #2
        code[5] = 0xE50F_1000 | offset(5); // str r1, target
        code[10] = 0xE283_3001; // add r3, r3, #1
        running(&[], code, 0).compare_engines(SPEEDS[0], 20, &format!("word {target}"));
    }
}
