//! A frame's tables, and looking a board up in them.

use std::sync::Arc;

use solverd_api::{Budget, Stop};
use solverd_tables::Words;

use super::build::{Builder, Progress};
use super::layout::{Layout, Shift, cells};
use super::order::rank;
use super::{Part, Plan, Table};

use crate::puzzle::Puzzle;
use crate::search::{Automaton, Step};

/// The most that one view has.
pub const MOST_PATTERNS: usize = 6;

#[derive(Clone)]
struct Pattern {
    layout: Arc<Layout>,
    homes: u32,
    /// Its table's first word.
    start: usize,
}

impl Pattern {
    fn table(&self) -> Table<'_> {
        Table::new(&self.layout, self.start)
    }
}

/// A plan's distinct patterns, laid out one after another.
pub struct Patterns {
    plan: Plan,
    distinct: Vec<Pattern>,
}

impl Patterns {
    pub fn new(plan: Plan, budget: &Budget) -> Result<Self, Stop> {
        let mut sets: Vec<u32> = plan.views.iter().flat_map(|view| view.patterns.clone()).collect();
        sets.sort_by_key(|&set| (set.count_ones(), set));
        sets.dedup();
        let (mut distinct, mut start) = (Vec::new(), 0);
        for alike in sets.chunk_by(|a, b| a.count_ones() == b.count_ones()) {
            let layout =
                Arc::new(Layout::new(plan.frame.shape, alike[0].count_ones() as usize, budget)?);
            for &homes in alike {
                distinct.push(Pattern { layout: layout.clone(), homes, start });
                start += layout.words();
            }
        }
        Ok(Self { plan, distinct })
    }

    pub fn words(&self) -> usize {
        self.distinct.iter().map(|pattern| pattern.layout.words()).sum()
    }

    pub fn fill(&self, words: &mut [u64], budget: &Budget) -> Result<(), Stop> {
        let total = self.distinct.iter().map(|pattern| Builder::entries(&pattern.layout)).sum();
        let (mut progress, home) = (Progress { done: 0, total }, self.plan.frame.home as u32);
        for alike in self.distinct.chunk_by(|a, b| Arc::ptr_eq(&a.layout, &b.layout)) {
            let builder = Builder::new(&alike[0].layout, budget)?;
            for Pattern { layout, homes, start } in alike {
                let table = &mut words[*start..][..layout.words()];
                builder.fill(table, (*homes, home), &mut progress, budget)?;
            }
        }
        Ok(())
    }
}

/// All that a search of one frame reads.
pub struct Guide {
    pub plan: Plan,
    /// By view.
    patterns: [Vec<Pattern>; 2],
    /// How each view sees the move of each [`Step::slot`].
    pub shifts: [[Shift; Step::SLOTS]; 2],
    pub words: Words,
    pub automaton: Automaton,
}

impl Guide {
    pub fn build(plan: Plan, budget: &Budget) -> Result<Self, Stop> {
        let patterns = Patterns::new(plan, budget)?;
        let mut words = Words::zeroed(patterns.words(), budget)?;
        patterns.fill(&mut words, budget)?;
        Self::new(patterns, words, budget)
    }

    pub fn new(
        Patterns { plan, distinct }: Patterns,
        words: Words,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let find = |&homes: &u32| distinct.iter().find(|pattern| pattern.homes == homes).cloned();
        let patterns =
            plan.views.each_ref().map(|view| view.patterns.iter().filter_map(find).collect());
        // Pruning gets about the same share of the building time, whatever the tables' size.
        let paths = (words.len() / 2).clamp(2000, 200_000);
        let automaton = Automaton::new(plan.frame.shape, paths, budget)?;
        let strides = plan.frame.shape.strides();
        let shifts = plan.views.each_ref().map(|view| {
            std::array::from_fn(|slot| {
                let (blank, stride) = (slot / 4, strides[slot % 4]);
                let tile = blank.wrapping_add_signed(stride) % view.cells.len();
                Shift::new(view.cells[tile].into(), view.cells[blank].into())
            })
        });
        Ok(Self { plan, patterns, shifts, words, automaton })
    }

    /// The number of patterns in the view that has the most.
    pub fn pattern_count(&self) -> usize {
        self.patterns[0].len().max(self.patterns[1].len())
    }

    /// A view's tables, padded with ones that no tile belongs to.
    pub fn tables<const P: usize>(&self, view: usize) -> [Table<'_>; P] {
        let all = &self.patterns[view];
        std::array::from_fn(|at| all.get(at).unwrap_or(&all[0]).table())
    }

    /// Each view's parts of a solvable puzzle, followed by empty ones.
    pub fn look_up(&self, puzzle: &Puzzle) -> [[Part; MOST_PATTERNS]; 2] {
        let mut parts = [[Part::default(); _]; 2];
        for ((view, patterns), parts) in self.plan.views.iter().zip(&self.patterns).zip(&mut parts)
        {
            let mut homes = [0; 32];
            for (&cell, &home) in view.cells.iter().zip(&puzzle.homes) {
                homes[usize::from(cell)] = view.cells[usize::from(home)];
            }
            for (pattern, found) in patterns.iter().zip(parts) {
                let holds = |cell: usize| (pattern.homes >> homes[cell] & 1) << cell;
                let set = (0..puzzle.homes.len()).map(holds).sum();
                let order: Vec<u8> = cells(set).map(|cell| homes[cell as usize]).collect();
                let (part, blank) = (Part::new(set, rank(&order) as u16), view.cells[puzzle.blank]);
                *found = pattern.table().measure(&self.words, pattern.homes, part, blank.into());
            }
        }
        parts
    }
}
