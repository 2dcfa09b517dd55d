//! Our drawing against mGBA's, on random scenes.

use std::collections::HashSet;

use fastrand::Rng;
use gba_core::buttons::Buttons;
use gba_core::emulator::{Emulator, Engine, Speed};

use crate::program::{Program, SPEEDS};

const REGISTERS: u32 = 0x0200_0000;
/// The source, destination and control of a DMA at each H-blank.
const BETWEEN_LINES: u32 = 0x0200_0100;
const LINE_VALUES: u32 = 0x0200_0200;
const PALETTE: u32 = 0x0500_0000;
const VRAM: u32 = 0x0600_0000;
const OAM: u32 = 0x0700_0000;

type Writes = Vec<(u32, Vec<u8>)>;

/// At each V-blank, copies the display's registers and those of DMA 0 from EWRAM.
fn viewer() -> Program {
    let mut program = Program::new(&[]);
    program.store(0x0400_0004, 8);
    let start = program.here();
    program.emit(&[0xDF02]); // swi Halt
    program.store(0x0400_00B8, 0);
    for (from, to, halves) in [(REGISTERS, 0x0400_0000, 0x2B), (BETWEEN_LINES, 0x0400_00B0, 6)] {
        program.store(0x0400_00D4, from);
        program.store(0x0400_00D8, to);
        program.store(0x0400_00DC, 0x8000_0000 | halves);
    }
    program.call(start);
    program
}

fn rare(rng: &mut Rng, one_in: u8, bits: u16) -> u16 {
    if rng.u8(..one_in) == 0 { bits } else { 0 }
}

fn bytes(halves: impl IntoIterator<Item = u16>) -> Vec<u8> {
    halves.into_iter().flat_map(u16::to_le_bytes).collect()
}

/// Half the pixels are transparent, so that every layer shows.
fn noise(rng: &mut Rng, size: usize) -> Vec<u8> {
    (0..size).map(|_| rng.u8(..) & [0, 0xF, 0xF0, 0xFF][rng.usize(..4)]).collect()
}

/// Mostly what our renderer draws, and now and then each thing that it leaves to mGBA.
fn registers(rng: &mut Rng) -> Vec<u8> {
    let mut halves: Vec<u16> = (0..0x2B).map(|_| rng.u16(..)).collect();
    halves[0] = halves[0] & (0xFF20 | rare(rng, 10, 3)) | 0x40 ^ rare(rng, 10, 0x40);
    halves[0] |= rare(rng, 2, 0x1000);
    halves[1] = 0;
    halves[2] = 8; // DISPSTAT
    for control in &mut halves[4..8] {
        *control &= 0xFF47 | rare(rng, 5, 8) | rare(rng, 30, 0x80);
    }
    halves[0x26] &= rare(rng, 10, 0xFFFF); // MOSAIC
    if rng.u8(..6) == 0 {
        halves[0x29] = 0x10; // BLDALPHA: the upper layer alone
    }
    bytes(halves)
}

fn sprite(rng: &mut Rng, index: usize) -> Vec<u8> {
    let shape = rng.u16(..) & (0xD7FF | rare(rng, 60, 0x2800));
    let hidden = if rng.u8(..4) == 0 { shape } else { shape & !0x100 | 0x200 };
    // Every other matrix leaves its sprites as they are.
    let unturned = [0x100, 0, 0, 0x100][index % 4];
    let element = if index % 8 < 4 { unturned } else { rng.i16(-0x200..0x200) as u16 };
    bytes([hidden, rng.u16(..), rng.u16(..), element])
}

/// Not `WIN0V`: a frame that is not drawn takes it to stand still.
fn between_lines(rng: &mut Rng) -> Writes {
    let registers = [0, 8, 0x10, 0x12, 0x16, 0x28, 0x40, 0x48, 0x50, 0x52, 0x54];
    let to = match rng.u8(..6) {
        0 => PALETTE + 2 * rng.u32(..4),
        1 => VRAM + 2 * rng.u32(..0xC000),
        2 => OAM + 2 * rng.u32(..0x200),
        _ => 0x0400_0000 + registers[rng.usize(..registers.len())],
    };
    let control = u32::from(rare(rng, 3, 0xA240)) << 16 | 1;
    let mask = if to == 0x0400_0000 { 0xFF60 } else { 0xFFFF };
    let values = (0..20).flat_map(|_| [rng.u16(..) & mask; 8]).collect::<Vec<_>>();
    let dma = [LINE_VALUES, to, control].into_iter().flat_map(u32::to_le_bytes);
    vec![(LINE_VALUES, bytes(values)), (BETWEEN_LINES, dma.collect())]
}

/// What leaves most lines as they were.
fn small_change(rng: &mut Rng) -> Writes {
    let index = rng.usize(..128);
    match rng.u8(..8) {
        0 => vec![(PALETTE + 2 * rng.u32(..0x200), noise(rng, 2))],
        1..4 => vec![(OAM + 8 * index as u32, sprite(rng, index))],
        _ => (0..8).map(|_| (VRAM + 4 * rng.u32(..0x6000), noise(rng, 4))).collect(),
    }
}

#[test]
fn scenes_match_whether_or_not_the_frames_before_were_drawn() {
    let rng = &mut Rng::with_seed(0);
    let program = viewer();
    let mut pairs: [[Emulator; 2]; 2] =
        SPEEDS.map(|speed| [Engine::Native, Engine::Stock].map(|it| program.start(speed, it)));
    let mut seen = HashSet::new();
    let scenes = crate::rounds(1600);
    for scene in 0..scenes {
        let mut writes = small_change(rng);
        if scene % 4 == 0 {
            writes.push((REGISTERS, registers(rng)));
            writes.extend(between_lines(rng));
        }
        if scene % 80 == 0 {
            let sprites = (0..128).flat_map(|index| sprite(rng, index)).collect();
            writes.extend([
                (PALETTE, noise(rng, 0x400)),
                (VRAM, noise(rng, 0x18000)),
                (OAM, sprites),
            ]);
        }
        let frames = if scene % 4 == 0 { 3 } else { rng.u32(1..3) };
        for pair in &mut pairs {
            for emulator in &mut *pair {
                for (address, bytes) in &writes {
                    emulator.write(*address, bytes).unwrap();
                }
                emulator.run(frames, Buttons::NONE);
            }
            let [ours, stock] = pair;
            let wrong = ours.screen().iter().zip(stock.screen()).position(|(a, b)| a != b);
            let place = wrong.map(|byte| (byte / 3 % 240, byte / 3 / 240));
            assert_eq!(place, None, "scene {scene}, {:?}", ours.speed());
            if ours.speed() == Speed::Turbo {
                seen.insert(stock.digest());
            }
        }
    }
    assert!(seen.len() > scenes / 4);
}
