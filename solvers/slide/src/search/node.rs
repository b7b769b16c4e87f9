//! A board as the searches on pattern databases hold it.

use crate::Move;
use crate::pattern::{Guide, MOST_PATTERNS, Part};
use crate::puzzle::Puzzle;

/// How many of its first moves a node remembers.
pub const REMEMBERED: u16 = 64;

/// Calls a function with the number of patterns in a root's views as its constant.
macro_rules! for_patterns {
    ($root:expr, $function:ident $arguments:tt) => {
        match $root.guide.pattern_count() {
            ..=2 => $function::<2> $arguments,
            3 => $function::<3> $arguments,
            4 => $function::<4> $arguments,
            5 => $function::<5> $arguments,
            _ => $function::<{ $crate::pattern::MOST_PATTERNS }> $arguments,
        }
    };
}
pub(super) use for_patterns;

/// A puzzle that has been looked up.
#[derive(Clone, Copy)]
pub struct Root<'a> {
    pub guide: &'a Guide,
    pub puzzle: &'a Puzzle,
    parts: [[Part; MOST_PATTERNS]; 2],
}

impl<'a> Root<'a> {
    pub fn new(guide: &'a Guide, puzzle: &'a Puzzle) -> Self {
        Self { guide, puzzle, parts: guide.look_up(puzzle) }
    }

    fn estimates(&self) -> [u16; 2] {
        self.parts.map(|parts| parts.iter().map(|part| part.distance()).sum())
    }

    pub fn estimate(&self) -> usize {
        let [first, second] = self.estimates();
        first.max(second).into()
    }

    /// For solutions of at most `limit` moves; `None` if the estimate rules them out.
    pub(super) fn node<const P: usize>(&self, limit: usize) -> Option<Node<P>> {
        let [first, second] = self.estimates().map(|estimate| limit.checked_sub(estimate.into()));
        Some(Node {
            parts: self.parts.map(|parts| std::array::from_fn(|at| parts[at])),
            moves: 0,
            spare: [first? as u16 / 2, second? as u16 / 2],
            depth: 0,
            state: self.puzzle.blank as u16,
            link: 0,
        })
    }
}

/// A board, as `P` parts in each view.
#[derive(Clone, Copy)]
pub struct Node<const P: usize> {
    pub parts: [[Part; P]; 2],
    /// Two bits each, the latest lowest.
    pub moves: u128,
    /// For each view, how many more moves away from the goal the limit allows.
    pub spare: [u16; 2],
    pub depth: u16,
    /// The automaton's.
    pub state: u16,
    /// For the list that holds it.
    pub link: u32,
}

impl<const P: usize> Node<P> {
    pub fn first_moves(&self) -> Vec<Move> {
        let known = (0..self.depth.min(REMEMBERED)).rev();
        known.map(|at| Move::from_bits((self.moves >> (2 * at)) as u64)).collect()
    }
}
