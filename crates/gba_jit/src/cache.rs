//! The compiled code of one cartridge, which all its emulators share.

use std::collections::HashMap;
use std::io;
use std::sync::{PoisonError, RwLock, RwLockReadGuard};

use memmap2::{Mmap, MmapMut};

use crate::asm::{Site, Stream};
use crate::block::Block;
use crate::plan::{Rom, plan};
use crate::routines::Routines;
use crate::{Context, Entries, HotSpot, ROM, SUPPORTED, Timing};

/// Games change their wait states once or twice as they start.
const MAX_TIMINGS: usize = 4;
/// The share of the cache for hot code. Cold code is about three times as long.
const HOT_SHARE: usize = 4;

/// Emulators run code under the read lock. It is writable only under the write lock, and never
/// executable then. When it is full it is emptied, and what is still hot is compiled again.
pub struct Cache {
    capacity: usize,
    state: RwLock<State>,
}

enum State {
    Empty,
    Ready(Mmap, Layout),
    /// The host cannot run our code, or refused executable memory.
    Unavailable,
}

/// Keeps the code in place while it runs.
pub struct Code<'a>(RwLockReadGuard<'a, State>);

struct Layout {
    routines: Routines,
    /// Where the next hot code and the next cold code go.
    ends: [usize; 2],
    tables: Vec<Table>,
}

struct Table {
    timing: Timing,
    /// A `u32` for each halfword of ROM. Only the pages that are written take memory.
    entries: MmapMut,
    /// The jumps that wait for a block at each address.
    waiting: HashMap<u32, Vec<Site>>,
}

impl Cache {
    /// `capacity` is the most bytes of code that it will hold, and at least 4 KiB.
    pub fn new(capacity: usize) -> Self {
        let state = if SUPPORTED { State::Empty } else { State::Unavailable };
        Self { capacity, state: RwLock::new(state) }
    }

    pub fn code(&self) -> Code<'_> {
        Code(self.state.read().unwrap_or_else(PoisonError::into_inner))
    }

    /// Compiles the blocks at `spots`. `rom` is the same on every call, and a power of two long.
    /// `context` is only looked at to guess where pointers lead.
    pub fn compile(&self, rom: &[u8], timing: Timing, context: &Context, spots: &[HotSpot]) {
        let mut state = self.state.write().unwrap_or_else(PoisonError::into_inner);
        let opened = match std::mem::replace(&mut *state, State::Unavailable) {
            State::Empty => self.start(),
            State::Ready(code, layout) => code.make_mut().map(|code| (code, layout)),
            State::Unavailable => return,
        };
        let compiled = opened.and_then(|(mut code, mut layout)| {
            let fitted = layout.add(&mut code, Rom(rom), timing, context, spots)?;
            Ok(if fitted { State::Ready(code.make_exec()?, layout) } else { State::Empty })
        });
        *state = compiled.unwrap_or(State::Unavailable);
    }

    fn start(&self) -> io::Result<(MmapMut, Layout)> {
        let mut code = MmapMut::map_anon(self.capacity)?;
        // Fewer pages are quicker both to run from and to protect.
        #[cfg(target_os = "linux")]
        code.advise(memmap2::Advice::HugePage).ok();
        let mut stream = Stream::new(0);
        let routines = Routines::write(&mut stream);
        code[..stream.here()].copy_from_slice(&stream.assembler.ops);
        let ends = [stream.here(), self.capacity / HOT_SHARE];
        Ok((code, Layout { routines, ends, tables: Vec::new() }))
    }
}

impl Code<'_> {
    /// Valid while `self` lives.
    pub fn entries(&self, timing: Timing) -> Option<Entries> {
        let State::Ready(code, layout) = &*self.0 else { return None };
        let table = layout.tables.iter().find(|table| table.timing == timing)?;
        Some(Entries {
            table: table.entries.as_ptr().cast(),
            code: code.as_ptr(),
            enter: code[layout.routines.enter..].as_ptr(),
            timing,
        })
    }

    /// Bytes of code in the cache.
    pub fn size(&self) -> usize {
        match &*self.0 {
            State::Ready(code, layout) => layout.ends[0] + layout.ends[1] - code.len() / HOT_SHARE,
            State::Empty | State::Unavailable => 0,
        }
    }
}

impl Layout {
    /// Returns whether it all fitted.
    fn add(
        &mut self,
        code: &mut [u8],
        rom: Rom,
        timing: Timing,
        context: &Context,
        spots: &[HotSpot],
    ) -> io::Result<bool> {
        let index = self.tables.iter().position(|table| table.timing == timing);
        if index.is_none() {
            if self.tables.len() == MAX_TIMINGS {
                return Ok(false);
            }
            self.tables.push(Table::new(rom, timing)?);
        }
        let index = index.unwrap_or(self.tables.len() - 1);
        let table = &mut self.tables[index];
        for spot in spots {
            if !rom.contains(spot.address) || table.entry(spot.address).is_some() {
                continue;
            }
            let steps = plan(rom, timing, context, spot);
            if steps.is_empty() {
                continue;
            }
            let (streams, address) = (self.ends.map(Stream::new), table.entries.as_ptr().addr());
            let block = Block::write(rom, timing, &steps, self.routines, address, streams);
            if block.hot.here() > code.len() / HOT_SHARE || block.cold.here() > code.len() {
                return Ok(false);
            }
            for stream in [&block.hot, &block.cold] {
                code[stream.start..stream.here()].copy_from_slice(&stream.assembler.ops);
            }
            self.ends = [block.hot.here(), block.cold.here()];
            table.link(code, spot.address, &block);
        }
        Ok(true)
    }
}

impl Table {
    fn new(rom: Rom, timing: Timing) -> io::Result<Self> {
        let entries = MmapMut::map_anon(2 * rom.0.len())?;
        // Huge pages would fill in a table that is meant to stay sparse.
        #[cfg(target_os = "linux")]
        entries.advise(memmap2::Advice::NoHugePage).ok();
        Ok(Self { timing, entries, waiting: HashMap::new() })
    }

    fn slot(&mut self, address: u32) -> &mut [u8; 4] {
        &mut self.entries.as_chunks_mut().0[(address - ROM) as usize / 2]
    }

    fn entry(&mut self, address: u32) -> Option<usize> {
        Some(u32::from_ne_bytes(*self.slot(address)) as usize).filter(|&entry| entry != 0)
    }

    /// Enters the block that starts at `address`, and aims the jumps to it and from it.
    fn link(&mut self, code: &mut [u8], address: u32, block: &Block) {
        *self.slot(address) = (block.hot.start as u32).to_ne_bytes();
        for site in self.waiting.remove(&address).unwrap_or_default() {
            site.aim(code, 0, block.hot.start);
        }
        for &(target, site) in &block.links {
            match self.entry(target) {
                Some(entry) => site.aim(code, 0, entry),
                None => self.waiting.entry(target).or_default().push(site),
            }
        }
    }
}
