//! The K-th shortest walk as contests teach it: A*, with each node popped at most K times.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use pathfinding::prelude::dijkstra_reach;
use solverd_api::Stop;
use solverd_explain::Effort;

use super::Query;
use crate::arrays::filled;
use crate::network::Network;
use crate::weight::{CLOSED, OVERFLOW, add};

/// What the library's search keeps for a node.
const DIJKSTRA_BYTES_PER_NODE: usize = 96;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heuristic {
    Zero,
    ReverseDijkstra,
}

/// The costs of the `k` shortest walks, or of all if there are fewer. It obeys the query's lists
/// of what to avoid, but not its limits.
pub fn astar(
    network: &Network,
    query: &Query,
    k: usize,
    heuristic: Heuristic,
    effort: &mut Effort<'_>,
) -> Result<Vec<u64>, Stop> {
    let (nodes, budget) = (network.node_count(), effort.budget());
    let _memory = budget.reserve(nodes * 2 * size_of::<u64>())?;
    let estimates = match heuristic {
        Heuristic::Zero => filled(nodes, 0, budget)?,
        Heuristic::ReverseDijkstra => distances(network, query, effort)?,
    };
    let (mut costs, mut open) = (Vec::new(), BinaryHeap::new());
    let estimate = estimates[query.from as usize];
    if estimate != CLOSED && !query.avoid.contains(query.from) {
        effort.estimate = estimate.min(OVERFLOW - 1) as i64;
        open.push(Reverse((estimate, 0, query.from)));
    }
    let (mut pops, mut is_start) = (filled(nodes, 0, budget)?, true);
    while let Some(Reverse((_, cost, node))) = open.pop() {
        effort.spend(1)?;
        if pops[node as usize] == k {
            continue;
        }
        let is_uncounted_empty_walk = is_start && node == query.to && !query.empty;
        if !is_uncounted_empty_walk {
            pops[node as usize] += 1;
            costs.extend((node == query.to).then_some(cost));
        }
        if costs.len() == k {
            break;
        }
        if !std::mem::take(&mut is_start) && network.is_zone(node) {
            continue;
        }
        effort.expand(network.degree(node) * size_of::<(u64, u64, u32)>())?;
        for link in network.outgoing(node).filter(|link| query.may_follow(network, link)) {
            effort.spend(1)?;
            let (cost, estimate) = (add(cost, link.weight), estimates[link.node as usize]);
            if estimate != CLOSED {
                open.push(Reverse((add(cost, estimate), cost, link.node)));
            }
        }
    }
    Ok(costs)
}

fn distances(network: &Network, query: &Query, effort: &mut Effort<'_>) -> Result<Vec<u64>, Stop> {
    let _memory = effort.budget().reserve(network.node_count() * DIJKSTRA_BYTES_PER_NODE)?;
    let mut distances = filled(network.node_count(), CLOSED, effort.budget())?;
    let reached = dijkstra_reach(&query.to, |&node| {
        let is_passable = node == query.to || !network.is_zone(node);
        let links = network.incoming(node);
        let open = links.filter(move |link| is_passable && query.allows(link));
        open.map(|link| (link.node, u128::from(link.weight)))
    });
    for item in reached {
        effort.spend(1 + network.topology.incoming.span(item.node).len())?;
        distances[item.node as usize] = item.total_cost.min(OVERFLOW.into()) as u64;
    }
    Ok(distances)
}
