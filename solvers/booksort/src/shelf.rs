//! A row of books, and the move that swaps two neighbouring blocks.

use std::fmt;

use solverd_api::{Error, Result, Rng};

use crate::shift::Cut;

/// Swaps the blocks at positions `i..j` and `j..k`, which count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub i: usize,
    pub j: usize,
    pub k: usize,
}

impl Move {
    pub(crate) fn at(cut: Cut) -> Self {
        let [i, j, k] = cut.map(|place| usize::from(place) + 1);
        Self { i, j, k }
    }

    /// Uniform over the moves of a shelf of two books or more.
    pub fn random(books: usize, rng: &mut Rng) -> Self {
        loop {
            let [i, j, k] = [(); 3].map(|()| rng.usize(1..=books + 1));
            if i < j && j < k {
                return Self { i, j, k };
            }
        }
    }

    pub fn fits(self, books: usize) -> bool {
        0 < self.i && self.i < self.j && self.j < self.k && self.k <= books + 1
    }

    /// Panics unless the move [`fits`](Self::fits).
    pub fn apply<T: Copy>(self, books: &mut [T]) {
        /// On longer blocks, plain copies are several times quicker.
        const MOST_ROTATED: usize = 256;
        let (both, first) = (&mut books[self.i - 1..self.k - 1], self.j - self.i);
        if both.len() <= MOST_ROTATED {
            return both.rotate_left(first);
        }
        let taken = both[..first].to_vec();
        both.copy_within(first.., 0);
        both[self.k - self.j..].copy_from_slice(&taken);
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.i, self.j, self.k)
    }
}

/// Each book is its place in the goal, from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shelf {
    ranks: Vec<u16>,
    circular: bool,
}

impl Shelf {
    /// Places are 16-bit numbers, and the approximation adds half as many again.
    pub const MOST_BOOKS: usize = 20_000;

    /// `ranks` must hold each of `0..ranks.len()` once.
    pub fn new(ranks: Vec<u16>) -> Result<Self> {
        if ranks.len() > Self::MOST_BOOKS {
            return Err(Error::too_large(format!("a shelf holds {} books", Self::MOST_BOOKS)));
        }
        let mut missing = vec![true; ranks.len()];
        match ranks
            .iter()
            .find(|&&rank| !missing.get_mut(usize::from(rank)).is_some_and(std::mem::take))
        {
            Some(rank) => Err(Error::bad_input(format!("rank {rank} is repeated or too high"))),
            None => Ok(Self { ranks, circular: false }),
        }
    }

    /// Panics past [`MOST_BOOKS`](Self::MOST_BOOKS), as do the shelves that are made from it.
    pub fn sorted(books: usize) -> Self {
        assert!(books <= Self::MOST_BOOKS);
        Self { ranks: (0..books as u16).collect(), circular: false }
    }

    /// Uniform over all orders.
    pub fn random(books: usize, rng: &mut Rng) -> Self {
        let mut shelf = Self::sorted(books);
        rng.shuffle(&mut shelf.ranks);
        shelf
    }

    /// A sorted shelf after `moves` random moves.
    pub fn scrambled(books: usize, moves: usize, rng: &mut Rng) -> Self {
        let mut shelf = Self::sorted(books);
        if books > 1 {
            (0..moves).for_each(|_| shelf.apply(Move::random(books, rng)));
        }
        shelf
    }

    /// On a circular shelf any rotation of the goal will do.
    pub fn circular(self, circular: bool) -> Self {
        Self { circular, ..self }
    }

    pub fn is_circular(&self) -> bool {
        self.circular
    }

    pub fn ranks(&self) -> &[u16] {
        &self.ranks
    }

    /// Panics unless the move [`fits`](Move::fits).
    pub fn apply(&mut self, step: Move) {
        step.apply(&mut self.ranks);
    }

    pub fn is_sorted(&self) -> bool {
        self.wrong_successors() == 0
    }

    /// How many books of the [`ring`](Self::ring) are followed by the wrong one.
    pub(crate) fn wrong_successors(&self) -> usize {
        let size = self.ring_size();
        let Some(mut before) = self.ring().next_back() else { return 0 };
        let is_wrong = |&rank: &u16| {
            let wanted = std::mem::replace(&mut before, rank) + 1;
            wanted != rank && (rank != 0 || usize::from(wanted) != size)
        };
        self.ring().filter(is_wrong).count()
    }

    /// The books as a ring. A straight shelf is closed with a bookend, which ranks last.
    pub(crate) fn ring(&self) -> impl DoubleEndedIterator<Item = u16> {
        self.ranks.iter().copied().chain((!self.circular).then_some(self.ranks.len() as u16))
    }

    pub(crate) fn ring_size(&self) -> usize {
        self.ranks.len() + usize::from(!self.circular)
    }
}
