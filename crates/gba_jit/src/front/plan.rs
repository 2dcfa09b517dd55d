//! Reads one block, and works out all that can be known of it before code is written.
//!
//! A block starts where the game jumps to, runs on through conditional branches, and ends at the
//! first jump that is always taken.

use super::thumb::{self, LR, Logic, Op, Operand, Reg, SP, Shift, Transfer, Width};
use crate::context::{Context, EWRAM_SIZE, IWRAM_SIZE};
use crate::{EWRAM, HotSpot, IWRAM, ROM, Timing};

pub const MAX_STEPS: usize = 120;

/// The cartridge as the console sees it. Its size is a power of two.
#[derive(Clone, Copy)]
pub struct Rom<'a>(pub &'a [u8]);

impl Rom<'_> {
    pub fn contains(self, address: u32) -> bool {
        (address.wrapping_sub(ROM) as usize) < self.0.len()
    }

    /// `None` outside the image, and where the clock's pins or mGBA's debug port overlay it.
    fn constant<const N: usize>(self, address: u32) -> Option<[u8; N]> {
        let offset = address.wrapping_sub(ROM);
        let overlaid = (0xC4..0xCC).contains(&offset) || matches!(offset >> 16 & 0xFF, 0xFD | 0xFE);
        self.0.get(offset as usize..)?.first_chunk().copied().filter(|_| !overlaid)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Region {
    Ewram,
    Iwram,
    Rom,
}

impl Region {
    pub const ALL: [Self; 3] = [Self::Ewram, Self::Iwram, Self::Rom];

    /// Its address and size, mirrors aside.
    pub fn span(self, rom: Rom) -> (u32, u32) {
        match self {
            Self::Ewram => (EWRAM, EWRAM_SIZE as u32),
            Self::Iwram => (IWRAM, IWRAM_SIZE as u32),
            Self::Rom => (ROM, rom.0.len() as u32),
        }
    }

    pub fn serves(self, transfer: &Transfer) -> bool {
        transfer.load || self != Self::Rom
    }
}

/// What is known of where a transfer goes.
#[derive(Clone, Copy)]
pub enum Place {
    /// Probably here, but it has to be checked.
    Likely(Region),
    /// Relative to the stack pointer, which is in IWRAM or else left to the interpreter.
    Stack,
    /// At this offset in work RAM.
    Fixed(Region, u32),
    /// In ROM, with this value.
    Literal(u32),
}

/// The flags that something may look at before they are set again.
#[derive(Clone, Copy)]
pub struct Live {
    pub result: bool,
    pub carry: bool,
    pub overflow: bool,
}

pub struct Step {
    pub address: u32,
    pub op: Op,
    /// Only meaningful for a transfer.
    pub place: Place,
    pub live: Live,
    /// The most cycles from the start of this step to the start of the last before the next check.
    pub reach: i32,
}

/// The value of a register: certain, or only a sample that tells which region it points into.
#[derive(Clone, Copy)]
struct Value {
    bits: u32,
    certain: bool,
}

impl Value {
    const UNKNOWN: Self = Self { bits: 0, certain: false };

    fn certain(bits: u32) -> Self {
        Self { bits, certain: true }
    }

    fn with(self, other: Self, combine: fn(u32, u32) -> u32) -> Self {
        Self { bits: combine(self.bits, other.bits), certain: self.certain && other.certain }
    }
}

struct Reader<'a> {
    rom: Rom<'a>,
    context: &'a Context,
    values: [Value; 16],
}

/// Empty if the code there can change.
pub fn plan(rom: Rom, timing: Timing, context: &Context, spot: &HotSpot) -> Vec<Step> {
    let sample =
        |register| Value { bits: *spot.registers.get(register).unwrap_or(&0), certain: false };
    let mut reader = Reader { rom, context, values: std::array::from_fn(sample) };
    let mut steps = Vec::new();
    for address in (spot.address..).step_by(2).take(MAX_STEPS) {
        let Some(opcode) = rom.constant(address) else { break };
        let step = reader.read(thumb::decode(u16::from_le_bytes(opcode), address), address);
        let ends = step.ends_block();
        steps.push(step);
        if ends {
            break;
        }
    }
    let mut live = Live::ALL;
    let mut reach = None;
    for step in steps.iter_mut().rev() {
        step.live = live;
        live = step.live_before();
        let further = reach.filter(|_| !step.is_followed_by_check());
        step.reach = further.map_or(0, |further| further + step.worst_cycles(timing));
        reach = Some(step.reach);
    }
    steps
}

impl Reader<'_> {
    fn read(&mut self, mut op: Op, address: u32) -> Step {
        let mut place = Place::Stack;
        if let Op::FinishCall { offset } = op {
            let link = self.values[usize::from(LR)];
            op = Op::Branch { target: link.bits.wrapping_add(offset) & !1, link: true };
            if !link.certain {
                op = Op::Other { continues: false };
            }
        }
        match op {
            Op::Branch { target, .. } | Op::BranchIf { target, .. }
                if !self.rom.contains(target) =>
            {
                op = Op::Other { continues: false };
            }
            Op::Transfer(transfer) => match self.transfer(&transfer) {
                Some(found) => place = found,
                None => op = Op::Other { continues: true },
            },
            Op::Other { .. } => self.values.iter_mut().for_each(|value| value.certain = false),
            _ => {
                if let Some((register, value)) = self.compute(op) {
                    self.values[usize::from(register)] = value;
                }
            }
        }
        Step { address, op, place, live: Live::ALL, reach: 0 }
    }

    fn value(&self, operand: Operand) -> Value {
        match operand {
            Operand::Reg(register) => self.values[usize::from(register)],
            Operand::Constant(bits) => Value::certain(bits),
        }
    }

    fn compute(&self, op: Op) -> Option<(Reg, Value)> {
        Some(match op {
            Op::Constant { to, value } => (to, Value::certain(value)),
            Op::Shift { kind: Shift::Left, to, from, by } => {
                let from = self.value(Operand::Reg(from));
                (to, from.with(Value::certain(by.into()), u32::wrapping_shl))
            }
            Op::Sum { subtract, to, left, right } => {
                let combine = if subtract { u32::wrapping_sub } else { u32::wrapping_add };
                (to?, self.value(left).with(self.value(right), combine))
            }
            Op::Move { to, from, plus } => {
                (to, self.value(from).with(self.value(plus), u32::wrapping_add))
            }
            Op::Logic { kind: Logic::Test, .. } => return None,
            Op::Shift { to, .. }
            | Op::ShiftByRegister { to, .. }
            | Op::Logic { to, .. }
            | Op::Multiply { to, .. } => (to, Value::UNKNOWN),
            _ => return None,
        })
    }

    /// `None` if it is certain to need mGBA's bus.
    fn transfer(&mut self, transfer: &Transfer) -> Option<Place> {
        let address =
            self.value(transfer.base).with(self.value(transfer.offset), u32::wrapping_add);
        let found = self.locate(address.bits).filter(|(region, _)| region.serves(transfer));
        let aligned = address.bits.is_multiple_of(transfer.size());
        let literal = self.rom.constant(address.bits).filter(|_| transfer.width == Width::Word);
        let place = match found {
            _ if transfer.base == Operand::Reg(SP) => Some(Place::Stack),
            _ if !address.certain || transfer.width == Width::Words => {
                Some(Place::Likely(found.map_or(Region::Ewram, |(region, _)| region)))
            }
            Some((Region::Rom, _)) if aligned => match (literal, transfer.base) {
                (Some(bytes), _) => Some(Place::Literal(u32::from_le_bytes(bytes))),
                (None, Operand::Reg(_)) => Some(Place::Likely(Region::Rom)),
                (None, Operand::Constant(_)) => None,
            },
            Some((region, offset)) if aligned => Some(Place::Fixed(region, offset)),
            _ => None,
        };
        if let Some((base, step)) = transfer.write_back() {
            let base = &mut self.values[usize::from(base)];
            base.bits = base.bits.wrapping_add(step);
        }
        for (index, register) in (0..).zip(transfer.registers()).filter(|_| transfer.load) {
            let bits = self.sample(address.bits.wrapping_add(4 * index));
            let bits = bits.filter(|_| transfer.size() >= 4).unwrap_or(0);
            self.values[usize::from(register)] =
                Value { bits, certain: matches!(place, Some(Place::Literal(_))) };
        }
        place
    }

    fn locate(&self, address: u32) -> Option<(Region, u32)> {
        Region::ALL.into_iter().find_map(|region| {
            let (start, size) = region.span(self.rom);
            Some((region, address.wrapping_sub(start))).filter(|&(_, offset)| offset < size)
        })
    }

    /// The word that is at `address` now.
    fn sample(&self, address: u32) -> Option<u32> {
        let (region, offset) = self.locate(address)?;
        let bytes = match region {
            Region::Ewram => &self.context.ewram[..],
            Region::Iwram => &self.context.iwram[..],
            Region::Rom => self.rom.0,
        };
        bytes[offset as usize..].first_chunk().copied().map(u32::from_le_bytes)
    }
}

impl Live {
    const ALL: Self = Self { result: true, carry: true, overflow: true };
}

impl Step {
    pub fn ends_block(&self) -> bool {
        match self.op {
            Op::Branch { .. } | Op::Jump { .. } | Op::Other { continues: false } => true,
            Op::Transfer(transfer) => transfer.jumps(),
            _ => false,
        }
    }

    /// Whether the time left is looked at again after this step.
    pub fn is_followed_by_check(&self) -> bool {
        matches!(self.op, Op::BranchIf { .. } | Op::Other { .. })
    }

    /// Wherever the interpreter may take over, an interrupt may save the flags, so all are live.
    fn live_before(&self) -> Live {
        match (self.op, self.place) {
            (Op::Sum { .. }, _) => Live { result: false, carry: false, overflow: false },
            (Op::Shift { by: 1.., .. }, _) => Live { result: false, carry: false, ..self.live },
            (
                Op::Shift { .. } | Op::Logic { .. } | Op::Constant { .. } | Op::Multiply { .. },
                _,
            ) => Live { result: false, ..self.live },
            (Op::Move { .. }, _) | (Op::Transfer(_), Place::Fixed(..) | Place::Literal(_)) => {
                self.live
            }
            _ => Live::ALL,
        }
    }

    /// Without the interpreter's help, and unless it jumps.
    fn worst_cycles(&self, timing: Timing) -> i32 {
        let access = |transfer, region| match region {
            Region::Rom => timing.wait(transfer, region) + timing.restart(),
            _ => timing.worst_stall(timing.wait(transfer, region)),
        };
        timing.fetch()
            + match (&self.op, self.place) {
                (Op::ShiftByRegister { .. }, _) => 1,
                (Op::Multiply { .. }, _) => timing.worst_stall(4),
                (Op::Transfer(transfer), Place::Likely(_)) => Region::ALL
                    .into_iter()
                    .fold(0, |worst, region| worst.max(access(transfer, region))),
                (Op::Transfer(transfer), Place::Stack) => access(transfer, Region::Iwram),
                (Op::Transfer(transfer), Place::Fixed(region, _)) => access(transfer, region),
                (Op::Transfer(transfer), Place::Literal(_)) => access(transfer, Region::Rom),
                _ => 0,
            }
    }
}
