//! A query with its tree: all that a search knows about the way to its target.

use std::sync::{Arc, OnceLock};

use solverd_api::{Answer, Budget, Cache, Reservation, Stop};

use super::Query;
use super::hops::HopTable;
use super::query::{UNLIMITED, after};
use super::tree::Tree;
use crate::network::{Link, Network};
use crate::weight::{CLOSED, add};

/// A larger network's tree won't be done within a trial.
const MOST_LINKS_IN_TRIAL: usize = 16_000;

/// Where trees are shared. `version` must differ for each network that uses the cache.
#[derive(Clone)]
pub struct Trees {
    pub cache: Arc<Cache>,
    pub version: u64,
}

#[derive(Clone)]
pub struct Guide {
    pub(super) network: Arc<Network>,
    pub(super) query: Query,
    pub(super) tree: Arc<Tree>,
    hop_limit: Option<Arc<HopLimit>>,
}

/// The tree answers for every node whose way along it is short enough. The table answers for the
/// others, and costs far more, so it waits until a search comes to one of them.
struct HopLimit {
    depths: Vec<u32>,
    table: OnceLock<Arc<HopTable>>,
    source: Option<u32>,
    trees: Option<Trees>,
    _memory: Reservation,
}

impl HopLimit {
    #[inline]
    fn tree_answers(&self, node: u32, hops: u32) -> bool {
        self.depths[node as usize] <= hops
    }
}

impl Guide {
    /// For routes from the query's source.
    pub fn new(
        network: &Arc<Network>,
        query: Query,
        trees: Option<Trees>,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let guide = Self::starting_at(Some(query.from), network, query, trees, budget)?;
        guide.prepare(guide.query.from, guide.query.max_hops, budget).map(|()| guide)
    }

    /// For every node's [`distance`](Self::distance).
    pub fn for_all_nodes(
        network: &Arc<Network>,
        query: Query,
        trees: Option<Trees>,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let guide = Self::starting_at(None, network, query, trees, budget)?;
        if let Some(limit) = &guide.hop_limit
            && limit.depths.iter().any(|&depth| depth > guide.query.max_hops)
        {
            guide.build_hop_table(limit, budget)?;
        }
        Ok(guide)
    }

    fn starting_at(
        source: Option<u32>,
        network: &Arc<Network>,
        query: Query,
        trees: Option<Trees>,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let tree = shared(trees.as_ref(), &query, &[], budget, || {
            if network.link_count() + network.node_count() > MOST_LINKS_IN_TRIAL {
                budget.require_worker()?;
            }
            Tree::new(network, &query, budget)
        })?;
        let mut hop_limit = None;
        if query.max_hops != UNLIMITED {
            let _memory = budget.reserve(network.node_count() * size_of::<u32>())?;
            let (depths, table) = (tree.depths(network, &query, budget)?, OnceLock::new());
            hop_limit = Some(Arc::new(HopLimit { depths, table, source, trees, _memory }));
        }
        Ok(Self { network: network.clone(), query, tree, hop_limit })
    }

    /// A search calls this before it asks for a node's cost or its ways on, with `hops` left.
    #[inline]
    pub(super) fn prepare(&self, node: u32, hops: u32, budget: &Budget) -> Result<(), Stop> {
        let Some(limit) = self.hop_limit.as_ref().filter(|limit| limit.table.get().is_none())
        else {
            return Ok(());
        };
        let is_near = |link: Link| hops == 0 || limit.tree_answers(link.node, hops - 1);
        if limit.tree_answers(node, hops) && self.network.outgoing(node).all(is_near) {
            return Ok(());
        }
        self.build_hop_table(limit, budget)
    }

    fn build_hop_table(&self, limit: &HopLimit, budget: &Budget) -> Result<(), Stop> {
        let key = [self.query.max_hops, limit.source.unwrap_or(u32::MAX)];
        let table = shared(limit.trees.as_ref(), &self.query, &key, budget, || {
            HopTable::new(&self.network, &self.query, limit.source, budget)
        })?;
        _ = limit.table.set(table);
        Ok(())
    }

    pub fn query(&self) -> &Query {
        &self.query
    }

    /// The node's least cost to the target within the query's limits, if it has a way there.
    #[inline]
    pub fn distance(&self, node: u32) -> Option<u64> {
        let cost = self.cost(node, self.query.max_hops);
        (cost != CLOSED && cost <= self.query.max_cost).then_some(cost)
    }

    /// The first step of that way, if it has one.
    #[inline]
    pub fn first_step(&self, node: u32) -> Option<Link> {
        self.step(node, self.query.max_hops)
    }

    /// The table, where the tree doesn't answer.
    #[inline]
    fn table_for(&self, node: u32, hops: u32) -> Option<&HopTable> {
        let limit = self.hop_limit.as_ref().filter(|limit| !limit.tree_answers(node, hops))?;
        Some(limit.table.get().expect("the search prepared for this node"))
    }

    /// The node's least cost to the target in at most `hops`, or `CLOSED`.
    #[inline]
    pub(super) fn cost(&self, node: u32, hops: u32) -> u64 {
        match self.table_for(node, hops) {
            Some(table) => table.cost(node, hops),
            None => self.tree.cost(node),
        }
    }

    /// The first step of that way, if it has one.
    #[inline]
    pub(super) fn step(&self, node: u32, hops: u32) -> Option<Link> {
        match self.table_for(node, hops) {
            Some(table) => table.step(node, hops),
            None => self.tree.step(node, &self.network, &self.query),
        }
    }

    /// The links by which a route with `hops` left can go on from `node`, each with the least
    /// cost from `node` to the target that way.
    #[inline]
    pub(super) fn ways_on(&self, node: u32, hops: u32) -> impl Iterator<Item = (Link, u64)> {
        self.network.outgoing(node).filter_map(move |link| {
            let onward = if hops == 0 { CLOSED } else { self.cost(link.node, after(hops, 1)) };
            (onward != CLOSED && self.query.may_follow(&self.network, &link))
                .then(|| (link, add(onward, link.weight)))
        })
    }
}

/// What the cache can hold. It has a bound of its own, so an entry gives its reservation back.
trait Shared: Answer {
    fn memory(&mut self) -> &mut Reservation;
}

macro_rules! shared_tables {
    ($($table:ty),*) => {$(
        impl Answer for $table {
            fn is_final(&self) -> bool {
                true
            }

            fn heap_bytes(&self) -> usize {
                self.bytes()
            }
        }

        impl Shared for $table {
            fn memory(&mut self) -> &mut Reservation {
                &mut self.memory
            }
        }
    )*};
}
shared_tables!(Tree, HopTable);

fn shared<T: Shared>(
    trees: Option<&Trees>,
    query: &Query,
    limits: &[u32],
    budget: &Budget,
    build: impl FnOnce() -> Result<T, Stop>,
) -> Result<Arc<T>, Stop> {
    let Some(Trees { cache, version }) = trees else {
        return build().map(Arc::new);
    };
    let avoided = query.avoid.iter().chain([u32::MAX]).chain(query.avoid_edges.iter());
    let numbers = limits.iter().copied().chain([query.to]).chain(avoided);
    let key = version.to_le_bytes().into_iter().chain(numbers.flat_map(u32::to_le_bytes));
    cache.get_or_build(key.collect(), budget, || {
        let mut table = build()?;
        table.memory().resize(0)?;
        Ok(table)
    })
}
