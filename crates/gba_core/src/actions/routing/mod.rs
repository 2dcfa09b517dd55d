//! Getting about: what was learnt of the world, planning a route through it, and walking that.

mod boulders;
mod chart;
mod goal;
mod memory;
mod obstacles;
mod places;
mod search;
#[cfg(test)]
mod tests;
mod trips;
mod using;
mod walking;

pub use chart::Chart;
pub use memory::RouteMemory;
pub use trips::{Trip, chart};
