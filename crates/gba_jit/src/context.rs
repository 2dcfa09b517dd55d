//! The memory that native code shares with the emulator's shim.
//!
//! The emulator's build script includes this file, so it stands alone.

pub const EWRAM_SIZE: usize = 0x40000;
pub const IWRAM_SIZE: usize = 0x8000;
pub const STALL_ROWS: usize = 18;
pub const STALL_COLUMNS: usize = 136;

macro_rules! shared {
    ($($(#[$doc:meta])* $name:ident: $type:ty,)*) => {
        /// All of an emulator that native code touches.
        #[repr(C)]
        pub struct Context {
            $($(#[$doc])* pub(crate) $name: $type,)*
            /// The shim's context ends here, and mGBA's registers follow it.
            pub(crate) registers: [u32; 16],
        }

        impl Context {
            /// The name, offset and size of each field, which the shim's are asserted against.
            pub const LAYOUT: &[(&str, usize, usize)] =
                &[$((stringify!($name), std::mem::offset_of!(Self, $name), size_of::<$type>()),)*];
            pub const REGISTERS: usize = std::mem::offset_of!(Self, registers);
        }
    };
}

shared! {
    ewram: [u8; EWRAM_SIZE],
    iwram: [u8; IWRAM_SIZE],
    /// What a wait adds to `overrun`, by its length and by how far ahead the prefetcher is.
    stall_cycles: [[i32; STALL_COLUMNS]; STALL_ROWS],
    /// What it adds to `prefetched`.
    stall_advance: [[i32; STALL_COLUMNS]; STALL_ROWS],
    rom: usize,
    code: usize,
    /// Runs one instruction in mGBA, and says whether native code may carry on.
    interpret: usize,
    /// For ARM code: the two words fetched.
    pipeline: [u32; 2],
    /// For ARM code: mGBA's `shifterCarryOut`.
    shifter_carry: u64,
    /// Cycles past the next event, so negative while there is time.
    overrun: i32,
    /// How many instructions beyond the next the cartridge's prefetcher holds.
    prefetched: i32,
    /// A value with the sign and zeroness of the N and Z flags.
    result: i32,
    carry: u8,
    overflow: u8,
    padding: [u8; 2],
}
