//! Finds the waste that a large part needs because of an enclave in it. A full search would try
//! every order of the moves elsewhere before it saw that.

use std::collections::HashSet;

use solverd_api::Stop;

use super::{Halt, Search};
use crate::graph::{Cycles, DOOR, FEWEST_TO_REORDER, Graph, Parts, Strands};
use crate::shift::all_cuts;

/// Limits on the search of an enclave that other moves can reorder.
const MOST_POINTS: usize = 12;
const MOST_STATES: usize = 256;

impl Search<'_> {
    /// Whether its enclaves prove that a graph can't be sorted without waste.
    pub fn is_stuck(&mut self, graph: &Graph) -> Result<bool, Stop> {
        self.limit = self.most_work;
        Halt::given_up_as(false, self.has_stuck_piece(graph))
    }

    fn has_stuck_piece(&mut self, graph: &Graph) -> Result<bool, Halt> {
        let mut pieces = vec![graph.clone()];
        'pieces: while let Some(piece) = pieces.pop() {
            let strands = Strands::of(&Cycles::of(&piece));
            for mut enclave in strands.seeds() {
                while enclave.grow() {
                    self.spend(enclave.points)?;
                    if enclave.stretches < FEWEST_TO_REORDER {
                        // Without waste, the two sides are separate problems.
                        for side in enclave.sides(&piece) {
                            if self.waste_of_parts(&side, &Parts::of(&Cycles::of(&side)))? > 0 {
                                return Ok(true);
                            }
                            pieces.push(side);
                        }
                        continue 'pieces;
                    }
                    if enclave.stretches == FEWEST_TO_REORDER && enclave.points <= MOST_POINTS {
                        self.spend(piece.len())?;
                        if !self.may_sort_with_help(enclave.with_doors(&piece))? {
                            return Ok(true);
                        }
                    }
                }
            }
        }
        Ok(false)
    }

    /// False if no moves without waste sort an enclave, even if its stretches may be reordered
    /// at any time. That is all that the other moves can do to it.
    fn may_sort_with_help(&mut self, enclave: Graph) -> Result<bool, Halt> {
        let (mut open, mut seen) = (vec![enclave], HashSet::new());
        while let Some(graph) = open.pop() {
            if graph.len() == FEWEST_TO_REORDER || seen.len() == MOST_STATES {
                return Ok(true);
            }
            if seen.insert(graph.next.clone()) {
                self.spend(graph.len().pow(3) / 4)?;
                let cycles = Cycles::of(&graph);
                let is_free = |&cut: &_| cycles.waste(cut) == 0 || graph.step(cut) == [DOOR; 3];
                let cuts = all_cuts(graph.len()).filter(is_free);
                open.extend(cuts.map(|cut| graph.after(cut).with_doors_shut()));
            }
        }
        Ok(false)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicBool;

    use solverd_api::{Budget, Rng};

    use super::*;
    use crate::Shelf;

    fn sorts_without_waste(graph: Graph, failed: &mut HashSet<Vec<u16>>) -> bool {
        let cycles = Cycles::of(&graph);
        let mut free = all_cuts(graph.len()).filter(|&cut| cycles.waste(cut) == 0);
        graph.is_empty()
            || failed.insert(graph.next.clone())
                && free.any(|cut| sorts_without_waste(graph.after(cut), failed))
    }

    #[test]
    fn what_is_stuck_has_no_solution_without_waste() {
        let (budget, never, mut rng) =
            (Budget::unlimited(), AtomicBool::new(false), Rng::with_seed(1));
        let (mut search, mut stuck) = (Search::new(&budget, &never, 0), 0);
        for books in (9..14).cycle().take(10_000) {
            let graph = Graph::of(&Shelf::random(books, &mut rng));
            if search.is_stuck(&graph).unwrap() {
                assert!(!sorts_without_waste(graph.clone(), &mut HashSet::new()), "{graph:?}");
                stuck += 1;
            }
        }
        assert!(stuck > 100);
    }
}
