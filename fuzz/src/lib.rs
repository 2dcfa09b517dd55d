//! Hands libFuzzer the targets that the ordinary tests run briefly.

use std::fs;
use std::path::Path;

#[path = "../../crates/gba_core/tests/fuzzing/targets/mod.rs"]
pub mod targets;

/// Puts the seeds in the folder that libFuzzer is about to read.
pub fn plant(target: &str, seeds: &[Vec<u8>]) {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
    fs::create_dir_all(&corpus).expect("a writable corpus");
    for (index, seed) in seeds.iter().enumerate() {
        fs::write(corpus.join(format!("seed-{index}")), seed).expect("a writable corpus");
    }
}

#[macro_export]
macro_rules! target {
    ($name:ident) => {
        use $crate::targets::$name::{run, seeds};
        libfuzzer_sys::fuzz_target!(
            init: $crate::plant(stringify!($name), &seeds()),
            |input: &[u8]| run(input)
        );
    };
}
