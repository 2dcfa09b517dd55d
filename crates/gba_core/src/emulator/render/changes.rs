//! When each part of video memory last changed, so that a line which shows none is left alone.

use std::ops::Range;

use crate::emulator::HEIGHT;

/// One ends whenever lines are drawn after a change.
pub type Era = u16;

/// `struct Changes` in `shim/machine.h`.
#[repr(C)]
pub struct Changes {
    current: Era,
    pub any: Era,
    pub palette: Era,
    /// For each 32 bytes, which is a tile.
    pub vram: [Era; 0x18000 / 32],
    /// The latest change that each line is known to show.
    pub drawn: [Era; HEIGHT],
    /// The eras have begun again, so that none which was noted means anything.
    pub restarted: bool,
}

impl Changes {
    #[inline(always)]
    pub fn latest(&self, blocks: Range<usize>) -> Era {
        self.vram[blocks].iter().copied().fold(0, Era::max)
    }
}
