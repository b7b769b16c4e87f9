//! First solutions, which come soon and without a proof.

use solverd_api::{Budget, Stop};

use crate::library::unless_short_of_memory;
use crate::puzzle::Puzzle;
use crate::search::{Root, beam, peel};
use crate::{Move, Shape};

/// No board needs more. Peeling fetches the blank at one move a cell and then the tile at five,
/// with a few more for turns and for the last two of a row.
pub fn most_moves(shape: Shape) -> usize {
    shape.cells() * (6 * (shape.rows + shape.cols) + 20)
}

/// A solution by peeling alone.
pub fn peeled(puzzle: &Puzzle, budget: &Budget) -> Result<Vec<Move>, Stop> {
    let _memory = budget.reserve(most_moves(puzzle.shape))?;
    let mut solution = Vec::new();
    peel::all(puzzle.clone(), &mut solution, budget)?;
    Ok(solution)
}

/// A solution shorter than `to_beat`, from a beam on the root's tables.
pub fn beamed(
    root: &Root<'_>,
    width: usize,
    to_beat: usize,
    budget: &Budget,
) -> Result<Option<Vec<Move>>, Stop> {
    let found =
        unless_short_of_memory(beam::solve(root, width, to_beat.saturating_sub(2), budget))?;
    Ok(found.flatten().map(|moves| root.puzzle.outward(moves)))
}
