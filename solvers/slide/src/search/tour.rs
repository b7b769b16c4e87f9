//! All of a beam's boards as one board, which is taken from each to the next.
//!
//! The paths of a layer differ only in their last moves, and those next to each other in few of
//! them. So a visit costs a few moves back and forth, however large the board.

use super::strain::Tile;
use crate::Move;
use crate::puzzle::Puzzle;

/// A path's last moves: two bits each, the latest lowest.
#[derive(Clone, Copy, Default)]
pub struct Recent(u128);

impl Recent {
    /// The paths of a layer must agree on all but this many last moves.
    pub const MOVES: usize = 64;

    #[inline(always)]
    pub fn then(self, step: Move) -> Self {
        Self(self.0 << 2 | step as u128)
    }

    /// The move that was made so many moves before the latest.
    #[inline(always)]
    pub fn back(self, moves: usize) -> Move {
        Move::from_bits((self.0 >> (2 * moves)) as u64)
    }

    /// The move that the next one pushes out.
    #[inline(always)]
    pub fn oldest(self) -> Move {
        self.back(Self::MOVES - 1)
    }
}

pub struct Tour {
    pub tiles: Vec<Tile>,
    pub blank: usize,
    pub strides: [isize; 4],
    path: Recent,
}

impl Tour {
    pub fn new(puzzle: &Puzzle, tiles: Vec<Tile>) -> Self {
        let (blank, strides) = (puzzle.blank, puzzle.shape.strides());
        Self { tiles, blank, strides, path: Recent::default() }
    }

    /// Goes to the end of another path of the same length.
    #[inline(always)]
    pub fn visit(&mut self, path: Recent) {
        // All paths share their oldest move, and a parent's is already lost.
        let apart =
            Recent::MOVES as u32 - ((self.path.0 ^ path.0) & u128::MAX >> 2).leading_zeros() / 2;
        let (mut back, mut forth) = (self.path.0, path.0.rotate_right(2 * apart));
        let (tiles, mut blank) = (&mut self.tiles[..], self.blank);
        let mut slide = |step: usize| {
            let from = blank.wrapping_add_signed(self.strides[step % 4]);
            (tiles[blank], blank) = (tiles[from], from);
        };
        for _ in 0..apart {
            slide(back as usize ^ 1);
            back >>= 2;
        }
        for _ in 0..apart {
            forth = forth.rotate_left(2);
            slide(forth as usize);
        }
        (tiles[blank], self.blank, self.path) = (Tile::BLANK, blank, path);
    }

    /// Goes to the end of a path that is one move longer.
    #[inline(always)]
    pub fn advance(&mut self, path: Recent) {
        self.visit(Recent(path.0 >> 2));
        let from = self.blank.wrapping_add_signed(self.strides[path.back(0) as usize]);
        self.tiles.swap(self.blank, from);
        (self.blank, self.path) = (from, path);
    }
}
