//! What one episode has discovered, and a reading of its game as numbers.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::games::Game;
use crate::games::hidden::{PARTY_SLOTS, Tally};
use crate::games::map::Player;
use crate::memory::Memory;

/// Map, x, y, facing, battle, badges, events and tiles; each member's level, then its health; and
/// the tiles, events, levels and badges that are new. python/clankie/gym/readings.py names them.
pub type Reading = [i64; 8 + 2 * PARTY_SLOTS + 4];
const UNKNOWN: i64 = -1;

#[derive(Default, Deserialize, Serialize)]
pub struct Discoveries {
    tiles: FxHashSet<(u16, i32, i32)>,
    /// `None` until the game can be read: what it holds by then is not the episode's doing.
    best: Option<Best>,
}

/// High-water marks, so that nothing pays twice by being lost and won again.
#[derive(Default, Deserialize, Serialize)]
struct Best {
    flags: Vec<u8>,
    levels: i64,
    badges: i64,
}

impl Best {
    /// The new events, levels and badges.
    fn raise(&mut self, tally: &Tally) -> [i64; 3] {
        self.flags.resize(tally.flags.len(), 0);
        let mut events = 0;
        if self.flags != tally.flags {
            for (known, now) in self.flags.iter_mut().zip(tally.flags) {
                events += (now & !*known).count_ones();
                *known |= now;
            }
        }
        let lift = |best: &mut i64, now: i64| {
            let gain = (now - *best).max(0);
            *best += gain;
            gain
        };
        let levels = tally.levels.into_iter().map(i64::from).sum();
        [events.into(), lift(&mut self.levels, levels), lift(&mut self.badges, tally.badges.into())]
    }
}

impl Discoveries {
    /// Fills `reading`, and gives the player if they are on a map.
    pub fn note(&mut self, game: &dyn Game, m: &Memory, reading: &mut Reading) -> Option<Player> {
        let (state, gains) = reading.split_last_chunk_mut::<4>().expect("a reading has gains");
        state.fill(UNKNOWN);
        gains.fill(0);
        state[7] = self.tiles.len() as i64;
        // Half-updated memory can pair a new map with an old tile.
        (!game.lagging(m)).then_some(())?;
        let (tally, player) = (game.tally(m)?, game.player(m));
        let events: u32 = tally.flags.iter().map(|byte| byte.count_ones()).sum();
        state[4..7].copy_from_slice(&[tally.in_battle.into(), tally.badges.into(), events.into()]);
        for (out, value) in state[8..].iter_mut().zip(tally.levels.iter().chain(&tally.health)) {
            *out = (*value).into();
        }
        if let Some(Player { map, at, facing, .. }) = player {
            state[..4].copy_from_slice(&[map.0.into(), at.x.into(), at.y.into(), facing as i64]);
        }
        match &mut self.best {
            // Off the map, the party may hold a lesson's or a partner's Pokémon.
            Some(best) if player.is_some() => gains[1..].copy_from_slice(&best.raise(&tally)),
            Some(_) => {}
            None => _ = self.best.insert(Best::default()).raise(&tally),
        }
        if let Some(Player { map, at, .. }) = player {
            gains[0] = (self.tiles.insert((map.0, at.x, at.y)) && self.tiles.len() > 1).into();
            state[7] = self.tiles.len() as i64;
        }
        player
    }

    /// Marks the tiles that have been stood on, in a square of this side around the player.
    pub fn mask(&self, player: Player, side: usize, out: &mut [u8]) {
        let (left, top) = (player.at.x - side as i32 / 2, player.at.y - side as i32 / 2);
        for (y, row) in (top..).zip(out.chunks_mut(side)) {
            for (x, cell) in (left..).zip(row) {
                *cell = self.tiles.contains(&(player.map.0, x, y)).into();
            }
        }
    }
}
