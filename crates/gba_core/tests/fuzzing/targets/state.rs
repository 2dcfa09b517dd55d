//! A good state with any of its fields overwritten, loaded and run.
//!
//! The first byte picks the speed and the form. Each six after it are a place and a value.

use std::sync::LazyLock;

use gba_core::buttons::Buttons;
use gba_core::emulator::Emulator;

use super::{scenes, speed};

/// Where our format has mGBA's state, and how far that has registers, palettes and sprites.
const RAW: usize = 56;
const FIELDS_SIZE: usize = 0x1000;
/// The section of ours after it: a header and the shim's own fields.
const EXTRAS: usize = RAW + 0x61000;
const EXTRAS_SIZE: usize = 24;

fn digest_after_a_good_state(emulator: &mut Emulator) -> u64 {
    emulator.load_state(&scenes::PRACTICE[0].state).unwrap();
    emulator.run_unseen(1, Buttons::NONE);
    emulator.state_digest()
}

pub fn run(input: &[u8]) {
    static EXPECTED: LazyLock<[u64; 2]> = LazyLock::new(|| {
        [0, 1].map(|choice| digest_after_a_good_state(&mut scenes::PRACTICE[0].open(speed(choice))))
    });
    let Some((&choice, patches)) = input.split_first() else { return };
    let scene = &scenes::PRACTICE[4];
    let mut state = scene.state.clone();
    assert_eq!([&state[RAW - 8..][..4], &state[EXTRAS..][..4]], [b"mgba", b"more"]);
    for &[low, high, ref value @ ..] in patches.as_chunks::<6>().0 {
        let place = usize::from(u16::from_le_bytes([low, high]));
        // The top bits choose one, two or four bytes, or the extras.
        let (at, size) = match place >> 14 {
            3 => (EXTRAS + place % EXTRAS_SIZE, 2),
            width => (RAW + place % FIELDS_SIZE, 1 << width),
        };
        state[at..][..size].copy_from_slice(&value[..size]);
    }
    let file = if choice & 6 == 6 { &state[RAW..EXTRAS] } else { &state };
    let mut emulator = Emulator::new(scene.cartridge.clone(), speed(choice.into())).unwrap();
    if emulator.load_state(file).is_ok() {
        emulator.run(2, Buttons::A);
        emulator.save_state();
        assert_eq!(digest_after_a_good_state(&mut emulator), EXPECTED[usize::from(choice % 2)]);
    }
}

/// A start in each block of fields, so that small changes reach all of them.
pub fn seeds() -> Vec<Vec<u8>> {
    let state = &scenes::PRACTICE[4].state[RAW..];
    let seed = |block: usize| {
        let words = (0..8).map(|word| block * 32 + word * 4);
        let patches =
            words.map(|at| [&(at as u16 | 0x8000).to_le_bytes(), &state[at..at + 4]].concat());
        [block as u8].into_iter().chain(patches.flatten()).collect()
    };
    (0..0x620 / 32).map(seed).collect()
}
