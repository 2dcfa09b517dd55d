//! mGBA behind a safe type: frames, pictures, memory and states.
#![allow(unsafe_code)]

mod cartridge;
mod clock;
mod dumps;
mod error;
mod files;
mod foreign;
mod machine;
mod mixer;
mod picture;
mod probes;
mod raw;
mod render;
mod save;
mod shortcuts;
mod slots;
mod state;

pub use cartridge::{Cartridge, MAX_CARTRIDGE_SIZE};
pub use dumps::PRACTICE_IMAGE;
pub use error::{Error, Result};
pub use files::MAX_FILE_SIZE;
pub use picture::{HEIGHT, Rgb, WIDTH, encode_png};
pub use probes::{Hit, Probes};
use xxhash_rust::xxh3::Xxh3;

use self::files::Kind;
use self::foreign::Foreign;
use self::machine::{Extras, Machine};
use self::picture::{PICTURE_SIZE, Picture};
use self::raw::{RAW_SIZE, Raw};
use self::save::Save;
use self::state::State;
use crate::buttons::Buttons;
use crate::memory::Memory;

/// Rises whenever the same input would give another run in [`Speed::Turbo`].
pub const TIMING_VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Speed {
    /// The same game rules without sound, and with a timing of its own.
    #[default]
    Turbo,
    /// The same memory and pictures as stock mGBA, with sound.
    Accurate,
}

/// How the work is done. No game can tell them apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    /// Hot cartridge code is compiled for the host, where the host allows.
    Native,
    Interpreter,
    /// mGBA's own loop, DMA and renderer on every frame: what the others are tested against.
    Stock,
}

pub struct Emulator {
    machine: Machine,
    speed: Speed,
    picture: Picture,
    audio: Vec<[i16; 2]>,
    revision: u64,
}

impl Emulator {
    pub fn new(cartridge: Cartridge, speed: Speed) -> Result<Self> {
        let machine = Machine::new(cartridge, speed)?;
        Ok(Self { machine, speed, picture: Picture::white(), audio: Vec::new(), revision: 0 })
    }

    pub fn cartridge(&self) -> &Cartridge {
        self.machine.cartridge()
    }

    pub fn speed(&self) -> Speed {
        self.speed
    }

    pub fn engine(&self) -> Engine {
        self.machine.engine()
    }

    pub fn set_engine(&mut self, engine: Engine) {
        self.machine.set_engine(engine);
    }

    pub fn probes(&mut self) -> &mut Probes {
        &mut self.machine.probes
    }

    /// Bytes of native code compiled for this cartridge, by any emulator.
    pub fn native_code_size(&self) -> usize {
        self.cartridge().native_code().code().size()
    }

    /// Holds `buttons` for `frames` frames, and draws the last.
    pub fn run(&mut self, frames: u32, buttons: Buttons) {
        if let Some(unseen) = frames.checked_sub(1) {
            self.run_unseen(unseen, buttons);
            self.run_frame(buttons, true);
        }
    }

    /// Like [`Self::run`], but the picture stays as it was.
    pub fn run_unseen(&mut self, frames: u32, buttons: Buttons) {
        for _ in 0..frames {
            self.run_frame(buttons, false);
        }
    }

    fn run_frame(&mut self, buttons: Buttons, draw: bool) {
        self.revision += 1;
        self.machine.run_frame(buttons, draw.then(|| self.picture.rgb_mut()));
        if self.speed == Speed::Accurate {
            self.machine.take_audio(&mut self.audio);
            let limit = 10 * self.sample_rate() as usize;
            if self.audio.len() > 2 * limit {
                self.audio.drain(..self.audio.len() - limit);
            }
        }
    }

    /// Frames since power-on.
    pub fn frame(&self) -> u64 {
        self.machine.frame().into()
    }

    /// Rises whenever memory may have changed, so that what is decoded from it can be cached.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The last picture drawn.
    pub fn screen(&self) -> &Rgb {
        self.picture.rgb()
    }

    /// A hash of [`Self::screen`]. Its text form is `{:016x}`.
    pub fn digest(&self) -> u64 {
        self.picture.digest()
    }

    pub fn png(&self) -> Vec<u8> {
        encode_png(self.screen())
    }

    /// The stereo samples made since the last call; none in turbo.
    pub fn audio(&mut self) -> Vec<[i16; 2]> {
        std::mem::take(&mut self.audio)
    }

    pub fn sample_rate(&self) -> u32 {
        self.machine.sample_rate()
    }

    pub fn memory(&self) -> Memory<'_> {
        self.machine.memory()
    }

    pub fn read(&self, address: u32, length: usize) -> Result<&[u8]> {
        let tail = self.memory().tail(address);
        let bytes = tail.get(..length).filter(|_| !tail.is_empty());
        bytes.ok_or(Error::Address { address, length, kind: "readable" })
    }

    /// Writes to work RAM or video memory.
    pub fn write(&mut self, address: u32, bytes: &[u8]) -> Result<()> {
        if !matches!(address >> 24, 2 | 3 | 5..=7) || self.read(address, bytes.len()).is_err() {
            return Err(Error::Address { address, length: bytes.len(), kind: "writable" });
        }
        self.revision += 1;
        for (address, &byte) in (address..).zip(bytes) {
            self.machine.poke(address, byte);
        }
        Ok(())
    }

    /// A hash of memory, registers and the cycle count.
    pub fn state_digest(&mut self) -> u64 {
        let raw = self.save_raw_state();
        let mut hash = Xxh3::new();
        for part in Raw::essence(&raw).into_iter().chain([&*self.machine.save_memory()]) {
            hash.update(part);
        }
        hash.digest()
    }

    /// mGBA's own form, without save memory or picture.
    pub fn save_raw_state(&mut self) -> Vec<u8> {
        let mut raw = Vec::new();
        self.machine.serialize(&mut raw);
        raw
    }

    pub fn save_state(&mut self) -> Vec<u8> {
        let capacity = RAW_SIZE + self.machine.save_memory().len() + PICTURE_SIZE + 0x400;
        let mut writer = state::Writer::new(self.cartridge(), self.speed, capacity);
        let extras = writer.section(state::RAW, |out| self.machine.serialize(out));
        writer.section(state::EXTRAS, |out| out.extend(extras));
        if let lead @ 1.. = self.machine.clock_lead() {
            writer.section(state::CLOCK, |out| out.extend(lead.to_le_bytes()));
        }
        writer.section(state::SAVE, |out| out.extend_from_slice(self.machine.save_memory()));
        writer.section(state::PICTURE, |out| out.extend_from_slice(self.picture.rgb()));
        writer.finish()
    }

    /// Loads one of our states or one of mGBA's. After an error the game is as it was.
    pub fn load_state(&mut self, file: &[u8]) -> Result<()> {
        let file = &*Kind::State.unpack(file)?;
        if let Some(sections) = file.strip_prefix(state::MAGIC) {
            let state = State::read(sections)?;
            let raw = Raw::check(state.raw, self.cartridge())?;
            if state.sha1 != self.cartridge().sha1() {
                return Err(Error::state("it is from another cartridge"));
            }
            self.restore(raw, state.extras, state.save);
            self.machine.set_clock_lead(state.clock_lead);
            self.picture.rgb_mut().copy_from_slice(state.picture);
        } else {
            let mut state = Foreign::read(file)?;
            Raw::upgrade(&mut state.raw)?;
            let raw = Raw::check(&state.raw, self.cartridge())?;
            let picture = state.picture.map_or_else(|| self.draw_aside(raw), Ok)?;
            self.restore(raw, None, &state.save);
            self.machine.set_clock_lead(0);
            self.move_clock_up_to(clock::from_reading(raw.clock_reading()));
            self.picture = picture;
        }
        Ok(())
    }

    fn restore(&mut self, raw: Raw, extras: Option<&Extras>, save: &[u8]) {
        self.machine.deserialize(raw, extras);
        self.fill_save_memory(save);
        self.audio.clear();
        self.revision += 1;
    }

    /// The picture for a state that has none: its next frame, on a scratch machine.
    fn draw_aside(&self, raw: Raw) -> Result<Picture> {
        let mut scratch = Self::new(self.cartridge().clone(), self.speed)?;
        scratch.restore(raw, None, &[]);
        scratch.run(1, Buttons::NONE);
        Ok(scratch.picture)
    }

    /// Replaces the cartridge's battery-backed memory. Games read it when they start.
    pub fn load_save(&mut self, file: &[u8]) -> Result<()> {
        let file = Kind::Save.unpack(file)?;
        let chip = self.machine.save_memory().len();
        let save = Save::read(&file, self.cartridge(), chip)?;
        if let Some(kind) = save.chip {
            self.machine.set_save_type(kind);
        }
        self.fill_save_memory(&save.bytes);
        self.move_clock_up_to(save.time);
        Ok(())
    }

    fn move_clock_up_to(&mut self, time: Option<clock::Time>) {
        if let Some(lead) =
            time.and_then(|time| u32::try_from(time - self.machine.frame_clock()).ok())
        {
            self.machine.set_clock_lead(lead.max(self.machine.clock_lead()));
        }
    }

    /// The cartridge's battery-backed memory, which is a `.sav`. Empty if none is known yet.
    pub fn save_memory(&mut self) -> &[u8] {
        self.machine.save_memory()
    }

    fn fill_save_memory(&mut self, save: &[u8]) {
        let memory = self.machine.save_memory();
        let (given, erased) = memory.split_at_mut(save.len().min(memory.len()));
        given.copy_from_slice(&save[..given.len()]);
        erased.fill(0xFF);
    }

    /// An independent emulator in the same state.
    pub fn fork(&mut self) -> Result<Self> {
        let mut twin = Self::new(self.cartridge().clone(), self.speed)?;
        twin.set_engine(self.engine());
        twin.load_state(&self.save_state())?;
        Ok(twin)
    }
}
