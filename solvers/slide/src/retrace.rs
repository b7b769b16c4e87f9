//! Descents that aim at the goal itself, for boards that are a short scramble from it.
//!
//! A scramble leaves a trail of tiles that are a cell or two from home. A descent follows it back,
//! but where the trail crosses itself it may take the wrong turn and leave a loop behind.

use solverd_api::{Budget, Stop};

use crate::puzzle::Puzzle;
use crate::search::descent::{self, descend};
use crate::search::strain::USUAL_WEIGHT;
use crate::{Board, Move};

/// At the least effort. Many narrow attempts find more than a few wide ones.
pub const WIDTH: usize = 200;
/// What a tile's weight gains each time that it is left out of place.
const BLAME: u16 = 3;
/// About what finishing costs, for each move of the estimate where an attempt stalls.
const MOVES_PER_LEFTOVER: usize = 10;

/// The lengths of the stretches that are solved anew, one pass for each.
const SPANS: [usize; 3] = [50, 70, 90];
/// The boards that all the passes visit, at the least effort.
const TIGHTENING_WORK: usize = 300_000;
const LEAST_TIGHTENING_WIDTH: usize = 24;

/// A solution, or else the most promising start of one. A trail that can't be followed from one
/// end often can be from the other, and peeling is far longer, so it takes up to four times `work`.
pub fn follow(
    puzzle: &Puzzle,
    width: usize,
    work: usize,
    budget: &Budget,
) -> Result<Vec<Move>, Stop> {
    let (moves, is_solution) = attempts(puzzle, width, work, budget)?;
    if !is_solution && let (back, true) = attempts(&puzzle.inverse(), width, work, budget)? {
        return Ok(back.into_iter().rev().map(Move::opposite).collect());
    }
    Ok(moves)
}

/// Descends again and again, each time with more weight on the tiles that the last left behind.
/// Gives the best moves, and whether they are a solution.
fn attempts(
    puzzle: &Puzzle,
    mut width: usize,
    work: usize,
    budget: &Budget,
) -> Result<(Vec<Move>, bool), Stop> {
    let mut weights = vec![USUAL_WEIGHT; puzzle.homes.len()];
    let (mut limit, mut spent, mut allowed) = (2 * descent::layers(puzzle), 0, 2 * work);
    // Solutions rank before all starts.
    let (mut best_rank, mut best) = ((true, usize::MAX), Vec::new());
    while spent < allowed {
        let by_cell: Vec<u16> = puzzle.homes.iter().map(|&at| weights[usize::from(at)]).collect();
        let descent = descend(puzzle, &by_cell, width, limit, budget)?;
        let (mut reached, length) = (puzzle.clone(), descent.moves.len());
        descent.moves.iter().for_each(|&step| reached.slide(step));
        for (&home, _) in reached.homes.iter().zip(0..).filter(|&(&home, cell)| home != cell) {
            let weight = &mut weights[usize::from(home)];
            *weight = (*weight + BLAME).min(16 * USUAL_WEIGHT);
        }
        let leftover = reached.tiles().linear_conflict();
        let rank = (leftover > 0, length + MOVES_PER_LEFTOVER * leftover);
        if rank < best_rank {
            (best_rank, best) = (rank, descent.moves);
        }
        if leftover == 0 {
            (limit, allowed) = (length.saturating_sub(2), work / 2);
        }
        (spent, width) = (spent + descent.work, width + width / 16);
    }
    Ok((best, !best_rank.0))
}

/// Shortens a solution by solving its stretches anew, each as a short scramble of where it ends.
/// A long solution stays as it is, since there the gain is small beside the time.
pub fn tightened(
    mut moves: Vec<Move>,
    goal: &Board,
    effort: usize,
    budget: &Budget,
) -> Result<Vec<Move>, Stop> {
    let width = effort * TIGHTENING_WORK / (2 * SPANS.len() * moves.len().max(WIDTH));
    if width < LEAST_TIGHTENING_WIDTH {
        return Ok(moves);
    }
    let (shape, weights) = (goal.shape(), vec![USUAL_WEIGHT; goal.tiles().len()]);
    for span in SPANS {
        let (mut end, mut blank) = (moves.len(), goal.blank());
        while end > 0 {
            let (start, mut stretch) = (end.saturating_sub(span), Puzzle::solved(shape, blank));
            moves[start..end].iter().rev().for_each(|step| stretch.slide(step.opposite()));
            let descent =
                descend(&stretch, &weights, width, (end - start).saturating_sub(2), budget)?;
            if descent.is_solution {
                let length = descent.moves.len();
                moves.splice(start..end, descent.moves);
                end = start + length;
            } else {
                // The stretches overlap by half.
                let next = if start == 0 { 0 } else { end - span / 2 };
                let stride = |step: &Move| shape.strides()[step.opposite() as usize];
                blank = blank.wrapping_add_signed(moves[next..end].iter().map(stride).sum());
                end = next;
            }
        }
    }
    Ok(moves)
}
