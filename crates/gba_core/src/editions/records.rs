//! The cartridges. `tools/address_tables.py` reads the keys and their engines from this file.

use super::Language::English;
use super::{Edition, EngineId, Version};

const FIRERED: &Version = &Version {
    id: "firered",
    name: "FireRed",
    region: "kanto",
    code: *b"BPR",
    engine: EngineId::Frlg,
};
const LEAFGREEN: &Version =
    &Version { id: "leafgreen", name: "LeafGreen", code: *b"BPG", ..*FIRERED };
const EMERALD: &Version = &Version {
    id: "emerald",
    name: "Emerald",
    region: "hoenn",
    code: *b"BPE",
    engine: EngineId::Emerald,
};

pub static EDITIONS: &[Edition] = &[
    Edition {
        key: "firered",
        version: FIRERED,
        language: English,
        revision: 0,
        sha1: "41cb23d8dccc8ebd7c649cd8fbb58eeace6e2fdc",
        crc32: 0xDD88_761C,
        start_crc32: 0x1599_9AC8,
        used: 0x00EB_0B20,
        hblank_callback: 0x0300_3100,
    },
    Edition {
        key: "firered_rev1",
        version: FIRERED,
        language: English,
        revision: 1,
        sha1: "dd5945db9b930750cb39d00c84da8571feebf417",
        crc32: 0x84EE_4776,
        start_crc32: 0x741A_81EA,
        used: 0x00EB_0B20,
        hblank_callback: 0x0300_3100,
    },
    Edition {
        key: "leafgreen",
        version: LEAFGREEN,
        language: English,
        revision: 0,
        sha1: "574fa542ffebb14be69902d1d36f1ec0a4afd71e",
        crc32: 0xD69C_96CC,
        start_crc32: 0xE3CF_EE17,
        used: 0x00EB_0E14,
        hblank_callback: 0x0300_3100,
    },
    Edition {
        key: "leafgreen_rev1",
        version: LEAFGREEN,
        language: English,
        revision: 1,
        sha1: "7862c67bdecbe21d1d69ce082ce34327e1c6ed5e",
        crc32: 0xDAFF_ECEC,
        start_crc32: 0x9FCF_9320,
        used: 0x00EB_0E14,
        hblank_callback: 0x0300_3100,
    },
    Edition {
        key: "emerald",
        version: EMERALD,
        language: English,
        revision: 0,
        sha1: "f3ae088181bf583e55daf962a92bb46f4f1d07b7",
        crc32: 0x1F1C_08FB,
        start_crc32: 0x02C5_3277,
        used: 0x00E3_CF64,
        hblank_callback: 0x0300_22D0,
    },
];
