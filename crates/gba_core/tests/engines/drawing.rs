//! Our drawing against mGBA's, on random scenes.

use std::collections::HashSet;

use fastrand::Rng;
use gba_core::buttons::Buttons;
use gba_core::emulator::{Engine, Speed};

use crate::program::Program;

const REGISTERS: u32 = 0x0200_0000;

/// Copies the display's registers from EWRAM at each V-blank.
fn viewer() -> Program {
    let mut program = Program::new(&[]);
    program.store(0x0400_0004, 8);
    let start = program.here();
    program.emit(&[0xDF02]); // swi Halt
    program.store(0x0400_00D4, REGISTERS);
    program.store(0x0400_00D8, 0x0400_0000);
    program.store(0x0400_00DC, 0x8000_002B);
    program.call(start);
    program
}

fn registers(rng: &mut Rng) -> Vec<u8> {
    let mut halves: Vec<u16> = (0..0x2B).map(|_| rng.u16(..)).collect();
    let rare = |rng: &mut Rng, bits| if rng.u8(..6) == 0 { bits } else { 0 };
    halves[0] &= 0xFF60 | rare(rng, 1); // DISPCNT: mostly mode 0
    halves[1] = 0;
    halves[2] = 8; // DISPSTAT
    for control in &mut halves[4..8] {
        *control &= 0xFF0F | rare(rng, 0xC0); // mostly 16 colours and no mosaic
    }
    halves[0x26] &= rare(rng, 0xFF); // MOSAIC
    halves.into_iter().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn scenes_match_whether_or_not_the_frames_before_were_drawn() {
    let rng = &mut Rng::with_seed(0);
    let program = viewer();
    let mut stock = program.start(Speed::Accurate, Engine::Stock);
    let mut others =
        [Speed::Accurate, Speed::Turbo].map(|speed| program.start(speed, Engine::Native));
    let mut seen = HashSet::new();
    for scene in 0..400 {
        let mut writes = vec![(REGISTERS, registers(rng))];
        if scene % 40 == 0 {
            // Half the pixels are transparent, so that every layer shows.
            let mut noise = |size| {
                (0..size).map(|_| rng.u8(..) & [0, 0xF, 0xF0, 0xFF][rng.usize(..4)]).collect()
            };
            writes.extend([
                (0x0500_0000, noise(0x400)),
                (0x0600_0000, noise(0x18000)),
                (0x0700_0000, noise(0x400)),
            ]);
        }
        for emulator in others.iter_mut().chain([&mut stock]) {
            for (address, bytes) in &writes {
                emulator.write(*address, bytes).unwrap();
            }
            emulator.run(2, Buttons::NONE);
        }
        for other in &others {
            let wrong =
                other.screen().iter().zip(stock.screen()).position(|(ours, theirs)| ours != theirs);
            let place = wrong.map(|byte| (byte / 3 % 240, byte / 3 / 240));
            assert_eq!(place, None, "scene {scene}, {:?}", other.speed());
        }
        seen.insert(stock.digest());
    }
    assert!(seen.len() > 350);
}
