//! A run that was taped on x86-64 by `benches/tape.py` has the same digests on this host.

use gba_core::buttons::Buttons;
use gba_core::emulator::{Cartridge, Emulator, PRACTICE_IMAGE, Speed};

/// `ENGINE_ROM` and `ENGINE_TAPE` name another run than the practice cartridge's.
#[test]
fn the_guides_run_has_its_digests() {
    let named = |name| std::env::var_os(name).map(|path| std::fs::read(path).expect(name));
    let rom = named("ENGINE_ROM").unwrap_or_else(|| PRACTICE_IMAGE.into());
    let tape = named("ENGINE_TAPE").unwrap_or_else(|| include_bytes!("practice.tape").into());
    let mut emulator = Emulator::new(Cartridge::new(&rom).unwrap(), Speed::Turbo).unwrap();
    let mut compared = 0;
    for turn in String::from_utf8(tape).unwrap().lines() {
        let mut words = turn.split(' ');
        let digests = words.next_back().unwrap();
        for word in words {
            let number = |text: &str| text.parse::<u32>().unwrap();
            if let Some((address, value)) = word.split_once('=') {
                emulator.write(number(address), &number(value).to_le_bytes()).unwrap();
            } else {
                let (buttons, frames) = word.split_once('x').unwrap();
                emulator.run(number(frames), Buttons::from_bits(buttons.parse().unwrap()).unwrap());
            }
        }
        let found = format!("{:016x}/{:016x}", emulator.state_digest(), emulator.digest());
        assert_eq!(found, digests, "at frame {}", emulator.frame());
        compared += 1;
    }
    assert!(compared > 10);
    assert_eq!(emulator.native_code_size() > 0, gba_jit::SUPPORTED);
}
