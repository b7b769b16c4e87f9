//! Answers without the whole [`Table`](crate::Table), which is too slow to build for a few boards.

use hashbrown::HashMap;
use solverd_api::{Budget, Meter, Stop};

use crate::board::CENTRE;
use crate::moves::CellSet;
use crate::solution::Sequence;
use crate::{Board, Move, Solution};

const RADIUS: usize = 6;
/// The placings within that many moves.
const PLACINGS: usize = 14_855;
const BOARDS_PER_CHECK: u32 = 1024;

/// The answers for the placings near the centre. A search from the board finds the rest of the way.
pub struct Perimeter(HashMap<CellSet, Sequence>);

impl Perimeter {
    /// In the same order as [`Table::build`](crate::Table::build), and so with the same answers.
    pub fn build() -> Self {
        let mut known = HashMap::with_capacity(PLACINGS);
        known.insert(CENTRE, Sequence::EMPTY);
        let mut layer = vec![(CENTRE, Sequence::EMPTY)];
        for _ in 0..RADIUS {
            let before = |step: Move| {
                layer
                    .iter()
                    .map(move |&(cells, rest)| (step.undo().shift(cells), rest.preceded_by(step)))
            };
            let is_new = |&(cells, sequence): &(CellSet, Sequence)| {
                !known.contains_key(&cells) && known.insert(cells, sequence).is_none()
            };
            layer = Move::ALL.into_iter().flat_map(before).filter(is_new).collect();
        }
        Self(known)
    }

    /// As [`Table::solve`](crate::Table::solve).
    pub fn solve(&self, board: &Board, budget: &Budget) -> Result<Solution, Stop> {
        let (mut meter, mut moves) = (budget.meter(BOARDS_PER_CHECK), 0);
        loop {
            if let Some(solution) = self.enter_after(moves, board, None, &mut meter)? {
                return Ok(solution);
            }
            moves += 1;
        }
    }

    /// The first way in, in dictionary order. With the fewest moves that have one, every way in
    /// ends on the perimeter's edge, so all give solutions of one length.
    fn enter_after(
        &self,
        moves: usize,
        board: &Board,
        undo: Option<Move>,
        meter: &mut Meter<'_>,
    ) -> Result<Option<Solution>, Stop> {
        meter.tick()?;
        if moves == 0 {
            let known = |(cells, digit)| Some(Solution { sequence: *self.0.get(cells)?, digit });
            return Ok(board.places.iter().zip(1..).filter_map(known).min_by_key(|s| s.sequence));
        }
        for step in Move::ALL.into_iter().filter(|&step| Some(step) != undo) {
            let rest = self.enter_after(moves - 1, &board.moved(step), Some(step.undo()), meter)?;
            if let Some(Solution { sequence, digit }) = rest {
                return Ok(Some(Solution { sequence: sequence.preceded_by(step), digit }));
            }
        }
        Ok(None)
    }
}
