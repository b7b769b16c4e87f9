//! The tree of shortest paths to one target.
//!
//! Each node's step follows from the costs alone, so ties fall the same way however the costs
//! were found. It is the first link that fits the node's cost and leads to a cheaper node, and is
//! looked for only when a search asks.

use std::collections::VecDeque;

use solverd_api::{Budget, Reservation, Stop};

use super::buckets::Reached;
use super::packed::{Costs, Notes};
use super::{Query, costs};
use crate::arrays::filled;
use crate::network::{Link, Network};
use crate::weight::{CLOSED, add_weight};

/// A node's step is still to be looked for.
const UNKNOWN: u32 = 0;

/// A node's best ways all begin at no cost, and it is waiting to be given one of them.
const LEVEL: u32 = 1;

/// A node's step is its first outgoing slot. Later slots have the numbers after it.
const FIRST_SLOT: u32 = 2;

/// Its methods take the network and a query with the target and lists that it was made for.
#[derive(Debug)]
pub struct Tree {
    costs: Costs,
    steps: Notes,
    pub memory: Reservation,
}

impl Tree {
    pub fn new(network: &Network, query: &Query, budget: &Budget) -> Result<Self, Stop> {
        let nodes = network.node_count();
        let memory = budget.reserve(nodes * (size_of::<u64>() + size_of::<Reached>()))?;
        let costs = costs::to_target(network, query, budget)?;
        let steps = Notes::new(nodes, FIRST_SLOT + network.topology.widest, budget)?;
        let mut tree = Self { costs, steps, memory };
        // Sums that stop at their limit leave nodes level too.
        if network.may_overflow {
            tree.cross_levels(0..nodes as u32, network, query, budget)?;
        } else {
            tree.cross_levels(network.free_ends.iter(), network, query, budget)?;
        }
        tree.memory.resize(tree.bytes())?;
        Ok(tree)
    }

    /// `CLOSED` if the node has no way to the target.
    #[inline]
    pub fn cost(&self, node: u32) -> u64 {
        self.costs.get(node)
    }

    /// The first step of the node's way to the target, if it has one and isn't there.
    #[inline]
    pub fn step(&self, node: u32, network: &Network, query: &Query) -> Option<Link> {
        let mut step = self.steps.get(node);
        if step == UNKNOWN {
            step = self.descent(node, network, query)?;
            self.steps.set(node, step);
        }
        Some(network.link(node, network.topology.outgoing.of(node)[(step - FIRST_SLOT) as usize]))
    }

    fn descent(&self, node: u32, network: &Network, query: &Query) -> Option<u32> {
        let cost = Some(self.cost(node)).filter(|cost| (1..CLOSED).contains(cost))?;
        self.fitting(node, network, query, |next| self.cost(next) < cost)
    }

    /// The number of the first slot that fits the node's cost and leads to a wanted node.
    #[inline]
    fn fitting(
        &self,
        node: u32,
        network: &Network,
        query: &Query,
        is_wanted: impl Fn(u32) -> bool,
    ) -> Option<u32> {
        let found = network.topology.outgoing.of(node).iter().position(|&slot| {
            let (link, onward) = (network.link(node, slot), self.cost(slot.node));
            onward != CLOSED
                && add_weight(onward, link.weight) == self.cost(node)
                && is_wanted(link.node)
                && query.may_follow(network, &link)
        });
        Some(FIRST_SLOT + found? as u32)
    }

    /// Gives steps to those of `nodes` that have no descent. A breadth-first search leads each in
    /// the fewest hops to a node that has one, or to the target, so the steps close no cycle.
    fn cross_levels(
        &self,
        nodes: impl Iterator<Item = u32>,
        network: &Network,
        query: &Query,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let (mut level, mut meter) = (Vec::new(), budget.meter(4096));
        let is_level = |node: u32| self.steps.get(node) == LEVEL;
        for node in nodes {
            meter.spend(1 + network.degree(node))?;
            if node != query.to
                && self.cost(node) != CLOSED
                && self.step(node, network, query).is_none()
            {
                self.steps.set(node, LEVEL);
                level.push(node);
            }
        }
        let mut queue = VecDeque::new();
        for node in level {
            meter.spend(1 + network.degree(node))?;
            queue.extend(
                self.fitting(node, network, query, |next| !is_level(next)).map(|step| (node, step)),
            );
        }
        for &(node, step) in &queue {
            meter.tick()?;
            self.steps.set(node, step);
        }
        while let Some((next, _)) = queue.pop_front() {
            for link in network.incoming(next) {
                meter.tick()?;
                let fits = add_weight(self.cost(next), link.weight) == self.cost(link.node)
                    && query.may_follow(network, &Link { node: next, ..link });
                if fits
                    && is_level(link.node)
                    && let Some(step) = self.fitting(link.node, network, query, |to| to == next)
                {
                    self.steps.set(link.node, step);
                    queue.push_back((link.node, step));
                }
            }
        }
        Ok(())
    }

    /// Each node's hops to the target along the tree; 0 if it has no way there.
    pub fn depths(
        &self,
        network: &Network,
        query: &Query,
        budget: &Budget,
    ) -> Result<Vec<u32>, Stop> {
        let mut depths = filled(network.node_count(), 0, budget)?;
        let (mut waiting, mut meter) = (Vec::new(), budget.meter(4096));
        for mut node in 0..network.node_count() as u32 {
            meter.tick()?;
            while depths[node as usize] == 0
                && let Some(step) = self.step(node, network, query)
            {
                meter.spend(network.degree(node))?;
                waiting.push(node);
                node = step.node;
            }
            for (earlier, depth) in waiting.drain(..).rev().zip(depths[node as usize] + 1..) {
                depths[earlier as usize] = depth;
            }
        }
        Ok(depths)
    }

    pub fn bytes(&self) -> usize {
        self.costs.bytes() + self.steps.bytes()
    }
}
