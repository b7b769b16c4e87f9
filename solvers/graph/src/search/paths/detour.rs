//! The cheapest way to finish a path without meeting its own start again.
//!
//! This is A* with the tree as its estimate. It ends at the first node whose way along the tree
//! is clear, since the estimate is exact there.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::RangeInclusive;

use pathfinding::prelude::bfs_reach;
use solverd_api::{Budget, Meter, Stop};

use super::strands::Strands;
use crate::arrays::{Bits, NONE, bytes_of};
use crate::network::Link;
use crate::search::Guide;
use crate::search::query::after;
use crate::weight::{CLOSED, add};

/// A search that is allowed this many nodes first checks that the target isn't walled in.
const LONG_SEARCH: u32 = 256;
const VISITS_WORTH_KEEPING: usize = 6;

/// Arriving at a node, with the cost from the source and the hops left.
#[derive(Clone, Copy, Debug)]
pub struct Arrival {
    pub link: Link,
    pub cost: u64,
    pub hops: u32,
}

#[derive(Clone, Copy, Debug)]
struct Visit {
    arrival: Arrival,
    before: u32,
    /// The last visit that was expanded at the same node.
    rival: u32,
}

/// What a search proved of the whole path's cost.
pub enum Outcome {
    /// [`Detour::arrivals`] gives the way back to the tree.
    Found(u64),
    /// It ran out of nodes.
    AtLeast(u64),
    Impossible,
}

/// Marks carry the number of their search, so they are never cleared.
#[derive(Default)]
pub struct Detour {
    search: u64,
    /// The spots of the path so far.
    blocked: Bits,
    /// By spot: the last visit that was expanded there.
    expanded: Vec<(u64, u32)>,
    /// By strand: the last spot from which the tree is known to run into the path.
    obstructed: Vec<(u64, u32)>,
    visits: Vec<Visit>,
    open: BinaryHeap<(Reverse<u64>, u32)>,
    walls: Vec<u32>,
    last: u32,
}

impl Detour {
    /// Starts a search whose path so far covers `stretches`, each within one strand.
    pub fn begin(
        &mut self,
        stretches: impl Iterator<Item = RangeInclusive<u32>>,
        strands: &Strands,
        meter: &mut Meter<'_>,
    ) -> Result<(), Stop> {
        self.search += 1;
        self.make_room(strands);
        self.blocked.clear();
        meter.spend(strands.spots.len() / 1024)?;
        for (first, last) in stretches.map(RangeInclusive::into_inner) {
            meter.spend(1 + (last - first) as usize / 64)?;
            self.blocked.insert_range(first, last);
            let mark = &mut self.obstructed[strands.spots[last as usize].strand as usize];
            *mark = (*mark).max((self.search, last));
        }
        Ok(())
    }

    #[inline]
    fn make_room(&mut self, strands: &Strands) {
        if self.expanded.len() < strands.spots.len() {
            self.expanded.resize(strands.spots.len(), (0, NONE));
            self.obstructed.resize(strands.strands.len(), (0, 0));
        }
    }

    #[inline]
    pub fn is_blocked(&self, spot: u32) -> bool {
        self.blocked.contains(spot)
    }

    /// The spots at which the path blocked the search, if that went far enough to be worth keeping.
    pub fn walls(&self) -> Option<&[u32]> {
        let is_quick =
            self.walls.is_empty() || (1..VISITS_WORTH_KEEPING).contains(&self.visits.len());
        (!is_quick).then_some(&self.walls)
    }

    /// Searches on from `first`, expanding at most `allowance` nodes.
    pub fn run(
        &mut self,
        first: Arrival,
        allowance: u32,
        guide: &Guide,
        strands: &mut Strands,
        budget: &Budget,
    ) -> Result<Outcome, Stop> {
        let meter = &mut budget.meter(512);
        guide.prepare(first.link.node, first.hops, budget)?;
        let onward = guide.cost(first.link.node, first.hops);
        self.visits.clear();
        self.open.clear();
        self.walls.clear();
        if onward == CLOSED || self.is_blocked(strands.find(first.link.node)) {
            return Ok(Outcome::Impossible);
        }
        if allowance >= LONG_SEARCH
            && let Some(walls) =
                self.cut_off_by(first.link.node, allowance, guide, strands, meter)?
        {
            self.walls = walls;
            return Ok(Outcome::Impossible);
        }
        self.push(first, NONE, add(first.cost, onward));
        let mut left = allowance;
        while let Some((Reverse(bound), visit)) = self.open.pop() {
            meter.tick()?;
            let Arrival { link: Link { node, .. }, cost, hops } =
                self.visits[visit as usize].arrival;
            let spot = strands.locate(node, guide, meter)?;
            self.make_room(strands);
            if !self.claim(spot, visit) {
                continue;
            }
            if strands.hops_to_target(spot) <= hops && self.is_clear(spot, strands) {
                self.last = visit;
                return Ok(Outcome::Found(bound));
            }
            if left == 0 || bound > guide.query.max_cost {
                return Ok(Outcome::AtLeast(bound));
            }
            left -= 1;
            guide.prepare(node, hops, budget)?;
            for (link, rest) in guide.ways_on(node, hops) {
                meter.tick()?;
                let spot = strands.find(link.node);
                let arrival = Arrival { link, cost: add(cost, link.weight), hops: after(hops, 1) };
                if self.is_blocked(spot) {
                    self.walls.push(spot);
                } else if !self.is_beaten(spot, &arrival) {
                    self.push(arrival, visit, add(cost, rest));
                }
            }
        }
        Ok(Outcome::Impossible)
    }

    #[inline]
    fn push(&mut self, arrival: Arrival, before: u32, bound: u64) {
        self.open.push((Reverse(bound), self.visits.len() as u32));
        self.visits.push(Visit { arrival, before, rival: NONE });
    }

    #[inline]
    fn last_expanded(&self, spot: u32) -> u32 {
        let mark = self.expanded.get(spot as usize).filter(|mark| mark.0 == self.search);
        mark.map_or(NONE, |mark| mark.1)
    }

    /// Whether the spot was expanded at no greater cost and with no fewer hops left. That holds
    /// for a visit that closes a cycle, so no detour has one.
    #[inline]
    fn is_beaten(&self, spot: u32, arrival: &Arrival) -> bool {
        let mut rival = self.last_expanded(spot);
        while let Some(visit) = self.visits.get(rival as usize) {
            if visit.arrival.cost <= arrival.cost && visit.arrival.hops >= arrival.hops {
                return true;
            }
            rival = visit.rival;
        }
        false
    }

    /// Records the visit at its spot, unless it is beaten there.
    #[inline]
    fn claim(&mut self, spot: u32, visit: u32) -> bool {
        if self.is_beaten(spot, &self.visits[visit as usize].arrival) {
            return false;
        }
        self.visits[visit as usize].rival = self.last_expanded(spot);
        self.expanded[spot as usize] = (self.search, visit);
        true
    }

    /// Whether the tree leads from the spot to the target without meeting the path. Such a way
    /// can't meet the detour either: the search would have ended at the node where it does.
    #[inline]
    fn is_clear(&mut self, spot: u32, strands: &Strands) -> bool {
        let strand_of = |spot: u32| strands.spots[spot as usize].strand as usize;
        let mut at = spot;
        while self.obstructed[strand_of(at)] < (self.search, at) {
            at = strands.strand(at).joins;
            if at == NONE {
                return true;
            }
        }
        let mut passed = spot;
        while passed != at {
            self.obstructed[strand_of(passed)] = (self.search, strands.strand(passed).last);
            passed = strands.strand(passed).joins;
        }
        false
    }

    /// The spots at which the path walls the target into a small pocket that lacks `node`, if it
    /// does. A search from outside would go through the whole graph to learn that.
    fn cut_off_by(
        &self,
        node: u32,
        allowance: u32,
        guide: &Guide,
        strands: &Strands,
        meter: &mut Meter<'_>,
    ) -> Result<Option<Vec<u32>>, Stop> {
        let mut walls = Vec::new();
        let pocket = bfs_reach(guide.query.to, |&inside| {
            let open = guide.network.incoming(inside).filter(|link| guide.query.allows(link));
            let (blocked, free): (Vec<u32>, _) =
                open.map(|link| link.node).partition(|&node| self.is_blocked(strands.find(node)));
            walls.extend(blocked.into_iter().map(|node| strands.find(node)));
            free
        });
        for (inside, size) in pocket.zip(0..) {
            meter.spend(guide.network.topology.incoming.span(inside).len())?;
            if inside == node || size > allowance / 2 {
                return Ok(None);
            }
        }
        Ok(Some(walls))
    }

    /// The detour that was found, from its end back to its start.
    pub fn arrivals(&self) -> impl Iterator<Item = Arrival> {
        let visit = |index: u32| self.visits.get(index as usize);
        std::iter::successors(visit(self.last), move |later| visit(later.before))
            .map(|visit| visit.arrival)
    }

    pub fn bytes(&self) -> usize {
        let marks = bytes_of(&self.expanded) + bytes_of(&self.obstructed);
        marks + self.visits.capacity() * (size_of::<Visit>() + size_of::<(u64, u32)>())
    }
}
