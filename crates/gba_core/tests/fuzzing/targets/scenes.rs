//! Moments of play to start from: the practice cartridge's, and the real games' if they are here.

use std::path::PathBuf;
use std::sync::LazyLock;
use std::{env, fs};

use gba_core::actions::Session;
use gba_core::actions::catalogue::Limits;
use gba_core::buttons::Buttons;
use gba_core::editions::Edition;
use gba_core::emulator::{Cartridge, Emulator, PRACTICE_IMAGE, Speed};
use gba_core::games::recognise;

pub struct Scene {
    pub cartridge: Cartridge,
    pub state: Vec<u8>,
    /// The game's addresses, as a symbol file; empty for the practice cartridge.
    pub table: &'static str,
}

impl Scene {
    pub fn open(&self, speed: Speed) -> Emulator {
        let mut emulator = Emulator::new(self.cartridge.clone(), speed).unwrap();
        emulator.load_state(&self.state).unwrap();
        emulator
    }
}

const OPENING: [&str; 7] = [
    r#"{"kind":"advance_dialog"}"#,
    r#"{"kind":"select_menu_entry","entryId":"start"}"#,
    r#"{"kind":"advance_dialog"}"#,
    r#"{"kind":"enter_text","text":"Ada","submit":true}"#,
    r#"{"kind":"walk_to","x":8,"y":2}"#,
    r#"{"kind":"button_press","button":"start","holdFrames":4,"repeat":1}"#,
    r#"{"kind":"button_press","button":"a","holdFrames":4,"repeat":1}"#,
];

pub static PRACTICE: LazyLock<Vec<Scene>> = LazyLock::new(|| {
    let cartridge = Cartridge::new(PRACTICE_IMAGE).unwrap();
    let mut emulator = Emulator::new(cartridge.clone(), Speed::Turbo).unwrap();
    let mut session = Session::new(&mut emulator, recognise(&cartridge.sha1()), None);
    let limits = Limits { max_inputs: 64, max_frames: 1800 };
    let after = |action| {
        let report = session.act(&mut emulator, &serde_json::from_str(action).unwrap(), limits);
        assert!(report.refusal.is_none(), "{action} was refused");
        Scene { cartridge: cartridge.clone(), state: emulator.save_state(), table: "" }
    };
    OPENING.map(after).into()
});

/// For each game: the field, the start menu, what its first three entries open, and a battle.
pub static GEN3: LazyLock<Vec<Scene>> = LazyLock::new(|| {
    let home = env::home_dir().unwrap_or_default();
    let data = env::var_os("CLANKIE_TEST_DATA")
        .map_or_else(|| home.join(".cache/clankie/test-data"), PathBuf::from);
    let mut scenes = Vec::new();
    for (game, name) in [("firered", "firered_rev1"), ("emerald", "emerald")] {
        let symbols = Edition::with_key(name).unwrap().symbols().sorted();
        let lines: Vec<_> = symbols.iter().map(|(at, name)| format!("{at:08x} {name}")).collect();
        let table = &*lines.join("\n").leak();
        let state = format!("states/{game}/in_tall_grass_after_receiving_pokeballs.ss1");
        let files = [format!("roms/{name}.gba"), state].map(|path| fs::read(data.join(path)));
        let [Ok(rom), Ok(state)] = files else { continue };
        let field = Scene { cartridge: Cartridge::new(&rom).unwrap(), state, table };
        for presses in ["", "S", "SA", "SDA", "SDDA", &"LR".repeat(60)] {
            let mut emulator = field.open(Speed::Turbo);
            for letter in presses.chars() {
                let (button, pause) = match letter {
                    'S' => (Buttons::START, 20),
                    'D' => (Buttons::DOWN, 10),
                    'L' => (Buttons::LEFT, 0),
                    'R' => (Buttons::RIGHT, 0),
                    _ => (Buttons::A, 90),
                };
                emulator.run_unseen(if pause == 0 { 24 } else { 4 }, button);
                emulator.run_unseen(pause, Buttons::NONE);
            }
            let (cartridge, state) = (field.cartridge.clone(), emulator.save_state());
            scenes.push(Scene { cartridge, state, table });
        }
    }
    scenes
});

pub fn all() -> impl Iterator<Item = &'static Scene> {
    PRACTICE.iter().chain(&*GEN3)
}

pub fn pick(choice: u8) -> &'static Scene {
    all().nth(usize::from(choice) % all().count()).unwrap()
}
