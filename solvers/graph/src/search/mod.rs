//! The searches. All of them steer by one tree of shortest paths to the target.

mod alternatives;
mod buckets;
mod costs;
mod guide;
mod heaps;
mod hops;
mod packed;
mod paths;
mod penalties;
mod query;
mod radix;
pub mod textbook;
mod tree;
mod walks;

use solverd_api::{Budget, Error, Reservation, Result};

pub use alternatives::Alternatives;
pub use guide::{Guide, Trees};
pub use paths::Paths;
pub use query::Query;
pub use walks::Walks;

use crate::arrays::{bytes_of, cover};
use crate::network::Link;
use crate::weight::OVERFLOW;

/// A walk round a cycle can be far longer than its graph, and one row must stay quick to write.
const LONGEST_WALK: usize = 1 << 21;

/// Routes from one node to another, cheapest first.
pub trait Routes: Send {
    /// Finds the next route and gives its cost. After an error the search can't go on.
    fn advance(&mut self, budget: &Budget) -> Result<Option<u64>>;

    /// Whether nearly every advance takes well under a microsecond.
    fn is_quick(&self) -> bool {
        false
    }

    /// Spells out the route that was found last.
    fn trace(&self, route: &mut Route, budget: &Budget) -> Result<()>;
}

/// The steps of a route, after its first node.
#[derive(Debug)]
pub struct Route {
    steps: Vec<Link>,
    longest: usize,
    memory: Reservation,
}

impl Route {
    pub fn new(guide: &Guide, budget: &Budget) -> Result<Self> {
        let longest = LONGEST_WALK.max(guide.network.node_count());
        Ok(Self { steps: Vec::new(), longest, memory: budget.reserve(0)? })
    }

    pub fn steps(&self) -> &[Link] {
        &self.steps
    }

    /// All its nodes, given the first.
    pub fn nodes(&self, source: u32) -> impl Iterator<Item = u32> {
        std::iter::once(source).chain(self.steps.iter().map(|step| step.node))
    }

    #[inline]
    fn push(&mut self, step: Link, budget: &Budget) -> Result<()> {
        self.steps.push(step);
        if self.steps.len().is_multiple_of(4096) { self.check_length(budget) } else { Ok(()) }
    }

    #[cold]
    fn check_length(&mut self, budget: &Budget) -> Result<()> {
        if self.steps.len() > self.longest {
            let longest = self.longest;
            let message = format!("the walk has over {longest} edges; show=cost leaves them out");
            return Err(Error::too_large(message));
        }
        // As much again for the row that spells it.
        cover(&mut self.memory, 2 * bytes_of(&self.steps))?;
        Ok(budget.check()?)
    }
}

/// Refuses a cost at which sums stopped being exact.
#[inline]
pub(crate) fn exact(cost: u64) -> Result<u64> {
    if cost < OVERFLOW {
        return Ok(cost);
    }
    Err(Error::too_large("the next cost has too many digits to be added up exactly"))
}
