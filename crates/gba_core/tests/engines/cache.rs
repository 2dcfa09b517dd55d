//! The compiled code: shared, thrown away when there is too much, and never open to writes.
#![cfg(all(any(target_arch = "x86_64", target_arch = "aarch64"), unix))]

use gba_core::buttons::Buttons;
use gba_core::emulator::{Engine, Speed};

use crate::program::Program;

/// Counts in `r7`. The count, less `shift` bits, chooses one of eight wait states.
fn counter(shift: u16) -> Program {
    let mut program = Program::new(&[]);
    let start = program.here();
    program.set(0, 0x0400_0204);
    // adds r7, #1; lsrs r1, r7, #shift; movs r2, #0x1C; ands r1, r2; strh r1, [r0]
    program.emit(&[0x3701, 0x0839 | shift << 6, 0x221C, 0x4011, 0x8001]);
    program.call(start);
    program
}

#[test]
fn emulators_of_one_cartridge_share_their_code() {
    let program = counter(31);
    let mut first = program.start(Speed::Turbo, Engine::Native);
    assert_eq!(first.native_code_size(), 0);
    first.run(20, Buttons::NONE);
    let size = first.native_code_size();
    let mut second = program.start(Speed::Turbo, Engine::Native);
    assert!(size > 0 && second.native_code_size() == size);
    second.run(20, Buttons::NONE);
    assert_eq!(first.native_code_size(), size);
}

#[test]
fn emptying_the_cache_goes_unnoticed() {
    // There is room for the code of four wait states.
    let program = counter(11);
    let mut emulators =
        [Engine::Native, Engine::Native, Engine::Stock].map(|it| program.start(Speed::Turbo, it));
    let (mut size, mut emptied) = (0, 0);
    for frame in 0..120 {
        let digests = emulators.each_mut().map(|emulator| {
            emulator.run_unseen(1, Buttons::NONE);
            let before = std::mem::replace(&mut size, emulator.native_code_size());
            emptied += u32::from(size < before);
            emulator.state_digest()
        });
        assert_eq!(digests, [digests[2]; 3], "frame {frame}");
    }
    assert!(emptied >= 2, "emptied {emptied} times");
}

#[cfg(target_os = "linux")]
#[test]
fn no_page_is_writable_and_executable() {
    let mut emulator = counter(12).start(Speed::Turbo, Engine::Native);
    std::thread::scope(|scope| {
        let running = scope.spawn(|| emulator.run(200, Buttons::NONE));
        loop {
            let is_last = running.is_finished();
            let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
            assert!(!maps.contains(" rwx"), "{maps}");
            if is_last {
                break;
            }
        }
    });
}
