//! Decoding, planning and cycle counts. It knows no host, and writes code through [`Backend`].
//!
//! [`Backend`]: crate::backend::Backend

mod account;
pub mod arm;
pub mod block;
pub mod plan;
pub mod stretch;
pub mod thumb;
pub mod timing;
