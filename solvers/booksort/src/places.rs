//! Follows named things through moves, without touching all of them at each one.
//!
//! The things are kept in blocks that no move has cut, so a move shifts only the blocks' places.
//! When the blocks have become many, they are laid out afresh.

use crate::shift::{Cut, Shift, ascending};

/// Limits on the blocks of a fresh layout, and of one that is kept.
const FIRST_BLOCKS: usize = 256;
const MOST_BLOCKS: usize = 1024;

#[derive(Default)]
pub struct Places {
    /// For each name, its place at the last layout.
    homes: Vec<u16>,
    /// For each home, its block and how far into that it lies.
    blocks: Vec<(u16, u16)>,
    /// For each block, its place now.
    starts: Vec<u16>,
}

impl Places {
    /// Each thing's name is the place where it starts.
    pub fn new(count: usize) -> Self {
        let mut places = Self { homes: (0..count as u16).collect(), ..Self::default() };
        places.lay_out();
        places
    }

    fn lay_out(&mut self) {
        let count = self.homes.len();
        let bits = count.div_ceil(FIRST_BLOCKS).next_power_of_two().ilog2();
        self.blocks.clear();
        self.blocks.extend((0..count as u16).map(|home| (home >> bits, home % (1 << bits))));
        self.starts.clear();
        self.starts.extend((0..count.div_ceil(1 << bits) as u16).map(|block| block << bits));
    }

    #[inline]
    pub fn of(&self, name: u16) -> u16 {
        let (block, depth) = self.blocks[usize::from(self.homes[usize::from(name)])];
        self.starts[usize::from(block)] + depth
    }

    /// Makes the move that cuts before these three, and says where that is.
    pub fn cut_before(&mut self, [a, b, c]: [u16; 3]) -> Cut {
        let cut =
            ascending([self.start_block_at(a), self.start_block_at(b), self.start_block_at(c)]);
        Shift::new(cut).apply(&mut self.starts);
        if self.starts.len() > MOST_BLOCKS {
            for name in 0..self.homes.len() {
                self.homes[name] = self.of(name as u16);
            }
            self.lay_out();
        }
        cut
    }

    /// Gives the thing's place.
    #[inline]
    fn start_block_at(&mut self, name: u16) -> u16 {
        let (place, home) = (self.of(name), usize::from(self.homes[usize::from(name)]));
        let (block, depth) = self.blocks[home];
        if depth > 0 {
            for later in self.blocks[home..].iter_mut().take_while(|later| later.0 == block) {
                *later = (self.starts.len() as u16, later.1 - depth);
            }
            self.starts.push(place);
        }
        place
    }
}

#[cfg(test)]
mod tests {
    use solverd_api::Rng;

    use super::*;
    use crate::Move;

    #[test]
    fn places_follow_the_moves_through_several_layouts() {
        let mut rng = Rng::with_seed(1);
        for count in [3, FIRST_BLOCKS, FIRST_BLOCKS + 1, 5000] {
            let mut order: Vec<u16> = (0..count as u16).collect();
            let mut places = Places::new(count);
            for _ in 0..2000 {
                let step @ Move { i, j, k } = Move::random(count - 1, &mut rng);
                assert_eq!(Move::at(places.cut_before([j, k, i].map(|at| order[at - 1]))), step);
                step.apply(&mut order);
            }
            assert!(order.iter().zip(0..).all(|(&name, place)| places.of(name) == place));
        }
    }
}
