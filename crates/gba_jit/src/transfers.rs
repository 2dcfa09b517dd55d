//! Code for loads and stores.

use crate::asm::{ECX, ESI, Host, RBP, Site, Stream, When, field, host, low, x64};
use crate::block::{Account, Block};
use crate::plan::{Place, Region, Rom};
use crate::thumb::{Operand, PC, Transfer, Width};

/// Moves `$transfer`'s one register to or from the memory operand `$at`.
macro_rules! move_one {
    ($code:expr, $transfer:expr, $register:expr, $at:tt) => {
        match ($transfer.load, $transfer.width, $transfer.signed) {
            (true, Width::Byte, false) => x64!($code; movzx Rd($register), BYTE $at),
            (true, Width::Byte, true) => x64!($code; movsx Rd($register), BYTE $at),
            (true, Width::Half, false) => x64!($code; movzx Rd($register), WORD $at),
            (true, Width::Half, true) => x64!($code; movsx Rd($register), WORD $at),
            (true, Width::Word | Width::Words, _) => x64!($code; mov Rd($register), $at),
            (false, Width::Byte, _) => x64!($code; mov $at, Rb($register)),
            (false, Width::Half, _) => x64!($code; mov $at, Rw($register)),
            (false, Width::Word | Width::Words, _) => x64!($code; mov $at, Rd($register)),
        }
    };
}
pub(crate) use move_one;

impl Block<'_> {
    /// `before` is the account without this instruction's fetch.
    pub fn transfer(&mut self, transfer: &Transfer, place: Place, before: Account) {
        let first = transfer.list.trailing_zeros() as u8;
        match place {
            Place::Literal(value) => {
                self.hot.read(low(first), Operand::Constant(value));
                count(&mut self.hot, &mut self.account, transfer, Region::Rom);
            }
            Place::Fixed(region, offset) => {
                let at = displacement(region) + offset as i32;
                move_one!(self.hot, transfer, low(first), [rbp + at]);
                count(&mut self.hot, &mut self.account, transfer, region);
            }
            Place::Stack => self.on_stack(transfer, before),
            Place::Likely(region) => self.anywhere(transfer, region, before),
        }
    }

    fn on_stack(&mut self, transfer: &Transfer, before: Account) {
        let miss = guard(&mut self.hot, self.rom, transfer, Region::Iwram);
        self.hot.aim(miss, self.cold.here());
        self.stop(before);
        if transfer.jumps() {
            let at = displacement(Region::Iwram) + transfer.size() as i32 - 4;
            x64!(self.hot; mov ecx, [rbp + rax * 4 + at]);
            self.require_rom(ECX, false, before);
        }
        access(&mut self.hot, transfer, Region::Iwram);
        count(&mut self.hot, &mut self.account, transfer, Region::Iwram);
        if transfer.jumps() {
            self.dispatch();
        }
    }

    /// Tries the likely region in line, then the others aside, and last the interpreter.
    fn anywhere(&mut self, transfer: &Transfer, likely: Region, before: Account) {
        let (rom, start) = (self.rom, self.account);
        let attempt = |code: &mut Stream, region| {
            let mut account = start;
            let miss = guard(code, rom, transfer, region);
            access(code, transfer, region);
            count(code, &mut account, transfer, region);
            account.hold_prefetcher(code);
            (miss, account)
        };
        let (miss, account) = attempt(&mut self.hot, likely);
        self.account = account;
        self.hot.aim(miss, self.cold.here());
        for region in Region::ALL {
            if region != likely && region.serves(transfer) {
                let (miss, account) = attempt(&mut self.cold, region);
                self.cold.add(ESI, account.cycles - self.account.cycles);
                self.cold.jump(self.hot.here());
                self.cold.aim(miss, self.cold.here());
            }
        }
        self.interpret_aside(before);
    }
}

/// From `rbp` for work RAM, and from the image for ROM.
pub fn displacement(region: Region) -> i32 {
    match region {
        Region::Ewram => field!(ewram),
        Region::Iwram => field!(iwram),
        Region::Rom => 0,
    }
}

/// Puts the offset in `region` in `eax`, in words for a list. The jump that it returns is taken
/// unless the transfer is aligned and wholly there.
fn guard(code: &mut Stream, rom: Rom, transfer: &Transfer, region: Region) -> Site {
    let (start, size) = region.span(rom);
    let base = code.hold(transfer.base, ECX);
    match transfer.offset {
        Operand::Constant(offset) => {
            x64!(code; lea eax, [Rq(base) + offset.wrapping_sub(start) as i32]);
        }
        Operand::Reg(offset) => x64!(code; lea eax, [Rq(base) + Rq(low(offset)) - start as i32]),
    }
    if transfer.width == Width::Words {
        // Rotating turns a misaligned offset into a huge one.
        x64!(code; ror eax, 2 ; cmp eax, ((size - transfer.size()) / 4) as i32);
        code.jump_if(When::ABOVE, 0)
    } else {
        x64!(code; test eax, !(size - transfer.size()) as i32);
        code.jump_if(When::NOT_ZERO, 0)
    }
}

fn access(code: &mut Stream, transfer: &Transfer, region: Region) {
    let base: Host = if region == Region::Rom { ECX } else { RBP };
    if region == Region::Rom {
        x64!(code; mov rcx, [BYTE rbp + field!(rom) as i8]);
    }
    let places = (displacement(region)..).step_by(4);
    for (register, at) in transfer.registers().filter(|&register| register != PC).zip(places) {
        if transfer.width == Width::Words {
            // The only high register that gets here is a pushed link register.
            let register = code.hold(Operand::Reg(register), ECX);
            move_one!(code, transfer, register, [Rq(base) + rax * 4 + at]);
        } else {
            move_one!(code, transfer, low(register), [Rq(base) + rax + at]);
        }
    }
    if let Some((base, step)) = transfer.write_back() {
        code.add(host(base).expect("a base is a low register or the stack pointer"), step as i32);
    }
}

fn count(code: &mut Stream, account: &mut Account, transfer: &Transfer, region: Region) {
    let wait = account.timing.wait(transfer, region);
    if region == Region::Rom {
        account.cycles += wait + account.timing.restart();
    } else {
        account.stall(code, wait);
    }
}
