//! The compiled code of one cartridge, which all its emulators share.

use std::collections::HashMap;
use std::io;
use std::ops::Range;
use std::sync::{PoisonError, RwLock, RwLockReadGuard};

use memmap2::{Mmap, MmapMut};

use crate::arm::Stretch;
use crate::asm::{Site, Stream};
use crate::block::Block;
use crate::plan::{Rom, plan};
use crate::routines::Routines;
use crate::{Context, Entries, HotSpot, IWRAM, IWRAM_SIZE, ROM, SUPPORTED, Timing};

/// Games change their wait states once or twice as they start.
const MAX_TIMINGS: usize = 4;
const STRETCH_WORDS: usize = 256;
/// Code that keeps rewriting itself is interpreted after this many.
const MAX_STRETCHES: usize = 64;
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
    /// See [`Entries`]. Only the pages that are written take memory.
    entries: MmapMut,
    /// The jumps that wait for a block at each address.
    waiting: HashMap<u32, Vec<Site>>,
    /// The address and words of all ARM code compiled, oldest first.
    stretches: Vec<(u32, Vec<u32>)>,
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
            let streams = self.ends.map(Stream::new);
            if rom.contains(spot.address) {
                let steps = plan(rom, timing, context, spot);
                if steps.is_empty() || table.entry(spot.address).is_some() {
                    continue;
                }
                let address = table.entries.as_ptr().addr();
                let block = Block::write(rom, timing, &steps, self.routines, address, streams);
                let Some(ends) = append(code, [&block.hot, &block.cold]) else { return Ok(false) };
                self.ends = ends;
                table.link(code, spot.address, &block);
            } else if let Some((start, words)) = table.new_stretch(context, spot.address) {
                let stretch = Stretch::write(rom, timing, (start, &words), self.routines, streams);
                let Some(ends) = append(code, [&stretch.hot, &stretch.cold]) else {
                    return Ok(false);
                };
                self.ends = ends;
                for (address, entry) in (start..).step_by(4).zip(stretch.entries) {
                    *table.slot(address) = (entry as u32).to_ne_bytes();
                }
                table.stretches.push((start, words));
            }
        }
        Ok(true)
    }
}

/// Returns where the hot and the cold code now end, or `None` if the cache is full.
fn append(code: &mut [u8], streams: [&Stream; 2]) -> Option<[usize; 2]> {
    let ends = streams.map(Stream::here);
    (ends[0] <= code.len() / HOT_SHARE && ends[1] <= code.len()).then(|| {
        for stream in streams {
            code[stream.start..stream.here()].copy_from_slice(&stream.assembler.ops);
        }
        ends
    })
}

impl Table {
    fn new(rom: Rom, timing: Timing) -> io::Result<Self> {
        let entries = MmapMut::map_anon(2 * rom.0.len() + IWRAM_SIZE)?;
        // Huge pages would fill in a table that is meant to stay sparse.
        #[cfg(target_os = "linux")]
        entries.advise(memmap2::Advice::NoHugePage).ok();
        Ok(Self { timing, entries, waiting: HashMap::new(), stretches: Vec::new() })
    }

    fn slot(&mut self, address: u32) -> &mut [u8; 4] {
        let iwram = self.entries.len() - IWRAM_SIZE;
        let offset = address
            .checked_sub(ROM)
            .map_or_else(|| iwram + (address - IWRAM) as usize, |offset| 2 * offset as usize);
        &mut self.entries.as_chunks_mut().0[offset / 4]
    }

    /// The words of IWRAM around `address`, unless they are compiled already.
    fn new_stretch(&self, context: &Context, address: u32) -> Option<(u32, Vec<u32>)> {
        let (iwram, index) = (context.iwram.as_chunks().0, (address - IWRAM) as usize / 4);
        let words = |range: Range<usize>| -> Vec<_> {
            iwram[range.start..range.end.min(iwram.len())]
                .iter()
                .copied()
                .map(u32::from_le_bytes)
                .collect()
        };
        let latest = self.stretches.iter().rev().find_map(|(start, words)| {
            words.get(address.wrapping_sub(*start) as usize / 4..)?.get(..3)
        });
        let first = index.saturating_sub(STRETCH_WORDS / 4);
        (self.stretches.len() < MAX_STRETCHES && latest != Some(&words(index..index + 3)))
            .then(|| (IWRAM + 4 * first as u32, words(first..first + STRETCH_WORDS)))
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

#[cfg(all(test, target_arch = "x86_64", unix))]
mod tests {
    use super::*;

    #[test]
    fn a_full_cache_starts_again() {
        const CAPACITY: usize = 64 << 10;
        let (cache, timing) = (Cache::new(CAPACITY), Timing::default());
        // adds r0, #1; bx lr
        let rom = [0x01, 0x30, 0x70, 0x47].repeat(0x4000);
        #[allow(unsafe_code)]
        // SAFETY: a context holds only integers.
        let context: Context = unsafe { std::mem::zeroed() };
        let sizes: Vec<_> = (ROM + 0x100..ROM + 0x4000)
            .step_by(4)
            .map(|address| {
                cache.compile(&rom, timing, &context, &[HotSpot { registers: [0; 15], address }]);
                cache.code().size()
            })
            .collect();
        let emptied = sizes.iter().position(|&size| size == 0).expect("it filled up");
        assert!(sizes[emptied - 1] > CAPACITY / HOT_SHARE && sizes[emptied + 1] > 0);
        assert!(sizes.iter().all(|&size| size <= CAPACITY));
    }
}
