//! Runs one of the game's own functions on a private copy of memory, which leaves the game as it is.

use std::hash::Hasher;

use armv4t_emu::{Cpu, Mode, reg};
use rustc_hash::{FxHashMap, FxHasher};

use super::roles::{Role, Roles};
use crate::memory::Memory;

/// The stack and the return address lie where the console has nothing.
const STACK_TOP: u32 = 0x0F01_0000;
const RETURN: u32 = 0x0F10_0000;
const CARTRIDGE: std::ops::Range<u32> = 0x0800_0000..0x0A00_0000;
/// `CPSR` for Thumb code in user mode.
const THUMB: u32 = 0x30;
const SWI: u16 = 0xDF;
/// Many times what a screen does in a frame, its drawing aside.
const MOST_STEPS: u32 = 20_000;

pub struct DryRun<'a> {
    memory: Memory<'a>,
    roles: &'a Roles,
    /// The words that differ from `memory`.
    words: FxHashMap<u32, u32>,
    writes: FxHasher,
    watched: std::ops::Range<u32>,
    /// The words of `memory` that it read, other than the cartridge's.
    pub inputs: Vec<(u32, u32)>,
    /// The function read an address that is watched.
    pub looked: bool,
    /// The last of the standard input routines that it called.
    pub routine: Option<Role>,
}

impl<'a> DryRun<'a> {
    pub fn new(memory: Memory<'a>, roles: &'a Roles) -> Self {
        let (words, writes) = (FxHashMap::default(), FxHasher::default());
        Self {
            memory,
            roles,
            words,
            writes,
            watched: 0..0,
            inputs: Vec::new(),
            looked: false,
            routine: None,
        }
    }

    /// Gives the function these halfwords at `address`, and notes whether it reads them.
    pub fn suppose(&mut self, address: u32, values: &[u16]) {
        for (at, &value) in (address..).step_by(2).zip(values) {
            self.store(at, value.into(), 0xFFFF);
        }
        self.watched = address..address + 2 * values.len() as u32;
    }

    /// A digest of all that the function wrote. `None` if it does not return soon, or leaves the
    /// cartridge's Thumb code.
    pub fn call(&mut self, function: u32, arguments: &[u32]) -> Option<u64> {
        if function & 1 == 0 || self.memory.u16(function & !1) == 0 {
            return None;
        }
        let mut cpu = Cpu::new();
        let start = [(reg::CPSR, THUMB), (reg::SP, STACK_TOP), (reg::LR, RETURN | 1)];
        for (register, value) in start.into_iter().chain((0..).zip(arguments.iter().copied())) {
            cpu.reg_set(Mode::User, register, value);
        }
        let (mut pc, mut straight_on) = (function & !1, 0);
        for _ in 0..MOST_STEPS {
            if pc == RETURN {
                return Some(self.writes.finish());
            }
            if !CARTRIDGE.contains(&pc) || !cpu.thumb_mode() {
                return None;
            }
            let role = if pc == straight_on { None } else { self.roles.of(pc).first() };
            straight_on = pc + 2;
            pc = match role {
                Some(Role::Draws) => {
                    cpu.reg_set(Mode::User, 0, 0);
                    cpu.reg_get(Mode::User, reg::LR) & !1
                }
                // The BIOS only copies and calculates.
                _ if self.memory.u16(pc) >> 8 == SWI => straight_on,
                _ => {
                    if let Some(&routine @ (Role::ReadsMenu | Role::ReadsList)) = role {
                        self.routine = Some(routine);
                    }
                    cpu.reg_set(Mode::User, reg::PC, pc);
                    cpu.step(self).then(|| cpu.reg_get(Mode::User, reg::PC))?
                }
            };
        }
        None
    }

    /// The bytes that the function has left at `address`.
    pub fn bytes(&self, address: u32, length: u32) -> Vec<u8> {
        (address..address + length).map(|at| self.load(at) as u8).collect()
    }

    fn load(&self, address: u32) -> u32 {
        let place = address & !3;
        self.words.get(&place).copied().unwrap_or_else(|| self.memory.u32(place))
            >> (address % 4 * 8)
    }

    fn read(&mut self, address: u32) -> u32 {
        self.looked |= self.watched.contains(&address);
        let place = address & !3;
        let word = self.words.get(&place).copied().unwrap_or_else(|| {
            let word = self.memory.u32(place);
            self.inputs.extend((place < CARTRIDGE.start).then_some((place, word)));
            word
        });
        word >> (address % 4 * 8)
    }

    fn store(&mut self, address: u32, value: u32, mask: u32) {
        let (place, shift) = (address & !3, address % 4 * 8);
        let word = self.words.entry(place).or_insert_with(|| {
            let word = self.memory.u32(place);
            self.inputs.extend((mask != u32::MAX).then_some((place, word)));
            word
        });
        *word = *word & !(mask << shift) | value << shift;
    }

    fn write(&mut self, address: u32, value: u32, mask: u32) {
        if address >> 24 != STACK_TOP >> 24 {
            self.writes.write_u64(u64::from(address) << 32 | u64::from(value));
        }
        self.store(address, value, mask);
    }
}

impl armv4t_emu::Memory for DryRun<'_> {
    fn r8(&mut self, address: u32) -> u8 {
        self.read(address) as u8
    }

    fn r16(&mut self, address: u32) -> u16 {
        self.read(address) as u16
    }

    fn r32(&mut self, address: u32) -> u32 {
        self.read(address)
    }

    fn x16(&mut self, address: u32) -> u16 {
        self.memory.u16(address)
    }

    fn w8(&mut self, address: u32, value: u8) {
        self.write(address, value.into(), 0xFF);
    }

    fn w16(&mut self, address: u32, value: u16) {
        self.write(address, value.into(), 0xFFFF);
    }

    fn w32(&mut self, address: u32, value: u32) {
        self.write(address, value, u32::MAX);
    }
}
