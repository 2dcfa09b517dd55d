//! Compiles a stretch of ARM code in IWRAM, where games keep their sound mixers.
//!
//! Such code can change at any time, and sound has an event every few hundred cycles. So every
//! instruction is a way in, looks at the time, and checks that the word which the console fetches
//! meanwhile is the one that was compiled. Here `edi` is a third scratch register.

mod decode;

use decode::{ALWAYS, Alu, Indexing, Op, Shifter, decode};

use crate::asm::{CARRY, EAX, ECX, EDI, ESI, OVERFLOW, RBP, Site, Stream, When, field, x64};
use crate::plan::{Region, Rom};
use crate::routines::Routines;
use crate::thumb::{Operand, Reg, Shift, Transfer, Width};
use crate::transfers::{displacement, move_one};
use crate::{IWRAM, Timing};

/// The entry of an instruction that has been looked at, and is best interpreted.
pub const NO_ENTRY: usize = 1;
/// Going in and out costs about as much as interpreting this many instructions.
const SHORTEST_RUN: usize = 4;
const SHIFTER_CARRY: i8 = field!(shifter_carry) as i8;
const PIPELINE: i8 = field!(pipeline) as i8;

pub struct Stretch<'a> {
    pub hot: Stream,
    pub cold: Stream,
    /// One for each word but the last two.
    pub entries: Vec<usize>,
    rom: Rom<'a>,
    timing: Timing,
    start: u32,
    words: &'a [u32],
    /// Jumps, and the index of the instruction that each is meant for.
    branches: Vec<(Site, usize)>,
}

impl<'a> Stretch<'a> {
    /// `words` is what IWRAM holds from `start` on.
    pub fn write(
        rom: Rom<'a>,
        timing: Timing,
        (start, words): (u32, &'a [u32]),
        routines: Routines,
        [hot, cold]: [Stream; 2],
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

    /// From `rbp` to the word in IWRAM.
    fn place(&self, index: usize) -> i32 {
        displacement(Region::Iwram) + (self.address(index) - IWRAM) as i32
    }

    /// The two words that the console holds as it comes to an instruction.
    fn pipeline(&self, index: usize) -> i64 {
        i64::from(self.words[index]) | i64::from(self.words[index + 1]) << 32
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
        let (pipeline, address) = (self.pipeline(index), self.address(index) as i32);
        let entry = self.cold.here();
        x64!(self.cold; mov rax, QWORD pipeline ; cmp rax, [BYTE rbp + PIPELINE]);
        self.cold.jump_if(When::ZERO, self.hot.here());
        let changed = self.cold.jump(0);
        let stop = self.cold.here();
        x64!(self.cold; mov rax, QWORD pipeline ; mov [BYTE rbp + PIPELINE], rax);
        self.cold.aim(changed, self.cold.here());
        x64!(self.cold; mov eax, address);
        self.cold.jump(routines.stopped);
        (entry, stop)
    }

    fn instruction(&mut self, index: usize, condition: u8, op: Op, stop: usize) {
        let (place, fetched) = (self.place(index + 2), self.words[index + 2] as i32);
        x64!(self.hot; test esi, esi);
        self.hot.jump_if(When::NOT_LESS, stop);
        x64!(self.hot; cmp DWORD [rbp + place], fetched);
        self.hot.jump_if(When::NOT_ZERO, stop);
        let skip = (condition != ALWAYS).then(|| {
            let when = self.hot.test_condition(condition, false);
            self.hot.jump_if(when.opposite(), 0)
        });
        match op {
            Op::Compute { alu, sets_flags, to, left, right } => {
                self.shifter(right, true);
                self.compute(alu, sets_flags, to, left);
            }
            Op::Multiply { to, left, right } => {
                let right = self.hot.hold(Operand::Reg(right), EDI);
                self.hot.count_further_bytes(right);
                self.hot.read(ECX, Operand::Reg(left));
                x64!(self.hot; lea esi, [BYTE rsi + rax + 1] ; imul ecx, Rd(right));
                self.hot.write(to, ECX);
            }
            Op::Transfer(transfer, indexing) => self.transfer(&transfer, indexing, stop),
            Op::Branch { target, link } => self.branch(index, self.index(target), link, stop),
        }
        if let Some(skip) = skip {
            self.hot.aim(skip, self.hot.here());
        }
        self.hot.add(ESI, 1);
    }

    fn branch(&mut self, index: usize, target: usize, link: Option<Reg>, stop: usize) {
        let (pipeline, place) = (self.pipeline(target), self.place(target));
        x64!(self.hot; mov rax, QWORD pipeline ; cmp rax, [rbp + place]);
        self.hot.jump_if(When::NOT_ZERO, stop);
        if let Some(link) = link {
            self.hot.read(EAX, Operand::Constant(self.address(index + 1)));
            self.hot.write(link, EAX);
        }
        self.hot.add(ESI, 3);
        self.branches.push((self.hot.jump(0), target));
    }

    /// Puts the value in `eax`. mGBA keeps a computation's shifter carry even if no flag is set,
    /// and a later `muls` shows it.
    fn shifter(&mut self, shifter: Shifter, keeps_carry: bool) {
        let code = &mut self.hot;
        match shifter {
            Shifter::Constant(value, _) => code.read(EAX, Operand::Constant(value)),
            Shifter::Shifted(value, kind, by) => {
                code.read(EAX, value);
                code.shift_in_place(kind, EAX, by);
            }
        }
        match shifter {
            _ if !keeps_carry => {}
            Shifter::Constant(_, Some(carry)) => {
                x64!(code; mov BYTE [BYTE rbp + SHIFTER_CARRY], i8::from(carry));
            }
            Shifter::Constant(_, None) | Shifter::Shifted(_, Shift::Left, 0) => {
                x64!(code; movzx ecx, BYTE [BYTE rbp + CARRY] ; mov [BYTE rbp + SHIFTER_CARRY], cl);
            }
            Shifter::Shifted(..) => x64!(code; setc [BYTE rbp + SHIFTER_CARRY]),
        }
    }

    /// The second operand is in `eax`.
    fn compute(&mut self, alu: Alu, sets_flags: bool, to: Option<Reg>, left: Operand) {
        let code = &mut self.hot;
        let left = if matches!(alu, Alu::Move | Alu::Not) { EAX } else { code.hold(left, ECX) };
        match alu {
            Alu::And => x64!(code; and eax, Rd(left)),
            Alu::Xor => x64!(code; xor eax, Rd(left)),
            Alu::Or => x64!(code; or eax, Rd(left)),
            Alu::Add => x64!(code; add eax, Rd(left)),
            Alu::SubtractFrom => x64!(code; sub eax, Rd(left)),
            Alu::Subtract => x64!(code; mov edi, eax ; mov eax, Rd(left) ; sub eax, edi),
            Alu::Clear => x64!(code; not eax ; and eax, Rd(left)),
            Alu::Not => x64!(code; not eax),
            Alu::Move => {}
        }
        if sets_flags {
            match alu {
                Alu::Add => x64!(code; setc [BYTE rbp + CARRY] ; seto [BYTE rbp + OVERFLOW]),
                Alu::Subtract | Alu::SubtractFrom => {
                    x64!(code; setnc [BYTE rbp + CARRY] ; seto [BYTE rbp + OVERFLOW]);
                }
                _ => {
                    x64!(code; movzx ecx, BYTE [BYTE rbp + SHIFTER_CARRY] ; mov [BYTE rbp + CARRY], cl);
                }
            }
            x64!(code; mov edx, eax);
        }
        if let Some(to) = to {
            code.write(to, EAX);
        }
    }

    fn transfer(&mut self, transfer: &Transfer, indexing: Indexing, stop: usize) {
        let register = transfer.list.trailing_zeros() as Reg;
        self.shifter(indexing.offset, false);
        let code = &mut self.hot;
        code.read(ECX, transfer.base);
        if indexing.up {
            x64!(code; add ecx, eax);
        } else {
            x64!(code; sub ecx, eax);
        }
        let value = if transfer.load { EDI } else { code.hold(Operand::Reg(register), EDI) };
        let mut done = Vec::new();
        for region in [Region::Iwram, Region::Rom, Region::Ewram] {
            if !region.serves(transfer) {
                continue;
            }
            let (start, size) = region.span(self.rom);
            let address = if indexing.before { ECX } else { code.hold(transfer.base, EAX) };
            x64!(code
                ; lea eax, [Rq(address) - start as i32]
                ; test eax, !(size - transfer.size()) as i32
            );
            let miss = code.jump_if(When::NOT_ZERO, stop);
            if region == Region::Rom {
                x64!(code; add rax, [BYTE rbp + field!(rom) as i8]);
                move_one!(code, transfer, value, [rax]);
            } else {
                move_one!(code, transfer, value, [Rq(RBP) + rax + displacement(region)]);
            }
            code.add(ESI, self.timing.wait(transfer, region));
            if region != Region::Ewram {
                done.push(code.jump(0));
                code.aim(miss, code.here());
            }
        }
        for site in done {
            code.aim(site, code.here());
        }
        if let Some(base) = indexing.write_back {
            code.write(base, ECX);
        }
        if transfer.load {
            code.write(register, value);
        }
    }
}
