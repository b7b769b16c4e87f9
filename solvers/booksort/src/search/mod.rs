//! Depth-first search for a solution that wastes no more than a given slack.

mod beam;
mod choices;
mod failures;
mod needs;
mod stuck;

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use solverd_api::{Budget, Meter, Rng, Stop};

use crate::graph::{Cycles, Graph, Parts, Step, Walk};
use choices::Choices;
use failures::Failures;
pub use needs::{Needy, least_waste};

/// Work is counted in points looked at, which take some nanoseconds each.
const WORK_PER_CHECK: u32 = 4096;
const WORK_PER_NODE: usize = 16;
pub const WORK_PER_MEND: usize = 8;
/// A search that goes deeper than this holds forgets its first choices, and so proves nothing.
const MOST_STACKED_POINTS: usize = 1 << 20;
const BYTES_PER_STACKED_POINT: usize = 32;
/// The size to which a first try mends a graph blindly before it searches.
const FIRST_REMAINDER: usize = 16;
/// A first try is short, since no answer is published until it ends.
const FIRST_WORK: usize = 1 << 14;

pub enum Outcome {
    Found(Vec<Step>),
    /// Proof that there is no such solution.
    Refuted,
    GaveUp,
}

enum Halt {
    Stop(Stop),
    GaveUp,
}

impl Halt {
    fn given_up_as<T>(fallback: T, outcome: Result<T, Self>) -> Result<T, Stop> {
        match outcome {
            Ok(value) => Ok(value),
            Err(Self::GaveUp) => Ok(fallback),
            Err(Self::Stop(stop)) => Err(stop),
        }
    }
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Self::Stop(stop)
    }
}

struct Frame {
    graph: Graph,
    slack: usize,
    choices: Choices,
    /// How many steps lead here.
    depth: usize,
}

enum Node {
    Solved,
    Dead,
    Open(Box<Frame>),
}

pub struct Search<'a> {
    pub budget: &'a Budget,
    meter: Meter<'a>,
    /// Set when another thread has ended the search.
    is_over: &'a AtomicBool,
    failures: Failures,
    pub rng: Rng,
    steps: Vec<Step>,
    work: u64,
    /// The work at which this try gives up, and at which all do.
    limit: u64,
    most_work: u64,
}

impl<'a> Search<'a> {
    pub fn new(budget: &'a Budget, is_over: &'a AtomicBool, seed: u64) -> Self {
        let (meter, rng) = (budget.meter(WORK_PER_CHECK), Rng::with_seed(seed));
        Self {
            budget,
            meter,
            is_over,
            failures: Failures::default(),
            rng,
            steps: Vec::new(),
            work: 0,
            limit: 0,
            most_work: u64::MAX,
        }
    }

    pub fn limited_to(self, most_work: u64) -> Self {
        Self { most_work, ..self }
    }

    pub fn work(&self) -> u64 {
        self.work
    }

    pub fn is_spent(&self) -> bool {
        self.work >= self.most_work
    }

    /// One try, of those numbered from 0. Early tries are short, and mend most of the graph
    /// blindly, since trouble mostly comes near the end. Sooner or later a try is a full search.
    pub fn attempt(&mut self, graph: &Graph, slack: usize, number: usize) -> Result<Outcome, Stop> {
        let sizes = graph.len().div_ceil(FIRST_REMAINDER).next_power_of_two().ilog2() as usize + 1;
        // A small graph is often sorted by mending alone, and is cheap to try again.
        let remainder =
            if (number, sizes) == (0, 1) { 0 } else { FIRST_REMAINDER << (number % sizes) };
        let mut walk = Walk::new(graph);
        walk.mend_blindly(remainder, &mut self.rng);
        self.charge(graph.len() + WORK_PER_MEND * walk.steps.len())?;
        let (graph, steps) = walk.finish();
        let (is_whole, size) = (steps.is_empty(), graph.len() + WORK_PER_NODE);
        let stacked = (size * size / 2).min(MOST_STACKED_POINTS);
        let _memory = self.budget.reserve(stacked * BYTES_PER_STACKED_POINT)?;
        self.steps = steps;
        let effort = if number == 0 { (size * size).min(FIRST_WORK) } else { size * size };
        self.limit =
            self.most_work.min(self.work + effort as u64 * luby(number / sizes + 1) as u64);
        Ok(match Halt::given_up_as(None, self.fit(graph, slack).map(Some))? {
            Some(true) => Outcome::Found(std::mem::take(&mut self.steps)),
            Some(false) if is_whole => Outcome::Refuted,
            _ => Outcome::GaveUp,
        })
    }

    pub fn charge(&mut self, work: usize) -> Result<(), Stop> {
        self.work += work as u64;
        if self.is_over.load(Relaxed) { Err(Stop::Cancelled) } else { self.meter.spend(work) }
    }

    fn spend(&mut self, work: usize) -> Result<(), Halt> {
        self.charge(work)?;
        if self.work > self.limit { Err(Halt::GaveUp) } else { Ok(()) }
    }

    /// Adds a solution's steps, or proves that there is none. It calls itself only for parts of
    /// half the size or less, and for small ones.
    fn fit(&mut self, graph: Graph, slack: usize) -> Result<bool, Halt> {
        let (mut stack, mut stacked, mut forgot) = (VecDeque::<Box<Frame>>::new(), 0, false);
        let mut node = self.enter(graph, slack, false)?;
        loop {
            match node {
                Node::Solved => return Ok(true),
                Node::Dead => {}
                Node::Open(frame) => {
                    stacked += frame.graph.len();
                    stack.push_back(frame);
                }
            }
            while stacked > MOST_STACKED_POINTS {
                stacked -= stack.pop_front().map_or(0, |frame| frame.graph.len());
                forgot = true;
            }
            let Some(Frame { graph, slack, choices, depth }) = stack.back_mut().map(Box::as_mut)
            else {
                return if forgot { Err(Halt::GaveUp) } else { Ok(false) };
            };
            node = if let Some(cut) = choices.take(&mut self.rng) {
                self.steps.truncate(*depth);
                self.steps.push(graph.step(cut));
                let keeps_arf = *slack == 0 && !choices.cycles().has_even();
                self.enter(graph.after(cut), *slack - choices.waste, keeps_arf)?
            } else if let Some(looked_at) = choices.refill(*slack, &mut self.rng) {
                self.spend(looked_at / 2 + 1)?;
                Node::Dead
            } else {
                self.failures.record(graph, *slack + 1, self.budget);
                stacked -= graph.len();
                stack.pop_back();
                Node::Dead
            };
        }
    }

    /// `arf_is_zero` spares working the invariant out.
    fn enter(&mut self, mut graph: Graph, slack: usize, arf_is_zero: bool) -> Result<Node, Halt> {
        if graph.is_empty() {
            return Ok(Node::Solved);
        }
        self.spend(graph.len() + WORK_PER_NODE)?;
        if self.failures.least_waste(&graph) > slack {
            return Ok(Node::Dead);
        }
        let mut cycles = Cycles::of(&graph);
        let parts = Parts::of(&cycles);
        if slack > 0 {
            if parts.count() > slack && self.waste_of_parts(&graph, &parts)? > slack {
                return Ok(Node::Dead);
            }
        } else {
            if parts.count() > 1 {
                // With no slack the parts are separate problems. The largest goes on from here.
                let mut graphs = parts.graphs(&graph);
                graphs.sort_by_key(Graph::len);
                graph = graphs.pop().expect("there are several");
                for part in graphs {
                    if !self.fit(part, 0)? {
                        return Ok(Node::Dead);
                    }
                }
                if self.failures.least_waste(&graph) > 0 {
                    return Ok(Node::Dead);
                }
                cycles = Cycles::of(&graph);
            }
            let needs_waste = match arf_is_zero {
                true => cycles.is_dead_end(&graph),
                false => self.assess(&graph, &cycles)?.1,
            };
            if needs_waste {
                return Ok(Node::Dead);
            }
        }
        let choices = Choices::new(&graph, cycles);
        Ok(Node::Open(Box::new(Frame { graph, slack, choices, depth: self.steps.len() })))
    }
}

/// 1, 1, 2, 1, 1, 2, 4, ...: restart lengths that are never far from the best ones.
pub fn luby(mut index: usize) -> usize {
    while !(index + 1).is_power_of_two() {
        index -= (1 << index.ilog2()) - 1;
    }
    index.div_ceil(2)
}
