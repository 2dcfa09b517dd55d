//! Prints the address table for a symbol file: `cargo run --example address_table GAME.sym`.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("give the path of a symbol file")?;
    print!("{}", gba_core::games::gen3::address_table(&std::fs::read_to_string(path)?)?);
    Ok(())
}
