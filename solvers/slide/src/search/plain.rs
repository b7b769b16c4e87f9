//! A round of IDA* on linear conflicts. It needs no table, so it serves any size.

use solverd_api::{Budget, Stop};

use super::Round;
use crate::Move;
use crate::estimate::Line;
use crate::puzzle::Puzzle;

/// Looks for a solution of at most `limit` moves. `None` if `most_nodes` don't settle it.
pub fn round(
    puzzle: &Puzzle,
    limit: usize,
    most_nodes: u64,
    budget: &Budget,
) -> Result<Option<Round>, Stop> {
    let (mut puzzle, mut meter, mut nodes) = (puzzle.clone(), budget.meter(4096), 0);
    // The moves so far, each with the estimate before it.
    let mut path: Vec<(Move, usize)> = Vec::new();
    let (mut estimate, mut untried) = (puzzle.tiles().linear_conflict(), 0);
    while estimate > 0 {
        let Some(&step) = Move::ALL.get(untried) else {
            let Some((step, before)) = path.pop() else {
                return Ok(Some(Round { moves: None, nodes }));
            };
            puzzle.slide(step.opposite());
            (estimate, untried) = (before, step as usize + 1);
            continue;
        };
        untried += 1;
        let undoes = path.last().is_some_and(|&(last, _)| last == step.opposite());
        let Some(from) = puzzle.shape.neighbour(puzzle.blank, step).filter(|_| !undoes) else {
            continue;
        };
        nodes += 1;
        if nodes > most_nodes {
            return Ok(None);
        }
        meter.spend(puzzle.shape.rows)?;
        let after = slide(&mut puzzle, step, from, estimate);
        if path.len() + after < limit {
            path.push((step, estimate));
            (estimate, untried) = (after, 0);
        } else {
            puzzle.slide(step.opposite());
        }
    }
    Ok(Some(Round { moves: Some(path.into_iter().map(|(step, _)| step).collect()), nodes }))
}

/// Slides the tile at `from`, and gives the new estimate. Conflicts change only in the tile's
/// home line, as it enters or leaves.
pub fn slide(puzzle: &mut Puzzle, step: Move, from: usize, estimate: usize) -> usize {
    // A cell's line of the kind that the tile moves out of, and its place along it.
    let split = |cell: usize| {
        let (row, col) = puzzle.shape.place(cell);
        if step.is_vertical() { (row, col) } else { (col, row) }
    };
    let tile = puzzle.homes[from];
    let [(old, along), (new, _), (home, _)] = [from, puzzle.blank, tile.into()].map(split);
    let line = if step.is_vertical() { Line::Row(home) } else { Line::Col(home) };
    let matters = (home == old || home == new) && puzzle.tiles().would_conflict(line, along, tile);
    let cost = |puzzle: &Puzzle, at: usize| {
        at.abs_diff(home) + if matters { puzzle.tiles().detours(line) } else { 0 }
    };
    let before = cost(puzzle, old);
    puzzle.slide(step);
    estimate + cost(puzzle, new) - before
}
