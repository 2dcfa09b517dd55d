//! Composite actions, generic over the game. Every per-frame loop is here.

pub mod catalogue;
mod choosing;
mod composing;
mod driver;
mod errands;
mod orders;
mod pad;
mod reading;
pub mod report;
mod routing;
mod script;
mod session;
mod typing;

pub use pad::Seeder;
pub use session::Session;
