//! Where each piece of code lies in the cache, and the jumps between them.

use std::collections::{HashMap, VecDeque};
use std::io;
use std::ops::Range;

use dynasmrt::cache_control::synchronize_icache;
use memmap2::MmapMut;

use crate::backend::{Backend, NEAR, Routines, Site, Stream};
use crate::context::{Context, IWRAM_SIZE};
use crate::front::block::Block;
use crate::front::plan::{Rom, plan};
use crate::front::stretch::Stretch;
use crate::{HotSpot, IWRAM, ROM, Timing};

/// Games change their wait states once or twice as they start.
const MAX_TIMINGS: usize = 4;
const STRETCH_WORDS: usize = 256;
/// So many stretches of ARM code are compiled as soon as they are hot. After that one request in
/// so many is granted, so that code which keeps rewriting itself costs little.
const STRETCHES: usize = 64;
/// The share of a segment for hot code. Cold code is about three times as long.
const HOT_SHARE: usize = 4;

/// The cache is filled a segment at a time, so that a block's cold code is [`NEAR`] its hot code.
pub struct Layout {
    pub routines: Routines,
    /// Bytes of code.
    pub size: usize,
    segment: Range<usize>,
    /// Where the next hot code and the next cold code go.
    ends: [usize; 2],
    tables: Vec<Table>,
}

struct Table {
    timing: Timing,
    /// See [`crate::Entries`]. Only the pages that are written take memory.
    entries: MmapMut,
    /// The jumps that wait for a block at each address.
    waiting: HashMap<u32, Vec<Site>>,
    /// The address and words of the ARM code last compiled, newest first.
    stretches: VecDeque<(u32, Vec<u32>)>,
    /// Requests for a stretch that have not been spent on one.
    credit: usize,
}

impl Layout {
    pub fn new<B: Backend>(code: &mut [u8]) -> Self {
        let mut stream = B::from(Stream::new(0));
        let (routines, size) = (stream.routines(), stream.here());
        place(code, &stream);
        let segment = 0..code.len().min(NEAR);
        Self {
            routines,
            size,
            ends: [size, segment.len() / HOT_SHARE],
            segment,
            tables: Vec::new(),
        }
    }

    pub fn entries(&self, timing: Timing) -> Option<*const u32> {
        let table = self.tables.iter().find(|table| table.timing == timing)?;
        Some(table.entries.as_ptr().cast())
    }

    /// Returns whether it all fitted.
    pub fn add<B: Backend>(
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
        Ok(spots.iter().all(|spot| self.add_one::<B>(code, rom, index, context, spot).is_some()))
    }

    fn add_one<B: Backend>(
        &mut self,
        code: &mut [u8],
        rom: Rom,
        index: usize,
        context: &Context,
        spot: &HotSpot,
    ) -> Option<()> {
        let (routines, table) = (self.routines, &mut self.tables[index]);
        let (timing, entries) = (table.timing, table.entries.as_ptr().addr());
        if rom.contains(spot.address) {
            let steps = plan(rom, timing, context, spot);
            if !steps.is_empty() && table.entry(spot.address).is_none() {
                let write =
                    |streams| Block::<B>::write(rom, timing, &steps, routines, entries, streams);
                let block = self.append(code, write, |block| [&block.hot, &block.cold])?;
                self.tables[index].link(code, spot.address, &block);
            }
        } else if let Some((start, words)) = table.new_stretch(context, spot.address) {
            let write =
                |streams| Stretch::<B>::write(rom, timing, (start, &words), routines, streams);
            let stretch = self.append(code, write, |stretch| [&stretch.hot, &stretch.cold])?;
            let table = &mut self.tables[index];
            for (address, entry) in (start..).step_by(4).zip(stretch.entries) {
                *table.slot(address) = (entry as u32).to_ne_bytes();
            }
            table.stretches.truncate(STRETCHES - 1);
            table.stretches.push_front((start, words));
        }
        Some(())
    }

    /// Writes a piece of code in the first segment that has room for it, if one has.
    fn append<B: Backend, T>(
        &mut self,
        code: &mut [u8],
        write: impl Fn([B; 2]) -> T,
        streams: impl Fn(&T) -> [&B; 2],
    ) -> Option<T> {
        let hot_size = self.segment.len() / HOT_SHARE;
        while self.segment.end <= code.len() {
            let piece = write(self.ends.map(|end| Stream::new(end).into()));
            let ends = streams(&piece).map(|stream| stream.here());
            if ends[0] <= self.segment.start + hot_size && ends[1] <= self.segment.end {
                for stream in streams(&piece) {
                    place(code, stream);
                    self.size += stream.bytes().len();
                }
                self.ends = ends;
                return Some(piece);
            }
            self.segment = self.segment.end..self.segment.end + self.segment.len();
            self.ends = [self.segment.start, self.segment.start + hot_size];
        }
        None
    }
}

fn place(code: &mut [u8], stream: &Stream) {
    let room = &mut code[stream.start..stream.here()];
    room.copy_from_slice(stream.bytes());
    synchronize_icache(room);
}

fn aim<B: Backend>(code: &mut [u8], site: Site, target: usize) {
    let jump = &mut code[site.0..][..4];
    B::patch(jump, site, target);
    synchronize_icache(jump);
}

impl Table {
    fn new(rom: Rom, timing: Timing) -> io::Result<Self> {
        let entries = MmapMut::map_anon(2 * rom.0.len() + IWRAM_SIZE)?;
        // Huge pages would fill in a table that is meant to stay sparse.
        #[cfg(target_os = "linux")]
        entries.advise(memmap2::Advice::NoHugePage).ok();
        let (waiting, stretches) = (HashMap::new(), VecDeque::new());
        Ok(Self { timing, entries, waiting, stretches, credit: STRETCHES * STRETCHES })
    }

    fn slot(&mut self, address: u32) -> &mut [u8; 4] {
        let iwram = self.entries.len() - IWRAM_SIZE;
        let offset = address
            .checked_sub(ROM)
            .map_or_else(|| iwram + (address - IWRAM) as usize, |offset| 2 * offset as usize);
        &mut self.entries.as_chunks_mut().0[offset / 4]
    }

    /// The words of IWRAM around `address`, unless they are compiled already.
    fn new_stretch(&mut self, context: &Context, address: u32) -> Option<(u32, Vec<u32>)> {
        let (iwram, index) = (context.iwram.as_chunks().0, (address - IWRAM) as usize / 4);
        let words = |range: Range<usize>| -> Vec<_> {
            iwram[range.start..range.end.min(iwram.len())]
                .iter()
                .copied()
                .map(u32::from_le_bytes)
                .collect()
        };
        let latest = self.stretches.iter().find_map(|(start, words)| {
            words.get(address.wrapping_sub(*start) as usize / 4..)?.get(..3)
        });
        let first = index.saturating_sub(STRETCH_WORDS / 4);
        if latest == Some(&words(index..index + 3)) {
            return None;
        }
        self.credit += 1;
        self.credit = self.credit.checked_sub(STRETCHES)?;
        Some((IWRAM + 4 * first as u32, words(first..first + STRETCH_WORDS)))
    }

    fn entry(&mut self, address: u32) -> Option<usize> {
        Some(u32::from_ne_bytes(*self.slot(address)) as usize).filter(|&entry| entry != 0)
    }

    /// Enters the block that starts at `address`, and aims the jumps to it and from it.
    fn link<B: Backend>(&mut self, code: &mut [u8], address: u32, block: &Block<B>) {
        *self.slot(address) = (block.hot.start as u32).to_ne_bytes();
        for site in self.waiting.remove(&address).unwrap_or_default() {
            aim::<B>(code, site, block.hot.start);
        }
        for &(target, site) in &block.links {
            match self.entry(target) {
                Some(entry) => aim::<B>(code, site, entry),
                None => self.waiting.entry(target).or_default().push(site),
            }
        }
    }
}
