//! A quick, seeded pass over the targets that `fuzz/` gives to libFuzzer.

mod targets;

use targets::{decoders, files, state, text};

/// Runs each seed, and then `rounds` mutations of them.
fn mutate(seeds: &[Vec<u8>], run: fn(&[u8]), rounds: usize) {
    let mut random = fastrand::Rng::with_seed(1);
    for seed in seeds {
        run(seed);
    }
    for _ in 0..rounds {
        let mut input = seeds[random.usize(..seeds.len())].clone();
        for _ in 0..random.usize(1..8) {
            let at = random.usize(..=input.len());
            let byte = [random.u8(..), random.u8(..4), random.digit(10) as u8, 0xFF];
            match random.u8(..16) {
                0 => input.truncate(at),
                1..4 => input.extend(std::iter::repeat_with(|| random.u8(..)).take(24)),
                _ => input.iter_mut().skip(at).take(1).for_each(|it| *it = byte[random.usize(..4)]),
            }
        }
        let outcome = std::panic::catch_unwind(|| run(&input));
        assert!(outcome.is_ok(), "the input was {input:02x?}");
    }
}

#[test]
fn any_file_loads_or_changes_nothing() {
    mutate(&files::seeds(), files::run, 1500);
}

#[test]
fn any_state_runs_and_leaves_no_trace() {
    mutate(&state::seeds(), state::run, 1000);
}

#[test]
fn any_memory_decodes() {
    mutate(&decoders::seeds(), decoders::run, 3000);
}

#[test]
fn any_action_or_symbol_file_is_answered() {
    mutate(&text::seeds(), text::run, 1500);
}
