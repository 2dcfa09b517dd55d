//! Every shortcut that is meant to be invisible, against mGBA's own code, on seeded random programs.

mod arm;
mod cache;
mod drawing;
mod hardware;
mod instructions;
mod program;
mod runs;

/// `ENGINE_ROUNDS` is the per cent of the usual `count` to run: less under emulation, more to hunt.
fn rounds(count: usize) -> usize {
    let percent = std::env::var("ENGINE_ROUNDS").map_or(100, |it| it.parse().expect("a number"));
    (count * percent).div_ceil(100)
}
