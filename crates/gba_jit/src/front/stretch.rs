//! Writes a stretch of ARM code in IWRAM, where games keep their sound mixers.
//!
//! Such code can change at any time, and sound has an event every few hundred cycles. So every
//! instruction is a way in, looks at the time, and checks that the word which the console fetches
//! meanwhile is the one that was compiled.

use super::arm::{ALWAYS, Indexing, Op, decode};
use super::plan::{Region, Rom};
use super::thumb::{Operand, Reg, Transfer};
use super::timing::Timing;
use crate::IWRAM;
use crate::backend::{Backend, Routines, Site};

/// The entry of an instruction that has been looked at, and is best interpreted.
const NO_ENTRY: usize = 1;
/// Going in and out costs about as much as interpreting this many instructions.
const SHORTEST_RUN: usize = 4;

pub struct Stretch<'a, B> {
    pub hot: B,
    pub cold: B,
    /// One for each word but the last two.
    pub entries: Vec<usize>,
    rom: Rom<'a>,
    timing: Timing,
    start: u32,
    words: &'a [u32],
    /// Jumps, and the index of the instruction that each is meant for.
    branches: Vec<(Site, usize)>,
}

impl<'a, B: Backend> Stretch<'a, B> {
    /// `words` is what IWRAM holds from `start` on.
    pub fn write(
        rom: Rom<'a>,
        timing: Timing,
        (start, words): (u32, &'a [u32]),
        routines: Routines,
        [hot, cold]: [B; 2],
    ) -> Self {
        let (entries, branches) = (Vec::new(), Vec::new());
        let mut stretch = Self { hot, cold, entries, rom, timing, start, words, branches };
        let count = words.len() - 2;
        let ops: Vec<_> = (0..=count).map(|index| stretch.decode(index)).collect();
        let mut bodies = Vec::new();
        for (index, &op) in ops.iter().enumerate() {
            bodies.push(stretch.hot.here());
            let (entry, stop) = stretch.doors(index, routines);
            let is_loop = |op: &Option<_>| matches!(op, Some((_, Op::Branch { .. })));
            let mut run = ops[index..].iter().take_while(|op| op.is_some());
            let pays = run.clone().count() >= SHORTEST_RUN || run.any(is_loop);
            stretch.entries.push(if pays { entry } else { NO_ENTRY });
            match op {
                Some((condition, op)) => stretch.instruction(index, condition, op, stop),
                None => drop(stretch.hot.jump(stop)),
            }
        }
        stretch.entries.truncate(count);
        for &(site, target) in &stretch.branches {
            stretch.hot.aim(site, bodies[target]);
        }
        stretch
    }

    fn address(&self, index: usize) -> u32 {
        self.start + 4 * index as u32
    }

    fn index(&self, address: u32) -> usize {
        address.wrapping_sub(self.start) as usize / 4
    }

    fn decode(&self, index: usize) -> Option<(u8, Op)> {
        let is_inside = |index| index < self.words.len() - 2;
        decode(self.words[index], self.address(index)).filter(|(_, op)| match *op {
            Op::Branch { target, .. } => is_inside(index) && is_inside(self.index(target)),
            _ => is_inside(index),
        })
    }

    /// Writes the way in to the instruction that comes next, and the way out before it.
    fn doors(&mut self, index: usize, routines: Routines) -> (usize, usize) {
        let pipeline = u64::from(self.words[index]) | u64::from(self.words[index + 1]) << 32;
        let (address, cold) = (self.address(index), &mut self.cold);
        let entry = cold.here();
        let differs = cold.pipeline_differs(pipeline);
        cold.jump_if(differs.opposite(), self.hot.here());
        let changed = cold.jump(entry);
        let stop = cold.here();
        cold.set_pipeline(pipeline);
        cold.land(changed);
        cold.set_address(address);
        cold.jump(routines.stopped);
        (entry, stop)
    }

    fn stop_if_rewritten(&mut self, index: usize, count: usize, stop: usize) {
        let offset = self.address(index) - IWRAM;
        let differs = self.hot.code_differs(offset, &self.words[index..][..count]);
        self.hot.jump_if(differs, stop);
    }

    fn instruction(&mut self, index: usize, condition: u8, op: Op, stop: usize) {
        let late = self.hot.is_late(0);
        self.hot.jump_if(late, stop);
        self.stop_if_rewritten(index + 2, 1, stop);
        let skip = (condition != ALWAYS).then(|| {
            let when = self.hot.meets(condition);
            self.hot.jump_if(when.opposite(), stop)
        });
        match op {
            Op::Compute { alu, sets_flags, to, left, right } => {
                self.hot.arm_compute(alu, sets_flags, to, left, right);
            }
            Op::Multiply { to, left, right } => self.hot.arm_multiply(to, left, right),
            Op::Transfer(transfer, indexing) => self.transfer(&transfer, indexing, stop),
            Op::Branch { target, link } => self.branch(index, self.index(target), link, stop),
        }
        if let Some(skip) = skip {
            self.hot.land(skip);
        }
        self.hot.add_cycles(1);
    }

    fn branch(&mut self, index: usize, target: usize, link: Option<Reg>, stop: usize) {
        self.stop_if_rewritten(target, 2, stop);
        if let Some(link) = link {
            let next = Operand::Constant(self.address(index + 1));
            self.hot.move_sum(link, next, Operand::Constant(0));
        }
        self.hot.add_cycles(3);
        self.branches.push((self.hot.jump(stop), target));
    }

    fn transfer(&mut self, transfer: &Transfer, indexing: Indexing, stop: usize) {
        let code = &mut self.hot;
        code.arm_index(transfer, indexing);
        let mut done = Vec::new();
        for region in [Region::Iwram, Region::Rom, Region::Ewram] {
            if !region.serves(transfer) {
                continue;
            }
            let miss = code.arm_misses(transfer, indexing.before, region, self.rom);
            let miss = code.jump_if(miss, stop);
            code.arm_access(transfer, region, indexing.write_back);
            code.add_cycles(self.timing.wait(transfer, region));
            if region != Region::Ewram {
                done.push(code.jump(stop));
                code.land(miss);
            }
        }
        for site in done {
            code.land(site);
        }
    }
}
