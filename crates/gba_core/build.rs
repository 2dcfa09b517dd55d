//! Compiles mGBA, from the source that the `mgba-sys` crate carries, together with our shim.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

#[allow(dead_code)]
#[path = "../gba_jit/src/context.rs"]
mod context;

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
        .includes([mgba.join("include"), mgba.join("src"), "shim".into(), assert_context_layout()])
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
    if build.get_compiler().is_like_msvc() {
        build.std("c11");
    }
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

/// Writes a header that compiles only if the shim's context is the JIT's. Returns its folder.
fn assert_context_layout() -> PathBuf {
    let fields = context::Context::LAYOUT.iter().flat_map(|(name, offset, size)| {
        [
            format!("offsetof(struct Machine, context.{name}) == {offset}"),
            format!("sizeof(((struct Context*) 0)->{name}) == {size}"),
        ]
    });
    let registers =
        format!("offsetof(struct Machine, cpu.gprs) == {}", context::Context::REGISTERS);
    let lines: Vec<_> =
        fields.chain([registers]).map(|it| format!("static_assert({it}, \"{it}\");\n")).collect();
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("run by Cargo"));
    fs::write(folder.join("context_layout.h"), lines.concat())
        .expect("the build folder is writable");
    folder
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
