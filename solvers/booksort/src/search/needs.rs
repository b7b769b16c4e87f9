//! Lower bounds on the waste that a graph needs.

use solverd_api::Stop;

use super::{Halt, Search};
use crate::graph::{Cycles, Graph, Parts, arf_invariant};

/// A part of this size is searched in full just to learn whether it needs waste.
const SMALL_PART: usize = 16;

/// A part that can't be sorted without waste.
#[derive(Clone, Copy)]
pub struct Needy {
    pub part: usize,
    /// Its Arf invariant; `None` if it has even cycles.
    pub arf: Option<bool>,
}

/// The waste that a graph needs at least. Two parts can share a wasted move only if their
/// invariants add up to 0, and the part with even cycles goes with either kind. Past a waste of 1
/// other moves may reorder a part for it, unless it lies in one stretch.
pub fn least_waste(needy: impl Iterator<Item = Needy> + Clone, parts: &Parts) -> usize {
    let unbroken = needy.clone().filter(|needy| parts.exits(needy.part).nth(1).is_none());
    in_pairs(needy).min(2).max(in_pairs(unbroken))
}

fn in_pairs(needy: impl Iterator<Item = Needy> + Clone) -> usize {
    let count = |arf| needy.clone().filter(|needy| needy.arf == arf).count();
    let (zeros, ones) = (count(Some(false)), count(Some(true)));
    match count(None) {
        0 => zeros.div_ceil(2) + ones.div_ceil(2),
        even => (zeros + ones + even).div_ceil(2),
    }
}

impl Search<'_> {
    /// A part's Arf invariant, or `None` if it has even cycles; and whether it plainly needs waste.
    pub fn assess(&mut self, part: &Graph, cycles: &Cycles) -> Result<(Option<bool>, bool), Stop> {
        let arf = (!cycles.has_even())
            .then(|| arf_invariant(part, |work| self.charge(work)))
            .transpose()?;
        Ok((arf, arf == Some(true) || cycles.is_dead_end(part)))
    }

    /// The waste that a graph needs, as far as short searches show.
    pub fn quick_waste(&mut self, graph: &Graph) -> Result<usize, Stop> {
        self.limit = u64::MAX;
        Halt::given_up_as(0, self.waste_of_parts(graph, &Parts::of(&Cycles::of(graph))))
    }

    pub(super) fn waste_of_parts(&mut self, whole: &Graph, parts: &Parts) -> Result<usize, Halt> {
        let (mut needy, depth) = (Vec::new(), self.steps.len());
        for (part, graph) in parts.graphs(whole).into_iter().enumerate() {
            self.spend(graph.len())?;
            let (arf, plainly) = self.assess(&graph, &Cycles::of(&graph))?;
            let needs_waste = plainly
                || self.failures.least_waste(&graph) > 0
                || graph.len() <= SMALL_PART && !self.fit(graph, 0)?;
            needy.extend(needs_waste.then_some(Needy { part, arf }));
        }
        self.steps.truncate(depth);
        Ok(least_waste(needy.into_iter(), parts))
    }
}
