//! A short solution of a puzzle that is too large for tables: a descent brings the tiles near
//! home, and whenever it stalls a row is peeled, until tables can finish.

use solverd_api::{Budget, Stop};

use crate::library::Library;
use crate::puzzle::Puzzle;
use crate::search::descent::{self, descend};
use crate::search::strain::USUAL_WEIGHT;
use crate::search::{Root, peel};
use crate::{Move, quick, retrace};

/// The boards that the descents visit at the least effort: about a tenth of a second's worth.
const WORK: usize = 800_000;
/// A narrower descent gets nowhere.
const LEAST_WIDTH: usize = 4;
/// To get that width, a very large board may take so many times the work.
const MOST_OVERTIME: usize = 8;
/// For the last rows and columns, which have tables.
const CORE_ROWS: usize = 5;
const CORE_WIDTH: usize = 2000;

/// Time grows with `effort`, from 1. `None` if that is too little for a board of this size.
pub fn solve(
    library: &Library,
    puzzle: &Puzzle,
    effort: usize,
    budget: &Budget,
) -> Result<Option<Vec<Move>>, Stop> {
    let (mut puzzle, mut solution) = (puzzle.clone(), Vec::new());
    let (work, layers) = (effort * WORK, descent::layers(&puzzle));
    if layers * LEAST_WIDTH > work * MOST_OVERTIME {
        return Ok(None);
    }
    let _memory = budget.reserve(quick::most_moves(puzzle.shape))?;
    let (mut width, mut stalled_at) = ((work / layers).max(LEAST_WIDTH), None);
    if puzzle.tiles().is_lightly_scrambled() {
        width = width.min(effort * retrace::WIDTH);
        let moves = retrace::follow(&puzzle, width, work, budget)?;
        puzzle.play(moves, &mut solution);
        stalled_at = Some(solution.len());
    }
    while puzzle.shape.rows > CORE_ROWS && !puzzle.is_solved() {
        // If peeling moved nothing, the descent would only stall again where it is.
        if stalled_at != Some(solution.len()) {
            let weights = vec![USUAL_WEIGHT; puzzle.homes.len()];
            let moves = descend(&puzzle, &weights, width, 2 * layers, budget)?.moves;
            puzzle.play(moves, &mut solution);
        }
        stalled_at = Some(solution.len());
        puzzle = peel::bottom_row(puzzle, &mut solution, budget)?;
    }
    let mut rest = quick::peeled(&puzzle, budget)?;
    let shelf = library.shelf(puzzle.frame()).filter(|_| !rest.is_empty());
    if let Some(guide) = shelf.as_ref().map(|shelf| shelf.guide(0, budget)).transpose()?.flatten() {
        rest = quick::beamed(&Root::new(guide, &puzzle), effort * CORE_WIDTH, rest.len(), budget)?
            .unwrap_or(rest);
    }
    solution.extend(rest);
    Ok(Some(solution))
}
