//! Questions that need only a board's distance from its goal.

use solverd_api::Budget;

use crate::proof::{Outcome, Proof};
use crate::puzzle::Puzzle;
use crate::{Board, Eight, Mode, Move, Slide, Solution};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Distance {
    Exactly(usize),
    AtLeast(usize),
    Unsolvable,
}

impl Slide {
    /// Searches until it knows the distance, or that it isn't `below` a number, or until the mode
    /// or the budget allows no more.
    pub fn distance(
        &self,
        board: &Board,
        goal: &Board,
        below: usize,
        mode: Mode,
        budget: &Budget,
    ) -> Distance {
        if !board.can_reach(goal) {
            return Distance::Unsolvable;
        }
        if board.shape() == Eight::SHAPE
            && let Ok(solution) = self.solve_solvable(board, goal, mode, budget)
        {
            return Distance::Exactly(solution.bound);
        }
        let puzzle = Puzzle::new(board, goal);
        let shelf = self.library.shelf(puzzle.frame());
        shelf.iter().for_each(|shelf| shelf.anticipate());
        let mut proof = Proof::new(&puzzle, shelf.as_deref());
        while proof.bound < below {
            match proof.advance(mode.most_nodes(&puzzle), budget) {
                Ok(Outcome::Found(moves)) => return Distance::Exactly(moves.len()),
                Ok(Outcome::Advanced) => {}
                Ok(Outcome::TooHard) | Err(_) => break,
            }
        }
        Distance::AtLeast(proof.bound)
    }

    /// Every first move of a shortest solution, given one. `None` if that can't be settled.
    pub fn best_moves(
        &self,
        board: &Board,
        goal: &Board,
        known: &Solution,
        mode: Mode,
        budget: &Budget,
    ) -> Option<Vec<Move>> {
        let distance = known.is_optimal().then_some(known.bound)?;
        let mut best = Vec::new();
        for (step, next) in board.neighbours() {
            if known.moves.first() == Some(&step)
                || self.is_nearer(&next, goal, distance, mode, budget)?
            {
                best.push(step);
            }
        }
        Some(best)
    }

    /// For a board one move from one at `distance`, which is thus a move nearer or farther.
    pub(crate) fn is_nearer(
        &self,
        board: &Board,
        goal: &Board,
        distance: usize,
        mode: Mode,
        budget: &Budget,
    ) -> Option<bool> {
        match self.distance(board, goal, distance, mode, budget) {
            Distance::Exactly(found) => Some(found < distance),
            Distance::AtLeast(bound) if bound >= distance => Some(false),
            _ => None,
        }
    }
}
