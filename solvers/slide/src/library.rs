//! All the tables, each built when it has become worth its cost.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use dashmap::DashMap;
use solverd_api::{Budget, Environment, Once, Stop, TableState, TableStatus};
use solverd_tables::{Recipe, Stored};

use crate::pattern::{Guide, LARGE, Large, MOST_CELLS, Plan, Policy};
use crate::puzzle::Frame;
use crate::{Eight, EightTable};

const EIGHT_NAME: &str = "slide-3x3";

/// The tables that live in memory alone: the most placings of a pattern, and the nodes of search
/// that take about as long as building them.
const GRADES: [(usize, u64); 2] = [(600_000, 0), (6_500_000, 4_000_000)];

/// The nodes that earn a frame its large table.
const EARNING_NODES: u64 = 10_000_000;

pub struct Library {
    eight: [Once<EightTable>; 9],
    large: [(Frame, Arc<Stored<Large>>); LARGE.len()],
    shelves: DashMap<Frame, Arc<Shelf>>,
    long_lived: bool,
}

/// One frame's tables.
pub struct Shelf {
    frame: Frame,
    graded: [Once<Guide>; GRADES.len()],
    large: Option<Arc<Stored<Large>>>,
    long_lived: bool,
    /// The nodes that all searches of this frame have taken.
    spent: AtomicU64,
    /// Those that had been spent when a build was last cut short. They don't count for the next,
    /// or requests with short deadlines would all spend their time on it.
    forfeited: AtomicU64,
}

impl Library {
    pub fn new(environment: &Environment) -> Self {
        Self {
            eight: <_>::default(),
            large: LARGE
                .map(|large| (large.plan().frame, Arc::new(Stored::new(large, environment)))),
            shelves: DashMap::new(),
            long_lived: environment.long_lived,
        }
    }

    #[inline]
    pub fn eight(&self, goal: &Eight, budget: &Budget) -> Result<&EightTable, Stop> {
        let blank = goal.blank();
        self.eight[blank].get_or_build(budget, || EightTable::build(blank, budget))
    }

    /// `None` for a frame that is too large to have tables.
    pub fn shelf(&self, frame: Frame) -> Option<Arc<Shelf>> {
        let new = || Shelf {
            frame,
            graded: <_>::default(),
            large: self.large.iter().find(|(of, _)| *of == frame).map(|(_, large)| large.clone()),
            long_lived: self.long_lived,
            spent: AtomicU64::new(0),
            forfeited: AtomicU64::new(0),
        };
        let has_tables = frame.shape.cells() <= MOST_CELLS;
        has_tables.then(|| self.shelves.entry(frame).or_insert_with(|| new().into()).clone())
    }

    pub fn list(&self) -> Vec<TableStatus> {
        let eight = TableStatus {
            name: EIGHT_NAME.into(),
            state: TableState::of(&self.eight[Eight::ORDERED.blank()]),
            bytes: EightTable::BYTES as u64,
            usual: true,
        };
        let large = self.large.iter().map(|(_, stored)| TableStatus {
            name: stored.recipe().name().into(),
            state: stored.state(),
            bytes: (stored.recipe().words() * size_of::<u64>()) as u64,
            usual: stored.recipe().policy == Policy::Usual,
        });
        [eight].into_iter().chain(large).collect()
    }

    /// Takes a name from [`list`](Self::list).
    pub fn warm(&self, name: &str, budget: &Budget) -> Result<(), Stop> {
        match self.large.iter().find(|(_, stored)| stored.recipe().name() == name) {
            Some((_, stored)) => stored.warm(budget).map(drop),
            None => self.eight(&Eight::ORDERED, budget).map(drop),
        }
    }
}

impl Shelf {
    /// Has a daemon get the large tables ready in the background, if their policy says so or they
    /// were once asked for.
    pub fn anticipate(&self) {
        let Some(large) = self.large.as_ref().filter(|large| large.get().is_none()) else { return };
        let is_due = match large.recipe().policy {
            Policy::Usual => true,
            Policy::Earned => self.spent() >= EARNING_NODES,
            Policy::Never => false,
        };
        if self.long_lived && (is_due || large.has_file()) {
            large.start();
        }
    }

    /// The best tables in memory.
    pub fn ready(&self) -> Option<&Guide> {
        let large = self.large.as_ref().and_then(|large| large.get());
        large.or_else(|| self.graded.iter().rev().find_map(Once::get))
    }

    pub fn spend(&self, nodes: u64) {
        self.spent.fetch_add(nodes, Relaxed);
    }

    pub fn spent(&self) -> u64 {
        self.spent.load(Relaxed)
    }

    /// The tables for a search that would take about `nodes` on the present ones. Better ones are
    /// built once searching has cost as much as they do, so neither cost is ever far the larger.
    /// `None` if the memory budget has room for none.
    pub fn guide(&self, nodes: u64, budget: &Budget) -> Result<Option<&Guide>, Stop> {
        if let Some(large) = &self.large {
            let loads = large.get().is_some() || (!self.long_lived && large.has_file());
            if loads && let Some(guide) = unless_short_of_memory(large.load(budget))?.flatten() {
                return Ok(Some(guide));
            }
        }
        let worth = self.spent().saturating_sub(self.forfeited.load(Relaxed)).saturating_add(nodes);
        for (slot, &(placings, cost)) in self.graded.iter().zip(&GRADES).rev() {
            let build = || {
                Guide::build(Plan::within(self.frame, placings), budget)
                    .inspect_err(|_| self.forfeited.store(self.spent(), Relaxed))
            };
            if (slot.get().is_some() || worth >= cost)
                && let Some(guide) = unless_short_of_memory(slot.get_or_build(budget, build))?
            {
                return Ok(Some(guide));
            }
        }
        Ok(None)
    }
}

/// For what only helps.
pub fn unless_short_of_memory<T>(outcome: Result<T, Stop>) -> Result<Option<T>, Stop> {
    match outcome {
        Err(Stop::NoMemory | Stop::TooLarge) => Ok(None),
        outcome => outcome.map(Some),
    }
}
