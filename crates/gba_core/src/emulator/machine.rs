//! The safe face of the C shim.

use std::ffi::{c_int, c_void};
use std::ptr::NonNull;
use std::{io, slice};

use gba_jit::{Context, Entries, HotSpot, Timing};
use memmap2::MmapMut;

use super::clock::Time;
use super::picture::Rgb;
use super::probes::{Probes, Trace};
use super::raw::{RAW_SIZE, Raw};
use super::render::Renderer;
use super::shortcuts::Shortcuts;
use super::{Cartridge, Engine, Result, Speed};
use crate::buttons::Buttons;
use crate::memory::Memory;

/// What the shim saves beyond mGBA's raw state.
pub type Extras = [u8; 16];
type Handle = NonNull<c_void>;

#[repr(C)]
struct Regions {
    ewram: *const u8,
    iwram: *const u8,
    io: *const u8,
    palette: *const u8,
    vram: *const u8,
    oam: *const u8,
}

unsafe extern "C" {
    fn shim_new(
        rom: *mut u8,
        visible: usize,
        crc32: u32,
        shortcuts: Option<&Shortcuts>,
        renderer: *mut c_void,
    ) -> Option<Handle>;
    fn shim_free(machine: Handle);
    fn shim_run_frame(
        machine: Handle,
        buttons: u16,
        picture: Option<&mut Rgb>,
        entries: Option<&Entries>,
        trace: Option<&Trace>,
    );
    fn shim_set_stock(machine: Handle, stock: bool);
    fn shim_timing(machine: Handle) -> Timing;
    fn shim_take_hot_spots(machine: Handle, count: &mut usize) -> *const HotSpot;
    fn shim_frame(machine: Handle) -> u32;
    fn shim_regions(machine: Handle) -> Regions;
    fn shim_poke(machine: Handle, address: u32, value: u8);
    fn shim_take_audio(machine: Handle, samples: *mut [i16; 2], capacity: usize) -> usize;
    fn shim_sample_rate(machine: Handle) -> u32;
    fn shim_save_memory(machine: Handle, size: &mut usize) -> *mut u8;
    fn shim_set_save_type(machine: Handle, kind: c_int);
    fn shim_frame_clock(machine: Handle) -> i64;
    fn shim_clock_lead(machine: Handle) -> u32;
    fn shim_set_clock_lead(machine: Handle, seconds: u32);
    fn shim_serialize(machine: Handle, state: *mut u8, extras: *mut Extras);
    fn shim_deserialize(machine: Handle, state: *const u8, extras: Option<&Extras>);
}

/// mGBA reads and writes a raw state as a struct, so it needs that alignment.
#[repr(C, align(8))]
struct Aligned([u8; RAW_SIZE]);

pub struct Machine {
    handle: Handle,
    rom: MmapMut,
    /// Only the shim uses it.
    _renderer: Vec<Renderer>,
    cartridge: Cartridge,
    pub probes: Probes,
    engine: Engine,
    /// What the context is prepared for.
    timing: Timing,
}

// SAFETY: a machine shares no mutable state with another, and none is tied to a thread.
unsafe impl Send for Machine {}

impl Machine {
    pub fn new(cartridge: Cartridge, speed: Speed) -> Result<Self> {
        let mut rom = cartridge.map_private()?;
        let (visible, crc32) = (cartridge.visible().len(), cartridge.crc32());
        let shortcuts = (speed == Speed::Turbo).then(|| cartridge.shortcuts());
        let mut renderer = vec![Renderer::EMPTY];
        // SAFETY: the mapping is 32 MiB. It and the renderer do not move, and outlive the machine.
        let handle = unsafe {
            shim_new(rom.as_mut_ptr(), visible, crc32, shortcuts, renderer.as_mut_ptr().cast())
        };
        let handle = handle.ok_or_else(|| io::Error::from(io::ErrorKind::OutOfMemory))?;
        Ok(Self {
            handle,
            rom,
            _renderer: renderer,
            cartridge,
            probes: Probes::default(),
            engine: Engine::Native,
            timing: Timing::default(),
        })
    }

    pub fn cartridge(&self) -> &Cartridge {
        &self.cartridge
    }

    pub fn engine(&self) -> Engine {
        self.engine
    }

    pub fn set_engine(&mut self, engine: Engine) {
        self.engine = engine;
        // SAFETY: the handle is live, and ours alone.
        unsafe { shim_set_stock(self.handle, engine == Engine::Stock) }
    }

    /// Draws only into a `picture`, and only the lines that differ from those last drawn.
    pub fn run_frame(&mut self, buttons: Buttons, picture: Option<&mut Rgb>) {
        let trace = self.probes.trace(self.frame().into());
        let cache = self.cartridge.native_code();
        let code = (self.engine == Engine::Native).then(|| cache.code());
        let entries = code.as_ref().and_then(|code| code.entries(self.timing));
        // SAFETY: the handle is live, and ours alone. The entries are for this cartridge and for
        // the timing that the context is prepared for, and `code` keeps them valid. The probes
        // are not touched meanwhile, and the shim writes only to their cells.
        unsafe {
            shim_run_frame(self.handle, buttons.bits(), picture, entries.as_ref(), trace.as_ref());
        };
        if code.is_some() {
            drop(code);
            self.compile_hot_spots();
        }
    }

    fn compile_hot_spots(&mut self) {
        let mut count = 0;
        // SAFETY: the handle is live and ours alone. A machine starts with its context, which is
        // plain data, and the hot spots lie outside that and stay until it next runs.
        let (timing, spots, context) = unsafe {
            let spots = shim_take_hot_spots(self.handle, &mut count);
            let spots = slice::from_raw_parts(spots, count);
            (shim_timing(self.handle), spots, self.handle.cast::<Context>().as_mut())
        };
        if timing != self.timing {
            context.prepare(timing);
            self.timing = timing;
        }
        if !spots.is_empty() {
            self.cartridge.native_code().compile(self.cartridge.visible(), timing, context, spots);
        }
    }

    pub fn frame(&self) -> u32 {
        // SAFETY: the handle is live.
        unsafe { shim_frame(self.handle) }
    }

    pub fn memory(&self) -> Memory<'_> {
        // SAFETY: these are mGBA's region sizes, and regions change only under `&mut self`.
        unsafe {
            let regions = shim_regions(self.handle);
            Memory {
                ewram: slice::from_raw_parts(regions.ewram, 0x40000),
                iwram: slice::from_raw_parts(regions.iwram, 0x8000),
                io: slice::from_raw_parts(regions.io, 0x400),
                palette: slice::from_raw_parts(regions.palette, 0x400),
                vram: slice::from_raw_parts(regions.vram, 0x18000),
                oam: slice::from_raw_parts(regions.oam, 0x400),
                rom: &self.rom[..self.cartridge.bytes().len()],
            }
        }
    }

    pub fn poke(&mut self, address: u32, value: u8) {
        // SAFETY: the handle is live and ours alone; mGBA's bus takes any address.
        unsafe { shim_poke(self.handle, address, value) }
    }

    /// Moves the stereo samples made since the last call to the end of `samples`.
    pub fn take_audio(&mut self, samples: &mut Vec<[i16; 2]>) {
        const CHUNK: usize = 4096;
        loop {
            samples.reserve(CHUNK);
            // SAFETY: there is room for a chunk, and the shim says how much of it was filled.
            unsafe {
                let end = samples.as_mut_ptr().add(samples.len());
                let count = shim_take_audio(self.handle, end, CHUNK);
                samples.set_len(samples.len() + count);
                if count < CHUNK {
                    return;
                }
            }
        }
    }

    pub fn sample_rate(&self) -> u32 {
        // SAFETY: the handle is live.
        unsafe { shim_sample_rate(self.handle) }
    }

    /// The battery-backed memory: empty until its type is known.
    pub fn save_memory(&mut self) -> &mut [u8] {
        let mut size = 0;
        // SAFETY: the handle is live and ours alone, and the shim gives the buffer's size.
        unsafe {
            let data = shim_save_memory(self.handle, &mut size);
            if data.is_null() { &mut [] } else { slice::from_raw_parts_mut(data, size) }
        }
    }

    /// `kind` is one of mGBA's `GBASavedataType`.
    pub fn set_save_type(&mut self, kind: c_int) {
        // SAFETY: the handle is live and ours alone; mGBA ignores types that it does not know.
        unsafe { shim_set_save_type(self.handle, kind) }
    }

    /// The time by the frame count alone.
    pub fn frame_clock(&self) -> Time {
        // SAFETY: the handle is live.
        unsafe { shim_frame_clock(self.handle) }
    }

    /// The seconds by which the cartridge's clock is ahead of [`Self::frame_clock`].
    pub fn clock_lead(&self) -> u32 {
        // SAFETY: the handle is live.
        unsafe { shim_clock_lead(self.handle) }
    }

    pub fn set_clock_lead(&mut self, seconds: u32) {
        // SAFETY: the handle is live and ours alone, and any time has a date.
        unsafe { shim_set_clock_lead(self.handle, seconds) }
    }

    /// Appends a raw state. It takes `&mut self` because mGBA changes some fields meanwhile.
    pub fn serialize(&mut self, out: &mut Vec<u8>) -> Extras {
        let mut extras = Extras::default();
        let start = out.len();
        out.resize(start + RAW_SIZE, 0);
        let state = out[start..].as_mut_ptr();
        assert!(state.addr().is_multiple_of(align_of::<Aligned>()));
        // SAFETY: the handle is live and ours alone, and the buffer has the size and alignment.
        unsafe { shim_serialize(self.handle, state, &raw mut extras) };
        extras
    }

    pub fn deserialize(&mut self, raw: Raw, extras: Option<&Extras>) {
        let mut state = raw.bytes().as_ptr();
        let aligned;
        if !state.addr().is_multiple_of(align_of::<Aligned>()) {
            aligned = raw
                .bytes()
                .as_chunks()
                .0
                .iter()
                .map(|&word| u64::from_ne_bytes(word))
                .collect::<Vec<_>>();
            state = aligned.as_ptr().cast();
        }
        // SAFETY: the handle is live and ours alone. The state has the size and alignment, and
        // `Raw` has checked every field that mGBA uses as an index.
        unsafe { shim_deserialize(self.handle, state, extras) }
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        // SAFETY: the handle is live, and not used again.
        unsafe { shim_free(self.handle) }
    }
}
