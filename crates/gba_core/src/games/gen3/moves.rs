//! Moves: their data, the type chart, and the discs that teach them.

use super::Snapshot;
use crate::games::ids::Kind;
use crate::games::team::Move;

/// `ITEM_TM01`, and the number of TMs and HMs.
const FIRST_DISC: u16 = 289;
const DISCS: u16 = 58;
/// More rows than the type chart has, and the mark of its end.
const LONGEST_CHART: u32 = 256;
const CHART_END: u8 = 0xFF;

impl Snapshot<'_> {
    /// `pp` has a byte for each move, and `pp_ups` two bits.
    pub fn moves(&self, ids: [u16; 4], pp: u32, pp_ups: u8) -> Vec<Move> {
        let known = ids.into_iter().enumerate().filter(|&(_, id)| id != 0);
        known
            .map(|(slot, id)| self.move_view(id, pp.to_le_bytes()[slot], pp_ups >> (2 * slot) & 3))
            .collect()
    }

    pub fn move_view(&self, move_id: u16, pp: u8, pp_ups: u8) -> Move {
        let data = self.move_data(move_id);
        let base = u32::from(self.m.u8(data + 4));
        let name = self.name(self.at.move_names + 13 * u32::from(move_id), 13);
        Move {
            move_id,
            id: self.id(Kind::Move, move_id, &name),
            name,
            type_id: self.type_id(self.m.u8(data + 2)),
            r#type: self.type_name(self.m.u8(data + 2)),
            power: self.m.u8(data + 1),
            pp,
            max_pp: (base + base * u32::from(pp_ups) / 5) as u8,
            accuracy: Some(self.m.u8(data + 3)),
            effect: Kind::Effect.id(self.m.u8(data).into()),
            matchups: None,
        }
    }

    /// A move as it is when just learned.
    pub fn new_move(&self, move_id: u16) -> Move {
        self.move_view(move_id, self.m.u8(self.move_data(move_id) + 4), 0)
    }

    fn move_data(&self, move_id: u16) -> u32 {
        self.at.moves + 12 * u32::from(move_id)
    }

    /// The type chart's factor for a move against the two types at `types`.
    pub fn matchup(&self, move_id: u16, types: u32) -> Option<f32> {
        let attacking = self.m.u8(self.move_data(move_id) + 2);
        let defending = [self.m.u8(types), self.m.u8(types + 1)];
        let rows =
            (0..LONGEST_CHART).map_while(|row| self.m.bytes(self.at.type_chart + 3 * row, 3));
        let factors = rows
            .take_while(|row| row[0] != CHART_END)
            .filter(|row| row[0] == attacking && defending.contains(&row[1]))
            .map(|row| f32::from(row[2]) / 10.0);
        (self.at.type_chart != 0).then(|| factors.product())
    }

    /// What a TM or HM teaches, and the slots of the party that can learn it.
    pub fn lesson(&self, item: u16, party: &[(usize, u16)]) -> Option<(Move, Vec<usize>)> {
        let disc = item.checked_sub(FIRST_DISC).filter(|&disc| disc < DISCS).map(u32::from)?;
        let learns = |species: u16| {
            self.m.u8(self.at.disc_learners + 8 * u32::from(species) + disc / 8) >> (disc % 8) & 1
                != 0
        };
        let learners = party.iter().filter(|member| learns(member.1)).map(|member| member.0);
        (self.at.disc_moves != 0 && self.at.disc_learners != 0)
            .then(|| (self.new_move(self.m.u16(self.at.disc_moves + 2 * disc)), learners.collect()))
    }
}
