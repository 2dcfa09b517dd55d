//! Composite actions, generic over the game. Every per-frame loop is here.

pub mod catalogue;
mod choosing;
mod driver;
mod orders;
mod pad;
mod reading;
pub mod report;
mod route;
mod script;
mod session;
mod trips;
mod typing;
mod walking;

pub use pad::Seeder;
pub use session::Session;
