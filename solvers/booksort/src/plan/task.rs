//! One graph, and what is known so far of the waste that it needs.

use solverd_api::Stop;

use super::Plan;
use crate::approximate::approximate;
use crate::graph::{Cycles, Graph, Step};
use crate::search::{Outcome, Search, luby};
use crate::zipper::{self, Zipped};

/// After so many tries without waste, a task looks for an enclave that rules them out.
const TRIES_BEFORE_DOUBT: usize = 3;
const FIRST_WIDTH: usize = 4;
/// A full search can't refute a larger graph, so there a beam gets several times its work.
const MOST_REFUTABLE: usize = 34;
const BEAM_SHARE: u64 = 4;
/// The rounds that the first zipping gets for what it leaves.
const ROUNDS_AFTER_ZIPPING: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Method {
    /// Zip up the long runs, and make a plan for the rest.
    Zip,
    /// Search for a solution with the least waste, or a proof that there is none.
    Least,
    /// Look for one with the least waste and for any better one, in turn, with ever wider beams.
    Beam,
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
        let one_try = graph.len().pow(2) as u64;
        // A search waits for a first zipping, and a beam until others have had as much as it takes.
        spent[Method::Least as usize].work = if zips { one_try } else { 0 };
        spent[Method::Beam as usize].work = 2 * one_try + 4096;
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
        let methods = [Method::Zip, Method::Least, Method::Beam].into_iter();
        let method = methods
            .filter(|&method| method != Method::Zip || self.zips)
            .min_by_key(|&method| self.spent[method as usize].work)
            .expect("two are always usable");
        let (number, began) = (self.spent[method as usize].tries, search.work());
        let is_in_doubt = self.least_waste == 0 && number == TRIES_BEFORE_DOUBT;
        match method {
            Method::Zip => self.zip(number, search)?,
            Method::Least if is_in_doubt && search.is_stuck(&self.graph)? => {
                self.least_waste = 1;
            }
            Method::Least => self.attempt(number, search)?,
            Method::Beam => self.beam(number, search)?,
        }
        let is_favoured = method == Method::Beam && self.graph.len() > MOST_REFUTABLE;
        let share = if is_favoured { BEAM_SHARE } else { 1 };
        let spent = &mut self.spent[method as usize];
        (spent.tries, spent.work) = (number + 1, spent.work + (search.work() - began) / share);
        Ok(())
    }

    fn beam(&mut self, number: usize, search: &mut Search<'_>) -> Result<(), Stop> {
        let slack = if number.is_multiple_of(2) { self.least_waste } else { self.slack() };
        let width = FIRST_WIDTH << (number / 2).min(12);
        if let Some(steps) = search.beam(&self.graph, slack, width)? {
            self.best = Some(steps);
        }
        Ok(())
    }

    fn attempt(&mut self, number: usize, search: &mut Search<'_>) -> Result<(), Stop> {
        match search.attempt(&self.graph, self.least_waste, number)? {
            Outcome::Found(steps) => self.best = Some(steps),
            Outcome::Refuted => self.least_waste += 1,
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
