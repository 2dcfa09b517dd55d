//! Any bytes as a cartridge (which then runs), as a state and as a save, in any archive.

use std::io::Write;
use std::sync::LazyLock;

use flate2::Compression;
use flate2::write::{DeflateEncoder, GzEncoder, ZlibEncoder};
use gba_core::buttons::Buttons;
use gba_core::emulator::{Cartridge, Emulator, PRACTICE_IMAGE};
use rawzip::{CompressionMethod, ZipArchiveWriter};

use super::speed;

/// It points registers at RAM, the I/O registers and the save chip, stores, and calls the BIOS.
const CODE: [u32; 10] = [
    0xE3A0_0402,
    0xE3A0_1301,
    0xE3A0_340E,
    0xE284_4001,
    0xE580_4000,
    0xE5C3_4000,
    0xE1C1_40B8,
    0xEF0B_0000,
    0xEF02_0000,
    0xEAFF_FFF8,
];

fn image() -> Vec<u8> {
    let header = [0xEA00_002E].into_iter().chain([0; 47]);
    header.chain(CODE).chain([0; 6]).flat_map(u32::to_le_bytes).collect()
}

static CARTRIDGE: LazyLock<Cartridge> = LazyLock::new(|| Cartridge::new(&image()).unwrap());

pub fn run(file: &[u8]) {
    let speed = speed(file.len());
    if let Ok(cartridge) = Cartridge::new(file) {
        Emulator::new(cartridge, speed).unwrap().run(1, Buttons::NONE);
    }
    let mut emulator = Emulator::new(CARTRIDGE.clone(), speed).unwrap();
    let before = emulator.state_digest();
    if emulator.load_state(file).is_ok() || emulator.load_save(file).is_ok() {
        emulator.run(1, Buttons::NONE);
    } else {
        assert_eq!(emulator.state_digest(), before);
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let mut emulator = Emulator::new(CARTRIDGE.clone(), speed(0)).unwrap();
    let (raw, save) = (emulator.save_raw_state(), vec![7; 0x210]);
    let section =
        |tag: &[u8], body: &[u8]| [tag, &(body.len() as u32).to_le_bytes(), body].concat();
    let chunk = |kind: &[u8], body: &[u8]| {
        [&(body.len() as u32).to_be_bytes(), kind, body, &[0; 4]].concat()
    };
    let picture = emulator.png();
    let png = [
        &picture[..picture.len() - 12],
        &chunk(b"gbAs", &zlib(&raw)),
        &chunk(b"gbAx", &[&[2, 0, 0, 0, 0x10, 2, 0, 0], &*zlib(&save)].concat()),
        &chunk(b"IEND", b""),
    ];
    let wrapped = [b"RASTATE\x01", &*section(b"MEM ", &raw), &section(b"END ", b"")].concat();
    vec![
        image(),
        [image(), vec![0]].concat(),
        PRACTICE_IMAGE[..0x240].to_vec(),
        zip("game.gba", &image()),
        zip("a/game.sav", &save),
        gzip(&image()),
        gzip(&emulator.save_state()),
        [b"CLANKIE\x1a", &*section(b"head", &[1; 32]), &section(b"end.", b"")].concat(),
        png.concat(),
        rzip(&wrapped),
        rzip(&save),
        save,
    ]
}

fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).unwrap()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).unwrap()
}

fn rzip(bytes: &[u8]) -> Vec<u8> {
    let (size, chunk) = ((bytes.len() as u64).to_le_bytes(), zlib(bytes));
    [b"#RZIPv\x01#", &size[..4], &size, &(chunk.len() as u32).to_le_bytes(), &chunk].concat()
}

fn zip(name: &str, bytes: &[u8]) -> Vec<u8> {
    let mut archive = ZipArchiveWriter::new(Vec::new());
    for name in [name, "readme.txt"] {
        let builder = archive.new_file(name).compression_method(CompressionMethod::DEFLATE);
        let (mut entry, config) = builder.start().unwrap();
        let mut writer = config.wrap(DeflateEncoder::new(&mut entry, Compression::default()));
        writer.write_all(bytes).unwrap();
        let (encoder, descriptor) = writer.finish().unwrap();
        encoder.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap()
}
