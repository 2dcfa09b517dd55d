//! What can go wrong, in words for the user.

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("not a Game Boy Advance cartridge: {0}")]
    Cartridge(String),
    #[error("not a usable state: {0}")]
    State(String),
    #[error("not a usable save file: {0}")]
    Save(String),
    #[error("{length} bytes at {address:#010x} do not lie within one {kind} memory region")]
    Address { address: u32, length: usize, kind: &'static str },
    #[error("the system refused memory for the emulator: {0}")]
    Host(#[from] std::io::Error),
}

impl Error {
    pub(super) fn state(cause: impl Into<String>) -> Self {
        Self::State(cause.into())
    }
}

pub type Result<T> = std::result::Result<T, Error>;
