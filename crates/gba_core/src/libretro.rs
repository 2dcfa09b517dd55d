//! A front end for a libretro core, so that it can be timed with no Python in its callbacks.
//!
//! A core is one console in global variables, so a process has one [`Core`] at a time.
#![allow(unsafe_code)]

use std::ffi::{CStr, CString, c_char, c_uint, c_void};
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU16, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{ptr, slice};

use libloading::Library;

use crate::buttons::Buttons;
use crate::emulator::{HEIGHT, WIDTH};

const GET_CAN_DUPE: c_uint = 3;
const SET_PIXEL_FORMAT: c_uint = 10;
const GET_VARIABLE: c_uint = 15;
const GET_VARIABLE_UPDATE: c_uint = 17;
const GET_AUDIO_VIDEO_ENABLE: c_uint = 0x1002F;
const GET_INPUT_BITMASKS: c_uint = 0x10033;
const JOYPAD_MASK: c_uint = 256;
const SAVE_RAM: c_uint = 0;
const XRGB8888: u32 = 1;
const RGB565: u32 = 2;
/// libretro's number for each of the console's buttons, in the order of their bits.
const BUTTON_IDS: [u16; 10] = [8, 0, 2, 3, 7, 6, 4, 5, 11, 10];

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}", std::error::Error::source(.0).unwrap_or(.0))]
    Library(#[from] libloading::Error),
    #[error("{0}")]
    Refused(&'static str),
}

/// What the callbacks share with the front end.
struct Shared {
    /// Frames skipped for each that is drawn, as text.
    skipped: Option<CString>,
    options_changed: bool,
    format: u32,
    wants_picture: bool,
    /// In the core's format, row after row.
    pixels: Vec<u8>,
}

static OPEN: AtomicBool = AtomicBool::new(false);
static HELD: AtomicU16 = AtomicU16::new(0);
static SHARED: Mutex<Shared> = Mutex::new(Shared {
    skipped: None,
    options_changed: false,
    format: 0,
    wants_picture: true,
    pixels: Vec::new(),
});

fn shared() -> MutexGuard<'static, Shared> {
    SHARED.lock().unwrap_or_else(PoisonError::into_inner)
}

#[repr(C)]
struct GameInfo(*const c_char, *const u8, usize, *const c_char);

/// Calls the core's function of that name and type.
macro_rules! call {
    ($core:expr, $name:ident($($argument:expr => $type:ty),*) $(-> $result:ty)?) => {
        $core.library.get::<unsafe extern "C" fn($($type),*) $(-> $result)?>(stringify!($name))?(
            $($argument),*
        )
    };
}

pub struct Core {
    library: Library,
    run: unsafe extern "C" fn(),
    image: Vec<u8>,
    frames_per_picture: u32,
}

impl Core {
    /// Runs the code in the file `core`, which the user has to trust.
    pub fn open(core: &Path, cartridge: &CStr, image: Vec<u8>) -> Result<Self, Error> {
        // SAFETY: the names, types and order of these calls are those of `libretro.h`.
        unsafe {
            let library = Library::new(core)?;
            let run = *library.get("retro_run")?;
            if OPEN.swap(true, Relaxed) {
                return Err(Error::Refused("another core is open in this process"));
            }
            let core = Self { library, run, image, frames_per_picture: 0 };
            call!(core, retro_set_environment(environment as _ => *const ()));
            call!(core, retro_set_video_refresh(show as _ => *const ()));
            call!(core, retro_set_audio_sample(play_sample as _ => *const ()));
            call!(core, retro_set_audio_sample_batch(play as _ => *const ()));
            call!(core, retro_set_input_poll(poll as _ => *const ()));
            call!(core, retro_set_input_state(input as _ => *const ()));
            call!(core, retro_init());
            let (image, path) = (&core.image, cartridge.as_ptr());
            let game = GameInfo(path, image.as_ptr(), image.len(), ptr::null());
            let loaded = call!(core, retro_load_game(&game => &GameInfo) -> bool);
            loaded.then_some(core).ok_or(Error::Refused("it did not take the cartridge"))
        }
    }

    /// Holds `buttons`, with the core's frame skipping set to draw one of the frames.
    pub fn run(&mut self, frames: u32, buttons: Buttons) {
        if frames > 0 && frames != self.frames_per_picture {
            self.frames_per_picture = frames;
            let mut shared = shared();
            shared.skipped = CString::new((frames - 1).to_string()).ok();
            shared.options_changed = true;
        }
        let held = (0..).zip(BUTTON_IDS).map(|(bit, id)| (buttons.bits() >> bit & 1) << id);
        HELD.store(held.sum(), Relaxed);
        for frame in 1..=frames {
            shared().wants_picture = frame == frames;
            // SAFETY: a game is loaded, and the library is.
            unsafe { (self.run)() }
        }
    }

    /// The last picture as red, green and blue bytes. Empty if none had the console's size.
    pub fn picture(&self) -> Vec<u8> {
        let Shared { pixels, format, .. } = &*shared();
        if *format == XRGB8888 {
            return pixels.as_chunks().0.iter().flat_map(|&[b, g, r, _]| [r, g, b]).collect();
        }
        let wide = u32::from(*format == RGB565);
        let pixels = pixels.as_chunks().0.iter().map(|&pixel| u16::from_ne_bytes(pixel));
        pixels
            .flat_map(|it| [it >> (7 + wide), it >> (2 + wide), it << 3].map(|c| c as u8 & 0xF8))
            .collect()
    }

    /// Switches the console on again, with `save` in the cartridge.
    pub fn restart(&mut self, save: &[u8]) -> Result<(), Error> {
        // SAFETY: a game is loaded, and the core gives the size of the memory that it points to.
        unsafe {
            let memory = call!(self, retro_get_memory_data(SAVE_RAM => c_uint) -> *mut u8);
            let size = call!(self, retro_get_memory_size(SAVE_RAM => c_uint) -> usize);
            if !memory.is_null() {
                ptr::copy_nonoverlapping(save.as_ptr(), memory, size.min(save.len()));
            }
            call!(self, retro_reset());
        }
        Ok(())
    }

    pub fn save_state(&mut self) -> Result<Vec<u8>, Error> {
        // SAFETY: a game is loaded, and the buffer has the size that is passed with it.
        unsafe {
            let mut state = vec![0; call!(self, retro_serialize_size() -> usize)];
            let (start, size) = (state.as_mut_ptr(), state.len());
            let saved = call!(self, retro_serialize(start => *mut u8, size => usize) -> bool);
            saved.then_some(state).ok_or(Error::Refused("it cannot save a state"))
        }
    }

    pub fn load_state(&mut self, state: &[u8]) -> Result<(), Error> {
        let (start, size) = (state.as_ptr(), state.len());
        // SAFETY: a game is loaded, and the buffer has the size that is passed with it.
        let loaded =
            unsafe { call!(self, retro_unserialize(start => *const u8, size => usize) -> bool) };
        loaded.then_some(()).ok_or(Error::Refused("it did not take its own state"))
    }
}

impl Drop for Core {
    fn drop(&mut self) {
        for name in ["retro_unload_game", "retro_deinit"] {
            // SAFETY: neither takes an argument, and the core is not used again.
            unsafe { self.library.get::<unsafe extern "C" fn()>(name).map(|end| end()).ok() };
        }
        OPEN.store(false, Relaxed);
    }
}

/// Cores name their options `<core>_frameskip`. That of gpSP is a kind, with an interval apart.
fn option(key: &[u8], skipped: &CStr) -> *const c_char {
    match key {
        b"gpsp_frameskip" => c"fixed_interval".as_ptr(),
        b"gpsp_drc" => c"enabled".as_ptr(),
        _ if key.ends_with(b"_frameskip_interval") => skipped.as_ptr(),
        b"mgba_frameskip" => c"fixed_interval".as_ptr(),
        _ if key.ends_with(b"_frameskip") => skipped.as_ptr(),
        _ => ptr::null(),
    }
}

unsafe extern "C" fn environment(command: c_uint, data: *mut c_void) -> bool {
    let shared = &mut *shared();
    // SAFETY: `libretro.h` gives the type that `data` points to for each command.
    unsafe {
        match command {
            GET_INPUT_BITMASKS => {}
            GET_CAN_DUPE => *data.cast() = true,
            SET_PIXEL_FORMAT => shared.format = *data.cast(),
            GET_VARIABLE_UPDATE => *data.cast() = std::mem::take(&mut shared.options_changed),
            GET_AUDIO_VIDEO_ENABLE => *data.cast() = u32::from(shared.wants_picture),
            GET_VARIABLE => {
                let [key, value] = &mut *data.cast::<[*const c_char; 2]>();
                *value = option(
                    CStr::from_ptr(*key).to_bytes(),
                    shared.skipped.as_deref().unwrap_or(c"0"),
                );
                return !value.is_null();
            }
            _ => return false,
        }
    }
    true
}

unsafe extern "C" fn show(data: *const u8, width: c_uint, height: c_uint, pitch: usize) {
    if data.is_null() || (width as usize, height as usize) != (WIDTH, HEIGHT) {
        return;
    }
    let shared = &mut *shared();
    let row = WIDTH * if shared.format == XRGB8888 { 4 } else { 2 };
    shared.pixels.clear();
    for y in 0..HEIGHT {
        // SAFETY: the core passes so many rows, `pitch` bytes apart.
        shared.pixels.extend(unsafe { slice::from_raw_parts(data.add(y * pitch), row) });
    }
}

extern "C" fn play_sample(_left: i16, _right: i16) {}

extern "C" fn play(_samples: *const i16, count: usize) -> usize {
    count
}

extern "C" fn poll() {}

extern "C" fn input(port: c_uint, _device: c_uint, _index: c_uint, id: c_uint) -> i16 {
    let held = if port == 0 { HELD.load(Relaxed) } else { 0 };
    (if id == JOYPAD_MASK { held } else { held.checked_shr(id).unwrap_or(0) & 1 }) as i16
}
