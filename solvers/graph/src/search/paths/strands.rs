//! The part of the tree that a query has touched, laid out in runs.
//!
//! A strand is a run of nodes, each the tree's next after the one before. Its nodes have
//! consecutive spots, so a stretch of a path is a range, however long it is.

use std::ops::Range;

use solverd_api::{Meter, Stop};

use super::sparse::SparseMap;
use crate::arrays::{NONE, bytes_of};
use crate::network::Link;
use crate::search::Guide;
use crate::search::query::UNLIMITED;
use crate::weight::{CLOSED, add};

/// How many links [`penalty_for_turning`] may look at for one exit.
const LOOKAHEAD_LINKS: usize = 96;

#[derive(Clone, Copy, Debug)]
pub struct Strand {
    pub last: u32,
    /// The spot that comes after the last, or `NONE` if that is the target.
    pub joins: u32,
    /// The hops from the last spot to the target.
    hops: u32,
    /// The spots from here on have their slack.
    measured: u32,
}

#[derive(Clone, Debug)]
pub struct Spot {
    pub node: u32,
    pub strand: u32,
    /// The node's cost to the target, and the edge of its step there.
    pub cost: u64,
    pub edge: u32,
    exits: Option<Range<u32>>,
}

/// A link out of a spot, and the least that a path adds to the spot's cost by taking it.
#[derive(Clone, Copy, Debug)]
pub struct Exit {
    pub extra: u64,
    pub link: Link,
}

pub struct Strands {
    spot_of: SparseMap,
    pub spots: Vec<Spot>,
    pub strands: Vec<Strand>,
    pub exits: Vec<Exit>,
    /// The least that a path which comes along the strand adds to its cost by leaving at each spot.
    slack: Vec<u64>,
}

impl Strands {
    pub fn new(nodes: usize) -> Self {
        let (spots, strands, exits, slack) = <_>::default();
        Self { spot_of: SparseMap::new(nodes), spots, strands, exits, slack }
    }

    /// The node's spot, or `NONE`.
    #[inline]
    pub fn find(&self, node: u32) -> u32 {
        self.spot_of.get(node)
    }

    #[inline]
    pub fn strand(&self, spot: u32) -> Strand {
        self.strands[self.spots[spot as usize].strand as usize]
    }

    /// The node before the spot in its strand, or `NONE`.
    #[inline]
    pub fn behind(&self, spot: u32) -> u32 {
        let before = self.spots.get(spot.wrapping_sub(1) as usize);
        before
            .filter(|before| before.strand == self.spots[spot as usize].strand)
            .map_or(NONE, |before| before.node)
    }

    /// The tree's step from a spot to the one after it.
    #[inline]
    pub fn step(&self, spot: u32, next: u32) -> Link {
        let (spot, next) = (&self.spots[spot as usize], &self.spots[next as usize]);
        Link { node: next.node, edge: spot.edge, weight: spot.cost - next.cost }
    }

    pub fn hops_to_target(&self, spot: u32) -> u32 {
        let strand = self.strand(spot);
        strand.hops + (strand.last - spot)
    }

    /// The node's spot. A new node starts a strand, which runs until it meets a known one.
    #[inline]
    pub fn locate(&mut self, node: u32, guide: &Guide, meter: &mut Meter<'_>) -> Result<u32, Stop> {
        if self.find(node) != NONE {
            return Ok(self.find(node));
        }
        let (strand, mut at) = (self.strands.len() as u32, node);
        while at != NONE && self.find(at) == NONE {
            meter.spend(1 + guide.network.degree(at))?;
            let (next, edge) =
                guide.step(at, UNLIMITED).map_or((NONE, NONE), |to| (to.node, to.edge));
            self.spots.push(Spot {
                node: at,
                strand,
                cost: guide.tree.cost(at),
                edge,
                exits: None,
            });
            self.slack.push(CLOSED);
            self.spot_of.set(at, self.spots.len() as u32 - 1);
            at = next;
        }
        let joins = if at == NONE { NONE } else { self.find(at) };
        let hops = if at == NONE { 0 } else { self.hops_to_target(joins) + 1 };
        let last = self.spots.len() as u32 - 1;
        // A path never leaves the target, so that keeps its endless slack.
        self.strands.push(Strand { last, joins, hops, measured: last + u32::from(at != NONE) });
        Ok(self.find(node))
    }

    /// Works out the slack from `spot` to the end of its strand.
    pub fn measure(&mut self, spot: u32, guide: &Guide, meter: &mut Meter<'_>) -> Result<(), Stop> {
        let measured = self.strand(spot).measured;
        for at in spot..measured {
            let Spot { node, cost: least, edge, .. } = self.spots[at as usize];
            let behind = self.behind(at);
            meter.spend(guide.network.degree(node))?;
            let others = guide
                .ways_on(node, UNLIMITED)
                .filter(|(link, _)| link.edge != edge && link.node != behind);
            self.slack[at as usize] = others.map(|(_, cost)| cost - least).min().unwrap_or(CLOSED);
        }
        self.strands[self.spots[spot as usize].strand as usize].measured = measured.min(spot);
        Ok(())
    }

    /// The first spot with the least slack, and that slack, unless no spot has a way out.
    #[inline]
    pub fn least_slack(&self, spots: Range<u32>) -> Option<(u32, u64)> {
        let slack = &self.slack[spots.start as usize..spots.end as usize];
        let least = slack.iter().copied().min().filter(|&least| least != CLOSED)?;
        Some((spots.start + slack.iter().position(|&slack| slack == least)? as u32, least))
    }

    /// Where the spot's exits lie, cheapest first. Listing them sharpens its slack.
    pub fn exits(
        &mut self,
        spot: u32,
        guide: &Guide,
        meter: &mut Meter<'_>,
    ) -> Result<Range<u32>, Stop> {
        if let Some(exits) = &self.spots[spot as usize].exits {
            return Ok(exits.clone());
        }
        let Spot { node, cost: least, edge, .. } = self.spots[spot as usize];
        let (behind, first) = (self.behind(spot), self.exits.len());
        for (link, cost) in guide.ways_on(node, UNLIMITED).filter(|(link, _)| link.node != node) {
            meter.tick()?;
            let mut allowance = if link.node == behind { 0 } else { LOOKAHEAD_LINKS };
            if let Some(penalty) = penalty_for_turning(guide, node, link.node, &mut allowance) {
                self.exits.push(Exit { extra: add(cost - least, penalty), link });
            }
        }
        let exits = &mut self.exits[first..];
        exits.sort_unstable_by_key(|exit| (exit.extra, exit.link.edge));
        let off_tree = exits.iter().find(|exit| exit.link.edge != edge && exit.link.node != behind);
        self.slack[spot as usize] = off_tree.map_or(CLOSED, |exit| exit.extra);
        Ok(self.spots[spot as usize].exits.insert(first as u32..self.exits.len() as u32).clone())
    }

    pub fn bytes(&self) -> usize {
        let lists = bytes_of(&self.spots) + bytes_of(&self.strands) + bytes_of(&self.exits);
        self.spot_of.bytes() + bytes_of(&self.slack) + lists
    }
}

/// The least that a path must add to the cost of `node` because it came from `before`: if the
/// tree leads straight back there, it has to take another link. `None` for a dead end.
fn penalty_for_turning(
    guide: &Guide,
    before: u32,
    node: u32,
    allowance: &mut usize,
) -> Option<u64> {
    let (least, left) = (guide.tree.cost(node), allowance.checked_sub(guide.network.degree(node)));
    let leads_back = || {
        least >= guide.tree.cost(before)
            && guide.step(node, UNLIMITED).is_some_and(|step| step.node == before)
    };
    let Some(left) = left.filter(|_| leads_back()) else {
        return Some(0);
    };
    *allowance = left;
    let ways =
        guide.ways_on(node, UNLIMITED).filter(|(link, _)| ![before, node].contains(&link.node));
    ways.filter_map(|(link, cost)| {
        Some(add(cost - least, penalty_for_turning(guide, node, link.node, allowance)?))
    })
    .min()
}
