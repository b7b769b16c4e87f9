//! One graph, and what is known so far of the waste that it needs.

use solverd_api::Stop;

use super::Plan;
use crate::approximate::approximate;
use crate::graph::{Cycles, Graph, Step};
use crate::search::{Outcome, Search, luby};
use crate::zipper::{self, Zipped};

/// After so many tries without waste, a task looks for an enclave that rules them out.
const TRIES_BEFORE_DOUBT: usize = 3;
/// After so many tries at its least waste, a task also looks for longer solutions.
const PATIENCE: usize = 8;
/// The rounds that the first zipping gets for what it leaves.
const ROUNDS_AFTER_ZIPPING: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Method {
    /// Zip up the long runs, and make a plan for the rest.
    Zip,
    /// Search for a solution with the least waste, or a proof that there is none.
    Least,
    /// Search for any better solution.
    Better,
}

#[derive(Clone, Copy, Default)]
struct Spent {
    tries: usize,
    work: u64,
}

pub struct Task {
    pub graph: Graph,
    /// The odd-cycle bound.
    pub bound: usize,
    pub least_waste: usize,
    pub best: Option<Vec<Step>>,
    /// Whether a solution above the least waste is of any use.
    takes_any: bool,
    zips: bool,
    spent: [Spent; 3],
}

impl Task {
    pub fn new(graph: Graph, may_zip: bool) -> Self {
        let (bound, zips) =
            (Cycles::of(&graph).bound(), may_zip && !zipper::long_runs(&graph).is_empty());
        let mut spent = [Spent::default(); 3];
        if zips {
            // A search goes second, as if it had already had a try.
            spent[1..].fill(Spent { tries: 0, work: graph.len().pow(2) as u64 });
        }
        Self { graph, bound, least_waste: 0, best: None, takes_any: true, zips, spent }
    }

    /// Asks only whether there is a solution with this waste.
    pub fn wanting(self, least_waste: usize) -> Self {
        Self { least_waste, takes_any: false, ..self }
    }

    pub fn best_waste(&self) -> Option<usize> {
        self.best.as_ref().map(|steps| steps.len() - self.bound)
    }

    pub fn is_settled(&self) -> bool {
        self.best_waste() == Some(self.least_waste)
    }

    pub fn tries(&self) -> usize {
        self.spent.iter().map(|spent| spent.tries).sum()
    }

    pub fn ensure_solution(&mut self) {
        self.best.get_or_insert_with(|| approximate(&self.graph));
    }

    /// The most waste that would be worth having.
    fn slack(&self) -> usize {
        match self.best_waste() {
            _ if !self.takes_any => self.least_waste,
            Some(best) => best - 1,
            None => self.bound / 2,
        }
    }

    /// One try, by the method that has had the least work so far. The task must not be settled.
    pub fn advance(&mut self, search: &mut Search<'_>) -> Result<(), Stop> {
        let has_gap = self.tries() >= PATIENCE && self.slack() > self.least_waste;
        let methods = [(Method::Zip, self.zips), (Method::Least, true), (Method::Better, has_gap)];
        let usable = methods.into_iter().filter_map(|(method, usable)| usable.then_some(method));
        let method = usable
            .min_by_key(|&method| self.spent[method as usize].work)
            .expect("one is always usable");
        let (number, began) = (self.spent[method as usize].tries, search.work());
        let is_in_doubt = self.least_waste == 0 && number == TRIES_BEFORE_DOUBT;
        match method {
            Method::Zip => self.zip(number, search)?,
            Method::Least if is_in_doubt && search.is_stuck(&self.graph)? => {
                self.least_waste = 1;
            }
            Method::Least => self.attempt(self.least_waste, number, search)?,
            Method::Better => {
                let most = search.rng.usize(self.least_waste + 1..=self.slack());
                self.attempt(search.rng.usize(self.least_waste + 1..=most), number, search)?;
            }
        }
        let spent = &mut self.spent[method as usize];
        (spent.tries, spent.work) = (number + 1, spent.work + search.work() - began);
        Ok(())
    }

    fn attempt(
        &mut self,
        slack: usize,
        number: usize,
        search: &mut Search<'_>,
    ) -> Result<(), Stop> {
        match search.attempt(&self.graph, slack, number)? {
            Outcome::Found(steps) => self.best = Some(steps),
            Outcome::Refuted => self.least_waste = slack + 1,
            Outcome::GaveUp => {}
        }
        Ok(())
    }

    fn zip(&mut self, number: usize, search: &mut Search<'_>) -> Result<(), Stop> {
        let (slack, effort) = (self.slack(), luby(number + 1));
        let Zipped { graph, mut steps, waste } =
            zipper::zip_runs(&self.graph, slack, effort, search)?;
        if steps.is_empty() {
            return Ok(());
        }
        let mut rest = Plan::new(graph, false);
        for _ in 0..ROUNDS_AFTER_ZIPPING * effort {
            if rest.is_proven() || waste + rest.whole.least_waste > slack || search.is_spent() {
                break;
            }
            rest.advance(search)?;
        }
        steps.extend_from_slice(rest.ensure_solution());
        if steps.len() <= self.bound + slack {
            self.best = Some(steps);
        }
        Ok(())
    }
}
