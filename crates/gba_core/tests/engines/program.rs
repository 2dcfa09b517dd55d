//! Small Thumb programs, and the comparison of engines on them.

use gba_core::buttons::Buttons;
use gba_core::emulator::{Cartridge, Emulator, Engine, Speed};

pub const SPEEDS: [Speed; 2] = [Speed::Accurate, Speed::Turbo];
/// Where the interrupt handler keeps a hash of the address and flags of all that it interrupted,
/// and after it their number.
pub const INTERRUPT_LOG: u32 = 0x0300_7FF0;
/// The address of the data given to [`Program::new`].
pub const DATA: u32 = 0x0800_0400;
const CODE: usize = 0x1000;

const HANDLER: [u32; 13] = [
    0xE14F_1000, // mrs r1, spsr
    0xE59D_2014, // ldr r2, [sp, #20]
    0xE510_3010, // ldr r3, [r0, #-16]
    0xE081_33E3, // add r3, r1, r3, ror #7
    0xE082_33E3, // add r3, r2, r3, ror #7
    0xE500_3010, // str r3, [r0, #-16]
    0xE510_300C, // ldr r3, [r0, #-12]
    0xE283_3001, // add r3, r3, #1
    0xE500_300C, // str r3, [r0, #-12]
    0xE280_0C02, // add r0, r0, #0x200
    0xE3E0_1000, // mvn r1, #0
    0xE1C0_10B2, // strh r1, [r0, #2]
    0xE12F_FF1E, // bx lr
];

pub struct Program(Vec<u16>);

impl Program {
    /// Starts in Thumb, with a handler for every interrupt.
    pub fn new(data: &[u32]) -> Self {
        let mut program = Self(Vec::new());
        program.words_at(0, &[0xEA00_0000 | ((CODE as u32 - 8) / 4)]); // b CODE
        program.words_at(0x100, &HANDLER);
        program.words_at(DATA as usize & 0xFFFF, data);
        program.words_at(CODE, &[0xE28F_0001, 0xE12F_FF10]); // adr r0, thumb; bx r0
        program.store(0x0300_7FFC, 0x0800_0100);
        program.store(0x0400_0200, 0x3FFF);
        program.store(0x0400_0208, 1);
        program
    }

    fn words_at(&mut self, offset: usize, words: &[u32]) {
        assert!(self.0.len() <= offset / 2);
        self.0.resize(offset / 2, 0);
        self.words(words);
    }

    pub fn words(&mut self, words: &[u32]) {
        self.0.extend(words.iter().flat_map(|&word| [word as u16, (word >> 16) as u16]));
    }

    pub fn emit(&mut self, opcodes: &[u16]) {
        self.0.extend(opcodes);
    }

    pub fn here(&self) -> usize {
        2 * self.0.len()
    }

    pub fn align(&mut self) {
        self.0.resize(self.0.len().next_multiple_of(2), 0x46C0); // nop
    }

    /// Builds the value in line, so that the compiler knows it.
    pub fn set(&mut self, register: u16, value: u32) {
        let [top, rest @ ..] = value.to_be_bytes().map(u16::from);
        self.emit(&[0x2000 | register << 8 | top]); // movs
        for byte in rest {
            self.emit(&[0x0200 | register << 3 | register, 0x3000 | register << 8 | byte]); // lsls, adds
        }
    }

    pub fn store(&mut self, address: u32, value: u32) {
        self.set(0, address);
        self.set(1, value);
        self.emit(&[0x6001]); // str r1, [r0]
    }

    /// `bl`, which also serves as a long jump.
    pub fn call(&mut self, target: usize) {
        let distance = target.wrapping_sub(self.here() + 4);
        self.emit(&[
            0xF000 | (distance >> 12) as u16 & 0x7FF,
            0xF800 | (distance >> 1) as u16 & 0x7FF,
        ]);
    }

    pub fn start(&self, speed: Speed, engine: Engine) -> Emulator {
        let mut image: Vec<u8> = self.0.iter().flat_map(|half| half.to_le_bytes()).collect();
        image.resize(image.len().next_power_of_two(), 0);
        let mut emulator = Emulator::new(Cartridge::new(&image).unwrap(), speed).unwrap();
        emulator.set_engine(engine);
        emulator
    }

    /// Runs it on every engine, and requires the same state after each frame.
    pub fn compare_engines(&self, speed: Speed, frames: u32, what: &str) -> Emulator {
        let mut stock = self.start(speed, Engine::Stock);
        let mut others =
            [Engine::Interpreter, Engine::Native].map(|engine| self.start(speed, engine));
        for frame in 0..frames {
            stock.run(1, Buttons::NONE);
            let (expected, sound) = (stock.save_state(), stock.audio());
            for other in &mut others {
                other.run(1, Buttons::NONE);
                let state = other.save_state();
                let difference =
                    state.iter().zip(&expected).position(|(ours, theirs)| ours != theirs);
                assert_eq!(
                    difference,
                    None,
                    "{what}: {speed:?}, {:?}, frame {frame}",
                    other.engine()
                );
                assert!(other.audio() == sound, "{what}: the sound of frame {frame}");
            }
        }
        let [_, native] = others;
        native
    }
}
