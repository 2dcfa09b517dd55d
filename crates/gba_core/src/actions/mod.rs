//! Composite actions, generic over the game. Every per-frame loop is here.

pub mod catalogue;
pub mod report;
