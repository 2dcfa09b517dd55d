//! Every shortcut that is meant to be invisible, against mGBA's own code, on seeded random programs.

mod arm;
mod cache;
mod drawing;
mod hardware;
mod instructions;
mod program;
