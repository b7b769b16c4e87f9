//! Scrambles, for the tests and for the benchmark.

use super::{Board, Rng};

/// A walk that never undoes its last move.
pub fn walked(goal: &Board, moves: usize, rng: &mut Rng) -> Board {
    let (mut board, mut undo) = (goal.clone(), None);
    for _ in 0..moves {
        let onward: Vec<_> = board.neighbours().filter(|&(step, _)| Some(step) != undo).collect();
        let (step, next) = rng.choice(onward).unwrap();
        (board, undo) = (next, Some(step.opposite()));
    }
    board
}
