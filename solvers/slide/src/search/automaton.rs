//! Pruning the move sequences that only repeat what a shorter or earlier one does.
//!
//! Order all paths by length, then by their moves. Each stretch of the first shortest solution is
//! the first path with its effect, or swapping that in would give an earlier solution. So a search
//! may skip every path that ends in a stretch which is not (Taylor and Korf, 1993).

use rustc_hash::FxHashSet;
use solverd_api::{Budget, Reservation, Stop};

use crate::Shape;

const NO_PATH: u32 = u32::MAX;

/// State `c` starts a path with the blank in cell `c`.
pub struct Automaton {
    /// For each state: its vertical steps, then its horizontal ones.
    steps: Vec<[[Step; 2]; 2]>,
    _memory: Reservation,
}

/// A move that is worth trying. From the lowest bits: a tag for its user, how many of its pair
/// are real (those come first), its slot, and the state that it leads to.
#[derive(Clone, Copy, Default)]
pub struct Step(u32);

impl Step {
    pub const SLOTS: usize = 128;

    /// Up to 63.
    #[inline(always)]
    pub fn tagged(self, tag: u32) -> Self {
        Self(self.0 | tag)
    }

    #[inline(always)]
    pub fn tag(self) -> usize {
        self.0 as usize % 64
    }

    #[inline(always)]
    pub fn count(self) -> usize {
        usize::from(self.0 as u8 >> 6)
    }

    /// Four times the blank's cell before the move, plus the move.
    #[inline(always)]
    pub fn slot(self) -> usize {
        (self.0 >> 8) as usize % Self::SLOTS
    }

    /// The move, as two bits.
    #[inline(always)]
    pub fn way(self) -> u32 {
        self.slot() as u32 % 4
    }

    #[inline(always)]
    pub fn state(self) -> u16 {
        (self.0 >> 16) as u16
    }
}

/// A path that is the first with its effect.
struct Path {
    /// Five bits a cell for where its tile started.
    effect: u128,
    start: u8,
    blank: u8,
    /// Without its last move, and without its first.
    parent: u32,
    suffix: u32,
    children: [u32; 4],
    /// Whether a shortest stretch to skip begins with it.
    is_watched: bool,
}

impl Automaton {
    /// Looks for repeats among the shortest `most_paths` paths.
    pub fn new(shape: Shape, most_paths: usize, budget: &Budget) -> Result<Self, Stop> {
        let mut memory =
            budget.reserve(most_paths * (size_of::<Path>() + 2 * size_of::<u128>()))?;
        let paths = first_paths(shape, most_paths, budget)?;
        let watched: Vec<usize> = (0..paths.len()).filter(|&at| paths[at].is_watched).collect();
        assert!(watched.len() <= u16::MAX.into(), "few paths begin a repeat");
        let state = |child: u32| {
            let suffixes = std::iter::successors(Some(child as usize), |&at| {
                paths.get(at).map(|path| path.suffix as usize)
            });
            let mut known = suffixes.take_while(|&at| at < paths.len());
            let longest = known.find(|&at| paths[at].is_watched);
            longest.map(|at| watched.partition_point(|&other| other < at) as u32)
        };
        let pair = |path: &Path, ways: [u32; 2]| {
            let bits = |way: u32| {
                let slot = 4 * u32::from(path.blank) + way;
                Some(state(path.children[way as usize])? << 16 | slot << 8)
            };
            match ways.map(bits) {
                [Some(first), Some(second)] => [first | 2 << 6, second],
                [Some(only), None] | [None, Some(only)] => [only | 1 << 6, 0],
                [None, None] => [0, 0],
            }
        };
        let pairs = |&at: &usize| [[0, 1], [2, 3]].map(|ways| pair(&paths[at], ways).map(Step));
        let steps: Vec<_> = watched.iter().map(pairs).collect();
        memory.resize(size_of_val(&steps[..]))?;
        Ok(Self { steps, _memory: memory })
    }

    /// A state's vertical steps, then its horizontal ones.
    #[inline(always)]
    pub fn steps(&self, state: u16) -> &[[Step; 2]; 2] {
        &self.steps[usize::from(state)]
    }
}

/// Breadth first from every cell at once. Only paths whose children are all known get watched.
fn first_paths(shape: Shape, most: usize, budget: &Budget) -> Result<Vec<Path>, Stop> {
    let unmoved: u128 = (0..shape.cells()).map(|cell| (cell as u128) << (5 * cell)).sum();
    let mut paths = Vec::with_capacity(most + 4);
    paths.extend((0..shape.cells() as u8).map(|cell| Path {
        effect: unmoved,
        start: cell,
        blank: cell,
        parent: NO_PATH,
        suffix: NO_PATH,
        children: [NO_PATH; 4],
        is_watched: true,
    }));
    // An effect and a start together settle the blank's cell, so each start has its own set.
    let mut effects = vec![FxHashSet::from_iter([unmoved]); shape.cells()];
    let (mut at, mut meter) = (0, budget.meter(256));
    while at < paths.len() && paths.len() < most {
        meter.tick()?;
        let Path { effect, start, blank, suffix, .. } = paths[at];
        for (step, to) in shape.neighbours(blank.into()) {
            let suffix =
                paths.get(suffix as usize).map_or(to as u32, |of| of.children[step as usize]);
            if suffix == NO_PATH {
                continue;
            }
            let swap = (effect >> (5 * to) ^ effect >> (5 * blank)) & 31;
            let effect = effect ^ swap << (5 * to) ^ swap << (5 * blank);
            if effects[usize::from(start)].insert(effect) {
                paths[at].children[step as usize] = paths.len() as u32;
                let (blank, parent, children) = (to as u8, at as u32, [NO_PATH; 4]);
                paths.push(Path {
                    effect,
                    start,
                    blank,
                    parent,
                    suffix,
                    children,
                    is_watched: false,
                });
            } else {
                let mut prefix = at;
                while !std::mem::replace(&mut paths[prefix].is_watched, true) {
                    prefix = paths[prefix].parent as usize;
                }
            }
        }
        at += 1;
    }
    Ok(paths)
}
