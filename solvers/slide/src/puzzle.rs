//! A board and its goal as one permutation, turned so that like puzzles share their tables.

use crate::estimate::Tiles;
use crate::{Board, Move, Shape};

/// What a set of tables serves: a shape, and the blank's cell in the goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Frame {
    pub shape: Shape,
    pub home: usize,
}

/// [`Puzzle::new`] makes it no wider than tall, with the blank's home in the top left quarter; in
/// a square, also on or above the diagonal.
#[derive(Clone, Debug)]
pub struct Puzzle {
    pub shape: Shape,
    /// For each cell, where its tile belongs.
    pub homes: Vec<u16>,
    pub blank: usize,
    /// Each move, as the board that the user gave sees it.
    outward: [Move; 4],
}

impl Puzzle {
    pub fn new(board: &Board, goal: &Board) -> Self {
        let (shape, homes, blank) = (board.shape(), board.homes(goal), board.blank());
        Self { shape, homes, blank, outward: Move::ALL }.turned()
    }

    /// Already at its goal, and not turned.
    pub fn solved(shape: Shape, blank: usize) -> Self {
        Self { shape, homes: (0..shape.cells() as u16).collect(), blank, outward: Move::ALL }
    }

    /// The way from the goal to the board, seen from the same side.
    pub fn inverse(&self) -> Self {
        let mut homes = vec![0; self.homes.len()];
        self.homes.iter().zip(0..).for_each(|(&home, cell)| homes[usize::from(home)] = cell);
        Self { homes, blank: self.frame().home, ..*self }
    }

    pub fn tiles(&self) -> Tiles<'_> {
        Tiles { shape: self.shape, homes: &self.homes, blank: self.blank }
    }

    pub fn frame(&self) -> Frame {
        Frame { shape: self.shape, home: self.homes[self.blank].into() }
    }

    pub fn is_solved(&self) -> bool {
        self.homes.iter().zip(0..).all(|(&home, cell)| home == cell)
    }

    /// The move must be legal.
    #[inline]
    pub fn slide(&mut self, step: Move) {
        let to = self.blank.wrapping_add_signed(self.shape.strides()[step as usize]);
        self.homes.swap(self.blank, to);
        self.blank = to;
    }

    /// Makes legal moves, and appends them to a solution of the user's board. A move that undoes
    /// the last cancels it.
    pub fn play(&mut self, moves: impl IntoIterator<Item = Move>, solution: &mut Vec<Move>) {
        for step in moves {
            self.slide(step);
            let step = self.outward[step as usize];
            if solution.pop_if(|last| *last == step.opposite()).is_none() {
                solution.push(step);
            }
        }
    }

    /// Moves as the user's board sees them.
    pub fn outward(&self, moves: Vec<Move>) -> Vec<Move> {
        moves.into_iter().map(|step| self.outward[step as usize]).collect()
    }

    /// What is left once the bottom row is in place.
    pub fn without_bottom_row(mut self) -> Self {
        self.shape.rows -= 1;
        self.homes.truncate(self.shape.cells());
        self.turned()
    }

    fn turned(self) -> Self {
        let Shape { rows, cols } = self.shape;
        let (row, col) = self.shape.place(self.frame().home);
        let (flip_rows, flip_cols) = (2 * row >= rows, 2 * col >= cols);
        let flipped = |(row, col): (usize, usize)| {
            (
                if flip_rows { rows - 1 - row } else { row },
                if flip_cols { cols - 1 - col } else { col },
            )
        };
        let (row, col) = flipped((row, col));
        let transpose = cols > rows || (cols == rows && row > col);
        let turn = |cell| {
            let (row, col) = flipped(self.shape.place(cell));
            if transpose { col * rows + row } else { row * cols + col }
        };
        let mut homes = vec![0; self.homes.len()];
        for (cell, &home) in self.homes.iter().enumerate() {
            homes[turn(cell)] = turn(home.into()) as u16;
        }
        let outward = Move::ALL.map(|step| {
            let step = if transpose { step.transposed() } else { step };
            let flips = if step.is_vertical() { flip_rows } else { flip_cols };
            self.outward[if flips { step.opposite() } else { step } as usize]
        });
        let shape = if transpose { Shape::new(cols, rows) } else { self.shape };
        Self { shape, homes, blank: turn(self.blank), outward }
    }
}
