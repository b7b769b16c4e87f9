//! Keeping a descent's blank on the move. Left to strain alone it settles in one spot, sorts the
//! tiles there, and never finds the rest.

use super::descent::Head;
use super::strain::USUAL_WEIGHT;
use crate::Shape;

/// How fast heat builds up. A narrow beam needs more, as it has no paths elsewhere to take over.
const WARMTH: f32 = 25.0;

#[derive(Clone, Copy)]
struct Cell {
    /// The squared distance from the centre.
    remoteness: f32,
    /// Grows while the beam dwells here.
    heat: f32,
    /// While a layer is scored: the least strain among the boards with their blank here.
    least: i64,
}

pub struct Lure {
    cells: Vec<Cell>,
    /// The strain of a shuffled board, for tiles that weigh 1.
    shuffled: f32,
    /// What one board's visit adds to the heat, for each unit of the root of the strain.
    warmth: f32,
}

impl Lure {
    pub fn new(shape: Shape, width: usize) -> Self {
        let off_centre = |side: usize| (0..side).map(move |at| at as f32 - (side - 1) as f32 / 2.0);
        let cell = |y: f32, x: f32| Cell { remoteness: y * y + x * x, heat: 0.0, least: i64::MAX };
        let row = |y| off_centre(shape.cols).map(move |x| cell(y, x));
        let cells: Vec<Cell> = off_centre(shape.rows).flat_map(row).collect();
        let shuffled = 2.0 * cells.iter().map(|cell| cell.remoteness).sum::<f32>();
        let warmth = WARMTH / (width as f32).powf(1.5) / (cells.len() as f32).sqrt();
        Self { cells, shuffled, warmth }
    }

    /// Scores boards, lowest best, when the least strain so far is `level`.
    ///
    /// Shuffled tiles want to move inwards on average, which drives the blank into a corner; a
    /// charge for remoteness cancels that. A board also pays for trailing others with the same
    /// blank, which spreads the beam over more cells.
    #[inline(always)]
    pub fn score(&mut self, boards: &[Head], level: i64, scores: &mut Vec<i32>) {
        for board in boards {
            let least = &mut self.cells[usize::from(board.blank)].least;
            *least = board.strain.min(*least);
        }
        let disorder = (level as f32 / self.shuffled).min(USUAL_WEIGHT.into());
        scores.clear();
        scores.extend(boards.iter().map(|board| {
            let cell = self.cells[usize::from(board.blank)];
            let strain = (board.strain - level) + (board.strain - cell.least);
            (strain + (disorder * cell.remoteness + cell.heat) as i64) as i32
        }));
        boards.iter().for_each(|board| self.cells[usize::from(board.blank)].least = i64::MAX);
    }

    /// Warms the cells of a layer's blanks, in proportion to what a move can gain at this `level`.
    #[inline(always)]
    pub fn dwell(&mut self, boards: &[Head], level: i64) {
        let heat = self.warmth * (level as f32).sqrt();
        boards.iter().for_each(|board| self.cells[usize::from(board.blank)].heat += heat);
    }
}
