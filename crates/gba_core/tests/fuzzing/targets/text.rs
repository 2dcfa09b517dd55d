//! Any text as an action, which is then played, or else as lines of a symbol file.
//!
//! The first byte picks the scene.

use gba_core::actions::Session;
use gba_core::actions::catalogue::Limits;
use gba_core::emulator::Speed;
use gba_core::games::{gen3, recognise};

use super::{decoders, scenes};

const LIMITS: Limits = Limits { max_inputs: 4, max_frames: 12 };
const SEEDS: [&str; 15] = [
    r#"{"kind":"button_press","button":"a","holdFrames":4,"repeat":1}"#,
    r#"{"kind":"frame_advance","frames":2}"#,
    r#"{"kind":"walk_to","x":2147483647,"y":-2147483648}"#,
    r#"{"kind":"walk_to","x":3,"y":4}"#,
    r#"{"kind":"advance_dialog"}"#,
    r#"{"kind":"select_menu_entry","entryId":"Pokémon"}"#,
    r#"{"kind":"enter_text","text":"Ada ♀","submit":true}"#,
    r#"{"kind":"travel_to","place":"route"}"#,
    r#"{"kind":"interact","x":-2147483648,"y":2147483647}"#,
    r#"{"kind":"use_move","move":"tackle","target":null}"#,
    r#"{"kind":"switch_to","slot":18446744073709551615}"#,
    r#"{"kind":"use_item","item":"potion","slot":1}"#,
    r#"{"kind":"buy","item":"potion","quantity":65535}"#,
    "02000010 g 00000004 gMain\r\n0x02000020 T gTasks\n U gMapHeader\n10 map:A_b\n20 sprite:é\n",
    "0ffffffe gSaveBlock1Ptr\n08ffffff gMapGroups\nffffffff gPlayerParty\n",
];

pub fn run(input: &[u8]) {
    let Some((&choice, text)) = input.split_first() else { return };
    let scene = scenes::pick(choice);
    if let Ok(action) = serde_json::from_slice(text) {
        let mut emulator = scene.open(Speed::Turbo);
        let mut session = Session::new(&mut emulator, recognise(&scene.cartridge.sha1()), Some(1));
        let report = session.act(&mut emulator, &action, LIMITS);
        serde_json::to_vec(&report).unwrap();
        assert!(report.inputs_spent <= LIMITS.max_inputs);
        assert!(report.frames_spent <= LIMITS.max_frames);
    } else if !text.starts_with(b"{") {
        // A name's first address counts, so these lines displace the table's.
        let symbols = format!("{}\n{}", String::from_utf8_lossy(text), scene.table);
        if let Ok(profile) = gen3::with_symbols(scene.cartridge.bytes(), &symbols) {
            decoders::decode(&*profile.game, &scene.open(Speed::Turbo).memory(), 0);
        }
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let choices = 0..scenes::all().count() as u8;
    choices.flat_map(|choice| SEEDS.map(|text| [&[choice], text.as_bytes()].concat())).collect()
}
