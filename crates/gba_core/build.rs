//! Compiles mGBA, from the source that the `mgba-sys` crate carries, together with our shim.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// The machine and its software renderer, without mGBA's front-end layer. The shim itself
/// includes the files whose static functions it needs.
const MGBA_FILES: &str = "
    arm/decoder arm/decoder-arm arm/decoder-thumb arm/isa-arm arm/isa-thumb
    core/interface core/timing gb/audio
    gba/audio gba/bios gba/dma gba/gba gba/hle-bios gba/io gba/memory gba/overrides gba/savedata
    gba/serialize gba/sio gba/sio/gbp gba/timer
    gba/cart/gpio gba/cart/matrix gba/cart/unlicensed gba/cart/vfame
    gba/renderers/common gba/renderers/software-bg gba/renderers/software-mode0
    gba/renderers/software-obj
    util/audio-buffer util/circle-buffer util/crc32 util/hash util/memory";

fn main() {
    println!("cargo::rerun-if-changed=shim");
    let mgba = mgba_folder();
    let mut build = cc::Build::new();
    build
        .includes([mgba.join("include"), mgba.join("src"), "shim".into()])
        // An unoptimised emulator is too slow even for tests.
        .opt_level(3)
        .debug(false)
        .flag_if_supported("-fwrapv")
        .flag_if_supported("-fno-strict-aliasing")
        .flag_if_supported("-fvisibility=hidden")
        // Some BIOS calls compute in floats, and must give the same result on every host.
        .flag_if_supported("-ffp-contract=off")
        .flag_if_supported("-fsigned-char")
        .define("NDEBUG", None);
    let include_first = if build.get_compiler().is_like_msvc() { "/FI" } else { "-include" };
    build.flag(format!("{include_first}prelude.h"));

    let shim = fs::read_dir("shim").expect("the shim folder").map(|entry| entry.unwrap().path());
    let mut shim: Vec<_> = shim.filter(|path| path.extension().is_some_and(|e| e == "c")).collect();
    shim.sort();
    build
        .warnings(false)
        .files(shim)
        .files(MGBA_FILES.split_whitespace().map(|name| mgba.join(format!("src/{name}.c"))))
        .compile("mgba");
}

/// Cargo downloads the carrier crate, if it has not yet, when asked where it is.
fn mgba_folder() -> PathBuf {
    let output = Command::new(env::var("CARGO").expect("run by Cargo"))
        .args(["metadata", "--format-version", "1"])
        .output()
        .expect("cargo metadata runs");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let metadata: serde_json::Value = serde_json::from_slice(&output.stdout).expect("JSON");
    let mut packages = metadata["packages"].as_array().into_iter().flatten();
    let carrier = packages.find(|package| package["name"] == "mgba-sys").expect("mgba-sys");
    Path::new(carrier["manifest_path"].as_str().expect("a path")).with_file_name("mgba")
}
