//! DMA, sound, waiting loops, BIOS calls and turbo's display timing.

use std::collections::HashSet;

use fastrand::Rng;
use gba_core::buttons::Buttons;
use gba_core::emulator::{Engine, Speed};

use crate::instructions::WAIT_STATES;
use crate::program::{DATA, INTERRUPT_LOG, Program, SPEEDS};

const FOREVER: u16 = 0xE7FE;
const WRITABLE: [u32; 5] = [0x0200_0000, 0x0300_0000, 0x0500_0000, 0x0600_0000, 0x0700_0000];

fn with_noise(rng: &mut Rng) -> Program {
    Program::new(&(0..700).map(|_| rng.u32(..)).collect::<Vec<_>>())
}

/// A source and a destination, which may overlap.
fn ends(rng: &mut Rng) -> [u32; 2] {
    let [from, to] = [(); 2].map(|()| WRITABLE[rng.usize(..5)] + 4 * rng.u32(..128));
    [if rng.bool() { DATA } else { from }, to]
}

#[test]
fn dma_in_bulk_is_dma_by_units() {
    for seed in 0..crate::rounds(24) as u64 {
        let rng = &mut Rng::with_seed(seed);
        let mut program = with_noise(rng);
        program.store(0x0400_0100, 0x00C0_F000);
        let start = program.here();
        for _ in 0..40 {
            let (channel, [from, to]) = (0x0400_00B0 + 12 * rng.u32(..4), ends(rng));
            // Mostly rising addresses, at once; otherwise any stepping, repeat and start but sound's.
            let control = if rng.u8(..4) == 0 {
                rng.u32(..) & 0x07E0 | rng.u32(..3) << 12
            } else {
                rng.u32(..) & 0x4500
            };
            let count = if control & 0x2000 == 0 { rng.u32(1..700) } else { rng.u32(1..24) };
            program.store(channel + 8, 0);
            program.store(channel, from);
            program.store(channel + 4, to + if control & 0x20 == 0 { 0 } else { 0x4000 });
            program.store(channel + 8, (0x8000 | control) << 16 | count);
        }
        program.call(start);
        program.compare_engines(SPEEDS[seed as usize % 2], 6, &format!("seed {seed}"));
    }
}

#[test]
fn waiting_and_stalling_take_their_true_time() {
    // Each waits for r0's word to differ from r1: the count of interrupts, then the scanline.
    for (address, load) in [(INTERRUPT_LOG + 4, 0x6800), (0x0400_0006, 0x8800)] {
        let mut program = Program::new(&[]);
        program.store(0x0400_0100, 0x00C0_9001);
        let start = program.here();
        program.set(0, address);
        program.emit(&[load | 1, load | 2, 0x428A, 0xD0FC]); // load r1; 1: load r2; cmp; beq 1b
        program.emit(&[0x3401, 0x2103, 0xDF06]); // adds r4, #1; movs r1, #3; swi Div
        program.call(start);
        for speed in SPEEDS {
            program.compare_engines(speed, 20, "waiting");
        }
    }
}

#[test]
fn a_wait_ends_on_time_whatever_the_display_starts() {
    // DISPSTAT's interrupts, and a DMA's start, which here overwrites the awaited word.
    for (status, start_at) in [(0x0008, 0), (0x0010, 0), (0x6420, 0), (0xC820, 0), (0, 1), (0, 2)] {
        let mut program = with_noise(&mut Rng::with_seed(0));
        program.store(0x0400_0004, status);
        program.store(0x0400_00D4, DATA);
        program.store(0x0400_00D8, INTERRUPT_LOG + 4);
        program.store(0x0400_00DC, 0x8640_0001 | start_at << 28);
        program.store(0x0400_0100, 0x0080_0000);
        program.set(0, INTERRUPT_LOG + 4);
        program.set(3, 0x0400_0100);
        // As above, and then adds the timer to r4.
        program.emit(&[0x6801, 0x6802, 0x428A, 0xD0FC, 0x881D, 0x1964, 0xE7F8]);
        program.compare_engines(Speed::Accurate, 8, &format!("{status:#x}, {start_at}"));
    }
}

#[test]
fn a_scanline_effect_holds_up_a_wait_as_in_mgba() {
    for seed in 0..crate::rounds(60) as u64 {
        let rng = &mut Rng::with_seed(seed);
        let mut program = with_noise(rng);
        let table = WRITABLE[rng.usize(..2)] + 0x400;
        // Noise for the table, the colours and a background, which a window and a fade act on.
        for to in [table, 0x0500_0000, 0x0600_0000] {
            program.store(0x0400_00D4, DATA);
            program.store(0x0400_00D8, to);
            program.store(0x0400_00DC, 0x8400_0100 + 256 * u32::from(to == 0x0600_0000));
        }
        program.store(0x0400_0000, 0x2100);
        program.store(0x0400_0040, 0x20D0);
        program.store(0x0400_0044, 0x1090);
        program.store(0x0400_0048, 0x0001_0021);
        program.store(0x0400_0050, 0x00A1);
        program.store(0x0400_0204, WAIT_STATES[rng.usize(..4)]);
        program.store(0x0400_0100, 0x00C0_0000 * rng.u32(..2) + rng.u32(..0xE000));
        program.store(
            0x0400_0004,
            [0x0008, 0x0008, 0x0018, 0x28 | rng.u32(..228) << 8][rng.usize(..4)],
        );
        let (start, channel) = (program.here(), 0x0400_00B0 + 12 * rng.u32(..4));
        let control = [0xA260, 0xA260, 0xA240, 0xA200, 0xA060, 0xE260, 0xA660][rng.usize(..7)];
        program.store(channel + 8, 0);
        program.store(channel, table);
        program.store(channel + 4, 0x0400_0000 + [0x10, 0x12, 0x40, 0x54][rng.usize(..4)]);
        program.store(channel + 8, control << 16 | 1);
        program.set(0, INTERRUPT_LOG + 4);
        program.emit(&[0x6801, 0x6802, 0x428A, 0xD0FC]); // as above
        program.call(start);
        let mut drawn = program.compare_engines(Speed::Turbo, 8, &format!("seed {seed}"));
        let mut unseen = program.start(Speed::Turbo, Engine::Native);
        unseen.run(8, Buttons::NONE);
        assert_eq!(unseen.state_digest(), drawn.state_digest(), "seed {seed}");
        assert_eq!(unseen.digest(), drawn.digest(), "seed {seed}");
    }
}

#[test]
fn every_sample_is_mgbas() {
    for seed in 0..crate::rounds(16) as u64 {
        let rng = &mut Rng::with_seed(seed);
        let mut program = with_noise(rng);
        program.store(0x0400_0084, 0x80);
        program.store(0x0400_0100, 0x0080_FC00 + rng.u32(..0x300));
        for (channel, fifo) in [(0x0400_00BC, 0x0400_00A0), (0x0400_00C8, 0x0400_00A4)] {
            program.store(channel, 0x0800_1000);
            program.store(channel + 4, fifo);
            program.store(channel + 8, 0xB640_0004);
        }
        let start = program.here();
        for _ in 0..150 {
            // Any sound register but the main switch.
            let register = 0x0400_0060 + 4 * rng.u32(..16);
            program.store(register, rng.u32(..) | u32::from(register == 0x0400_0084) << 7);
            program.set(3, rng.u32(1..1500));
            program.emit(&[0x3B01, 0xD1FD]); // count r3 down
        }
        program.call(start);
        let mut native = program.compare_engines(Speed::Accurate, 12, &format!("seed {seed}"));
        native.run(12, Buttons::NONE);
        assert!(native.audio().into_iter().collect::<HashSet<_>>().len() > 20, "seed {seed}");
    }
}

#[test]
fn turbo_copies_what_the_bios_copies() {
    let rng = &mut Rng::with_seed(1);
    let mut program = with_noise(rng);
    for _ in 0..300 {
        let [from, to] = ends(rng);
        program.set(0, from);
        program.set(1, to + rng.u32(..16) / 15);
        program.set(2, rng.u32(..) & 0x0500_0000 | rng.u32(..600));
        program.emit(&[0xDF0B + rng.u16(..2)]); // swi CpuSet or CpuFastSet
    }
    program.emit(&[FOREVER]);
    let [accurate, turbo] = SPEEDS.map(|speed| {
        let mut emulator = program.start(speed, Engine::Native);
        emulator.run(10, Buttons::NONE);
        WRITABLE.map(|region| {
            emulator.memory().tail(region).iter().take(0x4000).copied().collect::<Vec<_>>()
        })
    });
    assert!(accurate == turbo);
    assert!(turbo.iter().all(|region| region.iter().any(|&byte| byte != 0)));
}

#[test]
fn turbo_shows_the_same_scanlines_and_interrupts() {
    // DISPSTAT: no interrupt, each of the three, and all.
    for (status, per_frame) in [(0x5000, 0), (0x0008, 1), (0xE310, 228), (0x9620, 1), (0x0038, 228)]
    {
        let mut program = Program::new(&[]);
        program.store(0x0400_0004, status);
        program.set(0, 0x0400_0004);
        program.set(2, 0x0200_0000);
        // Logs DISPSTAT and VCOUNT whenever they change.
        program.emit(&[0x6801, 0x4299, 0xD0FC, 0xC202, 0x1C0B, 0xE7F9]);
        let [accurate, turbo] = SPEEDS.map(|speed| {
            let mut emulator = program.start(speed, Engine::Native);
            emulator.run(2, Buttons::NONE);
            let before = emulator.memory().u32(INTERRUPT_LOG + 4);
            emulator.run(3, Buttons::NONE);
            assert!(emulator.memory().u32(INTERRUPT_LOG + 4) - before >= 3 * per_frame);
            (emulator.memory().ewram.to_vec(), emulator.memory().u32(INTERRUPT_LOG + 4))
        });
        assert_ne!(accurate.0[4 * 1500..][..4], [0; 4]);
        assert!(accurate == turbo, "DISPSTAT {status:#x}");
    }
}

#[test]
fn a_timer_that_nothing_hears_still_counts_in_turbo() {
    let mut program = Program::new(&[]);
    program.store(0x0400_0100, 0x0080_FB1A);
    program.set(0, 0x0400_0100);
    program.set(2, 0x0200_0000);
    let start = program.here();
    program.set(3, 50_000);
    program.emit(&[0x3B01, 0xD1FD, 0x8801, 0xC202]); // count r3 down, then log the timer
    program.call(start);
    let logs = [Speed::Accurate, Speed::Turbo].map(|speed| {
        let mut emulator = program.start(speed, Engine::Native);
        emulator.run(30, Buttons::NONE);
        emulator.read(0x0200_0000, 40).unwrap().to_vec()
    });
    assert_ne!(logs[0][32..36], logs[0][36..]);
    assert_eq!(logs[0], logs[1]);
}
