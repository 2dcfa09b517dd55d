//! A read-only view of the console's address space.

/// The memory regions at one instant. No read has a side effect, and none can panic: an
/// address outside every region reads as zero, so decoders check pointers with [`Self::pointer`].
#[derive(Clone, Copy, Default)]
pub struct Memory<'a> {
    pub ewram: &'a [u8],
    pub iwram: &'a [u8],
    /// The I/O registers as last written, write-only ones included.
    pub io: &'a [u8],
    pub palette: &'a [u8],
    pub vram: &'a [u8],
    pub oam: &'a [u8],
    pub rom: &'a [u8],
}

impl<'a> Memory<'a> {
    /// Everything from `address` to the end of its region.
    pub fn tail(&self, address: u32) -> &'a [u8] {
        let (region, mask) = match address >> 24 {
            2 => (self.ewram, 0x00FF_FFFF),
            3 => (self.iwram, 0x00FF_FFFF),
            4 => (self.io, 0x00FF_FFFF),
            5 => (self.palette, 0x00FF_FFFF),
            6 => (self.vram, 0x00FF_FFFF),
            7 => (self.oam, 0x00FF_FFFF),
            8 | 9 => (self.rom, 0x01FF_FFFF),
            _ => return &[],
        };
        region.get((address & mask) as usize..).unwrap_or_default()
    }

    pub fn bytes(&self, address: u32, length: usize) -> Option<&'a [u8]> {
        self.tail(address).get(..length)
    }

    fn array<const N: usize>(&self, address: u32) -> [u8; N] {
        self.tail(address).first_chunk().copied().unwrap_or([0; N])
    }

    pub fn u8(&self, address: u32) -> u8 {
        u8::from_le_bytes(self.array(address))
    }

    pub fn u16(&self, address: u32) -> u16 {
        u16::from_le_bytes(self.array(address))
    }

    pub fn i16(&self, address: u32) -> i16 {
        i16::from_le_bytes(self.array(address))
    }

    pub fn u32(&self, address: u32) -> u32 {
        u32::from_le_bytes(self.array(address))
    }

    /// The pointer stored at `address`, if it points into a region.
    pub fn pointer(&self, address: u32) -> Option<u32> {
        let target = self.u32(address);
        (!self.tail(target).is_empty()).then_some(target)
    }
}
