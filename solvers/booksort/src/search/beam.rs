//! Beam search, for the shelves with reversed blocks on which depth-first search gets lost.
//!
//! A *descent* is a book that ranks below the one before it. A move removes two at most, and a
//! reversed block has hardly more moves to spare than that rate needs. So the beam keeps the
//! graphs with the fewest descents. This only finds solutions; it proves nothing.

use std::collections::HashSet;

use solverd_api::Stop;

use super::{Halt, Search};
use crate::graph::{Cycles, Graph, Parts, Step};
use crate::shift::{Cut, ascending};

/// A graph of this size is left to depth-first search.
const SMALL: usize = 14;
/// In all the graphs of a layer.
const MOST_POINTS: usize = 1 << 18;
const BYTES_PER_POINT: usize = 128;
/// The moves that are looked at closely for each graph that is kept.
const SHORTLIST: usize = 12;

struct State {
    graph: Graph,
    slack: usize,
    steps: Vec<Step>,
    /// Whether a move may change the Arf invariant.
    is_unsettled: bool,
}

struct Child {
    /// Mostly the descents and the points that are left, less the slack.
    cost: i32,
    parent: u32,
    cut: Cut,
    waste: u16,
}

impl Search<'_> {
    /// Looks for a solution that wastes no more than `slack`, with `width` graphs to a layer.
    pub fn beam(
        &mut self,
        graph: &Graph,
        slack: usize,
        width: usize,
    ) -> Result<Option<Vec<Step>>, Stop> {
        let width = width.min(MOST_POINTS / graph.len());
        let _memory = self.budget.reserve(width * graph.len() * BYTES_PER_POINT)?;
        self.limit = self.most_work;
        let start = State { graph: graph.clone(), slack, steps: Vec::new(), is_unsettled: true };
        Halt::given_up_as(None, self.descend(start, width))
    }

    fn descend(&mut self, start: State, width: usize) -> Result<Option<Vec<Step>>, Halt> {
        let mut layer = vec![start];
        while !layer.is_empty() {
            let mut children = Vec::new();
            for (state, parent) in layer.iter().zip(0..) {
                if state.graph.len() > SMALL {
                    self.spend(8 * state.graph.len())?;
                    self.add_children(state, parent, &mut children);
                } else if self.finishes(state)? {
                    return Ok(Some(std::mem::take(&mut self.steps)));
                }
            }
            if children.len() > SHORTLIST * width {
                children.select_nth_unstable_by_key(SHORTLIST * width, |child| child.cost);
                children.truncate(SHORTLIST * width);
            }
            children.sort_unstable_by_key(|child| child.cost);
            layer = self.next_layer(&layer, children, width)?;
        }
        Ok(None)
    }

    fn finishes(&mut self, state: &State) -> Result<bool, Halt> {
        for slack in 0..=state.slack {
            self.steps.clone_from(&state.steps);
            if self.fit(state.graph.clone(), slack)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Every double mend, and a random move for each point, which mostly mends one gap.
    fn add_children(&mut self, state: &State, parent: u32, children: &mut Vec<Child>) {
        let State { graph, slack, .. } = state;
        let (cycles, mut ranks) = (Cycles::of(graph), vec![0; graph.len()]);
        graph.goal_order().zip(0_u16..).for_each(|(place, rank)| ranks[usize::from(place)] = rank);
        // Whether the book after one point is a descent from the book before another.
        let descends = |from: u16, to: u16| {
            let before = usize::from(from).checked_sub(1).unwrap_or(ranks.len() - 1);
            usize::from(ranks[before] > ranks[usize::from(to)])
        };
        let descents: usize = graph.places().map(|at| descends(at, at)).sum();
        for first in graph.places() {
            let cycle = &cycles.order[cycles.at(first).slots()];
            let [near, far] = [(); 2].map(|()| cycle[self.rng.usize(..cycle.len())]);
            let second = if self.rng.u8(..4) > 0 { graph.next(first) } else { near };
            let stays_in_cycle = *slack == 0 && !cycles.at(first).is_even();
            let third = if stays_in_cycle { far } else { self.rng.u16(graph.places()) };
            let random =
                Some(ascending([first, second, third])).filter(|&[a, b, c]| a < b && b < c);
            for cut @ [a, b, c] in [graph.double_mend(first), random].into_iter().flatten() {
                let waste = cycles.waste(cut);
                if waste > *slack {
                    continue;
                }
                let (mut descents, mut points) = (descents, graph.len());
                for (from, to) in [(a, b), (b, c), (c, a)] {
                    descents = descents + descends(from, to) - descends(from, from);
                    points -= usize::from(graph.next(from) == to);
                }
                let cost = 8 * descents + 6 * points + self.rng.usize(..4);
                let cost = cost as i32 - 8 * (slack - waste) as i32;
                children.push(Child { cost, parent, cut, waste: waste as u16 });
            }
        }
    }

    /// The first children that differ, and are not plainly beyond their slack.
    fn next_layer(
        &mut self,
        parents: &[State],
        children: Vec<Child>,
        width: usize,
    ) -> Result<Vec<State>, Halt> {
        let (mut layer, mut seen) = (Vec::new(), HashSet::new());
        for Child { parent, cut, waste, .. } in children {
            let parent = &parents[parent as usize];
            let (graph, slack) = (parent.graph.after(cut), parent.slack - usize::from(waste));
            self.spend(3 * graph.len())?;
            if !seen.insert(graph.next.clone()) {
                continue;
            }
            let cycles = Cycles::of(&graph);
            let parts = Parts::of(&cycles);
            let has_news = parts.count() > 1 || parent.is_unsettled && !cycles.has_even();
            if has_news && parts.count() > slack && self.waste_of_parts(&graph, &parts)? > slack {
                continue;
            }
            let steps = [&parent.steps[..], &[parent.graph.step(cut)]].concat();
            layer.push(State { graph, slack, steps, is_unsettled: slack > 0 || cycles.has_even() });
            if layer.len() == width {
                break;
            }
        }
        Ok(layer)
    }
}
